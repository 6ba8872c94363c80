//! Reading and writing whole files, with the path in every error.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, Result};
use shisan::{internals::Weights, toolkit::files};

use crate::legacy;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The built-in weights, unless `path` names a file.
pub fn weights(path: Option<&Path>) -> Result<Arc<Weights>> {
    let Some(path) = path else { return Ok(Weights::built_in()) };
    parse_weights(read(path)?, path)
}

/// The weights in `file`, which was read from `path` and may be of any release.
pub fn parse_weights(file: Vec<u8>, path: &Path) -> Result<Arc<Weights>> {
    let weights = legacy::weights(&file).transpose().unwrap_or_else(|| Weights::new(file));
    weights.map(Arc::new).with_context(|| path.display().to_string())
}

/// A kill leaves the old file or the new one, never a part.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    files::replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
