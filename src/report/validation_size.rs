//! How many patients and events a validation study needs.

use super::number::{count, decimal, percent, two_places};
use super::terms::{AUC, CALIBRATION, INTERVAL, SENSITIVITY, SPECIFICITY};
use super::{Cell, Table, Text};
use crate::stats::sample_size;
use crate::text;

/// Riley and others aim at intervals twice as wide for calibration as for the AUC.
const CALIBRATION_WIDTH: f64 = 2.0;

/// What the model is expected to do in the new patients.
#[derive(Clone, Copy, Debug)]
pub struct Anticipated {
    pub prevalence: f64,
    pub auc: f64,
    pub sensitivity: Option<f64>,
    pub specificity: Option<f64>,
}

/// The patients that one measure needs.
pub struct Requirement {
    pub name: Text,
    pub anticipated: f64,
    /// The full width of its 95% interval.
    pub width: f64,
    pub patients: usize,
    pub events: usize,
}

impl Anticipated {
    /// `width` is that of the AUC, the sensitivity and the specificity.
    pub fn requirements(self, width: f64) -> Vec<Requirement> {
        let (Self { prevalence, auc, .. }, wide) = (self, CALIBRATION_WIDTH * width);
        let need = |name: Text, anticipated, width, patients: usize| {
            let events = (patients as f64 * prevalence).ceil() as usize;
            Requirement { name, anticipated, width, patients, events }
        };
        let of_share = |name: Text, share: Option<f64>, members: f64| {
            Some(need(name, share?, width, sample_size::for_share(share?, members, width)))
        };
        let events = sample_size::for_observed_to_expected(prevalence, wide);
        let slope = sample_size::for_calibration_slope(auc, prevalence, wide);
        let all = [
            Some(need(AUC.into(), auc, width, sample_size::for_auc(auc, prevalence, width))),
            of_share(SENSITIVITY.capitalised(), self.sensitivity, prevalence),
            of_share(SPECIFICITY.capitalised(), self.specificity, 1.0 - prevalence),
            Some(need(CALIBRATION.worded("Observed to expected events"), 1.0, wide, events)),
            Some(need(CALIBRATION.worded("Calibration slope"), 1.0, wide, slope)),
        ];
        all.into_iter().flatten().collect()
    }

    pub(super) fn table(self) -> Table {
        const WIDTHS: [f64; 3] = [0.2, 0.1, 0.05];
        let columns = WIDTHS.map(|width| self.requirements(width));
        let within =
            |width: f64| format!("To within ±{}", decimal(width / 2.0, 3).trim_end_matches('0'));
        let table = Table::over(columns[0].iter().enumerate())
            .column("Measure", |(_, it)| it.name.clone())
            .column("Expected", |(_, it)| Cell::number(it.anticipated, two_places))
            .columns(WIDTHS.map(within), |(measure, _), width| {
                let Requirement { patients, events, .. } = columns[width][measure];
                Cell::number(patients as f64, |_| {
                    format!("{} ({})", count(patients), count(events))
                })
            });
        table.table("validation-size", "Patients (and events) needed").caption(text![
            format!("At a prevalence of {}, for a ", percent(self.prevalence)),
            INTERVAL,
            " that reaches this far to each side, or twice as far in the last two rows. Those two matter only if the probabilities will be used. After Riley and others (2021).",
        ])
    }
}
