//! The logarithm to expect of a count, had only a share of the reads been kept.
//!
//! Dividing by the depth is not enough: a faint gene is more often zero in a shallow sample, so its
//! mean logarithm still tells the depth. Keeping each read by chance would end that exactly. This
//! takes the mean over all such draws, which ends it for the mean and adds no noise.

/// From this many kept reads on, two terms of a series are as good as the sum over all draws.
const MANY_READS: f64 = 16.0;
/// No draw that matters keeps more than this, where fewer than [`MANY_READS`] are expected.
const MOST_DRAWN: usize = 48;
/// The longest table, for a sample some thousand times deeper than the others.
const MOST_TABULATED: f64 = 20_000.0;

pub(super) struct Thinning {
    /// What one read counts for, after thinning and in the logarithm's unit.
    worth: f32,
    /// The variance that thinning gives each unit of the mean.
    scatter: f32,
    /// By count.
    table: Vec<f32>,
}

impl Thinning {
    /// For log2(1 + `unit` × reads kept). A `share` above one merely scales.
    pub(crate) fn new(share: f64, unit: f64) -> Self {
        if share >= 1.0 || share <= 0.0 {
            return Self::plain(share * unit);
        }
        let logs: [f64; MOST_DRAWN] =
            std::array::from_fn(|kept| libm::log2(1.0 + unit * kept as f64));
        let mut chances = [0.0; MOST_DRAWN];
        chances[0] = 1.0;
        let entry = |_| {
            let expected: f64 = chances.iter().zip(&logs).map(|(chance, log)| chance * log).sum();
            for kept in (1..MOST_DRAWN).rev() {
                chances[kept] += share * (chances[kept - 1] - chances[kept]);
            }
            chances[0] *= 1.0 - share;
            expected as f32
        };
        let table = (0..=(MANY_READS / share).min(MOST_TABULATED) as usize).map(entry).collect();
        Self { worth: (share * unit) as f32, scatter: ((1.0 - share) * unit) as f32, table }
    }

    /// For log2(1 + `factor` × value), of values that are not counts.
    pub(crate) fn plain(factor: f64) -> Self {
        Self { worth: factor as f32, scatter: 0.0, table: vec![] }
    }

    /// An estimated count lies between its whole neighbours. A negative value is mirrored.
    pub(crate) fn expected_log(&self, count: f32) -> f32 {
        let size = count.abs();
        let log = match self.table.get(size as usize..) {
            Some([below, above, ..]) => below + (size - (size as usize) as f32) * (above - below),
            _ => {
                let mean = size * self.worth;
                let bend = self.scatter * (mean / (1.0 + mean)) / (2.0 * (1.0 + mean));
                libm::log2f(1.0 + mean) - bend * std::f32::consts::LOG2_E
            }
        };
        log.copysign(count)
    }
}
