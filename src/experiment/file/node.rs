//! A TOML value that knows where it stands, and says so when it is not what was wanted.

use std::ops::Range;
use std::sync::Arc;

use toml::de::DeValue;

use crate::error::{Error, Location, Result, Source};
use crate::input::{Decimal, choose, parse_count};

#[derive(Clone)]
pub(super) struct Node<'a> {
    source: &'a Arc<Source>,
    value: &'a DeValue<'a>,
    pub place: Location,
}

impl<'a> Node<'a> {
    pub fn new(source: &'a Arc<Source>, value: &'a DeValue<'a>, span: Range<usize>) -> Self {
        Self { source, value, place: source.location(span) }
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn is_integer(&self) -> bool {
        self.value.is_integer()
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.value.is_float()
    }

    fn not(&self, wanted: &str) -> Error {
        let found = if self.is_list() { "list" } else { self.value.type_str() };
        Error::input(format!("expected {wanted}, but found this {found}")).at(&self.place)
    }

    /// A single value as text, with a number in its shortest spelling.
    pub fn text(&self) -> Result<String> {
        let shortest = |digits: &str| Ok(digits.parse::<Decimal>().map_err(|error| error.at(&self.place))?.to_string());
        match self.value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Float(number) => shortest(number.as_str()),
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) => Ok(number.to_string()),
                Err(_) => Err(Error::input("this number is too large").at(&self.place)),
            },
            _ => Err(self.not("one number or one text")),
        }
    }

    pub fn decimal(&self) -> Result<Decimal> {
        self.text()?.parse().map_err(|error: Error| error.at(&self.place))
    }

    pub fn count(&self) -> Result<u64> {
        parse_count(&self.text()?).map_err(|error| error.at(&self.place))
    }

    /// The items of a list, which is never empty, or else this value alone.
    pub fn items(&self) -> Result<Vec<Self>> {
        match self.value {
            DeValue::Array(items) if items.is_empty() => Err(Error::input("the list is empty")
                .help("give at least one value, or leave the key out")
                .at(&self.place)),
            DeValue::Array(items) => {
                Ok(items.iter().map(|item| Self::new(self.source, item.get_ref(), item.span())).collect())
            }
            _ => Ok(vec![self.clone()]),
        }
    }

    /// The keys of a table, each with its place and its value.
    pub fn entries(&self) -> Result<Vec<(&'a str, Location, Self)>> {
        let DeValue::Table(table) = self.value else { return Err(self.not("one table, with single brackets")) };
        let entries = table.iter().map(|(key, value)| {
            (
                key.get_ref().as_ref(),
                self.source.location(key.span()),
                Self::new(self.source, value.get_ref(), value.span()),
            )
        });
        Ok(entries.collect())
    }

    /// The values of a table whose keys must be among `known`.
    pub fn fields(&self, what: &str, known: &[&'static str]) -> Result<Vec<(&'static str, Self)>> {
        let mut fields: Vec<(&str, Self)> = Vec::new();
        for (typed, place, value) in self.entries()? {
            let key = choose(what, typed, known).map_err(|error| error.at(&place))?;
            if fields.iter().any(|(earlier, _)| *earlier == key) {
                return Err(Error::input(format!("`{key}` is there in two spellings")).help("keep to one").at(&place));
            }
            fields.push((key, value));
        }
        Ok(fields)
    }
}
