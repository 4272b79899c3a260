//! Two sides, and the order in which they place and fire.

use std::sync::Arc;

use super::Game;
use crate::error::Result;
use crate::experiment::{PreparedRow, Side};
use crate::game::Referee;
use crate::random::{Purpose, Random, Streams};
use crate::strategy::{Fault, Forfeit, Participant, Placement, PreparedStrategy, RuntimeOptions, Turn};

/// Everything here is by [`Side`].
pub(super) struct GameDriver {
    seats: [Participant; 2],
    /// Each judges the shots of its side.
    referees: [Referee; 2],
    placing: [Streams; 2],
    shooting: [Streams; 2],
    /// The last game played.
    pub game: Box<Game>,
    /// For an attack that plays solo games in pairs: the second, and its number.
    ahead: Option<(Box<Game>, Option<u64>)>,
    /// Why it was forfeited, if it was.
    pub forfeit: Option<Forfeit>,
}

/// A fault, and who is to blame.
type Blame = (Side, Fault);

/// The attack and the defence of `side`. A solo game has one on each side.
fn strategies(fixture: &PreparedRow, side: Side) -> [Option<&Arc<PreparedStrategy>>; 2] {
    match (side, fixture.opponent()) {
        (Side::Player, None) => [Some(&fixture.player.attack), None],
        (Side::Opponent, None) => [None, Some(&fixture.player.defence)],
        (Side::Player, Some(_)) => [Some(&fixture.player.attack), Some(&fixture.player.defence)],
        (Side::Opponent, Some(team)) => [Some(&team.attack), Some(&team.defence)],
    }
}

impl GameDriver {
    pub fn new(fixture: &PreparedRow, conditions: &RuntimeOptions, earlier: Option<(PreparedRow, Self)>) -> Self {
        let identity =
            |fixture: &PreparedRow, side| strategies(fixture, side).map(|strategy| strategy.map(Arc::as_ptr));
        let mut kept = [None, None];
        if let Some((before, table)) = earlier {
            for (side, seat) in Side::BOTH.into_iter().zip(table.seats) {
                kept[side as usize] = (identity(&before, side) == identity(fixture, side)).then_some(seat);
            }
        }
        let seat = |side: Side| {
            let [attack, defence] = strategies(fixture, side).map(|strategy| strategy.map(Arc::as_ref));
            kept[side as usize].take().unwrap_or_else(|| Participant::new(&fixture.rules, attack, defence, conditions))
        };
        let streams = |purpose, role: usize| {
            Side::BOTH.map(|side| {
                fixture.seed.streams(
                    purpose,
                    side as usize,
                    strategies(fixture, side)[role].map_or(0, |strategy| strategy.salt),
                )
            })
        };
        let seats = Side::BOTH.map(seat);
        Self {
            ahead: (fixture.opponent().is_none() && seats[0].plays_pairs(&seats[1])).then(Default::default),
            seats,
            referees: Side::BOTH.map(|_| Referee::new(&fixture.rules)),
            shooting: streams(Purpose::Shooting, 0),
            placing: streams(Purpose::Placing, 1),
            game: Box::default(),
            forfeit: None,
        }
    }

    #[inline]
    pub fn begin_match(&mut self) {
        self.seats.iter_mut().for_each(Participant::begin_match);
    }

    /// Has `side` place the ships that the other side shoots at.
    #[inline(always)]
    fn place(&mut self, side: Side, random: &mut Random) -> Result<(), Blame> {
        let attempt = &mut self.game.attempts[side.other() as usize];
        match self.seats[side as usize].place(random, &mut attempt.target) {
            Ok(placing) => self.game.fallback_layouts += u64::from(placing == Placement::Fallback),
            Err(fault) => {
                self.game.attempts.iter_mut().for_each(|attempt| attempt.clear());
                return Err((side, fault));
            }
        }
        self.referees[side.other() as usize].begin(&attempt.target, &mut attempt.log);
        Ok(())
    }

    #[inline(always)]
    fn fire_ahead(&mut self, side: Side, random: &Random, limit: usize) {
        let side = side as usize;
        self.seats[side].fire_ahead(&mut self.referees[side], &mut self.game.attempts[side].log, random, limit);
    }

    #[inline(always)]
    fn fire(&mut self, side: Side, random: &mut Random) -> Result<(), Blame> {
        let (referee, log) = (&mut self.referees[side as usize], &mut self.game.attempts[side as usize].log);
        self.seats[side as usize].fire(referee, log, random).map_err(|fault| (side, fault))
    }

    #[inline(always)]
    fn shots(&self, side: Side) -> usize {
        self.game.attempts[side as usize].log.len()
    }

    #[inline(always)]
    fn has_won(&self, side: Side) -> bool {
        self.referees[side as usize].fleet_is_sunk(&self.game.attempts[side as usize].log)
    }

