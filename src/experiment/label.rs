//! Reading `name:key=value,key=value` and `attack@defence`.

use std::sync::Arc;

use super::sweep::Sweep;
use super::{Experiment, PlayerSpec, Spec};
use crate::error::{Error, Location, Result, Source};
use crate::strategy::Role;

/// A label, and how to point at a part of it.
pub(super) struct Text {
    source: Arc<Source>,
    /// Where it stands in a file. An argument is its own source.
    within: Option<Location>,
}

impl Text {
    pub fn whole(source: Arc<Source>) -> Self {
        Self { source, within: None }
    }

    pub fn within(label: &str, place: &Location) -> Self {
        Self { source: Source::new("", label), within: Some(place.clone()) }
    }

    fn place(&self, part: &str) -> Location {
        self.within.clone().unwrap_or_else(|| self.source.location_of(part))
    }

    /// `part` split at every `separator` that is not within double quotes.
    fn split<'a>(&self, part: &'a str, separator: char) -> Result<Vec<&'a str>> {
        if !part.matches('"').count().is_multiple_of(2) {
            return Err(Error::input("a quote is not closed").help(QUOTING).at(&self.place(part)));
        }
        let mut quoted = false;
        let splits = move |c: char| {
            quoted ^= c == '"';
            c == separator && !quoted
        };
        Ok(part.split(splits).map(str::trim).collect())
    }
}

const QUOTING: &str = "a value with a comma, @ or a quote in it goes in double quotes, with inner quotes doubled";

pub(super) fn spec(text: &Text, role: Role, experiment: &Experiment) -> Result<Spec> {
    match text.split(&text.source.text, '@')?[..] {
        [label] => variant(text, label, role, experiment),
        _ => Err(Error::input(format!("`{}` is a player, where only its {} belongs", text.source.text, role.name()))
            .help("attack@defence is for matches; solo games take their defence from --defence or [[defence]]")
            .more_help(QUOTING)
            .at(&text.place(&text.source.text))),
    }
}

pub(super) fn player(text: &Text, experiment: &Experiment) -> Result<PlayerSpec> {
    let parts = text.split(&text.source.text, '@')?;
    let attack = variant(text, parts[0], Role::Attack, experiment)?;
    let defence = match parts[1..] {
        [] => attack.home(experiment)?,
        [defence] => variant(text, defence, Role::Defence, experiment)?,
        _ => return Err(Error::input("a player has one `@`: attack@defence").help(QUOTING).at(&text.place(parts[2]))),
    };
    Ok(PlayerSpec { attack, defence })
}

fn variant(text: &Text, label: &str, role: Role, experiment: &Experiment) -> Result<Spec> {
    let Some((name, settings)) = label.split_once(':') else {
        return Spec::named(experiment, role, label, &text.place(label));
    };
    let mut spec = Spec { place: text.place(label), ..Spec::named(experiment, role, name, &text.place(name))? };
    for setting in text.split(settings, ',')? {
        let place = text.place(setting);
        let (key, value) = setting.split_once('=').ok_or_else(|| {
            let help = "write name:key=value,key=value, with decimal points, and sweep with key=a/b/c";
            Error::input(format!("`{setting}` is not key=value")).help(help).more_help(QUOTING).at(&place)
        })?;
        let parameter = spec.entry.parameter(key).map_err(|error| error.at(&text.place(key)))?;
        let sweep = match value.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if !inner.replace("\"\"", "").contains('"') => {
                parameter.canonical(&inner.replace("\"\"", "\"")).map(Sweep::One)
            }
            _ if value.contains('"') => Err(Error::input(format!("`{value}` has a stray quote")).help(QUOTING)),
            _ => Sweep::typed(&parameter, value.trim(), &experiment.folder),
        };
        spec.set(&parameter, sweep.map_err(|error| error.at(&text.place(value)))?, &place)?;
    }
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::Path;

    use proptest::prelude::{prop_assert_eq, proptest};

    use super::super::{Variant, argument};
    use super::*;
    use crate::strategy::Catalogue;

    fn with_a_bot() -> Experiment {
        let mut experiment = Experiment::empty(&Catalogue::default(), Path::new("/nowhere"));
        experiment.add_bot("mine", vec!["true".into()]).unwrap();
        experiment
    }

    fn variants(label: &str) -> Result<Vec<Variant>> {
        Ok(spec(&argument(label), Role::Attack, &with_a_bot())?.variants().take(20).collect())
    }

    fn labels(label: &str) -> Vec<String> {
        variants(label).unwrap().iter().map(Variant::to_string).collect()
    }

    #[test]
    fn labels_are_sorted_and_short() {
        assert_eq!(
            labels(" Kobayashi : Primary_Bias = 0.50 , pattern=26+24"),
            ["kobayashi:pattern=26+24,primary_bias=0.5"]
        );
        assert_eq!(labels("kobayashi:mix=0.8..1.0/0.1"), ["kobayashi:mix=0.8", "kobayashi:mix=0.9", "kobayashi:mix=1"]);
        assert_eq!(labels("parity:opening=\"a1,j10\""), ["parity:opening=A1 J10"]);
    }

    #[test]
    fn only_numbers_and_words_are_split() {
        assert_eq!(labels("kobayashi:pattern_file=a/b"), ["kobayashi:pattern_file=a/b"]);
        assert_eq!(labels("mine:model=../a/b.bin"), ["mine:model=../a/b.bin"]);
        assert_eq!(labels("mine:mode=a/1.0"), ["mine:mode=a", "mine:mode=1"]);
        assert_eq!(labels("mine:mode=\"a/b\""), ["mine:mode=\"a/b\""]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]

        #[test]
        fn any_value_reads_back_from_its_label(value in "[ a0-9.,@\"'/:=é-]{0,9}") {
            let experiment = with_a_bot();
            let entry = experiment.catalogue.find(Role::Attack, "mine").unwrap();
            let variant = Variant::new(entry, BTreeMap::from([("key".into(), value)]));
            prop_assert_eq!(variants(&variant.to_string()).unwrap(), [variant]);
        }

        #[test]
        fn whatever_is_accepted_reads_back(
            label in "(mine|ripple|deathflame|é)(:((reach|distance|opening|salt|x)=?[0-9A./\", @é-]{0,7},?){0,3})?"
        ) {
            for variant in variants(&label).unwrap_or_default() {
                prop_assert_eq!(variants(&variant.to_string()).unwrap(), [variant]);
            }
        }
    }
}
