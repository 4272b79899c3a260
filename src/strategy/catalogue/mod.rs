//! Every strategy that an experiment can name.

mod entry;

use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

pub(crate) use entry::StrategyEntry;

use super::{Attack, BatchAttack, Defence, Embedded, EmbeddedBot, Parameter, Settings, attack, batch, defence};
use crate::bot::{Program, Roles};
use crate::error::{Error, Result};
use crate::game::{Role, Rules};
use crate::input::{normalise, unknown};

/// The line that `list` shows for a library user's strategy.
const ABOUT_ADDED: &str = "added by this program";

/// The strategies that experiments can name: the built-in ones, and any that you add.
///
/// ```
/// use seatrial::{Attack, Catalogue, Cell, Experiment, Random, View};
///
/// #[derive(Clone)]
/// struct Anywhere;
///
/// impl Attack for Anywhere {
///     fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
///         view.random_unknown(random)
///     }
/// }
///
/// let mut catalogue = Catalogue::default();
/// assert!(Experiment::compare(&["anywhere"], &catalogue).is_err());
///
/// catalogue.add_attack("anywhere", [], |_settings, _rules| Anywhere)?;
/// assert!(Experiment::compare(&["anywhere", "parity"], &catalogue).is_ok());
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Clone)]
pub struct Catalogue {
    entries: Vec<StrategyEntry>,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self { entries: attack::entries().into_iter().chain(defence::entries()).collect() }
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl Catalogue {
    /// Adds an attack. It replaces any other attack of that name.
    ///
    /// `make` is called once for each combination of settings and rules. Every solo game and every match
    /// starts from a clone of what it returns.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn add_attack<A: Attack + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> A + Send + Sync + 'static,
    ) -> Result<()> {
        self.try_add_attack(name, parameters, move |settings, rules| Ok(make(settings, rules)))
    }

    /// Adds a defence, as [`Self::add_attack`] adds an attack.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn add_defence<D: Defence + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> D + Send + Sync + 'static,
    ) -> Result<()> {
        self.try_add_defence(name, parameters, move |settings, rules| Ok(make(settings, rules)))
    }

    /// Adds an attack that shoots in many games at once, as [`Self::add_attack`] adds one that shoots in one.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn add_batch_attack<A: BatchAttack + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> A + Send + Sync + 'static,
    ) -> Result<()> {
        self.try_add_batch_attack(name, parameters, move |settings, rules| Ok(make(settings, rules)))
    }

    /// Like [`Self::add_attack`], but `make` may fail, for example on rules that the attack cannot play.
    ///
    /// A run then fails before its first game, with an [input error](crate::ErrorKind::Input) that names the attack.
    ///
    /// ```
    /// use seatrial::{Attack, Catalogue, Cell, Experiment, Options, Random, View};
    /// # #[derive(Clone)]
    /// # struct Spiral;
    /// # impl Attack for Spiral {
    /// #     fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
    /// #         view.random_unknown(random)
    /// #     }
    /// # }
    ///
    /// let mut catalogue = Catalogue::default();
    /// catalogue.try_add_attack("spiral", [], |_, rules| {
    ///     if rules.columns() != rules.rows() {
    ///         return Err("the board must be square".into());
    ///     }
    ///     Ok(Spiral)
    /// })?;
    ///
    /// let experiment = Experiment::compare(&["spiral"], &catalogue)?.rule("board", "12x8")?;
    /// let error = seatrial::run(&experiment, &Options::default()).unwrap_err();
    /// assert_eq!(error.message(), "spiral: the board must be square");
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn try_add_attack<A: Attack + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<A, Box<dyn StdError>> + Send + Sync + 'static,
    ) -> Result<()> {
        let parameters = parameters.into_iter().collect();
        self.add(StrategyEntry::from_attack(name, ABOUT_ADDED, parameters, with_named_errors(name.into(), make)))
    }

    /// Adds a defence, as [`Self::try_add_attack`] adds an attack.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn try_add_defence<D: Defence + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<D, Box<dyn StdError>> + Send + Sync + 'static,
    ) -> Result<()> {
        let parameters = parameters.into_iter().collect();
        self.add(StrategyEntry::from_defence(name, ABOUT_ADDED, parameters, with_named_errors(name.into(), make)))
    }

    /// Adds an attack that shoots in many games at once, as [`Self::try_add_attack`] adds one that shoots in one.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn try_add_batch_attack<A: BatchAttack + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<A, Box<dyn StdError>> + Send + Sync + 'static,
    ) -> Result<()> {
        let (own_name, make) = (name.to_owned(), with_named_errors(name.into(), make));
        let parameters = parameters.into_iter().collect();
        self.add(StrategyEntry::new(Role::Attack, name, ABOUT_ADDED, parameters, move |settings, preparation| {
            Ok(batch::factory(own_name.clone(), make(settings, &preparation.rules)?))
        }))
    }

    /// Adds a bot that can have these `roles`, as [`Self::try_add_attack`] adds an attack.
    ///
    /// It replaces only a strategy whose name has the same case. Give it another `revision` whenever its code changes.
    /// A resume then plays its rows again.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn try_add_embedded<B: EmbeddedBot + Clone + 'static>(
        &mut self,
        name: &str,
        roles: Roles,
        revision: u32,
        parameters: &[Parameter],
        make: impl Fn(&Settings, &Rules) -> Result<B, Box<dyn StdError>> + Send + Sync + 'static,
    ) -> Result<()> {
        let make = Arc::new(with_named_errors(name.into(), make));
        for role in Role::BOTH.into_iter().filter(|&role| roles.includes(role)) {
            let (own_name, make) = (name.to_owned(), Arc::clone(&make));
            let entry = StrategyEntry::from_embedded(role, name, parameters.into(), move |settings, rules| {
                Ok(Embedded::new(&own_name, settings, make(settings, rules)?))
            });
            self.add(entry.revision(revision))?;
        }
        Ok(())
    }

    /// The name of each attack and each defence.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Adds an outside bot, both as an attack and as a defence.
    pub(crate) fn add_bot(&mut self, program: &Program) -> Result<()> {
        self.add(StrategyEntry::from_bot(Role::Attack, program))?;
        self.add(StrategyEntry::from_bot(Role::Defence, program))
    }

    fn add(&mut self, entry: StrategyEntry) -> Result<()> {
        let entry = entry.validated()?;
        // An embedded bot is named after its class, whose author does not mean to hide a strategy.
        let key = |name: &str| if entry.is_embedded { name.into() } else { normalise(name) };
        self.entries.retain(|old| old.role != entry.role || key(&old.name) != key(&entry.name));
        self.entries.push(entry);
        Ok(())
    }

    pub(crate) fn entries(&self, role: Role) -> impl Iterator<Item = &StrategyEntry> {
        self.entries.iter().filter(move |entry| entry.role == role)
    }

    /// The attack or defence that `typed` names.
    pub(crate) fn find(&self, role: Role, typed: &str) -> Result<&StrategyEntry> {
        let has_name = |entry: &&StrategyEntry| normalise(&entry.name) == normalise(typed);
        let exact = self.entries(role).find(|entry| entry.name == typed.trim());
        if let Some(entry) = exact.or_else(|| self.entries(role).find(has_name)) {
            return Ok(entry);
        }

        let known: Vec<&str> = self.entries(role).map(|entry| entry.name.as_str()).collect();
        let error = unknown(role.name(), typed, &known);
        match self.entries.iter().find(has_name) {
            Some(other) => Err(error.more_help(&format!("`{}` is among the {}s", other.name, other.role.name()))),
            None => Err(error),
        }
    }
}

