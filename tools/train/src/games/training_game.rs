//! A self-play game, and its bytes.
//!
//! A game starts with its rule's Gomocup number, the board size, the number of opening stones and
//! the number of turns, a byte each. Then come the opening's points as `x, y`, and each turn as the
//! point played, the best point, and the score as a little-endian `i16`. Version 1 ends there.
//!
//! Version 2 goes on with a byte that is 1 for a draw, and then with side lines to the end. Each is its
//! turn, its bound, its depth and the length of its path, a byte each, then its best point, its score,
//! and the path.

use anyhow::{Context, Result, ensure};
use shisan::{Point, Position, Rule, internals::Bound};
use smallvec::SmallVec;

/// The score of a proved win. Estimates are far smaller.
pub const WIN: i16 = 30_000;
const NO_POINT: [u8; 2] = [u8::MAX; 2];
const BOUNDS: [Bound; 3] = [Bound::Exact, Bound::Lower, Bound::Upper];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Now and then not the best point, so that the games also show what a mistake leads to.
    pub played: Point,
    pub best: Point,
    /// For the side to move, if it plays the best point.
    pub score: i16,
}

/// A position off the game's own line, with its score: one after a root move, or a tree position.
#[derive(Clone, Debug, PartialEq)]
pub struct SideLine {
    pub turn: u8,
    /// The moves that lead to it from that turn's position. A fit reads millions of these.
    pub path: SmallVec<[Point; 8]>,
    /// For its side to move.
    pub score: i16,
    /// Only exact scores are learnt from and written, but the games of release 0.2.0 hold bounds too.
    pub bound: Bound,
    /// In whole plies.
    pub depth: u8,
    pub best: Option<Point>,
}

impl SideLine {
    /// Whether it lies below the root's moves.
    pub fn is_tree_position(&self) -> bool {
        self.path.len() > 1
    }

    /// The root move that leads here and its score for the root's side, if that is exact.
    pub fn rated_move(&self) -> Option<(Point, i16)> {
        match (&self.path[..], self.bound) {
            (&[point], Bound::Exact) => Some((point, self.score.saturating_neg())),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TrainingGame {
    pub rule: Rule,
    pub size: u8,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
    /// It went on until it was called a draw.
    pub drawn: bool,
    /// In the order of their turns.
    pub side_lines: Vec<SideLine>,
}

impl TrainingGame {
    pub fn new(rule: Rule, size: u8, opening: Vec<Point>) -> Self {
        Self { rule, size, opening, turns: Vec::new(), drawn: false, side_lines: Vec::new() }
    }

    /// The position after the opening.
    pub fn start(&self) -> Result<Position> {
        let mut position = Position::new(self.rule, self.size.into())?;
        for &point in &self.opening {
            position.play(point)?;
        }
        Ok(position)
    }

    /// Of the moves that were played. Checkpoints know their games by it.
    pub fn checksum(&self) -> u32 {
        let points = self.opening.iter().chain(self.turns.iter().map(|turn| &turn.played));
        crc32fast::hash(&Vec::from_iter(points.flat_map(|point| [point.x, point.y])))
    }

    pub fn side_lines_of(&self, turn: usize) -> &[SideLine] {
        let start = self.side_lines.partition_point(|line| usize::from(line.turn) < turn);
        &self.side_lines
            [start..self.side_lines.partition_point(|line| usize::from(line.turn) <= turn)]
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let pair = |point: &Point| [point.x, point.y];
        let mut bytes = vec![
            self.rule.number(),
            self.size,
            self.opening.len().try_into()?,
            self.turns.len().try_into()?,
        ];
        bytes.extend(self.opening.iter().flat_map(pair));
        for Turn { played, best, score } in &self.turns {
            bytes.extend([pair(played), pair(best), score.to_le_bytes()].as_flattened());
        }
        bytes.push(self.drawn.into());
        for SideLine { turn, path, score, bound, depth, best } in &self.side_lines {
            let bound = BOUNDS.iter().position(|other| other == bound).expect("all are listed");
            bytes.extend([*turn, bound as u8, *depth, path.len().try_into()?]);
            bytes
                .extend([best.as_ref().map_or(NO_POINT, pair), score.to_le_bytes()].as_flattened());
            bytes.extend(path.iter().flat_map(pair));
        }
        Ok(bytes)
    }

    /// The length of the part that both versions have, from its first four bytes.
    pub fn main_length([_, _, opening, turns]: [u8; 4]) -> usize {
        4 + 2 * usize::from(opening) + 6 * usize::from(turns)
    }

    /// Reads one whole game of either version. Its moves are not [checked](Self::check).
    pub fn decode(mut bytes: &[u8]) -> Result<Self> {
        let bytes = &mut bytes;
        let [rule, size, opening, turns] = take(bytes)?;
        let rule = Rule::from_number(rule).with_context(|| format!("unknown rule {rule}"))?;
        let mut game = Self::new(rule, size, take_points(bytes, opening)?);
        for _ in 0..turns {
            let (played, best) = (point(take(bytes)?), point(take(bytes)?));
            game.turns.push(Turn { played, best, score: i16::from_le_bytes(take(bytes)?) });
        }
        game.drawn = bytes.split_off_first() == Some(&1);
        while !bytes.is_empty() {
            let [turn, bound, depth, length] = take(bytes)?;
            let bound = *BOUNDS.get(usize::from(bound)).context("unknown bound")?;
            let best = Some(take(bytes)?).filter(|&best| best != NO_POINT).map(point);
            let (score, path) = (i16::from_le_bytes(take(bytes)?), take_points(bytes, length)?);
            game.side_lines.push(SideLine { turn, path, score, bound, depth, best });
        }
        Ok(game)
    }

    /// Whether every move is on an empty point of the board.
    pub fn check(&self) -> Result<()> {
        let (mut position, mut side_lines) = (self.start()?, self.side_lines.iter().peekable());
        for (number, turn) in self.turns.iter().enumerate() {
            while let Some(line) = side_lines.next_if(|line| usize::from(line.turn) == number) {
                let moves = || line.path.iter().chain(&line.best);
                for (at, point) in moves().enumerate() {
                    let is_new = position.colour_at(*point).is_none()
                        && moves().take(at).all(|other| other != point);
                    ensure!(
                        point.x.max(point.y) < self.size && is_new,
                        "a side line plays on {point}, which is not free"
                    );
                }
            }
            position.judge(turn.best)?;
            position.play(turn.played)?;
        }
        ensure!(side_lines.next().is_none(), "a side line belongs to no turn");
        Ok(())
    }
}

fn point([x, y]: [u8; 2]) -> Point {
    Point::new(x, y)
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Result<[u8; COUNT]> {
    let (first, rest) = bytes.split_first_chunk().context("it is cut short")?;
    *bytes = rest;
    Ok(*first)
}

fn take_points<Points: FromIterator<Point>>(bytes: &mut &[u8], count: u8) -> Result<Points> {
    (0..count).map(|_| take(bytes).map(point)).collect()
}
