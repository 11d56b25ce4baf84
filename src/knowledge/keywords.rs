//! Searches the text of a pathway for words about a disease.

use super::Pathway;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeywordPreset {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) words: &'static [&'static str],
}

/// Table 1 of Luque-Baena et al. (2014). The first list goes with each of the others.
#[rustfmt::skip]
pub(crate) const KEYWORD_PRESETS: &[KeywordPreset] = &[
    KeywordPreset { id: "common", name: "Any cancer", words: &[
        "apoptosis", "cancer", "tumor", "tumorigenesis", "carcinoma", "malignant", "metastasis",
        "infection", "hypoplasia", "neoplasia",
    ] },
    KeywordPreset { id: "leukemia", name: "Leukemia", words: &[
        "leukemia", "lymphocytic", "myeloid", "lymphoblastic", "T-cell", "B-cell", "myelogenous",
        "leuke", "immun", "lymph", "nodule",
    ] },
    KeywordPreset { id: "lung", name: "Lung cancer", words: &[
        "lung", "AT2", "interalveolar", "pleura", "pulmo", "alveo", "pneumo", "epithelial",
        "small-cell", "nodule", "squamous",
    ] },
    KeywordPreset { id: "prostate", name: "Prostate cancer", words: &[
        "prostate", "prosta", "epithelial", "psa", "kallikrein", "urin", "erect", "hypertrophy",
    ] },
];

/// The words of a preset together with the common ones, as the paper uses them.
pub(crate) fn preset_keywords(id: &str) -> Option<Vec<String>> {
    let preset = KEYWORD_PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id))?;
    let common = KEYWORD_PRESETS[0].words.iter().filter(|word| !preset.words.contains(word));
    Some(preset.words.iter().chain(common).map(|&word| word.into()).collect())
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeywordHit {
    pub keyword: String,
    /// The first phrase that holds it.
    pub phrase: String,
}

/// Lower-case words, each after one space, so that a substring match starts at a word.
fn words(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).collect()
}

/// The distinct keywords that start a word of the pathway's name or phrases.
pub(crate) fn keyword_hits(pathway: &Pathway, keywords: &[String]) -> Vec<KeywordHit> {
    let phrases = std::iter::once(&pathway.name).chain(&pathway.phrases);
    let phrases: Vec<_> = phrases.map(|phrase| (phrase, words(phrase))).collect();
    let mut seen = vec![String::new()];
    let hit = |keyword: &String| {
        let wanted = words(keyword);
        if seen.contains(&wanted) {
            return None;
        }
        let (phrase, _) = phrases.iter().find(|(_, text)| text.contains(&wanted))?;
        seen.push(wanted);
        Some(KeywordHit { keyword: keyword.clone(), phrase: (*phrase).clone() })
    };
    keywords.iter().filter_map(hit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_match_once_and_only_at_the_start_of_a_word() {
        let pathway = Pathway {
            id: "1".into(),
            name: "Purine metabolism".into(),
            features: vec![0],
            phrases: vec!["mast cell activation".into(), "B cell proliferation".into()],
        };
        let keywords = ["urin", "T-cell", "B-Cell", "b cell", "", "METAB"].map(String::from);
        let hits = keyword_hits(&pathway, &keywords);
        let hits: Vec<_> = hits.iter().map(|hit| (&*hit.keyword, &*hit.phrase)).collect();
        assert_eq!(hits, [("B-Cell", "B cell proliferation"), ("METAB", "Purine metabolism")]);
    }
}
