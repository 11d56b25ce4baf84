//! What kind of numbers a file holds, and the transform of one sample that suits them.

use crate::stats::summary::{mean, quantile, ratio};
use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

/// Array intensities below this are noise.
pub(super) const INTENSITY_FLOOR: f32 = 10.0;
/// A shorter gene list was chosen for a reason, so its overall level is signal.
const FEWEST_GENOME_WIDE_FEATURES: usize = 1000;
/// Log2 of more than any instrument reports.
const LARGEST_LOGGED: f64 = 30.0;
/// Enough values of a sample, and enough samples, to recognise a scale.
const INSPECTED_VALUES: usize = 10_000;
const VOTERS: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    Counts,
    Abundance,
    Intensities,
    Panel,
    AsGiven,
}

impl Scale {
    pub const ALL: [Self; 5] =
        [Self::Counts, Self::Abundance, Self::Intensities, Self::Panel, Self::AsGiven];

    /// As in a saved plan and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::Abundance => "abundance",
            Self::Intensities => "intensities",
            Self::Panel => "panel",
            Self::AsGiven => "as-given",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Counts => "RNA-seq counts",
            Self::Abundance => "TPM, RPKM or similar",
            Self::Intensities => "Array intensities",
            Self::Panel => "Targeted panel",
            Self::AsGiven => "Already logged or standardised",
        }
    }

    pub(super) fn step(self) -> &'static str {
        match self {
            Self::Counts => {
                "Counts are divided by the sample's library size and logged: log2(counts per million + 1)."
            }
            Self::Abundance => "Values are logged: log2(x + 1).",
            Self::Intensities => {
                "Intensities are raised to at least 10, logged (log2) and centred on the sample's mean."
            }
            Self::Panel => {
                "Values are logged, log2(x + 1), with no normalisation across the panel's genes."
            }
            Self::AsGiven => "Values are used as given.",
        }
    }

    /// Whether a gene's transformed value depends on the sample's other genes.
    pub fn needs_whole_profile(self) -> bool {
        matches!(self, Self::Counts | Self::Intensities)
    }

    /// A vote of some samples, so that no one sample decides how the others are treated.
    /// `values` has features in rows.
    pub fn recognise(values: ArrayView2<f32>) -> Self {
        let voters = values.columns().into_iter().step_by(values.ncols().div_ceil(VOTERS).max(1));
        let votes: Vec<Self> = voters.map(Self::of_profile).collect();
        let support = |scale: &Self| votes.iter().filter(|vote| *vote == scale).count();
        Self::ALL.into_iter().max_by_key(support).unwrap_or(Self::AsGiven)
    }

    fn of_profile(profile: ArrayView1<f32>) -> Self {
        let inspected = profile.iter().step_by(profile.len().div_ceil(INSPECTED_VALUES).max(1));
        let mut seen: Vec<f32> = inspected.copied().filter(|value| value.is_finite()).collect();
        if seen.is_empty() {
            return Self::AsGiven;
        }
        let share = |test: fn(f32) -> bool| mean(seen.iter().map(|&value| f64::from(test(value))));
        let (zeros, fractions) = (share(|value| value == 0.0), share(|value| value.fract() != 0.0));
        let library = mean(seen.iter().map(|&value| value.into())) * profile.len() as f64;
        let [least, low, median, high, top] =
            [0.0, 0.01, 0.5, 0.99, 0.9995].map(|q| quantile(&mut seen, q));

        let centred = -low > high / 3.0;
        if top <= LARGEST_LOGGED || centred || (least < 0.0 && high <= LARGEST_LOGGED) {
            Self::AsGiven
        } else if profile.len() < FEWEST_GENOME_WIDE_FEATURES {
            Self::Panel
        } else if least < 0.0 {
            if high > 20.0 * f64::from(INTENSITY_FLOOR) {
                Self::Intensities
            } else {
                Self::Abundance
            }
        } else if (fractions == 0.0 && least < 5.0) || (zeros > 0.01 && library > 2e6) {
            // Estimated counts are fractional, but sum to far more than TPM's million.
            Self::Counts
        } else if zeros > 0.01 || median < 3.0 * f64::from(INTENSITY_FLOOR) {
            Self::Abundance
        } else {
            Self::Intensities
        }
    }

    /// What one sample alone looks like, if it has enough features to tell.
    pub fn apparent(values: ArrayView2<f32>, sample: usize) -> Option<Self> {
        let profile = values.column(sample);
        let large = mean(profile.iter().map(|&value| f64::from(f64::from(value) > LARGEST_LOGGED)));
        (profile.len() >= FEWEST_GENOME_WIDE_FEATURES).then(|| {
            match Self::of_profile(profile) {
                // One noisy array can have enough negative intensities to look centred.
                Self::AsGiven if large > 0.01 => Self::Intensities,
                scale => scale,
            }
        })
    }

    /// Transforms one sample's profile. Missing values stay missing.
    pub fn transform(self, profile: &mut [f32]) {
        match self {
            Self::Counts => {
                let per_million = ratio(1e6, present(profile).sum()) as f32;
                profile.iter_mut().for_each(|value| *value = signed_log(*value * per_million));
            }
            Self::Abundance | Self::Panel => {
                profile.iter_mut().for_each(|value| *value = signed_log(*value))
            }
            Self::Intensities => {
                let log = |value: f32| libm::log2f(value.clamp(INTENSITY_FLOOR, f32::MAX));
                profile.iter_mut().for_each(|value| *value = log(*value));
                let centre = mean(present(profile)) as f32;
                profile.iter_mut().for_each(|value| *value -= centre);
            }
            Self::AsGiven => {}
        }
    }
}

fn present(profile: &[f32]) -> impl Iterator<Item = f64> + '_ {
    profile.iter().filter(|value| !value.is_nan()).map(|&value| value.into())
}

/// log2(x + 1), mirrored for the negative values that background subtraction leaves.
fn signed_log(value: f32) -> f32 {
    libm::log2f(value.abs() + 1.0).copysign(value)
}
