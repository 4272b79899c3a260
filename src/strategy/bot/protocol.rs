//! The line protocol, from the referee's side.

use std::fmt::{Arguments, Write};
use std::sync::Arc;
use std::time::Duration;

use super::Program;
use super::process::Process;
use crate::error::{Error, shorten};
use crate::game::{Berth, Cell, CellIndex, Layout, Outcome, Rules};
use crate::strategy::forfeit::legal_shot;
use crate::strategy::{Ending, Fault, Forfeit, ForfeitReason, RuntimeOptions};

const LINES_OF_EVIDENCE: usize = 8;

/// An outside bot. Its process starts with the first question, and again after a forfeit.
pub(crate) struct Bot {
    pub attacks: bool,
    pub defends: bool,
    program: Arc<Program>,
    rules: Rules,
    conditions: RuntimeOptions,
    process: Option<Process>,
    /// Lines that go out with the next question, in the same write.
    unsent: String,
    /// What passed since the game began. Answers start with `<`.
    exchanged: String,
    answer: String,
    is_in_match: bool,
    is_in_game: bool,
}

impl Bot {
    pub fn new(program: &Arc<Program>, rules: &Rules, attacks: bool, conditions: &RuntimeOptions) -> Self {
        Self {
            attacks,
            defends: !attacks,
            program: Arc::clone(program),
            rules: rules.clone(),
            conditions: conditions.clone(),
            process: None,
            unsent: String::new(),
            exchanged: String::new(),
            answer: String::new(),
            is_in_match: false,
            is_in_game: false,
        }
    }

    pub fn runs(&self, program: &Arc<Program>) -> bool {
        self.program == *program
    }

    fn tell(&mut self, line: Arguments) {
        if self.is_in_game {
            // Writing to a string cannot fail.
            let _ = writeln!(self.unsent, "{line}");
        }
    }

    pub fn begin_match(&mut self) {
        self.is_in_match = false;
    }

    pub fn begin_game(&mut self, seed: u32) {
        // A bot that is never asked, since its opponent keeps forfeiting, must not fill the memory.
        if self.unsent.len() > 1 << 16 {
            self.unsent.clear();
            self.is_in_match = false;
        }
        self.is_in_game = true;
        self.exchanged.clear();
        if !std::mem::replace(&mut self.is_in_match, true) {
            self.tell(format_args!("match"));
        }
        self.tell(format_args!("game {seed}"));
    }

    pub fn tell_outcome(&mut self, spot: CellIndex, outcome: Outcome) {
        let cell = self.rules.board.cell(spot);
        match outcome {
            Outcome::Miss => self.tell(format_args!("miss {cell}")),
            Outcome::Hit => self.tell(format_args!("hit {cell}")),
            Outcome::Sunk { berth: Some(berth), .. } => {
                self.tell(format_args!("sunk {cell} {} {berth}", berth.length()))
            }
            Outcome::Sunk { length: Some(length), .. } => self.tell(format_args!("sunk {cell} {length}")),
            Outcome::Sunk { .. } => self.tell(format_args!("sunk {cell}")),
        }
    }

    pub fn tell_incoming(&mut self, spot: CellIndex) {
        let cell = self.rules.board.cell(spot);
        self.tell(format_args!("incoming {cell}"));
    }

    pub fn end_game(&mut self, ending: Ending) {
        self.tell(format_args!("over {}", ["won", "lost", "done"][ending as usize]));
    }

    pub fn place(&mut self) -> Result<Layout, Fault> {
        self.ask("place").and_then(|()| read_layout(&self.answer, &self.rules)).map_err(|fault| self.give_up(fault))
    }

    pub fn shoot(&mut self, earlier: &[CellIndex]) -> Result<CellIndex, Fault> {
        let cell = self.ask("shoot").and_then(|()| read_cell(&self.answer));
        cell.and_then(|cell| legal_shot(self.rules.board, cell, |spot| earlier.contains(&spot)))
            .map_err(|fault| self.give_up(fault))
    }

