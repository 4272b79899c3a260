//! Admiral: weighs berths by what finding them saves, and learns an opponent's habits.

mod chart;
mod chase;
mod course;
mod deliberation;
mod forecasts;
mod habits;
mod lattice;
mod lookout;
mod planes;
mod repeats;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use chart::{Chart, Prior};
use chase::Chase;
use deliberation::{Budget, Deliberation};
use habits::Habits;
use lookout::Lookout;
use planes::TIE;
use repeats::Repeats;

use super::padded_grid::PaddedGrid;
use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Rules, SunkReport, Touching};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::{self, Defaults};
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

/// The share of `scouting` that applies where the scores are from before the hit.
const STALE_SCOUTING: f32 = 0.2;
/// More ships afloat than this add nothing to what a shot does for the hunt.
const MAX_SCOUTED: u8 = 4;

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::choice("effort", "fast", &["fast", "max"])
            .about("max thinks longer over each shot, and plans the hunt for the last ship"),
        Parameter::number("short_bias", 1.1, 0.0..=6.0).about("a ship counts as its length to the minus this power"),
        Parameter::number("lattice", 0.31, 0.0..=4.0)
            .about("the bonus on the lattice that finds the shortest ship soonest"),
        Parameter::number("crowding", 2.9, 0.0..=20.0).about("the discount on berths among likely cells"),
        Parameter::number("scouting", 1.0, 0.0..=4.0)
            .about("the bonus of a shot beside a hit that also serves the hunt"),
        Parameter::flag("learn", true).about("learn where this opponent puts its ships").learned(),
    ];
    let about = "fires where the whole game is shortened most, and learns the opponent's habits";
    super::entry("admiral", about, Defaults::sink("none"), parameters, prepare)
        .home("admiral")
        .remembers(|settings| settings.flag("learn") || sinker::remembers(settings))
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let number = |name| settings.number(name) as f32;
    let (frame, is_max) = (PaddedGrid::new(&preparation.rules), settings.is("effort", "max"));
    let orders = Orders {
        even: Prior::even(&frame),
        frame,
        rules: preparation.rules.clone(),
        constants: Constants {
            short_bias: number("short_bias"),
            lattice: number("lattice"),
            crowding: number("crowding"),
            scouting: number("scouting"),
        },
        deliberation: Budget::of(is_max, preparation),
        learns: settings.flag("learn"),
    };
    shot_loop::factory(Arc::new(orders), settings, preparation)
}

#[derive(Clone, Copy)]
struct Constants {
    short_bias: f32,
    lattice: f32,
    crowding: f32,
    scouting: f32,
}

/// What all workers share.
struct Orders {
    rules: Rules,
    frame: PaddedGrid,
    even: Prior,
    constants: Constants,
    deliberation: Option<Budget>,
    learns: bool,
}

/// What both efforts work with.
struct Bridge<B> {
    orders: Arc<Orders>,
    chart: Chart<B>,
    lookout: Lookout<B>,
    chase: Chase<B>,
}

struct Admiral<B> {
    bridge: Bridge<B>,
    deliberation: Option<Deliberation<B>>,
    /// Nothing until a game of a match has ended.
    memory: Option<Box<(Habits, Repeats<B>)>>,
}

impl HuntConfig for Arc<Orders> {
    type Hunt<E: Engine> = Admiral<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Admiral<E::Bits> {
        let frame = &self.frame;
        let lookout = Lookout::new(frame, geometry, self.constants);
        Admiral {
            bridge: Bridge { orders: self.clone(), chart: Chart::new(frame), lookout, chase: Chase::new(frame) },
            deliberation: self.deliberation.as_ref().map(|budget| Deliberation::new(frame, budget)),
            memory: None,
        }
    }
}

#[inline(always)]
fn ships_afloat<B: Bits>(knowledge: &Knowledge<B>) -> u8 {
    knowledge.fleet.lengths().map(|length| knowledge.afloat.ships(length)).sum()
}

/// The best of the cells offered so far, with those that tie.
struct Podium<B> {
    cells: B,
    top: f32,
}

impl<B: Bits> Podium<B> {
    const EMPTY: Self = Self { cells: B::EMPTY, top: 0.0 };

