//! Finding the row that a user means: by its number, or by its players.

use crate::error::{Error, Result};
use crate::experiment::Design;
use crate::game::Side;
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

/// The names that one side of a row answers to, the most exact first: its label, its attack, and that without settings.
fn names(design: &Design, row: usize, side: Side) -> [String; 3] {
    let variant = design.variants_on(row, side).next().expect("every side has a strategy");
    [design.label(row, side), variant.to_string(), variant.strategy.clone()]
}

fn by_players(design: &Design, first: &str, second: &str) -> Result<Shooter> {
    // The rank of a name is its place among the names of a side, so a lower rank is a more exact match.
    let rank =
        |row, side, name: &str| names(design, row, side).iter().position(|own| own.eq_ignore_ascii_case(name.trim()));
    let mut found = Vec::new();
    for row in 0..design.rows.len() {
        let fits = |side: Side| Some((rank(row, side, first)? + rank(row, side.other(), second)?, side));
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
