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
    /// The file to write
    out: PathBuf,
}

pub fn run(Options { proofs, out }: &Options) -> Result<()> {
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
