//! How bitboards move on one board.

use super::{Berth, Bits, Board, Cell, CellIndex, MAX_SIDE, Orientation, Shot, Touching};

/// One of the four ways from a cell to its sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Up and down, or left and right.
    #[inline(always)]
    pub fn along(orientation: Orientation) -> [Self; 2] {
        if orientation == Orientation::Horizontal { [Self::Left, Self::Right] } else { [Self::Up, Self::Down] }
    }

    #[inline(always)]
    pub fn orientation(self) -> Orientation {
        Orientation::horizontal_if(matches!(self, Self::Left | Self::Right))
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// A board's masks and look-up tables.
#[derive(Debug, Clone)]
pub(crate) struct Geometry<B> {
    pub board: Board,
    pub all: B,
    but_first_column: B,
    but_last_column: B,
    /// A ship at the top left, by orientation and length.
    shapes: [[B; MAX_SIDE + 1]; 2],
    /// The rows, and the columns.
    lines: [Vec<B>; 2],
    places: Vec<Place<B>>,
}

#[derive(Debug, Clone)]
struct Place<B> {
    mask: B,
    sides: B,
    neighbours: [CellIndex; 4],
    cell: Cell,
}

impl<B: Bits> Geometry<B> {
    pub fn new(board: Board) -> Self {
        let select = |test: &dyn Fn(Cell) -> bool| {
            B::of(board.cells().filter(|&cell| test(cell)).map(|cell| board.index_of(cell)))
        };
        let shape = |way, length: usize| {
            let cells = Berth::new(Cell::new(0, 0), way, length as u8).cells();
            B::of(cells.filter(|&cell| board.contains(cell)).map(|cell| board.index_of(cell)))
        };
        let place = |cell: Cell| {
            let neighbours = [(0, -1), (0, 1), (-1, 0), (1, 0)].map(|(across, down)| {
                let next = Cell::new(cell.column().wrapping_add_signed(across), cell.row().wrapping_add_signed(down));
                board.index_of(if board.contains(next) { next } else { cell })
            });
            let mask = B::single(board.index_of(cell));
            Place { mask, sides: B::of(neighbours) & !mask, neighbours, cell }
        };
        Self {
            board,
            all: select(&|_| true),
            but_first_column: select(&|cell| cell.column() > 0),
            but_last_column: select(&|cell| cell.column() + 1 < board.columns),
            shapes: Orientation::BOTH.map(|way| std::array::from_fn(|length| shape(way, length))),
            lines: [
                (0..board.rows).map(|row| select(&|cell| cell.row() == row)).collect(),
                (0..board.columns).map(|column| select(&|cell| cell.column() == column)).collect(),
            ],
            places: board.cells().map(place).collect(),
        }
    }

    pub fn select(&self, test: impl Fn(Cell) -> bool) -> B {
        B::of(self.all.iter().filter(|&spot| test(self.cell(spot))))
    }

    #[inline(always)]
    pub fn cell(&self, spot: CellIndex) -> Cell {
        self.places[spot.index()].cell
    }

    /// The rows, and then the columns.
    #[inline(always)]
    pub fn lines(&self) -> impl Iterator<Item = B> {
        self.lines.iter().flatten().copied()
    }

    /// The row and the column of `spot`.
    #[inline(always)]
    pub fn lines_through(&self, spot: CellIndex) -> [B; 2] {
        let cell = self.cell(spot);
        [self.lines[0][usize::from(cell.row())], self.lines[1][usize::from(cell.column())]]
    }

    #[inline(always)]
    pub fn shot(&self, spot: CellIndex) -> Shot<B> {
        Shot { cell: spot, mask: self.places[spot.index()].mask }
    }

    /// The next spot in `direction`, or `spot` itself at the edge.
    #[inline(always)]
    pub fn neighbour(&self, spot: CellIndex, direction: Direction) -> CellIndex {
        self.neighbours(spot)[direction as usize]
    }

    /// [`Self::neighbour`] in each of [`Direction::ALL`].
    #[inline(always)]
    pub fn neighbours(&self, spot: CellIndex) -> [CellIndex; 4] {
        self.places[spot.index()].neighbours
    }

    #[inline(always)]
    pub fn sides_of(&self, spot: CellIndex) -> B {
        self.places[spot.index()].sides
    }

    #[inline(always)]
    pub fn mask(&self, berth: Berth) -> B {
        self.shapes[berth.orientation() as usize][usize::from(berth.length())]
            .moved_to(self.board.index_of(berth.start()))
    }

    /// `set` moved one cell right or down.
    #[inline(always)]
    pub fn onward(&self, set: B, orientation: Orientation) -> B {
        match orientation {
            Orientation::Horizontal => set.shift_forward(1) & self.but_first_column,
            Orientation::Vertical => set.shift_forward(self.board.columns.into()) & self.all,
        }
    }

    /// `set` moved one cell left or up.
    #[inline(always)]
    pub fn backward(&self, set: B, orientation: Orientation) -> B {
        match orientation {
            Orientation::Horizontal => set.shift_back(1) & self.but_last_column,
            Orientation::Vertical => set.shift_back(self.board.columns.into()),
        }
    }

    /// The neighbours of `set` along one axis.
    #[inline(always)]
    pub fn beside(&self, set: B, orientation: Orientation) -> B {
        self.onward(set, orientation) | self.backward(set, orientation)
    }

    /// The cells that share a side with a cell of `set`.
    #[inline(always)]
    pub fn sides(&self, set: B) -> B {
        self.beside(set, Orientation::Horizontal) | self.beside(set, Orientation::Vertical)
    }

    #[inline(always)]
    pub fn diagonals(&self, set: B) -> B {
        self.beside(self.beside(set, Orientation::Horizontal), Orientation::Vertical)
    }

    /// A ship's cells, and those that no other ship may then take.
    #[inline(always)]
    pub fn exclusion_zone(&self, ship: B, touching: Touching) -> B {
        match touching {
            Touching::Allowed => ship,
            Touching::Corners => ship | self.sides(ship),
            Touching::Never => ship | self.sides(ship) | self.diagonals(ship),
        }
    }

    /// The top or left cells of the berths that lie wholly within `room`.
    #[inline(always)]
    pub fn starts(&self, room: B, orientation: Orientation, length: u8) -> B {
        let mut starts = room;
        for _ in 1..length {
            starts = room & self.backward(starts, orientation);
        }
        starts
    }

    /// The cells under some berth of `length` that lies wholly within `room`.
    #[inline(always)]
    pub fn coverable(&self, room: B, length: u8) -> B {
        let mut reached = B::EMPTY;
        for orientation in Orientation::BOTH {
            let mut covered = self.starts(room, orientation, length);
            for _ in 1..length {
                covered |= self.onward(covered, orientation);
            }
            reached |= covered;
        }
        reached
    }

    /// The berths of `length` that lie wholly within `room`.
    pub fn berths_within(&self, room: B, length: u8) -> impl Iterator<Item = Berth> {
        Orientation::of_length(length).iter().flat_map(move |&way| {
            self.starts(room, way, length).iter().map(move |start| Berth::new(self.cell(start), way, length))
        })
    }

    /// The berths of `length` that cover `spot` and lie wholly within `room`.
    pub fn berths_through(&self, spot: CellIndex, room: B, length: u8) -> impl Iterator<Item = Berth> {
        Orientation::of_length(length).iter().flat_map(move |&way| {
            let near = (1..length).fold(B::single(spot), |near, _| near | self.backward(near, way));
            (self.starts(room, way, length) & near).iter().map(move |start| Berth::new(self.cell(start), way, length))
        })
    }
}
