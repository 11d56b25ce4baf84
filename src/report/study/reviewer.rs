//! What a statistical reviewer asks for: calibration, a decision curve, subgroups and the equation.

use super::{class_names, continuous, signature_labels};
use crate::measure::{Estimate, RiskAccuracy};
use crate::pipeline::Link;
use crate::report::chart::{Axis, Ink, Line, Plot, RowChart, WIDE};
use crate::report::number::{counted, decimal, listed, significant, two_places};
use crate::report::{Cell, Figure, Section, Table};
use crate::study::{Findings, Results, Subgroup};

pub(super) fn probabilities(results: &Results) -> Option<Section> {
    let (risk, positive) = (results.probabilities.as_ref()?, *class_names(results).get(1)?);
    let cell = |it: Option<Estimate>| {
        it.map_or("Cannot be estimated".into(), |it| Cell::estimate(it, two_places))
    };
    let brier = format!(
        "The mean squared error of the probabilities. Giving everyone the prevalence scores {}, and lower is better.",
        decimal(risk.prevalence * (1.0 - risk.prevalence), 3)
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
    let table = Table::over(rows)
        .column("Measure", |(name, ..)| name)
        .column("Held out (95% interval)", |(_, value, _)| value)
        .column("How to read it", |(.., meaning)| meaning)
        .table("calibration-measures", "Calibration in numbers")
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
    let (measure, _) = overall.ranking();
    let name = |it: &Subgroup| {
        format!("{}: {} ({})", it.variable, it.level, counted(it.patients, "patient"))
    };
    let own = |it: &Subgroup| {
        Some((name(it), *it.performance.as_ref()?.measures.get(&measure)?, Ink::Muted))
    };
    let everyone = [("Everyone".into(), overall[measure], Ink::ACCENT)];
    let rows = everyone.into_iter().chain(results.subgroups.iter().filter_map(own));
    let guide = Some(overall[measure].estimate);
    let chart = RowChart { width: WIDE, guide, ..overall.forest(measure, rows) };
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
                significant(hazard.horizon)
                    + if continuous::clock(results).has_unit { " years" } else { "" },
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
    let names = signature_labels(results).into_iter().chain(clinical).take(predictor.scaling.len());
    let inputs = names.enumerate().map(|(input, name)| (name, Some(input)));
    let table = Table::over([("Intercept".into(), None)].into_iter().chain(inputs))
        .column("Term", |(name, _)| name)
        .columns(headings.iter().take(equations.len()), |(_, input), class| {
            number(input.map_or(equations[class].intercept, |it| equations[class].coefficients[it]))
        })
        .column("Value if missing", |(_, input)| {
            Some(number(predictor.scaling[input?].mean.into()))
        });
    let caption = format!(
        "Multiply each prepared value by its coefficient, and add them to the intercept. {rule} The values must be prepared as described under the data."
    );
    let table = table.table("equation", "Coefficients").caption(caption);
    Some(
        Section::folded(
            "equation",
            "The model's equation",
            "The final model, written out so that others can apply it.",
        )
        .with(table),
    )
}
