use seatrial::{Attack, Catalogue, Cell, Experiment, Options, Parameter, Random, Table, View};

/// Fires next to a hit if it can, and otherwise on every `spacing`-th diagonal.
#[derive(Clone)]
struct Diagonals {
    spacing: u8,
}

impl Attack for Diagonals {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        let on_a_diagonal = |cell: &Cell| (cell.row() + cell.column()).is_multiple_of(self.spacing);
        let target = view.beside_hits().next().or_else(|| view.unknown().find(on_a_diagonal));
        target.unwrap_or_else(|| view.random_unknown(random))
    }

    fn has_memory(&self) -> bool {
        false
    }
}

fn main() -> seatrial::Result<()> {
    let mut catalogue = Catalogue::default();
    let spacing = Parameter::whole("spacing", 2, 1..=9);
    catalogue.try_add_attack("diagonals", [spacing], |settings, _rules| {
        let spacing = settings.parse("spacing")?;
        Ok(Diagonals { spacing })
    })?;

    let experiment = Experiment::compare(&["diagonals:spacing=2/3/4", "parity"], &catalogue)?.games(20_000);
    let results = seatrial::run(&experiment, &Options::default())?;
    println!("{}", results.verdict());

    let summary = results.table(Table::Summary)?; // a polars DataFrame
    assert_eq!(summary.height(), 4);
    Ok(())
}
