//! Counts the whole layouts that fit all that a shooter has seen.
//!
//! A *story* gives a berth to each ship whose sinking left its place in doubt, and then to a ship
//! afloat for every hit that remains. The other ships lie in the open sea.

use std::sync::Arc;

use super::clashes::{self, Clashes};
use super::open_sea::OpenSea;
use crate::game::{Berth, Bits, CellIndex, Knowledge, Rules, ShipCounts, SunkReport};
use crate::kernel::Engine;
use crate::strategy::Preparation;
use crate::strategy::attack::padded_grid::{BLOCK, PaddedGrid};

/// What [`Survey::work`] charges for each step of a story, and for fewer than three ships.
const STEP_WORK: u64 = 200;

/// What counting needs to know about a set of rules.
pub(in super::super) struct Survey {
    frame: PaddedGrid,
    clashes: Vec<Vec<Clashes>>,
    berths: Vec<u64>,
    /// The work of counting three ships.
    trio_work: u64,
}

impl Survey {
    /// Nothing, where the tables or the counts would be too large.
    pub fn prepare(preparation: &mut Preparation) -> Option<Arc<Self>> {
        preparation.once("", |preparation| Self::new(&preparation.rules).map(Arc::new))
    }

    pub(super) fn new(rules: &Rules) -> Option<Self> {
        let berths = |&length: &u8| rules.berths(length).count() as u64;
        rules.fleet().iter().map(berths).try_fold(rules.fleet().len() as u64, u64::checked_mul)?;
        let frame = PaddedGrid::new(rules);
        let clashes = clashes::by_kind(&frame, rules.touching, rules.fleet().len())?;
        let third = frame.kind(rules.fleet()[rules.fleet().len().saturating_sub(3)]);
        let triangles = clashes[third].iter().filter_map(|own| own.triangles.get(third)).flat_map(|with| &with[0]);
        let additions = 3 * triangles.map(|triangle| triangle.seconds.len() + 4).sum::<usize>();
        let trio_work = (additions as u64 + STEP_WORK) * (frame.places.len() / BLOCK) as u64;
        Some(Self { berths: frame.lengths.iter().map(berths).collect(), frame, clashes, trio_work })
    }

    /// About how many additions of blocks it takes to count `ships` in the open sea.
    pub fn work(&self, ships: &ShipCounts) -> u64 {
        let kinds = self.kinds(ships);
        let last = if kinds.len() < 3 { STEP_WORK } else { self.trio_work };
        kinds.iter().skip(3).fold(last, |work, &kind| work.saturating_mul(self.berths[kind]))
    }

    /// The kind of each ship, shortest first.
    fn kinds(&self, ships: &ShipCounts) -> Vec<usize> {
        let equal = |kind: usize| std::iter::repeat_n(kind, ships.ships(self.frame.lengths[kind]).into());
        self.frame.kinds().flat_map(equal).collect()
    }

    fn clashes_of(&self, berth: Berth) -> &Clashes {
        let sheets = &self.clashes[self.frame.kind(berth.length())];
        &sheets[usize::from(sheets[0].sheet.way != berth.orientation())]
    }
}

/// The ships that a story has placed, and those that it has not.
#[derive(Clone, Copy)]
struct Story<B> {
    /// The cells that the remaining ships may take.
    room: B,
    unplaced: ShipCounts,
    /// In how many ways equal ships can play its parts.
    weight: u64,
}

/// Hears of a story, with the berths in it, and says whether to go on.
type Listener<'a, B> = dyn FnMut(&Story<B>, &[Berth]) -> bool + 'a;

struct Teller<'a, B> {
    knowledge: &'a Knowledge<B>,
    berths: Vec<Berth>,
    steps_left: u64,
    listener: &'a mut Listener<'a, B>,
}

impl<'a, B: Bits> Teller<'a, B> {
    /// Tells every story in which no ship lies on an unshot cell outside `field`, unless stopped.
    fn tell_all(knowledge: &'a Knowledge<B>, field: B, steps: u64, listener: &'a mut Listener<'a, B>) -> bool {
        let (hits, unplaced, told) = match knowledge.is_guessing() {
            true => (knowledge.hits, knowledge.fleet, 0),
            false => (knowledge.open_hits, knowledge.afloat, knowledge.sinkings.len()),
        };
        let mut teller = Self { knowledge, berths: Vec::new(), steps_left: steps, listener };
        teller.tell(Story { room: field | hits, unplaced, weight: 1 }, told)
    }

