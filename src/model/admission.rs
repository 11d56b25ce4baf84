//! Whether a new sample is like the training samples, and how to read one that is not.
//!
//! A sample is first read as the training samples were. Only if it then makes no sense is it read
//! on the scale that it seems to have. Every decision uses that sample alone.

use super::reading::Reader;
use crate::pipeline::{Departure, Pipeline, Sighting};
use crate::prepare::Scale;
use crate::stats::summary::mean;
use ndarray::{ArrayView1, Axis};
use serde::{Deserialize, Serialize};

/// A value this many deviations beyond the training range is far outside it.
const FAR: f32 = 2.0;
/// A sample is unlike the training samples when it lies this much farther out than any of them.
const UNLIKE: f64 = 1.25;
/// This many equal values are no measurement, even where each alone is plausible.
const TOO_MANY_TO_BE_EQUAL: usize = 50;

/// Genes are positions among the model's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flag {
    Missing(Vec<usize>),
    /// It counts as the training mean of this clinical variable.
    NoClinicalValue(String),
    FarOutside(Vec<usize>),
    /// Its genes together are far from every class.
    Unlike,
    /// It seems to come from another platform or scale, so its call needs local calibration.
    Foreign(Foreign),
    /// Forbids a call.
    TooFewValues,
    /// Forbids a call: all its values are the same.
    Blank,
    /// Forbids a call: it is so foreign that this model cannot even rank it.
    OtherScale(Foreign),
    /// Forbids a call: its whole cohort was refused, with this message.
    Refused(String),
}

/// What shows that a sample is foreign.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Foreign {
    Scale(Scale),
    Profile(Departure),
    /// Most of the signature's genes are far outside their training range.
    Range,
}

impl std::fmt::Display for Foreign {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Scale(scale) => write!(out, "the values are of another kind, “{}”", scale.name()),
            Self::Profile(Departure::Reversed) => {
                write!(out, "genes that should be high are low, as in Ct values")
            }
            Self::Profile(Departure::Stretched(slope)) => write!(
                out,
                "the values spread {:.1} times as widely, as with another log base or platform",
                slope.max(0.0)
            ),
            Self::Profile(Departure::Shifted(by)) => {
                write!(
                    out,
                    "the values are about {:.1} {} throughout",
                    by.abs(),
                    if by > 0.0 { "higher" } else { "lower" }
                )
            }
            Self::Profile(Departure::Pattern) => {
                write!(out, "the genes sit at other levels, as on another platform")
            }
            Self::Range => write!(out, "most of the genes are far outside their training range"),
        }
    }
}

impl Flag {
    pub(crate) fn forbids_call(&self) -> bool {
        matches!(self, Self::TooFewValues | Self::Blank | Self::OtherScale(_) | Self::Refused(_))
    }

    pub fn foreign(&self) -> Option<Foreign> {
        match self {
            Self::Foreign(evidence) | Self::OtherScale(evidence) => Some(*evidence),
            _ => None,
        }
    }
}

/// One sample, ready to be scored.
pub(super) struct Admitted {
    pub scale: Scale,
    pub sighting: Sighting,
    /// What the predictor is given.
    pub inputs: Vec<f32>,
    pub flags: Vec<Flag>,
}

