//! Cross-validated LDA for searches: the kernel that a genetic algorithm spends its time in.
//!
//! Each SIMD lane is one fold. A fold's training sums are the totals less its own lane, so all
//! folds are fitted, solved and tested together, with no refitting.

use super::fold_lanes::{Layout, Row, other_folds, total};
use super::{Score, SubsetScorer};
use crate::cohort::{Panel, Scaling};
use crate::stats::vector::dot;
use wide::{f32x4, f32x8};

/// Added to the variance of each standardised gene: just enough for single precision.
pub(crate) const PLAIN_RIDGE: f32 = 1e-3;
pub(crate) const SHRUNK_RIDGE: f32 = 0.5;

/// A search among this few genes meets each pair many times, so their covariances are kept.
const MOST_TABLED_GENES: usize = 256;

/// What the folds know of every gene of a panel.
struct Genes {
    layout: Layout,
    /// Gene after gene, one vector for each row of the layout.
    values: Vec<f32x4>,
    /// Gene after gene, the training mean of each class.
    means: Vec<f32x8>,
    variances: Vec<f32x8>,
    /// Training samples in each class.
    counts: Vec<f32x8>,
    inverse_freedom: f32x8,
}

impl Genes {
    fn new(panel: &Panel, folds: &[usize]) -> Self {
        let layout = Layout::new(&panel.labels, folds);
        let present: Vec<f32x4> = layout.rows.iter().map(|row| row.present).collect();
        let counts: Vec<f32x8> = layout.class_sums(&present).map(other_folds).collect();
        let mut values = Vec::with_capacity(panel.genes() * present.len());
        let mut means = Vec::with_capacity(panel.genes() * counts.len());
        let mut lanes = vec![[0.0; 4]; present.len()];
        for gene in 0..panel.genes() {
            let cells = lanes.as_flattened_mut();
            panel
                .gene(gene)
                .iter()
                .zip(&layout.places)
                .for_each(|(&value, &place)| cells[place] = value);
            values.extend(lanes.iter().map(|&lanes| f32x4::from(lanes)));
            let sums = layout.class_sums(&values[gene * present.len()..]).zip(&counts);
            means.extend(sums.map(|(sum, &count)| other_folds(sum) / at_least(count, 1.0)));
        }
        let freedom = counts.iter().fold(f32x8::ZERO, |sum, &count| sum + count - f32x8::ONE);
        let inverse_freedom = f32x8::ONE / at_least(freedom, 1.0);
        let genes = Self { layout, values, means, variances: vec![], counts, inverse_freedom };
        let variances = (0..panel.genes() as u32).map(|gene| genes.covariances(gene, [gene])[0]);
        Self { variances: variances.collect(), ..genes }
    }

    #[inline]
    fn values(&self, gene: u32) -> &[f32x4] {
        &self.values[gene as usize * self.layout.rows.len()..][..self.layout.rows.len()]
    }

    #[inline]
    fn means(&self, gene: u32) -> &[f32x8] {
        &self.means[gene as usize * self.counts.len()..][..self.counts.len()]
    }

    /// Each fold's pooled covariances: the lower triangle, row after row.
    fn write_covariances(&self, genes: &[u32], cells: &mut Vec<f32x8>) {
        cells.resize(triangle(genes.len()), f32x8::ZERO);
        // The longest row comes first, so that several genes are fetched from memory at once.
        for (i, &gene) in genes.iter().enumerate().rev() {
            let row = &mut cells[triangle(i)..][..=i];
            row[i] = self.variances[gene as usize];
            for (cells, others) in row[..i].chunks_mut(4).zip(genes[..i].chunks(4)) {
                match *others {
                    [a, b, c, d] => cells.copy_from_slice(&self.covariances(gene, [a, b, c, d])),
                    [a, b, c] => cells.copy_from_slice(&self.covariances(gene, [a, b, c])),
                    [a, b] => cells.copy_from_slice(&self.covariances(gene, [a, b])),
                    _ => cells.copy_from_slice(&self.covariances(gene, [others[0]])),
                }
            }
        }
    }

    #[inline]
    fn covariances<const N: usize>(&self, gene: u32, others: [u32; N]) -> [f32x8; N] {
        let products = self.layout.products(self.values(gene), others.map(|it| self.values(it)));
        let mut scatters = products.map(other_folds);
        for (class, (&mean, &count)) in self.means(gene).iter().zip(&self.counts).enumerate() {
            for (scatter, &other) in scatters.iter_mut().zip(&others) {
                *scatter -= count * (mean * self.means(other)[class]);
            }
        }
        scatters.map(|scatter| scatter * self.inverse_freedom)
    }
}

