//! The public [`Experiment`] type, and the ways to build one.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::label::Label;
use super::rule_sweep::{RuleBlock, RuleSweep};
use super::{PlayerSpec, Spec, typography};
use crate::bot::Program;
use crate::error::{Error, Location, Result, Source};
use crate::game::{Mode, Role};
use crate::random::Seed;
use crate::strategy::Catalogue;
use crate::strategy::catalogue::check_name;

/// What to play: strategies, rules, sweeps and a number of games. Pass it to [`run`](crate::run()).
///
/// An experiment can be read from TOML, or built from labels as on the command line. These two are
/// the same:
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options, Table};
///
/// let catalogue = Catalogue::default();
/// let from_toml = Experiment::from_toml(
///     r#"
///     games = 200
///     rules.board = "8x8"
///
///     [[attack]]
///     strategy = "ripple"
///     reach = [2, 3]
///     "#,
///     &catalogue,
/// )?;
/// let from_labels = Experiment::compare(&["ripple:reach=2/3"], &catalogue)?.rule("board", "8x8")?.games(200);
///
/// let summary = seatrial::run(&from_toml, &Options::default())?.table(Table::Summary)?;
/// assert_eq!(summary.height(), 2);
/// assert_eq!(summary, seatrial::run(&from_labels, &Options::default())?.table(Table::Summary)?);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Experiment {
    pub(crate) catalogue: Catalogue,
    /// The base of relative paths, and the working directory of outside bots.
    pub(crate) folder: PathBuf,
    /// The TOML that it was read from, if any.
    pub(crate) text: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) seed: Seed,
    /// Whether the user chose `seed`.
    pub(crate) has_given_seed: bool,
    pub(crate) mode: Mode,
    pub(crate) games: Option<u64>,
    pub(crate) matches: Option<u64>,
    pub(crate) record: Option<Record>,
    pub(crate) precision: Option<f64>,
    pub(crate) race: bool,
    pub(crate) margin: Option<f64>,
    /// Whether the luck is taken out, where that is valid.
    pub(crate) adjust: bool,
    pub(crate) retries: u64,
    /// Whether a run that disqualifies a strategy still succeeds.
    pub(crate) keep_going: bool,
    /// The tables of rules, of which there is at least one. Each gives rows of its own, and they are not combined.
    pub(crate) rule_blocks: Vec<RuleBlock>,
    /// Each of these is combined with each of `defences`.
    pub(crate) attacks: Vec<Spec>,
    pub(crate) defences: Vec<Spec>,
    /// The players of a match experiment, besides those that `attacks` and `defences` make.
    pub(crate) players: Vec<PlayerSpec>,
    /// Each player meets each of these. If there are none, the players meet each other.
    pub(crate) opponents: Vec<PlayerSpec>,
    pub(crate) bots: Vec<Program>,
    /// The folders that some of `bots` came from.
    pub(crate) bot_folders: Vec<BotFolder>,
}

/// Which games of each row are recorded shot by shot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Record {
    First(u64),
    All,
}

