//! What each cell is worth to the hunt.
//!
//! A game lasts until its last ship is found, so the likeliest cell is not the best. The ships
//! that will take longest count for most, and so do the berths that later shots are least likely
//! to cross anyway.

use super::lattice::Lattices;
use super::planes::{RUN, Scales, TIE, greatest, spread, under};
use super::{Constants, ships_afloat};
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::{PaddedGrid, combine, window, window_mut};

/// *Earliness* runs from 0, with one ship afloat, to 1, with this many more.
const EARLY_SHIPS: u8 = 4;
/// What a ship counts for while another of its length is afloat.
const TWIN_URGENCY: f32 = 1.33;
/// The share of `crowding` that applies at no earliness, and the length from which none does.
const LATE_CROWDING: f32 = 0.13;
const UNCROWDED_LENGTH: u8 = 5;
/// How much less the cells of the chosen checkerboard crowd a berth.
const CHECKERBOARD_RELIEF: f32 = 0.75;
/// What earliness adds to `lattice`, and what is left of it for a last ship longer than 2, as shares.
const EARLY_LATTICE: f32 = 0.6;
const LATE_LATTICE: f32 = 0.6;
/// Beside a checkerboard, the share of `lattice` that each ship of the next length gives its own.
const NEXT_LATTICE: f32 = 0.22;
/// A hit costs more misses where the ship may lie either way. This is the discount for that, what
/// earliness adds, and what is taken off once the shortest ship is longer than 2.
const CROSSING: f32 = 0.12;
const EARLY_CROSSING: f32 = 0.58;
const LONG_CROSSING: f32 = 0.33;
/// How far a cell's worth for scouting bends from its score towards the square of that.
const SCOUTING_BEND: f32 = 0.3;

