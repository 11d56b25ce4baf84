//! What a plan must meet for the time to an event, or for a number.

use super::{Plan, Protocol, Results, StudyError};
use crate::catalogue::METHODS;
use crate::classify::CLASSIFIERS;
use crate::cohort::{Response, Target};
use crate::methods::{Recipe, Weighting};

/// With fewer events, or fewer patients with a number, neither genes nor measures mean anything.
const FEWEST: usize = 10;

impl Plan {
    pub(super) fn check_continuous(
        &self,
        target: &Target,
        response: &Response,
    ) -> Result<(), StudyError> {
        if self.protocol == Protocol::Published {
            return Err(StudyError::NeedsClasses("The published protocol"));
        } else if self.prevalence.is_some() {
            return Err(StudyError::NeedsClasses("A prevalence"));
        }
        let (needed, column) = (FEWEST.max(self.folds), self.question.outcome().name.clone());
        let (patients, upper) =
            (target.labels.design.by_patient().len(), target.labels.patient_counts()[1]);
        match response {
            Response::Times { .. } if upper < needed => {
                Err(StudyError::FewEvents { column, events: upper, patients, needed })
            }
            Response::Numbers(_) if patients < needed => {
                Err(StudyError::FewNumbers { column, patients, needed })
            }
            Response::Numbers(_) if upper == 0 => Err(StudyError::ConstantNumber(column)),
            _ => Ok(()),
        }
    }
}

pub(super) fn check_method(recipe: &Recipe) -> Result<(), StudyError> {
    if recipe.selector.continuous().is_none() {
        let able = METHODS.iter().filter(|method| method.takes_continuous());
        let name = recipe.method.name;
        let qualifier = if recipe.method.takes_continuous() { " with these settings" } else { "" };
        Err(StudyError::ClassMethod { name, qualifier, able: able.map(|it| it.id).collect() })
    } else if recipe.request().classifier.as_deref() != Some(recipe.method.classifier) {
        Err(StudyError::NeedsClasses("A choice of classifier"))
    } else {
        Ok(())
    }
}

impl Results {
    /// None if the plan names no classifier that this version knows.
    pub(crate) fn weighting(&self) -> Option<Weighting> {
        let asked = self.plan.request.classifier.as_deref()?;
        let choice = CLASSIFIERS.iter().find(|choice| choice.id == asked)?;
        Some(Weighting::new(self.data.kind, choice.classifier))
    }
}
