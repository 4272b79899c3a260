//! Rival guesses at where an opponent will put its ships next, each a table of berths.

use super::planes::{RUN, Scales, dot, spread, total, under};
use crate::game::{Bits, CellIndex, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::{PaddedGrid, combine, window, window_mut};

/// A long and a short memory of the opponent's berths.
const MEMORIES: [Memory; 2] = [
    Memory { decay: 0.998, cell_doubt: 25.0, berth_doubt: 60.0 },
    Memory { decay: 0.8, cell_doubt: 3.0, berth_doubt: 2.0 },
];
/// The ways that an opponent may remember our shots: its decay, and whether it counts only those
/// of the hunt. Otherwise it counts every shot, and early ones for more.
const HEATS: [(f32, bool); 4] = [(0.5, false), (0.9, false), (0.995, false), (0.999, true)];
/// How far above the coolest berth it may go, as a share of the way to the mean.
const TOLERANCES: [f32; 3] = [0.05, 0.3, 1.5];
/// The share of every guess that is spread evenly, so that no berth is ruled out.
const HEDGE: f32 = 0.05;
/// Sums that have faded below this are dropped: the smallest numbers are very slow to work with.
const FADED: f32 = 1e-12;

pub(super) const GUESSES: usize = 1 + 3 * MEMORIES.len() + HEATS.len() * TOLERANCES.len();

struct Memory {
    decay: f32,
    /// How many games' worth of even placing a tally of cells, or of berths, starts from.
    cell_doubt: f32,
    berth_doubt: f32,
}

pub(super) struct Forecasts {
    /// The first is that of no habit at all. In each, a berth has a mean weight of 1.
    pub guesses: Vec<Vec<f32>>,
    /// For each of [`MEMORIES`], how often a ship lay in each berth.
    tallies: [Vec<f32>; MEMORIES.len()],
    /// For each of [`HEATS`], a plane.
    heats: [Vec<f32>; HEATS.len()],
    /// How many berths each kind has.
    berths: Vec<f32>,
}

/// Gives each berth the mean of `plane` under it.
fn means(frame: &PaddedGrid, even: &[f32], plane: &[f32], table: &mut [f32]) {
    for &sheet in frame.kinds().flat_map(|kind| frame.sheets(kind)) {
        let share = 1.0 / f32::from(sheet.length);
        for place in frame.places.clone().step_by(RUN) {
            let mut sums = under(plane, sheet, place);
            combine(&mut sums, window(even, sheet.base + place), |sum, exists| sum * share * exists);
            *window_mut(table, sheet.base + place) = sums;
        }
    }
}

fn fade(sums: &mut [f32], decay: f32) {
    sums.iter_mut().for_each(|sum| *sum = if *sum < FADED { 0.0 } else { *sum * decay });
}

impl Forecasts {
    pub fn new(frame: &PaddedGrid, even: &[f32]) -> Self {
        Self {
            guesses: vec![even.to_vec(); GUESSES],
            tallies: MEMORIES.map(|_| frame.table()),
            heats: HEATS.map(|_| frame.plane()),
            berths: frame.kinds().map(|kind| total(&even[frame.slots_of(kind)]).max(1.0)).collect(),
        }
    }

    /// Takes in a game, in which `found` is the chance that a ship lay in each berth.
    pub fn record<B: Bits>(
        &mut self,
        frame: &PaddedGrid,
        knowledge: &Knowledge<B>,
        shots: &[CellIndex],
        found: &[f32],
    ) {
        for (tally, memory) in self.tallies.iter_mut().zip(MEMORIES) {
            fade(tally, memory.decay);
            tally.iter_mut().zip(found).for_each(|(sum, chance)| *sum += chance);
        }
        let sinkings = B::of(knowledge.sinkings.iter().map(|sinking| sinking.cell));
        for (heat, (decay, hunt_only)) in self.heats.iter_mut().zip(HEATS) {
            fade(heat, decay);
            let mut is_hunting = true;
            for (shot, &spot) in shots.iter().enumerate() {
                let earliness = 1.0 - shot as f32 / frame.board.size() as f32;
                heat[frame.place(spot)] += if hunt_only { f32::from(is_hunting) } else { earliness };
                is_hunting = if knowledge.hits.contains(spot) { sinkings.contains(spot) } else { is_hunting };
            }
        }
    }

    /// Works out every guess for the next game.
    pub fn renew(&mut self, frame: &PaddedGrid) {
        let Some((even, guesses)) = self.guesses.split_first_mut() else { return };
        let (by_tally, by_heat) = guesses.split_at_mut(3 * MEMORIES.len());
        let habit = Habit { frame, even, berths: &self.berths };
        for ((tally, memory), guesses) in self.tallies.iter().zip(MEMORIES).zip(by_tally.as_chunks_mut().0) {
            let [orientation, cells, berths] = guesses;
            habit.of_orientation(tally, memory.cell_doubt, orientation);
            habit.of_cells(tally, memory.cell_doubt, orientation, cells);
            habit.of_berths(tally, memory.berth_doubt, cells, berths);
        }
        let mut warmth = frame.table();
        for (heat, guesses) in self.heats.iter().zip(by_heat.chunks_mut(TOLERANCES.len())) {
            means(frame, even, heat, &mut warmth);
            habit.of_hiding(&warmth, guesses);
        }
    }
}

/// Turns what was seen into guesses.
struct Habit<'a> {
    frame: &'a PaddedGrid,
    even: &'a [f32],
    berths: &'a [f32],
}

