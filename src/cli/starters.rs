//! The commands that get a user started: `init`, `bot new` and `bot check`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::arguments::{Bots, Check};
use super::play::blank;
use super::session::{Session, quoted};
use super::terminal;
use crate::error::{Error, Result};
use crate::experiment::bundled::{self, BUNDLED};
use crate::input::{choose, normalise, unknown};
use crate::strategy::bot::{Language, Program, check};
use crate::strategy::{Catalogue, Defender, Role};

/// Writes all of `files`, unless one is there already with other text.
fn write_new(files: &[(&str, &str)]) -> Result<()> {
    let is_there = |(name, text): &(&str, &str)| std::fs::read(name).is_ok_and(|bytes| bytes == text.as_bytes());
    let in_the_way = |name: &str| {
        Error::input(format!("{name} is there already")).help("it is left as it is; move it away to get a new one")
    };
    let is_taken = |(index, file): &(usize, &(&str, &str))| {
        Path::new(file.0).symlink_metadata().is_ok() && (*index == 0 || !is_there(file))
    };
    if let Some((_, (name, _))) = files.iter().enumerate().find(is_taken) {
        return Err(in_the_way(name));
    }
    for (name, text) in files.iter().filter(|file| !is_there(file)) {
        let path = Path::new(name);
        let written = path
            .parent()
            .iter()
            .try_for_each(std::fs::create_dir_all)
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()));
        written.map_err(|cause| Error::io("write", path, cause))?;
    }
    Ok(())
}

pub(super) fn init(name: Option<&str>) -> Result<()> {
    let name = name.map_or("experiment", |name| name.trim().trim_end_matches(".toml"));
    let names: Vec<&str> = BUNDLED.iter().map(|experiment| experiment.0).collect();
    let found = BUNDLED.iter().find(|experiment| experiment.0 == normalise(name));
    let is_a_slip = names.iter().any(|known| strsim::normalized_damerau_levenshtein(known, &normalise(name)) >= 0.75);
    if found.is_none() && (is_a_slip || name.is_empty()) {
        return Err(unknown("bundled experiment", name, &names));
    }
    let (name, text) = found.copied().unwrap_or((name, bundled::TEMPLATE));
    let file = format!("{name}.toml");
    write_new(&[(file.as_str(), text)].into_iter().chain(bundled::companions(text)).collect::<Vec<_>>())?;
    let command = if text.contains("seatrial tune") { "tune" } else { "run" };
    let others = if found.is_none() {
        format!("\n`seatrial init NAME` writes a bundled experiment: {}\n", names.join(", "))
    } else {
        String::new()
    };
    terminal::print(format!("Wrote {file}. Next:\n  seatrial {command} {}\n{others}", quoted(&file)))
}

pub(super) fn new_bot(language: &str) -> Result<()> {
    let language = match normalise(language).as_str() {
        "py" | "python3" => Language::Python,
        "js" | "node" => Language::JavaScript,
        _ => match choose("language", language, &["python", "c", "javascript"])? {
            "python" => Language::Python,
            "c" => Language::C,
            _ => Language::JavaScript,
        },
    };
    write_new(&[(language.file_name(), language.source())])?;
    let (build, command) =
        (language.build_command().map_or(String::new(), |build| format!("  {build}\n")), language.run_command());
    terminal::print(format!(
        "Wrote {}. Next:\n{build}  seatrial bot check \"{command}\"\n  seatrial compare mine terminator --bot \"mine={command}\"\n  seatrial compare mine:parity=0/0.5/1 --bot \"mine={command}\"\n",
        language.file_name()
    ))
}

pub(super) fn check_bot(arguments: &Check, catalogue: &Catalogue) -> Result<()> {
    let session = Session::new(&arguments.playing.work)?;
    let roles: &[Role] = match choose("role", &arguments.role, &["attack", "defence", "both"])? {
        "attack" => &[Role::Attack],
        "defence" => &[Role::Defence],
        _ => &[Role::Attack, Role::Defence],
    };
    let words = match &arguments.words[..] {
        [line] if !Path::new(line).is_file() => Program::words(line)?,
        words => words.to_vec(),
    };
    let program = Program::new(&words.join(" "), words, PathBuf::new())?;
    // Any fleet that fits can be placed ship by ship.
    let experiment = blank(catalogue, &Bots { bot: Vec::new() }, &arguments.rules)?
        .with_attacks(&["random"])?
        .defence("sequential")?;
    let conditions = session.options(Some(&arguments.playing.patience)).conditions()?;
    for fixture in experiment.plan()?.rows {
        session.get_busy();
        let mut opponent = Defender::new(&fixture.rules, &fixture.player.defence, &conditions);
        let mut steps = Ok(());
        let mut passed = |step: String| steps = steps.clone().and_then(|()| terminal::print(format!("ok  {step}\n")));
        check(
            program.clone(),
            roles,
            &fixture.rules,
            &mut opponent,
            arguments.playing.seed.unwrap_or(1),
            &conditions,
            &mut passed,
        )?;
        steps?;
    }
    let command =
        quoted(&format!("mine={}", program.command.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")));
    let trial =
        if roles == [Role::Defence] { "terminator --defence mine --defence uniform" } else { "mine terminator" };
    terminal::print(format!("The bot passes. Next:\n  seatrial compare {trial} --bot {command}\n"))
}
