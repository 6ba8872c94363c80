//! Takes the brain's strategy out of a proof of Freestyle 15.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result};
use shisan::{
    internals::{
        proof::{ProofFile, Theorem},
        strategy,
    },
    toolkit::files::replace,
};

#[derive(clap::Args)]
pub struct Options {
    /// A proof that Black wins the empty board, from `shisan solve --deep`. It is checked first
    proof: PathBuf,
    /// The file to write
    out: PathBuf,
}

pub fn run(Options { proof, out }: &Options) -> Result<()> {
    let file = File::open(proof).with_context(|| format!("cannot read {}", proof.display()))?;
    let Theorem { win, lemmas, plies } = ProofFile::open(file)?.verify(Ok)?;
    let plies = plies.filter(|_| win.position.occupied().is_empty());
    let bytes = plies.and_then(|plies| strategy::encode(&lemmas, plies.try_into().ok()?));
    replace(out, bytes.context("it is no proof of the empty board in Freestyle 15")?)
}
