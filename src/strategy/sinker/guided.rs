//! Keeps a sinker that has no scores from shots that a name has ruled out, or that should wait for a pending result.

use super::Sinker;
use crate::game::{Bits, Direction, Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

pub(in crate::strategy) struct Guided<B> {
    pub sinker: Sinker<B>,
    /// By cell, the direction in which `queue` probed it. In a volley, other shots come between that and the result.
    directions: Vec<Option<Direction>>,
    /// The cells that a named ship may cover, as of the start of this volley.
    reach: B,
}

impl<B: Bits> Guided<B> {
    pub fn new(sinker: Sinker<B>, rules: &Rules) -> Self {
        Self { sinker, directions: vec![None; rules.board.size()], reach: B::EMPTY }
    }

    #[inline(always)]
    pub fn begin(&mut self) {
        self.sinker.begin();
        self.directions.fill(None);
    }

    #[inline(always)]
    pub fn aim<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        random: &mut Random,
    ) -> Option<Shot<B>> {
        if knowledge.pending().is_empty() {
            self.reach = knowledge.reach_of_wounded_ships();
        }
        let leads = if knowledge.has_names() { self.reach & knowledge.free } else { leads_in_volley(knowledge) };
        match &mut self.sinker {
            Sinker::Neighbours(sinker) => sinker.aim(knowledge, leads),
            Sinker::Line(sinker) => engine.pick(sinker.best_cells(knowledge, leads)?, random),
            Sinker::Queue(sinker) => {
                let shot = sinker.aim(engine, knowledge, leads, random)?;
                self.directions[shot.cell.index()] = sinker.direction;
                Some(shot)
            }
            _ => unreachable!("no other sinker is guided"),
        }
    }

    #[inline(always)]
    pub fn observe_hit(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        if let Sinker::Queue(sinker) = &mut self.sinker {
            sinker.direction = self.directions[shot.cell.index()];
        }
        self.sinker.observe(knowledge, shot, outcome, random);
    }
}

/// The free sides of the open hits. A line of hits is most likely one ship, so its sides wait while a shot at an end is
/// pending.
#[inline(always)]
fn leads_in_volley<B: Bits>(knowledge: &Knowledge<B>) -> B {
    let &Knowledge { ref geometry, open_hits, free, .. } = knowledge;
    let mut leads = B::EMPTY;
    for orientation in Orientation::BOTH {
        let across = orientation.perpendicular();
        let in_lines = open_hits & geometry.beside(open_hits, across);
        let is_waiting = geometry.beside(in_lines, across).intersects(knowledge.pending());
        leads |= geometry.beside(if is_waiting { open_hits & !in_lines } else { open_hits }, orientation);
    }
    leads & free
}
