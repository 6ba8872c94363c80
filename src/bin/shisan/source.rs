//! The ways to name a position on the command line.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shisan::{
    Colour, Position, ReadOptions, Rule,
    internals::formats::{self, Record, link::is_link},
    toolkit::{analysis::ending, files::set_up},
};

use crate::{
    arguments::{FileOptions, StartOption, colour_parser},
    print_error::print_error,
    rows::direction,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Position")]
pub struct Source {
    /// Moves such as h8i9, a link or a game file
    #[arg(value_name = "MOVES_OR_FILE", conflicts_with_all = ["black", "white"])]
    pub given: Option<String>,
    #[command(flatten)]
    pub start: StartOption,
    /// The position after this many of those moves [default: all]
    #[arg(long, value_name = "N", requires = "given", conflicts_with = "start")]
    pub after: Option<usize>,
    /// Black's stones, such as "h8 i9"
    #[arg(long, value_name = "POINTS", conflicts_with = "start")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "start")]
    white: Option<String>,
    /// The side to move [default: the one whose turn it is]
    #[arg(long, value_parser = colour_parser(), ignore_case = true)]
    pub to_move: Option<Colour>,
    #[command(flatten)]
    pub reading: FileOptions,
}

impl Source {
    pub fn file(&self) -> Option<&Path> {
        let given = self.given.as_deref()?;
        let path = Path::new(given);
        let is_path = given.contains(['/', '\\'])
            || path.extension().is_some_and(|ending| {
                ending.to_string_lossy().chars().all(|c| c.is_ascii_alphabetic())
            });
        // Moves may end in `1/2-1/2`, or in a number and its dot.
        (path.is_file() || (is_path && !is_link(given) && !is_moves(given))).then_some(path)
    }

    pub fn folder(&self) -> Option<&Path> {
        let given = self.given.as_deref()?;
        Some(Path::new(given)).filter(|path| path.is_dir() && !is_moves(given))
    }

    fn link(&self) -> Option<&str> {
        self.given.as_deref().filter(|given| is_link(given) && self.file().is_none())
    }

    pub fn options(&self) -> ReadOptions {
        let mut options = self.reading.options();
        options.rule = options.rule.or(self.start.rule());
        options
    }

    pub fn record(&self) -> Result<Record> {
        self.read().inspect(|record| self.mention(record))
    }

    /// Without a word to the user.
    pub fn read(&self) -> Result<Record> {
        Ok(match (self.file(), self.start.before(self.given.as_deref(), self.options())) {
            (Some(_), _) if self.start.is_given() => {
                bail!("--start takes moves after it, not a file")
            }
            (Some(path), _) => self.reading.read(path)?,
            _ if self.reading.through.is_some() => bail!("--through chooses a line of a file"),
            (None, Some(moves)) if !moves.trim().is_empty() => {
                let failure = match self.link() {
                    _ if self.start.is_given() => {
                        format!("with the opening, the moves are {moves}")
                    }
                    Some(_) => "cannot read the link".into(),
                    None => "that is neither a file nor moves".into(),
                };
                formats::parse(&moves, self.options()).context(failure)?
            }
            (None, blank) => {
                let stones = [&self.black, &self.white].map(Option::as_deref);
                ensure!(
                    blank.is_some() || stones != [None; 2] || self.to_move.is_some(),
                    "give moves, a game file, or --black and --white"
                );
                set_up(self.options(), stones.map(Option::unwrap_or_default))?
            }
        })
    }

    /// Says how the record was read.
    pub fn mention(&self, record: &Record) {
        let name = self.file().or(self.link().map(|_| Path::new("The link")));
        if name.is_some() {
            print_error(direction(record.rows));
        }
        mention_the_rest(record, self.options(), name);
    }

    /// A position in which the game goes on.
    pub fn position(&self) -> Result<Position> {
        self.position_in(&self.record()?)
    }

    /// Whether it names a position, and not only a rule or a size.
    pub fn is_given(&self) -> bool {
        let texts = [&self.given, &self.black, &self.white, &self.reading.through];
        self.start.is_given() || texts.iter().any(|text| text.is_some())
    }

    /// The empty board, if no position is given.
    pub fn position_or_empty(&self) -> Result<Position> {
        match self.is_given() {
            true => self.position(),
            false => self.position_in(&set_up(self.options(), ["", ""])?),
        }
    }

    pub fn position_in(&self, record: &Record) -> Result<Position> {
        let length = record.moves.len();
        let count = self.after.or(record.shown).unwrap_or(length);
        if self.after.is_none() && count < length {
            print_error(format_args!(
                "The link opens after {count} of its {length} moves; --after N picks another position."
            ));
        }
        ensure!(count <= length, "the game ends at move {length}");
        let game = record.game()?;
        let number = game.moves().len();
        if let Some(why) = ending(&game).filter(|_| number <= count) {
            bail!("the game is over: move {number} {why}; choose an earlier position with --after");
        }
        let mut position = record.position(count)?;
        position.set_to_move(self.to_move.unwrap_or(position.to_move()));
        Ok(position)
    }
}

fn is_moves(text: &str) -> bool {
    formats::parse(text, ReadOptions::default()).is_ok_and(|record| !record.moves.is_empty())
}

/// Says what was assumed or left out, and if the file holds more than the user has chosen among.
pub fn mention_the_rest(record: &Record, options: ReadOptions, file: Option<&Path>) {
    mention_notes(&record.notes, file);
    if let Some(file) = file.filter(|_| record.rule_name.is_none()) {
        mention_assumed_rule(file, record.variant.rule);
    }
    for (what, chosen, count) in
        [("game", options.game, record.among[0]), ("variation", options.variation, record.among[1])]
    {
        if chosen.is_none() && count > 1 {
            print_error(format_args!(
                "This is the first of {count} {what}s; --{what} N picks another."
            ));
        }
    }
}

pub fn mention_assumed_rule(file: &Path, rule: Rule) {
    print_error(format_args!(
        "{} names no rule, so {rule} is assumed; --rule sets it.",
        file.display()
    ));
}

pub fn mention_notes(notes: &[String], file: Option<&Path>) {
    let name = file.map_or("The moves".into(), Path::to_string_lossy);
    notes.iter().for_each(|note| print_error(format_args!("{name}, {note}.")));
}
