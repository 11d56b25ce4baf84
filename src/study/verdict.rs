//! Reads the whole result for whatever qualifies its verdict.

use super::{AddedValue, Results};
use crate::measure::{Measure, Performance};
use crate::validate::{BaselineKind, Qualification};

/// A rival does about as well if it keeps this share of the genes' lead over guessing.
const AS_WELL: f64 = 0.9;
/// Below this, most genes differ from one fold's list to the next.
const UNSTABLE: f64 = 0.4;

impl Results {
    /// Completes the verdict, once the permutation test and the technical factors have been tried.
    pub(super) fn conclude(&mut self, folds: usize) {
        self.verdict.conclude(self.performance.as_ref(), false);
        let Some(performance) = &self.performance else { return };
        let found: Vec<_> = if self.verdict.standing.is_negative() {
            [self.obstacle(performance, folds), self.better_method(performance)]
                .into_iter()
                .flatten()
                .collect()
        } else {
            let is_unstable = self.stability.as_ref().is_some_and(|it| it.nogueira < UNSTABLE);
            let others = self
                .better_method(performance)
                .into_iter()
                .chain(is_unstable.then_some(Qualification::Unstable));
            self.equal_baselines(performance).chain(others).collect()
        };
        self.verdict.qualifications.extend(found);
        self.verdict.conclude(self.performance.as_ref(), false);
    }

    /// Why no signal could have shown, however strong.
    fn obstacle(&self, performance: &Performance, folds: usize) -> Option<Qualification> {
        let is_blind =
            performance.measures.get(&Measure::Auc).is_some_and(|auc| auc.estimate == 0.5)
                && (performance.headline().1.estimate - performance.chance()).abs() < 1e-9;
        if self.work.empty_folds == folds {
            Some(Qualification::NoUsableGene)
        } else if is_blind
            && self.work.empty_folds == 0
            && self.panel_sizes.iter().all(|it| it.deviation == 0.0)
        {
            Some(Qualification::TooFewForClassifier)
        } else {
            (performance.headline().1.estimate > 0.95).then_some(Qualification::TooFewPatients)
        }
    }

    fn better_method(&self, performance: &Performance) -> Option<Qualification> {
        let comparison = self.comparison.as_ref()?;
        let (winner, own) = (&comparison.methods[comparison.winner], performance.headline().1);
        let is_better = comparison.corrected.low > performance.chance()
            && winner.performance != *performance
            && (self.verdict.standing.is_negative() || comparison.corrected.estimate > own.high);
        is_better.then(|| Qualification::BetterMethod {
            name: winner.name.clone(),
            corrected: comparison.corrected,
        })
    }

    fn equal_baselines(&self, performance: &Performance) -> impl Iterator<Item = Qualification> {
        let bar = about_as_well(performance);
        // Where the signature is most of the genes on offer, random ones are largely the same genes.
        let had_a_choice = self.data.candidates > 2 * self.signature.len();
        self.baselines.iter().filter_map(move |baseline| {
            let estimate =
                Some(baseline.performance.headline().1.estimate).filter(|&it| it >= bar)?;
            match baseline.kind {
                BaselineKind::RandomGenes if had_a_choice => {
                    Some(Qualification::RandomGenesDoAsWell { estimate })
                }
                BaselineKind::Clinical
                    if !self.added_value.as_ref().is_some_and(AddedValue::is_shown) =>
                {
                    Some(Qualification::ClinicalDoesAsWell { estimate })
                }
                _ => None,
            }
        })
    }
}

/// The least headline measure that is about as good as this one.
pub(super) fn about_as_well(performance: &Performance) -> f64 {
    performance.chance() + AS_WELL * (performance.headline().1.estimate - performance.chance())
}
