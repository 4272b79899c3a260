//! `heatmap` and `search-heat`: place ships where the opponent has fired late or seldom.
//!
//! Each shot of the opponent adds *heat* to its cell, and each ship takes a berth with little heat. The two defences
//! differ only in their defaults.

use std::ops::Range;
use std::sync::Arc;

use super::builder::{LayoutBuilder, Preferences};
use super::heat_ranking::HeatRanking;
use super::sampler::Sampler;
use super::{BuiltinDefence, by_width};
use crate::agent::Placement;
use crate::error::Result;
use crate::game::{Bits, CellIndex, Layout, Narrow, ShotLog, Wide};
use crate::kernel::{Backend, BerthHeat};
use crate::random::Random;
use crate::strategy::decay::decayed;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let about = "places ships where the opponent fired late or not at all in recent games";
    let defaults = HeatmapDefaults {
        decay: 0.5,
        earliness: 1.0,
        count: "all",
        order: "longest",
        counter_orientation: true,
        gap: true,
        warmup: 1,
    };
    super::entry("heatmap", about, parameters(defaults), by_width(prepare::<Narrow>, prepare::<Wide>))
        .credit("Kobayashi Maru 1.1.1 by Fabio Rocca")
        .needs_match()
}

pub(super) fn search_heat() -> StrategyEntry {
    let about = "places ships where the opponent has fired least while hunting";
    let defaults = HeatmapDefaults {
        decay: 1.0,
        earliness: 0.0,
        count: "search",
        order: "shortest",
        counter_orientation: false,
        gap: false,
        warmup: 10,
    };
    super::entry("search-heat", about, parameters(defaults), by_width(prepare::<Narrow>, prepare::<Wide>))
        .credit("Terminator 2.0 by Andrea Angella and Valerio Vitacolonna")
        .needs_match()
}

/// The defaults of the parameters with these names.
#[derive(Clone, Copy)]
struct HeatmapDefaults {
    decay: f64,
    earliness: f64,
    count: &'static str,
    order: &'static str,
    counter_orientation: bool,
    gap: bool,
    warmup: i64,
}

fn parameters(defaults: HeatmapDefaults) -> Vec<Parameter> {
    vec![
        Parameter::probability("decay", defaults.decay)
            .about("shots add heat to their cells; this share of it is kept after each game"),
        Parameter::number("earliness", defaults.earliness, 0.0..=32.0)
            .about("how strongly early shots outweigh late ones; at 0 all add the same heat"),
        Parameter::choice("count", defaults.count, &["all", "search"])
            .about("which shots add heat; search leaves out those from a hit to the next sinking"),
        Parameter::whole("choices", 1, 1..=10_000).about("a ship takes one of this many berths with the least heat"),
        Parameter::choice("order", defaults.order, &["longest", "shortest"]).about("which ship is placed first"),
        Parameter::flag("counter_orientation", defaults.counter_orientation)
            .about("lay ships across the direction that the opponent tries first after a hit"),
        Parameter::flag("gap", defaults.gap).about("keep ships from sharing a side"),
        Parameter::whole("warmup", defaults.warmup, 0..=1_000_000_000)
            .about("how many games at the start of a match use random layouts"),
    ]
}

fn prepare<B: Bits>(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let builder = LayoutBuilder::<B>::prepare(preparation)?;
    let keeps_apart = settings.flag("gap");
    // A board that is too crowded to sample is no error, since the builder can do the warm-up.
    let warmup_sampler = if keeps_apart { Sampler::prepare_apart(preparation).ok() } else { None };

    let cell_count = preparation.rules.board.size();
    let earliness = settings.number("earliness");
    Ok(StrategyFactory::from_defence(Heatmap {
        builder,
        warmup_sampler,
        warmup_games: settings.number("warmup") as u64,
        keeps_apart,
        shortest_first: settings.is("order", "shortest"),
        counters_orientation: settings.flag("counter_orientation"),
        counts_all: settings.is("count", "all"),
        decay: settings.number("decay"),
        heat_by_shot: (0..cell_count).map(|shot| libm::pow((cell_count - shot) as f64, earliness)).collect(),
        games_played: 0,
        horizontal_probe_rate: 0.5,
        cell_heat: vec![0.0; cell_count + BerthHeat::PADDING],
        ranking: HeatRanking::new(settings.number("choices") as usize),
    }))
}

