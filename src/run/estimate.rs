//! What a run would cost, from a few games of some of its rows.

use std::time::{Duration, Instant};

use super::Options;
use crate::error::Result;
use crate::experiment::{Plan, PreparedRow};
use crate::simulate::Simulator;
use crate::strategy::RuntimeOptions;

const MAX_SAMPLED_ROWS: usize = 40;
const TIME_PER_ROW: Duration = Duration::from_millis(15);
/// Outside bots are not started, so they are taken to be as fast as the Python starter.
const SECONDS_PER_BOT_GAME: f64 = 0.002;
/// The charts, and their copies in the page.
const BYTES_OF_CHARTS: f64 = 1.5e6;
/// One line in each of by_shot.csv and by_cell.csv, and their counters in the checkpoint.
const BYTES_PER_CELL: f64 = 95.0;
const BYTES_PER_CURVE_POINT: f64 = 40.0;
/// In records.bin and shots.parquet together.
const BYTES_PER_RECORDED_SHOT: f64 = 3.6;

pub(crate) struct Cost {
    pub games: u64,
    pub seconds: f64,
    pub threads: usize,
    pub bytes: f64,
}

/// The seconds and the shots of one game of `fixture`.
fn sample(fixture: &PreparedRow, conditions: &RuntimeOptions) -> (f64, f64) {
    let sides = 1.0 + f64::from(fixture.opponent().is_some());
    if fixture.has_outside_bot() {
        return (SECONDS_PER_BOT_GAME * sides, 0.6 * sides * fixture.rules.board.size() as f64);
    }
    // Short matches cost about the same a game, and end in time.
    let mut fixture = PreparedRow { recorded_games: 0, ..fixture.clone() };
    if let crate::experiment::RowKind::Match { games_per_match, .. } = &mut fixture.kind {
        *games_per_match = 20.min(*games_per_match);
    }
    let (mut simulator, started) = (Simulator::new(&fixture, conditions, None), Instant::now());
    let tally = simulator.play(0..u64::MAX, || started.elapsed() > TIME_PER_ROW).tally;
    let shots: u64 = tally.sides.iter().flat_map(|side| &side.by_shot).map(|line| line.games).sum();
    let games = tally.games().max(1) as f64;
    (started.elapsed().as_secs_f64() / games, shots as f64 / games)
}

pub(crate) fn estimate(plan: &Plan, options: &Options) -> Result<Cost> {
    let (size, rows, threads, conditions) =
        (plan.design.size, plan.rows.len(), options.thread_count()?, options.conditions()?);
    let units = |row| options.shard.map_or(0..size.units(), |shard| shard.share(row, size.units()));
    let games: u64 = (0..rows).map(units).map(|share| (share.end - share.start) * size.games_per_unit()).sum();
    let sampled = rows.min(MAX_SAMPLED_ROWS);
    let (mut seconds, mut bytes) = (0.0, BYTES_OF_CHARTS);
    for fixture in (0..sampled).map(|index| &plan.rows[index * rows / sampled]) {
        let (seconds_per_game, shots) = sample(fixture, &conditions);
        let (sides, weight) = (1.0 + f64::from(fixture.opponent().is_some()), games as f64 / sampled as f64);
        let tables = sides * fixture.rules.board.size() as f64 * BYTES_PER_CELL
            + size.games_per_unit() as f64 * BYTES_PER_CURVE_POINT;
        let recorded_share = fixture.recorded_games.min(size.games_per_row()) as f64 / size.games_per_row() as f64;
        seconds += weight * seconds_per_game;
        bytes += tables * rows as f64 / sampled as f64 + weight * recorded_share * shots * BYTES_PER_RECORDED_SHOT;
    }
    let cores = std::thread::available_parallelism().map_or(threads, |cores| cores.get().min(threads));
    Ok(Cost { games, seconds: seconds / cores as f64, threads, bytes })
}
