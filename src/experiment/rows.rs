//! Rows that are ready to play, and the one builder that makes them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Variant, typography};
use crate::agent::Pace;
use crate::error::{Error, Location, Result};
use crate::game::{Layout, Mode, Role, Rules, Side};
use crate::input::Inputs;
use crate::luck::{Odds, Pilot};
use crate::random::Seed;
use crate::strategy::{Catalogue, Interpreter, Preparation, PreparedStrategy, StrategyFactory};

/// One row, ready to play.
#[derive(Clone)]
pub(crate) struct PreparedRow {
    pub rules: Rules,
    pub seed: Seed,
    /// See [`Seats::first`](super::Seats::first).
    pub first_seat: Side,
    /// Whether other rows may have the same random numbers.
    pub shares_layouts: bool,
    /// In a solo game, the attack and the defence that it shoots at.
    pub player: PreparedPlayer,
    /// `None` in a solo row.
    pub opponent: Option<PreparedPlayer>,
    /// A unit of work is a solo game or a whole match.
    pub games_per_unit: u64,
    /// Whether a batch holds whole matches, as it must when a game may depend on the earlier games of its match.
    pub batches_by_match: bool,
    /// How many games, from the first, are recorded shot by shot.
    pub recorded_games: u64,
    /// What the luck of its games is measured with. None if it is not measured.
    pub pilot: Option<Arc<Pilot>>,
    pub pace: Arc<Pace>,
}

#[derive(Clone)]
pub(crate) struct PreparedPlayer {
    pub attack: Arc<PreparedStrategy>,
    pub defence: Arc<PreparedStrategy>,
}

impl PreparedRow {
    pub fn mode(&self) -> Mode {
        if self.opponent.is_some() { Mode::Match } else { Mode::Solo }
    }

    /// The player that has the strategies of `side`. In a solo row, both sides are in one.
    pub fn player_with(&self, side: Side) -> &PreparedPlayer {
        self.opponent.as_ref().filter(|_| side == Side::Opponent).unwrap_or(&self.player)
    }

    /// How many consecutive games go into the same batch.
    pub fn games_per_batch_unit(&self) -> u64 {
        if self.batches_by_match { self.games_per_unit } else { 1 }
    }

    /// Whether a game may depend on the earlier games of its match.
    pub fn remembers(&self) -> bool {
        self.opponent.is_some() && self.strategies().any(|strategy| strategy.remembers)
    }

    pub fn has_outside_bot(&self) -> bool {
        self.strategies().any(|strategy| matches!(strategy.factory, StrategyFactory::Outside(_)))
    }

    /// Whether an outside or an embedded bot plays on this `side`.
    pub fn side_has_bot(&self, side: Side) -> bool {
        self.factories_on(side)
            .any(|factory| matches!(factory, StrategyFactory::Outside(_) | StrategyFactory::Embedded(_)))
    }

    /// The slots of an embedded bot that shoots in several games at once. The row must then have fixed groups.
    pub fn fixed_slots(&self) -> Option<usize> {
        let attacks = [&self.player].into_iter().chain(&self.opponent).map(|player| &player.attack.factory);
        attacks.filter_map(|attack| Some(attack.embedded()?.original.max_games())).max().filter(|&slots| slots > 1)
    }

    pub fn interpreter(&self) -> Interpreter {
        Interpreter(self.strategies().find_map(|strategy| strategy.factory.embedded()).cloned())
    }

    /// Whether all that plays on this `side` comes with seatrial.
    pub fn is_built_in(&self, side: Side) -> bool {
        self.factories_on(side).all(|factory| matches!(factory, StrategyFactory::Builtin(_)))
    }

    fn factories_on(&self, side: Side) -> impl Iterator<Item = &StrategyFactory> {
        let PreparedPlayer { attack, defence } = self.player_with(side);
        side.roles(self.mode())
            .iter()
            .map(|&role| if role == Role::Attack { &attack.factory } else { &defence.factory })
    }

    /// The odds that the luck of its games can be measured with. None if it cannot be.
    pub fn odds(&self) -> Option<Odds> {
        if self.opponent.is_some() { None } else { self.player.defence.factory.odds() }
    }

    /// This solo row, with a defence that picks one of `layouts` for each game.
    pub fn against_layouts(&self, layouts: &[Layout]) -> Self {
        let mut row = Self { pilot: None, ..self.clone() };
        row.player.defence = Arc::new(PreparedStrategy::fixed(layouts));
        row
    }

