//! The verdict on a sweep of several parameters: which of them matter, and which of their values do best.

use crate::export::numbers::{fixed, places};
use crate::results::{Effect, RunAnalysis, SweptStrategy};
use crate::stats::Estimate;
use crate::words::listed;

const MAX_SWEEPS: usize = 2;
/// The most terms that are named, of all sweeps together, and of one.
const MAX_TERMS: usize = 6;
const MAX_TERMS_PER_SWEEP: usize = 4;
/// A term with a smaller share is not worth naming, and a parameter that cannot have more hardly matters.
const MIN_SHARE: f64 = 0.02;
/// Shares are called rough if one of them may be further off than this.
const MAX_UNCERTAINTY: f64 = 0.2;

/// Says which parameters matter. None unless two or more are swept.
pub(super) fn paragraph(run: &RunAnalysis) -> Option<String> {
    let sweeps = run.sweeps_to_explain();
    let (shown, others) = sweeps.split_at(sweeps.len().min(MAX_SWEEPS));
    let max_terms = MAX_TERMS_PER_SWEEP.min(MAX_TERMS.checked_div(shown.len())?);

    let mut sentences: Vec<String> = shown.iter().map(|sweep| sentence(run, sweep, max_terms)).collect();
    if shown.iter().any(|sweep| has_rough_shares(sweep)) {
        sentences.push("With so few games the shares are rough.".into());
    }
    if !others.is_empty() {
        sentences.push("effects.csv has the other strategies.".into());
    }
    Some(sentences.join(" "))
}

fn sentence(run: &RunAnalysis, sweep: &SweptStrategy, max_terms: usize) -> String {
    let finding = match &sweep.effects[..] {
        [only] => Some(about_only_parameter(run, sweep, only)),
        _ => finding(sweep, max_terms),
    };
    let names_strategy = run.sweeps.len() > 1 || sweep.rows.len() < run.design().rows.len();
    match (finding, names_strategy) {
        (Some(finding), true) => format!("In {}, {finding}.", sweep.strategy),
        (Some(finding), false) => format!("{finding}."),
        (None, true) => format!("In {}, no parameter is known to matter.", sweep.strategy),
        (None, false) => "No parameter is known to matter.".into(),
    }
}

/// A strategy's only parameter explains all of its differences, so their size is given instead.
fn about_only_parameter(run: &RunAnalysis, sweep: &SweptStrategy, effect: &Effect) -> String {
    let name = sweep.name(&effect.factors[0]);
    let Some((best, spread)) = effect.best().zip(effect.spread()) else {
        return format!("{name} is not known to matter");
    };
    let measure = run.measure();
    let spread = measure.shown(Estimate::without_interval(spread)).value;
    // It has no interval, so it gets about two digits.
    let spread = fixed(spread, places(Estimate::around(spread, spread / 10.0)));
    format!("{name} spans about {spread} {} (best on average at {})", measure.difference_unit(), best.name)
}

fn has_rough_shares(sweep: &SweptStrategy) -> bool {
    let has_shares = sweep.effects.len() > 1 && sweep.effects.iter().any(|effect| effect.share >= MIN_SHARE);
    has_shares && sweep.effects.iter().any(|effect| effect.uncertainty > MAX_UNCERTAINTY)
}

/// Such as `a explains 47% of the differences (best on average at 0), b 22% (at 5); c hardly matters`.
fn finding(sweep: &SweptStrategy, max_terms: usize) -> Option<String> {
    let mut terms: Vec<&Effect> = sweep.effects.iter().filter(|effect| effect.share >= MIN_SHARE).collect();
    terms.sort_by(|a, b| b.share.total_cmp(&a.share));
    terms.truncate(max_terms);
    terms.sort_by_key(|effect| !effect.is_main());
    if terms.is_empty() {
        return None;
    }

    let mut parts = Vec::new();
    for (index, effect) in terms.iter().enumerate() {
        let subject = subject(sweep, effect, &terms[..index]);
        let share = format!("{:.0}%", 100.0 * effect.share);
        let best = effect.best().map_or("", |best| &best.name);
        parts.push(match (index, effect.is_main()) {
            (0, true) => format!("{subject} explains {share} of the differences (best on average at {best})"),
            (0, false) => format!("{subject} explain {share} of the differences"),
            (_, true) => format!("{subject} {share} (at {best})"),
            (_, false) => format!("{subject} {share}"),
        });
    }

    let minor: Vec<String> =
        sweep.main_effects().filter(|main| is_minor(sweep, main)).map(|main| sweep.name(&main.factors[0])).collect();
    let about_minor = match minor.len() {
        0 => String::new(),
        1 => format!("; {} hardly matters", minor[0]),
        _ => format!("; {} hardly matter", listed(minor)),
    };
    Some(parts.join(", ") + &about_minor)
}

/// The name of `effect`, after those that have been `named`.
fn subject(sweep: &SweptStrategy, effect: &Effect, named: &[&Effect]) -> String {
    let names: Vec<String> = effect.factors.iter().map(|factor| sweep.name(factor)).collect();
    let is_its_main = |other: &&Effect| other.is_main() && effect.factors.contains(&other.factors[0]);
    if effect.is_main() {
        names.concat()
    } else if named.len() == 2 && named.iter().all(is_its_main) {
        "the two together".into()
    } else {
        format!("{} together", names.join(" and "))
    }
}

/// Whether the parameter of `main` is known to explain little, both alone and with any other.
fn is_minor(sweep: &SweptStrategy, main: &Effect) -> bool {
    let mut own_terms = sweep.effects.iter().filter(|effect| effect.factors.contains(&main.factors[0]));
    own_terms.all(|effect| effect.max_share < MIN_SHARE)
}
