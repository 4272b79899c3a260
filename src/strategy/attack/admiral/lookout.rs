//! What each cell is worth to the hunt.
//!
//! A game lasts until its last ship is found, so the likeliest cell is not the best. The ships
//! that will take longest count for most, and so do the berths that later shots are least likely
//! to cross anyway.

use super::planes::{RUN, Scales, TIE, greatest, spread, under};
use super::{Constants, ships_afloat};
use crate::game::{Bits, Cell, Geometry, Knowledge, MOST_SIDE, Orientation, Spot};
use crate::strategy::attack::frame::{Frame, combine, window, window_mut};

/// The game is at its earliest with this many other ships afloat, or more.
const EARLY_SHIPS: u8 = 4;
/// What a ship counts for while another of its length is afloat.
const TWIN_URGENCY: f32 = 1.4;
/// The share of `crowding` that applies to the last ship, and the length from which none does.
const LATE_CROWDING: f32 = 0.2;
const UNCROWDED_LENGTH: u8 = 5;
/// Longer ships have too many lattices to gain by keeping to one.
const LONGEST_LATTICE: u8 = 4;
/// The share of `lattice` that applies to a last ship longer than 2.
const LATE_LATTICE: f32 = 0.4;
/// A hit costs more misses where the ship may lie either way. This is the discount for that, with
/// one ship left, and what the earliest game adds.
const CROSSING: f32 = 0.1;
const EARLY_CROSSING: f32 = 0.55;
/// The share of `scouting` that a cell earns by lying on the checkerboard.
const SCOUTING_LATTICE: f32 = 0.35;

/// Diagonals that every berth of one length crosses once, as a set and as a plane of 0 and 1.
struct Lattice<B> {
    cells: B,
    plane: Vec<f32>,
}

/// Whether `cell` is on a lattice of `length`. The first `length` of them rise, and as many fall.
pub(super) fn is_on_lattice(cell: Cell, length: u8, lattice: u8) -> bool {
    let across = if lattice < length { cell.column() } else { MOST_SIDE as u8 - cell.column() };
    (cell.row() + across) % length == lattice % length
}

fn lattices<B: Bits>(frame: &Frame, geometry: &Geometry<B>, length: u8) -> Vec<Lattice<B>> {
    let lattice = |index: u8| {
        let cells = geometry.select(|cell| is_on_lattice(cell, length, index));
        let mut plane = frame.plane();
        cells.spots().for_each(|spot| plane[frame.place(spot)] = 1.0);
        Lattice { cells, plane }
    };
    let count = match length {
        2 => 2,
        3..=LONGEST_LATTICE => 2 * length,
        _ => 0,
    };
    (0..count).map(lattice).collect()
}

pub(super) struct Lookout<B> {
    constants: Constants,
    urgency: Scales,
    /// By kind.
    lattices: Vec<Vec<Lattice<B>>>,
    /// The colour that the last survey kept to, if it hunted a ship of length 2.
    checkerboard: B,
    /// A table of berths.
    worth: Vec<f32>,
    scores: Vec<f32>,
    /// The best of `scores`, or 0 before a game's first survey.
    top: f32,
}

impl<B: Bits> Lookout<B> {
    pub fn new(frame: &Frame, geometry: &Geometry<B>, constants: Constants) -> Self {
        let mut urgency = Scales::default();
        for (urgency, &length) in urgency.iter_mut().zip(&frame.lengths) {
            *urgency = libm::powf(length.into(), -constants.short_bias);
        }
        let lattices = frame.lengths.iter().map(|&length| lattices(frame, geometry, length)).collect();
        Self {
            constants,
            urgency,
            lattices,
            checkerboard: B::EMPTY,
            worth: frame.table(),
            scores: frame.plane(),
            top: 0.0,
        }
    }

    pub fn reset(&mut self) {
        self.top = 0.0;
    }

