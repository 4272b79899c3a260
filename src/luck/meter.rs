//! Going through a finished game shot by shot, to find each surprise and its features.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, dispatch, f32x8, u32x8};

use super::damage::{Damage, GroupState};
use super::features::{Classes, FEATURES, Features, QUAD_SIZE, QUADS, Quad};
use super::odds::{EquallyLikely, HitChances, WeightSums};
use super::open_cells::OpenCells;
use super::ship_group::{ByShip, GROUP_SIZE, ShipGroup, to_float};
use super::{Fit, Luck, Odds};
use crate::game::{Berth, Board, Cell, CellIndex, Rules, Touching, set_bits};
use crate::kernel::Backend;

/// Stands for a ship's index on a cell with no ship.
const WATER: u8 = u8::MAX;

/// Measures games of one set of rules, against one defence.
pub(crate) struct Meter {
    pub(super) backend: Backend,
    board: Board,
    odds: Odds,
    groups: Vec<(ShipGroup, Damage)>,
    /// Each cell, with the index of the ship that lies on it in the game that is being measured.
    cells: Vec<(Cell, u8)>,
}

/// The game that is being measured.
struct MeteredGame<'a> {
    board: Board,
    touching: Touching,
    /// As in [`Meter`].
    cells: &'a [(Cell, u8)],
    berths: &'a [Berth],
    shots: &'a [CellIndex],
}

/// One shot's surprises for the ships of a group, and their features. A ship that has sunk has a surprise of 0.
struct Surprises<'a, S: Simd> {
    state: &'a GroupState,
    values: f32x8<S>,
    features: [f32x8<S>; FEATURES],
}

/// One shot's surprise for one ship.
#[cfg(test)]
pub(super) struct Surprise {
    pub value: f32,
    pub classes: Classes,
    pub features: [f32; FEATURES],
}

impl Meter {
    /// A meter that measures no luck until it is given a fit.
    pub fn new(rules: &Rules, odds: Odds, backend: Backend) -> Self {
        let firsts = (0..rules.fleet().len()).step_by(GROUP_SIZE);
        Self {
            backend,
            board: rules.board,
            odds,
            groups: firsts.map(|first| (ShipGroup::new(rules, first), Damage::new(rules, first))).collect(),
            cells: rules.board.cells().map(|cell| (cell, WATER)).collect(),
        }
    }

    pub fn set_fit(&mut self, fit: &Fit) {
        for (_, damage) in &mut self.groups {
            damage.set_coefficients(fit.coefficients());
        }
    }

    /// The luck of `shots` at the ships in `berths`, which are in the order of the fleet. None if the fit measures none.
    pub fn luck(&mut self, berths: &[Berth], shots: &[CellIndex]) -> Option<Luck> {
        if !self.groups.iter().all(|(_, damage)| damage.has_coefficients()) {
            return None;
        }
        let by_ship = dispatch!(self.backend.level(), simd => {
            let mut sums = f32x8::splat(simd, 0.0);
            self.run(simd, berths, shots, #[inline(always)] |surprises| sums += surprises.weighted(simd));
            sums.to_array()
        });
        Some(Luck::from_shots(by_ship.iter().sum()))
    }

    /// For each coefficient, the sum over a game of its feature times the surprise.
    pub(super) fn terms(&mut self, berths: &[Berth], shots: &[CellIndex]) -> [Quad; QUADS] {
        let mut terms = [Quad::default(); QUADS];
        dispatch!(self.backend.level(), simd => {
            // The classes change only at a hit, so the shots in between are summed first.
            let mut classes = ByShip::default();
            let mut sums = [f32x8::splat(simd, 0.0); FEATURES];
            self.run(simd, berths, shots, #[inline(always)] |surprises| {
                if surprises.state.classes != classes {
                    add_terms(&mut terms, &classes, &sums);
                    (classes, sums) = (surprises.state.classes, [f32x8::splat(simd, 0.0); FEATURES]);
                }
                for (sum, feature) in sums.iter_mut().zip(surprises.features) {
                    *sum += feature * surprises.values;
                }
            });
            add_terms(&mut terms, &classes, &sums);
        });
        terms
    }

