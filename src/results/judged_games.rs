//! Judging recorded games on all threads, each side of a game only once.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::GameOf;
use super::decisions::Candidate;
use crate::error::Result;
use crate::game::Attempt;
use crate::halt::Halt;
use crate::review::{Judge, ShotTotals};
use crate::strategy::Effort;
use crate::sync::lock;

/// What is kept of one side's shots.
#[derive(Clone)]
pub(super) struct JudgedGame {
    pub totals: ShotTotals,
    pub candidates: Vec<Candidate>,
}

/// The games of a run that have been judged. The same shots show one player's aim and the other's placement.
#[derive(Default)]
pub(crate) struct JudgedGames(Mutex<HashMap<GameOf, JudgedGame>>);

impl JudgedGames {
    pub(super) fn judge(&self, judge: &Judge, games: &[(GameOf, &Attempt)], halt: &Halt) -> Result<Vec<JudgedGame>> {
        let judged = games.par_iter().map_with(judge.clone(), |judge, &(game, attempt)| {
            halt.check()?;
            if let Some(judged) = lock(&self.0).get(&game) {
                return Ok(judged.clone());
            }
            let shots = judge.game(&attempt.target, &attempt.log, Effort::Quick);
            let judged =
                JudgedGame { totals: ShotTotals::of_game(&shots), candidates: Candidate::of_game(game, &shots) };
            lock(&self.0).insert(game, judged.clone());
            Ok(judged)
        });
        judged.collect()
    }
}
