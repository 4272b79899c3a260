//! Named hits and salvo: known means, the strength of the attacks, and what bots and users see.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use seatrial::{Berth, Cell, Experiment, Rules, SunkReport, Table};

use crate::support::{Estimate, Sandbox, assert_contains, compare, estimates, number, play, summary_estimates};

fn under(experiment: Experiment, words: &str) -> Experiment {
    let mut rules = words.split_whitespace().map(|word| word.split_once('=').unwrap());
    rules.try_fold(experiment, |experiment, (key, value)| experiment.rule(key, value)).unwrap()
}

fn adjusted_means(experiment: &Experiment) -> Vec<Estimate> {
    estimates(&play(experiment).table(Table::Summary).unwrap(), "adjusted_mean", "adjusted_")
}

#[test]
fn the_mean_of_random_volleys_matches_the_formula() {
    // All 17 cells of the fleet are among the first m shots with a chance of C(m, 17) / C(100, 17).
    let has_ended = |m: u32| (0..17).map(|i| f64::from(m.saturating_sub(i)) / f64::from(100 - i)).product::<f64>();
    for salvo in [3, 5, 40] {
        let volleys = (0..100).step_by(salvo as usize);
        let expected: f64 = volleys.map(|fired| (1.0 - has_ended(fired)) * f64::from(salvo.min(100 - fired))).sum();
        // It fires at known water too, so the touching rule changes nothing.
        let experiment = under(compare(&["random"]), &format!("salvo={salvo} touching=allowed/never"));
        for mean in summary_estimates(&experiment.games(50_000).adjust(false), "mean") {
            mean.assert_near(expected, 0.0);
        }
    }
}

/// The cells of each of two ships, with a bit for each cell of a 4x3 board.
type Ships = [u16; 2];
const CELLS: u32 = 12;

/// `exact` as its documentation describes it, played against every layout with every way to break a tie.
struct ExactModel {
    rules: Rules,
    salvo: u32,
    is_named: bool,
    known: HashMap<(u16, Vec<Ships>), f64>,
}

impl ExactModel {
    fn mean(words: &str, salvo: u32) -> f64 {
        let rules: Rules = words.parse().unwrap();
        let mask = |berth: Berth| berth.cells().map(|cell: Cell| 1 << (4 * cell.row() + cell.column())).sum();
        let pairs = iproduct!(rules.berths(2).collect_vec(), rules.berths(2).collect_vec());
        let layouts = pairs.filter(|&(a, b)| rules.allow_together(a, b)).map(|(a, b)| [mask(a), mask(b)]).collect();
        Self { rules, salvo, is_named: words.contains("named"), known: HashMap::new() }.shots_left(0, layouts)
    }

    fn shots_left(&mut self, shot: u16, layouts: Vec<Ships>) -> f64 {
        if (layouts[0][0] | layouts[0][1]) & !shot == 0 {
            return 0.0;
        }
        let key = (shot, layouts);
        if !self.known.contains_key(&key) {
            let mean = self.with_volley(shot, &key.1, &[], 0);
            self.known.insert(key.clone(), mean);
        }
        self.known[&key]
    }

    /// The mean shots from here on, once `volley` has been chosen, of which those in `missed` are taken to miss.
    fn with_volley(&mut self, shot: u16, layouts: &[Ships], volley: &[u16], missed: u16) -> f64 {
        let chosen = shot + volley.iter().sum::<u16>();
        let size = self.salvo.min(CELLS - shot.count_ones());
        if volley.len() == size as usize {
            let by_answers = layouts.iter().copied().into_group_map_by(|&ships| self.answers(ships, shot, volley));
            let sum = |alike: Vec<Ships>| alike.len() as f64 * self.shots_left(chosen, alike);
            return f64::from(size) + by_answers.into_values().map(sum).sum::<f64>() / layouts.len() as f64;
        }

        let likeliest = |missed: u16| {
            let fitting = layouts.iter().map(|[a, b]| a | b).filter(|cells| cells & missed == 0).collect_vec();
            let covering = |cell: &u16| fitting.iter().filter(|&cells| cells & cell != 0).count();
            let best = (0..CELLS).map(|index| 1 << index).filter(|cell| cell & chosen == 0).max_set_by_key(covering);
            (covering(&best[0]), fitting.len(), best)
        };
        let (covering, fitting, best) =
            Some(likeliest(missed)).filter(|best| best.0 > 0).unwrap_or_else(|| likeliest(0));
        let is_open = |&ship: &u16| ship & shot != 0 && (ship & !shot != 0 || self.rules.sunk() == SunkReport::None);
        let stays_open = layouts[0].iter().any(is_open) && 2 * covering > fitting;
        let with = |&cell: &u16| {
            self.with_volley(
                shot,
                layouts,
                &[volley, &[cell]].concat(),
                if stays_open { missed } else { missed | cell },
            )
        };
        best.iter().map(with).sum::<f64>() / best.len() as f64
    }

