//! Who fires when in a duel.

use std::ops::Range;

use crate::experiment::{Design, GamePosition};
use crate::game::{ShotLog, Side, Turns};

/// The turn order of one duel.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TurnOrder {
    first: Side,
    turns: Turns,
}

impl TurnOrder {
    /// The order of a row's first game, in which `first_seat` moves first.
    pub(super) fn opening(first_seat: Side, turns: Turns) -> Self {
        Self { first: first_seat, turns }
    }

    /// The order of a later game of the row that has this [`Self::opening`].
    ///
    /// The first shot alternates from game to game, and for the first game from match to match.
    pub(super) fn in_game(self, match_index: u64, game_index: u64) -> Self {
        if (match_index + game_index).is_multiple_of(2) { self } else { Self { first: self.second(), ..self } }
    }

    /// The order of a game that `row` has played. None for a solo game, and if the row's seats are not known.
    pub fn at(design: &Design, row: usize, position: GamePosition) -> Option<Self> {
        let match_index = position.match_number? - 1;
        let opening = Self::opening(design.past_seats(row)?.first, design.rules_of(row).turns);
        Some(opening.in_game(match_index, position.game_number - 1))
    }

    /// The side that places first and fires first.
    pub fn first(self) -> Side {
        self.first
    }

    pub fn second(self) -> Side {
        self.first.other()
    }

    /// The side that fires after this `volley` of `shooter`, which is in its `log`.
    #[inline]
    pub fn after(self, shooter: Side, volley: Range<usize>, log: &ShotLog) -> Side {
        match self.turns {
            Turns::AgainOnHit if log.hits_among(volley.end) > log.hits_among(volley.start) => shooter,
            Turns::AgainOnHit | Turns::Alternate => shooter.other(),
        }
    }

    /// For each shot of a finished duel, its number among those of both sides, from 1. The arrays are indexed by [`Side`].
    pub fn steps(self, logs: [&ShotLog; 2]) -> [Vec<usize>; 2] {
        let mut steps = [Vec::new(), Vec::new()];
        let mut shooter = self.first;
        let mut fired = 0;
        while fired < logs[0].len() + logs[1].len() {
            let (own, log) = (&mut steps[shooter as usize], logs[shooter as usize]);
            let volley = log.volley_of(own.len());
            let shots = volley.end.min(log.len()) - own.len();
            own.extend(fired + 1..=fired + shots);
            fired += shots;
            shooter = self.after(shooter, volley, log);
        }
        steps
    }

    /// The winner of a duel of single shots whose sides fired separately, and how many shots of each had their turn. The arrays are
    /// indexed by [`Side`]. The first side must have sunk the fleet, and the second too if it could in fewer shots.
    #[inline(always)]
    pub(super) fn settle(self, logs: [&ShotLog; 2]) -> (Side, [usize; 2]) {
        // Both sides need the same hits, so under either rule for turns the second wins only with fewer shots.
        let [first, second] = [self.first, self.second()].map(|side| logs[side as usize]);
        let second_wins = second.hit_count() == first.hit_count() && second.len() < first.len();
        let winner = if second_wins { self.second() } else { self.first };

        let mut shots_counted = logs.map(ShotLog::len);
        shots_counted[winner.other() as usize] = self.opposing_shots(winner, shots_counted[winner as usize], logs);
        (winner, shots_counted)
    }

    /// How many shots the other side has fired when `shooter` fires its shot number `shot`, counted from 1.
    /// `logs` is indexed by [`Side`].
    ///
    /// It must agree with [`Self::after`].
    #[inline]
    fn opposing_shots(self, shooter: Side, shot: usize, logs: [&ShotLog; 2]) -> usize {
        let head_start = usize::from(shooter != self.first);
        match self.turns {
            Turns::Alternate => shot - 1 + head_start,
            Turns::AgainOnHit => {
                // Each turn ends with a miss.
                let own_turns = shot - 1 - logs[shooter as usize].hits_among(shot - 1);
                shots_in_turns(logs[shooter.other() as usize], own_turns + head_start)
            }
        }
    }
}

/// The shots of `log` in its first `turns` turns, each of which lasts until a miss.
fn shots_in_turns(log: &ShotLog, turns: usize) -> usize {
    let mut shots = turns;
    for hit in log.hits() {
        shots += usize::from(usize::from(hit.shot) < shots);
    }
    shots
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::{any, prop_assert_eq, proptest};

    use super::*;
    use crate::game::CellIndex;

    const SHOTS: usize = 30;

    fn log_of(hits: &[bool]) -> ShotLog {
        let mut log = ShotLog::default();
        for (cell, &is_hit) in hits.iter().enumerate() {
            log.push(CellIndex::new(cell));
            if is_hit {
                log.mark_hit(0, 0);
            }
        }
        log
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn opposing_shots_agrees_with_taking_turns(
            hits in [vec(any::<bool>(), SHOTS), vec(any::<bool>(), SHOTS)],
            game in 0..2u64,
            again_on_hit: bool,
        ) {
            let turns = if again_on_hit { Turns::AgainOnHit } else { Turns::Alternate };
            let order = TurnOrder::opening(Side::Player, turns).in_game(0, game);
            let logs = hits.each_ref().map(|hits| log_of(hits));

            let steps = order.steps(logs.each_ref());
            let mut fired = [0, 0];
            let mut shooter = order.first();
            for _ in 0..SHOTS {
                fired[shooter as usize] += 1;
                let shot = fired[shooter as usize];
                prop_assert_eq!(order.opposing_shots(shooter, shot, logs.each_ref()), fired[shooter.other() as usize]);
                prop_assert_eq!(steps[shooter as usize][shot - 1], fired[0] + fired[1]);

                let next = order.after(shooter, shot - 1..shot, &logs[shooter as usize]);
                prop_assert_eq!(next == shooter, again_on_hit && hits[shooter as usize][shot - 1]);
                shooter = next;
            }
        }
    }
}
