//! Derivatives of the log gamma function. They decide which genes are chosen, so they avoid the
//! platform's own logarithm.

/// From here up, the asymptotic series are exact to about 1e-10.
const ASYMPTOTIC: f64 = 12.0;

pub(crate) fn digamma(x: f64) -> f64 {
    if x < ASYMPTOTIC {
        return digamma(x + 1.0) - 1.0 / x;
    }
    let r = 1.0 / (x * x);
    libm::log(x) - 0.5 / x - r * (1.0 / 12.0 - r * (1.0 / 120.0 - r / 252.0))
}

pub(crate) fn trigamma(x: f64) -> f64 {
    if x < ASYMPTOTIC {
        return trigamma(x + 1.0) + 1.0 / (x * x);
    }
    let r = 1.0 / (x * x);
    (1.0 + 0.5 / x + r * (1.0 / 6.0 - r * (1.0 / 30.0 - r / 42.0))) / x
}

pub(crate) fn inverse_trigamma(value: f64) -> f64 {
    let (mut low, mut high) = (1e-6_f64, 1e12);
    for _ in 0..40 {
        let middle = (low * high).sqrt();
        *(if trigamma(middle) > value { &mut low } else { &mut high }) = middle;
    }
    low
}
