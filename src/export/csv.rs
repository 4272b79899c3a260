//! Frames as CSV and JSON.

use std::borrow::Cow;
use std::io::Write;

use polars::prelude::{AnyValue, Column, CsvWriter, DataFrame, SerWriter};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use serde_json::Value;

use super::{Analysis, Table};
use crate::error::{Error, Result};
use crate::input::Decimal;
use crate::store::Folder;

/// `text` with an apostrophe in front where a spreadsheet would run it as a formula.
fn defused(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula && text.parse::<Decimal>().is_err() { format!("'{text}").into() } else { text.into() }
}

fn for_spreadsheets(column: &Column) -> Column {
    let texts: Vec<Option<Cow<str>>> = match (column.str(), column.f64()) {
        (Ok(texts), _) => texts.iter().map(|text| text.map(defused)).collect(),
        // A swept number is spelled as in its label: 1, and not 1.0.
        (_, Ok(numbers)) if column.name().contains('.') => {
            numbers.iter().map(|number| Some(number?.to_string().into())).collect()
        }
        _ => return column.clone(),
    };
    Column::new(column.name().clone(), texts)
}

fn encode(frame: &DataFrame, with_header: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DataFrame::new_infer_height(frame.columns().iter().map(for_spreadsheets).collect())
        .and_then(|mut frame| CsvWriter::new(&mut bytes).n_threads(1).include_header(with_header).finish(&mut frame))
        .map_err(|cause| Error::failure(format!("cannot write a table: {cause}")))?;
    Ok(bytes)
}

pub(crate) fn csv(frame: &DataFrame) -> Result<Vec<u8>> {
    encode(frame, true)
}

pub(super) fn write(
    table: Table,
    analysis: &Analysis,
    folder: &Folder,
    go_on: &(impl Fn() -> Result<()> + Sync),
) -> Result<()> {
    folder.write_with(table.file_name(), |file| {
        for pieces in table.pieces(analysis).chunks(2 * rayon::current_num_threads()) {
            go_on()?;
            let encoded = pieces.par_iter().map(|rows| encode(&table.piece(analysis, rows.clone())?, rows.start == 0));
            for bytes in encoded.collect::<Result<Vec<_>>>()? {
                file.write_all(&bytes)
                    .map_err(|cause| Error::io("write", &folder.path().join(table.file_name()), cause))?;
            }
        }
        Ok(())
    })
}

/// An array with an object for each line.
pub(crate) fn json(frame: &DataFrame) -> Value {
    let cell = |column: &Column, line: usize| match column.get(line).unwrap_or(AnyValue::Null) {
        AnyValue::Boolean(flag) => flag.into(),
        AnyValue::Float64(number) => number.into(),
        other => {
            other.get_str().map(Value::from).or_else(|| other.extract::<u64>().map(Value::from)).unwrap_or_default()
        }
    };
    (0..frame.height())
        .map(|line| {
            frame.columns().iter().map(|column| (column.name().as_str(), cell(column, line))).collect::<Value>()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_are_defused_and_numbers_are_not() {
        let shown = ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "26+24"].map(super::defused);
        assert_eq!(shown, ["'=1+1", "' @SUM(A1)", "'-2+3", "-2.5", "26+24"]);
    }
}
