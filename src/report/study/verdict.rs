//! The answer in plain words.

use super::{
    class_names, continuous, is_multi_label, outcomes, qualifications, signature_labels, subject,
};
use crate::measure::Performance;
use crate::report::number::{counted, listed, p_equals};
use crate::report::terms::{HELD_OUT, PERMUTATION_TEST};
use crate::report::{Text, Tone, Verdict, checks, kept_together};
use crate::study::{Findings, Results};
use crate::text;
use crate::validate::Standing;

pub(super) fn of(findings: &Findings) -> Verdict {
    let results = &findings.results;
    let standing = results.verdict.standing;
    let mut paragraphs = qualifications::leading(results);
    let is_explained = !paragraphs.is_empty();
    paragraphs.extend(match &results.performance {
        None => vec![text![
            genes(results, "The method picked"),
            " It would pick some even from noise, so wait for the test on ",
            HELD_OUT,
            " patients.",
        ]],
        Some(_) if standing == Standing::Uninformative => vec![],
        Some(performance) if standing.is_negative() => {
            let (opening, hope) = if is_explained {
                (format!("“{}” could not {}. ", results.method.name, task(results)), "")
            } else {
                (
                    format!("These data do not show that gene expression can {}. ", task(results)),
                    " A weak signal may still exist, and could take more patients to detect.",
                )
            };
            vec![
                text![opening, score(findings, performance), chance_test(results)],
                text!["The genes that the method picked are not a finding.", hope],
            ]
        }
        Some(performance) => {
            let (opening, lead) = match standing {
                Standing::Signal | Standing::WeakSignal => ("Gene expression helps to", "The signature has"),
                Standing::Untested => ("The task is to", "The signature has"),
                _ => ("The task is to", "The candidate signature has"),
            };
            vec![
                text![format!("{opening} {}. ", task(results)), score(findings, performance), chance_test(results), outcomes::summary(results)],
                text![genes(results, lead), qualifications::of_the_genes(results), selection(results)],
                "The estimate belongs to the procedure, which chose its genes afresh in every test, and not to this final list. Confirm the list in an independent cohort.".into(),
            ]
        }
    });
    paragraphs.extend(super::cohorts::summary(results));
    paragraphs.extend(super::added_value::summary(results));
    let follow_up = super::survival::account(results);
    paragraphs.extend((!follow_up.is_empty()).then(|| follow_up.join(" ").into()));
    paragraphs.extend(kept_together(&results.data).map(Text::from));
    paragraphs.extend(results.data.cautions.iter().cloned().map(Text::from));
    paragraphs.extend(findings.checks.as_ref().and_then(checks::cautions).map(Text::from));
    let tone = match standing {
        Standing::NotYetValidated | Standing::BeingTested => Tone::Pending,
        Standing::Signal => Tone::Good,
        Standing::Untested => Tone::Neutral,
        _ => Tone::Caution,
    };
    Verdict { tone, headline: results.verdict.headline.clone(), paragraphs }
}

fn task(results: &Results) -> String {
    match class_names(results)[..] {
        _ if !results.data.kind.is_classes() => continuous::task(results),
        _ if is_multi_label(results) => format!("predict {}, taken on average", subject(results)),
        [negative, positive] => format!("tell “{positive}” from “{negative}”"),
        ref names => {
            format!("tell apart the {} classes of “{}”", names.len(), results.plan.question.outcome)
        }
    }
}

fn score(findings: &Findings, performance: &Performance) -> Text {
    text![
        "In patients that it had not seen, the method reached ",
        performance.in_words(),
        ".",
        continuous::evaluation(findings).map(|evaluation| evaluation.in_practice()),
    ]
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

fn genes(results: &Results, lead: &str) -> Text {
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
fn selection(results: &Results) -> Option<String> {
    results.comparison.as_ref().map(|comparison| {
        format!(
            " This is the result of “{}”. You tried {} analyses on these patients; if you keep the best, “{}”, report its corrected estimate of {}.",
            results.method.name,
            comparison.methods.len(),
            comparison.methods[comparison.winner].name,
            comparison.methods[0].performance.headline().0.writer()(comparison.corrected.estimate),
        )
    })
}
