//! Operations on bitboards that depend on the board's size: neighbours, lines and berths.

use std::sync::Arc;

use super::{Berth, Bits, Board, Cell, CellIndex, Cross, MAX_SIDE, Orientation, Shot, Touching};

/// The direction from a cell to one of its sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The two directions along `orientation`.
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
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The cell one step from `cell`. It may be off the board.
    fn step_from(self, cell: Cell) -> Cell {
        match self {
            Self::Up => Cell::new(cell.column(), cell.row().wrapping_sub(1)),
            Self::Down => Cell::new(cell.column(), cell.row() + 1),
            Self::Left => Cell::new(cell.column().wrapping_sub(1), cell.row()),
            Self::Right => Cell::new(cell.column() + 1, cell.row()),
        }
    }
}

/// The masks and look-up tables of one board.
///
/// Clones share their tables, so that many games at once stay in the cache.
#[derive(Debug, Clone)]
pub(crate) struct Geometry<B> {
    pub board: Board,
    /// Every cell of the board.
    pub all: B,
    without_first_column: B,
    without_last_column: B,
    /// The cells of a ship in the top left corner, indexed by orientation and then by length.
    corner_ships: Arc<[[B; MAX_SIDE + 1]; 2]>,
    rows: Arc<[B]>,
    columns: Arc<[B]>,
    cells: Arc<[CellInfo<B>]>,
}

/// What is computed in advance for one cell.
#[derive(Debug, Clone)]
struct CellInfo<B> {
    mask: B,
    sides: B,
    neighbours: [CellIndex; 4],
    cell: Cell,
}

impl<B: Bits> CellInfo<B> {
    fn new(board: Board, cell: Cell) -> Self {
        let neighbours = Direction::ALL.map(|direction| {
            let next = direction.step_from(cell);
            board.index_of(if board.contains(next) { next } else { cell })
        });
        let mask = B::single(board.index_of(cell));
        Self { mask, sides: B::of(neighbours) & !mask, neighbours, cell }
    }
}

impl<B: Bits> Geometry<B> {
    pub fn new(board: Board) -> Self {
        let corner_ship = |orientation, length: usize| {
            let cells = Berth::new(Cell::new(0, 0), orientation, length as u8).cells();
            B::of(cells.filter(|&cell| board.contains(cell)).map(|cell| board.index_of(cell)))
        };
        let corner_ships: [[B; MAX_SIDE + 1]; 2] =
            Orientation::BOTH.map(|orientation| std::array::from_fn(|length| corner_ship(orientation, length)));

        let [first_row, first_column] = corner_ships.map(|by_length| by_length[MAX_SIDE]);
        let rows: Arc<[B]> = (0..board.rows).map(|row| first_row.moved_to(board.index_of(Cell::new(0, row)))).collect();
        let columns: Arc<[B]> = (0..board.columns).map(|column| first_column.shift_forward(column.into())).collect();
        let all = rows.iter().fold(B::EMPTY, |all, &row| all | row);

        Self {
            board,
            all,
            without_first_column: all & !first_column,
            without_last_column: all & !columns[columns.len() - 1],
            corner_ships: Arc::new(corner_ships),
            rows,
            columns,
            cells: board.cells().map(|cell| CellInfo::new(board, cell)).collect(),
        }
    }

    /// The cells that pass `test`.
    pub fn select(&self, test: impl Fn(Cell) -> bool) -> B {
        B::of(self.all.iter().filter(|&index| test(self.cell(index))))
    }

    /// [`Board::cell`] without a division.
    #[inline(always)]
    pub fn cell(&self, index: CellIndex) -> Cell {
        self.cells[index.index()].cell
    }

    /// The rows, and then the columns.
    #[inline(always)]
    pub fn lines(&self) -> impl Iterator<Item = B> {
        self.rows.iter().chain(self.columns.iter()).copied()
    }

    /// The row that holds `cell`.
    #[inline(always)]
    pub fn row_of(&self, cell: CellIndex) -> B {
        self.rows[usize::from(self.cell(cell).row())]
    }

    /// The column that holds `cell`.
    #[inline(always)]
    pub fn column_of(&self, cell: CellIndex) -> B {
        self.columns[usize::from(self.cell(cell).column())]
    }

    #[inline(always)]
    pub fn shot(&self, cell: CellIndex) -> Shot<B> {
        Shot { cell, mask: self.cells[cell.index()].mask }
    }

    /// The next cell in `direction`, or `cell` itself at the edge of the board.
    #[inline(always)]
    pub fn neighbour(&self, cell: CellIndex, direction: Direction) -> CellIndex {
        self.cells[cell.index()].neighbours[direction as usize]
    }

    /// [`Self::neighbour`] in each of [`Direction::ALL`].
    #[inline(always)]
    pub fn neighbours(&self, cell: CellIndex) -> [CellIndex; 4] {
        self.cells[cell.index()].neighbours
    }

    /// The cells that share a side with `cell`.
    #[inline(always)]
    pub fn sides_of(&self, cell: CellIndex) -> B {
        self.cells[cell.index()].sides
    }

