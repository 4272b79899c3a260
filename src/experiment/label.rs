//! Parsing labels: `name:key=value,key=value` for a strategy, and `attack@defence` for a player.

use std::path::Path;
use std::sync::Arc;

use super::sweep::Sweep;
use super::{PlayerSpec, Spec};
use crate::error::{Error, Location, Result, Source};
use crate::game::Role;
use crate::input::split_outside_quotes;
use crate::strategy::{Catalogue, Parameter};

const QUOTING_HELP: &str =
    "put a value that contains a comma, @ or a quote in double quotes, and double its own quotes";

/// The text of a label, where it came from, and what its names and paths refer to.
pub(super) struct Label<'a> {
    pub source: Arc<Source>,
    /// The TOML string that holds it, if any. Errors point at all of that string, since escapes make offsets within it
    /// unreliable. In an argument they point at the exact part.
    pub in_file: Option<Location>,
    pub catalogue: &'a Catalogue,
    pub folder: &'a Path,
}

impl Label<'_> {
    /// Parses the label of one attack or one defence.
    pub fn parse_strategy(&self, role: Role) -> Result<Spec> {
        let text = &self.source.text;
        match self.split(text, '@')?[..] {
            [part] => self.spec(part, role),
            _ => Err(Error::input(format!("`{text}` is a player, but only its {} belongs here", role.name()))
                .help("attack@defence is for matches; solo games take their defence from --defence or [[defence]]")
                .more_help(QUOTING_HELP)
                .at(&self.locate(text))),
        }
    }

    /// Parses `attack@defence`, or an attack alone, which then takes its home defence.
    pub fn parse_player(&self) -> Result<PlayerSpec> {
        let parts = self.split(&self.source.text, '@')?;
        let attack = self.spec(parts[0], Role::Attack)?;
        let defence = match parts[1..] {
            [] => return PlayerSpec::at_home(attack, self.catalogue),
            [part] => self.spec(part, Role::Defence)?,
            [_, extra, ..] => {
                let error = Error::input("a player has only one `@`: attack@defence").help(QUOTING_HELP);
                return Err(error.at(&self.locate(extra)));
            }
        };
        Ok(PlayerSpec { attack, defence, is_one_bot: false })
    }

    /// Parses `part`, which is `name` or `name:key=value,key=value`.
    fn spec(&self, part: &str, role: Role) -> Result<Spec> {
        let Some((name, settings)) = part.split_once(':') else {
            return Spec::named(self.catalogue, role, part, &self.locate(part));
        };
        let mut spec = Spec::named(self.catalogue, role, name, &self.locate(name))?;
        spec.location = self.locate(part);

        for setting in self.split(settings, ',')? {
            let location = self.locate(setting);
            let Some((key, value)) = setting.split_once('=') else {
                return Err(Error::input(format!("`{setting}` is not key=value"))
                    .help("write name:key=value,key=value, with decimal points, and sweep with key=a/b/c")
                    .more_help(QUOTING_HELP)
                    .at(&location));
            };

            let parameter = spec.entry.parameter(key).map_err(|error| error.at(&self.locate(key)))?;
            let sweep = parse_value(&parameter, value, self.folder).map_err(|error| error.at(&self.locate(value)))?;
            spec.set(&parameter, sweep, &location)?;
        }
        Ok(spec)
    }

    /// Splits `part` at every `separator` outside double quotes, and trims the pieces.
    fn split<'a>(&self, part: &'a str, separator: char) -> Result<Vec<&'a str>> {
        if !part.matches('"').count().is_multiple_of(2) {
            return Err(Error::input("a quote is not closed").help(QUOTING_HELP).at(&self.locate(part)));
        }
        Ok(split_outside_quotes(part, separator).map(str::trim).collect())
    }

    /// The location for an error about `part`, which must be a slice of the label.
    fn locate(&self, part: &str) -> Location {
        self.in_file.clone().unwrap_or_else(|| self.source.location_of(part))
    }
}

/// A quoted value is always a single value. An unquoted one may be a sweep.
fn parse_value(parameter: &Parameter, value: &str, folder: &Path) -> Result<Sweep> {
    if !value.contains('"') {
        return Sweep::parse(parameter, value.trim(), folder);
    }
    match unquote(value.trim()) {
        Some(text) => parameter.canonical(&text).map(Sweep::Single),
        None => Err(Error::input(format!("`{value}` has a stray quote")).help(QUOTING_HELP)),
    }
}

/// The text between the double quotes of `value`. `None` unless every quote inside them is doubled.
fn unquote(value: &str) -> Option<String> {
    const DOUBLED_QUOTE: &str = "\"\"";

    let inner = value.strip_prefix('"')?.strip_suffix('"')?;
    if inner.replace(DOUBLED_QUOTE, "").contains('"') {
        return None;
    }
    Some(inner.replace(DOUBLED_QUOTE, "\""))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::experiment::{Experiment, Variant};

    fn with_a_bot() -> Experiment {
        let mut experiment = Experiment::empty(&Catalogue::default(), Path::new("/nowhere"));
        experiment.add_bot("mine", vec!["true".into()]).unwrap();
        experiment
    }

    fn variants(label: &str) -> Result<Vec<Variant>> {
        let spec = with_a_bot().label(label, None).parse_strategy(Role::Attack)?;
        Ok(spec.variants().take(20).collect())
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
        assert_eq!(labels("mine:mode=a/1.0/0101"), ["mine:mode=a", "mine:mode=1.0", "mine:mode=0101"]);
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
