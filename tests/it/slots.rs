//! Bots and Rust attacks that hold many games at once.
//!
//! `./slotted SLOTS FAULT N` is the bot of slotted.c. With 0 slots it speaks the protocol without them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use seatrial::{Attack, BatchAttack, Catalogue, Cell, Experiment, Options, Random, Table, View};

use crate::support::{AS_POSSIBLE, Sandbox, assert_contains, column, number, parse_csv, play};

fn with_slotted() -> Sandbox {
    let sandbox = Sandbox::with("slotted.c", include_str!("slotted.c"));
    assert_eq!(sandbox.shell("cc -O1 -o slotted slotted.c").code, Some(0));
    sandbox
}

/// The numbers that the bots have written to `file` since the last call.
fn take_numbers(sandbox: &Sandbox, file: &str) -> Vec<u64> {
    let numbers = sandbox.read(file).lines().map(|line| line.parse().unwrap()).collect();
    sandbox.write(file, "");
    numbers
}

/// Runs `command` with the bot `b`, without slots and with them, and asserts that the tables are the same. Returns how
/// often the second run started a process.
#[track_caller]
fn assert_slots_change_nothing(sandbox: &Sandbox, command: &str, fault: &str) -> usize {
    sandbox.shell("rm -rf one many");
    sandbox.run(&format!("{command} --bot 'b=./slotted 0 {fault}' --threads 1 --out one"));
    take_numbers(sandbox, "starts");

    let outcome = sandbox.run(&format!("{command} --bot 'b=./slotted 64 {fault}' --threads 2 --out many"));
    assert!(!outcome.stderr.contains("warning"), "{command} with {fault}: {}", outcome.stderr);
    assert!(take_numbers(sandbox, "rounds").into_iter().any(|slots| slots > 3), "{command} with {fault}");
    sandbox.assert_same_tables("one", "many");
    take_numbers(sandbox, "starts").len()
}

#[test]
fn slots_give_the_tables_of_one_slot_in_either_role_against_anyone() {
    let sandbox = with_slotted();
    let plain = "--bot 'plain=./slotted 0'";
    for command in [
        "compare b --games 300".to_owned(),
        "compare terminator --defence b --games 100".into(),
        format!("compare b --defence plain {plain} --games 100"),
        "match b b:salt=1 --matches 12 --games 11".into(),
        "match b admiral kobayashi:learn_placement=0.5@b --matches 12 --games 5 --turns again-on-hit".into(),
    ] {
        assert_slots_change_nothing(&sandbox, &command, "none");
    }
}

#[test]
fn an_illegal_answer_or_a_resignation_affects_only_its_slot() {
    let sandbox = with_slotted();
    for (command, fault) in [
        ("compare b --games 150", "repeat 5"),
        ("compare b --games 150", "resign 5"),
        ("match b terminator --matches 12 --games 9", "repeat 5"),
        ("match b terminator --matches 12 --games 9", "overlap 5"),
    ] {
        // Three or four processes play the checks, and each thread has one.
        assert!(assert_slots_change_nothing(&sandbox, command, fault) <= 6, "{command} with {fault}");
        assert!(sandbox.csv("many/forfeits.csv").len() > 10);
    }
}

#[test]
fn after_a_crash_or_a_timeout_only_the_guilty_game_is_forfeited() {
    let sandbox = with_slotted();
    for (command, fault) in [
        ("compare b --games 300", "crash 40"),
        ("compare b --games 100", "nonsense 20"),
        ("compare b --games 60 --move-timeout 1", "hang 40"),
        ("compare random --defence b --games 100", "drown 20"),
        ("match b b:salt=1 --matches 12 --games 11", "crash 40"),
    ] {
        assert_slots_change_nothing(&sandbox, command, fault);
        assert!(!sandbox.csv("many/forfeits.csv").is_empty(), "{command} with {fault}");
    }
}

