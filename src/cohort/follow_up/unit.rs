//! The unit in which follow-up is counted.

use crate::cohort::mentions;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TimeUnit {
    Days,
    Weeks,
    Months,
    Years,
}

impl TimeUnit {
    pub const ALL: [Self; 4] = [Self::Days, Self::Weeks, Self::Months, Self::Years];

    pub fn name(self) -> &'static str {
        match self {
            Self::Days => "days",
            Self::Weeks => "weeks",
            Self::Months => "months",
            Self::Years => "years",
        }
    }

    /// The one unit that a column's name mentions. `year_of_death` is a date, and mentions none.
    pub fn named_in(column: &str) -> Option<Self> {
        let lower = column.to_lowercase();
        let short = |unit| match unit {
            Self::Days => "day",
            Self::Weeks => "week wk wks",
            Self::Months => "month mo mos mth mths",
            Self::Years => "yr yrs",
        };
        let is_named = |&unit: &Self| {
            lower.contains(unit.name()) || mentions(column, short(unit)) && !mentions(column, "of")
        };
        let mut named = Self::ALL.into_iter().filter(is_named);
        named.next().filter(|_| named.next().is_none())
    }

    pub(crate) fn in_a_year(self) -> f64 {
        match self {
            Self::Days => 365.25,
            Self::Weeks => 365.25 / 7.0,
            Self::Months => 12.0,
            Self::Years => 1.0,
        }
    }

    /// A time as its column gives it, and in years.
    pub(super) fn describe(self, years: f64) -> String {
        match self {
            Self::Years => format!("{years:.2} years"),
            _ => format!("{:.0} {} ({years:.2} years)", years * self.in_a_year(), self.name()),
        }
    }
}
