//! Times of follow-up in a unit that suits their size.

use crate::cohort::{FollowUp, TimeUnit};
use crate::report::chart::Axis;
use crate::report::number::decimal;

/// Times are in years if the data gave their unit, and otherwise as the data had them.
#[derive(Clone, Copy)]
pub struct Clock {
    pub has_unit: bool,
}

impl Clock {
    pub(crate) fn new(follow_up: Option<&FollowUp>) -> Self {
        Self { has_unit: follow_up.is_some_and(|it| it.unit.is_some()) }
    }

    /// "5 years", "6 months" or, with no unit, "time 60".
    pub fn words(self, time: f64) -> String {
        let short =
            |value: f64| decimal(value, 2).trim_end_matches('0').trim_end_matches('.').to_owned();
        if !self.has_unit {
            return format!("time {}", short(time));
        }
        let unit = unit_for(time);
        match short(time * unit.in_a_year()) {
            one if one == "1" => format!("1 {}", unit.name().trim_end_matches('s')),
            count => format!("{count} {}", unit.name()),
        }
    }

    /// An axis for times up to `longest`, and the factor that puts a time on it.
    pub(crate) fn axis(self, longest: f64) -> (Axis, f64) {
        let unit = unit_for(longest / 3.0);
        match self.has_unit {
            true => (Axis::number(format!("Follow-up in {}", unit.name())), unit.in_a_year()),
            false => (Axis::number("Follow-up time"), 1.0),
        }
    }
}

fn unit_for(years: f64) -> TimeUnit {
    match years {
        ..0.125 => TimeUnit::Days,
        ..1.0 => TimeUnit::Months,
        _ => TimeUnit::Years,
    }
}