pub(crate) struct LdaScorer {
    genes: Genes,
    /// The covariances of all genes, or nothing if they are too many.
    table: Vec<f32x8>,
    ridge: f32x8,
    /// Scratch: the packed Cholesky factor, with the reciprocals of its diagonal.
    factor: Vec<f32x8>,
    /// Scratch: one class's discriminant.
    weights: Vec<f32x8>,
    /// Scratch: class after class, each row's score against the first class.
    scores: Vec<f32x4>,
}

impl LdaScorer {
    pub(crate) fn new(panel: &Panel, folds: &[usize], ridge: f32) -> Self {
        let (genes, mut table) = (Genes::new(panel, folds), vec![]);
        if panel.genes() <= MOST_TABLED_GENES {
            genes.write_covariances(&Vec::from_iter(0..panel.genes() as u32), &mut table);
        }
        let scores = vec![f32x4::ZERO; genes.counts.len() * genes.layout.rows.len()];
        Self { genes, table, ridge: f32x8::splat(ridge), factor: vec![], weights: vec![], scores }
    }

    /// Factors each fold's pooled covariance column by column, since the cells of a column do not
    /// wait for one another.
    fn factorise(&mut self, genes: &[u32]) {
        if self.table.is_empty() {
            self.genes.write_covariances(genes, &mut self.factor);
        } else {
            self.factor.clear();
            let cell = |a: u32, b: u32| self.table[triangle(a.max(b) as usize) + a.min(b) as usize];
            for (i, &gene) in genes.iter().enumerate() {
                self.factor.extend(genes[..=i].iter().map(|&other| cell(gene, other)));
            }
        }
        for j in 0..genes.len() {
            let (pivot, mut below) = self.factor[triangle(j)..].split_at_mut(j + 1);
            let rest = pivot[j] - lane_dot(&pivot[..j], &pivot[..j]);
            pivot[j] = f32x8::ONE / (at_least(rest, 0.0) + self.ridge).sqrt();
            for i in j + 1..genes.len() {
                let row;
                (row, below) = below.split_at_mut(i + 1);
                row[j] = (row[j] - lane_dot(&row[..j], &pivot[..j])) * pivot[j];
            }
        }
    }

    /// Scores every held-out sample for `class` against the first class.
    fn discriminate(&mut self, genes: &[u32], class: usize) {
        let mean = |gene: u32, class: usize| self.genes.means(gene)[class];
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
        let layout = &self.genes.layout;
        let scores = &mut self.scores[class * layout.rows.len()..][..layout.rows.len()];
        layout.fill(scores, intercept * f32x8::HALF);
        for (&gene, &weight) in genes.iter().zip(&self.weights) {
            layout.add_scaled(scores, weight, self.genes.values(gene));
        }
    }
}

impl SubsetScorer for LdaScorer {
    fn score(&mut self, genes: &[u32]) -> Score {
        self.factorise(genes);
        let classes = self.genes.counts.len();
        (1..classes).for_each(|class| self.discriminate(genes, class));
        let Layout { rows, places, .. } = &self.genes.layout;
        let (mut right, mut merit) = (f32x4::ZERO, f32x4::ZERO);
        let mut judge = |row: &Row, margin: f32x4| {
            right += margin.simd_gt(f32x4::ZERO) & row.present;
            // Shaped like the logistic curve, from operations that round alike everywhere.
            merit += row.present * row.weight * margin / (margin * margin + 4.0).sqrt();
        };
        if classes == 2 {
            for (row, &score) in rows.iter().zip(&self.scores[rows.len()..]) {
                judge(row, if row.class == 1 { score } else { -score });
            }
        } else {
            for (place, row) in rows.iter().enumerate() {
                let score = |class: usize| self.scores[class * rows.len() + place];
                let rivals = (0..classes).filter(|&class| class != row.class).map(score);
                judge(row, score(row.class) - rivals.fold(f32x4::splat(f32::MIN), larger));
            }
        }
        Score {
            error: 1.0 - total(right) / places.len() as f32,
            loss: (0.5 - total(merit) / 2.0).min(1.0),
        }
    }
}

/// Shrinkage LDA on all of a panel's genes.
pub(crate) fn score_whole(panel: &Panel, folds: &[usize]) -> Score {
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

#[inline]
fn lane_dot(left: &[f32x8], right: &[f32x8]) -> f32x8 {
    left.iter().zip(right).fold(f32x8::ZERO, |sum, (&a, &b)| sum + a * b)
}

/// Unlike the hardware's maximum, treats NaN alike on every platform.
#[inline]
fn larger(best: f32x4, other: f32x4) -> f32x4 {
    other.simd_gt(best).select(other, best)
}

#[inline]
fn at_least(values: f32x8, floor: f32) -> f32x8 {
    values.simd_gt(f32x8::splat(floor)).select(values, f32x8::splat(floor))
}

fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}
