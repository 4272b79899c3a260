//! What an [`Attack`](crate::Attack) may see of the opponent's board.

use super::{Bits, Cell, CellIndex, Knowledge, Narrow, Outcome, Rules, Touching, Wide};
use crate::random::Random;

/// What is known about one cell.
///
/// ```
/// use seatrial::{CellState, Rules, View};
///
/// let rules: Rules = "board=4x4 fleet=3 touching=never".parse()?;
/// let view = View::after(&rules, &["A1h3".parse()?], &["A1".parse()?, "D4".parse()?])?;
///
/// assert_eq!(view.state("A1".parse()?), CellState::Hit);
/// assert_eq!(view.state("D4".parse()?), CellState::Miss);
/// assert_eq!(view.state("B1".parse()?), CellState::Unknown);
/// assert_eq!(view.state("B2".parse()?), CellState::Water); // diagonal to a hit
/// assert_eq!(view.state("E1".parse()?), CellState::OffBoard);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CellState {
    /// Not shot, and it may hold a ship.
    Unknown,
    /// Not shot, but the touching rule shows that it is water.
    Water,
    /// Shot, and water.
    Miss,
    /// A hit that is not attributed to a sunk ship.
    Hit,
    /// A hit on a sunk ship. If the rules report only a flag or a length, this may be a guess.
    Sunk,
    /// Chosen in this [volley](crate::Salvo), so its result is not yet known.
    Pending,
    /// Not on the board.
    OffBoard,
}

/// The opponent's board, as far as the rules have revealed it. It does not contain the layout.
///
/// ```
/// use seatrial::{Berth, Cell, Rules, View};
///
/// //   A B C D
/// // 1 a a a .
/// // 2 . . . b
/// // 3 . . . b
/// let rules: Rules = "board=4x3 fleet=3,2".parse()?;
/// let layout: [Berth; 2] = ["A1h3".parse()?, "D2v2".parse()?];
/// let shots: [Cell; 3] = ["D2".parse()?, "D3".parse()?, "A1".parse()?];
/// let view = View::after(&rules, &layout, &shots)?;
///
/// assert_eq!(view.afloat().collect::<Vec<_>>(), [3]);
/// assert_eq!(view.beside_hits().collect::<Vec<_>>(), ["B1".parse()?, "A2".parse()?]);
/// assert_eq!(view.unknown().count(), 9);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct View {
    rules: Rules,
    /// It leaves out the pending shots.
    knowledge: ByWidth<Box<Knowledge<Narrow>>, Box<Knowledge<Wide>>>,
    shots: Vec<Cell>,
    /// How many of `shots` have had their result. The others are `pending`.
    told: usize,
    pending: Wide,
    /// The shots of a volley, if enough cells are left.
    pub(super) volley: usize,
}

impl View {
    /// The view before the first shot.
    pub fn new(rules: &Rules) -> Self {
        let knowledge = if rules.board.is_narrow() {
            ByWidth::Narrow(Box::new(Knowledge::new(rules, true)))
        } else {
            ByWidth::Wide(Box::new(Knowledge::new(rules, true)))
        };
        let shots = Vec::with_capacity(rules.board.size());
        Self { rules: rules.clone(), knowledge, shots, told: 0, pending: Wide::EMPTY, volley: rules.first_volley() }
    }

    #[inline]
    pub(super) fn reset(&mut self) {
        self.volley = self.rules.first_volley();
        if self.shots.is_empty() {
            return;
        }
        self.shots.clear();
        (self.told, self.pending) = (0, Wide::EMPTY);
        match &mut self.knowledge {
            ByWidth::Narrow(knowledge) => knowledge.reset(),
            ByWidth::Wide(knowledge) => knowledge.reset(),
        }
    }

    /// Adds a shot whose result comes later.
    #[inline]
    pub(super) fn choose(&mut self, cell: Cell) {
        self.shots.push(cell);
        self.pending |= Wide::single(self.rules.board.index_of(cell));
    }

    /// Adds the result of a shot at `cell`, which must be the first pending one if there are any.
    #[inline]
    pub(super) fn record(&mut self, cell: Cell, outcome: Outcome) {
        if self.pending().is_empty() {
            self.shots.push(cell);
        } else {
            self.pending &= !Wide::single(self.rules.board.index_of(cell));
        }
        self.told += 1;
        match &mut self.knowledge {
            ByWidth::Narrow(knowledge) => knowledge.record(self.rules.board.index_of(cell), outcome),
            ByWidth::Wide(knowledge) => knowledge.record(self.rules.board.index_of(cell), outcome),
        }
    }

    pub(crate) fn knowledge(&self) -> &ByWidth<Box<Knowledge<Narrow>>, Box<Knowledge<Wide>>> {
        &self.knowledge
    }

