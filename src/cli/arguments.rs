//! The commands and their flags. Clap turns the doc comments on commands and fields into `--help` texts.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, Args, Parser, Subcommand};

use super::flag_values::{parse_amount, parse_count, parse_duration, parse_shard, parse_size};
use super::list::GLOSSARY;
use super::terminal::Format;
use crate::game::Rule;
use crate::run::RowChoice;
use crate::store::Shard;

const NOTATION: &str = "\
An attack chooses shots, and a defence places ships. `seatrial list` shows both kinds of strategy.
Write a strategy as name or name:key=value,key=value, and a player as attack@defence.
To sweep a parameter, write a list (key=a/b/c) or a range with a step (key=0.5..1/0.1).
Each combination of strategies, parameter values and rules is one row of the results.
Counts may be written as 1000000, 1_000_000, 1e6 or 1M.

Examples:
  seatrial compare kobayashi:pattern=26+24/30+20 terminator
  seatrial match kobayashi@heatmap:decay=0.99 terminator
  seatrial match --bots entries --out contest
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
    Run(RunArguments),
    /// Compare attacks by the shots they need to sink a fleet
    #[command(after_help = NOTATION)]
    Compare(CompareArguments),
    /// Play round-robin matches between players
    #[command(after_help = NOTATION)]
    Match(MatchArguments),
    /// List the strategies, or one strategy's parameters
    #[command(after_help = GLOSSARY)]
    List {
        /// A strategy's name, or `all` for the parameters of every strategy
        name: Option<String>,
        #[command(flatten)]
        output: OutputFlags,
    },
    /// Write a commented experiment file into the current folder
    Init {
        /// A bundled experiment, such as checkerboard; any other name gets the template
        name: Option<String>,
    },
    /// Say where a row loses its shots, and judge its recorded games shot by shot
    Explain(ExplainArguments),
    /// Show one game of a run, shot by shot
    Replay(ReplayArguments),
    /// Rebuild a run's tables, charts and page from its stored results
    Report {
        /// The folder of a run
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        output: OutputFlags,
        #[command(flatten)]
        execution: ExecutionFlags,
    },
    /// Compare two stored runs row by row
    Diff(DiffArguments),
    /// Merge the shards of one run
    Merge {
        /// The folders of all the shards
        #[arg(required = true, value_name = "DIR")]
        shards: Vec<PathBuf>,
        /// The folder to write the merged run into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Exit with status 0 even if a bot is disqualified
        #[arg(long)]
        keep_going: bool,
        #[command(flatten)]
        output: OutputFlags,
        #[command(flatten)]
        execution: ExecutionFlags,
    },
    /// Search for a strategy's best parameter values
    Tune(TuneArguments),
    /// Search for the ship layouts that survive longest against an attack
    Exploit(ExploitArguments),
    /// Write a starter bot, or test a bot against the protocol
    #[command(subcommand)]
    Bot(BotCommand),
    /// Print a shell's completion script
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
pub(super) enum BotCommand {
    /// Write a working bot into the current folder
    New {
        /// The bot's language: python, c, javascript or java
        language: String,
    },
    /// Check step by step that a bot follows the protocol
    Check(Box<CheckArguments>),
}

#[derive(Args)]
pub(super) struct RunArguments {
    /// The experiment file. If it has `bots` or `bots_from`, those programs are run
    pub file: PathBuf,
    /// The folder for the report [default: reports/NAME for NAME.toml]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Games per row, or per match; overrides the file
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    /// Matches per row; overrides the file
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub matches: Option<u64>,
    /// Show the rows and estimate the time and disk space; write nothing
    #[arg(long, conflicts_with = "bot_log")]
    pub dry_run: bool,
    /// Continue the run in the folder, or extend it to a larger --games or --matches
    #[arg(long)]
    pub resume: bool,
    /// Play only shard I of N; `merge` combines the shards
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub contest: ContestFlags,
    #[command(flatten)]
    pub luck: LuckFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub playing: PlayFlags,
    #[command(flatten)]
    pub stopping: StoppingFlags,
}

#[derive(Args)]
pub(super) struct CompareArguments {
    /// The attacks, such as terminator or kobayashi:pattern=26+24/30+20
    #[arg(required_unless_present = "bots_from", value_name = "ATTACK")]
    pub attacks: Vec<String>,
    /// A defence to shoot at; may be repeated [default: uniform]
    #[arg(long, alias = "defense", value_name = "D")]
    pub defence: Vec<String>,
    /// Games per row [default: 100,000, or 1,000 with an outside bot]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    #[command(flatten)]
    pub common: AdHocFlags,
}

