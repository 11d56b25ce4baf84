//! What each level of a status column means. Only what is certain is recognised: a level with a
//! word that is not known here, or with a mixed message, is for the user to settle.

use super::FollowUp;
use crate::cohort::{Column, mentions, words_of};
use serde::{Deserialize, Serialize};

const DEATH: &str = "dead died death deceased dod expired";
const LIFE: &str = "alive living survived survivor";
const RELAPSE: &str = "event events recurred recurrence recurrent relapse relapsed progressed progression progressive metastasis metastases uncensored";
/// Bad news that need not be the event: it may have been there from the start.
const DISEASE: &str = "disease tumor tumour cancer";
const NO_EVENT: &str = "censored censor ned diseasefree remission";
const NEGATION: &str = "no not non free without never";
const FILLER: &str = "of or and with evidence the at last follow up followup contact still in patient has distant local";
const NOT_KNOWN: &str = "unknown data assessed evaluated evaluable available reported known applicable recorded determined information specified";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Event,
    NoEvent,
    LeftOut,
}

impl Status {
    fn of(had_event: bool) -> Self {
        if had_event { Self::Event } else { Self::NoEvent }
    }
}

/// A level that only says yes or no, and so takes its meaning from the column's name.
fn flag(level: &str) -> Option<bool> {
    match (level.parse::<f64>(), &*level.to_lowercase()) {
        (Ok(1.0), _) | (_, "yes" | "y" | "true") => Some(true),
        (Ok(0.0), _) | (_, "no" | "n" | "false") => Some(false),
        _ => None,
    }
}

/// Whether a yes, or a 1, in a column of this name is the event.
fn yes_is_event(column: &str, is_digit: bool) -> Option<bool> {
    let has = |list| mentions(column, list);
    let words = words_of(column);
    let is_opposite = has("cnsr censored") || has(LIFE);
    if has("event") && has("free") && words.last().is_some_and(|last| last == "free") {
        Some(false)
    } else if is_opposite {
        // “dead_or_alive” says both, and “not_censored” twice no.
        (!has(DEATH) && !has("no not non")).then_some(false)
    } else if column.to_lowercase().contains("cens") {
        // In published data “cens” and “censor” mark the events as often as their absence.
        has("uncensored").then_some(true)
    } else if has("free diseasefree") && !has("survival status event") || has("ned no without") {
        Some(false)
    } else if has("event") && !has("free") || has(DEATH) {
        Some(true)
    } else if has("survival surv vital free") {
        // A status of 1 is the event by convention, but “survival: 1” or “vital status: yes” is not.
        (is_digit && has("status event indicator ind")).then_some(true)
    } else {
        Some(true)
    }
}

/// A level such as “Not assessed” or “No data”, which says only that nothing is known.
fn says_nothing(level: &str) -> bool {
    let is_plain =
        |word: &String| [NOT_KNOWN, NEGATION, "status"].iter().any(|it| mentions(word, it));
    !level.contains(char::is_alphanumeric)
        || mentions(level, NOT_KNOWN) && words_of(level).iter().all(is_plain)
}

fn is_other_death(level: &str) -> bool {
    mentions(level, "other unrelated") || mentions(level, DEATH) && mentions(level, "unknown")
}

/// What a level says in its own words.
fn worded(level: &str) -> Option<Status> {
    // cBioPortal puts the code before the words, as in “0:ALIVE OR DEAD TUMOR FREE”.
    if let Some(had_event) = level.split_once(':').and_then(|(code, _)| flag(code.trim())) {
        return Some(Status::of(had_event));
    }
    let (words, has) = (words_of(level), |list| mentions(level, list));
    let negations = words.iter().filter(|word| mentions(word, NEGATION)).count();
    let lists = [DEATH, LIFE, RELAPSE, DISEASE, NO_EVENT, NEGATION, FILLER];
    let is_understood = words.iter().all(|word| lists.iter().any(|list| mentions(word, list)));
    let (is_bad, is_good) = (has(RELAPSE) || has(DISEASE), has(LIFE) || has(NO_EVENT));
    match negations {
        0 if has(DEATH) => (!is_good).then_some(Status::Event),
        _ if has(DEATH) || !is_understood => None,
        0 if is_good => (!is_bad).then_some(Status::NoEvent),
        0 => has(RELAPSE).then_some(Status::Event),
        1 => is_bad.then_some(Status::NoEvent),
        _ => None,
    }
}

impl FollowUp {
    /// What each level of a column means, if it was named or is certain.
    pub fn meanings(&self, column: &str, levels: &[&str]) -> Vec<Option<Status>> {
        // Beside a 2, a 1 is as often the survivor as the event.
        let has_other_codes =
            levels.iter().any(|it| it.parse::<f64>().is_ok() && flag(it).is_none());
        let meaning = |&level: &&str| {
            let is_it = |(name, _): &(&String, _)| name.trim().eq_ignore_ascii_case(level);
            let named =
                self.statuses.get(level).or(self.statuses.iter().find(is_it).map(|it| it.1));
            // Whether one who died of something else would have stayed free of the disease is not known.
            let is_unknown = says_nothing(level) || self.is_disease_free() && is_other_death(level);
            if named.is_some() || is_unknown {
                return named.copied().or(Some(Status::LeftOut));
            }
            if self.lists_every_event {
                // Nobody who relapsed or died is disease-free.
                let is_event = self.is_disease_free() && worded(level) == Some(Status::Event);
                return Some(Status::of(is_event && levels.len() > 2));
            }
            match flag(level) {
                Some(_) if has_other_codes => None,
                Some(yes) => yes_is_event(column, level.parse::<f64>().is_ok())
                    .map(|it| Status::of(it == yes)),
                None => worded(level),
            }
        };
        levels.iter().map(meaning).collect()
    }
}

/// A column with more levels than this is no status.
pub(super) const MOST_STATUSES: usize = 12;

impl Column {
    pub(super) fn is_status(&self) -> bool {
        let levels: Vec<&str> = self.levels().into_keys().collect();
        levels.len() <= MOST_STATUSES && looks_like_status(&self.name, &levels)
    }
}

/// Whether a column's levels, or its name with them, speak of a death or a relapse.
pub fn looks_like_status(column: &str, levels: &[&str]) -> bool {
    let is_named = super::later::is_named_as_later(column);
    let names_event = |level: &&str| match flag(level) {
        Some(_) => is_named,
        None => worded(level) == Some(Status::Event),
    };
    levels.iter().any(names_event)
}

pub(super) fn mentions_death(text: &str) -> bool {
    mentions(text, DEATH) || mentions(text, LIFE)
}
