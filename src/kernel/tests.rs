//! Every kernel of every path against a recount from the definition.

use super::{Backend, BerthCounts, Engine, EngineTask, GapTracker, Weight};
use crate::game::{Bits, Board, CellIndex, Direction, Geometry, Outcome, ShipCounts};
use crate::random::Random;

struct Recount(Board, u64);

fn greatest<B: Bits>(among: B, score: impl Fn(CellIndex) -> i64) -> B {
    let top = among.iter().map(&score).max();
    B::of(among.iter().filter(|&spot| Some(score(spot)) == top))
}

fn check_weights<E: Engine, W: Weight + Into<i64>>(engine: E, among: E::Bits, scale: i32, random: &mut Random) {
    let weights: Vec<W> = (0..768).map(|_| W::of((random.below(9) as i32 - 5) * scale)).collect();
    assert_eq!(engine.heaviest(&weights, among), greatest(among, |spot| weights[spot.index()].into()));
    let (mut changed, wave) = (weights.clone(), weights.iter().map(|_| random.below(9) as i8 - 1).collect::<Vec<_>>());
    engine.add_wave(&mut changed, &wave, W::of(-7));
    engine.raise(&mut changed, among, W::of(5));
    for index in 0..128 {
        let waved = if wave[index] < 0 { W::NONE.into() } else { weights[index].into() - 7 * i64::from(wave[index]) };
        assert_eq!(changed[index].into(), waved + 5 * i64::from(among.contains(CellIndex::new(index))));
    }
}

impl EngineTask for Recount {
    type Output = ();

    fn with<E: Engine>(self, engine: E) {
        let Self(board, seed) = self;
        let random = &mut Random::fixed(seed);
        let geometry = Geometry::<E::Bits>::new(board);
        let fleet: Vec<u8> = (0..=random.below(8)).map(|_| 1 + random.below(9) as u8).collect();
        let afloat = ShipCounts::of(&fleet);
        let mut tracker = GapTracker::new(engine, &geometry);
        for kept in [1.0, 0.95, 0.8, 0.4] {
            let mut passable = E::Bits::of(geometry.all.iter().filter(|_| random.chance(kept)));
            for berth in board.berths(1 + random.below(12) as u8).filter(|_| random.chance(0.01)) {
                tracker.observe(
                    &geometry,
                    board.index_of(berth.end()),
                    Outcome::Sunk { length: None, berth: Some(berth) },
                );
                passable &= !geometry.mask(berth);
            }
            let among = E::Bits::of(passable.iter().filter(|_| random.chance(kept)));
            let gaps = tracker.follow(&geometry, passable);
            assert!(
                (0..among.count()).map(|rank| engine.nth(among, rank)).eq(among.iter().map(|spot| geometry.shot(spot)))
            );

            let (row, column) = (random.below(board.rows.into()) as u8, random.below(board.columns.into()) as u8);
            for line in [geometry.select(|cell| cell.row() == row), geometry.select(|cell| cell.column() == column)] {
                let bits = engine.gather(passable, line);
                assert!(line.iter().enumerate().all(|(bit, spot)| passable.contains(spot) == (bits >> bit & 1 == 1)));
                assert_eq!(engine.scatter(bits, line), passable & line);
            }

            let covering =
                |spot| fleet.iter().map(|&length| geometry.berths_through(spot, passable, length).count() as i64).sum();
            assert_eq!(
                engine.most_covered(gaps, &BerthCounts::new(&afloat, &afloat, u8::MAX), among),
                greatest(among, covering)
            );

            let distance = 1 + random.below(26) as i64;
            let gap = |spot, direction| {
                let next = |&at: &CellIndex| {
                    Some(geometry.neighbour(at, direction)).filter(|&next| next != at && passable.contains(next))
                };
                std::iter::successors(Some(spot), next).count() as i64
            };
            let axis = |a: i64, b: i64| a * b * (2 * distance - a % distance - b % distance);
            let spacing = |spot| {
                let [up, down, left, right] = Direction::ALL.map(|direction| gap(spot, direction));
                axis(up, down) + axis(left, right)
            };
            assert_eq!(engine.widest_gaps(gaps, distance as u8, among), greatest(among, spacing));

            check_weights::<E, i16>(engine, among, 100, random);
            check_weights::<E, i32>(engine, among, 100_000, random);
        }
    }
}

#[test]
fn kernels_agree_with_a_recount() {
    for (columns, rows) in [(10, 10), (12, 10), (10, 12), (11, 11), (8, 8), (1, 12), (7, 1), (13, 5), (26, 26)] {
        for path in [Backend::Fastest, Backend::Portable, Backend::Wide] {
            (0..20).for_each(|seed| path.run(Board { columns, rows }, Recount(Board { columns, rows }, seed)));
        }
    }
}
