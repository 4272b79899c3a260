//! The kinds of value that a parameter can take, and the canonical form of each.

use super::Parameter;
use crate::error::{Error, Result};
use crate::game::{Cell, MAX_SIDE};
use crate::input::{Decimal, choose, is_hidden, list_items, normalise, parse_flag};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum ParameterKind {
    /// A number from `min` to `max`, with at most `places` decimal places.
    Number {
        min: Decimal,
        max: Decimal,
        places: u32,
    },
    Choice(Vec<String>),
    Flag,
    /// A list of cells, or `none`.
    Cells,
    /// `shortest`, `longest`, or a list of distances in cells.
    Distance,
    File,
    /// Any text, for a bot.
    Text,
}

impl Parameter {
    /// Whether `value` is the least or the most that the parameter takes.
    pub(crate) fn is_limit(&self, value: &str) -> bool {
        match &self.kind {
            ParameterKind::Number { min, max, .. } => value.parse().is_ok_and(|number| [*min, *max].contains(&number)),
            ParameterKind::Distance => value == "1",
            _ => false,
        }
    }

    /// The values that the parameter takes, in words.
    pub(crate) fn values(&self) -> String {
        match &self.kind {
            ParameterKind::Number { min, max, places: 0 } => format!("whole, {min} to {max}"),
            ParameterKind::Number { min, max, places: Decimal::PLACES } => format!("{min} to {max}"),
            ParameterKind::Number { min, max, places } => format!("{min} to {max}, to {places} places"),
            ParameterKind::Choice(words) => words.join(", "),
            ParameterKind::Flag => "true, false".into(),
            ParameterKind::Cells => "cells, such as \"A1 J10\"".into(),
            ParameterKind::Distance => format!("1 to {MAX_SIDE}, shortest, longest, or a schedule such as \"4 4 3 2\""),
            ParameterKind::File => "a path".into(),
            ParameterKind::Text => "any text".into(),
        }
    }

    /// Checks a typed value, and returns the one form in which it is labelled and stored.
    pub(crate) fn canonical(&self, typed: &str) -> Result<String> {
        match &self.kind {
            ParameterKind::Number { min, max, places } => self.canonical_number(typed, *min, *max, *places),
            ParameterKind::Choice(words) => self.canonical_choice(typed, words),
            ParameterKind::Flag => match parse_flag(typed) {
                Some(flag) => Ok(flag.to_string()),
                None => Err(self.invalid(typed, "is neither true nor false")),
            },
            ParameterKind::Cells => canonical_cells(typed),
            ParameterKind::Distance => self.canonical_distance(typed),
            ParameterKind::File | ParameterKind::Text if typed.contains(is_hidden) => {
                Err(self.invalid(typed, "has a line break, or a control or invisible character"))
            }
            ParameterKind::File if typed.trim().is_empty() => Err(self.invalid(typed, "is empty")),
            ParameterKind::File => Ok(typed.trim().into()),
            ParameterKind::Text => Ok(typed.into()),
        }
    }

    fn canonical_number(&self, typed: &str, min: Decimal, max: Decimal, places: u32) -> Result<String> {
        let number = typed
            .parse::<Decimal>()
            .map_err(|error| error.about(format!("`{}`", self.name)).more_help(&self.values_help()))?;

        if number < min || number > max {
            return Err(self.invalid(typed, "is out of range"));
        }
        if number.places() > places {
            let problem = if places == 0 { "is not a whole number" } else { "would have to be rounded" };
            return Err(self.invalid(typed, problem));
        }
        Ok(number.to_string())
    }

    fn canonical_choice(&self, typed: &str, words: &[String]) -> Result<String> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();

        // A choice such as `26+24` may be typed with spaces.
        let word = choose(&format!("`{}` value", self.name), &typed.replace(" + ", "+"), &words)?;
        Ok(word.into())
    }

    fn canonical_distance(&self, typed: &str) -> Result<String> {
        if typed.contains(char::is_alphabetic) {
            let word = choose("distance", typed, &["shortest", "longest"]);
            return word.map(String::from).map_err(|error| error.more_help(&self.values_help()));
        }

        let mut distances = Vec::new();
        for word in list_items(typed) {
            match word.parse().ok().and_then(Decimal::to_u64) {
                Some(distance) if (1..=MAX_SIDE as u64).contains(&distance) => distances.push(distance.to_string()),
                _ => return Err(self.invalid(typed, "is not a distance")),
            }
        }
        if distances.is_empty() {
            return Err(self.invalid(typed, "is not a distance"));
        }
        Ok(distances.join(" "))
    }

    fn invalid(&self, typed: &str, problem: &str) -> Error {
        Error::input(format!("`{}` = `{typed}` {problem}", self.name)).help(self.values_help())
    }

    fn values_help(&self) -> String {
        format!("`{}` takes: {}", self.name, self.values())
    }
}

fn canonical_cells(typed: &str) -> Result<String> {
    if normalise(typed) == "none" || list_items(typed).next().is_none() {
        return Ok("none".into());
    }

    let mut cells = Vec::new();
    for word in list_items(typed) {
        cells.push(word.parse::<Cell>()?.to_string());
    }
    Ok(cells.join(" "))
}
