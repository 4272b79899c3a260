//! What a run would cost, estimated from a few games of some of its rows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Options, forecast, new_manifest, resume};
use crate::bot;
use crate::error::Result;
use crate::experiment::{Design, Experiment, Plan, PreparedRow, Size};
use crate::game::Side;
use crate::luck::{Fit, Pilot, pilot_sizes};
use crate::simulate::Simulator;
use crate::strategy::RuntimeOptions;

/// About this many rows are timed, and at least one for each pair of attacks.
const SAMPLED_ROWS: usize = 60;
const FIRST_TIMING: Duration = Duration::from_millis(5);
/// The costliest rows are timed again, since some attacks speed up as their caches fill.
const REPEATED_TIMING: Duration = Duration::from_millis(50);
const MAX_REPEATED_TIMINGS: usize = 60;
/// Timing again takes at most this share of the run's own time.
const MAX_TIMING_SHARE: f64 = 0.05;
/// A short match costs about the same per game as a long one, and ends in time.
const MAX_GAMES_PER_SAMPLED_MATCH: u64 = 20;

/// Outside bots are not started, so they are taken to play like the Python starter.
const SECONDS_PER_BOT_GAME: f64 = 0.000_3;
const BOT_SHOTS_PER_CELL: f64 = 0.6;

/// What fitting the weights of the luck takes: for a fit, and for each game that it is fitted to.
const SECONDS_PER_FIT: f64 = 0.001;
const SECONDS_PER_FITTED_GAME: f64 = 5e-6;
/// The batches and the fits of an adjusted row, in the checkpoint.
const BYTES_OF_LUCK: f64 = 6e3;

/// What the report takes on one thread: for the charts, and for each byte of its tables.
const SECONDS_OF_CHARTS: f64 = 0.2;
const SECONDS_PER_BYTE: f64 = 15e-9;
/// What the page of one player of a tournament takes, with its games.
const SECONDS_PER_PLAYER: f64 = 0.15;
const BYTES_PER_PLAYER: f64 = 1.5e5;

/// The charts as PNG and as SVG, and the page.
const BYTES_OF_CHARTS: f64 = 3e6;
/// One line in each of by_shot.csv and by_cell.csv, and their counters in the checkpoint.
const BYTES_PER_CELL: f64 = 95.0;
/// One line in by_game.csv, and its counter in the checkpoint.
const BYTES_PER_GAME_OF_MATCH: f64 = 40.0;
/// What one recorded shot takes, in records.bin and shots.parquet together.
const BYTES_PER_RECORDED_SHOT: f64 = 3.6;

pub(crate) struct Cost {
    /// The games that are still to be played.
    pub games: u64,
    /// Whether `games` is a guess at where the rows will stop. If not, it is the most that there can be.
    pub is_forecast: bool,
    /// The games that the folder holds already, if the run resumes.
    pub stored_games: u64,
    pub seconds: f64,
    pub threads: usize,
    /// The space that the run takes on disk.
    pub bytes: f64,
}

/// A row that is timed, and stands for some rows like it.
struct TimedRow {
    row: PreparedRow,
    /// How many rows it stands for.
    rows: f64,
    /// The games that those rows have left to play.
    games: f64,
    /// The time that fitting the weights of the luck takes for those rows.
    fitting_seconds: f64,
    /// The games that a shard plays only to fit those weights.
    uncounted_games: f64,
    /// The solo games or matches that have been timed.
    units_timed: u64,
    /// The time that a worker takes to start on a row.
    setup_seconds: f64,
    seconds_per_game: f64,
    /// The shots of a game, by both sides together.
    shots_per_game: f64,
}

