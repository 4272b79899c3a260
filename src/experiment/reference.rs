//! The rows to which the first weights of the luck are fitted.

use super::{PlayerVariants, PreparedRow, RowBuilder, Variant};
use crate::error::Result;
use crate::game::{Role, Rules};
use crate::input::Inputs;
use crate::random::{Purpose, Seed};
use crate::strategy::Catalogue;

/// Both sink a wounded ship at once, as most good bots do. Adding a weaker attack costs the good ones most of their
/// gain, and adds little to that of the weak.
const ATTACKS: [&str; 2] = ["terminator", "deathflame"];

/// A solo row for each of some built-in attacks under `rules`. No run has their random numbers.
pub(crate) fn reference_rows(rules: &Rules) -> Result<Vec<PreparedRow>> {
    // An experiment's own catalogue may hide these strategies.
    let catalogue = Catalogue::default();
    let mut builder = RowBuilder::new(&catalogue, Seed(0).derive(Purpose::Fitting, 0), Inputs::default());
    // It gives nearly the weights that `uniform` does, and is quick under any rules.
    let defence = &Variant::new(catalogue.find(Role::Defence, "sequential")?, [].into());

    let row = |name| {
        let attack = &Variant::new(catalogue.find(Role::Attack, name)?, [].into());
        builder.solo_row(rules, PlayerVariants { attack, defence })
    };
    ATTACKS.into_iter().map(row).collect()
}
