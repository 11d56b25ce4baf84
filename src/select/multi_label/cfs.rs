//! Hill climbing on the merit of correlation-based feature selection.
//!
//! The merit `k r_FL / sqrt(k + k (k - 1) r_FF)` is the sum of the genes' relevances over
//! `sqrt(k + 2 * the sum over pairs of their correlations)`. Both sums are kept, along with each
//! gene's summed correlation with those chosen, so a step is one pass over the pool.

use crate::cohort::{Panel, Training};
use crate::stats::vector::dot;

/// Signed correlations can cancel until the genes' sum has no variance at all.
const LEAST_VARIANCE: f32 = 1e-3;
/// A smaller rise in merit is rounding, as when a gene has an exact copy.
const LEAST_RISE: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    Signed,
    Absolute,
    /// gmi: a label weighs more, the more information it shares with the others.
    Shared,
    /// smi: it weighs less.
    Distinct,
}

impl Merit {
    pub(super) fn counted(self, correlation: f32) -> f32 {
        if self == Self::Signed { correlation } else { correlation.abs() }
    }
}

/// How the merit uses each gene's share of the chosen pathways, its RFP.
#[derive(Clone, Copy)]
pub enum Knowledge<'a> {
    None,
    /// `alpha * merit + (1 - alpha) * the mean share`
    Blended {
        shares: &'a [f32],
        alpha: f32,
    },
    /// Relevance is multiplied by 1 to 2, in proportion to the share.
    Embedded {
        shares: &'a [f32],
    },
}

pub struct Search<'a> {
    pool: &'a [usize],
    panel: Panel,
    most: usize,
}

#[derive(Default)]
pub struct Climb {
    /// In the order of adding.
    pub genes: Vec<usize>,
    /// After each gene.
    pub merits: Vec<f32>,
    /// Subsets scored.
    pub candidates: u64,
}

impl<'a> Search<'a> {
    /// It will choose at most `most` genes of the pool.
    pub fn new(training: &Training, pool: &'a [usize], most: usize) -> Self {
        Self { pool, panel: training.panel(pool), most }
    }

    /// Adds the best gene until the merit stops rising. `relevance` is by gene.
    pub fn climb(&self, relevance: &[f32], merit: Merit, knowledge: Knowledge) -> Climb {
        let pooled = |values: &[f32]| self.pool.iter().map(|&gene| values[gene]).collect();
        let mut relevance: Vec<f32> = pooled(relevance);
        let (shares, alpha): (Vec<f32>, _) = match knowledge {
            Knowledge::Blended { shares, alpha } => (pooled(shares), alpha),
            _ => (vec![0.0; self.pool.len()], 1.0),
        };
        if let Knowledge::Embedded { shares } = knowledge {
            let greatest = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            let pairs = relevance.iter_mut().zip(self.pool);
            pairs.for_each(|(relevance, &gene)| *relevance *= 1.0 + shares[gene] / greatest);
        }

        let freedom = (self.panel.samples().max(2) - 1) as f32;
        let mut redundancy = vec![0.0; self.pool.len()];
        let mut open: Vec<usize> = (0..self.pool.len()).collect();
        let (mut relevance_sum, mut pair_sum, mut share_sum) = (0.0, 0.0, 0.0);
        let mut climb = Climb::default();
        while climb.genes.len() < self.most {
            let size = (climb.genes.len() + 1) as f32;
            let with = |place: usize| {
                let variance = (size + 2.0 * (pair_sum + redundancy[place])).max(LEAST_VARIANCE);
                alpha * (relevance_sum + relevance[place]) / variance.sqrt()
                    + (1.0 - alpha) * (share_sum + shares[place]) / size
            };
            climb.candidates += open.len() as u64;
            let scored = open.iter().map(|&place| (place, with(place)));
            let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
            let reached = climb.merits.last().unwrap_or(&0.0) + LEAST_RISE;
            let Some((added, value)) = best.filter(|best| best.1 > reached) else { break };

            climb.genes.push(self.pool[added]);
            climb.merits.push(value);
            relevance_sum += relevance[added];
            pair_sum += redundancy[added];
            share_sum += shares[added];
            open.retain(|&place| place != added);
            for &place in &open {
                let product = dot(self.panel.gene(added), self.panel.gene(place));
                redundancy[place] += merit.counted(product / freedom);
            }
        }
        climb
    }
}
