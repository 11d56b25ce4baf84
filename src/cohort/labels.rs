//! What is to be predicted of each sample: any kind of outcome, and classes as the first kind.

use super::Design;
use super::design::pick;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Fewer patients than this in a class leave no spread to learn.
pub(crate) const FEWEST_PATIENTS: usize = 3;

/// The known outcome of some samples, with their design. It is all that splits and shuffles need.
pub trait Outcome: Clone + Send + Sync {
    fn design(&self) -> &Design;

    /// The outcomes of the `donors`, given in turn to the samples of `design`.
    fn reassigned(&self, donors: &[usize], design: Design) -> Self;

    /// Whether two samples have the very same outcome.
    fn agree(&self, a: usize, b: usize) -> bool;

    /// The groups that folds spread evenly, such as the patients with and without an event.
    fn strata(&self) -> Cow<'_, Labels>;

    /// Whether a sample is in the same stratum whichever samples are beside it.
    fn has_fixed_strata(&self) -> bool {
        true
    }

    /// Whether predictions can be measured among these samples alone.
    fn varies_among(&self, samples: &[usize]) -> bool {
        differ(&self.subset(samples))
    }

    /// The samples of each cohort within which the outcome varies.
    fn informative_cohorts(&self) -> Vec<Vec<usize>> {
        let mut cohorts = self.design().by_cohort();
        cohorts.retain(|samples| self.varies_among(samples));
        cohorts
    }

    fn is_enough_to_learn_from(&self) -> bool {
        let strata = self.strata();
        strata
            .each_outcome()
            .flat_map(|it| it.patient_counts())
            .all(|count| count >= FEWEST_PATIENTS)
    }

    fn with_design(&self, design: Design) -> Self {
        self.reassigned(&Vec::from_iter(0..design.samples()), design)
    }

    fn subset(&self, samples: &[usize]) -> Self {
        self.reassigned(samples, self.design().subset(samples))
    }
}

/// Whether at least two samples differ from any majority.
pub(super) fn differ(outcome: &impl Outcome) -> bool {
    let samples = 0..outcome.design().samples();
    let differing = |first| samples.clone().filter(|&it| !outcome.agree(first, it)).count();
    // If all but one agree, one of the first two is among them.
    samples.clone().take(2).all(|first| differing(first) >= 2)
}

/// Each sample's class, in one outcome or in several of two classes each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub class_count: usize,
    /// By outcome, then by sample.
    pub outcomes: Vec<Vec<usize>>,
    pub design: Design,
}

impl Outcome for Labels {
    fn design(&self) -> &Design {
        &self.design
    }

    fn reassigned(&self, donors: &[usize], design: Design) -> Self {
        let outcomes = self.outcomes.iter().map(|classes| pick(classes, donors)).collect();
        Self { class_count: self.class_count, outcomes, design }
    }

    fn agree(&self, a: usize, b: usize) -> bool {
        self.outcomes.iter().all(|classes| classes[a] == classes[b])
    }

    fn strata(&self) -> Cow<'_, Labels> {
        Cow::Borrowed(self)
    }
}

impl Labels {
    pub fn new(classes: Vec<usize>, class_count: usize, design: Design) -> Self {
        Self { class_count, outcomes: vec![classes], design }
    }

    /// Labels of samples that each come from another patient.
    pub fn independent(classes: Vec<usize>, class_count: usize) -> Self {
        let design = Design::independent(classes.len());
        Self::new(classes, class_count, design)
    }

    /// Each sample's class in the first or only outcome.
    #[inline]
    pub fn classes(&self) -> &[usize] {
        &self.outcomes[0]
    }

    pub fn samples(&self) -> usize {
        self.design.samples()
    }

    /// Samples in each class.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.class_count];
        self.classes().iter().for_each(|&class| counts[class] += 1);
        counts
    }

    /// Patients with a sample in each class.
    pub fn patient_counts(&self) -> Vec<usize> {
        let patients = self.design.by_patient();
        let has = |samples: &[usize], class| samples.iter().any(|&s| self.classes()[s] == class);
        let count = |class| patients.iter().filter(|samples| has(samples, class)).count();
        (0..self.class_count).map(count).collect()
    }

    pub(crate) fn each_outcome(&self) -> impl Iterator<Item = Self> {
        let alone = |classes| Self::new(classes, self.class_count, self.design.clone());
        self.outcomes.iter().cloned().map(alone)
    }

    /// Which samples have each label of a multi-label method: the positive class of each of
    /// several outcomes, or each class of a single one.
    pub(crate) fn indicators(&self) -> Vec<Vec<bool>> {
        let members = |classes: &[usize], class| classes.iter().map(|&c| c == class).collect();
        match &self.outcomes[..] {
            [classes] => (0..self.class_count).map(|class| members(classes, class)).collect(),
            several => several.iter().map(|classes| members(classes, 1)).collect(),
        }
    }
}
