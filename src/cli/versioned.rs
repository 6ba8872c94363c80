//! Our JSON files, each of which has a `version` field.

use std::{fs, io::Write, path::Path};

use anyhow::{Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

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
    replace(path, &(serde_json::to_string_pretty(value)? + "\n"))
}

/// Replaces the file in one step, so that a crash leaves the old contents or the new.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // A link, a pipe or a device must be written to, not replaced.
    if fs::symlink_metadata(path).is_ok_and(|file| !file.is_file()) {
        return Ok(fs::write(path, text)?);
    }
    let draft = path.with_added_extension(format!("{}.new", std::process::id()));
    let mut file = fs::File::create(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    drop(file);
    Ok(written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))?)
}
