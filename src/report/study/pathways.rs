//! The pathways that guided a search.

use crate::knowledge::{self, KeywordHit};
use crate::methods::{Details, PathwayRow};
use crate::report::number::{counted, listed};
use crate::report::terms::{PATHWAY, Term};
use crate::report::{Block, Cell, Section, Table, Text, Tone};
use crate::study::Results;
use crate::text;

const RANKING_ACCURACY: Term = Term::new(
    "ranking accuracy",
    "The cross-validated accuracy of a classifier on all of a pathway's genes. It serves to rank pathways; the best of so many is flattered by luck.",
);
const DERIVED_ANNOTATION: Term = Term::new(
    "derived annotation",
    "Keywords are sought in a pathway's name and in phrases derived from the annotation of its genes, not in the database's own description. For your own gene sets they are sought in the description column.",
);

pub(super) fn section(results: &Results) -> Option<Section> {
    let Details::Pathways(ranking) = &results.details else { return None };
    let collection = knowledge::collection(&ranking.collection).ok()?;
    let headings: [Text; 9] = [
        "Rank".into(),
        "ID".into(),
        "Pathway".into(),
        "Chosen".into(),
        "Features".into(),
        RANKING_ACCURACY.capitalised(),
        "Keywords".into(),
        text!["Matches in ", DERIVED_ANNOTATION],
        "Signature genes".into(),
    ];
    let row = |&(rank, pathway): &(usize, &PathwayRow)| {
        let phrase = |KeywordHit { keyword, phrase }: &KeywordHit| format!("{keyword}: “{phrase}”");
        let held =
            results.signature.iter().filter(|gene| pathway.signature.contains(&gene.feature.id));
        vec![
            Cell::count(rank + 1),
            Cell::text((pathway.id != pathway.name).then_some(&pathway.id)),
            Cell::text(if pathway.chosen {
                Text::strong(&pathway.name)
            } else {
                text![&pathway.name]
            }),
            Cell::text(pathway.chosen.then_some("Yes")),
            Cell::count(pathway.features),
            Cell::percent(pathway.accuracy),
            if ranking.keywords.is_empty() {
                Cell::empty()
            } else {
                Cell::count(pathway.hits.len())
            },
            Cell::text(pathway.hits.iter().map(phrase).collect::<Vec<_>>().join("; ")),
            Cell::text(held.map(|gene| gene.feature.name()).collect::<Vec<_>>().join(", ")),
        ]
    };
    let mut rows: Vec<_> = ranking.rows.iter().enumerate().collect();
    rows.sort_by_key(|(_, pathway)| !pathway.chosen);
    let keywords = (!ranking.keywords.is_empty())
        .then(|| format!(" Keywords: {}.", listed(&ranking.keywords, 40)));
    let table = Table::new(
        "pathways",
        format!("Pathways ({})", collection.name),
        headings,
        rows.iter().map(row),
    )
    .caption(text!["The chosen pathways come first, then the others by rank.", keywords])
    .printing(15)
    .without_empty_columns();
    let explanation = text![
        format!(
            "The search was limited to the {} that belong to a ",
            counted(ranking.features, "feature")
        ),
        PATHWAY,
        ", and favoured the chosen ones. This ranking is from all the samples; each fold made its own. Finding the signature's genes in these pathways is therefore no evidence for them.",
    ];
    let section = Section::folded("pathways", "Pathways that guided the search", explanation);
    Some(section.with(table).with(Block::notice(Tone::Neutral, collection.credit)))
}
