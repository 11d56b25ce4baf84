//! CLS: a label or a number for each sample, in the order of the expression file.

use crate::cohort::{Cohort, Column};
use crate::formats::error::{Fault, Problem};
use crate::formats::limits::TextBudget;
use crate::formats::names::stem;
use crate::formats::notes::{Notes, list};
use crate::formats::parts::Origin;
use crate::formats::paths;
use crate::formats::text::stream::Stream;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;

pub struct Classes {
    pub columns: Vec<Column>,
    notes: Notes,
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().map(|token| token.trim_matches('"')).filter(|token| !token.is_empty())
}

/// The number of samples, from a first line such as `58 2 1`.
fn declared_samples(line: &str) -> Option<usize> {
    match tokens(line).map(|token| token.parse().ok()).collect::<Option<Vec<usize>>>()?[..] {
        [samples, _, 1] => Some(samples),
        _ => None,
    }
}

pub(crate) fn recognise(lines: &[String]) -> bool {
    let [first, second, ..] = lines else { return false };
    let named = second.trim_start().starts_with('#');
    first.trim() == "#numeric" || declared_samples(first).is_some() && (named || lines.len() == 2)
}

pub fn read(stream: &Stream) -> Result<Classes, Fault> {
    let (mut budget, mut samples) = (TextBudget::default(), None);
    // Each `#` line, with the labels that follow it and the line where they end.
    let mut blocks: Vec<(String, Vec<String>, u64)> = Vec::new();
    let mut first = true;
    stream.lines(|number, line| {
        if std::mem::take(&mut first) {
            samples = declared_samples(line);
        } else if let Some(title) = line.trim().strip_prefix('#') {
            blocks.push((budget.keep(title.trim())?, Vec::new(), number));
        } else {
            let (title, mut labels, _) = blocks.pop().unwrap_or_default();
            for token in tokens(line) {
                labels.push(budget.keep(token)?);
            }
            blocks.push((title, labels, number));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let Some(declared) = samples else {
        let columns = blocks.into_iter().map(|(name, labels, _)| Column::of(&name, labels));
        return Ok(Classes { columns: columns.collect(), notes: Notes::default() });
    };
    let (title, labels, line) = blocks.pop().unwrap_or_default();
    if labels.len() != declared {
        return Err(Problem::Miscounted { what: "labels", declared, found: labels.len() }.at(line));
    }
    name_classes(&tokens(&title).collect::<Vec<_>>(), &labels).map_err(|problem| problem.at(line))
}

fn name_classes(names: &[&str], labels: &[String]) -> Result<Classes, Problem> {
    let numbered = |label: &String| names.get(label.parse::<usize>().ok()?).copied();
    let named = |label: &String| {
        let exact = names.iter().find(|name| *name == label);
        exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(label))).copied()
    };
    // GSEA gives the names to the labels in order of appearance.
    let mut seen = FxHashSet::default();
    let firsts = labels.iter().filter(|label| seen.insert(*label));
    let in_order: Vec<(&String, &str)> = firsts.zip(names.iter().copied()).collect();
    let mut notes = Notes::default();
    let classes: Vec<&str> = if names.is_empty() {
        labels.iter().map(String::as_str).collect()
    } else if let Some(classes) = labels.iter().map(named).collect() {
        classes
    } else if let Some(classes) = labels.iter().map(numbered).collect() {
        if in_order.iter().any(|&(label, name)| numbered(label) != Some(name)) {
            let ours = list(
                in_order.iter().filter_map(|(it, _)| Some(format!("{it} as {}", numbered(it)?))),
            );
            let theirs = list(in_order.iter().map(|(label, name)| format!("{label} as {name}")));
            notes.caution(format!(
                "The classes' names may be swapped. The labels were read as GenePattern does ({ours}), but GSEA would read them in order of appearance ({theirs}). Write the names in place of the numbers to settle it."
            ));
        }
        classes
    } else {
        let pairs = in_order.iter().map(|(label, name)| format!("{label} is {name}"));
        notes.add(format!("Classes were named in order of appearance: {}.", list(pairs)));
        let class = |label: &String| {
            let found = in_order.iter().find(|(known, _)| *known == label);
            found.map(|&(_, name)| name).ok_or_else(|| Problem::UndeclaredClass(label.clone()))
        };
        labels.iter().map(class).collect::<Result<_, _>>()?
    };
    Ok(Classes { columns: vec![Column::of("class", classes)], notes })
}

impl Classes {
    /// Labels the samples of the one expression file that has as many, or else of the nearest.
    pub fn join(
        self,
        origin: &Origin,
        files: &mut [(&Origin, &mut Cohort)],
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let nearness = paths::nearness(&origin.path, files.iter().map(|(file, _)| &file.path));
        for column in self.columns {
            let labels = column.values.len();
            let claim = |&at: &usize| (nearness[at], stem(&files[at].0.name) == stem(&origin.name));
            let fitting = || (0..files.len()).filter(|&at| files[at].1.samples.len() == labels);
            let samples = files.iter().map(|(_, cohort)| cohort.samples.len()).sum();
            let best =
                fitting().max_by_key(claim).ok_or(Problem::LabelCount { labels, samples })?;
            if fitting().any(|other| other != best && claim(&other) == claim(&best)) {
                return Err(Problem::AmbiguousLabels);
            }
            let (file, cohort) = &mut files[best];
            cohort.columns.push(column);
            notes.add(format!(
                "Its labels were matched by position to the samples of {}, as the format requires.",
                file.name
            ));
        }
        notes.absorb(self.notes);
        Ok(())
    }
}
