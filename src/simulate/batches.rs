//! A row's results summed in fixed batches, from which standard errors and paired differences are estimated.

pub(crate) const BATCHES: usize = 256;

/// A game's batch depends only on its number. So the same batch of two rows holds the same games, which pairs them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Batches {
    /// For each batch, the sum of its games' values.
    pub sums: Vec<u64>,
    /// For each batch, the number of its games.
    pub games: Vec<u64>,
}

/// The batch of a game. `number` is the game's, or its match's if whole matches go into batches.
#[inline(always)]
fn batch_of(number: u64) -> usize {
    // Each pass through the batches starts one later, so that no batch always has the first shot of a duel.
    let pass = number / BATCHES as u64;
    ((number + pass) % BATCHES as u64) as usize
}

impl Batches {
    pub fn new() -> Self {
        Self { sums: vec![0; BATCHES], games: vec![0; BATCHES] }
    }

    /// Adds a game to the batch of `number`.
    #[inline(always)]
    pub fn add(&mut self, number: u64, value: u64) {
        let batch = batch_of(number);
        self.sums[batch] += value;
        self.games[batch] += 1;
    }

    /// Undoes [`Self::add`].
    pub(super) fn remove(&mut self, number: u64, value: u64) {
        let batch = batch_of(number);
        self.sums[batch] -= value;
        self.games[batch] -= 1;
    }

    pub fn merge(&mut self, other: &Self) {
        add_elementwise(&mut self.sums, &other.sums);
        add_elementwise(&mut self.games, &other.games);
    }

    /// The sum of the values of all games.
    pub fn total(&self) -> u64 {
        self.sums.iter().sum()
    }

    /// The number of games.
    pub fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    /// The number of batches that hold a game.
    pub fn filled(&self) -> u64 {
        self.games.iter().filter(|&&games| games > 0).count() as u64
    }

    pub fn mean(&self) -> Option<f64> {
        let games = self.count();
        (games > 0).then(|| self.total() as f64 / games as f64)
    }
}

pub(super) fn add_elementwise(sums: &mut [u64], values: &[u64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
