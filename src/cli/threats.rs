//! Names threats for people, by trying stones and asking the referee.

use std::fmt;

use shisan::{Point, Position, Verdict};

use crate::board::Board;

const DIRECTIONS: [(i64, i64); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// What a stone makes, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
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

impl Threat {
    pub fn is_four(self) -> bool {
        !matches!(self, Self::OpenThree | Self::DoubleThree)
    }
}

impl fmt::Display for Threat {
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
pub struct Reader {
    position: Position,
    board: Board,
}

impl Reader {
    pub fn new(position: &Position, board: Board) -> Self {
        Self { position: position.clone(), board }
    }

    /// The same stones, read for the other side.
    pub fn opponent(mut self) -> Self {
        self.position.set_to_move(!self.position.to_move());
        self
    }

    /// Every point that makes a threat.
    pub fn threats(&self) -> Vec<(Point, Threat)> {
        self.board.points().filter_map(|point| Some((point, self.threat(point)?))).collect()
    }

    pub fn threat(&self, point: Point) -> Option<Threat> {
        if self.wins(point) {
            return Some(Threat::Five);
        }
        let after = self.with_legal(point)?;
        let (mut fours, mut threes, mut trap) = (0_usize, 0, None);
        for direction in DIRECTIONS {
            if self.makes_open_four(point, direction) {
                let unbroken = self.row(point, direction).len() >= 4;
                return Some(if unbroken { Threat::OpenFour } else { Threat::DoubleFour });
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
            (2.., ..) => Some(Threat::DoubleFour),
            (_, _, Some(block)) => Some(Threat::Trap(block)),
            (1, 1.., _) => Some(Threat::FourThree),
            (1, 0, _) => Some(Threat::Four),
            (0, 2.., _) => Some(Threat::DoubleThree),
            (0, 1, _) => Some(Threat::OpenThree),
            (0, 0, _) => None,
        }
    }

    /// The rows that a stone on `point` would win with.
    pub fn winning_stones(&self, point: Point) -> Vec<Point> {
        let rows = DIRECTIONS.into_iter().flat_map(|direction| {
            // A long row need not be the one that wins, so ask again with a gap in the others.
            let mut alone = self.clone();
            for other in DIRECTIONS.into_iter().filter(|&other| other != direction) {
                self.line(point, other, 1)
                    .for_each(|neighbour| _ = alone.position.remove(neighbour));
            }
            if alone.wins(point) { self.row(point, direction) } else { Vec::new() }
        });
        rows.collect()
    }

    /// The unbroken row that a stone on `point` would be part of.
    fn row(&self, point: Point, direction: (i64, i64)) -> Vec<Point> {
        let outwards = |sign: i64| {
            let steps = (1..).map_while(move |count| self.step(point, direction, sign * count));
            steps.take_while(|&next| self.position.colour_at(next) == Some(self.position.to_move()))
        };
        outwards(-1).chain([point]).chain(outwards(1)).collect()
    }

    /// A four on this line that no one stone stops.
    fn makes_open_four(&self, point: Point, direction: (i64, i64)) -> bool {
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
    fn new_fives(&self, after: &Self, point: Point, direction: (i64, i64)) -> Vec<Point> {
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

    /// The other points of a line, up to `reach` steps away.
    fn line(&self, point: Point, direction: (i64, i64), reach: i64) -> impl Iterator<Item = Point> {
        (-reach..=reach)
            .filter(|&steps| steps != 0)
            .filter_map(move |steps| self.step(point, direction, steps))
    }

    fn step(&self, point: Point, (dx, dy): (i64, i64), steps: i64) -> Option<Point> {
        self.board.point(i64::from(point.x) + dx * steps, i64::from(point.y) + dy * steps)
    }
}
