//! Quantiles of distributions. They are rounded, since their last digits differ between platforms.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

pub fn normal(share: f64) -> f64 {
    rounded(Normal::standard().inverse_cdf(share))
}

/// `freedom` is at least one.
pub(crate) fn student(share: f64, freedom: usize) -> f64 {
    let student = StudentsT::new(0.0, 1.0, freedom as f64).expect("the freedom is positive");
    rounded(student.inverse_cdf(share))
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}
