//! `shisan convert`: a game from one file format into another.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result, bail};
use shisan::{
    Format, ReadOptions,
    internals::{Variant, formats},
};

use crate::{arguments::FileOptions, source};

#[derive(clap::Args)]
pub struct Options {
    /// A .psq, .rec, SGF or text file
    input: PathBuf,
    /// A new file, whose ending picks the format: .psq, .sgf or .txt
    output: PathBuf,
    #[command(flatten)]
    reading: FileOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let record = formats::read(&options.input, options.reading.into())?;
    let ending = options.output.extension().unwrap_or_default().to_ascii_lowercase();
    let format = match ending.to_str() {
        Some("psq") => Format::Psq,
        Some("sgf") => Format::Sgf,
        Some("txt") => Format::Text,
        _ => bail!("{} must end in .psq, .sgf or .txt", options.output.display()),
    };
    let text = formats::write(&record, format)?;
    let written =
        File::create_new(&options.output).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", options.output.display()))?;
    source::mention_the_rest(&record, options.reading.into());
    if !formats::parse(&text, ReadOptions::default())
        .is_ok_and(|again| again.variant == record.variant)
    {
        let Variant { rule, size } = record.variant;
        eprintln!(
            "This format cannot say that the game is {rule} on size {size}; give --rule and --size to read it."
        );
    }
    Ok(())
}
