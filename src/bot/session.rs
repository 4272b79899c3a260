//! The referee's side of the conversations with one outside bot.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use super::conversation::{Conversation, Line, Stage};
use super::deadline::Deadline;
use super::link::Link;
use super::protocol::{self, Greeting, Message, Ready, Roles, UNFINISHED_LINE};
use super::start::{Launcher, MAX_ATTEMPTS};
use super::{BotOptions, Limits, Program};
use crate::agent::{Agent, AnswerTimes, Costs, DuelResult, Fault, Forfeit, ForfeitReason, Placement, ShotRequest};
use crate::error::Result;
use crate::game::{CellIndex, Game, Layout, Outcome, Rules};
use crate::halt::Halt;
use crate::random::Random;

/// A bot is never asked anything while its opponent keeps forfeiting, so its unsent lines need a bound.
const MAX_GAMES_WITHOUT_QUESTION: u64 = 1_000;
/// The results of a round go out in this many pieces, so that the bot wakes and reads while the rest are worked out.
const PIECES: usize = 8;
const MIN_RESULTS_IN_PIECE: usize = 32;

/// An outside bot. Its process starts when it is first needed, and again after a failure.
pub(crate) struct Bot {
    launcher: Launcher,
    rules: Rules,
    link: Option<Link>,
    /// What its latest process offered.
    pub(super) ready: Ready,
    /// By slot.
    conversations: Vec<Conversation>,
    /// The lines of the next round, each after its slot's number. Those that need no answer wait for a question.
    unsent: String,
    /// The slots that have a question among those.
    asked: Vec<usize>,
    costs: Costs,
    /// How its last process crashed. Each new process is told, so that it can tell a crash that repeats.
    last_crash: Option<ExitStatus>,
}

impl Bot {
    pub fn new(program: &Arc<Program>, rules: &Rules, roles: Roles, options: &BotOptions, halt: &Halt) -> Self {
        Self {
            launcher: Launcher {
                program: Arc::clone(program),
                roles,
                greeting: Greeting::new(program, rules, roles),
                options: options.clone(),
                halt: halt.clone(),
            },
            rules: rules.clone(),
            link: None,
            ready: Ready::default(),
            conversations: Vec::new(),
            unsent: String::new(),
            asked: Vec::new(),
            costs: Costs::default(),
            last_crash: None,
        }
    }

    pub(super) fn roles(&self) -> Roles {
        self.launcher.roles
    }

    /// Starts a process, in at most this many `attempts`, unless one is running. Returns the slots that it offers.
    pub(super) fn start(&mut self, attempts: u32) -> Result<Option<usize>, Fault> {
        let link = match &mut self.link {
            Some(link) => link,
            None => self.link.insert(self.launcher.start(attempts)?),
        };
        self.ready = link.ready;
        Ok(link.ready.slots)
    }

    /// Sends `quit` and ends the process. Returns whether it exited without being killed.
    pub(super) fn quit(&mut self) -> bool {
        self.take_link().is_none_or(Link::quit)
    }

    /// The link to its process, with the lines that are still to be sent.
    fn take_link(&mut self) -> Option<Link> {
        let mut link = self.link.take()?;
        link.hand_over(&mut self.unsent);
        Some(link)
    }

    /// Queues a line for `slot`.
    #[inline(always)]
    pub(super) fn tell(&mut self, slot: usize, message: Message) {
        let conversation = &mut self.conversations[slot];
        if conversation.is_in_match {
            protocol::push_number(&mut self.unsent, slot);
            self.unsent.push(' ');
            message.write_to(&mut self.unsent);
            self.unsent.push('\n');
            conversation.record(Line::Sent(message));
        }
    }

    /// Queues a line for `slot` that it must answer.
    #[inline(always)]
    fn ask(&mut self, slot: usize, question: Message) {
        self.tell(slot, question);
        self.asked.push(slot);
        self.conversations[slot].stage = Stage::Asked;
        self.conversations[slot].games_without_question = 0;
    }

