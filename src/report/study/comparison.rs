//! Several methods on the same patients.

use super::{enrichment, gene_labels};
use crate::measure::Measure;
use crate::report::chart::{Axis, Dot, Ink, Plot, matrix};
use crate::report::number::{listed, two_places};
use crate::report::performance::key_figure;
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
        KeyFigure::new(
            format!("Highest {}", measure.name()),
            measure.writer()(highest.estimate),
            &best.name,
        ),
        key_figure(
            text!["Its ", BIAS_CORRECTED, ", the figure to report"],
            *corrected,
            measure.writer(),
        ),
    ];
    let genes = listed(&gene_labels(best.signature.iter()), 30);
    let genes = if genes.is_empty() { "no gene".into() } else { genes };
    let explanation = "Every analysis that was run on these samples and this outcome, whatever its folds or seed. Picking the best of them is itself a choice that luck can flatter.";
    let section = Section {
        folded: results.plan.compare.is_empty(),
        ..Section::open("comparison", "Methods compared", explanation)
    };
    Some(
        section
            .with(figures)
            .with(text!["The best was ", Text::strong(&best.name), ", which picked ", genes, "."])
            .with(table(methods))
            .with(accuracy_against_stability(methods))
            .with(overlap(methods))
            .with_all(enrichment::counts(methods)),
    )
}

/// What the figures call a method: its number, and its name without the classifier.
fn tag((place, method): (usize, &Compared)) -> String {
    let name = method.name.split_once(" with ").map_or(&*method.name, |(name, _)| name);
    format!("{}. {name}", place + 1)
}

fn table(methods: &[Compared]) -> Table {
    let [first, second, third] = match methods[0].performance.headline().0 {
        Measure::CIndex => [Measure::CIndex, Measure::TimeAuc, Measure::Brier],
        Measure::R2 => [Measure::R2, Measure::Spearman, Measure::Mae],
        _ => [Measure::BalancedAccuracy, Measure::Auc, Measure::Mcc],
    };
    Table::over(methods.iter().zip(1usize..))
        .column("No.", |(_, number)| number)
        .column("Method", |(it, _)| &it.name)
        .measures(&[first, second], |(it, _)| Some(&it.performance))
        .column(third.term().capitalised(), |(it, _)| {
            Cell::number(it.performance[third].estimate, third.writer())
        })
        .column(NOGUEIRA.capitalised(), |(it, _)| Cell::number(it.stability.nogueira, two_places))
        .column("Genes", |(it, _)| it.signature.len())
        .table("comparison", "On the same patients")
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
    plot.scatter("", Ink::ACCENT, methods.iter().enumerate().map(dot));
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
    let tags: Vec<String> = methods.iter().enumerate().map(tag).collect();
    let cells: Vec<_> =
        methods.iter().map(|a| methods.iter().map(|b| cell(a, b)).collect()).collect();
    let caption = "How many genes each pair of final lists has in common. The diagonal is each list's own size.";
    matrix(&tags, &cells, ["", ""]).figure(
        "gene-overlap",
        "Gene overlap",
        caption,
        "The number of genes that each pair of methods shares.",
    )
}