#[derive(Clone)]
struct Heatmap<B> {
    builder: Arc<LayoutBuilder<B>>,
    /// Draws the warm-up layouts where ships are kept apart. Without it, `builder` places them at random.
    warmup_sampler: Option<Arc<Sampler>>,
    warmup_games: u64,
    keeps_apart: bool,
    shortest_first: bool,
    counters_orientation: bool,
    /// Whether all the opponent's shots add heat, or only those of its hunt.
    counts_all: bool,
    decay: f64,
    /// The heat that a game's first shot adds, then its second, and so on.
    heat_by_shot: Arc<[f64]>,

    games_played: u64,
    /// A moving average of how often the opponent follows a first hit with a shot to its left or right.
    horizontal_probe_rate: f64,
    cell_heat: Vec<f64>,
    ranking: HeatRanking,
}

impl<B: Bits> Heatmap<B> {
    /// Adds the heat of `shots[range]`.
    #[inline]
    fn add_heat(&mut self, shots: &[CellIndex], range: Range<usize>) {
        let cell_heat = self.cell_heat.as_mut_slice();
        for (cell, heat) in shots[range.clone()].iter().zip(&self.heat_by_shot[range]) {
            cell_heat[cell.index()] += heat;
        }
    }

    /// Notes the direction of the shot that followed a first hit, if it went to a side of that hit.
    #[inline]
    fn record_probe(&mut self, first_hit: CellIndex, next_shot: CellIndex) {
        let geometry = &self.builder.geometry;
        if geometry.sides_of(first_hit).contains(next_shot) {
            let is_horizontal = geometry.cell(next_shot).row() == geometry.cell(first_hit).row();
            self.horizontal_probe_rate = self.horizontal_probe_rate.midpoint(f64::from(is_horizontal));
        }
    }
}

impl<B: Bits> BuiltinDefence for Heatmap<B> {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let mut preferences = Preferences { keeps_apart: self.keeps_apart, ..Preferences::default() };
        if self.games_played < self.warmup_games {
            return match &self.warmup_sampler {
                Some(sampler) => sampler.draw(random, layout),
                None => self.builder.build_at_random(preferences, random, layout),
            };
        }

        preferences.horizontal_chance = self.counters_orientation.then_some(1.0 - self.horizontal_probe_rate);
        preferences.shortest_first = self.shortest_first;
        preferences.picks_berths = true;
        self.builder.build(preferences, random, layout, |free, random| {
            self.ranking.choose(&self.builder.geometry, &self.cell_heat, free, random)
        })
    }

    fn set_backend(&mut self, backend: Backend) {
        self.ranking.backend = backend;
    }

    fn forget(&mut self) {
        self.games_played = 0;
        self.horizontal_probe_rate = 0.5;
        self.cell_heat.fill(0.0);
    }

    fn learn(&mut self, incoming: &ShotLog) {
        self.games_played += 1;
        let decay = self.decay;
        for heat in &mut self.cell_heat {
            *heat = decayed(*heat, decay);
        }

        // The opponent seems to be hunting from the start and from each sinking, until its next hit.
        let shots = incoming.shots();
        let mut hunt_start = Some(0);
        for hit in incoming.hits() {
            let shot = usize::from(hit.shot);
            if let Some(start) = hunt_start {
                if let Some(&next_shot) = shots.get(shot + 1) {
                    self.record_probe(shots[shot], next_shot);
                }
                if !self.counts_all {
                    self.add_heat(shots, start..shot + 1);
                }
            }
            hunt_start = (hit.sunk_length > 0).then_some(shot + 1);
        }

        if let Some(start) = if self.counts_all { Some(0) } else { hunt_start } {
            self.add_heat(shots, start..shots.len());
        }
    }
}
