//! Takes the brain's strategy out of proofs.

use std::{
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use shisan::{
    Colour,
    internals::{
        CanonicalKey,
        formats::gzip,
        proof::{ProofFile, Theorem},
        strategy,
    },
    toolkit::files::replace,
};

#[derive(clap::Args)]
pub struct Options {
    /// Proofs that Black wins, from `shisan solve --deep`: that of the empty board, and then any of its
    /// openings. They are checked first
    #[arg(required = true)]
    proofs: Vec<PathBuf>,
    /// The file to write
    out: PathBuf,
}

pub fn run(Options { proofs, out }: &Options) -> Result<()> {
    let (mut all, mut seen, mut longest, mut game) = (Vec::new(), HashSet::new(), 0, None);
    for path in proofs {
        let Theorem { win, lemmas, plies, .. } =
            check(path).with_context(|| format!("cannot use {}", path.display()))?;
        let (start, name) = (win.position, path.display());
        let plies = plies.filter(|_| start.to_move() == Colour::Black);
        let plies = plies.with_context(|| format!("{name} is no deep proof that Black wins"))?;
        ensure!(game.is_some() || start.occupied().is_empty(), "{name} is not of the empty board");
        let own = (start.rule(), start.size());
        ensure!(*game.get_or_insert(own) == own, "{name} is of another rule or size");
        longest = longest.max(start.occupied().len() + plies as usize);
        // Either proof's move for a position will do, since each comes with the lemmas that it needs.
        all.extend(lemmas.into_iter().filter(|(it, _)| seen.insert(CanonicalKey::of(it).0)));
    }
    replace(out, strategy::encode(&all, longest.try_into()?))
}

fn check(path: &Path) -> Result<Theorem> {
    ProofFile::open(gzip::unpacking(File::open(path)?)?)?.verify(Ok)
}
