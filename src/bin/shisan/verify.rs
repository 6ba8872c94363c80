//! `shisan verify`: checks the proof of a win.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use shisan::{
    ProvedWin,
    internals::{
        formats,
        proof::{Proof, verify},
    },
};

use crate::{arguments::EncodingOption, rows::RowsOption, source::direction, tell::tell};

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
    let file = options.file.display();
    let text = formats::read_text(&options.file, options.text.encoding);
    let proof = text.and_then(|text| Proof::parse(&text));
    let proof = proof.with_context(|| format!("cannot read a proof from {file}"))?;
    let rows = options.rows.get();
    tell(direction(rows));
    let ProvedWin { position, first, defences, is_rule_assumed, .. } =
        verify(&proof.turned(rows)).with_context(|| format!("{file} proves nothing"))?;
    if is_rule_assumed {
        tell(format_args!("{file} names no rule in RU, so Freestyle is assumed."));
    }
    let (winner, rule, size) = (position.to_move(), position.rule(), position.size());
    let verdict = format!("{winner} wins with {first} ({rule}, {size}x{size})");
    Ok(writeln!(io::stdout(), "The proof holds: {verdict}. All {defences} defences fail.")?)
}
