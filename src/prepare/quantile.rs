//! Quantile normalisation to a frozen reference.

use serde::{Deserialize, Serialize};

/// Points on the reference curve: smooth enough, and small enough for a model file.
const KNOTS: usize = 1001;
const GAP: u32 = u32::MAX;

/// The training samples' mean quantiles, evenly spaced from least to greatest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuantileReference(Vec<f32>);

/// What sorting one profile shows. It depends on no other sample, so every fold shares it.
#[derive(Clone, Debug)]
pub(super) struct Ranked {
    /// Its own quantiles; none if it has no value.
    knots: Vec<f32>,
    /// By gene: twice its rank from zero, since equal values share their mean rank, or [`GAP`].
    ranks: Vec<u32>,
    present: usize,
}

impl Ranked {
    pub(crate) fn of(profile: &[f32]) -> Self {
        let mut present: Vec<_> =
            profile.iter().copied().zip(0..).filter(|(v, _)| !v.is_nan()).collect();
        present.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut ranks, mut below) = (vec![GAP; profile.len()], 0);
        for tied in present.chunk_by(|a, b| a.0 == b.0) {
            let rank = (2 * below + tied.len() - 1) as u32;
            tied.iter().for_each(|&(_, gene): &(f32, usize)| ranks[gene] = rank);
            below += tied.len();
        }
        let sorted: Vec<f32> = present.into_iter().map(|(value, _)| value).collect();
        let knots = if sorted.is_empty() { 0 } else { knots(profile.len()) };
        let knot = |knot: usize| interpolate(&sorted, knot as f64 / (knots - 1) as f64);
        Self { knots: (0..knots).map(knot).collect(), ranks, present: sorted.len() }
    }
}

impl QuantileReference {
    pub(super) fn learn(profiles: &[&Ranked]) -> Self {
        let genes = profiles.first().map_or(0, |profile| profile.ranks.len());
        let (mut sums, mut count) = (vec![0.0; knots(genes)], 0.0);
        for Ranked { knots, .. } in profiles.iter().filter(|profile| !profile.knots.is_empty()) {
            count += 1.0;
            sums.iter_mut().zip(knots).for_each(|(sum, &knot)| *sum += f64::from(knot));
        }
        Self(sums.into_iter().map(|sum| (sum / f64::max(count, 1.0)) as f32).collect())
    }

    /// Replaces each value by the reference's at its rank.
    pub fn apply(&self, profile: &mut [f32]) {
        profile.copy_from_slice(&self.normalise(&Ranked::of(profile), &[]));
    }

    /// The value at every doubled rank of a profile with no gaps, for looking up many profiles.
    pub(super) fn table(&self, genes: usize) -> Vec<f32> {
        (0..2 * genes as u32).map(|rank| self.at(rank, genes)).collect()
    }

    pub(super) fn normalise(
        &self,
        Ranked { ranks, present, .. }: &Ranked,
        table: &[f32],
    ) -> Vec<f32> {
        if table.len() == 2 * present {
            return ranks
                .iter()
                .map(|&rank| table.get(rank as usize).copied().unwrap_or(f32::NAN))
                .collect();
        }
        ranks
            .iter()
            .map(|&rank| if rank == GAP { f32::NAN } else { self.at(rank, *present) })
            .collect()
    }

    #[inline]
    fn at(&self, doubled_rank: u32, present: usize) -> f32 {
        interpolate(&self.0, f64::from(doubled_rank) / (2 * present.max(2) - 2) as f64)
    }
}

fn knots(genes: usize) -> usize {
    genes.clamp(2, KNOTS)
}

#[inline]
fn interpolate(sorted: &[f32], share: f64) -> f32 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let below = place as u32;
    let rest = place - f64::from(below);
    let at = |index: u32| sorted.get(index as usize).copied().unwrap_or(f32::NAN);
    at(below) + rest as f32 * (at(below + u32::from(rest > 0.0)) - at(below))
}
