//! `adaptive`: of several uniform layouts, keeps the one on whose cells the opponent has fired least and latest.

use super::BuiltinDefence;
use super::best_of::{self, BestOf};
use crate::agent::Placement;
use crate::game::{Board, Layout, ShotLog};
use crate::random::Random;
use crate::strategy::decay::decayed;
use crate::strategy::{Parameter, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        best_of::tries(100),
        Parameter::probability("decay", 0.99)
            .about("shots add heat to their cells; this share of it is kept after each game"),
        Parameter::choice("count", "search", &["all", "search"])
            .about("which shots add heat; search leaves out those fired while a ship is hit and afloat"),
    ];
    let about = "of several uniform layouts, keeps the one where the opponent has fired least and latest";
    super::entry("adaptive", about, parameters, |settings, preparation| {
        let board = preparation.rules.board;
        Ok(StrategyFactory::from_defence(AdaptiveDefence {
            best_of: BestOf::prepare(settings, preparation)?,
            board,
            decay: settings.number("decay"),
            counts_all: settings.is("count", "all"),
            heat: vec![0.0; board.size()],
        }))
    })
    .needs_match()
}

#[derive(Clone)]
struct AdaptiveDefence {
    best_of: BestOf,
    board: Board,
    decay: f64,
    counts_all: bool,
    /// For each cell, the opponent's shots at it after decay. An early shot adds nearly 1, and a late one less.
    heat: Vec<f64>,
}

impl BuiltinDefence for AdaptiveDefence {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let (board, heat) = (self.board, self.heat.as_slice());
        self.best_of.draw(random, layout, |layout| {
            let mut score = 0.0;
            for &berth in &layout.berths {
                for cell in board.indices_of(berth) {
                    score -= heat[cell.index()];
                }
            }
            score
        })
    }

    fn forget(&mut self) {
        self.heat.fill(0.0);
    }

    fn learn(&mut self, incoming: &ShotLog) {
        for heat in &mut self.heat {
            *heat = decayed(*heat, self.decay);
        }
        for (number, entry) in incoming.entries().enumerate() {
            if self.counts_all || entry.is_hunting() {
                self.heat[entry.cell.index()] += 1.0 - number as f64 / self.board.size() as f64;
            }
        }
    }
}
