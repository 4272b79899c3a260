//! Which games of a stored run still hold for an experiment that may have changed since.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::error::{Error, Result};
use crate::experiment::Stopping;
use crate::store::{Change, Condition, FORMAT_VERSION, Manifest, RowState, RunData, Shard};
use crate::words::{count_of, listed, with_commas};

pub(super) struct Reuse {
    /// For each row, the stored row whose games it keeps.
    sources: Vec<Option<usize>>,
    /// Why the stored run must be kept aside, as when some of its games are of no more use. Empty if it need not be.
    pub losses: BTreeSet<String>,
}

impl Reuse {
    /// What `manifest` can keep of the run that is `stored` in `folder`. It is an error if it cannot continue that run.
    pub fn plan(manifest: &Manifest, stored: &RunData, folder: &Path) -> Result<Self> {
        let has_games = |row: usize| has_games(stored, row);
        let mut sources = manifest.experiment.matching_rows(stored.design());
        let mut obstacles = obstacles(manifest, &stored.manifest, &sources);

        let mut losses = BTreeSet::new();
        let matched: HashSet<usize> = sources.iter().flatten().copied().collect();
        let removed = (0..stored.rows.len()).filter(|&row| has_games(row) && !matched.contains(&row)).count();
        if removed > 0 {
            losses.insert(format!("the experiment no longer has {} of its rows", with_commas(removed)));
        }
        if stored.manifest.format_version < FORMAT_VERSION {
            losses.insert(format!("it has format {}, which is no longer written", stored.manifest.format_version));
        }

        let is_mixed = stored.manifest.disqualified.with_mixed_games().by_row(stored.design());
        let (identity, stored_identity) = (manifest.identities(), stored.manifest.identities());
        for (row, source) in sources.iter_mut().enumerate() {
            let Some(stored_row) = source.filter(|&row| has_games(row)) else { continue };
            if stored.tally(stored_row).lacks_counters() {
                losses.insert("its games lack figures that this release counts".into());
                *source = None;
                continue;
            }
            if is_mixed[stored_row] {
                losses.insert("a bot changed while it was playing".into());
                *source = None;
            }
            for Change { condition, clause, .. } in identity(row).changes_from(&stored_identity(stored_row)) {
                match remedy(condition) {
                    Remedy::Keep => {}
                    Remedy::Refuse if obstacles.contains(&clause) => {}
                    Remedy::Refuse => obstacles.push(clause),
                    Remedy::PlayAgain => {
                        losses.insert(clause);
                        *source = None;
                    }
                }
            }
        }

        // The sizes of two different experiments are not worth comparing.
        if obstacles.is_empty() {
            obstacles.extend(forbidden_size_change(manifest, &stored.manifest));
        }
        if !obstacles.is_empty() {
            return Err(Error::input(format!(
                "cannot resume the run in {}: {}",
                folder.display(),
                obstacles.join("; ")
            ))
            .help("undo the change, or leave out --resume to start again; the earlier run is then renamed"));
        }

        Ok(Self { sources, losses })
    }

    /// Each row that keeps games of the `stored` run, with the stored row that has them.
    pub fn kept_rows(&self, stored: &RunData) -> Vec<(usize, usize)> {
        let pairs = self.sources.iter().enumerate().filter_map(|(row, source)| Some((row, (*source)?)));
        pairs.filter(|&(_, stored_row)| has_games(stored, stored_row)).collect()
    }

    /// Gives up the games of `row`, for the reason in this `clause`.
    pub fn play_again(&mut self, row: usize, clause: String) {
        self.sources[row] = None;
        self.losses.insert(clause);
    }

    /// Whether every row is where it was, so that the `stored` checkpoint fits as it is.
    pub fn is_same_run(&self, stored: &Manifest) -> bool {
        is_in_place(&self.sources, stored)
    }

    /// The state of each row, from those of the `stored` run.
    pub fn states(&self, mut stored: Vec<RowState>) -> Vec<RowState> {
        self.sources
            .iter()
            .map(|source| source.map_or_else(RowState::default, |row| std::mem::take(&mut stored[row])))
            .collect()
    }
}

pub(super) fn has_games(run: &RunData, row: usize) -> bool {
    run.tally(row).games() > 0 || !run.rows[row].subtotals.is_empty()
}

/// Such as `8 rows kept, 4 to play`.
pub(super) fn describe_kept(rows: &[RowState]) -> String {
    let kept = rows.iter().filter(|row| row.tally.games() > 0).count();
    match rows.len() - kept {
        0 => "every row is kept".into(),
        others => format!("{} kept, {} to play", count_of(kept as u64, "row"), with_commas(others)),
    }
}

/// What a resume does with a stored row under a condition that has changed.
enum Remedy {
    Keep,
    PlayAgain,
    /// The user has more likely made a mistake than meant to give up the games.
    Refuse,
}

fn remedy(condition: Condition) -> Remedy {
    use Condition::*;
    match condition {
        // The rows were matched by these, so they are only spelled differently.
        Rules | Labels => Remedy::Keep,
        Revision | Bot | Limit | Seats | BatchUnit => Remedy::PlayAgain,
        Seed | GamesPerMatch | Adjust | Retries | InputFile | Default => Remedy::Refuse,
    }
}

/// Whether each row has its source at its own place in the `stored` run, which has no others.
fn is_in_place(sources: &[Option<usize>], stored: &Manifest) -> bool {
    sources.iter().copied().eq((0..stored.experiment.rows.len()).map(Some))
}

/// Why `manifest` cannot continue `stored` at all, given the stored row that matches each of its rows.
fn obstacles(manifest: &Manifest, stored: &Manifest, sources: &[Option<usize>]) -> Vec<String> {
    let mut obstacles = Vec::new();
    if sources.iter().all(Option::is_none) {
        obstacles.push("no row is in both".into());
    }
    // A shard's share of a row depends on the row's number.
    let is_shard_changed = stored.shard.is_some() && !is_in_place(sources, stored);
    let [before, after] = [stored, manifest].map(|manifest| manifest.experiment.record);
    if is_shard_changed || !obstacles.is_empty() {
        obstacles.extend(manifest.changes_from(stored));
    } else if after.games() > before.games() {
        obstacles.push(format!("`record` changed from {before} to {after}"));
    }

    if manifest.shard != stored.shard {
        obstacles.push(format!(
            "the shard changed from {} to {}",
            shard_name(stored.shard),
            shard_name(manifest.shard)
        ));
    }
    let [before, after] = [stored, manifest].map(|manifest| manifest.experiment.stopping);
    if may_stop_sooner(after, before) {
        obstacles.push(format!("it had {} and now has {}, but a run can only grow", describe(before), describe(after)));
    }
    obstacles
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
    if parts.is_empty() { "a fixed size".into() } else { listed(parts) }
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
