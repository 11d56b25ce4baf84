//! Random-effects meta-analysis, as R's metafor fits it by default.

use super::quantiles::student;
use super::significance::NORMAL_975;

const BISECTIONS: usize = 60;

/// One study's estimate and its sampling variance, which is above zero.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub estimate: f64,
    pub variance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomEffects {
    pub mean: f64,
    pub standard_error: f64,
    /// The variance of the true effects between studies, by restricted maximum likelihood.
    pub tau_squared: f64,
    /// The share of the variation between studies that is not sampling error.
    pub i_squared: f64,
    studies: usize,
}

impl RandomEffects {
    /// None with fewer than two studies.
    pub fn fit(effects: &[Effect]) -> Option<Self> {
        effects.get(1)?;
        let weights =
            |tau_squared: f64| effects.iter().map(move |it| 1.0 / (it.variance + tau_squared));
        let pooled = |tau_squared: f64| {
            let total: f64 = weights(tau_squared).sum();
            let sum: f64 = weights(tau_squared).zip(effects).map(|(w, it)| w * it.estimate).sum();
            (sum / total, total)
        };
        let squares = |tau_squared: f64| weights(tau_squared).map(|w| w * w).sum::<f64>();
        let likelihood_rises = |tau_squared: f64| {
            let (mean, total) = pooled(tau_squared);
            let residuals =
                weights(tau_squared).zip(effects).map(|(w, it)| w * (it.estimate - mean));
            residuals.map(|it| it * it).sum::<f64>() > total - squares(tau_squared) / total
        };
        let (mean, total) = pooled(0.0);
        let (mut low, mut high) = (0.0, 0.0);
        if likelihood_rises(0.0) {
            high = effects.iter().map(|it| 2.0 * (it.estimate - mean) * (it.estimate - mean)).sum();
        }
        for _ in 0..BISECTIONS {
            let middle = (low + high) / 2.0;
            *(if likelihood_rises(middle) { &mut low } else { &mut high }) = middle;
        }
        let typical_variance = (effects.len() - 1) as f64 / (total - squares(0.0) / total);
        let (mean, total) = pooled(low);
        Some(Self {
            mean,
            standard_error: total.recip().sqrt(),
            tau_squared: low,
            i_squared: low / (low + typical_variance),
            studies: effects.len(),
        })
    }

    /// The 95% interval of the mean.
    pub fn interval(&self) -> (f64, f64) {
        self.around(NORMAL_975 * self.standard_error)
    }

    /// Where the true effect of a new study falls 95 times in 100 (Higgins, Thompson and
    /// Spiegelhalter, 2009). It takes three studies.
    pub fn prediction_interval(&self) -> Option<(f64, f64)> {
        let t = (self.studies > 2).then(|| student(0.975, self.studies - 2))?;
        Some(self.around(t * (self.tau_squared + self.standard_error * self.standard_error).sqrt()))
    }

    fn around(&self, margin: f64) -> (f64, f64) {
        (self.mean - margin, self.mean + margin)
    }
}
