//! The first paragraph of an explanation, which names the main flaw.

use super::{name, per_game};
use crate::export::numbers::chance;
use crate::game::{Phase, Role};
use crate::results::Explanation;
use crate::review::{Flaw, Impossible, ShotTotals};

/// Fewer judged games than this show no habit.
const MIN_GAMES: u64 = 10;

pub(super) fn headline(explanation: &Explanation) -> String {
    let Explanation { run, shooter, totals, .. } = explanation;
    let name = name(run, *shooter);
    if totals.games < MIN_GAMES {
        return format!("{name} has too few recorded games to name a flaw.");
    }

    let mut flaws = totals.flaws();
    if may_know_better_odds(explanation) {
        flaws.retain(|flaw| !matches!(flaw, Flaw::UnlikelyCells(_)));
    }
    let mut clauses = flaws.into_iter().map(|flaw| describe(flaw, totals));
    match (clauses.next(), clauses.next()) {
        (Some(first), Some(second)) => format!("The main flaw of {name}: it {first}. Next, it {second}."),
        (Some(first), None) => format!("The main flaw of {name}: it {first}."),
        (None, _) => {
            let phase = costliest_phase(explanation).map(|phase| format!(", but it loses most {}", phase.activity()));
            format!("The single shots of {name} show no clear flaw{}.", phase.unwrap_or_default())
        }
    }
}

/// Whether the shooter may have learned where a defence that is not uniform puts its ships.
fn may_know_better_odds(explanation: &Explanation) -> bool {
    explanation.run.design().rows[explanation.shooter.row].remembers && !faces_uniform(explanation)
}

pub(super) fn faces_uniform(explanation: &Explanation) -> bool {
    let Explanation { run, shooter, .. } = explanation;
    let defender = run.design().rows[shooter.row].lineup_with(shooter.side.other());
    run.design().variant(defender, Role::Defence).is_uniform()
}

/// The phase in which a solo row that is known to be behind is known to lose the most.
fn costliest_phase(explanation: &Explanation) -> Option<Phase> {
    let comparison = explanation.comparison.as_ref()?;
    comparison.extra_shots.filter(|extra| extra.is_above(0.0))?;
    let losses = Phase::ALL.into_iter().zip(comparison.extra_misses?).filter(|(_, extra)| extra.is_above(0.0));
    losses.max_by(|(_, a), (_, b)| a.value.total_cmp(&b.value)).map(|(phase, _)| phase)
}

/// What the shooter does, as the rest of a sentence that starts with "it".
fn describe(flaw: Flaw, totals: &ShotTotals) -> String {
    match flaw {
        Flaw::ImpossibleShots => {
            let commonest = Impossible::ALL.into_iter().max_by_key(|&kind| totals.impossible[kind as usize]);
            format!(
                "fires {} shots a game that cannot hit, most often {}",
                per_game(totals.impossible.iter().sum(), totals.games),
                commonest.map_or("", place_of)
            )
        }
        Flaw::LeavingWoundedShips => {
            let shots = per_game(totals.left_wounded_ship, totals.games);
            format!("leaves wounded ships, and fires {shots} shots a game elsewhere while one is afloat")
        }
        Flaw::UnlikelyCells(phase) => {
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
