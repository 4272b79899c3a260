//! The tables of the games that are recorded shot by shot.

use std::ops::Range;

use polars::frame::DataFrame;

use super::Table;
use crate::error::Result;
use crate::experiment::GamePosition;
use crate::game::{Cell, LoggedShot, MAX_SIDE, Mode, Phase, Side};
use crate::luck::Luck;
use crate::results::frame::table_error;
use crate::results::{FrameBuilder, RunAnalysis};
use crate::simulate::{GameRecord, TurnOrder};
use crate::store::Block;

/// The journal's bytes that make one group of blocks. A recorded shot takes about a byte and a half there.
const BYTES_PER_GROUP: u64 = 100_000;

/// Consecutive recorded games, and the row that they are of.
#[derive(Clone, Copy)]
pub(crate) struct RecordedBlock {
    row: usize,
    block: Block,
}

impl RunAnalysis {
    /// None if game `number` of `row` was not recorded. It has its luck only if the run takes the luck out.
    pub fn recorded_game(&self, row: usize, number: u64) -> Result<Option<GameRecord>> {
        let game = self.data.recorded_game(row, number)?;
        Ok(game.map(|game| GameRecord { luck: game.luck.filter(|_| self.design().adjust), ..game }))
    }

    /// The recorded games of `rows` in order, in groups whose lines take little memory.
    pub fn recorded_groups(&self, rows: Range<usize>) -> Vec<Vec<RecordedBlock>> {
        let mut groups: Vec<Vec<RecordedBlock>> = Vec::new();
        let mut bytes = 0;
        for row in rows {
            for &block in &self.data.rows[row].blocks {
                match groups.last_mut() {
                    Some(group) if bytes < BYTES_PER_GROUP => group.push(RecordedBlock { row, block }),
                    _ => {
                        groups.push(vec![RecordedBlock { row, block }]);
                        bytes = 0;
                    }
                }
                bytes += block.length;
            }
        }
        groups
    }

    /// All the lines of `table` for `rows`. It is built a group at a time, so that the lines stay in the processor's cache.
    pub(super) fn whole_recorded_table(&self, table: Table, rows: Range<usize>) -> Result<DataFrame> {
        let mut frame = self.recorded_table(table, &[])?;
        for group in self.recorded_groups(rows) {
            frame.vstack_mut_owned(self.recorded_table(table, &group)?).map_err(table_error)?;
        }
        Ok(frame)
    }

    /// The lines of `table` for the games in `blocks`. It is [`Table::Shots`] or [`Table::Games`].
    pub fn recorded_table(&self, table: Table, blocks: &[RecordedBlock]) -> Result<DataFrame> {
        if table == Table::Shots { shots(self, blocks) } else { games(self, blocks) }
    }
}

/// One side of one game. Both tables start with these columns.
#[derive(Clone, Copy)]
struct GameSide {
    row: usize,
    position: GamePosition,
    side: Side,
}

/// Calls `visit` for each side that shoots in each game of `blocks`.
fn for_each_side(
    run: &RunAnalysis,
    blocks: &[RecordedBlock],
    mut visit: impl FnMut(GameSide, &GameRecord),
) -> Result<()> {
    let sides = Side::shooting_in(run.design().mode());
    for &RecordedBlock { row, block } in blocks {
        run.data.visit_games(row, &block, |number, game| {
            // A row that was kept from a smaller experiment may have recorded more.
            if number >= run.design().record.games() {
                return;
            }
            let position = run.design().size.locate(number);
            for &side in sides {
                visit(GameSide { row, position, side }, game);
            }
        })?;
    }
    Ok(())
}

fn with_key_columns<T>(run: &RunAnalysis, lines: Vec<T>, key: impl Fn(&T) -> &GameSide) -> FrameBuilder<T> {
    let mode = run.design().mode();
    FrameBuilder::new(lines)
        .position("row", |line| key(line).row)
        // An empty key would match nothing in a join, so a solo row counts as one match.
        .column("match", |line| key(line).position.match_number.unwrap_or(1))
        .column("game", |line| key(line).position.game_number)
        .text("side", |line| key(line).side.name(mode))
}

struct ShotLine {
    key: GameSide,
    number: u16,
    cell: Cell,
    shot: LoggedShot,
    phase: Phase,
}

fn shots(run: &RunAnalysis, blocks: &[RecordedBlock]) -> Result<DataFrame> {
    let mut lines = Vec::new();
    for_each_side(run, blocks, |key, game| {
        let rules = run.design().rules_of(key.row);
        for (number, shot) in (1..).zip(game.attempts[key.side as usize].log.entries()) {
            let phase = shot.phase(rules.fleet().len());
            lines.push(ShotLine { key, number, cell: rules.board.cell(shot.cell), shot, phase });
        }
    })?;

    // Looking a cell's name up is much faster than formatting it for each of millions of shots.
    let names_in_row = |row: u8| (0..MAX_SIDE as u8).map(|column| Cell::new(column, row).to_string()).collect();
    let names: Vec<Vec<String>> = (0..MAX_SIDE as u8).map(names_in_row).collect();

    with_key_columns(run, lines, |line| &line.key)
        .column("shot", |line| line.number)
        .text("cell", |line| &names[usize::from(line.cell.row())][usize::from(line.cell.column())])
        .text("result", |line| line.shot.result())
        .column("hunting", |line| line.shot.is_hunting())
        .column("sunk_length", |line| line.shot.sunk_length)
        .column("ship", |line| line.shot.ship.map(|index| index + 1))
        .text("phase", |line| line.phase.name())
        .column("volley", |line| line.shot.volley + 1)
        .build()
}

struct GameLine {
    key: GameSide,
    /// The layout that the side shot at.
    layout: Option<String>,
    own_layout: Option<String>,
    shots: u16,
    /// None in a solo game.
    won: Option<bool>,
    forfeited: bool,
    luck: Option<Luck>,
}

fn games(run: &RunAnalysis, blocks: &[RecordedBlock]) -> Result<DataFrame> {
    let mut lines = Vec::new();
    for_each_side(run, blocks, |key, game| {
        let shot_at_by = |side: Side| {
            let layout = &game.attempts[side as usize].target;
            (!layout.berths.is_empty()).then(|| layout.to_string())
        };
        let shots = match run.design().mode() {
            Mode::Solo => game.score(run.design().rules_of(key.row)),
            Mode::Match => game.attempts[key.side as usize].log.len(),
        };
        lines.push(GameLine {
            key,
            layout: shot_at_by(key.side),
            own_layout: shot_at_by(key.side.other()),
            shots: shots as u16,
            won: game.winner.map(|winner| winner == key.side),
            forfeited: game.forfeited.is_some(),
            luck: game.luck.filter(|_| run.design().adjust),
        });
    })?;

    with_key_columns(run, lines, |line| &line.key)
        .column("layout", |line| line.layout.clone())
        .column("shots", |line| line.shots)
        .column("won", |line| line.won)
        .column("own_layout", |line| line.own_layout.clone())
        .column("forfeited", |line| line.forfeited)
        .figure("luck", |line| Some(line.luck?.shots()))
        .column("moved_first", |line| {
            Some(TurnOrder::at(run.design(), line.key.row, line.key.position)?.first() == line.key.side)
        })
        .build()
}
