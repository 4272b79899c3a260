//! Two stored runs, compared row by row.

use std::collections::HashSet;

use polars::frame::DataFrame;

use super::{FrameBuilder, Measure, RunAnalysis};
use crate::error::{Error, Result};
use crate::experiment::{Design, group_by};
use crate::game::Side;
use crate::stats::{Alpha, Estimate};
use crate::store::{self, Condition};
use crate::words::listed;

pub(crate) struct Diff<'a> {
    pub old: &'a RunAnalysis,
    pub new: &'a RunAnalysis,
    /// The rows that both runs have, in the order of the new run.
    pub changes: Vec<RowDiff>,
    pub warnings: Vec<String>,
    /// Whether the two runs have one match each, with its players in opposite orders.
    is_mirrored: bool,
}

/// One row in both runs.
pub(crate) struct RowDiff {
    pub old_row: usize,
    pub new_row: usize,
    /// The side that is judged.
    pub subject: Side,
    /// The new mean or win rate minus the old. None if one of the rows has no games.
    pub difference: Option<Estimate>,
    /// Whether the two played the same games, on the same random numbers, which makes the difference sharper.
    pub is_paired: bool,
    /// By how much the subject is worse in the new run, in shots or percentage points. None if there is an obstacle.
    pub loss: Option<Estimate>,
    pub assessment: Assessment,
    /// Why the difference says nothing of the subject, if it does not. It is a clause, such as `the rules changed`.
    pub obstacle: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Assessment {
    Better,
    Worse,
    /// Every game came out the same.
    Identical,
    Unclear,
    /// See [`RowDiff::obstacle`].
    Incomparable,
}

impl Assessment {
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Identical => "identical",
            Self::Unclear => "unclear",
            Self::Incomparable => "incomparable",
        }
    }
}

impl<'a> Diff<'a> {
    pub fn new(old: &'a RunAnalysis, new: &'a RunAnalysis) -> Result<Self> {
        if old.measure() != new.measure() {
            let [before, after] = [old, new].map(|run| run.design().mode().name());
            return Err(Error::input(format!(
                "the old run has {before} and the new one {after}, which cannot be compared"
            ))
            .help("solo games are measured in shots, and matches in games won"));
        }

        let has_one_row_each = old.design().rows.len() == 1 && new.design().rows.len() == 1;
        let matches = if has_one_row_each { vec![Some(0)] } else { new.design().rows_with_same_labels(old.design()) };
        let pairs: Vec<(usize, usize)> =
            matches.iter().zip(0..).filter_map(|(old_row, new_row)| Some(((*old_row)?, new_row))).collect();
        if pairs.is_empty() {
            let [before, after] = [old, new].map(|run| run.design().labels(0).join(" against "));
            return Err(Error::input("the two runs have no row in common").help(format!(
                "rows are matched by their labels; the old run starts with `{before}`, and the new one with `{after}`"
            )));
        }

        let alpha = old.alpha.min(new.alpha).shared_by(pairs.len());
        let is_mirrored = has_one_row_each && has_opposite_sides(old.design(), new.design());
        let mut diff = Self { old, new, changes: Vec::new(), warnings: Vec::new(), is_mirrored };
        let [old_identity, new_identity] = [old, new].map(|run| run.manifest().identities());
        for (old_row, new_row) in pairs {
            let before = if is_mirrored { old_identity(old_row).mirrored() } else { old_identity(old_row) };
            let changes = new_identity(new_row).changes_from(&before);
            diff.changes.push(diff.change(old_row, new_row, &changes, alpha));
        }
        diff.warnings = diff.find_warnings();
        Ok(diff)
    }

    pub fn measure(&self) -> Measure {
        self.new.measure()
    }

    /// The label that `side` has in the old run, with the sides as in the new one.
    pub fn old_label(&self, old_row: usize, side: Side) -> String {
        self.old.design().label(old_row, self.old_side(side))
    }

    fn old_side(&self, side: Side) -> Side {
        if self.is_mirrored { side.other() } else { side }
    }

