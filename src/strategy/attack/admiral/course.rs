//! Plans the whole hunt for the last ship: the order of shots, for as long as they miss.
//!
//! A course's cost is exact: the misses, those of the sinking included, summed over the ship's
//! live berths. Annealing starts from the best of a few greedy courses, and looks for a cheaper one.

use super::lattice::is_on_lattice;
use crate::game::{Bits, Cell, CellIndex, Geometry};
use crate::random::Random;

/// The changes that annealing tries, for each shot of the course.
const TRIES_PER_SHOT: usize = 500;
/// The most that a change may cost and still be kept, at first. It falls to 0.
const FIRST_SLACK: usize = 6;
/// What a greedy course multiplies a cell's berths by, off its lattice and on it.
const LATTICE_PULLS: [[usize; 2]; 2] = [[5, 7], [10, 21]];

/// A bit for each berth, by orientation and first cell.
type Berths = [u128; 2];

/// The misses that it takes to sink a ship after a first hit, summed over the berths through that
/// hit: `across` and `down` of them.
fn sinking_misses(length: usize, across: usize, down: usize) -> usize {
    if across == 0 || down == 0 {
        return (across + down).saturating_sub(1);
    }
    let probe = |along: usize, other: usize| match along == length {
        // With room on both sides, a miss leaves the berth that ends at the hit.
        true => (1 + other) + (length - 2) + sinking_misses(length, 1, other),
        false => other + (along - 1) + (other - 1),
    };
    probe(across, down).min(probe(down, across))
}

/// How things stand after one shot of a course.
#[derive(Clone, Copy)]
struct Leg {
    cell: usize,
    left: Berths,
    berths_left: usize,
    cost: usize,
}

/// The last ship's berths. Cells are numbered among those that it can reach.
pub(super) struct Waters {
    length: u8,
    cells: Vec<(CellIndex, Cell)>,
    /// By cell, the berths over it.
    over: Vec<Berths>,
    /// By orientation and first cell, a berth's cells.
    under: [Vec<Vec<usize>>; 2],
    /// [`sinking_misses`] by its last two arguments.
    sinking: Vec<[usize; 32]>,
    start: Leg,
}

impl Waters {
    /// Nothing, where there is no order to choose or there are too many cells.
    pub fn new<B: Bits>(geometry: &Geometry<B>, field: B, length: u8) -> Option<Self> {
        let cells: Vec<_> = geometry.coverable(field, length).iter().map(|spot| (spot, geometry.cell(spot))).collect();
        if length == 1 || !(1..=u128::BITS as usize).contains(&cells.len()) {
            return None;
        }
        let mut start = Leg { cell: 0, left: [0; 2], berths_left: 0, cost: 0 };
        let (mut over, mut under) = (vec![[0; 2]; cells.len()], [(); 2].map(|()| vec![Vec::new(); cells.len()]));
        for berth in geometry.berths_within(field, length) {
            let numbers: Vec<_> =
                geometry.board.indices_of(berth).map(|spot| cells.partition_point(|cell| cell.0 < spot)).collect();
            let (way, first) = (berth.orientation() as usize, numbers[0]);
            start.left[way] |= 1 << first;
            start.berths_left += 1;
            numbers.iter().for_each(|&cell| over[cell][way] |= 1 << first);
            under[way][first] = numbers;
        }
        let most = usize::from(length);
        let misses = |across| std::array::from_fn(|down| sinking_misses(most, across, down.min(most)));
        Some(Self { length, cells, over, under, sinking: (0..=most).map(misses).collect(), start })
    }

    /// The best course found, last shot first.
    #[inline(always)]
    pub fn plan(&self, random: &mut Random) -> Vec<CellIndex> {
        let mut course = self.best_greedy_course(random);
        let (mut best, mut order, mut tail) = (course.clone(), Vec::new(), Vec::new());
        let tries = TRIES_PER_SHOT * (course.len() - 1);
        for tries_left in (0..tries).rev() {
            order.clear();
            order.extend(course.iter().map(|leg| leg.cell));
            let Some(changed) = self.vary(&course, &mut order, random) else { continue };
            let most = cost(&course) + random.below(1 + FIRST_SLACK * tries_left / tries);
            if self.sail(course[changed - 1], &order[changed..], most, &mut tail) {
                course.truncate(changed);
                course.extend_from_slice(&tail);
                if cost(&course) < cost(&best) {
                    best.clone_from(&course);
                }
            }
        }
        best[1..].iter().rev().map(|leg| self.cells[leg.cell].0).collect()
    }

    #[inline(always)]
    fn found(&self, at: &Leg, cell: usize) -> [usize; 2] {
        [(at.left[0] & self.over[cell][0]).count(), (at.left[1] & self.over[cell][1]).count()]
    }

