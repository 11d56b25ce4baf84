//! Which class is the one to compare against, so that sensitivity refers to the other.

use super::words_of;

/// Names of the class to compare against, in lower case and without spaces.
const REFERENCES: &str = "0 n no false neg negative normal control controls ctrl healthy benign untreated wt wildtype absent alive living low vehicle none";
const NEGATING_WORDS: &str = "no non not never without neg negative free absent";
const NEGATING_PREFIXES: [&str; 8] = ["non", "not", "no", "un", "in", "im", "ir", "a"];

/// Sorts the classes that a positive test does not mean before the others.
pub(super) fn positivity(class: &str, classes: &[&str]) -> u8 {
    let (words, own) = (words_of(class), squeezed(class));
    let negates = |other: &&str| {
        let other = squeezed(other);
        // A prefix negates only what another class is called: "inactive" does, and "invasive" does not.
        NEGATING_PREFIXES
            .iter()
            .any(|prefix| !other.is_empty() && own.strip_prefix(prefix) == Some(&other))
    };
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    if is_in(REFERENCES, &own) || class.starts_with("at most ") {
        0
    } else if classes.iter().any(negates)
        || words.iter().any(|word| is_in(NEGATING_WORDS, word))
        || own.starts_with("non")
        || class.ends_with(['-', '−'])
    {
        1
    } else {
        2
    }
}

fn squeezed(name: &str) -> String {
    words_of(name).concat()
}

#[cfg(test)]
mod tests {
    use super::positivity;

    #[test]
    fn a_negation_in_any_spelling_is_the_negative_class() {
        let pairs = [
            ["not_active", "active"],
            ["NotActive", "Active"],
            ["inactive", "active"],
            ["no-relapse", "relapse"],
            ["norelapse", "relapse"],
            ["relapse-free", "relapse"],
            ["unmutated", "mutated"],
            ["asymptomatic", "symptomatic"],
            ["without CIS", "CIS"],
            ["ER-", "ER+"],
            ["HER2 neg", "HER2 amplified"],
            ["normal", "abnormal"],
            ["Wild type", "invasive"],
            ["control", "non-small cell"],
        ];
        for pair in pairs {
            assert!(positivity(pair[0], &pair) < positivity(pair[1], &pair), "{pair:?}");
        }
    }
}
