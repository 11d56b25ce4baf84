//! The columns that time a status: one time, a time to the event with a time to the last contact,
//! or dates.

use super::later::{is_named_as_later, is_named_only_as_time};
use super::status::mentions_death;
use super::{FollowUp, FollowUpAccount, FollowUpError, Status, SurvivalTime, TimeUnit};
use crate::cohort::{Cohort, Column, ColumnKind, QuestionError, mentions, words_of};

/// The words that tie a time to its status, for each endpoint. Overall survival comes last, since
/// the names of the others have “survival” in them too.
const ENDPOINTS: [&str; 6] = [
    "pfs pfi ttp progression progressed",
    "dmfs mfs metastasis metastases",
    "dss specific",
    "efs",
    "dfs dfi rfs relapse relapsed recurrence recurred free",
    "os overall survival surv vital death dead died deceased alive living",
];

fn endpoint(name: &str) -> Option<usize> {
    ENDPOINTS.iter().position(|words| mentions(name, words))
}

fn is_last_contact(name: &str) -> bool {
    mentions(name, "last") || mentions(name, "contact censor censoring")
}

/// A column of durations or dates that is named as one of follow-up.
fn is_follow_up_time(column: &Column) -> bool {
    let name = &column.name;
    let is_duration = TimeUnit::named_in(name).is_some() || name.to_lowercase().contains("time");
    let is_timed = match column.kind() {
        ColumnKind::Number => is_duration && !mentions(name, "age") && column.levels().len() > 2,
        kind => kind == ColumnKind::Date || unclear_date(column).is_some(),
    };
    is_timed && (is_named_as_later(name) || is_named_only_as_time(name) || mentions(name, "end"))
}

/// A date that the reader left as text, for want of knowing its order.
fn unclear_date(column: &Column) -> Option<&String> {
    let is_date = |cell: &&String| {
        let parts = words_of(cell);
        parts.len() >= 3
            && parts[..3].iter().all(|part| part.len() <= 4 && part.parse::<u16>().is_ok())
    };
    let cells = || column.values.iter().flatten();
    let dates = || cells().filter(is_date);
    dates().find(|cell| cell.find('-') != Some(4)).filter(|_| 2 * dates().count() > cells().count())
}

fn sole<T: Copy>(candidates: &[T]) -> Option<T> {
    if let [only] = candidates { Some(*only) } else { None }
}

fn names(columns: &[&Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

/// Finds the columns that go with one status.
struct Search<'c> {
    status: &'c Column,
    events: &'c [Option<bool>],
    /// Every column that is named as a time of follow-up.
    times: Vec<&'c Column>,
}

impl<'c> Search<'c> {
    /// How many samples with this status have a value in the column. Some tables write a zero for none.
    fn covered(&self, column: &Column, had_event: bool) -> usize {
        let is_given =
            |value: &Option<String>| value.as_ref().is_some_and(|it| it.parse() != Ok(0.0));
        let pairs = column.values.iter().zip(self.events);
        pairs.filter(|&(value, &event)| event == Some(had_event) && is_given(value)).count()
    }

    fn mostly_covers(&self, column: &Column, had_event: bool) -> bool {
        2 * self.covered(column, had_event)
            >= self.events.iter().filter(|&&it| it == Some(had_event)).count()
    }

    /// The times of the status's own endpoint, or else those that name none.
    fn event_times(&self) -> Vec<&'c Column> {
        let tells_of_death = self.status.levels().into_keys().any(mentions_death);
        let wanted = endpoint(&self.status.name).or(tells_of_death.then_some(ENDPOINTS.len() - 1));
        let those = |test: &dyn Fn(&str) -> bool| -> Vec<&Column> {
            self.times.iter().copied().filter(|column| test(&column.name)).collect()
        };
        let tiers = [
            those(&|name| wanted.is_some() && endpoint(name) == wanted && !is_last_contact(name)),
            those(&|name| endpoint(name).is_none() && !is_last_contact(name)),
            those(&|name| wanted.is_none() && !is_last_contact(name)),
            those(&|name| is_last_contact(name) && wanted == Some(ENDPOINTS.len() - 1)),
        ];
        let mut found = tiers.into_iter().find(|tier| !tier.is_empty()).unwrap_or_default();
        // A duration needs no start, and one that times everyone needs no second column.
        let tests: [&dyn Fn(&&Column) -> bool; 2] =
            [&|it| it.numbers().is_some(), &|it| self.mostly_covers(it, false)];
        for test in tests {
            if found.iter().any(test) {
                found.retain(test);
            }
        }
        found
    }

    /// The column that times most of those without the event, and is of the same kind as `time`.
    fn last_contact(&self, time: &Column) -> Option<&'c Column> {
        let is_named = |name: &str| is_last_contact(name) || mentions(name, "follow followup fu");
        let is_alike = |it: &Column| it.numbers().is_some() == time.numbers().is_some();
        let fits = |it: &&Column| {
            it.name != time.name
                && is_named(&it.name)
                && is_alike(it)
                && self.mostly_covers(it, false)
        };
        let found = self.times.iter().copied().filter(fits);
        found
            .rev()
            .max_by_key(|it| (self.covered(it, false), mentions(&it.name, "follow followup")))
    }

    /// The time to the event and the time to the last contact, given either or the one time of both.
    fn pair(&self, given: &'c Column) -> (&'c Column, Option<&'c Column>) {
        if !self.mostly_covers(given, false) {
            return (given, self.last_contact(given));
        }
        // The last visit of one who died is often long before the death.
        let is_event_only =
            |it: &&Column| !self.mostly_covers(it, false) && self.mostly_covers(it, true);
        let is_contact = is_last_contact(&given.name) || !self.mostly_covers(given, true);
        match sole(&self.event_times()).filter(is_event_only) {
            Some(time) if is_contact && time.kind() == given.kind() => (time, Some(given)),
            _ => (given, None),
        }
    }
}

