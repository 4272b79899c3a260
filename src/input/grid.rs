//! Grids as people draw them and spreadsheets save them.

use std::sync::Arc;

use crate::error::{Error, Result, Source};

/// The size that a grid must have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub columns: usize,
    pub rows: usize,
}

/// The lines of `text` without their comments, in the groups that empty lines separate.
pub(crate) fn blocks(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut lines = text.lines().filter(|line| !is_remark(line)).map(without_comment).peekable();
    std::iter::from_fn(move || {
        while lines.next_if(|line| is_blank(line)).is_some() {}
        let block: Vec<&str> = std::iter::from_fn(|| lines.next_if(|line| !is_blank(line))).collect();
        (!block.is_empty()).then_some(block)
    })
}

fn is_remark(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '"']).starts_with('#') || line.trim_start_matches('"').starts_with("sep=")
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}

/// A line of tabs is a row of empty cells, so only spaces make a line blank.
fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| byte == b' ')
}

/// What separates cells. Semicolons and tabs go first, since commas may then be decimal.
fn separator(lines: &[&str], shape: Shape) -> Option<char> {
    let most = |test: &dyn Fn(&str) -> bool| 2 * lines.iter().filter(|line| test(line)).count() > lines.len();
    let spaced = |line: &str| {
        let words = line.split_whitespace();
        words.clone().count() >= shape.columns
            && words.clone().all(|word| !word.starts_with(',') && !word.ends_with(','))
    };
    let divides = |line: &str, mark: char| line.matches(mark).count() >= (shape.columns - 1).max(1);
    [';', '\t'].into_iter().find(|&mark| most(&|line| divides(line, mark))).or_else(|| {
        let by_commas = most(&|line| line.contains(',') && !spaced(line));
        [(';', most(&|line| line.contains(';'))), (',', by_commas)]
            .into_iter()
            .find_map(|(mark, is)| is.then_some(mark))
    })
}

fn split(line: &str, separator: Option<char>, shape: Shape) -> Vec<&str> {
    let Some(separator) = separator else {
        let words: Vec<&str> = line.split_whitespace().collect();
        let joined = words.len() < shape.columns && words.len() <= 2 && !words.is_empty();
        if !joined {
            return words;
        }
        // Single characters, perhaps after a row number.
        let (last, label) = (words[words.len() - 1], &words[..words.len() - 1]);
        let characters = last.char_indices().map(|(at, character)| &last[at..at + character.len_utf8()]);
        return label.iter().copied().chain(characters).collect();
    };
    let mut quoted = false;
    let ends_cell = |character: char| {
        quoted ^= character == '"';
        character == separator && !quoted
    };
    line.split(ends_cell).map(|cell| cell.trim().trim_matches('"').trim()).collect()
}

fn is_label(cell: &str, index: usize, first_number: usize) -> bool {
    let letter = (b'A' + (index % 26) as u8) as char;
    cell.parse() == Ok(index + first_number) || cell.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4]))
}

/// Whether `cells` run A, B, C or 1, 2, 3 or 0, 1, 2.
fn are_labels<'a>(cells: impl Iterator<Item = &'a str> + Clone, count: usize) -> bool {
    let from = |first| cells.clone().enumerate().all(|(index, cell)| is_label(cell, index, first));
    cells.clone().count() == count && (from(0) || from(1))
}

/// Whether a line is a heading, and not a row of cells that `is_cell` would accept.
fn is_heading(cells: &[&str], line: &str, shape: Shape, is_cell: fn(&str) -> bool) -> bool {
    let filled = cells.iter().copied().filter(|cell| !cell.is_empty());
    let corner = filled.clone().count().saturating_sub(shape.columns).min(1);
    let wordy = line.chars().any(char::is_alphabetic) && (cells.len() < shape.columns || !filled.clone().all(is_cell));
    let letters = line.chars().filter(|character| character.is_alphabetic()).count();
    let run_on_title = cells.len() != shape.columns && 2 * letters > cells.len();
    filled.clone().count() == 0 || are_labels(filled.skip(corner), shape.columns) || wordy || run_on_title
}