    /// Sends the queued lines, and waits for the answers.
    ///
    /// A whole round has the time of one answer, and counts against the time of each of its games. So a game that would
    /// be too slow alone is too slow among others.
    fn round(&mut self) -> Result<(), Fault> {
        self.start(MAX_ATTEMPTS)?;
        let link = self.link.as_mut().expect("it has just been started");
        link.hand_over(&mut self.unsent);

        let Limits { move_timeout, game_timeout, .. } = self.launcher.options.limits;
        let game_limit = game_timeout.unwrap_or(Duration::MAX);
        let longest_game = self.asked.iter().map(|&slot| self.conversations[slot].time_in_game).max();
        let longest_game = longest_game.unwrap_or_default();
        let mut deadline = Deadline::after(move_timeout.min(game_limit.saturating_sub(longest_game)));

        link.process.last_crash = self.last_crash;
        let outcome = link.round(&self.asked, &mut self.conversations, &mut deadline, &self.launcher.halt);
        self.last_crash = link.process.last_crash;

        let time = deadline.counted;
        for slot in self.asked.drain(..) {
            self.conversations[slot].time_in_game += time;
        }
        let share_of_limit =
            time.div_duration_f64(move_timeout).max((longest_game + time).div_duration_f64(game_limit));
        self.costs.add(Costs { times: AnswerTimes::of_one(time), illegal: 0, share_of_limit });

        match outcome {
            Err(Fault::Forfeit(_)) if longest_game + time > game_limit => {
                let detail = format!("it took more than {} s over the game", game_limit.as_secs_f64());
                Err(Fault::forfeit(ForfeitReason::Timeout, detail))
            }
            outcome => outcome,
        }
    }

    /// Sends the queued lines without waiting, unless a question is among them.
    fn send_results(&mut self) {
        if let Some(link) = self.link.as_mut().filter(|_| self.asked.is_empty()) {
            link.hand_over(&mut self.unsent);
            link.send_some();
        }
    }

    /// Fires the shot that `slot` has answered with, and tells it the results of a volley that this ends.
    #[inline]
    fn fire(&mut self, slot: usize, game: &mut Game) -> Result<(), Fault> {
        let conversation = &mut self.conversations[slot];
        let cell = protocol::parse_cell(&conversation.answer)?;
        let outcome = game.fire(cell).map_err(Fault::illegal_shot)?;
        conversation.accept(Line::Fired(cell));
        match outcome {
            Outcome::Pending => {}
            _ if self.rules.has_salvo() => {
                game.results().for_each(|(cell, outcome)| self.tell(slot, Message::Result { cell, outcome }));
            }
            _ => self.tell(slot, Message::Result { cell, outcome }),
        }
        Ok(())
    }

    /// Deals with the `fault` of the answer in `slot`: asks `question` again if the retries allow, and else fails.
    #[cold]
    fn reject(&mut self, slot: usize, question: Message, fault: Fault) -> Result<(), Fault> {
        let conversation = &mut self.conversations[slot];
        conversation.record(Line::Received(conversation.answer.clone()));
        conversation.stage = Stage::NotAsked;
        let may_retry = conversation.retries < self.launcher.program.retries;
        match fault {
            Fault::Forfeit(forfeit) if forfeit.reason.is_illegal_move() && may_retry => {
                conversation.retries += 1;
                self.costs.illegal += 1;
                self.tell(slot, Message::Illegal { reason: forfeit.summary().into() });
                self.ask(slot, question);
                Ok(())
            }
            Fault::Forfeit(forfeit) if !forfeit.reason.is_failure() => Err(Fault::Forfeit(forfeit)),
            fault => Err(self.fail(slot, fault)),
        }
    }

    /// Ends the match of `slot` after `fault`, and adds the evidence if it is a forfeit. The process is killed, unless
    /// it has slots and has only made an illegal move.
    #[cold]
    fn fail(&mut self, slot: usize, mut fault: Fault) -> Fault {
        let mut keeps_process = false;
        if let (Some(link), Fault::Forfeit(Forfeit { reason, detail, advice })) = (&mut self.link, &mut fault) {
            let has_slots = link.ready.slots.is_some();
            *advice = protocol::advice(*reason, self.conversations[slot].last_answer(), has_slots, &self.rules);
            keeps_process = has_slots && !reason.ends_all_slots();
            if *reason == ForfeitReason::Timeout && link.process.output.has_text() {
                *detail += UNFINISHED_LINE;
            }
            link.process.note(&format!("forfeit ({}): {detail}", reason.name()));
            *detail += &format!("\n{}", self.conversations[slot].transcript());
            // The standard error of a process that plays on is mostly about other games.
            if !keeps_process {
                *detail += &self.launcher.last_words(&mut link.process);
            }
        }

        self.conversations[slot].is_in_match = false;
        if !keeps_process {
            self.link = None;
            self.forget_games();
        }
        fault
    }

    fn forget_games(&mut self) {
        self.unsent.clear();
        self.asked.clear();
        for conversation in &mut self.conversations {
            conversation.is_in_match = false;
            conversation.stage = Stage::NotAsked;
        }
    }

    /// The legal layout that `slot` answers with.
    fn layout(&mut self, slot: usize) -> Result<Layout, Fault> {
        if self.conversations[slot].stage == Stage::NotAsked {
            self.ask(slot, Message::Place);
        }
        loop {
            if self.conversations[slot].stage == Stage::Asked {
                self.round().map_err(|fault| self.fail(slot, fault))?;
            }
            let conversation = &mut self.conversations[slot];
            match protocol::parse_layout(&conversation.answer, &self.rules) {
                Ok(layout) => {
                    conversation.accept(Line::Received(conversation.answer.clone()));
                    return Ok(layout);
                }
                Err(fault) => self.reject(slot, Message::Place, fault)?,
            }
        }
    }
}

