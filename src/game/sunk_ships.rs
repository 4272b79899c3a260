//! Infers which hits belong to the sunk ships, where ships may touch and a sinking reveals only a flag or a length.
//!
//! Each sinking is assigned a berth through its cell that lay wholly on hits at the time, longest first. No two such
//! berths may overlap, the fleet must have those ships, and the ships afloat must be able to cover every other hit and
//! still have room.
//!
//! A hit that all assignments share is therefore always closed, and so are all hits once their number equals the sum
//! of the sunk lengths. The search covers only the sunk ships, never whole layouts.
//!
//! What a shot rules out stays ruled out. So each search goes on from where the last one stopped.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Berth, Bits, CellIndex, Cross, Geometry, MAX_SHIPS, Orientation, ShipCounts};

/// How many berths one search may try. After that, the berths are assigned greedily until the next sinking.
const MAX_SEARCH_STEPS: u32 = 800;

/// A sinking that the referee announced.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sinking<B> {
    /// The cell of the shot that sank the ship.
    pub cell: CellIndex,
    /// The ship's length, if it is known.
    pub length: Option<u8>,
    /// The ship lies within these cells.
    pub possible_cells: B,
    /// The ship's berth, as revealed or inferred.
    pub berth: Option<Berth>,
}

impl<B> Sinking<B> {
    /// Whether the ship may have had this length.
    pub(super) fn allows_length(&self, length: u8) -> bool {
        self.length.is_none_or(|known| known == length)
    }
}

/// What follows from assigning berths to some of the sinkings.
#[derive(Clone, Copy)]
pub(super) struct Inference<B> {
    /// The cells under those berths.
    pub sunk_cells: B,
    /// The rest of the fleet.
    pub afloat: ShipCounts,
}

impl<B: Bits> Inference<B> {
    /// This with `candidate` sunk too, if it can be.
    #[inline(always)]
    fn with(&self, candidate: &Candidate<B>) -> Option<Self> {
        let length = candidate.berth.length();
        let fits = self.afloat.ships(length) > 0 && !candidate.cells.intersects(self.sunk_cells);
        fits.then(|| Self { sunk_cells: self.sunk_cells | candidate.cells, afloat: self.afloat.without(length) })
    }
}

#[derive(Debug, Clone)]
struct Candidate<B> {
    berth: Berth,
    cells: B,
}

/// The search for the berths of one game's sunk ships.
#[derive(Debug, Clone)]
pub(super) struct Guesser<B> {
    /// For each sinking, the berths that it may have, longest first.
    candidates: Vec<Vec<Candidate<B>>>,
    /// For each sinking, the index of a candidate. All assignments that come before these have been ruled out.
    choices: [u16; MAX_SHIPS],
    /// Whether the last search ran out of steps.
    is_stuck: bool,
}

impl<B: Bits> Guesser<B> {
    pub const NEW: Self = Self { candidates: Vec::new(), choices: [0; _], is_stuck: false };

    /// Takes in the last of `sinkings`.
    pub fn add(&mut self, geometry: &Geometry<B>, sinkings: &[Sinking<B>], fleet: &ShipCounts) {
        let Some((sinking, earlier)) = sinkings.split_last() else { return };
        if earlier.is_empty() {
            self.choices = [0; _];
        }
        self.candidates.resize_with(self.candidates.len().max(sinkings.len()), Vec::new);
        let candidates = &mut self.candidates[earlier.len()];
        candidates.clear();

        // No ship sinks twice.
        let available = sinking.possible_cells & !B::of(earlier.iter().map(|sinking| sinking.cell));
        for length in fleet.lengths_longest_first().filter(|&length| sinking.allows_length(length)) {
            let berths = geometry.berths_through(sinking.cell, available, length);
            berths.for_each(|berth| candidates.push(Candidate { berth, cells: geometry.mask(berth) }));
        }
    }

    /// Whether a new search could improve on `guess`: it has been shown to be wrong, and the last search was not too long.
    pub fn should_revise(&self, geometry: &Geometry<B>, guess: Inference<B>, hits: B, unshot: B) -> bool {
        let mut afloat = AfloatSearch { geometry, hits, unshot, steps_left: MAX_SEARCH_STEPS };
        !self.is_stuck && afloat.fits(guess) == Continue(false)
    }

