//! A method's own options. One declaration drives the form, the command line and the saved plan.

use std::collections::BTreeMap;

/// Values as typed, by key. A missing key means the default.
pub type Settings = BTreeMap<String, String>;

pub struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub default: &'static str,
    pub kind: Kind,
}

pub enum Kind {
    Integer {
        least: usize,
        most: usize,
    },
    Number {
        least: f32,
        most: f32,
    },
    /// `true` or `false`.
    Flag,
    /// Lists each value with its label.
    Choice(fn() -> Vec<(&'static str, &'static str)>),
    /// Separated by commas.
    Words,
}

impl Setting {
    /// The value in its standard spelling, if it is valid.
    pub fn check(&self, typed: &str) -> Option<String> {
        let value = typed.trim().to_lowercase();
        let valid = match self.kind {
            Kind::Integer { least, most } => {
                value.parse().is_ok_and(|n| (least..=most).contains(&n))
            }
            Kind::Number { least, most } => {
                value.parse().is_ok_and(|n| (least..=most).contains(&n))
            }
            Kind::Flag => value.parse::<bool>().is_ok(),
            Kind::Choice(options) => options().iter().any(|(option, _)| *option == value),
            Kind::Words => return Some(typed.into()),
        };
        valid.then_some(value)
    }

    /// The valid values, in words.
    pub fn expected(&self) -> String {
        match self.kind {
            Kind::Integer { least, most } => format!("a whole number from {least} to {most}"),
            Kind::Number { least, most } => format!("a number from {least} to {most}"),
            Kind::Flag => "true or false".into(),
            Kind::Choice(options) => {
                let values: Vec<&str> = options().into_iter().map(|(value, _)| value).collect();
                format!("one of {}", values.join(", "))
            }
            Kind::Words => "a list".into(),
        }
    }

    pub fn text<'a>(&self, settings: &'a Settings) -> &'a str {
        settings.get(self.key).map_or(self.default, String::as_str)
    }

    /// `settings` have passed [`Self::check`], and `T` suits the kind.
    pub fn value<T: std::str::FromStr + Default>(&self, settings: &Settings) -> T {
        self.text(settings).parse().unwrap_or_default()
    }

    pub fn words(&self, settings: &Settings) -> Vec<String> {
        let words = self.text(settings).split([',', ';', '\n']).map(str::trim);
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }
}
