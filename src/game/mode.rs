//! The two ways in which games are played.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// An attack sinks one fleet, and nothing is remembered from one game to the next.
    Solo,
    /// Two players fire at each other's fleets, in a series of games from which they may learn.
    Match,
}
