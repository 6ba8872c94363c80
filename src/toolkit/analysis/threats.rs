//! Names threats for people, by trying stones and asking the referee.

use std::fmt;

use crate::game::{Direction, Point, Position, Verdict};

/// What a stone makes, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedThreat {
    OpenThree,
    Four,
    DoubleThree,
    FourThree,
    /// A four whose block, on this point, is forbidden.
    Trap(Point),
    DoubleFour,
    OpenFour,
    Five,
}

impl NamedThreat {
    pub fn is_four(self) -> bool {
        !matches!(self, Self::OpenThree | Self::DoubleThree)
    }
}

impl fmt::Display for NamedThreat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenThree => "an open three",
            Self::Four => "a four",
            Self::DoubleThree => "a double three",
            Self::FourThree => "a four-three",
            Self::Trap(_) => "a forbidden trap",
            Self::DoubleFour => "a double four",
            Self::OpenFour => "an open four",
            Self::Five => "a five",
        })
    }
}

/// Reads a position for the side to move.
#[derive(Clone)]
pub struct ThreatReader {
    position: Position,
}

impl ThreatReader {
    pub fn new(position: &Position) -> Self {
        Self { position: position.clone() }
    }

    /// The same stones, read for the other side.
    pub fn opponent(mut self) -> Self {
        self.position.set_to_move(!self.position.to_move());
        self
    }

    /// Every point that makes a threat.
    pub fn threats(&self) -> Vec<(Point, NamedThreat)> {
        self.position.points().filter_map(|point| Some((point, self.threat(point)?))).collect()
    }

    pub fn threat(&self, point: Point) -> Option<NamedThreat> {
        if self.wins(point) {
            return Some(NamedThreat::Five);
        }
        let after = self.with_legal(point)?;
        let (mut fours, mut threes, mut trap) = (0_usize, 0, None);
        for direction in Direction::ALL {
            if self.makes_open_four(point, direction) {
                let unbroken = self.row(point, direction).len() >= 4;
                return Some(if unbroken {
                    NamedThreat::OpenFour
                } else {
                    NamedThreat::DoubleFour
                });
            } else if let Some(&block) = self.new_fives(&after, point, direction).first() {
                fours += 1;
                let verdict = after.clone().opponent().position.judge(block);
                trap = trap.or(matches!(verdict, Ok(Verdict::Forbidden(_))).then_some(block));
            } else {
                let opens = |gap| {
                    after.makes_open_four(gap, direction)
                        && after.row(gap, direction).contains(&point)
                        && after.row(gap, direction).len() >= 4
                };
                threes += usize::from(self.line(point, direction, 4).any(opens));
            }
        }
        match (fours, threes, trap) {
            (2.., ..) => Some(NamedThreat::DoubleFour),
            (_, _, Some(block)) => Some(NamedThreat::Trap(block)),
            (1, 1.., _) => Some(NamedThreat::FourThree),
            (1, 0, _) => Some(NamedThreat::Four),
            (0, 2.., _) => Some(NamedThreat::DoubleThree),
            (0, 1, _) => Some(NamedThreat::OpenThree),
            (0, 0, _) => None,
        }
    }

    /// The unbroken row that a stone on `point` would be part of.
    fn row(&self, point: Point, direction: Direction) -> Vec<Point> {
        self.position.stones_in_row(point, self.position.to_move(), direction)
    }

    /// A four on this line that no one stone stops.
    fn makes_open_four(&self, point: Point, direction: Direction) -> bool {
        let Some(after) = self.with_legal(point) else { return false };
        let fives = self.new_fives(&after, point, direction);
        let stops = |reply| {
            let mut blocked = after.clone();
            blocked.position.place(reply, !after.position.to_move()).is_ok()
                && !fives.iter().any(|&five| blocked.wins(five))
        };
        !fives.is_empty() && !self.line(point, direction, 5).any(stops)
    }

    /// The points on one line that win thanks to the stone on `point`, which `after` has.
    fn new_fives(&self, after: &Self, point: Point, direction: Direction) -> Vec<Point> {
        self.line(point, direction, 4).filter(|&gap| after.wins(gap) && !self.wins(gap)).collect()
    }

    /// With one more stone and the same side to move, if that stone is legal and no five.
    fn with_legal(&self, point: Point) -> Option<Self> {
        (self.position.judge(point) == Ok(Verdict::Legal)).then_some(())?;
        let mut after = self.clone();
        after.position.place(point, self.position.to_move()).ok()?;
        Some(after)
    }

    fn wins(&self, point: Point) -> bool {
        self.position.judge(point) == Ok(Verdict::Wins)
    }

    /// The empty points of a line through `point`, up to `reach` steps away.
    fn line(&self, point: Point, direction: Direction, reach: i8) -> impl Iterator<Item = Point> {
        let others = (-reach..=reach).filter(|&steps| steps != 0);
        others
            .map(move |steps| point.step(direction, steps))
            .filter(|&other| self.position.require_empty(other).is_ok())
    }
}
