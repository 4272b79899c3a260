//! Paragraphs that can be shortened, so that a verdict stays within a few lines.

use itertools::Itertools;

use crate::results::Table;
use crate::words::count_of;

pub(super) const MAX_LINES: usize = 6;
const LINE_LENGTH: usize = 120;

pub(super) struct Paragraph {
    /// What must be said.
    main: String,
    /// Sentences that follow it if there is room.
    details: Vec<String>,
}

impl Paragraph {
    pub fn new(main: String) -> Self {
        Self { main, details: Vec::new() }
    }

    pub fn with_details(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }

    /// The same, opening with `context` and a comma.
    pub fn in_context(mut self, context: &str) -> Self {
        self.main = format!("{context}, {}", self.main);
        self
    }

    pub fn text(&self) -> String {
        [&self.main].into_iter().chain(&self.details).map(String::as_str).join(" ")
    }
}

fn lines_in(text: &str) -> usize {
    text.chars().count().div_ceil(LINE_LENGTH)
}

/// The lines that `paragraphs` take without their details.
pub(super) fn min_lines<'a>(paragraphs: impl IntoIterator<Item = &'a Paragraph>) -> usize {
    paragraphs.into_iter().map(|paragraph| lines_in(&paragraph.main)).sum()
}

/// The text of `paragraphs`, with as many details as fit in [`MAX_LINES`]. Earlier ones are preferred.
pub(super) fn shortened(paragraphs: Vec<Paragraph>) -> Vec<String> {
    let mut spare_lines = MAX_LINES.saturating_sub(min_lines(&paragraphs));
    let mut texts = Vec::new();
    for mut paragraph in paragraphs {
        let max_lines = lines_in(&paragraph.main) + spare_lines;
        while lines_in(&paragraph.text()) > max_lines {
            paragraph.details.pop();
        }
        spare_lines = max_lines - lines_in(&paragraph.text());
        texts.push(paragraph.text());
    }
    texts
}

/// As many of `paragraphs` as fit in `max_lines`, but at least one, and the `table` that has the others.
pub(super) fn first_few(
    paragraphs: impl ExactSizeIterator<Item = Paragraph>,
    max_lines: usize,
    noun: &str,
    table: Table,
) -> Vec<Paragraph> {
    let count = paragraphs.len();
    let mut shown: Vec<Paragraph> = paragraphs.take(max_lines.max(1)).collect();
    if shown.len() == count && (count <= 1 || min_lines(&shown) <= max_lines) {
        return shown;
    }

    while shown.len() > 1 && min_lines(&shown) >= max_lines {
        shown.pop();
    }
    let others = count_of((count - shown.len()) as u64, &format!("more {noun}"));
    shown.push(Paragraph::new(format!("For {others} of this kind, see {}.", table.file_name())));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(lines: usize) -> String {
        "x".repeat(lines * LINE_LENGTH - 10)
    }

    #[test]
    fn later_details_are_dropped_first_unless_they_take_no_line() {
        let paragraph = |details: &[String]| Paragraph::new(words(1)).with_details(details.to_vec());
        let texts = shortened(vec![paragraph(&[words(2)]), paragraph(&[words(1), words(1)]), paragraph(&["a".into()])]);

        assert_eq!(texts.iter().map(|text| lines_in(text)).collect::<Vec<_>>(), [3, 2, 1]);
        assert!(texts[2].ends_with(" a"));
    }

    #[test]
    fn paragraphs_that_do_not_fit_are_counted() {
        let shown = |count, max_lines| {
            let paragraphs = (0..count).map(|_| Paragraph::new(words(2)));
            first_few(paragraphs, max_lines, "row", Table::Summary).last().unwrap().text()
        };
        assert_eq!(shown(2, 4), words(2));
        assert_eq!(shown(1, 0), words(2));
        assert_eq!(shown(3, 5), "For 1 more row of this kind, see summary.csv.");
        assert_eq!(shown(9, 0), "For 8 more rows of this kind, see summary.csv.");
    }
}
