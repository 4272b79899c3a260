//! The referee's side of the conversation with one outside bot.

use std::fmt::Write;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use super::deadline::Deadline;
use super::process::Process;
use super::protocol::{self, Message, Roles, UNFINISHED_LINE, advice};
use super::start::{Launcher, MAX_ATTEMPTS};
use super::transcript::{Transcript, TranscriptLine};
use super::{BotOptions, Limits, Program};
use crate::agent::{Agent, DuelResult, Fault, Forfeit, ForfeitReason, Placement, ShotRequest};
use crate::error::Result;
use crate::game::{CellIndex, Game, Layout, Rules};
use crate::halt::Halt;
use crate::random::Random;

/// A bot is never asked anything while its opponent keeps forfeiting, so its unsent lines need a bound.
const MAX_UNSENT_BYTES: usize = 1 << 16;

/// An outside bot. Its process starts with the first question, and again after a failure.
pub(crate) struct Bot {
    launcher: Launcher,
    rules: Rules,
    process: Option<Process>,
    /// Lines that need no answer. They go out with the next question, in the same write.
    unsent: String,
    /// The last lines of the current game. Earlier games are left out, since they depend on which worker plays it.
    transcript: Transcript,
    /// Whether it has been told `match`. After a failure it is told nothing until its next game.
    is_in_match: bool,
    /// The time that its answers have taken in the current game.
    time_in_game: Duration,
    /// How its last process crashed. Each new process is told, so that it can tell a crash that repeats.
    last_crash: Option<ExitStatus>,
}

impl Bot {
    pub fn new(program: &Arc<Program>, rules: &Rules, roles: Roles, options: &BotOptions, halt: &Halt) -> Self {
        let greeting = protocol::greeting(program, rules, roles);
        Self {
            launcher: Launcher {
                program: Arc::clone(program),
                roles,
                greeting,
                options: options.clone(),
                halt: halt.clone(),
            },
            rules: rules.clone(),
            process: None,
            unsent: String::new(),
            transcript: Transcript::default(),
            is_in_match: false,
            time_in_game: Duration::ZERO,
            last_crash: None,
        }
    }

    pub(super) fn roles(&self) -> Roles {
        self.launcher.roles
    }

    /// Asks for a shot, fires it, and tells the bot the result.
    pub(super) fn fire(&mut self, game: &mut Game) -> Result<(), Fault> {
        let result = self.ask(&Message::Shoot, |answer, _| {
            let cell = protocol::parse_cell(answer)?;
            Ok(Message::Result { cell, outcome: game.fire(cell).map_err(Fault::illegal_shot)? })
        })?;
        self.tell(result);
        Ok(())
    }

