//! Terms of art, each explained once.

use super::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    word: &'static str,
    meaning: &'static str,
}

impl Term {
    pub(crate) const fn new(word: &'static str, meaning: &'static str) -> Self {
        Self { word, meaning }
    }

    /// The same explanation under other words.
    pub(crate) fn worded(self, text: impl Into<String>) -> Text {
        Text(vec![Span::Term { text: text.into(), meaning: self.meaning.into() }])
    }

    pub(crate) fn capitalised(self) -> Text {
        let mut letters = self.word.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        self.worded(first.into_iter().chain(letters).collect::<String>())
    }
}

impl From<Term> for Text {
    fn from(term: Term) -> Self {
        term.worded(term.word)
    }
}

pub(crate) const ACCURACY: Term = Term::new(
    "accuracy",
    "The share of samples classified correctly. It flatters a model when one class is much larger than the others.",
);
pub(crate) const BALANCED_ACCURACY: Term = Term::new(
    "balanced accuracy",
    "The share classified correctly within each class, averaged over the classes, so that a rare class counts as much as a common one.",
);
pub(crate) const AUC: Term = Term::new(
    "AUC",
    "Area under the ROC curve: the chance that a member of a class scores higher for it than a non-member. 0.5 is a coin toss and 1 is perfect. With several classes it is their average.",
);
pub(crate) const MCC: Term = Term::new(
    "MCC",
    "Matthews correlation between the predicted and the true classes: 0 is guessing and 1 is perfect.",
);
pub(crate) const SENSITIVITY: Term =
    Term::new("sensitivity", "Of the samples that belong to a class, the share assigned to it.");
pub(crate) const SPECIFICITY: Term = Term::new(
    "specificity",
    "Of the samples that do not belong to a class, the share not assigned to it.",
);
pub(crate) const INDETERMINATE: Term = Term::new(
    "indeterminate zone",
    "The scores near the threshold, for which the test gives no answer. Such a patient needs another test.",
);
pub(crate) const PPV: Term = Term::new(
    "positive predictive value",
    "Of the samples assigned to a class, the share that truly belong to it. It falls as the class gets rarer.",
);
pub(crate) const NPV: Term = Term::new(
    "negative predictive value",
    "Of the samples not assigned to a class, the share that truly do not belong to it.",
);
pub(crate) const PREVALENCE: Term =
    Term::new("prevalence", "How common a class is among the patients who are tested.");
pub(crate) const INTERVAL: Term = Term::new(
    "95% interval",
    "The range in which the true figure plausibly lies, given the number of patients. It does not allow for another hospital, platform or population.",
);
pub(crate) const HELD_OUT: Term = Term::new(
    "held-out",
    "Measured on patients who were set aside while the genes were chosen and the model was fitted, so that they stand in for new patients.",
);
pub(crate) const FOLD: Term = Term::new(
    "fold",
    "One round of cross-validation: some patients are set aside, the whole analysis runs on the others, and those set aside are then classified.",
);
pub(crate) const PERMUTATION_TEST: Term = Term::new(
    "permutation test",
    "The whole analysis is repeated with the outcomes shuffled among the patients. The p-value estimates how often shuffled outcomes do as well as the real ones; 0.05 or less counts as a signal.",
);
pub(crate) const NOGUEIRA: Term = Term::new(
    "stability",
    "Nogueira's index of how alike the gene lists are when different patients are left out: 1 is always the same genes, and 0 is no more alike than random lists.",
);
pub(crate) const ROBUSTNESS: Term = Term::new(
    "robustness",
    "The mean selection frequency of the genes that were chosen in more than 5% of the folds.",
);
pub(crate) const FREQUENCY: Term = Term::new(
    "selection frequency",
    "The share of folds in which a gene was chosen. Each fold chooses afresh, from a different part of the patients.",
);
pub(crate) const SUBSTITUTE: Term = Term::new(
    "substitute",
    "A gene outside the signature whose values closely follow one inside it. It might serve in its place, after the model is fitted and validated again.",
);
pub(crate) const CALIBRATION: Term = Term::new(
    "calibration",
    "Whether probabilities mean what they say: of the samples given 80%, about 80% should belong to the class.",
);
pub(crate) const PUBLISHED: Term = Term::new(
    "published protocol",
    "The evaluation that the method's paper used. The patients who test the model also help to choose its genes, so it is optimistic. It serves only to compare with the paper.",
);
pub(crate) const BIAS_CORRECTED: Term = Term::new(
    "bias-corrected estimate",
    "The best of several runs is partly the luckiest. This estimate picks the winner on resampled patients and scores it on the others, which removes that luck.",
);
pub(crate) const PATHWAY: Term =
    Term::new("pathway", "A curated set of genes that take part in one biological process.");
