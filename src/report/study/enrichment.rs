//! What the signature's genes are, and the gene sets that they share or follow.

use super::{class_names, each_gene, is_negative};
use crate::cohort::OutcomeKind;
use crate::enrich::{CollectionResult, Gsea, GseaRow, PERMUTATIONS, SET_SIZES};
use crate::knowledge::{Collection, collection};
use crate::report::chart::{Axis, Guide, Ink, Line, Plot};
use crate::report::number::{count, counted, decimal, listed, p_value};
use crate::report::terms::Term;
use crate::report::{Block, Cell, Figure, Section, Table, Text, Tone};
use crate::study::{Findings, Results};
use crate::text;
use crate::validate::Compared;

const FDR: Term = Term::new(
    "FDR",
    "False discovery rate: the share of the sets at least this strong that are expected to be luck. Unlike p, it allows for the number of sets tested.",
);
const OVER_REPRESENTED: Term = Term::new(
    "over-represented",
    "Holding more of the signature's genes than a random draw from the measured genes would (hypergeometric test).",
);
const GSEA: Term = Term::new(
    "GSEA",
    "Gene set enrichment analysis: ranks all other genes by how closely they follow the signature's score, and asks whether a set's genes gather at one end.",
);
const NES: Term = Term::new(
    "NES",
    "Normalised enrichment score: how strongly the set gathers at one end of the ranking, where 1 or −1 is typical of chance.",
);
const LEADING_EDGE: Term = Term::new("leading edge", "The set's genes that account for its score.");

const NAMES_LISTED: usize = 4;
const ROWS_PRINTED: usize = 8;

/// Genes that are no finding are given no story.
fn worth_explaining(findings: &Findings) -> Option<&Results> {
    Some(&findings.results)
        .filter(|results| !results.signature.is_empty() && !is_negative(findings))
}

pub(super) fn genes(findings: &Findings) -> Option<Section> {
    let results = worth_explaining(findings)?;
    let notes = &results.enrichment.genes;
    notes.iter().find(|note| note.full_name.is_some() || !note.pathways.is_empty())?;
    let (classes, has_direction) = (class_names(results), results.data.kind != OutcomeKind::Labels);
    let table = each_gene(results)
        .column("Full name", |gene| notes.get(gene)?.full_name.as_ref())
        .column("Highest in", |gene| {
            has_direction.then_some(classes[results.signature[gene].highest_in])
        })
        .column("Pathways", |gene| Some(notes.get(gene)?.pathways.join("; ")))
        .table("gene-meanings", "Names and pathways");
    let explanation = "A gene can mark a class without causing it, and many others might have stood in its place.";
    let caption = "Pathways come from the first collection below that has any for the gene, the most specific first.";
    Some(
        Section::folded("meaning", "What the genes are", explanation)
            .with(table.caption(caption).without_empty_columns()),
    )
}

pub(super) fn enrichment(findings: &Findings) -> Option<Section> {
    let results = worth_explaining(findings)?;
    let each = results.enrichment.collections.iter().filter_map(|it| in_collection(it, results));
    let blocks = Some(each.flatten().collect::<Vec<_>>()).filter(|blocks| !blocks.is_empty())?;
    let explanation = "Whether known sets of genes hold more of the signature, or follow its score more closely, than chance would have it.";
    Some(Section::folded("enrichment", "Enrichment", explanation).with_all(blocks))
}

fn in_collection(enrichment: &CollectionResult, results: &Results) -> Option<Vec<Block>> {
    let Collection { id, name, credit } = collection(&enrichment.collection).ok()?;
    let (over, gsea) = (&enrichment.over_representation, &enrichment.gsea);
    let passing = format!(
        ", {} of {} passed its customary bar (FDR below 25%).",
        gsea.tally.corrected,
        counted(gsea.tested, "test")
    );
    let finding: Text = match over.tested {
        0 => "None of its sets holds two of the measured genes. If they are not recognised, add an annotation file.".into(),
        tested => text![
            format!("Of {}, {} ", counted(tested, "set"), are(over.tally.corrected)),
            OVER_REPRESENTED,
            " in the signature (",
            FDR,
            " below 5%).",
            (gsea.tested > 0).then(|| text![" In ", GSEA, &passing]),
        ],
    };
    let circular = enrichment.circular.then(|| {
        let warning = format!("The method was guided by {name}, so finding its sets here is circular: it is no evidence for the signature. Look at another collection.");
        Block::notice(Tone::Caution, warning)
    });
    let classes = class_names(results);
    // A curve for a set that failed the bar would look like a finding.
    let passed = gsea.rows.iter().filter(|row| row.fdr < Gsea::FDR);
    let plotted = passed.filter(|row| !row.walk.is_empty()).enumerate();
    let plots = plotted.map(|(place, row)| {
        running_sum(&format!("gsea-{id}-{}", place + 1), row, gsea.ranked, &classes)
    });
    let mut blocks = vec![Block::from(text![Text::strong(format!("{name}. ")), finding])];
    blocks.extend(circular);
    blocks.extend(over_represented(enrichment).map(Block::from));
    blocks.extend(followers(enrichment, &classes).map(Block::from));
    blocks.extend(plots.map(Block::from).chain([Text::from(*credit).into()]));
    Some(blocks)
}