    /// The old run's mean or win rate, with the sides as in the new one.
    pub fn old_estimate(&self, old_row: usize) -> Option<Estimate> {
        self.old.try_estimate(old_row).map(|estimate| if self.is_mirrored { estimate.complement() } else { estimate })
    }

    /// The rows of the old run that the new one lacks.
    pub fn lost_rows(&self) -> Vec<usize> {
        let matched: HashSet<usize> = self.changes.iter().map(|change| change.old_row).collect();
        (0..self.old.design().rows.len()).filter(|row| !matched.contains(row)).collect()
    }

    fn change(&self, old_row: usize, new_row: usize, changes: &[store::Change], alpha: Alpha) -> RowDiff {
        use Condition::*;
        let has_changed =
            |conditions: &[Condition]| changes.iter().any(|change| conditions.contains(&change.condition));
        let is_paired = !has_changed(&[Seed, Seats, Rules, GamesPerMatch, BatchUnit])
            && !self.is_mirrored
            && self.new.design().past_seats(new_row).is_some();
        let is_identical = is_paired && self.old.counters(old_row).agree_with(&self.new.counters(new_row));

        // The method of batch means holds whether or not the batches of the two rows are correlated.
        let samples = self.new.samples(new_row).zip(self.old.samples(old_row));
        let mut difference = samples.map(|(new, old)| {
            if self.is_mirrored { new.minus(&old.complement(), alpha) } else { new.minus(old, alpha) }
                .preferred()
                .estimate
        });
        if is_identical && !has_changed(&[Labels, Default, Revision, InputFile, Bot]) {
            difference = difference.and(Some(Estimate::around(0.0, 0.0)));
        }

        let subject = self.subject(old_row, new_row, changes);
        let obstacle = self.obstacle(old_row, new_row, subject, changes);
        let wants_more = (self.measure() == Measure::WinRate) == (subject == Side::Player);
        let sign = if wants_more { -1.0 } else { 1.0 };
        let loss =
            difference.filter(|_| obstacle.is_none()).map(|difference| self.measure().shown(difference).scaled(sign));
        let assessment = match loss {
            None => Assessment::Incomparable,
            Some(_) if is_identical => Assessment::Identical,
            Some(loss) if loss.is_above(0.0) => Assessment::Worse,
            Some(loss) if loss.is_below(0.0) => Assessment::Better,
            _ => Assessment::Unclear,
        };
        RowDiff { old_row, new_row, subject, difference, is_paired, loss, assessment, obstacle }
    }

    /// Whether `side` has other strategies or other settings in the two rows.
    fn is_replaced(&self, old_row: usize, new_row: usize, side: Side) -> bool {
        let before = self.old.design().variants_on(old_row, self.old_side(side));
        !before.zip(self.new.design().variants_on(new_row, side)).all(|(before, after)| before.has_settings_of(after))
    }

    /// The side that has an outside bot, or else the one with another label or another bot. In doubt it is the player.
    fn subject(&self, old_row: usize, new_row: usize, changes: &[store::Change]) -> Side {
        let is_new = Side::BOTH.map(|side| {
            let has_new_bot =
                changes.iter().any(|change| (change.condition, change.side) == (Condition::Bot, Some(side)));
            has_new_bot || self.is_replaced(old_row, new_row, side)
        });
        let has_bot = Side::BOTH.map(|side| self.new.design().side_has_bot(new_row, side));
        match (has_bot, is_new) {
            ([false, true], _) | ([false, false] | [true, true], [false, true]) => Side::Opponent,
            _ => Side::Player,
        }
    }

