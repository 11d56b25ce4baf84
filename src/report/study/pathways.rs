//! The pathways that guided a search.

use crate::knowledge;
use crate::papers::Details;
use crate::papers::pathway_ga::{PathwayRow, PathwayTable};
use crate::report::number::{count, counted, listed};
use crate::report::terms::{PATHWAY, Term};
use crate::report::{Block, Cell, Section, Table, Text, Tone};
use crate::study::Results;
use crate::text;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const RANKING_ACCURACY: Term = Term::new(
    "ranking accuracy",
    "The cross-validated accuracy of a classifier on all of a pathway's genes or, for survival and numbers, the share of pairs of patients that they put in the right order. It serves to rank pathways; the best of so many is flattered by luck.",
);
const DERIVED_ANNOTATION: Term = Term::new(
    "derived annotation",
    "Keywords are sought in a pathway's name and in phrases derived from the annotation of its genes, not in the database's own description. For your own gene sets they are sought in the description column.",
);

pub(super) fn section(results: &Results) -> Option<Section> {
    let Details::Pathways(ranking) = &results.paper.details else { return None };
    let collection = knowledge::collection(&ranking.collection).ok()?;
    let explanation = text![
        format!("Of the features, {} belong to a ", count(ranking.features)),
        PATHWAY,
        ". The search favoured the chosen pathways, so finding the signature's genes in them is no evidence for those pathways. This ranking is from all the samples; each fold made its own.",
    ];
    let section = Section::open("pathways", "Pathways that guided the search", explanation)
        .with(reach(ranking, results))
        .with(ranks(ranking, collection.name, results))
        .with_all((!ranking.keywords.is_empty()).then(|| keyword_matches(ranking)));
    Some(section.with(Block::notice(Tone::Neutral, collection.credit)))
}

/// The pathways are a preference, so a signature may well lie outside them.
fn reach(ranking: &PathwayTable, results: &Results) -> Text {
    let chosen = || ranking.rows.iter().filter(|pathway| pathway.chosen);
    let genes = results.signature.iter().map(|gene| &gene.feature.id);
    let held = genes.filter(|id| chosen().any(|pathway| pathway.signature.contains(id))).count();
    let all = counted(results.signature.len(), "gene");
    text![
        Text::strong(format!("The chosen pathways hold {held} of the signature's {all}.")),
        (held == 0).then_some(
            " Other genes predicted the outcome better. To bar those that are in no pathway, tick “Only genes with a pathway” in the options."
        ),
    ]
}

fn name(pathway: &PathwayRow) -> Text {
    let id = (pathway.id != pathway.name).then(|| format!(" ({})", pathway.id));
    let name = if pathway.chosen { Text::strong(&pathway.name) } else { text![&pathway.name] };
    name.then(id)
}

fn ranks(ranking: &PathwayTable, collection: &str, results: &Results) -> Table {
    let held = |pathway: &PathwayRow| {
        let genes = results.signature.iter().map(|gene| &gene.feature);
        let held = genes.filter(|gene| pathway.signature.contains(&gene.id));
        Vec::from_iter(held.map(|gene| gene.name())).join(", ")
    };
    let has_keywords = !ranking.keywords.is_empty();
    let mut rows: Vec<_> = ranking.rows.iter().enumerate().collect();
    rows.sort_by_key(|(_, pathway)| !pathway.chosen);
    Table::over(rows)
        .column("Rank", |(rank, _)| rank + 1)
        .column("Pathway", |(_, it)| name(it))
        .column("Chosen", |(_, it)| it.chosen.then_some("Yes"))
        .column("Features", |(_, it)| it.features)
        .column(RANKING_ACCURACY.capitalised(), |(_, it)| Cell::percent(it.accuracy))
        .column("Keywords", |(_, it)| has_keywords.then(|| Cell::from(it.hits.len())))
        .column("Signature genes", |(_, it)| held(it))
        .table("pathways", format!("Pathways ({collection})"))
        .caption("The chosen pathways come first, then the others by rank.")
        .printing(15)
        .without_empty_columns()
}

fn keyword_matches(ranking: &PathwayTable) -> Table {
    let phrases = |pathway: &PathwayRow| {
        let mut by_phrase = BTreeMap::<&str, Vec<&str>>::new();
        pathway
            .hits
            .iter()
            .for_each(|hit| by_phrase.entry(&hit.phrase).or_default().push(&hit.keyword));
        let phrases =
            by_phrase.iter().map(|(phrase, words)| format!("“{phrase}” ({})", words.join(", ")));
        Vec::from_iter(phrases).join("; ")
    };
    let mut rows: Vec<_> = ranking.rows.iter().filter(|pathway| !pathway.hits.is_empty()).collect();
    rows.sort_by_key(|pathway| Reverse(pathway.hits.len()));
    let none = rows.is_empty().then_some(" None was found.");
    Table::over(rows)
        .column("Pathway", name)
        .column("Keywords", |it| it.hits.len())
        .column(text!["Phrases of its ", DERIVED_ANNOTATION], phrases)
        .table("keyword-matches", "Where the keywords were found")
        .caption(text![format!("The keywords were {}.", listed(&ranking.keywords, 40)), none])
        .printing(8)
}
