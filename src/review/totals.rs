//! Adding up judged shots, and ranking the flaws that they show.

use super::surplus::Surplus;
use super::{JudgedShot, Mistake};
use crate::game::Phase;
use crate::stats::Estimate;

/// A flaw is named only if the shots that it cost are more than this share of all shots.
const MIN_FLAW_SHARE: f64 = 0.004;

/// No hit counts as saving more shots than this, so that one lucky shot cannot decide a sum.
const MAX_SHOTS_PER_HIT: f64 = 10.0;

/// A habit that costs an attack shots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShotFlaw {
    ImpossibleShots,
    LeavingWoundedShips,
    /// Firing at cells that are much less likely than the best.
    UnlikelyCells(Phase),
}

impl ShotFlaw {
    const ALL: [Self; 5] = [
        Self::ImpossibleShots,
        Self::LeavingWoundedShips,
        Self::UnlikelyCells(Phase::Hunt),
        Self::UnlikelyCells(Phase::LastHunt),
        Self::UnlikelyCells(Phase::Sink),
    ];

    /// The one flaw that `shot` counts towards.
    fn of(shot: &JudgedShot) -> Self {
        match shot.mistake() {
            Some(Mistake::LeavesWoundedShip) => Self::LeavingWoundedShips,
            Some(Mistake::Impossible(_)) => Self::ImpossibleShots,
            _ => Self::UnlikelyCells(shot.phase),
        }
    }

    fn index(self) -> usize {
        match self {
            Self::ImpossibleShots => 0,
            Self::LeavingWoundedShips => 1,
            Self::UnlikelyCells(phase) => 2 + phase as usize,
        }
    }

    /// About how many shots it cost to fire `shot`, which counts towards this flaw. It serves only to rank the flaws.
    ///
    /// A hunting shot that misses still narrows the search, so it counts by half. An attack that plans ahead gives up
    /// some of the best chance on purpose, and most so early in the game, so that much is free.
    fn weight(self, shot: &JudgedShot) -> f64 {
        let free = match self {
            Self::ImpossibleShots | Self::LeavingWoundedShips => 0.0,
            Self::UnlikelyCells(Phase::Hunt) => 0.2,
            Self::UnlikelyCells(Phase::LastHunt) => 0.1,
            Self::UnlikelyCells(Phase::Sink) => 0.05,
        };
        let slack = if matches!(self, Self::UnlikelyCells(_)) { shot.slack * (1.0 - free) } else { 0.0 };
        (shot.shortfall() - free - slack) * self.scale()
    }

    fn scale(self) -> f64 {
        if matches!(self, Self::UnlikelyCells(Phase::Hunt | Phase::LastHunt)) { 0.5 } else { 1.0 }
    }
}