impl Habit<'_> {
    /// Brings the mean weight of each kind's berths to 1, and hedges.
    fn settle(&self, guess: &mut [f32]) {
        for kind in self.frame.kinds() {
            let slots = self.frame.slots_of(kind);
            let scale = (1.0 - HEDGE) * self.berths[kind] / total(&guess[slots.clone()]).max(FADED);
            for (weight, exists) in guess[slots.clone()].iter_mut().zip(&self.even[slots]) {
                *weight = *weight * scale + HEDGE * exists;
            }
        }
    }

    fn of_orientation(&self, tally: &[f32], doubt: f32, guess: &mut [f32]) {
        let (frame, mut seen, mut due) = (self.frame, [doubt; 2], [doubt; 2]);
        for kind in frame.kinds() {
            let ships = total(&tally[frame.slots_of(kind)]);
            for &sheet in frame.sheets(kind) {
                seen[sheet.way as usize] += total(&tally[frame.slots(sheet)]);
                due[sheet.way as usize] += ships * total(&self.even[frame.slots(sheet)]) / self.berths[kind];
            }
        }
        for &sheet in frame.kinds().flat_map(|kind| frame.sheets(kind)) {
            let ratio = seen[sheet.way as usize] / due[sheet.way as usize];
            for (weight, exists) in guess[frame.slots(sheet)].iter_mut().zip(&self.even[frame.slots(sheet)]) {
                *weight = ratio * exists;
            }
        }
        self.settle(guess);
    }

    /// Sharpens the guess `base` by how much more often than due each cell held a ship.
    fn of_cells(&self, tally: &[f32], doubt: f32, base: &[f32], guess: &mut [f32]) {
        let (frame, mut due_per_berth) = (self.frame, Scales::default());
        for kind in frame.kinds() {
            due_per_berth[kind] = total(&tally[frame.slots_of(kind)]) / self.berths[kind];
        }
        let cells: f32 = frame.lengths.iter().map(|&length| f32::from(length)).sum();
        let (doubt, mut ratios) = (doubt * cells / frame.board.size() as f32, frame.plane());
        for place in frame.places.clone().step_by(RUN) {
            let mut seen = spread(frame, tally, &[1.0; _], &Orientation::BOTH, place);
            let due = spread(frame, base, &due_per_berth, &Orientation::BOTH, place);
            combine(&mut seen, &due, |seen, due| (seen + doubt) / (due + doubt));
            *window_mut(&mut ratios, place) = seen;
        }
        means(frame, self.even, &ratios, guess);
        // A cell's ratio is itself a mean over berths, so the mean of those is too flat.
        guess.iter_mut().zip(base).for_each(|(ratio, base)| *ratio = *ratio * *ratio * base);
        self.settle(guess);
    }

    /// The berths that were seen, and the guess `base` where they are few.
    fn of_berths(&self, tally: &[f32], doubt: f32, base: &[f32], guess: &mut [f32]) {
        for kind in self.frame.kinds() {
            let (slots, share) = (self.frame.slots_of(kind), doubt / self.berths[kind]);
            for ((weight, seen), base) in guess[slots.clone()].iter_mut().zip(&tally[slots.clone()]).zip(&base[slots]) {
                *weight = seen + share * base;
            }
        }
        self.settle(guess);
    }

    /// For each of [`TOLERANCES`], the berths that our own shots have warmed least.
    fn of_hiding(&self, warmth: &[f32], guesses: &mut [Vec<f32>]) {
        for kind in self.frame.kinds() {
            let slots = self.frame.slots_of(kind);
            let (warmth, even) = (&warmth[slots.clone()], &self.even[slots.clone()]);
            let mean = dot(warmth, even) / self.berths[kind];
            // Warmth is never negative, so its bits order as it does, and they compare in vectors.
            let bits = warmth
                .iter()
                .zip(even)
                .map(|(&warmth, &exists)| if exists > 0.0 { warmth } else { mean }.to_bits().cast_signed());
            let coolest = f32::from_bits(bits.min().unwrap_or(0).cast_unsigned());
            for (guess, tolerance) in guesses.iter_mut().zip(TOLERANCES) {
                let steepness = 1.0 / (tolerance * (mean - coolest)).max(1e-3);
                for ((weight, warmth), exists) in guess[slots.clone()].iter_mut().zip(warmth).zip(even) {
                    let excess = 1.0 + (warmth - coolest).abs() * steepness;
                    *weight = exists / ((excess * excess) * (excess * excess));
                }
            }
        }
        guesses.iter_mut().for_each(|guess| self.settle(guess));
    }
}
