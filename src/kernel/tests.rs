//! Every kernel of every backend, against a direct computation from its definition.

use super::{Backend, BerthCounts, Engine, EngineTask, GapTracker, Weight};
use crate::game::{Bits, Board, CellIndex, Direction, Geometry, Outcome, ShipCounts};
use crate::random::Random;

#[test]
fn kernels_agree_with_their_definitions() {
    let narrow = [(10, 10), (12, 10), (10, 12), (11, 11), (8, 8), (1, 12), (7, 1)];
    let larger = [(13, 5), (16, 16), (26, 9), (1, 26), (17, 17), (26, 26)];
    for (columns, rows) in narrow.into_iter().chain(larger) {
        let board = Board { columns, rows };
        for backend in [Backend::Fastest, Backend::Portable, Backend::Wide] {
            for seed in 0..20 {
                backend.run(board, CheckKernels { board, seed });
            }
        }
    }
}

struct CheckKernels {
    board: Board,
    seed: u64,
}

/// A random position on a board.
struct Position<'a, B> {
    geometry: &'a Geometry<B>,
    /// The cells that are not blocked.
    passable: B,
    candidates: B,
}

impl EngineTask for CheckKernels {
    type Output = ();

    fn with<E: Engine>(self, engine: E) {
        let Self { board, seed } = self;
        let random = &mut Random::new(seed);
        let geometry = &Geometry::<E::Bits>::new(board);
        let fleet: Vec<u8> = (0..=random.below(8)).map(|_| 1 + random.below(9) as u8).collect();

        // One tracker serves all the positions, so it has to unblock cells as well as block them.
        let mut tracker = GapTracker::new(engine, geometry);
        for density in [1.0, 0.95, 0.8, 0.4] {
            let mut passable = E::Bits::of(geometry.all.iter().filter(|_| random.chance(density)));
            for berth in board.berths(1 + random.below(12) as u8).filter(|_| random.chance(0.01)) {
                let sunk = Outcome::Sunk { length: None, berth: Some(berth), ship: None };
                tracker.observe(geometry, board.index_of(berth.end()), sunk);
                passable &= !geometry.mask(berth);
            }
            let candidates = E::Bits::of(passable.iter().filter(|_| random.chance(density)));
            let position = Position { geometry, passable, candidates };
            let gaps = tracker.update(geometry, passable);

            check_nth(engine, &position);
            check_gather_and_scatter(engine, &position, random);
            check_most_covered(engine, &position, gaps, &fleet);
            if !board.is_narrow() {
                // So many berths cover a cell that the count does not fit a byte.
                check_most_covered(engine, &position, gaps, &[[7; 16], [5; 16]].concat());
            }
            check_widest_gaps(engine, &position, gaps, 1 + random.below(26) as u8);
            check_weights::<E, i16>(engine, board, candidates, 100, random);
            check_weights::<E, i32>(engine, board, candidates, 100_000, random);
        }
    }
}

/// The `candidates` with the greatest `score`.
fn greatest<B: Bits>(candidates: B, score: impl Fn(CellIndex) -> i64) -> B {
    let maximum = candidates.iter().map(&score).max();
    B::of(candidates.iter().filter(|&cell| Some(score(cell)) == maximum))
}

fn check_nth<E: Engine>(engine: E, position: &Position<E::Bits>) {
    for (rank, cell) in position.candidates.iter().enumerate() {
        assert!(engine.nth(position.candidates, rank) == position.geometry.shot(cell));
    }
}

fn check_gather_and_scatter<E: Engine>(engine: E, position: &Position<E::Bits>, random: &mut Random) {
    let &Position { geometry, passable, .. } = position;
    let row = random.below(geometry.board.rows.into()) as u8;
    let column = random.below(geometry.board.columns.into()) as u8;

    for line in [geometry.select(|cell| cell.row() == row), geometry.select(|cell| cell.column() == column)] {
        let bits = engine.gather(passable, line);
        for (bit, cell) in line.iter().enumerate() {
            assert_eq!((bits >> bit) & 1 == 1, passable.contains(cell));
        }
        assert_eq!(engine.scatter(bits, line), passable & line);
    }
}

fn check_most_covered<E: Engine>(engine: E, position: &Position<E::Bits>, gaps: &E::Gaps, fleet: &[u8]) {
    let &Position { geometry, passable, candidates } = position;
    let covering =
        |cell| fleet.iter().map(|&length| geometry.berths_through(cell, passable, length).count() as i64).sum();

    let afloat = ShipCounts::of(fleet);
    let berths = BerthCounts::new(&afloat, &afloat, u8::MAX);
    assert_eq!(engine.most_covered(gaps, &berths, candidates), greatest(candidates, covering));
}

fn check_widest_gaps<E: Engine>(engine: E, position: &Position<E::Bits>, gaps: &E::Gaps, distance: u8) {
    let &Position { geometry, passable, candidates } = position;
    let gap = |mut cell, direction| {
        let mut gap = 1;
        loop {
            // At the edge, a cell is its own neighbour.
            let next = geometry.neighbour(cell, direction);
            if next == cell || !passable.contains(next) {
                return gap;
            }
            cell = next;
            gap += 1;
        }
    };
    let d = i64::from(distance);
    let axis_score = |a: i64, b: i64| a * b * (2 * d - a % d - b % d);
    let score = |cell| {
        let [up, down, left, right] = Direction::ALL.map(|direction| gap(cell, direction));
        axis_score(up, down) + axis_score(left, right)
    };

    assert_eq!(engine.widest_gaps(gaps, distance, candidates), greatest(candidates, score));
}

fn check_weights<E: Engine, W: Weight + Into<i64>>(
    engine: E,
    board: Board,
    cells: E::Bits,
    scale: i32,
    random: &mut Random,
) {
    // Few distinct values, so that there are ties. 768 cells is the largest board with its padding.
    let weights: Vec<W> = (0..768).map(|_| W::of((random.below(9) as i32 - 5) * scale)).collect();
    assert_eq!(engine.heaviest(&weights, cells), greatest(cells, |cell| weights[cell.index()].into()));

    let factors: Vec<i8> = weights.iter().map(|_| random.below(9) as i8 - 1).collect();
    let mut changed = weights.clone();
    engine.add_scaled(&mut changed, &factors, W::of(-7));
    engine.raise(&mut changed, cells, W::of(5));

    for index in 0..board.size() {
        let factor = i64::from(factors[index]);
        let mut expected = if factor < 0 { W::NONE.into() } else { weights[index].into() - 7 * factor };
        if cells.contains(CellIndex::new(index)) {
            expected += 5;
        }
        assert_eq!(changed[index].into(), expected);
    }
}