    /// Writes down a forfeit, and returns who made it.
    #[cold]
    fn blame(&mut self, (side, fault): Blame) -> Result<Side> {
        match fault {
            Fault::Fatal(error) => return Err(error),
            Fault::Forfeit(forfeit) => (self.game.forfeited, self.forfeit) = (Some(side), Some(forfeit)),
        }
        Ok(side)
    }

    #[inline(always)]
    pub fn play_solo(&mut self, number: u64) -> Result<()> {
        if let Some((mut second, second_number)) = self.ahead.take() {
            let is_played = second_number == Some(number);
            if is_played {
                std::mem::swap(&mut self.game, &mut second)
            } else {
                self.play_pair(number, &mut second)
            }
            self.ahead = Some((second, (!is_played).then_some(number + 1)));
            return Ok(());
        }
        (self.game.forfeited, self.game.fallback_layouts) = (None, 0);
        self.begin_match();
        if let Err(blame) = self.sink_alone(number) {
            self.blame(blame)?;
        }
        Ok(())
    }

    /// Plays game `number`, and the next into `second`. Both sides are built in, so neither can fail.
    #[inline(always)]
    fn play_pair(&mut self, number: u64, second: &mut Game) {
        let ([attacker, defender], [one, other]) = (&mut self.seats, &mut self.referees);
        let turns = [(number, &mut *self.game, one), (number + 1, second, other)].map(|(number, game, referee)| {
            let attempt = &mut game.attempts[0];
            defender.begin_match();
            let placing =
                defender.place(&mut self.placing[Side::Opponent as usize].game(0, number), &mut attempt.target);
            game.fallback_layouts = u64::from(matches!(placing, Ok(Placement::Fallback)));
            referee.begin(&attempt.target, &mut attempt.log);
            Turn { referee, log: &mut attempt.log, random: self.shooting[Side::Player as usize].game(0, number) }
        });
        attacker.play_pair(turns);
    }

    #[inline(always)]
    fn sink_alone(&mut self, number: u64) -> Result<(), Blame> {
        let (attacker, defender) = (Side::Player, Side::Opponent);
        let mut placing = self.placing[defender as usize].game(0, number);
        let mut shooting = self.shooting[attacker as usize].game(0, number);
        self.seats[defender as usize].begin_game(&placing, &shooting);
        self.place(defender, &mut placing)?;
        self.seats[defender as usize].end_solo_game();
        self.seats[attacker as usize].begin_game(&placing, &shooting);
        self.fire_ahead(attacker, &shooting, usize::MAX);
        while !self.has_won(attacker) {
            self.fire(attacker, &mut shooting)?;
        }
        self.seats[attacker as usize].end_solo_game();
        Ok(())
    }

    pub fn play_in_match(&mut self, match_index: u64, game_index: u64) -> Result<()> {
        (self.game.forfeited, self.game.fallback_layouts) = (None, 0);
        let first = Side::BOTH[((match_index + game_index) % 2) as usize];
        let mut fired = [0, 0];
        let winner = match self.duel(first, match_index, game_index, &mut fired) {
            Ok(winner) => winner,
            Err(blame) => self.blame(blame)?.other(),
        };
        self.game.winner = Some(winner);
        self.game.attempts.iter_mut().zip(fired).for_each(|(attempt, shots)| attempt.log.truncate(shots));
        for side in Side::BOTH {
            let [own, incoming] = [side, side.other()].map(|side| &self.game.attempts[side as usize].log);
            self.seats[side as usize].end_game(side == winner, &self.referees[side as usize], own, incoming);
        }
        Ok(())
    }

    /// Returns the winner, and leaves in `fired` how many shots of each side came before the end.
    fn duel(&mut self, first: Side, match_index: u64, game_index: u64, fired: &mut [usize; 2]) -> Result<Side, Blame> {
        let second = first.other();
        let [mut placing, mut shooting] =
            [self.placing, self.shooting].map(|streams| streams.map(|side| side.game(match_index, game_index)));
        for side in 0..2 {
            self.seats[side].begin_game(&placing[side], &shooting[side]);
        }
        self.place(first, &mut placing[first as usize])?;
        self.place(second, &mut placing[second as usize])?;
        self.fire_ahead(first, &shooting[first as usize], usize::MAX);
        if !self.seats.iter().any(Participant::takes_turns) {
            self.fire_ahead(second, &shooting[second as usize], self.shots(first) - 1);
            let winner = if self.has_won(second) { second } else { first };
            fired[second as usize] = self.shots(second);
            fired[first as usize] = self.shots(winner);
            return Ok(winner);
        }
        self.fire_ahead(second, &shooting[second as usize], usize::MAX);
        let mut side = first;
        loop {
            let turn = fired[side as usize];
            if turn == self.shots(side) {
                self.fire(side, &mut shooting[side as usize])?;
            }
            fired[side as usize] += 1;
            self.seats[side.other() as usize].tell_incoming(self.game.attempts[side as usize].log.shots()[turn]);
            if turn + 1 == self.shots(side) && self.has_won(side) {
                return Ok(side);
            }
            side = side.other();
        }
    }
}
