//! What the attacker of each lane knows, as [`game::Knowledge`](crate::game::Knowledge) keeps it for one game.

use fearless_simd::Simd;

use super::boards::{Boards, Cells, Rectangles, Shape};
use super::numbers::{Lanes, Mask};
use super::referee::Hits;
use crate::game::{Rules, ShipCounts, SunkReport, Touching};

/// The shots of one step, and what the rules reveal of them.
#[derive(Clone, Copy)]
pub(super) struct Outcomes<S: Simd> {
    pub cells: Cells<S>,
    /// The same cells, as bits.
    pub bits: Rectangles<S>,
    pub is_hit: Mask<S>,
    pub announces_sinking: Mask<S>,
}

/// The ships of one length.
pub(super) struct Kind<S: Simd> {
    pub length: u8,
    /// `length` in every lane. Loading it is cheaper than computing it.
    lengths: Lanes<S>,
    pub in_fleet: u8,
    pub afloat: Lanes<S>,
}

/// The rules must leave no doubt which ship has sunk, if they announce sinkings at all.
pub(super) struct Knowledge<S: Simd> {
    pub shape: Shape<S>,
    announces_sinkings: bool,
    /// The rule that water is deduced from.
    touching: Touching,

    pub free: Boards<S>,
    pub open_hits: Boards<S>,
    /// Shortest first.
    pub kinds: Vec<Kind<S>>,
}

impl<S: Simd> Knowledge<S> {
    pub fn new(simd: S, rules: &Rules, deduces_water: bool) -> Self {
        let fleet = ShipCounts::of(rules.fleet());
        let kind = |length: u8| Kind {
            length,
            lengths: Lanes::splat(simd, length.into()),
            in_fleet: fleet.ships(length),
            afloat: Lanes::zero(simd),
        };
        Self {
            shape: Shape::new(simd, rules.board),
            announces_sinkings: rules.sunk != SunkReport::None,
            touching: if deduces_water { rules.touching } else { Touching::Allowed },
            free: Boards::empty(simd),
            open_hits: Boards::empty(simd),
            kinds: fleet.lengths().map(kind).collect(),
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, starting: Mask<S>) {
        let full_row = self.shape.full_row() & starting;
        for row in self.shape.rows() {
            self.free[row] |= full_row;
            self.open_hits[row] &= !starting;
        }
        for kind in &mut self.kinds {
            kind.afloat = starting.select(i16::from(kind.in_fleet), kind.afloat);
        }
    }

    /// Records the shots at `cells`, and returns as much of their `hits` as the rules reveal.
    #[inline(always)]
    pub fn record(&mut self, cells: Cells<S>, bits: Rectangles<S>, hits: &Hits<S>) -> Outcomes<S> {
        let shape = &self.shape;
        let sinks = if self.announces_sinkings { hits.sinks } else { Mask::none(shape.simd) };
        let hit_columns = bits.columns & hits.is_hit;
        let sunk = Rectangles { rows: hits.berth.rows, columns: hits.berth.columns & sinks };

        for row in shape.rows() {
            let is_shot = cells.row.equals(shape.numbers[row]);
            self.free[row] &= !(bits.columns & is_shot);
            self.open_hits[row] = (self.open_hits[row] | hit_columns & is_shot) & !shape.row_of(sunk, row);
        }
        let sunk_length = hits.length & sinks;
        for kind in &mut self.kinds {
            kind.afloat -= sunk_length.equals(kind.lengths);
        }

        if self.touching == Touching::Never {
            shape.remove(&mut self.free, Rectangles { rows: bits.rows.beside(), columns: hit_columns.beside() });
        }
        if self.touching != Touching::Allowed {
            shape.remove(&mut self.free, Rectangles { rows: sunk.rows.beside(), ..sunk });
            shape.remove(&mut self.free, Rectangles { columns: sunk.columns.beside(), ..sunk });
        }
        Outcomes { cells, bits, is_hit: hits.is_hit, announces_sinking: sinks }
    }

    /// The length of the shortest ship afloat, or 1 if there is none.
    #[inline(always)]
    pub fn shortest_afloat(&self) -> Lanes<S> {
        let mut length = self.shape.splat(1);
        for kind in self.kinds.iter().rev() {
            length = kind.afloat.exceeds(0).select(kind.lengths, length);
        }
        length
    }

    #[inline(always)]
    pub fn longest_afloat(&self) -> Lanes<S> {
        let mut length = self.shape.splat(1);
        for kind in &self.kinds {
            length = kind.afloat.exceeds(0).select(kind.lengths, length);
        }
        length
    }

    #[inline(always)]
    pub fn sinkings(&self) -> Lanes<S> {
        let mut sinkings = self.shape.zero();
        for kind in &self.kinds {
            sinkings = sinkings + i16::from(kind.in_fleet) - kind.afloat;
        }
        sinkings
    }
}
