//! An experiment with all its rows ready to play.

use std::collections::BTreeMap;

use super::{Design, PreparedRow, RowBuilder, Seating, Seats};
use crate::bot::Program;
use crate::error::Result;
use crate::input::{InputFile, Inputs};
use crate::strategy::Catalogue;
use crate::words::with_commas;

/// A checked experiment. Building it reports every mistake in the user's input.
pub(crate) struct Plan {
    pub design: Design,
    /// One for each row of the design.
    pub rows: Vec<PreparedRow>,
    /// The grid and layout files that were read, by the path that the user wrote.
    pub inputs: BTreeMap<String, InputFile>,
    pub warnings: Vec<String>,
}

impl Plan {
    /// Rebuilds the plan of a stored run from its design, the `bots` of its rows and its input files.
    pub fn restore(design: Design, catalogue: &Catalogue, bots: &[Program], inputs: Inputs) -> Result<Self> {
        let mut catalogue = catalogue.clone();
        for bot in bots {
            catalogue.add_bot(bot)?;
        }

        let mut builder = RowBuilder::new(&catalogue, design.seed, inputs);
        builder.preparation.retries = design.retries;
        Self::build(design, builder)
    }

    /// Prepares the rows of `design`, and fills in the two things that preparing reveals: which rows
    /// remember earlier games, and which files are read.
    pub(super) fn build(mut design: Design, mut builder: RowBuilder) -> Result<Self> {
        let mut rows = Vec::with_capacity(design.rows.len());
        for row in &design.rows {
            let rules = &design.rules[row.rules];
            let player = design.variants(row.player);
            rows.push(match row.opponent {
                Some(opponent) => builder.match_row(rules, player, design.variants(opponent), design.size.games)?,
                None => builder.solo_row(rules, player)?,
            });
        }

        for (row, prepared) in design.rows.iter_mut().zip(&rows) {
            row.remembers = prepared.remembers();
        }

        design.apply_to(&mut rows);

        for (file, &layouts) in &builder.preparation.listed_layouts {
            if design.stopping.is_sequential() || !design.size.games_per_row().is_multiple_of(layouts) {
                let layouts = with_commas(layouts);
                builder.preparation.warnings.push(format!(
                    "with order=listed, the first of the {layouts} layouts in {file} may be played more often than the \
                     last; give each row a fixed number of games that is a multiple of {layouts}"
                ));
            }
        }

        let inputs = builder.preparation.inputs.into_files();
        design.inputs = inputs.iter().map(|(path, file)| (path.clone(), crc32fast::hash(&file.bytes))).collect();
        Ok(Self { design, rows, inputs, warnings: builder.preparation.warnings })
    }
}

impl Design {
    /// Gives its prepared `rows` what depends on the run as a whole. A resume may change that after they are prepared.
    pub fn apply_to(&self, rows: &mut [PreparedRow]) {
        // Rows are compared batch by batch, so all of them must use the same unit.
        let batches_by_match = self.batches_by_match();
        for (index, row) in rows.iter_mut().enumerate() {
            let Seats { seed, first } = self.seats(index);
            row.seed = seed;
            row.first_seat = first;
            row.shares_layouts = self.seating != Seating::ByLabel;
            row.batches_by_match = batches_by_match;
            row.recorded_games = self.record.games();
        }
    }
}
