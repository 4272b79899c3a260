//! The crate's error type, which can point at the text that caused it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// An error's message is cut to this length, since it may quote a whole line of a file.
const MAX_MESSAGE_LENGTH: usize = 600;

/// The result of anything in this crate that can fail.
///
/// ```
/// fn cells(text: &str) -> seatrial::Result<Vec<seatrial::Cell>> {
///     text.split(' ').map(str::parse).collect()
/// }
///
/// assert!(cells("A1 B2").is_ok());
/// assert!(cells("A1 2B").is_err());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The category of an [`Error`].
///
/// ```
/// use seatrial::{ErrorKind, Rules};
///
/// let error = "board=0x0".parse::<Rules>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An experiment, a file or an argument is wrong.
    Input,
    /// Something else failed, such as a disk or a bot.
    Failure,
    /// The work was asked to stop.
    Interrupted,
}

/// What went wrong. `Display` adds where it went wrong, and how to correct it.
///
/// ```
/// use seatrial::{Catalogue, Experiment};
///
/// let error = Experiment::compare(&["kobayshi"], &Catalogue::default()).unwrap_err();
/// assert_eq!(error.message(), "unknown attack `kobayshi`");
/// assert!(error.to_string().contains("did you mean `kobayashi`?"));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    location: Option<Location>,
}

/// A text that the user wrote, such as a file or an argument, and its name.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// A range of bytes in a [`Source`].
#[derive(Debug, Clone)]
pub(crate) struct Location {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// The location of `span`, widened to whole characters.
    pub fn location(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        Location { source: Arc::clone(self), span: start..end }
    }

    /// The location of `part`, which must be a slice of this source's text.
    pub fn location_of(self: &Arc<Self>, part: &str) -> Location {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.location(start..start.saturating_add(part.len()))
    }
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, help: None, location: None }))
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

    /// A failure to do `action`, such as "read" or "write", to `path`.
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::failure(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Sets the advice on how to correct the error.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a line of help below any existing help.
    pub(crate) fn more_help(mut self, more: &str) -> Self {
        self.0.help = match self.0.help {
            Some(help) => Some(format!("{help}\n{more}")),
            None => Some(more.into()),
        };
        self
    }

    /// Points at `location`, unless the error has a location already. The first one set is the most precise.
    pub(crate) fn at(mut self, location: &Location) -> Self {
        self.0.location.get_or_insert_with(|| location.clone());
        self
    }

    /// Prefixes the message with what was being read or done.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// The error's category.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in one line, without the location and the advice that `Display` adds.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The part of the user's text that the error points at.
    pub(crate) fn located_text(&self) -> Option<&str> {
        let Location { source, span } = self.0.location.as_ref()?;
        source.text.get(span.clone())
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let title = Level::ERROR.primary_title(shorten(&self.0.message, MAX_MESSAGE_LENGTH));
        let mut group = Group::with_title(title);
        if let Some(Location { source, span }) = &self.0.location {
            let mark = AnnotationKind::Primary.span(span.clone());
            group = group.element(Snippet::source(&source.text).path(&source.name).annotation(mark));
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        renderer.render(&[group])
    }
}

/// `text`, with its middle replaced by `…` if it has more than `max_length` characters.
pub(crate) fn shorten(text: &str, max_length: usize) -> String {
    let length = text.chars().count();
    if length <= max_length {
        return text.into();
    }

    let head_length = max_length / 2;
    let tail_length = max_length.saturating_sub(head_length + 1);
    let head: String = text.chars().take(head_length).collect();
    let tail: String = text.chars().skip(length - tail_length).collect();
    format!("{head}…{tail}")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered = self.render(&Renderer::plain());
        f.write_str(rendered.strip_prefix("error: ").unwrap_or(&rendered))
    }
}

// A `main` that returns an error prints it with `Debug`, so that must be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
