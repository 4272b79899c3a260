//! The paragraph of an explanation that names the flaws, the main one first.

use super::per_game;
use crate::export::numbers::chance;
use crate::export::standings::forfeits_by_reason;
use crate::game::Phase;
use crate::results::{Flaw, Judgement, MIN_JUDGED_GAMES};
use crate::review::{Impossible, ShotFlaw, ShotTotals};
use crate::words::{count_of, with_commas};

/// The `costliest_phase` is named if there is no flaw.
pub(super) fn headline(name: &str, judgement: &Judgement, costliest_phase: Option<Phase>) -> String {
    let mut clauses = judgement.flaws.iter().map(|flaw| describe(flaw, judgement));
    let Some(first) = clauses.next() else {
        if judgement.shots.games < MIN_JUDGED_GAMES {
            return format!("{name} has too few recorded games to name a flaw.");
        }
        let phase = costliest_phase.map(|phase| format!(", but it loses most {}", phase.activity()));
        return format!("The single shots of {name} show no clear flaw{}.", phase.unwrap_or_default());
    };

    let mut text = format!("The main flaw of {name}: it {first}.");
    text.extend(clauses.next().map(|clause| format!(" Next, it {clause}.")));
    text.extend(clauses.map(|clause| format!(" It also {clause}.")));
    text
}

/// What the player does, as the rest of a sentence that starts with "it".
fn describe(flaw: &Flaw, Judgement { totals, shots, .. }: &Judgement) -> String {
    let games = count_of(totals.games, "game");
    match flaw {
        Flaw::Forfeits => {
            format!("forfeits {} of {games} ({})", with_commas(totals.forfeit_count()), forfeits_by_reason(totals))
        }
        Flaw::EasyLayouts => {
            "places its ships badly, so that its rivals sink them sooner than randomly placed ones".into()
        }
        Flaw::RepeatedLayout { layout, share } => format!(
            "uses the layout {layout} in {} of its games, which a rival that learns can exploit",
            chance(*share)
        ),
        Flaw::Shots(flaw) => describe_shots(*flaw, shots),
        Flaw::IllegalAnswers(answers) => {
            format!("gives {} in {games}, and has to be asked again", count_of(*answers, "illegal answer"))
        }
    }
}

fn describe_shots(flaw: ShotFlaw, totals: &ShotTotals) -> String {
    match flaw {
        ShotFlaw::ImpossibleShots => {
            let commonest = Impossible::ALL.into_iter().max_by_key(|&kind| totals.impossible[kind as usize]);
            format!(
                "fires {} shots a game that cannot hit, most often {}",
                per_game(totals.impossible.iter().sum(), totals.games),
                commonest.map_or("", place_of)
            )
        }
        ShotFlaw::LeavingWoundedShips => {
            let shots = per_game(totals.left_wounded_ship, totals.games);
            format!("leaves wounded ships, and fires {shots} shots a game elsewhere while one is afloat")
        }
        ShotFlaw::UnlikelyCells(phase) => {
            let [own, best] = totals.phases[phase as usize].mean_chances().unwrap_or_default().map(chance);
            format!(
                "picks unlikely cells when {}, with a mean chance of {own} where the best had {best}",
                phase.activity()
            )
        }
    }
}

pub(in crate::export) fn place_of(kind: Impossible) -> &'static str {
    match kind {
        Impossible::NoRoom => "where no ship afloat fits",
        Impossible::BesideWreck => "beside a wreck, where ships may not touch",
        Impossible::RuledOut => "where a ship would contradict the earlier shots",
    }
}
