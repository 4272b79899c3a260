//! run.json, which differs from today's in where some fields are, and in having no revisions.

use serde_json::{Value, json};

use crate::experiment::{Design, Variant};
use crate::game::Rules;
use crate::store::Manifest;
use crate::strategy::is_tight;

/// The `simulation_version` of release 0.2.0. That of 0.1.0 is lower.
const LAST_SIMULATION_VERSION: u64 = 4;

pub(in crate::store) fn decode_manifest(mut fields: Value) -> serde_json::Result<Manifest> {
    // If a field is not where it should be, the next step says so.
    let _ = move_fields(&mut fields);
    let is_from_0_1 = fields["simulation_version"].as_u64().is_none_or(|version| version < LAST_SIMULATION_VERSION);

    let mut manifest: Manifest = serde_json::from_value(fields)?;
    let Design { attacks, defences, rules, bots, entries, .. } = &mut manifest.experiment;
    // Only the entries of a contest had folders of their own, and each one's command ends with its file.
    let entry = |name: &String| Some((name.clone(), bots.get(name)?.last()?.strip_prefix("./")?.to_owned()));
    entries.extend(manifest.own_folders.keys().filter_map(entry));
    for attack in attacks {
        // Release 0.2.0 guessed otherwise only where its search ran out of steps. That takes many ships, or many open hits.
        let leaves_hits_open = attack.value("sink") == Some("none");
        let guessed_otherwise = |rules: &&Rules| is_from_0_1 || rules.fleet().len() > 5 || leaves_hits_open;
        let was_mended = rules.iter().filter(guessed_otherwise).any(|rules| infers_sunk_ships(attack, rules));
        set_revision(attack, is_from_0_1, was_mended);
    }
    for defence in defences {
        let was_mended = is_from_0_1 && rules.iter().any(|rules| samples_tight_fleet(defence, rules));
        set_revision(defence, is_from_0_1, was_mended);
    }
    Ok(manifest)
}

/// Format 2 has some fields of the experiment beside it, and format 1 lacks them.
fn move_fields(fields: &mut Value) -> Option<()> {
    let fields = fields.as_object_mut()?;
    for (key, default) in
        [("adjust", json!(false)), ("retries", json!(0)), ("precision", json!(null)), ("seating", json!("as-listed"))]
    {
        let value = fields.remove(key).unwrap_or(default);
        fields.get_mut("experiment")?.as_object_mut()?.insert(key.into(), value);
    }

    let turns = fields.remove("turns")?;
    for (rules, turns) in
        fields.get_mut("experiment")?.get_mut("rules")?.as_array_mut()?.iter_mut().zip(turns.as_array()?)
    {
        rules.as_object_mut()?.insert("turns".into(), turns.clone());
    }
    for entry in fields.get_mut("disqualified")?.as_array_mut()? {
        let side = if entry["is_opponent"] == true { "opponent" } else { "player" };
        entry.as_object_mut()?.insert("side".into(), side.into());
    }
    Some(())
}

/// Release 0.2.0 had the first revision of every strategy, and the second of `admiral`, whose first was in 0.1.0.
/// A variant whose games under its rules `have_changed` since is a revision earlier.
fn set_revision(variant: &mut Variant, is_from_0_1: bool, have_changed: bool) {
    variant.revision = match variant.strategy.as_str() {
        _ if variant.outside => 1,
        "admiral" => 2 - u32::from(is_from_0_1),
        _ => 1 - u32::from(have_changed),
    };
}

/// Whether the shots of `attack` depend on a guess at which ships have sunk.
fn infers_sunk_ships(attack: &Variant, rules: &Rules) -> bool {
    let ignores_sinkings =
        matches!(attack.strategy.as_str(), "random" | "hunt-target" | "parity" | "ripple" | "bisector")
            && matches!(attack.value("sink"), Some("none" | "neighbours"))
            && attack.value("expect_gaps") == Some("false");
    rules.hides_sunk_ships() && !ignores_sinkings
}

/// Whether `defence` draws uniform layouts from the sampler for tight fleets.
fn samples_tight_fleet(defence: &Variant, rules: &Rules) -> bool {
    match defence.strategy.as_str() {
        "uniform" | "spread" | "clustered" | "aligned" | "edges" | "switching" => is_tight(rules),
        "apart" => is_tight(&rules.with_gaps()),
        "heatmap" | "search-heat" => defence.value("gap") == Some("true") && is_tight(&rules.with_gaps()),
        _ => false,
    }
}
