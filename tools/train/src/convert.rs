//! Rewrites weights in the one version that the engine can be built with.

use std::path::PathBuf;

use anyhow::Result;

use crate::files;

#[derive(clap::Args)]
pub struct Options {
    /// Weights from any release
    weights: PathBuf,
    /// The file to write
    out: PathBuf,
}

pub fn run(Options { weights, out }: &Options) -> Result<()> {
    files::replace(out, files::weights(Some(weights))?.file())
}
