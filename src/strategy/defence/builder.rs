//! Builds a layout one ship at a time, and starts again when a ship has no free berth.

use std::sync::Arc;

use crate::agent::Placement;
use crate::error::Result;
use crate::game::{Berth, Bits, Geometry, Layout, Orientation, Touching, shared};
use crate::random::Random;
use crate::strategy::Preparation;

/// How many attempts fail before a preference is dropped.
const MAX_ATTEMPTS: usize = 100;
/// How many attempts fail, with no preference left, before the fallback layout is used.
const MAX_UNCONSTRAINED_ATTEMPTS: usize = 2_000;

/// How a defence wants its ships placed, as far as the board allows. The default has no preference.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Preferences {
    /// The chance that a ship lies horizontally. Without it, berths of both orientations are offered.
    pub horizontal_chance: Option<f64>,
    /// Whether no two ships share a side. Otherwise they lie as close as the rules allow.
    pub keeps_apart: bool,
    /// Otherwise the longest ship is placed first.
    pub shortest_first: bool,
    /// Whether the defence picks among a ship's free berths. Otherwise one is drawn at random.
    pub picks_berths: bool,
}

impl Preferences {
    /// These preferences, and then what is left without the orientation, the spacing and all else, in that order.
    fn with_relaxations(self) -> [Self; 4] {
        let any_orientation = Self { horizontal_chance: None, ..self };
        let any_spacing = Self { keeps_apart: false, ..any_orientation };
        [self, any_orientation, any_spacing, Self::default()]
    }
}

/// The berths that the next ship may take. The builder offers them only if there is at least one.
#[derive(Debug, Clone, Copy)]
pub(super) struct FreeBerths<B> {
    pub length: u8,
    /// The left cells of the horizontal berths.
    pub horizontal: B,
    /// The top cells of the vertical berths.
    pub vertical: B,
    /// The cells of the ships that are already placed.
    pub ships: B,
}

impl<B: Bits> FreeBerths<B> {
    /// The first cells of the berths that lie along `orientation`.
    #[inline]
    pub fn starts(&self, orientation: Orientation) -> B {
        match orientation {
            Orientation::Horizontal => self.horizontal,
            Orientation::Vertical => self.vertical,
        }
    }

    /// One of them at random, from one draw.
    #[inline(always)]
    pub fn draw(&self, geometry: &Geometry<B>, random: &mut Random) -> Berth {
        let horizontal_count = self.horizontal.count();
        let rank = random.below(horizontal_count + self.vertical.count());
        let is_horizontal = rank < horizontal_count;
        let start = if is_horizontal { self.horizontal.nth(rank) } else { self.vertical.nth(rank - horizontal_count) };
        Berth::new(geometry.cell(start), Orientation::horizontal_if(is_horizontal), self.length)
    }
}

/// Places the ships of one fleet on one board.
pub(super) struct LayoutBuilder<B> {
    pub geometry: Arc<Geometry<B>>,
    touching: Touching,
    /// A legal layout, which is used if every attempt fails.
    fallback: Layout,
}

impl<B: Bits> LayoutBuilder<B> {
    /// The builder for the current rules. It fails if the fleet does not fit the board.
    pub fn prepare(preparation: &mut Preparation) -> Result<Arc<Self>> {
        preparation.once_for_placing("", |preparation| {
            let fallback = preparation.some_layout()?;
            let rules = &preparation.rules;
            let geometry = shared(rules.board, &[], None, || Geometry::new(rules.board));
            Ok(Arc::new(Self { geometry, touching: rules.touching, fallback }))
        })
    }

    /// Overwrites `layout`, giving each ship a random free berth.
    pub fn build_at_random(&self, preferences: Preferences, random: &mut Random, layout: &mut Layout) -> Placement {
        self.build(preferences, random, layout, |free, random| free.draw(&self.geometry, random))
    }

    /// Overwrites `layout`. While [`Preferences::picks_berths`] holds, a ship takes the berth that `choose` returns.
    pub fn build(
        &self,
        preferred: Preferences,
        random: &mut Random,
        layout: &mut Layout,
        mut choose: impl FnMut(FreeBerths<B>, &mut Random) -> Berth,
    ) -> Placement {
        // An attempt reads the ships' lengths from the layout that it overwrites.
        layout.set(&self.fallback.berths);

        let mut failed = None;
        for preferences in preferred.with_relaxations() {
            if failed == Some(preferences) {
                continue;
            }
            let attempts =
                if preferences == Preferences::default() { MAX_UNCONSTRAINED_ATTEMPTS } else { MAX_ATTEMPTS };
            for _ in 0..attempts {
                if self.try_place_fleet(preferences, random, &mut layout.berths, &mut choose) {
                    return if failed.is_none() { Placement::Preferred } else { Placement::Fallback };
                }
            }
            failed = Some(preferences);
        }

        layout.set(&self.fallback.berths);
        Placement::Fallback
    }

    /// Gives every ship of `berths` a new berth. Returns false as soon as a ship has no free one.
    fn try_place_fleet(
        &self,
        preferences: Preferences,
        random: &mut Random,
        berths: &mut [Berth],
        choose: &mut impl FnMut(FreeBerths<B>, &mut Random) -> Berth,
    ) -> bool {
        let touching = if preferences.keeps_apart { self.touching.max(Touching::Corners) } else { self.touching };

        let mut ships = B::EMPTY;
        let mut available = self.geometry.all;
        for placed in 0..berths.len() {
            let ship = if preferences.shortest_first { berths.len() - 1 - placed } else { placed };
            let length = berths[ship].length();
            let required_orientation = if length == 1 {
                Some(Orientation::Horizontal)
            } else {
                preferences.horizontal_chance.map(|chance| Orientation::horizontal_if(random.chance(chance)))
            };
            let Some(free) = self.free_berths(ships, available, length, required_orientation) else {
                return false;
            };

            berths[ship] =
                if preferences.picks_berths { choose(free, random) } else { free.draw(&self.geometry, random) };
            let cells = self.geometry.mask(berths[ship]);
            ships |= cells;
            available &= !self.geometry.exclusion_zone(cells, touching);
        }
        true
    }

    /// The berths of `length` within `available`, if there are any.
    #[inline]
    fn free_berths(&self, ships: B, available: B, length: u8, required: Option<Orientation>) -> Option<FreeBerths<B>> {
        let starts = |orientation| match required {
            Some(required) if required != orientation => B::EMPTY,
            _ => self.geometry.starts(available, orientation, length),
        };
        let horizontal = starts(Orientation::Horizontal);
        let vertical = starts(Orientation::Vertical);
        if (horizontal | vertical).is_empty() { None } else { Some(FreeBerths { length, horizontal, vertical, ships }) }
    }
}
