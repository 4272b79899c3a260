//! The command that the user typed, written out again to repeat or to resume it.

use std::ffi::OsString;
use std::sync::Mutex;

use crate::sync::lock;

static TYPED_WORDS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Flags that say only where or how the work is done, and so do not change the results.
const INCIDENTAL_FLAGS_WITH_VALUE: [&str; 5] = ["--out", "--bot-log", "--shard", "--threads", "--format"];
const INCIDENTAL_SWITCHES: [&str; 3] = ["--resume", "--quiet", "-q"];

/// `word` as a shell must be given it.
pub(super) fn quoted(word: &str) -> String {
    // shlex would also quote the `=`, `,` and `@` of labels, which need no quotes in an argument.
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=+@,".contains(c));
    match shlex::try_quote(word) {
        Ok(quoted) if !is_plain => quoted.into(),
        _ => word.into(),
    }
}

/// Makes `words` the command that the user typed.
pub(super) fn remember(words: &[OsString]) {
    *lock(&TYPED_WORDS) = words.iter().map(|word| word.to_string_lossy().into()).collect();
}

fn typed_words() -> impl Iterator<Item = String> {
    lock(&TYPED_WORDS).clone().into_iter()
}

/// This command without the program's folder and without its incidental flags.
pub(super) fn reproducing_command() -> String {
    let mut words = typed_words();
    let program = words.next().unwrap_or_default();
    let mut kept = vec![quoted(program.rsplit('/').next().unwrap_or_default())];

    while let Some(word) = words.next() {
        let flag = word.split_once('=').map_or(word.as_str(), |(flag, _)| flag);
        if INCIDENTAL_FLAGS_WITH_VALUE.contains(&word.as_str()) {
            // Its value is the next word.
            words.next();
        } else if !INCIDENTAL_FLAGS_WITH_VALUE.contains(&flag) && !INCIDENTAL_SWITCHES.contains(&flag) {
            kept.push(quoted(&word));
        }
    }
    kept.join(" ")
}

/// This command with `--resume`.
pub(super) fn resuming_command() -> String {
    let mut words: Vec<String> = typed_words().filter(|word| word != "--resume").map(|word| quoted(&word)).collect();
    // Whatever follows `--` is not read as a flag.
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.insert(end_of_flags, "--resume".into());
    words.join(" ")
}
