//! The loop that plays a batch of games in lanes.

use fearless_simd::Simd;

use super::boards::{Boards, Cells, Picker};
use super::history::{History, STEPS_PER_ROUND};
use super::hunts::Hunt;
use super::knowledge::Knowledge;
use super::numbers::{LaneSet, Lanes, Mask};
use super::random::Generators;
use super::referee::Referee;
use super::sinkers::Sinker;
use super::{Batch, BatchGame, LaneAttack, Plan};
use crate::game::{Layout, Rules, ShotLog};
use crate::kernel::OrientationMemory;

const MAX_LANES: usize = 32;

pub(super) struct Attack<S: Simd> {
    simd: S,
    referee: Referee<S>,
    knowledge: Knowledge<S>,
    hunt: Hunt<S>,
    sinker: Sinker<S>,
    learns_orientation: bool,
    random: Generators<S>,
    history: History<S>,
    /// The cells that each lane's next shot is drawn from.
    targets: Boards<S>,
    picker: Picker<S>,
}

/// The game that a lane is playing.
struct LaneGame {
    slot: usize,
    first_round: usize,
}

impl<S: Simd> Attack<S> {
    pub fn new(simd: S, rules: &Rules, plan: &Plan) -> Self {
        let knowledge = Knowledge::new(simd, rules, plan.deduces_water);
        Self {
            simd,
            referee: Referee::new(simd, rules),
            hunt: Hunt::new(&plan.hunt, &knowledge),
            sinker: Sinker::new(simd, plan.sinker, rules),
            learns_orientation: plan.learns_orientation,
            knowledge,
            random: Generators::new(simd),
            history: History::new(simd, rules.board),
            targets: Boards::empty(simd),
            picker: Picker::new(simd),
        }
    }

    #[inline(always)]
    fn play_all(&mut self, batch: &mut dyn Batch) {
        let mut in_lanes: [Option<LaneGame>; MAX_LANES] = Default::default();
        loop {
            let idle = (!self.referee.playing()).lanes();
            for lane in idle {
                if let Some(LaneGame { slot, first_round }) = in_lanes[lane].take() {
                    let log = batch.log(slot);
                    self.history.write(lane, first_round, log);
                    self.referee.write_ship_times(lane, log);
                    batch.finish(slot);
                }
            }

            let mut starting = LaneSet::default();
            for lane in idle {
                let Some(game) = batch.start() else { break };
                in_lanes[lane] = Some(self.load(lane, game));
                starting.insert(lane);
            }

            if starting != LaneSet::default() {
                self.begin(Mask::of(self.simd, starting));
            } else if !self.referee.playing().any() {
                return;
            }
            for step in 0..STEPS_PER_ROUND {
                self.step(step);
            }
            self.history.end_round();
        }
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, game: BatchGame) -> LaneGame {
        self.referee.set_layout(lane, game.layout);
        self.random.set(lane, game.random);
        self.sinker.recall(lane, game.memory);
        LaneGame { slot: game.slot, first_round: self.history.round() }
    }

    #[inline(always)]
    fn begin(&mut self, starting: Mask<S>) {
        self.referee.begin(starting);
        self.knowledge.begin(starting);
        self.history.begin(starting);
        self.hunt.begin(&self.knowledge.shape, starting, &mut self.random);
    }

    /// Fires one shot in each lane. A lane that is not playing goes through the motions, and is reset by `begin`.
    #[inline(always)]
    fn step(&mut self, step: usize) {
        let playing = self.referee.playing();
        let cells = self.aim(playing);

        let bits = cells.to_rectangles();
        let hits = self.referee.fire(bits, self.history.shots);
        self.history.push(step, playing, cells, &hits);

        let outcomes = self.knowledge.record(cells, bits, &hits);
        self.hunt.observe(&self.knowledge, &outcomes);
        self.sinker.observe(&outcomes, &mut self.random);
    }

    /// The next shot: the sinker's if it has one, and otherwise the hunt's.
    #[inline(always)]
    fn aim(&mut self, playing: Mask<S>) -> Cells<S> {
        let Self { knowledge, random, targets, picker, .. } = self;
        let shape = &knowledge.shape;

        let sinking = self.sinker.aim(knowledge, playing, random, targets);
        let hunting = playing & !(sinking.has_targets | sinking.has_cell);
        self.hunt.aim(knowledge, hunting, random, targets);

        let mut count = picker.count(shape, targets);
        let has_no_choice = hunting & count.is_zero();
        if has_no_choice.any() {
            for row in shape.rows() {
                targets[row] |= knowledge.free[row] & has_no_choice;
            }
            count = picker.count(shape, targets);
        }

        let drawn = picker.nth(shape, targets, random.below(count, !sinking.has_cell));
        Cells {
            row: sinking.has_cell.select(sinking.cell.row, drawn.row),
            column: sinking.has_cell.select(sinking.cell.column, drawn.column),
        }
    }
}

impl<S: Simd> LaneAttack for Attack<S> {
    fn lanes(&self) -> usize {
        Lanes::<S>::COUNT
    }

    fn suits_small_batches(&self) -> bool {
        Lanes::<S>::COUNT == MAX_LANES || !self.hunt.is_costly()
    }

    fn play_batch(&mut self, batch: &mut dyn Batch) {
        self.simd.vectorize(
            #[inline(always)]
            || self.play_all(batch),
        );
    }

    fn learn(&self, layout: &Layout, log: &ShotLog, memory: &mut OrientationMemory) {
        if self.learns_orientation {
            // A ship of one cell has no orientation.
            let sinkings = log.hits().iter().filter(|hit| hit.sunk_length > 1);
            memory.learn(sinkings.map(|hit| layout.berths[usize::from(hit.ship)]));
        }
    }
}
