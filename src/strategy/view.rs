//! What an attack written outside this crate may see.

use crate::game::{Bits, Cell, CellIndex, Knowledge, Narrow, Outcome, Rules, Wide};
use crate::random::Random;

/// What is known about one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CellState {
    /// Not shot, and it may hold a ship.
    Unknown,
    /// Not shot, but the touching rule shows that it is water.
    Water,
    /// Shot, and water.
    Miss,
    /// A hit that is not put down to a sunk ship.
    Hit,
    /// A hit on a sunk ship. Where the rules give only a flag or a length, this may be a supposition.
    Sunk,
    /// Not on the board.
    OffBoard,
}

/// The opponent's board, as far as the rules have revealed it. The layout is not in here.
#[derive(Debug, Clone)]
pub struct View {
    rules: Rules,
    known: Known,
    shots: Vec<Cell>,
}

#[derive(Debug, Clone)]
enum Known {
    Narrow(Box<Knowledge<Narrow>>),
    Wide(Box<Knowledge<Wide>>),
}

fn state<B: Bits>(knowledge: &Knowledge<B>, spot: CellIndex) -> CellState {
    match () {
        () if knowledge.free.contains(spot) => CellState::Unknown,
        () if knowledge.unshot.contains(spot) => CellState::Water,
        () if knowledge.open_hits.contains(spot) => CellState::Hit,
        () if knowledge.hits.contains(spot) => CellState::Sunk,
        () => CellState::Miss,
    }
}

fn cells<B: Bits>(knowledge: &Knowledge<B>, set: B) -> impl Iterator<Item = Cell> {
    set.iter().map(|spot| knowledge.geometry.cell(spot))
}

fn random_cell<B: Bits>(knowledge: &Knowledge<B>, random: &mut Random) -> Cell {
    let set = knowledge.free.or_else(knowledge.unshot).or_else(knowledge.geometry.all);
    knowledge.geometry.cell(set.nth(random.below(set.count())))
}

/// One of two iterators, without a box.
enum OfWidth<N, W> {
    Narrow(N),
    Wide(W),
}

impl<N: Iterator<Item = Cell>, W: Iterator<Item = Cell>> Iterator for OfWidth<N, W> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        match self {
            Self::Narrow(cells) => cells.next(),
            Self::Wide(cells) => cells.next(),
        }
    }
}

impl View {
    pub(crate) fn new(rules: &Rules) -> Self {
        let known = if rules.board.is_narrow() {
            Known::Narrow(Box::new(Knowledge::new(rules, true)))
        } else {
            Known::Wide(Box::new(Knowledge::new(rules, true)))
        };
        Self { rules: rules.clone(), known, shots: Vec::with_capacity(rules.board.size()) }
    }

    pub(crate) fn reset(&mut self) {
        self.shots.clear();
        match &mut self.known {
            Known::Narrow(knowledge) => knowledge.reset(),
            Known::Wide(knowledge) => knowledge.reset(),
        }
    }

    #[inline]
    pub(crate) fn record(&mut self, cell: Cell, outcome: Outcome) {
        self.shots.push(cell);
        match &mut self.known {
            Known::Narrow(knowledge) => knowledge.record(self.rules.board.index_of(cell), outcome),
            Known::Wide(knowledge) => knowledge.record(self.rules.board.index_of(cell), outcome),
        }
    }

    /// The rules of this game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// This game's shots so far, in order.
    #[inline]
    pub fn shots(&self) -> &[Cell] {
        &self.shots
    }

    /// What is known about `cell`.
    #[inline]
    pub fn state(&self, cell: Cell) -> CellState {
        match &self.known {
            _ if !self.rules.board.contains(cell) => CellState::OffBoard,
            Known::Narrow(knowledge) => state(knowledge, self.rules.board.index_of(cell)),
            Known::Wide(knowledge) => state(knowledge, self.rules.board.index_of(cell)),
        }
    }

    /// The cells that are [`CellState::Unknown`], in reading order. There is one until the game ends.
    #[inline]
    pub fn unknown(&self) -> impl Iterator<Item = Cell> {
        match &self.known {
            Known::Narrow(knowledge) => OfWidth::Narrow(cells(knowledge, knowledge.free)),
            Known::Wide(knowledge) => OfWidth::Wide(cells(knowledge, knowledge.free)),
        }
    }

    /// The unknown cells that share a side with a [`CellState::Hit`], in reading order.
    #[inline]
    pub fn beside_hits(&self) -> impl Iterator<Item = Cell> {
        match &self.known {
            Known::Narrow(knowledge) => OfWidth::Narrow(cells(knowledge, knowledge.beside_open_hits())),
            Known::Wide(knowledge) => OfWidth::Wide(cells(knowledge, knowledge.beside_open_hits())),
        }
    }

    /// One of [`Self::unknown`], each as likely as any other.
    #[inline]
    pub fn random_unknown(&self, random: &mut Random) -> Cell {
        match &self.known {
            Known::Narrow(knowledge) => random_cell(knowledge, random),
            Known::Wide(knowledge) => random_cell(knowledge, random),
        }
    }

    /// The length of each ship that is not known to have sunk, shortest first.
    pub fn afloat(&self) -> impl Iterator<Item = u8> {
        let afloat = match &self.known {
            Known::Narrow(knowledge) => &knowledge.afloat,
            Known::Wide(knowledge) => &knowledge.afloat,
        };
        afloat.lengths().flat_map(|length| std::iter::repeat_n(length, afloat.ships(length).into()))
    }
}
