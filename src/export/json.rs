//! Frames as JSON, and search.json.

use polars::prelude::{AnyValue, DataFrame};
use serde_json::{Value, json};

use crate::results::SearchAnalysis;

/// The version of search.json.
const SEARCH_FORMAT_VERSION: u32 = 1;

/// An array with an object for each line of `frame`.
pub(crate) fn json(frame: &DataFrame) -> Value {
    let object = |line: usize| -> Value {
        let columns = frame.columns().iter();
        columns.map(|column| (column.name().as_str(), column.get(line).map_or(Value::Null, cell))).collect()
    };
    (0..frame.height()).map(object).collect()
}

fn cell(value: AnyValue) -> Value {
    match value {
        AnyValue::Boolean(flag) => flag.into(),
        AnyValue::Float64(number) => number.into(),
        AnyValue::String(text) => text.into(),
        AnyValue::StringOwned(text) => text.as_str().into(),
        count_or_null => count_or_null.extract::<u64>().into(),
    }
}

pub(super) fn search_file(search: &SearchAnalysis) -> String {
    let contents = json!({
        "program": env!("CARGO_PKG_NAME"),
        "program_version": env!("CARGO_PKG_VERSION"),
        "format_version": SEARCH_FORMAT_VERSION,
        "state": if search.is_interrupted() { "interrupted" } else { "finished" },
        "seed": search.header.seed.0,
        "budget": search.budget,
        "command": search.header.command,
        "best": search.best(),
        "summary": json(&search.summary),
    });
    format!("{contents:#}\n")
}