impl Reader<'_> {
    /// `stated` is the scale that the user says the file has.
    pub(crate) fn admit(&self, sample: usize, stated: Option<Scale>) -> Admitted {
        let (Pipeline { preparation, predictor, landmarks, .. }, column) =
            (self.pipeline, self.column(sample));
        let scale = stated.unwrap_or_else(|| self.scale_of(&column));
        let sighting = self.sighting(&column, scale);
        let is_ranked = predictor.model.is_rank_based();
        let mut inputs =
            if is_ranked { self.ordered(&column, scale) } else { sighting.signature.clone() };
        let missing: Vec<usize> =
            (0..inputs.len()).filter(|&gene| !inputs[gene].is_finite()).collect();
        let far = self.far_genes(&sighting.signature);
        let is_off_range = !is_ranked && 2 * far.len() > inputs.len() - missing.len();
        let is_other_scale = !preparation.has_scale(scale);
        let evidence = (is_other_scale.then_some(Foreign::Scale(scale)))
            .or_else(|| landmarks.departure(&sighting).map(Foreign::Profile))
            .or(is_off_range.then_some(Foreign::Range));

        // The gap between its level and the training samples' would otherwise decide the call.
        let must_level = !is_ranked && (is_other_scale || is_off_range);
        let gap = match predictor.is_ratio() {
            true => evidence.map(|_| self.signature_gap(&inputs)),
            false => landmarks.level(&sighting).filter(|_| must_level),
        };
        inputs.iter_mut().for_each(|value| *value -= gap.unwrap_or(0.0) as f32);

        let flags = if 2 * missing.len() > inputs.len() {
            vec![Flag::TooFewValues]
        } else if is_blank(&column, is_ranked || evidence.is_some() || !far.is_empty()) {
            vec![Flag::Blank]
        } else if let Some(evidence) = evidence.filter(|_| must_level && gap.is_none()) {
            vec![Flag::OtherScale(evidence)]
        } else {
            let is_comparable = evidence.is_none() && !is_ranked;
            let is_unlike = self.pipeline.distance(&inputs) > UNLIKE * self.pipeline.farthest;
            let flags = [
                evidence.map(Flag::Foreign),
                (!missing.is_empty()).then_some(Flag::Missing(missing)),
                (is_comparable && is_unlike).then_some(Flag::Unlike),
                (is_comparable && !far.is_empty()).then_some(Flag::FarOutside(far)),
            ];
            flags.into_iter().flatten().collect()
        };
        Admitted { scale, sighting, inputs, flags }
    }

    fn scale_of(&self, column: &[f32]) -> Scale {
        let Pipeline { preparation, predictor, landmarks, .. } = self.pipeline;
        let (trained, values) = (preparation.scale, ArrayView1::from(column).insert_axis(Axis(1)));
        if let Some(seen) =
            Scale::apparent(values, 0).filter(|_| !preparation.apparent_scales.is_empty())
        {
            if preparation.has_scale(seen) || !preparation.apparent_scales.contains(&seen) {
                return seen;
            }
            // Some training sample looked like this too, and was read as the rest of its cohort.
            let scales = [trained].into_iter().chain(preparation.other_scales.iter().copied());
            let mut alike = scales.filter(|&scale| is_linear(scale) == is_linear(seen));
            return alike.next().unwrap_or(trained);
        }
        // A short list of genes says little of its scale, so the training samples' is presumed.
        let seen = Scale::recognise(values);
        if seen == trained || is_linear(seen) && is_linear(trained) || seen == self.training_look()
        {
            return trained;
        }
        let sighting = self.sighting(column, trained);
        let is_off_range = 2 * self.far_genes(&sighting.signature).len() > sighting.signature.len();
        let is_untested = landmarks.is_empty() && predictor.model.is_rank_based();
        let is_strange = is_untested || landmarks.departure(&sighting).is_some();
        if is_off_range || seen == Scale::Ct && is_strange { seen } else { trained }
    }

    /// The scale that the training samples' own values of the signature would be taken for.
    fn training_look(&self) -> Scale {
        let Pipeline { preparation, predictor, .. } = self.pipeline;
        let means = predictor.scaling[..predictor.genes.len()].iter().map(|it| it.mean);
        let means: Vec<f32> = match preparation.scale {
            Scale::AsGiven => means.collect(),
            Scale::Panel | Scale::Abundance => means.map(|mean| libm::exp2f(mean) - 1.0).collect(),
            scale => return scale,
        };
        Scale::recognise(ArrayView1::from(&means).insert_axis(Axis(1)))
    }

    /// Pairs keep no reference to normalise over, so their samples are judged at the training level.
    fn sighting(&self, column: &[f32], scale: Scale) -> Sighting {
        let mut sighting = self.prepared(column, scale);
        if self.pipeline.predictor.model.is_rank_based() {
            let level = self.pipeline.landmarks.level(&sighting);
            let gap = level.unwrap_or_else(|| self.signature_gap(&sighting.signature)) as f32;
            sighting
                .landmarks
                .iter_mut()
                .chain(&mut sighting.signature)
                .for_each(|value| *value -= gap);
        }
        sighting
    }

    fn signature_gap(&self, values: &[f32]) -> f64 {
        let gaps =
            values.iter().zip(&self.pipeline.predictor.scaling).map(|(value, it)| value - it.mean);
        mean(gaps.filter(|gap| gap.is_finite()).map(f64::from))
    }

    fn far_genes(&self, values: &[f32]) -> Vec<usize> {
        let Pipeline { genes, predictor, .. } = self.pipeline;
        let is_far = |&gene: &usize| {
            let beyond =
                (genes[gene].least - values[gene]).max(values[gene] - genes[gene].greatest);
            beyond > FAR * predictor.scaling[gene].deviation
        };
        (0..values.len()).filter(is_far).collect()
    }
}

fn is_linear(scale: Scale) -> bool {
    !matches!(scale, Scale::AsGiven | Scale::Ct)
}

/// A few equal values can be real, such as a patient with none of several symptoms.
fn is_blank(column: &[f32], is_implausible: bool) -> bool {
    let values: Vec<f32> = column.iter().copied().filter(|value| !value.is_nan()).collect();
    let enough = if is_implausible { 3 } else { TOO_MANY_TO_BE_EQUAL };
    values.len() >= enough && values.iter().all(|&value| value == values[0])
}
