//! Sequential minimal optimisation of LIBSVM's problem, with its second-order choice of pairs
//! (Fan, Chen and Lin 2005).
//!
//! A sample that is left out gets bounds of zero. It is never chosen, yet its gradient is kept, so
//! every fold and pair of classes shares one kernel matrix and gets its test decisions for free.

use crate::classify::gram::Gram;
use wide::f32x8;

/// LIBSVM's default stopping tolerance.
const TOLERANCE: f32 = 1e-3;
/// Stands in for a curvature that is not positive, as the sigmoid kernel's can be.
const LEAST_CURVATURE: f32 = 1e-6;

#[derive(Clone)]
pub struct Solver {
    /// Each sample's share of the cost: negative in the second class, zero if left out.
    weights: Vec<f32>,
    /// Each sample's multiplier times its sign.
    coefficients: Vec<f32>,
    /// The sign less the decision value without its bias.
    gradient: Vec<f32>,
    /// Zero where the coefficient can rise, or fall; otherwise minus infinity.
    can_rise: Vec<f32>,
    can_fall: Vec<f32>,
    bias: f32,
}

/// The largest value seen in each lane, and the block it was in.
struct Largest {
    values: f32x8,
    blocks: f32x8,
    block: f32x8,
}

impl Largest {
    fn new() -> Self {
        Self { values: f32x8::splat(f32::NEG_INFINITY), blocks: f32x8::ZERO, block: f32x8::ZERO }
    }

    #[inline]
    fn see(&mut self, values: f32x8) {
        let larger = values.simd_gt(self.values);
        self.values = larger.select(values, self.values);
        self.blocks = larger.select(self.block, self.blocks);
        self.block += f32x8::ONE;
    }

    #[inline]
    fn position_and_value(self) -> (usize, f32) {
        let values = self.values.to_array();
        let lane =
            (1..8).fold(0, |best, lane| if values[lane] > values[best] { lane } else { best });
        (self.blocks.to_array()[lane] as usize * 8 + lane, values[lane])
    }
}

#[inline]
fn vectors(values: &[f32]) -> impl Iterator<Item = f32x8> + '_ {
    values.as_chunks::<8>().0.iter().map(|&lanes| f32x8::from(lanes))
}

impl Solver {
    pub fn new(samples: usize) -> Self {
        let zeros = vec![0.0; samples.next_multiple_of(8)];
        Self {
            weights: zeros.clone(),
            coefficients: zeros.clone(),
            gradient: zeros.clone(),
            can_rise: zeros.clone(),
            can_fall: zeros,
            bias: 0.0,
        }
    }

    /// Starts a problem between two classes, each with half of the total cost. `classes` has
    /// `None` for a sample that is held out.
    pub fn reset(
        &mut self,
        classes: impl Iterator<Item = Option<usize>> + Clone,
        pair: [usize; 2],
    ) {
        let [first, second] =
            pair.map(|side| classes.clone().filter(|&c| c == Some(side)).count() as f32);
        self.coefficients.fill(0.0);
        self.gradient.fill(0.0);
        for ((class, weight), gradient) in classes.zip(&mut self.weights).zip(&mut self.gradient) {
            (*gradient, *weight) = match class {
                Some(class) if class == pair[0] => (1.0, (first + second) / (2.0 * first)),
                Some(class) if class == pair[1] => (-1.0, -(first + second) / (2.0 * second)),
                _ => (0.0, 0.0),
            };
        }
    }

