//! Recognises the scale of a file, and transforms one sample as suits it.

use super::ct;
use crate::cohort::{Cohort, NON_DETECT, Scale};
use crate::stats::parallel;
use crate::stats::summary::{mean, quantile, ratio};
use ndarray::{ArrayView1, ArrayView2};

/// Array intensities below this are noise.
pub(super) const INTENSITY_FLOOR: f32 = 10.0;
/// A shorter gene list was chosen for a reason, so its overall level is signal.
const FEWEST_GENOME_WIDE_FEATURES: usize = 1000;
/// Log2 of more than any instrument reports.
const LARGEST_LOGGED: f64 = 30.0;
/// Enough values of a sample, and enough samples, to recognise a scale.
const INSPECTED_VALUES: usize = 10_000;
const VOTERS: usize = 25;

impl Scale {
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
            Self::Ct => ct::STEP,
            Self::AsGiven => "Values are used as given.",
        }
    }

    /// Whether a gene's transformed value depends on the sample's other genes.
    pub(crate) fn needs_whole_profile(self) -> bool {
        matches!(self, Self::Counts | Self::Intensities | Self::Ct)
    }

    /// Each sample's scale: the `chosen` one, or else that of its own cohort.
    pub(crate) fn of_each_sample(cohort: &Cohort, chosen: Option<Self>) -> Vec<Self> {
        match chosen {
            None if !cohort.scales.is_empty() => cohort.scales.clone(),
            _ => {
                let scale = chosen.unwrap_or_else(|| Self::recognise(cohort.values.view()));
                vec![scale; cohort.values.ncols()]
            }
        }
    }

    /// The scale that most of these are.
    pub(crate) fn commonest(scales: &[Self]) -> Self {
        let support = |scale: &Self| scales.iter().filter(|other| *other == scale).count();
        Self::ALL.into_iter().max_by_key(support).unwrap_or(Self::AsGiven)
    }

    /// A vote of some samples, so that no one sample decides how the others are treated.
    /// `values` has features in rows.
    pub fn recognise(values: ArrayView2<f32>) -> Self {
        let voters = values.columns().into_iter().step_by(values.ncols().div_ceil(VOTERS).max(1));
        let vote = |voter: &ArrayView1<f32>| Self::of_profile(inspected(*voter), voter.len());
        Self::commonest(&parallel::map(&Vec::from_iter(voters), vote))
    }

    /// From the [`inspected`] values of a profile with this many features.
    fn of_profile(mut seen: Vec<f32>, features: usize) -> Self {
        if seen.is_empty() {
            return Self::AsGiven;
        } else if features < FEWEST_GENOME_WIDE_FEATURES && ct::looks_like_cycles(&seen) {
            return Self::Ct;
        }
        let share = |test: fn(f32) -> bool| mean(seen.iter().map(|&value| f64::from(test(value))));
        let (zeros, fractions) = (share(|value| value == 0.0), share(|value| value.fract() != 0.0));
        let library = mean(seen.iter().map(|&value| value.into())) * features as f64;
        let [least, low, median, high, top] =
            [0.0, 0.01, 0.5, 0.99, 0.9995].map(|q| quantile(&mut seen, q));

        let centred = -low > high / 3.0;
        if top <= LARGEST_LOGGED || centred || (least < 0.0 && high <= LARGEST_LOGGED) {
            Self::AsGiven
        } else if features < FEWEST_GENOME_WIDE_FEATURES {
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
    pub(crate) fn apparent(values: ArrayView2<f32>, sample: usize) -> Option<Self> {
        (values.nrows() >= FEWEST_GENOME_WIDE_FEATURES).then(|| {
            let seen = inspected(values.column(sample));
            let large = seen.iter().filter(|&&value| f64::from(value) > LARGEST_LOGGED).count();
            let large = ratio(large as f64, seen.len() as f64);
            match Self::of_profile(seen, values.nrows()) {
                // One noisy array can have enough negative intensities to look centred.
                Self::AsGiven if large > 0.01 => Self::Intensities,
                scale => scale,
            }
        })
    }

    /// Transforms one sample's profile. Missing values stay missing.
    pub fn transform(self, profile: &mut [f32]) {
        self.fill_non_detects(profile);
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
            Self::Ct => ct::transform(profile),
            Self::AsGiven => {}
        }
    }

    /// Gives each non-detect the value that means least on this scale, using no other sample: the
    /// last cycle for Ct, and otherwise zero or the sample's lowest value if that is lower.
    pub(crate) fn fill_non_detects(self, profile: &mut [f32]) {
        if self == Self::Ct {
            ct::fill_non_detects(profile);
        } else if profile.contains(&NON_DETECT) {
            let floor =
                profile.iter().copied().filter(|value| value.is_finite()).fold(0.0, f32::min);
            profile
                .iter_mut()
                .filter(|value| **value == NON_DETECT)
                .for_each(|value| *value = floor);
        }
    }
}

/// An even selection of a sample's finite values.
fn inspected(profile: ArrayView1<f32>) -> Vec<f32> {
    let places = (0..profile.len()).step_by(profile.len().div_ceil(INSPECTED_VALUES).max(1));
    // They lie far apart in memory, and with no test between them many are fetched at once.
    let mut seen = Vec::from_iter(places.map(|place| profile[place]));
    seen.retain(|value| value.is_finite());
    seen
}

fn present(profile: &[f32]) -> impl Iterator<Item = f64> + '_ {
    profile.iter().filter(|value| !value.is_nan()).map(|&value| value.into())
}

/// log2(x + 1), mirrored for the negative values that background subtraction leaves.
fn signed_log(value: f32) -> f32 {
    libm::log2f(value.abs() + 1.0).copysign(value)
}
