//! How numbers are written for a reader.

/// Stands for a number that does not exist.
const NONE: &str = "–";

pub fn decimal(value: f64, places: usize) -> String {
    if !value.is_finite() {
        return NONE.into();
    }
    let digits = format!("{:.places$}", value.abs());
    let is_zero = digits.chars().all(|digit| matches!(digit, '0' | '.'));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// A share as a whole percentage. Only all and none are written as 100% and 0%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        value if !value.is_finite() => NONE.into(),
        value if value > 99.95 && value < 100.0 - 1e-9 => ">99.9%".into(),
        value if value > 1e-9 && value < 0.05 => "<0.1%".into(),
        value if (99.5..=99.95).contains(&value) || (0.05..=0.5).contains(&value) => {
            format!("{value:.1}%")
        }
        value => format!("{}%", decimal(value, 0)),
    }
}

/// Three significant digits, for values of any size.
pub fn significant(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !size.is_finite() => NONE.into(),
        size if !(1e-3..1e7).contains(&size) => format!("{value:.1e}").replace('-', "−"),
        size => decimal(value, (2.0 - libm::log10(size).floor()).max(0.0) as usize),
    }
}

/// With a third place where two would round up to a perfect 1.
pub(crate) fn two_places(value: f64) -> String {
    if (0.995..1.0 - 1e-9).contains(&value) {
        decimal(value.min(0.999), 3)
    } else {
        decimal(value, 2)
    }
}

pub(crate) fn tenths_of_percent(share: f64) -> String {
    decimal(100.0 * share, 1) + "%"
}

/// One just above 0.05 is rounded up, lest it pass for significant.
pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".into(),
        _ if p > 0.05 && p < 0.051 => "0.051".into(),
        _ => decimal(p, if p < 0.1 { 3 } else { 2 }),
    }
}

/// "p = 0.010" or "p <0.001".
pub(crate) fn p_equals(p: f64) -> String {
    let written = p_value(p);
    format!("p {}{written}", if written.starts_with('<') { "" } else { "= " })
}

/// With a comma between thousands.
pub fn count(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// "1 gene", "12,600 genes".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// "A", "A and B", "A, B and C", or with at least two names past `most`, "A, B and 5 more".
pub fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let more = format!("{} more", count(names.len().saturating_sub(most)));
    if names.len().saturating_sub(most) > 1 {
        names.truncate(most);
        names.push(&more);
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_claims_perfection() {
        let written = [1.0, 0.9999, 0.996, 0.914, 0.004, 0.0, f64::NAN].map(percent);
        assert_eq!(written, ["100%", ">99.9%", "99.6%", "91%", "0.4%", "0%", NONE]);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!([decimal(-0.001, 2), decimal(-0.5, 1)], ["0.00", "−0.5"]);
        assert_eq!([1234.5, 0.012345, 2e-7].map(significant), ["1234", "0.0123", "2.0e−7"]);
        assert_eq!(counted(1_012_600, "gene"), "1,012,600 genes");
        assert_eq!(listed(&["A", "B", "C"], 3), "A, B and C");
        assert_eq!(listed(&["A", "B", "C"], 1), "A and 2 more");
        assert_eq!(listed(&["A", "B", "C"], 2), "A, B and C");
        assert_eq!([0.0004, 0.05, 0.0504].map(p_equals), ["p <0.001", "p = 0.050", "p = 0.051"]);
    }
}
