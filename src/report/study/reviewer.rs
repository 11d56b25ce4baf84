//! What a statistical reviewer asks for: calibration, a decision curve, subgroups and the equation.

use super::{class_names, signature_labels};
use crate::measure::{Estimate, Measure, RiskAccuracy};
use crate::pipeline::Link;
use crate::report::chart::{Axis, Ink, Line, Plot, Row, RowChart, WIDE};
use crate::report::number::{counted, decimal, listed, significant, two_places};
use crate::report::performance::estimate_cell;
use crate::report::{Cell, Figure, Section, Table};
use crate::study::{Findings, Results, Subgroup};

pub(super) fn probabilities(results: &Results) -> Option<Section> {
    let (risk, positive) = (results.probabilities.as_ref()?, *class_names(results).get(1)?);
    let cell = |it: Option<Estimate>| {
        it.map_or(Cell::text("Cannot be estimated"), |it| estimate_cell(it, two_places))
    };
    let brier = format!(
        "The mean squared error of the probabilities. Giving everyone the prevalence scores {}, and lower is better.",
        decimal(risk.brier_of_prevalence(), 3)
    );
    let rows = [
        (
            "Calibration slope",
            cell(risk.calibration_slope),
            "Ideally 1. Below that the probabilities are too extreme, and above it too cautious.",
        ),
        (
            "Calibration intercept",
            cell(risk.calibration_intercept),
            "Ideally 0. Below that the probabilities are too high on average, and above it too low.",
        ),
        ("Brier score", Cell::decimal(risk.brier, 3), &brier),
    ];
    let rows =
        rows.map(|(name, value, meaning)| vec![Cell::text(name), value, Cell::text(meaning)]);
    let table = Table::new("calibration-measures", "Calibration in numbers", ["Measure", "Held out (95% interval)", "How to read it"], rows)
        .caption("The slope and the intercept come from a logistic regression of the outcome on the predicted log odds, with the slope held at 1 for the intercept. Neither slope nor interval exists where the classes are parted completely.");
    let explanation = format!(
        "Whether the probability of “{positive}” can be taken at face value, and whether acting on it would help."
    );
    let section =
        Section::folded("probabilities", "Calibration and clinical usefulness", explanation);
    Some(section.with(table).with(decision_curve(risk)))
}

fn decision_curve(risk: &RiskAccuracy) -> Figure {
    // Far below zero a strategy is simply harmful, and its line would flatten the others.
    let floor = -0.25 * risk.prevalence;
    let line = |name: &str, ink, benefit: &dyn Fn(f64, f64) -> f64| {
        let points = risk.decision_curve.iter().map(|&(at, own)| (at, benefit(at, own)));
        Line::new(name, ink, points.take_while(|point| point.1 >= floor).collect())
    };
    let mut lines = vec![
        line("Act on the signature", Ink::ACCENT, &|_, own| own),
        line("Act on everyone", Ink::Series(1), &|at, _| risk.benefit_of_treating_all(at)),
        line("Act on nobody", Ink::Muted, &|_, _| 0.0),
    ];
    lines.retain(|line| !line.points.is_empty());
    let axes = Plot::new(
        Axis::percent("Threshold probability").including([0.0, 1.0]),
        Axis::number("Net benefit"),
    );
    let caption = "Choose the probability above which you would act. The signature is useful there if its line is the highest. Net benefit is true positives for each patient, less false positives weighted by the odds of the threshold. It holds for patients with this study's prevalence, and a line ends where it falls well below zero.";
    let alt = "Net benefit against the threshold, for the signature, for acting on everyone and for acting on nobody.";
    Plot { width: WIDE, lines, ..axes }.draw().figure(
        "decision-curve",
        "Decision curve",
        caption,
        alt,
    )
}

