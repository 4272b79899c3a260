//! Taking the luck out: the means are right, their intervals cover, and the bytes do not depend on how a run was played.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use seatrial::{
    Attack, Berth, Catalogue, Cell, CellState, Event, Experiment, Options, Random, Results, Rules, Table, View,
};

use crate::calibration::{count_trials, on_small_board};
use crate::support::{Estimate, Sandbox, assert_contains, column, compare, estimates, number, play};

const SMALL_RULES: &str = "--board 6x6 --fleet 3,2";
const FAULT_CHANCE: f64 = 1.0 / 200.0;

/// How a game of [`Scanner`] goes.
#[derive(Clone, Copy, PartialEq)]
enum Play {
    Steady,
    /// It follows up no hit, and leaves the cells beside hits until last.
    Blunder,
    /// It repeats its first shot as its fifth, before any fleet can have sunk.
    Forfeit,
}

/// Scans a checkerboard and follows up its hits, except in one game of 200, where it has its `fault`.
#[derive(Clone)]
struct Scanner {
    fault: Play,
    play: Play,
}

impl Play {
    fn shot(self, view: &View) -> Cell {
        let on_checkerboard = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(2);
        let shot = match self {
            Self::Forfeit if view.shots().len() == 4 => Some(view.shots()[0]),
            Self::Blunder => view.unknown().find(|&cell| view.beside_hits().all(|beside| beside != cell)),
            _ => view.beside_hits().next().or_else(|| view.unknown().find(on_checkerboard)),
        };
        shot.or_else(|| view.unknown().next()).unwrap()
    }

    /// The mean over every layout of a fleet of two ships.
    fn exact_mean(self, rules: &Rules) -> f64 {
        let [long, short] = rules.fleet()[..] else { panic!("the fleet must have two ships") };
        let mut lengths = Vec::new();
        for first in rules.berths(long) {
            let seconds = rules.berths(short).filter(|&second| rules.allow_together(first, second));
            lengths.extend(seconds.map(|second| self.game_length(rules, &[first, second])));
        }
        lengths.iter().sum::<usize>() as f64 / lengths.len() as f64
    }

    fn game_length(self, rules: &Rules, layout: &[Berth]) -> usize {
        if self == Self::Forfeit {
            return usize::from(rules.rows() * rules.columns());
        }
        let mut shots = Vec::new();
        while layout.iter().flat_map(|berth| berth.cells()).any(|cell| !shots.contains(&cell)) {
            shots.push(self.shot(&View::after(rules, layout, &shots).unwrap()));
        }
        shots.len()
    }
}

impl Attack for Scanner {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        if view.shots().is_empty() {
            self.play = if random.chance(FAULT_CHANCE) { self.fault } else { Play::Steady };
        }
        self.play.shot(view)
    }
}

