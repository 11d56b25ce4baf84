//! What a study found. It fills in while the study runs.

use super::candidates::Candidates;
use super::participants::exclusions;
use super::{
    AddedValue, Characteristics, CohortResult, Exclusion, FrequentGene, LabelResult, MultiLabel,
    Plan, SignatureGene, Subgroup, Transfer,
};
use crate::checks::Record;
use crate::cohort::{
    Feature, FollowUpAccount, Labels, OutcomeKind, Question, Reason, Response, Sketch, Target,
};
use crate::dataset::Dataset;
use crate::enrich::Enrichment;
use crate::knowledge::Mapping;
use crate::measure::{Performance, Predictions, Prognosis, RiskAccuracy, Stability};
use crate::papers::PaperFindings;
use crate::papers::clustering::Atlas;
use crate::pipeline::Pipeline;
use crate::prepare::{Level, Scale};
use crate::resample::Resampling;
use crate::validate::{
    Baseline, Comparison, CutoffResult, FixedResult, LearningCurve, PanelSize, Survival, Verdict,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// False while checks are still running.
    pub complete: bool,
    pub results: Results,
    /// The labelled samples.
    pub samples: Vec<Sample>,
    /// Their times or numbers, where those are what was predicted.
    pub response: Option<Response>,
    /// What the held-out folds said of them.
    pub predictions: Predictions,
    /// Fitted on all samples. Its genes are the signature's.
    pub pipeline: Pipeline,
    /// The gene trees, if the method grew any.
    pub atlas: Option<Atlas>,
    /// Lets the model recognise these patients in other files. Filled in last.
    pub sketch: Option<Sketch>,
    /// The checks of the data, once the held-out folds are done.
    pub checks: Option<Record>,
}

