//! Planning the next study: the size of a validation, and whether more training patients would help.

use super::class_names;
use crate::report::chart::{Axis, Line, Plot};
use crate::report::number::{counted, decimal, percent};
use crate::report::terms::{AUC, HELD_OUT};
use crate::report::{Anticipated, Block, Figure, Section, Text};
use crate::study::Results;
use crate::text;
use crate::validate::{LearningCurve, LearningPoint};

/// A perfect figure from few patients would call for no patients at all.
const MOST_EXPECTED: f64 = 0.95;
/// A smaller gain from doubling the patients is a curve that has levelled off.
const NOTABLE_GAIN: f64 = 0.02;

pub(super) fn section(results: &Results) -> Option<Section> {
    let mut blocks = anticipated(results).map_or(vec![], |it| validation(results, it));
    blocks.extend(results.learning_curve.iter().map(|curve| learning_curve(curve).into()));
    blocks.first()?;
    let explanation =
        "A signature is proven only in new patients, with its model locked beforehand.";
    let section = Section::open("next-study", "Planning the next study", explanation);
    Some(Section { folded: results.learning_curve.is_none(), ..section.with_all(blocks) })
}

/// Of two classes that the signature clearly tells apart.
fn anticipated(results: &Results) -> Option<Anticipated> {
    let performance = results.performance.as_ref().filter(|_| results.labels.is_empty())?;
    let [_, measures] = &performance.classes[..] else { return None };
    let expected = |share: f64| share.clamp(1.0 - MOST_EXPECTED, MOST_EXPECTED);
    (measures.auc.low > 0.5).then(|| Anticipated {
        prevalence: super::prevalence(results),
        auc: expected(measures.auc.estimate),
        sensitivity: Some(expected(measures.sensitivity.estimate)),
        specificity: Some(expected(measures.specificity.estimate)),
    })
}

fn validation(results: &Results, anticipated: Anticipated) -> Vec<Block> {
    let needs = anticipated.requirements(0.1);
    let most = needs[..3].iter().max_by_key(|need| need.patients).unwrap_or(&needs[0]);
    let summary = text![
        "To know the ",
        AUC,
        ", sensitivity and specificity to within five points, a validation needs ",
        Text::strong(counted(most.patients, "patient")),
        format!(", {} of them “{}”. ", most.events, class_names(results)[1]),
        format!("That expects the held-out figures again, up to {}", percent(MOST_EXPECTED)),
        match results.plan.prevalence {
            Some(_) => ", at the prevalence that you gave.",
            None =>
                ", and this cohort's prevalence. Give your own prevalence in the options if it differs.",
        },
    ];
    vec![summary.into(), anticipated.table().into()]
}

fn learning_curve(curve: &LearningCurve) -> Figure {
    let name = curve.measure.term().capitalised();
    let spread = |&LearningPoint { patients, estimate, deviation, .. }: &LearningPoint| {
        [patients, estimate - deviation, estimate, (estimate + deviation).min(1.0)]
    };
    let mut plot =
        Plot::new(Axis::whole("Training patients"), curve.measure.axis().including([0.5, 1.0]));
    plot.lines.push(Line::banded(curve.points.iter().map(spread)));
    let reading = match curve.gain_from_doubling() {
        None => "There are too few patients to train on half of them.".into(),
        Some(gain) if gain >= NOTABLE_GAIN => format!(
            "The last doubling of patients gained {}, so more would probably help, though by less.",
            decimal(gain, 2)
        ),
        Some(_) => format!(
            "The last doubling of patients gained less than {NOTABLE_GAIN}, so a few more would narrow the intervals but hardly improve the signature."
        ),
    };
    let caption = text![
        "The same ",
        HELD_OUT,
        " patients, scored by signatures found from fewer and fewer others. ",
        &reading,
        curve
            .points
            .iter()
            .any(|it| it.deviation > 0.0)
            .then_some(" The band is one standard deviation between repeats."),
    ];
    let alt = format!("{name} by number of training patients. {reading}");
    plot.draw().figure("learning-curve", "Learning curve", caption, alt)
}