    /// The rules of this game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// This game's shots so far, in order. The pending ones are among them.
    #[inline]
    pub fn shots(&self) -> &[Cell] {
        &self.shots
    }

    /// The shots that have been chosen in this [volley](crate::Salvo), in order.
    #[inline]
    pub fn pending(&self) -> &[Cell] {
        &self.shots[self.told..]
    }

    /// How many shots of this [volley](crate::Salvo) are still to be chosen, the next one included.
    #[inline]
    pub fn volley_left(&self) -> usize {
        self.volley.min(self.rules.board.size() - self.told) - self.pending().len()
    }

    /// The number of the ship that was hit at `cell`, from 1 in the order of [`Rules::fleet`]. Only `hits=named` tells it.
    pub fn ship(&self, cell: Cell) -> Option<u8> {
        let index = self.rules.board.contains(cell).then(|| self.rules.board.index_of(cell))?;
        let position = match &self.knowledge {
            ByWidth::Narrow(knowledge) => knowledge.named_ships.iter().position(|ship| ship.hits.contains(index)),
            ByWidth::Wide(knowledge) => knowledge.named_ships.iter().position(|ship| ship.hits.contains(index)),
        };
        Some(position? as u8 + 1)
    }

    /// Writes [`Self::ship`] for every cell that has one, in reading order, and leaves the others as they are.
    ///
    /// # Panics
    /// If `ships` is shorter than the board.
    #[inline]
    pub fn write_ships(&self, ships: &mut [i8]) {
        assert!(ships.len() >= self.rules.board.size());
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => write_ships(knowledge, ships),
            ByWidth::Wide(knowledge) => write_ships(knowledge, ships),
        }
    }

    /// The unshot cells that count as unknown. A volley that has taken them all must go on into the known water, so that
    /// counts instead.
    #[inline]
    fn free<B: Bits>(&self, knowledge: &Knowledge<B>) -> B {
        if self.pending().is_empty() {
            return knowledge.free;
        }
        let pending = B::from_words(self.pending.words());
        (knowledge.free & !pending).or_else(knowledge.unshot & !pending)
    }

    /// What is known about `cell`.
    #[inline]
    pub fn state(&self, cell: Cell) -> CellState {
        if !self.rules.board.contains(cell) {
            return CellState::OffBoard;
        }
        let index = self.rules.board.index_of(cell);
        match &self.knowledge {
            _ if self.pending.contains(index) => CellState::Pending,
            ByWidth::Narrow(knowledge) => state(knowledge, self.free(knowledge), index),
            ByWidth::Wide(knowledge) => state(knowledge, self.free(knowledge), index),
        }
    }

    /// Whether `cell` is on the board and has not been shot, so that a shot at it is legal.
    #[inline]
    pub fn is_unshot(&self, cell: Cell) -> bool {
        let index = || self.rules.board.index_of(cell);
        self.rules.board.contains(cell)
            && (self.pending().is_empty() || !self.pending.contains(index()))
            && match &self.knowledge {
                ByWidth::Narrow(knowledge) => knowledge.unshot.contains(index()),
                ByWidth::Wide(knowledge) => knowledge.unshot.contains(index()),
            }
    }

    /// Writes `self.state(cell) as i8` for every cell in reading order, many times faster than asking for each.
    ///
    /// # Panics
    /// If `states` is longer than the board.
    #[inline]
    pub fn write_states(&self, states: &mut [i8]) {
        assert!(states.len() <= self.rules.board.size());
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => write_states(knowledge, self.free(knowledge), states),
            ByWidth::Wide(knowledge) => write_states(knowledge, self.free(knowledge), states),
        }
        for &cell in self.pending() {
            if let Some(state) = states.get_mut(self.rules.board.index_of(cell).index()) {
                *state = CellState::Pending as i8;
            }
        }
    }

    /// [`Self::write_states`] for `states` that were written before the last shot, at `cell` with this `outcome`.
    /// That is faster still.
    #[inline]
    pub fn update_states(&self, states: &mut [i8], cell: Cell, outcome: Outcome) {
        // Other cells change with a volley, a sinking, a guess at the sunk ships, and the water at a hit's corners.
        let state = match outcome {
            _ if self.rules.hides_sunk_ships() || self.rules.has_salvo() => return self.write_states(states),
            Outcome::Miss => CellState::Miss,
            Outcome::Hit { .. } if self.rules.touching != Touching::Never => CellState::Hit,
            _ => return self.write_states(states),
        };
        states[self.rules.board.index_of(cell).index()] = state as i8;
    }

    /// Whether the results so far show that `cell` is water.
    pub(super) fn is_known_water(&self, cell: Cell) -> bool {
        let index = self.rules.board.index_of(cell);
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => !(knowledge.free | knowledge.hits).contains(index),
            ByWidth::Wide(knowledge) => !(knowledge.free | knowledge.hits).contains(index),
        }
    }

    pub(crate) fn hit_count(&self) -> usize {
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => knowledge.hits.count(),
            ByWidth::Wide(knowledge) => knowledge.hits.count(),
        }
    }

    /// The cells that are [`CellState::Unknown`], in reading order. There is at least one until the game ends.
    #[inline]
    pub fn unknown(&self) -> impl Iterator<Item = Cell> {
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => ByWidth::Narrow(cells(knowledge, self.free(knowledge))),
            ByWidth::Wide(knowledge) => ByWidth::Wide(cells(knowledge, self.free(knowledge))),
        }
    }

    /// The unknown cells that share a side with a [`CellState::Hit`], in reading order.
    #[inline]
    pub fn beside_hits(&self) -> impl Iterator<Item = Cell> {
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => ByWidth::Narrow(beside_hits(knowledge, self.free(knowledge))),
            ByWidth::Wide(knowledge) => ByWidth::Wide(beside_hits(knowledge, self.free(knowledge))),
        }
    }

    /// One of [`Self::unknown`], drawn uniformly.
    #[inline]
    pub fn random_unknown(&self, random: &mut Random) -> Cell {
        match &self.knowledge {
            ByWidth::Narrow(knowledge) => random_cell(knowledge, self.free(knowledge), random),
            ByWidth::Wide(knowledge) => random_cell(knowledge, self.free(knowledge), random),
        }
    }

    /// The length of each ship that is not known or guessed to have sunk, shortest first.
    pub fn afloat(&self) -> impl Iterator<Item = u8> {
        let afloat = match &self.knowledge {
            ByWidth::Narrow(knowledge) => &knowledge.afloat,
            ByWidth::Wide(knowledge) => &knowledge.afloat,
        };
        afloat.lengths().flat_map(|length| std::iter::repeat_n(length, afloat.ships(length).into()))
    }
}

