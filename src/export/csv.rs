//! Frames as CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use polars::prelude::{Column, CsvSerializer, DataFrame, QuoteStyle, SerializeOptions, csv_header};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use crate::error::{Error, Result};
use crate::experiment::Factor;
use crate::halt::Halt;
use crate::input::Decimal;
use crate::results::{RunAnalysis, Table};
use crate::store::Folder;

/// The pieces of a table that are in memory at once, for each thread.
const PIECES_PER_THREAD: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum HeaderLine {
    Included,
    Omitted,
}

/// `text` with an apostrophe in front where a spreadsheet would run it as a formula.
fn escape_formula(text: &str) -> Cow<'_, str> {
    let looks_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if looks_like_formula && text.parse::<Decimal>().is_err() { format!("'{text}").into() } else { text.into() }
}

/// A cell of a text column. It is quoted if it holds anything that a spreadsheet may split cells at, or if a reader
/// that guesses a column's type from its first lines would take it for a number or a flag.
fn text_cell(text: &str) -> String {
    let text = escape_formula(text);
    let looks_typed = text.parse::<f64>().is_ok() || text.to_lowercase().parse::<bool>().is_ok();
    if text.is_empty() || looks_typed || text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}

/// `column` with its cells spelled as they should be in the file.
fn spelled(column: &Column) -> Column {
    let cells: Vec<Option<String>> = if let Ok(texts) = column.str() {
        texts.iter().map(|text| text.map(text_cell)).collect()
    } else if let Ok(numbers) = column.f64()
        && column.name().parse::<Factor>().is_ok()
        && numbers.iter().flatten().all(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64)
    {
        // A sweep of whole numbers is spelled as in its labels: 1, and not 1.0.
        numbers.iter().map(|number| Some(number?.to_string())).collect()
    } else {
        return column.clone();
    };
    Column::new(column.name().clone(), cells)
}

fn encode(frame: &DataFrame, header: HeaderLine) -> Result<Vec<u8>> {
    let failed = |cause| Error::failure(format!("cannot write a table: {cause}"));
    let columns = frame.columns().iter().map(|column| spelled(column).rechunk());
    let frame = DataFrame::new_infer_height(columns.collect()).map_err(failed)?;

    // polars' `CsvWriter` would start a thread pool of its own, which --threads does not bound.
    let options = Arc::new(SerializeOptions { quote_style: QuoteStyle::Never, ..SerializeOptions::default() });
    let mut bytes = Vec::new();
    if header == HeaderLine::Included {
        let names: Vec<&str> = frame.columns().iter().map(|column| column.name().as_str()).collect();
        bytes = csv_header(&names, &options).map_err(failed)?;
    }
    let mut serializer = CsvSerializer::new(frame.schema().clone(), options).map_err(failed)?;
    serializer.serialize_to_csv(&frame, &mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub(crate) fn csv(frame: &DataFrame) -> Result<Vec<u8>> {
    encode(frame, HeaderLine::Included)
}

/// Writes `table` a few pieces at a time, so that memory does not grow with the number of rows.
pub(super) fn write(run: &RunAnalysis, table: Table, folder: &Folder, halt: &Halt) -> Result<()> {
    let path = folder.path().join(table.file_name());
    let encode_piece = |rows: &Range<usize>| {
        let header = if rows.start == 0 { HeaderLine::Included } else { HeaderLine::Omitted };
        encode(&run.table_piece(table, rows.clone())?, header)
    };

    folder.write_with(table.file_name(), |file| {
        for pieces in run.table_pieces(table).chunks(PIECES_PER_THREAD * rayon::current_num_threads()) {
            halt.check()?;
            let encoded: Vec<Vec<u8>> = pieces.par_iter().map(encode_piece).collect::<Result<_>>()?;
            for bytes in encoded {
                file.write_all(&bytes).map_err(|cause| Error::io("write", &path, cause))?;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_are_escaped_and_numbers_are_not() {
        let shown = ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "26+24"].map(super::escape_formula);
        assert_eq!(shown, ["'=1+1", "' @SUM(A1)", "'-2+3", "-2.5", "26+24"]);
    }

    #[test]
    fn text_is_quoted_where_it_could_be_split_or_taken_for_a_number() {
        let shown = ["a;=2+2;b", "a\tb", "say \"a\"", "3", "True", "B7"].map(super::text_cell);
        assert_eq!(shown, ["\"a;=2+2;b\"", "\"a\tb\"", "\"say \"\"a\"\"\"", "\"3\"", "\"True\"", "B7"]);
    }
}
