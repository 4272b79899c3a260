//! Telling an entrant what the sandbox has denied, going by the entry's standard error.

use std::path::Path;

use super::start::INTERPRETER_ADVICE;

/// How the usual runtimes report a cause, and what to do about it. The first that fits counts.
const CAUSES: [(&[&str], &str); 6] = [
    (
        &["MemoryError", "out of memory", "bad_alloc", "Cannot allocate", "allocation failed", "File too large"],
        "the sandbox lets no process and no scratch file be larger than --memory-limit",
    ),
    (
        &["Operation not permitted", "EPERM", "SemLock"],
        "in the sandbox an entry cannot use the network or shared memory, signal another process, or change a \
         file's permissions or times",
    ),
    (
        &["Permission denied", "EACCES", "AccessDenied", "unable to open database"],
        "the sandbox lets an entry read only the system and its own files, write only in $TMPDIR, and run no \
         program that it has written",
    ),
    (&["sh: 1: exec: ./", "bad interpreter", "required file not found", "env: "], INTERPRETER_ADVICE),
    (
        &["cannot find symbol", "IllegalAccessError"],
        "before Java 22 only one source file is compiled, so hand in several as a .jar",
    ),
    (
        &["No such file", "not found", "No module named", "Cannot find module", "ENOENT", "KeyError"],
        "in the sandbox an entry has only its own file or folder, the packages of its interpreter or virtual \
         environment, and none of your environment variables; for several files, hand in a folder with main.py or `run`",
    ),
];

/// Advice for the `entry` at this path, if its `stderr` shows a denial. Paths there are relative to its own folder.
pub(super) fn advice(entry: &Path, stderr: &str) -> Option<String> {
    if let Some(folder) = neighbour_named_in(entry, stderr) {
        let name = entry.file_name()?.display();
        let main = entry.extension().filter(|&extension| extension != "sh");
        let main = main.map_or("run".into(), |extension| format!("main.{}", extension.display()));
        return Some(format!(
            "an entry is one file or one folder, so `{name}` cannot use the folder `{folder}` beside it: \
             move it into that folder as `{main}`, and start its paths from there"
        ));
    }
    let cause = CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| stderr.contains(sign)));
    cause.map(|(_, advice)| advice.to_string())
}

/// The name of a folder that lies beside the lone file `entry`, and that `stderr` has as a module or at the start of a path.
fn neighbour_named_in(entry: &Path, stderr: &str) -> Option<String> {
    let neighbours = Path::new(".").join(entry).parent().filter(|_| entry.is_file())?.read_dir().ok()?.flatten();
    let mut names = neighbours.filter(|found| found.path().is_dir()).flat_map(|found| found.file_name().into_string());
    let words = stderr.split(|c: char| c.is_whitespace() || "'\"`:(),".contains(c));
    let starts: Vec<&str> = words.filter_map(|word| word.trim_start_matches("./").split('/').next()).collect();
    names.find(|name| starts.contains(&name.as_str()))
}
