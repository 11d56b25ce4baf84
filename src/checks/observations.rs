//! What each check found, and whether the user should look at it. The report only words it.

use super::{Association, Remark};
use crate::cohort::Reason;
use serde::{Deserialize, Serialize};

/// Below this, one patient moves a class's accuracy by ten points or more.
pub(crate) const FEW_PATIENTS: usize = 10;
/// A sample is sparse when it lacks more than this share of its values.
pub(crate) const SPARSE: f64 = 0.2;

/// Samples are given by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Observation {
    ClassSizes {
        patients: Vec<(String, usize)>,
        folds: usize,
        /// The classes that cannot fill the folds, and those under [`FEW_PATIENTS`].
        too_small: Vec<String>,
        small: Vec<String>,
    },
    MissingValues {
        count: usize,
        share: f64,
        /// Genes with a gap in more than half of the samples.
        sparse_genes: usize,
        sparse_samples: Vec<String>,
    },
    /// Genes whose values are missing far more often in one class.
    GapsByClass(Vec<String>),
    ConstantGenes {
        count: usize,
        of: usize,
    },
    Copies(Vec<Vec<String>>),
    Related {
        samples: usize,
        patients: usize,
        reasons: Vec<Reason>,
        groups: Vec<Vec<String>>,
        /// Groups that look like one patient, and were kept apart all the same.
        overruled: Vec<Vec<String>>,
    },
    /// There are too few samples or varying genes to look for outliers.
    TooSmallToJudge,
    Outliers(Vec<String>),
    /// Samples whose values as a whole are at another level or spread.
    Shifted(Vec<String>),
    Batches(Vec<Association>),
    /// Of the depth, the missing values and the zeros.
    Measurement {
        associations: Vec<Association>,
        has_too_few_features: bool,
    },
    /// From a study that an earlier version saved, which kept only the words.
    #[serde(untagged)]
    Worded(Remark),
}

impl Observation {
    pub(crate) fn is_caution(&self) -> bool {
        match self {
            Self::ClassSizes { too_small, small, .. } => !too_small.is_empty() || !small.is_empty(),
            Self::MissingValues { sparse_samples: samples, .. }
            | Self::Outliers(samples)
            | Self::Shifted(samples) => !samples.is_empty(),
            Self::GapsByClass(genes) => !genes.is_empty(),
            Self::Copies(groups) | Self::Related { overruled: groups, .. } => !groups.is_empty(),
            Self::Batches(_) | Self::Measurement { .. } => self.confounded().next().is_some(),
            Self::ConstantGenes { .. } | Self::TooSmallToJudge => false,
            Self::Worded(remark) => remark.caution,
        }
    }

    /// The technical factors that follow the outcome.
    pub(crate) fn confounded(&self) -> impl Iterator<Item = &Association> {
        let associations = match self {
            Self::Batches(associations) | Self::Measurement { associations, .. } => {
                &associations[..]
            }
            _ => &[],
        };
        associations.iter().filter(|it| it.is_confounded)
    }
}
