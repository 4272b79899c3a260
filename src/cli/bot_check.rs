//! `bot check`: a bot as its author runs it, or an entry as a contest does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::CheckArguments;
use super::experiments::from_flags;
use super::session::Session;
use super::terminal;
use super::typed_command::quoted;
use crate::bot::{
    Checker, Finding, Limits, Program, Roles, WHAT_IS_AN_ENTRY, check_retries, entry_command, is_executable,
};
use crate::error::{Error, Result};
use crate::game::{Rule, Salvo};
use crate::input::choose_by;
use crate::strategy::Catalogue;
use crate::words::in_bytes;

/// Tests a bot against the protocol under each set of rules, and prints each step that it passes.
pub(super) fn check_bot(arguments: &CheckArguments, catalogue: &Catalogue) -> Result<()> {
    let session = Session::new(&arguments.playing.execution)?;
    let roles = choose_by("role", &arguments.role, &Roles::ALL, Roles::name)?;
    let retries = check_retries(arguments.playing.retries.unwrap_or(0))?;
    let program = Arc::new(Program { retries, ..program(arguments)? });

    // The bot shoots at `sequential`, because `uniform` refuses very crowded boards. Only a match has every rule.
    let experiment =
        from_flags(catalogue, &[], &arguments.rules)?.with_players(&["random@sequential", "parity@sequential"])?;
    let options = session.options_with(&arguments.playing.bot_runtime);
    let runtime = options.runtime(std::slice::from_ref(&program))?;
    if program.entry.is_some() {
        session.note(&format!("{} runs as a contest's entry, {}", program.name, options.rights_of_entries()));
    } else {
        options.warn(&program.shell_syntax_warning());
    }
    let seed = arguments.playing.seed.unwrap_or(1);

    for row in experiment.plan()?.rows {
        session.begin_play();
        let mut checker = Checker {
            program: Arc::clone(&program),
            roles,
            rules: row.rules.clone(),
            opponent: row.player.defence.start(&row.rules, Roles::Defence, &runtime),
            seed,
            games: arguments.games,
            options: &runtime.bots,
            halt: &runtime.halt,
        };

        // The callback cannot return an error, so the first one is kept for afterwards.
        let mut printed = Ok(());
        let mut report = |finding| match finding {
            Finding::Passed(step) if printed.is_ok() => printed = terminal::print(format!("ok  {step}\n")),
            Finding::Remark(remark) if printed.is_ok() => printed = terminal::print(format!("--  {remark}\n")),
            Finding::Passed(_) | Finding::Remark(_) => {}
            Finding::Warning(warning) => options.warn([&warning]),
        };
        checker.check(&mut report)?;
        printed?;
    }

    terminal::print(format!("The bot passes. Next:\n  {}\n", next_commands(&program, roles, arguments, options.limits)))
}

fn program(arguments: &CheckArguments) -> Result<Program> {
    let words = match &arguments.words[..] {
        [path] if arguments.entry || is_only_an_entry(Path::new(path)) => return entry(Path::new(path)),
        _ if arguments.entry => return Err(Error::input("--entry takes one file or folder").help(WHAT_IS_AN_ENTRY)),
        // A single argument is split as a shell would split it, unless it is the path of a file.
        [line] if !Path::new(line).is_file() => Program::words(line)?,
        words => words.to_vec(),
    };
    Program::new(&words.join(" "), words, PathBuf::new())
}

/// Whether `path` can be run as an entry, and not as a command.
fn is_only_an_entry(path: &Path) -> bool {
    !is_executable(path) && entry_command(path).is_some()
}

fn entry(path: &Path) -> Result<Program> {
    // A path such as `.` has no name until it is resolved.
    let resolved =
        path.canonicalize().map_err(|cause| Error::input(format!("cannot find {}: {cause}", path.display())));
    let resolved = resolved.map_err(|error| error.help("give the entry's file or folder, and no command"))?;
    let path = if path.file_name().is_some() { path } else { &resolved };
    let command = entry_command(path)
        .ok_or_else(|| Error::input(format!("{} is not an entry", path.display())).help(WHAT_IS_AN_ENTRY))?;

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let program = Program::new(&name, command, path.parent().unwrap_or(path).into())?;
    Ok(Program { entry: Some(name.into()), ..program })
}

/// The commands that play the bot against a built-in strategy, as it was checked.
fn next_commands(program: &Program, roles: Roles, arguments: &CheckArguments, limits: Limits) -> String {
    let flags = same_conditions(arguments, limits);
    // Only a match has turns, and ships of the shooter's own.
    let mut salvos = arguments.rules.salvo.iter().flat_map(|values| values.split('/'));
    let is_match = arguments.rules.turns.is_some() || salvos.any(|salvo| matches!(salvo.parse(), Ok(Salvo::Ships)));
    if let Some(path) = program.entry_path() {
        let path = quoted(&Path::new(".").join(path).to_string_lossy());
        let command = if roles == Roles::Both { "match" } else { "compare" };
        return format!("mkdir -p trial && cp -R {path} trial\n  seatrial {command} terminator --bots trial{flags}");
    }

    let command = match (roles, is_match) {
        (Roles::Attack | Roles::Both, false) => "compare mine terminator",
        (Roles::Defence, false) => "compare terminator --defence mine --defence uniform",
        (Roles::Both, true) => "match mine terminator",
        (Roles::Attack, true) => "match mine@uniform terminator",
        (Roles::Defence, true) => "match terminator@mine terminator",
    };
    let bot = quoted(&format!("mine={}", program.command.iter().map(|word| quoted(word)).join(" ")));
    format!("seatrial {command} --bot {bot}{flags}")
}

/// The flags for the rules, the retries and the `limits` that are not the default, each after a space.
fn same_conditions(arguments: &CheckArguments, limits: Limits) -> String {
    let rules = Rule::ALL.map(|rule| (rule.name(), arguments.rules.value(rule).map(quoted)));
    let values = |limits: Limits| {
        [
            ("move-timeout", Some(limits.move_timeout.as_secs_f64().to_string())),
            ("game-timeout", limits.game_timeout.map(|limit| limit.as_secs_f64().to_string())),
            ("start-timeout", limits.start_timeout.map(|limit| limit.as_secs_f64().to_string())),
            ("memory-limit", limits.sandbox.map(|sandbox| in_bytes(sandbox.memory))),
        ]
    };
    let changed = values(limits).into_iter().filter(|flag| !values(Limits::default()).contains(flag));
    let retries = ("retries", arguments.playing.retries.map(|retries| retries.to_string()));

    let flags = rules.into_iter().chain([retries]).chain(changed);
    let flags: String = flags.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect();
    if limits.sandbox.is_some() { flags } else { flags + " --no-sandbox" }
}
