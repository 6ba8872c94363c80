//! Game files: Piskvork's `.psq` and `.rec`, SGF, and moves as text. See `docs/analysis.md`.

mod lines;
mod sgf;
#[cfg(test)]
mod tests;
pub mod tree;

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result, bail, ensure};
use shisan::{Colour, Point, Position};

pub use sgf::{letter, parse_move, read_start, start_properties, write_move};

use crate::{
    board::{Board, RuleName, written},
    text,
};

/// What the user says about a file. It overrides what the file says.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Reading {
    /// What wins [default: what the file says, else freestyle]
    #[arg(long, value_enum, ignore_case = true)]
    pub rule: Option<RuleName>,
    /// The side of the board, 5 to 22 [default: what the file says, else 15]
    #[arg(long, value_parser = clap::value_parser!(u8).range(5..=22))]
    pub size: Option<u8>,
    /// Which game of a file that has several, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub game: Option<u32>,
    /// Which line of an SGF game with variations, from 1 for the main line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub variation: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub colour: Colour,
    /// `None` for a pass.
    pub point: Option<Point>,
    pub ms: u64,
    pub comment: String,
}

/// One line of play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub board: Board,
    /// Names, result, comment and the like, under their SGF keys.
    pub facts: Vec<(String, String)>,
    /// The stones before the first move, and who is then to move.
    pub setup: Vec<(Colour, Point)>,
    pub first: Colour,
    pub moves: Vec<Move>,
    /// How many games its file has, and how many lines this game has.
    pub among: [usize; 2],
}

pub fn read(path: &Path, reading: Reading) -> Result<Game> {
    let game = text::read(path).and_then(|text| parse(&text, reading));
    game.with_context(|| format!("cannot read a game from {}", path.display()))
}

/// Tells the format by the contents, since files get renamed.
pub fn parse(text: &str, reading: Reading) -> Result<Game> {
    match text.trim_start().chars().next() {
        None => bail!("it is empty"),
        Some('(') => sgf::read(text, reading),
        Some(_) if lines::is_header(text.trim_start()) => lines::read(text, reading),
        // Some programs put a line of their own before the game.
        Some(_)
            if text
                .lines()
                .any(|line| line.trim_start().starts_with("(;") && line.contains(']')) =>
        {
            sgf::read(text, reading)
        }
        Some(_) => lines::read(text, reading),
    }
}

impl Reading {
    pub fn board(self, rule: Option<RuleName>, size: Option<u8>) -> Board {
        let rule = self.rule.or(rule).unwrap_or(RuleName::Freestyle);
        Board { rule, size: self.size.or(size).unwrap_or(15) }
    }
}

/// The index of the `wanted` one among `count`, which is the first unless it was asked for.
fn choose(what: &str, wanted: Option<u32>, count: usize) -> Result<usize> {
    let number = wanted.map_or(1, |number| number as usize);
    ensure!(number <= count, "there is no {what} {number}, only {count}");
    Ok(number - 1)
}

impl Game {
    pub fn new(board: Board) -> Self {
        let (facts, setup, moves) = Default::default();
        Self { board, facts, setup, first: Colour::Black, moves, among: [1, 1] }
    }

    /// Adds a move by the side whose turn it is.
    pub fn push(&mut self, point: Point, ms: u64) {
        let colour = self.moves.last().map_or(self.first, |last| !last.colour);
        self.moves.push(Move { colour, point: Some(point), ms, comment: String::new() });
    }

    /// Adds to the last move's comment, or to the game's.
    fn add_comment(&mut self, more: &str) {
        if self.moves.is_empty() && self.fact("C").is_none() {
            self.facts.push(("C".into(), String::new()));
        }
        let of_game = self.facts.iter_mut().find(|(key, _)| key == "C").map(|(_, text)| text);
        if let Some(comment) = self.moves.last_mut().map(|last| &mut last.comment).or(of_game) {
            *comment += if comment.is_empty() { "" } else { "\n" };
            *comment += more;
        }
    }

    pub fn fact(&self, key: &str) -> Option<&str> {
        self.facts.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// The position after `count` moves. It fails for a stone off the board or on another.
    pub fn position(&self, count: usize) -> Result<Position> {
        let mut position = self.board.empty()?;
        for &(colour, point) in &self.setup {
            place(&mut position, point, colour)?;
        }
        for (number, played) in (1..).zip(&self.moves[..count]) {
            let placed = played.point.map(|point| place(&mut position, point, played.colour));
            placed.transpose().with_context(|| format!("move {number}"))?;
        }
        let after_last = count.checked_sub(1).map_or(self.first, |last| !self.moves[last].colour);
        position.set_to_move(self.moves.get(count).map_or(after_last, |next| next.colour));
        Ok(position)
    }

    pub fn to_sgf(&self) -> String {
        let mut text = format!("(;{}\n", tree::properties(&start_properties(self)));
        for played in &self.moves {
            let comment =
                (!played.comment.is_empty()).then(|| ("C".into(), played.comment.clone()));
            let all = Vec::from_iter(
                [write_move(played.colour, played.point)].into_iter().chain(comment),
            );
            text += &format!(";{}", tree::properties(&all));
        }
        text + ")\n"
    }

    /// Piskvork's format.
    pub fn to_psq(&self) -> Result<String> {
        let mut text = format!("Piskvorky {0}x{0}, 0:0, 0\r\n", self.board.size);
        for (point, played) in self.points()?.iter().zip(&self.moves) {
            write!(text, "{},{},{}\r\n", point.x + 1, point.y + 1, played.ms)?;
        }
        let names = ["PB", "PW"].map(|key| text::plain(self.fact(key).unwrap_or_default()));
        if names.iter().any(|name| !name.trim().is_empty()) {
            for name in names {
                // Piskvork would take a leading number for the start of one more move.
                let first = name.trim_start().chars().next();
                let bare = first.is_some_and(|c| !c.is_ascii_digit() && !"+-".contains(c));
                let bare = bare && !lines::looks_like_move(&name);
                text += &if bare { format!("{name}\r\n") } else { format!("\"{name}\"\r\n") };
            }
        }
        Ok(text + "-1\r\n")
    }

    pub fn to_text(&self) -> Result<String> {
        Ok(written(&self.points()?) + "\n")
    }

    /// For the formats that know only alternating moves from an empty board.
    fn points(&self) -> Result<Vec<Point>> {
        ensure!(self.setup.is_empty(), "only SGF can hold the stones that are set up");
        let turns = [Colour::Black, Colour::White].into_iter().cycle();
        let each = (1..).zip(&self.moves).zip(turns).map(|((number, played), due)| {
            let point = played.point.filter(|_| played.colour == due);
            point.with_context(|| {
                format!("move {number} is a pass or out of turn, which only SGF can hold")
            })
        });
        each.collect()
    }
}

/// With the point named as people write it.
pub fn place(position: &mut Position, point: Point, colour: Colour) -> Result<()> {
    match position.place(point, colour) {
        Err(shisan::Error::Occupied(_)) => bail!("{point} is occupied"),
        Err(shisan::Error::OffBoard(_)) => bail!("{point} is off the board; is the size right?"),
        other => Ok(other?),
    }
}
