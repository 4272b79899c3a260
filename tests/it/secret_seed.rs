//! The seed of a contest, and the new layouts that a mended entry meets.

use std::collections::BTreeSet;

use crate::support::{AS_POSSIBLE, Sandbox, assert_contains, text_column};

fn with_entries() -> Sandbox {
    let (sandbox, starter) = (Sandbox::new(), Sandbox::starter("python"));
    for name in ["a", "b"] {
        sandbox.write(&format!("all/{name}.py"), format!("# {name}\n{starter}"));
    }
    sandbox
}

/// The layouts that were fired at in one `row` of the run in `folder`.
fn layouts(sandbox: &Sandbox, folder: &str, row: f64) -> BTreeSet<String> {
    let games = sandbox.parquet(&format!("{folder}/games.parquet"));
    let rows = crate::support::column(&games, "row");
    text_column(&games, "layout")
        .into_iter()
        .zip(rows)
        .filter(|&(_, own)| own == row)
        .map(|(layout, _)| layout)
        .collect()
}

#[test]
fn a_contest_draws_a_seed_tells_it_and_resumes_with_it() {
    let sandbox = with_entries();
    let contest = format!("match --bots all --games 3 {AS_POSSIBLE}");
    let notes = sandbox.run(&format!("{contest} --matches 1 --out r")).stderr;
    let seed = sandbox.seed_of("r");
    assert_contains(&notes, &[&format!("the secret seed is {seed}")]);

    sandbox.run(&format!("{contest} --matches 1 --out rehearsal"));
    assert!(layouts(&sandbox, "r", 1.0).is_disjoint(&layouts(&sandbox, "rehearsal", 1.0)));

    assert_contains(&sandbox.run(&format!("{contest} --matches 2 --out r --resume")).stderr, &["after 3 games"]);
    sandbox.write("x.toml", format!("bots_from = 'all'\ngames = 3\nmatches = 2\nseed = {seed}"));
    sandbox.run(&format!("run x.toml --out again {AS_POSSIBLE}"));
    sandbox.assert_same_tables("again", "r");

    assert_contains(&sandbox.run(&format!("{contest} --matches 1 --seed 2027")).stderr, &["2027 can be guessed"]);
}

#[test]
fn shards_need_a_seed() {
    let sandbox = with_entries();
    sandbox.write("x.toml", "bots_from = 'all'\ngames = 4");
    sandbox.fails("run x.toml --shard 1/2", 2, &["the shards of a contest need a seed"]);
    for shard in [1, 2] {
        sandbox.run(&format!("run x.toml --shard {shard}/2 --seed 5 --out s{shard} {AS_POSSIBLE}"));
    }
    assert_eq!(sandbox.summary("merge s1 s2 --out r")[0]["games"], "4");
}

#[test]
fn a_mended_entry_meets_no_layout_that_it_has_seen() {
    // In both, row 2 is `a` or `b` against a built-in defence, and `other` is a row without that entry.
    for (kind, entry, other) in [("match parity --matches 1", "a", 3.0), ("compare --seed 5", "b", 1.0)] {
        let sandbox = with_entries();
        let command = format!("{kind} --bots all --games 4 --out r --resume {AS_POSSIBLE}");
        let mend = format!("echo '# mended' >>all/{entry}.py");
        sandbox.run(&command);
        let untouched = layouts(&sandbox, "r", other);
        let mut seen = layouts(&sandbox, "r", 2.0);

        // The last time, the entry sits out one run.
        for change in
            [mend.clone(), mend.clone(), format!("mv all/{entry}.py . && seatrial {command}; mv *.py all; {mend}")]
        {
            sandbox.shell(&change);
            sandbox.run(&command);
            let new = layouts(&sandbox, "r", 2.0);
            assert!(!new.is_empty() && new.is_disjoint(&seen), "{kind}");
            assert_eq!(layouts(&sandbox, "r", other), untouched);
            seen.extend(new);
        }

        let replay = sandbox.run(&format!("replay r --row 2 --game 3 --again {AS_POSSIBLE}")).stdout;
        assert!(!replay.contains("may not be"), "{replay}");
        assert_contains(&sandbox.run(&command).stderr, &["resuming r after"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn games_from_outside_the_sandbox_are_not_mixed_with_those_from_inside() {
    let sandbox = with_entries();
    let command = "compare --bots all --games 1 --out r --resume";
    sandbox.run(&format!("{command} --no-sandbox"));
    let notes = sandbox.run(command).stderr;
    assert_contains(&notes, &["the sandbox changed from --no-sandbox to --memory-limit 2G", "0 rows kept"]);
}
