//! What makes a file or a folder an entry of a contest, and the command that runs it.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use itertools::Itertools;

pub(crate) const WHAT_IS_AN_ENTRY: &str = "an entry is an executable file, a file that ends in .py, .js, .mjs, .java or \
                                           .jar, or a folder that has at its top such a file called `main`, as in \
                                           main.py, or a `run` script that starts with #!; unpack an archive first";

/// The file that starts an entry which is a folder, if it has one.
pub(super) const RUN_FILE: &str = "run";
/// The words that come before a script, by its extension.
const INTERPRETERS: [(&str, &[&str]); 5] =
    [("py", &["python3"]), ("js", &["node"]), ("mjs", &["node"]), ("java", &["java"]), ("jar", &["java", "-jar"])];
/// Python looks for modules beside a script first, so an entry such as `random.py` would import itself.
/// This makes it look there last.
const RUN_LONE_PYTHON_SCRIPT: &str = "import sys; sys.path.append(sys.path.pop(0)); \
                                      import runpy; runpy.run_path(sys.argv.pop(), run_name='__main__')";
/// A compiled program has a zero byte among this many at its start, and a text has none.
const HEADER_BYTES: u64 = 64;

/// The command that runs `path`, if that is an entry. It works in the folder that holds the entry's files.
pub(crate) fn entry_command(path: &Path) -> Option<Vec<String>> {
    if path.is_dir() {
        return folder_command(path);
    }
    if !path.is_file() {
        return None;
    }

    let name = path.file_name()?.to_str()?;
    match interpreter(path) {
        Some(["python3"]) => Some(command(&["python3", "-c", RUN_LONE_PYTHON_SCRIPT], name)),
        Some(words) => Some(command(words, name)),
        None => (is_executable(path) && !is_plain_text(path)).then(|| command(&[], name)),
    }
}

fn folder_command(folder: &Path) -> Option<Vec<String>> {
    // An archive may have lost its permissions, so the copy of this file is made executable.
    let run = folder.join(RUN_FILE);
    if run.is_file() && !is_plain_text(&run) {
        return Some(command(&[], RUN_FILE));
    }

    let files = fs::read_dir(folder).ok()?.flatten().map(|file| file.path());
    let is_main = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
    let mains: Vec<_> = files.filter(|path| is_main(path) && path.is_file()).sorted().collect();
    INTERPRETERS.iter().find_map(|(extension, words)| {
        let main = mains.iter().find(|main| has_extension(main, extension))?;
        Some(command(words, main.file_name()?.to_str()?))
    })
}

fn interpreter(path: &Path) -> Option<&'static [&'static str]> {
    INTERPRETERS.iter().find(|(extension, _)| has_extension(path, extension)).map(|&(_, words)| words)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn command(interpreter: &[&str], file_name: &str) -> Vec<String> {
    // With `./` in front, no name is taken for a flag or looked up in the PATH.
    interpreter.iter().map(ToString::to_string).chain([format!("./{file_name}")]).collect()
}

pub(crate) fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// Whether the file is neither a script with `#!` nor compiled. Its permissions do not tell, since a Windows drive
/// marks every file as executable.
fn is_plain_text(path: &Path) -> bool {
    let mut header = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header)).is_ok();
    is_read && !header.starts_with(b"#!") && !header.contains(&0)
}