    #[inline(always)]
    fn offer(&mut self, spot: CellIndex, score: f32) {
        let keep_if = |stays: bool, cells: B| std::hint::select_unpredictable(stays, cells, B::EMPTY);
        self.cells = keep_if(self.top >= score * TIE, self.cells) | keep_if(score > self.top * TIE, B::single(spot));
        self.top = self.top.max(score);
    }
}

impl<B: Bits> Bridge<B> {
    /// The best cells by the odds of each ship alone. `trust` is the share of `scouting` that the
    /// lookout's last survey deserves.
    #[inline(always)]
    fn estimate(&mut self, knowledge: &Knowledge<B>, field: B, learned: Option<&Prior>, trust: f32) -> B {
        let prior = learned.unwrap_or(&self.orders.even);
        let (frame, passable) = (&self.orders.frame, field | knowledge.open_hits);
        self.chart.follow(frame, prior, knowledge, passable);
        let (chances, leads) = (self.chart.chances(frame, knowledge), knowledge.beside_open_hits() & field);
        if !leads.is_empty() {
            self.chase.follow(frame, knowledge, prior.contact);
            let (mut podium, scouting) = (Podium::EMPTY, trust * self.scouting(knowledge));
            for spot in leads.iter() {
                let mut odds = 0.0;
                self.chase.odds(frame, &self.chart, &chances, spot, |_, more| odds += more);
                podium.offer(spot, odds * (1.0 + scouting * self.lookout.scouting(frame, spot)));
            }
            if podium.top > 0.0 {
                return podium.cells;
            }
        }
        self.lookout.survey(frame, knowledge, passable, &self.chart.weights, chances);
        self.lookout.best(frame, knowledge, field)
    }

    /// What the best cell of the hunt adds to the odds of a shot beside a hit, as a share.
    #[inline(always)]
    fn scouting(&self, knowledge: &Knowledge<B>) -> f32 {
        // Where sinkings are not announced, nobody knows how many ships the hunt still has to find.
        // Where ships may not touch, the sides of this one will be known water anyway.
        let is_useful = knowledge.report != SunkReport::None && knowledge.touching == Touching::Allowed;
        let ships = if is_useful { ships_afloat(knowledge).saturating_sub(1) } else { 0 };
        self.orders.constants.scouting * f32::from(ships.min(MAX_SCOUTED))
    }
}

impl<B: Bits> Admiral<B> {
    /// Out of line, so that it is compiled once for each engine and not for each sinker too.
    #[inline(never)]
    fn choose<E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>, field: B, random: &mut Random) -> B {
        let (habits, repeats) = self.memory.as_deref().map(|(habits, repeats)| (habits, repeats)).unzip();
        if let Some(cells) = repeats.and_then(|repeats| repeats.recall(knowledge, field)) {
            return cells;
        }
        let (learned, bridge, mut trust) = (habits.and_then(Habits::prior), &mut self.bridge, STALE_SCOUTING);
        if let Some(deliberation) = &mut self.deliberation {
            if let Some(cells) = deliberation.choose(engine, bridge, knowledge, field, learned, random) {
                return cells;
            }
            trust = 1.0;
        }
        engine.enter(
            #[inline(always)]
            || bridge.estimate(knowledge, field, learned, trust),
        )
    }
}

impl<E: Engine> Hunt<E> for Admiral<E::Bits> {
    fn begin(&mut self, _: &mut Random) {
        self.bridge.chart.reset();
        self.bridge.lookout.reset();
        self.deliberation.iter_mut().for_each(Deliberation::reset);
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, random: &mut Random) -> E::Bits {
        self.choose(engine, knowledge, field, random)
    }

    fn forget(&mut self) {
        self.memory = None;
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, shots: &[CellIndex]) {
        let Orders { rules, frame, even, learns, .. } = &*self.bridge.orders;
        if *learns {
            let memory = self.memory.get_or_insert_with(|| Box::new((Habits::new(frame, even), Repeats::new(rules))));
            memory.0.learn(frame, even, knowledge, shots);
            memory.1.learn(knowledge);
        }
    }
}
