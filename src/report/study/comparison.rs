//! Several methods on the same patients.

use super::{enrichment, gene_labels};
use crate::measure::Measure;
use crate::report::chart::{Axis, Dot, Ink, Matrix, Plot, Scatter};
use crate::report::number::{listed, two_places};
use crate::report::performance::{estimate_cell, key_figure};
use crate::report::terms::{BIAS_CORRECTED, INTERVAL, NOGUEIRA};
use crate::report::{Cell, Figure, KeyFigure, Section, Table, Text};
use crate::stats::summary::ratio;
use crate::study::Results;
use crate::text;
use crate::validate::{Compared, Comparison};

pub(super) fn section(results: &Results) -> Option<Section> {
    let Comparison { methods, winner, corrected } = results.comparison.as_ref()?;
    let best = &methods[*winner];
    let (measure, highest) = best.performance.headline();
    let figures = vec![
        KeyFigure {
            label: format!("Highest {}", measure.name()).into(),
            value: measure.writer()(highest.estimate),
            detail: best.name.clone(),
        },
        key_figure(
            text!["Its ", BIAS_CORRECTED, ", the figure to report"],
            *corrected,
            measure.writer(),
        ),
    ];
    let explanation = "Every analysis that was run on these samples and this outcome, whatever its folds or seed. Picking the best of them is itself a choice that luck can flatter.";
    let section = Section {
        folded: results.plan.compare.is_empty(),
        ..Section::open("comparison", "Methods compared", explanation)
    };
    Some(
        section
            .with(figures)
            .with(best_genes(best))
            .with(table(methods))
            .with(accuracy_against_stability(methods))
            .with(overlap(methods))
            .with_all(enrichment::counts(methods)),
    )
}

fn best_genes(best: &Compared) -> Text {
    let genes = listed(&gene_labels(best.signature.iter()), 30);
    let genes = if genes.is_empty() { "no gene".into() } else { genes };
    text!["The best was ", Text::strong(&best.name), ", which picked ", genes, "."]
}

/// What the figures call a method: its number, and its name without the classifier.
fn tag((place, method): (usize, &Compared)) -> String {
    let name = method.name.split_once(" with ").map_or(&*method.name, |(name, _)| name);
    format!("{}. {name}", place + 1)
}

fn table(methods: &[Compared]) -> Table {
    let measures = match methods[0].performance.headline().0 {
        Measure::CIndex => [Measure::CIndex, Measure::TimeAuc, Measure::Brier],
        Measure::R2 => [Measure::R2, Measure::Spearman, Measure::Mae],
        _ => [Measure::BalancedAccuracy, Measure::Auc, Measure::Mcc],
    };
    let [first, second, third] = measures.map(|measure| measure.term().capitalised());
    let headings: [Text; 7] = [
        "No.".into(),
        "Method".into(),
        first,
        second,
        third,
        NOGUEIRA.capitalised(),
        "Genes".into(),
    ];
    let row = |(place, method): (usize, &Compared)| {
        let cell = |measure: Measure| estimate_cell(method.performance[measure], measure.writer());
        vec![
            Cell::count(place + 1),
            Cell::text(&method.name),
            cell(measures[0]),
            cell(measures[1]),
            Cell::number(method.performance[measures[2]].estimate, measures[2].writer()),
            Cell::number(method.stability.nogueira, two_places),
            Cell::count(method.signature.len()),
        ]
    };
    Table::new("comparison", "On the same patients", headings, methods.iter().enumerate().map(row))
        .caption(text!["In brackets: the ", INTERVAL, "."])
}

fn accuracy_against_stability(methods: &[Compared]) -> Figure {
    let dot = |(place, method): (usize, &Compared)| Dot {
        at: (method.stability.nogueira, method.performance.headline().1.estimate),
        label: tag((place, method)),
        tooltip: method.name.clone(),
    };
    let (measure, _) = methods[0].performance.headline();
    let mut plot = Plot::new(
        Axis::number("Stability").including([0.0, 1.0]),
        measure.axis().including([0.9, 1.0]),
    );
    plot.scatters.push(Scatter {
        name: String::new(),
        ink: Ink::ACCENT,
        dots: methods.iter().enumerate().map(dot).collect(),
    });
    let caption = "Numbered as in the table. The top right is best: accurate, with genes that do not depend on the patients drawn.";
    plot.draw().figure(
        "accuracy-against-stability",
        "Accuracy against stability",
        caption,
        format!("Each method's {} against its stability, as in the table.", measure.name()),
    )
}

fn overlap(methods: &[Compared]) -> Figure {
    let cell = |a: &Compared, b: &Compared| {
        let shared = a.signature.iter().filter(|gene| b.signature.contains(gene)).count();
        (shared.to_string(), ratio(shared as f64, a.signature.len().min(b.signature.len()) as f64))
    };
    let matrix = Matrix {
        names: methods.iter().enumerate().map(tag).collect(),
        row_title: String::new(),
        column_title: String::new(),
        cells: methods.iter().map(|a| methods.iter().map(|b| cell(a, b)).collect()).collect(),
    };
    let caption = "How many genes each pair of final lists has in common. The diagonal is each list's own size.";
    matrix.draw().figure(
        "gene-overlap",
        "Gene overlap",
        caption,
        "The number of genes that each pair of methods shares.",
    )
}
