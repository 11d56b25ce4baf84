//! What the documents of a study and of a model both say.

use super::{Block, Cell, Table, Text};
use crate::classify::Model;
use crate::cohort::Feature;
use crate::stats::summary::argmax;
use crate::study::FileDigest;

/// One outcome by its name, and several by their number.
pub(crate) fn outcomes_in_words(names: &[&str]) -> String {
    match names {
        [name] => format!("“{name}”"),
        _ => format!("{} outcomes", names.len()),
    }
}

/// Each feature's name, with its identifier where two probes share a symbol.
pub(crate) fn gene_labels<'a>(features: impl Iterator<Item = &'a Feature> + Clone) -> Vec<String> {
    let label =
        |feature: &Feature| match features.clone().filter(|f| f.name() == feature.name()).count() {
            2.. if feature.id != feature.name() => format!("{} ({})", feature.name(), feature.id),
            _ => feature.name().into(),
        };
    features.clone().map(label).collect()
}

pub(crate) fn titled_list(title: &str, items: &[String]) -> Vec<Block> {
    match items {
        [] => vec![],
        _ => vec![Text::strong(title).into(), Block::List(items.iter().map(Text::from).collect())],
    }
}

pub fn files(files: &[FileDigest]) -> Table {
    let rows = files.iter().map(|file| vec![Cell::text(&file.name), Cell::text(&file.sha256)]);
    Table::new("input-files", "Input files", ["File", "SHA-256"], rows)
}

/// The rules of a rank-based model.
pub(crate) fn pairs(model: &Model, genes: &[String], classes: &[&str]) -> Option<Table> {
    let Model::Pairs(model) = model else { return None };
    let rows = model.pairs.iter().enumerate().map(|(place, &[first, second])| {
        let favoured = |sign: f64| {
            let votes = model.votes.weights.iter().map(|weights| sign * weights[place]);
            Cell::text(classes[argmax(&votes.collect::<Vec<_>>())])
        };
        vec![Cell::text(&genes[first]), Cell::text(&genes[second]), favoured(1.0), favoured(-1.0)]
    });
    let headings =
        ["First gene", "Second gene", "If the first is higher", "If the second is higher"];
    Some(Table::new("pairs", "The pairs", headings, rows).caption(
        "Each pair votes for a class, with a weight that reflects how reliable it was in training.",
    ))
}
