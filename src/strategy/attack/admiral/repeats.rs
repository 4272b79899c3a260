//! Remembers whole layouts, for an opponent that uses them again.

use super::Podium;
use crate::game::{Bits, Knowledge, Rules};

const MAX_LAYOUTS: usize = 256;
/// Where the fleet has fewer ways to lie than this, layouts come again by chance.
const FEWEST_LAYOUTS: f64 = 1e6;
/// The rates of repeats follow about this many games.
const HORIZON: f32 = 40.0;
/// About how much less likely a hit or a miss is to come true by chance than by a repeat.
const HIT_SURPRISE: f32 = 2.5;
const MISS_SURPRISE: f32 = 1.2;
/// The chance of a hit that a remembered cell must promise, while hunting and while sinking.
const WORTH_A_SHOT: [f32; 2] = [0.25, 0.5];

/// As much of a layout as the shots have shown.
#[derive(Clone, Copy)]
struct Sighting<B> {
    ships: B,
    water: B,
    games: f32,
}

impl<B: Bits> Sighting<B> {
    fn of(knowledge: &Knowledge<B>) -> Self {
        Self { ships: knowledge.hits, water: knowledge.geometry.all & !knowledge.free & !knowledge.hits, games: 1.0 }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        !self.ships.intersects(other.water) && !self.water.intersects(other.ships)
    }
}

pub(super) struct Repeats<B> {
    /// The latest comes last.
    seen: Vec<Sighting<B>>,
    ship_cells: usize,
    is_telling: bool,
    games: f32,
    /// How often a layout was that of the game before, and how often an older one.
    kept: f32,
    revived: f32,
}

impl<B: Bits> Repeats<B> {
    pub fn new(rules: &Rules) -> Self {
        let layouts: f64 = rules.fleet().iter().map(|&length| rules.berths(length).count() as f64).product();
        let is_telling = layouts >= FEWEST_LAYOUTS;
        Self { seen: Vec::new(), ship_cells: rules.ship_cells(), is_telling, games: 0.0, kept: 0.0, revived: 0.0 }
    }

    pub fn learn(&mut self, knowledge: &Knowledge<B>) {
        if !self.is_telling {
            return;
        }
        let mut now = Sighting::of(knowledge);
        let is_same =
            |old: &Sighting<B>| old.agrees_with(&now) && 3 * (old.ships & now.ships).count() >= 2 * self.ship_cells;
        let same = self.seen.iter().rposition(is_same);
        let was_kept = same.is_some_and(|index| index + 1 == self.seen.len());
        self.games = (self.games + 1.0).min(HORIZON);
        for (rate, happened) in [(&mut self.kept, was_kept), (&mut self.revived, same.is_some() && !was_kept)] {
            *rate += (f32::from(happened) - *rate) / self.games;
            *rate = if *rate < 1e-3 { 0.0 } else { *rate };
        }
        if let Some(old) = same.map(|index| self.seen.remove(index)) {
            now = Sighting { ships: now.ships | old.ships, water: now.water | old.water, games: old.games + 1.0 };
        } else if self.seen.len() == MAX_LAYOUTS {
            self.seen.remove(0);
        }
        if now.ships.count() == self.ship_cells {
            now.water = knowledge.geometry.all & !now.ships;
        }
        self.seen.push(now);
    }

    /// The cells to fire at, if this game is likely enough to be a repeat.
    pub fn recall(&self, knowledge: &Knowledge<B>, field: B) -> Option<B> {
        if self.kept + self.revived == 0.0 {
            return None;
        }
        let (now, games) = (Sighting::of(knowledge), self.seen.iter().map(|old| old.games).sum::<f32>());
        let (mut odds, mut all_odds) =
            (vec![0.0; knowledge.geometry.board.size()], (1.0 - self.kept - self.revived).max(0.01));
        for (age, old) in self.seen.iter().rev().enumerate().filter(|(_, old)| old.agrees_with(&now)) {
            let surprise = |base: f32, foretold: B| (0..foretold.count().min(40)).fold(1.0, |power, _| power * base);
            let likelihood = (self.revived * old.games / games + if age == 0 { self.kept } else { 0.0 })
                * surprise(HIT_SURPRISE, old.ships & now.ships)
                * surprise(MISS_SURPRISE, old.water & now.water);
            all_odds += likelihood;
            (old.ships & field).iter().for_each(|spot| odds[spot.index()] += likelihood);
        }
        let mut podium = Podium::EMPTY;
        field.iter().for_each(|spot| podium.offer(spot, odds[spot.index()]));
        (podium.top > all_odds * WORTH_A_SHOT[usize::from(!knowledge.beside_open_hits().is_empty())])
            .then_some(podium.cells)
    }
}
