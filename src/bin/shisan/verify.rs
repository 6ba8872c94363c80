//! `shisan verify`: checks the proof of a win.

use std::{
    fs::File,
    io::{self, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use shisan::{
    Encoding, ProvedWin, Stop,
    internals::{
        Rows,
        formats::{self, MAX_FILE_MB},
        proof::{Proof, ProofFile, Theorem},
    },
};

use crate::{
    arguments::EncodingOption,
    print_error::print_error,
    rows::{RowsOption, direction},
};

#[derive(clap::Args)]
pub struct Options {
    /// A proof, as `shisan solve --proof` writes it
    file: PathBuf,
    #[command(flatten)]
    text: EncodingOption,
    #[command(flatten)]
    rows: RowsOption,
}

pub fn run(options: &Options) -> Result<()> {
    let verdict = check(&options.file, options.text.encoding, options.rows.get(), &Stop::new())?;
    Ok(writeln!(io::stdout(), "{verdict}")?)
}

/// The verdict on a proof that holds.
pub fn check(path: &Path, encoding: Option<Encoding>, rows: Rows, stop: &Stop) -> Result<String> {
    let file = path.display();
    let proof = open(path, encoding).and_then(ProofFile::open);
    let proof = proof.with_context(|| format!("cannot read a proof from {file}"))?;
    print_error(direction(rows));
    let theorem = proof.verify(|proof: Proof| {
        ensure!(!stop.is_set(), "interrupted");
        Ok(proof.turned(rows))
    });
    ensure!(!stop.is_set(), "the check of {file} was interrupted");
    let Theorem { win, lemmas, plies } =
        theorem.with_context(|| format!("{file} proves nothing"))?;
    let ProvedWin { position, first, defences, is_rule_assumed, .. } = win;
    if is_rule_assumed {
        print_error(format_args!("{file} names no rule in RU, so Freestyle is assumed."));
    }
    let (winner, rule, size) = (position.to_move(), position.rule(), position.size());
    let verdict = format!("{winner} wins with {first} ({rule}, {size}x{size})");
    let extent = plies.map_or(String::new(), |plies| {
        format!(" Lemmas: {}. The longest line has {plies} plies.", HumanCount(lemmas.len() as u64))
    });
    Ok(format!("The proof holds: {verdict}. All {defences} defences fail.{extent}"))
}

/// A file that is too large to be decoded whole is taken for UTF-8, as Shisan writes it.
fn open(path: &Path, encoding: Option<Encoding>) -> Result<impl Read + Send> {
    let (length, text): (_, Box<dyn Read + Send>) = match path.metadata()?.len() {
        length if length > MAX_FILE_MB << 20 => (length, Box::new(File::open(path)?)),
        _ => {
            let text = formats::read_text(path, encoding)?;
            (text.len() as u64, Box::new(Cursor::new(text)))
        }
    };
    let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(ProgressStyle::with_template("{elapsed} {wide_bar} {percent}%")?);
    Ok(bar.wrap_read(text))
}
