//! `sink=density`. Its scores are too wide for a lane, so each lane with an open hit looks its lines up in turn.

use fearless_simd::Simd;

use crate::game::{Rules, ShipCounts, set_bits};
use crate::kernel::lanes::MAX_SIDE;
use crate::kernel::lanes::boards::{Boards, Rectangles};
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::{Lanes, Mask};
use crate::kernel::{Afloat, LineScorer, Segment};

pub(in crate::kernel::lanes) struct Density<S: Simd> {
    scorer: LineScorer,
    fleet: ShipCounts,
    /// By lane, and the same ships by kind.
    afloat: Vec<Afloat>,
    afloat_by_kind: Vec<Lanes<S>>,
}

/// One row or one column for each lane.
struct Segments<S: Simd> {
    free: Lanes<S>,
    open_hits: Lanes<S>,
}

impl<S: Simd> Segments<S> {
    #[inline(always)]
    fn of(&self, lane: usize) -> Segment {
        let open_hits = self.open_hits.bits(lane);
        Segment { passable: self.free.bits(lane) | open_hits, open_hits }
    }
}

impl<S: Simd> Density<S> {
    pub fn new(simd: S, rules: &Rules, hit_weight: f64) -> Self {
        let fleet = ShipCounts::of(rules.fleet());
        Self {
            scorer: LineScorer::new(rules, hit_weight),
            fleet,
            afloat: vec![Afloat::default(); Lanes::<S>::COUNT],
            afloat_by_kind: fleet.lengths().map(|_| Lanes::zero(simd)).collect(),
        }
    }

    /// Overwrites `targets`, and returns the lanes that have some.
    #[inline(always)]
    pub fn aim(&mut self, knowledge: &Knowledge<S>, playing: Mask<S>, targets: &mut Boards<S>) -> Mask<S> {
        let Knowledge { shape, free, open_hits, .. } = knowledge;
        self.update_afloat(knowledge);
        shape.clear(targets);

        let mut hit_lines = Rectangles { rows: shape.zero(), columns: shape.zero() };
        let mut shared_row = Segments { free: shape.zero(), open_hits: shape.zero() };
        for row in shape.rows() {
            let has_hit = !open_hits[row].is_zero();
            hit_lines.rows |= shape.bits[row] & has_hit;
            hit_lines.columns |= open_hits[row];
            shared_row.free |= free[row] & has_hit;
        }
        shared_row.open_hits = hit_lines.columns;
        let shared_column = Segments { free: shape.gather_column(free, hit_lines.columns), open_hits: hit_lines.rows };

        // Those two are right wherever all open hits share the row, or the column.
        let sinking = playing & !hit_lines.rows.is_zero();
        let share_row = hit_lines.rows.equals(hit_lines.rows.lowest_bit());
        let share_column = hit_lines.columns.equals(hit_lines.columns.lowest_bit());
        let mut best = Rectangles { rows: shape.zero(), columns: shape.zero() };

        for lane in (sinking & share_row & share_column).lanes() {
            let in_row = self.scorer.best(shared_row.of(lane), &self.afloat[lane]);
            let in_column = self.scorer.best(shared_column.of(lane), &self.afloat[lane]);
            best.columns[lane] = (in_row.cells * u32::from(in_row.score >= in_column.score)) as i16;
            best.rows[lane] = (in_column.cells * u32::from(in_column.score >= in_row.score)) as i16;
        }

        // A line of hits usually scores more than any line that crosses it can.
        let lines = Segments {
            free: share_row.select(shared_row.free, shared_column.free),
            open_hits: share_row.select(shared_row.open_hits, shared_column.open_hits),
        };
        let mut best_in_line = shape.zero();
        let mut undecided = (sinking & !share_row & !share_column).lanes();
        for lane in (sinking & (share_row ^ share_column)).lanes() {
            let in_line = self.scorer.best(lines.of(lane), &self.afloat[lane]);
            if in_line.score > self.scorer.max_single_hit_score {
                best_in_line[lane] = in_line.cells as i16;
            } else {
                undecided.insert(lane);
            }
        }
        best.columns |= best_in_line & share_row;
        best.rows |= best_in_line & share_column;

        for row in shape.rows() {
            targets[row] = shape.row_of(Rectangles { columns: best.columns, ..hit_lines }, row)
                | shape.row_of(Rectangles { rows: best.rows, ..hit_lines }, row);
        }
        for lane in undecided {
            let position = Position::of(knowledge, lane);
            let best = position.best_cells(&self.scorer, &self.afloat[lane]);
            for row in shape.rows() {
                targets[row][lane] = best[row] as i16;
            }
        }
        !shape.is_empty(targets)
    }

