//! Samples laid out so that SIMD lanes stand for the five inner folds, with no lane idle.
//!
//! A row holds four samples of one class. In the first rows, each lane belongs to one of the first
//! four folds; the remaining rows hold the fifth fold in all their lanes. A figure for each fold
//! takes the first five lanes of an `f32x8`.

use super::INNER_FOLDS;
use crate::cohort::Labels;
use crate::stats::vector::sum_lanes;
use std::ops::Range;
use wide::{f32x4, f32x8};

const _: () = assert!(INNER_FOLDS == 5);

pub struct Row {
    pub class: usize,
    /// One in a lane that holds a sample; zero in padding.
    pub present: f32x4,
    /// The weight of a sample of this class in a class-balanced mean.
    pub weight: f32,
}

pub struct Layout {
    pub rows: Vec<Row>,
    /// Each sample's row times four, plus its lane.
    pub places: Vec<usize>,
    /// The first row of the fifth fold.
    fifth: usize,
    /// Each class's rows before `fifth`, and from there on.
    classes: Vec<[Range<usize>; 2]>,
}

impl Layout {
    pub(crate) fn new(labels: &Labels, folds: &[usize]) -> Self {
        let counts = labels.counts();
        let classes_present = counts.iter().filter(|&&count| count > 0).count();
        let (mut rows, mut places) = (vec![], vec![0; folds.len()]);
        let mut classes = vec![[0..0, 0..0]; counts.len()];
        for (part, class) in (0..2).flat_map(|part| (0..counts.len()).map(move |it| (part, it))) {
            let is_member = |&it: &usize| labels.classes()[it] == class && folds[it] / 4 == part;
            let (start, mut filled) = (rows.len(), [0; 4]);
            for (order, sample) in (0..folds.len()).filter(is_member).enumerate() {
                let lane = if part == 0 { folds[sample] } else { order % 4 };
                places[sample] = 4 * (start + filled[lane]) + lane;
                filled[lane] += 1;
            }
            rows.extend((0..filled.into_iter().fold(0, usize::max)).map(|row| Row {
                class,
                present: f32x4::from(filled.map(|filled| f32::from(row < filled))),
                weight: 1.0 / (counts[class] * classes_present) as f32,
            }));
            classes[class][part] = start..rows.len();
        }
        Self { rows, places, fifth: classes[0][1].start, classes }
    }

    /// For each class, the sum of its values in each fold.
    pub(crate) fn class_sums(&self, values: &[f32x4]) -> impl Iterator<Item = f32x8> {
        let sum =
            |rows: &Range<usize>| values[rows.clone()].iter().fold(f32x4::ZERO, |a, &b| a + b);
        self.classes.iter().map(move |[four, fifth]| by_fold(sum(four), sum(fifth)))
    }

    /// Each fold's sum of products with each of `others`, in one pass over `values`.
    #[inline]
    pub(crate) fn products<const N: usize>(
        &self,
        values: &[f32x4],
        others: [&[f32x4]; N],
    ) -> [f32x8; N] {
        let sums = |rows: Range<usize>| {
            let (values, mut sums) = (&values[rows.clone()], [f32x4::ZERO; N]);
            let others = others.map(|other| &other[rows.start..][..values.len()]);
            for (row, &value) in values.iter().enumerate() {
                sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += value * other[row]);
            }
            sums
        };
        let (four, fifth) = (sums(0..self.fifth), sums(self.fifth..values.len()));
        std::array::from_fn(|which| by_fold(four[which], fifth[which]))
    }

    /// Gives each sample its fold's value.
    #[inline]
    pub fn fill(&self, target: &mut [f32x4], values: f32x8) {
        let (four, fifth) = by_row(values);
        target[..self.fifth].fill(four);
        target[self.fifth..].fill(fifth);
    }

    /// Adds each sample's value, times its fold's factor.
    #[inline]
    pub(crate) fn add_scaled(&self, target: &mut [f32x4], factors: f32x8, values: &[f32x4]) {
        let (four, fifth) = by_row(factors);
        for (rows, factor) in [(0..self.fifth, four), (self.fifth..values.len(), fifth)] {
            let cells = target[rows.clone()].iter_mut().zip(&values[rows]);
            cells.for_each(|(cell, &value)| *cell += factor * value);
        }
    }
}

#[inline]
fn by_fold(four: f32x4, fifth: f32x4) -> f32x8 {
    let [a, b, c, d] = four.to_array();
    f32x8::from([a, b, c, d, total(fifth), 0.0, 0.0, 0.0])
}

#[inline]
fn by_row(folds: f32x8) -> (f32x4, f32x4) {
    let [a, b, c, d, fifth, ..] = folds.to_array();
    (f32x4::from([a, b, c, d]), f32x4::splat(fifth))
}

/// The sum of the lanes, in an order that is the same on every platform.
#[inline]
pub(crate) fn total(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// In each lane, the sum of all the other lanes.
#[inline]
pub(crate) fn other_folds(own: f32x8) -> f32x8 {
    f32x8::splat(sum_lanes(own)) - own
}
