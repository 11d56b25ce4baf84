//! A fixed signature in place of a model: it gives scores, and calls only once it is calibrated.

use super::new_cohorts::intervals_seed;
use super::{LockedModel, OutcomeDefinition};
use crate::classify::Calibration;
use crate::cohort::{Membership, Question, QuestionError, Target};
use crate::dataset::Dataset;
use crate::formats::SignatureTable;
use crate::knowledge::Source;
use crate::pipeline::{FixedSignature, FrozenSteps, Link, Pipeline, SignatureError};
use crate::prepare::{Preparation, Profiles, Scale};
use crate::study::{ClassSummary, FileDigest, MethodSummary};
use crate::validate::{FixedResult, Verdict};

#[derive(Debug, thiserror::Error)]
pub enum FixedError {
    #[error(transparent)]
    Signature(#[from] SignatureError),
    #[error(transparent)]
    Question(#[from] QuestionError),
    #[error(
        "“{0}” does not have two classes. Merge its values into two, or give the signature to an analysis, which also takes survival and numbers."
    )]
    NotTwoClasses(String),
    #[error("No sample has a value for every gene of {0}. Check that the values were exported.")]
    NoScores(String),
}

pub struct FixedScores {
    pub signature: FixedSignature,
    /// Each sample's name, and its score unless it lacks a value.
    pub samples: Vec<(String, Option<f64>)>,
    /// What was done to the values, in plain words.
    pub steps: Vec<String>,
    pub truth: Option<FixedTruth>,
    pub notes: Vec<String>,
    pub files: Vec<FileDigest>,
}

pub struct FixedTruth {
    /// A higher score is taken to mean the second.
    pub class_names: Vec<String>,
    /// One for each sample.
    pub classes: Vec<Option<usize>>,
    pub result: Option<FixedResult>,
}

/// The scale is recognised unless it is given.
pub fn score_fixed(
    table: &SignatureTable,
    dataset: &Dataset,
    truth: Option<&Question>,
    scale: Option<Scale>,
    source: &dyn Source,
) -> Result<FixedScores, FixedError> {
    let (cohort, preparation) = (&dataset.cohort, Preparation { scale, ..Preparation::default() });
    let signature = FixedSignature::locate(table, &cohort.features, source)?;
    let profiles = Profiles::prepare(cohort, preparation);
    let scores = signature.scores(&profiles, 0..cohort.samples.len());
    if scores.iter().all(Option::is_none) {
        return Err(FixedError::NoScores(signature.name));
    }
    let validate = |(target, cohorts): (Target, Membership)| {
        let Target { samples, labels, .. } = &target;
        let mut classes = vec![None; scores.len()];
        samples
            .iter()
            .zip(labels.classes())
            .for_each(|(&sample, &class)| classes[sample] = Some(class));
        let own: Vec<_> = samples.iter().map(|&sample| scores[sample]).collect();
        let result =
            FixedResult::measure(&signature, labels, &own, &[], &cohorts.names, intervals_seed());
        FixedTruth { class_names: target.class_names().into(), classes, result }
    };
    Ok(FixedScores {
        truth: truth.map(|truth| two_classes(dataset, truth)).transpose()?.map(validate),
        samples: cohort.samples.iter().cloned().zip(scores).collect(),
        steps: preparation.steps(profiles.scale(), profiles.level()),
        notes: dataset.notes.clone(),
        files: FileDigest::of(dataset),
        signature,
    })
}

impl LockedModel {
    /// The signature as a model of this dataset's classes, which has yet to be calibrated on them.
    pub fn of_fixed(
        table: &SignatureTable,
        dataset: &Dataset,
        truth: &Question,
        source: &dyn Source,
    ) -> Result<Self, FixedError> {
        let signature = FixedSignature::locate(table, &dataset.cohort.features, source)?;
        let (target, _) = two_classes(dataset, truth)?;
        let mut predictor = signature.predictor();
        predictor.link = Link::Classes(Calibration::new(&target.labels.counts(), 1.0));
        let outcome = OutcomeDefinition::new(
            truth,
            truth.outcome(),
            ClassSummary::by_outcome(&target).remove(0),
        );
        let mut description = format!(
            "The genes and weights are those of {}, and were not refitted.",
            signature.name
        );
        if !signature.missing.is_empty() {
            description += &format!(
                " The data lacked {}, so the score goes without.",
                signature.missing.join(", ")
            );
        }
        let genes = signature.genes.iter().map(|gene| (gene.feature.clone(), vec![0.0; 2]));
        let zeros = vec![0.0; signature.genes.len()];
        let profiles = Profiles::prepare(&dataset.cohort, Preparation::default());
        let preparation = FrozenSteps::learn(&profiles, &dataset.cohort, &target.samples, vec![]);
        Ok(Self {
            made_by: env!("CARGO_PKG_VERSION").into(),
            first_fingerprint: None,
            outcomes: vec![outcome],
            method: MethodSummary {
                name: "A fixed signature".into(),
                description,
                classifier: "its own weights".into(),
                collection: None,
            },
            pipeline: Pipeline::new(genes, std::iter::once(&zeros[..]), preparation, predictor),
            verdict: Verdict::default(),
            performance: None,
            labels: vec![],
            training_files: vec![],
            sketch: None,
            local: None,
            assay: Default::default(),
        })
    }
}

fn two_classes(dataset: &Dataset, truth: &Question) -> Result<(Target, Membership), FixedError> {
    let mut target = Target::new(&dataset.cohort, truth)?;
    let cohorts = Membership::assign(&dataset.cohort, truth, &mut target)?;
    match target.is_binary() {
        true => Ok((target, cohorts)),
        false => Err(FixedError::NotTwoClasses(truth.outcome().name.clone())),
    }
}
