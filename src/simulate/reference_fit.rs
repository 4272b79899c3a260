//! The weights that measure a row's luck until it has its own. They are fitted to built-in attacks under its rules.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use super::driver::Driver;
use crate::error::Result;
use crate::experiment::reference_rows;
use crate::game::Rules;
use crate::luck::{Fit, Meter, Odds, Regression};
use crate::strategy::RuntimeOptions;
use crate::sync::lock;

/// The fit then takes about 20 ms under the default rules. Twice the games would add a tenth to its gain.
const GAMES_PER_ATTACK: u64 = 1_024;

/// The fit for `rules`. It is the same for every seed, and is made only once in a process.
pub(crate) fn reference_fit(rules: &Rules, options: &RuntimeOptions) -> Result<Arc<Fit>> {
    type Place = Arc<Mutex<Option<Arc<Fit>>>>;
    static FITS: LazyLock<Mutex<HashMap<Rules, Place>>> = LazyLock::new(Mutex::default);

    // Only the workers that need these rules wait for their fit.
    let place = Arc::clone(lock(&FITS).entry(rules.clone()).or_default());
    let mut fit = lock(&place);
    match &*fit {
        Some(fit) => Ok(Arc::clone(fit)),
        None => Ok(Arc::clone(fit.insert(Arc::new(make_fit(rules, options)?)))),
    }
}

fn make_fit(rules: &Rules, options: &RuntimeOptions) -> Result<Fit> {
    let mut games = Vec::new();
    for row in reference_rows(rules)? {
        let mut driver = Driver::new(&row, options, None);
        for _ in 0..GAMES_PER_ATTACK {
            options.halt.check()?;
            let number = games.len() as u64;
            games.push(driver.play(number..number + 1, 0)?[0].record.for_pilot());
        }
    }
    let mut meter = Meter::new(rules, Odds::uniform(rules.touching), options.backend);
    let mut regression = Regression::default();
    regression.add(games.iter(), &mut meter);
    Ok(regression.fit(0, None, &meter))
}
