//! Whether the genes add anything to the clinical variables.

use super::validation::baseline_name;
use crate::cohort::OutcomeKind;
use crate::report::number::{counted, listed, significant};
use crate::report::performance::{beside, key_figure, range};
use crate::report::terms::{HELD_OUT, INTERVAL, Term};
use crate::report::{Block, Section, Text, Tone};
use crate::study::{AddedValue, MissingValues, Results};
use crate::text;
use crate::validate::BaselineKind;

const PAIRED_GAIN: Term = Term::new(
    "paired gain",
    "How much better the clinical variables do with the genes' score than without it, in the same held-out patients.",
);

/// For the verdict.
pub(super) fn summary(results: &Results) -> Option<Text> {
    let (AddedValue { gain, .. }, measure) =
        (results.added_value.as_ref()?, results.performance.as_ref()?.headline().0);
    let (variables, write) = (listed(&results.plan.clinical, 4), measure.writer());
    let lead = match results.added_value.as_ref()?.is_shown() {
        true => format!("The genes add to {variables}."),
        false => format!("The genes were not shown to add anything to {variables}."),
    };
    Some(text![
        Text::strong(lead),
        " The ",
        PAIRED_GAIN,
        format!(" in {} is {} (", measure.name(), write(gain.estimate)),
        INTERVAL,
        format!(" {}).", range(*gain, write)),
    ])
}

pub(super) fn section(results: &Results) -> Option<Section> {
    let (added, genes) = (results.added_value.as_ref()?, results.performance.as_ref()?);
    let (measure, variables) = (genes.headline().0, listed(&results.plan.clinical, 12));
    let of_kind = |kind| {
        results
            .baselines
            .iter()
            .find(|it| it.kind == kind)
            .map(|it| (baseline_name(kind).to_owned(), &it.performance))
    };
    let alone =
        if results.plan.preparation.adjust { "Adjusted genes alone" } else { "The genes alone" };
    let rows = [
        of_kind(BaselineKind::ClinicalWithSignature)?,
        of_kind(BaselineKind::Clinical)?,
        (alone.into(), genes),
    ];
    let caption = text![
        measure.with_its_interval(),
        ", on the same folds. These intervals may overlap even where the paired gain is clear."
    ];
    let effect = match results.data.kind {
        OutcomeKind::Classes | OutcomeKind::Labels => "Adjusted odds ratio",
        OutcomeKind::Survival => "Adjusted hazard ratio",
        OutcomeKind::Number => "Adjusted change",
    };
    let gain = key_figure(
        text![PAIRED_GAIN.capitalised(), " in ", measure.name()],
        added.gain,
        measure.writer(),
    );
    let effect = added
        .adjusted_effect
        .map(|it| key_figure(format!("{effect}, per SD of the score").into(), it, significant));
    let explanation = text![
        format!("A model of {variables} is compared with one that also has the genes' score, in "),
        HELD_OUT,
        " patients.",
        results.plan.preparation.adjust.then_some(" The genes were chosen for what these variables do not explain, and the saved model includes the variables."),
    ];
    let section = Section::open("added-value", "What the genes add to the clinic", explanation);
    Some(
        section
            .with(Vec::from_iter([gain].into_iter().chain(effect)))
            .with_all(added.missing.iter().map(missing))
            .with(beside(&rows, "added-value", "With and without the genes", caption)),
    )
}

fn missing(MissingValues { column, samples, cohorts }: &MissingValues) -> Block {
    let whole =
        (!cohorts.is_empty()).then(|| format!(", among them all of {}", listed(cohorts, 6)));
    let words = format!(
        "“{column}” is missing for {}{}. A gap counts as the mean of each fold's training patients, which weakens the clinical model and can flatter the genes.",
        counted(*samples, "sample"),
        whole.unwrap_or_default(),
    );
    Block::notice(Tone::Caution, words)
}
