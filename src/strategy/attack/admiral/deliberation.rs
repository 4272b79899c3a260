//! What `effort=max` adds: a fresh survey for every shot beside a hit, the odds of whole layouts,
//! and a planned course for the last ship. Where sinkings go unannounced, `fast` counts too.

use std::sync::Arc;

use super::chart::{Chart, Prior};
use super::course::Waters;
use super::planes::Scales;
use super::{Bridge, Podium, ships_afloat};
use crate::game::{Bits, CellIndex, Knowledge, Rules, SunkReport, Touching};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::Preparation;
use crate::strategy::attack::exact::{Census, Survey};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// The most [`Survey::work`] for the odds of one shot, by effort.
const MAX_WORK: u64 = 400_000;
const FAST_WORK: u64 = 20_000;
/// With exact odds, the sides of hits go before the hunt while one is at least this likely.
const WORTH_CHASING: f32 = 0.25;
/// How much less the hunt cares for a ship that is surely the one being sunk.
const BEING_SUNK: f32 = 0.5;

/// How much thought a shot may take.
pub(super) struct Budget {
    is_max: bool,
    /// Only where whole layouts tell more than each ship alone does, and can be counted.
    survey: Option<Arc<Survey>>,
}

impl Budget {
    /// Nothing for `effort=fast`, unless sinkings go unannounced: then only whole layouts show
    /// which hits are done with.
    pub fn of(is_max: bool, preparation: &mut Preparation) -> Option<Self> {
        let Rules { sunk, touching, .. } = preparation.rules;
        let is_telling = matches!(sunk, SunkReport::None | SunkReport::Flag) || touching != Touching::Allowed;
        (is_max || sunk == SunkReport::None)
            .then(|| Self { is_max, survey: if is_telling { Survey::prepare(preparation) } else { None } })
    }
}

pub(super) struct Deliberation<B> {
    is_max: bool,
    /// The berths that cover no hit.
    unfound: Chart<B>,
    census: Option<Census>,
    /// The census as a table of weights.
    weights: Vec<f32>,
    /// The hits that there were when the course was planned, and its remaining shots, last first.
    planned_at: Option<B>,
    course: Vec<CellIndex>,
}

impl<B: Bits> Deliberation<B> {
    pub fn new(frame: &PaddedGrid, budget: &Budget) -> Self {
        let (unfound, census) = (Chart::new(frame), budget.survey.clone().map(Census::new));
        Self { is_max: budget.is_max, unfound, census, weights: frame.table(), planned_at: None, course: Vec::new() }
    }

    pub fn reset(&mut self) {
        self.unfound.reset();
        self.planned_at = None;
    }

    /// The best cells, or nothing to leave the choice to [`Bridge::estimate`].
    #[inline(never)]
    pub fn choose<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        bridge: &mut Bridge<B>,
        knowledge: &Knowledge<B>,
        field: B,
        learned: Option<&Prior>,
        random: &mut Random,
    ) -> Option<B> {
        if knowledge.report == SunkReport::None {
            return self.count(engine, bridge, knowledge, field, learned);
        }
        let is_last = ships_afloat(knowledge) == 1;
        if !is_last && (knowledge.beside_open_hits() & field).count() > 1 {
            engine.enter(
                #[inline(always)]
                || self.survey_afresh(bridge, knowledge, field, learned),
            );
        }
        // Courses and counts take every layout to be as likely as any other.
        if learned.is_some() {
            return None;
        }
        let planned = (is_last && knowledge.open_hits.is_empty()).then(|| self.steer(engine, knowledge, field, random));
        planned.flatten().map(B::single).or_else(|| self.count(engine, bridge, knowledge, field, None))
    }

    /// Scores the cells for the hunt that will go on once the ship that was hit has sunk.
    #[inline(always)]
    fn survey_afresh(&mut self, bridge: &mut Bridge<B>, knowledge: &Knowledge<B>, field: B, learned: Option<&Prior>) {
        let Bridge { orders, chart, lookout, chase } = bridge;
        let (frame, prior) = (&orders.frame, learned.unwrap_or(&orders.even));
        chart.follow(frame, prior, knowledge, field | knowledge.open_hits);
        chase.follow(frame, knowledge, prior.contact);
        let (chances, mut was_hit) = (chart.chances(frame, knowledge), Scales::default());
        for spot in (knowledge.beside_open_hits() & field).iter() {
            chase.odds(frame, chart, &chances, spot, |kind, odds| was_hit[kind] += odds);
        }
        self.unfound.follow(frame, prior, knowledge, field);
        let (mut chances, all) = (self.unfound.chances(frame, knowledge), was_hit.iter().sum::<f32>().max(1e-20));
        for (kind, &length) in frame.lengths.iter().enumerate() {
            chances[kind] *= 1.0 - BEING_SUNK * was_hit[kind] / all / f32::from(knowledge.afloat.ships(length).max(1));
        }
        lookout.survey(frame, knowledge, field, &self.unfound.weights, chances);
    }

    /// The next shot of the course, which holds until a shot hits.
    fn steer<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        field: B,
        random: &mut Random,
    ) -> Option<CellIndex> {
        if self.planned_at.replace(knowledge.hits) != Some(knowledge.hits) {
            self.course.clear();
            let waters = Waters::new(&knowledge.geometry, field, knowledge.afloat.shortest())?;
            self.course = engine.enter(
                #[inline(always)]
                || waters.plan(random),
            );
        }
        std::iter::from_fn(|| self.course.pop()).find(|&spot| field.contains(spot))
    }

    /// The best cells by the odds of whole layouts, where those are within reach.
    fn count<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        bridge: &mut Bridge<B>,
        knowledge: &Knowledge<B>,
        field: B,
        learned: Option<&Prior>,
    ) -> Option<B> {
        let work = if self.is_max { MAX_WORK } else { FAST_WORK };
        let census = self.census.as_mut().filter(|census| census.is_within(knowledge, field, work))?;
        let share = 1.0 / Some(census.take(engine, knowledge, field)).filter(|&layouts| layouts > 0)? as f32;
        let (frame, scouting) = (&bridge.orders.frame, bridge.scouting(knowledge));
        let unsettled = if knowledge.is_guessing() { knowledge.hits } else { knowledge.open_hits };
        let (mut podium, mut likeliest) = (Podium::EMPTY, 0.0);
        for spot in (knowledge.geometry.sides(unsettled) & field).iter() {
            let chance = census.holding(spot) as f32 * share;
            podium.offer(spot, chance * (1.0 + scouting * bridge.lookout.scouting(frame, spot)));
            likeliest = chance.max(likeliest);
        }
        if likeliest >= WORTH_CHASING {
            return Some(podium.cells);
        }
        let prior = &learned.unwrap_or(&bridge.orders.even).weights;
        for ((weight, &layouts), prior) in self.weights.iter_mut().zip(census.by_berth()).zip(prior) {
            *weight = layouts as f32 * prior;
        }
        bridge.lookout.survey(frame, knowledge, field | unsettled, &self.weights, [share; _]);
        Some(bridge.lookout.best(frame, knowledge, field))
    }
}
