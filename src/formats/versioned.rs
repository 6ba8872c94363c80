//! Our JSON files, each of which has a `version` field.

use std::{fs, io::Read, path::Path};

use anyhow::{Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::replace;

const MAX_SMALL_BYTES: u64 = 1 << 20;

/// Follows a byte-order mark, in case an editor has saved the file.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], version: u64) -> Result<T> {
    let json: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    ensure!(
        json["version"] == version,
        "it has version {}, and this release knows {version}",
        json["version"]
    );
    Ok(serde_json::from_value(json)?)
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, serde_json::to_string_pretty(value)? + "\n")
}

/// For a file that holds a few settings or one game.
pub fn read_small<T: DeserializeOwned>(path: &Path, version: u64) -> Result<T> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_SMALL_BYTES).read_to_end(&mut bytes)?;
    parse(&bytes, version)
}