    fn strategies(&self) -> impl Iterator<Item = &Arc<PreparedStrategy>> {
        let players = [&self.player].into_iter().chain(&self.opponent);
        players.flat_map(|player| [&player.attack, &player.defence])
    }
}

/// An attack and a defence, with every parameter fixed.
#[derive(Clone, Copy)]
pub(crate) struct PlayerVariants<'a> {
    pub attack: &'a Variant,
    pub defence: &'a Variant,
}

/// Makes the rows of runs, searches and replays. Each variant is prepared once for each set of rules.
pub(crate) struct RowBuilder {
    catalogue: Catalogue,
    seed: Seed,
    /// Holds the files that strategies have read, and their warnings.
    pub preparation: Preparation,
    /// The strategies that have been prepared, by their rules, role and label.
    prepared: HashMap<(Rules, Role, String), Arc<PreparedStrategy>>,
    /// Where the user wrote each variant, by its role and label. An error in preparing it points there.
    pub(super) locations: HashMap<(Role, String), Location>,
}

impl RowBuilder {
    pub fn new(catalogue: &Catalogue, seed: Seed, inputs: Inputs) -> Self {
        Self {
            catalogue: catalogue.clone(),
            seed,
            preparation: Preparation::new(inputs),
            prepared: HashMap::new(),
            locations: HashMap::new(),
        }
    }

    /// Checks that the fleet of `rules` has a legal layout on its board, and makes them the rules of the preparation.
    pub(super) fn check_fleet_fits(&mut self, rules: &Rules) -> Result<()> {
        self.preparation.rules = rules.clone();
        self.preparation.some_layout()?;
        Ok(())
    }

    /// A row in which the attack of `player` shoots at its defence. It records no games, and measures no luck.
    pub fn solo_row(&mut self, rules: &Rules, player: PlayerVariants) -> Result<PreparedRow> {
        Ok(PreparedRow {
            rules: rules.clone(),
            seed: self.seed,
            first_seat: Side::Player,
            shares_layouts: true,
            player: self.player(rules, player)?,
            opponent: None,
            games_per_unit: 1,
            batches_by_match: true,
            recorded_games: 0,
            pilot: None,
            pace: Arc::default(),
        })
    }

    /// A row of matches. It records no games, and its batches are made of whole matches.
    pub fn match_row(
        &mut self,
        rules: &Rules,
        player: PlayerVariants,
        opponent: PlayerVariants,
        games_per_match: u64,
    ) -> Result<PreparedRow> {
        let row = self.solo_row(rules, player)?;
        Ok(PreparedRow { opponent: Some(self.player(rules, opponent)?), games_per_unit: games_per_match, ..row })
    }

    fn player(&mut self, rules: &Rules, player: PlayerVariants) -> Result<PreparedPlayer> {
        let attack = self.strategy(rules, Role::Attack, player.attack)?;
        let defence = self.strategy(rules, Role::Defence, player.defence)?;
        Ok(PreparedPlayer { attack, defence })
    }

    pub fn strategy(&mut self, rules: &Rules, role: Role, variant: &Variant) -> Result<Arc<PreparedStrategy>> {
        let key = (rules.clone(), role, variant.to_string());
        if let Some(known) = self.prepared.get(&key) {
            return Ok(Arc::clone(known));
        }

        let strategy = self.prepare(rules, role, variant).map_err(|error| self.locate_error(error, role, variant))?;
        let strategy = Arc::new(strategy);
        self.prepared.insert(key, Arc::clone(&strategy));
        Ok(strategy)
    }

    fn prepare(&mut self, rules: &Rules, role: Role, variant: &Variant) -> Result<PreparedStrategy> {
        // Strategies may assume that the fleet fits.
        self.check_fleet_fits(rules)?;

        let entry = self.catalogue.find(role, &variant.strategy)?;
        entry.prepare(&entry.settings(&variant.set), &mut self.preparation)
    }

    /// Points `error` at the place where the user wrote `variant`.
    fn locate_error(&self, error: Error, role: Role, variant: &Variant) -> Error {
        let label = variant.to_string();

        // The error may point into a layout or grid file.
        let error = typography::explain(error);

        // A path is the one kind of value that can still contain a lookalike character here.
        let error = typography::explain_in(error, &label);
        match self.locations.get(&(role, label)) {
            Some(location) => error.at(location),
            None => error,
        }
    }
}
