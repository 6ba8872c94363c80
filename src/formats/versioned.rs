//! Our JSON files, each of which has a `version` field.

use std::{ops::RangeInclusive, path::Path};

use anyhow::{Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::encoding::read_bytes;

const MAX_SMALL_MB: u64 = 1;

/// Follows a byte-order mark, in case an editor has saved the file.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], version: u64) -> Result<T> {
    parse_any(bytes, version..=version)
}

/// For a type whose defaults stand in for the fields that its earlier versions lack.
pub fn parse_any<T: DeserializeOwned>(bytes: &[u8], versions: RangeInclusive<u64>) -> Result<T> {
    let json: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    ensure!(
        json["version"].as_u64().is_some_and(|version| versions.contains(&version)),
        "it has version {}, and this release knows {}",
        json["version"],
        versions.end()
    );
    Ok(serde_json::from_value(json)?)
}

pub fn to_text(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// For a file that holds a few settings or one game.
pub fn read_small<T: DeserializeOwned>(path: &Path, version: u64) -> Result<T> {
    parse(&read_bytes(path, MAX_SMALL_MB)?, version)
}
