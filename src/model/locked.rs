//! The locked model: a pipeline with what it predicts and how well, and no sample's name.

use super::{AssayGenes, LocalCalibration};
use crate::classify::{Aim, Calibration, Model};
use crate::cohort::{ClassRule, FollowUp, OutcomeColumn, Question, Sketch};
use crate::measure::Performance;
use crate::pipeline::{Link, Pipeline};
use crate::study::{ClassSummary, FileDigest, Findings, LabelResult, MethodSummary};
use crate::validate::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct LockedModel {
    /// The version of the program that made it.
    pub made_by: String,
    /// The checksum of its file, if that had an older format. A model made from this one has none.
    pub first_fingerprint: Option<String>,
    /// One, or several of two classes each.
    pub outcomes: Vec<OutcomeDefinition>,
    pub method: MethodSummary,
    pub pipeline: Pipeline,
    pub verdict: Verdict,
    /// Held out, in the training cohort.
    pub performance: Option<Performance>,
    /// The same for each of several outcomes.
    pub labels: Vec<LabelResult>,
    /// SHA-256 of each training file. Their names could be those of samples.
    pub training_files: Vec<String>,
    /// Recognises the training patients in other files.
    pub sketch: Option<Sketch>,
    /// Present if it was made for one site from another model.
    pub local: Option<LocalCalibration>,
    pub assay: AssayGenes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutcomeDefinition {
    pub name: String,
    /// Of two, the second is the positive class.
    pub classes: Vec<ClassSummary>,
    /// How the classes were made from the outcome's levels, if not one from each.
    pub merged: Vec<ClassRule>,
    /// Where a numeric outcome was split.
    pub split_at: Option<f64>,
    /// How the classes were made from a status and a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<FollowUp>,
}

impl OutcomeDefinition {
    pub(super) fn new(
        question: &Question,
        column: &OutcomeColumn,
        classes: Vec<ClassSummary>,
    ) -> Self {
        Self {
            name: column.name.clone(),
            classes,
            merged: column.classes.clone(),
            split_at: column.threshold,
            follow_up: question.follow_up.clone(),
        }
    }
}

/// How a call follows from the probabilities, for a reader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub rule: String,
    /// Of two classes, the probability of the second above which it is predicted. For survival, the
    /// risk score above which a patient is at high risk.
    pub threshold: Option<f64>,
    /// The probabilities of the second class between which a call is indeterminate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub indeterminate: Option<[f64; 2]>,
}

impl Decision {
    fn chosen(calibration: &Calibration, aim: Aim, positive: &str) -> Self {
        let probability = |margin: f64| calibration.probabilities(&[0.0, margin])[1];
        let threshold = probability(calibration.margin());
        let indeterminate = calibration.zone().map(|zone| zone.map(probability));

        let mut rule = format!(
            "“{positive}” is predicted when its probability exceeds {:.1}%, which is set for {}.",
            100.0 * threshold,
            aim.purpose(),
        );
        if let Some([low, high]) = indeterminate.map(|zone| zone.map(|edge| 100.0 * edge)) {
            rule += &format!(" From {low:.1}% to {high:.1}% the call is indeterminate.");
        }
        Self { rule, threshold: Some(threshold), indeterminate }
    }
}

impl LockedModel {
    /// Locks the pipeline of complete findings.
    pub fn lock(findings: &Findings) -> Self {
        let results = &findings.results;
        let question = &results.plan.question;
        let outcomes = question.outcomes.iter().zip(results.data.outcomes.clone());
        let outcome = |(column, classes)| OutcomeDefinition::new(question, column, classes);
        let mut pipeline = findings.pipeline.clone();
        // Positions in the training file mean nothing in another.
        pipeline.predictor.genes = (0..pipeline.genes.len()).collect();
        Self {
            made_by: results.version.clone(),
            first_fingerprint: None,
            outcomes: outcomes.map(outcome).collect(),
            method: results.method.clone(),
            pipeline,
            verdict: results.verdict.clone(),
            performance: results.performance_of_model().cloned(),
            labels: results.labels.clone(),
            sketch: findings.sketch.clone(),
            training_files: FileDigest::hashes_in_use(&results.data.files),
            local: None,
            assay: AssayGenes::of(results),
        }
    }

    /// What to tell the user before the file is saved or shared.
    pub fn warning(&self) -> Option<String> {
        let classifier = self.classifier();
        let kept = classifier.kept_samples();
        let up_to = if matches!(classifier, Model::Tree(_)) { "up to " } else { "" };
        (kept > 0).then(|| {
            format!("This model keeps the signature genes' values of {up_to}{kept} training samples, without their names. Share it only where you could share those data.")
        })
    }

    /// The first or only one.
    pub fn outcome(&self) -> &OutcomeDefinition {
        &self.outcomes[0]
    }

    pub fn class_names(&self) -> Vec<&str> {
        self.outcome().classes.iter().map(|class| class.name.as_str()).collect()
    }

    /// What its threshold is set for.
    pub(crate) fn aim(&self) -> Aim {
        self.pipeline
            .predictor
            .calibrations()
            .iter()
            .find_map(|it| Some(it.cutoff?.aim))
            .unwrap_or_default()
    }

    pub fn classifier(&self) -> &Model {
        &self.pipeline.predictor.model
    }

    pub fn decision(&self) -> Decision {
        if let [calibration @ Calibration { cutoff: Some(_), .. }] =
            self.pipeline.predictor.calibrations()
        {
            return Decision::chosen(calibration, self.aim(), self.class_names()[1]);
        }
        let (rule, threshold) = match (&self.pipeline.predictor.link, &self.class_names()[..]) {
            (Link::Survival(hazard), _) => (format!("A patient is at high risk when their risk score exceeds {:.2}, the median of the training samples. Probabilities assume patients and treatments like those in training.", hazard.cut), Some(hazard.cut)),
            (Link::Number(_), _) => ("The predicted number is a weighted sum of the genes. Its interval held 95% of the training samples when they were held out.".into(), None),
            (Link::Labels(_), _) => ("Each outcome's positive class is predicted when its probability exceeds its share of the training samples, so that a rare class is not ignored.".into(), None),
            (Link::Classes(calibration), [_, positive]) => (
                format!(
                    "“{positive}” is predicted when its probability exceeds its share of the training samples, {:.1}%, so that the rarer class is not ignored.",
                    100.0 * calibration.priors[1],
                ),
                Some(calibration.priors[1]),
            ),
            (Link::Classes(_), _) => ("The predicted class is the one whose probability is highest relative to its share of the training samples, so that a rare class is not ignored.".into(), None),
        };
        Decision { rule, threshold, indeterminate: None }
    }
}