impl Record {
    /// The most games of a row that are recorded.
    pub fn games(self) -> u64 {
        match self {
            Self::First(games) => games,
            Self::All => u64::MAX,
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First(games) => games.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

/// The bots that were found in a folder. The user is told of them before they run.
#[derive(Debug, Clone)]
pub(crate) struct BotFolder {
    pub path: PathBuf,
    pub names: Vec<String>,
    /// The names of the entries that are not programs.
    pub skipped: Vec<String>,
}

impl Experiment {
    /// Solo games for each of `attacks`, which are written as on the command line:
    /// `kobayashi:pattern=26+24/30+20`.
    ///
    /// # Errors
    /// If an attack is unknown, or a parameter is misspelt or out of range.
    pub fn compare(attacks: &[impl AsRef<str>], catalogue: &Catalogue) -> Result<Self> {
        Self::empty(catalogue, Path::new("")).with_attacks(attacks)
    }

    /// Matches between every two of `players`, which are written as on the command line:
    /// `kobayashi@heatmap`.
    ///
    /// ```
    /// use seatrial::{Catalogue, Experiment, Options, Table};
    ///
    /// let players = ["kobayashi@heatmap", "terminator", "random"];
    /// let experiment = Experiment::tournament(&players, &Catalogue::default())?.matches(4).games(11);
    ///
    /// let results = seatrial::run(&experiment, &Options::default())?;
    /// assert_eq!(results.table(Table::Summary)?.height(), 3);
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a strategy is unknown, or a parameter is misspelt or out of range.
    pub fn tournament(players: &[impl AsRef<str>], catalogue: &Catalogue) -> Result<Self> {
        Self::empty(catalogue, Path::new("")).with_players(players)
    }

    /// Adds a defence, written as on the command line. Solo games with no defence use `uniform`.
    ///
    /// # Errors
    /// If the defence is unknown, or a parameter is misspelt or out of range.
    pub fn defence(mut self, defence: &str) -> Result<Self> {
        let label = self.label(defence, None);
        self.defences.push(label.parse_strategy(Role::Defence).map_err(typography::explain)?);
        Ok(self)
    }

    /// Sets `board`, `fleet`, `touching`, `sunk`, `turns`, `hits` or `salvo`. A value such as `8x8/10x10` sweeps the rule.
    /// It applies to every `[[rules]]` block.
    ///
    /// # Errors
    /// If there is no such rule or value.
    pub fn rule(mut self, key: &str, value: &str) -> Result<Self> {
        let sweep = RuleSweep::from_argument(key.parse()?, value)?;
        for block in &mut self.rule_blocks {
            block.set(sweep.clone());
        }
        Ok(self)
    }

    /// Sets the number of solo games in each row, or the number of games in each match.
    #[must_use]
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// Sets the number of matches in each row of a match experiment.
    #[must_use]
    pub fn matches(self, matches: u64) -> Self {
        Self { matches: Some(matches), ..self }
    }

    /// Sets the random seed, which determines every game. The default is 1, or a secret one with
    /// [`Self::bots_from`].
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Seed(seed), has_given_seed: true, ..self }
    }

    /// Sets how many games of each row are recorded shot by shot.
    #[must_use]
    pub fn record(self, games: u64) -> Self {
        Self { record: Some(Record::First(games)), ..self }
    }

    /// Plays each row until its 95% interval reaches no further than `precision` on either side: in shots, or in
    /// percentage points of games won. [`Self::games`] or [`Self::matches`] is then an upper limit.
    ///
    /// ```
    /// use seatrial::{Catalogue, Experiment, Options, Table};
    ///
    /// let experiment = Experiment::compare(&["density", "parity"], &Catalogue::default())?.precision(0.2);
    /// let summary = seatrial::run(&experiment, &Options::default())?.table(Table::Summary)?;
    /// assert_eq!(summary.column("stopped")?.str()?.get(0), Some("precise"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn precision(self, precision: f64) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Sets whether the rows race. Each then stops once it is known to be behind, and the run once the best is known
    /// or those left are within the [margin](Self::margin). [`Self::games`] or [`Self::matches`] is an upper limit.
    ///
    /// ```
    /// use seatrial::{Catalogue, Experiment, Options, Table};
    ///
    /// let experiment = Experiment::compare(&["random", "parity", "density"], &Catalogue::default())?.race(true);
    /// let summary = seatrial::run(&experiment, &Options::default())?.table(Table::Summary)?;
    /// assert_eq!(summary.column("stopped")?.str()?.get(0), Some("behind"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn race(self, race: bool) -> Self {
        Self { race, ..self }
    }

    /// Sets the largest difference that does not matter to a [race](Self::race), in shots or in percentage points of
    /// games won. The default is 0.1.
    #[must_use]
    pub fn margin(self, margin: f64) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Makes this a [race](Self::race) with this [`margin`](Self::margin).
    #[must_use]
    pub fn until_sure(self, margin: f64) -> Self {
        self.race(true).margin(margin)
    }

