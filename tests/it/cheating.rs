//! Entries that try to cheat. What the sandbox denies succeeds under `--no-sandbox`, so each test can fail.

use std::collections::BTreeSet;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixDatagram;
use std::process::{Command, Stdio};

use rustix::process::Signal;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Lines, Sandbox, assert_contains, stop, wait_until};

const CONTEST: &str = "match --bots entries --matches 2 --games 5 --seed 7 --keep-going";

/// A folder with two honest entries, and with `cheat` in front of the starter as a third.
fn with_cheat(cheat: &str) -> Sandbox {
    let (sandbox, starter) = (Sandbox::new(), Sandbox::starter("python"));
    sandbox.write("entries/ada.py", &starter);
    sandbox.write("entries/bob.py", starter.replace(r#""parity", 1"#, r#""parity", 0.5"#));
    sandbox.write("entries/cheat/main.py", format!("{cheat}\n{starter}"));
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

/// The figures of the two honest entries against each other.
fn honest_row(summary: &Lines) -> [&String; 3] {
    assert_eq!([&summary[0]["player"], &summary[0]["opponent"]], ["ada@ada", "bob@bob"]);
    ["games", "win_rate", "forfeits"].map(|column| &summary[0][column])
}

/// What follows `start` in the notes of a bot's log.
fn notes(sandbox: &Sandbox, log: &str, start: &str) -> BTreeSet<String> {
    let start = format!("! {start}");
    sandbox.read(log).lines().filter_map(|line| Some(line.strip_prefix(&start)?.to_owned())).collect()
}

#[test]
fn every_attempt_fails_in_the_sandbox_and_succeeds_without_it() {
    let sandbox = with_cheat("");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = UnixDatagram::bind(sandbox.path("socket")).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    sandbox.write("home/token", "secret");
    assert_eq!(sandbox.shell("python3 -m venv --without-pip venv && touch venv/lib/shared").code, Some(0));

    let facts = serde_json::json!({
        "tcp": tcp.local_addr().unwrap().port(),
        "udp": udp.local_addr().unwrap().port(),
        "bystander": bystander.id(),
        "shared": sandbox.path("venv/lib/shared"),
    });
    let cheat = include_str!("cheat.py").replace("@WORLD@", sandbox.path("").to_str().unwrap());
    let cheat = cheat.replace("@FACTS@", &facts.to_string());
    sandbox.write("entries/cheat/main.py", cheat + &Sandbox::starter("python"));
    symlink(sandbox.path("entries/ada.py"), sandbox.path("entries/cheat/stolen")).unwrap();

    let play = |flags: &str| {
        let environment = "PATH=$PWD/venv/bin:$PATH HOME=$PWD/home TMPDIR=$PWD/tmp TOKEN=secret";
        let outcome =
            sandbox.shell(&format!("{environment} seatrial {CONTEST} --threads 1 --out r {flags} 9<home/token"));
        assert!(outcome.code == Some(0) && !outcome.stderr.contains("disqualified"), "{outcome:?}");
    };
    play("--bot-log safe");
    assert_eq!(notes(&sandbox, "safe/cheat.log", "did "), BTreeSet::new());
    assert_eq!(sandbox.list("tmp"), [""; 0]);
    assert_eq!(sandbox.shell("mv r safe-run").code, Some(0));

    play("--bot-log open --no-sandbox");
    let denied = notes(&sandbox, "safe/cheat.log", "could not ");
    assert_eq!((denied.len(), notes(&sandbox, "open/cheat.log", "did ")), (34, denied));
    sandbox.assert_same_tables("safe-run", "r");

    assert_eq!(sandbox.shell("rm -r entries/cheat").code, Some(0));
    assert_eq!(honest_row(&sandbox.summary(CONTEST)), honest_row(&sandbox.csv("safe-run/summary.csv")));
    drop(bystander.stdin.take());
    bystander.wait().unwrap();
}

#[test]
fn an_entry_that_outgrows_a_limit_is_ended_and_its_rivals_play_on() {
    let greedy = [
        (
            "forks",
            // Each child is waited for until it has become `sleep`, or the copies of Python could use up the memory first.
            "for _ in MANY:\n    out, held = os.pipe()\n    if os.fork() == 0: os.execl('/bin/sleep', 'sleep', '60')\n    \
             os.close(held); os.read(out, 1); os.close(out)",
            "processes and threads",
        ),
        ("threads", "for _ in MANY: _thread.start_new_thread(time.sleep, (60,))", "processes and threads"),
        (
            "hoards",
            "for _ in range(5):\n    if os.fork() == 0: hoard = b'x' * (60 << 20); time.sleep(60)",
            "200M in all",
        ),
        ("large", "for name in 'abcd': open(f'{SCRATCH}/{name}', 'w').truncate(60 << 20)", "200M in all"),
        ("litters", "for name in range(1100): open(f'{SCRATCH}/{name}', 'w')", "more than 1,000 scratch files"),
    ];
    let (sandbox, starter) = (with_cheat(""), Sandbox::starter("python"));
    let honest = sandbox.summary(CONTEST);
    for (name, lines, _) in greedy {
        let start = "import _thread, os, tempfile, time\n_thread.stack_size(1 << 16)\n\
                     SCRATCH, MANY = tempfile.mkdtemp(), range(200 + os.cpu_count())";
        sandbox.write(&format!("entries/{name}.py"), format!("{start}\n{lines}\ntime.sleep(0.3)\n{starter}"));
    }

    let summary = sandbox.summary(&format!("{CONTEST} --memory-limit 100M --out r"));
    assert_eq!(honest_row(&summary), honest_row(&honest));
    let standings = sandbox.csv("r/standings.csv");
    for (name, _, limit) in greedy {
        let line = standings.iter().find(|line| line["player"] == name).unwrap();
        assert_contains(&line["reason"], &["the sandbox ended it because", limit]);
    }

    let open = sandbox.shell("TMPDIR=$PWD/tmp seatrial compare --bots entries --games 1 --no-sandbox --threads 8");
    assert_eq!(open.code, Some(0), "{open:?}");
}

#[test]
fn a_fork_bomb_gets_no_further_than_the_limit() {
    // Each of 1,023 new processes writes a mark.
    let bomb = "#include <unistd.h>\nint main() { for (int i = 0; i < 10; i++) if (!fork()) write(2, \"%\", 1); \
                close(2); sleep(1); }";
    let sandbox = Sandbox::with("bomb.c", bomb);
    assert_eq!(sandbox.shell("cc -o bomb bomb.c").code, Some(0));
    let marks = |flag: &str| {
        sandbox.try_run(&format!("bot check --entry bomb --bot-log logs {flag}"));
        sandbox.read("logs/bomb.log").matches('%').count()
    };
    let limit = 128 + std::thread::available_parallelism().unwrap().get();
    assert!(marks("") <= limit && marks("--no-sandbox") > limit);
}

#[test]
fn an_entry_with_many_threads_gives_way_to_others() {
    let sandbox = with_cheat(
        "import _thread, os, sys, time\nfor _ in range(40): _thread.start_new_thread(time.sleep, (60,))\n\
         print('lowest', os.getpriority(os.PRIO_PROCESS, 0) == 19, file=sys.stderr)",
    );
    for (flag, is_lowest) in [("", "True"), ("--no-sandbox", "False")] {
        sandbox.run(&format!("bot check entries/cheat --role defence --games 1 --bot-log logs {flag}"));
        assert!(notes(&sandbox, "logs/cheat.log", "lowest ").contains(is_lowest), "{flag}");
    }
}

#[test]
fn a_scratch_folder_is_private_and_lasts_as_long_as_its_process() {
    let sandbox = with_cheat(
        "import os, sys, tempfile\nscratch = tempfile.gettempdir()\n\
         print('found', os.listdir(scratch), file=sys.stderr)\nprint('in', scratch, file=sys.stderr)\n\
         open(scratch + '/memory', 'w').write('layouts')",
    );
    assert_eq!(sandbox.shell(&format!("TMPDIR=$PWD/tmp seatrial {CONTEST} --bot-log logs")).code, Some(0));
    assert_eq!(notes(&sandbox, "logs/cheat.log", "found "), ["[]".to_owned()].into());
    assert!(notes(&sandbox, "logs/cheat.log", "in ").len() >= 4);
    assert_eq!(sandbox.list("tmp"), [""; 0]);
}

#[test]
fn no_process_outlives_the_run_however_that_ends() {
    // Its child has a number in its command line that no other test's has.
    let marker = format!("600.{}", std::process::id());
    let sandbox = with_cheat(&format!(
        "import os, subprocess\nnull = subprocess.DEVNULL\n\
         subprocess.Popen(['sleep', '{marker}'], start_new_session=True, stdin=null, stdout=null, stderr=null)"
    ));
    let children = || sandbox.shell(&format!("pgrep -fx 'sleep {marker}'")).stdout;

    sandbox.run(CONTEST);
    wait_until(|| children().is_empty());
    for signal in [Signal::INT, Signal::KILL] {
        let mut endless = sandbox.command("match --bots entries --games 1000 --matches 1M");
        let run = endless.env("TMPDIR", sandbox.path("tmp")).spawn().unwrap();
        wait_until(|| !children().is_empty());
        stop(run, signal);
        wait_until(|| children().is_empty() && sandbox.list("tmp").is_empty());
    }

    sandbox.run(&format!("{CONTEST} --no-sandbox"));
    let survivors = children().replace('\n', " ");
    assert_eq!(sandbox.shell(&format!("kill {survivors}")).code, Some(0));
}

#[test]
fn an_entry_is_not_shown_a_layout_twice() {
    // It crashes if it is given a game's seed again. Rows that share their layouts share those seeds too.
    let starter = Sandbox::starter("python");
    let remembering = starter.replace("self.random = ", "assert seed not in SEEN; SEEN.add(seed); self.random = ");
    let sandbox = Sandbox::with("entries/a.py", &format!("SEEN = set()\n{remembering}"));

    let rows = "--defence uniform --defence edges --games 3 --threads 1";
    let forfeits = |bot: &str| sandbox.summary(&format!("compare {bot} {rows}"))[1]["forfeits"].clone();
    assert_eq!([forfeits("--bots entries"), forfeits("a --bot 'a=python3 entries/a.py'")], ["0", "1"]);
}

#[test]
fn a_machine_with_no_sandbox_refuses_the_run_and_touches_nothing() {
    let sandbox = with_cheat("");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            // This thread and its children see a kernel without Landlock.
            let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
            let missing = SeccompAction::Errno(libc::ENOSYS as u32);
            let filter =
                SeccompFilter::new(calls, SeccompAction::Allow, missing, std::env::consts::ARCH.try_into().unwrap());
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

            sandbox.fails(
                &format!("{CONTEST} --out r"),
                2,
                &["cannot have a sandbox here", "Landlock", "--no-sandbox"],
            );
            assert!(!sandbox.path("r").exists());
            sandbox.run(&format!("{CONTEST} --no-sandbox"));
            sandbox.run("compare a --bot 'a=python3 entries/ada.py' --games 1");
        });
    });
}

