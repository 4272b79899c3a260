//! The defence `admiral`: it prefers the berths that cost the opponent most shots.
//!
//! [`forecast`] gives each berth's *exposure*: how soon the opponent's hunt will cross it. Many attacks also waste
//! shots beside a ship that they sink, so a berth gains for the water around it, and loses for touching another ship.
//! Each ship draws its berth from a softmax over these values.
//!
//! A preference is itself a pattern, which an attack that learns can exploit. So the softmax is only as sharp as the
//! defence's *confidence*, which rises while the chosen berths prove less exposed than the average berth, and falls when
//! they do not.

mod forecast;

use std::sync::Arc;

use forecast::{Forecast, LengthForecast};

use super::builder::{FreeBerths, LayoutBuilder, Preferences};
use super::{BuiltinDefence, by_width};
use crate::agent::Placement;
use crate::error::Result;
use crate::game::{Berth, Bits, Layout, Narrow, Orientation, ShotLog, Touching, Wide};
use crate::kernel::Backend;
use crate::random::Random;
use crate::strategy::exponential::exp_of_negative;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

/// Even without confidence, the softmax is this sharp on the prior exposures. That puts a ship on every cell about
/// equally often, which gives an attack that learns less to go by than uniform layouts do.
const BASE_SHARPNESS: f32 = 3.0;

const INITIAL_CONFIDENCE: f32 = 0.65;
const CONFIDENCE_LEARNING_RATE: f32 = 0.04;
/// Confidence settles at 1 if the chosen berths are this much less exposed than the average berth.
const FULL_CONFIDENCE_ADVANTAGE: f32 = 0.07;

/// What one wasted shot is worth, as exposure.
const WASTED_SHOT_VALUE: f32 = 0.03;
/// The exposure of touching another ship, if the opponent fires at every side of the ships that it sinks.
const CONTACT_EXPOSURE: f32 = 0.3;
/// The share of the counts of wasted shots that is kept after each game.
const WASTE_DECAY: f32 = 0.99;

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::number("boldness", 150.0, 0.0..=1000.0)
            .about("how strongly, at the most, it prefers berths that are hunted late"),
        Parameter::probability("decay", 0.998)
            .about("history across games: 0 keeps the last game only, 1 forgets nothing")
            .only_in_matches(),
    ];
    let about = "hides where the opponent will hunt late, and places more randomly if the opponent adapts";
    super::entry("admiral", about, parameters, by_width(prepare::<Narrow>, prepare::<Wide>))
        .revision(3)
        .remembers(|_| true)
}

fn prepare<B: Bits>(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    Ok(StrategyFactory::from_defence(AdmiralDefence {
        builder: LayoutBuilder::<B>::prepare(preparation)?,
        boldness: settings.number("boldness") as f32,
        forecast: Forecast::new(&preparation.rules, settings.number("decay") as f32),
        waste: Waste::default(),
        confidence: INITIAL_CONFIDENCE,
        last_layout: Layout::default(),
        backend: Backend::default(),
    }))
}

/// How much more often the opponent fires at the water beside a ship that it sinks than at other water.
#[derive(Clone, Copy, Default)]
struct Waste {
    /// The shots at such water beyond the usual rate, and the cells of such water. Both are decayed sums over games.
    extra_shots: f32,
    side_cells: f32,
}

impl Waste {
    fn rate(self) -> f32 {
        self.extra_shots.max(0.0) / (self.side_cells + 1.0)
    }
}

#[derive(Clone)]
struct AdmiralDefence<B> {
    builder: Arc<LayoutBuilder<B>>,
    boldness: f32,
    forecast: Forecast<B>,
    waste: Waste,
    /// From 0, where the forecast is ignored, to 1, where all of `boldness` applies.
    confidence: f32,
    last_layout: Layout,
    backend: Backend,
}

