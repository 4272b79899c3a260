//! The examples in the README and in docs/ work as they are written. Those in Rust are doctests.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{AS_POSSIBLE, Sandbox, file_names, project};

/// The name and the text of each page.
pub fn pages() -> Vec<(String, String)> {
    let mut names = vec!["README.md".to_owned(), "CHANGELOG.md".to_owned()];
    names.extend(file_names(&project("docs")).iter().map(|name| format!("docs/{name}")));
    names.into_iter().map(|name| (name.clone(), fs::read_to_string(project(&name)).unwrap())).collect()
}

/// The contents of the fenced blocks of `markdown` that are in this `language`.
fn blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = markdown.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).filter(|rest| rest.starts_with('\n')).collect()
}

/// A sandbox with the folders of the checkout that the examples read.
fn checkout() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments", "experiments");
    sandbox.copy("examples", "examples");
    sandbox
}

/// A checkout with the files that the pages for look-up take the reader to have.
fn readers_folder() -> Sandbox {
    let sandbox = checkout();
    for name in ["my_bot.py", "old.py", "entries/ada.py", "entries/bob.py"] {
        sandbox.write(name, include_str!("../../src/bot/starters/my_bot.py"));
    }
    sandbox.write("x.toml", "games = 500\n[[attack]]\nstrategy = ['terminator', 'density']\n");
    sandbox
}

/// `command` as a reader on this system must type it.
fn as_possible(command: &str) -> String {
    let has_entries = command.contains("--bots") || command.contains("--entry");
    format!("{command} {}", if has_entries { AS_POSSIBLE } else { "" })
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Runs the `$` lines of the console blocks of `page`, and compares their output. `...` stands for any text.
fn assert_shows_real_output(page: &str, expected_commands: usize) {
    let markdown = fs::read_to_string(project(page)).unwrap();
    let steps: Vec<&str> = blocks(&markdown, "console").iter().flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= expected_commands);

    let sandbox = checkout();
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let outcome = sandbox.shell(&as_possible(command));
        assert_eq!(outcome.code, Some(0), "{command}: {}", outcome.stderr);

        // The parts must appear in order.
        let printed = collapse_whitespace(&outcome.stdout);
        let mut unmatched = printed.as_str();
        for part in shown.split("...").map(collapse_whitespace) {
            let Some((_, rest)) = unmatched.split_once(&part) else {
                panic!("{command} does not print:\n{part}\nbut:\n{}", outcome.stdout);
            };
            unmatched = rest;
        }
    }
}

#[test]
fn the_readme_shows_real_output() {
    assert_shows_real_output("README.md", 2);
}

#[test]
fn the_guide_shows_real_output() {
    assert_shows_real_output("docs/guide.md", 15);
}

#[test]
fn the_guide_is_short() {
    assert!(fs::read_to_string(project("docs/guide.md")).unwrap().split_whitespace().count() <= 3000);
}

#[test]
fn the_commands_of_each_page_succeed_in_order() {
    let mut commands_run = 0;
    for (page, markdown) in pages() {
        let sandbox = readers_folder();
        let lines = blocks(&markdown, "sh").into_iter().flat_map(str::lines);
        for command in lines.filter(|line| line.starts_with("seatrial ")) {
            if command.starts_with("seatrial bot new") {
                fs::remove_file(sandbox.path("my_bot.py")).unwrap();
            }
            // Millions of games become thousands, to keep the test quick.
            let outcome = sandbox.shell(&as_possible(command).replace("M ", "k "));
            assert_eq!(outcome.code, Some(0), "{page}: {command}\n{}", outcome.stderr);
            commands_run += 1;
        }
    }
    assert!(commands_run >= 25, "{commands_run}");
}

#[test]
fn the_experiment_files_play() {
    let sandbox = readers_folder();
    let mut files_played = 0;
    for (page, markdown) in pages() {
        for file in blocks(&markdown, "toml") {
            sandbox.write("x.toml", file);
            let matches = if file.contains("matches") { "--matches 2" } else { "" };
            let run = format!("run x.toml --games 3 {matches} {AS_POSSIBLE}");
            sandbox.run(if page == "docs/search.md" { "tune x.toml --budget 5k" } else { &run });
            files_played += 1;
        }
    }
    assert!(files_played >= 6, "{files_played}");
}

/// The words of `text` that are spelled like long flags.
fn flags_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))).collect()
}

#[test]
fn every_flag_that_is_mentioned_exists() {
    // These belong to cargo, to pip, and to a bot in an example.
    const FOREIGN_FLAGS: [&str; 7] = ["--release", "--locked", "--path", "--example", "--open", "--user", "--model"];

    let sandbox = Sandbox::new();
    let completions = sandbox.run("completions bash").stdout;
    let known = flags_in(&completions);
    for (page, markdown) in pages() {
        for flag in flags_in(&markdown) {
            assert!(known.contains(flag) || FOREIGN_FLAGS.contains(&flag), "{page} has {flag}");
        }
    }
}
