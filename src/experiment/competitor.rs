//! Who is checked before play, and who is disqualified: one side of a row, wherever it appears under the same rules.

use std::sync::Arc;

use itertools::Itertools;

use super::{Design, PlayerVariants, PreparedRow, RowBuilder, Variant};
use crate::error::Result;
use crate::game::{Role, Side};
use crate::input::Inputs;
use crate::random::{Purpose, Seed};
use crate::strategy::Catalogue;

/// One side of a row, under that row's rules.
///
/// A bot may fail with one value of a parameter, or under one set of rules, and still play with the others.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Competitor {
    /// An index into [`Design::rules`].
    rules: usize,
    /// Each of its roles, with the index of the variant that plays it.
    strategies: Vec<(Role, usize)>,
}

impl Design {
    pub fn competitor(&self, row: usize, side: Side) -> Competitor {
        let lineup = self.rows[row].lineup_with(side);
        let strategies = side.roles(self.mode()).iter().map(|&role| (role, lineup.index(role))).collect();
        Competitor { rules: self.rows[row].rules, strategies }
    }

    /// Names a competitor in a way that holds across runs, such as `attack mine under 10x10, fleet 5,4,3,3,2`.
    pub fn competitor_key(&self, row: usize, side: Side) -> String {
        let role = if self.is_match() { Side::Player } else { side }.name(self.mode());
        format!("{role} {} under {}", self.label(row, side), self.rules_of(row))
    }

    /// Each competitor with a bot, as the first row and side that it has.
    pub fn bot_competitors(&self) -> impl Iterator<Item = (usize, Side)> {
        let sides = self.sides().filter(|&(row, side)| self.side_has_bot(row, side));
        sides.unique_by(|&(row, side)| self.competitor(row, side))
    }
}

/// Makes the rows on which competitors are checked. Their other side is built in, so only the competitor can fail.
pub(crate) struct CheckRows {
    builder: RowBuilder,
    attack: Variant,
    defence: Variant,
}

impl CheckRows {
    /// Their seed is not the run's, so that any two runs can compare how a bot played them.
    pub fn new() -> Result<Self> {
        // An experiment's own catalogue may hide these two. Unlike `uniform`, `sequential` places any fleet that fits.
        let catalogue = Catalogue::default();
        Ok(Self {
            builder: RowBuilder::new(&catalogue, Seed(0).derive(Purpose::Checking, 0), Inputs::default()),
            attack: Variant::new(catalogue.find(Role::Attack, "random")?, [].into()),
            defence: Variant::new(catalogue.find(Role::Defence, "sequential")?, [].into()),
        })
    }

    /// A row for this `side` of `row`: of solo games, or of matches that are just long enough to learn in.
    pub fn for_side(&mut self, row: &PreparedRow, side: Side) -> Result<PreparedRow> {
        let built_in = PlayerVariants { attack: &self.attack, defence: &self.defence };
        let mut check = self.builder.solo_row(&row.rules, built_in)?;
        match side.roles(row.mode()) {
            [Role::Attack] => check.player.attack = Arc::clone(&row.player.attack),
            [Role::Defence] => check.player.defence = Arc::clone(&row.player.defence),
            _ => {
                check.opponent = Some(std::mem::replace(&mut check.player, row.player_with(side).clone()));
                check.games_per_unit = 2;
            }
        }
        Ok(check)
    }
}
