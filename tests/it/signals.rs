//! A signal stops a run, or pauses it, and never changes its results.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{PROGRAM, Sandbox, assert_contains, stop, wait_until};

const RUN: &str = "compare b --bot 'b=./rogue slow' --games 100 --threads 2";

/// Starts `command`, and waits until the bot has passed its two checks, which leave four process ids.
fn start(sandbox: &Sandbox, command: &mut Command) -> Child {
    let _ = std::fs::remove_file(sandbox.path("pids"));
    let child = command.spawn().unwrap();
    wait_until(|| std::fs::read_to_string(sandbox.path("pids")).is_ok_and(|pids| pids.lines().count() > 4));
    child
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn assert_equals_an_unbroken_run(sandbox: &Sandbox) {
    sandbox.run(&format!("{RUN} --out r --resume"));
    sandbox.run(&format!("{RUN} --out whole"));
    sandbox.assert_same_tables("whole", "r");
}

#[test]
fn a_signal_that_reaches_the_bots_first_is_no_crash() {
    let sandbox = Sandbox::with_rogue();
    let child = start(&sandbox, &mut sandbox.command(&format!("{RUN} --out r")));
    std::thread::sleep(Duration::from_millis(50));

    sandbox.shell("kill -TERM $(cat pids)");
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(stop(child, Signal::TERM).code, Some(130));
    assert_equals_an_unbroken_run(&sandbox);
}

#[test]
fn a_suspension_is_no_timeout() {
    let sandbox = Sandbox::with_rogue();
    let child = start(&sandbox, &mut sandbox.command(&format!("{RUN} --out r --move-timeout 1")));
    std::thread::sleep(Duration::from_millis(50));

    send(&child, Signal::STOP);
    std::thread::sleep(Duration::from_millis(1_500));
    assert_eq!(stop(child, Signal::CONT).code, Some(0));
    assert_equals_an_unbroken_run(&sandbox);
}

/// Only Linux shows whether the signal is ignored.
#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_saves_the_run_unless_it_is_ignored() {
    let sandbox = Sandbox::with_rogue();
    let run_under = |wrapper: &str, folder: &str| {
        let mut command = Command::new(wrapper);
        command.arg(PROGRAM).args(shlex::split(RUN).unwrap()).args(["--out", folder]);
        command.current_dir(sandbox.path(".")).stdout(Stdio::piped()).stderr(Stdio::piped());
        stop(start(&sandbox, &mut command), Signal::HUP)
    };

    let outcome = run_under("env", "r");
    assert_eq!(outcome.code, Some(130));
    assert_contains(&outcome.stderr, &["the finished games are kept"]);
    assert_equals_an_unbroken_run(&sandbox);

    assert_eq!(run_under("nohup", "ignored").code, Some(0));
}

#[test]
fn a_second_ctrl_c_ends_a_run_that_cannot_stop() {
    // Opening a named pipe for writing blocks until it has a reader, so the checkpoint cannot be saved.
    let sandbox = Sandbox::with_rogue();
    let mut child = start(&sandbox, &mut sandbox.command("compare b --bot 'b=./rogue slow' --games 1M --out r"));
    assert_eq!(sandbox.shell("mkfifo r/.writing-checkpoint.bin").code, Some(0));

    send(&child, Signal::INT);
    std::thread::sleep(Duration::from_millis(500));
    assert!(child.try_wait().unwrap().is_none());

    wait_until(|| {
        send(&child, Signal::INT);
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
}
