//! Why a plan cannot be run.

use crate::cohort::{ClinicalError, QuestionError};
use crate::knowledge::KnowledgeError;
use crate::methods::{MOST_PAIRED_SAMPLES, RecipeError};
use crate::pipeline::SignatureError;

#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    Question(#[from] QuestionError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    Clinical(#[from] ClinicalError),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
    #[error(transparent)]
    Signature(#[from] SignatureError),
    #[error(
        "Choosing genes for what they add needs clinical variables, the balanced threshold, and a classifier that is a weighted sum of genes. Name the variables, or leave out the other choice."
    )]
    CannotAdjust,
    #[error("The number of {name} is {value}, but must be from {least} to {most}.")]
    OutOfRange { name: &'static str, value: usize, least: usize, most: usize },
    #[error("The prevalence is {0}, but must lie between 0 and 1: 0.2 means one patient in five.")]
    Prevalence(f64),
    #[error("The {name} is {share}, but must lie between 0 and 1: 0.9 means 90%.")]
    Aim { name: &'static str, share: f64 },
    #[error(
        "One threshold cannot fix both the sensitivity and the specificity. Ask for one, or for an indeterminate zone."
    )]
    TwoAims,
    #[error("{0} needs one outcome of two classes. Leave it out, or merge the classes into two.")]
    NeedsTwoClasses(&'static str),
    #[error("Each class needs at least {needed} patients, one for each fold, but {}. {}", list_sizes(small), remedy(*feasible_folds))]
    SmallClasses { small: Vec<(String, usize)>, needed: usize, feasible_folds: Option<usize> },
    #[error(
        "Each class needs at least {needed} patients, but {}, now that samples which are alike count as one patient. Leave out or merge small classes. If the samples do come from different patients, say so under “Patient column” or with --no-patient.",
        list_sizes(small)
    )]
    SmallOnceJoined { small: Vec<(String, usize)>, needed: usize },
    #[error(
        "None of the candidate genes is among the features, which have names like “{example}”. Check the list, or add an annotation file."
    )]
    NoCandidates { example: String },
    #[error(
        "{0} has no published protocol. Use the held-out protocol, or choose a method from a paper."
    )]
    NotPublished(&'static str),
    #[error(
        "{name} compares every pair of samples, so it takes at most {MOST_PAIRED_SAMPLES} and not {samples}. Choose another, or use a subset of the samples."
    )]
    TooManyPairs { name: &'static str, samples: usize },
    #[error("{0} takes one outcome. Choose Multi-label CFS, or study the outcomes one at a time.")]
    SingleLabelMethod(&'static str),
    #[error("{name} predicts only classes{qualifier}. For the time to an event or a number, choose from: {}. Or make classes, with a horizon or a threshold.", able.join(", "))]
    ClassMethod { name: &'static str, qualifier: &'static str, able: Vec<&'static str> },
    #[error(
        "{0} applies only to classes. Leave it out, or make classes with a horizon or a threshold."
    )]
    NeedsClasses(&'static str),
    #[error(
        "Only {events} of {patients} patients had the event in “{column}”, and predicting its time needs at least {needed} who did, and one for each fold. Check which levels are events, or add patients or longer follow-up."
    )]
    FewEvents { column: String, events: usize, patients: usize, needed: usize },
    #[error(
        "Only {patients} patients have a value of “{column}”, and predicting a number needs at least {needed}, and one for each fold. Add patients, or choose another outcome."
    )]
    FewNumbers { column: String, patients: usize, needed: usize },
    #[error(
        "“{0}” is the same in all the chosen samples. Choose another outcome, or more samples."
    )]
    ConstantNumber(String),
    #[error("{0} applies to a single outcome. Leave it out, or study the outcomes one at a time.")]
    NeedsOneOutcome(&'static str),
    #[error(
        "Samples times outcomes times repeats come to {predictions} predictions, and at most {most} can be kept. Use fewer repeats or outcomes."
    )]
    TooManyPredictions { predictions: u64, most: u64 },
}

fn list_sizes(classes: &[(String, usize)]) -> String {
    classes
        .iter()
        .map(|(name, patients)| format!("“{name}” has {patients}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn remedy(feasible_folds: Option<usize>) -> String {
    match feasible_folds {
        Some(folds) => format!("Use {folds} folds, or leave out or merge small classes."),
        None => "Leave out or merge small classes, or add patients.".into(),
    }
}