/// Wraps a library user's constructor, so that its errors become this crate's and name the strategy.
fn with_named_errors<T>(
    name: String,
    make: impl Fn(&Settings, &Rules) -> Result<T, Box<dyn StdError>>,
) -> impl Fn(&Settings, &Rules) -> Result<T> {
    move |settings, rules| {
        make(settings, rules).map_err(|cause| match cause.downcast::<Error>() {
            Ok(error) => error.about(&name),
            Err(other) => Error::input(other.to_string()).about(&name),
        })
    }
}

/// Whether `name` can be written in a label without quotes.
fn is_valid_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_.+".contains(character);
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed)
}

pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    if is_valid_name(name) {
        return Ok(());
    }
    Err(Error::input(format!("`{name}` cannot be the name of a {what}"))
        .help("start with a letter or a digit, and continue with letters, digits, `-`, `_`, `.` or `+`"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Experiment, Options, Random, Table, View};

    /// The built-in `random`, written with the public trait alone.
    #[derive(Clone)]
    struct PlainRandom;

    impl Attack for PlainRandom {
        fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
            view.random_unknown(random)
        }

        fn has_memory(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_built_in_attack_can_be_written_with_the_public_trait() {
        let fast = Catalogue::default();
        let mut plain = Catalogue::default();
        let entry = plain.entries.iter_mut().find(|entry| entry.name == "random").unwrap();
        *entry = StrategyEntry::from_attack("random", "fires at any unshot cell", Vec::new(), |_, _| Ok(PlainRandom));

        let tables = |catalogue: &Catalogue| {
            let solo = Experiment::compare(&["random:salt=0/1", "parity"], catalogue).unwrap().games(200);
            let matches = Experiment::tournament(&["random", "random:salt=1"], catalogue).unwrap().matches(5).games(40);
            [solo, matches].map(|experiment| {
                let results = crate::run(&experiment.record(20), &Options::default()).unwrap();
                [Table::Summary, Table::Comparisons, Table::Shots].map(|table| results.table(table).unwrap())
            })
        };
        assert_eq!(tables(&plain), tables(&fast));
    }
}