/// The one date that is neither of follow-up, nor of birth, nor of the laboratory's work.
fn start_date<'c>(cohort: &'c Cohort, end: &Column) -> Result<&'c Column, FollowUpError> {
    let is_start = |it: &&Column| {
        let is_date = it.kind() == ColumnKind::Date || unclear_date(it).is_some();
        let is_other = mentions(&it.name, "birth dob born scan run batch submission update");
        is_date && it.name != end.name && !is_follow_up_time(it) && !is_other
    };
    let starts: Vec<&Column> = cohort.columns.iter().filter(is_start).collect();
    let plain: Vec<_> = starts.iter().copied().filter(|it| mentions(&it.name, "start")).collect();
    let unclear =
        || FollowUpError::NoStart { column: end.name.clone(), candidates: names(&starts) };
    sole(&starts).or(sole(&plain)).ok_or_else(unclear)
}

fn dates(column: &Column) -> Result<Vec<Option<f64>>, FollowUpError> {
    column.days().ok_or_else(|| match unclear_date(column) {
        Some(cell) => {
            FollowUpError::UnclearDates { column: column.name.clone(), cell: cell.clone() }
        }
        None => FollowUpError::NotDates(column.name.clone()),
    })
}

/// A column's times in years: since the start if there is one, and otherwise in the unit.
fn years(
    column: &Column,
    start: Option<&Column>,
    unit: TimeUnit,
) -> Result<Vec<Option<f64>>, FollowUpError> {
    let times = match start {
        Some(start) => {
            let pairs = dates(column)?.into_iter().zip(dates(start)?);
            pairs.map(|(end, start)| Some(end? - start?)).collect()
        }
        None => numbers(column)?,
    };
    Ok(times.into_iter().map(|time| Some(time? / unit.in_a_year())).collect())
}

fn numbers(column: &Column) -> Result<Vec<Option<f64>>, FollowUpError> {
    column.numbers().ok_or_else(|| {
        let cell = column.values.iter().flatten().find(|it| !it.parse().is_ok_and(f64::is_finite));
        FollowUpError::NotTimes {
            column: column.name.clone(),
            cell: cell.cloned().unwrap_or_default(),
        }
    })
}

impl Cohort {
    /// Whether a column is a status, with a time of follow-up beside it.
    pub(crate) fn is_timed_status(&self, column: &Column) -> bool {
        let is_time = |other: &Column| other.name != column.name && is_follow_up_time(other);
        column.is_status() && self.columns.iter().any(is_time)
    }
}

