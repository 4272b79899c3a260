//! Pages, charts and Markdown hold nothing that is for the organiser alone.

use crate::support::{AS_POSSIBLE, Sandbox, assert_contains};

const TOKEN: &str = "hunter2";

#[test]
fn what_is_published_has_no_seed_no_path_no_command_and_no_word_of_a_bot() {
    let (sandbox, starter) = (Sandbox::new(), Sandbox::starter("python"));
    let chatty = format!("import sys\nprint('{TOKEN}', file=sys.stderr)\n{starter}");
    sandbox.write("all/honest.py", &starter);
    sandbox.write("all/refuses.py", format!("print('refuse {TOKEN}')"));
    sandbox.write("all/greets.py", format!("print('{TOKEN}')"));
    sandbox.write("all/crashes.py", format!("raise Exception('{TOKEN}')"));
    sandbox.write("all/babbles.py", chatty.replace("return name(cell)", &format!("return '{TOKEN}'")));
    // Each of its processes forfeits its third game.
    let counting = chatty.replace("self.random = ", "GAMES.append(seed); self.random = ");
    let slip = format!("return '{TOKEN}' if len(GAMES) == 3 else name(cell)");
    sandbox.write("all/slips.py", format!("GAMES = []\n{}", counting.replace("return name(cell)", &slip)));
    sandbox.write("layouts.txt", "A1h5 A3h4 A5h3 A7h3 A9h2");

    let root = sandbox.path("").display().to_string();
    let players = format!("parity@fixed:file={root}layouts.txt own --bot 'own=python3 {root}all/honest.py $HOME'");
    let command = format!("match {players} --bots {root}all --matches 2 --games 9 --keep-going --out r {AS_POSSIBLE}");
    let outcome = sandbox.run(&format!("{command} --format markdown"));
    let seed = sandbox.seed_of("r").to_string();

    let forfeit = sandbox.csv("r/forfeits.csv").remove(0);
    let game = format!("--row {} --match {} --game {}", forfeit["row"], forfeit["match"], forfeit["game"]);
    let replay = sandbox.run(&format!("replay r {game} --html r/forfeit.html --png r/forfeit.png")).stdout;
    for private in [&outcome.stderr, &replay, &sandbox.read("r/run.json"), &sandbox.read("r/forfeits.csv")] {
        assert_contains(private, &[TOKEN]);
    }

    let files = sandbox.shell("find r -name '*.html' -o -name '*.svg'").stdout;
    assert!(files.lines().count() > 8, "{files}");
    let pages = files.lines().map(|file| (file, sandbox.read(file)));
    for (name, text) in pages.chain([("Markdown", outcome.stdout)]) {
        for private in [TOKEN, &seed, &root[..7], "python3", "--bots", "$HOME"] {
            assert!(!text.contains(private), "{name} has `{private}`");
        }
    }
    let reasons = ["It refuses to play.", "It cannot start.", "It forfeited 10 games in a row (the last: nonsense)."];
    let page = sandbox.read("r/index.html");
    assert_contains(&page, &reasons);
    assert_contains(&sandbox.read("r/players/refuses.html"), &reasons[..1]);

    // Whatever the page links to can be published with it.
    for link in page.split("href=\"").filter_map(|rest| rest.split('"').next()).filter(|link| link.ends_with(".csv")) {
        let table = sandbox.read(&format!("r/{link}"));
        assert!([TOKEN, &seed, "python3"].iter().all(|private| !table.contains(private)), "{link}");
    }
}

#[test]
fn a_contest_of_an_earlier_release_keeps_its_seed_off_the_page() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-2/finished", "r");
    sandbox.run("report r");
    assert!(!sandbox.read("r/index.html").contains("seed"));
}
