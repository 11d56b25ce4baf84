//! The matrix after the steps that need only one sample, which therefore cannot leak.

use super::{Preparation, Scale};
use crate::cohort::Cohort;
use ndarray::ArrayView2;
use rayon::prelude::*;

/// Samples transposed together: one cache line of each gene.
const BLOCK: usize = 16;

/// One profile for each sample of the cohort.
#[derive(Clone, Debug)]
pub struct Profiles {
    /// Sample-major, so that a fold is a list of rows and its sums run across genes in SIMD.
    rows: Vec<Vec<f32>>,
    pub(super) has_gaps: Vec<bool>,
    pub(super) preparation: Preparation,
    /// The genes that the user allows, in rising order.
    pub(super) candidates: Vec<usize>,
    /// Groups of probes for one gene, if they are to be collapsed.
    pub(super) siblings: Vec<Vec<usize>>,
    scale: Scale,
}

impl Profiles {
    pub fn of(cohort: &Cohort, preparation: Preparation) -> Self {
        let mut profiles = Self::of_matrix(cohort.values.view(), preparation);
        if preparation.collapse_probes {
            let name = |&gene: &usize| cohort.features[gene].name();
            let mut genes = profiles.candidates.clone();
            genes.sort_by_key(name);
            let groups = genes.chunk_by(|a, b| name(a) == name(b)).filter(|group| group.len() > 1);
            profiles.siblings = groups.map(Vec::from).collect();
        }
        profiles
    }

    /// `values` has features in rows.
    pub fn of_matrix(values: ArrayView2<f32>, preparation: Preparation) -> Self {
        let scale = preparation.scale.unwrap_or_else(|| Scale::recognise(values));
        let mut rows = vec![vec![]; values.ncols()];
        rows.par_chunks_mut(BLOCK).enumerate().for_each(|(block, rows)| {
            rows.iter_mut().for_each(|row| row.reserve_exact(values.nrows()));
            for gene in values.rows() {
                rows.iter_mut()
                    .zip(block * BLOCK..)
                    .for_each(|(row, sample)| row.push(gene[sample]));
            }
            rows.iter_mut().for_each(|row| scale.transform(row));
        });
        let has_gaps =
            rows.iter().map(|row| row.iter().fold(false, |gap, v| gap | v.is_nan())).collect();
        let candidates = (0..values.nrows()).collect();
        Self { rows, has_gaps, preparation, candidates, siblings: vec![], scale }
    }

    /// Restricts the choice of genes. Normalisation has already used the whole profile.
    pub fn with_candidates(self, candidates: Vec<usize>) -> Self {
        Self { candidates, ..self }
    }

    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn row(&self, sample: usize) -> &[f32] {
        &self.rows[sample]
    }
}
