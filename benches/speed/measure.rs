//! Running a command in a scratch folder, and taking its time and memory.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;

pub struct Bench(tempfile::TempDir);

pub struct Measured {
    pub seconds: f64,
    /// The peak, where the system has /proc.
    pub megabytes: f64,
    /// The summary's lines.
    pub summary: Vec<Value>,
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// The median of five rounds for each figure. Taking them in turn spreads any disturbance over all.
pub fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..5).map(|_| round()).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<f64> = rounds.iter().map(|round| round[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[2]
    })
}

impl Measured {
    pub fn number(&self, row: usize, column: &str) -> f64 {
        self.summary[row][column].as_f64().unwrap()
    }

    pub fn games_per_second(&self) -> f64 {
        (0..self.summary.len()).map(|row| self.number(row, "games")).sum::<f64>() / self.seconds
    }

    /// Checks the first row against a known figure and its standard error.
    pub fn checked(self, column: &str, known: f64, error: f64) -> Self {
        let (seen, own_error) = (self.number(0, column), (self.number(0, "ci_high") - self.number(0, "ci_low")) / 3.92);
        assert!((seen - known).abs() <= 4.0 * own_error.hypot(error), "{column} is {seen}, not {known}");
        self
    }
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

    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0] == "seatrial" { env!("CARGO_BIN_EXE_seatrial") } else { &words[0] });
        command.args(&words[1..]).current_dir(self.0.path()).stdout(Stdio::piped());
        command
    }

    pub fn output(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs `seatrial` with its report in a fresh folder `r`.
    pub fn seatrial(&self, arguments: &str) -> Measured {
        let _ = fs::remove_dir_all(self.path("r"));
        let started = Instant::now();
        let child = self.command(&format!("seatrial {arguments} --out r --quiet --format json")).spawn().unwrap();
        let (process, (running, has_ended)) = (child.id(), mpsc::channel::<()>());
        let watcher = std::thread::spawn(move || {
            let looks = std::iter::from_fn(|| {
                (has_ended.recv_timeout(Duration::from_millis(20)) == Err(mpsc::RecvTimeoutError::Timeout))
                    .then(|| peak_megabytes(process))
            });
            looks.flatten().fold(f64::NAN, f64::max)
        });
        let output = child.wait_with_output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        drop(running);
        assert!(output.status.success(), "{arguments}");
        Measured {
            seconds,
            megabytes: watcher.join().unwrap(),
            summary: serde_json::from_slice(&output.stdout).unwrap(),
        }
    }

    /// One of the timings in the last run's run.json.
    pub fn timing(&self, name: &str) -> f64 {
        serde_json::from_slice::<Value>(&fs::read(self.path("r/run.json")).unwrap()).unwrap()["timings"][name]
            .as_f64()
            .unwrap()
    }
}
