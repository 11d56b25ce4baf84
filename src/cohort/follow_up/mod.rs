//! Follow-up: each sample's survival time, from a status column and the columns that time it.

mod account;
mod error;
mod later;
mod new_cohort;
mod status;
mod times;
mod unit;

pub use account::FollowUpAccount;
pub use error::FollowUpError;
pub(crate) use later::later_columns;
pub use status::{Status, looks_like_status};
pub use unit::TimeUnit;

use super::target::find_level;
use super::{Cohort, Column, QuestionError};
use crate::stats::survival::{Observation, had_event_by};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Makes the question's outcome a status column, read together with a time. Whatever is left
/// unsaid is recognised where the table makes it plain, and otherwise asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FollowUp {
    /// The column of the time or date of the event. It serves for the last contact too, unless
    /// another column does.
    pub time: Option<String>,
    /// The column that times the patients without the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_contact: Option<String>,
    /// The column of the date from which the other dates are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub unit: Option<TimeUnit>,
    /// In years. Without one, the classes are disease-free or not at the last contact.
    pub horizon: Option<f64>,
    /// The outcome is the time to the event itself, and makes no classes. Its unit may be unknown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub time_to_event: bool,
    /// With that, the time in years at which predicted risks are measured. It is chosen from the
    /// follow-up when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_at: Option<f64>,
    /// What levels mean. Naming one says nothing of the others.
    pub statuses: BTreeMap<String, Status>,
    /// The events in `statuses` are all that there are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lists_every_event: bool,
}

/// How long one patient was followed, and whether that ended with the event or was censored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurvivalTime {
    pub years: f64,
    pub had_event: bool,
}

/// A sample whose survival time is known, whether or not it has a class.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Followed {
    /// A position in the cohort.
    pub sample: usize,
    pub patient: usize,
    pub time: SurvivalTime,
}

/// What follow-up says of each sample of the cohort. Samples that were not asked for have nothing.
#[derive(Debug)]
pub struct SurvivalData {
    /// Whether the event had happened by the last contact.
    pub events: Vec<Option<bool>>,
    /// Present where both the status and its time are.
    pub times: Vec<Option<SurvivalTime>>,
    pub account: FollowUpAccount,
}

impl SurvivalTime {
    pub(crate) fn observation(self) -> Observation {
        (self.years, self.had_event)
    }
}

impl FollowUp {
    /// Whether the question is who stayed free of the disease, for which no time is needed.
    pub(crate) fn is_disease_free(&self) -> bool {
        self.horizon.is_none() && !self.time_to_event
    }

    /// The same question, with nothing said of any table.
    pub(crate) fn endpoint(&self) -> Self {
        let Self { horizon, time_to_event, measured_at, .. } = *self;
        Self { horizon, time_to_event, measured_at, ..Self::default() }
    }

    /// Without the event, and with it.
    pub fn class_names(&self) -> [String; 2] {
        match self.horizon {
            Some(years) => {
                let span = format!("by {years} year{}", if years == 1.0 { "" } else { "s" });
                [format!("no event {span}"), format!("event {span}")]
            }
            None => ["disease-free".into(), "relapsed or died".into()],
        }
    }

    /// The columns that the user named, which must not be read as genes.
    pub fn named_columns(&self) -> impl Iterator<Item = &String> {
        self.time.iter().chain(&self.last_contact).chain(&self.start)
    }

    /// The survival time of each of these samples, with an account of how it was read.
    pub fn read(
        &self,
        cohort: &Cohort,
        status: &Column,
        samples: &[usize],
    ) -> Result<SurvivalData, QuestionError> {
        if let Some(years) =
            self.horizon.or(self.measured_at).filter(|years| !(years.is_finite() && *years > 0.0))
        {
            return Err(FollowUpError::Horizon(years).into());
        }
        let meanings = self.settled_meanings(status, samples)?;
        let meaning = |sample: usize| Some(meanings[status.values[sample].as_ref()?]);
        let mut events = vec![None; cohort.samples.len()];
        for &sample in samples {
            let known = meaning(sample).filter(|&it| it != Status::LeftOut);
            events[sample] = known.map(|it| it == Status::Event);
        }
        let count = |wanted| samples.iter().filter(|&&sample| meaning(sample) == wanted).count();
        let mut account = FollowUpAccount {
            status: status.name.clone(),
            no_status: count(None),
            other_status: count(Some(Status::LeftOut)),
            read_as: Self { statuses: meanings, ..self.endpoint() },
            ..FollowUpAccount::default()
        };
        let times = self.survival_times(cohort, status, &events, &mut account)?;
        if let Some(horizon) = self.horizon {
            let is_early =
                |time: &&SurvivalTime| had_event_by(time.observation(), horizon).is_none();
            account.censored_early = times.iter().flatten().filter(is_early).count();
        }
        Ok(SurvivalData { events, times, account })
    }

    fn settled_meanings(
        &self,
        status: &Column,
        samples: &[usize],
    ) -> Result<BTreeMap<String, Status>, QuestionError> {
        let levels: Vec<&str> = status.levels().into_keys().collect();
        // A mistyped event would turn its patients into survivors.
        for name in self.statuses.keys() {
            find_level(&levels, name, &status.name)?;
        }
        let used: BTreeSet<&str> =
            samples.iter().flat_map(|&s| status.values[s].as_deref()).collect();
        let (mut meanings, mut unclear) = (BTreeMap::new(), vec![]);
        for (&level, meaning) in levels.iter().zip(self.meanings(&status.name, &levels)) {
            match meaning {
                Some(meaning) => drop(meanings.insert(level.into(), meaning)),
                None if used.contains(level) => unclear.push(level.into()),
                None => {}
            }
        }
        if unclear.is_empty() {
            return Ok(meanings);
        }
        Err(FollowUpError::UnclearStatus { column: status.name.clone(), levels: unclear }.into())
    }
}

impl SurvivalData {
    /// Whether each sample had the event by the horizon or, without one, at all.
    pub fn classes(&self) -> Vec<Option<bool>> {
        match self.account.read_as.horizon {
            Some(horizon) => {
                self.times.iter().map(|&time| had_event_by(time?.observation(), horizon)).collect()
            }
            None => self.events.clone(),
        }
    }

    /// A study needs patients on both sides of the horizon. Where there are none, the unit is
    /// often wrong.
    pub(crate) fn check_horizon(&self) -> Result<(), FollowUpError> {
        let FollowUp { horizon, measured_at, time, unit, .. } = self.account.read_as.clone();
        let (Some(horizon), Some(column), Some(unit)) = (horizon.or(measured_at), time, unit)
        else {
            return Ok(());
        };
        let times = || self.times.iter().flatten();
        let longest = times().map(|time| time.years).reduce(f64::max);
        let first = times().filter(|time| time.had_event).map(|time| time.years).reduce(f64::min);
        if let Some(longest) = longest.filter(|&years| years < horizon) {
            Err(FollowUpError::PastFollowUp { horizon, column, longest: unit.describe(longest) })
        } else if let Some(first) = first.filter(|&years| years > horizon) {
            Err(FollowUpError::BeforeEvents { horizon, column, first: unit.describe(first) })
        } else {
            Ok(())
        }
    }
}
