//! A strategy's parameters, declared once for parsing, checks, sweeps and `list`.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::game::{Cell, MAX_SIDE};
use crate::input::{Decimal, choose, normalise};

/// One setting of a strategy: its name, the values that it takes, and its default.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) kind: Kind,
    pub(crate) default: Option<String>,
    /// The default is our reconstruction of something that the author's text no longer shows.
    pub(crate) reconstructed: bool,
    /// It acts on what earlier games taught, so a solo game ignores it.
    pub(crate) needs_history: bool,
    conditions: Vec<Condition>,
}

/// When a parameter has an effect: in words, and as a test.
type Condition = (&'static str, fn(&Settings) -> bool);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    Number {
        least: Decimal,
        most: Decimal,
        places: u32,
    },
    Choice(Vec<String>),
    Flag,
    Cells,
    Distance,
    File,
    /// Whatever an outside bot is given.
    Text,
}

impl Parameter {
    pub(crate) fn new(name: &str, kind: Kind, default: Option<String>) -> Self {
        let (reconstructed, needs_history) = (false, false);
        Self {
            name: name.into(),
            about: String::new(),
            kind,
            default,
            reconstructed,
            needs_history,
            conditions: Vec::new(),
        }
    }

    /// A number within `range`.
    pub fn number(name: &str, default: f64, range: std::ops::RangeInclusive<f64>) -> Self {
        let widest = 1e19;
        let exact =
            |number: f64| Decimal::rounded(number.clamp(-widest, widest), Decimal::PLACES).unwrap_or(Decimal::ZERO);
        let kind = Kind::Number { least: exact(*range.start()), most: exact(*range.end()), places: Decimal::PLACES };
        Self::new(name, kind, Some(default.to_string()))
    }

    /// A whole number within `range`.
    pub fn whole(name: &str, default: i64, range: std::ops::RangeInclusive<i64>) -> Self {
        let kind =
            Kind::Number { least: Decimal::whole(*range.start()), most: Decimal::whole(*range.end()), places: 0 };
        Self::new(name, kind, Some(default.to_string()))
    }

    /// One of `words`.
    pub fn choice(name: &str, default: &str, words: &[&str]) -> Self {
        Self::new(name, Kind::Choice(words.iter().map(|&word| word.into()).collect()), Some(default.into()))
    }

    /// True or false.
    pub fn flag(name: &str, default: bool) -> Self {
        Self::new(name, Kind::Flag, Some(default.to_string()))
    }

    /// Adds the line that `list` shows.
    #[must_use]
    pub fn about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    pub(crate) fn probability(name: &str, default: f64) -> Self {
        Self::number(name, default, 0.0..=1.0)
    }

    pub(crate) fn file(name: &str) -> Self {
        Self::new(name, Kind::File, None)
    }

    pub(crate) fn salt() -> Self {
        Self::whole("salt", 0, 0..=i64::from(u32::MAX))
            .about("another value gives the same strategy other random numbers")
    }

    pub(crate) fn with_places(mut self, most_places: u32) -> Self {
        if let Kind::Number { places, .. } = &mut self.kind {
            *places = most_places;
        }
        self
    }

    pub(crate) fn unset(self) -> Self {
        Self { default: None, ..self }
    }

    pub(crate) fn reconstructed(self) -> Self {
        Self { reconstructed: true, ..self }
    }

    pub(crate) fn learned(self) -> Self {
        Self { needs_history: true, ..self }
    }

    pub(crate) fn only_with(mut self, condition: &'static str, holds: fn(&Settings) -> bool) -> Self {
        self.conditions.push((condition, holds));
        self
    }

