//! Shared test helpers: a temporary folder to run the program in, and readers for its output.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Cursor;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use seatrial::polars::prelude::{CsvReadOptions, DataFrame, DataType, ParquetReader, SerReader};
use seatrial::{Catalogue, Experiment, Options, Results, Table};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_seatrial");

/// The PATH, with the program in front. Python itself comes next, since a version manager's script for it takes several
/// times as long to start.
static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
    let program = Path::new(PROGRAM).parent().unwrap().display();
    let python = Command::new("python3").args(["-c", "import sys; print(sys.prefix, end='/bin')"]).output().unwrap();
    format!("{program}:{}:{}", String::from_utf8(python.stdout).unwrap(), std::env::var("PATH").unwrap())
});

/// The flag with which a contest runs on this system, for the tests that are not about the sandbox.
pub const AS_POSSIBLE: &str = if cfg!(target_os = "linux") { "" } else { "--no-sandbox" };

/// The width of a 95% interval, in standard errors.
const INTERVAL_WIDTH: f64 = 2.0 * 1.96;

/// The absolute form of a path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The sorted names of the entries in `folder`.
pub fn file_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A finished process: its exit code, standard output and standard error.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    /// The signal that ended it, if it did not exit.
    pub signal: Option<Signal>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            signal: output.status.signal().and_then(Signal::from_named_raw),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// Asserts that `text` contains each of `phrases`.
#[track_caller]
pub fn assert_contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

/// One line of a CSV table: its cells, by column name.
pub type Line = BTreeMap<String, String>;
pub type Lines = Vec<Line>;

pub fn parse_csv(text: &str) -> Lines {
    // With no lines to infer types from, polars reads every column as text.
    let options = CsvReadOptions::default().with_infer_schema_length(Some(0));
    let frame = options.into_reader_with_file_handle(Cursor::new(text)).finish().unwrap();

    let mut lines = vec![Line::new(); frame.height()];
    for name in frame.get_column_names() {
        let cells = frame.column(name).unwrap().str().unwrap();
        for (line, cell) in lines.iter_mut().zip(cells.iter()) {
            line.insert(name.to_string(), cell.unwrap_or_default().to_owned());
        }
    }
    lines
}

#[track_caller]
pub fn number(line: &Line, column: &str) -> f64 {
    line[column].parse().unwrap_or_else(|_| panic!("{column} is not a number in {line:?}"))
}

/// A temporary folder in which the program runs. The methods' paths are relative to it.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds one file.
    pub fn with(name: &str, text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, text);
        sandbox
    }

    /// A sandbox that holds the test bot of rogue.c, compiled as `./rogue`.
    pub fn with_rogue() -> Self {
        let sandbox = Self::with("rogue.c", include_str!("rogue.c"));
        let compiler = sandbox.shell("cc -O1 -o rogue rogue.c");
        assert_eq!(compiler.code, Some(0), "{}", compiler.stderr);
        sandbox
    }

    /// The source of the starter bot in `language`.
    pub fn starter(language: &str) -> String {
        let sandbox = Self::new();
        sandbox.run(&format!("bot new {language}"));
        sandbox.read(&sandbox.list(".")[0])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes an executable shell script.
    pub fn write_script(&self, name: &str, lines: &str) {
        self.write(name, format!("#!/bin/sh\n{lines}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Copies a folder of the repository into the sandbox as `name`.
    pub fn copy(&self, folder: &str, name: &str) {
        let status = Command::new("cp").arg("-R").arg(project(folder)).arg(self.path(name)).status().unwrap();
        assert!(status.success(), "cannot copy {folder}");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("cannot read {name}: {cause}"))
    }

    pub fn csv(&self, name: &str) -> Lines {
        parse_csv(&self.read(name))
    }

    pub fn parquet(&self, name: &str) -> DataFrame {
        let file = File::open(self.path(name)).unwrap();
        ParquetReader::new(file).finish().unwrap()
    }

    /// The sorted names of the entries in `folder`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        file_names(&self.path(folder))
    }

    /// The program, not yet started. `arguments` are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command.current_dir(self.0.path()).env("PATH", &*SEARCH_PATH);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the program, which may fail.
    pub fn try_run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs the program, and asserts that it succeeds.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Outcome {
        let outcome = self.try_run(arguments);
        assert_eq!(outcome.code, Some(0), "{arguments}\n{}", outcome.stderr);
        outcome
    }

    /// Runs the program, and asserts that it exits with `code` and has `phrases` on standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, phrases: &[&str]) {
        let outcome = self.try_run(arguments);
        assert_eq!(outcome.code, Some(code), "{arguments}\n{}", outcome.stderr);
        assert_contains(&outcome.stderr, phrases);
    }

    /// Runs the program, and returns the summary that it prints.
    #[track_caller]
    pub fn summary(&self, arguments: &str) -> Lines {
        parse_csv(&self.run(&format!("{arguments} --format csv")).stdout)
    }

    /// Runs a shell command, with the program on the `PATH`.
    pub fn shell(&self, line: &str) -> Outcome {
        Command::new("sh")
            .args(["-c", line])
            .env("PATH", &*SEARCH_PATH)
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }

    /// Waits until every process of the rogue bot, and every child of one, has ended.
    pub fn assert_no_bot_is_running(&self) {
        let running = |pids: &str| {
            let states = self.shell(&format!("ps -o stat= -p {pids}"));
            assert_eq!(states.stderr, "");
            let is_zombie = |state: &&str| state.contains('Z');
            states.stdout.lines().filter(|state| !is_zombie(state)).count()
        };
        // This fails if `ps` does not work, where the check below would pass.
        assert_eq!(running(&std::process::id().to_string()), 1);

        let pids = self.read("pids").lines().collect::<Vec<_>>().join(",");
        wait_until(|| running(&pids) == 0);
    }

    /// Asserts that two report folders hold the same CSV bytes, timings aside, and the same Parquet data.
    #[track_caller]
    pub fn assert_same_tables(&self, first: &str, second: &str) {
        self.assert_same_tables_except(first, second, &[]);
    }

    /// [`Self::assert_same_tables`] where the run in `old` began in format 1, and so has only its recorded phases.
    #[track_caller]
    pub fn assert_same_tables_in_format_1(&self, new: &str, old: &str) {
        self.assert_same_tables_except(new, old, &["phases.csv", "ships.csv"]);
        assert_eq!(self.csv(&format!("{old}/phases.csv"))[0]["recorded_only"], "true");
    }

    #[track_caller]
    fn assert_same_tables_except(&self, first: &str, second: &str, exceptions: &[&str]) {
        let names = self.csv_names(first);
        assert!(names.len() >= 6, "{first} has only {names:?}");
        assert_eq!(names, self.csv_names(second));

        for name in names.iter().filter(|name| *name != "timings.csv" && !exceptions.contains(&name.as_str())) {
            let expected = self.read(&format!("{first}/{name}"));
            let actual = self.read(&format!("{second}/{name}"));
            // `assert_eq` would print both whole tables.
            assert!(expected == actual, "{name} differs in {first} and {second}");
        }
        for name in ["shots.parquet", "games.parquet"] {
            let expected = self.parquet(&format!("{first}/{name}"));
            let actual = self.parquet(&format!("{second}/{name}"));
            assert!(expected.equals_missing(&actual), "{name} differs in {first} and {second}");
        }
    }

    pub fn seed_of(&self, folder: &str) -> u64 {
        let manifest: serde_json::Value = serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap();
        manifest["seed"].as_u64().unwrap()
    }

    /// Lets `edit` change the run.json in `folder`, and updates its checksum.
    pub fn edit_manifest(&self, folder: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let file = format!("{folder}/run.json");
        let mut manifest: serde_json::Value = serde_json::from_str(&self.read(&file)).unwrap();
        edit(&mut manifest);

        manifest.as_object_mut().unwrap().shift_remove("checksum");
        manifest["checksum"] = crc32fast::hash(manifest.to_string().as_bytes()).into();
        self.write(&file, manifest.to_string());
    }

    fn csv_names(&self, folder: &str) -> Vec<String> {
        self.list(folder).into_iter().filter(|name| name.ends_with(".csv")).collect()
    }
}

