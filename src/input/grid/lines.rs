//! Cutting a file into blocks of lines.

/// What a spreadsheet writes for a formula that failed. These are cells, although they start like a comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"];

/// What `#` means in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hash {
    /// It starts a comment.
    Comment,
    /// It is a cell, unless a word follows it.
    Mark,
}

/// The lines of `text` without their comments and brackets, in the groups that blank lines separate.
pub(crate) fn blocks(text: &str, hash: Hash) -> impl Iterator<Item = Vec<&str>> {
    let lines = lines(text).filter(move |line| !is_ignored(line, hash)).map(move |line| without_comment(line, hash));
    let mut lines = lines.flat_map(without_brackets);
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
fn is_ignored(line: &str, hash: Hash) -> bool {
    let start = line.trim_start_matches(|character: char| character.is_whitespace() || character == '"');
    starts_comment(start, hash) || start.starts_with("sep=")
}

fn without_comment(line: &str, hash: Hash) -> &str {
    match line.match_indices('#').find(|&(offset, _)| starts_comment(&line[offset..], hash)) {
        Some((offset, _)) => &line[..offset],
        None => line,
    }
}

fn starts_comment(text: &str, hash: Hash) -> bool {
    // Water may be drawn with one letter, so it takes two different ones to make a word.
    let has_word = || {
        let up_to_next_hash = text.trim_start_matches('#').chars().take_while(|&character| character != '#');
        let mut letters = up_to_next_hash.filter(|character| character.is_alphabetic());
        letters.next().is_some_and(|first| letters.any(|letter| letter != first))
    };
    text.starts_with('#')
        && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
        && (hash == Hash::Comment || has_word())
}

/// The rows in a line of an array from a program, such as `[[1, 2], [3, 4]],`. Any other line stays as it is.
fn without_brackets(line: &str) -> Vec<&str> {
    if !line.trim_start().starts_with(['[', '{', ']', '}']) {
        return vec![line];
    }
    let is_padding = |character: char| matches!(character, '[' | '{' | ',' | ';') || character.is_whitespace();
    line.split([']', '}']).map(|row| row.trim_matches(is_padding)).filter(|row| !row.is_empty()).collect()
}

/// A line of tabs is not blank: it is a row of empty cells.
fn is_blank(line: &str) -> bool {
    line.trim().is_empty() && !line.contains('\t')
}
