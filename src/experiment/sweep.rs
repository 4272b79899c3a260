//! The values that one parameter takes: one, a list, a range, or a range to search.

use std::path::Path;

use crate::error::{Error, Result};
use crate::input::Decimal;
use crate::strategy::{Kind, Parameter};

#[derive(Debug, Clone)]
pub(crate) enum Sweep {
    One(String),
    List(Vec<String>),
    /// Kept as its ends, so that it can be counted before it is built.
    Range {
        from: Decimal,
        step: Decimal,
        values: u128,
    },
    Search(SearchRange),
}

/// Where `tune` may look for a parameter's best value.
#[derive(Debug, Clone)]
pub(crate) struct SearchRange {
    pub from: Decimal,
    pub to: Decimal,
    pub log: bool,
    pub start: Option<Decimal>,
    /// The most decimal places that a value may have.
    pub places: u32,
}

/// Checks that `parameter` is a number and takes each of `numbers`. Returns its decimal places.
fn check_numbers(parameter: &Parameter, numbers: &[Decimal]) -> Result<u32> {
    let places = match parameter.kind {
        Kind::Number { places, .. } => places,
        Kind::Distance => 0,
        Kind::Text => Decimal::PLACES,
        _ => {
            let message = format!("`{}` is not a number, so it has no range", parameter.name);
            return Err(Error::input(message).help(format!("give a list of its values: {}", parameter.values())));
        }
    };
    numbers.iter().try_for_each(|number| parameter.canonical(&number.to_string()).map(drop))?;
    Ok(places)
}

impl Sweep {
    pub fn range(parameter: &Parameter, from: Decimal, to: Decimal, step: Decimal) -> Result<Self> {
        check_numbers(parameter, &[from, to])?;
        if step == Decimal::ZERO {
            return Err(Error::input("a step of 0 never reaches the end of its range").help("give a step above 0"));
        }
        if to != from && (to < from) != (step < Decimal::ZERO) {
            let message = format!("the range from {from} to {to} in steps of {step} is empty");
            return Err(Error::input(message).help("swap its ends"));
        }
        let steps = from.steps_to(to, step)?;
        if from.after(steps, step) != to {
            let (short, beyond) = (from.after(steps, step), from.after(steps + 1, step));
            return Err(Error::input(format!("steps of {step} from {from} do not land on {to}"))
                .help(format!("a range includes both ends: end it at {short} or {beyond}, or change the step")));
        }
        check_numbers(parameter, &[from.after(steps.min(1), step)])?;
        Ok(Self::Range { from, step, values: steps.unsigned_abs() + 1 })
    }

    pub fn search(parameter: &Parameter, range: SearchRange) -> Result<Self> {
        let SearchRange { from, to, start, .. } = range;
        let places = check_numbers(parameter, &[from, to, start.unwrap_or(from)])?.min(range.places);
        if from >= to {
            return Err(
                Error::input(format!("the range from {from} to {to} is empty")).help("`from` must be below `to`")
            );
        }
        if range.log && from <= Decimal::ZERO {
            return Err(
                Error::input(format!("a log scale cannot start at {from}")).help("start above 0, or drop `log`")
            );
        }
        if let Some(start) = start.filter(|start| !(from..=to).contains(start)) {
            return Err(Error::input(format!("`start` = {start} is outside the range from {from} to {to}")));
        }
        Ok(Self::Search(SearchRange { places, ..range }))
    }

    /// Reads a value that was typed without quotes: `0.9`, `a/b/c` or `0.5..1/0.1`.
    pub fn typed(parameter: &Parameter, text: &str, folder: &Path) -> Result<Self> {
        let is_free_text = match parameter.kind {
            Kind::File => true,
            Kind::Text => !looks_swept(text) || (!text.contains("..") && folder.join(text).exists()),
            _ => false,
        };
        let value = |text: &str| match parameter.kind {
            Kind::Text => parameter.canonical(&shortest(text.trim())),
            _ => parameter.canonical(text.trim()),
        };
        if is_free_text || !(text.contains('/') || text.contains("..")) {
            return value(text).map(Self::One);
        }
        let Some((from, rest)) = text.split_once("..") else {
            return text.split('/').map(value).collect::<Result<_>>().map(Self::List);
        };
        let (to, step) = rest.split_once('/').ok_or_else(|| {
            Error::input(format!("the range `{text}` has no step")).help("write from..to/step, such as 0.5..1/0.1")
        })?;
        Self::range(parameter, from.parse()?, to.parse()?, step.parse()?)
    }

    pub fn is_swept(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range { .. })
    }

    pub fn count(&self) -> u128 {
        match self {
            Self::One(_) | Self::Search(_) => 1,
            Self::List(values) => values.len() as u128,
            Self::Range { values, .. } => *values,
        }
    }

    /// The value at `index`, which is below [`Self::count`]. A range to search has none.
    pub fn value(&self, index: usize) -> Option<String> {
        match self {
            Self::One(value) => Some(value.clone()),
            Self::List(values) => values.get(index).cloned(),
            Self::Range { from, step, .. } => Some(from.after(index as i128, *step).to_string()),
            Self::Search(_) => None,
        }
    }
}

fn shortest(text: &str) -> String {
    text.parse::<Decimal>().map_or_else(|_| text.into(), |number| number.to_string())
}

/// Whether an outside bot's value is a list of numbers or words, or a range, rather than free text.
fn looks_swept(text: &str) -> bool {
    let is_number = |part: &str| part.parse::<Decimal>().is_ok();
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_-+".contains(c));
    match text.split_once("..") {
        Some((from, rest)) => is_number(from) && rest.split('/').all(is_number),
        None => text.contains('/') && text.split('/').all(|part| is_number(part) || is_word(part.trim())),
    }
}

/// Whether an outside bot's value can stand in a label without quotes.
pub(super) fn reads_as_itself(text: &str) -> bool {
    !text.is_empty() && !looks_swept(text) && shortest(text.trim()) == text
}
