//! The first screen of a result, which stands alone: the question, the answer and the next step.

use super::{added_value, cohorts, qualifications, survival, verdict};
use crate::report::{KeyFigure, Summary, Text, checks, kept_together};
use crate::study::{Findings, Results, TransferFinding};
use crate::text;
use crate::validate::{Qualification, Standing};

pub(super) fn of(findings: &Findings, figures: Vec<KeyFigure>) -> Summary {
    let results = &findings.results;
    let standing = results.verdict.standing;
    let points = [
        ("Other cohorts", cohorts::summary(results)),
        ("Added value", added_value::summary(results)),
        ("Genes", verdict::genes(results)),
        ("Next step", next_step(results).map(Text::from)),
    ];
    let has_estimate = results.performance.is_some() && !standing.is_negative();
    let procedure = "The estimate belongs to the procedure, which chose its genes afresh in every test, and not to this final list.";
    let notes = [
        Some(survival::account(results).join(" ")).filter(|account| !account.is_empty()),
        kept_together(&results.data),
        findings.checks.as_ref().and_then(checks::cautions),
        verdict::selection(results).filter(|_| has_estimate),
        has_estimate.then(|| procedure.into()),
    ];
    let notes = results.data.cautions.iter().cloned().chain(notes.into_iter().flatten());
    Summary {
        question: format!("Can gene expression {}?", verdict::task(results)),
        answer: [qualifications::leading(results), Vec::from_iter(verdict::answer(findings))]
            .concat(),
        figures: if standing == Standing::Uninformative { vec![] } else { figures },
        points: points
            .into_iter()
            .filter_map(|(topic, text)| Some((topic.into(), text?)))
            .collect(),
        notes: notes.map(|note| text![note]).collect(),
    }
}

/// The one thing to do with this result, unless the answer has already said it.
fn next_step(results: &Results) -> Option<&'static str> {
    let is_outdone = |it: &Qualification| matches!(it, Qualification::BetterMethod { .. });
    let transfer = results.transfer.as_ref().map(|transfer| transfer.finding);
    Some(match results.verdict.standing {
        Standing::NotYetValidated | Standing::BeingTested | Standing::Uninformative => return None,
        Standing::NoSignal | Standing::Doubtful
            if results.verdict.qualifications.iter().any(is_outdone) =>
        {
            "Run the better method as the main one, to test it against shuffled outcomes and get its model."
        }
        Standing::NoSignal | Standing::Doubtful => {
            "Add patients or another cohort, or limit the candidates to genes that you had reason to suspect beforehand."
        }
        Standing::Confounded => {
            "Test the genes on samples in which that does not follow the outcome, such as a subset in which every batch has every kind of patient."
        }
        Standing::Untested => "Run it again with the permutation test, before relying on it.",
        Standing::WeakSignal => "Add patients, or another cohort, before spending on an assay.",
        Standing::Signal => match transfer {
            Some(TransferFinding::Transfers) => {
                "Save the model, and test it unchanged on new patients, measured as they would be in practice."
            }
            Some(TransferFinding::NotShown) => {
                "Look at the result in each cohort, to see where it fails."
            }
            _ => {
                "Confirm the list in an independent cohort: save the model, and score that cohort with it."
            }
        },
    })
}
