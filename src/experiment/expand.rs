//! Expanding an experiment into a plan, and the checks that need the whole experiment.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::pairing::Pairings;
use super::rule_sweep::RuleBlock;
use super::{Design, Experiment, Factor, Plan, PlayerSpec, Record, Row, RowBuilder, Seating, Size, Spec, Stopping};
use crate::bot::check_retries;
use crate::error::{Error, Result};
use crate::game::{Mode, Rule, Rules, Salvo, Side};
use crate::input::Inputs;
use crate::words::with_commas;

/// A message quotes no count of rows above this, since counts stop at the largest `u128` and may then be wrong.
const MAX_QUOTED_ROWS: u128 = 1 << 100;
/// Limits the memory of the learning curves, which have a counter for each row and each game of a match.
const MAX_CURVE_POINTS: u64 = 100_000_000;
/// By default each row records this many games, unless the run would then record more than
/// [`DEFAULT_RECORDED_PER_RUN`].
const DEFAULT_RECORDED_PER_ROW: u64 = 1_000;
const DEFAULT_RECORDED_PER_RUN: u64 = 100_000;

impl Experiment {
    /// The most rows that an experiment may have.
    pub const MAX_ROWS: u128 = 100_000;

    /// Checks the experiment, expands its sweeps and prepares every row.
    pub(crate) fn plan(&self) -> Result<Plan> {
        self.check_no_search_ranges()?;
        let size = self.size()?;
        let stopping = self.stopping()?;
        let requested_rows = self.count_rows()?;

        let mut builder = self.row_builder()?;
        let rule_sets = self.rule_sets(&mut builder)?;
        let mut pairings = Pairings::of(self)?;
        builder.locations = std::mem::take(&mut pairings.locations);

        let mut warnings = std::mem::take(&mut pairings.warnings);
        let distinct_rows = (rule_sets.len() * pairings.list.len()) as u128;
        if distinct_rows < requested_rows {
            let left_out = requested_rows - distinct_rows;
            let example = pairings.first_duplicate.as_deref().unwrap_or_default();
            warnings.push(format!(
                "{left_out} of the {requested_rows} rows would play identically to an earlier one, \
                 so each is played once{example}"
            ));
        }
        warnings.extend(self.bot_warnings());
        warnings.extend(self.house_rule_warnings());

        let design = self.design(size, stopping, rule_sets, pairings);
        design.check_race()?;
        check_curve_points(&design)?;

        let mut plan = Plan::build(design, builder)?;
        if size.matches == Some(1) && plan.design.batches_by_match() {
            let warning = "a single match gets no interval when a side learns, because its games are not \
                           independent; play 10 or more with --matches";
            warnings.push(warning.into());
        }
        warnings.append(&mut plan.warnings);
        Ok(Plan { warnings, ..plan })
    }

    pub(crate) fn row_builder(&self) -> Result<RowBuilder> {
        let mut builder = RowBuilder::new(&self.catalogue, self.seed, Inputs::new(&self.folder));
        builder.preparation.retries = check_retries(self.retries)?;
        Ok(builder)
    }

    /// Counts the requested rows without building them. It is an error if there are none or too many.
    pub(crate) fn count_rows(&self) -> Result<u128> {
        self.check_no_defence_needs_matches()?;
        let attacks = saturating_sum(self.attacks.iter().map(Spec::count));
        let defences = saturating_sum(self.defences.iter().map(Spec::count)).max(1);
        let listed_players = saturating_sum(self.players.iter().map(PlayerSpec::count));
        let players = attacks.saturating_mul(defences).saturating_add(listed_players);
        let opponents = saturating_sum(self.opponents.iter().map(PlayerSpec::count));

        let pairings = if self.is_tournament() {
            (players.saturating_mul(players.saturating_sub(1)) / 2).max(1)
        } else {
            players.saturating_mul(opponents.max(1))
        };
        let rows = pairings.saturating_mul(saturating_sum(self.rule_blocks.iter().map(RuleBlock::count)));

        if rows > Self::MAX_ROWS
            && let Some(largest) = self.specs().max_by_key(|spec| spec.count())
        {
            let count = if rows > MAX_QUOTED_ROWS { "over 1e30".into() } else { with_commas(rows) };
            return Err(Error::input(format!(
                "the sweep has {count} rows, and the limit is {}",
                with_commas(Self::MAX_ROWS)
            ))
            .help("take larger steps, or let `seatrial tune` search the ranges")
            .at(&largest.location));
        }
        if players == 0 {
            return Err(Error::input("there is nothing to play").help("name an attack"));
        }
        if self.attacks.is_empty()
            && let Some(defence) = self.defences.first()
        {
            return Err(Error::input("this defence has no attack to go with")
                .help("write the player as attack@defence")
                .at(&defence.location));
        }
        Ok(rows)
    }

