//! Rao's test of each column of a wide, sample-major matrix, alone, against an outcome.

use super::summary::{centred_within, standardise};

/// Columns handled together, so that their running sums stay in the first-level cache.
pub(super) const BLOCK: usize = 512;

/// By column: the slope and the curvature of the log likelihood where its coefficient is zero.
pub struct ScoreTests {
    pub scores: Vec<f32>,
    /// Proportional to the column's variance within strata.
    pub information: Vec<f32>,
}

impl ScoreTests {
    pub(super) fn zeros(rows: &[&[f32]]) -> Self {
        let scores = vec![0.0; rows.first().map_or(0, |row| row.len())];
        Self { information: scores.clone(), scores }
    }

    /// Of a linear regression in which each group of samples has its own intercept.
    pub fn linear(outcomes: &[f64], groups: &[Vec<usize>], rows: &[&[f32]]) -> Self {
        let (_, residuals) = standardise(&centred_within(outcomes, groups));
        let mut tests = Self::zeros(rows);
        let blocks = tests.scores.chunks_mut(BLOCK).zip(tests.information.chunks_mut(BLOCK));
        for (block, (scores, information)) in blocks.enumerate() {
            let size = scores.len();
            let part = |sample: usize| &rows[sample][block * BLOCK..][..size];
            let information = &mut information[..size];
            for group in groups {
                // Distances from one sample, since raw squares would cancel in single precision.
                let (origin, mut sums) = (part(group[0]), [0.0; BLOCK]);
                for &sample in group {
                    let (row, residual) = (part(sample), residuals[sample] as f32);
                    for i in 0..size.min(BLOCK) {
                        let distance = row[i] - origin[i];
                        sums[i] += distance;
                        scores[i] += residual * distance;
                        information[i] += distance * distance;
                    }
                }
                let share = 1.0 / group.len() as f32;
                information.iter_mut().zip(sums).for_each(|(it, sum)| *it -= share * sum * sum);
            }
        }
        tests
    }

    /// Standard normal for a column that is unrelated to the outcome; zero for a constant one.
    pub fn statistic(&self, column: usize) -> f32 {
        self.moderated(column, 0.0)
    }

    /// The statistic with `offset` added to the information, which favours columns that vary much.
    pub(crate) fn moderated(&self, column: usize, offset: f32) -> f32 {
        let information = self.information[column] + offset;
        if information > 0.0 { self.scores[column] / information.sqrt() } else { 0.0 }
    }
}
