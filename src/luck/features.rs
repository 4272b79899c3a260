//! The form of a weight: a linear function of a few features, whose coefficients depend on the state of the fleet.
//!
//! A good weight is the change in the game's expected length that a hit on its ship brings. Any weight is unbiased,
//! so nothing here needs to be exact.

/// Coefficients and features come in blocks of four, which fill a vector.
pub(super) type Block = [f32; BLOCK_SIZE];
pub(super) const BLOCK_SIZE: usize = 4;

/// The features of one surprise. The first block has the most telling ones.
pub(super) type Features = [Block; FEATURE_BLOCKS];
pub(super) const FEATURE_BLOCKS: usize = 3;
pub(super) const FEATURES: usize = FEATURE_BLOCKS * BLOCK_SIZE;

/// Ships that are longer than this many other lengths of the fleet share their coefficients.
const LENGTH_RANKS: usize = 6;
/// Counts above these share their coefficients too.
const MAX_CELLS_LEFT: usize = 3;
const MAX_UNFOUND: usize = 5;
const MAX_WOUNDED: usize = 2;
const MAX_SHORTEST: usize = 4;

/// One way to sort surprises into classes. Each class has coefficients of its own, and a weight is the sum over the
/// groupings. So a rare class starts from what the coarser groupings have learnt.
struct Grouping {
    classes: usize,
    /// How many blocks of the features, from the first, it has coefficients for.
    blocks: usize,
    /// The ridge penalty on each coefficient. It is larger where there are few games for each class.
    penalty: f64,
}

/// In the order of [`Situation::classes`].
const GROUPINGS: [Grouping; 4] = [
    Grouping { classes: 2, blocks: FEATURE_BLOCKS, penalty: 0.1 },
    Grouping { classes: LENGTH_RANKS + 2 * MAX_CELLS_LEFT, blocks: FEATURE_BLOCKS, penalty: 6.0 },
    Grouping { classes: 2 * (MAX_UNFOUND + 1) * (MAX_WOUNDED + 1), blocks: 1, penalty: 1.0 },
    Grouping { classes: 2 * (LENGTH_RANKS * MAX_SHORTEST + 1), blocks: 1, penalty: 0.5 },
];

/// The index of the first block of coefficients of a grouping.
const fn first_block(grouping: usize) -> usize {
    match grouping.checked_sub(1) {
        Some(previous) => first_block(previous) + GROUPINGS[previous].classes * GROUPINGS[previous].blocks,
        None => 0,
    }
}

/// The blocks of coefficients of all classes together.
pub(super) const BLOCKS: usize = first_block(GROUPINGS.len());

const BLOCKS_PER_SURPRISE: usize =
    GROUPINGS[0].blocks + GROUPINGS[1].blocks + GROUPINGS[2].blocks + GROUPINGS[3].blocks;

/// The ridge penalty on the coefficients of `block`.
pub(super) fn penalty(block: usize) -> f64 {
    let grouping = (0..GROUPINGS.len()).rfind(|&grouping| first_block(grouping) <= block);
    GROUPINGS[grouping.unwrap_or(0)].penalty
}

/// The state of the fleet, as one ship afloat sees it. A ship is *unfound* until it is hit, and then *wounded*.
pub(super) struct Situation {
    /// How many of the fleet's lengths are shorter than its own.
    pub length_rank: usize,
    pub hits: usize,
    pub cells_left: usize,
    pub others_unfound: usize,
    pub others_wounded: usize,
    /// The shortest of the other unfound ships: the rank of their length, and how many they are.
    pub shortest_unfound: Option<(usize, usize)>,
}

/// For each grouping, the first block of the coefficients of a class.
#[derive(Clone, Copy, Default)]
pub(super) struct Classes([usize; GROUPINGS.len()]);

impl Situation {
    #[inline(always)]
    pub fn classes(&self) -> Classes {
        let is_wounded = usize::from(self.hits > 0);
        let rank = |rank: usize| rank.min(LENGTH_RANKS - 1);

        let own_state = match self.hits {
            0 => rank(self.length_rank),
            hits => LENGTH_RANKS + 2 * (self.cells_left.min(MAX_CELLS_LEFT) - 1) + usize::from(hits > 1),
        };
        let others = self.others_unfound.min(MAX_UNFOUND) * (MAX_WOUNDED + 1) + self.others_wounded.min(MAX_WOUNDED);
        let shortest = match self.shortest_unfound {
            Some((length_rank, ships)) => rank(length_rank) * MAX_SHORTEST + ships.min(MAX_SHORTEST),
            None => 0,
        };

        let classes = [is_wounded, own_state, 2 * others + is_wounded, 2 * shortest + is_wounded];
        const FIRST_BLOCKS: [usize; 4] = [first_block(0), first_block(1), first_block(2), first_block(3)];
        Classes(std::array::from_fn(|index| FIRST_BLOCKS[index] + classes[index] * GROUPINGS[index].blocks))
    }
}

impl Classes {
    /// Each block of coefficients that applies, with the block of features that it multiplies. Both are indices.
    #[inline(always)]
    pub fn blocks(&self) -> [(usize, usize); BLOCKS_PER_SURPRISE] {
        let mut blocks = [(0, 0); BLOCKS_PER_SURPRISE];
        let mut count = 0;
        for (&first, grouping) in self.0.iter().zip(&GROUPINGS) {
            for offset in 0..grouping.blocks {
                blocks[count] = (first + offset, offset);
                count += 1;
            }
        }
        blocks
    }
}
