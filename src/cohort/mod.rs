//! The data as read, the question asked of it, and the views that methods learn from.

mod batches;
mod column;
mod continuous;
mod covariates;
mod defaults;
mod design;
mod follow_up;
mod horizon;
mod labels;
mod membership;
mod moments;
mod names;
mod negation;
mod outcomes;
mod panel;
mod question;
mod related;
mod response;
mod scale;
mod sums;
mod target;
mod training;

pub(crate) use batches::{date_in, looks_like_batches};
pub use column::{Column, ColumnKind};
pub(crate) use column::{is_named_as_identifier, mentions, words_of};
pub use continuous::{Continuous, Response};
pub(crate) use covariates::offered_covariates;
pub use covariates::{ClinicalError, Covariate};
pub use design::Design;
pub(crate) use design::{filled, members, pick};
pub use follow_up::{
    FollowUp, FollowUpAccount, FollowUpError, Followed, Status, SurvivalData, SurvivalTime,
    TimeUnit, looks_like_status,
};
pub use horizon::Horizon;
pub(crate) use labels::FEWEST_PATIENTS;
pub use labels::{Labels, Outcome};
pub(crate) use membership::MOST_COHORTS;
pub use membership::Membership;
pub use moments::ClassMoments;
pub(crate) use moments::PartSums;
pub use names::{abridged, printable};
pub(crate) use outcomes::MOST_OUTCOMES;
pub use panel::{Panel, Scaling};
pub use question::{ClassRule, OutcomeColumn, Patients, Question, SampleFilter};
pub use related::{Reason, Related, RelatedCache, Sketch};
pub use response::OutcomeKind;
pub(crate) use response::round_times;
pub(crate) use scale::NON_DETECT;
pub use scale::Scale;
pub(crate) use sums::has_gaps;
pub(crate) use target::MOST_CLASSES;
pub use target::{QuestionError, Target};
pub use training::Training;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

/// One measured thing: a probe, a transcript or a gene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// Unique within a cohort.
    pub id: String,
    pub symbol: Option<String>,
    pub entrez: Option<u32>,
}

impl Feature {
    /// The name that a reader knows best.
    pub fn name(&self) -> &str {
        self.symbol.as_deref().unwrap_or(&self.id)
    }
}

/// A gene set from the user's own file, with its members as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserGeneSet {
    pub name: String,
    pub description: String,
    pub members: Vec<String>,
}

/// Everything in the user's files, joined, before any transform.
#[derive(Clone, Debug, Default)]
pub struct Cohort {
    /// Features in rows and samples in columns, in standard layout. NaN is a missing value, and
    /// [`NON_DETECT`] one too low to measure.
    pub values: Array2<f32>,
    pub features: Vec<Feature>,
    /// Unique names.
    pub samples: Vec<String>,
    pub columns: Vec<Column>,
    pub gene_sets: Vec<UserGeneSet>,
    /// Each sample's scale, settled cohort by cohort. When empty, it is recognised from the values.
    pub scales: Vec<Scale>,
    /// The column that says which cohort each sample is in, where the files make several.
    pub cohort_column: Option<String>,
    pub related: RelatedCache,
}

impl Cohort {
    /// The column that names each sample's cohort, where the files make several.
    pub(crate) fn cohorts_of_files(&self) -> Option<&Column> {
        self.column(self.cohort_column.as_ref()?)
    }

    /// The same, unless the question names another column.
    pub(crate) fn cohorts_in(&self, question: &Question) -> Option<&Column> {
        self.column(question.cohort.as_ref().or(self.cohort_column.as_ref())?)
    }

    /// The samples of each cohort that the files make, which share a platform and a scale.
    pub(crate) fn samples_by_cohort(&self) -> Vec<Vec<usize>> {
        let column = self.cohorts_of_files();
        let mut cohorts = std::collections::BTreeMap::<_, Vec<usize>>::new();
        for sample in 0..self.samples.len() {
            cohorts.entry(column.map(|it| &it.values[sample])).or_default().push(sample);
        }
        cohorts.into_values().collect()
    }

    /// The column of this name; letter case matters only where two names differ by nothing else.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let exact = self.columns.iter().find(|column| column.name == name);
        exact.or_else(|| self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)))
    }
}
