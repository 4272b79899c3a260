//! Placement ship by ship, as most bots do.

use std::sync::Arc;

use super::{BuiltinDefence, Placement};
use crate::error::Result;
use crate::game::{Berth, Bits, Geometry, Layout, Narrow, Orientation, Touching, Wide};
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

/// Fresh starts before a preference is given up, and before plain placing is.
const RESTARTS: usize = 100;
const LAST_RESTARTS: usize = 2_000;

pub(super) fn entry() -> StrategyEntry {
    let horizontal =
        Parameter::probability("horizontal", 0.5).unset().about("the chance that a ship lies horizontally");
    super::entry(
        "sequential",
        "longest ship first, each on a random free berth",
        vec![horizontal],
        |settings, preparation| {
            if preparation.rules.board.is_narrow() {
                prepare::<Narrow>(settings, preparation)
            } else {
                prepare::<Wide>(settings, preparation)
            }
        },
    )
}

fn prepare<B: Bits>(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let horizontal = settings.get("horizontal").map(|_| settings.number("horizontal"));
    Ok(StrategyFactory::placer(Sequential {
        yard: Shipyard::<B>::prepare(preparation)?,
        wishes: Wishes { horizontal, ..Wishes::default() },
    }))
}

#[derive(Clone)]
struct Sequential<B> {
    yard: Arc<Shipyard<B>>,
    wishes: Wishes,
}

impl<B: Bits> BuiltinDefence for Sequential<B> {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.yard.build_at_random(self.wishes, random, layout)
    }
}

/// How a defence would like its ships, as far as the board allows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Wishes {
    /// The chance that a ship lies horizontally.
    pub horizontal: Option<f64>,
    /// Ships share no side.
    pub gaps: bool,
    /// Berths are chosen by the defence, and not at random.
    pub chosen: bool,
    pub shortest_first: bool,
}

/// The free berths of one ship.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vacancies<B> {
    pub length: u8,
    /// Their first cells, by orientation. There is at least one.
    pub starts: [B; 2],
}

pub(super) struct Shipyard<B> {
    pub geometry: Geometry<B>,
    touching: Touching,
    some_layout: Layout,
}

impl<B: Bits> Shipyard<B> {
    pub fn prepare(preparation: &mut Preparation) -> Result<Arc<Self>> {
        preparation.once("", |preparation| {
            let (some_layout, rules) = (preparation.some_layout()?, &preparation.rules);
            Ok(Arc::new(Self { geometry: Geometry::new(rules.board), touching: rules.touching, some_layout }))
        })
    }

    pub fn build_at_random(&self, wishes: Wishes, random: &mut Random, layout: &mut Layout) -> Placement {
        self.build(wishes, random, layout, |vacancies, random| self.any_of(vacancies, random))
    }

    /// Builds a layout, giving up orientation, then gaps, then choice where dead ends go on.
    pub fn build(
        &self,
        wishes: Wishes,
        random: &mut Random,
        layout: &mut Layout,
        mut choose: impl FnMut(Vacancies<B>, &mut Random) -> Berth,
    ) -> Placement {
        layout.set(&self.some_layout.berths);
        let any_way = Wishes { horizontal: None, ..wishes };
        let stages = [wishes, any_way, Wishes { gaps: false, ..any_way }, Wishes::default()];
        for (index, &stage) in stages.iter().enumerate() {
            let is_new = index == 0 || stages[index - 1] != stage;
            let restarts = if stage == Wishes::default() { LAST_RESTARTS } else { RESTARTS };
            if is_new && (0..restarts).any(|_| self.attempt(stage, random, &mut layout.berths, &mut choose)) {
                return if index == 0 { Placement::Preferred } else { Placement::Fallback };
            }
        }
        layout.set(&self.some_layout.berths);
        Placement::Fallback
    }

    /// Moves every ship of `berths`, unless it comes to a dead end.
    fn attempt(
        &self,
        wishes: Wishes,
        random: &mut Random,
        berths: &mut [Berth],
        choose: &mut impl FnMut(Vacancies<B>, &mut Random) -> Berth,
    ) -> bool {
        let touching = if wishes.gaps { self.touching.max(Touching::Corners) } else { self.touching };
        let mut room = self.geometry.all;
        for turn in 0..berths.len() {
            let ship = if wishes.shortest_first { berths.len() - 1 - turn } else { turn };
            let length = berths[ship].length();
            let only = if length == 1 { Some(true) } else { wishes.horizontal.map(|chance| random.chance(chance)) };
            let starts = Orientation::BOTH.map(|way| match only.map(Orientation::horizontal_if) {
                Some(drawn) if drawn != way => B::EMPTY,
                _ => self.geometry.starts(room, way, length),
            });
            if (starts[0] | starts[1]).is_empty() {
                return false;
            }
            let vacancies = Vacancies { length, starts };
            berths[ship] = if wishes.chosen { choose(vacancies, random) } else { self.any_of(vacancies, random) };
            room &= !self.geometry.exclusion_zone(self.geometry.mask(berths[ship]), touching);
        }
        true
    }

    pub fn any_of(&self, Vacancies { length, starts }: Vacancies<B>, random: &mut Random) -> Berth {
        let horizontal = starts[0].count();
        let rank = random.below(horizontal + starts[1].count());
        let start = if rank < horizontal { starts[0].nth(rank) } else { starts[1].nth(rank - horizontal) };
        Berth::new(self.geometry.cell(start), Orientation::horizontal_if(rank < horizontal), length)
    }
}