    /// Goes on with a story that explains the first `told` sinkings.
    fn tell(&mut self, story: Story<B>, told: usize) -> bool {
        let Knowledge { geometry, sinkings, hits, touching, report, .. } = self.knowledge;
        let sinking = sinkings.get(told);
        let (spot, within) = match (sinking, (story.room & *hits).pop()) {
            (Some(sinking), _) => (sinking.cell, story.room & sinking.room),
            (None, Some(hit)) => (hit, story.room),
            (None, None) => return (self.listener)(&story, &self.berths),
        };
        if self.steps_left == 0 {
            return false;
        }
        self.steps_left -= 1;
        let length_told = sinking.and_then(|sinking| sinking.length);
        for length in story.unplaced.lengths().filter(|&length| length_told.is_none_or(|told| told == length)) {
            let (mut unplaced, weight) = (story.unplaced, story.weight * u64::from(story.unplaced.ships(length)));
            unplaced.remove(length);
            for berth in geometry.berths_through(spot, within, length) {
                let ship = geometry.mask(berth);
                let claim = geometry.exclusion_zone(ship, *touching);
                let sank_unheard = sinking.is_none() && *report != SunkReport::None && ship.is_subset_of(*hits);
                if sank_unheard || (claim & !ship).intersects(*hits) {
                    continue;
                }
                self.berths.push(berth);
                let goes_on = self.tell(Story { room: story.room & !claim, unplaced, weight }, told + 1);
                self.berths.pop();
                if !goes_on {
                    return false;
                }
            }
        }
        true
    }
}

/// The number of layouts with a ship on each berth. Equal ships are told apart.
pub(in super::super) struct Census {
    survey: Arc<Survey>,
    sea: OpenSea,
}

impl Census {
    pub fn new(survey: Arc<Survey>) -> Self {
        Self { sea: OpenSea::new(&survey.frame), survey }
    }

    /// Whether [`Self::take`] needs no more than `work`.
    pub fn is_within<B: Bits>(&self, knowledge: &Knowledge<B>, field: B, work: u64) -> bool {
        let mut spent = 0u64;
        Teller::tell_all(knowledge, field, work / STEP_WORK, &mut |story, _| {
            spent = spent.saturating_add(self.survey.work(&story.unplaced));
            spent <= work
        })
    }

    /// Counts the layouts with no ship on an unshot cell outside `field`, and returns their number.
    #[inline(never)]
    pub fn take<E: Engine>(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits) -> u64 {
        let (survey, sea, frame) = (&*self.survey, &mut self.sea, &self.survey.frame);
        sea.layouts.fill(0);
        sea.vacant.fill(0);
        for kind in frame.kinds() {
            frame.slots_within(&knowledge.geometry, field, kind).for_each(|slot| sea.vacant[slot] = 1);
        }
        let mut total = 0;
        Teller::tell_all(knowledge, field, u64::MAX, &mut |story, berths| {
            let kinds = survey.kinds(&story.unplaced);
            berths.iter().for_each(|&berth| sea.take(survey.clashes_of(berth), frame.slot(berth), &kinds));
            let layouts = story.weight * count(engine, survey, sea, &kinds, story.weight);
            sea.undo(0);
            berths.iter().for_each(|&berth| sea.layouts[frame.slot(berth)] += layouts);
            total += layouts;
            true
        });
        total
    }

    /// The last count, as a table of berths.
    pub fn by_berth(&self) -> &[u64] {
        &self.sea.layouts
    }

    /// How many of the layouts last counted have a ship on `spot`.
    pub fn holding(&self, spot: CellIndex) -> u64 {
        let frame = &self.survey.frame;
        let sheets = frame.kinds().flat_map(|kind| frame.sheets(kind));
        sheets
            .flat_map(|&sheet| PaddedGrid::slots_over(sheet, frame.place(spot)))
            .map(|slot| self.sea.layouts[slot])
            .sum()
    }
}

/// The ways to place ships of `kinds`, shortest first, in the open sea.
fn count<E: Engine>(engine: E, survey: &Survey, sea: &mut OpenSea, kinds: &[usize], weight: u64) -> u64 {
    let Some((&longest, rest)) = kinds.split_last().filter(|_| kinds.len() > 3) else {
        return engine.enter(
            #[inline(always)]
            || sea.count_few(&survey.frame, &survey.clashes, kinds, weight),
        );
    };
    let (mark, mut total) = (sea.mark(), 0);
    for clashes in &survey.clashes[longest] {
        for slot in survey.frame.slots(clashes.sheet) {
            if sea.vacant[slot] == 1 {
                sea.take(clashes, slot, rest);
                let ways = count(engine, survey, sea, rest, weight);
                sea.undo(mark);
                sea.layouts[slot] += weight * ways;
                total += ways;
            }
        }
    }
    total
}