/// The cells of the grid in `lines`, in reading order, without titles and labels.
///
/// Lines and columns are dropped only while there are too many, so the size decides what is a label.
pub(crate) fn cells<'a>(
    source: &Arc<Source>,
    lines: &[&'a str],
    shape: Shape,
    is_cell: fn(&str) -> bool,
) -> Result<Vec<&'a str>> {
    let separator = separator(&lines[lines.len().saturating_sub(shape.rows)..], shape);
    let mut rows: Vec<(&str, Vec<&str>)> = lines.iter().map(|&line| (line, split(line, separator, shape))).collect();
    let needed = format!("the board has {} columns and {} rows", shape.columns, shape.rows);
    let is_empty = |cells: &[&str]| cells.iter().all(|cell| cell.is_empty());
    let spare = rows.len().saturating_sub(shape.rows);
    let titles = rows[..spare].iter().take_while(|(line, cells)| is_heading(cells, line, shape, is_cell)).count();
    let above = &rows[..titles];
    if above.last().is_some_and(|row| is_empty(&row.1)) && rows.last().is_some_and(|row| is_empty(&row.1)) {
        let kept = above.iter().rposition(|row| !is_empty(&row.1)).map_or(0, |last| last + 1);
        let has_letters = kept > 0 && above[kept - 1].1.iter().filter(|cell| !cell.is_empty()).count() >= shape.columns;
        if !has_letters {
            let error = Error::input("the grid has empty rows above and below it, so it is unclear where it starts");
            return Err(error
                .at(&source.location_of(above[kept].0))
                .help("remove the spare rows, or write `.` in empty cells"));
        }
        rows.drain(..kept);
    } else {
        rows.drain(..titles);
    }
    while rows.len() > shape.rows && rows.last().is_some_and(|row| is_empty(&row.1)) {
        rows.pop();
    }
    if rows.len() != shape.rows {
        let place = source.location_of(rows.first().map_or(&source.text[..0], |row| row.0));
        return Err(Error::input(format!("the grid has {} rows, but {needed}", rows.len())).at(&place));
    }
    let too_wide = |rows: &[(&str, Vec<&str>)]| rows.iter().all(|row| row.1.len() > shape.columns);
    if too_wide(&rows) && are_labels(rows.iter().map(|row| row.1[0]), shape.rows) {
        rows.iter_mut().for_each(|row| _ = row.1.remove(0));
    }
    let first_empty = rows.iter().all(|row| row.1.first() == Some(&""));
    let last_empty = rows.iter().all(|row| row.1.last() == Some(&""));
    if too_wide(&rows) && first_empty && last_empty {
        let error = Error::input("the grid has empty columns on both sides, so it is unclear where it starts");
        return Err(error
            .at(&source.location_of(rows[0].0))
            .help("remove the spare columns, or write `.` in empty cells"));
    }
    while too_wide(&rows) && rows.iter().all(|row| row.1[0].is_empty()) {
        rows.iter_mut().for_each(|row| _ = row.1.remove(0));
    }
    let mut grid = Vec::with_capacity(shape.columns * shape.rows);
    for (line, mut cells) in rows {
        while cells.len() > shape.columns && cells.last() == Some(&"") {
            cells.pop();
        }
        if cells.len() != shape.columns {
            let error =
                Error::input(format!("this row has {} cells, but {needed}", cells.len())).at(&source.location_of(line));
            let ambiguous = separator == Some(',') && cells.len() > shape.columns;
            return Err(if ambiguous {
                error.help("with decimal commas, separate the cells by semicolons")
            } else {
                error
            });
        }
        grid.extend(cells);
    }
    Ok(grid)
}

fn number(cell: &str) -> Option<f64> {
    if matches!(cell, "" | ".") {
        return Some(0.0);
    }
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A file's one grid of numbers, in reading order. `check` says what is wrong with a value.
pub(crate) fn numbers(source: &Arc<Source>, shape: Shape, check: fn(f64) -> Option<&'static str>) -> Result<Vec<f64>> {
    let lines: Vec<&str> = blocks(&source.text).flatten().collect();
    let cells = cells(source, &lines, shape, |cell| number(cell).is_some())?;
    // `1,234` is 1234 beside 987, and 1.234 beside 0,987: only its neighbours can tell.
    let may_be_grouped = |cell: &&&str| {
        cell.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
    };
    if let Some(cell) = cells.iter().find(may_be_grouped)
        && cells.iter().filter(|cell| cell.contains(',')).all(|cell| may_be_grouped(&cell))
    {
        let error = Error::input(format!("in `{cell}` the comma may mark decimals or thousands"));
        return Err(error
            .at(&source.location_of(cell))
            .help("write decimals with a point, and thousands with no mark"));
    }
    let read = |cell: &&str| {
        let refuse = |why: &str| Error::input(format!("`{cell}` {why}")).at(&source.location_of(cell));
        let value = number(cell).ok_or_else(|| refuse("is not a number").help("a cell is a number, `.` or empty"))?;
        check(value).map_or(Ok(value), |why| Err(refuse(why)))
    };
    cells.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    const SHAPE: Shape = Shape { columns: 3, rows: 2 };

    fn read(text: &str) -> Result<Vec<f64>> {
        numbers(&Source::new("grid", text), SHAPE, |_| None)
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
