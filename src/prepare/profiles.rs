//! The matrix after the steps that need only one sample, which therefore cannot leak.

use super::quantile::Ranked;
use super::{Level, Preparation, Scale};
use crate::cohort::{Cohort, has_gaps};
use crate::stats::parallel;
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;
use std::sync::Arc;

/// Samples transposed together: one cache line of each gene.
const BLOCK: usize = 16;
/// Genes whose cache lines are kept until all those samples have had theirs.
const TILE: usize = 128;
/// The copies that folds running side by side may hold together, at four bytes a value.
const MOST_COPIED_VALUES: usize = 100_000_000;

/// One profile for each sample of the cohort. Copies share the matrix.
#[derive(Clone, Debug)]
pub struct Profiles {
    /// Sample-major, so that a fold is a list of rows and its sums run across genes in SIMD.
    rows: Arc<[Vec<f32>]>,
    has_gaps: bool,
    /// Empty unless quantiles are normalised.
    pub(super) ranked: Arc<[Ranked]>,
    pub(super) preparation: Preparation,
    /// The genes that the user allows, in rising order.
    pub(super) candidates: Arc<[usize]>,
    /// Groups of probes for one gene, if they are to be collapsed.
    pub(super) siblings: Vec<Vec<usize>>,
    scales: Vec<Scale>,
    levels: Vec<Level>,
}

impl Profiles {
    pub fn prepare(cohort: &Cohort, preparation: Preparation) -> Self {
        let scales = Scale::of_each_sample(cohort, preparation.scale);
        let levels = Level::of_each_sample(cohort, preparation.scale);
        let mut profiles = Self::transformed(cohort.values.view(), scales, levels, preparation);
        if preparation.collapse_probes {
            let name = |&gene: &usize| cohort.features[gene].name();
            let mut genes = profiles.candidates.to_vec();
            genes.sort_by_key(name);
            let groups = genes.chunk_by(|a, b| name(a) == name(b)).filter(|group| group.len() > 1);
            profiles.siblings = groups.map(Vec::from).collect();
        }
        profiles
    }

    /// `values` has features in rows.
    pub fn of_matrix(values: ArrayView2<f32>, preparation: Preparation) -> Self {
        let scale = preparation.scale.unwrap_or_else(|| Scale::recognise(values));
        Self::transformed(
            values,
            vec![scale; values.ncols()],
            vec![Level::Kept; values.ncols()],
            preparation,
        )
    }

    fn transformed(
        values: ArrayView2<f32>,
        scales: Vec<Scale>,
        levels: Vec<Level>,
        preparation: Preparation,
    ) -> Self {
        let mut rows = vec![vec![]; values.ncols()];
        rows.par_chunks_mut(BLOCK).enumerate().for_each(|(block, rows)| {
            rows.iter_mut().for_each(|row| row.reserve_exact(values.nrows()));
            for genes in values.axis_chunks_iter(Axis(0), TILE) {
                for (row, sample) in rows.iter_mut().zip(block * BLOCK..) {
                    row.extend(genes.column(sample));
                }
            }
            for (row, sample) in rows.iter_mut().zip(block * BLOCK..) {
                levels[sample].transform(scales[sample], row);
            }
        });
        // A gene with one value in every sample would otherwise become the level that was removed.
        if levels.iter().any(|level| !level.is_kept()) && !preparation.quantile {
            for (gene, raw) in values.rows().into_iter().enumerate() {
                if raw.iter().all(|&value| value == raw[0]) {
                    let first = rows[0][gene];
                    rows.iter_mut().for_each(|row| row[gene] = first);
                }
            }
        }
        let has_gaps = parallel::map(&rows, |row| has_gaps(row)).contains(&true);
        let ranked =
            if preparation.quantile { parallel::map(&rows, |row| Ranked::of(row)) } else { vec![] };
        let candidates = (0..values.nrows()).collect();
        let (rows, ranked) = (rows.into(), ranked.into());
        Self { rows, has_gaps, ranked, preparation, candidates, siblings: vec![], scales, levels }
    }

    /// Restricts the choice of genes. Normalisation has already used the whole profile.
    pub(crate) fn with_candidates(self, candidates: Vec<usize>) -> Self {
        Self { candidates: candidates.into(), ..self }
    }

    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    /// A fold may copy the rows to fill, normalise or adjust them, so a large matrix allows only a few.
    pub(crate) fn folds_at_once(&self) -> usize {
        let is_copied = self.has_gaps || self.preparation.quantile || self.is_adjusted();
        let values = self.rows.len() * self.rows.first().map_or(0, Vec::len);
        (MOST_COPIED_VALUES / (usize::from(is_copied) * values).max(1)).max(1)
    }

    /// Whether folds take the rows as they are, and so can share their sums.
    pub(crate) fn are_ready(&self) -> bool {
        !self.preparation.quantile
    }

    /// The scale of most samples. Cohorts may differ in it.
    pub fn scale(&self) -> Scale {
        Scale::commonest(&self.scales)
    }

    /// How the overall level of most samples was removed.
    pub fn level(&self) -> Level {
        Level::usual(&self.levels, &self.scales)
    }

    /// The scale that each sample was transformed from.
    pub(crate) fn scales(&self) -> &[Scale] {
        &self.scales
    }

    pub fn row(&self, sample: usize) -> &[f32] {
        &self.rows[sample]
    }
}
