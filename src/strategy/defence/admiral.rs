//! Hides where the opponent's hunt comes late, as boldly as hiding has paid so far.
//!
//! A berth's *exposure* in a game is how soon the hunt crosses it: 1 for the first shot, less for
//! every later one, and 0 where the game ends first. Each ship draws a berth, the less exposed so
//! far the likelier. An attack that learns finds such berths sooner than others, and the defence
//! then loses its *nerve*: the draw grows more even.

use std::sync::Arc;

use super::builder::{LayoutBuilder, Preferences, ShipOrder};
use super::sampler::Sampler;
use super::{BuiltinDefence, Placement};
use crate::error::Result;
use crate::game::{Berth, Bits, Board, Cell, Layout, Narrow, Orientation, Rules, ShotLog, Wide};
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

/// Before any game, the chance that the hunt fires at a cell in a corner, and what lying well
/// inside adds. Most hunts go where most berths cross.
const CORNER_SHOT: f32 = 0.12;
const INNER_SHOT: f32 = 0.18;
/// How many games that first guess counts for.
const FIRST_GAMES: f32 = 3.0;
/// How much less the hunt's last shot exposes a berth than its first.
const LATENESS: f32 = 0.5;
const FIRST_NERVE: f32 = 0.65;
/// How fast nerve follows what hiding gained, and the gain at which full nerve holds.
const NERVE_RATE: f32 = 0.04;
const GAIN_WANTED: f32 = 0.1;
/// Below this nerve, more and more layouts are uniform: placing ship by ship is itself a habit.
const TIMID: f32 = 0.3;
/// Boards that take more tries than this for a uniform layout get none.
const MAX_TRIES: u64 = 10_000;

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::number("boldness", 60.0, 0.0..=80.0)
            .about("how strongly, at the most, it prefers berths that are hunted late"),
        Parameter::probability("decay", 0.998)
            .about("history across games: 0 keeps the last game only, 1 forgets nothing")
            .learned(),
    ];
    let about = "hides where the opponent hunts late, and mixes more the more the opponent learns";
    super::entry("admiral", about, parameters, |settings, preparation| {
        if preparation.rules.board.is_narrow() {
            prepare::<Narrow>(settings, preparation)
        } else {
            prepare::<Wide>(settings, preparation)
        }
    })
    .remembers(|_| true)
}

fn prepare<B: Bits>(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let roster = Roster::new(&preparation.rules);
    Ok(StrategyFactory::placer(Admiral::<B> {
        yard: LayoutBuilder::prepare(preparation)?,
        sampler: Sampler::prepare(preparation).ok().filter(|sampler| sampler.tries_per_layout <= MAX_TRIES),
        exposures: roster.first_exposures.clone(),
        roster: Arc::new(roster),
        boldness: settings.number("boldness") as f32,
        decay: settings.number("decay") as f32,
        games: 0.0,
        nerve: FIRST_NERVE,
        placed: Layout::default(),
        draw: Vec::new(),
    }))
}

/// The fleet's berths, and a slot in a table for each.
struct Roster {
    board: Board,
    /// Each length once, longest first, with its berths and their slots.
    lengths: Vec<u8>,
    berths: Vec<Vec<(Berth, usize)>>,
    first_exposures: Vec<f32>,
}

impl Roster {
    fn new(rules: &Rules) -> Self {
        let (board, mut lengths) = (rules.board, rules.fleet().to_vec());
        lengths.dedup();
        let first_exposures = vec![0.0; 2 * lengths.len() * board.size()];
        let mut roster = Self { board, lengths, berths: Vec::new(), first_exposures };
        let with_slots = |&length| board.berths(length).map(|berth| (berth, roster.slot(berth))).collect();
        roster.berths = roster.lengths.iter().map(with_slots).collect();
        let spared = |cell: Cell| {
            let inward = |at: u8, size: u8| f32::from(at.min(size - 1 - at).min(2)) / 4.0;
            1.0 - CORNER_SHOT - INNER_SHOT * (inward(cell.row(), board.rows) + inward(cell.column(), board.columns))
        };
        for &(berth, slot) in roster.berths.iter().flatten() {
            roster.first_exposures[slot] = 1.0 - berth.cells().map(spared).product::<f32>();
        }
        roster
    }

