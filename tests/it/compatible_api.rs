//! A program that uses every public item of release 0.1.0.
//!
//! Never edit this file to make it pass. If it fails or does not compile, the change has broken users' programs.
//! It shares no code with the other tests, so that nothing else can change what it checks.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use seatrial::polars::frame::DataFrame;
use seatrial::{
    Attack, Berth, Catalogue, Cell, CellState, Defence, Error, ErrorKind, Event, Experiment, Findings, Halt, Options,
    Orientation, Parameter, Random, Result, Results, Rules, Settings, Table, View, command_line, exploit, run, tune,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compiles only if each of the types has all of the bounds.
macro_rules! assert_implements {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

#[test]
fn trait_implementations() {
    assert_implements!(
        Berth, Catalogue, Cell, CellState, Error, ErrorKind, Event, Experiment, Findings, Halt, Options, Orientation,
        Parameter, Random, Results, Rules, Settings, Table, View => Debug + Send + Sync + Unpin + 'static
    );
    assert_implements!(
        Berth, Cell, CellState, Error, ErrorKind, Event, Findings, Halt, Orientation, Parameter, Random, Results,
        Rules, Settings, Table, View => UnwindSafe + RefUnwindSafe
    );
    assert_implements!(Catalogue, Error, Experiment, Halt, Options, Parameter, Random, Rules, Settings, View => Clone);
    assert_implements!(Berth, Cell, CellState, ErrorKind, Event, Orientation, Table => Copy);
    assert_implements!(Berth, Cell, CellState, Orientation, Rules, Settings, Table => Eq + Hash);
    assert_implements!(ErrorKind => Eq);
    assert_implements!(Berth, Cell, Orientation => Ord);
    assert_implements!(Catalogue, Halt, Options, Rules, Settings => Default);
    assert_implements!(Berth, Cell, Error, Rules => Display);
    assert_implements!(Berth, Cell => FromStr<Err = Error>);
    assert_implements!(Error => std::error::Error);
    assert_implements!(Rules => Serialize + DeserializeOwned);
    assert_implements!(Random => rand::Rng + rand::TryRng<Error = std::convert::Infallible>);
}

#[test]
fn signatures() {
    let _: fn(&Catalogue) -> ExitCode = command_line;
    let _: fn(&Experiment, &Options) -> Result<Results> = run;
    let _: fn(&Experiment, u64, &Options) -> Result<Findings> = tune;
    let _: fn(&Experiment, u64, &Options) -> Result<Findings> = exploit;
    let _: Result<u8, String> = std::result::Result::Ok(0);

    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> &str = Error::message;

    let _: fn(u8, u8) -> Cell = Cell::new;
    let _: [fn(Cell) -> u8; 2] = [Cell::column, Cell::row];

    let _: fn(Cell, Orientation, u8) -> Berth = Berth::new;
    let _: fn(Berth) -> Cell = Berth::start;
    let _: fn(Berth) -> Orientation = Berth::orientation;
    let _: fn(Berth) -> u8 = Berth::length;

    let _: [fn(&Rules) -> u8; 2] = [Rules::columns, Rules::rows];
    let _: fn(&Rules) -> &[u8] = Rules::fleet;
    let _: fn(&Rules, Berth, Berth) -> bool = Rules::allow_together;

    let _: fn(&Halt) = Halt::request;
    let _: fn(&Halt) -> bool = Halt::is_requested;

    let _: fn(&mut Random, usize) -> usize = Random::below;
    let _: fn(&mut Random, f64) -> bool = Random::chance;

    let _: fn(&View) -> &Rules = View::rules;
    let _: fn(&View) -> &[Cell] = View::shots;
    let _: fn(&View, Cell) -> CellState = View::state;
    let _: fn(&View, &mut Random) -> Cell = View::random_unknown;

    let _: fn(&str, f64, RangeInclusive<f64>) -> Parameter = Parameter::number;
    let _: fn(&str, i64, RangeInclusive<i64>) -> Parameter = Parameter::whole;
    let _: fn(&str, &str, &[&str]) -> Parameter = Parameter::choice;
    let _: fn(&str, bool) -> Parameter = Parameter::flag;
    let _: fn(Parameter, &str) -> Parameter = Parameter::about;

    let _: fn(&Settings, &str) -> f64 = Settings::number;
    let _: for<'a> fn(&'a Settings, &str) -> &'a str = Settings::word;
    let _: fn(&Settings, &str) -> bool = Settings::flag;

    let _: fn(PathBuf, &Catalogue) -> Result<Experiment> = Experiment::from_file;
    let _: fn(&str, &Catalogue) -> Result<Experiment> = Experiment::from_toml;
    let _: fn(&[String], &Catalogue) -> Result<Experiment> = Experiment::compare;
    let _: fn(&[String], &Catalogue) -> Result<Experiment> = Experiment::tournament;
    let _: fn(Experiment, &str) -> Result<Experiment> = Experiment::defence;
    let _: fn(Experiment, &str, &str) -> Result<Experiment> = Experiment::rule;
    let _: [fn(Experiment, u64) -> Experiment; 2] = [Experiment::games, Experiment::matches];
    let _: [fn(Experiment, u64) -> Experiment; 2] = [Experiment::seed, Experiment::record];
    let _: fn(Experiment, f64) -> Experiment = Experiment::until_sure;

    let _: fn(Options, usize) -> Options = Options::threads;
    let _: fn(Options, String) -> Options = Options::out;
    let _: fn(Options) -> Options = Options::resume;
    let _: fn(Options, Duration) -> Options = Options::move_timeout;
    let _: fn(Options, &Halt) -> Options = Options::halt;

    let _: fn(&'static Path) -> Result<Results> = Results::open;
    let _: fn(&Results) -> bool = Results::is_partial;
    let _: fn(&Results) -> String = Results::verdict;
    let _: fn(&Results, Table) -> Result<DataFrame> = Results::table;

    let _: fn(&Findings) -> Vec<String> = Findings::best;
    let _: fn(&Findings) -> bool = Findings::is_interrupted;
    let _: fn(&Findings) -> Result<DataFrame> = Findings::summary;
    let _: fn(&Findings) -> String = Findings::verdict;
}

/// An `impl Iterator` shows its auto traits to the caller, so they are public too.
fn collect<T>(iterator: impl Iterator<Item = T> + Send + Sync + Unpin) -> Vec<T> {
    iterator.collect()
}

#[test]
fn cells_berths_and_rules() -> Result<()> {
    const BERTH: Berth = Berth::new(Cell::new(2, 6), Orientation::Vertical, 2);
    const NUMBERS: [u8; 3] = [BERTH.start().column(), BERTH.start().row(), BERTH.length()];
    const IS_VERTICAL: bool = match BERTH.orientation() {
        Orientation::Horizontal => false,
        Orientation::Vertical => true,
    };
    assert_eq!((NUMBERS, IS_VERTICAL), ([2, 6, 2], true));
    assert_eq!([Orientation::Horizontal as u8, Orientation::Vertical as u8], [0, 1]);

    assert_eq!("C7v2".parse::<Berth>()?, BERTH);
    assert_eq!(BERTH.to_string(), "C7v2");
    assert_eq!(collect(BERTH.cells().clone()), ["C7".parse()?, "C8".parse()?]);
    assert_eq!(BERTH.start().to_string(), "C7");
    assert!(Cell::new(9, 0) < Cell::new(0, 1));

    let rules = Rules::default();
    assert_eq!((rules.columns(), rules.rows(), rules.fleet()), (10, 10, &[5, 4, 3, 3, 2][..]));
    assert!(!rules.allow_together(BERTH, BERTH));
    assert_eq!(rules.to_string(), "board=10x10 fleet=5,4,3,3,2 touching=allowed sunk=cells");

    let json = r#"{"board":"10x10","fleet":"5,4,3,3,2","touching":"allowed","sunk":"cells"}"#;
    assert_eq!(serde_json::from_str::<Rules>(json).unwrap(), rules);
    assert_eq!(serde_json::to_string(&rules).unwrap(), json);

    // The iterator does not borrow the rules.
    let berths = rules.berths(5);
    drop(rules);
    assert_eq!(collect(berths).len(), 120);
    Ok(())
}

#[test]
fn errors() {
    let error = "nowhere".parse::<Cell>().unwrap_err();
    assert!(error.to_string().contains(error.message()));
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_ne!(ErrorKind::Failure, ErrorKind::Interrupted);
}

/// Implements only the methods that are required.
#[derive(Clone)]
struct Minimal;

impl Attack for Minimal {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        view.random_unknown(random)
    }
}

impl Defence for Minimal {
    fn place(&mut self, rules: &Rules, _: &mut Random, layout: &mut Vec<Berth>) {
        for (row, &length) in (0..).zip(rules.fleet()) {
            layout.push(Berth::new(Cell::new(0, row), Orientation::Horizontal, length));
        }
    }
}

/// Implements every method, and counts the calls of `game_over`.
#[derive(Clone)]
struct Complete(Arc<AtomicU64>);

impl Attack for Complete {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        assert_eq!(view.state(Cell::new(view.rules().columns(), 0)), CellState::OffBoard);
        assert!(!collect::<u8>(view.afloat()).is_empty());
        for &shot in view.shots() {
            assert!(matches!(view.state(shot), CellState::Miss | CellState::Hit | CellState::Sunk));
        }
        if let Some(&cell) = collect::<Cell>(view.beside_hits()).first() {
            return cell;
        }

        let unknown: Vec<Cell> = collect(view.unknown());
        let cell = unknown[random.below(unknown.len())];
        assert_eq!(view.state(cell), CellState::Unknown);
        assert_ne!(view.state(cell), CellState::Water);
        if random.chance(0.5) { cell } else { (&mut Minimal as &mut dyn Attack).shoot(view, random) }
    }

    fn game_over(&mut self, _view: &View, _won: bool) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Defence for Complete {
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
        (&mut Minimal as &mut dyn Defence).place(rules, random, layout);
    }

    fn game_over(&mut self, _incoming: &[Cell], _won: bool) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn strategies_in_a_match() -> Result<()> {
    let calls = Arc::new(AtomicU64::new(0));
    let attack = Complete(Arc::clone(&calls));
    let defence = attack.clone();
    let parameters = vec![
        Parameter::number("share", 0.5, 0.0..=1.0).about("a number"),
        Parameter::whole("count", 2, 1..=9),
        Parameter::choice("side", "left", &["left", "right"]),
        Parameter::flag("careful", false),
    ];

    let mut catalogue = Catalogue::default();
    catalogue.add_attack("minimal", [], |_, _| Minimal)?;
    catalogue.add_defence("minimal", [], |_, _| Minimal)?;
    catalogue.add_defence::<Complete>("complete", None, move |_: &Settings, _: &Rules| defence.clone())?;
    catalogue.add_attack::<Complete>("complete", parameters, move |settings: &Settings, _: &Rules| {
        assert_eq!((settings.number("share"), settings.number("count")), (0.5, 3.0));
        assert_eq!((settings.word("side"), settings.flag("careful")), ("right", true));
        attack.clone()
    })?;

    let players = ["complete:count=3,side=right,careful=true@complete", "minimal@minimal"];
    let experiment = Experiment::tournament(&players, &catalogue)?.matches(2).games(3);
    let results = run(&experiment, &Options::default())?;
    assert!(calls.load(Ordering::Relaxed) >= 12);
    assert_eq!(results.table(Table::ByGame)?.height(), 3);
    assert_eq!(results.table(Table::Ratings)?.height(), 2);
    Ok(())
}

#[test]
fn a_run_that_is_stored_resumed_and_opened() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    let reports = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&reports);
    let listener = move |event: Event<'_>| match event {
        Event::Warning(text) | Event::Note(text) => assert!(!str::is_empty(text)),
        Event::Progress { played, total, .. } => assert!(u64::le(&played, &total)),
        Event::Reporting => _ = counter.fetch_add(1, Ordering::Relaxed),
        _ => {}
    };
    let options = Options::default().threads(1).out(&out).move_timeout(Duration::from_secs(1)).on_event(listener);

    let experiment = Experiment::compare(&["parity", "random"], &Catalogue::default())?;
    let mut experiment = experiment.defence("uniform")?.seed(2).record(1);
    for (key, value) in [("board", "5x5"), ("fleet", "3,2"), ("touching", "never"), ("sunk", "length")] {
        experiment = experiment.rule(key, value)?;
    }
    run(&experiment.clone().games(20), &options)?;
    let results = run(&experiment.games(40), &options.resume())?;
    assert_eq!(reports.load(Ordering::Relaxed), 2);

    let opened = Results::open(&out)?;
    assert!(!opened.is_partial());
    assert_eq!(opened.verdict(), results.verdict());
    for table in [Table::Summary, Table::Comparisons, Table::Distribution, Table::ByShot, Table::ByCell, Table::Shots] {
        assert!(opened.table(table)?.height() > 0, "{table:?}");
    }
    assert_eq!(opened.table(Table::Games)?.height(), 2);
    assert_eq!(opened.table(Table::Forfeits)?.height(), 0);
    Ok(())
}

#[test]
fn early_stops() -> Result<()> {
    let experiment = Experiment::compare(&["parity", "random"], &Catalogue::default())?;
    let results = run(&experiment.until_sure(1.0), &Options::default())?;
    assert_eq!(results.table(Table::Summary)?.height(), 2);

    let halt = Halt::default();
    let _ = Options::default().halt(&halt);
    assert!(!halt.is_requested());
    halt.clone().request();
    assert!(halt.is_requested());
    Ok(())
}

#[test]
fn searches() -> Result<()> {
    let catalogue = Catalogue::default();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tune.toml");
    std::fs::write(&file, "[[attack]]\nstrategy = 'ripple'\nreach = { from = 0, to = 5 }").unwrap();

    let to_tune = Experiment::from_file(&file, &catalogue)?;
    let to_exploit = Experiment::from_toml("[[attack]]\nstrategy = 'parity'", &catalogue)?;
    for findings in [tune(&to_tune, 20_000, &Options::default())?, exploit(&to_exploit, 5_000, &Options::default())?] {
        assert!(!findings.is_interrupted());
        assert!(!findings.best().is_empty());
        assert!(!findings.verdict().is_empty());
        assert!(findings.summary()?.height() > 0);
    }
    Ok(())
}
