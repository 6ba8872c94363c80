//! `shisan verify`: checks the proof of a win.

use std::{
    fs::File,
    io::{self, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use shisan::{
    Colour, Encoding, Position, ProvedWin, Stop,
    internals::{
        Rows,
        formats::{self, MAX_FILE_MB, gzip},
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: EncodingOption,
    #[command(flatten)]
    rows: RowsOption,
}

pub fn run(options: &Options) -> Result<()> {
    let rows = options.rows.get();
    let theorem = check(&options.file, options.text.encoding, rows, &Stop::new())?;
    let shown = if options.json { json(&theorem, rows).to_string() } else { verdict(&theorem) };
    Ok(writeln!(io::stdout(), "{shown}")?)
}

/// What a proof shows, if it holds.
pub fn check(path: &Path, encoding: Option<Encoding>, rows: Rows, stop: &Stop) -> Result<Theorem> {
    check_each(path, encoding, rows, stop, |_| {})
}

/// `look` is shown each game as the file has it.
pub fn check_each(
    path: &Path,
    encoding: Option<Encoding>,
    rows: Rows,
    stop: &Stop,
    look: impl Fn(&Proof) + Sync,
) -> Result<Theorem> {
    let file = path.display();
    let proof = open(path, encoding).and_then(ProofFile::open);
    let proof = proof.with_context(|| format!("cannot read a proof from {file}"))?;
    print_error(direction(rows));
    let theorem = proof.verify(|proof: Proof| {
        ensure!(!stop.is_set(), "interrupted");
        look(&proof);
        Ok(proof.turned(rows))
    });
    ensure!(!stop.is_set(), "the check of {file} was interrupted");
    let theorem = theorem.with_context(|| format!("{file} proves nothing"))?;
    if theorem.win.is_rule_assumed {
        print_error(format_args!("{file} names no rule in RU, so Freestyle is assumed."));
    }
    Ok(theorem)
}

/// A proof may start from any stones, so the verdict means nothing without them.
pub fn verdict(Theorem { win, lemmas, plies, covers_passes }: &Theorem) -> String {
    let ProvedWin { position, first, defences, .. } = win;
    let (winner, rule, size) = (position.to_move(), position.rule(), position.size());
    let [black, white] =
        [Colour::Black, Colour::White].map(|colour| match stones(position, colour) {
            none if none.is_empty() => format!("{colour} has no stone"),
            points => format!("{colour} has {}", points.join(" ")),
        });
    let start = match position.occupied() {
        [] => "on the empty board".into(),
        _ => format!("in the position where {black} and {white}"),
    };
    let extent = plies.map_or(String::new(), |plies| {
        format!(" Lemmas: {}. The longest line has {plies} plies.", HumanCount(lemmas.len() as u64))
    });
    let passes = match covers_passes {
        Some(true) => format!(" {}'s passes fail too.", !winner),
        Some(false) => format!(" It holds only if {} may not pass.", !winner),
        None => String::new(),
    };
    format!(
        "The proof holds: {winner} wins with {first} ({rule}, {size}x{size}) {start}. \
        All {defences} defences fail.{extent}{passes}"
    )
}

fn json(Theorem { win, lemmas, plies, covers_passes }: &Theorem, rows: Rows) -> Value {
    json!({
        "version": 1,
        "rule": win.position.rule(),
        "is_rule_assumed": win.is_rule_assumed,
        "size": win.position.size(),
        "rows": rows,
        "black": stones(&win.position, Colour::Black),
        "white": stones(&win.position, Colour::White),
        "to_move": win.position.to_move(),
        "move": win.first,
        "defences": win.defences,
        "lemmas": plies.map(|_| lemmas.len()),
        "plies": plies,
        "covers_passes": covers_passes,
    })
}

fn stones(position: &Position, colour: Colour) -> Vec<String> {
    let points = position.points().filter(|&point| position.colour_at(point) == Some(colour));
    points.map(|point| point.to_string()).collect()
}

/// A file that is too large to be decoded whole is taken for UTF-8, as Shisan writes it.
fn open(path: &Path, encoding: Option<Encoding>) -> Result<impl Read + Send> {
    let is_small = gzip::unpacked_length(path, MAX_FILE_MB).is_ok_and(|it| it <= MAX_FILE_MB << 20);
    let (length, bytes): (_, Box<dyn Read + Send>) = if is_small {
        let bytes = gzip::unpack(formats::read_bytes(path, MAX_FILE_MB)?, MAX_FILE_MB)?;
        let text = formats::decode(&bytes, encoding)?;
        (text.len() as u64, Box::new(Cursor::new(text)))
    } else {
        (path.metadata()?.len(), Box::new(File::open(path)?))
    };
    let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(ProgressStyle::with_template("{elapsed} {wide_bar} {percent}%")?);
    Ok(gzip::unpacking(bar.wrap_read(bytes))?)
}
