//! What format 2 adds to run.json.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::VERSION;
use crate::error::{Error, Result};
use crate::experiment::{self, Side};
use crate::game::Rule;
use crate::store::{self, Manifest, StoredFormat, format1};

/// The fields that follow those of format 1.
#[derive(Serialize, Deserialize)]
struct AddedFields {
    bot_files: BTreeMap<String, BTreeMap<String, u32>>,
    own_folders: BTreeMap<String, PathBuf>,
    experiment_file: Option<u32>,
    adjust: bool,
    precision: Option<f64>,
    seating: Seating,
    /// One for each set of rules.
    turns: Vec<String>,
    retries: u64,
    disqualified: Vec<Disqualification>,
}

#[derive(Serialize, Deserialize)]
struct Disqualification {
    /// From 0.
    row: usize,
    /// Whether it is that row's opponent or solo defence.
    is_opponent: bool,
    reason: String,
    evidence: String,
}

impl From<&store::Disqualification> for Disqualification {
    fn from(entry: &store::Disqualification) -> Self {
        let store::Disqualification { row, side, reason, evidence } = entry.clone();
        Self { row, is_opponent: side == Side::Opponent, reason, evidence }
    }
}

impl From<Disqualification> for store::Disqualification {
    fn from(Disqualification { row, is_opponent, reason, evidence }: Disqualification) -> Self {
        Self { row, side: if is_opponent { Side::Opponent } else { Side::Player }, reason, evidence }
    }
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
        own_folders: manifest.own_folders.clone(),
        experiment_file: manifest.experiment_file,
        adjust: design.adjust,
        precision: design.stopping.precision,
        seating: match design.seating {
            experiment::Seating::AsListed => Seating::AsListed,
            experiment::Seating::ByLabel => Seating::ByLabel,
            experiment::Seating::Mixed => Seating::Mixed,
        },
        turns: design.rules.iter().map(|rules| rules.value(Rule::Turns)).collect(),
        retries: design.retries,
        disqualified: manifest.disqualified.as_slice().iter().map(Disqualification::from).collect(),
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
    manifest.own_folders = added.own_folders;
    manifest.experiment_file = added.experiment_file;

    let design = &mut manifest.experiment;
    design.adjust = added.adjust;
    design.retries = added.retries;
    design.stopping.precision = added.precision;
    design.seating = match added.seating {
        Seating::AsListed => experiment::Seating::AsListed,
        Seating::ByLabel => experiment::Seating::ByLabel,
        Seating::Mixed => experiment::Seating::Mixed,
    };
    for (rules, turns) in design.rules.iter_mut().zip(&added.turns) {
        rules.set(Rule::Turns, turns)?;
    }

    for entry in added.disqualified {
        if entry.row >= design.rows.len() {
            return Err(Error::input("it disqualifies a row that it does not have"));
        }
        manifest.disqualified.add(design, entry.into());
    }
    Ok(manifest)
}
