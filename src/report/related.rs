//! Which samples were kept together as one patient, and why.

use super::Table;
use super::number::{count, counted, listed};
use crate::cohort::Reason;
use crate::study::DataSummary;

/// One sentence, unless each sample is a patient of its own.
pub fn kept_together(data: &DataSummary) -> Option<String> {
    (data.patients < data.samples).then(|| {
        // A study saved by an earlier version names only its column.
        let column = Vec::from_iter(data.patient_column.clone().map(Reason::PatientColumn));
        joined(
            data.samples,
            data.patients,
            if data.joined_by.is_empty() { &column } else { &data.joined_by },
        )
    })
}

pub(super) fn joined(samples: usize, patients: usize, reasons: &[Reason]) -> String {
    let words = |reason: &Reason| match reason {
        Reason::PatientColumn(column) => format!("have the same “{column}”"),
        Reason::Column(column) => format!("share “{column}” and are alike"),
        Reason::PartOfColumn(column) => format!("share part of “{column}” and are alike"),
        Reason::Names => "share part of their names and are alike".into(),
        Reason::Likeness => "are far more alike than the rest".into(),
        Reason::Copies => "have identical values".into(),
    };
    let reasons = if reasons.is_empty() { &[Reason::Copies] } else { reasons };
    format!(
        "The {} samples count as {}: those that {} are never split between training and testing.",
        count(samples),
        counted(patients, "patient"),
        reasons.iter().map(words).collect::<Vec<_>>().join(", or ")
    )
}

pub(super) fn table(groups: &[Vec<String>]) -> Option<Table> {
    Table::over(groups)
        .column("Samples", |group| listed(group, usize::MAX))
        .column("Number", Vec::len)
        .table("related-samples", "Samples kept together as one patient")
        .caption("Joining two strangers costs little, while splitting one patient’s samples makes noise look like a signal.")
        .printing(20)
        .unless_empty()
}
