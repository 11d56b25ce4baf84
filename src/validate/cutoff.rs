//! What a chosen threshold and an indeterminate zone did to held-out patients.

use super::HeldOut;
use crate::classify::{Aim, Calibration};
use crate::measure::{ClassCall, ClassPerformance, Performance, Prediction};
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// The measures are those of the positive class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CutoffResult {
    pub aim: Aim,
    /// What the same models would have done at the balanced threshold.
    pub balanced: ClassPerformance,
    pub zone: Option<ZoneResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneResult {
    /// Of all samples, the share that is indeterminate.
    pub share: f64,
    /// Of the other samples, the share that is called rightly.
    pub accuracy_outside: f64,
    /// With every indeterminate call taken as positive.
    pub lower_edge: ClassPerformance,
    /// With every indeterminate call taken as negative.
    pub upper_edge: ClassPerformance,
}

impl CutoffResult {
    pub(crate) fn held_out(
        aim: Aim,
        held_out: &HeldOut,
        measure: impl Fn(&[Prediction]) -> Performance,
    ) -> Option<Self> {
        if aim.is_balanced() {
            return None;
        }
        let predictions = &held_out.predictions;
        let folds = predictions.chunk_by(|a, b| (a.repeat, a.fold) == (b.repeat, b.fold));
        let calls: Vec<(&Prediction, &Calibration)> = (folds.zip(held_out.predictors()))
            .flat_map(|(own, predictor)| own.iter().map(|it| (it, &predictor.calibrations()[0])))
            .collect();
        let cut_at = |margin: &dyn Fn(&Calibration) -> f64| {
            let recall = |&(prediction, calibration): &(&Prediction, &Calibration)| {
                let is_above =
                    calibration.exceeds(&prediction.call.probabilities, margin(calibration));
                prediction.map(|call| ClassCall { predicted: is_above.into(), ..call.clone() })
            };
            measure(&Vec::from_iter(calls.iter().map(recall))).classes.swap_remove(1)
        };
        let zone = aim.indeterminate.map(|_| {
            let edge = |side: usize| cut_at(&|it| it.zone().map_or(0.0, |zone| zone[side]));
            let decided =
                calls.iter().filter(|(it, own)| !own.is_indeterminate(&it.call.probabilities));
            let right = decided.map(|(it, _)| f64::from(it.call.predicted == it.call.truth));
            ZoneResult {
                share: 1.0 - right.clone().count() as f64 / calls.len() as f64,
                accuracy_outside: mean(right),
                lower_edge: edge(0),
                upper_edge: edge(1),
            }
        });
        Some(Self { aim, balanced: cut_at(&|_| 0.0), zone })
    }
}
