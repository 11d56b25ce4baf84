//! How well the procedure classified patients that it had not seen.

use super::{class_names, continuous, evaluation, is_negative, outcomes};
use crate::cohort::OutcomeKind;
use crate::measure::{Measure, Performance, Prediction};
use crate::report::number::{counted, listed, percent};
use crate::report::performance::{beside, key_figure, overall};
use crate::report::terms::HELD_OUT;
use crate::report::{Block, Cell, Figure, Section, Table, Text, Tone};
use crate::stats::summary::{argmax, mean};
use crate::study::{Findings, Results};
use crate::text;
use crate::validate::BaselineKind;

pub(super) fn headline(findings: &Findings) -> Section {
    let results = &findings.results;
    let explanation = text![
        "Every figure comes from ",
        HELD_OUT,
        " patients: ",
        super::cohorts::splits_in_words(results),
        format!(", on {}.", counted(results.data.patients, "patient")),
    ];
    let verb = if results.data.kind.is_classes() { "classifies" } else { "predicts" };
    let section =
        Section::open("performance", format!("How well it {verb} new patients"), explanation);
    if let Some(evaluation) = continuous::evaluation(findings) {
        return section.with_all(evaluation.overview()).with(baselines(results));
    }
    let Some(evaluation) = evaluation(findings) else {
        return section
            .with(Block::notice(Tone::Pending, "The test on held-out patients is running."));
    };
    let empty_folds = (results.work.empty_folds > 0).then(|| {
        let folds = counted(results.work.empty_folds, "fold");
        Block::notice(
            Tone::Caution,
            format!("In {folds} the method picked no gene, and predicted the largest class."),
        )
    });
    if results.data.kind == OutcomeKind::Labels {
        let mean = |it: Measure| {
            key_figure(text!["Mean ", it.term()], evaluation.performance[it], it.writer())
        };
        let means = vec![mean(Measure::BalancedAccuracy), mean(Measure::Auc)];
        return section
            .with(means)
            .with_all(empty_folds)
            .with(outcomes::chart(&results.labels, evaluation.performance))
            .with(baselines(results))
            .with(outcomes::table(results));
    }
    section
        .with(evaluation.key_figures())
        .with_all(empty_folds)
        .with(evaluation.roc())
        .with(baselines(results))
}

pub(super) fn measures(findings: &Findings) -> Option<Section> {
    let results = &findings.results;
    let (explanation, details): (Text, Vec<Block>) = match results.data.kind {
        OutcomeKind::Classes => (
            "Every measure with its interval, where the mistakes fall, and whether the probabilities can be taken at face value.".into(),
            evaluation(findings)?.details().into(),
        ),
        OutcomeKind::Labels => (
            "The mean over the outcomes, and how well each sample's outcomes are ranked.".into(),
            vec![outcomes::measures(results)?.into()],
        ),
        OutcomeKind::Survival | OutcomeKind::Number => {
            let evaluation = continuous::evaluation(findings)?;
            let horizon = evaluation.prognosis.map(|it| {
                let horizon = evaluation.clock.words(it.horizon);
                format!(" The horizon is {horizon}; it plays no part in choosing or weighting the genes.")
            });
            (text!["Every measure with its interval.", horizon], evaluation.details())
        }
    };
    let section = Section::folded("measures", "All measures", explanation);
    Some(section.with(overall(&contenders(results))).with_all(details))
}

pub(super) fn baseline_name(kind: BaselineKind) -> &'static str {
    match kind {
        BaselineKind::Majority => "The largest class",
        BaselineKind::RandomGenes => "Random genes",
        BaselineKind::Clinical => "Clinical variables",
        BaselineKind::ClinicalWithSignature => "Clinical and chosen genes",
    }
}

/// The method, then its baselines.
fn contenders(results: &Results) -> Vec<(String, &Performance)> {
    let name = |kind| match kind {
        BaselineKind::Majority if !results.data.kind.is_classes() => "The same for everyone",
        _ => baseline_name(kind),
    };
    let baselines = results.baselines.iter().map(move |it| (name(it.kind).into(), &it.performance));
    let own = results.performance.iter().map(|it| ("The chosen genes".into(), it));
    own.chain(baselines).collect()
}

fn baselines(results: &Results) -> Figure {
    let rows = contenders(results);
    let clinical = &results.plan.clinical;
    let caption = text![
        rows[0].1.headline().0.with_its_interval(),
        ", on the same folds. If as many random genes do about as well, the chosen ones are nothing special.",
        (!clinical.is_empty()).then(|| format!(" Clinical variables: {}.", listed(clinical, 12))),
    ];
    beside(&rows, "yardsticks", "Against simpler predictions", caption)
}

/// With no signal, a mistake says nothing about the patient.
pub(super) fn misclassified(findings: &Findings) -> Option<Section> {
    if is_negative(findings) || findings.results.data.kind != OutcomeKind::Classes {
        return None;
    }
    let (evaluation, classes) = (evaluation(findings)?, class_names(&findings.results));
    let wrong = |own: &[&Prediction]| {
        mean(own.iter().map(|it| f64::from(it.call.predicted != it.call.truth)))
    };
    let belief = |own: &[&Prediction]| {
        own.iter().map(|it| it.call.probabilities[it.call.truth]).sum::<f64>()
    };
    let mistaken_for = |own: &[&Prediction]| {
        let mistakes = own.iter().filter(|it| it.call.predicted != it.call.truth);
        let mut counts = vec![0.0; classes.len()];
        mistakes.for_each(|it| counts[it.call.predicted] += 1.0);
        classes[argmax(&counts)]
    };
    let calls = Prediction::by_sample(evaluation.predictions, findings.samples.len());
    let mut missed: Vec<_> =
        findings.samples.iter().zip(calls).filter(|(_, own)| wrong(own) > 0.0).collect();
    missed.sort_by(|(_, a), (_, b)| {
        wrong(b).total_cmp(&wrong(a)).then(belief(a).total_cmp(&belief(b)))
    });

    let share = percent(missed.len() as f64 / findings.samples.len() as f64);
    let table = Table::over(&missed)
        .column("Sample", |(sample, _)| &sample.name)
        .column("Recorded class", |(sample, _)| classes[sample.class])
        .column("Mistaken for", |(_, own)| mistaken_for(own))
        .column("Share of tests wrong", |(_, own)| Cell::percent(wrong(own)))
        .column("Mean probability of its class", |(_, own)| {
            Cell::percent(belief(own) / own.len() as f64)
        })
        .table("misclassified", "Most often misclassified")
        .caption(format!(
            "Misclassified at least once: {} ({share}).",
            counted(missed.len(), "sample")
        ))
        .printing(15);
    let explanation = "A sample that is always misclassified may be mislabelled, of poor quality, or simply unusual. Check its records, but do not drop it for being misclassified: that would flatter the result.";
    let block = if missed.is_empty() {
        text!["No sample was misclassified in any test."].into()
    } else {
        Block::from(table)
    };
    Some(Section::folded("misclassified", "Patients that it gets wrong", explanation).with(block))
}