/// The sums over the judged shots of some games.
#[derive(Debug, Clone, Default)]
pub(crate) struct ShotTotals {
    pub games: u64,
    /// The number of shots, indexed by the [`Accuracy`](crate::strategy::Accuracy) of their chances.
    pub by_accuracy: [u64; 3],
    /// Indexed by [`Impossible`](super::Impossible).
    pub impossible: [u64; 3],
    pub left_wounded_ship: u64,
    pub passed_certain_hit: u64,
    /// Indexed by [`Phase`].
    pub phases: [PhaseTotals; 3],
    /// The sums of [`ShotFlaw::weight`], by [`ShotFlaw::index`].
    flaw_weights: [f64; 5],
    /// For each of `flaw_weights`, how much less it would be if it went by the hits and not by their chances.
    flaw_surpluses: [Surplus; 5],
    saved_shots: Surplus,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PhaseTotals {
    pub shots: u64,
    /// The shots that have odds, over which the chances are summed.
    with_odds: u64,
    chance: f64,
    best_chance: f64,
}

impl PhaseTotals {
    /// The mean chance of the shots that have odds, and the mean of the best chances that they had.
    pub fn mean_chances(self) -> Option<[f64; 2]> {
        (self.with_odds > 0).then(|| [self.chance, self.best_chance].map(|sum| sum / self.with_odds as f64))
    }
}

impl ShotTotals {
    pub fn of_game(shots: &[JudgedShot]) -> Self {
        let mut totals = Self { games: 1, ..Self::default() };
        for shot in shots {
            totals.by_accuracy[shot.chances.accuracy as usize] += 1;
            totals.left_wounded_ship += u64::from(shot.leaves_wounded_ship);
            totals.passed_certain_hit += u64::from(shot.passes_certain_hit());
            if let Some(kind) = shot.impossible {
                totals.impossible[kind as usize] += 1;
            }

            let phase = &mut totals.phases[shot.phase as usize];
            phase.shots += 1;
            if shot.has_odds() {
                phase.with_odds += 1;
                phase.chance += shot.chance();
                phase.best_chance += shot.best_chance;
                totals.saved_shots.add(Surplus::of(shot, shot.chance().recip().min(MAX_SHOTS_PER_HIT)));
            }

            let flaw = ShotFlaw::of(shot);
            let had_a_choice = shot.best_chance > 0.0;
            if had_a_choice && (shot.has_odds() || !matches!(flaw, ShotFlaw::UnlikelyCells(_))) {
                totals.flaw_weights[flaw.index()] += flaw.weight(shot);
                totals.flaw_surpluses[flaw.index()].add(Surplus::of(shot, flaw.scale() / shot.best_chance));
            }
        }
        totals
    }

    /// Adding in the order of the `games` makes the sums the same on any threads.
    pub fn sum<'a>(games: impl Iterator<Item = &'a Self>) -> Self {
        let mut totals = Self::default();
        games.for_each(|game| totals.add(game));
        totals
    }

    fn add(&mut self, other: &Self) {
        self.games += other.games;
        for (count, other) in self.by_accuracy.iter_mut().zip(other.by_accuracy) {
            *count += other;
        }
        self.left_wounded_ship += other.left_wounded_ship;
        self.passed_certain_hit += other.passed_certain_hit;
        for (count, other) in self.impossible.iter_mut().zip(other.impossible) {
            *count += other;
        }
        for (phase, other) in self.phases.iter_mut().zip(other.phases) {
            phase.shots += other.shots;
            phase.with_odds += other.with_odds;
            phase.chance += other.chance;
            phase.best_chance += other.best_chance;
        }
        for (weight, other) in self.flaw_weights.iter_mut().zip(other.flaw_weights) {
            *weight += other;
        }
        for (surplus, other) in self.flaw_surpluses.iter_mut().zip(other.flaw_surpluses) {
            surplus.add(other);
        }
        self.saved_shots.add(other.saved_shots);
    }

    pub fn shots(&self) -> u64 {
        self.phases.iter().map(|phase| phase.shots).sum()
    }

    /// The shots a game that the shooter saved by hitting more often than its chances said.
    ///
    /// A hit at chance `p` is worth the `1 / p` shots that it takes on average. The sum may be only half the truth, so it
    /// ranks flaws and is not shown.
    pub fn saved_shots(&self) -> Estimate {
        self.saved_shots.estimate().scaled(1.0 / self.games.max(1) as f64)
    }

    /// The flaws that are large enough to name, the largest first, each with its rough cost in shots a game.
    ///
    /// A shooter that `may_know_better` odds is given the benefit of the doubt, as far as its hits bear that out.
    pub fn flaws(&self, may_know_better: bool) -> Vec<(ShotFlaw, f64)> {
        let excuse = |flaw: ShotFlaw| {
            let [_, most] = self.flaw_surpluses[flaw.index()].estimate().ends();
            if may_know_better { most.max(0.0) } else { 0.0 }
        };
        let mut flaws: Vec<_> = ShotFlaw::ALL.map(|flaw| (flaw, self.flaw_weights[flaw.index()])).into();
        flaws.retain(|&(flaw, weight)| weight - excuse(flaw) > MIN_FLAW_SHARE * self.shots() as f64);
        flaws.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        flaws.into_iter().map(|(flaw, weight)| (flaw, weight / self.games as f64)).collect()
    }
}
