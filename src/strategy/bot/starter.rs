//! The bots that `bot new` writes.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    C,
    JavaScript,
}

impl Language {
    pub fn file_name(self) -> &'static str {
        ["my_bot.py", "my_bot.c", "my_bot.js"][self as usize]
    }

    pub fn source(self) -> &'static str {
        match self {
            Self::Python => include_str!("starters/my_bot.py"),
            Self::C => include_str!("starters/my_bot.c"),
            Self::JavaScript => include_str!("starters/my_bot.js"),
        }
    }

    /// The command that builds it, if it needs one.
    pub fn build_command(self) -> Option<&'static str> {
        (self == Self::C).then_some("cc -O2 -o my_bot my_bot.c")
    }

    pub fn run_command(self) -> &'static str {
        ["python3 my_bot.py", "./my_bot", "node my_bot.js"][self as usize]
    }
}
