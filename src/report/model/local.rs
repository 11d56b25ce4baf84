//! What a report says of samples from another laboratory, and of a model calibrated for one.

use super::card::tally;
use crate::model::{Flag, LocalCalibration, LockedModel, Scored, ThresholdError, separation_error};
use crate::report::Text;
use crate::report::number::{counted, decimal, percent};
use crate::report::terms::INTERVAL;
use crate::text;

/// With fewer of a class, the threshold is little better than a guess.
const ADVISED: usize = 5;

pub(super) fn headline(model: &LockedModel, scored: &Scored, headline: String) -> String {
    match (scored.needs_calibration(), scored.samples.len()) {
        (false, _) => headline,
        (true, 1) if !model.can_be_calibrated() => {
            format!("{headline}, but the sample looks foreign")
        }
        (true, _) if !model.can_be_calibrated() => format!("{headline}; the samples look foreign"),
        (true, 1) => format!("{headline}, but the call needs local calibration"),
        (true, _) => format!("{headline}; the calls need local calibration"),
    }
}

pub(super) fn foreign(model: &LockedModel, scored: &Scored) -> Option<Text> {
    let mut flags = scored.samples.iter().flat_map(|sample| &sample.flags);
    let (count, all) = (scored.foreign(), scored.samples.len());
    let (lead, evidence) = match flags.find_map(Flag::foreign) {
        _ if !scored.needs_calibration() => return None,
        Some(evidence) if all == 1 => {
            ("This sample looks foreign to the model".into(), evidence.to_string())
        }
        Some(evidence) if scored.is_largely_foreign() => (
            format!("{count} of {} look foreign to the model", counted(all, "sample")),
            format!("in the first of them, {evidence}"),
        ),
        _ => (
            "As a group, these samples look foreign to the model".into(),
            "the genes sit at other levels than it knows".into(),
        ),
    };
    let remedy = match model.can_be_calibrated() {
        true => {
            "The model may still rank them well, but its threshold need not hold. Calibrate it on about five of this laboratory's samples of each class."
        }
        false => {
            "The model may still rank them well, but the predicted values need not hold. Check them against known outcomes from this laboratory."
        }
    };
    Some(text![Text::strong(lead), format!(": {evidence}. {remedy}")])
}

/// Where a calibrated model comes from, and how sure its threshold is.
pub(super) fn provenance(model: &LockedModel) -> Option<Text> {
    let LocalCalibration { parent, samples, correct, threshold, .. } = model.local.as_ref()?;

    let all: usize = samples.iter().sum();
    let threshold = threshold.zip(model.decision().threshold).map(|(error, threshold)| {
        text![
            format!(" Its threshold, a probability of {}, has a ", percent(threshold)),
            INTERVAL,
            format!(
                " of {} to {}, so a call inside that range could go either way.",
                percent(error.low),
                percent(error.high)
            ),
        ]
    });
    Some(text![
        format!(
            "It was calibrated on {} ({}), with the genes and weights of model {parent}. It calls {correct} of them correctly, which is no test, since they set its threshold.",
            counted(all, "local sample"),
            tally(model, samples),
        ),
        threshold,
    ])
}

/// A reason to distrust a calibration.
pub(super) fn doubt(model: &LockedModel) -> Option<Text> {
    let local = model.local.as_ref()?;

    match local.threshold {
        Some(ThresholdError { separation, .. })
            if separation < 2.0 * separation_error(&local.samples) =>
        {
            Some(Text::strong(format!(
                "The local samples' classes are not clearly apart ({} standard deviations), so the signature may not work at this site. Calibrate on more samples.",
                decimal(separation, 1)
            )))
        }
        _ if local.samples.iter().any(|&count| count < ADVISED) => Some(Text::strong(
            "A class has fewer than five local samples, so the threshold is rough.",
        )),
        _ => None,
    }
}
