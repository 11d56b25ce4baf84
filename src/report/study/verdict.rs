//! The answer in plain words.

use super::{class_names, continuous, event, outcomes, qualifications, signature_labels, subject};
use crate::cohort::OutcomeKind;
use crate::report::number::{counted, listed, p_equals};
use crate::report::terms::{HELD_OUT, PERMUTATION_TEST};
use crate::report::{Summary, Text, Tone, Verdict};
use crate::study::{Findings, Results};
use crate::text;
use crate::validate::Standing;

pub(super) fn of(results: &Results, summary: &Summary) -> Verdict {
    let tone = match results.verdict.standing {
        Standing::NotYetValidated | Standing::BeingTested => Tone::Pending,
        Standing::Signal => Tone::Good,
        Standing::Untested => Tone::Neutral,
        _ => Tone::Caution,
    };
    Verdict { tone, headline: results.verdict.headline.clone(), paragraphs: summary.paragraphs() }
}

/// How well it did, and whether that could be chance.
pub(super) fn answer(findings: &Findings) -> Option<Text> {
    let results = &findings.results;
    let (performance, task) = (results.performance.as_ref()?, task(results));
    let opening = match results.verdict.standing {
        Standing::Uninformative => return None,
        Standing::Signal | Standing::WeakSignal => format!("Gene expression helps to {task}. "),
        standing if !standing.is_negative() => format!("The task is to {task}. "),
        _ if is_explained(results) => format!("“{}” could not {task}. ", results.method.name),
        _ => format!("These data do not show that gene expression can {task}. "),
    };
    let each_outcome =
        (!results.verdict.standing.is_negative()).then(|| outcomes::summary(results));
    let score =
        text!["In patients that it had not seen, the method reached ", performance.in_words(), "."];
    let in_practice = continuous::evaluation(findings).map(|evaluation| evaluation.in_practice());
    Some(text![opening, score, in_practice, chance_test(results), each_outcome])
}

/// The list, where it may be presented as a finding.
pub(super) fn genes(results: &Results) -> Option<Text> {
    let of_the_genes = qualifications::of_the_genes(results);
    Some(match results.verdict.standing {
        Standing::Uninformative => return None,
        Standing::NotYetValidated => text![
            list(results, "The method picked"),
            " It would pick some even from noise, so wait for the test on ",
            HELD_OUT,
            " patients.",
        ],
        Standing::NoSignal | Standing::Doubtful => text![
            "The genes that the method picked are not a finding.",
            (!is_explained(results)).then_some(
                " A weak signal may still exist, and could take more patients to detect."
            ),
        ],
        Standing::BeingTested | Standing::Confounded => {
            text![list(results, "The candidate signature has"), of_the_genes]
        }
        _ => text![list(results, "The signature has"), of_the_genes],
    })
}

/// Whether something other than the data accounts for a negative answer.
fn is_explained(results: &Results) -> bool {
    !qualifications::leading(results).is_empty()
}

/// What the genes are to do, after "to".
pub(super) fn task(results: &Results) -> String {
    match (results.data.kind, &results.data.follow_up, &class_names(results)[..]) {
        (OutcomeKind::Survival, Some(account), _) => {
            let unnamed = || format!("the event in “{}”", account.status);
            format!("predict the time to {}", event::name(account).unwrap_or_else(unnamed))
        }
        (OutcomeKind::Survival | OutcomeKind::Number, ..) => {
            format!("predict {}", subject(results))
        }
        (OutcomeKind::Labels, ..) => format!("predict {}, taken on average", subject(results)),
        (_, follow_up, [negative, positive]) => {
            let event = follow_up.as_ref().map(|account| match event::name(account) {
                Some(event) => format!(", where the event is {event}"),
                None => format!(", as recorded in “{}”", account.status),
            });
            format!("tell “{positive}” from “{negative}”{}", event.unwrap_or_default())
        }
        (.., names) => format!("tell apart the {} classes of {}", names.len(), subject(results)),
    }
}

fn chance_test(results: &Results) -> Text {
    let verdict = &results.verdict;
    let test = |words: &str, conflict: &str| {
        let p = verdict.p_value.map(|p| format!(", {}", p_equals(p)));
        text![format!(" {words} ("), PERMUTATION_TEST, p, ").", conflict.to_owned()]
    };
    let is_clear = results.performance.as_ref().is_some_and(|it| it.beats_chance());
    match verdict.signal {
        Some(true) if is_clear => test("Chance is an unlikely explanation", ""),
        Some(true) => test(
            "Shuffled outcomes rarely did as well",
            " The interval still reaches down to guessing: the genes are probably related to the outcome, but these patients are too few to show that they predict it usefully.",
        ),
        Some(false) => test(
            "Shuffled outcomes did as well too often to rule out chance",
            if is_clear {
                " That test counts for more than the interval, which allows less for luck in the choice of genes."
            } else {
                ""
            },
        ),
        None if verdict.standing == Standing::BeingTested => {
            text![" The ", PERMUTATION_TEST, " is still running."]
        }
        None if results.plan.permutations == 0 => text![" The ", PERMUTATION_TEST, " was skipped."],
        None => text![" The ", PERMUTATION_TEST, " had too few permutations to decide."],
    }
}

fn list(results: &Results, lead: &str) -> Text {
    match signature_labels(results) {
        labels if labels.is_empty() => {
            "On all the samples together, the method picked no gene.".into()
        }
        labels => text![
            format!("{lead} {}: ", counted(labels.len(), "gene")),
            Text::strong(listed(&labels, 12)),
            "."
        ],
    }
}

/// Keeping the best of several analyses is selection too.
pub(super) fn selection(results: &Results) -> Option<String> {
    results.comparison.as_ref().map(|comparison| {
        format!(
            "This is the result of “{}”. You tried {} analyses on these patients; if you keep the best, “{}”, report its corrected estimate of {}.",
            results.method.name,
            comparison.methods.len(),
            comparison.methods[comparison.winner].name,
            comparison.methods[0].performance.headline().0.writer()(comparison.corrected.estimate),
        )
    })
}
