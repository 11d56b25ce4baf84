//! The threshold cycles of qPCR, of which fewer mean more RNA.

use crate::cohort::NON_DETECT;
use crate::stats::summary::{mean, quantile};

pub(super) const STEP: &str = "Ct values are reversed, so that higher means more, and a non-detect counts as cycle 40. In a panel of 12 genes or more they are taken relative to the sample's mean Ct.";

/// Where most runs end.
pub(crate) const LAST_CYCLE: f32 = 40.0;
/// The mean of fewer genes is their signal as much as it is the amount of RNA.
pub(crate) const FEWEST_GENES_FOR_A_LEVEL: usize = 12;
/// Raw cycles are above this, and differences between cycles below it.
const LEAST_USUAL_CYCLE: f64 = 17.0;

/// Instruments write 0, 99 or 999 for a well that never crossed the threshold.
fn is_cycle(value: f32) -> bool {
    value.is_finite() && value != 0.0 && value < 99.0
}

/// Logged expression is lower than this, and linear values spread much further.
pub(super) fn looks_like_cycles(values: &[f32]) -> bool {
    let is_code = |value: &f32| [0.0, 99.0, 999.0].contains(value);
    let mut cycles: Vec<f32> = values.iter().copied().filter(|value| !is_code(value)).collect();
    2 * cycles.len() > values.len()
        && cycles.iter().any(|cycle| cycle.fract() != 0.0)
        && cycles.iter().all(|cycle| (1.0..=50.0).contains(cycle))
        && quantile(&mut cycles, 0.5) >= LEAST_USUAL_CYCLE
        && quantile(&mut cycles, 0.1) >= LEAST_USUAL_CYCLE / 2.0
}

pub(super) fn fill_non_detects(profile: &mut [f32]) {
    let cycles = || profile.iter().copied().filter(|&value| is_cycle(value));
    let is_raw = cycles().next().is_none() || mean(cycles().map(f64::from)) >= LEAST_USUAL_CYCLE;
    let last = cycles().fold(if is_raw { LAST_CYCLE } else { 0.0 }, f32::max);
    for value in profile.iter_mut().filter(|value| !value.is_nan()) {
        if *value == NON_DETECT || is_raw && !is_cycle(*value) {
            *value = last;
        }
    }
}

/// Non-detects are no part of the level, or one gene's absence would move all the others.
pub(super) fn transform(profile: &mut [f32]) {
    let detected = profile.iter().copied().filter(|&cycle| is_detected(cycle));
    let has_level = profile.len() >= FEWEST_GENES_FOR_A_LEVEL && detected.clone().next().is_some();
    let level = if has_level { mean(detected.map(f64::from)) as f32 } else { LAST_CYCLE };
    profile.iter_mut().for_each(|cycle| *cycle = level - *cycle);
}

pub(super) fn is_detected(cycle: f32) -> bool {
    cycle < LAST_CYCLE
}
