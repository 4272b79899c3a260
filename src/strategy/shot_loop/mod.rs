//! The shot loop, which joins a hunt and a sinker into a built-in attack.
//!
//! The loop is compiled for each engine and hunt, so that all its calls are inlined.

mod build;
mod hunt_options;
mod play;
mod volley;

pub(super) use build::factory;
