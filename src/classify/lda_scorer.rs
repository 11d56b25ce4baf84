//! Cross-validated LDA for searches: the kernel that a genetic algorithm spends its time in.
//!
//! Each SIMD lane is one fold. A fold's training sums are the totals less its own lane, so all
//! folds are fitted, solved and tested together, with no refitting and no shuffling of lanes.

use super::{INNER_FOLDS, Score, SubsetScorer};
use crate::cohort::{Labels, Panel, Scaling};
use crate::stats::vector::{dot, sum_lanes};
use wide::f32x8;

/// Added to the variance of each standardised gene: just enough for single precision.
pub const PLAIN_RIDGE: f32 = 1e-3;
pub const SHRUNK_RIDGE: f32 = 0.5;

const _: () = assert!(INNER_FOLDS <= 8, "one lane a fold");

/// At most one held-out sample of each fold, all of one class.
struct Row {
    class: usize,
    /// One in a lane that holds a sample; zero in padding.
    present: f32x8,
    /// The weight of a sample of this class in a class-balanced mean.
    weight: f32,
}

pub struct LdaScorer {
    rows: Vec<Row>,
    /// Gene after gene, one vector for each row.
    values: Vec<f32x8>,
    /// Gene after gene, the training mean of each class.
    means: Vec<f32x8>,
    /// Training samples in each class.
    counts: Vec<f32x8>,
    inverse_freedom: f32x8,
    ridge: f32x8,
    samples: f32,
    /// Scratch: the packed Cholesky factor, with the reciprocals of its diagonal.
    factor: Vec<f32x8>,
    /// Scratch: one class's discriminant.
    weights: Vec<f32x8>,
    /// Scratch: class after class, each row's score against the first class.
    scores: Vec<f32x8>,
}

impl LdaScorer {
    pub fn new(panel: &Panel, folds: &[usize], ridge: f32) -> Self {
        let (rows, places) = lay_out(&panel.labels, folds);
        let classes = panel.labels.class_count;
        let mut counts = vec![f32x8::ZERO; classes];
        rows.iter().for_each(|row| counts[row.class] += row.present);
        counts.iter_mut().for_each(|count| *count = other_folds(*count));

        let mut values = Vec::with_capacity(panel.genes() * rows.len());
        let mut means = vec![f32x8::ZERO; panel.genes() * classes];
        let mut lanes = vec![[0.0; 8]; rows.len()];
        for (gene, means) in means.chunks_mut(classes).enumerate() {
            panel
                .gene(gene)
                .iter()
                .zip(&places)
                .for_each(|(&value, &(row, fold))| lanes[row][fold] = value);
            values.extend(lanes.iter().map(|&lanes| f32x8::from(lanes)));
            rows.iter()
                .zip(&lanes)
                .for_each(|(row, &lanes)| means[row.class] += f32x8::from(lanes));
            for (mean, count) in means.iter_mut().zip(&counts) {
                *mean = other_folds(*mean) / larger(*count, f32x8::ONE);
            }
        }
        let freedom = counts.iter().fold(f32x8::ZERO, |sum, &count| sum + count - f32x8::ONE);
        Self {
            inverse_freedom: f32x8::ONE / larger(freedom, f32x8::ONE),
            ridge: f32x8::splat(ridge),
            samples: panel.samples() as f32,
            factor: vec![],
            weights: vec![],
            scores: vec![f32x8::ZERO; classes * rows.len()],
            rows,
            values,
            means,
            counts,
        }
    }

    /// Factors each fold's pooled covariance, computing each cell as it is needed.
    fn factorise(&mut self, genes: &[u32]) {
        let (depth, classes) = (self.rows.len(), self.counts.len());
        let values = |gene: u32| &self.values[gene as usize * depth..][..depth];
        let means = |gene: u32| &self.means[gene as usize * classes..][..classes];
        self.factor.resize(triangle(genes.len()), f32x8::ZERO);
        for (i, &gene) in genes.iter().enumerate() {
            let (above, row) = self.factor.split_at_mut(triangle(i));
            for (j, &other) in genes[..=i].iter().enumerate() {
                let mut scatter = other_folds(lane_dot(values(gene), values(other)));
                for ((&a, &b), &count) in means(gene).iter().zip(means(other)).zip(&self.counts) {
                    scatter -= count * a * b;
                }
                let covariance = scatter * self.inverse_freedom;
                row[j] = if j < i {
                    let earlier = &above[triangle(j)..][..=j];
                    (covariance - lane_dot(&row[..j], &earlier[..j])) * earlier[j]
                } else {
                    let rest = covariance - lane_dot(&row[..i], &row[..i]);
                    f32x8::ONE / (larger(rest, f32x8::ZERO) + self.ridge).sqrt()
                };
            }
        }
    }

