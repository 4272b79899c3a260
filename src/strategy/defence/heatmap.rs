//! Hiding where the opponent shoots late or seldom.

use std::sync::Arc;

use super::coolest::Ranking;
use super::sampler::Sampler;
use super::sequential::{Shipyard, Wishes};
use super::{BuiltinDefence, Placement};
use crate::error::Result;
use crate::game::{Bits, Layout, Narrow, ShotLog, Wide};
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let about = "hides where the opponent has lately shot late or not at all";
    super::entry("heatmap", about, parameters(true), prepare)
        .credit("Kobayashi Maru 1.1.1 by Fabio Rocca")
        .needs_match()
}

pub(super) fn search_heat() -> StrategyEntry {
    super::entry("search-heat", "hides where the opponent has searched least", parameters(false), prepare)
        .credit("Terminator 2.0 by Andrea Angella and Valerio Vitacolonna")
        .needs_match()
}

/// The two defences are one mechanism with two sets of defaults.
fn parameters(kobayashi: bool) -> Vec<Parameter> {
    let (decay, earliness, count, order, warmup) =
        if kobayashi { (0.5, 1.0, "all", "longest", 1) } else { (1.0, 0.0, "search", "shortest", 10) };
    let learned = [
        Parameter::probability("decay", decay)
            .about("history across games: 0 keeps the last game only, 1 forgets nothing"),
        Parameter::number("earliness", earliness, 0.0..=32.0).about("how much more an early shot counts"),
        Parameter::choice("count", count, &["all", "search"])
            .about("search leaves out the shots between a first hit and a sinking"),
        Parameter::whole("choices", 1, 1..=10_000).about("a ship takes one of this many coolest berths"),
        Parameter::choice("order", order, &["longest", "shortest"]).about("which ship goes first"),
        Parameter::flag("counter_orientation", kobayashi).about("lie across the way that the opponent probes"),
    ];
    let mut parameters: Vec<Parameter> = learned.into_iter().map(Parameter::learned).collect();
    parameters.push(Parameter::flag("gap", kobayashi).about("share no side with a placed ship"));
    parameters
        .push(Parameter::whole("warmup", warmup, 0..=1_000_000_000).about("games placed at random first").learned());
    parameters
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    if preparation.rules.board.is_narrow() {
        build::<Narrow>(settings, preparation)
    } else {
        build::<Wide>(settings, preparation)
    }
}

fn build<B: Bits>(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let (cells, gaps) = (preparation.rules.board.size(), settings.flag("gap"));
    Ok(StrategyFactory::placer(Heatmap::<B> {
        yard: Shipyard::prepare(preparation)?,
        // Where gaps leave too little room to sample, the warm-up builds ship by ship instead.
        apart: gaps.then(|| Sampler::prepare(preparation, true).ok()).flatten(),
        wishes: Wishes { horizontal: None, gaps, chosen: true, shortest_first: settings.is("order", "shortest") },
        counters_orientation: settings.flag("counter_orientation"),
        counts_all: settings.is("count", "all"),
        decay: settings.number("decay"),
        heat_by_shot: (0..cells).map(|shot| libm::pow((cells - shot) as f64, settings.number("earliness"))).collect(),
        warmup: settings.number("warmup") as u64,
        games: 0,
        vertical: 0.5,
        heat: vec![0.0; cells],
        ranking: Ranking::new(&preparation.rules, settings.number("choices") as usize),
    }))
}

#[derive(Clone)]
struct Heatmap<B> {
    yard: Arc<Shipyard<B>>,
    apart: Option<Arc<Sampler>>,
    wishes: Wishes,
    counters_orientation: bool,
    counts_all: bool,
    decay: f64,
    heat_by_shot: Vec<f64>,
    warmup: u64,
    games: u64,
    /// The chance that a ship lies vertically.
    vertical: f64,
    heat: Vec<f64>,
    ranking: Ranking,
}

impl<B: Bits> BuiltinDefence for Heatmap<B> {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        if self.games < self.warmup {
            return match &self.apart {
                Some(sampler) => sampler.draw(random, layout),
                None => {
                    self.yard.build_at_random(Wishes { gaps: self.wishes.gaps, ..Wishes::default() }, random, layout)
                }
            };
        }
        let wishes = Wishes { horizontal: self.counters_orientation.then_some(1.0 - self.vertical), ..self.wishes };
        self.ranking.sum_up(&self.heat);
        self.yard.build(wishes, random, layout, |vacancies, random| {
            self.ranking.choose(&self.yard.geometry, vacancies, random)
        })
    }

    fn forget(&mut self) {
        (self.games, self.vertical) = (0, 0.5);
        self.heat.fill(0.0);
    }

    fn learn(&mut self, incoming: &ShotLog) {
        self.games += 1;
        let (heat, shots) = (&mut self.heat, incoming.shots());
        // Heat that has faded to nothing is dropped: the smallest numbers are very slow to add.
        heat.iter_mut().for_each(|heat| *heat = if *heat < 1e-200 { 0.0 } else { *heat * self.decay });
        let mut warm = |from: usize, to: usize| {
            shots[from..to]
                .iter()
                .zip(&self.heat_by_shot[from..to])
                .for_each(|(spot, gift)| heat[spot.index()] += gift);
        };
        // The shots from `counted` on are searching shots, unless the opponent is `sinking`.
        let (mut counted, mut sinking) = (0, false);
        for hit in incoming.hits() {
            let shot = usize::from(hit.shot);
            if !sinking {
                let geometry = &self.yard.geometry;
                if let Some(&next) = shots.get(shot + 1).filter(|&&next| geometry.sides_of(shots[shot]).contains(next))
                {
                    self.vertical = self
                        .vertical
                        .midpoint(f64::from(geometry.cell(next).row() == geometry.cell(shots[shot]).row()));
                }
            }
            if !sinking || self.counts_all {
                warm(counted, shot + 1);
            }
            (counted, sinking) = (shot + 1, hit.sunk_length == 0);
        }
        if !sinking || self.counts_all {
            warm(counted, shots.len());
        }
    }
}
