//! Preparing the data and the folder of a run, whether it is new or resumed.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use itertools::Itertools;

use super::bot_watch::{Habit, Watched};
use super::reuse::{Reuse, describe_kept, has_games};
use super::{Event, Options};
use crate::error::{Error, Result};
use crate::experiment::{Competitor, Design, Experiment, Plan, PreparedRow, Record};
use crate::game::Side;
use crate::simulate::Simulator;
use crate::store::{
    Checkpointer, Contents, Folder, Journal, Manifest, RunData, write_experiment_copy, write_input_copy,
};
use crate::strategy::RuntimeOptions;
use crate::words::{listed, with_commas};

/// How many recorded games of a row are played again, where no digest shows whether its bots have changed.
const GAMES_TO_REPLAY: u64 = 3;

/// A run that has locked its folder, and has changed nothing of the run that it continues.
pub(super) struct Opening {
    manifest: Manifest,
    folder: Option<Folder>,
    /// The run that it continues, and what can be kept of that.
    earlier: Option<(RunData, Reuse)>,
}

impl Opening {
    pub fn new(experiment: &Experiment, mut manifest: Manifest, options: &Options) -> Result<Self> {
        let Some(path) = &options.out else {
            if options.resume {
                return Err(Error::input("there is no folder to resume in").help("name it with --out"));
            }
            return Ok(Self { manifest, folder: None, earlier: None });
        };

        let notify = |message: &str| options.emit(Event::Note(message));
        let folder = if options.resume { Folder::open(path)? } else { Folder::open_empty(path, notify)? };
        let earlier = if folder.contents()? == Contents::Results {
            let (stored, reuse) = open_stored(experiment, &mut manifest, path)?;
            stored.verify()?;
            Some((stored, reuse))
        } else {
            // run.json is written first, so that the folder is recognised as a run whenever the process is killed.
            manifest.write(&folder)?;
            None
        };
        Ok(Self { manifest, folder: Some(folder), earlier })
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    /// The stored digest of each competitor that keeps games, if it has one.
    pub fn expected_digests(&self) -> HashMap<Competitor, u32> {
        let Some((stored, reuse)) = &self.earlier else { return HashMap::new() };
        let sides = reuse.kept_rows(stored).into_iter().cartesian_product(Side::BOTH);
        let digest = |((row, stored_row), side)| {
            Some((self.manifest.experiment.competitor(row, side), stored.manifest.bot_digest(stored_row, side)?))
        };
        sides.filter_map(digest).collect()
    }

    /// Notes how the `watched` competitors play, and gives up the stored games of those that now play otherwise.
    pub fn take_habits(
        &mut self,
        watched: &[Watched],
        rows: &[PreparedRow],
        runtime: &RuntimeOptions,
        options: &Options,
    ) -> Result<()> {
        let design = &self.manifest.experiment;
        let mut habits = HashMap::new();
        for &Watched { row, side, habit, expected, .. } in watched {
            let digest = match habit {
                Habit::Repeats(digest) => Some(digest),
                Habit::Varies => None,
                Habit::Unknown => expected,
            };
            if habit == Habit::Varies && design.variants_on(row, side).any(|variant| variant.embedded) {
                options.emit(Event::Warning(&format!(
                    "`{}` does not repeat a game from its seed, so neither will its tables; draw only from the `random` \
                     that it is given, and change nothing outside the object",
                    design.name(row, side)
                )));
            }
            self.manifest.bot_digests.extend(digest.map(|digest| (design.competitor_key(row, side), digest)));
            habits.insert(design.competitor(row, side), habit);
        }

        let Some((stored, reuse)) = &mut self.earlier else { return Ok(()) };
        let mut unchecked = BTreeSet::new();
        for (row, stored_row) in reuse.kept_rows(stored) {
            let mut lacks_digest = false;
            let mut all_repeat = true;
            for side in Side::BOTH {
                let Some(&habit) = habits.get(&design.competitor(row, side)) else { continue };
                let name = design.name(row, side);
                all_repeat &= matches!(habit, Habit::Repeats(_));
                match stored.manifest.bot_digest(stored_row, side) {
                    Some(digest) if habit == Habit::Repeats(digest) || habit == Habit::Unknown => {}
                    Some(_) => reuse.play_again(row, format!("`{name}` no longer plays as it did")),
                    None if habit == Habit::Varies => _ = unchecked.insert(format!("`{name}`")),
                    None => lacks_digest = true,
                }
            }
            if lacks_digest && all_repeat && !plays_as_recorded(&rows[row], stored, stored_row, runtime)? {
                reuse.play_again(row, "a bot no longer plays its recorded games".into());
            }
        }
        if !unchecked.is_empty() {
            options.emit(Event::Warning(&format!(
                "the games of {} do not follow from their seeds, so a change to a file that no command names would go \
                 unnoticed; after such a change, leave out --resume",
                listed(unchecked)
            )));
        }
        Ok(())
    }

    /// Stores the run. Returns the games played so far, with a journal to add to, and the locked folder if it has one.
    pub fn finish(self, experiment: &Experiment, plan: &Plan, options: &Options) -> Result<(RunData, Option<Folder>)> {
        let mut data = RunData::new(self.manifest);
        let Some(folder) = self.folder else {
            if plan.design.record.games() > 0 {
                data.journal = Journal::temporary()?;
            }
            return Ok((data, None));
        };

        let notify = |message: &str| options.emit(Event::Note(message));
        let last_experiment_file = self.earlier.as_ref().and_then(|(stored, _)| stored.manifest.experiment_file);
        match self.earlier {
            Some((stored, reuse)) => take_over(&mut data, stored, &reuse, &folder, notify)?,
            None if data.manifest.bot_digests.is_empty() => {}
            None => data.manifest.write(&folder)?,
        }
        data.journal = Journal::open_for_appending(&folder, &data.rows)?;

        for (index, (original_path, file)) in plan.inputs.iter().enumerate() {
            write_input_copy(&folder, index, original_path, &file.bytes, notify)?;
        }
        if let Some(text) = &experiment.text {
            write_experiment_copy(&folder, text.as_bytes(), last_experiment_file, notify)?;
        }
        Ok((data, Some(folder)))
    }
}

/// Whether `row` gives the first games that are recorded in a row of the `stored` run, apart from forfeited ones.
fn plays_as_recorded(row: &PreparedRow, stored: &RunData, stored_row: usize, runtime: &RuntimeOptions) -> Result<bool> {
    let mut simulator = Simulator::new(row, runtime, None);
    for number in 0..GAMES_TO_REPLAY {
        match stored.recorded_game(stored_row, number)? {
            Some(game) if game.forfeited.is_none() => {
                if !simulator.replay(number)?.0.has_same_moves(&game) {
                    return Ok(false);
                }
            }
            // A forfeit may have been the machine's fault, and has cost the bot its memory of the match.
            _ => break,
        }
    }
    Ok(true)
}

/// The run that `manifest` would start from under these `options`. Nothing is locked or written, and no bot started.
pub(super) fn preview(experiment: &Experiment, manifest: Manifest, options: &Options) -> Result<RunData> {
    let mut data = RunData::new(manifest);
    if let Some(path) = &options.out
        && Contents::of(path)? == Contents::Results
        && options.resume
    {
        let (stored, reuse) = open_stored(experiment, &mut data.manifest, path)?;
        data.rows = reuse.states(stored.rows);
    }
    Ok(data)
}

/// Reads the run in `folder`, and finds what `manifest` can keep of it.
fn open_stored(experiment: &Experiment, manifest: &mut Manifest, folder: &Path) -> Result<(RunData, Reuse)> {
    let stored = RunData::open(folder)?;

    // The default depends on the number of rows, and the rows that are kept have no more records than they made.
    if experiment.record.is_none() {
        let games = manifest.experiment.record.games().min(stored.design().record.games());
        manifest.experiment.record = Record::First(games);
    }
    if experiment.draws_seed() {
        manifest.experiment.seed = stored.design().seed;
    }
    manifest.experiment.redraws.clone_from(&stored.design().redraws);
    let reuse = Reuse::plan(manifest, &stored, folder)?;
    Ok((stored, reuse))
}

/// Makes sure that no entry of a contest plays again a game of the `stored` run that is given up.
fn redraw_seen_rows(design: &mut Design, stored: &RunData, reuse: &Reuse) {
    let earlier = stored.design();
    let kept: BTreeSet<usize> = reuse.kept_rows(stored).into_iter().map(|(_, stored_row)| stored_row).collect();
    for row in (0..stored.rows.len()).filter(|&row| has_games(stored, row) && !kept.contains(&row)) {
        if earlier.bots_in(row).any(|bot| earlier.entries.contains_key(bot) || design.entries.contains_key(bot)) {
            design.redraw(earlier, row);
        }
    }
}

/// Gives `data` the games of the `stored` run that still hold, and stores it in that run's place.
///
/// Whenever this fails or is killed, the folder holds one of the two runs, whole.
fn take_over(data: &mut RunData, stored: RunData, reuse: &Reuse, folder: &Folder, notify: impl Fn(&str)) -> Result<()> {
    let played_rows = (0..stored.rows.len()).filter(|&row| has_games(&stored, row));
    data.manifest.continue_from(&stored.manifest, &played_rows.flat_map(|row| stored.design().bots_in(row)).collect());
    redraw_seen_rows(&mut data.manifest.experiment, &stored, reuse);
    let is_same_run = reuse.is_same_run(&stored.manifest);
    if !is_same_run {
        data.manifest.renew_id();
    }
    data.rows = reuse.states(stored.rows);

    let name = folder.path().display();
    if !reuse.losses.is_empty() {
        let copy = folder.copy_aside()?;
        notify(&format!("copied the earlier run in {name} to {}: {}", copy.display(), reuse.losses.iter().join("; ")));
    }
    notify(&if is_same_run && reuse.losses.is_empty() {
        format!("resuming {name} after {} games", with_commas(data.games()))
    } else {
        format!("resuming {name}: {}", describe_kept(&data.rows))
    });
    Checkpointer::replace_run(folder, data, &stored.manifest)
}
