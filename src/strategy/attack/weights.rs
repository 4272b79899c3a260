//! What ripple and bisector share: weights in fixed point, so that ties are exact.

use crate::strategy::{Parameter, Settings};

pub(super) const CREDIT: &str = "the write-up 海战游戏心得, whose author is not known";

pub(super) fn gain(name: &str, default: f64) -> Parameter {
    Parameter::number(name, default, 0.0..=1000.0).to_places(2)
}

pub(super) fn hundredths(settings: &Settings, name: &str) -> i32 {
    (settings.number(name) * 100.0).round() as i32
}
