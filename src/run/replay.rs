//! Finding one game of a stored run: among the recorded ones, or by playing it again.

use std::path::Path;

use super::Options;
use crate::error::{Error, Result};
use crate::experiment::{Design, Plan};
use crate::export::Replay;
use crate::input::with_commas;
use crate::simulate::{SIMULATION_VERSION, Simulator};
use crate::store::RunData;
use crate::strategy::Catalogue;

/// Which game of a row. Numbers count from 1.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Pick {
    Numbered { match_number: Option<u64>, game: u64 },
    Best,
    Worst,
}

/// `number` counted from 0, if it is among the `count` that there are.
fn index(what: &str, number: u64, count: u64) -> Result<u64> {
    number.checked_sub(1).filter(|&index| index < count).ok_or_else(|| {
        Error::input(format!("there is no {what} {}", with_commas(number)))
            .help(format!("give --{what} from 1 to {}", with_commas(count)))
    })
}

fn find(stored: &RunData, row: usize, pick: Pick) -> Result<u64> {
    let (size, tally) = (stored.design().size, stored.tally(row));
    let number = match pick {
        Pick::Numbered { match_number: Some(_), .. } if size.matches.is_none() => {
            return Err(Error::input("this is a solo run, so it has no matches").help("leave out --match"));
        }
        Pick::Numbered { match_number, game } => Some(
            index("match", match_number.unwrap_or(1), size.matches.unwrap_or(1))? * size.games
                + index("game", game, size.games)?,
        ),
        Pick::Best => tally.extremes.map(|extremes| extremes.best.number),
        Pick::Worst => tally.extremes.map(|extremes| extremes.worst.number),
    };
    number.filter(|number| tally.done.contains(number / size.games_per_unit())).ok_or_else(|| {
        Error::input("that game has not been played in this folder")
            .help("the run stopped before it, or this is only one shard")
    })
}

/// The game that `pick` names in the row numbered `row` from 1. With `again`, a recorded game too is played anew.
pub(crate) fn replay(
    folder: &Path,
    row: u64,
    pick: Pick,
    again: bool,
    catalogue: &Catalogue,
    options: &Options,
) -> Result<Replay> {
    let stored = RunData::open(folder)?;
    let (design, manifest) = (stored.design(), &stored.manifest);
    let row = index("row", row, design.rows.len() as u64)? as usize;
    let number = find(&stored, row, pick)?;
    let mut recorded = None;
    if let Some(block) =
        stored.rows[row].blocks.iter().find(|block| (block.first..block.first + block.games).contains(&number))
    {
        stored.visit(row, block, |visited, game| {
            recorded = recorded.take().or_else(|| (visited == number).then(|| game.clone()))
        })?;
    }
    let (game, evidence) = match recorded.filter(|_| !again) {
        Some(game) => (
            game,
            stored
                .tally(row)
                .forfeits
                .iter()
                .find(|game| game.number == number)
                .map(|game| game.forfeit.detail.clone()),
        ),
        None if manifest.simulation_version != SIMULATION_VERSION => {
            let versions =
                format!("the simulation version changed from {} to {SIMULATION_VERSION}", manifest.simulation_version);
            return Err(Error::input(format!("that game cannot be played again: {versions}")).help(format!(
                "only recorded games can be shown; seatrial {} plays the others",
                manifest.program_version
            )));
        }
        None => {
            let one_row = Design { rows: vec![design.rows[row]], ..design.clone() };
            let bot_folder = manifest.bot_folder.as_deref().filter(|path| path.is_dir()).unwrap_or(Path::new("."));
            let plan = Plan::restore(one_row, catalogue, stored.inputs(folder)?, bot_folder)?;
            Simulator::new(&plan.rows[0], &options.conditions()?, None).replay(number)?
        }
    };
    Ok(Replay::new(design, row, number, game, evidence))
}
