//! The options that make the outcome a treatment outcome.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fewgenes::api::UseError;
use fewgenes::cohort::{FollowUp, FollowUpError, QuestionError, Status, TimeUnit};
use fewgenes::model::ScoreError;
use fewgenes::study::StudyError;
use std::error::Error;

#[derive(clap::Args)]
#[command(next_help_heading = "Treatment outcome (--outcome is then the status column)")]
#[command(group(clap::ArgGroup::new("endpoint").args(["horizon", "disease_free", "survival", "time"]).multiple(true).conflicts_with_all(["class", "threshold"])))]
pub struct FollowUpArgs {
    /// Predict the time to the event; --time alone means the same
    #[arg(long, conflicts_with_all = ["horizon", "disease_free"])]
    survival: bool,
    /// The time at which its predicted risks are measured [default: a round time that the follow-up supports]
    #[arg(long, value_name = "YEARS", requires = "endpoint", conflicts_with_all = ["horizon", "disease_free"])]
    at: Option<f64>,
    /// Predict whether the event happens within this many years
    #[arg(long, value_name = "YEARS")]
    horizon: Option<f64>,
    /// Predict who stays free of the disease, leaving out deaths from other causes
    #[arg(long, conflicts_with = "horizon")]
    disease_free: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

// How a status and its times are read, in a study or in the cohort that tests a model.
#[derive(clap::Args)]
pub struct ReadingArgs {
    /// The column of the time, or the date, of the event or the last contact [default: recognised]
    #[arg(long, value_name = "COLUMN", requires = "endpoint")]
    time: Option<String>,
    /// A second column, which times the patients without the event [default: recognised]
    #[arg(long, value_name = "COLUMN", requires = "endpoint")]
    last_contact: Option<String>,
    /// Where those hold dates, the column of the date on which follow-up starts [default: recognised]
    #[arg(long, value_name = "COLUMN", requires = "endpoint")]
    start: Option<String>,
    /// [default: recognised from the column's name]
    #[arg(long, value_name = "UNIT", requires = "endpoint", value_parser = unit())]
    time_unit: Option<TimeUnit>,
    /// A status that means the event; repeatable [default: recognised, such as 1 or deceased]
    #[arg(long, value_name = "LEVEL", requires = "endpoint")]
    event: Vec<String>,
    /// A status whose patients take no part; repeatable
    #[arg(long, value_name = "LEVEL", requires = "endpoint")]
    leave_out: Vec<String>,
}

impl FollowUpArgs {
    pub fn follow_up(&self) -> Option<FollowUp> {
        let makes_classes = self.horizon.is_some() || self.disease_free;
        let time_to_event = !makes_classes && (self.survival || self.reading.time.is_some());
        (makes_classes || time_to_event).then(|| FollowUp {
            time_to_event,
            measured_at: self.at,
            horizon: self.horizon,
            ..self.reading.follow_up()
        })
    }
}

impl ReadingArgs {
    /// What the user says of new patients' follow-up, which only a model over time may be told.
    pub fn of_new_patients(&self, is_over_time: bool) -> crate::Outcome<Option<FollowUp>> {
        let said = Some(self.follow_up()).filter(|said| *said != FollowUp::default());
        if said.is_some() && !is_over_time {
            return Err("The model does not predict an outcome over time, so no follow-up is read. Drop those options, and map levels with --class.".into());
        }
        Ok(said)
    }

    pub fn follow_up(&self) -> FollowUp {
        let events = self.event.iter().map(|level| (level.clone(), Status::Event));
        let left_out = self.leave_out.iter().map(|level| (level.clone(), Status::LeftOut));
        FollowUp {
            time: self.time.clone(),
            last_contact: self.last_contact.clone(),
            start: self.start.clone(),
            unit: self.time_unit,
            statuses: events.chain(left_out).collect(),
            lists_every_event: !self.event.is_empty(),
            ..FollowUp::default()
        }
    }
}

/// The options that answer a question about follow-up, which the page answers with its fields.
pub fn hint(refusal: &(dyn Error + 'static)) -> &'static str {
    let ((Some(StudyError::Question(question)), _)
    | (_, Some(UseError::Score(ScoreError::Question(question))))) =
        (refusal.downcast_ref(), refusal.downcast_ref())
    else {
        return "";
    };
    let QuestionError::FollowUp(error) = question else { return "" };
    match error {
        FollowUpError::NoTime { .. } => " Use --time.",
        FollowUpError::NoStart { .. } => " Use --start.",
        FollowUpError::NoUnit(_) => " Use --time-unit.",
        FollowUpError::UnclearDates { .. } => " Use --dates day-first or --dates month-first.",
        FollowUpError::UnclearStatus { .. } => {
            " Use --event for each, and --leave-out for any other that is not known."
        }
        FollowUpError::StatusWithoutTimes { .. } => " Use --event, --time and --last-contact.",
        _ => "",
    }
}

fn unit() -> impl TypedValueParser<Value = TimeUnit> {
    PossibleValuesParser::new(TimeUnit::ALL.map(TimeUnit::name))
        .try_map(|name| TimeUnit::named_in(&name).ok_or("no such unit"))
}
