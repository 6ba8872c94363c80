//! Takes the brain's strategy out of deep proofs.

use std::{
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use shisan::{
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
    /// Proofs from `shisan solve --deep` that one side wins in one game. They are checked first. Where
    /// two have the same position, the move is that of the earlier
    #[arg(required = true)]
    proofs: Vec<PathBuf>,
    /// The file to write. One that exists is replaced only if its name ends in `.bin`
    out: PathBuf,
}

pub fn run(Options { proofs, out }: &Options) -> Result<()> {
    // If the output is left out after a glob, the last proof stands in its place.
    let is_free = !out.exists() || out.extension().is_some_and(|it| it == "bin");
    ensure!(is_free, "{} exists and is no .bin file. Name the output last", out.display());
    let (mut moves, mut seen, mut longest, mut first_game) = (Vec::new(), HashSet::new(), 0, None);
    for path in proofs {
        let name = path.display();
        let Theorem { win, lemmas, plies, .. } =
            verify(path).with_context(|| format!("cannot use {name}"))?;
        let plies = plies.with_context(|| format!("{name} is no deep proof"))?;
        let start = &win.position;
        let game = (start.rule(), start.size(), start.to_move());
        let is_alike = *first_game.get_or_insert(game) == game;
        ensure!(is_alike, "{name} differs from the first proof in its rule, size or winner");
        longest = longest.max(start.occupied().len() + plies as usize);
        moves.extend(lemmas.into_iter().filter(|(it, _)| seen.insert(CanonicalKey::of(it).0)));
        println!("{name} holds, and the strategy has {} lemmas so far.", moves.len());
    }
    replace(out, strategy::encode(&moves, longest.try_into()?))
}

fn verify(path: &Path) -> Result<Theorem> {
    ProofFile::open(gzip::unpacking(File::open(path)?)?)?.verify(Ok)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_in_the_place_of_the_output_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("last.sgf");
        std::fs::write(&out, "a proof").unwrap();
        let error = run(&Options { proofs: Vec::new(), out: out.clone() }).unwrap_err();
        assert!(error.to_string().contains("Name the output last"));
        assert_eq!(std::fs::read_to_string(out).unwrap(), "a proof");
    }
}
