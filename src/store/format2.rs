//! Format 2. It is format 1 with more fields in run.json.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Manifest, StoredFormat, format1};
use crate::error::{Error, Result};

pub(super) const VERSION: u32 = 2;

/// The fields of run.json that follow those of format 1.
#[derive(Serialize, Deserialize)]
struct AddedFields {
    bot_files: BTreeMap<String, BTreeMap<String, u32>>,
    experiment_file: Option<u32>,
}

pub(super) fn encode_manifest(manifest: &Manifest) -> serde_json::Result<Value> {
    let mut fields = format1::encode_manifest(manifest)?;
    fields["format_version"] = VERSION.into();

    let added = AddedFields { bot_files: manifest.bot_files.clone(), experiment_file: manifest.experiment_file };
    if let (Value::Object(fields), Value::Object(added)) = (&mut fields, serde_json::to_value(added)?) {
        fields.extend(added);
    }
    Ok(fields)
}

pub(super) fn decode_manifest(fields: Value) -> Result<Manifest> {
    let AddedFields { bot_files, experiment_file } =
        AddedFields::deserialize(&fields).map_err(|cause| Error::input(cause.to_string()))?;
    Ok(Manifest { format: StoredFormat::V2, bot_files, experiment_file, ..format1::decode_manifest(fields)? })
}
