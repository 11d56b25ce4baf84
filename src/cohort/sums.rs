//! Each gene's mean over some samples, and its sum of squares about that.

use crate::stats::vector::add_scaled;
use std::borrow::Cow;

pub(super) struct Sums {
    pub count: usize,
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
    /// By gene, how many of the samples have a value. Empty where none lacks any.
    pub present: Vec<f32>,
}

impl Sums {
    pub fn empty(genes: usize) -> Self {
        Self { count: 0, means: vec![0.0; genes], squares: vec![0.0; genes], present: vec![] }
    }

    /// Sums distances from the first profile, since raw squares would cancel in single precision.
    pub fn over(profiles: &[&[f32]], genes: usize) -> Self {
        let mut sums = Self { count: profiles.len(), ..Self::empty(genes) };
        let Some((origin, others)) = profiles.split_first() else { return sums };
        if has_gaps(origin) {
            return Self::over_gaps(profiles, genes);
        }
        let (origin, totals, squares) =
            (&origin[..genes], &mut sums.means[..genes], &mut sums.squares[..genes]);
        // Four profiles a pass quarter the loads and stores; the origin pads at no distance.
        for group in others.chunks(4) {
            let row = |place: usize| &group.get(place).unwrap_or(&origin)[..genes];
            let (a, b, c, d) = (row(0), row(1), row(2), row(3));
            for i in 0..genes {
                let [a, b, c, d] =
                    [a[i] - origin[i], b[i] - origin[i], c[i] - origin[i], d[i] - origin[i]];
                totals[i] += (a + b) + (c + d);
                squares[i] += (a * a + b * b) + (c * c + d * d);
            }
        }
        for ((total, squares), origin) in totals.iter_mut().zip(squares).zip(origin) {
            let shift = *total / profiles.len() as f32;
            *squares = (*squares - *total * shift).max(0.0);
            *total = origin + shift;
        }
        if has_gaps(&sums.means) { Self::over_gaps(profiles, genes) } else { sums }
    }

    fn over_gaps(profiles: &[&[f32]], genes: usize) -> Self {
        let mut sums = Self::empty(genes);
        for profile in profiles {
            sums.add_to_each(
                profile.iter().map(|&it| if it.is_nan() { [0.0; 2] } else { [1.0, it] }),
            );
            sums.count += 1;
        }
        sums
    }

    fn present(&self) -> Cow<'_, [f32]> {
        if self.present.is_empty() {
            vec![self.count as f32; self.means.len()].into()
        } else {
            (&self.present).into()
        }
    }

    /// Gives each gene some more values, as their number and their mean.
    fn add_to_each(&mut self, more: impl Iterator<Item = [f32; 2]>) {
        self.present.resize(self.means.len(), self.count as f32);
        let genes = self.present.iter_mut().zip(&mut self.means).zip(&mut self.squares);
        for (((present, own), squares), [count, mean]) in genes.zip(more) {
            let total = *present + count;
            merge_mean(own, squares, *present, mean, count / if total > 1.0 { total } else { 1.0 });
            *present = total;
        }
    }

    /// Adds the squares between the two means, and not the other's own.
    pub fn merge_means(&mut self, other: &Self) {
        if !(self.present.is_empty() && other.present.is_empty()) {
            self.add_to_each(other.present().iter().zip(&other.means).map(|(&n, &mean)| [n, mean]));
        } else if other.count > 0 {
            let merged = self.count as f32;
            let share = other.count as f32 / (merged + other.count as f32);
            let genes = self.means.iter_mut().zip(&mut self.squares).zip(&other.means);
            genes.for_each(|((own, squares), &mean)| merge_mean(own, squares, merged, mean, share));
        }
        self.count += other.count;
    }

    pub fn merge(&mut self, other: &Self) {
        self.merge_means(other);
        add_scaled(&mut self.squares, 1.0, &other.squares);
    }

    /// As if each missing value had been that of its gene in `values`.
    pub fn fill(&mut self, values: &[f32]) {
        let gaps = Vec::from_iter(self.present().iter().map(|it| self.count as f32 - it));
        self.add_to_each(gaps.iter().zip(values).map(|(&gaps, &value)| [gaps, value]));
        self.present.clear();
    }
}

/// `share` is that of the new values among all. A constant gene is left with exactly no spread.
#[inline]
fn merge_mean(own: &mut f32, squares: &mut f32, own_count: f32, mean: f32, share: f32) {
    let gap = mean - *own;
    *own += share * gap;
    *squares += own_count * share * gap * gap;
}

/// With no early exit, so that it is done in SIMD.
pub(crate) fn has_gaps(values: &[f32]) -> bool {
    values.iter().fold(false, |found, value| found | value.is_nan())
}