    /// Every distinct set of rules. It is an error if a fleet or a salvo does not fit its board.
    pub(crate) fn rule_sets(&self, builder: &mut RowBuilder) -> Result<Vec<Rules>> {
        let mut sets = Vec::new();
        let mut seen = HashSet::new();
        for block in &self.rule_blocks {
            for rules in block.combinations()?.into_iter().filter(|rules| seen.insert(rules.clone())) {
                self.check_salvo(&rules).map_err(|error| block.at_first_of(&[Rule::Salvo], error))?;
                builder
                    .check_fleet_fits(&rules)
                    .map_err(|error| block.at_first_of(&[Rule::Fleet, Rule::Board], error))?;
                sets.push(rules);
            }
        }
        Ok(sets)
    }

    fn check_salvo(&self, rules: &Rules) -> Result<()> {
        if rules.salvo == Salvo::Ships && self.mode == Mode::Solo {
            return Err(Error::input(
                "`salvo=ships` needs matches: a player's fire slows as it loses ships, and nobody fires back in a solo game",
            )
            .help("use `seatrial match`, put `matches` in the file, or give the salvo a number"));
        }
        rules.check_salvo()
    }

    fn check_no_defence_needs_matches(&self) -> Result<()> {
        let defence = self.defences.iter().find(|defence| self.mode == Mode::Solo && defence.entry.needs_match);
        let Some((defence, attack)) = defence.zip(self.attacks.first()) else { return Ok(()) };
        let [attack, name] = [attack, defence].map(|spec| &spec.entry.name);
        Err(Error::input(format!("{name} depends on earlier games, and a solo game has none"))
            .help(format!(
                "play matches, as in `seatrial match {attack}@{name} {attack}@uniform`, or put `matches` in the file"
            ))
            .at(&defence.location))
    }

    fn check_no_search_ranges(&self) -> Result<()> {
        match self.specs().flat_map(Spec::search_ranges).next() {
            Some(range) => Err(Error::input(format!("the range of `{}` has no step", range.key))
                .help("add a step to sweep it, or search it with `seatrial tune FILE`")
                .at(&range.location)),
            None => Ok(()),
        }
    }

    /// The design, apart from what [`Plan::build`] fills in.
    fn design(&self, size: Size, stopping: Stopping, rule_sets: Vec<Rules>, pairings: Pairings) -> Design {
        let row = |(rules, (player, opponent))| Row { rules, player, opponent, remembers: false };
        let rows: Vec<Row> = (0..rule_sets.len()).cartesian_product(pairings.list).map(row).collect();

        let default_title = match self.mode {
            Mode::Solo => "Solo games",
            Mode::Match if self.is_contest() => "Contest",
            Mode::Match => "Matches",
        };
        let default_recorded = DEFAULT_RECORDED_PER_ROW.min(DEFAULT_RECORDED_PER_RUN / rows.len() as u64);
        Design {
            title: self.title.as_deref().unwrap_or(default_title).into(),
            seed: self.seed,
            size,
            record: self.record.unwrap_or(Record::First(default_recorded)),
            stopping,
            adjust: self.adjust && self.mode == Mode::Solo,
            retries: if self.has_outside_bot() { self.retries } else { 0 },
            is_tournament: self.is_tournament(),
            seating: if self.is_tournament() { Seating::ByLabel } else { Seating::AsListed },
            bots: self.bots.iter().map(|bot| (bot.name.clone(), bot.command.clone())).collect(),
            entries: self.bots.iter().filter_map(|bot| Some((bot.name.clone(), bot.entry.clone()?))).collect(),
            redraws: BTreeMap::new(),
            inputs: BTreeMap::new(),
            swept: self.swept_factors(&rule_sets),
            rules: rule_sets,
            attacks: pairings.attacks.variants,
            defences: pairings.defences.variants,
            rows,
        }
    }

    /// The swept parameters and rules, each once, in the order of their columns.
    fn swept_factors(&self, rule_sets: &[Rules]) -> Vec<Factor> {
        let listed_players = self.players.iter().flat_map(PlayerSpec::specs);
        let player_specs: Vec<&Spec> = self.attacks.iter().chain(&self.defences).chain(listed_players).collect();
        let opponent_specs = if self.is_tournament() {
            player_specs.clone()
        } else {
            self.opponents.iter().flat_map(PlayerSpec::specs).collect()
        };

        let mut factors = Vec::new();
        for (side, specs) in [(Side::Player, player_specs), (Side::Opponent, opponent_specs)] {
            for spec in specs {
                for key in spec.swept_keys() {
                    factors.push(Factor::parameter(side, spec.entry.role, key));
                }
            }
        }
        factors.extend(self.rule_blocks.iter().flat_map(|block| block.swept_rules(rule_sets)).map(Factor::Rule));

        factors.into_iter().unique().collect()
    }
}

fn saturating_sum(counts: impl Iterator<Item = u128>) -> u128 {
    counts.fold(0, u128::saturating_add)
}

fn check_curve_points(design: &Design) -> Result<()> {
    if design.size.games_per_unit() * design.rows.len() as u64 > MAX_CURVE_POINTS {
        let message = format!("rows times games per match is more than {}", with_commas(MAX_CURVE_POINTS));
        return Err(Error::input(message).help("play more matches of fewer games"));
    }
    Ok(())
}
