//! Sequential minimal optimisation of LIBSVM's problem, with its second-order choice of pairs
//! (Fan, Chen and Lin 2005).
//!
//! A sample that is left out gets bounds of zero. It is never chosen, yet its gradient is kept, so
//! every fold and pair of classes shares one kernel matrix and gets its test decisions for free.

use crate::classify::gram::Gram;
use std::array::from_fn;

/// LIBSVM's default stopping tolerance.
const TOLERANCE: f32 = 1e-3;
/// Stands in for a curvature that is not positive, as the sigmoid kernel's can be.
const LEAST_CURVATURE: f32 = 1e-6;

#[derive(Clone)]
pub(crate) struct Solver {
    /// Each sample's share of the cost: negative in the second class, zero if left out.
    weights: Vec<f32>,
    /// Each sample's multiplier times its sign.
    coefficients: Vec<f32>,
    /// The sign less the decision value without its bias.
    gradient: Vec<f32>,
    /// Zero where the coefficient can rise, or fall; otherwise minus infinity.
    can_rise: Vec<f32>,
    can_fall: Vec<f32>,
    /// Scratch: what each sample would gain as a partner.
    gains: Vec<f32>,
    bias: f32,
}

/// Values are handled in blocks of this many, which the compiler turns into SIMD vectors.
const LANES: usize = 8;

#[inline]
fn blocks(values: &[f32]) -> std::slice::Iter<'_, [f32; LANES]> {
    values.as_chunks().0.iter()
}

/// One instruction, which unlike `f32::max` passes over NaN alike on every platform.
#[inline]
fn larger(best: f32, other: f32) -> f32 {
    if other > best { other } else { best }
}

/// Where the largest of `count` values lies, given the largest in each lane. Looking for it
/// afterwards is quicker than keeping track of positions.
#[inline]
fn locate(largest: [f32; LANES], count: usize, value: impl Fn(usize) -> f32) -> (usize, f32) {
    let lane =
        (1..LANES).fold(0, |best, lane| if largest[lane] > largest[best] { lane } else { best });
    let position = (lane..count).step_by(LANES).find(|&it| value(it) == largest[lane]);
    (position.unwrap_or(lane), largest[lane])
}

impl Solver {
    pub(crate) fn new(samples: usize) -> Self {
        let zeros = vec![0.0; samples.next_multiple_of(LANES)];
        Self {
            weights: zeros.clone(),
            coefficients: zeros.clone(),
            gradient: zeros.clone(),
            can_rise: zeros.clone(),
            can_fall: zeros.clone(),
            gains: zeros,
            bias: 0.0,
        }
    }

    /// Starts a problem between two classes, each with half of the total cost. `classes` has
    /// `None` for a sample that is held out.
    pub(crate) fn reset(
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
    pub(crate) fn solve(&mut self, kernel: &Gram, cost: f32, most_steps: usize) {
        (0..self.weights.len()).for_each(|sample| self.mark(sample, cost));
        let (mut i, mut highest) = self.advance(kernel, [0, 0], 0.0);
        for _ in 0..most_steps {
            let Some(j) = self.partner(kernel, i, highest) else { break };
            let curvature = kernel.squared_distance(i, j).max(LEAST_CURVATURE);
            let (top, bottom) = (self.bounds(i, cost).1, self.bounds(j, cost).0);
            let (rise, fall) = (top - self.coefficients[i], self.coefficients[j] - bottom);
            let step = ((highest - self.gradient[j]) / curvature).min(rise).min(fall);
            self.coefficients[i] = if step == rise { top } else { self.coefficients[i] + step };
            self.coefficients[j] = if step == fall { bottom } else { self.coefficients[j] - step };
            self.mark(i, cost);
            self.mark(j, cost);
            (i, highest) = self.advance(kernel, [i, j], step);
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

    /// Updates the gradient for a step, and finds its highest among the samples that can rise.
    fn advance(&mut self, kernel: &Gram, [i, j]: [usize; 2], step: f32) -> (usize, f32) {
        let mut largest = [f32::NEG_INFINITY; LANES];
        let slopes =
            self.gradient.as_chunks_mut::<LANES>().0.iter_mut().zip(blocks(&self.can_rise));
        for ((gradient, can_rise), (a, b)) in
            slopes.zip(blocks(kernel.row(i)).zip(blocks(kernel.row(j))))
        {
            let moved: [f32; LANES] = from_fn(|lane| gradient[lane] - step * (a[lane] - b[lane]));
            largest = from_fn(|lane| larger(largest[lane], moved[lane] + can_rise[lane]));
            *gradient = moved;
        }
        locate(largest, self.gradient.len(), |it| self.gradient[it] + self.can_rise[it])
    }

    /// The sample whose fall gains most with the rise of `i`; none once the solution is optimal.
    fn partner(&mut self, kernel: &Gram, i: usize, highest: f32) -> Option<usize> {
        let own = kernel.diagonal()[i];
        let (mut largest, mut widest) = ([f32::NEG_INFINITY; LANES], [0.0; LANES]);
        let slopes = blocks(&self.gradient).zip(blocks(&self.can_fall));
        let cells = blocks(kernel.diagonal()).zip(blocks(kernel.row(i)));
        let gains = self.gains.as_chunks_mut::<LANES>().0.iter_mut();
        for (gains, ((gradient, can_fall), (other, shared))) in gains.zip(slopes.zip(cells)) {
            let gaps: [f32; LANES] = from_fn(|lane| highest - gradient[lane] + can_fall[lane]);
            let gained: [f32; LANES] = from_fn(|lane| {
                let curvature = own + other[lane] - shared[lane] - shared[lane];
                gaps[lane] * gaps[lane].abs() / larger(LEAST_CURVATURE, curvature)
            });
            widest = from_fn(|lane| larger(widest[lane], gaps[lane]));
            largest = from_fn(|lane| larger(largest[lane], gained[lane]));
            *gains = gained;
        }
        let is_violated = widest.iter().any(|&gap| gap > TOLERANCE);
        is_violated.then(|| locate(largest, self.gains.len(), |it| self.gains[it]).0)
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
    pub(crate) fn decision(&self, sample: usize) -> f64 {
        f64::from(self.bias - self.gradient[sample])
    }

    pub(crate) fn coefficients(&self) -> &[f32] {
        &self.coefficients
    }

    pub(crate) fn bias(&self) -> f32 {
        self.bias
    }
}
