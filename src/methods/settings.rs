//! A method's own options. Reading a setting also declares it, so that one line gives its typed
//! value, its control on the page, its help on the command line and its place in a saved plan.

use super::RecipeError;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Values as typed, by key. A missing key means the default.
pub type Settings = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettingCard {
    pub key: String,
    pub label: String,
    pub help: String,
    /// Empty for a number that the method works out unless it is given.
    pub default: String,
    pub kind: SettingKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SettingKind {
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
    /// Each value with its label.
    Choice(Vec<(String, String)>),
    /// Separated by commas.
    Words,
}

impl SettingKind {
    /// The valid values, in words.
    pub fn expected(&self) -> String {
        match self {
            Self::Integer { least, most } => format!("a whole number from {least} to {most}"),
            Self::Number { least, most } => format!("a number from {least} to {most}"),
            Self::Flag => "true or false".into(),
            Self::Choice(options) => {
                let values: Vec<&str> = options.iter().map(|(value, _)| value.as_str()).collect();
                format!("one of {}", values.join(", "))
            }
            Self::Words => "a list".into(),
        }
    }
}

/// What the user typed, as a method reads it. After a bad value the method still gets the default,
/// so that it can declare the rest, and [`Self::finish`] refuses the request.
#[derive(Default)]
pub struct Form {
    unread: Settings,
    pub(super) cards: Vec<SettingCard>,
    spelled_out: Settings,
    error: Option<RecipeError>,
}

/// A setting that has yet to be given its type.
pub(crate) struct Field<'a> {
    form: &'a mut Form,
    key: &'static str,
    label: &'static str,
    help: &'static str,
}

impl Form {
    pub(super) fn new(typed: &Settings) -> Self {
        let unread = typed.iter().map(|(key, value)| (key.trim().to_lowercase(), value.clone()));
        Self { unread: unread.collect(), ..Self::default() }
    }

    pub(crate) fn field(
        &mut self,
        key: &'static str,
        label: &'static str,
        help: &'static str,
    ) -> Field<'_> {
        Field { form: self, key, label, help }
    }

    pub(crate) fn refuse(&mut self, key: &str, value: impl ToString, expected: String) {
        let (key, value) = (key.into(), value.to_string());
        self.error.get_or_insert(RecipeError::BadSetting { key, value, expected });
    }

    /// Every setting in its standard spelling.
    pub(super) fn finish(self) -> Result<Settings, RecipeError> {
        let known = self.cards.into_iter().map(|card| card.key).collect();
        let unknown = |name| RecipeError::Unknown { kind: "setting", name, known };
        self.unread.into_keys().next().map(unknown).or(self.error).map_or(Ok(self.spelled_out), Err)
    }
}

impl Field<'_> {
    pub(crate) fn integer(self, default: usize, range: RangeInclusive<usize>) -> usize {
        let kind = SettingKind::Integer { least: *range.start(), most: *range.end() };
        self.read(kind, default.to_string(), within(range)).unwrap_or(default)
    }

    /// None when it is left empty.
    pub(crate) fn optional_integer(self, range: RangeInclusive<usize>) -> Option<usize> {
        let kind = SettingKind::Integer { least: *range.start(), most: *range.end() };
        self.read(kind, String::new(), within(range))
    }

    pub(crate) fn number(self, default: f32, range: RangeInclusive<f32>) -> f32 {
        let kind = SettingKind::Number { least: *range.start(), most: *range.end() };
        self.read(kind, default.to_string(), within(range)).unwrap_or(default)
    }

    pub(crate) fn flag(self, default: bool) -> bool {
        self.read(SettingKind::Flag, default.to_string(), within(false..=true)).unwrap_or(default)
    }

    /// Each option has its spelling, its label and its value. The first is the default.
    pub(crate) fn choice<T: Copy>(self, options: &[(&str, &str, T)]) -> T {
        let labels = options.iter().map(|&(id, label, _)| (id.into(), label.into()));
        let find = |typed: &str| options.iter().find(|option| option.0 == typed);
        let chosen = self.read(SettingKind::Choice(labels.collect()), options[0].0.into(), find);
        chosen.unwrap_or(&options[0]).2
    }

    pub(crate) fn words(self, default: &str) -> String {
        let typed = self.read(SettingKind::Words, default.into(), |typed| Some(typed.into()));
        typed.unwrap_or_else(|| default.into())
    }

    /// None stands for the default.
    fn read<T>(
        self,
        kind: SettingKind,
        default: String,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let Self { form, key, label, help } = self;
        let typed = form.unread.remove(key).unwrap_or_else(|| default.clone());
        let text = if kind == SettingKind::Words { &typed } else { &typed.trim().to_lowercase() };
        let value = parse(text);
        if value.is_none() && *text != default {
            form.refuse(key, &typed, kind.expected());
        }
        form.spelled_out.insert(key.into(), text.clone());
        let (key, label, help) = (key.into(), label.into(), help.into());
        form.cards.push(SettingCard { key, label, help, default, kind });
        value
    }
}

fn within<T: std::str::FromStr + PartialOrd>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Option<T> {
    move |typed| typed.parse().ok().filter(|value| range.contains(value))
}

/// The items of a list that is separated by commas, semicolons or lines.
pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty())
}