    /// Continues from the last solution, so costs must come in rising order.
    pub fn solve(&mut self, kernel: &Gram, cost: f32, most_steps: usize) {
        (0..self.weights.len()).for_each(|sample| self.mark(sample, cost));
        for _ in 0..most_steps {
            let (i, highest) = self.steepest();
            let Some(j) = self.partner(kernel, i, highest) else { break };
            let curvature = kernel.squared_distance(i, j).max(LEAST_CURVATURE);
            let (top, bottom) = (self.bounds(i, cost).1, self.bounds(j, cost).0);
            let (rise, fall) = (top - self.coefficients[i], self.coefficients[j] - bottom);
            let step = ((highest - self.gradient[j]) / curvature).min(rise).min(fall);
            self.coefficients[i] = if step == rise { top } else { self.coefficients[i] + step };
            self.coefficients[j] = if step == fall { bottom } else { self.coefficients[j] - step };
            self.mark(i, cost);
            self.mark(j, cost);
            for ((gradient, a), b) in self.gradient.iter_mut().zip(kernel.row(i)).zip(kernel.row(j))
            {
                *gradient -= step * (a - b);
            }
        }
        self.bias = self.find_bias();
    }

    fn bounds(&self, sample: usize, cost: f32) -> (f32, f32) {
        let limit = cost * self.weights[sample];
        if limit < 0.0 { (limit, 0.0) } else { (0.0, limit) }
    }

    fn mark(&mut self, sample: usize, cost: f32) {
        let (bottom, top) = self.bounds(sample, cost);
        let allow = |allowed| if allowed { 0.0 } else { f32::NEG_INFINITY };
        self.can_rise[sample] = allow(self.coefficients[sample] < top);
        self.can_fall[sample] = allow(self.coefficients[sample] > bottom);
    }

    /// The highest gradient among the samples that can rise.
    fn steepest(&self) -> (usize, f32) {
        let mut largest = Largest::new();
        vectors(&self.gradient)
            .zip(vectors(&self.can_rise))
            .for_each(|(g, can)| largest.see(g + can));
        largest.position_and_value()
    }

    /// The sample whose fall gains most with the rise of `i`; none once the solution is optimal.
    fn partner(&self, kernel: &Gram, i: usize, highest: f32) -> Option<usize> {
        let (own, least) = (f32x8::splat(kernel.diagonal()[i]), f32x8::splat(LEAST_CURVATURE));
        let (mut gains, mut violated) = (Largest::new(), f32x8::ZERO);
        let slopes = vectors(&self.gradient).zip(vectors(&self.can_fall));
        let cells = vectors(kernel.diagonal()).zip(vectors(kernel.row(i)));
        for ((gradient, can_fall), (other, shared)) in slopes.zip(cells) {
            let gap = f32x8::splat(highest) - gradient + can_fall;
            let curvature = own + other - shared - shared;
            violated |= gap.simd_gt(f32x8::splat(TOLERANCE));
            gains.see(gap * gap.abs() / curvature.simd_gt(least).select(curvature, least));
        }
        violated.any().then(|| gains.position_and_value().0)
    }

    /// The mean gradient of the samples on the margin or, without any, the middle of its range.
    fn find_bias(&self) -> f32 {
        let (mut sum, mut free, mut low, mut high) = (0.0, 0.0, f32::NEG_INFINITY, f32::INFINITY);
        for ((&gradient, &rise), &fall) in
            self.gradient.iter().zip(&self.can_rise).zip(&self.can_fall)
        {
            if rise + fall == 0.0 {
                (sum, free) = (sum + gradient, free + 1.0);
            }
            (low, high) = (low.max(gradient + rise), high.min(gradient - fall));
        }
        // With a class missing, one end is open and the other class always wins.
        match (low.is_finite(), high.is_finite()) {
            _ if free > 0.0 => sum / free,
            (true, true) => (low + high) / 2.0,
            (first, second) => f32::from(first) - f32::from(second),
        }
    }

    /// Positive for the first class. Only for a sample that was left out.
    pub fn decision(&self, sample: usize) -> f64 {
        f64::from(self.bias - self.gradient[sample])
    }

    pub fn coefficients(&self) -> &[f32] {
        &self.coefficients
    }

    pub fn bias(&self) -> f32 {
        self.bias
    }
}