#[test]
fn a_resumed_run_and_merged_shards_have_the_tables_of_a_whole_run() {
    let sandbox = with_slotted();
    sandbox.write("x.toml", "games = 600\nretries = 1\nattack = 'b'\nbots.b = './slotted 64 repeat 3'");
    sandbox.run("run x.toml --out whole --threads 1");
    for games in [30, 256, 600] {
        sandbox.run(&format!("run x.toml --out grown --resume --games {games} --threads 3"));
    }
    sandbox.assert_same_tables("whole", "grown");

    sandbox.run("run x.toml --shard 1/2 --out 1");
    sandbox.run("run x.toml --shard 2/2 --out 2");
    sandbox.run("merge 1 2 --out merged");
    sandbox.assert_same_tables("whole", "merged");
}

#[test]
fn a_bot_that_goes_wrong_only_in_slots_is_told_why_and_plays_on_with_fewer() {
    let sandbox = with_slotted();
    let command = |bot: &str| format!("compare b --games 100 --move-timeout 1 --bot 'b=./slotted {bot}'");
    let right = sandbox.summary(&command("0"));

    for (fault, message) in [
        ("bare", "is not a slot's number and an answer"),
        ("stray", "is an answer to no question in slot 4000"),
        ("double", "is a second answer in slot 1"),
        ("silent", "no answer within 1 s in slot 1"),
        ("shared", "slots"),
        ("few", "it ended (exit status: 4)"),
    ] {
        let outcome = sandbox.run(&format!("{} --format csv", command(&format!("64 {fault}"))));
        assert_contains(&outcome.stderr, &["the bot `b` gets", message]);
        assert_eq!(parse_csv(&outcome.stdout), right, "{fault}");
        sandbox.fails(&format!("bot check './slotted 64 {fault}' --move-timeout 1"), 1, &["slots failed", message]);
    }
}

#[test]
fn check_finds_slots_that_share_state() {
    let sandbox = with_slotted();
    let passes = ["games at once in its slots", "plays 2 matches at once"];
    assert_contains(&sandbox.run("bot check './slotted 64'").stdout, &passes);
    sandbox.fails("bot check './slotted 64 shared' --role defence", 1, &["its slots share state"]);
    sandbox.fails("bot check './slotted 64 few' --games 3", 1, &["be fewer than it says"]);
    sandbox.fails("bot check './slotted 64 gossip'", 1, &["playing matches in 2 slots", "its slots share state"]);

    let starter = Sandbox::starter("python").replace("self.random = Random(seed)", "self.random = ONE; ONE.seed(seed)");
    sandbox.write("bot.py", starter.replace("class Bot:", "ONE = Random()\nclass Bot:"));
    sandbox.fails("bot check 'python3 bot.py'", 1, &["its slots share state", "the random generator too"]);
}

#[test]
fn a_bot_that_ignores_its_seed_gets_one_slot_unless_its_author_vouches_for_them() {
    let unseeded = Sandbox::starter("python").replace("Random(seed)", "Random()");
    let sandbox = Sandbox::with("shared.py", &unseeded.replace("self.targets", "Bot.targets"));
    sandbox.write("vouched.py", unseeded.replace("reusable", "unchecked reusable"));
    let compare = |file: &str| {
        sandbox.run(&format!("compare b --bot 'b=python3 {file}' --games 200 --bot-log logs --format csv"))
    };

    let shared = compare("shared.py");
    assert_contains(&shared.stderr, &["gets only one slot", "does not repeat a game from its seed"]);
    // The starter needs 61 shots, with a standard error of 0.6 here. With its targets shared among games it needs 95.
    assert!((56.0..66.0).contains(&number(&parse_csv(&shared.stdout)[0], "mean")), "{}", shared.stdout);
    let check = sandbox.run("bot check 'python3 shared.py'");
    assert_contains(&(check.stdout + &check.stderr), &["a run gives it only one", "add `unchecked`"]);

    assert!(!compare("vouched.py").stderr.contains("warning"));
    assert_contains(&sandbox.read("logs/b.log"), &["> 9 shoot"]);
    assert_contains(&sandbox.run("bot check 'python3 vouched.py'").stdout, &["which it says share nothing"]);
}

