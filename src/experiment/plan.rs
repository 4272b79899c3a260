//! Rows that are ready to play.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::{Design, Lineup, Variant};
use crate::error::{Error, Place, Result};
use crate::game::Rules;
use crate::input::{InputFile, Inputs};
use crate::random::Seed;
use crate::strategy::outside::Program;
use crate::strategy::{Catalogue, Maker, Preparation, Prepared, Role};

/// A checked experiment. Nothing in it can fail for a reason that the user's text shows.
pub(crate) struct Plan {
    pub design: Design,
    pub fixtures: Vec<Fixture>,
    pub inputs: BTreeMap<String, InputFile>,
    pub warnings: Vec<String>,
}

/// One row, ready to play.
#[derive(Clone)]
pub(crate) struct Fixture {
    pub rules: Rules,
    pub seed: Seed,
    /// In a solo game, the attack and the defence that it shoots at.
    pub player: Team,
    pub opponent: Option<Team>,
    pub games_per_unit: u64,
    /// How many games, from the first, are kept shot by shot.
    pub record: u64,
    pub batches_by_match: bool,
}

#[derive(Clone)]
pub(crate) struct Team {
    pub attack: Arc<Prepared>,
    pub defence: Arc<Prepared>,
}

impl Fixture {
    pub fn solo(rules: &Rules, seed: Seed, player: Team) -> Self {
        Self {
            rules: rules.clone(),
            seed,
            player,
            opponent: None,
            games_per_unit: 1,
            record: 0,
            batches_by_match: false,
        }
    }

    fn strategies(&self) -> impl Iterator<Item = &Arc<Prepared>> {
        [&self.player].into_iter().chain(&self.opponent).flat_map(|team| [&team.attack, &team.defence])
    }

    pub fn remembers(&self) -> bool {
        self.opponent.is_some() && self.strategies().any(|strategy| strategy.remembers)
    }

    pub fn has_outside_bot(&self) -> bool {
        self.strategies().any(|strategy| matches!(strategy.maker, Maker::Outside(_)))
    }
}

/// Makes `variant` ready to play under the rules that `preparation` holds.
pub(crate) fn prepare(
    catalogue: &Catalogue,
    role: Role,
    variant: &Variant,
    preparation: &mut Preparation,
) -> Result<Arc<Prepared>> {
    let entry = catalogue.find(role, &variant.strategy)?;
    preparation.some_layout()?;
    entry.prepare(&entry.settings(&variant.set), preparation).map(Arc::new)
}

impl Plan {
    /// The plan of a stored run, with the files that it read. Its bots run in `folder`.
    pub fn restore(design: Design, catalogue: &Catalogue, inputs: Inputs, folder: &Path) -> Result<Self> {
        let mut catalogue = catalogue.clone();
        for (name, command) in &design.bots {
            catalogue.add_bot(&Program::new(name, command.clone(), folder.into())?)?;
        }
        Self::prepare(design, &catalogue, Preparation::new(inputs), [&[], &[]])
    }

    pub(super) fn prepare(
        mut design: Design,
        catalogue: &Catalogue,
        mut preparation: Preparation,
        places: [&[Place]; 2],
    ) -> Result<Self> {
        let mut ready = HashMap::new();
        let mut fixtures = Vec::with_capacity(design.rows.len());
        for row in &design.rows {
            preparation.rules = design.rules[row.rules].clone();
            let mut strategy = |lineup: Lineup, role: Role, position: usize| -> Result<Arc<Prepared>> {
                let point = |error: Error| {
                    places[role as usize].get(position).iter().fold(error, |error, place| error.at(place))
                };
                Ok(Arc::clone(match ready.entry((row.rules, role, position)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(slot) => slot.insert(
                        prepare(catalogue, role, design.variant(lineup, role), &mut preparation).map_err(point)?,
                    ),
                }))
            };
            let mut team = |lineup: Lineup| -> Result<Team> {
                Ok(Team {
                    attack: strategy(lineup, Role::Attack, lineup.attack)?,
                    defence: strategy(lineup, Role::Defence, lineup.defence)?,
                })
            };
            let solo = Fixture::solo(&design.rules[row.rules], design.seed, team(row.player)?);
            let (games_per_unit, record) = (design.size.games_per_unit(), design.record.games());
            fixtures.push(Fixture { opponent: row.opponent.map(team).transpose()?, games_per_unit, record, ..solo });
        }
        design.rows.iter_mut().zip(&fixtures).for_each(|(row, fixture)| row.remembers = fixture.remembers());
        let batches_by_match = design.batches_by_match();
        fixtures.iter_mut().for_each(|fixture| fixture.batches_by_match = batches_by_match);
        let inputs = preparation.inputs.into_files();
        design.inputs = inputs.iter().map(|(path, file)| (path.clone(), crc32fast::hash(&file.bytes))).collect();
        Ok(Self { design, fixtures, inputs, warnings: preparation.warnings })
    }
}
