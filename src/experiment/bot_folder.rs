//! A folder in which each program is a bot.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{BotFolder, Experiment, PlayerSpec, Spec};
use crate::bot::Program;
use crate::error::{Error, Location, Result, Source};
use crate::game::{Mode, Role};
use crate::input::{is_hidden, normalise, visible};

/// The words that come before a script, by its extension.
const INTERPRETERS: [(&str, &[&str]); 2] = [("py", &["python3", "-c", RUN_PYTHON_SCRIPT]), ("js", &["node"])];
/// Python looks for modules beside a script first, so every bot would import an entry such as `random.py`.
/// This makes it look there last.
const RUN_PYTHON_SCRIPT: &str = "import sys; sys.path.append(sys.path.pop(0)); \
                                 import runpy; runpy.run_path(sys.argv.pop(), run_name='__main__')";
/// A compiled program has a zero byte among this many at its start, and a text has none.
const HEADER_BYTES: u64 = 64;

struct ProgramFile {
    file_name: String,
    command: Vec<String>,
}

impl Experiment {
    /// Adds each program in `folder` as an outside bot, which is named after its file: an attack in solo games, and
    /// a player that places its own ships in matches.
    ///
    /// Executable files run as they are, `.py` files with `python3` and `.js` files with `node`. **They run with your
    /// rights and no sandbox**, and with `folder` as their working directory.
    ///
    /// ```no_run
    /// use seatrial::{Catalogue, Experiment, Options, Table};
    ///
    /// let contest = Experiment::tournament(&["terminator"], &Catalogue::default())?.bots_from("entries")?;
    /// let results = seatrial::run(&contest.keep_going(true), &Options::default())?;
    /// println!("{}", results.table(Table::Standings)?.height());
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folder cannot be read, or holds no program.
    pub fn bots_from(mut self, folder: impl AsRef<Path>) -> Result<Self> {
        let source = Source::new("folder", folder.as_ref().to_string_lossy());
        self.add_bot_folder(folder.as_ref(), &source.location_of(&source.text))?;
        Ok(self)
    }

    /// [`Self::bots_from`], for a `path` that the user wrote at `location`.
    pub(super) fn add_bot_folder(&mut self, path: &Path, location: &Location) -> Result<()> {
        let unreadable = |cause| Error::input(format!("cannot read the folder {}: {cause}", path.display()));
        let (programs, skipped) = read_folder(path).map_err(unreadable)?;
        if programs.is_empty() {
            let mut help = BotFolder::WHAT_IS_A_BOT.to_owned();
            if !skipped.is_empty() {
                help += &format!("\nit has {}", skipped.join(", "));
            }
            return Err(Error::input(format!("there is no bot in {}", path.display())).help(help));
        }

        let mut names = Vec::new();
        for file in &programs {
            let name = self.name_for(file, &programs);
            self.add_program(Program::new(&name, file.command.clone(), path.into())?)?;

            let attack = Spec::named(&self.catalogue, Role::Attack, &name, location)?;
            match self.mode {
                Mode::Solo => self.attacks.push(attack),
                Mode::Match => self.players.push(PlayerSpec::at_home(attack, &self.catalogue)?),
            }
            names.push(name);
        }
        self.bot_folders.push(BotFolder { path: path.into(), names, skipped });
        Ok(())
    }

    /// The name of `file` without its extension, unless that is taken by a strategy or by one of `all` the others.
    fn name_for(&self, file: &ProgramFile, all: &[ProgramFile]) -> String {
        let is_free = |name: &str| Role::BOTH.iter().all(|&role| self.catalogue.find(role, name).is_err());
        let stem = file.stem();
        let namesakes = all.iter().filter(|other| normalise(&other.stem()) == normalise(&stem)).count();
        if namesakes == 1 && !stem.is_empty() && is_free(&stem) {
            return stem;
        }

        let whole = as_name(&file.file_name);
        let mut name = whole.clone();
        let mut number = 1;
        while name.is_empty() || !is_free(&name) {
            number += 1;
            name = format!("{whole}-{number}");
        }
        name
    }
}

impl ProgramFile {
    fn stem(&self) -> String {
        as_name(self.file_name.rsplit_once('.').map_or(&self.file_name, |(stem, _)| stem))
    }
}

/// `text` without the characters that have a meaning in a label, or that a terminal would act on.
fn as_name(text: &str) -> String {
    text.replace(|c: char| is_hidden(c) || "@:,\"".contains(c), "_").trim().into()
}

/// The programs in `folder`, and the names of its other entries. Both are in alphabetical order.
fn read_folder(folder: &Path) -> io::Result<(Vec<ProgramFile>, Vec<String>)> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|name| (name.to_ascii_lowercase(), name.clone()));

    let mut programs = Vec::new();
    let mut skipped = Vec::new();
    for entry in entries {
        match entry.to_str().and_then(|name| program_file(folder, name)) {
            Some(program) => programs.push(program),
            None => skipped.push(visible(&entry.to_string_lossy())),
        }
    }
    Ok((programs, skipped))
}

/// The entry of `folder` with this `name`, if it is a program. Hidden files are skipped, since archives and editors
/// leave them behind.
fn program_file(folder: &Path, name: &str) -> Option<ProgramFile> {
    let path = folder.join(name);
    let metadata = fs::metadata(&path).ok().filter(|metadata| metadata.is_file() && !name.starts_with('.'))?;

    let extension = path.extension().unwrap_or_default();
    let mut command = match INTERPRETERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)) {
        Some((_, words)) => words.iter().map(ToString::to_string).collect(),
        None if metadata.permissions().mode() & 0o111 != 0 && !is_plain_text(&path) => Vec::new(),
        None => return None,
    };
    // With `./` in front, no name is taken for a flag or looked up in the PATH.
    command.push(format!("./{name}"));
    Some(ProgramFile { file_name: name.into(), command })
}

/// Whether the file is neither a script with `#!` nor compiled. Its permissions do not tell, since a Windows drive
/// marks every file as executable.
fn is_plain_text(path: &Path) -> bool {
    let mut header = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header)).is_ok();
    is_read && !header.starts_with(b"#!") && !header.contains(&0)
}
