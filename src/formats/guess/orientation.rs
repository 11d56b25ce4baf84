//! Whether the samples of an expression table are its rows or its columns.

use super::layout::Draft;
use super::roles::Candidate;
use super::survey::Kind;
use super::words;
use crate::formats::SamplesIn;
use crate::formats::names::{is_distinct, loose};

/// More rows than this are genes, whatever the corner of the table says.
const MANY_ROWS: usize = 5_000;

pub fn share(names: &[&str], test: impl Fn(&str) -> bool) -> f64 {
    let step = names.len() / 200 + 1;
    let tested = names.iter().step_by(step);
    tested.clone().filter(|name| test(name)).count() as f64 / tested.count().max(1) as f64
}

/// The way, and the reason for it. `counts` are the lengths of the CLS files.
pub(crate) fn guess(draft: &Draft, counts: &[usize]) -> (SamplesIn, &'static str) {
    use SamplesIn::{Columns, Rows};
    const LISTED: &str = "their names are in the sample table";
    let Draft { candidate, listed, is_gene, .. } = *draft;
    let Candidate { table, survey, measured, .. } = candidate;
    let (across, down) = (Vec::from_iter(candidate.across()), Vec::from_iter(candidate.down()));
    let corner = candidate.corner();

    let listed = |names| share(names, |name| listed.contains(&loose(name)));
    let (listed_across, listed_down) = (listed(&across), listed(&down));
    if listed_across >= 0.5 && listed_across > listed_down {
        return (Columns, LISTED);
    }
    let genes = |names| share(names, |name| words::looks_like_gene(name) || is_gene(name));
    let samples = |names| share(names, words::looks_like_sample);
    for lean in [genes(&down) - genes(&across), samples(&across) - samples(&down)] {
        if lean.abs() >= 0.4 {
            return (
                if lean > 0.0 { Columns } else { Rows },
                "of how the rows and columns are named",
            );
        }
    }
    let few_rows = table.length <= MANY_ROWS;
    let after_values = |at| measured.last().is_some_and(|&last| at > last);
    let has_outcome = (0..survey.names.len()).any(|at| {
        let name = &survey.names[at];
        let classes = || {
            let (distinct, present) = survey.variety(table, at);
            distinct > 1 && 2 * distinct <= present
        };
        words::is_outcome(name)
            || survey.kinds[at] == Kind::Text
                && !words::is_annotation(name)
                && (words::is_clinical(name) || after_values(at) && classes())
    });
    let by_count = |count| counts.contains(&count);
    if words::heads_genes(corner) {
        (Columns, "the header says that the rows are genes")
    } else if listed_down >= 0.5 && few_rows {
        (Rows, LISTED)
    } else if by_count(across.len()) != by_count(down.len()) {
        (if by_count(across.len()) { Columns } else { Rows }, "the CLS file has as many labels")
    } else if has_outcome && few_rows {
        (Rows, "a column holds their classes")
    } else if down.iter().any(|name| words::is_outcome(name))
        || survey.header.is_some()
            && table.length > across.len()
            && !is_distinct(across.iter().copied())
    {
        (Columns, "a row holds their classes")
    } else if words::is_sample_id(corner) && few_rows {
        (Rows, "the header says that the rows are samples")
    } else {
        let way = if table.length > across.len() { Columns } else { Rows };
        (way, "genes usually outnumber samples; check that this is so")
    }
}
