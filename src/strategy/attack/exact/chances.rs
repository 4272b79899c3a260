//! The chance of a hit on each cell, if all the layouts that fit what a shooter has seen are equally likely.

use super::estimate::{self, Hits};
use super::{CountTables, LayoutCounter, assignments};
use crate::game::{Bits, Board, CellIndex, Knowledge, Rules};
use crate::kernel::Backend;

/// A chance of 0 or of 1 is certain, even where the others are estimates.
#[derive(Clone)]
pub(crate) struct Chances {
    /// In reading order. A cell that has been shot has 0.
    pub by_cell: Vec<f64>,
    pub accuracy: Accuracy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Accuracy {
    /// Whole layouts were counted.
    Exact,
    /// Each way to explain the hits was tried, with the other ships each counted alone.
    Estimated,
    /// The hits have too many explanations, or the ships too little room to be counted alone.
    /// Only the chances of 0 and 1 mean anything: the others may be far out.
    Unknown,
}

impl Chances {
    pub fn at(&self, cell: CellIndex) -> f64 {
        self.by_cell[cell.index()]
    }
}

/// How much work one position may take before its chances are estimated instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Little enough for a thousand games in a few seconds.
    Quick,
    /// Little enough for the few games of a report, and enough for most ways to explain scattered hits.
    Moderate,
    /// Enough for the empty board of the default rules.
    Thorough,
}

struct Limits {
    /// Whole layouts are counted only within this much work, and this many ways to explain the hits.
    exact_work: u64,
    exact_assignments: u64,
    /// With more ways than this, the estimate takes the hits one by one.
    estimated_assignments: u64,
    /// An estimate is not trusted above this [`estimate::crowding`].
    crowding: f64,
}

/// Up to this crowding, estimates stay within a few points of the exact odds.
const MAX_SHOWN_CROWDING: f64 = 0.25;

impl Effort {
    fn limits(self, board: Board) -> Limits {
        // A larger board takes more shots, and each step costs more, so a shot gets fewer steps.
        let cells = board.size().max(100) as u64;
        match self {
            Self::Quick => Limits {
                exact_work: 5_000_000_000 / cells.pow(2),
                exact_assignments: 120,
                estimated_assignments: 60_000 / cells,
                // These are never shown, but only averaged over many shots.
                crowding: f64::INFINITY,
            },
            Self::Moderate => Limits {
                exact_work: 50_000_000_000 / cells.pow(2),
                exact_assignments: 50_000,
                estimated_assignments: 2_000_000 / cells,
                crowding: MAX_SHOWN_CROWDING,
            },
            Self::Thorough => Limits {
                exact_work: 10_000_000_000_000 / cells.pow(2),
                exact_assignments: 50_000,
                estimated_assignments: 200_000,
                crowding: MAX_SHOWN_CROWDING,
            },
        }
    }
}

/// Works out [`Chances`] under one set of rules. A clone shares its tables.
#[derive(Clone)]
pub(crate) struct ChanceCounter {
    /// None if the rules are too large to count whole layouts.
    layouts: Option<LayoutCounter>,
}

impl ChanceCounter {
    pub fn new(rules: &Rules) -> Self {
        Self { layouts: CountTables::of(rules).map(LayoutCounter::new) }
    }

    pub fn chances<B: Bits>(&mut self, backend: Backend, knowledge: &Knowledge<B>, effort: Effort) -> Chances {
        let free = knowledge.free;
        let limits = effort.limits(knowledge.geometry.board);
        let assignments = assignments::count(knowledge, limits.estimated_assignments);
        let is_affordable = |counter: &&mut LayoutCounter| {
            assignments.is_some_and(|count| count <= limits.exact_assignments)
                && counter.can_count_within(knowledge, free, limits.exact_work)
        };
        let Some(counter) = self.layouts.as_mut().filter(is_affordable) else {
            let (method, accuracy) = match assignments {
                Some(_) if estimate::crowding(knowledge) <= limits.crowding => (Hits::Together, Accuracy::Estimated),
                Some(_) => (Hits::Together, Accuracy::Unknown),
                None => (Hits::OneByOne, Accuracy::Unknown),
            };
            return Chances { by_cell: estimate::chances(knowledge, method), accuracy };
        };

        let layouts = counter.count(backend, knowledge, free).max(1);
        let mut by_cell = vec![0.0; knowledge.geometry.board.size()];
        free.for_each(|cell| by_cell[cell.index()] = counter.layouts_covering(cell) as f64 / layouts as f64);
        Chances { by_cell, accuracy: Accuracy::Exact }
    }
}
