//! Gene symbols that a spreadsheet turned into dates, such as SEPT2 into 2-Sep.

use super::notes::Notes;
use crate::cohort::Feature;
use chrono::Month;

#[derive(Debug, PartialEq)]
enum Reading {
    Restored(String),
    Ambiguous,
}

fn reading(name: &str) -> Option<Reading> {
    let month =
        |text: &str| text.parse::<Month>().ok().filter(|_| text.len() == 3).map(|it| it as usize);
    let number = |text: &str| text.parse::<usize>().ok();
    let day = name.strip_suffix(" 00:00:00").unwrap_or(name);
    let mut parts = day.split(['-', '/', '.', ' ']).filter(|p| !p.is_empty());
    let (first, second, third) = (parts.next()?, parts.next()?, parts.next());
    if parts.next().is_some() {
        return None;
    }
    let (month, day) = match (month(first), month(second), third) {
        // SEP-2 and OCT-4 may be as their author wrote them.
        (Some(month), _, None) if !first.bytes().all(|b| b.is_ascii_uppercase()) => {
            (month + 1, number(second)?)
        }
        (_, Some(month), _) => (month + 1, number(first)?),
        (None, None, Some(day)) if first.len() == 4 => {
            let (year, month, day) = (number(first)?, number(second)?, number(day)?);
            // Some settings read the number as a year, and add the first of the month.
            if day == 1 && (2002..=2015).contains(&year) && matches!(month, 3 | 9) {
                return Some(Reading::Ambiguous);
            }
            (month, day)
        }
        (None, None, Some(year)) if year.len() == 4 => {
            return number(first).and(number(second)).and(number(year)).map(|_| Reading::Ambiguous);
        }
        _ => return None,
    };
    let stem = match (month, day) {
        (2, 1..=11) => "FEB",
        // MARC1 and MARCH1 both become 1-Mar.
        (3, 3..=11) => "MARCH",
        (9, 1..=14) => "SEPT",
        (9, 15) => "SEP",
        (10, 1..=11) => "OCT",
        (12, 1..=2) => "DEC",
        _ => return Some(Reading::Ambiguous),
    };
    Some(Reading::Restored(format!("{stem}{day}")))
}

pub(crate) fn restore(features: &mut [Feature], notes: &mut Notes) {
    let (mut restored, mut ambiguous) = (Vec::new(), Vec::new());
    let names = features.iter_mut().flat_map(|f| [Some(&mut f.id), f.symbol.as_mut()]).flatten();
    for name in names {
        match reading(name) {
            Some(Reading::Restored(symbol)) => {
                restored.push(format!("{name} is {symbol}"));
                *name = symbol;
            }
            Some(Reading::Ambiguous) => ambiguous.push(name.clone()),
            None => {}
        }
    }
    notes.add_list("Gene symbols that a spreadsheet had turned into dates were restored", restored);
    notes.add_list(
        "These gene names look like dates made by a spreadsheet, but fit more than one gene or none, so they were left as they are",
        ambiguous,
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dates_that_fit_one_gene_are_restored() {
        for date in ["2-Sep", "02-Sep", "Sep-02", "2-Sep-21", "2021-09-02", "02. Sep"] {
            assert_eq!(reading(date), Some(Reading::Restored("SEPT2".into())), "{date}");
        }
        assert_eq!(reading("5-Mar"), Some(Reading::Restored("MARCH5".into())));
        for date in ["1-Mar", "2-Mar", "9/2/2021", "2002-09-01"] {
            assert_eq!(reading(date), Some(Reading::Ambiguous), "{date}");
        }
        for name in ["SEPT2", "OCT-4", "HLA-A", "NKX2-1", "hsa-miR-21", "7A5"] {
            assert_eq!(reading(name), None, "{name}");
        }
    }
}