pub(super) fn are(number: usize) -> String {
    match number {
        0 => "none is".into(),
        1 => "1 is".into(),
        _ => format!("{} are", count(number)),
    }
}

fn over_represented(
    CollectionResult { collection, over_representation: over, .. }: &CollectionResult,
) -> Option<Table> {
    let caption = format!(
        "The strongest sets with two or more of the signature's {}, against a background of {} measured genes.",
        counted(over.signature, "recognised gene"),
        count(over.background),
    );
    Table::over(&over.rows)
        .column("Set", |it| &it.name)
        .column("ID", |it| (it.id != it.name).then_some(&it.id))
        .column("Measured genes", |it| it.size)
        .column("In the signature", |it| it.genes.join(", "))
        .column("p", |it| Cell::number(it.p_value, p_value))
        .column(FDR, |it| Cell::number(it.fdr, p_value))
        .table(&format!("over-representation-{collection}"), "Sets that the genes share")
        .caption(caption)
        .printing(ROWS_PRINTED)
        .without_empty_columns()
        .unless_empty()
}

fn direction(row: &GseaRow, classes: &[&str]) -> String {
    format!("{} in {}", if row.score > 0.0 { "Higher" } else { "Lower" }, classes[row.class])
}

fn followers(
    CollectionResult { collection, gsea, .. }: &CollectionResult,
    classes: &[&str],
) -> Option<Table> {
    let caption = format!(
        "The strongest sets of {} to {} genes, against {PERMUTATIONS} shuffles of the patients. The signature's own genes are left out of the ranking. The whole leading edges are in result.json.",
        SET_SIZES.start(),
        SET_SIZES.end(),
    );
    Table::over(&gsea.rows)
        .column("Set", |it| &it.name)
        .column("Direction", |it| direction(it, classes))
        .column("Genes", |it| it.size)
        .column(NES, |it| Cell::decimal(it.normalised, 2))
        .column("p", |it| Cell::number(it.p_value, p_value))
        .column(FDR, |it| Cell::number(it.fdr, p_value))
        .column(LEADING_EDGE.capitalised(), |it| listed(&it.leading_edge, NAMES_LISTED))
        .table(&format!("gsea-{collection}"), "Sets that follow the signature's score")
        .caption(caption)
        .printing(ROWS_PRINTED)
        .unless_empty()
}

fn running_sum(name: &str, row: &GseaRow, ranked: usize, classes: &[&str]) -> Figure {
    let steps =
        row.walk.iter().flat_map(|&(rank, sums)| sums.map(|sum| (f64::from(rank), f64::from(sum))));
    let points = [(0.0, 0.0)].into_iter().chain(steps).chain([(ranked as f64, 0.0)]).collect();
    let x = Axis::whole(format!("Genes, from highest to lowest in {}", classes[row.class]));
    let mut plot = Plot::new(x, Axis::number("Running sum"));
    plot.height = 200.0;
    plot.guides.push(Guide::Horizontal(0.0));
    plot.lines.push(Line::new("", if row.score > 0.0 { Ink::HIGH } else { Ink::LOW }, points));
    plot.rug = row.walk.iter().map(|&(rank, _)| rank.into()).collect();
    let summary = format!(
        "{}: NES {}, FDR {}.",
        direction(row, classes),
        decimal(row.normalised, 2),
        p_value(row.fdr)
    );
    let caption = text![
        &summary,
        " The sum rises at each of the set's genes, marked below, and falls at every other."
    ];
    plot.draw().figure(
        name,
        &row.name,
        caption,
        format!("The running sum of {}. {summary}", row.name),
    )
}

/// How many sets each compared method's signature is enriched in.
pub(super) fn counts(methods: &[Compared]) -> Option<Table> {
    let mut rows = vec![];
    for (method, number) in methods.iter().zip(1..) {
        rows.extend(method.enriched.iter().map(|it| (format!("{number}. {}", method.name), it)));
    }
    rows.sort_by_key(|(_, counts)| &counts.collection);
    Table::over(rows)
        .column("Collection", |(_, it)| {
            let name = collection(&it.collection).map_or("", |collection| collection.name);
            format!("{name}{}", if it.circular { " (circular)" } else { "" })
        })
        .column("Method", |(method, _)| method)
        .column(text![OVER_REPRESENTED.capitalised(), ", p < 0.05"], |(_, it)| it.over_represented.nominal)
        .column(text![FDR, " < 5%"], |(_, it)| it.over_represented.corrected)
        .column(text![GSEA, ", p < 0.05"], |(_, it)| it.gsea.nominal)
        .column(text![FDR, " < 25%"], |(_, it)| it.gsea.corrected)
        .table("enriched-sets", "Enriched gene sets")
        .caption("Counts by p alone include lucky sets. “Circular” marks a collection that guided the method, where enrichment is no evidence.")
        .unless_empty()
}
