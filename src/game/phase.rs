//! The phases of an attack's game.

/// What an attack is doing when it fires. It goes by what earlier volleys really did, even if the rules hid that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// No ship is both hit and afloat, and two or more are left.
    Hunt,
    /// One ship is left, and it has not been hit.
    LastHunt,
    /// A ship is hit but still afloat.
    Sink,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Hunt, Self::LastHunt, Self::Sink];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hunt => "hunt",
            Self::LastHunt => "last_hunt",
            Self::Sink => "sink",
        }
    }

    /// Its name in sentences.
    pub fn activity(self) -> &'static str {
        match self {
            Self::Hunt => "hunting the earlier ships",
            Self::LastHunt => "hunting the last ship",
            Self::Sink => "sinking wounded ships",
        }
    }
}
