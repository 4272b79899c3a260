//! Which berths cannot be taken together, as offsets between the slots of a table.

use crate::game::Touching;
use crate::strategy::attack::padded_grid::{BerthPlane, PaddedGrid};

/// With three ships, sums over pairs of clashes must fit 16 bits.
const MAX_CLASHES: usize = 180;
const MAX_KINDS: usize = 6;

/// A clash with a ship of one kind, and the clashes with a second kind that clash with it too.
pub(super) struct Triangle {
    pub first: isize,
    pub seconds: Vec<isize>,
}

/// What the berths of one sheet clash with.
pub(super) struct Clashes {
    pub sheet: BerthPlane,
    /// By the other ship's kind.
    pub pairs: Vec<Vec<isize>>,
    /// By the kind of the longer of two other ships, and then that of the shorter.
    pub triangles: Vec<Vec<Vec<Triangle>>>,
}

fn pairs(frame: &PaddedGrid, touching: Touching, sheet: BerthPlane, kind: usize) -> Vec<isize> {
    let row = frame.stride as isize;
    let around = [0, -1, 1, -row, row, -row - 1, -row + 1, row - 1, row + 1];
    let too_close = match touching {
        Touching::Allowed => &around[..1],
        Touching::Corners => &around[..5],
        Touching::Never => &around[..],
    };
    let cells = |sheet: BerthPlane| (0..usize::from(sheet.length)).map(move |steps| (steps * sheet.step) as isize);
    let mut offsets = Vec::new();
    for &other in frame.sheets(kind) {
        for claimed in cells(sheet).flat_map(|cell| too_close.iter().map(move |beside| cell + beside)) {
            offsets.extend(cells(other).map(|cell| other.base as isize - sheet.base as isize + claimed - cell));
        }
    }
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}

/// The clashes of every sheet, by kind, unless they are too many for a fleet of `ships`.
pub(super) fn by_kind(frame: &PaddedGrid, touching: Touching, ships: usize) -> Option<Vec<Vec<Clashes>>> {
    if frame.lengths.len() > MAX_KINDS {
        return None;
    }
    let of_sheet = |&sheet: &BerthPlane| {
        let pairs = frame.kinds().map(|kind| pairs(frame, touching, sheet, kind)).collect();
        Clashes { sheet, pairs, triangles: Vec::new() }
    };
    let mut all: Vec<Vec<_>> = frame.kinds().map(|kind| frame.sheets(kind).iter().map(of_sheet).collect()).collect();
    if ships >= 3 {
        if all.iter().flatten().flat_map(|clashes| &clashes.pairs).any(|pairs| pairs.len() > MAX_CLASHES) {
            return None;
        }
        for kind in frame.kinds() {
            for index in 0..all[kind].len() {
                let with = |longer| {
                    (0..=longer).map(|shorter| triangles(frame, &all, &all[kind][index], longer, shorter)).collect()
                };
                all[kind][index].triangles = frame.kinds().map(with).collect();
            }
        }
    }
    Some(all)
}

fn triangles(frame: &PaddedGrid, all: &[Vec<Clashes>], own: &Clashes, longer: usize, shorter: usize) -> Vec<Triangle> {
    let triangle = |&first: &isize| {
        // Apart from the sheets' bases, an offset is smaller than the margin.
        let lands = own.sheet.base as isize + first;
        let of_first = all[shorter]
            .iter()
            .find(|clashes| clashes.sheet.base.cast_signed().abs_diff(lands) < frame.places.start)?;
        let clashes_too = |second: &isize| of_first.pairs[longer].binary_search(&(second - first)).is_ok();
        Some(Triangle { first, seconds: own.pairs[longer].iter().copied().filter(clashes_too).collect() })
    };
    own.pairs[shorter].iter().filter_map(triangle).collect()
}