#[derive(Args)]
pub(super) struct MatchArguments {
    /// The players, as attack@defence. An attack alone gets its home defence, which `list NAME` shows
    #[arg(required_unless_present = "bots_from", value_name = "PLAYER")]
    pub players: Vec<String>,
    /// Matches per pair [default: 100, or 10 with an outside bot]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub matches: Option<u64>,
    /// Games per match [default: 1,001, or 101 with an outside bot]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub games: Option<u64>,
    #[command(flatten)]
    pub common: AdHocFlags,
}

/// The flags that `compare` and `match` share.
#[derive(Args)]
pub(super) struct AdHocFlags {
    /// Write a full report, as `run` does, into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Continue or extend the run in the --out folder
    #[arg(long, requires = "out")]
    pub resume: bool,
    #[command(flatten)]
    pub luck: LuckFlags,
    #[command(flatten)]
    pub bots: BotFlags,
    #[command(flatten)]
    pub contest: ContestFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub playing: PlayFlags,
    #[command(flatten)]
    pub stopping: StoppingFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct TuneArguments {
    /// An experiment file. Its ranges without a step, such as { from = 0, to = 10 }, are searched
    pub file: PathBuf,
    #[command(flatten)]
    pub search: SearchFlags,
}

#[derive(Args)]
pub(super) struct ExploitArguments {
    /// The attack to find layouts against
    pub attack: String,
    /// The defence to start from and to compare with [default: uniform]
    #[arg(long, alias = "defense", value_name = "D")]
    pub defence: Option<String>,
    #[command(flatten)]
    pub bots: BotFlags,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct SearchFlags {
    /// The total number of games to play [default: 1M per row for tune, 2M for exploit; a hundredth of that with an outside bot]
    #[arg(long, value_name = "GAMES", value_parser = parse_count, allow_negative_numbers = true)]
    pub budget: Option<u64>,
    /// The folder for the report [default: a folder in reports/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub luck: LuckFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub playing: PlayFlags,
}

#[derive(Args)]
pub(super) struct RowFlags {
    /// The row number, as in summary.csv
    #[arg(long, value_name = "R", value_parser = parse_count, default_value = "1")]
    row: u64,
    /// Find the row by its two players, or by its attack and its defence
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = ArgAction::Set, conflicts_with = "row")]
    players: Vec<String>,
}

impl RowFlags {
    pub fn choice(&self) -> RowChoice<'_> {
        match &self.players[..] {
            [first, second] => RowChoice::Players(first, second),
            _ => RowChoice::Number(self.row),
        }
    }
}

#[derive(Args)]
pub(super) struct ExplainArguments {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub row: RowFlags,
    /// Explain one player of a run of matches, over all its opponents
    #[arg(long, value_name = "NAME", conflicts_with_all = ["row", "players", "against"])]
    pub player: Option<String>,
    /// The row to compare with [default: the best other attack, or the opponent in a match]
    #[arg(long, value_name = "R", value_parser = parse_count)]
    pub against: Option<u64>,
    #[command(flatten)]
    pub execution: ExecutionFlags,
}

#[derive(Args)]
pub(super) struct ReplayArguments {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub row: RowFlags,
    /// The match number, in a match experiment [default: 1]
    #[arg(long = "match", value_name = "M", value_parser = parse_count)]
    pub match_number: Option<u64>,
    /// The game number [default: 1]
    #[arg(long, value_name = "G", value_parser = parse_count)]
    pub game: Option<u64>,
    /// Show the attack's shortest game, or the player's clearest win
    #[arg(long, conflicts_with_all = ["game", "match_number", "worst"])]
    pub best: bool,
    /// Show the attack's longest game, or the player's clearest loss
    #[arg(long, conflicts_with_all = ["game", "match_number"])]
    pub worst: bool,
    /// Play the game again even if it was recorded. Only with this are the run's outside bots started
    #[arg(long)]
    pub again: bool,
    /// Also show how this row played the same layout
    #[arg(long, value_name = "R", value_parser = parse_count)]
    pub against: Option<u64>,
    /// Give each shot's chance of a hit, beside the best there was
    #[arg(long)]
    pub odds: bool,
    /// Also write a page that plays the game step by step
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also draw the game as a PNG image in this file, with an SVG beside it
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    #[command(flatten)]
    pub bot_runtime: BotRuntimeFlags,
    #[command(flatten)]
    pub execution: ExecutionFlags,
}

#[derive(Args)]
pub(super) struct DiffArguments {
    /// The folder of the earlier run
    pub old: PathBuf,
    /// The folder of the later run
    pub new: PathBuf,
    /// Exit with status 3 unless every row is known to be no worse by more than this, in shots or percentage points
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount, allow_negative_numbers = true)]
    pub fail_if_worse: Option<f64>,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub execution: ExecutionFlags,
}

