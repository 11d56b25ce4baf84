//! The follow-up of a cohort on which a model is tested. It is read afresh, since another hospital
//! has its own columns, unit and words. Only the horizon is the model's.

use super::{FollowUp, FollowUpError, Status, SurvivalData, looks_like_status};
use crate::cohort::{Cohort, Column, Question, QuestionError};

impl FollowUp {
    /// `self` is how the column `trained_on` was read in training, and `question` is what the user
    /// says of the new cohort. None if its column holds the model's classes already.
    pub fn read_new_cohort(
        &self,
        trained_on: &str,
        cohort: &Cohort,
        question: &Question,
    ) -> Result<Option<SurvivalData>, QuestionError> {
        let status = cohort.required_column(&question.outcome().name)?;
        let mut said = Self {
            horizon: self.horizon,
            time_to_event: self.time_to_event,
            ..question.follow_up.clone().unwrap_or_default()
        };
        if said.time.is_none() && !self.time_to_event && self.holds_classes(status, question) {
            return Ok(None);
        }
        let [_, event_class] = self.class_names();
        for rule in &question.outcome().classes {
            let is_event = rule.name.eq_ignore_ascii_case(&event_class);
            let meaning = if is_event { Status::Event } else { Status::NoEvent };
            said.statuses.extend(rule.levels.iter().map(|level| (level.clone(), meaning)));
        }
        let is_same_column = status.name.eq_ignore_ascii_case(trained_on);
        let meant = |level: &str| {
            let known = self.statuses.iter().find(|(known, _)| known.eq_ignore_ascii_case(level));
            Some((level.to_owned(), *known?.1))
        };
        let as_trained: Option<Vec<_>> = status.levels().into_keys().map(meant).collect();
        if is_same_column && !said.lists_every_event {
            let is_said =
                |level: &String| said.statuses.keys().any(|it| it.eq_ignore_ascii_case(level));
            let unsaid: Vec<_> =
                as_trained.into_iter().flatten().filter(|it| !is_said(&it.0)).collect();
            said.statuses.extend(unsaid);
        }
        let samples: Vec<usize> = (0..cohort.samples.len()).collect();
        let read = said.read(cohort, status, &samples);
        // Where the table does not make its columns plain, it may have those of the training data.
        let is_open = matches!(
            read,
            Err(QuestionError::FollowUp(
                FollowUpError::NoTime { .. } | FollowUpError::NoStart { .. }
            ))
        );
        if !is_open || self.named_columns().any(|name| cohort.column(name).is_none()) {
            return read.map(Some);
        }
        said.time = said.time.or(self.time.clone());
        said.last_contact = said.last_contact.or(self.last_contact.clone());
        said.start = said.start.or(self.start.clone());
        said.read(cohort, status, &samples).map(Some)
    }

    /// Its levels are the classes' names, or the user maps them to classes and they are not a status
    /// at the last contact. A column such as `dead_5y` names the horizon, and so is none.
    fn holds_classes(&self, column: &Column, question: &Question) -> bool {
        let (names, levels): (_, Vec<&str>) =
            (self.class_names(), column.levels().into_keys().collect());
        let is_class = |level: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(level));
        let mut numbers = column.name.split(|c: char| !c.is_ascii_digit());
        let names_horizon =
            self.horizon.is_some_and(|years| numbers.any(|it| it.parse() == Ok(years)));
        let is_status = looks_like_status(&column.name, &levels)
            || self.meanings(&column.name, &levels).contains(&Some(Status::Event));
        levels.iter().all(is_class)
            || !question.outcome().classes.is_empty() && (names_horizon || !is_status)
    }
}
