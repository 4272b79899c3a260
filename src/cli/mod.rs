//! The command line: arguments, progress bars and printing.

mod arguments;
mod bot_check;
mod dry_run;
mod experiments;
mod flag_values;
mod list;
mod play;
mod search;
mod session;
mod signals;
mod starters;
mod stored;
mod terminal;
mod typed_command;

use std::ffi::OsString;
use std::process::ExitCode;

use arguments::{Arguments, BotCommand, Command};
use clap::{CommandFactory, Parser};

use crate::error::{ErrorKind, Result};
use crate::strategy::Catalogue;

const FAILURE_STATUS: u8 = 1;
const BAD_INPUT_STATUS: u8 = 2;

/// Runs the whole `seatrial` command line on this process's arguments, with the strategies of
/// `catalogue`. It takes over SIGINT, SIGTERM and SIGHUP. After Ctrl-C it saves its work, and
/// then ends the process by that signal.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     seatrial::command_line(&seatrial::Catalogue::default())
/// }
/// ```
pub fn command_line(catalogue: &Catalogue) -> ExitCode {
    ExitCode::from(command_line_from(std::env::args_os().collect(), catalogue))
}

/// [`command_line`] on other `words`, of which the first is the program's name. Returns the exit status.
pub fn command_line_from(words: Vec<OsString>, catalogue: &Catalogue) -> u8 {
    typed_command::remember(&words);
    let outcome = dispatch(Arguments::parse_from(words).command, catalogue);
    // An interrupted command has already said what is kept.
    if let Err(error) = &outcome
        && error.kind() != ErrorKind::Interrupted
    {
        terminal::print_error(error);
    }
    signals::pass_on_ctrl_c();

    outcome.unwrap_or_else(|error| match error.kind() {
        ErrorKind::Failure => FAILURE_STATUS,
        ErrorKind::Input => BAD_INPUT_STATUS,
        ErrorKind::Interrupted => signals::INTERRUPTED_STATUS,
    })
}

fn dispatch(command: Command, catalogue: &Catalogue) -> Result<u8> {
    let outcome = match command {
        Command::Diff(arguments) => return stored::diff(&arguments),
        Command::Run(arguments) => play::run_file(&arguments, catalogue),
        Command::Compare(arguments) => play::compare(&arguments, catalogue),
        Command::Match(arguments) => play::matches(&arguments, catalogue),
        Command::Tune(arguments) => search::tune(&arguments, catalogue),
        Command::Exploit(arguments) => search::exploit(&arguments, catalogue),
        Command::Explain(arguments) => stored::explain(&arguments),
        Command::Replay(arguments) => stored::replay(&arguments, catalogue),
        Command::Report { folder, output, execution } => stored::report(&folder, output.format, &execution),
        Command::Merge { shards, out, keep_going, output, execution } => {
            stored::merge(&shards, &out, keep_going, output.format, &execution)
        }
        Command::List { name, output } => list::list(name.as_deref(), output.format, catalogue),
        Command::Init { name } => starters::init(name.as_deref()),
        Command::Bot(BotCommand::New { language }) => starters::new_bot(&language),
        Command::Bot(BotCommand::Check(arguments)) => bot_check::check_bot(&arguments, catalogue),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
            terminal::print(script)
        }
    };
    outcome.map(|()| 0)
}
