//! Everything that the user chose. The same plan on the same files gives the same result.

use super::{ClassSummary, StudyError};
use crate::classify::Aim;
use crate::cohort::{FEWEST_PATIENTS, Question, Target};
use crate::formats::SignatureTable;
use crate::methods::Request;
use crate::prepare::Preparation;
use serde::{Deserialize, Serialize};

/// Three quarters of the largest saved study that can be opened.
const PREDICTION_BYTES: u64 = 150_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub question: Question,
    pub preparation: Preparation,
    /// The method, its classifier, the cap on genes and its settings.
    pub request: Request,
    /// Other methods to run on the same folds.
    pub compare: Vec<Request>,
    /// A published signature, to be scored as it stands on the same patients.
    pub signature: Option<SignatureTable>,
    pub protocol: Protocol,
    pub folds: usize,
    pub repeats: usize,
    /// Zero skips the permutation test.
    pub permutations: usize,
    pub seed: u64,
    /// Columns to use as a clinical baseline.
    pub clinical: Vec<String>,
    /// Of the positive class where the signature will be used; the cohort's own when absent.
    pub prevalence: Option<f64>,
    /// What the threshold between two classes is set for.
    pub aim: Aim,
    /// Whether to train the folds again on fewer patients.
    pub learning_curve: bool,
    /// The IDs of the collections to look the signature up in; the usual ones when absent.
    pub enrichment: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    #[default]
    HeldOut,
    /// The paper's optimistic evaluation, in addition to the held-out one.
    Published,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            question: Question::default(),
            preparation: Preparation::default(),
            request: Request::default(),
            compare: vec![],
            signature: None,
            protocol: Protocol::default(),
            folds: 5,
            repeats: 10,
            permutations: 99,
            seed: 1,
            clinical: vec![],
            prevalence: None,
            aim: Aim::default(),
            learning_curve: false,
            enrichment: None,
        }
    }
}

impl Plan {
    pub(super) fn check(&self, target: &Target) -> Result<(), StudyError> {
        let limits = [
            ("folds", self.folds, 2, 100),
            ("repeats", self.repeats, 1, 200),
            ("permutations", self.permutations, 0, 9999),
        ];
        for (name, value, least, most) in limits {
            if !(least..=most).contains(&value) {
                return Err(StudyError::OutOfRange { name, value, least, most });
            }
        }
        if let Some(prevalence) = self.prevalence.filter(|&share| !(share > 0.0 && share < 1.0)) {
            return Err(StudyError::Prevalence(prevalence));
        }
        self.check_two_class_options(target)?;
        if let Some(response) = &target.response {
            return self.check_continuous(target, response);
        }
        let predictions =
            (target.samples.len() * target.labels.outcomes.len()) as u64 * self.repeats as u64;
        // A saved study must open again, and each prediction takes this many bytes of it at most.

        let most = PREDICTION_BYTES / (30 + 24 * target.class_names().len() as u64);
        if predictions > most {
            return Err(StudyError::TooManyPredictions { predictions, most });
        }
        let needed = self.patients_needed(target);
        let small = self.classes_below(target, needed);
        let Some(smallest) = small.iter().map(|&(_, patients)| patients).min() else {
            return Ok(());
        };
        if target.has_inferred_patients() {
            return Err(StudyError::SmallOnceJoined { small, needed });
        }
        Err(StudyError::SmallClasses {
            small,
            needed,
            feasible_folds: (smallest >= FEWEST_PATIENTS).then_some(smallest),
        })
    }

    fn check_two_class_options(&self, target: &Target) -> Result<(), StudyError> {
        if let Some((name, share)) = self.aim.shares().find(|it| !(it.1 > 0.0 && it.1 < 1.0)) {
            Err(StudyError::Aim { name, share })
        } else if self.aim.sensitivity.is_some() && self.aim.specificity.is_some() {
            Err(StudyError::TwoAims)
        } else if !self.aim.is_balanced() && !target.is_binary() {
            Err(StudyError::NeedsTwoClasses("A chosen threshold"))
        } else if self.signature.is_some() && !target.is_binary() && target.response.is_none() {
            Err(StudyError::NeedsTwoClasses("A published signature"))
        } else {
            Ok(())
        }
    }

    /// The name and the patients of each class that has fewer than `least`.
    pub(super) fn classes_below(&self, target: &Target, least: usize) -> Vec<(String, usize)> {
        let outcomes = ClassSummary::by_outcome(target);
        let classes = self.question.named_classes(&outcomes).map(|(name, it)| (name, it.patients));
        classes.filter(|&(_, patients)| patients < least).collect()
    }

    /// In each class. Joining samples on doubt must not bar a study, so then a fold may lack a class.
    pub(super) fn patients_needed(&self, target: &Target) -> usize {
        if target.has_inferred_patients() {
            FEWEST_PATIENTS
        } else {
            self.folds.max(FEWEST_PATIENTS)
        }
    }
}
