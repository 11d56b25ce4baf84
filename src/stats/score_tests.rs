//! Rao's test of each column of a wide, sample-major matrix, alone, against an outcome.

use super::summary::{centred_within, standardise};

/// Columns handled together, so that their running sums stay in the first-level cache.
const BLOCK: usize = 2048;

/// By column: the slope and the curvature of the log likelihood where its coefficient is zero.
pub struct ScoreTests {
    pub scores: Vec<f32>,
    /// Proportional to the column's variance within strata.
    pub information: Vec<f32>,
}

/// What one sample adds to the test of a column.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub sample: usize,
    /// The weight of its value in the score.
    pub residual: f32,
    /// The weight of its squared value in the information.
    pub square: f32,
    /// The information loses this many times the square of the sum so far, its own value included.
    pub centring: f32,
}

/// The tests of some columns, as the samples of one stratum are added to them.
pub(super) struct Block<'a> {
    rows: &'a [&'a [f32]],
    first_column: usize,
    /// Values are distances from one sample's, since raw squares would cancel in single precision.
    origin: usize,
    pub sums: [f32; BLOCK],
    scores: &'a mut [f32],
    pub information: &'a mut [f32],
}

impl Block<'_> {
    pub fn begin_stratum(&mut self, origin: usize) {
        (self.origin, self.sums) = (origin, [0.0; BLOCK]);
    }

    /// Four samples a pass quarter the loads and stores.
    pub fn add(&mut self, terms: &[Term]) {
        let (fours, rest) = terms.as_chunks::<4>();
        for &four in fours {
            if four.iter().any(|term| term.centring != 0.0) {
                self.pass::<4, true>(four);
            } else {
                self.pass::<4, false>(four);
            }
        }
        rest.iter().for_each(|&term| self.pass::<1, true>([term]));
    }

    fn pass<const N: usize, const CENTRES: bool>(&mut self, terms: [Term; N]) {
        let size = self.scores.len().min(BLOCK);
        let part = |sample: usize| &self.rows[sample][self.first_column..];
        // Cut here and not in `part`, or the worker's build loses the lengths, and with them SIMD.
        let rows = terms.map(|term| part(term.sample)).map(|row| &row[..size]);
        let origin = &part(self.origin)[..size];
        let columns = self.sums.iter_mut().zip(&mut *self.scores).zip(&mut *self.information);
        for (i, ((sum, score), information)) in (0..size).zip(columns) {
            let mut own = [*sum, *score, *information];
            for (term, row) in terms.iter().zip(rows) {
                let value = row[i] - origin[i];
                own[0] += value;
                own[1] += term.residual * value;
                let centring = if CENTRES { term.centring * own[0] * own[0] } else { 0.0 };
                own[2] += term.square * value * value - centring;
            }
            [*sum, *score, *information] = own;
        }
    }
}

impl ScoreTests {
    /// `add_samples` is given each block of columns in turn.
    pub(super) fn by_block(rows: &[&[f32]], add_samples: impl Fn(&mut Block)) -> Self {
        let scores = vec![0.0; rows.first().map_or(0, |row| row.len())];
        let mut tests = Self { information: scores.clone(), scores };
        let blocks = tests.scores.chunks_mut(BLOCK).zip(tests.information.chunks_mut(BLOCK));
        for (first_column, (scores, information)) in (0..).step_by(BLOCK).zip(blocks) {
            let sums = [0.0; BLOCK];
            add_samples(&mut Block { rows, first_column, origin: 0, sums, scores, information });
        }
        tests
    }

    /// Of a linear regression in which each group of samples has its own intercept.
    pub fn linear(outcomes: &[f64], groups: &[Vec<usize>], rows: &[&[f32]]) -> Self {
        let (_, residuals) = standardise(&centred_within(outcomes, groups));
        let terms = |group: &Vec<usize>| {
            let term = |&sample: &usize| Term {
                sample,
                residual: residuals[sample] as f32,
                square: 1.0,
                centring: f32::from(group.last() == Some(&sample)) / group.len() as f32,
            };
            Vec::from_iter(group.iter().map(term))
        };
        let groups = Vec::from_iter(groups.iter().map(terms));
        Self::by_block(rows, |block| {
            for terms in &groups {
                block.begin_stratum(terms[0].sample);
                block.add(terms);
            }
        })
    }

    /// Standard normal for a column that is unrelated to the outcome; zero for a constant one.
    pub fn statistic(&self, column: usize) -> f32 {
        statistic(self.scores[column], self.information[column])
    }

    /// Every statistic, with `offset` added to the information, which favours columns that vary much.
    pub(crate) fn moderated(&self, offset: f32) -> Vec<f32> {
        let columns = self.scores.iter().zip(&self.information);
        columns.map(|(&score, information)| statistic(score, information + offset)).collect()
    }
}

#[inline]
fn statistic(score: f32, information: f32) -> f32 {
    if information > 0.0 { score / information.sqrt() } else { 0.0 }
}