/// Asserts that the adjusted means of three scanners, and their differences, are covered in 95% of `trials`.
fn assert_scanners_are_covered(games: u64, trials: u64) {
    let scanners = [("steady", Play::Steady), ("blunders", Play::Blunder), ("forfeits", Play::Forfeit)];
    let mut catalogue = Catalogue::default();
    for (name, fault) in scanners {
        catalogue.add_attack(name, [], move |_, _| Scanner { fault, play: Play::Steady }).unwrap();
    }

    let rules: Rules = "board=6x6 fleet=3,2".parse().unwrap();
    let steady = Play::Steady.exact_mean(&rules);
    let means = scanners.map(|(_, fault)| steady + FAULT_CHANCE * (fault.exact_mean(&rules) - steady));
    let experiment = |names: &[&str]| {
        let experiment = Experiment::compare(names, &catalogue).unwrap().record(0).games(games);
        experiment.rule("board", "6x6").unwrap().rule("fleet", "3,2").unwrap()
    };

    // With only two rows in a group, a difference has a 95% interval of its own.
    for faulty in [1, 2] {
        let pair = experiment(&[scanners[0].0, scanners[faulty].0]);
        let truths = [means[0], means[faulty], means[0] - means[faulty]];
        let trial = |seed: u64| {
            let results = seatrial::run(&pair.clone().seed(seed), &Options::default().threads(1)).unwrap();
            let summary = results.table(Table::Summary).unwrap();
            let comparisons = results.table(Table::Comparisons).unwrap();
            assert!(games < 1_000 || column(&summary, "equivalent_games")[0] > 2.0 * games as f64, "{summary}");
            [
                estimates(&summary, "adjusted_mean", "adjusted_"),
                estimates(&comparisons, "adjusted_difference", "adjusted_"),
            ]
            .concat()
        };
        let all_trials: Vec<Vec<Estimate>> = (1..=trials).into_par_iter().map(trial).collect();

        // That is 5%, and three standard deviations.
        let most_misses = 0.05 * trials as f64 + 3.0 * (0.05 * 0.95 * trials as f64).sqrt();
        for (index, truth) in truths.into_iter().enumerate() {
            let misses = all_trials.iter().filter(|figures| !figures[index].covers(truth)).count();
            assert!(misses as f64 <= most_misses, "{misses} of {trials} miss figure {index} of {}", scanners[faulty].0);
        }
    }
}

#[test]
fn intervals_of_few_games_cover_despite_blunders_and_forfeits() {
    for games in [10, 30, 100] {
        assert_scanners_are_covered(games, 1_000);
    }
}

#[test]
fn intervals_of_1000_games_cover_despite_blunders_and_forfeits() {
    assert_scanners_are_covered(1_000, 400);
}

#[test]
fn intervals_of_100000_games_cover_despite_blunders_and_forfeits() {
    assert_scanners_are_covered(100_000, 30);
}

/// The results of `experiment` for the seeds from 1 to `trials`.
fn with_each_seed(experiment: &Experiment, trials: u64) -> Vec<Results> {
    let trial = |seed| seatrial::run(&experiment.clone().seed(seed), &Options::default().threads(1)).unwrap();
    (1..=trials).into_par_iter().map(trial).collect()
}

fn adjusted_mean(results: &Results) -> Estimate {
    estimates(&results.table(Table::Summary).unwrap(), "adjusted_mean", "adjusted_")[0]
}

#[test]
fn fifty_games_of_deathflame_give_its_mean_to_a_third_of_a_shot() {
    let experiment = compare(&["deathflame"]);
    let truth = adjusted_mean(&play(&experiment.clone().games(50_000).seed(0))).value;
    let means: Vec<Estimate> = with_each_seed(&experiment.games(50), 400).iter().map(adjusted_mean).collect();

    let error = (means.iter().map(|mean| (mean.value - truth).powi(2)).sum::<f64>() / 400.0).sqrt();
    assert!(error < 0.35, "{error}");
    assert!(means.iter().filter(|mean| !mean.covers(truth)).count() <= 20);
}

/// Fires where the most berths of the ships afloat pass, and above all those through a hit.
#[derive(Clone)]
struct Counter;

impl Attack for Counter {
    fn shoot(&mut self, view: &View, _: &mut Random) -> Cell {
        let mut weights = [[0; 10]; 10];
        for berth in view.afloat().flat_map(|length| view.rules().berths(length)) {
            if berth.cells().all(|cell| matches!(view.state(cell), CellState::Unknown | CellState::Hit)) {
                let hits = berth.cells().filter(|&cell| view.state(cell) == CellState::Hit).count();
                berth.cells().for_each(|cell| weights[cell.row() as usize][cell.column() as usize] += 1 << (6 * hits));
            }
        }
        view.unknown().max_by_key(|cell| weights[cell.row() as usize][cell.column() as usize]).unwrap()
    }
}

fn with_counter(attacks: &[&str]) -> Experiment {
    let mut catalogue = Catalogue::default();
    catalogue.add_attack("counter", [], |_, _| Counter).unwrap();
    Experiment::compare(attacks, &catalogue).unwrap().record(0)
}

