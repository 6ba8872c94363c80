//! `shisan convert`: a game from one file format into another.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result, bail};

use crate::{
    board::Board,
    records::{self, Reading},
    source,
};

#[derive(clap::Args)]
pub struct Options {
    /// A .psq, .rec, SGF or text file
    input: PathBuf,
    /// A new file, whose ending picks the format: .psq, .sgf or .txt
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(options: &Options) -> Result<()> {
    let game = records::read(&options.input, options.reading)?;
    let ending = options.output.extension().unwrap_or_default().to_ascii_lowercase();
    let text = match ending.to_str() {
        Some("psq") => game.to_psq()?,
        Some("sgf") => game.to_sgf(),
        Some("txt") => game.to_text()?,
        _ => bail!("{} must end in .psq, .sgf or .txt", options.output.display()),
    };
    let written =
        File::create_new(&options.output).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", options.output.display()))?;
    source::mention_the_rest(&game, options.reading);
    if !records::parse(&text, Reading::default()).is_ok_and(|again| again.board == game.board) {
        let Board { rule, size } = game.board;
        eprintln!(
            "This format cannot say that the game is {rule} on size {size}; give --rule and --size to read it."
        );
    }
    Ok(())
}
