//! Rows are merged, and users are warned, where a parameter is declared to have no effect. Play must bear that out.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Experiment, PlayerVariants, Variant};
use crate::game::{Mode, Role};
use crate::run::Options;
use crate::simulate::{Simulator, Tally};
use crate::strategy::{Catalogue, Parameter, ParameterKind, StrategyEntry};
use crate::testing::rules;

const GAMES: u64 = 12;

type Set = BTreeMap<String, String>;

/// Values of `parameter` that differ as much as they can. `file` is one that any file parameter can read.
fn values(parameter: &Parameter, file: &Path) -> Vec<String> {
    match &parameter.kind {
        ParameterKind::Number { min, max, places: 0 } => vec![min.to_string(), max.to_string()],
        ParameterKind::Number { min, max, .. } => {
            vec![min.to_string(), max.to_string(), format!("{:.0}.5", min.to_f64())]
        }
        ParameterKind::Choice(words) => words.clone(),
        ParameterKind::Flag => vec!["true".into(), "false".into()],
        ParameterKind::File => vec![file.display().to_string()],
        ParameterKind::Cells | ParameterKind::Distance | ParameterKind::Text => Vec::new(),
    }
}

/// The defaults, and each way to change one parameter.
fn contexts(entry: &StrategyEntry, file: &Path) -> Vec<Set> {
    let mut contexts = vec![Set::new()];
    for parameter in &entry.parameters {
        contexts.extend(values(parameter, file).into_iter().map(|value| Set::from([(parameter.name.clone(), value)])));
    }
    contexts
}

fn play(entry: &StrategyEntry, set: Set, mode: Mode) -> Tally {
    let catalogue = Catalogue::default();
    let plain = |role, name| Variant::new(catalogue.find(role, name).unwrap(), Set::new());
    let attack = plain(Role::Attack, "terminator");
    let defence = plain(Role::Defence, "uniform");
    let other = PlayerVariants { attack: &attack, defence: &defence };

    let variant = Variant::new(entry, set);
    let player = match entry.role {
        Role::Attack => PlayerVariants { attack: &variant, ..other },
        Role::Defence => PlayerVariants { defence: &variant, ..other },
    };

    let rules = rules("5x5", "3,2", "allowed", "cells");
    let mut builder = Experiment::empty(&catalogue, Path::new("")).row_builder().unwrap();
    let (row, units) = match mode {
        Mode::Solo => (builder.solo_row(&rules, player), GAMES),
        Mode::Match => (builder.match_row(&rules, player, other, GAMES), 1),
    };
    let runtime = Options::default().runtime(&[]).unwrap();
    Simulator::new(&row.unwrap(), &runtime, None).play(0..units, || false).tally
}

#[test]
fn a_parameter_that_is_said_to_have_no_effect_changes_no_game() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1.2.1\n.1.2.\n2.1.2\n.2.1.\n1.2.1\n").unwrap();
    let catalogue = Catalogue::default();

    let mut claims = 0;
    for entry in catalogue.entries(Role::Attack).chain(catalogue.entries(Role::Defence)) {
        for (context, mode) in
            contexts(entry, file.path()).iter().flat_map(|set| [(set, Mode::Solo), (set, Mode::Match)])
        {
            let settings = entry.settings(context);
            for parameter in entry.parameters.iter().filter(|it| it.unmet_requirement(&settings, mode).is_some()) {
                let expected = play(entry, context.clone(), mode);
                for value in values(parameter, file.path()) {
                    let mut set = context.clone();
                    set.insert(parameter.name.clone(), value);
                    assert!(play(entry, set.clone(), mode) == expected, "{} with {set:?} in {mode:?}", entry.name);
                }
                claims += 1;
            }
        }
    }
    assert!(claims > 1_000, "only {claims} claims were tested");
}
