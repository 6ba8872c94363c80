//! Takes the brain's strategy out of a proof of the empty board.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result};
use shisan::{
    Colour,
    internals::{
        formats::gzip,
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
    let Theorem { win, lemmas, plies, .. } = ProofFile::open(gzip::unpacking(file)?)?.verify(Ok)?;
    let is_whole = win.position.occupied().is_empty() && win.position.to_move() == Colour::Black;
    let plies =
        plies.filter(|_| is_whole).context("it is no proof that Black wins the empty board")?;
    replace(out, strategy::encode(&lemmas, plies.try_into()?))
}
