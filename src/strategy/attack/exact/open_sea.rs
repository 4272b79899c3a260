//! Counts the ways to place the ships that no shot has found.
//!
//! All but the last three are placed one by one. For those three, the count for each berth follows
//! by inclusion and exclusion: the pairs of berths that it leaves the other two, less those pairs
//! that clash. That takes a whole block of berths at a time.

use super::clashes::{Clashes, Triangle};
use crate::strategy::attack::padded_grid::{BLOCK, PaddedGrid, combine, window, window_mut};

type Block = [u16; BLOCK];

/// The sum of the blocks of `table` at `offsets` from `slot`.
#[inline(always)]
fn gather(table: &[u16], slot: usize, offsets: &[isize]) -> Block {
    let mut sum = [0; BLOCK];
    for &offset in offsets {
        combine(&mut sum, window(table, slot.wrapping_add_signed(offset)), u16::wrapping_add);
    }
    sum
}

/// The tables that a count works in.
pub(super) struct OpenSea {
    /// 1 for each berth that a ship may still take.
    pub vacant: Vec<u16>,
    /// For each berth, the layouts that have a ship there.
    pub layouts: Vec<u64>,
    /// The slots that placed ships took out of `vacant`.
    taken: Vec<usize>,
    /// By kind, for each vacant berth, how many vacant berths of that kind it clashes with.
    rivals: Vec<Vec<u16>>,
}

impl OpenSea {
    pub fn new(frame: &PaddedGrid) -> Self {
        let rivals = frame.kinds().map(|_| frame.table()).collect();
        Self { vacant: frame.table(), layouts: frame.table(), taken: Vec::new(), rivals }
    }

    /// A state that [`Self::undo`] can go back to.
    pub fn mark(&self) -> usize {
        self.taken.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.taken.drain(mark..).for_each(|slot| self.vacant[slot] = 1);
    }

    /// Puts a ship on `slot`, which leaves ships of `kinds` fewer berths.
    pub fn take(&mut self, clashes: &Clashes, slot: usize, kinds: &[usize]) {
        for equal in kinds.chunk_by(usize::eq) {
            let (offsets, mut end) = (&clashes.pairs[equal[0]], self.taken.len());
            self.taken.resize(end + offsets.len(), 0);
            for &offset in offsets {
                self.taken[end] = slot.wrapping_add_signed(offset);
                end += usize::from(std::mem::take(&mut self.vacant[self.taken[end]]));
            }
            self.taken.truncate(end);
        }
    }

    /// The ways to place at most three ships of `kinds`, shortest first. Each adds `weight` to its
    /// berths in `layouts`.
    #[inline(always)]
    pub fn count_few(&mut self, frame: &PaddedGrid, clashes: &[Vec<Clashes>], kinds: &[usize], weight: u64) -> u64 {
        let mut vacancies = [0; 3];
        for (ship, &kind) in kinds.iter().enumerate() {
            vacancies[ship] = Self::total(frame, &self.vacant, kind);
            if ship == 0 || kinds[ship - 1] != kind {
                self.count_rivals(frame, &clashes[kind], kinds, ship);
            }
        }
        let (mut ways, mut ship) = (1, 0);
        for equal in kinds.chunk_by(usize::eq) {
            let others = [[1, 2], [0, 2], [0, 1]][ship];
            let clashing = match kinds {
                [_, _, _] => Self::total(frame, &self.rivals[kinds[others[1]]], kinds[others[0]]),
                _ => 0,
            };
            ways = 0;
            for own in &clashes[equal[0]] {
                for slot in frame.slots(own.sheet).step_by(BLOCK) {
                    let mut counts = [0; BLOCK];
                    combine(&mut counts, window(&self.vacant, slot), |_, vacant| u32::from(vacant));
                    for &other in &others[..kinds.len() - 1] {
                        let rivals = window(&self.rivals[kinds[other]], slot);
                        combine(&mut counts, rivals, |count, rivals| count * (vacancies[other] - u32::from(rivals)));
                    }
                    if kinds.len() == 3 {
                        let mut spared = self.pairs_ruled_out(own, slot, kinds[others[0]], kinds[others[1]]);
                        combine(&mut spared, window(&self.vacant, slot), u16::wrapping_mul);
                        combine(&mut counts, &spared, |count, spared| count + u32::from(spared));
                        combine(&mut counts, window(&self.vacant, slot), |count, vacant| {
                            count - clashing * u32::from(vacant)
                        });
                    }
                    ways += u64::from(counts.iter().sum::<u32>());
                    let each = weight * equal.len() as u64;
                    combine(window_mut(&mut self.layouts, slot), &counts, |sum, count| sum + each * u64::from(count));
                }
            }
            ship += equal.len();
        }
        ways
    }

    #[inline(always)]
    fn total(frame: &PaddedGrid, table: &[u16], kind: usize) -> u32 {
        let mut total = 0;
        for &sheet in frame.sheets(kind) {
            total += table[frame.slots(sheet)].iter().map(|&number| u32::from(number)).sum::<u32>();
        }
        total
    }

    /// Fills `rivals` for the berths of one `ship` of `kinds`, against each of the others.
    #[inline(always)]
    fn count_rivals(&mut self, frame: &PaddedGrid, sheets: &[Clashes], kinds: &[usize], ship: usize) {
        let mut done = None;
        for (other, &kind) in kinds.iter().enumerate() {
            if other == ship || done.replace(kind) == Some(kind) {
                continue;
            }
            for own in sheets {
                for slot in frame.slots(own.sheet).step_by(BLOCK) {
                    let mut rivals = gather(&self.vacant, slot, &own.pairs[kind]);
                    combine(&mut rivals, window(&self.vacant, slot), u16::wrapping_mul);
                    *window_mut(&mut self.rivals[kind], slot) = rivals;
                }
            }
        }
    }

    /// For a block of berths, the clashing pairs of two other ships in which either clashes with it.
    #[inline(always)]
    fn pairs_ruled_out(&self, own: &Clashes, slot: usize, shorter: usize, longer: usize) -> Block {
        let mut pairs = gather(&self.rivals[longer], slot, &own.pairs[shorter]);
        combine(&mut pairs, &gather(&self.rivals[shorter], slot, &own.pairs[longer]), u16::wrapping_add);
        for Triangle { first, seconds } in &own.triangles[longer][shorter] {
            let mut counted_twice = gather(&self.vacant, slot, seconds);
            combine(&mut counted_twice, window(&self.vacant, slot.wrapping_add_signed(*first)), u16::wrapping_mul);
            combine(&mut pairs, &counted_twice, u16::wrapping_sub);
        }
        pairs
    }
}
