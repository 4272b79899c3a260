//! The variants that one search chooses among, as points of the unit cube.

use crate::experiment::{SearchRange, Spec, Variant};
use crate::input::Decimal;
use crate::strategy::Role;

/// An attack and a defence. In a solo game, only one of them is a candidate's own.
pub(super) type Candidate = [Option<Variant>; 2];

pub(super) struct Space<'a> {
    /// By [`Role`]: the strategy, with the parameters that are not searched.
    pub bases: [Option<(&'a Spec, Variant)>; 2],
}

pub(super) fn label(candidate: &Candidate) -> String {
    candidate.iter().flatten().map(Variant::to_string).collect::<Vec<_>>().join("@")
}

/// The value at `share` of the range, with no more digits than a search can tell apart.
fn value_at(range: &SearchRange, share: f64) -> Decimal {
    let (from, to) = (range.from.to_f64(), range.to.to_f64());
    let (value, slope) = if range.log {
        let value = from * libm::pow(to / from, share);
        (value, value * libm::log(to / from))
    } else {
        (from + share * (to - from), to - from)
    };
    let places = (libm::log10(100.0 / slope).ceil().max(0.0) as u32).min(range.places);
    match Decimal::rounded(value, places) {
        Some(value) if share > 0.0 && share < 1.0 => value.clamp(range.from, range.to),
        _ if share < 0.5 => range.from,
        _ => range.to,
    }
}

fn share_of(range: &SearchRange, value: f64) -> f64 {
    let along = |number: f64| if range.log { libm::log(number.max(f64::MIN_POSITIVE)) } else { number };
    let [from, to] = [range.from, range.to].map(|end| along(end.to_f64()));
    ((along(value) - from) / (to - from).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

impl Space<'_> {
    fn axes(&self) -> impl Iterator<Item = (Role, &str, &SearchRange)> {
        self.bases
            .iter()
            .flatten()
            .flat_map(|(spec, _)| spec.searches().map(|(key, range, _)| (spec.entry.role, key, range)))
    }

    /// For each axis, the least deviation that still changes its value often.
    pub fn floors(&self) -> Vec<f64> {
        let floor = |range: &SearchRange| {
            (0.35 * libm::pow(0.1, range.places.into()) / (range.to.to_f64() - range.from.to_f64())).clamp(0.01, 0.4)
        };
        self.axes().map(|(.., range)| floor(range)).collect()
    }

    fn with(&self, values: impl Iterator<Item = Option<Decimal>>) -> Candidate {
        let mut sets =
            self.bases.each_ref().map(|base| base.as_ref().map(|(_, variant)| variant.set.clone()).unwrap_or_default());
        for ((role, key, _), value) in self.axes().zip(values) {
            sets[role as usize].extend(value.map(|value| (key.to_owned(), value.to_string())));
        }
        [0, 1].map(|role| {
            self.bases[role].as_ref().map(|(spec, _)| Variant::new(&spec.entry, std::mem::take(&mut sets[role])))
        })
    }

    pub fn at(&self, point: &[f64]) -> Candidate {
        self.with(self.axes().zip(point).map(|((.., range), &share)| Some(value_at(range, share))))
    }

    /// The first guess: each parameter at its `start`, or else left at its default.
    pub fn start(&self) -> Candidate {
        self.with(self.axes().map(|(.., range)| range.start))
    }

    /// The nearest point to `candidate`, with the middle where it has no number.
    pub fn locate(&self, candidate: &Candidate) -> Vec<f64> {
        let number = |role: Role, key| candidate[role as usize].as_ref()?.value(key)?.parse().ok();
        self.axes().map(|(role, key, range)| number(role, key).map_or(0.5, |value| share_of(range, value))).collect()
    }
}
