//! Finding the row or the player that a user means.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::experiment::{Design, Lineup};
use crate::game::Side;
use crate::input::unknown;
use crate::results::Shooter;
use crate::words::{listed, with_commas};

/// One row of a run.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum RowChoice<'a> {
    /// The number of the row, counted from 1.
    Number(u64),
    /// The two sides, in either order. A solo row has its attack and its defence.
    Players(&'a str, &'a str),
}

impl RowChoice<'_> {
    /// The row, with the side of a match that was named first, and the other row that `--against` gives.
    pub(crate) fn find(self, design: &Design, against: Option<u64>) -> Result<(Shooter, Option<usize>)> {
        let row_of = |flag, number| Ok::<_, Error>(to_index("row", flag, number, design.rows.len() as u64)? as usize);
        let shooter = match self {
            Self::Number(number) => Shooter::player(row_of("row", number)?),
            Self::Players(first, second) => by_players(design, first, second)?,
        };
        let other = against.map(|number| row_of("against", number)).transpose()?;
        if other == Some(shooter.row) {
            return Err(Error::input(format!("row {} cannot be compared with itself", shooter.row + 1))
                .help("give --against another row than --row"));
        }
        Ok((shooter, other))
    }
}

/// `number` counted from 0, if it is among the `count` `things` that there are. `flag` is how the user gave it.
pub(super) fn to_index(thing: &str, flag: &str, number: u64, count: u64) -> Result<u64> {
    if (1..=count).contains(&number) {
        return Ok(number - 1);
    }
    Err(Error::input(format!("there is no {thing} {}", with_commas(number)))
        .help(format!("give --{flag} from 1 to {}", with_commas(count))))
}

/// How exactly `name` fits one side of a row, from 0: as it is shown, as its label, as its attack, or as that without
/// settings. The same in other capitals follows those.
fn fit(design: &Design, row: usize, side: Side, name: &str) -> Option<usize> {
    let variant = design.variants_on(row, side).next()?;
    let names = [design.name(row, side), design.label(row, side), variant.to_string(), variant.strategy.clone()];
    let name = name.trim();
    let loosely = || Some(names.len() + names.iter().position(|own| own.eq_ignore_ascii_case(name))?);
    names.iter().position(|own| own == name).or_else(loosely)
}

/// The player of a run of matches that `name` fits best.
pub(super) fn find_player(design: &Design, name: &str) -> Result<Lineup> {
    if !design.is_match() {
        return Err(Error::input("solo games have no players").help("choose a row with --row"));
    }
    let player = |(row, side): (usize, Side)| design.rows[row].lineup_with(side);
    let sides = design.sides().unique_by(|&side| player(side)).collect_vec();
    let fits = sides.iter().filter_map(|&(row, side)| Some((fit(design, row, side, name)?, (row, side))));
    let best = fits.min_set_by_key(|&(fit, _)| fit).into_iter().map(|(_, side)| side).collect_vec();

    let names = |sides: &[(usize, Side)]| sides.iter().map(|&(row, side)| design.name(row, side)).collect_vec();
    match best[..] {
        [side] => Ok(player(side)),
        [] => Err(unknown("player", name, &names(&sides).iter().map(String::as_str).collect_vec())),
        _ => {
            let names = listed(names(&best).iter().map(|name| format!("`{name}`")));
            Err(Error::input(format!("`{name}` could be {names}")).help("give one of those whole names"))
        }
    }
}

fn by_players(design: &Design, first: &str, second: &str) -> Result<Shooter> {
    let mut found = Vec::new();
    for row in 0..design.rows.len() {
        let fits = |side: Side| Some((fit(design, row, side, first)? + fit(design, row, side.other(), second)?, side));
        if let Some((rank, side)) = Side::BOTH.into_iter().filter_map(fits).min() {
            found.push((rank, Shooter { row, side: if design.is_match() { side } else { Side::Player } }));
        }
    }
    let best_rank = found.iter().map(|&(rank, _)| rank).min();
    found.retain(|&(rank, _)| Some(rank) == best_rank);

    match found[..] {
        [(_, shooter)] => Ok(shooter),
        [] => {
            let pairs = (0..design.rows.len()).map(|row| format!("`{}`", design.labels(row).join(" ")));
            Err(Error::input(format!("no row has `{first}` against `{second}`"))
                .help(format!("the rows have {}", listed(pairs))))
        }
        _ => {
            let rows = listed(found.iter().map(|(_, shooter)| (shooter.row + 1).to_string()));
            Err(Error::input(format!("`{first}` meets `{second}` in rows {rows}"))
                .help("give their whole labels, as in summary.csv, or choose one with --row"))
        }
    }
}
