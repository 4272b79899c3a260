//! The starter bots that `bot new` writes.

use crate::error::Result;
use crate::input::{normalise, unknown};

pub(crate) struct Starter {
    pub file_name: &'static str,
    pub source: &'static str,
    /// The command that compiles it, if it needs one.
    pub build_command: Option<&'static str>,
    pub run_command: &'static str,
}

impl Starter {
    pub fn for_language(name: &str) -> Result<Self> {
        let (file_name, source, build_command, run_command) = match normalise(name).as_str() {
            "python" | "python3" | "py" => ("my_bot.py", include_str!("starters/my_bot.py"), None, "python3 my_bot.py"),
            "c" => ("my_bot.c", include_str!("starters/my_bot.c"), Some("cc -O2 -o my_bot my_bot.c"), "./my_bot"),
            "javascript" | "js" | "node" => ("my_bot.js", include_str!("starters/my_bot.js"), None, "node my_bot.js"),
            "java" => ("MyBot.java", include_str!("starters/MyBot.java"), None, "java MyBot.java"),
            _ => return Err(unknown("language", name, &["python", "c", "javascript", "java"])),
        };
        Ok(Self { file_name, source, build_command, run_command })
    }
}