    /// For each shot of `volley`: whether it hit, the ship's name, and what is revealed of a sinking.
    fn answers(&self, ships: Ships, mut shot: u16, volley: &[u16]) -> Vec<Option<(usize, u16)>> {
        let answer = |&cell: &u16| {
            shot |= cell;
            let ship = ships.iter().position(|ship| ship & cell != 0)?;
            let sinking = match self.rules.sunk() {
                _ if ships[ship] & !shot != 0 => 0,
                SunkReport::None => 0,
                SunkReport::Cells => ships[ship],
                _ => 1,
            };
            Some((if self.is_named { ship } else { 0 }, sinking))
        };
        volley.iter().map(answer).collect()
    }
}

#[test]
fn exact_has_the_mean_that_enumeration_gives() {
    for ((hits, salvo), touching, sunk) in iproduct!(
        [("named", 1), ("plain", 2), ("named", 3)],
        ["allowed", "corners", "never"],
        ["none", "flag", "length", "cells"]
    ) {
        let words = format!("board=4x3 fleet=2,2 hits={hits} salvo={salvo} touching={touching} sunk={sunk}");
        let mean = adjusted_means(&under(compare(&["exact"]), &words).games(4_000))[0];
        let expected = ExactModel::mean(&words, salvo);
        assert!(mean.is_near(expected, 0.0), "{words}: {mean:?} is not near {expected}");
    }
}

#[test]
fn admiral_is_the_best_under_each_rule_and_every_sinker_gains_by_names() {
    let attacks = ["admiral", "density", "terminator", "kobayashi", "parity"];
    for salvo in [1, 3, 5] {
        let means =
            |hits| adjusted_means(&under(compare(&attacks), &format!("salvo={salvo} hits={hits}")).games(6_000));
        let [plain, named] = ["plain", "named"].map(means);
        for means in [&plain, &named] {
            assert!(means[1..].iter().all(|other| means[0].value < other.value), "salvo={salvo}: {means:?}");
        }
        for ((plain, named), attack) in plain.iter().zip(named).zip(attacks) {
            assert!(named.value < plain.value, "{attack} with salvo={salvo}: {named:?} against {plain:?}");
        }
    }
}

#[test]
fn admiral_is_the_best_in_volleys_where_ships_may_not_touch() {
    let means = adjusted_means(&under(compare(&["admiral", "density"]), "salvo=3 touching=never").games(4_000));
    assert!(means[0].value < means[1].value, "{means:?}");
}

#[test]
fn admiral_beats_the_quickest_sinkers_when_losses_slow_the_fire() {
    let players = "players = ['admiral:learn=false@uniform']\nopponents = ['terminator@uniform', 'density@uniform']";
    let rules = "[rules]\nsalvo = 'ships'\nhits = ['plain', 'named']";
    let summary =
        Sandbox::with("x.toml", &format!("matches = 10\ngames = 1000\n{players}\n{rules}")).summary("run x.toml");
    assert_eq!(summary.len(), 4);
    assert!(summary.iter().all(|line| number(line, "ci_low") > 0.5), "{summary:?}");
}

#[test]
fn a_first_volley_is_the_shots_that_would_follow_as_many_misses() {
    let sandbox = Sandbox::with("corner.txt", "A1h2");
    for attack in ["density", "deathflame", "kobayashi", "ripple:start=0", "bisector", "exact"] {
        let first_shots = |salvo| {
            let rules = format!("--fleet 2 --defence fixed:file=corner.txt --salvo {salvo}");
            sandbox.run(&format!("compare {attack} {rules} --games 1 --out r"));
            let replay = sandbox.run("replay r").stdout;
            let words = replay.split_whitespace().tuple_windows();
            words.filter(|(_, result)| *result == "miss").map(|(cell, _)| cell.to_owned()).take(5).collect_vec()
        };
        let alone = first_shots(1);
        assert_eq!((alone.len(), &alone), (5, &first_shots(5)), "{attack}");
    }
}

#[test]
fn a_bot_hears_the_names_and_the_results_of_a_volley_after_its_last_shot() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("one.txt", "A1h2 D1h3");
    let rules = "--fleet 3,2 --hits named --salvo 4 --defence fixed:file=one.txt";
    let summary = sandbox.summary(&format!("compare b --bot 'b=./rogue listen' {rules} --games 1 --threads 1"));

    assert_eq!(number(&summary[0], "mean"), 8.0);
    let volley = "volley 4\nshoot\nshoot\nshoot\nshoot\n";
    let first = "hit A1 ship 2\nsunk B1 2 A1h2 ship 2\nmiss C1\nhit D1 ship 1\n";
    let second = "hit E1 ship 1\nsunk F1 3 D1h3 ship 1\nmiss G1\nmiss H1\n";
    let game = format!("{volley}{first}{volley}{second}over done\n");
    assert_contains(&sandbox.read("heard"), &["hits named\nsalvo 4\nrole attack\nhello 1\n", &game]);
}

