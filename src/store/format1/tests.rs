//! Runs that release 0.1.0 stored must survive a round trip, byte for byte.

use std::fs;
use std::path::{Path, PathBuf};

use crate::store::{Checkpointer, Folder, Journal, RunData};

fn fixtures() -> [PathBuf; 2] {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    [root.join("finished"), root.join("unfinished")]
}

#[test]
fn a_stored_run_is_written_back_unchanged() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        let copy = tempfile::tempdir().unwrap();
        let folder = Folder::fresh(copy.path(), |_| {}).unwrap();
        let journal = Journal::open_for_appending(&folder, &[]).unwrap();

        run.manifest.write(&folder).unwrap();
        Checkpointer::default().save(&folder, &run.manifest, run.rows.iter(), &journal).unwrap();

        for file in ["run.json", "checkpoint.bin"] {
            let original = fs::read(fixture.join(file)).unwrap();
            let written = fs::read(copy.path().join(file)).unwrap();
            assert!(written == original, "{file} of {} changed", fixture.display());
        }
    }
}

#[test]
fn an_experiment_keeps_its_id() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        assert_eq!(super::experiment_id(run.design()), run.manifest.id);
    }
}