    /// What is lacking for this parameter to have an effect.
    pub(crate) fn lacks(&self, settings: &Settings, solo: bool) -> Option<&'static str> {
        let unmet = self.conditions.iter().find(|(_, holds)| !holds(settings)).map(|condition| condition.0);
        unmet.or((solo && self.needs_history).then_some("a match, where there are earlier games to learn from"))
    }

    /// The values that it takes, in words.
    pub(crate) fn values(&self) -> String {
        match &self.kind {
            Kind::Number { least, most, places: 0 } => format!("whole, {least} to {most}"),
            Kind::Number { least, most, places: Decimal::PLACES } => format!("{least} to {most}"),
            Kind::Number { least, most, places } => format!("{least} to {most}, to {places} places"),
            Kind::Choice(words) => words.join(", "),
            Kind::Flag => "true, false".into(),
            Kind::Cells => "cells, such as \"A1 J10\"".into(),
            Kind::Distance => "1 to 26, shortest, longest, or a schedule such as \"4 4 3 2\"".into(),
            Kind::File => "a path".into(),
            Kind::Text => "any text".into(),
        }
    }

    /// The one spelling of the value that `typed` means.
    pub(crate) fn canonical(&self, typed: &str) -> Result<String> {
        let name = &self.name;
        let takes = format!("`{name}` takes: {}", self.values());
        let refuse = |why: &str| Error::input(format!("`{name}` = `{typed}` {why}")).help(&takes);
        let words = || typed.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty());
        match &self.kind {
            Kind::Number { least, most, places } => {
                let number: Decimal =
                    typed.parse().map_err(|error: Error| error.about(format!("`{name}`")).more_help(&takes))?;
                match number {
                    _ if number < *least || number > *most => Err(refuse("is out of range")),
                    _ if number.places() > *places && *places == 0 => Err(refuse("is not a whole number")),
                    _ if number.places() > *places => Err(refuse("would have to be rounded")),
                    _ => Ok(number.to_string()),
                }
            }
            Kind::Choice(known) => {
                let known: Vec<&str> = known.iter().map(String::as_str).collect();
                Ok(choose(&format!("`{name}` value"), &typed.replace(" + ", "+"), &known)?.into())
            }
            Kind::Flag => match normalise(typed).as_str() {
                "true" | "yes" | "on" => Ok("true".into()),
                "false" | "no" | "off" => Ok("false".into()),
                _ => Err(refuse("is neither true nor false")),
            },
            Kind::Cells if normalise(typed) == "none" || words().next().is_none() => Ok("none".into()),
            Kind::Cells => {
                Ok(words().map(|word| Ok(word.parse::<Cell>()?.to_string())).collect::<Result<Vec<_>>>()?.join(" "))
            }
            Kind::Distance if typed.contains(char::is_alphabetic) => {
                Ok(choose("distance", typed, &["shortest", "longest"]).map_err(|error| error.more_help(&takes))?.into())
            }
            Kind::Distance => {
                let distance =
                    |word: &str| word.parse::<Decimal>().ok()?.to_u64().filter(|d| (1..=MAX_SIDE as u64).contains(d));
                let schedule = words().map(|word| distance(word).map(|d| d.to_string())).collect::<Option<Vec<_>>>();
                Ok(schedule
                    .filter(|schedule| !schedule.is_empty())
                    .ok_or_else(|| refuse("is not a distance"))?
                    .join(" "))
            }
            Kind::File | Kind::Text if typed.contains(char::is_control) => {
                Err(refuse("has a line break or control character"))
            }
            Kind::File if typed.trim().is_empty() => Err(refuse("is empty")),
            Kind::File => Ok(typed.trim().into()),
            Kind::Text => Ok(typed.into()),
        }
    }
}

/// The value of every parameter of one variant, defaults included.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Settings(pub(crate) BTreeMap<String, String>);

impl Settings {
    /// The value of a [`Parameter::number`] or [`Parameter::whole`].
    ///
    /// # Panics
    /// If the strategy declared no number called `name`.
    pub fn number(&self, name: &str) -> f64 {
        self.word(name).parse().unwrap_or_else(|_| panic!("the parameter `{name}` was not declared as a number"))
    }

    /// The value of a [`Parameter::choice`].
    ///
    /// # Panics
    /// If the strategy declared no parameter called `name`.
    pub fn word(&self, name: &str) -> &str {
        self.get(name).unwrap_or_else(|| panic!("the parameter `{name}` was not declared"))
    }

    /// The value of a [`Parameter::flag`].
    ///
    /// # Panics
    /// If the strategy declared no parameter called `name`.
    pub fn flag(&self, name: &str) -> bool {
        self.word(name) == "true"
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn is(&self, name: &str, value: &str) -> bool {
        self.get(name) == Some(value)
    }
}
