//! Grids of numbers.

use std::sync::Arc;

use itertools::Itertools;

use super::{Hash, Shape, blocks, cells};
use crate::error::{Error, Result, Source};

/// The one grid of numbers in a file, in reading order. `help` says in words which numbers are allowed.
pub(crate) fn numbers(
    source: &Arc<Source>,
    shape: Shape,
    is_allowed: fn(f64) -> bool,
    help: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    let lines: Vec<&str> = blocks(&source.text, Hash::Comment).flatten().collect();
    let cells = cells(source, &lines, shape, |cell| parse_cell(cell).is_some(), warnings)?;
    let refuse = |cell, message: String, help| Error::input(message).at(&source.location_of(cell)).help(help);

    if let Some(cell) = ambiguous_cell(&cells) {
        let help = "write thousands with no mark, or decimals with one more place";
        return Err(refuse(cell, format!("in `{cell}` the mark may be for decimals or thousands"), help));
    }
    if let Some((index, line)) = line_without_values(&cells, shape) {
        return Err(refuse(cells[index], format!("{line} has no values"), "write 0 if that is meant"));
    }
    let value_of = |cell| match parse_cell(cell) {
        Some(value) if is_allowed(value) => Ok(value),
        Some(_) => Err(refuse(cell, format!("`{cell}` is not allowed here"), help)),
        None => Err(refuse(cell, format!("`{cell}` is not a number"), help)),
    };
    cells.into_iter().map(value_of).collect()
}

fn parse_cell(cell: &str) -> Option<f64> {
    if matches!(cell, "" | ".") {
        return Some(0.0);
    }
    let (digits, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits.trim_end(), 100.0));
    let number: f64 = digits.replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number / scale)
}

/// A cell such as `1,234` or `1.234`, which may be 1234. It is clear if another mark can only be for decimals, as in
/// `0,987` or `1.5`, and harmless if no whole number stands beside it, since the grid then keeps its proportions.
fn ambiguous_cell<'a>(cells: &[&'a str]) -> Option<&'a str> {
    let numbers = cells.iter().copied().filter(|cell| parse_cell(cell).is_some() && !matches!(*cell, "" | "." | "0"));
    let (marked, whole): (Vec<&str>, Vec<&str>) = numbers.partition(|cell| cell.contains([',', '.']));
    let may_be_thousands = |cell: &&str| {
        let (before, after) = cell.split_once([',', '.']).unwrap_or_default();
        matches!(before.parse(), Ok(1..1_000)) && after.len() == 3 && after.parse::<u32>().is_ok()
    };
    marked.first().copied().filter(|_| !whole.is_empty() && marked.iter().all(may_be_thousands))
}

/// An empty cell is 0. But if only whole columns are empty, or only whole rows, their values have been left out.
/// Returns the index of the first such cell, and the name of its column or row.
fn line_without_values(cells: &[&str], shape: Shape) -> Option<(usize, String)> {
    let empty: Vec<usize> = cells.iter().positions(|cell| cell.is_empty()).collect();
    let first = *empty.first()?;
    if empty.iter().unique_by(|&index| index % shape.columns).count() * shape.rows == empty.len() {
        return Some((first, format!("column {}", char::from(b'A' + first as u8))));
    }
    let fills_rows = empty.iter().unique_by(|&index| index / shape.columns).count() * shape.columns == empty.len();
    fills_rows.then(|| (first, format!("row {}", first / shape.columns + 1)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    const SHAPE: Shape = Shape { columns: 3, rows: 2 };

    fn read(text: &str) -> Result<Vec<f64>> {
        numbers(&Source::new("grid", text), SHAPE, |_| true, "", &mut Vec::new())
    }

    #[test]
    fn every_way_of_saving_reads_the_same() {
        for text in [
            "1.2\n.3.",
            "1 . 2\n. 3 .\n",
            "1,,2\n,3,\n",
            "1, 0, 2,\n0, 3, 0,\n,,,\n",
            "1\t\t2\n\t3\t\n",
            "sep=;\n1,0;;2,0\n;3;\n",
            "1,0 0 2,0\n0 3,0 0\n",
            "\"1,0\",\"\",\"2\"\n\"\",\"3\",\"\"\n",
            "My weights, take 2\n\n  A B C\n1 1 . 2 # top\n2 . 3 .\n",
            "Weights;;;\n;;;\n;a;b;c\n1;1;;2\n2;;3;\n",
            "  ABC\n1 1.2\n2 .3.\n",
            ",1,,2\n,,3,0\n",
            "0 1 2\n1 . 2\n. 3 .\n",
            "1,,2\r\n,3,\r\n\r\n",
            "[[1, 0, 2],\n [0, 3, 0]]\n",
            "[[1,0,2],[0,3,0]]",
            "[[1. 0.\n  2.]\n [0. 3.\n  0.]]",
            "[1 0\n 2]\n[0 3\n 0]",
            "weights = [\n  [1.0 0. 2.0],\n  [0. 3.0 0.],\n];\n",
            "100%;0%;200,0 %\n0%;300%;0%\n",
            "| A | B | C |\n|---|--:|---|\n| 1 |   | 2 |\n|   | 3 |   |\n",
            " +-----+\n1|1 . 2|\n2|. 3 .|\n +-----+\n",
            "# saved on a Mac\r1,,2\r,3,\r",
            "\u{a0}# pasted\n1\u{a0}.\u{202f}2\n\u{a0}\n. 3 .\u{a0}\n",
        ] {
            assert_eq!(read(text).unwrap(), [1.0, 0.0, 2.0, 0.0, 3.0, 0.0], "{text}");
        }
    }

    #[test]
    fn other_sizes_and_ambiguous_grids_are_refused() {
        for (text, cause) in [
            ("5 2 3\n4 5 6\n7 8 9", "3 rows"),
            ("1 2 3 4\n4 5 6 7", "4 cells"),
            ("1,5,2,5,3,5\n1,5,2,5,3,5", "6 cells"),
            ("1,234;5;6\n7;8;9", "decimals or thousands"),
            (",,\n1,2,3\n,,", "unclear where it starts"),
            ("1 x 3\n4 5 6", "`x` is not a number"),
            ("", "0 rows"),
            ("1 2 3", "1 row,"),
            ("1,2,#N/A\n4,5,6", "`#N/A` is not a number"),
            ("#DIV/0!,2,3\n4,5,6", "`#DIV/0!` is not a number"),
            ("row,A,B\n1,5,6\n2,7,8", "2 labelled columns"),
            (",A,B\n1,5,6\n2,7,8", "2 labelled columns"),
            ("1,2,3\n,,", "row 2 has no values"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.message().contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn grids_read_back(values: [u16; 6], separator in "[ ,;\t]", noise in "[0-2Aaé.,;\t\" #\n]{0,24}") {
            let line = |row: &[u16]| row.iter().map(u16::to_string).collect::<Vec<_>>().join(&separator) + "\n";
            prop_assert_eq!(read(&values.chunks(3).map(line).collect::<String>()).unwrap(), values.map(f64::from));
            match read(&noise) {
                Ok(grid) => prop_assert_eq!(grid.len(), 6),
                Err(error) => prop_assert_eq!(error.to_string().contains("grid:"), true),
            }
        }
    }
}
