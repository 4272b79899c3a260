//! Finding one game of a stored run: among the recorded ones, or by playing it again.

use itertools::Itertools;

use super::row_choice::{RowChoice, to_index};
use super::{Event, Home, Options};
use crate::bot::{Program, checksums, read_files};
use crate::error::{Error, Result};
use crate::experiment::{Design, Plan, RowBuilder, Variant};
use crate::export::Replay;
use crate::game::{Attempt, Mode, Role, Side};
use crate::input::visible;
use crate::kernel::Backend;
use crate::luck::{Luck, Meter};
use crate::results::Shooter;
use crate::simulate::{Extremes, GameRecord, Simulator, reference_fit};
use crate::store::{Change, Condition, RunData};
use crate::strategy::{Catalogue, RuntimeOptions};

/// The game that [`Results::replay`](super::Results::replay) is to show. Its numbers count from 1.
#[derive(Debug, Clone, Copy)]
pub struct ReplayRequest<'a> {
    /// The row that played it.
    pub row: RowChoice<'a>,
    /// The number of a row whose game on the same layout is shown too.
    pub against: Option<u64>,
    /// Which of the row's games it is.
    pub game: GameChoice,
    /// Whether to play it again even if it was recorded. Only then is an outside bot started.
    pub again: bool,
}

/// One game of a row.
#[derive(Debug, Clone, Copy)]
pub enum GameChoice {
    /// By its number.
    Numbered {
        /// In a match experiment, the default is the first match.
        match_number: Option<u64>,
        /// Within its match, if it has one.
        game: u64,
    },
    /// The attack's shortest game, or the player's clearest win.
    Best,
    /// The attack's longest game, or the player's clearest loss.
    Worst,
}

pub(crate) fn replay(
    data: &RunData,
    home: &Home,
    request: &ReplayRequest,
    catalogue: &Catalogue,
    options: &Options,
) -> Result<Replay> {
    let design = data.design();
    let (Shooter { row, side }, other) = request.row.find(design, request.against)?;
    let number = game_number(data, row, side, request.game)?;

    let mut bots = Vec::new();
    if request.again {
        bots = data.manifest.bots_in(&[row, other.unwrap_or(row)])?;
    }
    let runtime = options.runtime(&bots)?;
    let replay_of = |row| replay_row(&Stored { data, home, catalogue }, row, number, request.again, &runtime, options);
    let mut replay = replay_of(row)?;
    if let Some(other) = other {
        let against = replay_of(other)?;
        let has_same_board = design.rules_of(row).board == design.rules_of(other).board;
        if !has_same_board || replay.target(side) != against.target(Side::Player) {
            let position = design.size.locate(number);
            return Err(Error::input(format!(
                "rows {} and {} fire at different layouts in {position}",
                row + 1,
                other + 1
            ))
            .help("rows share their layouts if they meet the same defence on the same board, and it does not learn"));
        }
        replay.set_against(against);
    }
    Ok(replay)
}

/// A run, with what it takes to prepare its strategies again.
struct Stored<'a> {
    data: &'a RunData,
    home: &'a Home,
    catalogue: &'a Catalogue,
}

fn replay_row(
    stored @ &Stored { data, catalogue, .. }: &Stored,
    row: usize,
    number: u64,
    again: bool,
    runtime: &RuntimeOptions,
    options: &Options,
) -> Result<Replay> {
    let design = data.design();
    if !data.tally(row).done.contains(number / design.size.games_per_unit()) {
        return Err(not_played(row));
    }

    let show = |mut game: GameRecord, evidence| {
        if game.luck.is_none() {
            game.luck = measure_luck(stored, row, number, &game)?;
        }
        Ok(Replay::new(design, row, number, game, evidence))
    };

    let recorded = data.recorded_game(row, number)?;
    if let Some(game) = recorded.as_ref().filter(|_| !again) {
        let evidence = data.tally(row).forfeit_in(number).map(|forfeited| forfeited.forfeit.detail.clone());
        return show(game.clone(), evidence);
    }

    // The folder may be someone else's, and its run.json can name any program.
    let bots = data.manifest.bots_in(&[row])?;
    let commands = bots.iter().map(|bot| describe(bot, options)).join(" and ");
    if !commands.is_empty() {
        if !again {
            return Err(Error::input("that game was not recorded, and playing it again starts outside programs")
                .help(format!("if you trust the folder, add --again; that runs {commands}")));
        }
        options.emit(Event::Note(&format!("running {commands}")));
    }

    let (revised, changes_to_bots): (Vec<_>, Vec<_>) = changes_since_run(data, row, &bots, catalogue, runtime)
        .into_iter()
        .partition(|change| change.condition == Condition::Revision);
    if let Some(Change { clause, .. }) = revised.first() {
        let version = &data.manifest.program_version;
        return Err(Error::input(format!("that game cannot be played again: {clause}"))
            .help(format!("only recorded games can be shown; seatrial {version} plays the others")));
    }
    let plan = plan_of_row(stored, row, &bots)?;
    let play = || Simulator::new(&plan.rows[0], runtime, None).replay(number);
    let (game, evidence) = play()?;

    let mut doubts: Vec<String> = changes_to_bots.into_iter().map(|change| change.clause).collect();
    doubts.extend(match &recorded {
        Some(recorded) => (!recorded.has_same_moves(&game)).then(|| "it differs from the recorded one".into()),
        None => conflict_with_tally(data, row, number, &game),
    });
    // Little is kept of most games, but a bot that ignores its seed shows itself in a second play.
    let has_bot = design.variants_in(row).any(Variant::is_bot);
    if doubts.is_empty() && recorded.is_none() && has_bot && !play()?.0.has_same_moves(&game) {
        doubts.push("playing it twice gave two different games".into());
    }

    let mut replay = show(game, evidence)?;
    if !doubts.is_empty() {
        replay.add_doubts(&doubts.join("; "));
    }
    Ok(replay)
}

