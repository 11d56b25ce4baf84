//! The record of every guess and repair.

use std::fmt::Display;

/// The first few items, and how many more there are.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| clip(&item.to_string())).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn listing(lead: &str, items: impl IntoIterator<Item: Display>) -> Option<String> {
    Some(list(items)).filter(|items| !items.is_empty()).map(|items| format!("{lead}: {items}."))
}

/// Short enough for a message or a preview.
pub(crate) fn clip(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

#[derive(Default)]
pub struct Notes {
    /// Each note, with the files that it holds for.
    entries: Vec<(String, Vec<String>)>,
    file: Option<String>,
    cautions: Vec<String>,
}

impl Notes {
    /// The notes that follow are about this file, or about all of them.
    pub(crate) fn about(&mut self, file: Option<&str>) -> &mut Self {
        self.file = file.map(String::from);
        self
    }

    pub fn add(&mut self, note: impl Into<String>) {
        let note = note.into();
        match self.entries.iter_mut().find(|(known, _)| *known == note) {
            Some((_, files)) if files.last() == self.file.as_ref() => {}
            Some((_, files)) => files.extend(self.file.clone()),
            None => self.entries.push((note, self.file.iter().cloned().collect())),
        }
    }

    /// Adds `lead: a, b, c.` unless there are no items.
    pub(crate) fn add_list(&mut self, lead: &str, items: impl IntoIterator<Item: Display>) {
        listing(lead, items).into_iter().for_each(|note| self.add(note));
    }

    /// Adds notes on the present file, which were taken apart from these.
    pub(crate) fn absorb(&mut self, other: Self) {
        other.entries.into_iter().for_each(|(note, _)| self.add(note));
        self.cautions.extend(other.cautions);
    }

    /// A note that could change how a result is read, and so is never folded away.
    pub(crate) fn caution(&mut self, note: impl Into<String>) {
        let note = note.into();
        self.cautions.push(note.clone());
        self.add(note);
    }

    /// As [`Self::add_list`], for a caution.
    pub(crate) fn caution_list(&mut self, lead: &str, items: impl IntoIterator<Item: Display>) {
        listing(lead, items).into_iter().for_each(|note| self.caution(note));
    }

    /// All the notes, and those of them that are cautions.
    pub(crate) fn into_sentences(self) -> (Vec<String>, Vec<String>) {
        let sentence = |(note, files): &(String, Vec<String>)| match &files[..] {
            [] => note.clone(),
            [file] => format!("{file}: {note}"),
            [file, others @ ..] => format!("{file} and {} more: {note}", others.len()),
        };
        let cautions = self.entries.iter().filter(|(note, _)| self.cautions.contains(note));
        (self.entries.iter().map(sentence).collect(), cautions.map(sentence).collect())
    }
}
