//! The likely ways to explain the hits, where the rules do not say which of them form a ship.
//!
//! An *explanation* gives a berth to each ship that has been hit. Its weight is the number of its layouts, with the other
//! ships counted as if each were alone. The list is updated from shot to shot: a miss strikes some explanations out, and
//! a hit extends those that do not cover it by one more ship.
//!
//! Very unlikely explanations are dropped. If no other is left in the end, the list is made again from all the hits.

use crate::game::{Bits, CellIndex, Cross, Knowledge, Rules, SunkReport};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::attack::plane_sums::ByKind;

/// Larger fleets have too many explanations.
const MAX_SHIPS: usize = 8;
/// Past this many explanations, it gives no chances.
const MAX_EXPLANATIONS: usize = 4_000;
/// An explanation is dropped if its weight is below this share of the best one's. At 0.03, `sunk=none` takes three more shots.
const MIN_SHARE: f32 = 0.000_3;
/// A ship with no room left counts as having this many berths, so that weights stay above 0.
const MIN_BERTHS: f32 = 0.001;

#[derive(Clone, Copy)]
struct Explanation<B> {
    /// The cells of its ships, and those with the cells that the touching rule closes to other ships.
    cells: B,
    zone: B,
    /// For each ship of the fleet, the slot of its berth. A ship with no hit has its own index, which is in the margin.
    slots: [u16; MAX_SHIPS],
    /// The ships with no hit, with a bit for each. Of equal ships, the last is the first to get a berth.
    unhit: u8,
}

/// A berth through a hit that fits all that is known.
struct Cover<B> {
    cells: B,
    zone: B,
    slot: u16,
}

pub(super) struct Explanations<B> {
    /// For each ship of the fleet, its kind. And for each kind, its ships, with a bit for each.
    kinds: Vec<usize>,
    ships: Vec<u8>,
    list: Vec<Explanation<B>>,
    /// The hits that the list explains.
    hits: B,
    /// An explanation's weight, by its ships with no hit.
    weights: [f32; 1 << MAX_SHIPS],
    /// Scratch space: the list before a hit, and the covers of that hit by kind.
    previous: Vec<Explanation<B>>,
    covers: Vec<Vec<Cover<B>>>,
}

impl<B: Bits> Explanations<B> {
    /// None if the fleet is too large.
    pub fn new(rules: &Rules, grid: &PaddedGrid) -> Option<Self> {
        if rules.fleet().len() > MAX_SHIPS {
            return None;
        }
        let kinds: Vec<usize> = rules.fleet().iter().map(|&length| grid.kind_of(length)).collect();
        let mut ships = vec![0; grid.lengths.len()];
        for (ship, &kind) in kinds.iter().enumerate() {
            ships[kind] |= 1 << ship;
        }
        let covers = grid.kinds().map(|_| Vec::new()).collect();
        Some(Self { kinds, ships, list: Vec::new(), hits: B::EMPTY, weights: [0.0; _], previous: Vec::new(), covers })
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        let unhit = u8::MAX >> (MAX_SHIPS - self.kinds.len());
        self.list.clear();
        self.list.push(Explanation {
            cells: B::EMPTY,
            zone: B::EMPTY,
            slots: std::array::from_fn(|ship| ship as u16),
            unhit,
        });
        self.hits = B::EMPTY;
    }

    /// Sets a berth table to the chance that a ship that has been hit lies on each berth, and returns the mean number of
    /// ships with no hit. Ships lie only on hits and `candidates`. None if the hits have no explanation, or too many.
    #[inline(always)]
    pub fn chances(
        &mut self,
        grid: &PaddedGrid,
        knowledge: &Knowledge<B>,
        candidates: B,
        table: &mut [f32],
    ) -> Option<ByKind> {
        self.weigh(grid, knowledge, knowledge.apart_from_hits(candidates));
        let available = candidates | knowledge.hits;
        self.list.retain(|explanation| explanation.cells.is_subset_of(available));
        for is_afresh in [false, true] {
            if is_afresh && self.list.is_empty() {
                self.reset();
            }
            for hit in (knowledge.hits & !self.hits).iter() {
                self.find_covers(grid, knowledge, available, hit);
                self.explain(hit);
            }
            self.hits = knowledge.hits;
        }
        if self.list.is_empty() {
            return None;
        }

        let total: f32 = self.list.iter().map(|explanation| self.weights[usize::from(explanation.unhit)]).sum();
        table.fill(0.0);
        for explanation in &self.list {
            let chance = self.weights[usize::from(explanation.unhit)] / total;
            for &slot in &explanation.slots[..self.kinds.len()] {
                table[usize::from(slot)] += chance;
            }
        }
        let mut unfound = ByKind::default();
        for (chance, &kind) in table.iter_mut().zip(&self.kinds) {
            unfound[kind] += std::mem::take(chance);
        }
        Some(unfound)
    }

