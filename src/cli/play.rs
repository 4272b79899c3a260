//! The commands that play a run: `run`, `compare` and `match`.

use std::path::PathBuf;

use itertools::Itertools;

use super::arguments::{AdHocFlags, CompareArguments, MatchArguments, RunArguments};
use super::dry_run::dry_run;
use super::experiments::{default_folder_for, from_flags, with_contest, with_overrides, with_stopping};
use super::session::Session;
use super::terminal::{self, Format};
use super::typed_command::{quoted, resuming_command};
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::Experiment;
use crate::export::about_timings;
use crate::game::Mode;
use crate::run::{Options, Results, run_to_end};
use crate::strategy::Catalogue;
use crate::words::listed;

pub(super) fn run_file(arguments: &RunArguments, catalogue: &Catalogue) -> Result<()> {
    let session = Session::new(&arguments.playing.execution)?;
    let experiment = with_contest(Experiment::from_file(&arguments.file, catalogue)?, &arguments.contest)?;
    let experiment = with_stopping(experiment, &arguments.stopping);
    let mut experiment = with_overrides(experiment, &arguments.playing, &arguments.luck);
    experiment.games = arguments.games.or(experiment.games);
    experiment.matches = arguments.matches.or(experiment.matches);

    let mut options = session.options_with(&arguments.playing.bot_runtime).out(folder_of(arguments));
    options.resume = arguments.resume;
    options.shard = arguments.shard;

    if arguments.dry_run {
        dry_run(&experiment, &options, &session, arguments.output.format)
    } else {
        play(&experiment, &options, &session, arguments.output.format)
    }
}

fn folder_of(arguments: &RunArguments) -> PathBuf {
    if let Some(out) = &arguments.out {
        return out.clone();
    }
    let folder = default_folder_for(&arguments.file);
    match arguments.shard {
        Some(shard) => folder.with_added_extension(format!("shard-{}-of-{}", shard.index, shard.count)),
        None => folder,
    }
}

pub(super) fn compare(arguments: &CompareArguments, catalogue: &Catalogue) -> Result<()> {
    let common = &arguments.common;
    let experiment = from_flags(catalogue, &common.bots.bot, &common.rules)?;
    let mut experiment = with_contest(experiment, &common.contest)?.with_attacks(&arguments.attacks)?;
    for defence in &arguments.defence {
        experiment = experiment.defence(defence)?;
    }
    experiment.games = arguments.games;
    play_without_file(experiment, common)
}

pub(super) fn matches(arguments: &MatchArguments, catalogue: &Catalogue) -> Result<()> {
    let common = &arguments.common;
    let experiment = Experiment { mode: Mode::Match, ..from_flags(catalogue, &common.bots.bot, &common.rules)? };
    let mut experiment = with_contest(experiment, &common.contest)?.with_players(&arguments.players)?;
    experiment.games = arguments.games;
    experiment.matches = arguments.matches;
    play_without_file(experiment, common)
}

fn play_without_file(experiment: Experiment, common: &AdHocFlags) -> Result<()> {
    let session = Session::new(&common.playing.execution)?;
    let mut options = session.options_with(&common.playing.bot_runtime);
    options.out.clone_from(&common.out);
    options.resume = common.resume;

    let experiment = with_stopping(experiment, &common.stopping);
    let mut experiment = with_overrides(experiment, &common.playing, &common.luck);
    if common.out.is_none() {
        // Nobody could read the recorded games.
        experiment = experiment.record(0);
    }
    play(&experiment, &options, &session, common.output.format)
}

fn play(experiment: &Experiment, options: &Options, session: &Session, format: Format) -> Result<()> {
    let outcome = run_to_end(experiment, options);
    session.clear_progress();
    let results = outcome.map_err(|error| say_what_is_kept(error, options, session))?;

    print(&results, options, session, format)?;
    // A shard has done its part, and leaves it to `merge` to fail.
    if experiment.keep_going || options.shard.is_some() {
        return Ok(());
    }
    check_none_is_disqualified(&results).map_err(|error| match options.out {
        Some(_) => error.more_help(&format!("after a mend, play only what is missing with:\n  {}", resuming_command())),
        None => error,
    })
}

/// The reasons have been printed, so the error only says what to do.
pub(super) fn check_none_is_disqualified(results: &Results) -> Result<()> {
    let disqualified = results.run.manifest().disqualified.as_slice();
    let names = disqualified.iter().map(|entry| results.run.design().name(entry.row, entry.side));
    let names: Vec<String> = names.sorted().dedup().collect();
    let verb = match names.len() {
        0 => return Ok(()),
        1 => "was",
        _ => "were",
    };

    Err(Error::failure(format!("{} {verb} disqualified", listed(names)))
        .help("`seatrial bot check` tests a command or an entry step by step, and --keep-going makes this no error"))
}

fn print(results: &Results, options: &Options, session: &Session, format: Format) -> Result<()> {
    if let (Some(shard), Some(folder)) = (options.shard, &options.out) {
        let folder = quoted(&folder.to_string_lossy());
        session.note(&format!(
            "shard {shard} is finished in {folder}; join all the shards with `seatrial merge DIR... --out DIR`"
        ));
        // One shard's figures would mislead a reader, but a program that asked for data gets it.
        return if format.text_style().is_some() { Ok(()) } else { session.print_results(results.analysis(), format) };
    }

    session.print_results(results.analysis(), format)?;
    for sentence in about_timings(&results.run) {
        session.note(&sentence);
    }
    let has_forfeits = results.run.has_forfeits();
    match &options.out {
        Some(folder) if has_forfeits => {
            session.note_report(folder, "; the commands in forfeits.csv work in that folder")
        }
        Some(folder) => session.note_report(folder, ""),
        None if has_forfeits => session.note("\nwith --out DIR, forfeits.csv gives the evidence for each forfeit"),
        None => {}
    }
    Ok(())
}

/// Tells the user whether, and how, a run that ended with `error` can be resumed.
fn say_what_is_kept(error: Error, options: &Options, session: &Session) -> Error {
    let resume = format!("go on with:\n  {}", resuming_command());
    if error.kind() == ErrorKind::Interrupted {
        match options.out {
            Some(_) => terminal::eprint(&format!("interrupted: the finished games are kept; {resume}")),
            None => terminal::eprint("interrupted: nothing is kept; with --out DIR a run can be resumed"),
        }
        return error;
    }

    if session.has_begun_play() && options.out.is_some() {
        return error.more_help(&format!("the games up to the last checkpoint are kept; {resume}"));
    }
    error
}
