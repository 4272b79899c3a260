//! Cutting a file into blocks of lines.

use itertools::Itertools;

/// What a spreadsheet writes for a formula that failed. These are cells, although they start like a comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"];
const OPENING: &str = "[{(";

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
    let mut lines =
        lines(text).filter(move |line| !is_ignored(line, hash)).map(move |line| without_comment(line, hash));
    let blocks = std::iter::from_fn(move || {
        let block: Vec<&str> =
            lines.by_ref().skip_while(|line| is_blank(line)).take_while(|line| !is_blank(line)).collect();
        (!block.is_empty()).then(|| without_brackets(text, block))
    });
    blocks.filter(|block| !block.is_empty())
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
    let start = line.match_indices('#').find(|&(offset, _)| starts_comment(&line[offset..], hash));
    start.map_or(line, |(offset, _)| &line[..offset])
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

/// The rows of the array that these `lines` of `text` print, or else the lines without a pair of brackets around them.
fn without_brackets<'a>(text: &'a str, lines: Vec<&'a str>) -> Vec<&'a str> {
    let is_bracketed = |line: &&str| line.trim_start().starts_with(['[', '{', ']', '}']);
    let marks = || lines.iter().flat_map(|line| line.split_whitespace()).flat_map(str::chars);
    let is_nested = marks().tuple_windows().any(|(first, second)| OPENING.contains(first) && OPENING.contains(second));
    if is_nested || (lines.iter().any(is_bracketed) && marks().filter(|&mark| "[{".contains(mark)).count() > 1) {
        return innermost_pairs(text, &lines);
    }
    let lines = lines.into_iter().map(|line| if is_bracketed(&line) { line.trim_matches(is_padding) } else { line });
    lines.filter(|line| !line.is_empty()).collect()
}

/// What the deepest pairs of brackets hold, wherever the lines break. An empty row parts one grid from the next.
fn innermost_pairs<'a>(text: &'a str, lines: &[&'a str]) -> Vec<&'a str> {
    let (mut depth, mut start, mut rows) = (0, None, Vec::new());
    for bracket in lines.iter().flat_map(|line| line.matches(['[', '{', '(', ']', '}', ')'])) {
        let offset = bracket.as_ptr().addr() - text.as_ptr().addr();
        match (OPENING.contains(bracket), start.take()) {
            (true, _) => start = Some(offset + 1),
            (false, Some(start)) => rows.push((depth, text[start..offset].trim_matches(is_padding))),
            (false, None) => rows.push((depth + 1, &bracket[..0])),
        }
        depth += if start.is_some() { 1 } else { -1 };
    }
    let mut rows = rows.into_iter().max_set_by_key(|&(depth, _)| depth);
    rows.pop_if(|(_, row)| row.is_empty());
    rows.into_iter().map(|(_, row)| row).collect()
}

fn is_padding(character: char) -> bool {
    "[]{},;".contains(character) || character.is_whitespace()
}

/// A line of tabs is not blank: it is a row of empty cells.
fn is_blank(line: &str) -> bool {
    line.trim().is_empty() && !line.contains('\t')
}
