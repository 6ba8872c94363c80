//! `shisan convert`: a game from one file format into another.

use std::{fs, path::PathBuf};

use anyhow::{Result, bail};
use shisan::{
    Format, ReadOptions,
    internals::{Variant, formats},
};

use crate::{
    arguments::{FileOptions, ForceOption},
    source,
    tell::tell,
};

#[derive(clap::Args)]
pub struct Options {
    /// A .psq, .rec, SGF or text file
    input: PathBuf,
    /// The file to write, whose ending picks the format: .psq, .sgf or .txt
    output: PathBuf,
    #[command(flatten)]
    reading: FileOptions,
    #[command(flatten)]
    force: ForceOption,
}

pub fn run(options: &Options) -> Result<()> {
    let Options { input, output, reading, force } = options;
    let ending = output.extension().unwrap_or_default().to_ascii_lowercase();
    let format = match ending.to_str() {
        Some("psq") => Format::Psq,
        Some("sgf") => Format::Sgf,
        Some("txt") => Format::Text,
        _ => bail!("{} must end in .psq, .sgf or .txt", output.display()),
    };
    let target = force.target(output, format.kind(), Some(input));
    let record = formats::read(input, (*reading).into())?;
    let text = formats::write(&record, format)?;
    // Bare moves carry no mark of ours, and a repeated command must not fail for that.
    let is_same_length =
        output.metadata().is_ok_and(|it| it.is_file() && it.len() == text.len() as u64);
    if !(is_same_length && fs::read(output).is_ok_and(|old| old == text.as_bytes())) {
        target?.write(&text)?;
    }
    source::mention_the_rest(&record, (*reading).into(), Some(input));
    if !formats::parse(&text, ReadOptions::default())
        .is_ok_and(|again| again.variant == record.variant)
    {
        let Variant { rule, size } = record.variant;
        tell(format_args!(
            "This format cannot say that the game is {rule} on size {size}; give --rule and --size to read it."
        ));
    }
    Ok(())
}