    /// The cells under `berth`, which must be on the board.
    #[inline(always)]
    pub fn mask(&self, berth: Berth) -> B {
        self.line(self.board.index_of(berth.start()), berth.orientation(), berth.length())
    }

    /// This many cells from `start` on, which must be on the board.
    #[inline(always)]
    pub fn line(&self, start: CellIndex, orientation: Orientation, length: u8) -> B {
        self.corner_ships[orientation as usize][usize::from(length)].moved_to(start)
    }

    /// The cells that a ship of `length` on `cell` could cover, on the empty board.
    #[inline(always)]
    pub fn within_reach(&self, cell: CellIndex, length: u8) -> B {
        let centre = self.cell(cell);
        let arms = |orientation, position: u8, size: u8| {
            let (back, forward) = (position.min(length - 1), (size - position).min(length));
            let start = cell.index() - usize::from(back) * self.board.stride(orientation);
            self.line(CellIndex::new(start), orientation, back + forward)
        };
        arms(Orientation::Horizontal, centre.column(), self.board.columns)
            | arms(Orientation::Vertical, centre.row(), self.board.rows)
    }

    /// `set` moved one cell right or down. Cells that leave the board are dropped.
    ///
    /// The rows follow each other in the bits, so a shift carries a row's last cell into the first column:
    ///
    /// ```text
    /// set  x . x    shifted  . x .    masked  . x .
    ///      . . .             x . .            . . .
    /// ```
    #[inline(always)]
    pub fn step_forward(&self, set: B, orientation: Orientation) -> B {
        match orientation {
            Orientation::Horizontal => set.shift_forward(1) & self.without_first_column,
            Orientation::Vertical => set.shift_forward(self.board.columns.into()) & self.all,
        }
    }

    /// `set` moved one cell left or up. Cells that leave the board are dropped.
    #[inline(always)]
    pub fn step_back(&self, set: B, orientation: Orientation) -> B {
        match orientation {
            Orientation::Horizontal => set.shift_back(1) & self.without_last_column,
            Orientation::Vertical => set.shift_back(self.board.columns.into()),
        }
    }

    /// The cells that are next to a cell of `set` along `orientation`.
    #[inline(always)]
    pub fn beside(&self, set: B, orientation: Orientation) -> B {
        self.step_forward(set, orientation) | self.step_back(set, orientation)
    }

    /// The cells that share a side with a cell of `set`.
    #[inline(always)]
    pub fn sides(&self, set: B) -> B {
        self.beside(set, Orientation::Horizontal) | self.beside(set, Orientation::Vertical)
    }

    /// The cells that are one diagonal step from a cell of `set`.
    #[inline(always)]
    pub fn diagonals(&self, set: B) -> B {
        self.beside(self.beside(set, Orientation::Horizontal), Orientation::Vertical)
    }

    /// A ship's cells, and those that the touching rule closes to other ships.
    #[inline(always)]
    pub fn exclusion_zone(&self, ship: B, touching: Touching) -> B {
        match touching {
            Touching::Allowed => ship,
            Touching::Corners => ship | self.sides(ship),
            Touching::Never => ship | self.sides(ship) | self.diagonals(ship),
        }
    }

    /// The top or left cells of the berths that lie wholly within `available`. Each step keeps the cells whose
    /// neighbour starts a berth that is one shorter:
    ///
    /// ```text
    /// available   x x x x . x x .
    /// length 2    x x x . . x . .
    /// length 3    x x . . . . . .
    /// ```
    #[inline(always)]
    pub fn starts(&self, available: B, orientation: Orientation, length: u8) -> B {
        let mut starts = available;
        for _ in 1..length {
            starts = available & self.step_back(starts, orientation);
        }
        starts
    }

    /// The number of berths of `length` that lie wholly within `available`.
    pub fn count_berths(&self, available: B, length: u8) -> usize {
        Orientation::of_length(length).iter().map(|&along| self.starts(available, along, length).count()).sum()
    }

    /// The cells under at least one berth of `length` that lies wholly within `available`.
    #[inline(always)]
    pub fn coverable(&self, available: B, length: u8) -> B {
        let mut coverable = B::EMPTY;
        for orientation in Orientation::BOTH {
            let mut covered = self.starts(available, orientation, length);
            for _ in 1..length {
                covered |= self.step_forward(covered, orientation);
            }
            coverable |= covered;
        }
        coverable
    }

    /// The berths of `length` that lie wholly within `available`.
    pub fn berths_within(&self, available: B, length: u8) -> impl Iterator<Item = Berth> {
        Orientation::of_length(length).iter().flat_map(move |&orientation| {
            let starts = self.starts(available, orientation, length);
            starts.iter().map(move |start| Berth::new(self.cell(start), orientation, length))
        })
    }

    /// The berths of `length` that cover `cell` and lie wholly within `available`.
    pub fn berths_through(&self, cell: CellIndex, available: B, length: u8) -> impl Iterator<Item = Berth> {
        Cross::new(self, cell, available, length).berths(length)
    }
}
