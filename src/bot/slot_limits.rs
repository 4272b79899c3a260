//! The bots that may use fewer slots than they offer, since they went wrong with more.

use std::collections::HashMap;
use std::fmt;
use std::sync::Mutex;

use crate::sync::lock;

pub(crate) struct SlotLimits {
    /// The most slots, by the name of the bot.
    limits: Mutex<HashMap<String, usize>>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
}

impl SlotLimits {
    pub fn new(warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { limits: Mutex::default(), warn: Box::new(warn) }
    }

    pub(super) fn of(&self, bot: &str) -> usize {
        lock(&self.limits).get(bot).copied().unwrap_or(usize::MAX)
    }

    /// Holds `bot` to this many `slots` from now on. The user is told the `reason`, the first time only.
    pub(super) fn lower(&self, bot: &str, slots: usize, reason: &str) {
        let mut limits = lock(&self.limits);
        let earlier = limits.get(bot).copied();
        limits.insert(bot.into(), slots.min(earlier.unwrap_or(slots)));
        if earlier.is_none() {
            let fewer = if slots == 1 { "only one slot" } else { "fewer slots" };
            (self.warn)(&format!(
                "the bot `{bot}` gets {fewer} from now on, which is slower: {reason}; `seatrial bot check` tests its slots"
            ));
        }
    }
}

impl Default for SlotLimits {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl fmt::Debug for SlotLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlotLimits").field("limits", &self.limits).finish_non_exhaustive()
    }
}
