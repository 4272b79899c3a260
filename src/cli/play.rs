//! The commands that play: `run`, `compare`, `match`, `tune` and `exploit`.

use std::path::{Path, PathBuf};

use super::arguments::{Bots, Compare, Exploit, Fileless, Format, Match, Playing, RuleFlags, Run, Search, Tune};
use super::session::{Session, quoted, resuming_command};
use super::terminal;
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::{Experiment, Record, Side};
use crate::export::{Lines, Overview, count_of};
use crate::game::RULE_KEYS;
use crate::input::with_commas;
use crate::random::Seed;
use crate::run::{Event, Options, estimate, run};
use crate::search::{Findings, exploit_within, tune_within};
use crate::store::Shard;
use crate::strategy::Catalogue;
use crate::strategy::bot::Program;

/// An experiment with no file, and so far no strategies.
pub(super) fn blank(catalogue: &Catalogue, bots: &Bots, rules: &RuleFlags) -> Result<Experiment> {
    let mut experiment = Experiment::empty(catalogue, Path::new(""));
    for bot in &bots.bot {
        let (name, command) = bot.split_once('=').ok_or_else(|| {
            Error::input(format!("--bot `{bot}` has no name"))
                .help("write NAME=COMMAND, such as --bot \"mine=python3 my_bot.py\"")
        })?;
        experiment.add_bot(name, Program::words(command)?)?;
    }
    let mut given = RULE_KEYS
        .iter()
        .zip([&rules.board, &rules.fleet, &rules.touching, &rules.sunk])
        .filter_map(|(key, value)| Some((key, value.as_ref()?)));
    given.try_fold(experiment, |experiment, (key, value)| experiment.rule(key, value))
}

fn seeded(experiment: Experiment, playing: &Playing) -> Experiment {
    Experiment { seed: playing.seed.map_or(experiment.seed, Seed), ..experiment }
}

/// reports/x for x.toml.
fn folder_for(file: &Path) -> PathBuf {
    Path::new("reports").join(file.file_stem().unwrap_or(file.as_os_str()))
}

pub(super) fn run_file(arguments: &Run, catalogue: &Catalogue) -> Result<()> {
    let session = Session::new(&arguments.playing.work)?;
    let mut experiment = seeded(Experiment::from_file(&arguments.file, catalogue)?, &arguments.playing);
    (experiment.games, experiment.matches) =
        (arguments.games.or(experiment.games), arguments.matches.or(experiment.matches));
    let suffixed =
        |folder: PathBuf, shard: &Shard| folder.with_added_extension(format!("shard-{}-of-{}", shard.index, shard.of));
    let folder =
        arguments.out.clone().unwrap_or_else(|| arguments.shard.iter().fold(folder_for(&arguments.file), suffixed));
    let mut options = session.options(Some(&arguments.playing.patience)).out(folder);
    (options.resume, options.shard) = (arguments.resume, arguments.shard);
    let work = if arguments.dry_run { dry_run } else { play };
    work(&experiment, &options, &session, arguments.output.format)
}

pub(super) fn compare(arguments: &Compare, catalogue: &Catalogue) -> Result<()> {
    let mut experiment =
        blank(catalogue, &arguments.common.bots, &arguments.common.rules)?.with_attacks(&arguments.attacks)?;
    experiment = arguments.defence.iter().try_fold(experiment, |experiment, defence| experiment.defence(defence))?;
    experiment.games = arguments.games;
    experiment.until_sure = arguments.until_sure.then_some(arguments.margin.unwrap_or(0.1));
    play_without_file(experiment, &arguments.common)
}

pub(super) fn matches(arguments: &Match, catalogue: &Catalogue) -> Result<()> {
    let mut experiment =
        blank(catalogue, &arguments.common.bots, &arguments.common.rules)?.with_players(&arguments.players)?;
    (experiment.games, experiment.matches) = (arguments.games, arguments.matches);
    play_without_file(experiment, &arguments.common)
}

fn play_without_file(mut experiment: Experiment, common: &Fileless) -> Result<()> {
    let session = Session::new(&common.playing.work)?;
    let mut options = session.options(Some(&common.playing.patience));
    (options.out, options.resume) = (common.out.clone(), common.resume);
    experiment.record = common.out.is_none().then_some(Record::First(0));
    play(&seeded(experiment, &common.playing), &options, &session, common.output.format)
}

