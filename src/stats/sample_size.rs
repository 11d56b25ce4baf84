//! How many patients an external validation needs for a 95% interval of a given full width.
//!
//! The AUC, the ratio of observed to expected events and the calibration slope follow Riley and
//! others (Statistics in Medicine 2021, doi:10.1002/sim.9025).

use super::quantiles;

/// Standard errors in the full width of a 95% interval.
const ERRORS_IN_WIDTH: f64 = 2.0 * 1.96;
/// The normal densities are summed in tenths of a deviation, this many to each side.
const STEPS: i32 = 80;

/// For a sensitivity or specificity of `share`, where `prevalence` is that of its own class.
pub fn for_share(share: f64, prevalence: f64, width: f64) -> usize {
    (share * (1.0 - share) / (prevalence * variance(width))).ceil() as usize
}

/// Solves Newcombe's variance of the AUC, which is `(a n + b) / n²`, for `n`.
pub fn for_auc(auc: f64, prevalence: f64, width: f64) -> usize {
    let pairs = (1.0 - auc) / (2.0 - auc) + auc / (1.0 + auc);
    let unit = auc * (1.0 - auc) / (prevalence * (1.0 - prevalence));
    let (a, b, wanted) = (unit * pairs / 2.0, unit * (1.0 - pairs), variance(width));
    ((a + (a * a + 4.0 * wanted * b).sqrt()) / (2.0 * wanted)).ceil() as usize
}

/// For a ratio of one, whose interval is symmetric on the log scale.
pub fn for_observed_to_expected(prevalence: f64, width: f64) -> usize {
    let log_width = 2.0 * libm::asinh(width / 2.0);
    ((1.0 - prevalence) / (prevalence * variance(log_width))).ceil() as usize
}

/// For a slope of one, if the log odds are normal in each class with the spread that the AUC implies.
pub fn for_calibration_slope(auc: f64, prevalence: f64, width: f64) -> usize {
    let deviation = std::f64::consts::SQRT_2 * quantiles::normal(auc);
    let (midway, gap) = (libm::log(prevalence / (1.0 - prevalence)), deviation * deviation / 2.0);
    let (mut total, mut information) = (0.0, [0.0; 3]);
    for (share, centre) in [(1.0 - prevalence, midway - gap), (prevalence, midway + gap)] {
        for z in (-STEPS..=STEPS).map(|step| f64::from(step) / 10.0) {
            let (weight, log_odds) = (share * libm::exp(-z * z / 2.0), centre + deviation * z);
            let term = weight / (2.0 + 2.0 * libm::cosh(log_odds));
            total += weight;
            information[0] += term;
            information[1] += term * log_odds;
            information[2] += term * log_odds * log_odds;
        }
    }
    let [level, both, slope] = information.map(|sum| sum / total);
    (level / (variance(width) * (level * slope - both * both))).ceil() as usize
}

fn variance(width: f64) -> f64 {
    let error = width / ERRORS_IN_WIDTH;
    error * error
}
