//! Finding one game of a stored run: among the recorded ones, or by playing it again.

use std::path::Path;

use super::Options;
use crate::error::{Error, Result};
use crate::experiment::{Design, Plan};
use crate::export::Replay;
use crate::simulate::{Game, SIMULATION_VERSION, Simulator};
use crate::store::RunData;
use crate::strategy::Catalogue;
use crate::words::with_commas;

/// The game that a user asks for. Its numbers count from 1.
pub(crate) struct ReplayRequest<'a> {
    pub folder: &'a Path,
    pub row: u64,
    pub game: GameChoice,
    pub source: ReplaySource,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum GameChoice {
    Numbered { match_number: Option<u64>, game: u64 },
    Best,
    Worst,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ReplaySource {
    /// The record of the game if there is one, and else a new play of it.
    RecordIfAny,
    PlayAgain,
}

pub(crate) fn replay(request: &ReplayRequest, catalogue: &Catalogue, options: &Options) -> Result<Replay> {
    let data = RunData::open(request.folder)?;
    let design = data.design();
    let row = to_index("row", request.row, design.rows.len() as u64)? as usize;
    let number = game_number(&data, row, request.game)?;

    let recorded = match request.source {
        ReplaySource::RecordIfAny => recorded_game(&data, row, number)?,
        ReplaySource::PlayAgain => None,
    };
    if let Some(game) = recorded {
        let forfeited = data.tally(row).forfeits.iter().find(|forfeited| forfeited.number == number);
        let evidence = forfeited.map(|forfeited| forfeited.forfeit.detail.clone());
        return Ok(Replay::new(design, row, number, game, evidence));
    }

    let plan = plan_of_row(&data, row, request.folder, catalogue)?;
    let (game, evidence) = Simulator::new(&plan.rows[0], &options.runtime()?, None).replay(number)?;
    Ok(Replay::new(design, row, number, game, evidence))
}

/// `number` counted from 0, if it is among the `count` that there are. `flag` is how the user gave it.
fn to_index(flag: &str, number: u64, count: u64) -> Result<u64> {
    if (1..=count).contains(&number) {
        return Ok(number - 1);
    }
    Err(Error::input(format!("there is no {flag} {}", with_commas(number)))
        .help(format!("give --{flag} from 1 to {}", with_commas(count))))
}

/// The game's position in `row`, from 0, counted on through the matches.
fn game_number(data: &RunData, row: usize, choice: GameChoice) -> Result<u64> {
    let size = data.design().size;
    let tally = data.tally(row);
    let number = match choice {
        GameChoice::Numbered { match_number: Some(_), .. } if size.matches.is_none() => {
            return Err(Error::input("this is a solo run, so it has no matches").help("leave out --match"));
        }
        GameChoice::Numbered { match_number, game } => {
            let match_index = to_index("match", match_number.unwrap_or(1), size.matches.unwrap_or(1))?;
            Some(match_index * size.games + to_index("game", game, size.games)?)
        }
        GameChoice::Best => tally.extremes.map(|extremes| extremes.best.number),
        GameChoice::Worst => tally.extremes.map(|extremes| extremes.worst.number),
    };

    match number {
        Some(number) if tally.done.contains(number / size.games_per_unit()) => Ok(number),
        _ => Err(Error::input("that game has not been played in this folder")
            .help("the run stopped before it, or this is only one shard")),
    }
}

fn recorded_game(data: &RunData, row: usize, number: u64) -> Result<Option<Game>> {
    let mut blocks = data.rows[row].blocks.iter();
    let Some(block) = blocks.find(|block| (block.first..block.first + block.games).contains(&number)) else {
        return Ok(None);
    };

    let mut found = None;
    data.visit_games(row, block, |visited, game| {
        if visited == number {
            found = Some(game.clone());
        }
    })?;
    Ok(found)
}

/// A plan with `row` alone, so that only its strategies need to be prepared.
fn plan_of_row(data: &RunData, row: usize, folder: &Path, catalogue: &Catalogue) -> Result<Plan> {
    let manifest = &data.manifest;
    if manifest.simulation_version != SIMULATION_VERSION {
        let stored = manifest.simulation_version;
        let message = format!(
            "that game cannot be played again: the simulation version changed from {stored} to {SIMULATION_VERSION}"
        );
        let help = format!("only recorded games can be shown; seatrial {} plays the others", manifest.program_version);
        return Err(Error::input(message).help(help));
    }

    let design = Design { rows: vec![data.design().rows[row]], ..data.design().clone() };
    let bot_folder = match &manifest.bot_folder {
        Some(path) if path.is_dir() => path,
        _ => Path::new("."),
    };
    Plan::restore(design, catalogue, data.inputs(folder)?, bot_folder)
}
