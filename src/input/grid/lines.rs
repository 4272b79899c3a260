//! Cutting a file into blocks of lines.

/// What a spreadsheet writes for a formula that failed. These are cells, although they start like a comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"];

/// The lines of `text` without their comments, in the groups that blank lines separate.
pub(crate) fn blocks(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut lines = lines(text).filter(|line| !is_ignored(line)).map(without_comment);
    std::iter::from_fn(move || {
        let block: Vec<&str> =
            lines.by_ref().skip_while(|line| is_blank(line)).take_while(|line| !is_blank(line)).collect();
        (!block.is_empty()).then_some(block)
    })
}

/// Splits at LF, at CRLF, and at the lone CR that Excel's Macintosh formats write.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// Whether the whole line is a comment, which a spreadsheet may have quoted, or Excel's `sep=` line.
fn is_ignored(line: &str) -> bool {
    let start = line.trim_start_matches(|character: char| character.is_whitespace() || character == '"');
    starts_comment(start) || start.starts_with("sep=")
}

fn without_comment(line: &str) -> &str {
    match line.match_indices('#').find(|&(offset, _)| starts_comment(&line[offset..])) {
        Some((offset, _)) => &line[..offset],
        None => line,
    }
}

fn starts_comment(text: &str) -> bool {
    text.starts_with('#') && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A line of tabs is not blank: it is a row of empty cells.
fn is_blank(line: &str) -> bool {
    line.trim().is_empty() && !line.contains('\t')
}
