//! A folder in which each program is a bot.

use std::path::Path;
use std::{fs, io};

use super::{BotFolder, Experiment, PlayerSpec, Spec};
use crate::bot::{Program, WHAT_IS_AN_ENTRY, entry_command};
use crate::error::{Error, Location, Result, Source};
use crate::game::{Mode, Role};
use crate::input::{is_hidden, normalise, visible};

struct ProgramFile {
    file_name: String,
    /// What it is called if no other has that name.
    stem: String,
    command: Vec<String>,
}

impl Experiment {
    /// Adds each program in `folder` as an outside bot, which is named after its file: an attack in solo games, and
    /// a player that places its own ships in matches.
    ///
    /// An entry is an executable file, a `.py`, `.js`, `.mjs`, `.java` or `.jar` file, or a folder with a `run` script
    /// or a `main` file of those kinds. Each plays from a copy, in a sandbox unless
    /// [`Options::no_sandbox`](crate::Options::no_sandbox) is set. With no [`Self::seed`], each run draws a secret one.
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
            let mut help = WHAT_IS_AN_ENTRY.to_owned();
            if !skipped.is_empty() {
                help += &format!("\nit has {}", skipped.join(", "));
            }
            return Err(Error::input(format!("there is no bot in {}", path.display())).help(help));
        }

        let mut names = Vec::new();
        for file in &programs {
            let name = self.name_for(file, &programs);
            let program = Program::new(&name, file.command.clone(), path.into())?;
            self.add_program(Program { entry: Some(file.file_name.clone()), ..program })?;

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
        let stem = file.stem.clone();
        let namesakes = all.iter().filter(|other| normalise(&other.stem) == normalise(&stem)).count();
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

/// What `folder` has under this `name`, if it is a program. Hidden files are skipped, since archives and editors leave
/// them behind.
fn program_file(folder: &Path, name: &str) -> Option<ProgramFile> {
    let path = folder.join(name);
    let command = entry_command(&path).filter(|_| !name.starts_with('.'))?;
    let stem = name.rsplit_once('.').filter(|_| !path.is_dir()).map_or(name, |(stem, _)| stem);
    Some(ProgramFile { file_name: name.into(), stem: as_name(stem), command })
}
