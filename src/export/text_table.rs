//! A table of formatted cells, for people to read in the terminal, in Markdown or on the page.

use comfy_table::{CellAlignment, presets};

pub(crate) struct TextTable {
    pub columns: Vec<TextColumn>,
    /// Goes under the table, to explain a mark or to say that lines are left out.
    pub note: Option<String>,
}

pub(crate) struct TextColumn {
    pub heading: String,
    /// Text is aligned to the left, and numbers to the right.
    pub is_text: bool,
    cells: Vec<TextCell>,
}

pub(crate) struct TextCell {
    pub text: String,
    /// The file that it leads to on a page.
    pub link: Option<String>,
}

/// How much of a table is shown.
#[derive(Clone, Copy)]
pub(crate) struct Length {
    /// A table with up to this many lines is shown whole.
    pub whole: usize,
    /// A longer one is cut to this many of its best.
    pub best: usize,
}

impl Length {
    pub const WHOLE: Self = Self { whole: usize::MAX, best: usize::MAX };

    /// The lines that are shown of a table that has `all` of them.
    pub fn of(self, all: usize) -> usize {
        if all <= self.whole { all } else { self.best }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextStyle {
    Plain,
    Markdown,
}

impl TextStyle {
    /// `text` with nothing in it that this style would take for markup.
    pub fn escape(self, text: &str) -> String {
        if self == Self::Plain {
            return text.into();
        }
        let mut escaped = String::new();
        for (offset, c) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + c.len_utf8()..]);
            let is_in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            let starts_block = after.starts_with([' ', '#']) && before.bytes().all(|byte| byte.is_ascii_digit());
            if "|*<>[]`\\~&$".contains(c) || (c == '_' && !is_in_word) || (starts_block && "#-+.)".contains(c)) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    }
}

/// Each method adds a column, from a function that gives a line's cell.
pub(crate) struct TextTableBuilder<T> {
    lines: Vec<T>,
    columns: Vec<TextColumn>,
}

impl<T> TextTableBuilder<T> {
    pub fn text(mut self, heading: &str, cell: impl Fn(&T) -> String) -> Self {
        let cells = self.lines.iter().map(|line| TextCell { text: cell(line), link: None }).collect();
        self.columns.push(TextColumn { heading: heading.into(), is_text: true, cells });
        self
    }

    /// `None` makes an empty cell.
    pub fn number(mut self, heading: &str, cell: impl Fn(&T) -> Option<String>) -> Self {
        let cells =
            self.lines.iter().map(|line| TextCell { text: cell(line).unwrap_or_default(), link: None }).collect();
        self.columns.push(TextColumn { heading: heading.into(), is_text: false, cells });
        self
    }

    /// Makes links of the cells of the last column.
    pub fn linked(mut self, link: impl Fn(&T) -> Option<String>) -> Self {
        let cells = self.columns.last_mut().into_iter().flat_map(|column| &mut column.cells);
        for (cell, line) in cells.zip(&self.lines) {
            cell.link = link(line);
        }
        self
    }

    pub fn build(self) -> TextTable {
        TextTable { columns: self.columns, note: None }
    }
}

impl TextTable {
    /// Starts a table with a line for each of `lines`.
    pub fn of<T>(lines: impl IntoIterator<Item = T>) -> TextTableBuilder<T> {
        TextTableBuilder { lines: lines.into_iter().collect(), columns: Vec::new() }
    }

    /// This table, with the sentences of `notes` as its note.
    pub fn with_notes(self, notes: &[String]) -> Self {
        Self { note: (!notes.is_empty()).then(|| notes.join(" ")), ..self }
    }

    /// The cells line by line, each with its column.
    pub fn lines(&self) -> Vec<Vec<(&TextColumn, &TextCell)>> {
        let height = self.columns.first().map_or(0, |column| column.cells.len());
        let line = |index: usize| self.columns.iter().map(|column| (column, &column.cells[index])).collect();
        (0..height).map(line).collect()
    }

    /// The table and its note.
    pub fn render(&self, style: TextStyle) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(match style {
            TextStyle::Plain => presets::NOTHING,
            TextStyle::Markdown => presets::ASCII_MARKDOWN,
        });
        table.set_header(self.columns.iter().map(|column| style.escape(&column.heading)));
        for line in self.lines() {
            table.add_row(line.iter().map(|(_, cell)| style.escape(&cell.text)));
        }
        for (rendered, column) in table.column_iter_mut().zip(&self.columns) {
            rendered.set_cell_alignment(if column.is_text { CellAlignment::Left } else { CellAlignment::Right });
            if style == TextStyle::Plain {
                rendered.set_padding((0, 2));
            }
        }

        let mut text = table.trim_fmt() + "\n";
        if let Some(note) = &self.note {
            text += &format!("\n{}\n", style.escape(note));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::TextStyle;

    #[test]
    fn no_markdown_is_left_active() {
        let escaped = ["_a_ ~~b~~ &amp; $c$", "__init__", "1. ada", "## x", "hit_gain=-1.5"]
            .map(|text| TextStyle::Markdown.escape(text));
        assert_eq!(escaped, [r"\_a\_ \~\~b\~\~ \&amp; \$c\$", r"\_\_init\_\_", r"1\. ada", r"\## x", "hit_gain=-1.5"]);
    }
}
