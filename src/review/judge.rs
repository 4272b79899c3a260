//! Going through one game shot by shot.

use std::ops::Range;

use crate::game::{Bits, ByWidth, CellIndex, Game, Knowledge, Layout, LoggedShot, Phase, Rules, ShotLog, SunkReport};
use crate::kernel::{Backend, best_of};
use crate::strategy::{Accuracy, ChanceCounter, Chances, Effort};

/// Why a shot could not hit any ship.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Impossible {
    /// No ship afloat fits there.
    NoRoom,
    /// A ship there would touch one that has been hit.
    BesideWreck,
    /// A ship would fit there, but then the other hits or ships would not.
    RuledOut,
}

impl Impossible {
    pub const ALL: [Self; 3] = [Self::NoRoom, Self::BesideWreck, Self::RuledOut];
}

/// A shot is bad if it gives up this share of the best chance, and its slack of the rest.
const BAD_SHORTFALL: f64 = 0.5;
/// The [`JudgedShot::slack`] of a very large volley.
const MAX_SLACK: f64 = 0.6;
/// A volley may go on hunting while no cell is likelier than this and its slack together.
const CHANCE_THAT_MAY_WAIT: f64 = 0.25;

/// The way in which a shot fell short of the likeliest cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mistake {
    LeavesWoundedShip,
    Impossible(Impossible),
    PassesCertainHit,
    UnlikelyCell(Phase),
}

/// A shot, and the position before its volley.
pub(crate) struct JudgedShot {
    pub cell: CellIndex,
    pub is_hit: bool,
    pub phase: Phase,
    pub chances: Chances,
    /// The likeliest cell that no other shot of its volley took. It is the shot's own if none was likelier.
    pub likeliest_cell: CellIndex,
    pub best_chance: f64,
    pub impossible: Option<Impossible>,
    /// Whether a ship was known to be wounded, and the whole volley was out of its reach.
    pub leaves_wounded_ship: bool,
    /// The share of the best chance that a good volley of its size gives up on purpose. It spreads its shots, and keeps
    /// its guesses for when more is known. A single shot has 0.
    pub slack: f64,
}

impl JudgedShot {
    pub fn chance(&self) -> f64 {
        self.chances.at(self.cell)
    }

    /// Whether its chance and the best one are known well enough to show, and to judge by.
    pub fn has_odds(&self) -> bool {
        self.chances.accuracy != Accuracy::Unknown
    }

    /// The first kind that applies. Leaving the last ship also makes a shot impossible, and is the cause.
    pub fn mistake(&self) -> Option<Mistake> {
        let mistake = match self.impossible {
            _ if self.leaves_wounded_ship => Mistake::LeavesWoundedShip,
            Some(kind) => Mistake::Impossible(kind),
            None if self.passes_certain_hit() => Mistake::PassesCertainHit,
            None => Mistake::UnlikelyCell(self.phase),
        };
        (self.shortfall() > 0.0).then_some(mistake)
    }

    /// Whether it is known to be far worse than the likeliest cell.
    pub fn is_bad(&self) -> bool {
        self.impossible.is_some()
            || (self.has_odds() && self.shortfall() >= BAD_SHORTFALL + (1.0 - BAD_SHORTFALL) * self.slack)
    }

    pub fn passes_certain_hit(&self) -> bool {
        self.best_chance == 1.0 && self.chance() < 1.0
    }

    /// The share of the best chance that the shot gave up: 0 for the likeliest cell, and 1 for an impossible one.
    /// Unless it [has odds](Self::has_odds), this is only good for choosing the shots to look at more closely.
    pub fn shortfall(&self) -> f64 {
        if self.best_chance > 0.0 { 1.0 - self.chance() / self.best_chance } else { 0.0 }
    }
}

/// Judges games under one set of rules. A clone shares its tables.
#[derive(Clone)]
pub(crate) struct Judge {
    game: Game,
    counter: ChanceCounter,
}

impl Judge {
    pub fn new(rules: &Rules) -> Self {
        Self { game: Game::without_fleet(rules), counter: ChanceCounter::new(rules) }
    }

    /// Judges every shot of `log`. The `target` only supplies what the shooter was told.
    pub fn game(&mut self, target: &Layout, log: &ShotLog, effort: Effort) -> Vec<JudgedShot> {
        self.shots(target, log, 0..log.len(), effort)
    }

