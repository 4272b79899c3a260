//! The one error type, and how it points at the text that caused it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An experiment, a file or an argument is wrong.
    Input,
    /// Something else went wrong: a disk, a bot.
    Failure,
    /// The work was asked to stop.
    Interrupted,
}

/// What went wrong, where, and what would be right.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Location>,
}

/// A text that the user wrote, with the name that they know it by.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// A stretch of a [`Source`].
#[derive(Debug, Clone)]
pub(crate) struct Location {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    pub fn location(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        Location { source: Arc::clone(self), span: start..end }
    }

    /// The place of `part`, which must be a slice of this source's text.
    pub fn location_of(self: &Arc<Self>, part: &str) -> Location {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.location(start..start.saturating_add(part.len()))
    }
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, help: None, place: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message.into())
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    /// A failure to do `action` ("write", "read") to `path`.
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::failure(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a line of help below any that is there.
    pub(crate) fn more_help(mut self, more: &str) -> Self {
        self.0.help = Some(self.0.help.map_or(more.into(), |help| format!("{help}\n{more}")));
        self
    }

    /// Points at `place`, unless the error already points somewhere more exact.
    pub(crate) fn at(mut self, place: &Location) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Says what was being read or done, before the message.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in one line, without the place and the advice that `Display` adds.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(shorten(&self.0.message, 600)));
        if let Some(Location { source, span }) = &self.0.place {
            let mark = AnnotationKind::Primary.span(span.clone());
            group = group.element(Snippet::source(&source.text).path(&source.name).annotation(mark));
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        renderer.render(&[group])
    }
}

/// `text`, with its middle left out where it has more than `most` characters.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let head = most / 2;
    let tail = most.saturating_sub(head + 1);
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered = self.render(&Renderer::plain());
        f.write_str(rendered.strip_prefix("error: ").unwrap_or(&rendered))
    }
}

// `main` functions print errors with `Debug`, so it is readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
