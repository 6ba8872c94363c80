//! The game on the board: its moves, its refusals and its end.

use std::fmt;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use shisan::{Colour, Error, Point, Position, Verdict};

use crate::board::{Board, RuleName};
use crate::threats::Reader;

/// A colour, as people name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Black,
    White,
}

impl Side {
    pub fn of(colour: Colour) -> Self {
        if colour == Colour::Black { Self::Black } else { Self::White }
    }

    pub fn other(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The winner, and the winning stones.
    Five(Side, Vec<Point>),
    /// Black has only forbidden points left, and may not pass.
    BlackCannotMove,
    Draw,
}

#[derive(Clone)]
pub struct Game {
    pub board: Board,
    position: Position,
    moves: Vec<Point>,
    outcome: Option<Outcome>,
}

impl Game {
    pub fn new(board: Board) -> Result<Self> {
        Ok(Self { board, position: board.empty()?, moves: Vec::new(), outcome: None })
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub fn to_move(&self) -> Side {
        Side::of(self.position.to_move())
    }

    pub fn is_forbidden(&self, point: Point) -> bool {
        self.outcome.is_none() && matches!(self.position.judge(point), Ok(Verdict::Forbidden(_)))
    }

    pub fn require_going_on(&self) -> Result<()> {
        ensure!(self.outcome.is_none(), "The game is over. Try new or undo.");
        Ok(())
    }

    /// A refused move costs no turn.
    pub fn play(&mut self, point: Point) -> Result<()> {
        self.require_going_on()?;
        let verdict = match self.position.judge(point) {
            Ok(Verdict::Forbidden(foul)) => bail!("{point} is forbidden: {foul}."),
            Err(Error::Occupied(_)) => bail!("{point} is occupied."),
            Err(_) => bail!("{point} is off the board."),
            Ok(verdict) => verdict,
        };
        let centre = self.board.centre();
        let must_centre = self.board.rule == RuleName::Renju && self.moves.is_empty();
        ensure!(
            !must_centre || point == centre,
            "In Renju the first stone goes on the centre, {centre}."
        );

        let five = (verdict == Verdict::Wins).then(|| {
            Outcome::Five(
                self.to_move(),
                Reader::new(&self.position, self.board).winning_stones(point),
            )
        });
        self.position.play(point)?;
        self.moves.push(point);
        self.outcome = five.or_else(|| self.dead_end());
        Ok(())
    }

    /// How the game ends if the side to move has no legal point.
    fn dead_end(&self) -> Option<Outcome> {
        let mut verdicts =
            self.board.points().filter_map(|point| self.position.judge(point).ok()).peekable();
        if verdicts.peek().is_none() {
            return Some(Outcome::Draw);
        }
        verdicts
            .all(|verdict| matches!(verdict, Verdict::Forbidden(_)))
            .then_some(Outcome::BlackCannotMove)
    }

    /// Takes back all but the first `count` moves.
    pub fn keep(&mut self, count: usize) -> Result<()> {
        for point in self.moves.split_off(count) {
            self.position.remove(point)?;
            self.position.set_to_move(!self.position.to_move());
            self.outcome = None;
        }
        Ok(())
    }
}
