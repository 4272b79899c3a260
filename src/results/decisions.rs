//! The worst shots of some judged games, each of another kind.

use std::cmp::Ordering;

use itertools::Itertools;

use super::GameOf;
use crate::experiment::group_by;
use crate::game::{Attempt, CellIndex, ShotLog};
use crate::review::{Judge, JudgedShot, Mistake};
use crate::strategy::Effort;

const WORST_DECISIONS: usize = 5;
/// How many shots of one kind are judged again, until one is confirmed.
const TRIES: usize = 3;

/// One shot of a recorded game.
pub(crate) struct PoorShot {
    pub game: GameOf,
    /// The shot's number in the game, from 0.
    pub index: usize,
    /// The game as it stood before the shot's volley, and the cells of that volley.
    pub before: ShotLog,
    pub volley: Vec<CellIndex>,
    pub shot: JudgedShot,
    pub mistake: Mistake,
}

/// A shot that looked poor when it was judged quickly.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    game: GameOf,
    index: usize,
    mistake: Mistake,
    badness: Badness,
}

/// The share of the best chance that a shot gave up, and then, to break ties, that best chance.
type Badness = (f64, f64);

fn badness(shot: &JudgedShot) -> Badness {
    (shot.shortfall(), shot.best_chance)
}

fn worse_first(a: Badness, b: Badness) -> Ordering {
    b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))
}

impl Candidate {
    /// The worst of each kind among the `shots` of one `game`.
    pub fn of_game(game: GameOf, shots: &[JudgedShot]) -> Vec<Self> {
        let candidate = |(index, shot): (usize, &JudgedShot)| {
            Some(Self { game, index, mistake: shot.mistake()?, badness: badness(shot) })
        };
        let candidates = shots.iter().enumerate().filter_map(candidate);
        candidates.sorted_by(|a, b| worse_first(a.badness, b.badness)).unique_by(|shot| shot.mistake).collect()
    }

    /// None if it is no such mistake after all.
    fn confirmed(&self, judge: &mut Judge, games: &[(GameOf, &Attempt)], effort: Effort) -> Option<PoorShot> {
        let Attempt { target, log } = games.iter().find(|(game, _)| *game == self.game)?.1;
        let shot = judge.shots(target, log, self.index..self.index + 1, effort).pop()?;
        let volley = log.volley_of(self.index);
        let mut before = (**log).clone();
        before.truncate(volley.start);
        let volley = log.shots()[volley].into();
        let holds = shot.has_odds() && shot.mistake() == Some(self.mistake);
        holds.then_some(PoorShot { game: self.game, index: self.index, before, volley, shot, mistake: self.mistake })
    }
}

/// The worst of each kind of mistake in `games`, the worst kind first. Each is judged again with more `effort`.
pub(super) fn worst_decisions(
    judge: &mut Judge,
    games: &[(GameOf, &Attempt)],
    mut candidates: Vec<Candidate>,
    effort: Effort,
) -> Vec<PoorShot> {
    candidates.sort_by(|a, b| worse_first(a.badness, b.badness));
    let mut decisions: Vec<PoorShot> = Vec::new();
    for mut kind in group_by(candidates, |candidate| candidate.mistake) {
        // One bad position leads to several kinds, so a game that is not yet shown comes first.
        kind.sort_by_key(|candidate| decisions.iter().any(|shown| shown.game == candidate.game));
        decisions.extend(kind.iter().take(TRIES).find_map(|candidate| candidate.confirmed(judge, games, effort)));
        if decisions.len() == WORST_DECISIONS {
            break;
        }
    }
    decisions.sort_by(|a, b| worse_first(badness(&a.shot), badness(&b.shot)));
    decisions
}
