//! Nothing that a release stored is lost in today's format, which takes fields that it does not know.

use std::path::{Path, PathBuf};

use ciborium::Value;

use super::{Checkpointer, FORMAT_VERSION, Folder, Journal, RowState, RunData};

fn fixtures() -> [PathBuf; 4] {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    ["format-1/finished", "format-1/unfinished", "format-2/finished", "format-2/unfinished"].map(|run| root.join(run))
}

#[test]
fn a_stored_run_is_the_same_after_it_is_written_in_the_current_format() {
    for fixture in fixtures() {
        let mut run = RunData::open(&fixture).unwrap();
        run.manifest.format_version = FORMAT_VERSION;
        let copy = tempfile::tempdir().unwrap();
        let folder = Folder::open_empty(copy.path(), |_| {}).unwrap();
        run.manifest.write(&folder).unwrap();
        Checkpointer::default().save(&folder, &run.manifest, run.rows.iter(), &Journal::disabled()).unwrap();
        std::fs::copy(fixture.join("records.bin"), copy.path().join("records.bin")).unwrap();

        let written = RunData::open(copy.path()).unwrap();
        assert_eq!(format!("{:?}", written.manifest), format!("{:?}", run.manifest));
        assert!(format!("{:?}", written.rows) == format!("{:?}", run.rows), "{}", fixture.display());
    }
}

#[test]
fn a_recorded_game_is_written_back_unchanged() {
    for fixture in fixtures() {
        let run = RunData::open(&fixture).unwrap();
        let sides = if run.design().is_match() { 2 } else { 1 };
        assert!(run.rows.iter().any(|row| !row.blocks.is_empty()));

        for (row, state) in run.rows.iter().enumerate() {
            for block in &state.blocks {
                let mut written = Vec::new();
                run.visit_games(row, block, |_, game| game.write(sides, run.design().rules_of(row), &mut written))
                    .unwrap();
                assert_eq!(written, run.journal.read(block).unwrap());
            }
        }
    }
}

#[test]
fn a_row_may_lack_a_counter_or_have_an_unknown_one() {
    let row = RunData::open(&fixtures()[2]).unwrap().rows.remove(0);
    let mut stored = Value::serialized(&row).unwrap();
    let (_, tally) = &mut stored.as_map_mut().unwrap()[0];
    let (name, _) = tally.as_map_mut().unwrap().iter_mut().find(|(name, _)| *name == "phases".into()).unwrap();
    *name = "from_a_later_release".into();

    let mut read: RowState = stored.deserialized().unwrap();
    assert!(read.tally.lacks_counters() && !row.tally.lacks_counters());
    read.tally.phases.clone_from(&row.tally.phases);
    assert!(read.tally == row.tally);
}