impl Cost {
    /// `planning` is the time that it took to make `plan`, which a run takes too.
    pub fn estimate(experiment: &Experiment, plan: &Plan, planning: Duration, options: &Options) -> Result<Self> {
        let threads = options.thread_count()?;
        let size = plan.design.size;
        let mut manifest = new_manifest(experiment, plan, options)?;
        let runtime = options.runtime(&[])?;
        manifest.bot_files = bot::checksums(&experiment.bots, &bot::read_files(&experiment.bots), &runtime.bots);
        let data = resume::preview(experiment, manifest, options)?;
        let sets = alike_rows(plan);
        let forecast = forecast::expected_units(&data, &plan.rows, &sets, options)?;

        let share = |row: usize| forecast.as_ref().map_or(data.manifest.share(row), |units| 0..units[row]);
        let games_in_share = |row| (share(row).end - share(row).start) * size.games_per_unit();
        let games_left = |row| games_in_share(row).saturating_sub(data.tally(row).games());
        let stored_fits = |row| {
            data.tally(row).adjusted.iter().flat_map(|tally| &tally.fits).filter(|fit| fit.first_game > 0).count()
        };

        let mut samples = Vec::new();
        for rows in sets {
            let games = rows.iter().map(|&row| games_left(row)).sum();
            let mut sample = TimedRow::new(&plan.rows[rows[rows.len() / 2]], rows.len(), games);
            if data.design().adjust
                && let Some(odds) = sample.row.odds()
            {
                sample.row.pilot = Some(Arc::new(Pilot::with_fixed_fit(odds, &Fit::for_timing())));
                for &row in &rows {
                    sample.add_fits(share(row), stored_fits(row));
                }
            }
            samples.push(sample);
        }
        time(&mut samples, &runtime);

        let all_rows = 0..plan.rows.len();
        let recorded_in = |row| {
            let first_game = share(row).start * size.games_per_unit();
            games_in_share(row).min(data.design().record.games().saturating_sub(first_game))
        };
        let recorded_per_row = all_rows.clone().map(recorded_in).sum::<u64>() as f64 / plan.rows.len() as f64;
        let table_bytes: f64 = samples.iter().map(|sample| sample.rows * sample.bytes(size, recorded_per_row)).sum();
        let players = players_with_pages(&plan.design) as f64;
        let report = SECONDS_OF_CHARTS + players * SECONDS_PER_PLAYER + table_bytes * SECONDS_PER_BYTE;
        let work = total_seconds(&samples) + if options.shard.is_some() { 0.0 } else { report };

        let cores = std::thread::available_parallelism().map_or(threads, |cores| cores.get().min(threads));
        Ok(Self {
            games: all_rows.map(games_left).sum(),
            is_forecast: forecast.is_some(),
            stored_games: data.games(),
            seconds: planning.as_secs_f64() + work / cores as f64,
            threads,
            bytes: BYTES_OF_CHARTS + players * BYTES_PER_PLAYER + table_bytes,
        })
    }
}

/// A player counts once for each set of rules.
fn players_with_pages(design: &Design) -> usize {
    let has_standings = design.is_tournament && design.rows.len() > design.rules.len();
    if has_standings { design.sides().unique_by(|&(row, side)| design.competitor(row, side)).count() } else { 0 }
}

/// The rows, in sets that one sample each stands for. Speed depends mostly on the attacks and on whether the luck is
/// measured, so a set is alike in those.
fn alike_rows(plan: &Plan) -> Vec<Vec<usize>> {
    let mut rows_by_kind: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, row) in plan.rows.iter().enumerate() {
        rows_by_kind.entry((attack_names(&plan.design, index), row.odds().is_some())).or_default().push(index);
    }

    let samples_per_kind = SAMPLED_ROWS.div_ceil(rows_by_kind.len());
    rows_by_kind.values().flat_map(|kind| kind.chunks(kind.len().div_ceil(samples_per_kind))).map(Vec::from).collect()
}

fn attack_names(design: &Design, row: usize) -> [Option<&str>; 2] {
    Side::BOTH.map(|side| Some(design.attacks[design.rows[row].lineup(side)?.attack].strategy.as_str()))
}

