//! Adding up judged shots, and ranking the flaws that they show.

use super::JudgedShot;
use crate::game::Phase;
use crate::stats::Estimate;

/// A flaw is named only if the shots that it cost are more than this share of all shots.
const MIN_FLAW_SHARE: f64 = 0.004;

/// No hit counts as saving more shots than this, so that one lucky shot cannot decide a sum.
const MAX_SHOTS_PER_HIT: f64 = 10.0;
/// The standard errors on either side of the saved shots. A contest asks this of many players.
const Z_999: f64 = 3.3;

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

    /// The one flaw that `shot` counts towards. Leaving the last ship also makes a shot impossible, and is the cause.
    fn of(shot: &JudgedShot) -> Self {
        if shot.leaves_wounded_ship {
            Self::LeavingWoundedShips
        } else if shot.impossible.is_some() {
            Self::ImpossibleShots
        } else {
            Self::UnlikelyCells(shot.phase)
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
        match self {
            Self::ImpossibleShots | Self::LeavingWoundedShips => shot.shortfall(),
            Self::UnlikelyCells(Phase::Hunt) => (shot.shortfall() - 0.2) / 2.0,
            Self::UnlikelyCells(Phase::LastHunt) => (shot.shortfall() - 0.1) / 2.0,
            Self::UnlikelyCells(Phase::Sink) => shot.shortfall() - 0.05,
        }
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
    /// The sum behind [`Self::saved_shots`], and its variance against uniform layouts.
    saved: f64,
    saved_variance: f64,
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

                let chance = shot.chance();
                let shots_per_hit = chance.recip().min(MAX_SHOTS_PER_HIT);
                totals.saved += (f64::from(shot.is_hit) - chance) * shots_per_hit;
                totals.saved_variance += chance * (1.0 - chance) * shots_per_hit.powi(2);
            }

            let flaw = ShotFlaw::of(shot);
            if shot.has_odds() || !matches!(flaw, ShotFlaw::UnlikelyCells(_)) {
                totals.flaw_weights[flaw.index()] += flaw.weight(shot);
            }
        }
        totals
    }

    /// Adding in the order of the `games` makes the sums the same on any threads.
    pub fn sum(games: &[Self]) -> Self {
        let mut totals = Self::default();
        games.iter().for_each(|game| totals.add(game));
        totals
    }

    fn add(&mut self, other: &Self) {
        self.saved += other.saved;
        self.saved_variance += other.saved_variance;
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
    }

    pub fn shots(&self) -> u64 {
        self.phases.iter().map(|phase| phase.shots).sum()
    }

    /// About how many shots a game the shooter saved by hitting more often than its chances said.
    ///
    /// A hit at chance `p` takes `1 / p` shots. Against uniform layouts the hits match the chances, so this is 0.
    pub fn saved_shots(&self) -> Estimate {
        Estimate::around(self.saved, Z_999 * self.saved_variance.sqrt()).scaled(1.0 / self.games.max(1) as f64)
    }

    /// The flaws that are large enough to name, the largest first, each with its rough cost in shots a game.
    pub fn flaws(&self) -> Vec<(ShotFlaw, f64)> {
        let mut flaws: Vec<_> = ShotFlaw::ALL.map(|flaw| (flaw, self.flaw_weights[flaw.index()])).into();
        flaws.retain(|&(_, weight)| weight > MIN_FLAW_SHARE * self.shots() as f64);
        flaws.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        flaws.into_iter().map(|(flaw, weight)| (flaw, weight / self.games as f64)).collect()
    }
}
