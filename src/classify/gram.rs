//! Inner products between samples: all that the SVM and nearest neighbours need of a panel.

use super::Score;
use crate::cohort::{Labels, Panel};
use crate::stats::summary::margin;
use crate::stats::vector::{add_each_scaled, decay};
use std::array::from_fn;
use wide::f32x8;

/// A value for each pair of samples. Rows are padded with zeros to whole SIMD vectors.
#[derive(Clone)]
pub struct Gram {
    samples: usize,
    cells: Vec<f32>,
    diagonal: Vec<f32>,
}

impl Gram {
    pub(crate) fn new(samples: usize) -> Self {
        let width = samples.next_multiple_of(8);
        Self { samples, cells: vec![0.0; width * width], diagonal: vec![0.0; width] }
    }

    pub(crate) fn compute(panel: &Panel) -> Self {
        let mut gram = Self::new(panel.samples());
        gram.fill(panel, 0..panel.genes());
        gram
    }

    /// The mean product over these genes, so that one kernel suits subsets of any size.
    pub fn fill(&mut self, panel: &Panel, genes: impl ExactSizeIterator<Item = usize> + Clone) {
        self.fill_lower(panel, genes);
        self.mirror();
    }

    /// Each row as far as the vector that holds its diagonal, which is all that a kernel needs.
    pub(crate) fn fill_lower(
        &mut self,
        panel: &Panel,
        genes: impl ExactSizeIterator<Item = usize> + Clone,
    ) {
        let (share, width) = (1.0 / genes.len() as f32, self.diagonal.len());
        for (sample, row) in self.cells.chunks_exact_mut(width).take(self.samples).enumerate() {
            let row = &mut row[..(sample + 1).next_multiple_of(8)];
            row.fill(0.0);
            let mut rest = genes.clone().map(|gene| panel.gene(gene));
            while rest.len() > 0 {
                let (count, four) =
                    (rest.len().min(4), from_fn::<_, 4, _>(|_| rest.next().unwrap_or(&[])));
                let factors = four.map(|values| values.get(sample).copied().unwrap_or(0.0));
                add_each_scaled(row, &factors[..count], &four[..count]);
            }
            row.iter_mut().for_each(|cell| *cell *= share);
            self.diagonal[sample] = row[sample];
        }
    }

    /// Copies the lower triangle to the upper, in tiles of eight by eight.
    pub(crate) fn mirror(&mut self) {
        let (tiles, cells) = (self.diagonal.len() / 8, self.cells.as_chunks_mut::<8>().0);
        for (down, across) in (0..tiles).flat_map(|down| (0..down).map(move |it| (down, it))) {
            let tile = from_fn(|row| f32x8::from(cells[(8 * down + row) * tiles + across]));
            for (row, values) in f32x8::transpose(tile).iter().enumerate() {
                cells[(8 * across + row) * tiles + down] = values.to_array();
            }
        }
    }

    /// Sets each cell to a function of a pair's product and squared distance in `products`.
    pub(crate) fn map_from(&mut self, products: &Self, function: impl Fn(f32, f32) -> f32) {
        let width = self.diagonal.len();
        for i in 0..self.samples {
            for j in 0..=i {
                let value = function(products.row(i)[j], products.squared_distance(i, j));
                self.cells[i * width + j] = value;
                self.cells[j * width + i] = value;
            }
            self.diagonal[i] = self.cells[i * width + i];
        }
    }

    /// Sets each cell to `exp(-rate * squared distance)`.
    pub(crate) fn decay_from(&mut self, products: &Self, rate: f32) {
        let squares = products.diagonal.as_chunks::<8>().0;
        for (i, row) in
            self.cells.chunks_exact_mut(self.diagonal.len()).take(self.samples).enumerate()
        {
            let (own, shared) =
                (f32x8::splat(products.diagonal[i]), products.row(i).as_chunks::<8>().0);
            let scaled =
                |at: usize| (own + f32x8::from(squares[at]) - f32x8::from(shared[at]) * 2.0) * rate;
            let (threes, rest) = row.as_chunks_mut::<8>().0[..=i / 8].as_chunks_mut::<3>();
            for (at, cells) in threes.iter_mut().enumerate() {
                *cells = decay(from_fn(|next| scaled(3 * at + next))).map(f32x8::to_array);
            }
            for (at, cells) in (3 * threes.len()..).zip(rest) {
                *cells = decay([scaled(at)])[0].to_array();
            }
            row[self.samples..].fill(0.0);
            self.diagonal[i] = row[i];
        }
        self.mirror();
    }

    pub fn row(&self, sample: usize) -> &[f32] {
        &self.cells[sample * self.diagonal.len()..][..self.diagonal.len()]
    }

    pub(crate) fn diagonal(&self) -> &[f32] {
        &self.diagonal
    }

    #[inline]
    pub(crate) fn squared_distance(&self, i: usize, j: usize) -> f32 {
        self.diagonal[i] + self.diagonal[j] - 2.0 * self.row(i)[j]
    }
}

/// One over each class's size; zero for an empty class.
pub(crate) fn inverse_counts(labels: &Labels) -> Vec<f64> {
    labels.counts().into_iter().map(|n| if n > 0 { 1.0 / n as f64 } else { 0.0 }).collect()
}

/// Sums up held-out `scores`, which hold every class of one sample after another.
pub(crate) fn summarise(scores: &[f64], labels: &Labels, inverse_counts: &[f64]) -> Score {
    let (mut wrong, mut merit, mut total) = (0, 0.0, 0.0);
    for (scores, &truth) in scores.chunks(labels.class_count).zip(labels.classes()) {
        let margin = margin(scores, truth);
        wrong += usize::from(margin <= 0.0);
        merit += inverse_counts[truth] * margin / (margin * margin + 1.0).sqrt();
        total += inverse_counts[truth];
    }
    Score {
        error: wrong as f32 / labels.samples() as f32,
        loss: (0.5 - merit / total / 2.0) as f32,
    }
}
