//! The flaws of a player in one row or in several: its forfeits, its placement, its shots and its illegal answers.

use itertools::Itertools;

use super::decisions::{PoorShot, worst_decisions};
use super::recorded_sample::RecordedSample;
use super::{JudgedGames, RunAnalysis, Shooter, Totals};
use crate::error::Result;
use crate::game::{Layout, Role, Rules};
use crate::halt::Halt;
use crate::review::{Judge, ShotFlaw, ShotTotals};
use crate::strategy::Effort;

/// Fewer judged games than this show no habit.
pub(crate) const MIN_JUDGED_GAMES: u64 = 10;
/// The rivals' shots are judged in at most this many games, which is enough to find a placement that costs much.
const MAX_PLACEMENT_GAMES: usize = 200;
const MAX_SHOT_FLAWS: usize = 2;
/// A layout is a habit if the player has it in this share of its games.
const MIN_LAYOUT_SHARE: f64 = 0.25;

/// How much work a judgement may take.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// The games that are judged on a board of up to 100 cells. A larger board gets fewer.
    pub games: u64,
    /// The effort for the worst decisions.
    pub effort: Effort,
}

pub(crate) enum Flaw {
    Forfeits,
    /// Its rivals hit more often than they would against uniform layouts.
    EasyLayouts,
    RepeatedLayout {
        layout: Layout,
        share: f64,
    },
    Shots(ShotFlaw),
    IllegalAnswers(u64),
}

pub(crate) struct Judgement {
    /// The player's side of each of its rows. They have the same rules.
    pub shooters: Vec<Shooter>,
    /// The sums over all its games.
    pub totals: Totals,
    /// The sums over the recorded games that were judged.
    pub shots: ShotTotals,
    /// The costliest first.
    pub flaws: Vec<Flaw>,
    /// The one that is furthest from the best chance comes first.
    pub worst_decisions: Vec<PoorShot>,
    /// Whether all the layouts that it fired at are known to be uniform.
    pub faces_uniform: bool,
}

impl Judgement {
    /// Judges games on the threads of the current pool. The `shooters` must have games.
    pub(super) fn new(
        run: &RunAnalysis,
        shooters: Vec<Shooter>,
        depth: Depth,
        judged: &JudgedGames,
        halt: &Halt,
    ) -> Result<(Self, RecordedSample)> {
        let rules = run.design().rules_of(shooters[0].row);
        let count = depth.games * 100 / rules.board.size().max(100) as u64;
        let sample = RecordedSample::new(run, &shooters, count)?;

        let mut judge = Judge::new(rules);
        let games = sample.attempts(|shooter| shooter).collect_vec();
        let own = judged.judge(&judge, &games, halt)?;
        let candidates = own.iter().flat_map(|game| &game.candidates).copied().collect();

        let mut judgement = Self {
            totals: Totals::of(run, shooters.iter().map(|shooter| (shooter.row, shooter.side))),
            shots: ShotTotals::sum(own.iter().map(|game| &game.totals)),
            flaws: Vec::new(),
            worst_decisions: worst_decisions(&mut judge, &games, candidates, depth.effort),
            faces_uniform: shooters.iter().all(|shooter| places_uniformly(run, shooter.rival())),
            shooters,
        };

        let mut flaws = judgement.conduct(rules);
        flaws.extend(judgement.shot_flaws(run));
        if run.design().is_match() && !places_uniformly(run, judgement.shooters[0]) {
            flaws.extend(easy_layouts(&judge, &sample, judged, halt)?);
            flaws.extend(repeated_layout(rules, &sample));
        }
        flaws.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        judgement.flaws = flaws.into_iter().map(|(flaw, _)| flaw).collect();
        Ok((judgement, sample))
    }

    /// Its forfeits and illegal answers. Like all flaws, each comes with about how many shots a game it costs.
    fn conduct(&self, rules: &Rules) -> Vec<(Flaw, f64)> {
        let forfeited = self.totals.forfeit_count() as f64 / self.totals.games as f64;
        let mut flaws =
            Vec::from_iter((forfeited > 0.0).then_some((Flaw::Forfeits, forfeited * rules.board.size() as f64)));
        let illegal = self.totals.illegal_answers().filter(|&answers| answers > 0);
        flaws.extend(illegal.map(|answers| (Flaw::IllegalAnswers(answers), 0.0)));
        flaws
    }

    fn shot_flaws(&self, run: &RunAnalysis) -> Vec<(Flaw, f64)> {
        if self.shots.games < MIN_JUDGED_GAMES {
            return Vec::new();
        }
        let remembers = self.shooters.iter().any(|shooter| run.design().rows[shooter.row].remembers);
        let flaws = self.shots.flaws(remembers && !self.faces_uniform).into_iter();
        flaws.take(MAX_SHOT_FLAWS).map(|(flaw, cost)| (Flaw::Shots(flaw), cost)).collect()
    }
}

fn places_uniformly(run: &RunAnalysis, Shooter { row, side }: Shooter) -> bool {
    run.design().variant(run.design().rows[row].lineup_with(side), Role::Defence).is_uniform()
}

fn easy_layouts(
    judge: &Judge,
    sample: &RecordedSample,
    judged: &JudgedGames,
    halt: &Halt,
) -> Result<Option<(Flaw, f64)>> {
    let step = sample.games.len().div_ceil(MAX_PLACEMENT_GAMES).max(1);
    let games = sample.attempts(Shooter::rival).step_by(step).collect_vec();
    let totals = ShotTotals::sum(judged.judge(judge, &games, halt)?.iter().map(|game| &game.totals));
    let saved = totals.saved_shots();
    Ok((totals.games >= MIN_JUDGED_GAMES && saved.is_above(0.0)).then_some((Flaw::EasyLayouts, saved.value)))
}

/// These rivals may not have found the layout out, so its cost is a guess at what others will make of it.
fn repeated_layout(rules: &Rules, sample: &RecordedSample) -> Option<(Flaw, f64)> {
    let (layout, count, games) = sample.commonest_layout()?;
    let share = count as f64 / games as f64;
    let cost = share * rules.board.size() as f64 / 10.0;
    let is_habit = count >= MIN_JUDGED_GAMES && share >= MIN_LAYOUT_SHARE;
    is_habit.then(|| (Flaw::RepeatedLayout { layout: layout.clone(), share }, cost))
}
