//! Asking a run or a search to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that stops a run or a search from another thread. Clones share the flag.
///
/// ```
/// use seatrial::{Catalogue, ErrorKind, Event, Experiment, Halt, Options};
///
/// let halt = Halt::default();
/// let stopper = halt.clone();
/// let options = Options::default().halt(&halt).on_event(move |event| match event {
///     Event::Progress { played, .. } if played >= 1000 => stopper.request(),
///     _ => {}
/// });
///
/// let experiment = Experiment::compare(&["parity"], &Catalogue::default())?.games(1_000_000_000);
/// let error = seatrial::run(&experiment, &options).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Interrupted);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Halt {
    flag: Arc<AtomicBool>,
    /// The flag of a halt that stops this one too.
    outer_flag: Option<Arc<AtomicBool>>,
}

impl Halt {
    /// Asks the work to stop. A run that has a folder keeps its finished games there.
    pub fn request(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Fails with the error of interrupted work if a stop has been requested.
    pub(crate) fn check(&self) -> crate::Result<()> {
        if self.is_requested() { Err(crate::Error::interrupted()) } else { Ok(()) }
    }

    /// Whether a stop has been requested.
    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.outer_flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// A halt that sees a request of this one at once, and can be requested without affecting this one.
    pub(crate) fn inner(&self) -> Self {
        Self { flag: Arc::default(), outer_flag: Some(self.flag()) }
    }

    /// The shared flag, for a signal handler to set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.flag)
    }
}