    /// The first slot of the berths of one length and orientation, which go by first cell.
    fn base(&self, length: u8, way: Orientation) -> usize {
        (2 * self.lengths.partition_point(|&longer| longer > length) + way as usize) * self.board.size()
    }

    fn slot(&self, berth: Berth) -> usize {
        self.base(berth.length(), berth.orientation()) + self.board.index_of(berth.start()).index()
    }
}

#[derive(Clone)]
struct Admiral<B> {
    yard: Arc<LayoutBuilder<B>>,
    sampler: Option<Arc<Sampler>>,
    roster: Arc<Roster>,
    boldness: f32,
    decay: f32,
    /// The mean over earlier games, by slot.
    exposures: Vec<f32>,
    /// How many games that mean is over, after decay.
    games: f32,
    /// From 0, for an even draw, to 1, for all of `boldness`.
    nerve: f32,
    placed: Layout,
    /// The berths of the ship being placed, each with its exposure and then its running weight.
    draw: Vec<(f32, Berth)>,
}

impl<B: Bits> Admiral<B> {
    fn hide(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let Self { yard, roster, exposures, draw, .. } = self;
        let steepness = self.boldness * self.nerve * self.nerve;
        let wishes = Preferences { order: ShipOrder::ShortestFirst, ..Preferences::default() };
        yard.build(wishes, random, layout, |free, random| {
            draw.clear();
            let length = free.length;
            for way in Orientation::BOTH {
                let starts = free.starts(way);
                let exposures = &exposures[roster.base(length, way)..];
                let berth = |start| Berth::new(yard.geometry.cell(start), way, length);
                draw.extend(starts.iter().map(|start| (exposures[start.index()], berth(start))));
            }
            let mut sum = 0.0;
            for (number, _) in draw.iter_mut() {
                sum += libm::expf(-steepness * *number);
                *number = sum;
            }
            let drawn = random.fraction() as f32 * sum;
            draw[draw.partition_point(|&(weight, _)| weight <= drawn).min(draw.len() - 1)].1
        })
    }
}

impl<B: Bits> BuiltinDefence for Admiral<B> {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let placing = match &self.sampler {
            Some(sampler) if !random.chance((self.nerve / TIMID).into()) => sampler.draw(random, layout),
            _ => self.hide(random, layout),
        };
        self.placed.set(&layout.berths);
        placing
    }

    fn forget(&mut self) {
        if self.games > 0.0 {
            self.exposures.copy_from_slice(&self.roster.first_exposures);
        }
        (self.games, self.nerve) = (0.0, FIRST_NERVE);
    }

    fn learn(&mut self, incoming: &ShotLog) {
        let hunt = || incoming.entries().filter(|entry| entry.hunting);
        let (board, shots) = (self.roster.board, hunt().count() as f32);
        let mut by_cell = vec![0.0; board.size()];
        for (shot, entry) in hunt().enumerate() {
            by_cell[entry.cell.index()] = 1.0 - LATENESS * shot as f32 / shots;
        }
        let exposure = |berth| board.indices_of(berth).map(|spot| by_cell[spot.index()]).fold(0.0, f32::max);
        self.games = self.games * self.decay + 1.0;
        let (rate, mut gain) = (1.0 / (self.games + FIRST_GAMES * self.decay), 0.0);
        for (&length, berths) in self.roster.lengths.iter().zip(&self.roster.berths) {
            let mut sum = 0.0;
            for &(berth, slot) in berths {
                let now = exposure(berth);
                // The floor keeps out the smallest numbers, which are very slow to work with.
                self.exposures[slot] = (self.exposures[slot] + rate * (now - self.exposures[slot])).max(1e-9);
                sum += now;
            }
            let ships = self.placed.berths.iter().filter(|berth| berth.length() == length);
            gain += ships.map(|&berth| sum / berths.len() as f32 - exposure(berth)).sum::<f32>();
        }
        let gain = gain / self.placed.berths.len().max(1) as f32;
        self.nerve = (self.nerve + NERVE_RATE * (gain - GAIN_WANTED * self.nerve)).clamp(0.0, 1.0);
    }
}
