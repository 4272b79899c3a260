//! Runs that a release stored must survive a round trip, byte for byte.

use std::fs;
use std::path::{Path, PathBuf};

use crate::store::{Checkpointer, Folder, Journal, RunData};

fn fixtures() -> [PathBuf; 4] {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    ["format-1/finished", "format-1/unfinished", "format-2/finished", "format-2/unfinished"].map(|run| root.join(run))
}

#[test]
fn a_stored_run_is_written_back_unchanged() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        let copy = tempfile::tempdir().unwrap();
        let folder = Folder::open_empty(copy.path(), |_| {}).unwrap();
        let journal = Journal::open_for_appending(&folder, &run.manifest, &[]).unwrap();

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
fn a_recorded_game_is_written_back_unchanged() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        let sides = if run.design().is_match() { 2 } else { 1 };
        let write_game = run.manifest.format.game_encoder();
        assert!(run.rows.iter().any(|row| !row.blocks.is_empty()));

        for (row, state) in run.rows.iter().enumerate() {
            for block in &state.blocks {
                let mut written = Vec::new();
                run.visit_games(row, block, |_, game| write_game(game, sides, &mut written)).unwrap();
                assert_eq!(written, run.journal.read(block).unwrap());
            }
        }
    }
}

#[test]
fn an_experiment_keeps_its_id() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        assert_eq!(run.manifest.format.experiment_id(run.design()), run.manifest.id);
    }
}
