//! The best subsets of PAFS and the wrappers, and the class tree.

use super::{class_names, gene_labels};
use crate::measure::{Measure, Performance};
use crate::papers::Details;
use crate::papers::pafs::{BestSubset, BestSubsets, NodeDetails, TreeDetails};
use crate::report::chart::{Card, Ink, flow};
use crate::report::number::{counted, decimal, listed, percent, tenths_of_percent};
use crate::report::terms::{ACCURACY, AUC, HELD_OUT, MCC, Term};
use crate::report::{Block, Cell, Columns, Figure, Section, Table, Text};
use crate::select::pafs::Parameters;
use crate::study::Results;
use crate::text;

const PRINTED_SUBSETS: usize = 10;
const GENES_A_LINE: usize = 3;

const OWN_SCORE: Term = Term::new(
    "own score",
    "The inner cross-validation by which the search chose these genes. The best of thousands of such scores is high even on noise, so it says little about new patients.",
);
const PARAMETERS: Term = Term::new(
    "parameters",
    "An SVM's gamma sets how curved its boundary may be (0 means one over the number of genes), and its cost how hard it tries to fit every training sample. k is the number of neighbours that vote.",
);

/// Shown only once the held-out figure can stand beside the search's own.
pub(super) fn section(results: &Results) -> Option<Section> {
    let held_out = results.performance.as_ref()?;
    let section = match &results.paper.details {
        Details::Subsets(best) => Section::open(
            "subsets",
            "The best subsets",
            text![
                format!("Among {}, no subset had a higher ", counted(best.pool, "gene")),
                MCC,
                " than these in the search's ",
                OWN_SCORE,
                ". The first is the signature. ",
                beside(held_out),
            ],
        )
        .with(subsets("best-subsets", best)),
        Details::Tree(tree) => Section::open(
            "class-tree",
            "The class tree",
            text![
                "A sample starts at the top, and gets the class of the first question that is answered yes. ",
                beside(held_out),
            ],
        )
        .with(flow_chart(tree, &class_names(results), held_out))
        .with_all(tree_tables("tree", tree, results)),
        _ => return None,
    };
    Some(section)
}

/// The same search on raw values.
pub(super) fn as_published(results: &Results) -> Option<Section> {
    let blocks = match &results.paper.published.as_ref()?.search {
        Details::Subsets(best) => vec![subsets("published-subsets", best).into()],
        Details::Tree(tree) => tree_tables("published-tree", tree, results),
        _ => return None,
    };
    let title = "The search under the published protocol (optimistic)";
    let explanation = text![
        "It runs on the values as given, so its genes may differ from the signature's. ",
        beside(results.performance.as_ref()?)
    ];
    Some(Section::folded("published-search", title, explanation).with_all(blocks))
}

fn beside(held_out: &Performance) -> Text {
    text![
        "The figures to report are the ",
        HELD_OUT,
        " ones: an ",
        ACCURACY,
        " of ",
        Text::strong(percent(held_out[Measure::Accuracy].estimate)),
        format!(" and an MCC of {}.", decimal(held_out[Measure::Mcc].estimate, 2)),
    ]
}

fn parameters(parameters: Parameters) -> Option<String> {
    match parameters {
        Parameters::Rbf { gamma, cost } => Some(format!("SVM, gamma {gamma}, cost {cost}")),
        Parameters::Neighbours { k } => Some(format!("Nearest neighbours, k = {k}")),
        Parameters::Fixed => None,
    }
}

/// Adds each subset's genes, parameters and scores.
fn scored<'s, T: Clone>(columns: Columns<T>, subset: fn(T) -> &'s BestSubset) -> Columns<T> {
    columns
        .column("Genes", |it| gene_labels(subset(it).genes.iter()).join(", "))
        .column(PARAMETERS.capitalised(), |it| parameters(subset(it).parameters))
        .column(OWN_SCORE.worded("Own accuracy"), |it| {
            Cell::number(subset(it).merit.accuracy, tenths_of_percent)
        })
        .column(OWN_SCORE.worded("Own MCC"), |it| Cell::decimal(subset(it).merit.mcc, 3))
}

fn subsets(name: &str, best: &BestSubsets) -> Table {
    let caption = text![
        "These scores are optimistic, as is the first subset's own ",
        AUC,
        format!(" of {}.", decimal(best.auc, 3))
    ];
    scored(Table::over(&best.subsets), |it| it)
        .table(name, "Subsets with the highest score")
        .caption(caption)
        .without_empty_columns()
        .printing(PRINTED_SUBSETS)
}

fn tree_tables(name: &str, tree: &TreeDetails, results: &Results) -> Vec<Block> {
    let classes = class_names(results);
    let table = |suffix: &str, title: &str, rows: Vec<(&NodeDetails, &BestSubset)>| {
        let columns = Table::over(rows).column("Class", |(node, _)| classes[node.class]);
        scored(columns, |it| it.1).table(&format!("{name}-{suffix}"), title).without_empty_columns()
    };
    let chosen = tree.nodes.iter().map(|node| (node, node.best.chosen())).collect();
    let caption = format!(
        "What remains is “{}”. The mean of the nodes' own accuracies, {}, is not a patient's chance of the right class.",
        classes[tree.last],
        tenths_of_percent(tree.mean_accuracy()),
    );
    let nodes = table("nodes", "The nodes, in order", chosen).caption(caption);
    let ties =
        tree.nodes.iter().flat_map(|node| node.best.subsets[1..].iter().map(move |s| (node, s)));
    let ties = table("ties", "Other subsets that scored as well", ties.collect());
    let tables = [nodes, ties.printing(PRINTED_SUBSETS)].into_iter();
    tables.filter_map(Table::unless_empty).map(Block::from).collect()
}

fn flow_chart(tree: &TreeDetails, classes: &[&str], held_out: &Performance) -> Figure {
    let answer = |class: usize| {
        let found = percent(held_out.classes[class].sensitivity.estimate);
        let lines = vec![classes[class].into(), format!("Held out, {found} of these were found")];
        Card { lines, ink: Ink::Series(class) }
    };
    let step = |node: &NodeDetails| {
        let BestSubset { genes, parameters: tuned, merit } = node.best.chosen();
        let mut lines = vec![format!("Is it {}?", classes[node.class])];
        lines.extend(gene_labels(genes.iter()).chunks(GENES_A_LINE).map(|genes| genes.join(", ")));
        lines.push(format!(
            "{}own accuracy {} and MCC {} on {}",
            parameters(*tuned).map(|tuned| tuned + "; ").unwrap_or_default(),
            tenths_of_percent(merit.accuracy),
            decimal(merit.mcc, 2),
            counted(node.samples, "sample"),
        ));
        (Card { lines, ink: Ink::Faint }, answer(node.class))
    };
    let drawing = flow(&Vec::from_iter(tree.nodes.iter().map(step)), &answer(tree.last));
    let asked: Vec<&str> = tree.nodes.iter().map(|node| classes[node.class]).collect();
    let caption = text![
        "Each question shows its genes, its ",
        PARAMETERS,
        " and its optimistic ",
        OWN_SCORE,
        "."
    ];
    let alt = format!(
        "It asks in turn for {}; what remains is {}.",
        listed(&asked, 30),
        classes[tree.last]
    );
    drawing.figure("class-tree", "One class at a time", caption, alt)
}
