//! Enumerates the ways to explain the hits, by depth-first search.
//!
//! An *assignment* first gives a berth to each sunk ship whose berth is uncertain, in the order of
//! sinking. Then it covers each remaining hit with a ship afloat. The ships left over have no hit.
//!
//! Where hits are named, the ship on a hit is known, and its berth must cover all its hits and no other.

use std::ops::ControlFlow;

use crate::game::{Berth, Bits, Cross, Knowledge, ShipCounts, SunkReport};

/// What an assignment leaves for the other ships.
#[derive(Clone, Copy)]
pub(super) struct Assignment<B> {
    /// The cells that the unplaced ships may take.
    pub available: B,
    pub unplaced: ShipCounts,
    /// The number of ways to choose, among ships of equal length, the ones that were placed.
    pub multiplicity: u64,
}

/// Takes a complete assignment and its berths, and may stop the search.
type Visitor<'a, B> = dyn FnMut(&Assignment<B>, &[Berth]) -> ControlFlow<()> + 'a;

/// Visits every assignment in which ships lie only on hits and `candidates`. It returns `Break` if
/// `visit` does, or if the search needs more than `max_steps`.
pub(super) fn visit_all<'a, B: Bits>(
    knowledge: &'a Knowledge<B>,
    candidates: B,
    max_steps: u64,
    visit: &'a mut Visitor<'a, B>,
) -> ControlFlow<()> {
    let mut search = AssignmentSearch { knowledge, berths: Vec::new(), steps_left: max_steps, visit };
    if knowledge.is_guessing() {
        // The open hits and the ships afloat rest on a guess, so every sinking is explained anew.
        let start = Assignment { available: candidates | knowledge.hits, unplaced: knowledge.fleet, multiplicity: 1 };
        search.extend(start, 0)
    } else {
        let available = candidates | knowledge.open_hits;
        let start = Assignment { available, unplaced: knowledge.afloat, multiplicity: 1 };
        search.extend(start, knowledge.sinkings.len())
    }
}

/// The number of assignments. None if there are more than `limit`, or if the search takes more steps than that.
pub(super) fn count<B: Bits>(knowledge: &Knowledge<B>, limit: u64) -> Option<u64> {
    let mut count = 0;
    let search = visit_all(knowledge, knowledge.free, limit, &mut |_, _| {
        count += 1;
        if count <= limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    search.is_continue().then_some(count)
}

struct AssignmentSearch<'a, B> {
    knowledge: &'a Knowledge<B>,
    /// The berths of the assignment so far.
    berths: Vec<Berth>,
    steps_left: u64,
    visit: &'a mut Visitor<'a, B>,
}

impl<B: Bits> AssignmentSearch<'_, B> {
    /// Visits every completion of `partial`, which explains the sinkings before `next_sinking`.
    fn extend(&mut self, partial: Assignment<B>, next_sinking: usize) -> ControlFlow<()> {
        let Knowledge { geometry, sinkings, hits, touching, sunk_report, .. } = self.knowledge;

        // The next ship must cover `cell` and lie within `region`.
        let sinking = sinkings.get(next_sinking);
        let uncovered_hit = (partial.available & *hits).pop();
        let (cell, region) = match (sinking, uncovered_hit) {
            (Some(sinking), _) => (sinking.cell, partial.available & sinking.possible_cells),
            (None, Some(hit)) => (hit, partial.available),
            (None, None) => return (self.visit)(&partial, &self.berths),
        };

        if self.steps_left == 0 {
            return ControlFlow::Break(());
        }
        self.steps_left -= 1;

        let named = self.knowledge.named_ships.iter().find(|ship| ship.hits.contains(cell));
        let region = named.map_or(region, |ship| region & ship.region(!*hits));
        let announced_length = sinking.and_then(|sinking| sinking.length).or(named.map(|ship| ship.length));
        let must_be_afloat = sinking.is_none() && *sunk_report != SunkReport::None;
        let cross = Cross::new(geometry, cell, region, partial.unplaced.longest());
        for length in partial.unplaced.lengths() {
            if announced_length.is_some_and(|announced| announced != length) {
                continue;
            }
            // Only a fleet that is too large to count exactly can saturate this.
            let choices = if named.is_some() { 1 } else { partial.unplaced.ships(length) };
            let multiplicity = partial.multiplicity.saturating_mul(choices.into());
            let unplaced = partial.unplaced.without(length);

            for berth in cross.berths(length) {
                let ship = geometry.mask(berth);
                let exclusion_zone = geometry.exclusion_zone(ship, *touching);
                let sank_unannounced = must_be_afloat && ship.is_subset_of(*hits);
                if sank_unannounced || (exclusion_zone & !ship).intersects(*hits) {
                    continue;
                }

                let available = partial.available & !exclusion_zone;
                self.berths.push(berth);
                self.extend(Assignment { available, unplaced, multiplicity }, next_sinking + 1)?;
                self.berths.pop();
            }
        }
        ControlFlow::Continue(())
    }
}