    /// Scores every held-out sample for `class` against the first class.
    fn discriminate(&mut self, genes: &[u32], class: usize) {
        let (depth, classes) = (self.rows.len(), self.counts.len());
        let mean = |gene: u32, class: usize| self.means[gene as usize * classes + class];
        self.weights.clear();
        for (i, &gene) in genes.iter().enumerate() {
            let row = &self.factor[triangle(i)..][..=i];
            let gap = mean(gene, class) - mean(gene, 0);
            self.weights.push((gap - lane_dot(&row[..i], &self.weights)) * row[i]);
        }
        let mut intercept = f32x8::ZERO;
        for (i, &gene) in genes.iter().enumerate().rev() {
            let row = &self.factor[triangle(i)..][..=i];
            let weight = self.weights[i] * row[i];
            self.weights[i] = weight;
            self.weights[..i]
                .iter_mut()
                .zip(row)
                .for_each(|(other, &cell)| *other -= cell * weight);
            intercept -= weight * (mean(gene, class) + mean(gene, 0));
        }
        let scores = &mut self.scores[class * depth..][..depth];
        scores.fill(intercept * f32x8::HALF);
        for (&gene, &weight) in genes.iter().zip(&self.weights) {
            let values = &self.values[gene as usize * depth..][..depth];
            scores.iter_mut().zip(values).for_each(|(score, &value)| *score += weight * value);
        }
    }
}

impl SubsetScorer for LdaScorer {
    fn score(&mut self, genes: &[u32]) -> Score {
        let (depth, classes) = (self.rows.len(), self.counts.len());
        self.factorise(genes);
        (1..classes).for_each(|class| self.discriminate(genes, class));
        let (mut right, mut merit) = (f32x8::ZERO, f32x8::ZERO);
        for (place, row) in self.rows.iter().enumerate() {
            let mut rival = f32x8::splat(f32::MIN);
            for class in (0..classes).filter(|&class| class != row.class) {
                rival = larger(self.scores[class * depth + place], rival);
            }
            let margin = self.scores[row.class * depth + place] - rival;
            right += margin.simd_gt(f32x8::ZERO) & row.present;
            // Shaped like the logistic curve, from operations that round alike everywhere.
            merit += row.present * row.weight * margin / (margin * margin + 4.0).sqrt();
        }
        Score {
            error: 1.0 - sum_lanes(right) / self.samples,
            loss: (0.5 - sum_lanes(merit) / 2.0).min(1.0),
        }
    }
}

/// Shrinkage LDA on all of a panel's genes.
pub fn score_whole(panel: &Panel, folds: &[usize]) -> Score {
    let dual = (panel.genes() > panel.samples()).then(|| dual_form(panel));
    let panel = dual.as_ref().unwrap_or(panel);
    let genes: Vec<u32> = (0..panel.genes() as u32).collect();
    LdaScorer::new(panel, folds, SHRUNK_RIDGE).score(&genes)
}

/// As many made-up genes as samples, with the panel's own inner products between samples: the
/// Cholesky factor of the n x n Gram matrix. Ridge LDA depends on nothing else.
fn dual_form(panel: &Panel) -> Panel {
    let samples = panel.samples();
    let profiles: Vec<Vec<f32>> =
        (0..samples).map(|sample| panel.sample(sample).collect()).collect();
    // Centred genes leave the Gram matrix singular; a pivot this small is rounding.
    let negligible = 1e-5 * panel.genes() as f32;
    let mut factor = vec![vec![0.0; samples]; samples];
    for (i, j) in (0..samples).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let rest = dot(&profiles[i], &profiles[j]) - dot(&factor[i][..j], &factor[j][..j]);
        if i == j && rest > negligible {
            factor[i][j] = rest.sqrt();
        } else if i > j && factor[j][j] > 0.0 {
            factor[i][j] = rest / factor[j][j];
        }
    }
    Panel {
        values: (0..samples).flat_map(|gene| factor.iter().map(move |row| row[gene])).collect(),
        scaling: vec![Scaling { mean: 0.0, deviation: 1.0 }; samples],
        labels: panel.labels.clone(),
    }
}

/// The rows, and each sample's row and lane.
fn lay_out(labels: &Labels, folds: &[usize]) -> (Vec<Row>, Vec<(usize, usize)>) {
    let (mut rows, mut places) = (vec![], vec![(0, 0); folds.len()]);
    let counts = labels.counts();
    let classes_present = counts.iter().filter(|&&count| count > 0).count();
    for (class, count) in counts.into_iter().enumerate() {
        let mut filled = [0; 8];
        for sample in (0..folds.len()).filter(|&sample| labels.classes()[sample] == class) {
            places[sample] = (rows.len() + filled[folds[sample]], folds[sample]);
            filled[folds[sample]] += 1;
        }
        rows.extend((0..filled.into_iter().max().unwrap_or(0)).map(|row| Row {
            class,
            present: f32x8::from(filled.map(|filled| f32::from(row < filled))),
            weight: 1.0 / (count * classes_present) as f32,
        }));
    }
    (rows, places)
}

/// In each lane, the sum of all the other lanes.
#[inline]
fn other_folds(own: f32x8) -> f32x8 {
    f32x8::splat(sum_lanes(own)) - own
}

#[inline]
fn lane_dot(left: &[f32x8], right: &[f32x8]) -> f32x8 {
    left.iter().zip(right).fold(f32x8::ZERO, |sum, (&a, &b)| sum + a * b)
}

/// Unlike the hardware's maximum, treats NaN alike on every platform.
#[inline]
fn larger(a: f32x8, b: f32x8) -> f32x8 {
    a.simd_gt(b).select(a, b)
}

fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}
