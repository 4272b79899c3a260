//! A file or a command line, checked and expanded into a plan of rows.

pub(crate) mod bundled;
mod design;
mod expand;
mod factor;
mod file;
mod label;
mod plan;
mod rows;
mod spec;
mod sweep;
mod variant;

use std::path::{Path, PathBuf};

pub(crate) use design::{Design, Lineup, Record, Row, Side, Size};
pub(crate) use factor::Factor;
pub(crate) use plan::Plan;
pub(crate) use rows::{BatchUnit, PlayerVariants, PreparedPlayer, PreparedRow, RowBuilder, RowKind};
pub(crate) use spec::{PlayerSpec, Spec};
pub(crate) use sweep::SearchRange;
pub(crate) use variant::Variant;

use crate::error::{Error, Location, Result, Source};
use crate::game::{Rule, Rules};
use crate::input::{MEGABYTE, decode, read_bytes, with_commas};
use crate::random::Seed;
use crate::strategy::bot::Program;
use crate::strategy::{Catalogue, Role};

const MAX_GAMES: u64 = 1_000_000_000_000;

/// What to play: strategies, rules, sweeps and a number of games.
///
/// ```
/// use seatrial::{Catalogue, Experiment};
///
/// let text = "[[attack]]\nstrategy = 'ripple'\nreach = [2, 3]";
/// let from_text = Experiment::from_toml(text, &Catalogue::default())?;
/// let the_same = Experiment::compare(&["ripple:reach=2/3"], &Catalogue::default())?;
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Experiment {
    pub(crate) catalogue: Catalogue,
    /// Where relative paths start, and where outside bots run.
    pub(crate) folder: PathBuf,
    /// The file's text, if it came from one.
    pub(crate) text: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) seed: Seed,
    pub(crate) is_match: bool,
    pub(crate) games: Option<u64>,
    pub(crate) matches: Option<u64>,
    pub(crate) record: Option<Record>,
    /// The margin, in shots, of a comparison that stops once it is sure.
    pub(crate) until_sure: Option<f64>,
    pub(crate) rules: Vec<RuleSweep>,
    pub(crate) attacks: Vec<Spec>,
    pub(crate) defences: Vec<Spec>,
    pub(crate) players: Vec<PlayerSpec>,
    pub(crate) opponents: Vec<PlayerSpec>,
    pub(crate) bots: Vec<Program>,
}

/// The values that one rule takes.
#[derive(Debug, Clone)]
pub(crate) struct RuleSweep {
    pub rule: Rule,
    pub values: Vec<String>,
    pub is_swept: bool,
    pub place: Location,
}

impl Experiment {
    pub(crate) fn empty(catalogue: &Catalogue, folder: &Path) -> Self {
        Self {
            catalogue: catalogue.clone(),
            folder: folder.into(),
            text: None,
            title: None,
            seed: Seed(1),
            is_match: false,
            games: None,
            matches: None,
            record: None,
            until_sure: None,
            rules: Vec::new(),
            attacks: Vec::new(),
            defences: Vec::new(),
            players: Vec::new(),
            opponents: Vec::new(),
            bots: Vec::new(),
        }
    }