    /// Sets `weights`, by adding one ship at a time.
    #[inline(always)]
    fn weigh(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, candidates: B) {
        self.weights[0] = 1.0;
        for (ship, &kind) in self.kinds.iter().enumerate() {
            let berths = grid.count_within(&knowledge.geometry, kind, candidates) as f32;
            // A berth that it takes could be that of any earlier ship of its kind instead.
            let choices = 1 + (self.ships[kind] & ((1 << ship) - 1)).count_ones();
            let (if_hit, if_unhit) = self.weights.split_at_mut(1 << ship);
            for (if_hit, if_unhit) in if_hit.iter_mut().zip(if_unhit) {
                *if_unhit = *if_hit * berths.max(MIN_BERTHS);
                *if_hit *= choices as f32;
            }
        }
    }

    #[inline(always)]
    fn find_covers(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, available: B, hit: CellIndex) {
        let Knowledge { geometry, hits, sinkings, .. } = knowledge;
        let cross = Cross::new(geometry, hit, available, knowledge.fleet.longest());
        for (covers, &length) in self.covers.iter_mut().zip(&grid.lengths) {
            covers.clear();
            for berth in cross.berths(length) {
                let cells = geometry.mask(berth);
                let zone = geometry.exclusion_zone(cells, knowledge.touching);

                // A ship sinks once, when all its cells have been hit.
                let mut is_sunk = false;
                let mut fits = !(zone & !cells).intersects(*hits);
                for sinking in sinkings {
                    if cells.contains(sinking.cell) {
                        fits &= !is_sunk && cells.is_subset_of(sinking.possible_cells);
                        is_sunk = true;
                    }
                }
                if fits && (knowledge.sunk_report == SunkReport::None || is_sunk == cells.is_subset_of(*hits)) {
                    covers.push(Cover { cells, zone, slot: grid.slot(berth) as u16 });
                }
            }
        }
    }

    /// Keeps the explanations that cover `hit`, and adds a ship to the others in each way that covers it.
    #[inline(always)]
    fn explain(&mut self, hit: CellIndex) {
        let Self { list, previous, covers, weights, ships, .. } = self;
        let weight = |unhit: u8| weights[usize::from(unhit)];
        std::mem::swap(list, previous);
        list.clear();

        let mut best = 0f32;
        for explanation in previous.iter().filter(|explanation| explanation.cells.contains(hit)) {
            if covers.iter().flatten().any(|cover| explanation.slots.contains(&cover.slot)) {
                best = best.max(weight(explanation.unhit));
                list.push(*explanation);
            }
        }
        for parent in previous.iter().filter(|parent| !parent.zone.contains(hit)) {
            for (covers, ships) in covers.iter().zip(&*ships) {
                let Some(ship) = (parent.unhit & ships).checked_ilog2() else { continue };
                let unhit = parent.unhit & !(1 << ship);
                if weight(unhit) < MIN_SHARE * best {
                    continue;
                }
                for cover in covers.iter().filter(|cover| !cover.cells.intersects(parent.zone)) {
                    let (cells, zone) = (parent.cells | cover.cells, parent.zone | cover.zone);
                    list.push_mut(Explanation { cells, zone, slots: parent.slots, unhit }).slots[ship as usize] =
                        cover.slot;
                    best = best.max(weight(unhit));
                }
            }
        }

        list.retain(|explanation| weight(explanation.unhit) >= MIN_SHARE * best);
        if list.len() > MAX_EXPLANATIONS {
            list.clear();
        }
    }
}
