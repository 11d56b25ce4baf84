//! Quantile normalisation to a frozen reference.

use serde::{Deserialize, Serialize};

/// Points on the reference curve: smooth enough, and small enough for a model file.
const KNOTS: usize = 1001;

/// The training samples' mean quantiles, evenly spaced from least to greatest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuantileReference(Vec<f32>);

impl QuantileReference {
    pub fn of(profiles: &[&[f32]]) -> Self {
        let knots = profiles.first().map_or(0, |profile| profile.len()).clamp(2, KNOTS);
        let (mut sums, mut count) = (vec![0.0; knots], 0.0);
        for profile in profiles {
            let sorted: Vec<f32> = ascending(profile).into_iter().map(|(value, _)| value).collect();
            if !sorted.is_empty() {
                count += 1.0;
                for (knot, sum) in sums.iter_mut().enumerate() {
                    *sum += f64::from(interpolate(&sorted, knot as f64 / (knots - 1) as f64));
                }
            }
        }
        Self(sums.into_iter().map(|sum| (sum / f64::max(count, 1.0)) as f32).collect())
    }

    /// Replaces each value by the reference's at its rank; equal values share their mean rank.
    pub fn apply(&self, profile: &mut [f32]) {
        let ranked = ascending(profile);
        let last_rank = (ranked.len().max(2) - 1) as f64;
        let mut below = 0;
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            let rank = below as f64 + (tied.len() - 1) as f64 / 2.0;
            let value = interpolate(&self.0, rank / last_rank);
            tied.iter().for_each(|&(_, gene)| profile[gene] = value);
            below += tied.len();
        }
    }
}

fn ascending(profile: &[f32]) -> Vec<(f32, usize)> {
    let mut present: Vec<_> =
        profile.iter().copied().zip(0..).filter(|(v, _)| !v.is_nan()).collect();
    present.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    present
}

fn interpolate(sorted: &[f32], share: f64) -> f32 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let at = |index: f64| sorted.get(index as usize).copied().unwrap_or(f32::NAN);
    at(place.floor()) + place.fract() as f32 * (at(place.ceil()) - at(place.floor()))
}