    fn ask(&mut self, question: &str) -> Result<(), Fault> {
        if self.process.is_none() {
            self.start()?;
        }
        self.unsent.extend([question, "\n"]);
        self.exchanged.push_str(&self.unsent);
        if let Some(process) = &mut self.process {
            process.ask(
                self.unsent.as_bytes(),
                &mut self.answer,
                self.conditions.move_timeout,
                &self.conditions.halt,
            )?;
        }
        self.unsent.clear();
        self.exchanged.extend(["<", &self.answer, "\n"]);
        Ok(())
    }

    /// Starts the process and waits for `ready`.
    pub(super) fn start(&mut self) -> Result<(), Error> {
        let (program, rules) = (&self.program, &self.rules);
        let command = program.command.join(" ");
        let cannot_start = |why: &str| Error::failure(format!("the bot `{}` cannot start: {why}", program.name));
        let mut process = Process::start(program).map_err(|cause| {
            cannot_start(&format!("cannot run `{}`: {cause}", program.command[0]))
                .help("no shell is involved: name the program first, as in `python3 my_bot.py` or `./my_bot`")
        })?;
        let role = if self.attacks && self.defends {
            "both"
        } else if self.attacks {
            "attack"
        } else {
            "defence"
        };
        let fleet = rules.fleet.to_string().replace(',', " ");
        let mut greeting = format!(
            "rules {} {} {} {} {fleet}\nrole {role}\n",
            rules.columns(),
            rules.rows(),
            rules.touching.name(),
            rules.sunk.name()
        );
        greeting.extend(program.settings.iter().map(|(key, value)| format!("set {key} {value}\n")));
        greeting.push_str("hello 1\n");
        let patience = self.conditions.move_timeout.saturating_mul(2).saturating_add(Duration::from_secs(5));
        let forfeit = match process.ask(greeting.as_bytes(), &mut self.answer, patience, &self.conditions.halt) {
            Ok(()) if self.answer.eq_ignore_ascii_case("ready") => {
                self.process = Some(process);
                return Ok(());
            }
            Ok(()) => Forfeit {
                reason: ForfeitReason::Nonsense,
                detail: format!("it answered `hello 1` with `{}`, not `ready`", printable(&self.answer, 60)),
            },
            Err(Fault::Forfeit(forfeit)) => {
                diagnose(Forfeit { detail: format!("{} after `hello 1`", forfeit.detail), ..forfeit }, &mut process)
            }
            Err(Fault::Fatal(error)) => return Err(error),
        };
        let help = format!("{}\nthe command was `{command}`{}", cure(&forfeit), standard_error(&mut process));
        Err(cannot_start(&forfeit.detail).help(help))
    }

    /// Ends the process after a fault, and adds the evidence.
    fn give_up(&mut self, fault: Fault) -> Fault {
        (self.is_in_match, self.is_in_game) = (false, false);
        self.unsent.clear();
        let process = self.process.take();
        let (Fault::Forfeit(forfeit), Some(mut process)) = (&fault, process) else { return fault };
        let mut forfeit = diagnose(forfeit.clone(), &mut process);
        let lines: Vec<&str> = self.exchanged.lines().collect();
        // What came before `game` depends on what this worker played last.
        let this_game = lines.iter().rposition(|line| line.starts_with("game ")).unwrap_or(0);
        forfeit.detail.push_str("\nlast lines:");
        for line in &lines[this_game.max(lines.len().saturating_sub(LINES_OF_EVIDENCE))..] {
            let (arrow, text) = line.strip_prefix('<').map_or(('>', *line), |answer| ('<', answer));
            forfeit.detail.push_str(&format!("\n{arrow} {}", printable(text, 200)));
        }
        forfeit.detail.push_str(&standard_error(&mut process));
        Fault::Forfeit(forfeit)
    }

