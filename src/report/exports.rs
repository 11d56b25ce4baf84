//! The files of a finished study: what `fewgenes run` writes, and the page offers to save.

use super::{document, gmt, html, predictions_tsv, result_json};
use crate::model::LockedModel;
use crate::store::SavedStudy;

pub struct Export {
    pub name: &'static str,
    pub label: &'static str,
    /// What it is for, and what it tells of patients.
    pub help: &'static str,
    pub content: fn(&SavedStudy) -> String,
}

/// The report and the model come first.
pub const EXPORTS: [Export; 6] = [
    Export {
        name: "report.html",
        label: "Report",
        help: "Every figure and a methods paragraph, to read or print. Names the misclassified and the unusual samples.",
        content: |study| html(&document(&study.findings)),
    },
    Export {
        name: "model.json",
        label: "Model",
        help: "Scores new patients without the training data. Names no sample.",
        content: |study| LockedModel::lock(&study.findings).to_json(),
    },
    Export {
        name: "study.json",
        label: "Study",
        help: "Opens this result again. Holds each sample's name, class and values of the chosen genes.",
        content: SavedStudy::to_json,
    },
    Export {
        name: "signature.gmt",
        label: "Gene list",
        help: "The genes in the GMT format, for enrichment tools.",
        content: |study| gmt(&study.findings),
    },
    Export {
        name: "predictions.tsv",
        label: "Held-out predictions",
        help: "Each sample's call in every repeat.",
        content: |study| predictions_tsv(&study.findings),
    },
    Export {
        name: "result.json",
        label: "All figures as data",
        help: "For scripts.",
        content: |study| result_json(&study.findings),
    },
];
