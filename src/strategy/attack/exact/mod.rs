//! Fires at the cell that holds a ship in most of the whole layouts that fit what was seen.

mod book;
mod census;
mod clashes;
mod open_sea;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use book::Book;
pub(super) use census::{Census, Survey};

use super::{Hunt, HuntConfig};
use crate::error::{Error, Result};
use crate::game::{Bits, Geometry, Knowledge, ShipCounts};
use crate::kernel::{Engine, best_of};
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Preparation, Settings, StrategyEntry, StrategyFactory};

/// The most [`Survey::work`] for the first shot, times the cells, since larger boards take more shots.
const MAX_WORK: u64 = 20_000_000_000;
/// Positions that take less work than this are not worth a page of the book.
const BOOK_WORK: u64 = 50_000;

pub(super) fn entry() -> StrategyEntry {
    let about = "fires at the cell held in most whole layouts that fit all it has seen";
    super::entry("exact", about, Defaults::sink("none"), Vec::new(), prepare)
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let (fleet, most) = (ShipCounts::of(preparation.rules.fleet()), MAX_WORK / preparation.rules.board.size() as u64);
    let Some(survey) = Survey::prepare(preparation).filter(|survey| survey.work(&fleet) <= most) else {
        return Err(Error::input(format!("there are too many layouts to count exactly: {}", preparation.rules))
            .help("use the attack `density` or `admiral`, or fewer or shorter ships, or a smaller board"));
    };
    let book = preparation.once("", |preparation| Arc::new(Book::new(preparation.rules.board)));
    shot_loop::factory(Shared { survey, book }, settings, preparation)
}

struct Shared {
    survey: Arc<Survey>,
    book: Arc<Book>,
}

struct Exact {
    census: Census,
    book: Arc<Book>,
}

impl HuntConfig for Shared {
    type Hunt<E: Engine> = Exact;

    fn build<E: Engine>(&self, _: E, _: &Geometry<E::Bits>) -> Exact {
        Exact { census: Census::new(self.survey.clone()), book: self.book.clone() }
    }
}

impl Exact {
    /// The likeliest cells if ships keep to `field`, or none where they cannot.
    fn likeliest<E: Engine>(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits) -> E::Bits {
        let is_in_doubt = knowledge.is_guessing() && !knowledge.sinkings.is_empty();
        let is_slow = !is_in_doubt && !self.census.is_within(knowledge, field, BOOK_WORK);
        let mut count = || match self.census.take(engine, knowledge, field) {
            0 => E::Bits::EMPTY,
            _ => best_of(field, |spot| self.census.holding(spot)),
        };
        if is_slow {
            self.book.look_up(knowledge.geometry.all, field, knowledge.open_hits, knowledge.afloat, &mut count)
        } else {
            count()
        }
    }
}

impl<E: Engine> Hunt<E> for Exact {
    #[inline(never)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        let best = self.likeliest(engine, knowledge, field);
        // The gaps that the hunt was told to expect may fit no layout.
        if best.is_empty() { self.likeliest(engine, knowledge, knowledge.free) } else { best }
    }
}
