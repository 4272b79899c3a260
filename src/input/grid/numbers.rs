//! Grids of numbers.

use std::sync::Arc;

use super::{Hash, Shape, blocks, cells};
use crate::error::{Error, Result, Source};

/// The numbers that a grid may hold.
pub(crate) struct Values {
    /// Says what is wrong with a number, if anything.
    pub check: fn(f64) -> Option<&'static str>,
    /// Says what to write in a cell.
    pub help: &'static str,
}

/// The one grid of numbers in a file, in reading order.
pub(crate) fn numbers(
    source: &Arc<Source>,
    shape: Shape,
    allowed: &Values,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    let lines: Vec<&str> = blocks(&source.text, Hash::Comment).flatten().collect();
    let cells = cells(source, &lines, shape, |cell| parse_cell(cell).is_some(), warnings)?;
    check_commas(source, &cells)?;

    let mut values = Vec::with_capacity(cells.len());
    for cell in cells {
        let error = |problem: &str| {
            Error::input(format!("`{cell}` {problem}")).at(&source.location_of(cell)).help(allowed.help)
        };
        let Some(value) = parse_cell(cell) else {
            return Err(error("is not a number"));
        };
        if let Some(problem) = (allowed.check)(value) {
            return Err(error(problem));
        }
        values.push(value);
    }
    Ok(values)
}

fn parse_cell(cell: &str) -> Option<f64> {
    if matches!(cell, "" | ".") {
        return Some(0.0);
    }
    let number: f64 = digits_of(cell).replace(',', ".").parse().ok()?;
    let scale = if cell.ends_with('%') { 100.0 } else { 1.0 };
    number.is_finite().then_some(number / scale)
}

/// `cell` without a percent sign.
fn digits_of(cell: &str) -> &str {
    cell.strip_suffix('%').map_or(cell, str::trim_end)
}

/// Refuses a grid in which every comma could be a thousands separator.
///
/// `1,234` may be 1234 or 1.234. A cell such as `0,987` shows that the grid uses decimal commas.
fn check_commas(source: &Arc<Source>, cells: &[&str]) -> Result<()> {
    let with_commas: Vec<&str> = cells.iter().copied().filter(|cell| cell.contains(',')).collect();
    if let Some(first) = with_commas.first()
        && with_commas.iter().all(|cell| may_have_thousands_separator(cell))
    {
        return Err(Error::input(format!("in `{first}` the comma may mark decimals or thousands"))
            .at(&source.location_of(first))
            .help("write decimals with a point, and thousands with no separator"));
    }
    Ok(())
}

fn may_have_thousands_separator(cell: &str) -> bool {
    let Some((before, after)) = digits_of(cell).split_once(',') else { return false };
    before.len() <= 3 && !before.starts_with('0') && after.len() == 3
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    const SHAPE: Shape = Shape { columns: 3, rows: 2 };

    fn read(text: &str) -> Result<Vec<f64>> {
        numbers(&Source::new("grid", text), SHAPE, &Values { check: |_| None, help: "" }, &mut Vec::new())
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