fn play(experiment: &Experiment, options: &Options, session: &Session, format: Format) -> Result<()> {
    let outcome = run(experiment, options);
    session.clear();
    let advice = || match &options.out {
        Some(_) => format!("the finished games are kept; go on with:\n  {}", resuming_command()),
        None => "nothing is kept; with --out DIR a run can be resumed".into(),
    };
    let stored = match outcome {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            terminal::remark(&format!("interrupted: {}", advice()));
            return Err(error);
        }
        Err(error) if session.has_begun() && options.out.is_some() => {
            return Err(error.more_help(&format!(
                "the games up to the last checkpoint are kept; go on with:\n  {}",
                resuming_command()
            )));
        }
        outcome => outcome?.stored,
    };
    let folder = options.out.as_ref().map(|folder| quoted(&folder.to_string_lossy()));
    if let (Some(shard), Some(folder)) = (options.shard, &folder) {
        session.note(&format!(
            "shard {shard} is finished in {folder}; join all the shards with `seatrial merge DIR... --out DIR`"
        ));
        return if matches!(format, Format::Csv | Format::Json) {
            session.print_results(&stored, format)
        } else {
            Ok(())
        };
    }
    session.print_results(&stored, format)?;
    let has_forfeits = stored.rows.iter().any(|ledger| !ledger.tally.forfeits.is_empty());
    match folder {
        Some(folder) if has_forfeits => {
            session.note(&format!("\nreport: {folder}/index.html; the commands in forfeits.csv work in that folder"))
        }
        Some(folder) => session.note(&format!("\nreport: {folder}/index.html")),
        None if has_forfeits => session.note("\nwith --out DIR, forfeits.csv gives the evidence for each forfeit"),
        None => {}
    }
    Ok(())
}

fn dry_run(experiment: &Experiment, options: &Options, session: &Session, format: Format) -> Result<()> {
    let plan = experiment.plan()?;
    plan.warnings.iter().for_each(|warning| options.tell(Event::Warning(warning)));
    let (design, cost) = (&plan.design, estimate(&plan, options)?);
    let (rows, [first, second]) = (design.rows.len(), Side::BOTH.map(|side| side.name(design.is_match())));
    let frame = || {
        Lines::new(0..rows)
            .position("row", |&row| row)
            .text(first, |&row| design.labels(row)[0].clone())
            .text(second, |&row| design.labels(row)[1].clone())
            .text("rules", |&row| design.rules_of(row).to_string())
            .column("games", |_| design.size.games_per_row())
            .frame()
    };
    let overview = || {
        let line = |row: usize| {
            [[(row + 1).to_string()].as_slice(), &design.labels(row), &[design.rules_of(row).to_string()]].concat()
        };
        Overview::of_lines(&[("row", false), (first, true), (second, true), ("rules", true)], (0..rows).map(line))
    };
    let time = indicatif::HumanDuration(std::time::Duration::from_secs_f64(cost.seconds.clamp(1.0, 1e15)));
    let caveat = if experiment.has_outside_bot() {
        " No bot was started, so their time is a guess: that of the Python starter."
    } else {
        ""
    };
    let sentence = format!(
        "{} of {} games each; {} to play. That takes about {time} on {}, and about {} on disk.{caveat}",
        count_of(rows as u64, "row"),
        with_commas(design.size.games_per_row()),
        count_of(cost.games, "game"),
        count_of(cost.threads as u64, "thread"),
        indicatif::DecimalBytes(cost.bytes as u64),
    );
    terminal::summary(format, frame, overview, &[sentence], |sentence| session.note(sentence))
}

pub(super) fn tune(arguments: &Tune, catalogue: &Catalogue) -> Result<()> {
    search(
        Experiment::from_file(&arguments.file, catalogue)?,
        tune_within,
        &arguments.search,
        folder_for(&arguments.file),
    )
}

pub(super) fn exploit(arguments: &Exploit, catalogue: &Catalogue) -> Result<()> {
    let mut experiment = blank(catalogue, &arguments.bots, &arguments.rules)?.with_attacks(&[&arguments.attack])?;
    experiment = arguments.defence.iter().try_fold(experiment, |experiment, defence| experiment.defence(defence))?;
    let name = experiment.attacks[0].entry.name.clone();
    experiment.title = Some(format!("Where to hide from {name}"));
    search(experiment, exploit_within, &arguments.search, Path::new("reports").join(format!("exploit-{name}")))
}

type Searcher = fn(&Experiment, Option<u64>, &Options) -> Result<Findings>;

fn search(experiment: Experiment, searcher: Searcher, arguments: &Search, usual_folder: PathBuf) -> Result<()> {
    let (session, folder, format) = (
        Session::new(&arguments.playing.work)?,
        arguments.out.clone().unwrap_or(usual_folder),
        arguments.output.format,
    );
    let outcome = searcher(
        &seeded(experiment, &arguments.playing),
        arguments.budget,
        &session.options(Some(&arguments.playing.patience)).out(&folder),
    );
    session.clear();
    let findings = outcome.inspect_err(|error| {
        if error.kind() == ErrorKind::Interrupted {
            terminal::remark("interrupted before any candidate was measured");
        }
    })?;
    if format == Format::Table {
        terminal::print(findings.drawn_layouts())?;
    }
    terminal::summary(
        format,
        || findings.summary(),
        || findings.overview(),
        &findings.sentences(),
        |sentence| session.note(sentence),
    )?;
    session.note(&format!("\nreport: {}", folder.join("index.html").display()));
    if findings.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
}