#[test]
fn a_hundred_games_usually_show_that_admiral_beats_a_good_bot() {
    let trials = with_each_seed(&with_counter(&["counter", "admiral"]).games(100), 20);
    let shown = trials.iter().filter(|results| results.verdict().contains("admiral is better")).count();
    assert!(shown >= 16, "{shown} of 20");
}

#[test]
fn the_advice_on_more_games_knows_that_the_room_for_blunders_shrinks_fast() {
    let reach = |results: &Results| {
        let gap = estimates(&results.table(Table::Comparisons).unwrap(), "adjusted_difference", "adjusted_")[0];
        (gap.high - gap.value).max(gap.value - gap.low)
    };
    let experiment = with_counter(&["counter", "density"]);
    let [few, more] = [40, 80].map(|games| play(&experiment.clone().games(games)));
    assert_contains(&few.verdict(), &["80 games a row would halve that uncertainty"]);
    assert!((0.45..0.55).contains(&(reach(&more) / reach(&few))));

    // Going by the root of the games, it would take over 1,000.
    let warnings = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&warnings);
    let options = Options::default().on_event(move |event| {
        if let Event::Warning(warning) = event {
            heard.lock().unwrap().push_str(warning);
        }
    });
    seatrial::run(&with_counter(&["counter"]).games(100).precision(0.5), &options).unwrap();
    assert_contains(&warnings.lock().unwrap(), &["may need about 330"]);
    let enough = adjusted_mean(&play(&with_counter(&["counter"]).games(330)));
    assert!((0.45..0.55).contains(&(enough.high - enough.value)), "{enough:?}");
}

/// Forfeits every fourth of the first 200 games that it plays, and is steady otherwise.
#[derive(Clone, Default)]
struct ColdStarter {
    games: Arc<AtomicU64>,
}

impl Attack for ColdStarter {
    fn shoot(&mut self, view: &View, _: &mut Random) -> Cell {
        let games = self.games.fetch_add(view.shots().is_empty().into(), Ordering::Relaxed);
        let play = if games <= 200 && games.is_multiple_of(4) { Play::Forfeit } else { Play::Steady };
        play.shot(view)
    }
}

#[test]
fn forfeits_in_the_first_games_count_in_the_adjusted_mean() {
    let mut catalogue = Catalogue::default();
    let attack = ColdStarter::default();
    catalogue.add_attack("cold", [], move |_, _| attack.clone()).unwrap();
    let experiment = Experiment::compare(&["cold"], &catalogue).unwrap().games(5_000);
    let experiment = experiment.rule("board", "6x6").unwrap().rule("fleet", "3,2").unwrap();
    let summary = seatrial::run(&experiment, &Options::default().threads(1)).unwrap().table(Table::Summary).unwrap();
    assert_eq!(column(&summary, "forfeits"), [50.0]);

    let steady = Play::Steady.exact_mean(&"board=6x6 fleet=3,2".parse().unwrap());
    let adjusted = estimates(&summary, "adjusted_mean", "adjusted_")[0];
    adjusted.assert_near(0.99 * steady + 0.01 * 36.0, 0.0);
    assert!(!adjusted.is_near(steady, 0.0) && column(&summary, "equivalent_games")[0] > 10_000.0, "{summary}");
}

