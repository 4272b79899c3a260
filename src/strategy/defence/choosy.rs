//! The best of several uniform layouts, by some taste.

use std::sync::Arc;

use super::sampler::{Sampler, TRIAL_TRIES};
use super::{BuiltinDefence, Placement};
use crate::error::Error;
use crate::game::{Berth, Board, Cell, Layout};
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Role, Settings, StrategyEntry, StrategyFactory};

type Taste = fn(&Layout, Board) -> i64;

pub(super) fn spread() -> StrategyEntry {
    entry("spread", "the most spread out† of several uniform layouts", |layout, _| distances(layout))
}

pub(super) fn clustered() -> StrategyEntry {
    entry("clustered", "the most huddled of several uniform layouts", |layout, _| -distances(layout))
}

pub(super) fn aligned() -> StrategyEntry {
    entry("aligned", "of several uniform layouts, the one with most ships in common lines", |layout, _| {
        let overlap = |one: Berth, other: Berth, line: fn(Cell) -> u8| {
            line(one.start()) <= line(other.end()) && line(other.start()) <= line(one.end())
        };
        pairs(layout)
            .filter(|&(one, other)| overlap(one, other, Cell::row) || overlap(one, other, Cell::column))
            .count() as i64
    })
}

pub(super) fn edges() -> StrategyEntry {
    entry("edges", "of several uniform layouts, the one with most cells on the rim", |layout, board| {
        let on_rim =
            |cell: &Cell| [0, board.rows - 1].contains(&cell.row()) || [0, board.columns - 1].contains(&cell.column());
        layout.cells().filter(on_rim).count() as i64
    })
}

fn pairs(layout: &Layout) -> impl Iterator<Item = (Berth, Berth)> {
    layout
        .berths
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| layout.berths[..index].iter().map(move |&other| (one, other)))
}

/// The sum of the distances between the ships' centres, in fixed point so that equal sums tie.
fn distances(layout: &Layout) -> i64 {
    let twice_apart = |one: Berth, other: Berth, line: fn(Cell) -> u8| {
        f64::from(line(one.start()) + line(one.end())) - f64::from(line(other.start()) + line(other.end()))
    };
    let distance = |(one, other)| {
        let (across, down) = (twice_apart(one, other, Cell::column), twice_apart(one, other, Cell::row));
        ((across * across + down * down).sqrt() * 1e6) as i64
    };
    pairs(layout).map(distance).sum()
}

fn entry(name: &str, about: &str, taste: Taste) -> StrategyEntry {
    let tries = Parameter::whole("tries", 20, 1..=100_000).about("how many layouts are drawn");
    StrategyEntry::new(
        Role::Defence,
        name,
        about,
        vec![tries],
        move |settings: &Settings, preparation: &mut Preparation| {
            let (sampler, tries) = (Sampler::prepare(preparation, false)?, settings.number("tries") as u64);
            if sampler.tries_per_layout * tries > 2 * TRIAL_TRIES {
                return Err(Error::input(format!("the board is too crowded to sample {tries} uniform layouts a game"))
                    .help("lower `tries`, or use the defence `sequential`"));
            }
            Ok(StrategyFactory::placer(Choosy {
                sampler,
                board: preparation.rules.board,
                tries,
                taste,
                drawn: Layout::default(),
            }))
        },
    )
}

#[derive(Clone)]
struct Choosy {
    sampler: Arc<Sampler>,
    board: Board,
    tries: u64,
    taste: Taste,
    drawn: Layout,
}

impl BuiltinDefence for Choosy {
    // The draws are independent, so keeping the first of equals breaks ties at random.
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let mut best = (i64::MIN, Placement::Preferred);
        for _ in 0..self.tries {
            let placing = self.sampler.draw(random, &mut self.drawn);
            let score = (self.taste)(&self.drawn, self.board);
            if score > best.0 {
                best = (score, placing);
                layout.set(&self.drawn.berths);
            }
        }
        best.1
    }
}