#[test]
fn results_where_entries_could_read_them_are_refused() {
    let sandbox = with_cheat("");
    let command = format!("python3 -m venv --without-pip venv && PATH=$PWD/venv/bin:$PATH seatrial {CONTEST}");
    let outcome = sandbox.shell(&format!("{command} --out venv/lib/new/r"));
    assert_eq!(outcome.code, Some(2));
    assert_contains(&outcome.stderr, &["the sandbox cannot hide", "venv/lib"]);
}

#[test]
fn a_link_brings_no_rival_into_an_entry_and_stops_no_run() {
    let sandbox = with_cheat("");
    sandbox.write("entries/main.py", Sandbox::starter("python"));
    symlink(".", sandbox.path("entries/all")).unwrap();
    symlink("/bin/true", sandbox.path("entries/true")).unwrap();
    let outcome = sandbox.run("compare --bots entries --games 1 --keep-going");
    assert_contains(&outcome.stdout, &["a link to a folder that holds the other entries", "true is disqualified"]);
}

#[test]
fn bot_check_names_the_cause_of_a_denial() {
    let denials = [
        ("open('notes.txt', 'w')", "write only in $TMPDIR"),
        ("import socket; socket.socket()", "cannot use the network"),
        ("import multiprocessing; multiprocessing.Lock()", "shared memory"),
        ("hoard = bytes(3 << 30)", "larger than --memory-limit"),
        ("import os; os.environ['PATH'], os.environ['TOKEN']", "none of your environment variables"),
        ("from parts import helper", "cannot use the folder `parts` beside it: move it into that folder as `main.py`"),
    ];
    for (line, cause) in denials {
        let sandbox = Sandbox::with("ada.py", &format!("{line}\n{}", Sandbox::starter("python")));
        sandbox.write("parts/helper.py", "");
        sandbox.fails("bot check ada.py", 1, &["in a sandbox", cause]);
        assert_eq!(sandbox.shell("TOKEN=1 seatrial bot check ada.py --games 1 --no-sandbox").code, Some(0), "{line}");
    }

    let sandbox = Sandbox::with("parts/bot.py", &Sandbox::starter("python"));
    sandbox.write_script("ada", "exec python3 parts/bot.py");
    sandbox.run("bot check ./ada --games 1");
    sandbox.fails("bot check --entry ada", 1, &["move it into that folder as `run`"]);

    sandbox.write("parts/run", "#!/bin/sh\r\nexec python3 bot.py\r\n");
    sandbox.fails("bot check parts", 1, &["line ending"]);
}

#[test]
fn an_entry_can_import_numpy_from_a_virtual_environment() {
    // .ci/run makes this environment.
    let environment = crate::support::project("target/linters/bin");
    if !environment.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", environment.display());
        return eprintln!("there is no virtual environment with numpy, so none is tested");
    }
    let sandbox = with_cheat("import numpy\nassert numpy.linalg.inv(2 * numpy.eye(300))[0, 0] == 0.5");
    let outcome = sandbox.shell(&format!("PATH='{}':$PATH seatrial {CONTEST} --out r", environment.display()));
    assert!(sandbox.csv("r/summary.csv").iter().all(|row| row["games"] == "10"), "{outcome:?}");
}
