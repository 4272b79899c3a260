//! A fault of the machine stops a run, and counts against no bot.

use crate::support::{Sandbox, assert_contains};

#[test]
fn too_many_open_files_stop_a_run_that_then_resumes() {
    let sandbox = Sandbox::with_rogue();
    let command = "match b:start=1..4/1 --bot b=./rogue --matches 4 --games 30 --threads 8";

    let outcome = sandbox.shell(&format!("ulimit -n 20; seatrial {command} --out r"));
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert_contains(&outcome.stderr, &["Too many open files", "no bot is blamed", "--resume"]);
    assert!(!outcome.stderr.contains("disqualified"), "{}", outcome.stderr);

    sandbox.run(&format!("{command} --out r --resume"));
    sandbox.run(&format!("{command} --out whole"));
    sandbox.assert_same_tables("whole", "r");
}

#[cfg(target_os = "linux")]
#[test]
fn runs_are_stored_and_moved_on_a_file_system_that_can_do_less() {
    let sandbox = Sandbox::with("lesser.c", include_str!("lesser_files.c"));
    let compiler = sandbox.shell("cc -shared -fPIC -o lesser.so lesser.c");
    assert_eq!(compiler.code, Some(0), "{}", compiler.stderr);

    for arguments in ["parity random", "parity ripple", "parity --resume"] {
        let outcome =
            sandbox.shell(&format!("LD_PRELOAD=$PWD/lesser.so seatrial compare {arguments} --games 9 --out r"));
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    }
    assert_eq!(["r.1", "r.2", "r"].map(|folder| sandbox.summary(&format!("report {folder}")).len()), [2, 2, 1]);
    assert!(sandbox.path("sync-refused").exists());
}