#[derive(Args)]
pub(super) struct CheckArguments {
    /// The program and its arguments, such as "python3 my_bot.py"; or the file or folder of a contest's entry
    #[arg(required = true, value_name = "COMMAND")]
    pub words: Vec<String>,
    /// Check it as a contest runs an entry, from a copy and in the sandbox. That is the default for a folder, and for a script that is not executable
    #[arg(long, alias = "sandbox")]
    pub entry: bool,
    /// The role to check: attack, defence or both
    #[arg(long, default_value = "both")]
    pub role: String,
    /// The games of each step
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "20", allow_negative_numbers = true)]
    pub games: u64,
    #[command(flatten)]
    pub playing: PlayFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub(super) struct LuckFlags {
    /// Leave the luck in the means of solo games. Matches and `exploit` always do
    #[arg(long)]
    pub no_adjust: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Stopping early (--games or --matches is then the most)")]
pub(super) struct StoppingFlags {
    /// Play each row until its 95% interval is this narrow on each side, in shots or percentage points [default limit: 10M games]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub precision: Option<f64>,
    /// Stop each row once it is known to be behind, and the run once the best is known or those left are within --margin [default limit: 100 times the usual size]
    #[arg(long, visible_alias = "until-sure")]
    pub race: bool,
    /// The largest difference that does not matter to a race, in shots or percentage points [default: 0.1]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub margin: Option<f64>,
}

#[derive(Args)]
pub(super) struct BotFlags {
    /// Use an outside program as a strategy, as in --bot "mine=python3 my_bot.py"; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    pub bot: Vec<String>,
}

#[derive(Args)]
pub(super) struct ContestFlags {
    /// Add each program in this folder as a bot, in a sandbox: an executable, .py, .js, .mjs, .java or .jar file, or a folder with `run` or main.py
    #[arg(long = "bots", value_name = "DIR")]
    pub bots_from: Vec<PathBuf>,
    /// Exit with status 0 even if a bot is disqualified
    #[arg(long)]
    pub keep_going: bool,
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
    /// Whether ships may touch: allowed, corners (only diagonally) or never [default: allowed]
    #[arg(long, value_name = "RULE")]
    pub touching: Option<String>,
    /// What the attacker is told when a ship sinks: none, flag (only that it sank), length or cells [default: cells]
    #[arg(long, value_name = "REPORT")]
    pub sunk: Option<String>,
    /// Who fires next in a match: alternate, or again-on-hit [default: alternate]
    #[arg(long, value_name = "RULE")]
    pub turns: Option<String>,
    /// What the attacker is told about a hit: plain, or named (which ship it struck) [default: plain]
    #[arg(long, value_name = "REPORT")]
    pub hits: Option<String>,
    /// The shots of a turn, whose results come together: a number, or in a match ships (one for each own ship afloat) [default: 1]
    #[arg(long, value_name = "SHOTS", allow_negative_numbers = true)]
    pub salvo: Option<String>,
}

impl RuleFlags {
    pub fn value(&self, rule: Rule) -> Option<&str> {
        let flag = match rule {
            Rule::Board => &self.board,
            Rule::Fleet => &self.fleet,
            Rule::Touching => &self.touching,
            Rule::Sunk => &self.sunk,
            Rule::Turns => &self.turns,
            Rule::Hits => &self.hits,
            Rule::Salvo => &self.salvo,
        };
        flag.as_deref()
    }
}

#[derive(Args)]
pub(super) struct PlayFlags {
    /// The random seed; the same seed gives the same games [default: the file's, or 1; a secret one with --bots]
    #[arg(long, value_parser = parse_count, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// How often in a row an outside bot is asked again after an illegal shot or layout [default: the file's, or 0]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub retries: Option<u64>,
    #[command(flatten)]
    pub bot_runtime: BotRuntimeFlags,
    #[command(flatten)]
    pub execution: ExecutionFlags,
}

#[derive(Args)]
pub(super) struct BotRuntimeFlags {
    /// The time limit for each answer from an outside bot
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, default_value = "5", allow_negative_numbers = true)]
    pub move_timeout: Duration,
    /// The time limit for all the answers of an outside bot in one game [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, allow_negative_numbers = true)]
    pub game_timeout: Option<Duration>,
    /// The time that an outside bot has to answer `ready` [default: 30, or more with a long --move-timeout]
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, allow_negative_numbers = true)]
    pub start_timeout: Option<Duration>,
    /// Write each outside bot's lines, both ways, and its standard error into DIR/NAME.log
    #[arg(long, value_name = "DIR")]
    pub bot_log: Option<PathBuf>,
    /// Run the programs of --bots or `bots_from` with your own rights
    #[arg(long)]
    pub no_sandbox: bool,
    /// The memory for each process in the sandbox
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value = "2G", allow_negative_numbers = true)]
    pub memory_limit: u64,
}

#[derive(Args)]
pub(super) struct ExecutionFlags {
    /// The number of threads [default: one per core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Hide progress and notes; warnings and errors are still shown
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Args)]
pub(super) struct OutputFlags {
    /// The format of the printed table
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}