    /// See [`RowDiff::obstacle`].
    fn obstacle(&self, old_row: usize, new_row: usize, subject: Side, changes: &[store::Change]) -> Option<String> {
        for (name, run, row) in [("old", self.old, old_row), ("new", self.new, new_row)] {
            let problem = match run.samples(row) {
                Some(_) => continue,
                None if run.is_suspect(row) => "its luck does not average out",
                None if run.is_disqualified(row) => "one of its sides is disqualified",
                None => "it has no games yet",
            };
            return Some(format!("{problem} in the {name} run"));
        }

        let remembers = self.old.design().rows[old_row].remembers || self.new.design().rows[new_row].remembers;
        let matters = |change: &&store::Change| {
            use Condition::*;
            match change.condition {
                Seed | Seats | BatchUnit | Adjust | Labels => false,
                GamesPerMatch => remembers,
                Rules | Limit | Retries => true,
                Default | Revision | InputFile | Bot => change.side != Some(subject),
            }
        };
        let other = subject.other();
        if self.is_replaced(old_row, new_row, other) {
            let name = other.name(self.new.design().mode());
            let label = self.new.design().label(new_row, other);
            return Some(format!("the {name} changed from {} to {label}", self.old_label(old_row, other)));
        }
        changes.iter().find(matters).map(|change| change.clause.clone())
    }

    /// Whether every row of the old run is known to have a loss of at most `allowed` in the new one.
    pub fn passes(&self, allowed: f64) -> bool {
        self.lost_rows().is_empty() && self.failures(allowed).is_empty()
    }

    /// The changes that are not known to have a loss of at most `allowed`.
    pub fn failures(&self, allowed: f64) -> Vec<&RowDiff> {
        let passes =
            |change: &RowDiff| change.loss.and_then(|loss| loss.interval).is_some_and(|loss| loss.high <= allowed);
        self.changes.iter().filter(|change| !passes(change)).collect()
    }

    fn find_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let matched: HashSet<usize> = self.changes.iter().map(|change| change.new_row).collect();
        let added_rows = (0..self.new.design().rows.len()).filter(|row| !matched.contains(row)).collect();

        for (name, run, unmatched) in [("old", self.old, self.lost_rows()), ("new", self.new, added_rows)] {
            if !unmatched.is_empty() {
                let label = |&row: &usize| {
                    run.design().labels(row).join(" vs ") + &run.with_rules(run.design().rows[row].rules)
                };
                let labels = listed(unmatched.iter().map(label));
                warnings.push(format!("left out, since only the {name} run has them: {labels}"));
            }
            if run.is_partial() {
                warnings.push(format!("the {name} run is unfinished, or is only one shard"));
            }
            for entry in run.manifest().disqualified.as_slice() {
                warnings.push(format!("disqualified in the {name} run: {}", entry.sentence(run.design())));
            }
            if run.has_forfeits() {
                warnings.push(format!("the figures of the {name} run include forfeited games"));
            }
        }

        let obstacles = self.changes.iter().filter_map(|change| Some((change.new_row, change.obstacle.as_ref()?)));
        for rows in group_by(obstacles, |&(_, obstacle)| obstacle) {
            let noun = if rows.len() == 1 { "row" } else { "rows" };
            let numbers = listed(rows.iter().map(|(row, _)| (row + 1).to_string()));
            warnings.push(format!("{noun} {numbers} cannot be judged: {}", rows[0].1));
        }
        warnings
    }

    /// A line for each change. Like the verdict, it has the luck taken out where that helps.
    pub fn frame(&self) -> Result<DataFrame> {
        let design = self.new.design();
        let mut frame = FrameBuilder::new(&self.changes)
            .position("row", |change| change.new_row)
            .position("old_row", |change| change.old_row);
        for side in Side::BOTH {
            frame = frame.text(side.name(design.mode()), |change| design.label(change.new_row, side));
        }
        frame
            .figure("old", |change| Some(self.old_estimate(change.old_row)?.value))
            .figure("new", |change| Some(self.new.try_estimate(change.new_row)?.value))
            .estimate("difference", "", |change| change.difference)
            .column("paired", |change| change.is_paired)
            .text("judged", |change| change.subject.name(design.mode()))
            .text("outcome", |change| change.assessment.name())
            .build()
    }
}

/// Whether the first rows of two match runs have a player in common, and only on opposite sides.
fn has_opposite_sides(old: &Design, new: &Design) -> bool {
    let is_shared = |old_side: Side, new_side: Side| old.label(0, old_side) == new.label(0, new_side);
    let has_same_side = Side::BOTH.into_iter().any(|side| is_shared(side, side));
    new.is_match() && !has_same_side && Side::BOTH.into_iter().any(|side| is_shared(side, side.other()))
}
