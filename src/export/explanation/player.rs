//! One player over all its opponents: what `explain --player` prints, and its page shows.

use itertools::Itertools;

use super::{GameBlock, MapBlock, TextBlock, decisions, flaws, shots};
use crate::export::numbers::{chance, fixed, plus_minus};
use crate::export::standings::matches_won;
use crate::export::timings::about_timing;
use crate::export::verdict::sample_size::SampleSize;
use crate::export::verdict::{Reader, about_disqualification};
use crate::export::{PlayerPages, TextTable};
use crate::results::{CellFigures, Ending, Judgement, PlayerReview, RivalResult, RunAnalysis, Shooter, Totals, Winner};
use crate::words::{count_of, with_commas};

/// The `reviews` of one player, each under its set of rules.
pub(crate) fn blocks(
    run: &RunAnalysis,
    reviews: &[PlayerReview],
    pages: &PlayerPages,
    reader: Reader,
) -> Vec<TextBlock> {
    let mut blocks = Vec::new();
    for review in reviews {
        let name = run.design().player_name(review.player);
        let rules = run.with_rules(review.rules);
        let heading = |text: &str| TextBlock::Heading(format!("{text}{rules}"));
        let Some(judgement) = &review.judgement else {
            let reason = review.disqualification.map(|entry| about_disqualification(run, entry, reader));
            blocks.push(TextBlock::Paragraph(reason.unwrap_or(format!("{name} has no games{rules}."))));
            continue;
        };

        blocks.push(TextBlock::Paragraph(about_result(&name, &rules, review, &judgement.totals)));
        blocks.push(TextBlock::Paragraph(flaws::headline(&name, judgement, None)));
        blocks.extend([heading("Against each rival"), TextBlock::Table(rivals(run, review, pages))]);
        blocks.push(heading("Games to watch"));
        blocks.extend(games(run, review));
        blocks.extend([heading("Where it hid and where it fired"), maps(run, judgement)]);
        blocks.extend([heading("Time"), TextBlock::Paragraph(about_time(run, &name, judgement))]);
        blocks.push(heading("Its shots"));
        blocks.extend(shots::blocks(run, judgement));
        blocks.extend(decisions::blocks(run, judgement));
    }
    blocks
}

fn about_result(name: &str, rules: &str, review: &PlayerReview, totals: &Totals) -> String {
    let wins = format!(
        "won {} of its {}, and {} of {}",
        chance(totals.win_rate().unwrap_or_default()),
        count_of(totals.games, "game"),
        with_commas(totals.matches_won),
        count_of(totals.matches, "match"),
    );
    let Some((league, place)) = review.place else { return format!("{name} {wins}{rules}.") };

    let standing = &league.standings[place];
    let rough = if standing.rating.is_rough { "roughly " } else { "" };
    let players = league.standings.len();
    let elo = standing.rating.elo;
    let elo = if elo.interval.is_some() { plus_minus(elo) } else { fixed(elo.value, 0) };
    format!("{name} has rank {} of {players}{rules}, with {rough}{elo} Elo. It {wins}.", standing.rank)
}

fn rivals(run: &RunAnalysis, review: &PlayerReview, pages: &PlayerPages) -> TextTable {
    let mut table = TextTable::of(&review.rivals);
    if review.place.is_some() {
        table = table.number("rank", |result| Some(result.rank?.to_string()));
    }
    let outcome = |result: &&RivalResult| match result.winner {
        Winner::First => "wins".into(),
        Winner::Second => "loses".into(),
        Winner::NotKnown => "undecided".into(),
    };
    table = table
        .text("rival", |result| run.design().player_name(result.rival))
        .linked(|result| pages.file_name(result.rival))
        .text("result", outcome)
        .number("games won", |result| Some(chance(result.win_rate.value)))
        .number("95% interval", |result| {
            result.win_rate.interval.map(|_| result.win_rate.ends().map(chance).join(" to "))
        })
        .number("matches won", |result| {
            Some(matches_won(&Totals::of(run, [(result.shooter.row, result.shooter.side)])))
        });

    let forfeits = |Shooter { row, side }| Some(with_commas(run.tally(row).forfeits_by(side).count()));
    let rows = || review.rivals.iter().map(|result| result.shooter.row);
    if rows().any(|row| !run.tally(row).forfeits.is_empty()) {
        table = table
            .number("it forfeited", |result| forfeits(result.shooter))
            .number("the rival forfeited", |result| forfeits(result.shooter.rival()));
    }
    let too_few = SampleSize::too_small_in(run, rows());
    let note = too_few.map(|size| format!("{} to be sure of deciding even a one-sided pair.", size.too_few()));
    table.build().with_notes(note.as_slice())
}

/// A win and a loss, and a forfeit of its own if it has one.
fn games(run: &RunAnalysis, review: &PlayerReview) -> Vec<TextBlock> {
    let block = |ending: Ending, kind: &str| {
        let game = review.games[ending as usize]?;
        let rival = run.design().name(game.shooter.row, game.shooter.side.other());
        let position = run.design().size.locate(game.number);
        Some(TextBlock::Game(GameBlock { title: format!("{kind} {rival}: {position}"), game, position }))
    };
    let none = |kind: &str| TextBlock::Paragraph(format!("No {kind} was recorded."));

    let win = block(Ending::Win, "A win against").or_else(|| block(Ending::WinByForfeit, "A win by the forfeit of"));
    let mut blocks = vec![win.unwrap_or_else(|| none("win"))];
    blocks.extend(block(Ending::Loss, "A loss to"));
    blocks.extend(block(Ending::Forfeit, "A game that it forfeited to"));
    if blocks.len() == 1 {
        blocks.push(none("loss"));
    }
    blocks
}

fn maps(run: &RunAnalysis, judgement: &Judgement) -> TextBlock {
    let board = run.design().rules_of(judgement.shooters[0].row).board;
    let rivals = judgement.shooters.iter().map(|shooter| shooter.rival()).collect_vec();
    let hid = CellFigures::new(run, &rivals).occupied_rates();
    let fired = CellFigures::new(run, &judgement.shooters).shot_rates();
    TextBlock::Maps(vec![
        MapBlock::new("Its layouts with a ship on the cell (%)", board, &hid),
        MapBlock::new("Its games in which it fired at the cell (%)", board, &fired),
    ])
}

fn about_time(run: &RunAnalysis, name: &str, judgement: &Judgement) -> String {
    let is_timed = |&&Shooter { row, side }: &&Shooter| run.tally(row).may_blunder[side as usize];
    let sides = judgement.shooters.iter().filter(is_timed).map(|shooter| (shooter.row, shooter.side)).collect_vec();
    match run.timing(&sides) {
        Some(timing) => about_timing(name, &timing) + ".",
        None => format!("{name} was not timed."),
    }
}
