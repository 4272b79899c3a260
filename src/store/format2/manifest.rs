//! What format 2 adds to run.json.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::VERSION;
use crate::error::{Error, Result};
use crate::experiment;
use crate::game::Rule;
use crate::store::{Manifest, StoredFormat, format1};

/// The fields that follow those of format 1.
#[derive(Serialize, Deserialize)]
struct AddedFields {
    bot_files: BTreeMap<String, BTreeMap<String, u32>>,
    experiment_file: Option<u32>,
    adjust: bool,
    precision: Option<f64>,
    seating: Seating,
    /// One for each set of rules.
    turns: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Seating {
    AsListed,
    ByLabel,
    Mixed,
}

pub(in crate::store) fn encode_manifest(manifest: &Manifest) -> serde_json::Result<Value> {
    let mut fields = format1::encode_manifest(manifest)?;
    fields["format_version"] = VERSION.into();

    let design = &manifest.experiment;
    let added = AddedFields {
        bot_files: manifest.bot_files.clone(),
        experiment_file: manifest.experiment_file,
        adjust: design.adjust,
        precision: design.stopping.precision,
        seating: match design.seating {
            experiment::Seating::AsListed => Seating::AsListed,
            experiment::Seating::ByLabel => Seating::ByLabel,
            experiment::Seating::Mixed => Seating::Mixed,
        },
        turns: design.rules.iter().map(|rules| rules.value(Rule::Turns)).collect(),
    };
    if let (Value::Object(fields), Value::Object(added)) = (&mut fields, serde_json::to_value(added)?) {
        fields.extend(added);
    }
    Ok(fields)
}

pub(in crate::store) fn decode_manifest(fields: Value) -> Result<Manifest> {
    let added = AddedFields::deserialize(&fields).map_err(|cause| Error::input(cause.to_string()))?;
    let mut manifest = format1::decode_manifest(fields)?;
    manifest.format = StoredFormat::V2;
    manifest.bot_files = added.bot_files;
    manifest.experiment_file = added.experiment_file;

    let design = &mut manifest.experiment;
    design.adjust = added.adjust;
    design.stopping.precision = added.precision;
    design.seating = match added.seating {
        Seating::AsListed => experiment::Seating::AsListed,
        Seating::ByLabel => experiment::Seating::ByLabel,
        Seating::Mixed => experiment::Seating::Mixed,
    };
    for (rules, turns) in design.rules.iter_mut().zip(&added.turns) {
        rules.set(Rule::Turns, turns)?;
    }
    Ok(manifest)
}
