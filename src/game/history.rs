//! A game: where it started, what was played, and how it stands.

use super::{Colour, Error, Foul, Point, Position, Rule, Verdict};

/// One turn of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "internals", derive(serde::Serialize, serde::Deserialize))]
pub struct Move {
    /// Who took the turn.
    pub colour: Colour,
    /// `None` for a pass.
    pub point: Option<Point>,
}

/// How a game has ended by the rules. Clocks, resignations and agreed draws are the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has a winning row.
    Five(Colour),
    /// Black has played a forbidden point, and loses.
    Foul(Foul),
    /// Black is to move and has only forbidden points left, and so loses.
    NoLegalMove,
    /// A draw.
    FullBoard,
}

impl Outcome {
    /// `None` for a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul(_) | Self::NoLegalMove => Some(Colour::White),
            Self::FullBoard => None,
        }
    }
}

/// A position with the moves that led to it, and its outcome once it has one.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// A five or a foul, after which nothing can be played.
    decision: Option<Outcome>,
}

impl Game {
    /// A game on an empty square board, with Black to move.
    ///
    /// # Errors
    /// [`Error::UnsupportedSize`] unless `size` is from 5 to 22.
    pub fn new(rule: Rule, size: usize) -> Result<Self, Error> {
        Position::new(rule, size).map(Self::starting_at)
    }

    /// A game from stones that are set up. If they hold a winning row, it is already over.
    pub fn starting_at(start: Position) -> Self {
        let decision = start.five().map(|(colour, _)| Outcome::Five(colour));
        Self { position: start.clone(), start, moves: Vec::new(), decision }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves since the start, oldest first.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.decision.or_else(|| match self.position.empty_points().next() {
            None => Some(Outcome::FullBoard),
            _ => self.legal_points().next().is_none().then_some(Outcome::NoLegalMove),
        })
    }

    /// The points that the side to move may play, row by row. A game that is over has none.
    pub fn legal_points(&self) -> impl Iterator<Item = Point> {
        self.open_points().filter(|&point| self.position.foul_at(point).is_none())
    }

    /// The points that Renju forbids the side to move, row by row. After a five or a foul there
    /// are none.
    pub fn forbidden_points(&self) -> impl Iterator<Item = (Point, Foul)> {
        self.open_points().filter_map(|point| Some((point, self.position.foul_at(point)?)))
    }

    fn open_points(&self) -> impl Iterator<Item = Point> {
        self.position.empty_points().filter(|_| self.decision.is_none())
    }

    /// The stones of the rows that have won the game, if any have.
    pub fn winning_stones(&self) -> Vec<Point> {
        let Some(Outcome::Five(colour)) = self.decision else { return Vec::new() };
        let last = self.moves.last().and_then(|last| last.point);
        let stone = last.or_else(|| Some(self.start.five()?.1));
        stone.map(|stone| self.position.winning_stones(stone, colour)).unwrap_or_default()
    }

    /// Plays `point` for the side to move. A forbidden move is played too, and loses.
    ///
    /// # Errors
    /// [`Error::GameOver`], [`Error::OffBoard`] or [`Error::Occupied`].
    pub fn play(&mut self, point: Point) -> Result<Verdict, Error> {
        self.push(Move { colour: self.position.to_move(), point: Some(point) })
    }

    /// Like [`Self::play`], for any move that a game file may hold: also a pass, or one out of turn.
    ///
    /// # Errors
    /// [`Error::GameOver`], [`Error::OffBoard`] or [`Error::Occupied`].
    pub fn push(&mut self, played: Move) -> Result<Verdict, Error> {
        if self.decision.is_some() {
            return Err(Error::GameOver);
        }
        played.point.map(|point| self.position.require_empty(point)).transpose()?;
        self.position.set_to_move(played.colour);
        let verdict = played.point.map_or(Ok(Verdict::Legal), |point| self.position.play(point))?;
        self.position.set_to_move(!played.colour);
        self.moves.push(played);
        self.decision = match verdict {
            Verdict::Legal => None,
            Verdict::Wins => Some(Outcome::Five(played.colour)),
            Verdict::Forbidden(foul) => Some(Outcome::Foul(foul)),
        };
        Ok(verdict)
    }

    /// Takes the last move back, if there is one, and gives the turn to the side that made it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        if let Some(point) = last.point {
            self.position.remove(point).expect("the move's stone is there");
        }
        self.position.set_to_move(last.colour);
        self.decision = None;
        Some(last)
    }
}