    /// Advice on the forfeit for `reason` that it has just made.
    pub(super) fn advice(&self, reason: ForfeitReason) -> &'static str {
        advice(reason, self.transcript.last_answer())
    }

    /// Starts the process now, rather than with the first question, and tries only once.
    pub(super) fn start(&mut self) -> Result<(), Fault> {
        self.process = Some(self.launcher.start(1)?);
        Ok(())
    }

    /// Sends `quit` and ends the process. Returns whether it exited without being killed.
    pub(super) fn quit(&mut self) -> bool {
        let last_lines = format!("{}{}\n", std::mem::take(&mut self.unsent), Message::Quit);
        match self.process.take() {
            Some(mut process) => process.close_input(&last_lines),
            None => true,
        }
    }

    /// Queues a line for the bot.
    pub(super) fn tell(&mut self, message: Message) {
        if self.is_in_match {
            // Writing to a string cannot fail.
            let _ = writeln!(self.unsent, "{message}");
            self.transcript.push(TranscriptLine::Sent(message));
        }
    }

    /// Asks `question` until the answer is legal, or the retries are used up. Any failure ends the process.
    fn ask<T>(
        &mut self,
        question: &Message,
        mut parse: impl FnMut(&str, &Rules) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut retries = self.launcher.program.retries;
        loop {
            self.tell(question.clone());
            let result = self.exchange().and_then(|answer| {
                let parsed = parse(&answer, &self.rules);
                self.transcript.push(TranscriptLine::Received(answer));
                parsed
            });

            match result {
                Err(Fault::Forfeit(forfeit)) if forfeit.reason.is_illegal_move() && retries > 0 => {
                    retries -= 1;
                    self.tell(Message::Illegal { reason: forfeit.summary().into() });
                }
                Err(Fault::Forfeit(forfeit)) if !forfeit.reason.is_failure() => return Err(Fault::Forfeit(forfeit)),
                result => return result.map_err(|fault| self.end_after(fault)),
            }
        }
    }

    /// Sends the queued lines, and returns the answer.
    fn exchange(&mut self) -> Result<String, Fault> {
        let process = match &mut self.process {
            Some(process) => process,
            None => self.process.insert(self.launcher.start(MAX_ATTEMPTS)?),
        };

        let Limits { move_timeout, game_timeout, .. } = &self.launcher.options.limits;
        let time_left = game_timeout.map_or(Duration::MAX, |limit| limit.saturating_sub(self.time_in_game));
        let mut deadline = Deadline::after(time_left.min(*move_timeout));
        process.last_crash = self.last_crash;
        let answer = process.ask(&self.unsent, &mut deadline, &self.launcher.halt);
        self.last_crash = process.last_crash;
        self.unsent.clear();
        self.time_in_game += deadline.counted;

        match (answer, game_timeout) {
            (Err(Fault::Forfeit(_)), Some(limit)) if self.time_in_game > *limit => {
                let detail = format!("it took more than {} s over the game", limit.as_secs_f64());
                Err(Fault::forfeit(ForfeitReason::Timeout, detail))
            }
            (answer, _) => answer,
        }
    }

    /// Kills the process after `fault`, and adds the evidence if it is a forfeit.
    fn end_after(&mut self, mut fault: Fault) -> Fault {
        self.is_in_match = false;
        self.unsent.clear();

        if let Some(mut process) = self.process.take()
            && let Fault::Forfeit(Forfeit { reason, detail }) = &mut fault
        {
            if *reason == ForfeitReason::Timeout && process.has_unread_output() {
                *detail += UNFINISHED_LINE;
            }
            process.note(&format!("forfeit ({}): {detail}", reason.name()));
            *detail += &format!("\n{}{}", self.transcript, self.launcher.last_words(&mut process));
        }
        fault
    }
}

impl Agent for Bot {
    /// A bot is told of each incoming shot, even if it only defends.
    fn takes_turns(&self) -> bool {
        true
    }

    fn begin_match(&mut self, _: usize) {
        self.is_in_match = false;
    }

    /// The bot's seed is the next draw of `random`, which is not advanced.
    fn begin_game(&mut self, _: usize, random: &Random) {
        if self.unsent.len() > MAX_UNSENT_BYTES {
            self.unsent.clear();
            self.is_in_match = false;
        }
        if !self.is_in_match {
            self.is_in_match = true;
            self.tell(Message::Match);
        }

        self.transcript.clear();
        self.time_in_game = Duration::ZERO;
        self.tell(Message::Game { seed: random.clone().word() as u32 });
    }

    fn place(&mut self, _: usize, _: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        *layout = self.ask(&Message::Place, protocol::parse_layout).map_err(|mut fault| {
            if let (Fault::Forfeit(forfeit), Some(advice)) = (&mut fault, self.launcher.advice_on_placing()) {
                forfeit.detail += &format!("\n{advice}");
            }
            fault
        })?;
        Ok(Placement::Preferred)
    }

    fn shoot(&mut self, request: ShotRequest) {
        request.answer_each(|_, game, _| self.fire(game));
    }

    fn observe_incoming(&mut self, _: usize, cell: CellIndex) {
        self.tell(Message::Incoming(self.rules.board.cell(cell)));
    }

    fn end_solo_game(&mut self, _: usize) {
        self.tell(Message::SoloGameOver);
    }

    fn end_duel(&mut self, _: usize, result: &DuelResult) {
        self.tell(Message::Over { won: result.won });
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        // After a halt the process is killed at once, since a second Ctrl-C would leave it running.
        if !self.launcher.halt.is_requested() {
            self.quit();
        }
    }
}
