//! What a run would cost, estimated from a few games of some of its rows.

use std::time::{Duration, Instant};

use super::Options;
use crate::error::Result;
use crate::experiment::{Plan, PreparedRow, RowKind, Size};
use crate::schedule::FixedSize;
use crate::simulate::Simulator;
use crate::store::StoredFormat;
use crate::strategy::RuntimeOptions;

const MAX_SAMPLED_ROWS: usize = 40;
const TIME_PER_SAMPLED_ROW: Duration = Duration::from_millis(15);
/// A short match costs about the same per game as a long one, and ends in time.
const MAX_GAMES_PER_SAMPLED_MATCH: u64 = 20;

/// Outside bots are not started, so they are taken to play like the Python starter.
const SECONDS_PER_BOT_GAME: f64 = 0.002;
const BOT_SHOTS_PER_CELL: f64 = 0.6;

/// The charts as PNG and as SVG, and the page.
const BYTES_OF_CHARTS: f64 = 3e6;
/// One line in each of by_shot.csv and by_cell.csv, and their counters in the checkpoint.
const BYTES_PER_CELL: f64 = 95.0;
/// One line in by_game.csv, and its counter in the checkpoint.
const BYTES_PER_GAME_OF_MATCH: f64 = 40.0;
/// In records.bin and shots.parquet together.
const BYTES_PER_RECORDED_SHOT: f64 = 3.6;

pub(crate) struct Cost {
    pub games: u64,
    pub seconds: f64,
    pub threads: usize,
    /// On disk.
    pub bytes: f64,
}

/// The cost of an average game of one row.
struct GameCost {
    seconds: f64,
    /// Of both sides together.
    shots: f64,
}

impl Cost {
    pub fn estimate(plan: &Plan, options: &Options) -> Result<Self> {
        let threads = options.thread_count()?;
        let runtime = options.runtime()?;
        let size = plan.design.size;
        let games = FixedSize::of(&plan.design, options.shard).total_units() * size.games_per_unit();

        // Each sampled row stands for an equal part of the rows and of the games.
        let samples = plan.rows.len().min(MAX_SAMPLED_ROWS);
        let rows_per_sample = plan.rows.len() as f64 / samples as f64;
        let games_per_sample = games as f64 / samples as f64;

        let mut seconds = 0.0;
        let mut bytes = BYTES_OF_CHARTS;
        for sample in 0..samples {
            let row = &plan.rows[sample * plan.rows.len() / samples];
            let game = GameCost::of(row, &runtime);
            let recorded_share = row.recorded_games.min(size.games_per_row()) as f64 / size.games_per_row() as f64;

            seconds += games_per_sample * game.seconds;
            bytes += rows_per_sample * bytes_of_tables(row, size);
            bytes += games_per_sample * recorded_share * game.shots * BYTES_PER_RECORDED_SHOT;
        }

        let cores = std::thread::available_parallelism().map_or(threads, |cores| cores.get().min(threads));
        Ok(Self { games, seconds: seconds / cores as f64, threads, bytes })
    }
}

impl GameCost {
    fn of(row: &PreparedRow, runtime: &RuntimeOptions) -> Self {
        if row.has_outside_bot() {
            let sides = shooting_sides(row);
            let shots = sides * BOT_SHOTS_PER_CELL * row.rules.board.size() as f64;
            return Self { seconds: sides * SECONDS_PER_BOT_GAME, shots };
        }

        let mut row = PreparedRow { recorded_games: 0, ..row.clone() };
        if let RowKind::Match { games_per_match, .. } = &mut row.kind {
            *games_per_match = MAX_GAMES_PER_SAMPLED_MATCH.min(*games_per_match);
        }
        let mut simulator = Simulator::new(&row, runtime, None);
        let started = Instant::now();
        let should_pause = || started.elapsed() > TIME_PER_SAMPLED_ROW;
        let tally = simulator.play(0..u64::MAX, StoredFormat::LATEST.game_encoder(), should_pause).tally;
        let seconds = started.elapsed().as_secs_f64();

        let shots: u64 = tally.sides.iter().flat_map(|side| &side.by_shot).map(|counts| counts.games).sum();
        let games = tally.games().max(1) as f64;
        Self { seconds: seconds / games, shots: shots as f64 / games }
    }
}

fn shooting_sides(row: &PreparedRow) -> f64 {
    match row.kind {
        RowKind::Solo => 1.0,
        RowKind::Match { .. } => 2.0,
    }
}

/// What one row adds to the CSV tables and the checkpoint.
fn bytes_of_tables(row: &PreparedRow, size: Size) -> f64 {
    let cells = shooting_sides(row) * row.rules.board.size() as f64;
    cells * BYTES_PER_CELL + size.games_per_unit() as f64 * BYTES_PER_GAME_OF_MATCH
}