    /// [`Self::game`] for the shots with these `indices`.
    pub fn shots(&mut self, target: &Layout, log: &ShotLog, indices: Range<usize>, effort: Effort) -> Vec<JudgedShot> {
        let mut judged = Vec::new();
        let mut position = None;
        self.game.replay(target, log, indices.end, |index, shot, view| {
            if !indices.contains(&index) {
                return;
            }
            let volley = log.volley_of(index);
            position.take_if(|_| index == volley.start);
            let volley = &log.shots()[volley.start..volley.end.min(log.len())];
            let phase = shot.phase(target.berths.len());
            judged.push(match view.knowledge() {
                ByWidth::Narrow(knowledge) => position
                    .get_or_insert_with(|| Position::new(&mut self.counter, knowledge, volley, effort))
                    .judge(knowledge, shot, phase),
                ByWidth::Wide(knowledge) => position
                    .get_or_insert_with(|| Position::new(&mut self.counter, knowledge, volley, effort))
                    .judge(knowledge, shot, phase),
            });
        });
        judged
    }
}

/// What all shots of one volley are judged by. Their order makes no difference.
struct Position {
    chances: Chances,
    /// The likeliest cell outside the volley, unless all of those are impossible.
    passed_over: Option<CellIndex>,
    leaves_wounded_ship: bool,
    slack: f64,
}

impl Position {
    fn new<B: Bits>(
        counter: &mut ChanceCounter,
        knowledge: &Knowledge<B>,
        volley: &[CellIndex],
        effort: Effort,
    ) -> Self {
        // Layouts are counted in integers, so every backend gives the same.
        let chances = counter.chances(Backend::Fastest, knowledge, effort);
        let others = knowledge.free & !B::of(volley.iter().copied());
        let passed_over = best_of(others, |cell| chances.at(cell)).pop().filter(|&cell| chances.at(cell) > 0.0);
        let slack = MAX_SLACK * (1.0 - 1.0 / volley.len() as f64).powi(2);
        let may_wait = slack > 0.0 && passed_over.is_none_or(|cell| chances.at(cell) <= CHANCE_THAT_MAY_WAIT + slack);
        let leaves_wounded_ship = !may_wait && volley.iter().all(|&cell| leaves_wounded_ship(knowledge, cell));
        Self { chances, passed_over, leaves_wounded_ship, slack }
    }

    fn judge<B: Bits>(
        &self,
        knowledge: &Knowledge<B>,
        LoggedShot { cell, hit, .. }: LoggedShot,
        phase: Phase,
    ) -> JudgedShot {
        let chances = self.chances.clone();
        let likeliest_cell = self.passed_over.filter(|&other| chances.at(other) > chances.at(cell)).unwrap_or(cell);
        // A volley that takes every possible cell must still be fired in full.
        let is_impossible = chances.at(cell) == 0.0 && self.passed_over.is_some();
        JudgedShot {
            cell,
            is_hit: hit,
            phase,
            likeliest_cell,
            best_chance: chances.at(likeliest_cell),
            impossible: is_impossible.then(|| why_impossible(knowledge, cell)),
            leaves_wounded_ship: self.leaves_wounded_ship,
            slack: self.slack,
            chances,
        }
    }
}

fn why_impossible<B: Bits>(knowledge: &Knowledge<B>, cell: CellIndex) -> Impossible {
    let region = knowledge.free | knowledge.open_hits;
    if !knowledge.free.contains(cell) {
        Impossible::BesideWreck
    } else if knowledge.geometry.coverable(region, knowledge.afloat.shortest()).contains(cell) {
        Impossible::RuledOut
    } else {
        Impossible::NoRoom
    }
}

/// Whether a ship is known to be wounded, and no berth through `cell` reaches its hits.
///
/// Where sunk ships have to be guessed, a ship counts as wounded only if some hit cannot belong to any sunk ship.
fn leaves_wounded_ship<B: Bits>(knowledge: &Knowledge<B>, cell: CellIndex) -> bool {
    let Knowledge { geometry, hits, open_hits, sinkings, .. } = knowledge;
    let (is_wounded, may_be_open, ships) = if knowledge.is_guessing() {
        let may_be_sunk = sinkings.last().map_or(B::EMPTY, |sinking| sinking.possible_cells);
        (!hits.is_subset_of(may_be_sunk), *hits, knowledge.fleet)
    } else {
        (!open_hits.is_empty() && knowledge.sunk_report != SunkReport::None, *open_hits, knowledge.afloat)
    };

    // A shot beside a wounded ship is aimed at it, even if the ship cannot lie that way.
    let region = knowledge.free | may_be_open;
    let mut berths = ships.lengths().flat_map(|length| geometry.berths_through(cell, region, length));
    let is_in_reach = if knowledge.has_names() {
        knowledge.reach_of_wounded_ships().contains(cell)
    } else {
        berths.any(|berth| geometry.mask(berth).intersects(may_be_open))
    };
    is_wounded && !geometry.sides_of(cell).intersects(may_be_open) && !is_in_reach
}