pub(super) fn subgroups(results: &Results) -> Option<Section> {
    let overall = results.performance.as_ref().filter(|_| !results.subgroups.is_empty())?;
    let (measure, _): (Measure, _) = overall.ranking();
    let name = |it: &Subgroup| {
        format!("{}: {} ({})", it.variable, it.level, counted(it.patients, "patient"))
    };
    let row = |label, it, ink| Row::estimate(label, it, ink, measure.writer());
    let own = |it: &Subgroup| {
        Some(row(name(it), *it.performance.as_ref()?.measures.get(&measure)?, Ink::Muted))
    };
    let rows = [row("Everyone".into(), overall[measure], Ink::ACCENT)]
        .into_iter()
        .chain(results.subgroups.iter().filter_map(own));
    let chart = RowChart {
        width: WIDE,
        guide: Some(overall[measure].estimate),
        ..RowChart::new(measure.axis().including([1.0]), rows)
    };
    let small: Vec<String> =
        results.subgroups.iter().filter(|it| it.performance.is_none()).map(name).collect();
    let mut caption = "The same held-out predictions, with 95% intervals. A measurement is split at its median. Small subgroups differ by chance, so look for an interval that misses the dashed line.".to_owned();
    if !small.is_empty() {
        caption += &format!(" Too small or too one-sided to measure: {}.", listed(&small, 12));
    }
    let figure = chart.intervals("subgroups", "Performance by subgroup", caption);
    let explanation = "Whether the signature does as well at each level of the clinical variables.";
    Some(Section::folded("subgroups", "Subgroups", explanation).with(figure))
}

pub(super) fn equation(findings: &Findings) -> Option<Section> {
    let (results, pipeline) = (&findings.results, &findings.pipeline);
    let (predictor, classes) = (&pipeline.predictor, class_names(results));
    let equations =
        Some(predictor.equations()).filter(|it| !it.is_empty() && !predictor.scaling.is_empty())?;
    let (headings, rule): (Vec<String>, String) = match &predictor.link {
        Link::Survival(hazard) => (
            vec!["Coefficient".into()],
            format!(
                "The sum is the risk score. The probability of no event by a follow-up time of {} is {} raised to the power exp({} × risk score). The model file has the baseline for every other time.",
                format_args!(
                    "{}{}",
                    significant(hazard.horizon),
                    if results.plan.question.follow_up.as_ref().is_some_and(|it| it.unit.is_some())
                    {
                        " years"
                    } else {
                        ""
                    }
                ),
                decimal(hazard.survival(0.0, hazard.horizon), 4),
                decimal(hazard.slope, 4)
            ),
        ),
        Link::Number(_) => (vec!["Coefficient".into()], "The sum is the predicted number.".into()),
        _ => (
            classes.iter().skip(1).map(|class| format!("Coefficient for {class}")).collect(),
            format!(
                "The sum is the log odds of that class against “{}”. Its probability is exp(sum), divided by one plus the total of exp(sum) over the coefficient columns.",
                classes.first()?
            ),
        ),
    };
    let clinical = pipeline.clinical.iter().map(|it| match &it.level {
        Some(level) => format!("{} is {level} (1 or 0)", it.column),
        None => it.column.clone(),
    });
    let number = |value: f64| Cell::decimal(value, 5);
    let row = |name: String, values: Vec<f64>, mean: Cell| -> Vec<Cell> {
        let values = values.into_iter().map(number).take(headings.len());
        [Cell::text(name)].into_iter().chain(values).chain([mean]).collect()
    };
    let mut rows = vec![row(
        "Intercept".into(),
        equations.iter().map(|it| it.intercept).collect(),
        Cell::empty(),
    )];
    let inputs = signature_labels(results).into_iter().chain(clinical).zip(&predictor.scaling);
    for (at, (name, scaling)) in inputs.enumerate() {
        rows.push(row(
            name,
            equations.iter().map(|it| it.coefficients[at]).collect(),
            number(scaling.mean.into()),
        ));
    }
    let headings = ["Term".to_owned()]
        .into_iter()
        .chain(headings.iter().cloned())
        .chain(["Value if missing".into()]);
    let caption = format!(
        "Multiply each prepared value by its coefficient, and add them to the intercept. {rule} The values must be prepared as described under the data."
    );
    let table = Table::new("equation", "Coefficients", headings, rows).caption(caption);
    Some(
        Section::folded(
            "equation",
            "The model's equation",
            "The final model, written out so that others can apply it.",
        )
        .with(table),
    )
}