/// The constants of one survey.
struct Stage<'a> {
    crowding: f32,
    crossing: f32,
    checkerboard: Option<&'a [f32]>,
    /// Lattices, each with its bonus.
    bonuses: [(Option<&'a [f32]>, f32); 2],
}

impl<'a> Stage<'a> {
    #[inline(always)]
    fn of<B: Bits>(knowledge: &Knowledge<B>, room: B, constants: Constants, lattices: &'a Lattices<B>) -> Self {
        let Knowledge { geometry, afloat, .. } = knowledge;
        let (others, shortest) = (ships_afloat(knowledge).saturating_sub(1), afloat.shortest());
        let earliness = f32::from(others.min(EARLY_SHIPS)) / f32::from(EARLY_SHIPS);
        let share = if others == 0 && shortest > 2 { LATE_LATTICE } else { 1.0 + EARLY_LATTICE * earliness };
        let mut bonuses = [(lattices.cheapest(geometry, room, shortest), constants.lattice * share), (None, 0.0)];
        if let (2, Some(next)) = (shortest, afloat.lengths().nth(1)) {
            let share = NEXT_LATTICE * f32::from(afloat.ships(next).min(EARLY_SHIPS));
            bonuses[1] = (lattices.cheapest(geometry, room, next), constants.lattice * share);
        }
        Self {
            crowding: constants.crowding * (LATE_CROWDING + earliness),
            crossing: CROSSING + EARLY_CROSSING * earliness - if shortest > 2 { LONG_CROSSING } else { 0.0 },
            checkerboard: bonuses[0].0.filter(|_| shortest == 2),
            bonuses,
        }
    }

    /// Fills `worth` with `weights`, lowered for the short berths that lie among likely cells.
    /// `crowds` is a plane to work in.
    #[inline(always)]
    fn discount_crowds(
        &self,
        frame: &PaddedGrid,
        weights: &[f32],
        scales: &Scales,
        crowds: &mut [f32],
        worth: &mut [f32],
    ) {
        for place in frame.places.clone().step_by(RUN) {
            *window_mut(crowds, place) = spread(frame, weights, scales, &Orientation::BOTH, place);
        }
        let crowding = self.crowding / greatest(&crowds[frame.places.clone()]).max(1e-20);
        if let Some(checkerboard) = self.checkerboard {
            for (crowd, on) in crowds[frame.places.clone()].iter_mut().zip(&checkerboard[frame.places.clone()]) {
                *crowd *= 1.0 - CHECKERBOARD_RELIEF * on;
            }
        }
        for kind in frame.kinds() {
            for &sheet in if scales[kind] > 0.0 { frame.sheets(kind) } else { &[] } {
                let share = f32::from(UNCROWDED_LENGTH.saturating_sub(sheet.length)) / f32::from(3 * sheet.length);
                for place in frame.places.clone().step_by(RUN) {
                    let mut run = *window(weights, sheet.base + place);
                    if share > 0.0 {
                        combine(&mut run, &under(crowds, sheet, place), |weight, crowd| {
                            weight / (1.0 + crowding * share * crowd)
                        });
                    }
                    *window_mut(worth, sheet.base + place) = run;
                }
            }
        }
    }
}

pub(super) struct Lookout<B> {
    constants: Constants,
    urgency: Scales,
    lattices: Lattices<B>,
    /// A table of berths.
    worth: Vec<f32>,
    scores: Vec<f32>,
    /// The best of `scores`, or 0 before a game's first survey.
    top: f32,
}

impl<B: Bits> Lookout<B> {
    pub fn new(frame: &PaddedGrid, geometry: &Geometry<B>, constants: Constants) -> Self {
        let mut urgency = Scales::default();
        for (urgency, &length) in urgency.iter_mut().zip(&frame.lengths) {
            *urgency = libm::powf(length.into(), -constants.short_bias);
        }
        let lattices = Lattices::new(frame, geometry);
        Self { constants, urgency, lattices, worth: frame.table(), scores: frame.plane(), top: 0.0 }
    }

    pub fn reset(&mut self) {
        self.top = 0.0;
    }

    /// Scores the cells of `room`. A berth's chance is its entry of `weights` times its kind's `scales`.
    #[inline(always)]
    pub fn survey(
        &mut self,
        frame: &PaddedGrid,
        knowledge: &Knowledge<B>,
        room: B,
        weights: &[f32],
        mut scales: Scales,
    ) {
        for kind in frame.kinds() {
            // The more berths a ship has left, the longer it will take to find.
            let mut berths = 0;
            for sheet in if scales[kind] > 0.0 { frame.sheets(kind) } else { &[] } {
                berths += knowledge.geometry.starts(room, sheet.way, sheet.length).count();
            }
            let has_twin = knowledge.afloat.ships(frame.lengths[kind]) > 1;
            scales[kind] *= berths as f32 * self.urgency[kind] * if has_twin { TWIN_URGENCY } else { 1.0 };
        }
        let stage = Stage::of(knowledge, room, self.constants, &self.lattices);
        let mut worth = weights;
        if stage.crowding > 0.0 {
            stage.discount_crowds(frame, weights, &scales, &mut self.scores, &mut self.worth);
            worth = &self.worth;
        }
        for place in frame.places.clone().step_by(RUN) {
            let mut scores = spread(frame, worth, &scales, &[Orientation::Horizontal], place);
            let down = spread(frame, worth, &scales, &[Orientation::Vertical], place);
            combine(&mut scores, &down, |across, down| {
                across + down - stage.crossing * across * down / (across + down + 1e-20)
            });
            for (lattice, bonus) in stage.bonuses {
                if let Some(lattice) = lattice {
                    combine(&mut scores, window(lattice, place), |score, on| score * (1.0 + bonus * on));
                }
            }
            *window_mut(&mut self.scores, place) = scores;
        }
        self.top = greatest(&self.scores[frame.places.clone()]);
    }

    /// The cells of `field` that the last survey scored highest.
    #[inline(always)]
    pub fn best(&mut self, frame: &PaddedGrid, knowledge: &Knowledge<B>, field: B) -> B {
        if !knowledge.open_hits.is_empty() || knowledge.is_guessing() {
            knowledge.hits.iter().for_each(|hit| self.scores[frame.place(hit)] = 0.0);
            self.top = greatest(&self.scores[frame.places.clone()]);
        }
        let (least, mut best) = (self.top * TIE, B::EMPTY);
        for place in frame.places.clone().step_by(RUN) {
            let mut marks = 0;
            for (lane, &score) in window::<_, RUN>(&self.scores, place).iter().enumerate() {
                marks |= u64::from(score > least) << lane;
            }
            for lane in u128::from(marks).iter() {
                best |= B::single(frame.index_of(place + lane.index()));
            }
        }
        best & field
    }

    /// How much a shot beside a hit also does for the hunt, from 0 to 1.
    #[inline(always)]
    pub fn scouting(&self, frame: &PaddedGrid, spot: CellIndex) -> f32 {
        if self.top == 0.0 {
            return 0.0;
        }
        let share = self.scores[frame.place(spot)] / self.top;
        share * (1.0 + SCOUTING_BEND * (share - 1.0))
    }
}
