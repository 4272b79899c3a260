//! Runs commands in a temporary folder, and measures their time and memory.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

/// The `SEATRIAL_PATH` that leaves out AVX-512, which most users lack.
pub const AVX2: &str = "simd256";
const ROUNDS: usize = 5;
const MEMORY_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The width of a 95% interval, in standard errors.
const INTERVAL_WIDTH: f64 = 2.0 * 1.96;

/// A temporary folder in which commands run.
pub struct Bench(tempfile::TempDir);

/// One finished `seatrial` command.
pub struct Measurement {
    pub seconds: f64,
    /// NaN on a system without /proc.
    pub peak_megabytes: f64,
    /// One JSON object per row of the summary.
    pub summary: Vec<Value>,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// A command that is not yet started. The program may be `seatrial`, or `./name` for one in the folder.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let (program, arguments) = words.split_first().unwrap();
        let program = match program.as_str() {
            "seatrial" => PathBuf::from(env!("CARGO_BIN_EXE_seatrial")),
            local if local.starts_with("./") => self.path(local),
            other => PathBuf::from(other),
        };

        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).env("SEATRIAL_PATH", AVX2).stdout(Stdio::piped());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn output(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The time of a command that writes no report.
    pub fn seconds_for(&self, command: &str) -> f64 {
        let started = Instant::now();
        self.output(command);
        started.elapsed().as_secs_f64()
    }

    /// Runs and measures `seatrial`, which writes its report into a fresh folder.
    pub fn seatrial(&self, arguments: &str) -> Measurement {
        self.run("seatrial", arguments)
    }

    /// [`Self::seatrial`] with this value of `SEATRIAL_PATH`.
    pub fn seatrial_on(&self, backend: &str, arguments: &str) -> Measurement {
        self.measure("seatrial", backend, arguments)
    }

    /// [`Self::seatrial`] with this `program`, which may be another build.
    pub fn run(&self, program: &str, arguments: &str) -> Measurement {
        self.measure(program, AVX2, arguments)
    }

    fn measure(&self, program: &str, backend: &str, arguments: &str) -> Measurement {
        let report = self.path("report");
        if report.exists() {
            fs::remove_dir_all(report).unwrap();
        }

        let mut command = self.command(&format!("'{program}' {arguments} --out report --quiet --format json"));
        let started = Instant::now();
        let child = command.env("SEATRIAL_PATH", backend).spawn().unwrap();
        let pid = child.id();
        let (stop_sender, stop_receiver) = mpsc::channel();
        let memory_watcher = std::thread::spawn(move || watch_memory(pid, &stop_receiver));

        let output = child.wait_with_output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        drop(stop_sender);
        assert!(output.status.success(), "seatrial {arguments} failed");

        Measurement {
            seconds,
            peak_megabytes: memory_watcher.join().unwrap(),
            summary: serde_json::from_slice(&output.stdout).unwrap(),
        }
    }

    /// The run.json of the run that is stored in `folder`.
    pub fn manifest(&self, folder: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(folder).join("run.json")).unwrap()).unwrap()
    }

    /// The seconds that the latest run spent in `phase`, according to its run.json.
    pub fn seconds_in(&self, phase: &str) -> f64 {
        self.manifest("report")["timings"][phase].as_f64().unwrap()
    }
}

impl Measurement {
    pub fn number(&self, row: usize, column: &str) -> f64 {
        self.summary[row][column].as_f64().unwrap()
    }

    pub fn games_per_second(&self) -> f64 {
        let games: f64 = (0..self.summary.len()).map(|row| self.number(row, "games")).sum();
        games / self.seconds
    }

    /// Asserts that the first row is within four combined standard errors of a known result.
    pub fn assert_near(&self, column: &str, expected: f64, expected_error: f64) {
        let actual = self.number(0, column);
        let error = (self.number(0, "ci_high") - self.number(0, "ci_low")) / INTERVAL_WIDTH;
        assert!((actual - expected).abs() <= 4.0 * error.hypot(expected_error), "{column} is {actual}, not {expected}");
    }
}

/// The path of a build of release 0.2.0 to compare with, if `SEATRIAL_RELEASE` gives one.
pub fn release() -> Option<String> {
    std::env::var("SEATRIAL_RELEASE").ok()
}

/// Polls a process's peak memory until the sender of `stop` is dropped.
fn watch_memory(pid: u32, stop: &Receiver<()>) -> f64 {
    let mut peak = f64::NAN;
    while stop.recv_timeout(MEMORY_POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(megabytes) = peak_megabytes(pid) {
            peak = peak.max(megabytes);
        }
    }
    peak
}

fn peak_megabytes(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    let kibibytes: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// Calls `round` several times, and returns the median of each of its figures.
///
/// Every round measures every figure, so that a slow spell of the machine affects them all alike.
pub fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..ROUNDS).map(|_| round()).collect();

    std::array::from_fn(|figure| {
        let mut values: Vec<f64> = rounds.iter().map(|round| round[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    })
}
