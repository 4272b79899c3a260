//! The form of a weight: a linear function of a few features, whose coefficients depend on the state of the fleet.
//!
//! A good weight is the change in the game's expected length that a hit on its ship brings. Any weight is unbiased,
//! so nothing here needs to be exact. The features and the classes are our own choice.

/// Coefficients and features come in *quads*, or groups of four, which fill a vector.
pub(super) type Quad = [f32; QUAD_SIZE];
pub(super) const QUAD_SIZE: usize = 4;

/// The features of one surprise. The first quad has the most telling ones.
pub(super) type Features = [Quad; FEATURE_QUADS];
pub(super) const FEATURE_QUADS: usize = 3;
pub(super) const FEATURES: usize = FEATURE_QUADS * QUAD_SIZE;

/// The fleet's lengths are ranked from the shortest. The ships from the last of these ranks on share coefficients.
const LENGTH_RANKS: usize = 6;
/// A count of cells or ships above one of these limits has the coefficients of the limit.
const MAX_CELLS_LEFT: usize = 3;
const MAX_UNFOUND: usize = 5;
const MAX_WOUNDED: usize = 2;
const MAX_SHORTEST: usize = 4;

/// One way to sort surprises into classes. Each class has coefficients of its own, and a weight is the sum over the
/// groupings. So a rare class starts from what the coarser groupings have learnt.
struct Grouping {
    classes: usize,
    /// How many quads of the features, from the first, it has coefficients for.
    quads: usize,
    /// The ridge penalty on each coefficient. It is larger where there are few games for each class.
    penalty: f64,
}

/// In the order of [`FleetState::classes`].
const GROUPINGS: [Grouping; 4] = [
    Grouping { classes: 2, quads: FEATURE_QUADS, penalty: 0.05 },
    Grouping { classes: LENGTH_RANKS + 2 * MAX_CELLS_LEFT, quads: FEATURE_QUADS, penalty: 1.5 },
    Grouping { classes: 2 * (MAX_UNFOUND + 1) * (MAX_WOUNDED + 1), quads: 1, penalty: 0.4 },
    Grouping { classes: 2 * (LENGTH_RANKS * MAX_SHORTEST + 1), quads: 1, penalty: 0.15 },
];

/// The index of the first quad of coefficients of a grouping.
const fn first_quad(grouping: usize) -> usize {
    match grouping.checked_sub(1) {
        Some(previous) => first_quad(previous) + GROUPINGS[previous].classes * GROUPINGS[previous].quads,
        None => 0,
    }
}

/// The number of quads of coefficients of all classes together.
pub(super) const QUADS: usize = first_quad(GROUPINGS.len());

const QUADS_PER_SURPRISE: usize = GROUPINGS[0].quads + GROUPINGS[1].quads + GROUPINGS[2].quads + GROUPINGS[3].quads;

/// The ridge penalty on the coefficients of `quad`.
pub(super) fn penalty(quad: usize) -> f64 {
    let grouping = (0..GROUPINGS.len()).rfind(|&grouping| first_quad(grouping) <= quad);
    GROUPINGS[grouping.unwrap_or(0)].penalty
}

/// The state of the fleet, as one ship afloat sees it. A ship is *unfound* until it is hit, and then *wounded*.
pub(super) struct FleetState {
    /// How many of the fleet's lengths are shorter than its own.
    pub length_rank: usize,
    pub hits: usize,
    pub cells_left: usize,
    pub others_unfound: usize,
    pub others_wounded: usize,
    /// The shortest of the other unfound ships: the rank of their length, and how many they are.
    pub shortest_unfound: Option<(usize, usize)>,
}

/// For each grouping, the first quad of the coefficients of a class.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Classes([u16; GROUPINGS.len()]);

impl FleetState {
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
        const FIRST_QUADS: [usize; 4] = [first_quad(0), first_quad(1), first_quad(2), first_quad(3)];
        Classes(std::array::from_fn(|index| (FIRST_QUADS[index] + classes[index] * GROUPINGS[index].quads) as u16))
    }
}

impl Classes {
    /// Each quad of coefficients that applies, with the quad of features that it multiplies. Both are indices.
    #[inline(always)]
    pub fn quads(&self) -> [(usize, usize); QUADS_PER_SURPRISE] {
        let mut quads = [(0, 0); QUADS_PER_SURPRISE];
        let mut count = 0;
        for (&first, grouping) in self.0.iter().zip(&GROUPINGS) {
            for offset in 0..grouping.quads {
                quads[count] = (usize::from(first) + offset, offset);
                count += 1;
            }
        }
        quads
    }

    /// The coefficient of each feature, summed over the groupings.
    #[inline(always)]
    pub fn sum(&self, coefficients: &[Quad; QUADS]) -> Features {
        let mut sums = Features::default();
        for (quad, features) in self.quads() {
            for (sum, coefficient) in sums[features].iter_mut().zip(coefficients[quad]) {
                *sum += coefficient;
            }
        }
        sums
    }
}
