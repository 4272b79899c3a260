//! Warnings about the outside bots of an experiment, and about its house rules.

use std::collections::BTreeSet;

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
        let is_found = |name: &String| self.bot_folders.iter().any(|folder| folder.names.contains(name));
        for bot in self.bots.iter().filter(|bot| !is_found(&bot.name)) {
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

        for name in self.bots_named_alone() {
            warnings.push(format!(
                "the bot `{name}` is named alone, so `uniform` places its ships; \
                 write {name}@{name} for its own placing, or {name}@uniform if this is meant"
            ));
        }
        warnings
    }

    /// The bots that attack in a match, and were given no defence.
    fn bots_named_alone(&self) -> BTreeSet<&str> {
        let players = self.players.iter().chain(&self.opponents);
        let mut attacks: Vec<_> =
            players.filter(|player| player.has_default_defence).map(|player| &player.attack).collect();
        if self.mode == Mode::Match && self.defences.is_empty() {
            attacks.extend(&self.attacks);
        }
        attacks.into_iter().filter(|attack| attack.entry.is_bot).map(|attack| attack.entry.name.as_str()).collect()
    }
}
