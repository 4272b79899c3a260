//! The probability of each berth from an exact count of layouts, under rules where ships are far from independent.

use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Rules, SunkReport, Touching};
use crate::kernel::Backend;
use crate::strategy::attack::exact::{CountTables, LayoutCounter};

/// Whether counting adds enough under the rules of `config`.
fn helps(config: &AdmiralConfig) -> bool {
    let Rules { sunk, touching, .. } = config.rules;
    match touching {
        Touching::Allowed => matches!(sunk, SunkReport::None | SunkReport::Flag),
        _ => sunk == SunkReport::None || config.has_max_effort,
    }
}

pub(super) struct Counting {
    counter: LayoutCounter,
    /// The limit on the work of one count.
    max_work: u64,
    /// A berth table.
    probabilities: Vec<f32>,
}

impl Counting {
    /// None if counting would add little under these rules, or they are too large to count.
    pub fn new(config: &AdmiralConfig) -> Option<Self> {
        if !helps(config) {
            return None;
        }
        let counter = LayoutCounter::new(CountTables::of(&config.rules)?);
        let max_work = match config.rules.sunk {
            _ if config.has_max_effort => 400_000,
            SunkReport::None => 50_000,
            _ => 20_000,
        };
        Some(Self { counter, max_work, probabilities: config.grid.new_table() })
    }

    /// A berth table of the probability of a ship on each berth.
    ///
    /// None if a count is not wanted for this shot, or is too much work, or if no layout fits.
    #[inline(never)]
    pub fn probabilities<B: Bits>(&mut self, backend: Backend, situation: Situation<B>) -> Option<&[f32]> {
        let Situation { knowledge, candidates, learned_prior } = situation;

        // A count takes all layouts to be equally likely. But where no sinking is announced, only a count shows which
        // hits need no follow-up.
        if learned_prior.is_some() && knowledge.sunk_report != SunkReport::None {
            return None;
        }

        if !self.counter.can_count_within(knowledge, candidates, self.max_work) {
            return None;
        }
        let layouts = self.counter.count(backend, knowledge, candidates);
        if layouts == 0 {
            return None;
        }

        let scale = 1.0 / layouts as f32;
        for (probability, &count) in self.probabilities.iter_mut().zip(self.counter.layouts_by_berth()) {
            *probability = count as f32 * scale;
        }
        Some(&self.probabilities)
    }
}
