//! A signature as a paper gives it: genes, each with a weight or a direction.

use super::text::decoding::Decoded;
use super::text::delimited::{builder, separator};
use serde::{Deserialize, Serialize};
use std::io::Read;

const MOST_BYTES: u64 = 1 << 20;
const RISING: [&str; 9] =
    ["+", "↑", "up", "high", "higher", "increased", "positive", "upregulated", "up-regulated"];
const FALLING: [&str; 9] =
    ["-", "↓", "down", "low", "lower", "decreased", "negative", "downregulated", "down-regulated"];
const GENE_HEADINGS: [&str; 2] = ["symbol", "gene"];
const WEIGHT_HEADINGS: [&str; 3] = ["weight", "coef", "beta"];
const DIRECTION_HEADINGS: [&str; 2] = ["direction", "sign"];

/// The text of the table, as it was typed or dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignatureTable {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub genes: Vec<(String, f64)>,
    /// Then each weight is 1 or −1, and the score is the mean of one kind less that of the other.
    pub are_directions: bool,
    pub intercept: f64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name}{}: {fault}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct TableError {
    name: String,
    line: Option<usize>,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error(
        "this is no model file, nor a short table in plain text. Give a model.json, or save the genes and their weights as CSV."
    )]
    NoText,
    #[error(
        "no gene has a weight or a direction. Give one gene on each line, as in “GBP5 0.5” or “KLF2 down”."
    )]
    NoWeights,
    #[error(
        "several columns could hold the weights. Head one of them “weight”, or keep only the genes and their weights."
    )]
    SeveralColumns,
    #[error("“{0}” is no weight or direction. Give a number, “up” or “down”.")]
    NoWeight(String),
    #[error("a weight has no gene. Name it, or remove the line.")]
    NoGene,
    #[error("{0} is listed twice. Keep one of its lines.")]
    Twice(String),
    #[error(
        "weights and directions are mixed. Give every gene a number, or every gene “up” or “down”."
    )]
    Mixed,
}

/// The number of a line, from one, and its cells.
type Line = (usize, Vec<String>);

impl SignatureTable {
    /// From a file in any encoding.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, TableError> {
        let mut table = Self { name: name.into(), text: String::new() };
        let read = Decoded::new(bytes).take(MOST_BYTES).read_to_string(&mut table.text);
        match read.is_ok_and(|size| (size as u64) < MOST_BYTES) && !table.text.contains('\0') {
            true => Ok(table),
            false => Err(table.blame(None, Fault::NoText)),
        }
    }

    pub fn weights(&self) -> Result<Weights, TableError> {
        let mut lines = self.lines();
        let has_header =
            lines.first().is_some_and(|(_, cells)| cells.iter().all(|it| entry(it).is_none()));
        let header = if has_header { lines.remove(0).1 } else { vec![] };
        let (names, values) = columns(&header, &lines).map_err(|fault| self.blame(None, fault))?;
        let is_signed = header.get(values).is_some_and(|it| has_word(it, &DIRECTION_HEADINGS));
        let (mut genes, mut intercept, mut kind) = (Vec::<(String, f64)>::new(), 0.0, None);
        let mut seen = rustc_hash::FxHashSet::default();
        for (line, cells) in &lines {
            let blame = |fault| Err(self.blame(Some(*line), fault));
            let [name, value] =
                [names, values].map(|it| cells.get(it).cloned().unwrap_or_default());
            let Some((weight, is_word)) = entry(&value) else {
                return blame(Fault::NoWeight(value));
            };
            let is_direction = is_word || is_signed && weight.abs() == 1.0;
            if name.is_empty() {
                return blame(Fault::NoGene);
            } else if !seen.insert(name.to_uppercase()) {
                return blame(Fault::Twice(name));
            } else if has_word(&name, &["intercept"]) {
                intercept = weight;
            } else if weight != 0.0 {
                if *kind.get_or_insert(is_direction) != is_direction {
                    return blame(Fault::Mixed);
                }
                genes.push((name, weight));
            }
        }
        let are_directions = kind.ok_or_else(|| self.blame(None, Fault::NoWeights))?;
        Ok(Weights { genes, are_directions, intercept })
    }

    fn lines(&self) -> Vec<Line> {
        let text = self.text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let numbered = (1..).zip(text.split(['\n', '\r']));
        let mut lines: Vec<(usize, &str)> =
            numbered.filter(|(_, it)| !it.starts_with('#') && !it.trim().is_empty()).collect();
        // A list that was typed on one line, as in "GBP5 up, KLF2 down".
        if let [(line, only)] = lines[..]
            && only.split([',', ';']).all(|item| item.trim().contains(' '))
        {
            lines = only.split([',', ';']).map(|item| (line, item)).collect();
        }
        let (mark, _) = separator(&Vec::from_iter(lines.iter().take(50).map(|it| it.1.to_owned())));
        let cells = |line: &str| -> Vec<String> {
            let mut reader = builder(mark).from_reader(line.as_bytes());
            let record = reader.records().flatten().next().unwrap_or_default();
            match mark == b' ' || record.len() < 2 {
                true => {
                    line.split_whitespace().map(|it| it.trim_matches(['"', ',']).into()).collect()
                }
                false => record.iter().map(|cell| cell.trim().into()).collect(),
            }
        };
        let lines = lines.into_iter().map(|(number, line)| (number, cells(line)));
        lines.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
    }

    fn blame(&self, line: Option<usize>, fault: Fault) -> TableError {
        TableError { name: self.name.clone(), line, fault }
    }
}

/// The columns of the genes and of their weights.
fn columns(header: &[String], lines: &[Line]) -> Result<(usize, usize), Fault> {
    let width = lines.first().map_or(0, |(_, cells)| cells.len());
    let count = |column: usize, test: fn(&str) -> bool| {
        lines.iter().filter(|(_, cells)| cells.get(column).is_some_and(|it| test(it))).count()
    };
    let is_valued = |&column: &usize| 2 * count(column, |it| entry(it).is_some()) >= lines.len();
    let is_headed =
        |column: usize, word: &str| header.get(column).is_some_and(|it| has_word(it, &[word]));
    let headed = |words: &[&str], among: &[usize]| {
        words.iter().find_map(|word| among.iter().copied().find(|&column| is_headed(column, word)))
    };
    let filled = (0..width).filter(|&column| count(column, |it| !it.is_empty()) > 0);
    let (mut valued, worded): (Vec<usize>, Vec<usize>) = filled.partition(is_valued);
    // Entrez IDs are numbers too, and stand first.
    let names =
        headed(&GENE_HEADINGS, &worded).or(worded.first().copied()).or(valued.first().copied());
    valued.retain(|&column| Some(column) != names);
    let named = headed(&[&WEIGHT_HEADINGS[..], &DIRECTION_HEADINGS].concat(), &valued);
    match (names, named, &valued[..]) {
        (Some(names), Some(values), _) | (Some(names), None, &[values]) => Ok((names, values)),
        (_, _, []) => Err(Fault::NoWeights),
        _ => Err(Fault::SeveralColumns),
    }
}

fn has_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.to_lowercase().contains(word))
}

/// A weight, and whether it was written as a direction.
fn entry(cell: &str) -> Option<(f64, bool)> {
    let cell = cell.to_lowercase().replace(['−', '–'], "-");
    let number = cell.replace(',', ".").parse().ok().filter(|it: &f64| it.abs() < 1e12);
    let direction = |words: [&str; 9], sign| words.contains(&cell.as_str()).then_some((sign, true));
    number.map(|it| (it, false)).or(direction(RISING, 1.0)).or(direction(FALLING, -1.0))
}
