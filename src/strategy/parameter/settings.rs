//! The values of a strategy's parameters.

use std::any::type_name;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::input::unknown;

/// The value of every parameter of a strategy, defaults included. A strategy's constructor is given these.
///
/// ```
/// use seatrial::{Attack, Catalogue, Cell, Experiment, Options, Parameter, Random, View};
/// # #[derive(Clone)]
/// # struct Lattice;
/// # impl Attack for Lattice {
/// #     fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
/// #         view.random_unknown(random)
/// #     }
/// # }
///
/// let parameters = [Parameter::whole("spacing", 2, 1..=9), Parameter::choice("start", "A1", &["A1", "E5"])];
/// let mut catalogue = Catalogue::default();
/// catalogue.try_add_attack("lattice", parameters, |settings, _| {
///     assert_eq!(settings.whole("spacing"), 3);
///     assert_eq!(settings.parse::<u8>("spacing")?, 3);
///     assert_eq!(settings.word("start"), "A1");
///     assert_eq!(settings.parse::<Cell>("start")?, Cell::new(0, 0));
///     Ok(Lattice)
/// })?;
///
/// let experiment = Experiment::compare(&["lattice:spacing=3"], &catalogue)?.games(10);
/// seatrial::run(&experiment, &Options::default())?;
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Settings(pub(crate) BTreeMap<String, String>);

impl Settings {
    /// The value of a [`Parameter::number`](crate::Parameter::number) or
    /// [`Parameter::whole`](crate::Parameter::whole).
    ///
    /// # Panics
    /// If the strategy declared no number called `name`.
    pub fn number(&self, name: &str) -> f64 {
        self.word(name).parse().unwrap_or_else(|_| panic!("the parameter `{name}` was not declared as a number"))
    }

    /// The value of a [`Parameter::whole`](crate::Parameter::whole).
    ///
    /// # Panics
    /// If the strategy declared no whole number called `name`.
    pub fn whole(&self, name: &str) -> i64 {
        self.word(name).parse().unwrap_or_else(|_| panic!("the parameter `{name}` was not declared as a whole number"))
    }

    /// The value of a [`Parameter::choice`](crate::Parameter::choice).
    ///
    /// # Panics
    /// If the strategy declared no parameter called `name`.
    pub fn word(&self, name: &str) -> &str {
        self.get(name).unwrap_or_else(|| panic!("the parameter `{name}` was not declared"))
    }

    /// The value of a [`Parameter::flag`](crate::Parameter::flag).
    ///
    /// # Panics
    /// If the strategy declared no parameter called `name`.
    pub fn flag(&self, name: &str) -> bool {
        self.word(name) == "true"
    }

    /// The value of any parameter, as any type that can parse it: `u8`, `f32`, `bool`, or an enum of your own.
    ///
    /// # Errors
    /// If the strategy declared no parameter called `name`, or `T` cannot hold the value.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        let Some(value) = self.get(name) else {
            let known: Vec<&str> = self.0.keys().map(String::as_str).collect();
            return Err(unknown("parameter", name, &known));
        };
        value.parse().map_err(|cause: T::Err| {
            Error::input(format!("`{name}` = `{value}` is not a valid {}", type_name::<T>())).help(cause.to_string())
        })
    }

    /// The value of `name`, or `None` if it has no default and was not set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn is(&self, name: &str, value: &str) -> bool {
        self.get(name) == Some(value)
    }
}
