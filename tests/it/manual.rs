//! The docs say what the program does.

use crate::support::{Sandbox, project};

fn page(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Runs each `$` line of the README's console blocks, and looks for what follows it in the output. `...` skips.
#[test]
fn the_readme_shows_real_output() {
    let (sandbox, readme) = (Sandbox::new(), page("README.md"));
    sandbox.copy("experiments", "experiments");
    let blocks = readme.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let commands: Vec<_> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .collect();
    assert!(commands.len() >= 4);
    for (command, shown) in commands {
        let outcome = sandbox.shell(&command.replace("cargo run --release --", "seatrial"));
        assert_eq!(outcome.code, Some(0), "{command}: {}", outcome.err);
        let printed = words(&outcome.out);
        shown.split("...").map(words).fold(printed.as_str(), |rest, part| {
            rest.split_once(&part)
                .unwrap_or_else(|| panic!("{command} does not print:\n{part}\nbut:\n{}", outcome.out))
                .1
        });
    }
}

#[test]
fn the_table_of_strategies_is_current() {
    let listed = Sandbox::new().run("list all --format markdown").out;
    assert!(
        page("docs/strategies.md").contains(&listed),
        "paste `seatrial list all --format markdown` into docs/strategies.md"
    );
}

#[test]
fn links_lead_somewhere() {
    let docs = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in docs.chain([project("README.md")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            assert!(path.parent().unwrap().join(link).exists(), "{link} in {}", path.display());
        }
    }
}
