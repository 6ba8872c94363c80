//! `shisan convert`: a game, or a whole tree, from one file format into another.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use shisan::toolkit::files::FilesInUse;
use shisan::{
    Encoding, Format, ReadOptions, Stop,
    internals::{
        Variant,
        formats::{self, Record, gzip, tree::GameTree},
        proof::is_proof,
    },
    toolkit::{book::ProofTree, files::Output},
};

use crate::{
    arguments::{FileOptions, ForceOption, StartOption},
    print_error::print_error,
    rows::direction,
    source, verify,
};

/// A proof is held in memory whole, in up to three times its file's size.
const MAX_PROOF_MB: u64 = 512;
/// Of a library that is made from a proof. It then has about 10 MB, as large real ones do.
const MAX_PROOF_MOVES: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(mut_arg("start", |it| it.conflicts_with_all(["tree", "variation"])))]
pub struct Options {
    /// A game file: SGF, .lib, .rif, .psq, .rec, .sav, .pos, PlayOK, C5, a saved game or moves; or a link
    input: PathBuf,
    /// The file to write, whose ending picks the format: .sgf, .lib, .psq or .txt
    output: PathBuf,
    /// Keep every game and variation, with comments, labels and marks; for .sgf and .lib. A proof
    /// becomes a .lib with the distance of each move
    #[arg(long, conflicts_with_all = ["game", "variation", "through"])]
    tree: bool,
    /// The encoding of a .lib that is written, such as gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    lib_encoding: Option<Encoding>,
    #[command(flatten)]
    start: StartOption,
    #[command(flatten)]
    reading: FileOptions,
    #[command(flatten)]
    force: ForceOption,
}

pub fn run(options: &Options) -> Result<()> {
    let Options { input, output, reading, force, lib_encoding, .. } = options;
    let ending = || format!("{} must end in .sgf, .lib, .psq or .txt", output.display());
    let format = Output::of(output).with_context(ending)?;
    ensure!(lib_encoding.is_none() || format == Output::Lib, "--lib-encoding is for a .lib");
    ensure!(!options.tree || format.holds_trees(), "only .sgf and .lib can hold a --tree");
    let kind = if options.tree { format.tree_kind() } else { format.kind() };
    let target = force.target(output, kind, &mut FilesInUse::default().with_games([input]));
    let read = reading.options();
    let (bytes, notes) = if options.tree {
        let tree = match format == Output::Lib
            && gzip::unpacked_head(input).is_some_and(|it| is_proof(&it))
        {
            true => proof_tree(input, read)?,
            false => formats::read_tree(input, read)?,
        };
        source::mention_notes(&tree.notes, Some(input));
        format.write_tree(&tree, read, *lib_encoding)?
    } else {
        let moves = options.start.before(reading.through.as_deref(), read);
        let record = reading.read_through(input, moves.as_deref())?;
        let (bytes, mut notes) = format.write(&record, *lib_encoding)?;
        source::mention_the_rest(&record, read, Some(input));
        notes.extend(unsaid(&record, format, &bytes));
        (bytes, notes)
    };
    // Some formats carry no mark of ours, and a repeated command must not fail for that.
    let is_same_length =
        output.metadata().is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64);
    if !(is_same_length && fs::read(output).is_ok_and(|old| old == bytes)) {
        target?.write(&bytes)?;
    }
    notes.iter().for_each(print_error);
    Ok(())
}

/// Its labels will state wins, so the proof is checked first.
fn proof_tree(path: &Path, options: ReadOptions) -> Result<GameTree> {
    let length =
        gzip::unpacked_length(path, MAX_PROOF_MB).with_context(|| formats::failure(path))?;
    let fits = length <= MAX_PROOF_MB << 20;
    ensure!(
        fits,
        "{} is over {MAX_PROOF_MB} MB, which is too large a proof to convert",
        path.display()
    );
    let games = ProofTree::default();
    verify::check_each(path, options.encoding, options.rows, &Stop::new(), |it| games.add(it))?;
    let (tree, note) = games.finish(MAX_PROOF_MOVES)?;
    note.into_iter().for_each(print_error);
    Ok(tree)
}

/// What a reader of the file must be told, since the file does not say it.
fn unsaid(record: &Record, format: Output, bytes: &[u8]) -> impl Iterator<Item = String> {
    let again = formats::parse_bytes(bytes.to_vec(), Default::default());
    let Variant { rule, size } = record.variant;
    let variant = (!again.is_ok_and(|again| again.variant == record.variant)).then(|| {
        format!(
            "This format cannot say that the game is {rule} on size {size}; give --rule and --size to read it."
        )
    });
    let is_text = format == Output::Game(Format::Text);
    variant.into_iter().chain(is_text.then(|| direction(record.rows)))
}