#[test]
fn a_bot_that_crashes_in_its_check_has_its_slots_tried_on_later_games() {
    let shared = Sandbox::starter("python").replace("self.targets", "Bot.targets");
    let sandbox = Sandbox::with("bot.py", &shared.replace("self.random = ", "assert seed % 20; self.random = "));
    assert_contains(&sandbox.run("compare b --bot 'b=python3 bot.py' --games 20").stderr, &["share some state"]);
}

#[test]
fn the_largest_rounds_do_not_stall_the_pipes() {
    // The bot writes as it reads, and far more than a pipe holds.
    let sandbox = with_slotted();
    let command = "match random@b random:salt=1 --matches 9000 --games 2 --threads 1";
    let summary = sandbox.summary(&format!("{command} --bot 'b=./slotted 1000000 chatty'"));
    assert_eq!(summary[0]["forfeits"], "0");
    assert!(take_numbers(&sandbox, "rounds").into_iter().any(|slots| slots > 100));
}

#[test]
fn an_entry_has_its_games_played_again_only_once() {
    let sandbox = with_slotted();
    sandbox.write_script("entries/a/run", "exec ./slotted 64 crash 40");
    sandbox.shell("cp slotted entries/a");
    let outcome = sandbox.run(&format!("compare --bots entries --games 300 --seed 1 --out r {AS_POSSIBLE}"));
    assert_contains(&outcome.stderr, &["the bot `a` gets only one slot", "an entry may do that only once"]);

    let alone = sandbox.summary("compare a --bot 'a=./slotted 0 crash 40' --games 300");
    assert_eq!(sandbox.csv("r/summary.csv"), alone);
}

#[test]
fn illegal_answers_are_counted_and_tell_two_bots_apart() {
    let sandbox = with_slotted();
    let bots = "--bot 'clean=./slotted 64' --bot 'a=./slotted 64 repeat' --bot 'b=./slotted 0 overlap' --retries 1";
    let outcome = sandbox.run(&format!("compare clean a --games 50 {bots} --out solo"));
    assert_contains(&outcome.stdout, &["Row 2: a was asked again after 50 illegal answers in 50 games."]);
    assert!(!outcome.stdout.contains("identical"), "{}", outcome.stdout);
    let summary = sandbox.csv("solo/summary.csv");
    assert_eq!([&summary[0]["illegal"], &summary[1]["illegal"]], ["0", "50"]);
    assert_eq!(summary[0]["mean"], summary[1]["mean"]);

    sandbox.run(&format!("match clean a b --matches 4 --games 5 {bots} --out league"));
    let last_pair = &sandbox.csv("league/summary.csv")[2];
    assert_eq!([&last_pair["illegal"], &last_pair["opponent_illegal"]], ["20", "20"]);
    for line in sandbox.csv("league/standings.csv") {
        assert_eq!(line["illegal"], if line["player"] == "clean" { "0" } else { "40" });
    }
}

#[test]
fn timings_have_a_line_for_each_side_that_is_not_built_in() {
    let slow = Sandbox::starter("python").replace("self.random = ", "__import__('time').sleep(0.02); self.random = ");
    let sandbox = Sandbox::with("bot.py", &slow);
    let outcome = sandbox.run("compare terminator slow --bot 'slow=python3 bot.py' --games 10 --out r");
    assert_contains(&outcome.stderr, &["time: slow took", "for its slowest answer"]);

    let [line] = &sandbox.csv("r/timings.csv")[..] else { panic!("{}", sandbox.read("r/timings.csv")) };
    assert_eq!([&line["row"], &line["side"], &line["label"]], ["2", "attack", "slow"]);
    // A sleep is never shorter than was asked for, however busy the machine is.
    assert!(number(line, "ms_per_game") >= 19.0 && number(line, "slowest_ms") >= 19.0, "{line:?}");
}

