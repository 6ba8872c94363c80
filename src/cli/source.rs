//! The ways to name a position on the command line.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use shisan::{Colour, Point, Position, Verdict, parse_points};

use crate::{
    board::Board,
    records::{self, Game, Reading},
};

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    #[value(alias = "b")]
    Black,
    #[value(alias = "w")]
    White,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Position")]
pub struct Source {
    /// Moves such as h8i9, or a game file
    #[arg(value_name = "MOVES_OR_FILE", conflicts_with_all = ["black", "white"])]
    pub given: Option<String>,
    /// The position after this many of those moves [default: all]
    #[arg(long, value_name = "N", requires = "given")]
    pub after: Option<usize>,
    /// Black's stones, such as "h8 i9"
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// The side to move [default: the one whose turn it is]
    #[arg(long, value_enum, ignore_case = true)]
    pub to_move: Option<Side>,
    #[command(flatten)]
    reading: Reading,
}

impl Source {
    pub fn file(&self) -> Option<&Path> {
        let given = self.given.as_deref()?;
        let path = Path::new(given);
        let is_path = given.contains(['/', '\\'])
            || path.extension().is_some_and(|ending| {
                ending.to_string_lossy().chars().all(|c| c.is_ascii_alphabetic())
            });
        (is_path || path.is_file()).then_some(path)
    }

    pub fn game(&self) -> Result<Game> {
        let game = match (self.file(), &self.given) {
            (Some(path), _) => records::read(path, self.reading)?,
            (None, Some(moves)) if moves.trim().is_empty() => {
                Game::new(self.reading.board(None, None))
            }
            (None, Some(moves)) => {
                records::parse(moves, self.reading).context("that is neither a file nor moves")?
            }
            (None, None) => {
                ensure!(
                    self.black.is_some() || self.white.is_some(),
                    "give moves, a game file, or --black and --white"
                );
                let stones =
                    [&self.black, &self.white].map(|points| points.as_deref().unwrap_or_default());
                set_up(self.reading.board(None, None), stones)?
            }
        };
        mention_the_rest(&game, self.reading);
        Ok(game)
    }

    /// Guards the game file against being overwritten by what is made from it.
    pub fn require_other_file(&self, output: &Path) -> Result<()> {
        let input = self.file().and_then(|path| path.canonicalize().ok());
        ensure!(
            input.is_none() || input != output.canonicalize().ok(),
            "{} is the game file itself",
            output.display()
        );
        Ok(())
    }

    /// A position in which the game goes on.
    pub fn position(&self) -> Result<(Board, Position)> {
        let game = self.game()?;
        let (count, length) = (self.after.unwrap_or(game.moves.len()), game.moves.len());
        ensure!(count <= length, "the game has only {length} moves");
        if let Some((number, why)) = ending(&game)?.filter(|&(number, _)| number <= count) {
            bail!("the game is over: move {number} {why}; choose an earlier position with --after");
        }
        let mut position = game.position(count)?;
        position.set_to_move(self.to_move.map_or(position.to_move(), Side::colour));
        Ok((game.board, position))
    }
}

impl Side {
    pub fn colour(self) -> Colour {
        match self {
            Self::Black => Colour::Black,
            Self::White => Colour::White,
        }
    }
}

pub fn name(colour: Colour) -> &'static str {
    if colour == Colour::Black { "Black" } else { "White" }
}

/// A game without moves, from Black's and White's stones.
pub fn set_up(board: Board, [black, white]: [&str; 2]) -> Result<Game> {
    let mut game = Game::new(board);
    let [black, white] = [black, white].map(|points| parse_points(&points.replace(',', " ")));
    let (black, white) = (black.context("Black's stones")?, white.context("White's stones")?);
    game.first = if black.len() > white.len() { Colour::White } else { Colour::Black };
    let stones = |colour, points: Vec<Point>| points.into_iter().map(move |point| (colour, point));
    game.setup = stones(Colour::Black, black).chain(stones(Colour::White, white)).collect();
    require_no_five(&game.position(0)?, board)?;
    Ok(game)
}

/// The number of the move that ends the game, and what it does.
pub fn ending(game: &Game) -> Result<Option<(usize, String)>> {
    require_no_five(&game.position(0)?, game.board)?;
    for (index, played) in game.moves.iter().enumerate() {
        let Some(point) = played.point else { continue };
        match game.position(index)?.judge(point)? {
            Verdict::Wins => return Ok(Some((index + 1, format!("({point}) makes five")))),
            Verdict::Forbidden(foul) => {
                return Ok(Some((index + 1, format!("({point}) is a forbidden {foul}"))));
            }
            _ => {}
        }
    }
    Ok(None)
}

pub fn require_no_five(position: &Position, board: Board) -> Result<()> {
    let mut position = position.clone();
    for point in board.points() {
        let Some(colour) = position.colour_at(point) else { continue };
        position.remove(point)?;
        position.set_to_move(colour);
        ensure!(
            position.play(point)? != Verdict::Wins,
            "{} already has five, through {point}",
            name(colour)
        );
    }
    Ok(())
}

/// Says so if the file holds more than the user has chosen among.
pub fn mention_the_rest(game: &Game, reading: Reading) {
    for (what, chosen, count) in
        [("game", reading.game, game.among[0]), ("variation", reading.variation, game.among[1])]
    {
        if chosen.is_none() && count > 1 {
            eprintln!("This is the first of {count} {what}s; --{what} N picks another.");
        }
    }
}