    /// Sets the berth of each of `sinkings`.
    pub fn infer(
        &mut self,
        geometry: &Geometry<B>,
        sinkings: &mut [Sinking<B>],
        fleet: ShipCounts,
        hits: B,
        unshot: B,
    ) -> Inference<B> {
        // After a sinking, the hits that no later one can take must be under a sunk ship or under one afloat.
        let mut settled = [B::EMPTY; MAX_SHIPS];
        let mut unsettled = B::EMPTY;
        for (settled, candidates) in settled.iter_mut().zip(&self.candidates[..sinkings.len()]).rev() {
            let within_reach = candidates.iter().fold(B::EMPTY, |cells, candidate| cells | candidate.cells);
            *settled = within_reach & !unsettled;
            unsettled |= within_reach;
        }

        let mut so_far = Inference { sunk_cells: B::EMPTY, afloat: fleet };
        let mut afloat = AfloatSearch { geometry, hits, unshot, steps_left: MAX_SEARCH_STEPS };
        self.is_stuck = self.search(&mut afloat, &settled[..sinkings.len()], 0, so_far) != Continue(true);

        // After a search that was cut short, a sinking gets the first candidate that fits, or else closes only its own cell
        // and counts as the shortest ship.
        for ((sinking, candidates), &choice) in sinkings.iter_mut().zip(&self.candidates).zip(&self.choices) {
            let (ruled_out, others) = candidates.split_at(choice.into());
            let chosen =
                others.iter().chain(ruled_out).find_map(|candidate| Some((candidate.berth, so_far.with(candidate)?)));
            sinking.berth = chosen.map(|(berth, _)| berth);
            match chosen {
                Some((_, inference)) => so_far = inference,
                None => {
                    so_far.sunk_cells |= B::single(sinking.cell);
                    let length = sinking.length.filter(|&length| so_far.afloat.ships(length) > 0);
                    so_far.afloat.remove(length.unwrap_or(so_far.afloat.shortest()));
                }
            }
        }
        so_far
    }

    /// Moves the choices of the sinkings from `index` on to their next consistent assignment, and returns whether there is
    /// one. It breaks off if the steps run out.
    fn search(
        &mut self,
        afloat: &mut AfloatSearch<B>,
        settled: &[B],
        index: usize,
        so_far: Inference<B>,
    ) -> ControlFlow<(), bool> {
        if index == settled.len() {
            return afloat.fits(so_far);
        }
        while let Some(candidate) = self.candidates[index].get(usize::from(self.choices[index])) {
            if let Some(extended) = so_far.with(candidate) {
                afloat.step()?;
                let leaves_no_hit = settled[index].is_subset_of(extended.sunk_cells);
                if (leaves_no_hit || afloat.can_cover(settled[index], false, extended)?)
                    && self.search(afloat, settled, index + 1, extended)?
                {
                    return Continue(true);
                }
            }
            self.choices[index] += 1;
            self.choices[index + 1..].fill(0);
        }
        self.choices[index] = 0;
        Continue(false)
    }
}

/// A backtracking search for berths for the ships afloat.
struct AfloatSearch<'a, B> {
    geometry: &'a Geometry<B>,
    hits: B,
    unshot: B,
    steps_left: u32,
}

impl<B: Bits> AfloatSearch<'_, B> {
    fn step(&mut self) -> ControlFlow<()> {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return Break(()) };
        self.steps_left = steps_left;
        Continue(())
    }

    /// Whether the ships afloat fit beside a `guess` at every sunk ship. It breaks off if the steps run out.
    fn fits(&mut self, guess: Inference<B>) -> ControlFlow<(), bool> {
        self.can_cover(self.hits, true, guess)
    }

    /// Whether the ships that are left afloat can cover those of `hits` that are left open. With `needs_room`, the
    /// longest of the others must then fit on unshot cells, which is too much to ask while it may be one that sank later.
    fn can_cover(&mut self, hits: B, needs_room: bool, so_far: Inference<B>) -> ControlFlow<(), bool> {
        let Inference { sunk_cells: taken, afloat } = so_far;
        let geometry = self.geometry;
        let Some(hit) = (hits & !taken).iter().next() else {
            let fits = |along| !geometry.starts(self.unshot & !taken, along, afloat.longest()).is_empty();
            let needs_room = needs_room && afloat.lengths().next().is_some();
            return Continue(!needs_room || Orientation::BOTH.into_iter().any(fits));
        };

        let cross = Cross::new(geometry, hit, (self.hits | self.unshot) & !taken, afloat.longest());
        for length in afloat.lengths_longest_first() {
            for berth in cross.berths(length) {
                // A ship with no unshot cell would have sunk.
                let ship = geometry.mask(berth);
                if ship.intersects(self.unshot) {
                    self.step()?;
                    let extended = Inference { sunk_cells: taken | ship, afloat: afloat.without(length) };
                    if self.can_cover(hits, needs_room, extended)? {
                        return Continue(true);
                    }
                }
            }
        }
        Continue(false)
    }
}
