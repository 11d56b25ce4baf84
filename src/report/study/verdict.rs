//! The answer in plain words.

use super::{
    Standing, class_names, evaluation, is_multi_label, outcomes, signature_labels, subject,
};
use crate::measure::Measure;
use crate::report::number::{counted, listed, p_equals, percent};
use crate::report::performance::{Evaluation, range};
use crate::report::terms::{BALANCED_ACCURACY, HELD_OUT, INTERVAL, PERMUTATION_TEST};
use crate::report::{Text, Verdict, checks, kept_together};
use crate::study::{Findings, Results};
use crate::text;

/// Below this, most genes differ from one fold's list to the next.
const UNSTABLE: f64 = 0.4;

pub(super) fn of(findings: &Findings) -> Verdict {
    let (standing, results) = (Standing::of(findings), &findings.results);
    let mut paragraphs = match evaluation(findings) {
        None => vec![text![
            genes(results, "The method picked"),
            " It would pick some even from noise, so wait for the test on ",
            HELD_OUT,
            " patients.",
        ]],
        Some(evaluation) if standing.is_negative() => vec![
            text![
                format!("These data do not show that gene expression can {}. ", task(results)),
                score(&evaluation),
                chance_test(results, standing),
            ],
            "The genes that the method picked are not a finding. A weak signal may still exist, and could take more patients to detect.".into(),
        ],
        Some(evaluation) => {
            let opening = match standing {
                Standing::Signal | Standing::WeakSignal => format!("Gene expression helps to {}. ", task(results)),
                _ => format!("The task is to {}. ", task(results)),
            };
            let lead = if standing == Standing::BeingTested { "The candidate signature has" } else { "The signature has" };
            vec![
                text![opening, score(&evaluation), chance_test(results, standing), outcomes::summary(results)],
                text![genes(results, lead), cautions(results)],
                "The estimate belongs to the procedure, which chose its genes afresh in every test, and not to this final list. Confirm the list in an independent cohort.".into(),
            ]
        }
    };
    let follow_up = super::survival::account(results);
    paragraphs.extend((!follow_up.is_empty()).then(|| follow_up.join(" ").into()));
    paragraphs.extend(kept_together(&results.data).map(Text::from));
    let concerns = findings.checks.as_ref().and_then(checks::concerns);
    paragraphs
        .extend(concerns.map(|topics| {
            text![format!("The checks of the data raise a caution about {topics}.")]
        }));
    Verdict { tone: standing.tone(), headline: standing.headline().into(), paragraphs }
}

fn task(results: &Results) -> String {
    match class_names(results)[..] {
        _ if is_multi_label(results) => format!("predict {}, taken on average", subject(results)),
        [negative, positive] => format!("tell “{positive}” from “{negative}”"),
        ref names => {
            format!("tell apart the {} classes of “{}”", names.len(), results.plan.question.outcome)
        }
    }
}

fn score(evaluation: &Evaluation) -> Text {
    let balanced = evaluation.performance[Measure::BalancedAccuracy];
    text![
        "In patients that it had not seen, the method reached a ",
        BALANCED_ACCURACY,
        " of ",
        Text::strong(percent(balanced.estimate)),
        " (",
        INTERVAL,
        format!(
            " {}), where guessing gives {}.",
            range(balanced, percent),
            percent(evaluation.chance())
        ),
    ]
}

fn chance_test(results: &Results, standing: Standing) -> Text {
    let test = |words: &str| {
        let p = results.verdict.p_value.map(|p| format!(", {}", p_equals(p)));
        text![format!(" {words} ("), PERMUTATION_TEST, p, ")."]
    };
    match standing {
        Standing::Signal | Standing::WeakSignal => test("Chance is an unlikely explanation"),
        Standing::NoSignal => test("Shuffled outcomes did as well too often to rule out chance"),
        Standing::BeingTested | Standing::NotYetValidated => {
            text![" The ", PERMUTATION_TEST, " is still running."]
        }
        _ if results.plan.permutations == 0 => text![" The ", PERMUTATION_TEST, " was skipped."],
        _ => text![" The ", PERMUTATION_TEST, " had too few permutations to decide."],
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

fn cautions(results: &Results) -> Text {
    let unstable =
        results.stability.as_ref().is_some_and(|stability| stability.nogueira < UNSTABLE);
    let compared = results.comparison.as_ref().map(|comparison| {
        format!(
            " This is the result of “{}”. You tried {} analyses on these patients; if you keep the best, report its corrected estimate of {}.",
            results.method.name,
            comparison.methods.len(),
            percent(comparison.corrected.estimate),
        )
    });
    text![
        unstable
            .then_some(" The list is unstable: other patients would give largely different genes."),
        compared
    ]
}
