//! Everything that the games of a row depend on. Resuming, merging, replaying and `diff` all compare this.

use std::fmt::{Debug, Display};

use itertools::Itertools;

use super::Manifest;
use crate::experiment::Variant;
use crate::game::{Role, Side};
use crate::words::{in_bytes, with_commas};

/// The kind of one thing that games depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Rules,
    /// The strategies and their parameters, as the user typed them.
    Labels,
    Default,
    Revision,
    InputFile,
    /// The command or a file of an outside bot, or how it plays its check.
    Bot,
    Limit,
    Retries,
    Seed,
    /// See [`Seats`](crate::experiment::Seats).
    Seats,
    GamesPerMatch,
    /// Whether games or whole matches go into batches.
    BatchUnit,
    Adjust,
}

/// One difference between two rows.
pub(crate) struct Change {
    pub condition: Condition,
    /// The side that it is about. None if it is about the whole row.
    pub side: Option<Side>,
    /// Such as `the seed changed from 1 to 2`.
    pub clause: String,
}

#[derive(Clone, Default)]
pub(crate) struct RowIdentity(Vec<Fact>);

type Place = (Side, Role);

#[derive(Clone)]
struct Fact {
    condition: Condition,
    /// The strategy that it is about, by its place in the row, since two may have one name.
    strategy: Option<Place>,
    subject: String,
    value: String,
}

impl RowIdentity {
    fn add(&mut self, condition: Condition, strategy: Option<Place>, subject: impl Into<String>, value: impl Display) {
        self.0.push(Fact { condition, strategy, subject: subject.into(), value: value.to_string() });
    }

    /// The same row with its two sides swapped.
    pub fn mirrored(mut self) -> Self {
        for (side, _) in self.0.iter_mut().filter_map(|fact| fact.strategy.as_mut()) {
            *side = side.other();
        }
        self
    }

    /// What only one of the two rows knows, such as a parameter that a later release added, is no change.
    pub fn changes_from(&self, old: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for Fact { condition, strategy, subject, value } in &self.0 {
            // The labels are named after their row, whose number may have changed.
            let is_same_subject = |old: &Fact| old.subject == *subject || *condition == Condition::Labels;
            let before = old
                .0
                .iter()
                .find(|old| (old.condition, old.strategy) == (*condition, *strategy) && is_same_subject(old));
            if let Some(before) = before.filter(|before| before.value != *value) {
                let clause = match condition {
                    Condition::InputFile | Condition::Bot | Condition::Seats => format!("{subject} changed"),
                    _ => format!("{subject} changed from {} to {value}", before.value),
                };
                changes.push(Change { condition: *condition, side: strategy.map(|(side, _)| side), clause });
            }
        }
        // A bot that has both roles is on its side twice.
        changes.into_iter().unique_by(|change| (change.side, change.clause.clone())).collect()
    }
}

impl Manifest {
    /// A function that gives the identity of a row.
    pub fn identities(&self) -> impl Fn(usize) -> RowIdentity {
        let design = &self.experiment;
        let mut shared = RowIdentity::default();
        shared.add(Condition::Seed, None, "the seed", design.seed.0);
        shared.add(Condition::GamesPerMatch, None, "the games per match", design.size.games_per_unit());
        shared.add(Condition::Adjust, None, "`adjust`", design.adjust);
        let unit = if design.batches_by_match() { "by match (a player learns)" } else { "by game" };
        shared.add(Condition::BatchUnit, None, "the pairing of all rows", unit);

        move |row| {
            let mut identity = shared.clone();
            let [player, opponent] = design.labels(row);
            let labels = format!("`{player}` against `{opponent}`");
            let seats = match design.past_seats(row) {
                Some(seats) if seats.seed == design.seed => "shared".into(),
                Some(_) => format!("{labels} after {} redraws", design.redraws_of(row)),
                None => "mixed".into(),
            };
            identity.add(
                Condition::Seats,
                None,
                "a pair's random numbers, which in a tournament go by its labels and are new after a mend,",
                seats,
            );
            identity.add(Condition::Labels, None, format!("row {}", with_commas(row + 1)), &labels);
            identity.add(Condition::Rules, None, "the rules", design.rules_of(row));
            for side in Side::BOTH {
                let roles = side.roles(design.mode());
                for (&role, variant) in roles.iter().zip(design.variants_on(row, side)) {
                    self.add_variant(&mut identity, Some((side, role)), variant);
                }
                if let Some(digest) = design.side_has_bot(row, side).then(|| self.bot_digest(row, side)).flatten() {
                    let subject = format!("the way that `{}` plays", design.name(row, side));
                    identity.add(Condition::Bot, Some((side, roles[0])), subject, digest);
                }
            }
            identity
        }
    }

