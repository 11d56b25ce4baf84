//! What the event of a follow-up is called, as far as its columns say.

use crate::cohort::{FollowUpAccount, Status, mentions};

/// The first of these whose words a heading, or a status that counts as the event, mentions.
const EVENTS: [(&str, &str); 6] = [
    ("pfs pfi progression progressed", "progression"),
    ("dmfs mfs metastasis metastases", "metastasis"),
    ("dfs dfi rfs relapse relapsed recurrence recurred", "relapse"),
    ("dss css specific", "death from the disease"),
    ("os overall", "death from any cause"),
    ("vital dead died death deceased", "death"),
];

/// Such as "death from any cause", unless the status column says nothing of it.
pub(super) fn name(account: &FollowUpAccount) -> Option<String> {
    let events = account.levels(Status::Event);
    let named = |text: &str| EVENTS.iter().position(|(words, _)| mentions(text, words));
    let of_levels: Vec<_> = events.iter().map(|level| named(level)).collect();
    let of_headings = [Some(&account.status), account.read_as.time.as_ref()].into_iter().flatten();
    let found = of_headings
        .filter_map(|heading| named(heading))
        .chain(of_levels.iter().flatten().copied())
        .min();
    // Statuses of several kinds, or only some of the deaths, make an event that no one word names.
    let is_mixed = of_levels.iter().any(|it| *it != of_levels[0])
        || account
            .levels(Status::NoEvent)
            .iter()
            .any(|level| mentions(level, "dead died deceased"));
    found.filter(|_| !is_mixed).map(|place| format!("{} (“{}”)", EVENTS[place].1, account.status))
}
