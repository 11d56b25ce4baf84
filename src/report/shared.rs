//! What the documents of a study and of a model both say.

use super::{Block, Columns, Table, Text};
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
    let columns = Table::over(files).column("File", |it| &it.name);
    columns.column("SHA-256", |it| &it.sha256).table("input-files", "Input files")
}

impl<T: Clone> Columns<T> {
    /// Each feature's name, and its identifier if that is another.
    pub(crate) fn genes<'f>(self, feature: impl Fn(T) -> &'f Feature) -> Self {
        let other_id = |feature: &'f Feature| Some(&feature.id).filter(|&id| id != feature.name());
        self.column("Gene", |it| Text::strong(feature(it).name()))
            .column("Identifier", |it| other_id(feature(it)))
    }
}

/// The rules of a rank-based model.
pub(crate) fn pairs(model: &Model, genes: &[String], classes: &[&str]) -> Option<Table> {
    let Model::Pairs(model) = model else { return None };
    let favoured = |pair: usize, sign: f64| {
        let votes = model.votes.weights.iter().map(|weights| sign * weights[pair]);
        classes[argmax(&Vec::from_iter(votes))]
    };
    let table = Table::over(0..model.pairs.len())
        .columns(["First gene", "Second gene"], |pair, side| &genes[model.pairs[pair][side]])
        .column("If the first is higher", |pair| favoured(pair, 1.0))
        .column("If the second is higher", |pair| favoured(pair, -1.0));
    Some(table.table("pairs", "The pairs").caption(
        "Each pair votes for a class, with a weight that reflects how reliable it was in training.",
    ))
}
