//! `shisan analyze`: the best lines of a position, or the review of games.

mod batch;
mod games;
pub mod opening;
mod position;
mod review;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use games::Games;
use shisan::toolkit::files::FilesInUse;
use shisan::toolkit::files::Kind;
use shisan::{
    Stop,
    internals::{OpeningRule, formats::Record},
    toolkit::files::{Collection, Target},
};

use crate::{arguments::ForceOption, book::BookOption, limits::LimitOptions, source::Source};

/// The options that ask about one position.
const OF_A_POSITION: [&str; 6] = ["after", "to_move", "lines", "start", "offers", "moves"];

#[derive(clap::Args)]
#[command(after_help = "Game files, folders and match folders are reviewed, unless --after picks \
    one position of a file.\n\n\
    Examples:\n  shisan analyze h8i9i8 --lines 3\n  shisan analyze --start kagetsu g10 --offers 8 --rows bottom\n  \
    shisan analyze game.psq --html review.html\n  \
    shisan analyze games/ --sgf reviewed.sgf")]
#[command(mut_arg("rule", opening::implying_renju))]
pub struct Options {
    /// How many moves of a position to show [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    lines: Option<u16>,
    /// Review the moves as a game, also where they are not from a file
    #[arg(long, requires = "given", conflicts_with_all = OF_A_POSITION)]
    review: bool,
    /// Review from this move on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    #[arg(requires = "given", conflicts_with_all = OF_A_POSITION)]
    from: Option<u16>,
    /// The opening rule of the reviewed games, such as taraguchi-10 [default: what the file says]
    #[arg(long = "opening", value_name = "RULE", requires = "given", conflicts_with_all = OF_A_POSITION)]
    opening_rule: Option<OpeningRule>,
    /// Review only the games of players with this in their name
    #[arg(long, value_name = "NAME", requires = "given", conflicts_with_all = OF_A_POSITION)]
    player: Option<String>,
    /// Write the review of one game as a web page
    #[arg(long, value_name = "FILE", requires = "given", conflicts_with_all = OF_A_POSITION)]
    #[arg(conflicts_with_all = ["more", "player"])]
    html: Option<PathBuf>,
    /// Write the reviewed games as SGF, with the better lines as variations
    #[arg(long, value_name = "FILE", requires = "given", conflicts_with_all = OF_A_POSITION)]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    force: ForceOption,
    #[command(flatten)]
    book: BookOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print a line of JSON after each iteration, or after each game of a review
    #[arg(long)]
    stream: bool,
    #[command(flatten)]
    source: Source,
    /// More game files and folders to review
    #[arg(value_name = "MORE_FILES", conflicts_with_all = OF_A_POSITION)]
    more: Vec<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    /// The last iteration, in moves of both sides
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
    #[command(flatten)]
    opening: opening::OpeningOptions,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let Options { source, limits, more, html, .. } = options;
    let (file, folder) = (source.file(), source.folder());
    let paths = Vec::from_iter(folder.or(file).into_iter().chain(more.iter().map(Path::new)));
    paths.iter().try_for_each(|path| limits.require_room_for(path))?;
    let is_whole = !paths.is_empty() && source.after.is_none() && source.to_move.is_none();
    let is_opening = source.start.is_given() || options.opening.are_given();
    if is_opening || !(is_whole || options.ask_for_a_review()) {
        return position::run(options, stop);
    }
    ensure!(options.lines.is_none(), "--lines is for one position; choose one with --after");

    if folder.is_some() || !more.is_empty() || options.player.is_some() {
        folder.or(file).context("expected game files or folders; moves go into one argument")?;
        ensure!(html.is_none(), "--html is for one game; name its file, or write --sgf");
        return batch::run(&Games::open(&paths, &source.reading)?, options, stop);
    }
    // A page shows one game, and `--through` chooses one.
    let Some(file) = file.filter(|_| html.is_none() && source.reading.through.is_none()) else {
        return review::run(source.read()?, options, stop);
    };
    let collection = Collection::read(file, source.options())?;
    if collection.has_several() {
        return batch::run(&Games::of_collection(file, collection), options, stop);
    }
    review::run(collection.into_first(file)?, options, stop)
}

impl Options {
    fn ask_for_a_review(&self) -> bool {
        let writes = self.html.is_some() || self.sgf.is_some();
        let narrows = self.from.is_some() || self.player.is_some() || self.opening_rule.is_some();
        self.review || writes || narrows
    }

    fn sgf_target(&self, files: &mut FilesInUse) -> Result<Option<Target>> {
        let target = |path| self.force.target(path, Kind::AnnotatedSgf, files);
        self.sgf.as_deref().map(target).transpose()
    }

    fn skipped(&self) -> usize {
        self.from.map_or(0, |number| usize::from(number) - 1)
    }

    fn moves_to_judge(&self, record: &Record) -> Result<usize> {
        Ok(record.game()?.moves().len().saturating_sub(self.skipped()))
    }
}
