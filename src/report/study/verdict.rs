//! The answer in plain words.

use super::{class_names, evaluation, is_multi_label, outcomes, signature_labels, subject};
use crate::measure::Performance;
use crate::report::number::{counted, listed, p_value, percent};
use crate::report::performance::{Evaluation, range};
use crate::report::terms::{BALANCED_ACCURACY, HELD_OUT, INTERVAL, PERMUTATION_TEST};
use crate::report::{Text, Tone, Verdict};
use crate::study::{Findings, Results};
use crate::text;

/// Below this, most genes differ from one fold's list to the next.
const UNSTABLE: f64 = 0.4;

/// How far the genes can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Standing {
    NotYetValidated,
    BeingTested,
    Signal,
    /// It beats shuffled outcomes, yet its interval reaches down to guessing.
    WeakSignal,
    NoSignal,
    /// No permutation test decided, and the interval is clear of guessing.
    Untested,
    /// No permutation test decided, and the interval reaches down to guessing.
    Doubtful,
}

impl Standing {
    pub fn of(findings: &Findings) -> Self {
        let results = &findings.results;
        let testing = !findings.complete && results.plan.permutations > 0;
        Self::judge(results.performance.as_ref(), results.verdict.signal, testing)
    }

    pub fn judge(performance: Option<&Performance>, signal: Option<bool>, testing: bool) -> Self {
        let Some(performance) = performance else { return Self::NotYetValidated };
        let clear = performance.balanced_accuracy.low > 1.0 / performance.classes.len() as f64;
        match signal {
            Some(true) if clear => Self::Signal,
            Some(true) => Self::WeakSignal,
            Some(false) => Self::NoSignal,
            None if testing => Self::BeingTested,
            None if clear => Self::Untested,
            None => Self::Doubtful,
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::NotYetValidated => "Genes chosen, not yet tested",
            Self::BeingTested => "Checking whether this could be chance",
            Self::Signal => "There is a signal",
            Self::WeakSignal => "There is a signal, but it may be too weak to use",
            Self::NoSignal => "No reliable signal",
            Self::Untested => "Validated, but not tested against shuffled outcomes",
            Self::Doubtful => "Not clearly better than guessing",
        }
    }

    /// Whether the genes must not be presented as a finding.
    pub fn is_negative(self) -> bool {
        matches!(self, Self::NoSignal | Self::Doubtful)
    }

    fn tone(self) -> Tone {
        match self {
            Self::NotYetValidated | Self::BeingTested => Tone::Pending,
            Self::Signal => Tone::Good,
            Self::Untested => Tone::Neutral,
            Self::WeakSignal | Self::NoSignal | Self::Doubtful => Tone::Caution,
        }
    }
}

pub(super) fn of(findings: &Findings) -> Verdict {
    let (standing, results) = (Standing::of(findings), &findings.results);
    let paragraphs = match evaluation(findings) {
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
    let balanced = evaluation.performance.balanced_accuracy;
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
        let p = results.verdict.p_value.map(|p| match p_value(p) {
            written if written.starts_with('<') => format!(", p {written}"),
            written => format!(", p = {written}"),
        });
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
            " You tried {} analyses on these patients; if you keep the best, report its corrected estimate of {}.",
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