impl<B: Bits> AdmiralDefence<B> {
    /// Draws one of the `free` berths.
    #[inline(always)]
    fn choose(&self, free: FreeBerths<B>, random: &mut Random) -> Berth {
        let geometry = &self.builder.geometry;
        let sharpness = self.boldness * self.confidence * self.confidence;
        let waste_rate = self.waste.rate();
        let beside_ships = geometry.sides(free.ships);

        let LengthForecast { table, prior, exposures, .. } = self.forecast.of_length(free.length);
        let (cells, with_sides) = (table.cells(), table.zones(Touching::Corners));
        let mut numbers = vec![0; cells.len()];
        let mut costs = vec![0.0; cells.len()];
        let mut count = 0;
        let mut lowest = f32::INFINITY;
        for orientation in Orientation::BOTH {
            free.starts(orientation).for_each(
                #[inline(always)]
                |start| {
                    let number = table.number(start, orientation);
                    let new_sides = with_sides[number] & !(cells[number] | free.ships | beside_ships);
                    let contact = CONTACT_EXPOSURE * f32::from(cells[number].intersects(beside_ships));
                    let surroundings = waste_rate * (contact - WASTED_SHOT_VALUE * new_sides.count() as f32);

                    let cost = BASE_SHARPNESS * prior[number] + sharpness * (exposures[number] + surroundings);
                    lowest = if cost < lowest { cost } else { lowest };
                    (numbers[count], costs[count]) = (number as u16, cost);
                    count += 1;
                },
            );
        }
        table.berths[usize::from(numbers[draw_by_softmax(&mut costs[..count], lowest, random)])]
    }

    fn learn_waste(&mut self, incoming: &ShotLog) {
        let geometry = &self.builder.geometry;
        let shots = B::of(incoming.shots().iter().copied());
        let (mut ships, mut sunk_ships) = (B::EMPTY, B::EMPTY);
        for cells in self.last_layout.berths.iter().map(|&berth| geometry.mask(berth)) {
            ships |= cells;
            if cells.is_subset_of(shots) {
                sunk_ships |= cells;
            }
        }

        let sides = geometry.sides(sunk_ships) & !ships;
        let open_water = geometry.all & !(ships | geometry.sides(ships));
        let usual_rate = (open_water & shots).count() as f32 / open_water.count().max(1) as f32;
        let extra_shots = (sides & shots).count() as f32 - usual_rate * sides.count() as f32;
        self.waste = Waste {
            extra_shots: WASTE_DECAY * self.waste.extra_shots + extra_shots,
            side_cells: WASTE_DECAY * self.waste.side_cells + sides.count() as f32,
        };
    }
}

/// Draws an index into `costs`, each with a probability in proportion to exp(−cost). It overwrites them.
#[inline(always)]
fn draw_by_softmax(costs: &mut [f32], lowest: f32, random: &mut Random) -> usize {
    let weights = costs;
    for weight in weights.iter_mut() {
        *weight = exp_of_negative(lowest - *weight);
    }
    let mut total = 0.0;
    for weight in weights.iter_mut() {
        total += *weight;
        *weight = total;
    }

    // Rounding can take the draw up to the total.
    let draw = random.fraction() as f32 * total;
    weights.partition_point(|&cumulative| cumulative <= draw).min(weights.len() - 1)
}

impl<B: Bits> BuiltinDefence for AdmiralDefence<B> {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let preferences = Preferences { shortest_first: true, picks_berths: true, ..Preferences::default() };
        let placement = self.builder.build(preferences, random, layout, |free, random| {
            self.backend.accelerate(
                #[inline(always)]
                || self.choose(free, random),
            )
        });
        self.last_layout.set(&layout.berths);
        placement
    }

    fn set_backend(&mut self, backend: Backend) {
        self.backend = backend;
    }

    fn forget(&mut self) {
        self.forecast.forget();
        self.waste = Waste::default();
        self.confidence = INITIAL_CONFIDENCE;
    }

    fn learn(&mut self, incoming: &ShotLog) {
        self.learn_waste(incoming);
        let advantage = self.backend.accelerate(
            #[inline(always)]
            || self.forecast.learn(&self.last_layout, incoming),
        );
        let surplus = advantage - FULL_CONFIDENCE_ADVANTAGE * self.confidence;
        self.confidence = (self.confidence + CONFIDENCE_LEARNING_RATE * surplus).clamp(0.0, 1.0);
    }
}