impl Agent for Bot {
    fn max_slots(&mut self) -> Result<Option<usize>, Fault> {
        let offered = self.start(MAX_ATTEMPTS)?;
        Ok(Some(
            offered.map_or(1, |slots| slots.min(self.launcher.options.slot_limits.of(&self.launcher.program.name))),
        ))
    }

    fn limit_slots(&mut self, slots: usize, reason: &str) {
        if self.ready.slots > Some(1) {
            self.launcher.options.slot_limits.lower(&self.launcher.program.name, slots, reason);
        }
    }

    fn doubt_slots(&mut self, reason: &str) {
        if !self.ready.is_unchecked {
            self.limit_slots(1, reason);
        }
    }

    fn abandon_games(&mut self, is_to_blame: bool) {
        self.forget_games();
        if self.launcher.program.entry.is_some() {
            // An entry could crash on purpose whenever its games go badly, to have them played again.
            if is_to_blame {
                self.limit_slots(1, "it failed with several games in flight, and an entry may do that only once");
            }
            // It could also remember the layouts that it is about to meet again.
            self.link = None;
        }
    }

    fn take_costs(&mut self) -> Costs {
        std::mem::take(&mut self.costs)
    }

    /// A bot is told of each incoming shot, even if it only defends.
    fn takes_turns(&self) -> bool {
        true
    }

    fn begin_match(&mut self, slot: usize) {
        self.conversations.resize_with(self.conversations.len().max(slot + 1), Conversation::default);
        self.conversations[slot].is_in_match = false;
    }

    fn begin_game(&mut self, slot: usize, _: u64, random: &Random) {
        let conversation = &mut self.conversations[slot];
        if conversation.games_without_question > MAX_GAMES_WITHOUT_QUESTION {
            let prefix = format!("{slot} ");
            self.unsent = self.unsent.split_inclusive('\n').filter(|line| !line.starts_with(&prefix)).collect();
            *conversation = Conversation::default();
        }
        if !std::mem::replace(&mut conversation.is_in_match, true) {
            self.tell(slot, Message::Match);
        }

        self.conversations[slot].begin_game();
        self.tell(slot, Message::Game { seed: super::game_seed(random) });
    }

    fn expect_to_place(&mut self, slot: usize) {
        self.ask(slot, Message::Place);
    }

    fn place(&mut self, slot: usize, _: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        *layout = self.layout(slot).map_err(|mut fault| {
            if let (Fault::Forfeit(forfeit), Some(advice)) = (&mut fault, self.launcher.advice_on_placing()) {
                forfeit.detail += &format!("\n{advice}");
            }
            fault
        })?;
        Ok(Placement::Preferred)
    }

    fn shoot(&mut self, ShotRequest { slots, games, faults, .. }: ShotRequest) {
        for &slot in slots {
            let view = games[slot].view();
            if self.rules.has_salvo() && view.pending().is_empty() {
                self.tell(slot, Message::Volley { shots: view.volley_left() });
            }
            self.ask(slot, Message::Shoot);
        }
        // Illegal shots are asked for again in rounds of their own.
        while !self.asked.is_empty() {
            let asked = self.asked.clone();
            if let Err(fault) = self.round() {
                return faults.push((asked[0], self.fail(asked[0], fault)));
            }
            let piece = (asked.len() / PIECES).max(MIN_RESULTS_IN_PIECE);
            for (index, slot) in asked.into_iter().enumerate() {
                if index % piece == piece - 1 {
                    self.send_results();
                }
                if let Err(fault) = self.fire(slot, &mut games[slot])
                    && let Err(fault) = self.reject(slot, Message::Shoot, fault)
                {
                    faults.push((slot, fault));
                    if self.link.is_none() {
                        return;
                    }
                }
            }
        }
    }

    fn observe_incoming(&mut self, slot: usize, cell: CellIndex) {
        self.tell(slot, Message::Incoming(self.rules.board.cell(cell)));
    }

    fn end_solo_game(&mut self, slot: usize) {
        self.tell(slot, Message::SoloGameOver);
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.tell(slot, Message::Over { won: result.won });
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        // After a halt the process is killed at once, since a second Ctrl-C would leave it running.
        if self.launcher.halt.is_requested() {
            return;
        }
        if !self.asked.is_empty() {
            self.forget_games();
        }
        if let Some(link) = self.take_link() {
            self.launcher.release(link);
        }
    }
}