/// Polls until `condition` holds. The time limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "timed out waiting for a condition");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Sends `signal` to `child`, and waits for it to exit.
pub fn stop(child: Child, signal: Signal) -> Outcome {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

/// A solo experiment that records no games.
pub fn compare(attacks: &[&str]) -> Experiment {
    Experiment::compare(attacks, &Catalogue::default()).unwrap().record(0)
}

/// A match experiment that records no games.
pub fn tournament(players: &[&str]) -> Experiment {
    Experiment::tournament(players, &Catalogue::default()).unwrap().record(0)
}

/// Runs an experiment through the library, and writes no report.
pub fn play(experiment: &Experiment) -> Results {
    seatrial::run(experiment, &Options::default()).unwrap()
}

/// A numeric column that has no empty cell.
pub fn column(frame: &DataFrame, name: &str) -> Vec<f64> {
    let numbers = frame.column(name).unwrap().cast(&DataType::Float64).unwrap();
    numbers.f64().unwrap().iter().map(Option::unwrap).collect()
}

/// A text column that has no empty cell.
pub fn text_column(frame: &DataFrame, name: &str) -> Vec<String> {
    let cells = frame.column(name).unwrap().str().unwrap();
    cells.iter().map(|cell| cell.unwrap().to_owned()).collect()
}

/// An estimate with its 95% interval.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The estimate in the column `name` of a summary line.
    pub fn from_line(line: &Line, name: &str) -> Self {
        Self { value: number(line, name), low: number(line, "ci_low"), high: number(line, "ci_high") }
    }

    /// The adjusted mean of a summary line.
    pub fn adjusted_from_line(line: &Line) -> Self {
        let [value, low, high] = ["mean", "ci_low", "ci_high"].map(|name| number(line, &format!("adjusted_{name}")));
        Self { value, low, high }
    }

    /// The standard error that the interval implies.
    pub fn error(self) -> f64 {
        (self.high - self.low) / INTERVAL_WIDTH
    }

    pub fn covers(self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// Whether this is within four combined standard errors of `expected`.
    pub fn is_near(self, expected: f64, expected_error: f64) -> bool {
        (self.value - expected).abs() <= 4.0 * self.error().hypot(expected_error)
    }

    #[track_caller]
    pub fn assert_near(self, expected: f64, expected_error: f64) {
        assert!(self.is_near(expected, expected_error), "{self:?} is not near {expected}");
    }
}

/// The estimates in the column `name`, with their intervals from `{prefix}ci_low` and `{prefix}ci_high`.
pub fn estimates(frame: &DataFrame, name: &str, prefix: &str) -> Vec<Estimate> {
    let values = column(frame, name);
    let lows = column(frame, &format!("{prefix}ci_low"));
    let highs = column(frame, &format!("{prefix}ci_high"));
    (0..values.len()).map(|line| Estimate { value: values[line], low: lows[line], high: highs[line] }).collect()
}

/// Runs an experiment, and returns the estimates in the column `name` of its summary.
pub fn summary_estimates(experiment: &Experiment, name: &str) -> Vec<Estimate> {
    let summary = play(experiment).table(Table::Summary).unwrap();
    estimates(&summary, name, "")
}
