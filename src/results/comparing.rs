//! Comparing the rows of a group.

use std::borrow::Cow;

use super::{Group, GroupKind, RunAnalysis, Shooter, Winner};
use crate::experiment::{Varies, group_by};
use crate::game::Side;
use crate::game::Turns;
use crate::simulate::{Batches, ShotTally};
use crate::stats::{self, Adjustable, Difference, Estimate, Histogram, Reach, Samples, SoloGames};

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Counters<'a> {
    batches: &'a Batches,
    sides: &'a [ShotTally],
    illegal: Option<[u64; 2]>,
}

impl Counters<'_> {
    /// Whether they are equal, as far as both runs have counted.
    pub(super) fn agree_with(&self, other: &Self) -> bool {
        let has_same_illegal = self.illegal.zip(other.illegal).is_none_or(|(own, other)| own == other);
        self.batches == other.batches && self.sides == other.sides && has_same_illegal
    }
}

impl RunAnalysis {
    /// [`Self::estimate`], or the average that `row` stands for if `group` is over all opponents.
    pub fn estimate_in(&self, group: &Group, row: usize) -> Estimate {
        group
            .average(row)
            .map_or_else(|| self.estimate(row), |average| average.samples.estimate(self.alpha).preferred())
    }

    /// The counters of `row` that are equal for two rows only if all their games came out the same.
    pub fn counters(&self, row: usize) -> Counters<'_> {
        let tally = self.tally(row);
        Counters { batches: &tally.batches, sides: &tally.sides, illegal: self.illegal_answers(row) }
    }

    /// The rows of `group`, in sets whose games all came out the same. The best set is first.
    pub fn identical_sets(&self, group: &Group) -> Vec<Vec<usize>> {
        let counters =
            |&row: &usize| group.represented_rows(row).into_iter().map(|row| self.counters(row)).collect::<Vec<_>>();
        group_by(group.rows.iter().copied(), counters)
    }

    /// The mean or win rate of `row` minus that of `other`, both of `group`.
    pub fn difference(&self, group: &Group, row: usize, other: usize) -> Adjustable<Difference> {
        let samples = |row, other| self.samples_beside(group, row, other).expect("the rows of a group have games");
        samples(row, other).minus(&samples(other, row), group.alpha)
    }

    /// How far `row` is behind `other`, both of `group`. It is below 0 if `row` is ahead.
    pub fn gap(&self, group: &Group, row: usize, other: usize) -> Estimate {
        self.difference(group, other, row).preferred().estimate.scaled(group.varies.sign(self.design().mode()))
    }

    /// How many times as many games would halve the interval of [`Self::gap`].
    pub fn growth_to_halve_gap(&self, group: &Group, row: usize, other: usize) -> Option<f64> {
        let noise = |row, other| Some(self.samples_beside(group, row, other)?.without_unseen());
        let noise = noise(row, other)?.minus(&noise(other, row)?, group.alpha).preferred().estimate;
        let reach = Reach::of(self.gap(group, row, other), Some(noise).filter(|_| !self.design().is_match()))?;
        Some(reach.growth_to(reach.whole / 2.0))
    }

    /// Which of two rows of `group` is the better.
    pub fn winner(&self, group: &Group, first: usize, second: usize) -> Winner {
        Winner::by_lead(self.gap(group, second, first))
    }

    /// The share of the games of its match row that `shooter` wins. None if the row has no games.
    pub fn win_rate_of(&self, shooter: Shooter) -> Option<Estimate> {
        let win_rate = self.try_estimate(shooter.row)?;
        Some(if shooter.side == Side::Player { win_rate } else { win_rate.complement() })
    }

    /// Which side wins the matches of `row`. The player is the first.
    pub fn winner_of_matches(&self, row: usize) -> Winner {
        self.try_estimate(row).map_or(Winner::NotKnown, Winner::by_win_rate)
    }

    /// Whether `row` is known not to be the best of `group`: it has lost their race, or the best row beats it.
    pub fn is_beaten(&self, group: &Group, row: usize) -> bool {
        let has_lost_race = matches!(group.kind, GroupKind::Race) && self.stops.is_behind(row);
        has_lost_race || self.winner(group, group.best(), row) == Winner::First
    }

    /// The row of `group` that is known to be better than every other, if there is one.
    pub fn known_best(&self, group: &Group) -> Option<usize> {
        group.rows[1..].iter().all(|&row| self.is_beaten(group, row)).then(|| group.best())
    }

    /// The games by which `row` is compared with `other`. In a race they are those that `other` has played too.
    fn samples_beside<'a>(&'a self, group: &'a Group, row: usize, other: usize) -> Option<Cow<'a, Samples>> {
        if let Some(average) = group.average(row) {
            return Some(Cow::Borrowed(&average.samples));
        }

        let shared_units = self.tally(other).done.count();
        if matches!(group.kind, GroupKind::Race)
            && shared_units < self.tally(row).done.count()
            && let Some(subtotal) = self.data.rows[row].tally_at(shared_units)
        {
            return Samples::of_row(subtotal, self.design(), row).map(Cow::Owned);
        }
        self.samples(row).map(Cow::Borrowed)
    }

    /// How often a player with the attack or defence of `row` would beat one with that of `other`,
    /// both of `group`. None unless they are single solo rows under the same rules.
    pub fn head_to_head(&self, group: &Group, row: usize, other: usize) -> Option<Estimate> {
        let rules = self.design().rules_of(row);
        // The turns are then the volleys with no hit, which a game's length does not give.
        if rules.has_salvo() && rules.turns == Turns::AgainOnHit {
            return None;
        }
        let own = self.solo_games(row).filter(|_| group.average(row).is_none())?;
        let other = self.solo_games(other)?;
        match group.varies {
            Varies::Attack => Some(stats::solo_win_rate(own, other, self.alpha)),
            // A defence wins when the game against the other defence is the shorter one.
            Varies::Defence => Some(stats::solo_win_rate(other, own, self.alpha)),
            Varies::Player | Varies::Rules => None,
        }
    }

    fn solo_games(&self, row: usize) -> Option<SoloGames<'_>> {
        let lengths = Histogram::new(&self.tally(row).game_lengths)?;
        Some(SoloGames { lengths, sample: &self.samples(row)?.plain })
    }
}