    /// Scores the cells of `room`. A berth's chance is its entry of `weights` times its kind's `scales`.
    #[inline(always)]
    pub fn survey(&mut self, frame: &Frame, knowledge: &Knowledge<B>, room: B, weights: &[f32], mut scales: Scales) {
        for kind in frame.kinds() {
            // The more berths a ship has left, the longer it will take to find.
            let mut berths = 0;
            for sheet in if scales[kind] > 0.0 { frame.sheets(kind) } else { &[] } {
                berths += knowledge.geometry.starts(room, sheet.way, sheet.length).count();
            }
            let has_twin = knowledge.afloat.ships(frame.lengths[kind]) > 1;
            scales[kind] *= berths as f32 * self.urgency[kind] * if has_twin { TWIN_URGENCY } else { 1.0 };
        }
        let others = ships_afloat(knowledge).saturating_sub(1);
        let earliness = f32::from(others.min(EARLY_SHIPS)) / f32::from(EARLY_SHIPS);
        self.discount_crowds(frame, weights, &scales, self.constants.crowding * (LATE_CROWDING + earliness));

        let shortest = knowledge.afloat.shortest();
        let reached = knowledge.geometry.reach(room, shortest);
        let mut cheapest: (usize, Option<&Lattice<B>>) = (usize::MAX, None);
        for lattice in self.lattices.get(frame.kind(shortest)).map_or(&[][..], Vec::as_slice) {
            let shots = (lattice.cells & reached).count();
            cheapest = if shots < cheapest.0 { (shots, Some(lattice)) } else { cheapest };
        }
        self.checkerboard = cheapest.1.filter(|_| shortest == 2).map_or(B::EMPTY, |lattice| lattice.cells);
        let bonus = self.constants.lattice * if others == 0 && shortest > 2 { LATE_LATTICE } else { 1.0 };
        let crossing = CROSSING + EARLY_CROSSING * earliness;
        for place in frame.places.clone().step_by(RUN) {
            let mut scores = spread(frame, &self.worth, &scales, &[Orientation::Horizontal], place);
            let down = spread(frame, &self.worth, &scales, &[Orientation::Vertical], place);
            combine(&mut scores, &down, |across, down| {
                across + down - crossing * across * down / (across + down + 1e-20)
            });
            if let Some(lattice) = cheapest.1 {
                combine(&mut scores, window(&lattice.plane, place), |score, on| score * (1.0 + bonus * on));
            }
            *window_mut(&mut self.scores, place) = scores;
        }
        self.top = greatest(&self.scores[frame.places.clone()]);
    }

    /// Fills `worth` with `weights`, lowered for the short berths that lie among likely cells.
    #[inline(always)]
    fn discount_crowds(&mut self, frame: &Frame, weights: &[f32], scales: &Scales, crowding: f32) {
        for place in frame.places.clone().step_by(RUN) {
            *window_mut(&mut self.scores, place) = spread(frame, weights, scales, &Orientation::BOTH, place);
        }
        let crowding = crowding / greatest(&self.scores[frame.places.clone()]).max(1e-20);
        for kind in frame.kinds() {
            for &sheet in if scales[kind] > 0.0 { frame.sheets(kind) } else { &[] } {
                let share = f32::from(UNCROWDED_LENGTH.saturating_sub(sheet.length)) / f32::from(3 * sheet.length);
                for place in frame.places.clone().step_by(RUN) {
                    let mut worth = *window(weights, sheet.base + place);
                    if share > 0.0 {
                        let crowds = under(&self.scores, sheet, place);
                        combine(&mut worth, &crowds, |weight, crowd| weight / (1.0 + crowding * share * crowd));
                    }
                    *window_mut(&mut self.worth, sheet.base + place) = worth;
                }
            }
        }
    }

    /// The cells of `field` that the last survey scored highest.
    #[inline(always)]
    pub fn best(&mut self, frame: &Frame, knowledge: &Knowledge<B>, field: B) -> B {
        if !knowledge.open.is_empty() || knowledge.supposes() {
            knowledge.hits.spots().for_each(|hit| self.scores[frame.place(hit)] = 0.0);
            self.top = greatest(&self.scores[frame.places.clone()]);
        }
        let (least, mut best) = (self.top * TIE, B::EMPTY);
        for place in frame.places.clone().step_by(RUN) {
            let mut marks = 0;
            for (lane, &score) in window::<_, RUN>(&self.scores, place).iter().enumerate() {
                marks |= u64::from(score > least) << lane;
            }
            for lane in u128::from(marks).spots() {
                best |= B::only(frame.spot(place + lane.index()));
            }
        }
        best & field
    }

    /// How much a shot beside a hit also does for the hunt, from 0 to a little over 1.
    #[inline(always)]
    pub fn scouting(&self, frame: &Frame, spot: Spot) -> f32 {
        if self.top == 0.0 {
            return 0.0;
        }
        let share = self.scores[frame.place(spot)] / self.top;
        share * f32::midpoint(share, 1.0) + SCOUTING_LATTICE * f32::from(self.checkerboard.has(spot))
    }
}