    /// The next leg, unless `cell` finds no berth.
    #[inline(always)]
    fn fire(&self, at: &Leg, cell: usize) -> Option<Leg> {
        let ([across, down], over) = (self.found(at, cell), self.over[cell]);
        let berths_left = at.berths_left - across - down;
        let cost = at.cost + berths_left + self.sinking[across][down % 32];
        (across + down > 0).then_some(Leg {
            cell,
            left: [at.left[0] & !over[0], at.left[1] & !over[1]],
            berths_left,
            cost,
        })
    }

    /// The leg to whichever of `cells` has the most berths, each counted as `weigh` says.
    #[inline(always)]
    fn fire_greedily(
        &self,
        at: &Leg,
        cells: impl Iterator<Item = usize>,
        weigh: impl Fn(usize) -> usize,
    ) -> Option<Leg> {
        let mut best = (0, 0);
        for cell in cells {
            let [across, down] = self.found(at, cell);
            best = best.max(((across + down) * weigh(cell), cell));
        }
        self.fire(at, best.1)
    }

    /// A course begins with the leg before its first shot.
    #[inline(always)]
    fn best_greedy_course(&self, random: &mut Random) -> Vec<Leg> {
        let mut best: Vec<Leg> = Vec::new();
        for pull in LATTICE_PULLS {
            for lattice in 0..2 * self.length {
                let weight = |&(_, cell): &(CellIndex, Cell)| {
                    let is_on = is_on_lattice(cell, self.length, lattice);
                    1000 * pull[usize::from(is_on)] + random.below(32)
                };
                let weights: Vec<usize> = self.cells.iter().map(weight).collect();
                let mut course = vec![self.start];
                while let Some(leg) =
                    self.fire_greedily(&course[course.len() - 1], 0..weights.len(), |cell| weights[cell])
                {
                    course.push(leg);
                }
                if cost(&course) < cost(&best) {
                    best = course;
                }
            }
        }
        best
    }

    /// Moves, adds or replaces one shot in `order`, the cells of `course`. Returns the first leg changed.
    #[inline(always)]
    fn vary(&self, course: &[Leg], order: &mut Vec<usize>, random: &mut Random) -> Option<usize> {
        let shots = course.len() - 1;
        let (from, to) = (1 + random.below(shots), 1 + random.below(shots));
        let (cell, to) = match random.below(4) {
            0 => {
                order.insert(to, random.below(self.cells.len()));
                return Some(to);
            }
            1 => (order[from], to),
            2 => (self.stand_in(course, from, random), to),
            _ => (self.stand_in(course, from, random), from),
        };
        let old = order.remove(from);
        order.insert(to, cell);
        ((cell, to) != (old, from)).then_some(from.min(to))
    }

    /// A cell of one of the berths that `leg` finds.
    #[inline(always)]
    fn stand_in(&self, course: &[Leg], leg: usize, random: &mut Random) -> usize {
        let found = |way: usize| course[leg - 1].left[way] & !course[leg].left[way];
        let drawn = random.below(2);
        let way = if found(drawn) == 0 { 1 - drawn } else { drawn };
        let first = if random.below(2) == 0 { found(way).trailing_zeros() } else { found(way).ilog2() };
        self.under[way][first as usize][random.below(self.length.into())]
    }

    /// Fills `legs` with the shots of `order` that find a berth, and then with shots at the berths
    /// that remain. Says whether the cost stayed within `most`.
    #[inline(always)]
    fn sail(&self, mut at: Leg, order: &[usize], most: usize, legs: &mut Vec<Leg>) -> bool {
        legs.clear();
        let mut order = order.iter();
        while at.berths_left > 0 && at.cost <= most {
            let next = match order.next() {
                Some(&cell) => self.fire(&at, cell),
                None => {
                    let way = usize::from(at.left[0] == 0);
                    self.fire_greedily(
                        &at,
                        self.under[way][at.left[way].trailing_zeros() as usize].iter().copied(),
                        |_| 1,
                    )
                }
            };
            legs.extend(next);
            at = next.unwrap_or(at);
        }
        at.cost <= most
    }
}

#[inline(always)]
fn cost(course: &[Leg]) -> usize {
    course.last().map_or(usize::MAX, |leg| leg.cost)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Narrow};

    #[test]
    fn courses_are_the_best_possible_on_small_boards() {
        // The shots in all, over every berth, of the best possible play.
        for (side, length, fewest) in [(3, 2, 54), (4, 3, 90)] {
            let geometry = Geometry::<Narrow>::new(Board { columns: side, rows: side });
            let waters = Waters::new(&geometry, geometry.all, length).unwrap();
            let cells = waters.plan(&mut Random::fixed(1)).into_iter().rev().map(CellIndex::index);
            let end = cells.fold(waters.start, |leg, cell| waters.fire(&leg, cell).unwrap());
            assert_eq!((end.berths_left, end.cost + usize::from(length) * waters.start.berths_left), (0, fewest));
        }
    }
}