/// What may be told of a study: no time, and no value of any one patient.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// The version of the program that wrote this.
    pub version: String,
    /// From the same procedure on all samples, best first.
    pub signature: Vec<SignatureGene>,
    pub verdict: Verdict,
    /// Held out. It belongs to the procedure, not to the final list of genes. Of several outcomes,
    /// it is their mean.
    pub performance: Option<Performance>,
    /// Each of several outcomes.
    pub labels: Vec<LabelResult>,
    pub multi_label: Option<MultiLabel>,
    /// How the samples were split, if not into the plan's folds.
    pub resampling: Option<Resampling>,
    /// Empty for a single cohort.
    pub cohorts: Vec<CohortResult>,
    pub transfer: Option<Transfer>,
    /// With clinical variables.
    pub added_value: Option<AddedValue>,
    /// Of two classes, held out.
    pub probabilities: Option<RiskAccuracy>,
    /// By the levels of each clinical variable.
    pub subgroups: Vec<Subgroup>,
    pub stability: Option<Stability>,
    /// The genes that the folds chose most often, whether in the signature or not.
    pub frequent_genes: Vec<FrequentGene>,
    pub baselines: Vec<Baseline>,
    pub panel_sizes: Vec<PanelSize>,
    /// What a threshold that the user chose did, beside the balanced one.
    pub cutoff: Option<CutoffResult>,
    pub learning_curve: Option<LearningCurve>,
    /// The plan's published signature, beside the held-out predictions.
    pub fixed_signature: Option<FixedResult>,
    /// What an assay should measure the signature against, if its score is no ratio.
    pub reference_genes: Vec<Feature>,
    pub comparison: Option<Comparison>,
    pub paper: PaperFindings,
    /// Of the held-out predicted groups, where the question has a follow-up time.
    pub survival: Option<Survival>,
    /// Hazard ratios, risk groups and calibration, where the time to an event was predicted.
    pub prognosis: Option<Prognosis>,
    pub enrichment: Enrichment,
    pub work: Work,
    pub method: MethodSummary,
    pub data: DataSummary,
    /// What the patients were like, if the sample table says anything but their outcome.
    pub characteristics: Option<Characteristics>,
    /// With its defaults spelled out.
    pub plan: Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    pub class: usize,
    /// Equal for samples of one patient.
    pub patient: usize,
    /// The prepared value of each signature gene, with gaps filled.
    pub values: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// Subsets scored, cache hits included.
    pub candidates: u64,
    /// Held-out folds that selected no gene, and so predicted the majority class.
    pub empty_folds: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodSummary {
    pub name: String,
    pub description: String,
    pub classifier: String,
    /// The ID of the gene-set collection that guided it.
    pub collection: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataSummary {
    /// For survival and numbers, the classes are the two groups that folds spread evenly.
    pub kind: OutcomeKind,
    pub samples: usize,
    pub patients: usize,
    pub patient_column: Option<String>,
    /// Why there are fewer patients than samples.
    pub joined_by: Vec<Reason>,
    /// Why the other samples that were read take no part. Studies saved by 0.2.0 do not say.
    pub exclusions: Option<Vec<Exclusion>>,
    /// Samples left out for having no outcome.
    pub without_outcome: usize,
    /// Samples last seen before the horizon, which only the survival curves include.
    pub censored_early: usize,
    /// Where there are any, the positive class's share of everyone, by the Kaplan-Meier estimate.
    pub weighted_share: Option<f64>,
    /// How the status and its times were read.
    pub follow_up: Option<FollowUpAccount>,
    /// The classes of each outcome. Of two, the second is the positive one.
    pub outcomes: Vec<Vec<ClassSummary>>,
    pub features: usize,
    /// Features that the user's list allows.
    pub candidates: usize,
    /// Genes on that list that the data lack.
    pub unmatched_candidates: Vec<String>,
    pub mapping: Mapping,
    pub scale: Scale,
    /// Each step in plain words.
    pub preparation: Vec<String>,
    /// Every guess and repair made in reading the files.
    pub notes: Vec<String>,
    /// Those of the notes that could change how the result is read.
    pub cautions: Vec<String>,
    pub files: Vec<FileDigest>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassSummary {
    pub name: String,
    pub samples: usize,
    pub patients: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileDigest {
    pub name: String,
    pub sha256: String,
    /// It holds the values of a cohort that was held back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held_back: bool,
}

impl FileDigest {
    /// In order of name, so that the order in which files were given does not matter.
    pub(crate) fn of(dataset: &Dataset) -> Vec<Self> {
        let digest = |file: &crate::formats::FileReport| Self {
            name: file.name.clone(),
            sha256: file.sha256.clone(),
            held_back: dataset.cohorts.iter().any(|it| it.held_back && it.file == file.name),
        };
        let mut files: Vec<Self> = dataset.files.iter().map(digest).collect();
        files.sort();
        files
    }

    /// The hashes of the files that took part. An archive that also holds a held-back cohort is
    /// left out, since its parts share one hash.
    pub(crate) fn hashes_in_use(files: &[Self]) -> Vec<String> {
        let is_used =
            |file: &&Self| !files.iter().any(|it| it.held_back && it.sha256 == file.sha256);
        files.iter().filter(is_used).map(|file| file.sha256.clone()).collect()
    }
}

impl ClassSummary {
    pub(crate) fn by_outcome(target: &Target) -> Vec<Vec<Self>> {
        let classes = |(names, labels): (&Vec<String>, Labels)| {
            let counts = labels.counts().into_iter().zip(labels.patient_counts());
            let class = |(name, (samples, patients))| Self { name, samples, patients };
            names.iter().cloned().zip(counts).map(class).collect()
        };
        target.outcome_classes.iter().zip(target.labels.each_outcome()).map(classes).collect()
    }
}

impl Question {
    /// The classes of all its outcomes. Of several, each is named after its outcome too.
    pub(crate) fn named_classes<'c>(
        &self,
        outcomes: &'c [Vec<ClassSummary>],
    ) -> impl Iterator<Item = (String, &'c ClassSummary)> {
        self.outcomes.iter().zip(outcomes).flat_map(move |(outcome, classes)| {
            let prefix =
                if outcomes.len() > 1 { format!("{}: ", outcome.name) } else { String::new() };
            classes.iter().map(move |class| (format!("{prefix}{}", class.name), class))
        })
    }
}

impl DataSummary {
    /// The classes of the first or only outcome.
    pub fn classes(&self) -> &[ClassSummary] {
        &self.outcomes[0]
    }

    /// Whether there is one outcome, with two classes or strata.
    pub fn has_two_classes(&self) -> bool {
        matches!(&self.outcomes[..], [classes] if classes.len() == 2)
    }

    pub(super) fn summarise(
        dataset: &Dataset,
        target: &Target,
        plan: &Plan,
        (scale, level): (Scale, Level),
        candidates: &Candidates,
    ) -> Self {
        Self {
            kind: target.kind(),
            samples: target.samples.len(),
            patients: target.labels.design.by_patient().len(),
            patient_column: target.related.patient_column.clone(),
            joined_by: target.related.reasons(&target.samples),
            without_outcome: target.without_outcome,
            censored_early: target.follow_up.as_ref().map_or(0, |it| it.censored_early),
            weighted_share: target.labels.shares_despite_censoring().map(|shares| shares[1]),
            follow_up: target.follow_up.clone(),
            outcomes: ClassSummary::by_outcome(target),
            features: dataset.cohort.features.len(),
            candidates: candidates.features.len(),
            unmatched_candidates: candidates.unmatched.clone(),
            exclusions: Some(exclusions(&dataset.cohort, &plan.question, target)),
            mapping: dataset.mapping.clone(),
            scale,
            preparation: plan.preparation.steps(scale, level),
            notes: dataset.notes.clone(),
            cautions: dataset.cautions.clone(),
            files: FileDigest::of(dataset),
        }
    }
}
