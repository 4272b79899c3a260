//! The races of a run: among the rows of a group, or among the players of a tournament.

use std::collections::HashMap;

use itertools::Itertools;

use super::interims::Interims;
use super::race::{Decision, Prospect, Race};
use super::sequential::{RaceResult, StopReason, Target};
use crate::experiment::{Design, group_by};
use crate::game::Side;
use crate::stats::Samples;

/// Who takes part in one race.
pub(super) struct Entrants {
    /// For each entrant, the rows over which its result is averaged, with its side in each.
    ///
    /// The player of a tournament with the best average has the highest rating too.
    sides: Vec<Vec<(usize, Side)>>,
    /// 1 if a higher result is better, and -1 if a lower one is.
    sign: f64,
}

impl Entrants {
    /// The entrants of each race of `design`, from the rows that `take_part`.
    pub fn all(design: &Design, take_part: impl Fn(usize) -> bool) -> Vec<Self> {
        let mut races = Vec::new();
        if let Some(varies) = design.raced_by() {
            for rows in design.groups(varies) {
                let sides = rows.into_iter().filter(|&row| take_part(row)).map(|row| vec![(row, Side::Player)]);
                races.push(Self { sides: sides.collect(), sign: varies.sign(design.mode()) });
            }
        } else if design.is_tournament {
            let rule_sets =
                group_by((0..design.rows.len()).filter(|&row| take_part(row)), |&row| design.rows[row].rules);
            // Two players have one row, which decides between them by itself.
            for rows in rule_sets.into_iter().filter(|rows| rows.len() > 1) {
                let sides = rows.into_iter().cartesian_product(Side::BOTH);
                races.push(Self { sides: group_by(sides, |&(row, side)| design.rows[row].lineup(side)), sign: 1.0 });
            }
        }
        races.retain(|race| race.sides.len() > 1);
        races
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.sides.iter().flatten().map(|&(row, _)| row)
    }
}

pub(super) struct GroupRace {
    entrants: Entrants,
    race: Race,
}

impl GroupRace {
    pub fn new(entrants: Entrants, interims: Interims, first_interim: u64, margin: f64) -> Self {
        Self { race: Race::new(entrants.sides.len(), interims, first_interim, entrants.sign, margin), entrants }
    }

    /// See [`Race::advance`]. `samples_at` gives the results of a row at a size.
    pub fn advance(&mut self, samples_at: impl Fn(usize, u64) -> Option<Samples>) {
        self.race.advance(|entrant, size| {
            let of_side = |&(row, side): &(usize, Side)| match side {
                Side::Player => samples_at(row, size),
                Side::Opponent => Some(samples_at(row, size)?.complement()),
            };
            match &self.entrants.sides[entrant][..] {
                [only] => of_side(only),
                sides => {
                    let samples: Vec<Samples> = sides.iter().map(of_side).collect::<Option<_>>()?;
                    Some(Samples::average(&Vec::from_iter(&samples)))
                }
            }
        });
    }

    /// The target of each row. A row of a tournament goes as far as either of its players does.
    pub fn targets(&self) -> HashMap<usize, Target> {
        let Race { entrants, leader, decision, .. } = &self.race;
        let mut targets = HashMap::new();
        for (index, (entrant, sides)) in entrants.iter().zip(&self.entrants.sides).enumerate() {
            let is_undecided = entrant.prospect == Prospect::Open || index == *leader;
            let stop = match decision {
                _ if entrant.prospect == Prospect::Behind && sides.len() == 1 => Some(StopReason::Behind),
                Some(Decision::OutOfGames) if is_undecided => Some(StopReason::Size),
                Some(_) => Some(StopReason::Decided),
                None => None,
            };
            for &(row, _) in sides {
                let target = targets.entry(row).or_insert(Target { units: 0, expected: 0, stop });
                target.units = target.units.max(entrant.interim);
                target.expected = target.expected.max(entrant.expected);
            }
        }
        targets
    }

    pub fn result(&self) -> RaceResult {
        let leader = self.entrants.sides[self.race.leader].iter().exactly_one().ok().map(|&(row, _)| row);
        RaceResult { leader, decision: self.race.decision }
    }
}
