//! Columns that sum up the samples. A name such as `SD` only says which statistic to look for.

use super::columns::stem;
use super::survey::Survey;
use super::words::is_statistic;
use crate::cohort::words_of;
use crate::formats::Decimal;
use crate::formats::table::{Row, Table};
use crate::formats::text::cells::{Notation, is_number};
use crate::stats::summary::{interpolated_quantile, mean, variance};

/// What the statistic with this name may be, given sorted values and their standard deviation.
fn statistic(word: &str, sorted: &[f64], sd: f64) -> Option<Vec<f64>> {
    let (count, centre) = (sorted.len() as f64, mean(sorted.iter().copied()));
    let deviations = [sd, sd * (1.0 - 1.0 / count).sqrt()];
    Some(match word {
        "mean" | "average" | "avg" => vec![centre],
        "total" | "sum" => vec![centre * count],
        "median" => vec![interpolated_quantile(sorted, 0.5)],
        "min" => vec![sorted[0]],
        "max" => vec![sorted[sorted.len() - 1]],
        "sd" | "std" | "stdev" | "stddev" => deviations.into(),
        "variance" => deviations.map(|sd| sd * sd).into(),
        "cv" => deviations.map(|sd| [sd / centre, 100.0 * sd / centre]).concat(),
        _ => return None,
    })
}

/// The word of a heading that names a statistic. `SD 1` and `SD 2` are samples.
pub(super) fn named(heading: &str) -> Option<String> {
    let words = words_of(Some(heading).filter(|it| !it.contains(char::is_numeric))?);
    words.into_iter().find(|word| statistic(word, &[0.0], 0.0).is_some())
}

/// Whether a column is this statistic of the group, but for rounding, in nine rows of ten.
fn holds(rows: &[&Row], at: usize, word: &str, group: &[usize], decimal: Decimal) -> bool {
    let parse = |cell| Notation { decimal, grouped: true }.parse(cell, &mut String::new());
    let number = |cell| parse(cell).filter(|it| it.is_finite());
    let is_misread = |cell| parse(cell).is_none() && is_number(cell);
    let (mut tested, mut missed) = (0, 0);
    for row in rows {
        let mut values = Vec::from_iter(group.iter().filter_map(|&it| number(row.cell(it))));
        missed += usize::from(group.iter().chain([&at]).any(|&it| is_misread(row.cell(it))));
        // A gene that no sample expresses fits every statistic.
        let is_telling = values.iter().any(|&value| value != 0.0);
        let Some(given) = number(row.cell(at)).filter(|_| is_telling) else { continue };
        values.sort_by(f64::total_cmp);
        let sd = variance(&values).sqrt();
        let mark = if decimal == Decimal::Point { '.' } else { ',' };
        let places = row.cell(at).split_once(mark).map_or(0, |(_, places)| places.len());
        // A sample is about a standard deviation away from any statistic.
        let unit = if matches!(word, "cv" | "variance") { given.abs() } else { sd };
        let slack = 0.51 * libm::exp10(-(places as f64)) + 0.05 * unit;
        let mut expected = statistic(word, &values, sd).into_iter().flatten();
        tested += 1;
        missed += usize::from(!expected.any(|it| (it - given).abs() <= slack));
        if 10 * missed > rows.len() {
            return false;
        }
    }
    10 * missed < tested
}

/// The columns that sum up those of `values`, or a group of them.
pub(super) fn find(table: &Table, survey: &Survey, values: &[usize]) -> Vec<usize> {
    let names = &survey.names;
    let is_suspect = |&at: &usize| named(&names[at]).is_some() || is_statistic(&names[at]);
    let mut suspects = Vec::from_iter((0..names.len()).filter(is_suspect));
    suspects.retain(|&at| survey.kinds[at].is_numeric());
    if suspects.is_empty() {
        return suspects;
    }
    let rows = Vec::from_iter(survey.data(table).step_by(table.head.len() / 100 + 1));
    let mut plain = Vec::from_iter(values.iter().copied().filter(|at| !suspects.contains(at)));
    // A group stands together or is named alike.
    let mut groups = Vec::from_iter(plain.chunk_by(|a, b| a + 1 == *b).map(Vec::from));
    plain.sort_by_cached_key(|&at| stem(&names[at]));
    groups.extend(plain.chunk_by(|&a, &b| stem(&names[a]) == stem(&names[b])).map(Vec::from));
    // Any of the suspects may itself be among the samples that were summed up.
    for chosen in 0..1 << suspects.len().min(6) {
        let more = suspects.iter().zip(0..6).filter(|(_, bit)| chosen >> bit & 1 == 1);
        groups.push(more.map(|(at, _)| at).chain(&plain).copied().collect());
    }
    suspects.retain(|&at| {
        let word = named(&names[at]).unwrap_or_default();
        groups.iter().filter(|group| !group.contains(&at)).any(|group| {
            [Decimal::Point, Decimal::Comma].iter().any(|&it| holds(&rows, at, &word, group, it))
        })
    });
    suspects
}
