//! Times of follow-up in a unit that suits their size.

use crate::cohort::{FollowUp, TimeUnit};
use crate::report::chart::{Axis, Plot, WIDE};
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

    /// The axes of survival curves up to `longest`, and the factor that puts a time on them.
    pub(crate) fn plot(self, longest: f64) -> (Plot, f64) {
        let unit = unit_for(longest / 3.0);
        let (title, factor) = match self.has_unit {
            true => (format!("Follow-up in {}", unit.name()), unit.in_a_year()),
            false => ("Follow-up time".into(), 1.0),
        };
        let free = Axis::percent("Free of the event").including([0.0]);
        (Plot { width: WIDE, ..Plot::new(Axis::number(title), free) }, factor)
    }
}

fn unit_for(years: f64) -> TimeUnit {
    match years {
        ..0.125 => TimeUnit::Days,
        ..1.0 => TimeUnit::Months,
        _ => TimeUnit::Years,
    }
}