#[test]
fn a_bot_fires_less_as_it_loses_ships() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("match b admiral --bot 'b=./rogue listen' --salvo ships --matches 1 --games 6 --threads 1 --out r");
    let heard = sandbox.read("heard");
    let five = format!("volley 5\n{}", "shoot\n".repeat(5));
    assert_contains(&heard, &["\nsalvo ships\n", &five, "volley 2\nshoot\nshoot\n"]);
    assert_eq!(sandbox.run("replay r --game 3 --again").stdout, sandbox.run("replay r --game 3").stdout);
    assert_contains(&sandbox.run("explain r").stdout, &["another shot of the same volley"]);
}

#[test]
fn in_a_check_too_a_volley_has_a_shot_for_each_ship_that_the_incoming_shots_leave_afloat() {
    let sandbox = Sandbox::with_rogue();
    let check = sandbox.run("bot check './rogue listen' --salvo ships --games 2");
    assert_contains(&check.stdout, &["seatrial match mine terminator"]);

    // These are the last cells of the bot's ships, in reading order.
    let sinkings = ["E1", "D2", "C3", "C4", "B5"].map(|cell| format!("incoming {cell}"));
    let heard = sandbox.read("heard");
    let mut afloat = 5;
    for line in heard.lines() {
        afloat = if line.starts_with("game") { 5 } else { afloat - usize::from(sinkings.contains(&line.into())) };
        assert!(
            line.strip_prefix("volley ").is_none_or(|shots| shots == afloat.to_string()),
            "{line} with {afloat} afloat"
        );
    }
    assert_contains(&heard, &["volley 1\n"]);
}

#[test]
fn explain_does_not_take_the_spread_of_a_good_volley_for_a_flaw() {
    let sandbox = Sandbox::new();
    sandbox.run("compare admiral ripple --hits named --salvo 3/10 --games 60 --out r");
    let opening = |row| sandbox.run(&format!("explain r --row {row}")).stdout.lines().next().unwrap().to_owned();
    for (good, poor) in [(1, 2), (3, 4)] {
        assert_contains(&opening(good), &["no clear flaw"]);
        assert_contains(&opening(poor), &["The main flaw"]);
    }
    assert_contains(&sandbox.run("replay r --row 3").stdout, &["\nvolley 2 ", "sunk ship 5"]);
}

#[test]
fn a_forfeit_within_a_volley_is_stored_and_shown() {
    let sandbox = Sandbox::with_rogue();
    let summary = sandbox.summary("compare b --bot 'b=./rogue resign 1' --salvo 5 --games 3 --out r");
    assert_eq!(number(&summary[0], "mean"), 100.0);
    assert_contains(&sandbox.run("replay r --odds --html game.html").stdout, &["volley", "B1", "forfeited"]);

    // A defence that forfeits is charged the four volleys that 17 hits take.
    let summary = sandbox.summary("compare random --defence b --bot 'b=./rogue overlap 2' --salvo 5 --games 20");
    assert_eq!(number(&summary[0], "min"), 20.0);
}

#[test]
fn the_check_says_whether_a_bot_plays_the_boxed_rules() {
    let sandbox = Sandbox::with_rogue();
    assert_contains(&sandbox.run("bot check ./rogue").stdout, &["ok  also plays with --hits named --salvo 3"]);

    // This bot moves on only when it hears a result.
    let cases = "hello*) echo ready;; game*) n=1;; shoot) echo A$n;; miss*|hit*|sunk*) n=$((n+1));; quit) exit;;";
    sandbox.write_script("waits", &format!("while read line; do case $line in {cases} esac; done"));
    let check = "bot check ./waits --role attack --board 1x9 --fleet 2";
    assert_contains(&sandbox.run(check).stdout, &["--  does not play with --hits named --salvo 3", "The bot passes"]);
    sandbox.fails(&format!("{check} --salvo 3"), 1, &["repeated shot", "note each cell when you choose it"]);
}

#[test]
fn a_salvo_that_cannot_be_fired_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.fails("compare random --salvo 0", 2, &["`0` is not a salvo"]);
    sandbox.fails("compare random --salvo 26 --board 10x10/5x5", 2, &["more shots than the 5x5 board has cells"]);
    sandbox.fails("compare random --salvo ships", 2, &["needs matches", "nobody fires back"]);
    assert_eq!(number(&sandbox.summary("compare admiral --salvo 100 --games 10")[0], "mean"), 100.0);
}

#[test]
fn names_raise_the_sunk_report_only_in_their_own_rows() {
    let sandbox =
        Sandbox::with("x.toml", "games = 10\nattack = 'density'\n[rules]\nsunk = ['none']\nhits = ['named', 'plain']");
    let summary = sandbox.summary("run x.toml");
    assert_eq!([&summary[0]["rules.sunk"], &summary[1]["rules.sunk"]], ["length", "none"]);
}
