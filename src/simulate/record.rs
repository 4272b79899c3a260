//! One game, and the bytes that it is kept as. `docs/formats.md` describes them.

use crate::experiment::Side;
use crate::game::{Berth, Cell, CellIndex, Layout, Orientation, Referee, Rules, ShotLog};

#[derive(Debug, Clone, Default)]
pub(crate) struct Game {
    /// By [`Side`]. A solo game has only the first.
    pub attempts: [Attempt; 2],
    /// None in a solo game.
    pub winner: Option<Side>,
    pub forfeited: Option<Side>,
    /// How many of its layouts gave up their defence's preferences. It is tallied, and not recorded.
    pub fallback_layouts: u64,
}

/// One side's shots, and the layout that they were fired at.
#[derive(Debug, Clone, Default)]
pub(crate) struct Attempt {
    /// Empty where the game was forfeited before the first shot.
    pub target: Layout,
    pub log: ShotLog,
}

impl Attempt {
    pub(super) fn clear(&mut self) {
        self.target.berths.clear();
        self.log.clear();
    }
}

const SIDE_CODES: [Option<Side>; 3] = [None, Some(Side::Player), Some(Side::Opponent)];

impl Game {
    /// The shots that a solo game counts as. A forfeit counts as the worst that its side can do.
    #[inline(always)]
    pub fn score(&self, rules: &Rules) -> usize {
        self.forfeited.map_or(self.attempts[0].log.len(), |side| charge(side, rules))
    }

    /// By how many hits the player was ahead at the end of a game of a match.
    pub(super) fn lead(&self, rules: &Rules) -> i32 {
        let hits = |side: Side| match self.forfeited {
            None => self.attempts[side as usize].log.hit_count() as i32,
            Some(loser) => i32::from(loser != side) * rules.ship_cells() as i32,
        };
        hits(Side::Player) - hits(Side::Opponent)
    }

    pub(super) fn write(&self, sides: usize, bytes: &mut Vec<u8>) {
        bytes.extend([self.winner, self.forfeited].map(|side| side.map_or(0, |side| side as u8 + 1)));
        for Attempt { target, log } in &self.attempts[..sides] {
            bytes.push(target.berths.len() as u8);
            for berth in &target.berths {
                bytes.extend([berth.start().column(), berth.start().row(), berth.orientation() as u8, berth.length()]);
            }
            let numbers = [log.len()].into_iter().chain(log.shots().iter().map(|spot| spot.index()));
            for number in numbers {
                if number < 0x80 {
                    bytes.push(number as u8)
                } else {
                    bytes.extend([number as u8 | 0x80, (number >> 7) as u8])
                }
            }
        }
    }

    fn read(
        &mut self,
        sides: usize,
        rules: &Rules,
        referee: &mut Referee,
        bytes: &mut impl Iterator<Item = u8>,
    ) -> Option<()> {
        self.winner = *SIDE_CODES.get(usize::from(bytes.next()?))?;
        self.forfeited = *SIDE_CODES.get(usize::from(bytes.next()?))?;
        for attempt in &mut self.attempts[..sides] {
            attempt.clear();
            for _ in 0..bytes.next()? {
                let start = Cell::new(bytes.next()?, bytes.next()?);
                attempt.target.berths.push(Berth::new(
                    start,
                    Orientation::horizontal_if(bytes.next()? == 0),
                    bytes.next()?,
                ));
            }
            if attempt.target.berths.len() > rules.fleet().len()
                || !attempt.target.cells().all(|cell| rules.board.contains(cell))
            {
                return None;
            }
            referee.begin(&attempt.target, &mut attempt.log);
            let mut number = || {
                let low = usize::from(bytes.next()?);
                Some(if low < 0x80 { low } else { low & 0x7f | usize::from(bytes.next()?) << 7 })
            };
            for _ in 0..number().filter(|&shots| shots <= rules.board.size())? {
                referee.fire(CellIndex::new(number().filter(|&index| index < rules.board.size())?), &mut attempt.log);
            }
        }
        Some(())
    }
}

/// The shots that a solo game counts as when `side` forfeits it.
pub(super) fn charge(side: Side, rules: &Rules) -> usize {
    if side == Side::Player { rules.board.size() } else { rules.ship_cells() }
}

/// Shows `visit` each of the `count` games in `bytes`. Returns nothing if they are not such games.
pub(crate) fn read_games(
    bytes: &[u8],
    count: u64,
    is_match: bool,
    rules: &Rules,
    mut visit: impl FnMut(u64, &Game),
) -> Option<()> {
    let (mut game, mut referee, mut bytes) = (Game::default(), Referee::new(rules), bytes.iter().copied());
    for index in 0..count {
        game.read(1 + usize::from(is_match), rules, &mut referee, &mut bytes)?;
        visit(index, &game);
    }
    bytes.next().is_none().then_some(())
}
