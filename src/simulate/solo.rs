//! Solo games: a defence places a fleet, and an attack fires until it is sunk.

use std::ops::Range;
use std::sync::Arc;

use super::chunk::Chunk;
use super::game::{Attempt, Game, PlayedGame, SideFault};
use super::stop::Stop;
use crate::error::Result;
use crate::experiment::{PreparedPlayer, PreparedRow, Side};
use crate::game::Referee;
use crate::kernel::OrientationMemory;
use crate::kernel::lanes::BatchGame;
use crate::random::{Purpose, Random, Streams};
use crate::strategy::{Attacker, BuiltinAttack, BuiltinDefence, Defender, RuntimeOptions};

const ATTACKER: Side = Side::Player;
const DEFENDER: Side = Side::Opponent;

/// Plays the solo games of one row.
pub(super) struct SoloDriver {
    /// What the attacker and the defender were made from.
    strategies: PreparedPlayer,
    attacker: Attacker,
    defender: Defender,
    /// For the games that are not played in batches.
    referee: Referee,
    games: GameSlots,
}

/// The games that are being played, and the random streams that they draw from.
struct GameSlots {
    placing: Streams,
    shooting: Streams,
    /// Never empty. It grows only as needed, since a game is large and many rows have few games.
    slots: Vec<Game>,
    /// For each game of a batch, its streams of `placing` and `shooting`.
    streams: Vec<[Random; 2]>,
}

impl SoloDriver {
    /// Takes over the attacker and the defender of `previous` where `row` has the same strategy.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions, previous: Option<Self>) -> Self {
        let PreparedPlayer { attack, defence } = &row.player;

        let mut attacker = None;
        let mut defender = None;
        let mut slots = None;
        if let Some(previous) = previous {
            slots = Some(previous.games.slots);
            if Arc::ptr_eq(&previous.strategies.attack, attack) {
                attacker = Some(previous.attacker);
            }
            if Arc::ptr_eq(&previous.strategies.defence, defence) {
                defender = Some(previous.defender);
            }
        }

        Self {
            strategies: row.player.clone(),
            attacker: attacker.unwrap_or_else(|| Attacker::new(&row.rules, attack, options)),
            defender: defender.unwrap_or_else(|| Defender::new(&row.rules, defence, options)),
            referee: Referee::new(&row.rules),
            games: GameSlots {
                placing: row.seed.streams(Purpose::Placing, DEFENDER as usize, defence.salt),
                shooting: row.seed.streams(Purpose::Shooting, ATTACKER as usize, attack.salt),
                slots: slots.unwrap_or_else(|| vec![Game::default()]),
                streams: Vec::new(),
            },
        }
    }

    /// Plays the games `numbers` into `chunk`: at least one, and no more once `should_pause` returns true.
    ///
    /// `measure` gets each game and its number before it is added, and may set its luck.
    pub fn play_games(
        &mut self,
        mut numbers: Range<u64>,
        should_pause: impl Fn() -> bool,
        chunk: &mut Chunk,
        mut measure: impl FnMut(u64, &mut Game),
    ) -> Result<(), Stop> {
        while !numbers.is_empty() {
            if let Attacker::Builtin { attack, .. } = &mut self.attacker
                && let Defender::Builtin(defence) = &mut self.defender
            {
                for game in self.games.play_batch(attack, defence.as_mut(), numbers.clone(), &should_pause) {
                    measure(numbers.start, game);
                    chunk.add_solo_game(PlayedGame { number: numbers.start, game, forfeit: None })?;
                    numbers.start += 1;
                }
            } else {
                // Any other strategy can fail and so stop the row, so no game is started ahead.
                chunk.add_solo_game(self.play_game(numbers.start, &mut measure)?)?;
                numbers.start += 1;
            }

            if should_pause() {
                break;
            }
        }
        Ok(())
    }

    /// Plays one game, with strategies of any kind, and hands it to `measure`.
    #[inline]
    pub fn play_game(&mut self, number: u64, measure: impl FnOnce(u64, &mut Game)) -> Result<PlayedGame<'_>, Stop> {
        let result = self.place_and_sink(number);
        let game = &mut self.games.slots[0];

        let forfeit = result.err().map(|fault| fault.into_forfeit(number)).transpose()?;
        game.forfeited = forfeit.as_ref().map(|forfeit| forfeit.side);
        measure(number, game);
        Ok(PlayedGame { number, game, forfeit })
    }

    #[inline]
    fn place_and_sink(&mut self, number: u64) -> Result<(), SideFault> {
        let Self { attacker, defender, referee, games, .. } = self;
        let game = &mut games.slots[0];
        game.begin();
        attacker.begin_match();
        defender.begin_match();

        let mut random = games.placing.game(0, number);
        defender.begin_game(&random);
        match defender.place(&mut random, &mut game.attempt_mut(ATTACKER).target) {
            Ok(placement) => game.count_placement(placement),
            Err(fault) => {
                game.clear_attempts();
                return Err(SideFault { side: DEFENDER, fault });
            }
        }
        defender.end_solo_game();

        let mut random = games.shooting.game(0, number);
        let attempt = game.attempt_mut(ATTACKER);
        referee.begin(&attempt.target, &mut attempt.log);
        attacker.begin_game(&random);
        attacker.fire_ahead(referee, &mut attempt.log, &random, usize::MAX);
        let mut outcome = Ok(());
        while outcome.is_ok() && !referee.fleet_is_sunk(&attempt.log) {
            outcome = attacker.fire(referee, &mut attempt.log, &mut random);
        }
        attacker.end_solo_game();
        outcome.map_err(|fault| SideFault { side: ATTACKER, fault })
    }
}

impl GameSlots {
    /// Has `attack` play a batch of games from the start of `numbers`, and returns them in order.
    ///
    /// Such a batch is consecutive games. It has nothing to do with the [`Batches`](super::Batches) of a tally.
    fn play_batch(
        &mut self,
        attack: &mut BuiltinAttack,
        defence: &mut dyn BuiltinDefence,
        numbers: Range<u64>,
        should_pause: impl Fn() -> bool,
    ) -> &mut [Game] {
        let Self { placing, shooting, slots, streams } = self;
        let size = (numbers.end - numbers.start).min(attack.batch_size() as u64) as usize;
        if slots.len() < size {
            slots.resize_with(size, Game::default);
        }

        // Seeding is one long chain of multiplications. In a loop of its own, those of several games overlap.
        streams.clear();
        streams.extend(numbers.take(size).map(|number| [placing.game(0, number), shooting.game(0, number)]));

        let mut placed = 0;
        for (game, [random, _]) in slots.iter_mut().zip(streams.iter_mut()) {
            game.begin();
            defence.forget();
            let placement = defence.place(random, &mut game.attempt_mut(ATTACKER).target);
            game.count_placement(placement);
            placed += 1;
            if should_pause() {
                break;
            }
        }

        let games = &mut slots[..placed];
        attack.play_batch(&mut games.iter_mut().zip(streams).map(|(game, [_, random])| {
            let Attempt { target, log } = game.attempt_mut(ATTACKER);
            BatchGame { layout: target, log, random, memory: OrientationMemory::default() }
        }));
        games
    }
}
