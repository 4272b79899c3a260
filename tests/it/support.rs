//! A folder to work in, and ways to read what the program gave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use seatrial::polars::prelude::{DataFrame, DataType, ParquetReader, SerReader};
use seatrial::{Catalogue, Experiment, Options, Results, Table};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_seatrial");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// The lines of a CSV table, each by column.
pub type Lines = Vec<BTreeMap<String, String>>;

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no `{word}` in:\n{text}");
    }
}

pub fn parse_csv(text: &str) -> Lines {
    let split = |text: &str, separator: char| {
        let mut quoted = false;
        let splits = move |c: char| {
            quoted ^= c == '"';
            c == separator && !quoted
        };
        text.split(splits).map(str::to_owned).collect::<Vec<_>>()
    };
    let unquoted = |cell: String| {
        cell.strip_prefix('"').map_or(cell.clone(), |inner| inner[..inner.len() - 1].replace("\"\"", "\""))
    };
    let lines = split(text.trim_end_matches('\n'), '\n');
    lines[1..]
        .iter()
        .map(|line| split(&lines[0], ',').into_iter().zip(split(line, ',').into_iter().map(unquoted)).collect())
        .collect()
}

pub fn number(line: &BTreeMap<String, String>, column: &str) -> f64 {
    line[column].parse().unwrap_or_else(|_| panic!("{column} is not a number in {line:?}"))
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, text);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Lines {
        parse_csv(&self.read(name))
    }

    pub fn parquet(&self, name: &str) -> DataFrame {
        ParquetReader::new(std::fs::File::open(self.path(name)).unwrap()).finish().unwrap()
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn try_run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Outcome {
        let outcome = self.try_run(arguments);
        assert_eq!(outcome.code, Some(0), "{arguments}\n{}", outcome.err);
        outcome
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, words: &[&str]) {
        let outcome = self.try_run(arguments);
        assert_eq!(outcome.code, Some(code), "{arguments}\n{}", outcome.err);
        assert_says(&outcome.err, words);
    }

    pub fn summary(&self, arguments: &str) -> Lines {
        parse_csv(&self.run(&format!("{arguments} --format csv")).out)
    }

    /// Runs a line in the shell, with the program on its path.
    pub fn shell(&self, line: &str) -> Outcome {
        let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(self.0.path()).output().unwrap().into()
    }

    /// Copies a folder of the project in here.
    pub fn copy(&self, folder: &str, name: &str) {
        assert!(Command::new("cp").arg("-R").arg(project(folder)).arg(self.path(name)).status().unwrap().success());
    }

    /// Builds the test bot as ./rogue.
    pub fn with_rogue() -> Self {
        let sandbox = Self::with("rogue.c", include_str!("rogue.c"));
        assert_eq!(sandbox.shell("cc -O1 -o rogue rogue.c").code, Some(0));
        sandbox
    }

    #[track_caller]
    pub fn assert_same_tables(&self, one: &str, other: &str) {
        let tables = |folder| self.list(folder).into_iter().filter(|name| name.ends_with(".csv")).collect::<Vec<_>>();
        assert!(tables(one).len() >= 6 && tables(one) == tables(other));
        for name in tables(one) {
            assert!(
                self.read(&format!("{one}/{name}")) == self.read(&format!("{other}/{name}")),
                "{name} differs in {one} and {other}"
            );
        }
        for name in ["shots.parquet", "games.parquet"] {
            assert!(
                self.parquet(&format!("{one}/{name}")).equals_missing(&self.parquet(&format!("{other}/{name}"))),
                "{name} differs"
            );
        }
    }
}

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let since = Instant::now();
    while !has_happened() {
        assert!(since.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn stop(child: Child, signal: Signal) -> Outcome {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

pub fn compare(attacks: &[&str]) -> Experiment {
    Experiment::compare(attacks, &Catalogue::default()).unwrap().record(0)
}

pub fn tournament(players: &[&str]) -> Experiment {
    Experiment::tournament(players, &Catalogue::default()).unwrap().record(0)
}

pub fn play(experiment: &Experiment) -> Results {
    seatrial::run(experiment, &Options::default()).unwrap()
}

pub fn column(frame: &DataFrame, name: &str) -> Vec<f64> {
    frame.column(name).unwrap().cast(&DataType::Float64).unwrap().f64().unwrap().iter().map(Option::unwrap).collect()
}

/// An estimate, with the standard error that its 95% interval stands for.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Figure {
    pub fn error(self) -> f64 {
        (self.high - self.low) / 3.92
    }

    pub fn covers(self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// Within four standard errors of a figure that has `their_error`.
    #[track_caller]
    pub fn assert_near(self, theirs: f64, their_error: f64) {
        assert!((self.value - theirs).abs() <= 4.0 * self.error().hypot(their_error), "{self:?} is not near {theirs}");
    }
}

pub fn figures_of(frame: &DataFrame, name: &str, prefix: &str) -> Vec<Figure> {
    let [values, lows, highs] =
        [name.into(), format!("{prefix}ci_low"), format!("{prefix}ci_high")].map(|name| column(frame, &name));
    (0..values.len()).map(|line| Figure { value: values[line], low: lows[line], high: highs[line] }).collect()
}

/// The figures in the column `name` of the summary.
pub fn summarised(experiment: &Experiment, name: &str) -> Vec<Figure> {
    figures_of(&play(experiment).table(Table::Summary).unwrap(), name, "")
}
