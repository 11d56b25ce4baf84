//! What kind of numbers a sample's values are.

use serde::{Deserialize, Serialize};

/// Stands for a value that was too low to measure, until the sample's transform gives it one.
pub(crate) const NON_DETECT: f32 = f32::NEG_INFINITY;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    Counts,
    Abundance,
    Intensities,
    Panel,
    Ct,
    #[default]
    AsGiven,
}

impl Scale {
    pub const ALL: [Self; 6] =
        [Self::Counts, Self::Abundance, Self::Intensities, Self::Panel, Self::Ct, Self::AsGiven];

    /// As in a saved plan and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::Abundance => "abundance",
            Self::Intensities => "intensities",
            Self::Panel => "panel",
            Self::Ct => "ct",
            Self::AsGiven => "as-given",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Counts => "RNA-seq counts",
            Self::Abundance => "TPM, RPKM or similar",
            Self::Intensities => "Array intensities",
            Self::Panel => "Targeted panel",
            Self::Ct => "qPCR Ct values",
            Self::AsGiven => "Already logged or standardised",
        }
    }
}
