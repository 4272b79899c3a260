//! A strategy's parameters. Each is declared once, for parsing, checks, sweeps and `list`.

mod kind;
mod settings;

use std::ops::RangeInclusive;

pub(crate) use kind::ParameterKind;
pub use settings::Settings;

use crate::game::Mode;
use crate::input::Decimal;

/// The largest bound of a number's range. An infinite bound is clamped to this, which a [`Decimal`] can hold.
const MAX_BOUND: f64 = 1e19;

/// One setting of a strategy: its name, the values that it takes, and its default.
///
/// An experiment can set it, sweep it or tune it, and a value that it does not take is refused.
///
/// ```
/// use seatrial::{Attack, Catalogue, Cell, Experiment, Parameter, Random, View};
///
/// #[derive(Clone)]
/// struct Distracted {
///     focus: f64,
/// }
///
/// impl Attack for Distracted {
///     fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
///         match view.beside_hits().next() {
///             Some(cell) if random.chance(self.focus) => cell,
///             _ => view.random_unknown(random),
///         }
///     }
/// }
///
/// let focus = Parameter::number("focus", 0.9, 0.0..=1.0).about("the chance of following up a hit");
/// let mut catalogue = Catalogue::default();
/// catalogue.add_attack("distracted", [focus], |settings, _| Distracted { focus: settings.number("focus") })?;
///
/// assert!(Experiment::compare(&["distracted:focus=0.5..1/0.1"], &catalogue).is_ok());
/// assert!(Experiment::compare(&["distracted:focus=2"], &catalogue).is_err());
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) kind: ParameterKind,
    pub(crate) default: Option<String>,
    /// Whether the default is a reconstruction, because the author's own value is lost.
    pub(crate) reconstructed: bool,
    /// Whether it has an effect in a solo game, which has no earlier games to learn from.
    affects_solo_games: bool,
    requirements: Vec<Requirement>,
}

/// Something that the other settings must satisfy for a parameter to have an effect.
#[derive(Debug, Clone)]
struct Requirement {
    description: &'static str,
    holds: fn(&Settings) -> bool,
}

impl Parameter {
    pub(crate) fn new(name: &str, kind: ParameterKind, default: Option<String>) -> Self {
        Self {
            name: name.into(),
            about: String::new(),
            kind,
            default,
            reconstructed: false,
            affects_solo_games: true,
            requirements: Vec::new(),
        }
    }

    /// A number within `range`.
    pub fn number(name: &str, default: f64, range: RangeInclusive<f64>) -> Self {
        let bound = |number: f64| {
            Decimal::rounded(number.clamp(-MAX_BOUND, MAX_BOUND), Decimal::PLACES).unwrap_or(Decimal::ZERO)
        };
        let kind =
            ParameterKind::Number { min: bound(*range.start()), max: bound(*range.end()), places: Decimal::PLACES };
        Self::new(name, kind, Some(default.to_string()))
    }

    /// A whole number within `range`.
    pub fn whole(name: &str, default: i64, range: RangeInclusive<i64>) -> Self {
        let kind =
            ParameterKind::Number { min: Decimal::whole(*range.start()), max: Decimal::whole(*range.end()), places: 0 };
        Self::new(name, kind, Some(default.to_string()))
    }

    /// One of `words`.
    pub fn choice(name: &str, default: &str, words: &[&str]) -> Self {
        let kind = ParameterKind::Choice(words.iter().map(|&word| word.into()).collect());
        Self::new(name, kind, Some(default.into()))
    }

    /// True or false.
    pub fn flag(name: &str, default: bool) -> Self {
        Self::new(name, ParameterKind::Flag, Some(default.to_string()))
    }

    /// Any text, which the strategy reads itself. If it is a number, it can be swept over a range and tuned.
    pub fn text(name: &str, default: Option<&str>) -> Self {
        Self::new(name, ParameterKind::Text, default.map(String::from))
    }

    /// Sets the description that `list` shows.
    #[must_use]
    pub fn about(self, about: &str) -> Self {
        Self { about: about.into(), ..self }
    }

    pub(crate) fn probability(name: &str, default: f64) -> Self {
        Self::number(name, default, 0.0..=1.0)
    }

    pub(crate) fn file(name: &str) -> Self {
        Self::new(name, ParameterKind::File, None)
    }

    /// The parameter that every strategy has.
    pub(crate) fn salt() -> Self {
        Self::whole("salt", 0, 0..=i64::from(u32::MAX))
            .about("another value gives the same strategy other random numbers")
    }

    /// Limits a number's decimal places.
    pub(crate) fn with_places(mut self, max_places: u32) -> Self {
        if let ParameterKind::Number { places, .. } = &mut self.kind {
            *places = max_places;
        }
        self
    }

    /// Removes the default, so that the parameter has no value unless the user sets one.
    pub(crate) fn unset(self) -> Self {
        Self { default: None, ..self }
    }

    /// Marks the default as a reconstruction.
    pub(crate) fn reconstructed(self) -> Self {
        Self { reconstructed: true, ..self }
    }

    /// Declares that the parameter has an effect only in a match.
    pub(crate) fn only_in_matches(self) -> Self {
        Self { affects_solo_games: false, ..self }
    }

    /// Declares that the parameter has an effect only where `holds`. A warning quotes `description`.
    pub(crate) fn only_with(mut self, description: &'static str, holds: fn(&Settings) -> bool) -> Self {
        self.requirements.push(Requirement { description, holds });
        self
    }

    /// Whether other settings can leave it without effect.
    pub(crate) fn has_requirements(&self) -> bool {
        !self.requirements.is_empty()
    }

    /// What the parameter would need in order to have an effect, or `None` if it has one.
    pub(crate) fn unmet_requirement(&self, settings: &Settings, mode: Mode) -> Option<&'static str> {
        if let Some(unmet) = self.requirements.iter().find(|requirement| !(requirement.holds)(settings)) {
            return Some(unmet.description);
        }
        if mode == Mode::Solo && !self.affects_solo_games {
            return Some("a match, where there are earlier games to learn from");
        }
        None
    }
}
