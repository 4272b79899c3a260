mod error;
mod game;
mod halt;
mod input;
mod kernel;
mod random;
mod strategy;
#[cfg(test)]
mod testing;