/// Times each of `samples` that has no outside bot, and then the costliest ones again.
fn time(samples: &mut [TimedRow], runtime: &RuntimeOptions) {
    for sample in samples.iter_mut().filter(|sample| !sample.row.has_outside_bot()) {
        sample.time(FIRST_TIMING, runtime);
    }

    let started = Instant::now();
    for _ in 0..MAX_REPEATED_TIMINGS {
        let is_worthwhile = started.elapsed().as_secs_f64() < MAX_TIMING_SHARE * total_seconds(samples);
        let timed = samples.iter_mut().filter(|sample| sample.units_timed > 0);
        match timed.max_by(|a, b| a.seconds().total_cmp(&b.seconds())) {
            Some(costliest) if is_worthwhile => costliest.time(REPEATED_TIMING, runtime),
            _ => break,
        }
    }
}

fn total_seconds(samples: &[TimedRow]) -> f64 {
    samples.iter().map(TimedRow::seconds).sum()
}

impl TimedRow {
    /// Until it is timed, it has the figures that are assumed for outside bots.
    fn new(row: &PreparedRow, rows: usize, games: u64) -> Self {
        let sides = shooting_sides(row);
        Self {
            row: row.clone(),
            rows: rows as f64,
            games: games as f64,
            fitting_seconds: 0.0,
            uncounted_games: 0.0,
            units_timed: 0,
            setup_seconds: 0.0,
            seconds_per_game: sides * SECONDS_PER_BOT_GAME,
            shots_per_game: sides * BOT_SHOTS_PER_CELL * row.rules.board.size() as f64,
        }
    }

    /// Adds the fits of a row that is to play the games of `share`, and that has made `stored_fits` already.
    fn add_fits(&mut self, share: Range<u64>, stored_fits: usize) {
        let sizes: Vec<u64> = pilot_sizes(share.end).skip(stored_fits).collect();
        for &games in &sizes {
            self.fitting_seconds += SECONDS_PER_FIT + games as f64 * SECONDS_PER_FITTED_GAME;
        }
        self.uncounted_games += sizes.last().map_or(0, |&largest| largest.min(share.start)) as f64;
    }

    /// Plays new games for about `duration`, and replaces the figures with theirs.
    fn time(&mut self, duration: Duration, runtime: &RuntimeOptions) {
        let mut row = PreparedRow { recorded_games: 0, ..self.row.clone() };
        row.games_per_unit = row.games_per_unit.min(MAX_GAMES_PER_SAMPLED_MATCH);
        let started = Instant::now();
        let mut simulator = Simulator::new(&row, runtime, None);
        self.setup_seconds = started.elapsed().as_secs_f64();

        let started = Instant::now();
        let units = self.units_timed..u64::MAX;
        let chunk = simulator.play(units, || started.elapsed() > duration);
        let seconds = started.elapsed().as_secs_f64();

        let shots: u64 = chunk.tally.sides.iter().flat_map(|side| &side.by_shot).map(|counts| counts.games).sum();
        let games = chunk.tally.games().max(1) as f64;
        self.units_timed = chunk.played.end;
        self.seconds_per_game = seconds / games;
        self.shots_per_game = shots as f64 / games;
    }

    /// The time that its rows have left, on one thread.
    fn seconds(&self) -> f64 {
        self.rows.min(self.games) * self.setup_seconds
            + (self.games + self.uncounted_games) * self.seconds_per_game
            + self.fitting_seconds
    }

    /// What one row adds to the tables, the checkpoint and the recorded games.
    fn bytes(&self, size: Size, recorded_games: f64) -> f64 {
        let cells = shooting_sides(&self.row) * self.row.rules.board.size() as f64;

        cells * BYTES_PER_CELL
            + if self.row.pilot.is_some() { BYTES_OF_LUCK } else { 0.0 }
            + size.games_per_unit() as f64 * BYTES_PER_GAME_OF_MATCH
            + recorded_games * self.shots_per_game * BYTES_PER_RECORDED_SHOT
    }
}

fn shooting_sides(row: &PreparedRow) -> f64 {
    Side::shooting_in(row.mode()).len() as f64
}
