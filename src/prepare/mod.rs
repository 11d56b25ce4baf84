//! From values as read to values fit to learn from.
//!
//! [`Profiles`] applies the steps that need only one sample. [`Fitted`] learns the rest from the
//! training samples of one fold.

mod adjustment;
mod ct;
mod fitted;
mod level;
mod profiles;
mod quantile;
mod reference;
mod scale;
mod thinning;

pub use crate::cohort::Scale;
pub use adjustment::Adjustment;
pub(crate) use ct::{FEWEST_GENES_FOR_A_LEVEL, LAST_CYCLE};
pub use fitted::Fitted;
pub use level::Level;
pub(crate) use level::{FEWEST_FEATURES_FOR_A_LEVEL, levels, spread_of_levels};
pub use profiles::Profiles;
pub use quantile::QuantileReference;
pub use reference::ReferenceGene;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preparation {
    /// When absent, it is recognised from the values, and each sample's overall level is removed.
    pub scale: Option<Scale>,
    /// Offer only each gene's brightest probe.
    pub collapse_probes: bool,
    /// Give every sample the training samples' mean distribution.
    pub quantile: bool,
    /// Take out of each gene what the clinical variables explain.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adjust: bool,
}

impl Preparation {
    /// What is done to values on this scale, in order and in plain words.
    pub(crate) fn steps(&self, scale: Scale, level: Level) -> Vec<String> {
        let steps = [
            (true, level.step(scale)),
            (
                self.quantile,
                "Each sample is given the mean distribution of the training samples (quantile normalisation).",
            ),
            (true, "A missing value becomes the gene's mean in the training samples."),
            (true, "Genes that are constant, or missing in most training samples, are set aside."),
            (
                scale == Scale::Counts,
                "Genes that reach one count per million in too few training samples are set aside.",
            ),
            (
                self.collapse_probes,
                "Of several probes for one gene, the brightest in the training samples is kept.",
            ),
            (
                self.adjust,
                "What the clinical variables explain of each gene in the training samples is taken out of it.",
            ),
            (true, "Each gene is standardised by its mean and spread in the training samples."),
        ];
        steps.into_iter().filter(|(applies, _)| *applies).map(|(_, step)| step.into()).collect()
    }
}
