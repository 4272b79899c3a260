//! Which games of a stored run still hold for an experiment that may have changed since.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::error::{Error, Result};
use crate::experiment::Stopping;
use crate::game::Rule;
use crate::store::{Manifest, RowState, RunData, Shard};
use crate::words::{count_of, listed, with_commas};

pub(super) struct Reuse {
    /// For each row, the stored row whose games it keeps.
    sources: Vec<Option<usize>>,
    /// Whether every row is where it was, so that the stored checkpoint fits as it is.
    pub is_same_run: bool,
    /// Why some stored games are of no more use. Empty if all are kept.
    pub losses: Vec<String>,
}

impl Reuse {
    /// Makes `manifest` the continuation of the run that is `stored` in `folder`. It is an error if it cannot be.
    pub fn plan(manifest: &mut Manifest, stored: &RunData, folder: &Path) -> Result<Self> {
        manifest.keep_seating_of(&stored.manifest);
        let design = &manifest.experiment;
        let has_games = |row: usize| stored.tally(row).games() > 0 || !stored.rows[row].subtotals.is_empty();
        let mut sources = design.matching_rows(stored.design());
        let has_common_row = sources.iter().any(Option::is_some);

        let matched: HashSet<usize> = sources.iter().flatten().copied().collect();
        let removed = (0..stored.rows.len()).filter(|&row| has_games(row) && !matched.contains(&row)).count();
        let mut losses = Vec::new();
        if removed > 0 {
            losses.push(format!("the experiment no longer has {} of its rows", with_commas(removed)));
        }

        let played_bots: BTreeSet<&str> =
            (0..stored.rows.len()).filter(|&row| has_games(row)).flat_map(|row| stored.design().bots_in(row)).collect();
        for &bot in &played_bots {
            let changes = manifest.changes_to_bot_since(&stored.manifest, bot);
            if !changes.is_empty() {
                forget(&mut sources, |row| stored.design().bots_in(row).any(|name| name == bot));
                losses.extend(changes);
            }
        }

        if design.batches_by_match() != stored.design().batches_by_match() && stored.games() > 0 {
            forget(&mut sources, |_| true);
            losses.push("all rows are paired by match if any player learns, and by game if none does".into());
        }

        let mut reseated = 0;
        for (row, source) in sources.iter_mut().enumerate() {
            let taken = source.take_if(|&mut old_row| design.seats(row) != stored.design().seats(old_row));
            reseated += usize::from(taken.is_some_and(has_games));
        }
        if reseated > 0 {
            let count = with_commas(reseated);
            losses.push(format!("{count} of its rows now have other luck, which in a tournament goes by the labels"));
        }

        let is_same_run = sources.iter().copied().eq((0..stored.rows.len()).map(Some));
        if let Some(reason) = obstacle(manifest, &stored.manifest, is_same_run, has_common_row) {
            return Err(Error::input(format!("cannot resume the run in {}: {reason}", folder.display()))
                .help("undo the change, or leave out --resume to start again; the earlier run is then renamed"));
        }

        manifest.continue_from(&stored.manifest, &played_bots);
        if !is_same_run {
            manifest.renew_id();
        }
        Ok(Self { sources, is_same_run, losses })
    }

    /// The state of each row, from those of the `stored` run.
    pub fn states(&self, mut stored: Vec<RowState>) -> Vec<RowState> {
        self.sources
            .iter()
            .map(|source| source.map_or_else(RowState::default, |row| std::mem::take(&mut stored[row])))
            .collect()
    }
}

/// Such as `8 rows kept, 4 to play`.
pub(super) fn describe_kept(rows: &[RowState]) -> String {
    let kept = rows.iter().filter(|row| row.tally.games() > 0).count();
    format!("{} kept, {} to play", count_of(kept as u64, "row"), with_commas(rows.len() - kept))
}

/// Takes out of `sources` the stored rows that `are_outdated`.
fn forget(sources: &mut [Option<usize>], are_outdated: impl Fn(usize) -> bool) {
    for source in sources {
        source.take_if(|&mut row| are_outdated(row));
    }
}

/// Why `manifest` cannot continue `stored` at all, if it cannot.
fn obstacle(manifest: &Manifest, stored: &Manifest, is_same_run: bool, has_common_row: bool) -> Option<String> {
    // A shard's share of a row depends on the row's number, and a race needs the subtotals to take in new rows.
    let is_old_race = stored.experiment.stopping.is_race() && !stored.format.can_hold_subtotals();
    let rows_may_change = has_common_row && stored.shard.is_none() && !is_old_race;

    let mut changes =
        if is_same_run || rows_may_change { manifest.changes_to_play(stored) } else { manifest.changes_from(stored) };
    if !has_common_row {
        changes.insert(0, "no row is in both".into());
    }
    if manifest.shard != stored.shard {
        changes.push(format!("the shard changed from {} to {}", shard_name(stored.shard), shard_name(manifest.shard)));
    }

    let design = &manifest.experiment;
    let has_house_rules = design.retries > 0 || design.rules.iter().any(|rules| rules.shows(Rule::Turns));
    if has_house_rules && !stored.format.can_hold_contests() {
        changes.push("a run that began in release 0.1.0 cannot take `turns` or `retries`".into());
    }

    let [before, after] = [stored, manifest].map(|manifest| manifest.experiment.stopping);
    let has_same_size = manifest.experiment.size == stored.experiment.size;
    if may_stop_sooner(after, before) {
        changes.push(format!("it had {} and now has {}, but a run can only grow", describe(before), describe(after)));
    } else if is_old_race && after.is_race() && !(before == after && has_same_size) {
        changes.push("a race that began in release 0.1.0 must keep its margin and its --games".into());
    }

    // The sizes of two different experiments are not worth comparing.
    if changes.is_empty() { forbidden_size_change(manifest, stored) } else { Some(changes.join("; ")) }
}

/// Whether some row may stop sooner under `new` than it did under `old`. None is less than any figure.
fn may_stop_sooner(new: Stopping, old: Stopping) -> bool {
    match (old.is_race(), new.is_race()) {
        (false, false) => new.precision > old.precision,
        (false, true) => true,
        (true, false) => new.precision.is_some(),
        // Here a precision only takes the rows further once their race is over.
        (true, true) => {
            let is_less_precise = old.precision.is_some_and(|old| new.precision.is_none_or(|new| new > old));
            new.margin > old.margin || is_less_precise
        }
    }
}

fn describe(stopping: Stopping) -> String {
    let race = stopping.margin.map(|margin| format!("a race with a margin of {margin}"));
    let precision = stopping.precision.map(|precision| format!("a precision of {precision}"));
    let parts: Vec<String> = race.into_iter().chain(precision).collect();
    if parts.is_empty() { "a fixed size".into() } else { listed(parts.into_iter()) }
}

fn shard_name(shard: Option<Shard>) -> String {
    shard.map_or("none".into(), |shard| shard.to_string())
}

/// Why the stored run cannot take the size in `manifest`, if it cannot.
fn forbidden_size_change(manifest: &Manifest, stored: &Manifest) -> Option<String> {
    let old = stored.experiment.size.units();
    let new = manifest.experiment.size.units();
    let unit = if stored.experiment.is_match() { "matches" } else { "games" };

    if new < old {
        Some(format!(
            "the {unit} went down from {} to {}, and a run can only grow (--{unit} {old})",
            with_commas(old),
            with_commas(new)
        ))
    } else if new > old && stored.shard.is_some() {
        Some(format!("the {unit} changed, and a shard cannot grow; merge the shards, and extend the merged run"))
    } else {
        None
    }
}