    fn add_variant(&self, identity: &mut RowIdentity, place: Option<Place>, variant: &Variant) {
        let (design, name) = (&self.experiment, &variant.strategy);
        identity.add(Condition::Revision, place, format!("the revision of {name}"), variant.revision);
        for (key, value) in &variant.defaults {
            identity.add(Condition::Default, place, format!("the default `{key}` of {name}"), value);
        }
        for (path, checksum) in variant.set.values().filter_map(|value| design.inputs.get_key_value(value)) {
            identity.add(Condition::InputFile, place, format!("the file {path}"), checksum);
        }

        let Some(command) = design.bots.get(name).filter(|_| variant.outside) else { return };
        identity.add(Condition::Bot, place, format!("the command of the bot `{name}`"), debugged(command));
        for (path, checksum) in self.bot_files.get(name).into_iter().flatten() {
            identity.add(Condition::Bot, place, format!("the file {path} of the bot `{name}`"), checksum);
        }
        identity.add(Condition::Retries, place, "`retries`", design.retries);
        if let Some(limits) = self.limits {
            let game_timeout = limits.game_timeout.map_or("none".into(), debugged);
            identity.add(Condition::Limit, place, "--move-timeout", debugged(limits.move_timeout));
            identity.add(Condition::Limit, place, "--game-timeout", game_timeout);
            if design.entries.contains_key(name) {
                let memory = limits.sandbox.map(|sandbox| format!("--memory-limit {}", in_bytes(sandbox.memory)));
                identity.add(Condition::Limit, place, "the sandbox", memory.as_deref().unwrap_or("--no-sandbox"));
            }
        }
    }

    /// How this run differs from `old`, row by row and in what its report shows, as clauses for a message. Their sizes
    /// are not compared, and no row after the first with other labels or rules.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        let (identity, old_identity) = (self.identities(), old.identities());
        for row in 0..self.experiment.rows.len().min(old.experiment.rows.len()) {
            let found = identity(row).changes_from(&old_identity(row));
            let is_other_row =
                found.iter().any(|change| matches!(change.condition, Condition::Labels | Condition::Rules));
            changes.extend(found.into_iter().map(|change| change.clause));
            if is_other_row {
                break;
            }
        }

        let [before, after] = [old, self].map(|Manifest { experiment: design, .. }| {
            [
                ("the kind of experiment", design.mode().name().to_owned()),
                ("the title", debugged(&design.title)),
                ("`record`", design.record.to_string()),
                ("the number of rows", with_commas(design.rows.len())),
            ]
        });
        for ((subject, before), (_, after)) in before.into_iter().zip(after) {
            if before != after {
                changes.push(format!("{subject} changed from {before} to {after}"));
            }
        }

        let [before, after] = [old, self].map(|run| (&run.experiment.swept, run.experiment.is_tournament));
        if changes.is_empty() && before != after {
            changes.push("the sweeps or the pairing of the players changed".into());
        }
        changes.into_iter().unique().collect()
    }
}

fn debugged(value: impl Debug) -> String {
    format!("{value:?}")
}