    #[inline(always)]
    fn update_afloat(&mut self, knowledge: &Knowledge<S>) {
        let mut has_changed = Mask::none(knowledge.shape.simd);
        for (known, kind) in self.afloat_by_kind.iter_mut().zip(&knowledge.kinds) {
            has_changed |= !known.equals(kind.afloat);
            *known = kind.afloat;
        }

        for lane in has_changed.lanes() {
            let mut ships = ShipCounts::default();
            for kind in &knowledge.kinds {
                ships.set(kind.length, kind.afloat[lane] as u8);
            }
            self.afloat[lane] = Afloat::new(ships, &self.fleet);
        }
    }
}

/// One lane's board, by row.
struct Position([Segment; MAX_SIDE]);

impl Position {
    #[inline(always)]
    fn of<S: Simd>(knowledge: &Knowledge<S>, lane: usize) -> Self {
        let mut rows = [Segment::default(); MAX_SIDE];
        for row in knowledge.shape.rows() {
            rows[row] = Segments { free: knowledge.free[row], open_hits: knowledge.open_hits[row] }.of(lane);
        }
        Self(rows)
    }

    #[inline(always)]
    fn column(&self, column: usize) -> Segment {
        let mut segment = Segment::default();
        for (row, cells) in self.0.iter().enumerate() {
            segment.passable |= ((cells.passable >> column) & 1) << row;
            segment.open_hits |= ((cells.open_hits >> column) & 1) << row;
        }
        segment
    }

    #[inline(always)]
    fn candidates(&self, row: usize, sides_only: bool) -> u32 {
        let hits = |row: usize| self.0.get(row).map_or(0, |cells| cells.open_hits);
        let sides = hits(row) << 1 | hits(row) >> 1 | hits(row.wrapping_sub(1)) | hits(row + 1);
        self.0[row].passable & !hits(row) & if sides_only { sides } else { u32::MAX }
    }

    /// By row, the cells with the highest score above 0, summed over their row and their column.
    #[inline(always)]
    fn best_cells(&self, scorer: &LineScorer, afloat: &Afloat) -> [u32; MAX_SIDE] {
        let hit_columns = self.0.iter().fold(0, |columns, cells| columns | cells.open_hits);
        let mut column_scores = [const { None }; MAX_SIDE];
        for column in set_bits(hit_columns) {
            column_scores[column] = Some(scorer.scores(self.column(column), afloat));
        }

        let mut best = [0; MAX_SIDE];
        let mut best_score = f64::MIN_POSITIVE;
        for (row, &segment) in self.0.iter().enumerate() {
            let row_scores = (segment.open_hits != 0).then(|| scorer.scores(segment, afloat));
            let scored = if row_scores.is_some() { u32::MAX } else { hit_columns };
            for column in set_bits(scored & self.candidates(row, scorer.sides_only)) {
                let score = row_scores.as_ref().map_or(0.0, |scores| scores[column])
                    + column_scores[column].as_ref().map_or(0.0, |scores| scores[row]);
                if score > best_score {
                    best = [0; MAX_SIDE];
                    best_score = score;
                }
                best[row] |= u32::from(score == best_score) << column;
            }
        }
        best
    }
}
