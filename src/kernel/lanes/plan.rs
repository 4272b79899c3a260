//! The attacks that lanes can play. The strategies that these name hold the first definitions, and explain the fields.

use crate::game::{Orientation, Wide};

pub(crate) struct Plan {
    pub hunt: HuntPlan,
    pub sinker: SinkerPlan,
    pub deduces_water: bool,
    /// Whether the sinker learns how the opponent's ships lie, and is told of the ships that it sinks.
    pub learns_orientation: bool,
}

pub(crate) enum HuntPlan {
    Random,
    Parity {
        by_parity: [Wide; 2],
    },
    Kobayashi(Box<KobayashiPlan>),
    BerthCount {
        max_ships_per_length: u8,
    },
    WidestGaps(DistanceRule),
    /// `ripple`, or `bisector` if it has the second part.
    Weights(WeightsPlan, Option<BisectorPlan>),
}

#[derive(Clone, Copy)]
pub(crate) enum SinkerPlan {
    None,
    Line { probe: Option<Orientation> },
    Queue,
    Density { hit_weight: f64 },
}

pub(crate) struct KobayashiPlan {
    /// The cells of the first pattern, and of the second.
    pub primary: [Wide; 2],
    pub secondary: [Wide; 2],
    pub first_chance: f64,
    pub primary_bias: f64,
}

/// How the distance between the hunting shots of `deathflame` follows from the state of the game.
#[derive(Clone)]
pub(crate) enum DistanceRule {
    ShortestAfloat,
    LongestAfloat,
    /// Indexed by the number of sinkings. It is never empty, and its last value holds to the end of the game.
    ByShipsSunk(Vec<u8>),
}

/// No weight may get as far from 0 as a quarter of the range of an `i16`.
pub(crate) struct WeightsPlan {
    /// By cell.
    pub initial: Vec<i16>,
    pub reach: i16,
    pub hit_gain: i16,
    pub miss_loss: i16,
}

#[derive(Clone, Copy)]
pub(crate) struct BisectorPlan {
    pub line_gain: i16,
    pub centre_gain: i16,
    pub patience: i16,
    pub jumps_misses: bool,
    pub always_raises_centres: bool,
}
