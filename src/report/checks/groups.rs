//! Colours the map of the samples by any column.

use crate::checks::Record;
use crate::cohort::Column;
use crate::report::number::significant;
use crate::stats::summary::quantile;
use std::cmp::Reverse;

const MOST_COLOURS: usize = 8;

/// A measurement is cut into quarters. Of many levels, the commonest are coloured.
pub(crate) fn colour_by(record: &mut Record, column: &Column) {
    let mut levels: Vec<_> = column.levels().into_iter().collect();
    if let Some(numbers) = column.numbers().filter(|_| levels.len() > MOST_COLOURS) {
        let mut present: Vec<f64> = numbers.iter().flatten().copied().collect();
        let mut cuts = [0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut present, share)).to_vec();
        cuts.dedup();
        let names: Vec<_> = cuts.iter().map(|&cut| format!("up to {}", significant(cut))).collect();
        let quarter = |sample: usize| {
            cuts.iter().position(|&cut| numbers[sample].is_some_and(|it| it <= cut))
        };
        return record.group_by(&column.name, &names, quarter);
    }
    if levels.len() > MOST_COLOURS {
        levels.sort_by_key(|&(_, count)| Reverse(count));
        levels.truncate(MOST_COLOURS);
    }
    let names: Vec<String> = levels.into_iter().map(|(level, _)| level.into()).collect();
    let level =
        |sample: usize| names.iter().position(|name| Some(name) == column.values[sample].as_ref());
    record.group_by(&column.name, &names, level);
}
