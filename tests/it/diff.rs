//! `diff`: two stored runs, row by row.

use seatrial::{Experiment, Halt, Options};

use crate::support::{Sandbox, assert_contains, compare, number, tournament};

/// Stores the games of `experiment` in `folder`, and skips the charts, which take most of the time.
fn store(sandbox: &Sandbox, folder: &str, experiment: &Experiment) {
    let halt = Halt::default();
    let stopper = halt.clone();
    let options = Options::default().out(sandbox.path(folder)).halt(&halt).on_event(move |event| {
        if let seatrial::Event::Reporting = event {
            stopper.request();
        }
    });
    seatrial::run(experiment, &options).unwrap_err();
}

#[test]
fn the_gate_passes_only_what_is_known_to_be_no_worse() {
    let sandbox = Sandbox::new();
    for (folder, attack) in [("old", "terminator"), ("worse", "kobayashi"), ("equal", "terminator:salt=1")] {
        store(&sandbox, folder, &compare(&[attack]).games(1_000));
    }

    for (arguments, code, phrase) in [
        ("old worse", 0, "The new attack is worse than the old, by 5."),
        ("old worse --fail-if-worse 1", 3, "is worse by more than 1 shot."),
        ("old worse --fail-if-worse 6", 0, "PASSED"),
        ("worse old --fail-if-worse 0", 0, "The new attack is better"),
        ("old equal --fail-if-worse 0.01", 3, "more games may settle it"),
        ("old equal --fail-if-worse 0.5", 0, "cannot be told apart"),
        ("old old --fail-if-worse 0", 0, "identical"),
    ] {
        let outcome = sandbox.try_run(&format!("diff {arguments}"));
        assert_eq!(outcome.code, Some(code), "{arguments}: {outcome:?}");
        assert_contains(&outcome.stdout, &[phrase]);
    }
}

#[test]
fn rows_are_matched_by_label_and_paired_if_they_share_their_games() {
    let sandbox = Sandbox::new();
    let plain = |attacks: &[&str]| compare(attacks).adjust(false).games(2_000);
    store(&sandbox, "old", &plain(&["random", "kobayashi"]));
    store(&sandbox, "new", &plain(&["kobayashi", "parity"]).seed(2));
    store(&sandbox, "one", &plain(&["kobayashi"]));
    store(&sandbox, "close", &plain(&["kobayashi:primary_bias=0.91"]));

    let [unpaired] = &sandbox.summary("diff old new")[..] else { panic!("one row is in both runs") };
    assert_eq!([&unpaired["old_row"], &unpaired["row"], &unpaired["paired"]], ["2", "1", "false"]);
    assert!((number(unpaired, "new") - number(unpaired, "old") - number(unpaired, "difference")).abs() < 1e-7);
    assert_contains(&sandbox.run("diff old new").stderr, &["only the old run has them: random vs uniform"]);
    assert_eq!(sandbox.try_run("diff old one --fail-if-worse 9").code, Some(3));
    assert_eq!(sandbox.try_run("diff one old --fail-if-worse 9").code, Some(0));

    let paired = &sandbox.summary("diff one close")[0];
    let width = |line| number(line, "ci_high") - number(line, "ci_low");
    assert_eq!(paired["paired"], "true");
    assert!(width(paired) < 0.5 * width(unpaired));
}

#[test]
fn worse_means_fewer_wins_for_a_player_and_fewer_shots_for_a_defence() {
    let sandbox = Sandbox::new();
    for (folder, player) in [("strong", "terminator"), ("weak", "parity")] {
        store(&sandbox, folder, &tournament(&[player, "ripple"]).matches(2).games(200));
    }
    store(&sandbox, "swapped", &tournament(&["ripple", "parity"]).matches(2).games(200));
    for defence in ["spread", "uniform"] {
        store(&sandbox, defence, &compare(&["terminator"]).defence(defence).unwrap().games(1_000));
    }

    assert_contains(&sandbox.run("diff strong weak").stdout, &["The new player is worse", "percentage points"]);
    assert_contains(&sandbox.run("diff weak swapped").stdout, &["cannot be told apart"]);
    assert_contains(&sandbox.run("diff strong swapped").stdout, &["The new opponent is worse"]);
    assert_contains(&sandbox.run("diff spread uniform").stdout, &["The new defence is worse"]);
    sandbox.fails("diff strong uniform", 2, &["the old run has matches and the new one solo games"]);
}

#[test]
fn runs_that_cannot_be_compared_are_refused() {
    let sandbox = Sandbox::new();
    store(&sandbox, "a", &compare(&["parity", "random"]).games(9));
    store(&sandbox, "b", &compare(&["ripple"]).games(9));

    sandbox.fails("diff a b", 2, &["no row in common"]);
    sandbox.fails("diff a nowhere", 2, &["there is no run in nowhere"]);
    sandbox.fails("diff a a --fail-if-worse -1", 2, &["0 or more"]);
}

#[test]
fn rows_that_were_played_under_other_conditions_are_not_judged() {
    let sandbox = Sandbox::new();
    let against_file = |layout: &str, folder: &str| {
        sandbox.write("layout.txt", layout);
        let defence = format!("fixed:file={}", sandbox.path("layout.txt").display());
        store(&sandbox, folder, &compare(&["terminator"]).defence(&defence).unwrap().games(300));
    };
    against_file("A1h5 J1v4 A8v3 H10h3 E10h2", "edges");
    against_file("C3h5 D4h4 D5h3 D6h3 D7h2", "centre");
    store(&sandbox, "large", &compare(&["terminator"]).games(300));
    store(&sandbox, "small", &compare(&["random"]).rule("board", "6x6").unwrap().games(300));
    store(&sandbox, "both", &compare(&["density"]).defence("clustered").unwrap().games(300));
    for games in [10, 20] {
        store(&sandbox, &format!("of-{games}"), &tournament(&["kobayashi", "random"]).matches(9).games(games));
    }

    for (runs, cause) in [
        ("large small", "the rules changed"),
        ("edges centre", "layout.txt changed"),
        ("large both", "the defence changed from uniform to clustered"),
        ("of-10 of-20", "the games per match changed"),
    ] {
        let outcome = sandbox.try_run(&format!("diff {runs} --fail-if-worse 99"));
        assert_eq!(outcome.code, Some(3), "{outcome:?}");
        assert_contains(&outcome.stdout, &["FAILED", cause]);
        assert_eq!(sandbox.summary(&format!("diff {runs}"))[0]["outcome"], "incomparable");
    }
}
