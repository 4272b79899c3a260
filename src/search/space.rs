//! The variants that one search chooses among, as points of the unit cube.

use crate::experiment::{SearchRange, Spec, Variant};
use crate::input::Decimal;

/// A value has enough decimal places to cut its range into at least this many steps.
const STEPS_PER_RANGE: f64 = 100.0;

/// A point of a [`Space`], as its position on each axis, from 0 to 1.
pub(super) type Coordinates = Vec<f64>;

/// One side of a game: an attack and then a defence in a match, and only one of them in a solo game. A bot that has
/// both roles is there once.
pub(super) type SideVariants = Vec<Variant>;

/// A strategy, with a value for each parameter that is set but not searched.
#[derive(Clone)]
pub(super) struct Base<'a> {
    pub spec: &'a Spec,
    pub variant: Variant,
}

/// A parameter that is searched.
struct Dimension<'a> {
    /// The index of its strategy in [`Space::bases`].
    base: usize,
    range: &'a SearchRange,
}

/// The sides that one search chooses among. It has an axis for each parameter that is searched.
pub(super) struct Space<'a> {
    /// An attack, a defence, or one of each in that order.
    pub bases: Vec<Base<'a>>,
    axes: Vec<Dimension<'a>>,
}

impl Dimension<'_> {
    /// The value at `position`, with no more digits than a search can resolve.
    fn value_at(&self, position: f64) -> Decimal {
        let range = self.range;
        let from = range.from.to_f64();
        let to = range.to.to_f64();
        let value = if range.log { from * libm::pow(to / from, position) } else { from + position * (to - from) };
        let slope = if range.log { value * libm::log(to / from) } else { to - from };

        let places = libm::log10(STEPS_PER_RANGE / slope).ceil().max(0.0) as u32;
        match Decimal::rounded(value, places.min(range.places)) {
            Some(value) if position > 0.0 && position < 1.0 => value.clamp(range.from, range.to),
            // The ends keep all the digits that the user wrote.
            _ if position < 0.5 => range.from,
            _ => range.to,
        }
    }

    /// The position that is nearest to `value`.
    fn position_of(&self, value: f64) -> f64 {
        let scaled = |number: f64| if self.range.log { libm::log(number.max(f64::MIN_POSITIVE)) } else { number };
        let from = scaled(self.range.from.to_f64());
        let to = scaled(self.range.to.to_f64());
        ((scaled(value) - from) / (to - from).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    /// The least standard deviation with which draws still often round to different values.
    fn min_deviation(&self) -> f64 {
        let smallest_step = libm::pow(0.1, self.range.places.into());
        let width = self.range.to.to_f64() - self.range.from.to_f64();
        (0.35 * smallest_step / width).clamp(0.01, 0.4)
    }
}

impl<'a> Space<'a> {
    pub fn new(bases: Vec<Base<'a>>) -> Self {
        let mut axes = Vec::new();
        for (base, &Base { spec, .. }) in bases.iter().enumerate() {
            axes.extend(spec.search_ranges().map(|range| Dimension { base, range }));
        }
        Self { bases, axes }
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    pub fn min_deviations(&self) -> Vec<f64> {
        self.axes.iter().map(Dimension::min_deviation).collect()
    }

    pub fn at(&self, point: &[f64]) -> SideVariants {
        self.with_values(|index, axis| Some(axis.value_at(point[index])))
    }

    pub fn centre(&self) -> SideVariants {
        self.at(&vec![0.5; self.dimensions()])
    }

    /// The first guess: each parameter at its `start`, or else left at its default.
    pub fn start(&self) -> SideVariants {
        self.with_values(|_, axis| axis.range.start)
    }

    /// The bases, with each axis set to the value that `value_of` gives for it and its index, if any.
    fn with_values(&self, value_of: impl Fn(usize, &Dimension) -> Option<Decimal>) -> SideVariants {
        let mut sets: Vec<_> = self.bases.iter().map(|base| base.variant.set.clone()).collect();
        for (index, axis) in self.axes.iter().enumerate() {
            if let Some(value) = value_of(index, axis) {
                sets[axis.base].insert(axis.range.key.clone(), value.to_string());
            }
        }
        self.bases.iter().zip(sets).map(|(base, set)| Variant::new(&base.spec.entry, set)).collect()
    }

    /// The point that is nearest to `side`. It is in the middle of an axis whose value is not a number.
    pub fn locate(&self, side: &[Variant]) -> Coordinates {
        let position = |axis: &Dimension| {
            let value = side[axis.base].value(&axis.range.key)?.parse().ok()?;
            Some(axis.position_of(value))
        };
        self.axes.iter().map(|axis| position(axis).unwrap_or(0.5)).collect()
    }
}