    /// Calls `visit` with the index of the ship, for each surprise.
    #[cfg(test)]
    pub(super) fn for_each_surprise(
        &mut self,
        berths: &[Berth],
        shots: &[CellIndex],
        mut visit: impl FnMut(usize, Surprise),
    ) {
        let first_ships: Vec<usize> =
            self.groups.iter().flat_map(|(group, _)| vec![group.first; shots.len()]).collect();
        let mut first_ships = first_ships.into_iter();
        dispatch!(self.backend.level(), simd => self.run(simd, berths, shots, |Surprises { state, values, features }| {
            for (slot, ship) in (0..GROUP_SIZE).zip(first_ships.next().unwrap()..) {
                let features = features.map(|feature| feature[slot]);
                visit(ship, Surprise { value: values[slot], classes: state.classes[slot], features });
            }
        }));
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, berths: &[Berth], shots: &[CellIndex], mut visit: impl FnMut(Surprises<S>)) {
        self.mark_ships(berths, |ship| ship);
        let game = MeteredGame { board: self.board, touching: self.odds.touching, cells: &self.cells, berths, shots };
        for (group, damage) in &mut self.groups {
            match &self.odds.weights {
                None => game.follow(simd, group, damage, EquallyLikely, &mut visit),
                Some(weights) => {
                    let sums = WeightSums { weights: &weights[group.first..][..group.len], totals: [0; _] };
                    game.follow(simd, group, damage, sums, &mut visit);
                }
            }
        }
        self.mark_ships(berths, |_| WATER);
    }

    #[inline(always)]
    fn mark_ships(&mut self, berths: &[Berth], mark: impl Fn(u8) -> u8) {
        for (ship, &berth) in (0..).zip(berths) {
            for cell in self.board.indices_of(berth) {
                self.cells[cell.index()].1 = mark(ship);
            }
        }
    }
}

impl MeteredGame<'_> {
    /// Goes through the shots, for the ships of one `group`.
    #[inline(always)]
    fn follow<S: Simd>(
        &self,
        simd: S,
        group: &mut ShipGroup,
        damage: &mut Damage,
        mut odds: impl HitChances<S>,
        visit: &mut impl FnMut(Surprises<S>),
    ) {
        let mut possible = group.begin(simd, self.berths, self.touching, &mut odds);
        damage.reset();
        let mut state = damage.state();
        let mut open = OpenCells::all_of(self.board);
        let per_cell = 1.0 / self.board.size() as f32;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));

        for shot in self.shots {
            let (cell, ship) = self.cells[shot.index()];
            let is_hit = group.is_ship(simd, ship.into());
            let berths = group.take_covering(simd, cell);
            let covering = berths[0].1.count_ones() + berths[1].1.count_ones();
            let chances = odds.fire(simd, berths, to_float(covering) / to_float(possible.max(1)), is_hit);

            // The features are scaled to about 1, since they share one penalty.
            let around = open.around(cell);
            let scaled = |count: u32, scale: f32| to_float(u32x8::splat(simd, count)) * scale;
            let room = to_float(possible) * per_cell;
            let hunted_share = scaled(open.of_hunted_colour(), per_cell);
            #[rustfmt::skip]
            let features = [
                one, room, hunted_share, chances,
                scaled(open.count, per_cell), scaled(around.count, 1.0 / 9.0), scaled(around.count_beside, 1.0 / 6.0),
                to_float(group.room_around(simd, cell, around.by_row)) * (1.0 / 9.0),
                to_float(covering) * 0.1, room * room, hunted_share * hunted_share, room.sqrt(),
            ];
            visit(Surprises { state, values: is_hit.select(one, zero) - chances, features });

            possible = is_hit.select(covering, possible - covering);
            open.close(cell);
            if ship != WATER {
                group.keep_only(simd, berths, is_hit);
                let has_sunk = damage.record_hit(ship.into());
                state = damage.state();
                if self.touching != Touching::Allowed && has_sunk {
                    open.close_zone(self.berths[usize::from(ship)], self.touching, self.board);
                }
            }
        }
    }
}

impl<S: Simd> Surprises<'_, S> {
    /// Each ship's surprise times its weight.
    #[inline(always)]
    fn weighted(&self, simd: S) -> f32x8<S> {
        let mut terms = self.features;
        for (term, coefficients) in terms.iter_mut().zip(&self.state.coefficients) {
            *term *= f32x8::load_array_ref(simd, coefficients);
        }

        // Adding in pairs keeps the additions from waiting for each other.
        let mut weights = f32x8::splat(simd, -0.0);
        for &[a, b, c, d] in terms.as_chunks::<QUAD_SIZE>().0 {
            weights += (a + b) + (c + d);
        }
        weights * self.values
    }
}

/// Adds each ship's `sums` of a feature times the surprise to the `terms` of its `classes`.
#[inline(always)]
fn add_terms<S: Simd>(terms: &mut [Quad; QUADS], classes: &ByShip<Classes>, sums: &[f32x8<S>; FEATURES]) {
    let mut has_terms = sums[0].simd_ne(0.0);
    for sums in sums {
        has_terms |= sums.simd_ne(0.0);
    }
    for slot in set_bits(has_terms.to_bitmask() as u32) {
        let mut features = Features::default();
        for (feature, sums) in features.as_flattened_mut().iter_mut().zip(sums) {
            *feature = sums[slot % GROUP_SIZE];
        }
        for (quad, index) in classes[slot % GROUP_SIZE].quads() {
            for (term, feature) in terms[quad].iter_mut().zip(features[index]) {
                *term += feature;
            }
        }
    }
}
