//! What says how samples were handled: a batch column, or a date in their names.

use super::{Column, mentions, words_of};

const BATCH_WORDS: &str = "batch plate run lane flowcell chip slide cartridge sentrix platform instrument machine sequencer scanner kit lot operator technician scan hybridization hybridisation centre center hospital institution lab laboratory cohort study file";
/// A date of these is the patient's history, and not the sample's.
const HISTORY_WORDS: &str = "birth dob born death died dod follow followup fu contact seen alive relapse recurrence progression event censor censored response end last";

pub(crate) fn looks_like_batches(column: &Column) -> bool {
    let (words, letters) =
        (words_of(&column.name), |text: &str| text.replace(|c: char| !c.is_alphabetic(), " "));
    let joined = letters(&words.concat()).replace(' ', "");
    // Written as one word, such as `runid` or `seqbatch`.
    let stem =
        ["id", "no", "number", "name", "date"].iter().find_map(|end| joined.strip_suffix(end));
    let is_named = [&letters(&column.name), &joined, stem.unwrap_or_default()].iter().any(|it| mentions(it, BATCH_WORDS))
        || joined.contains("batch")
        // A biopsy site is biology, but a site alone is a hospital.
        || matches!(stem.unwrap_or(&joined), "site" | "tissuesourcesite");
    let levels = column.levels();
    let has_such_values = levels.keys().all(|level| mentions(&letters(level), BATCH_WORDS));
    let is_date =
        column.days().is_some() || joined.ends_with("date") || words.contains(&"date".into());
    is_named || has_such_values || is_date && !mentions(&column.name, HISTORY_WORDS)
}

/// The first date in a name, such as `20160715` or `2016-07-15`, written as a column's dates are.
pub(crate) fn date_in(name: &str) -> Option<String> {
    let numbers: Vec<&str> =
        name.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    // An accession such as GSM20160715 has its digits straight after letters.
    let stands_alone =
        |digits: &&str| !name[..name.find(*digits).unwrap_or(0)].ends_with(char::is_alphabetic);
    let whole = numbers.iter().copied().filter(stands_alone).filter(|it| it.len() == 8);
    let whole = whole.map(|it| [&it[..4], &it[4..6], &it[6..]]);
    let parted = numbers.windows(3).flat_map(|it| [[it[0], it[1], it[2]], [it[2], it[1], it[0]]]);
    let fits = |digits: &str, range: std::ops::RangeInclusive<u32>, length: usize| {
        digits.len() == length && digits.parse().is_ok_and(|number| range.contains(&number))
    };
    let is_date = |[year, month, day]: &[&str; 3]| {
        fits(year, 1990..=2060, 4) && fits(month, 1..=12, 2) && fits(day, 1..=31, 2)
    };
    whole.chain(parted).find(is_date).map(|parts| parts.join("-"))
}