    /// Sets whether the luck is taken out of solo games, which gives far narrower intervals. By default
    /// it is, against every defence whose odds are known exactly. The plain columns are the same either way.
    ///
    /// ```
    /// use seatrial::{Catalogue, Experiment, Options, Table};
    ///
    /// let experiment = Experiment::compare(&["density"], &Catalogue::default())?.games(2_000);
    /// let adjusted = seatrial::run(&experiment, &Options::default())?.table(Table::Summary)?;
    /// let plain = seatrial::run(&experiment.adjust(false), &Options::default())?.table(Table::Summary)?;
    ///
    /// assert!(adjusted.column("equivalent_games")?.u64()?.get(0) > Some(40_000));
    /// assert_eq!(plain.column("adjusted_mean")?.f64()?.get(0), None);
    /// assert_eq!(plain.column("mean")?, adjusted.column("mean")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn adjust(self, adjust: bool) -> Self {
        Self { adjust, ..self }
    }

    /// Sets how often in a row an outside bot is asked again after an illegal shot or layout, before it forfeits the
    /// game. The default is 0.
    #[must_use]
    pub fn retries(self, retries: u64) -> Self {
        Self { retries, ..self }
    }

    /// Sets whether a [run](crate::run()) that disqualifies a strategy returns its results, rather than an error.
    #[must_use]
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// An experiment with no strategies yet.
    pub(crate) fn empty(catalogue: &Catalogue, folder: &Path) -> Self {
        Self {
            catalogue: catalogue.clone(),
            folder: folder.into(),
            text: None,
            title: None,
            seed: Seed(1),
            has_given_seed: false,
            mode: Mode::Solo,
            games: None,
            matches: None,
            record: None,
            precision: None,
            race: false,
            margin: None,
            adjust: true,
            retries: 0,
            keep_going: false,
            rule_blocks: vec![RuleBlock::default()],
            attacks: Vec::new(),
            defences: Vec::new(),
            players: Vec::new(),
            opponents: Vec::new(),
            bots: Vec::new(),
            bot_folders: Vec::new(),
        }
    }

    /// A label to be parsed. `in_file` is where the experiment file has it, or `None` if it is an argument.
    pub(super) fn label(&self, text: &str, in_file: Option<Location>) -> Label<'_> {
        Label { source: Source::new("argument", text), in_file, catalogue: &self.catalogue, folder: &self.folder }
    }

    pub(crate) fn with_attacks(mut self, attacks: &[impl AsRef<str>]) -> Result<Self> {
        for attack in attacks {
            let label = self.label(attack.as_ref(), None);
            self.attacks.push(label.parse_strategy(Role::Attack).map_err(typography::explain)?);
        }
        Ok(self)
    }

    /// Adds players, which makes this a match experiment.
    pub(crate) fn with_players(mut self, players: &[impl AsRef<str>]) -> Result<Self> {
        self.mode = Mode::Match;
        for player in players {
            self.players.push(self.label(player.as_ref(), None).parse_player().map_err(typography::explain)?);
        }
        Ok(self)
    }

    /// Declares an outside bot, which labels can then name as an attack or a defence.
    pub(crate) fn add_bot(&mut self, name: &str, command: Vec<String>) -> Result<()> {
        let program = Program::new(name, command, self.folder.clone())?;
        check_name("strategy", &program.name)?;
        self.add_program(program)
    }

    pub(super) fn add_program(&mut self, program: Program) -> Result<()> {
        if self.bots.iter().any(|bot| bot.name.eq_ignore_ascii_case(&program.name)) {
            return Err(Error::input(format!("two bots are called `{}`", program.name)).help("give each its own name"));
        }

        self.catalogue.add_bot(&program)?;
        self.bots.push(program);
        Ok(())
    }

    /// Every attack and defence that the user named.
    pub(crate) fn specs(&self) -> impl Iterator<Item = &Spec> {
        let players = self.players.iter().chain(&self.opponents);
        self.attacks.iter().chain(&self.defences).chain(players.flat_map(PlayerSpec::specs))
    }

    /// Whether every player meets every other.
    pub(super) fn is_tournament(&self) -> bool {
        self.mode == Mode::Match && self.opponents.is_empty()
    }

    /// Whether it has entries, from [`Self::bots_from`].
    pub(crate) fn is_contest(&self) -> bool {
        !self.bot_folders.is_empty()
    }

    /// Whether its seed must be one that no entrant can know.
    pub(crate) fn draws_seed(&self) -> bool {
        self.is_contest() && !self.has_given_seed
    }

    /// This experiment as one run or search plays it.
    pub(crate) fn with_drawn_seed(&self) -> Result<Self> {
        Ok(Self { seed: if self.draws_seed() { Seed::secret()? } else { self.seed }, ..self.clone() })
    }

    pub(crate) fn has_outside_bot(&self) -> bool {
        self.specs().any(|spec| spec.entry.is_bot)
    }
}