    /// Says `quit`, and returns whether it left by itself.
    pub(super) fn dismiss(&mut self) -> bool {
        let last_words = std::mem::take(&mut self.unsent) + "quit\n";
        self.process.take().is_none_or(|mut process| process.dismiss(last_words.as_bytes()))
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.dismiss();
    }
}

fn printable(text: &str, most: usize) -> String {
    shorten(text, most).replace(|c: char| c.is_control() && c != '\n', " ")
}

fn standard_error(process: &mut Process) -> String {
    let errors = printable(&process.last_errors(), usize::MAX);
    if errors.is_empty() { errors } else { format!("\nend of its standard error:\n{errors}") }
}

/// Tells an answer without a line end from no answer at all.
fn diagnose(mut forfeit: Forfeit, process: &mut Process) -> Forfeit {
    if forfeit.reason == ForfeitReason::Timeout && !process.unfinished_line().is_empty() {
        forfeit.detail.push_str(": its line has no end");
    } else if forfeit.reason == ForfeitReason::Timeout
        && forfeit.detail.contains("`hello 1`")
        && !process.parting_words().is_empty()
    {
        forfeit.detail.push_str(": its output was not flushed until it ended");
    }
    forfeit
}

/// The likeliest remedy.
pub(super) fn cure(forfeit: &Forfeit) -> &'static str {
    match forfeit.reason {
        ForfeitReason::Crash => "read lines until `quit`, and ignore those that you do not know",
        ForfeitReason::Timeout => {
            "end each answer with a line break and flush the output: print(..., flush=True) in Python, fflush(stdout) in C\n\
             a bot that is just too slow needs a longer --move-timeout"
        }
        ForfeitReason::Nonsense => {
            "answer only `hello`, `place` and `shoot`, with one line each; print anything else on standard error"
        }
        ForfeitReason::IllegalShot => {
            "fire once at each cell, from A1 (column letter, row number from 1), and start afresh at `game`"
        }
        ForfeitReason::IllegalLayout => {
            "give one berth for each ship of the `rules` line, such as C3v4: its top or left cell, h or v, its length"
        }
    }
}

fn read_cell(answer: &str) -> Result<Cell, Fault> {
    answer.parse().map_err(|_| {
        let off_board = answer
            .split_at_checked(1)
            .is_some_and(|(letter, row)| letter.contains(char::is_alphabetic) && row.trim().parse::<i64>().is_ok());
        if off_board {
            Fault::forfeit(ForfeitReason::IllegalShot, format!("{answer} is off the board"))
        } else {
            Fault::forfeit(ForfeitReason::Nonsense, format!("`{}` is not a cell", printable(answer, 60)))
        }
    })
}

fn read_layout(answer: &str, rules: &Rules) -> Result<Layout, Fault> {
    Layout::parse(answer, rules).map_err(|error| {
        let has_berths = answer.split_whitespace().any(|word| word.parse::<Berth>().is_ok());
        Fault::forfeit(
            if has_berths { ForfeitReason::IllegalLayout } else { ForfeitReason::Nonsense },
            printable(error.message(), 200),
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::testing::{random_layout, seeded};

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn answers_are_read_or_refused(noise in "([a-kA-Ké]-?[0-9]{0,3}[hvHV]?[0-9]? *){0,6}|\\PC{0,12}", seed: u64) {
            let rules = Rules::default();
            if let Ok(cell) = read_cell(&noise) {
                prop_assert_eq!(read_cell(&cell.to_string()).ok(), Some(cell));
            }
            if let Ok(layout) = read_layout(&noise, &rules) {
                prop_assert_eq!(read_layout(&layout.to_string(), &rules).ok(), Some(layout));
            }
            let layout = random_layout(&rules, seed);
            prop_assert_eq!(read_layout(&layout.to_string().to_lowercase().replace(' ', " \t "), &rules).ok(), Some(layout));
        }
    }
}