#[test]
fn against_every_defence_an_adjusted_mean_is_right_or_absent() {
    let sandbox = Sandbox::with("fixed.txt", "A1h3 A3v2");
    sandbox.write("weighted.txt", "9 9 9 1 1 1\n9 9 9 1 1 1\n5 5 5 0 0 1\n".repeat(2));

    let mut adjusted_defences = Vec::new();
    // Every strategy has a `salt`, so that gives each one line.
    for line in sandbox.summary("list").iter().filter(|line| line["role"] == "defence" && line["parameter"] == "salt") {
        let name = line["strategy"].as_str();
        let file = if sandbox.path(&format!("{name}.txt")).exists() { format!(":file={name}.txt") } else { "".into() };
        let command = format!("compare density --defence {name}{file} {SMALL_RULES}");
        if sandbox.try_run(&format!("{command} --games 1")).stderr.contains("a solo game has none") {
            continue;
        }

        let short = sandbox.summary(&format!("{command} --games 20k")).remove(0);
        if short["adjusted_mean"].is_empty() {
            assert_contains(&sandbox.run(&format!("{command} --games 1k")).stdout, &["cannot be measured against"]);
            continue;
        }
        let long = sandbox.summary(&format!("{command} --games 1M --seed 2 --no-adjust")).remove(0);
        let long = Estimate::from_line(&long, "mean");
        Estimate::adjusted_from_line(&short).assert_near(long.value, long.error());
        assert!(number(&short, "equivalent_games") > 200_000.0, "{short:?}");
        adjusted_defences.push(name.to_owned());
    }
    assert_eq!(adjusted_defences, ["uniform", "apart", "weighted", "human"]);
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_engine_and_across_resumes_and_shards() {
    // `ripple` gains little, so it has a fourth fit. `random` gains nothing, so it stops measuring.
    let text = "games = 17000\nrecord = 1500\nattack = ['terminator', 'ripple', 'random']\nrules.board = '8x8'";
    let sandbox = Sandbox::with("x.toml", text);
    sandbox.run("run x.toml --out whole --threads 1");

    for path in ["portable", "wide"] {
        assert_eq!(
            sandbox.shell(&format!("SEATRIAL_PATH={path} seatrial run x.toml --out {path} --threads 3")).code,
            Some(0)
        );
        sandbox.assert_same_tables("whole", path);
    }

    for games in [100, 256, 1_025, 4_000, 17_000] {
        sandbox.run(&format!("run x.toml --out grown --resume --games {games}"));
    }
    sandbox.assert_same_tables("whole", "grown");

    for shard in 1..=3 {
        sandbox.run(&format!("run x.toml --games 2000 --shard {shard}/3 --out {shard}"));
    }
    sandbox.run("merge 3 1 2 --out merged");
    sandbox.run("run x.toml --out merged --resume");
    sandbox.assert_same_tables("whole", "merged");
}

#[test]
fn the_released_columns_do_not_depend_on_adjusting() {
    let experiment = compare(&["terminator", "density", "random"]).games(2_000);
    let adjusted = play(&experiment);
    let plain = play(&experiment.adjust(false));

    for table in [Table::Summary, Table::Comparisons] {
        let [adjusted, plain] = [&adjusted, &plain].map(|results| results.table(table).unwrap());
        for (with, without) in adjusted.columns().iter().zip(plain.columns()) {
            if with.name().starts_with("adjusted_") || with.name() == "equivalent_games" {
                assert_eq!((with.null_count(), without.null_count()), (0, 3), "{}", with.name());
            } else {
                assert_eq!(with, without);
            }
        }
    }
}

#[test]
fn the_verdict_gives_the_gain_and_says_why_a_row_is_plain() {
    let sandbox = Sandbox::with("off.toml", "adjust = false\ngames = 1000\nattack = 'density'");
    for (command, phrase) in [
        ("compare density --games 5000", "With the luck taken out: 5,000 games, as good as "),
        ("compare density --games 10", "With the luck taken out: 10 games, as good as "),
        ("compare density --games 9", "The figures are plain: the luck was measured in fewer than 10 games."),
        ("compare density random --games 1000", "Row 2 is plain: taking out the luck gains next to nothing"),
        (
            "compare density --defence apart --defence edges --games 500",
            "Row 2 is plain: luck cannot be measured against edges",
        ),
        ("compare density --games 1000 --no-adjust", "as `adjust` is off"),
        ("run off.toml", "as `adjust` is off"),
        ("match density random --matches 2 --games 9", "luck is taken out of solo games only"),
    ] {
        assert_contains(&sandbox.run(command).stdout, &[phrase]);
    }

    sandbox.write("typo.toml", "adjust = 'flase'\nattack = 'density'");
    sandbox.fails("run typo.toml", 2, &["`flase` is neither true nor false"]);
}

#[test]
fn the_adjusted_figures_decide() {
    // `density` is ahead by 0.3 shots, which 3,000 plain games cannot show.
    let experiment = compare(&["terminator", "density"]).games(3_000);
    assert_contains(&play(&experiment).verdict(), &["density is better"]);
    assert_contains(&play(&experiment.clone().adjust(false)).verdict(), &["cannot be told apart"]);

    let games_until_sure = |adjust| {
        let results = play(&experiment.clone().games(1_000_000).until_sure(0.01).adjust(adjust));
        column(&results.table(Table::Summary).unwrap(), "games")[0]
    };
    assert!(8.0 * games_until_sure(true) <= games_until_sure(false));
}

#[test]
fn rows_that_share_most_games_are_not_told_apart_less_well_than_plainly() {
    let results = play(&compare(&["bisector:line_gain=4/4.1"]).games(2_000));
    let comparisons = results.table(Table::Comparisons).unwrap();
    let plain = estimates(&comparisons, "difference", "")[0];
    let adjusted = estimates(&comparisons, "adjusted_difference", "adjusted_")[0];

    // The difference of the two adjusted means has twice the plain error.
    assert_eq!(adjusted.value, plain.value);
    assert!(adjusted.error() < 1.25 * plain.error(), "{adjusted:?} against {plain:?}");
}

#[test]
fn recorded_luck_adds_up_to_the_adjusted_mean_and_replay_agrees() {
    let sandbox = Sandbox::with("x.toml", "games = 1500\nrecord = 'all'\nattack = 'terminator'\ndefence = 'human'");
    let summary = sandbox.summary("run x.toml --out r");
    let games = sandbox.parquet("r/games.parquet");
    let lengths: Vec<f64> =
        column(&games, "shots").iter().zip(column(&games, "luck")).map(|(shots, luck)| shots - luck).collect();
    let mean = lengths.iter().sum::<f64>() / lengths.len() as f64;
    assert!((mean - number(&summary[0], "adjusted_mean")).abs() < 1e-7, "{mean}");

    for game in [1, 257, 1_500] {
        let phrase = format!("its adjusted length is {:.1}.", lengths[game - 1]);
        for again in ["", "--again"] {
            assert_contains(&sandbox.run(&format!("replay r --game {game} {again}")).stdout, &[&phrase]);
        }
    }
    assert_contains(&sandbox.run("replay r --best").stdout, &["Good luck saved it"]);
    assert_contains(&sandbox.run("replay r --worst").stdout, &["Bad luck cost it"]);
}

#[test]
fn adjusting_cannot_be_switched_within_a_run() {
    let sandbox = Sandbox::with("x.toml", "games = 600\nattack = 'density'");
    sandbox.run("run x.toml --out r");
    sandbox.fails("run x.toml --out r --resume --no-adjust", 2, &["`adjust` changed from true to false"]);

    sandbox.run("run x.toml --shard 1/2 --out first --no-adjust");
    sandbox.run("run x.toml --shard 2/2 --out second");
    sandbox.fails("merge first second --out m", 2, &["`adjust` changed from false to true"]);
}

/// Release 0.1.0 played the first of these two shards.
#[test]
fn a_shard_of_format_1_merges_with_a_plain_one_or_after_a_resume() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-1/shard", "old");
    sandbox.run("run old/experiment.toml --shard 2/2 --out new --no-adjust");
    sandbox.run("run old/experiment.toml --out plain --no-adjust");
    for (shards, merged) in [("old new", "a"), ("new old", "b")] {
        sandbox.run(&format!("merge {shards} --out {merged}"));
        sandbox.assert_same_tables_in_format_1("plain", merged);
    }

    sandbox.run("run old/experiment.toml --shard 2/2 --out new");
    sandbox.fails("merge old new --out c", 2, &["`adjust` changed from false to true"]);
    assert!(!sandbox.try_run("merge old new --out c").stderr.contains("is missing"));
    sandbox.run("run old/experiment.toml --shard 1/2 --out old --resume");
    sandbox.run("merge old new --out c");
    sandbox.run("run old/experiment.toml --out whole");
    sandbox.assert_same_tables("whole", "c");

    sandbox.copy("tests/fixtures/format-1/unfinished", "unfinished");
    sandbox.run("report unfinished");
    assert_contains(&sandbox.read("unfinished/index.html"), &["a release that did not measure luck"]);
}

