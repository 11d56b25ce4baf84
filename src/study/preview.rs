//! What a plan would do, known before it runs.

use super::{DataSummary, Plan, StudyError, candidates::candidates};
use crate::cohort::{Target, offered_covariates};
use crate::dataset::Dataset;
use crate::enrich::usual_collections;
use crate::knowledge::Source;
use crate::prepare::{Level, Scale};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub data: DataSummary,
    /// The columns that may serve as clinical variables.
    pub clinical: Vec<String>,
    /// The collections that the signature is looked up in, unless the plan names others.
    pub collections: Vec<String>,
    /// Why the plan cannot run on these classes, such as one being too small for the folds.
    pub obstacle: Option<String>,
}

/// Quick enough to follow every change of the question.
pub fn preview(dataset: &Dataset, plan: &Plan, source: &dyn Source) -> Result<Preview, StudyError> {
    let cohort = &dataset.cohort;
    let target = Target::new(cohort, &plan.question)?;
    let scales = Scale::of_each_sample(cohort, plan.preparation.scale);
    let level = Level::usual(&Level::of_each_sample(cohort, plan.preparation.scale), &scales);
    let scale = (Scale::commonest(&scales), level);
    let candidates = candidates(&plan.question.candidates, &cohort.features, source)?;

    Ok(Preview {
        data: DataSummary::summarise(dataset, &target, plan, scale, &candidates),
        clinical: offered_covariates(cohort, &target),
        collections: usual_collections(cohort),
        obstacle: plan.check(&target).err().map(|error| error.to_string()),
    })
}
