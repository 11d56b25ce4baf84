//! Kaplan-Meier curves of the held-out predicted groups.

use super::class_names;
use crate::cohort::FollowUpAccount;
use crate::report::continuous::{Clock, by_time, kaplan_meier};
use crate::report::number::{counted, decimal, p_value};
use crate::report::terms::{HELD_OUT, PERMUTATION_TEST, Term};
use crate::report::{Block, Section, Text, Tone};
use crate::study::Results;
use crate::text;
use crate::validate::Survival;

const LOG_RANK: Term = Term::new(
    "log-rank test",
    "Asks whether two survival curves differ by more than chance, over the whole follow-up.",
);

pub(super) fn section(results: &Results) -> Option<Section> {
    let (survival, follow_up) =
        (results.survival.as_ref()?, results.plan.question.follow_up.as_ref()?);
    let names: Vec<String> =
        class_names(results).iter().map(|class| format!("Predicted: {class}")).collect();
    let patients = survival.curves.iter().flat_map(|curve| curve.first()).map(|step| step.at_risk);
    let explanation = text![
        format!(
            "Each of {} appears once, in the group that most of their ",
            counted(patients.sum(), "patient")
        ),
        HELD_OUT,
        " predictions gave them.",
        (results.data.censored_early > 0).then_some(
            " That includes those last seen before the horizon, whom no model was trained on."
        ),
    ];
    let clock = Clock::new(Some(follow_up));
    let caution = "This is about prognosis. Without a comparable untreated group, it cannot show who benefits from a treatment.";
    let section = Section::open("survival", "Survival by predicted group", explanation)
        .with(test(survival))
        .with(kaplan_meier(&names, &survival.curves, follow_up.horizon, clock, Text::default()))
        .with_all(by_time(&names, &survival.curves, follow_up.horizon, clock));
    Some(section.with(Block::notice(Tone::Neutral, caution)))
}

fn test(survival: &Survival) -> Text {
    let Some(test) = survival.log_rank else {
        return "The groups cannot be compared: no event happened while both had patients.".into();
    };
    text![
        "The ",
        LOG_RANK,
        format!(" gives χ² = {}, with a p-value of ", decimal(test.chi_square, 2)),
        Text::strong(p_value(test.p_value)),
        ". Groups from cross-validation are not independent, so this p-value tends to be too small, and the verdict rests on the ",
        PERMUTATION_TEST,
        ".",
    ]
}

/// What counted as the event, the unit, and who was left out.
pub(super) fn account(results: &Results) -> Vec<String> {
    results.data.follow_up.iter().flat_map(FollowUpAccount::sentences).collect()
}