impl FollowUp {
    /// Each sample's survival time. The account learns which columns gave it, and who has none.
    pub(super) fn survival_times(
        &self,
        cohort: &Cohort,
        status: &Column,
        events: &[Option<bool>],
        account: &mut FollowUpAccount,
    ) -> Result<Vec<Option<SurvivalTime>>, QuestionError> {
        let named =
            |name: &Option<String>| name.as_ref().map(|it| cohort.required_column(it)).transpose();
        let is_time = |column: &&Column| column.name != status.name && is_follow_up_time(column);
        let search =
            Search { status, events, times: cohort.columns.iter().filter(is_time).collect() };
        let given = match named(&self.time)? {
            Some(column) => column,
            // There a time only adds the survival curves, so none is asked for.
            None if self.is_disease_free() => {
                let is_whole = |it: &&Column| {
                    let has_unit = TimeUnit::named_in(&it.name).is_some() && it.numbers().is_some();
                    has_unit && search.mostly_covers(it, true) && search.mostly_covers(it, false)
                };
                match sole(&search.event_times()).filter(is_whole) {
                    Some(column) => column,
                    None => return Ok(vec![None; events.len()]),
                }
            }
            None => sole(&search.event_times()).ok_or_else(|| FollowUpError::NoTime {
                status: status.name.clone(),
                candidates: names(&search.times),
            })?,
        };
        let (time, contact) = match named(&self.last_contact)? {
            Some(contact) => (given, Some(contact).filter(|it| it.name != given.name)),
            None => search.pair(given),
        };
        let is_dated = time.kind() == ColumnKind::Date || unclear_date(time).is_some();
        let start = match named(&self.start)? {
            None if is_dated => Some(start_date(cohort, time)?),
            start => start,
        };
        let known_unit = match start {
            Some(_) => Some(TimeUnit::Days),
            None => numbers(time).map(|_| self.unit.or(TimeUnit::named_in(&time.name)))?,
        };
        // The order of the times is enough to predict them, so there they may stay as they are.
        let unit = known_unit.or(self.time_to_event.then_some(TimeUnit::Years));
        let unit = unit.ok_or_else(|| FollowUpError::NoUnit(time.name.clone()))?;
        let ends = years(time, start, unit)?;
        let contacts = match contact {
            Some(_) if known_unit.is_none() => {
                return Err(FollowUpError::NoUnit(time.name.clone()).into());
            }
            Some(contact) => {
                // Two names that give one unit are both overruled by the user's.
                let own = TimeUnit::named_in(&contact.name)
                    .filter(|&own| start.is_none() && Some(own) != TimeUnit::named_in(&time.name));
                years(contact, start, own.unwrap_or(unit))?
            }
            None => ends.clone(),
        };
        let name = |column: Option<&Column>| column.map(|it| it.name.clone());
        let read_as = &mut account.read_as;
        (read_as.time, read_as.last_contact) = (name(Some(time)), name(contact));
        (read_as.start, read_as.unit) = (name(start), known_unit);

        let mut times = vec![None; events.len()];
        for (sample, had_event) in events.iter().enumerate().filter_map(|(s, &it)| Some((s, it?))) {
            // One who died of another cause was followed until then, and a zero may stand for nothing.
            let latest = || {
                contacts[sample]
                    .into_iter()
                    .chain(ends[sample].filter(|&it| it > 0.0))
                    .reduce(f64::max)
            };
            match if had_event { ends[sample] } else { latest() } {
                None => account.no_time += 1,
                Some(years) if years >= 0.0 => {
                    times[sample] = Some(SurvivalTime { years, had_event })
                }
                Some(years) => account.negative_times.push(format!(
                    "{} ({} {})",
                    cohort.samples[sample],
                    (years * unit.in_a_year() * 100.0).round() / 100.0,
                    unit.name()
                )),
            }
        }
        cross_check(events, &times, account)?;
        Ok(times)
    }
}

/// Where most of one status has no time, the wrong column was taken or the status is backwards.
fn cross_check(
    events: &[Option<bool>],
    times: &[Option<SurvivalTime>],
    account: &FollowUpAccount,
) -> Result<(), FollowUpError> {
    for had_event in [false, true] {
        let samples = events.iter().filter(|&&event| event == Some(had_event)).count();
        let is_timed = |time: &&SurvivalTime| time.had_event == had_event && time.years > 0.0;
        let lacking = samples - times.iter().flatten().filter(is_timed).count();
        if lacking > 2 && 4 * lacking >= 3 * samples {
            let FollowUp { time, last_contact, .. } = &account.read_as;
            let column =
                last_contact.clone().filter(|_| !had_event).or(time.clone()).unwrap_or_default();
            let levels = account.levels(if had_event { Status::Event } else { Status::NoEvent });
            return Err(FollowUpError::StatusWithoutTimes {
                had_event,
                levels,
                samples,
                lacking,
                column,
            });
        }
    }
    Ok(())
}
