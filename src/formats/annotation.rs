//! Tables that give the gene of each probe: CHIP, GEO platforms, and any with a symbol or Entrez column.

use super::error::Fault;
use super::guess::layout::Layout;
use super::notes::Notes;
use super::table::{Row, Table};
use super::text::cells::is_missing;
use super::{ColumnRole, RowRole};
use crate::cohort::Feature;
use rustc_hash::FxHashMap;

/// The symbol and Entrez ID on a row. Several genes, written `A /// B`, stay so and have no ID.
pub(crate) fn feature(
    row: &Row,
    symbol: Option<usize>,
    entrez: Option<usize>,
    names: &[String],
) -> Feature {
    let cell = |at: Option<usize>| {
        at.map(|at| row.cell(at)).filter(|cell| !is_missing(cell) && *cell != "-")
    };
    let mut name = cell(symbol);
    // Affymetrix's gene arrays: accession // symbol // name // band // Entrez ID.
    if symbol.is_some_and(|at| names[at] == "gene_assignment") {
        name = name.and_then(|assignment| assignment.split("//").nth(1)).map(str::trim);
    }
    Feature {
        id: String::new(),
        symbol: name.map(super::notes::clip),
        entrez: cell(entrez)
            .and_then(|id| id.trim_end_matches(".0").parse().ok())
            .filter(|&id| id > 0),
    }
}

/// Adds a second row for the same probe to the first.
fn combine(known: &mut Feature, other: Feature) {
    const MOST_LISTED: usize = 60;
    match (&mut known.symbol, other.symbol) {
        (Some(listed), Some(symbol)) if !listed.split(" /// ").any(|name| name == symbol) => {
            if listed.len() < MOST_LISTED {
                *listed += &format!(" /// {symbol}");
            }
            known.entrez = None;
        }
        (None, Some(symbol)) => (known.symbol, known.entrez) = (Some(symbol), other.entrez),
        _ if other.entrez.is_some() && other.entrez != known.entrez => known.entrez = None,
        _ => {}
    }
}

/// Makes the column that names the most features the table's key, unless the key is settled.
pub(crate) fn choose_key(table: &Table, layout: &mut Layout, features: &[&mut Feature]) {
    let ids: rustc_hash::FxHashSet<&str> = features.iter().map(|feature| &*feature.id).collect();
    let hits = |at: usize| table.head.iter().filter(|row| ids.contains(row.cell(at))).count();
    let guessed = layout.column(ColumnRole::Id);
    let best = (0..layout.columns.len()).max_by_key(|&at| (hits(at), Some(at) == guessed));
    if let Some(best) = best.filter(|&best| hits(best) > 0) {
        layout.set_id(best);
    }
}

pub(crate) fn apply(
    table: &Table,
    layout: &Layout,
    features: &mut [&mut Feature],
    notes: &mut Notes,
) -> Result<(), Fault> {
    // The key may itself be the symbol.
    let find = |role, named: fn(&str) -> bool| {
        layout.column(role).or(layout.column(ColumnRole::Id).filter(|&at| named(&layout.names[at])))
    };
    let symbol = find(ColumnRole::Symbol, super::guess::words::is_symbol);
    let entrez = find(ColumnRole::Entrez, |name| name.to_lowercase().starts_with("entrez"));
    if symbol.is_none() && entrez.is_none() {
        notes.add(
            "It describes genes but has no column of symbols or Entrez IDs, so it adds nothing.",
        );
        return Ok(());
    }
    let mut found: FxHashMap<String, Option<Feature>> =
        features.iter().map(|feature| (feature.id.clone(), None)).collect();
    table.each(|row| {
        if let Some(known) = found.get_mut(layout.row_name(row))
            && layout.role(row) == RowRole::Values
        {
            let other = feature(row, symbol, entrez, &layout.names);
            match known {
                Some(known) => combine(known, other),
                None => *known = Some(other),
            }
        }
        Ok(())
    })?;
    let mut named = 0;
    for feature in features.iter_mut() {
        if let Some(given) =
            found[&feature.id].as_ref().filter(|f| f.symbol.is_some() || f.entrez.is_some())
        {
            (feature.symbol, feature.entrez) = (given.symbol.clone(), given.entrez);
            named += 1;
        }
    }
    notes.add(match named {
        0 => "It names none of the features. Check that it is for the same platform.".into(),
        _ => format!("It names the gene of {named} of the {} features.", features.len()),
    });
    Ok(())
}