    /// Reads an experiment file. Paths in it start from its folder.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it is misspelt or out of range.
    pub fn from_file(path: impl AsRef<Path>, catalogue: &Catalogue) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let source = Source::new(&name, decode(&read_bytes(path, MEGABYTE)?, &name)?);
        let mut experiment = file::read(&source, Self::empty(catalogue, path.parent().unwrap_or(Path::new(""))))?;
        experiment.title = experiment.title.or(path.file_stem().map(|stem| stem.to_string_lossy().into()));
        Ok(experiment)
    }

    /// Reads the text of an experiment file. Paths in it start from the current folder.
    ///
    /// # Errors
    /// If anything in it is misspelt or out of range.
    pub fn from_toml(text: &str, catalogue: &Catalogue) -> Result<Self> {
        let source = Source::new("experiment", decode(text.as_bytes(), "the experiment")?);
        file::read(&source, Self::empty(catalogue, Path::new("")))
    }

    /// Solo games for `attacks`, written as on the command line: `kobayashi:pattern=26+24/30+20`.
    ///
    /// # Errors
    /// If an attack is unknown, or a parameter is misspelt or out of range.
    pub fn compare(attacks: &[impl AsRef<str>], catalogue: &Catalogue) -> Result<Self> {
        Self::empty(catalogue, Path::new("")).with_attacks(attacks)
    }

    /// Matches of all `players` against all, written as on the command line: `kobayashi@heatmap`.
    ///
    /// # Errors
    /// If a strategy is unknown, or a parameter is misspelt or out of range.
    pub fn tournament(players: &[impl AsRef<str>], catalogue: &Catalogue) -> Result<Self> {
        Self::empty(catalogue, Path::new("")).with_players(players)
    }

    pub(crate) fn with_attacks(mut self, attacks: &[impl AsRef<str>]) -> Result<Self> {
        for attack in attacks {
            self.attacks.push(label::spec(&argument(attack.as_ref()), Role::Attack, &self)?);
        }
        Ok(self)
    }

    pub(crate) fn with_players(mut self, players: &[impl AsRef<str>]) -> Result<Self> {
        self.is_match = true;
        for player in players {
            self.players.push(label::player(&argument(player.as_ref()), &self)?);
        }
        Ok(self)
    }

    /// Adds a defence, written as on the command line. With none, solo games use `uniform`.
    ///
    /// # Errors
    /// If the defence is unknown, or a parameter is misspelt or out of range.
    pub fn defence(mut self, defence: &str) -> Result<Self> {
        self.defences.push(label::spec(&argument(defence), Role::Defence, &self)?);
        Ok(self)
    }

    /// Sets `board`, `fleet`, `touching` or `sunk`. `a/b` sweeps it.
    ///
    /// # Errors
    /// If there is no such rule or value.
    pub fn rule(mut self, key: &str, value: &str) -> Result<Self> {
        let source = Source::new(format!("--{key}"), value);
        let values: Vec<_> = source.text.split('/').map(|part| (part.to_owned(), source.location_of(part))).collect();
        self.sweep_rule(key, &values, values.len() > 1, source.location_of(&source.text))?;
        Ok(self)
    }

    fn sweep_rule(&mut self, key: &str, values: &[(String, Location)], is_swept: bool, place: Location) -> Result<()> {
        let rule: Rule = key.parse()?;
        for (value, place) in values {
            Rules::default().set(rule, value).map_err(|error| error.at(place))?;
        }
        self.rules.retain(|sweep| sweep.rule != rule);
        self.rules.push(RuleSweep {
            rule,
            values: values.iter().map(|pair| pair.0.clone()).collect(),
            is_swept,
            place,
        });
        Ok(())
    }

    pub(crate) fn add_bot(&mut self, name: &str, command: Vec<String>) -> Result<()> {
        let program = Program::new(name, command, self.folder.clone())?;
        if self.bots.iter().any(|bot| bot.name.eq_ignore_ascii_case(&program.name)) {
            return Err(Error::input(format!("two bots are called `{}`", program.name)).help("give each its own name"));
        }
        self.catalogue.add_bot(&program)?;
        self.bots.push(program);
        Ok(())
    }

    /// Sets the games of each row, or of each match.
    #[must_use]
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// Sets the matches of each row of a match experiment.
    #[must_use]
    pub fn matches(self, matches: u64) -> Self {
        Self { matches: Some(matches), ..self }
    }

    /// Sets the number that fixes every game.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Seed(seed), ..self }
    }

    /// Sets how many games of each row are kept shot by shot.
    #[must_use]
    pub fn record(self, games: u64) -> Self {
        Self { record: Some(Record::First(games)), ..self }
    }

    /// Stops a comparison of two attacks once the better is known, or both are known to be within
    /// `margin` shots. [`Self::games`] is then the most that are played.
    #[must_use]
    pub fn until_sure(self, margin: f64) -> Self {
        Self { until_sure: Some(margin), ..self }
    }

    pub(crate) fn specs(&self) -> impl Iterator<Item = &Spec> {
        let players = self.players.iter().chain(&self.opponents);
        self.attacks.iter().chain(&self.defences).chain(players.flat_map(|player| [&player.attack, &player.defence]))
    }

    pub(crate) fn has_outside_bot(&self) -> bool {
        self.specs().any(|spec| spec.entry.outside)
    }

    pub(crate) fn size(&self) -> Result<Size> {
        let (solo, matches, per_match) = if self.has_outside_bot() { (1_000, 10, 101) } else { (100_000, 100, 1_001) };
        if self.matches.is_some() && !self.is_match {
            return Err(Error::input("a number of matches was given, but this is a solo experiment")
                .help("use --games, or put `matches` in the file to make it a match experiment"));
        }
        let size = match (self.is_match, self.until_sure) {
            (true, _) => Size { games: self.games.unwrap_or(per_match), matches: self.matches.or(Some(matches)) },
            (false, Some(_)) => Size { games: self.games.unwrap_or(100 * solo), matches: None },
            (false, None) => Size { games: self.games.unwrap_or(solo), matches: None },
        };
        at_least_one("games", size.games)?;
        at_least_one("matches", size.units())?;
        let too_many =
            |what: &str, most: u64| Error::input(format!("{what} may have at most {} games", with_commas(most)));
        if self.is_match && size.games > Size::LONGEST_MATCH {
            return Err(too_many("a match", Size::LONGEST_MATCH)
                .help("`games` counts the games of one match; play more matches"));
        }
        if size.games.saturating_mul(size.matches.unwrap_or(1)) > MAX_GAMES {
            return Err(too_many("a row", MAX_GAMES));
        }
        Ok(size)
    }
}

fn at_least_one(what: &str, count: u64) -> Result<u64> {
    if count == 0 {
        Err(Error::input(format!("there are no {what} to play")).help(format!("`{what}` is 1 or more")))
    } else {
        Ok(count)
    }
}

fn argument(text: &str) -> label::Text {
    label::Text::whole(Source::new("argument", text))
}
