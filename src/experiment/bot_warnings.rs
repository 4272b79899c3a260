//! Warnings about the outside bots of an experiment, and about its house rules.

use super::{Experiment, typography};
use crate::game::{Mode, Rule};

impl Experiment {
    pub(crate) fn house_rule_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.retries > 0 && !self.has_outside_bot() {
            warnings.push("`retries` has no effect here, since only an outside bot is asked again".into());
        }
        if self.mode == Mode::Solo && self.rule_blocks.iter().any(|block| block.sets(Rule::Turns)) {
            warnings.push("`turns` has no effect here, since only one side fires in a solo game".into());
        }
        warnings
    }

    pub(super) fn bot_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();

        // Nobody typed the commands of a folder's bots.
        for bot in self.bots.iter().filter(|bot| bot.entry.is_none()) {
            let name = &bot.name;
            if !self.specs().any(|spec| spec.entry.is_bot && spec.entry.name == *name) {
                warnings.push(format!("the bot `{name}` does not play: name it as an attack or a defence"));
            }
            warnings.extend(bot.shell_syntax_warning());
            if let Some(character) = typography::find(&bot.command.join(" ")) {
                warnings
                    .push(format!("the command of the bot `{name}` contains {character}, which is passed on as is"));
            }
        }
        warnings
    }
}
