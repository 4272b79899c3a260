//! The speed baseline: a straightforward hand-written simulator.
//! It uses one thread and 128-bit bitboards, fixes the default rules at compile time, and records nothing.
//!
//!   rustc -O --edition 2021 -C target-cpu=native yardstick.rs -o yardstick
//!   ./yardstick terminator 1000000
//!   ./yardstick parity-line 1000000
//!
//! `terminator` is the attack of that name; `parity-line` is `parity:sink=line`.

/// Rows are 11 bits apart, so a shift never carries a ship into the next row.
const STRIDE: u32 = 11;
const FLEET: [u32; 5] = [5, 4, 3, 3, 2];

struct Xoshiro([u64; 4]);

impl Xoshiro {
    fn below(&mut self, bound: u32) -> u32 {
        let s = &mut self.0;
        let word = s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]);
        let carry = s[1] << 17;
        s[2] ^= s[0];
        s[3] ^= s[1];
        s[1] ^= s[2];
        s[0] ^= s[3];
        s[2] ^= carry;
        s[3] = s[3].rotate_left(45);
        ((u128::from(word) * u128::from(bound)) >> 64) as u32
    }

    /// One of the set bits of `cells`, chosen uniformly.
    fn one_of(&mut self, mut cells: u128) -> u128 {
        for _ in 0..self.below(cells.count_ones()) {
            cells &= cells - 1;
        }
        cells & cells.wrapping_neg()
    }
}

fn cells_where(test: impl Fn(u32, u32) -> bool) -> u128 {
    (0..100).filter(|i| test(i / 10, i % 10)).map(|i| 1 << (i / 10 * STRIDE + i % 10)).sum()
}

/// Every berth (position on the board) of a ship of `length`, each as a bit mask.
fn berths(length: u32, board: u128) -> Vec<u128> {
    [1, STRIDE]
        .into_iter()
        .map(|step| (0..length).map(|i| 1u128 << (i * step)).sum::<u128>())
        .flat_map(|ship| (0..=ship.leading_zeros()).map(move |at| ship << at))
        .filter(|ship| ship & !board == 0)
        .collect()
}

/// Draws ships until none overlap. Returns them, and all their cells.
fn uniform_layout(berths: &[Vec<u128>; 5], rng: &mut Xoshiro) -> ([u128; 5], u128) {
    loop {
        let ships = berths.each_ref().map(|all| all[rng.below(all.len() as u32) as usize]);
        let occupied = ships.iter().fold(0, |all, ship| all | ship);
        if occupied.count_ones() == FLEET.iter().sum::<u32>() {
            return (ships, occupied);
        }
    }
}

/// The unshot cells that the most berths cover. The counts are bit-sliced: plane i holds bit i of each.
fn densest(unshot: u128, afloat: &[u32; 6]) -> u128 {
    let mut planes = [0u128; 5];
    for length in (2..6).filter(|&n| afloat[n as usize] > 0) {
        for step in [1, STRIDE] {
            let starts = (1..length).fold(unshot, |fit, i| fit & unshot >> (i * step));
            for i in 0..length {
                let mut carry = starts << (i * step);
                for plane in &mut planes {
                    (*plane, carry) = (*plane ^ carry, *plane & carry);
                }
            }
        }
    }
    planes.iter().rev().fold(unshot, |best, plane| if best & plane != 0 { best & plane } else { best })
}

/// The ends of a line of open hits (hits on ships still afloat), or else any neighbour of an open hit.
fn sinking_shots(open: u128, unshot: u128) -> u128 {
    let (mut ends, mut sides) = (0, 0);
    for step in [1, STRIDE] {
        ends |= (open & open << step) << step | (open & open >> step) >> step;
        sides |= open << step | open >> step;
    }
    unshot & if ends & unshot != 0 { ends } else { sides }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let by_density = match args.get(1).map(String::as_str) {
        Some("terminator") => true,
        Some("parity-line") => false,
        _ => panic!("usage: yardstick terminator|parity-line GAMES"),
    };
    let games: u64 = args[2].parse().expect("GAMES is a whole number");
    let board = cells_where(|_, _| true);
    let colours = [0, 1].map(|colour| cells_where(|row, column| (row + column) % 2 == colour));
    let berths = FLEET.map(|length| berths(length, board));
    let mut rng = Xoshiro([0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 2026]);
    let (mut shots, started) = (0u64, std::time::Instant::now());
    for _ in 0..games {
        let (ships, occupied) = uniform_layout(&berths, &mut rng);
        let colour = colours[rng.below(2) as usize];
        let (mut unshot, mut open, mut afloat) = (board, 0, [0, 0, 1, 2, 1, 1]);
        while unshot & occupied != 0 {
            let shot = rng.one_of(match (open, by_density) {
                (0, true) => densest(unshot, &afloat),
                (0, false) => unshot & colour,
                _ => sinking_shots(open, unshot),
            });
            unshot &= !shot;
            shots += 1;
            if shot & occupied != 0 {
                open |= shot;
                if let Some(ship) = ships.iter().find(|&&ship| ship & shot != 0 && ship & unshot == 0) {
                    open &= !ship;
                    afloat[ship.count_ones() as usize] -= 1;
                }
            }
        }
    }
    let rate = games as f64 / started.elapsed().as_secs_f64();
    println!("mean {:.3} shots, {rate:.0} games/s", shots as f64 / games as f64);
}
