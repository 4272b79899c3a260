//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::input::parse_count;
use crate::store::Shard;

const NOTATION: &str = "\
A variant is name or name:key=value,key=value, and a player is attack@defence.
key=a/b/c and key=0.5..1/0.1 sweep a parameter. Counts may be 1000000, 1_000_000, 1e6 or 1M.

Examples:
  seatrial compare kobayashi:pattern=26+24/30+20 terminator
  seatrial match kobayashi@heatmap:decay=0.99 terminator
  seatrial init checkerboard && seatrial run checkerboard.toml";

/// A statistical workbench for Battleship strategies
#[derive(Parser)]
#[command(name = "seatrial", version, after_help = NOTATION, max_term_width = 100)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run an experiment file and write its report
    Run(Run),
    /// Play solo games with no file, and print a table and a verdict
    #[command(after_help = NOTATION)]
    Compare(Compare),
    /// Play matches with no file, all against all
    #[command(after_help = NOTATION)]
    Match(Match),
    /// Show the strategies, or one strategy's parameters
    List {
        /// A strategy, or `all` for the parameters of every one
        name: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    /// Write a commented experiment file into the current folder
    Init {
        /// A bundled experiment, such as checkerboard, or a name of your own
        name: Option<String>,
    },
    /// Show one game of a run, shot by shot
    Replay(Replay),
    /// Draw the tables, charts and page again from the stored results
    Report {
        /// The folder of a run
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        work: Work,
    },
    /// Join the shards of one run
    Merge {
        /// The folder of every shard
        #[arg(required = true, value_name = "DIR")]
        shards: Vec<PathBuf>,
        /// The folder of the whole run
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        work: Work,
    },
    /// Search the ranges that have no step for the best variant
    Tune(Tune),
    /// Search for the layouts that last longest against an attack
    Exploit(Exploit),
    /// Write a starter bot, or test a bot against the protocol
    #[command(subcommand)]
    Bot(BotCommand),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub(super) enum BotCommand {
    /// Write a working bot into the current folder
    New {
        /// python, c or javascript
        language: String,
    },
    /// Take a bot through the protocol step by step
    Check(Check),
}

#[derive(Args)]
pub(super) struct Run {
    /// The experiment. One with a `bots` table runs those programs
    pub file: PathBuf,
    /// The report's folder [default: reports/ and the file's name]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Games per row, or per match, in place of the file's
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    /// Matches per row, in place of the file's
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub matches: Option<u64>,
    /// Show the rows and what they would cost, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Continue the run in the folder, or extend it to a larger --games or --matches
    #[arg(long)]
    pub resume: bool,
    /// Play only share I of N, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub playing: Playing,
}

#[derive(Args)]
pub(super) struct Compare {
    /// The attacks, such as terminator or kobayashi:pattern=26+24/30+20
    #[arg(required = true, value_name = "ATTACK")]
    pub attacks: Vec<String>,
    /// A defence to shoot at; may be repeated [default: uniform]
    #[arg(long, alias = "defense", value_name = "D")]
    pub defence: Vec<String>,
    /// Games per row [default: 100,000, or 1,000 with an outside bot; 100 times that with --until-sure]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    /// Stop once the better of two attacks is known, or both are known to be within the margin
    #[arg(long)]
    pub until_sure: bool,
    /// The difference that does not matter [default: 0.1]
    #[arg(long, value_name = "SHOTS", requires = "until_sure", allow_negative_numbers = true)]
    pub margin: Option<f64>,
    #[command(flatten)]
    pub common: Fileless,
}

#[derive(Args)]
pub(super) struct Match {
    /// The players, as attack@defence. An attack alone takes its home defence
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// Matches per pair [default: 100, or 10 with an outside bot]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub matches: Option<u64>,
    /// Games per match [default: 1,001, or 101 with an outside bot]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    #[command(flatten)]
    pub common: Fileless,
}

/// What `compare` and `match` share.
#[derive(Args)]
pub(super) struct Fileless {
    /// Write the same report as `run` does into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Continue or extend the run in that folder
    #[arg(long, requires = "out")]
    pub resume: bool,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub playing: Playing,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct Tune {
    /// An experiment with ranges such as { from = 0, to = 10 }
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub(super) struct Exploit {
    /// The attack to hide from
    pub attack: String,
    /// The defence to start from and to compare with [default: uniform]
    #[arg(long, alias = "defense", value_name = "D")]
    pub defence: Option<String>,
    #[command(flatten)]
    pub bots: Bots,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct Search {
    /// The games to spend [default: 1M for each tuned row and 2M to exploit; a hundredth with an outside bot]
    #[arg(long, value_name = "GAMES", value_parser = count, allow_negative_numbers = true)]
    pub budget: Option<u64>,
    /// The folder for what is found [default: in reports/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub playing: Playing,
}

#[derive(Args)]
pub(super) struct Replay {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The row, as in summary.csv
    #[arg(long, value_name = "R", value_parser = count, default_value = "1")]
    pub row: u64,
    /// The match, in a match experiment [default: 1]
    #[arg(long = "match", value_name = "M", value_parser = count)]
    pub match_number: Option<u64>,
    /// The game [default: 1]
    #[arg(long, value_name = "G", value_parser = count)]
    pub game: Option<u64>,
    /// The attack's shortest game, or the player's clearest win
    #[arg(long, conflicts_with_all = ["game", "match_number", "worst"])]
    pub best: bool,
    /// The attack's longest game, or the player's clearest loss
    #[arg(long, conflicts_with_all = ["game", "match_number"])]
    pub worst: bool,
    /// Play the game again even if it was recorded. That starts the run's bots
    #[arg(long)]
    pub again: bool,
    /// Also draw the game into this file
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    #[command(flatten)]
    pub patience: Patience,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
pub(super) struct Check {
    /// The program and its arguments, such as "python3 my_bot.py"
    #[arg(required = true, value_name = "COMMAND")]
    pub words: Vec<String>,
    /// What the bot can do: attack, defence or both
    #[arg(long, default_value = "both")]
    pub role: String,
    #[command(flatten)]
    pub playing: Playing,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct Bots {
    /// Name an outside program, as in --bot "mine=python3 my_bot.py"; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    pub bot: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// Columns x rows, each from 1 to 26 [default: 10x10]
    #[arg(long, value_name = "CxR")]
    pub board: Option<String>,
    /// The ships' lengths [default: 5,4,3,3,2]
    #[arg(long, value_name = "LENGTHS")]
    pub fleet: Option<String>,
    /// How close ships may lie: allowed, corners or never [default: allowed]
    #[arg(long, value_name = "RULE")]
    pub touching: Option<String>,
    /// What a sinking reveals: none, flag, length or cells [default: cells]
    #[arg(long, value_name = "REPORT")]
    pub sunk: Option<String>,
}

#[derive(Args)]
pub(super) struct Playing {
    /// The number that fixes every game [default: the file's, or 1]
    #[arg(long, value_parser = count, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub patience: Patience,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
pub(super) struct Patience {
    /// The time that an outside bot has for each answer
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "5", allow_negative_numbers = true)]
    pub move_timeout: Duration,
}

#[derive(Args)]
pub(super) struct Work {
    /// The threads to work on [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Show no progress and no notes; warnings and errors still show
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Args)]
pub(super) struct Output {
    /// How the summary is printed
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
}

fn count(typed: &str) -> Result<u64, String> {
    parse_count(typed).map_err(|_| "write a whole number such as 1000000, 1_000_000, 1e6 or 1M".into())
}

fn shard(typed: &str) -> Result<Shard, String> {
    typed.parse().map_err(|_| "write I/N, with I from 1 to N, such as 2/8".into())
}

fn duration(typed: &str) -> Result<Duration, String> {
    let (number, unit) =
        typed.strip_suffix("ms").map_or((typed.strip_suffix('s').unwrap_or(typed), 1.0), |number| (number, 0.001));
    let time = number.trim().parse::<f64>().ok().and_then(|number| Duration::try_from_secs_f64(number * unit).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "write a time above 0, such as 5, 0.2 or 200ms".into())
}
