//! How follow-up was read, in the words that every result gives.

use super::{FollowUp, Status};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FollowUpAccount {
    /// The name of the status column.
    pub status: String,
    /// With every column, the unit and each level's meaning spelled out.
    pub read_as: FollowUp,
    /// Samples whose status is blank.
    pub no_status: usize,
    /// Samples whose status is neither the event nor its absence.
    pub other_status: usize,
    /// Samples with a status but no time for it.
    pub no_time: usize,
    /// Each sample whose follow-up ends before it starts, with that time.
    pub negative_times: Vec<String>,
    /// Samples last seen, without the event, before the horizon.
    pub censored_early: usize,
}

/// `“a”, “b” or “c”`, with the first few only.
pub(super) fn quoted(names: &[String], last_word: &str) -> String {
    joined(names.iter().map(|name| format!("“{name}”")).collect(), last_word)
}

fn joined(mut items: Vec<String>, last_word: &str) -> String {
    const SHOWN: usize = 8;
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [_, ..])) => {
            format!("{} {last_word} {last}", items[..items.len() - 1].join(", "))
        }
        _ => items.concat(),
    }
}

fn samples(count: usize) -> String {
    format!("{count} sample{}", if count == 1 { "" } else { "s" })
}

impl FollowUpAccount {
    /// The levels that were given this meaning.
    pub fn levels(&self, meaning: Status) -> Vec<String> {
        let levels = self.read_as.statuses.iter().filter(|(_, it)| **it == meaning);
        levels.map(|(level, _)| level.clone()).collect()
    }

    /// What counted as the event, what timed it and in which unit, and who was left out and why.
    pub fn sentences(&self) -> Vec<String> {
        [Some(self.event()), self.time(), Some(self.left_out())].into_iter().flatten().collect()
    }

    fn event(&self) -> String {
        let [events, others] = [Status::Event, Status::NoEvent].map(|meaning| {
            let levels = self.levels(meaning);
            if levels.is_empty() { "nothing".into() } else { quoted(&levels, "or") }
        });
        format!("In “{}”, {events} counted as the event, and {others} as no event.", self.status)
    }

    fn time(&self) -> Option<String> {
        let FollowUp { time, last_contact, start, unit, .. } = &self.read_as;
        let (time, unit) =
            (time.as_ref()?, unit.map_or("a unit that was not given", super::TimeUnit::name));
        let ends = match last_contact {
            Some(contact) => format!("“{time}” with the event and “{contact}” without it"),
            None => format!("“{time}”"),
        };
        Some(match start {
            Some(start) => format!("Follow-up was counted in {unit} from “{start}” to {ends}."),
            None => format!("The follow-up time was {ends}, in {unit}."),
        })
    }

    /// How many samples each reason left out, with words that follow "3 samples".
    pub(crate) fn exclusions(&self) -> Vec<(usize, String)> {
        let negative = joined(self.negative_times.clone(), "and");
        // The classes of a disease-free question stand without a time.
        let only =
            if self.read_as.is_disease_free() { ", from the survival curves only" } else { "" };
        let reasons = [
            (self.no_status, "with no status".into()),
            (
                self.other_status,
                format!("with the status {}", quoted(&self.levels(Status::LeftOut), "or")),
            ),
            (self.no_time, format!("with no time{only}")),
            (self.negative_times.len(), format!("with a negative time{only}, namely {negative}")),
            (
                self.censored_early,
                "last seen before the horizon, whose outcome by then is not known".into(),
            ),
        ];
        reasons.into_iter().filter(|(count, _)| *count > 0).collect()
    }

    fn left_out(&self) -> String {
        let reasons = self.exclusions().into_iter();
        let reasons: Vec<_> =
            reasons.map(|(count, why)| format!("{} {why}", samples(count))).collect();
        if reasons.is_empty() {
            return "No sample was left out for its follow-up.".into();
        }
        format!("Left out: {}.", reasons.join("; "))
    }
}
