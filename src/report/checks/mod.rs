//! The checks of the data, before a run and in its report.

mod figures;
mod groups;
mod remarks;

use super::number::listed;
use super::{Block, Section, Text, Tone};
use crate::checks::{Checks, Observation, Record, Remark};
use crate::cohort::Cohort;
use crate::study::Plan;
use crate::text;
use figures::exhibits;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    pub remarks: Vec<Remark>,
    /// The topics of the cautions, in words.
    pub concerns: Option<String>,
    /// The cautions first, then the checks that found nothing.
    pub prose: Vec<Block>,
    /// Figures and tables.
    pub exhibits: Vec<Block>,
}

impl CheckReport {
    /// `colour` names the column that colours the map of the samples, if not the outcome.
    pub fn new(checks: &Checks, cohort: &Cohort, plan: &Plan, colour: Option<&str>) -> Self {
        let mut record = plan.review(checks, cohort);
        if let Some(column) = colour.and_then(|name| cohort.column(name)) {
            groups::colour_by(&mut record, column);
        }
        Self {
            remarks: record.remarks.iter().map(remarks::worded).collect(),
            concerns: concerns(&record),
            prose: prose(&record),
            exhibits: exhibits(&record),
        }
    }
}

/// For the verdict, which names whatever follows the outcome.
pub(super) fn cautions(record: &Record) -> Option<String> {
    let confounded = record.remarks.iter().flat_map(Observation::confounded);
    let names: Vec<String> = confounded.map(|it| it.what.to_string()).collect();
    let follows =
        (!names.is_empty()).then(|| format!(" The outcome goes with {}.", listed(&names, 6)));
    Some(format!(
        "The checks of the data raise a caution about {}.{}",
        concerns(record)?,
        follows.unwrap_or_default()
    ))
}

fn concerns(record: &Record) -> Option<String> {
    let cautions = record.remarks.iter().filter(|it| it.is_caution());
    let topics: Vec<_> = cautions.map(|it| remarks::worded(it).topic.to_lowercase()).collect();
    (!topics.is_empty()).then(|| listed(&topics, usize::MAX))
}

fn prose(record: &Record) -> Vec<Block> {
    let sentence = |remark: Remark| text![Text::strong(format!("{}. ", remark.topic)), remark.text];
    let (cautions, passed): (Vec<_>, Vec<_>) =
        record.remarks.iter().map(remarks::worded).partition(|it| it.caution);
    let cautions =
        cautions.into_iter().map(|remark| Block::notice(Tone::Caution, sentence(remark)));
    cautions.chain([Block::List(passed.into_iter().map(sentence).collect())]).collect()
}

pub(super) fn section(record: &Record) -> Section {
    let explanation = "They changed no value. Class sizes, related samples, batches and depth concern the samples that were analysed; the other checks cover every sample of the files.";
    Section::folded("checks", "Checks of the data", explanation)
        .with_all(prose(record))
        .with_all(exhibits(record))
}
