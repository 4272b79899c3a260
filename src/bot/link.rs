//! A process that has answered `ready`, and the rounds of questions that it is asked.

use std::time::Duration;

use itertools::Itertools;

use super::conversation::{Conversation, Stage};
use super::deadline::Deadline;
use super::process::Process;
use super::protocol::{self, GO, MAX_QUOTED_ANSWER, QUIT, Ready, printable};
use crate::agent::{Fault, ForfeitReason};
use crate::halt::Halt;

/// How long to spin before blocking, since a fast bot answers sooner than a thread wakes.
const SPIN_TIME: Duration = Duration::from_micros(50);
const SPIN_TIME_FOR_MANY: Duration = Duration::from_micros(500);
/// How many slots a message names.
const MAX_NAMED_SLOTS: usize = 3;

pub(super) struct Link {
    pub process: Process,
    pub ready: Ready,
    /// The text that it has yet to be sent.
    pub unsent: Vec<u8>,
}

impl Link {
    /// Takes `lines` to be sent. Each starts with a slot's number, which is dropped unless the process has slots.
    pub fn hand_over(&mut self, lines: &mut String) {
        match self.ready.slots {
            Some(_) => self.queue(lines),
            None => {
                lines.split_inclusive('\n').flat_map(|line| line.split_once(' ')).for_each(|(_, rest)| self.queue(rest))
            }
        }
        lines.clear();
    }

    pub fn queue(&mut self, lines: &str) {
        self.unsent.extend_from_slice(lines.as_bytes());
    }

    /// Sends as much as the pipe takes at once.
    pub fn send_some(&mut self) {
        let sent = self.unsent.len() - self.process.write(&self.unsent).len();
        self.unsent.drain(..sent);
    }

    /// Sends the rest, and gives each of the `asked` slots its answer.
    pub fn round(
        &mut self,
        asked: &[usize],
        conversations: &mut [Conversation],
        deadline: &mut Deadline,
        halt: &Halt,
    ) -> Result<(), Fault> {
        let has_slots = self.ready.slots.is_some();
        self.process.spin_time = if asked.len() > 1 { SPIN_TIME_FOR_MANY } else { SPIN_TIME };
        if has_slots {
            self.queue(GO);
        }

        let mut awaited = asked.len();
        let mut take = |line: Result<&str, Fault>| {
            let line = line?;
            let (slot, answer) = if has_slots { protocol::split_slot(line)? } else { (asked[0], line) };
            match conversations.get_mut(slot) {
                Some(conversation) if conversation.stage == Stage::Asked => {
                    conversation.stage = Stage::Answered;
                    answer.clone_into(&mut conversation.answer);
                    awaited -= 1;
                    Ok(awaited == 0)
                }
                _ => Err(unwanted_answer(line, slot, asked)),
            }
        };
        let mut outcome = self.process.exchange(&self.unsent, deadline, halt, &mut take);
        self.unsent.clear();

        // A line too many would be taken for an answer of the next round.
        if has_slots
            && outcome.is_ok()
            && let Some(line) = self.process.output.take()
        {
            outcome = take(line).map(drop);
        }
        if let Err(Fault::Forfeit(forfeit)) = &mut outcome
            && forfeit.reason == ForfeitReason::Timeout
            && (1..asked.len()).contains(&awaited)
        {
            let silent = asked.iter().filter(|&&slot| conversations[slot].stage == Stage::Asked);
            let others = if awaited > MAX_NAMED_SLOTS { " and others" } else { "" };
            forfeit.detail += &format!(" in slot {}{others}", silent.take(MAX_NAMED_SLOTS).join(", "));
        }
        outcome
    }

    /// Sends the rest and `quit`, and ends the process. Returns whether it exited without being killed.
    pub fn quit(mut self) -> bool {
        self.queue(QUIT);
        self.process.close_input(&self.unsent)
    }
}

#[cold]
fn unwanted_answer(line: &str, slot: usize, asked: &[usize]) -> Fault {
    let line = printable(line, MAX_QUOTED_ANSWER);
    let what = if asked.contains(&slot) { "a second answer" } else { "an answer to no question" };
    Fault::forfeit(ForfeitReason::Nonsense, format!("`{line}` is {what} in slot {slot}"))
}