/// The command of `bot`, with its folder and its rights.
fn describe(bot: &Program, options: &Options) -> String {
    let rights = if bot.entry.is_some() { options.rights_of_entries() } else { "with your rights" };
    visible(&format!("`{}` in {} ({rights})", bot.command_line(), bot.folder.display()))
}

/// The luck of `game`, by the fit that measured game `number` of `row`. If none did, as in format 2, by the reference fit.
fn measure_luck(stored: &Stored, row: usize, number: u64, game: &GameRecord) -> Result<Option<Luck>> {
    let &Stored { data, home, catalogue } = stored;
    let Some(adjusted) = &data.tally(row).adjusted else { return Ok(None) };

    // Only the defence is prepared, since the attack may be a bot, or missing from this catalogue.
    let design = data.design();
    let rules = design.rules_of(row);
    let defence = design.variant(design.rows[row].player, Role::Defence);
    let mut builder = RowBuilder::new(catalogue, design.seed, home.inputs(data)?);
    let odds = builder.strategy(rules, Role::Defence, defence)?.factory.odds();

    let Attempt { target, log } = game.attempt(Side::Player);
    let Some(odds) = odds else { return Ok(None) };
    let mut meter = Meter::new(rules, odds, Backend::Portable);
    match adjusted.fits.iter().rfind(|fit| fit.first_game <= number) {
        Some(fit) => meter.set_fit(fit),
        None => meter.set_fit(&*reference_fit(rules, &RuntimeOptions::default())?),
    }
    Ok(meter.luck(&target.berths, log.shots()))
}

/// How `game` contradicts what the tally of `row` holds about game `number`, as a clause.
fn conflict_with_tally(data: &RunData, row: usize, number: u64, game: &GameRecord) -> Option<String> {
    let forfeited = data.tally(row).forfeit_in(number).map(|forfeited| forfeited.side);
    if forfeited != game.forfeited {
        return Some(format!("in the run it was {}forfeited", if forfeited.is_some() { "" } else { "not " }));
    }

    let Extremes { best, worst } = data.tally(row).extremes?;
    let merit = [best, worst].into_iter().find(|extreme| extreme.number == number)?.merit;
    let rules = data.design().rules_of(row);
    match data.design().mode() {
        Mode::Solo => (game.score(rules) as i32 != -merit).then(|| format!("in the run it took {} shots", -merit)),
        Mode::Match => (game.lead(rules) != merit).then(|| format!("in the run the player's lead in hits was {merit}")),
    }
}

/// How the strategies of `row` have changed since the run: in their revisions, or in the files of their bots.
fn changes_since_run(
    data: &RunData,
    row: usize,
    bots: &[Program],
    catalogue: &Catalogue,
    runtime: &RuntimeOptions,
) -> Vec<Change> {
    let mut now = data.manifest.clone();
    now.bot_files = checksums(bots, &read_files(bots), &runtime.bots);
    for (role, variants) in Role::BOTH.into_iter().zip([&mut now.experiment.attacks, &mut now.experiment.defences]) {
        for variant in variants.iter_mut().filter(|variant| !variant.outside) {
            variant.revision = catalogue.find(role, &variant.strategy).map_or(variant.revision, |entry| entry.revision);
        }
    }
    now.identities()(row).changes_from(&data.manifest.identities()(row))
}

/// The game's position in `row`, from 0, counted on through the matches. Best and worst are those of `side`.
fn game_number(data: &RunData, row: usize, side: Side, choice: GameChoice) -> Result<u64> {
    let size = data.design().size;
    let extremes = || data.tally(row).extremes.ok_or_else(|| not_played(row));
    match (choice, side) {
        (GameChoice::Numbered { match_number: Some(_), .. }, _) if size.matches.is_none() => {
            Err(Error::input("this is a solo run, so it has no matches").help("leave out --match"))
        }
        (GameChoice::Numbered { match_number, game }, _) => {
            let match_index = to_index("match", "match", match_number.unwrap_or(1), size.matches.unwrap_or(1))?;
            Ok(match_index * size.games + to_index("game", "game", game, size.games)?)
        }
        (GameChoice::Best, Side::Player) | (GameChoice::Worst, Side::Opponent) => Ok(extremes()?.best.number),
        (GameChoice::Worst, Side::Player) | (GameChoice::Best, Side::Opponent) => Ok(extremes()?.worst.number),
    }
}

fn not_played(row: usize) -> Error {
    Error::input(format!("that game of row {} has not been played in this folder", row + 1))
        .help("the row or the run stopped before it, or this is only one shard")
}

/// A plan with `row` alone, so that only its strategies need to be prepared.
fn plan_of_row(&Stored { data, home, catalogue }: &Stored, row: usize, bots: &[Program]) -> Result<Plan> {
    let design = Design { rows: vec![data.design().rows[row]], ..data.design().clone() };
    if design.past_seats(0).is_none() {
        return Err(Error::input("that game cannot be played again: the run's shards were seated in two ways")
            .help("only recorded games can be shown; the shard that has it can play it again"));
    }
    Plan::restore(design, catalogue, bots, home.inputs(data)?)
}