/// A value whose type depends on whether the board needs a narrow or a wide bitboard.
#[derive(Debug, Clone)]
pub(crate) enum ByWidth<N, W> {
    Narrow(N),
    Wide(W),
}

impl<N: Iterator<Item = Cell>, W: Iterator<Item = Cell>> Iterator for ByWidth<N, W> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        match self {
            Self::Narrow(cells) => cells.next(),
            Self::Wide(cells) => cells.next(),
        }
    }
}

fn state<B: Bits>(knowledge: &Knowledge<B>, free: B, index: CellIndex) -> CellState {
    if free.contains(index) {
        CellState::Unknown
    } else if knowledge.unshot.contains(index) {
        CellState::Water
    } else if knowledge.open_hits.contains(index) {
        CellState::Hit
    } else if knowledge.hits.contains(index) {
        CellState::Sunk
    } else {
        CellState::Miss
    }
}

/// For each byte, its bits as eight bytes: `0b101` gives `[1, 0, 1, 0, 0, 0, 0, 0]`.
static SPREAD_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte / 2] << 8 | (byte % 2) as u64;
        byte += 1;
    }
    table
};

/// Each of these sets lies within the one before, so a cell's state is the number of them that hold it.
#[inline]
fn write_states<B: Bits>(knowledge: &Knowledge<B>, free: B, states: &mut [i8]) {
    let sets = [!free, !knowledge.unshot, knowledge.hits, knowledge.sunk_cells()].map(B::words);
    let eight_states = |index: usize| {
        let spread = sets.iter().map(|words| SPREAD_BITS[usize::from(words[index / 8].to_le_bytes()[index % 8])]);
        spread.sum::<u64>().to_le_bytes().map(u8::cast_signed)
    };
    let (eights, rest) = states.as_chunks_mut::<8>();
    for (index, eight) in eights.iter_mut().enumerate() {
        *eight = eight_states(index);
    }
    rest.copy_from_slice(&eight_states(eights.len())[..rest.len()]);
}

#[inline]
fn write_ships<B: Bits>(knowledge: &Knowledge<B>, ships: &mut [i8]) {
    for (number, ship) in (1..).zip(&knowledge.named_ships) {
        ship.hits.for_each(|cell| ships[cell.index()] = number);
    }
}

fn beside_hits<B: Bits>(knowledge: &Knowledge<B>, free: B) -> impl Iterator<Item = Cell> {
    cells(knowledge, knowledge.beside_open_hits() & free)
}

fn cells<B: Bits>(knowledge: &Knowledge<B>, set: B) -> impl Iterator<Item = Cell> {
    set.iter().map(|index| knowledge.geometry.cell(index))
}

fn random_cell<B: Bits>(knowledge: &Knowledge<B>, free: B, random: &mut Random) -> Cell {
    // Once the game is over there may be no unknown cell, and the call must still return one.
    let set = free.or_else(knowledge.unshot).or_else(knowledge.geometry.all);
    knowledge.geometry.cell(set.nth(random.below(set.count())))
}
