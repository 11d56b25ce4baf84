//! Why follow-up cannot be read, and what to do about it.

use super::account::quoted;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FollowUpError {
    #[error(
        "It is not clear which column gives the follow-up time of “{status}”. Choose it{}.", among(.candidates)
    )]
    NoTime { status: String, candidates: Vec<String> },
    #[error(
        "“{column}” holds dates, so follow-up needs the date on which it starts, such as that of diagnosis or surgery. Choose the start date{}.", among(.candidates)
    )]
    NoStart { column: String, candidates: Vec<String> },
    #[error("The horizon is {0} years, but must be above zero.")]
    Horizon(f64),
    #[error(
        "The horizon is in years, and nobody was followed for {horizon}: the longest follow-up in “{column}” is {longest}. Give a shorter horizon in years, or correct the column's unit."
    )]
    PastFollowUp { horizon: f64, column: String, longest: String },
    #[error(
        "The horizon is in years, and nobody had the event within {horizon}: the first event in “{column}” is at {first}. Give a longer horizon, or correct the column's unit."
    )]
    BeforeEvents { horizon: f64, column: String, first: String },
    #[error(
        "“{column}” cannot give follow-up times, which must be numbers or dates: it holds “{cell}”. Choose another column, or correct it."
    )]
    NotTimes { column: String, cell: String },
    #[error(
        "The dates in “{column}”, such as {cell}, do not show whether the day or the month comes first. Choose the order of dates for that file, or write them as 2021-03-15."
    )]
    UnclearDates { column: String, cell: String },
    #[error(
        "“{0}” does not hold dates, so follow-up cannot be counted from or to it as one. Choose columns of dates, or drop the start date."
    )]
    NotDates(String),
    #[error(
        "The name “{0}” does not say whether it counts days, weeks, months or years. Give its unit."
    )]
    NoUnit(String),
    #[error(
        "It is not clear whether {} of “{column}” means that the event happened. Say which levels are events.", quoted(.levels, "or")
    )]
    UnclearStatus { column: String, levels: Vec<String> },
    #[error(
        "Of the {samples} samples {} the event ({}), {lacking} have no usable time in “{column}”, so the result would be about the others alone. {}",
        if *.had_event { "with" } else { "without" },
        quoted(.levels, "or"),
        if *.had_event { "Check which levels are events, and choose the column of the time to the event." } else { "Check which levels are events, and choose the column of the time to the last contact." }
    )]
    StatusWithoutTimes {
        had_event: bool,
        levels: Vec<String>,
        samples: usize,
        lacking: usize,
        column: String,
    },
    #[error(
        "Follow-up makes its own two classes, so it cannot be combined with a threshold, merged levels or more outcomes. Drop one of them."
    )]
    OtherClasses,
}

fn among(candidates: &[String]) -> String {
    if candidates.is_empty() { String::new() } else { format!(": {}", quoted(candidates, "or")) }
}