#[test]
fn a_shard_stops_if_its_bot_forfeits_the_games_of_its_pilot() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", "games = 1000\nattack = 'b'\nbots.b = './rogue repeat'");
    assert_contains(&sandbox.run("run x.toml --shard 2/2 --out r").stderr, &["forfeited 10 games in a row"]);
}

#[test]
fn tune_takes_the_luck_out_within_its_budget() {
    let text = "title = 't'\n[[attack]]\nstrategy = 'kobayashi'\nprimary_bias = { from = 0, to = 1 }";
    let sandbox = Sandbox::with("x.toml", text);
    let adjusted = sandbox.summary("tune x.toml --budget 30k --out a --threads 1").remove(1);
    let plain = sandbox.summary("tune x.toml --budget 30k --out p --no-adjust").remove(1);

    assert!(plain["adjusted_gain"].is_empty());
    let width =
        |prefix: &str| number(&adjusted, &format!("{prefix}ci_high")) - number(&adjusted, &format!("{prefix}ci_low"));
    assert!(3.0 * width("adjusted_gain_") < width("gain_"), "{adjusted:?}");
    assert!(number(&adjusted, "adjusted_gain_ci_low") > 0.0);
    assert!(number(&adjusted, "games") < number(&plain, "games"));

    sandbox.run("tune x.toml --budget 30k --out b --threads 3");
    for table in ["summary.csv", "search.csv"] {
        assert_eq!(sandbox.read(&format!("a/{table}")), sandbox.read(&format!("b/{table}")));
    }
}