#[test]
fn tune_starts_a_bot_once_for_each_candidate_and_a_reusable_one_only_a_few_times() {
    let counting = format!("open('starts', 'a').write('1\\n')\n{}", Sandbox::starter("python"));
    let sandbox = Sandbox::with(
        "x.toml",
        "bots.b = 'python3 bot.py'\n[[attack]]\nstrategy = 'b'\nparity = { from = 0.0, to = 1.0 }",
    );
    let tune = |source: &str, folder: &str| {
        sandbox.write("bot.py", source);
        sandbox.run(&format!("tune x.toml --budget 2500 --threads 1 --out {folder}"));
        take_numbers(&sandbox, "starts").len()
    };

    // Three processes play the checks, and two the confirmation. There are 36 candidates, and three guesses.
    assert_eq!(tune(&counting, "reused"), 6);
    assert!(tune(&counting.replace(" reusable", ""), "started") <= 45);
    for table in ["summary.csv", "search.csv"] {
        assert_eq!(sandbox.read(&format!("reused/{table}")), sandbox.read(&format!("started/{table}")));
    }
}

/// Fires beside a hit or at random, and now and then off the board. It notes the most games that it was given at once.
#[derive(Clone, Default)]
struct Erratic {
    most_games: Arc<AtomicUsize>,
}

fn aim(view: &View, random: &mut Random) -> Cell {
    let cell = view.beside_hits().next().unwrap_or_else(|| view.random_unknown(random));
    if random.chance(0.001) { Cell::new(99, 0) } else { cell }
}

impl Attack for Erratic {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        aim(view, random)
    }

    fn has_memory(&self) -> bool {
        false
    }
}

impl BatchAttack for Erratic {
    fn shoot(&mut self, views: &[&View], randoms: &mut [Random]) -> Vec<Cell> {
        self.most_games.fetch_max(views.len(), Ordering::Relaxed);
        views.iter().zip(randoms).map(|(view, random)| aim(view, random)).collect()
    }

    fn max_games(&self) -> usize {
        7
    }
}

#[test]
fn a_batch_attack_plays_the_games_of_the_same_attack_for_one_game() {
    let attack = Erratic::default();
    let most_games = Arc::clone(&attack.most_games);
    let (mut single, mut batch) = (Catalogue::default(), Catalogue::default());
    single.add_attack("erratic", [], |_, _| Erratic::default()).unwrap();
    batch.add_batch_attack("erratic", [], move |_, _| attack.clone()).unwrap();

    let tables = |catalogue: &Catalogue| {
        let solo = Experiment::compare(&["erratic"], catalogue).unwrap().games(500);
        let players = ["erratic@heatmap:warmup=0", "erratic:salt=1@adaptive", "adaptive"];
        let matches = Experiment::tournament(&players, catalogue).unwrap().matches(30).games(11);
        [solo, matches].map(|experiment| {
            // The records end within a match.
            let results = play(&experiment.record(50));
            assert!(column(&results.table(Table::Timings).unwrap(), "ms_per_game").iter().all(|&time| time > 0.0));
            [Table::Summary, Table::ByShot, Table::Forfeits, Table::Shots].map(|table| results.table(table).unwrap())
        })
    };
    let expected = tables(&single);
    assert!(expected.iter().all(|[.., forfeits, _]| forfeits.height() > 0));
    assert!(tables(&batch).iter().flatten().zip(expected.iter().flatten()).all(|(a, b)| a.equals_missing(b)));
    assert_eq!(most_games.load(Ordering::Relaxed), 7);
}

#[derive(Clone)]
struct Mute;

impl BatchAttack for Mute {
    fn shoot(&mut self, _: &[&View], _: &mut [Random]) -> Vec<Cell> {
        Vec::new()
    }
}

#[test]
fn a_wrong_number_of_cells_stops_the_run() {
    let mut catalogue = Catalogue::default();
    catalogue.add_batch_attack("mute", [], |_, _| Mute).unwrap();
    let error = seatrial::run(&Experiment::compare(&["mute"], &catalogue).unwrap(), &Options::default()).unwrap_err();
    assert_eq!(error.message(), "mute: `shoot` returned 0 cells for 1 game");
}
