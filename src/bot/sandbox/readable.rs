//! The files that every entry may read: the system, and the organiser's interpreters.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;

const SYSTEM_PREFIXES: [&str; 3] = ["/usr/local", "/usr", "/"];
/// What counts as installed software under a prefix. The rest may be anything, since a prefix can be a home folder.
const INSTALLED: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "conf", "pyvenv.cfg"];
/// Of /proc there is only what describes the machine, since the rest shows other processes.
const SYSTEM_FILES: [&str; 13] = [
    "/usr/share",
    "/usr/include",
    "/nix/store",
    "/gnu/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/version",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/sys/kernel/mm",
];

/// Commands that print an interpreter's prefixes, each on a line after `home = `, with the one that it runs from first.
/// What is on the PATH may be a version manager's script, or belong to a virtual environment.
const PROBES: [&[&str]; 3] = [
    &["python3", "-Ic", "import sys; print('home =', sys.prefix); print('home =', sys.base_prefix)"],
    &["node", "-p", "'home = ' + path.resolve(process.execPath, '../..')"],
    &["java", "-XshowSettings:properties", "-version"],
];

#[derive(Debug)]
pub(super) struct Readable {
    /// None of them is a link.
    pub paths: Vec<PathBuf>,
    /// The PATH of an entry.
    pub search_path: OsString,
}

impl Readable {
    pub fn find() -> Self {
        // An interpreter of the system must not put its folder ahead of another that the organiser chose.
        let system = SYSTEM_PREFIXES.map(PathBuf::from);
        let own = interpreter_prefixes().into_iter().filter(|prefix| !system.contains(prefix));
        let prefixes: Vec<PathBuf> = own.chain(system.clone()).unique().collect();

        let installed = prefixes.iter().cartesian_product(INSTALLED).map(|(prefix, name)| prefix.join(name));
        let paths = installed.chain(SYSTEM_FILES.map(PathBuf::from)).filter_map(|path| path.canonicalize().ok());
        let mut paths: Vec<PathBuf> = paths.unique().collect();
        add_public(Path::new("/etc"), &mut paths);

        let folders: Vec<OsString> = prefixes.iter().map(|prefix| prefix.join("bin").into()).collect();
        Self { paths, search_path: folders.join(":".as_ref()) }
    }
}

fn interpreter_prefixes() -> Vec<PathBuf> {
    let start = |words: &&[&str]| {
        let mut probe = Command::new(words[0]);
        probe.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().ok()
    };
    // All are started before any is waited for. One that is not installed is left out.
    let probes: Vec<_> = PROBES.iter().filter_map(start).collect();

    let mut prefixes = Vec::new();
    for output in probes.into_iter().filter_map(|probe| probe.wait_with_output().ok()) {
        let bytes = [output.stdout, output.stderr].concat();
        for line in String::from_utf8_lossy(&bytes).lines() {
            // Java also prints `user.home`.
            prefixes.extend(line.trim().trim_start_matches("java.").strip_prefix("home = ").map(PathBuf::from));
        }
    }
    prefixes
}

/// Adds the fewest paths that cover what every user may read under `path`, and returns whether that is all of it. The
/// organiser may be root, and an entry must still not see passwords and keys.
fn add_public(path: &Path, paths: &mut Vec<PathBuf>) -> bool {
    let Ok(metadata) = fs::symlink_metadata(path) else { return false };
    if metadata.is_symlink() {
        return true;
    }
    if metadata.permissions().mode() & 0o004 == 0 {
        return false;
    }

    let earlier = paths.len();
    let mut is_all_public = true;
    for child in fs::read_dir(path).into_iter().flatten().flatten() {
        is_all_public &= add_public(&child.path(), paths);
    }
    if is_all_public {
        paths.truncate(earlier);
        paths.push(path.into());
    }
    is_all_public
}