#[test]
fn tune_says_where_it_leaves_the_luck_in() {
    let text = "defence = ['uniform', 'edges']\n[[attack]]\nstrategy = 'kobayashi'\nmix = { from = 0, to = 1 }";
    let sandbox = Sandbox::with("x.toml", text);

    for budget in ["4k", "30k"] {
        let outcome = sandbox.run(&format!("tune x.toml --budget {budget}"));
        assert_contains(&outcome.stdout, &["partly out", "left in against edges"]);
    }
}

#[test]
fn plain_differences_allow_for_games_that_were_not_seen() {
    let mut catalogue = Catalogue::default();
    for (name, fault) in [("steady", Play::Steady), ("forfeits", Play::Forfeit)] {
        catalogue.add_attack(name, [], move |_, _| Wavering(Scanner { fault, play: Play::Steady })).unwrap();
    }
    let experiment = Experiment::compare(&["steady", "forfeits"], &catalogue).unwrap();
    let experiment = on_small_board(experiment).record(0).adjust(false);
    let difference = |results: &Results| estimates(&results.table(Table::Comparisons).unwrap(), "difference", "")[0];

    // In 200 games the forfeit is missing about one time in three.
    let truth = difference(&play(&experiment.clone().games(100_000))).value;
    let misses = count_trials(&experiment.games(200), 200, |results| !difference(results).covers(truth));
    assert!(misses <= 10, "{misses} of 200 intervals miss {truth}");
}

/// A [`Scanner`] that, if it has a fault, also fires one early shot elsewhere in a few games.
#[derive(Clone)]
struct Wavering(Scanner);

impl Attack for Wavering {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        let shot = self.0.shoot(view, random);
        let wavers = view.shots().len() == 1 && self.0.fault != Play::Steady && random.chance(0.02);
        if wavers { view.unknown().last().unwrap() } else { shot }
    }
}
