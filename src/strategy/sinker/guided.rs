//! Keeps a sinker that has no scores from shots that a name has ruled out, or that should wait for a pending result.

use super::plain::PlainSinker;
use crate::game::{Bits, Direction, Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

pub(super) struct Guided<B> {
    pub sinker: PlainSinker<B>,
    /// The cells that `queue` has probed in this game, and by cell the direction of that.
    probed: B,
    directions: Vec<Option<Direction>>,
    /// The cells that a named ship may cover, as of the start of this volley.
    reach: B,
}

impl<B: Bits> Guided<B> {
    pub fn new(sinker: PlainSinker<B>, rules: &Rules) -> Self {
        Self { sinker, probed: B::EMPTY, directions: vec![None; rules.board.size()], reach: B::EMPTY }
    }

    #[inline(always)]
    pub fn begin(&mut self) {
        self.probed = B::EMPTY;
        self.sinker.begin();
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
            PlainSinker::Neighbours(sinker) => sinker.aim(knowledge, leads),
            PlainSinker::Line(sinker) => engine.pick(sinker.best_cells(knowledge, leads)?, random),
            PlainSinker::Queue(sinker) => {
                let shot = sinker.aim(engine, knowledge, leads, random)?;
                self.probed |= shot.mask;
                self.directions[shot.cell.index()] = sinker.direction;
                Some(shot)
            }
            _ => unreachable!("no other sinker is guided"),
        }
    }

    #[inline(always)]
    pub fn observe_hit(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        if let PlainSinker::Queue(sinker) = &mut self.sinker {
            sinker.direction = self.directions[shot.cell.index()].filter(|_| self.probed.intersects(shot.mask));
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
