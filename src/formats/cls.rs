//! CLS: a label or a number for each sample, in the order of the expression file.

use super::error::{Fault, Problem};
use super::limits::TextBudget;
use super::names::stem;
use super::notes::{Notes, list};
use super::stream::Stream;
use crate::cohort::{Cohort, Column};
use std::ops::{ControlFlow, Range};

pub struct Classes {
    pub columns: Vec<Column>,
    note: Option<String>,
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

pub fn recognise(lines: &[String]) -> bool {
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
        let column = |(name, labels, _): (_, Vec<_>, _)| Column {
            name,
            values: labels.into_iter().map(Some).collect(),
        };
        return Ok(Classes { columns: blocks.into_iter().map(column).collect(), note: None });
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
    let mut note = None;
    let classes: Vec<&str> = if names.is_empty() {
        labels.iter().map(String::as_str).collect()
    } else if let Some(classes) = labels.iter().map(named).collect() {
        classes
    } else if let Some(classes) = labels.iter().map(numbered).collect() {
        if labels.first().is_some_and(|label| label != "0") {
            note = Some(format!(
                "0 was read as {}, as GenePattern does. GSEA would give that name to the first sample's class, so check the class sizes.",
                names[0]
            ));
        }
        classes
    } else {
        let mut seen = Vec::new();
        let mut classes = Vec::new();
        for label in labels {
            let at = seen.iter().position(|&known| known == label).unwrap_or(seen.len());
            seen.extend((at == seen.len()).then_some(label));
            classes.push(*names.get(at).ok_or_else(|| Problem::UndeclaredClass(label.clone()))?);
        }
        let pairs = seen.iter().zip(names).map(|(label, name)| format!("{label} is {name}"));
        note = Some(format!("Classes were named in order of appearance: {}.", list(pairs)));
        classes
    };
    let values = classes.into_iter().map(|class| Some(class.into())).collect();
    Ok(Classes { columns: vec![Column { name: "class".into(), values }], note })
}

impl Classes {
    /// Labels the samples of the one expression file that has as many, or the same `name`.
    pub fn join(
        self,
        name: &str,
        files: &[(String, Range<usize>)],
        cohort: &mut Cohort,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        for Column { name: column, values: labels } in self.columns {
            let mut fitting: Vec<_> =
                files.iter().filter(|(_, samples)| samples.len() == labels.len()).collect();
            if fitting.len() > 1 {
                fitting.retain(|(file, _)| stem(file) == name);
                fitting.first().ok_or(Problem::AmbiguousLabels)?;
            }
            let count = Problem::LabelCount { labels: labels.len(), samples: cohort.samples.len() };
            let (file, samples) = fitting.first().ok_or(count)?;
            let mut values = vec![None; cohort.samples.len()];
            values.splice(samples.clone(), labels);
            cohort.columns.push(Column { name: column, values });
            notes.add(format!("Its labels were matched by position to the samples of {file}, as the format requires."));
        }
        self.note.into_iter().for_each(|note| notes.add(note));
        Ok(())
    }
}
