//! Wins and fouls, straight from the rules' definitions.

use std::fmt;

use super::{Colour, Direction, Error, Point, Position, Row};

/// What a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is legal and does not win.
    Legal,
    /// It completes a winning row.
    Wins,
    /// Renju forbids it, so it loses.
    Forbidden(Foul),
}

/// Why Renju forbids Black a point. Where several reasons apply, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once, possibly in one line.
    DoubleFour,
    /// Two threes at once, each of which can legally become a straight four.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        })
    }
}

impl Position {
    /// What `point` would do for the side to move.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::Occupied`].
    pub fn judge(&self, point: Point) -> Result<Verdict, Error> {
        self.require_empty(point)?;
        Ok(Hypothetical { position: self, colour: self.to_move(), point, earlier: None }.verdict())
    }

    /// Why `point` is forbidden to the side to move, if it is.
    pub(crate) fn foul_at(&self, point: Point) -> Option<Foul> {
        match self.rule().restricts(self.to_move()).then(|| self.judge(point))? {
            Ok(Verdict::Forbidden(foul)) => Some(foul),
            _ => None,
        }
    }

    /// The first stone, row by row, that is part of a winning row.
    pub(crate) fn five(&self) -> Option<(Colour, Point)> {
        let mut stones = self.points().filter_map(|point| Some((self.colour_at(point)?, point)));
        stones.find(|&(colour, point)| !self.winning_stones(point, colour).is_empty())
    }

    /// The stones of every row with which `colour` wins on `point`.
    pub(crate) fn winning_stones(&self, point: Point, colour: Colour) -> Vec<Point> {
        let wins =
            |&direction: &Direction| self.rule().wins(colour, self.row(point, colour, direction).0);
        let rows = Direction::ALL.into_iter().filter(wins);
        rows.flat_map(|direction| self.stones_in_row(point, colour, direction)).collect()
    }

    /// The unbroken row that `colour` has or would have through `point`, and the two points just
    /// beyond it, which may be off the board.
    pub(crate) fn row(
        &self,
        point: Point,
        colour: Colour,
        direction: Direction,
    ) -> (Row, [Point; 2]) {
        Hypothetical { position: self, colour, point, earlier: None }.row(direction)
    }

    /// The points of that row.
    pub(crate) fn stones_in_row(
        &self,
        point: Point,
        colour: Colour,
        direction: Direction,
    ) -> Vec<Point> {
        let (row, [before, _]) = self.row(point, colour, direction);
        (1..).take(row.length).map(|steps| before.step(direction, steps)).collect()
    }
}

impl Position {
    /// Whether Renju's ruling on the mover's `point` hangs on its rulings on other points.
    pub(crate) fn looks_like_double_three(&self, point: Point) -> bool {
        let colour = self.to_move();
        self.rule().restricts(colour)
            && Hypothetical { position: self, colour, point, earlier: None }
                .looks_like_double_three()
    }

    /// All points that have a bearing on whether Renju forbids Black `point`.
    pub(crate) fn grounds_of_foul(&self, point: Point) -> Vec<Point> {
        fn gather(trial: &Hypothetical, grounds: &mut Vec<Point>) {
            let is_recursive = trial.looks_like_double_three();
            for direction in Direction::ALL {
                // A five through the point ends within four steps, and the next tells an overline.
                grounds.extend((-5..=5).map(|steps| trial.point.step(direction, steps)));
                let next = trial.straight_fours(direction).filter(|_| is_recursive);
                next.for_each(|next| gather(&next, grounds));
            }
        }
        let mut grounds = Vec::new();
        gather(
            &Hypothetical { position: self, colour: Colour::Black, point, earlier: None },
            &mut grounds,
        );
        grounds.retain(|&ground| self.require_empty(ground).is_ok());
        grounds
    }
}

/// A stone imagined on `point`, on top of the position and of the stones imagined before it.
struct Hypothetical<'a> {
    position: &'a Position,
    colour: Colour,
    point: Point,
    earlier: Option<&'a Hypothetical<'a>>,
}

impl Hypothetical<'_> {
    fn verdict(&self) -> Verdict {
        let rule = self.position.rule();
        let rows = Direction::ALL.map(|direction| self.row(direction).0);
        if rows.iter().any(|&row| rule.wins(self.colour, row)) {
            Verdict::Wins
        } else if !rule.restricts(self.colour) {
            Verdict::Legal
        } else if rows.iter().any(|row| row.length > 5) {
            Verdict::Forbidden(Foul::Overline)
        } else if Direction::ALL.iter().map(|&direction| self.fours(direction)).sum::<usize>() > 1 {
            Verdict::Forbidden(Foul::DoubleFour)
        } else if self.is_double_three() {
            Verdict::Forbidden(Foul::DoubleThree)
        } else {
            Verdict::Legal
        }
    }

    /// A straight four has two ways to five, but is one four.
    fn fours(&self, direction: Direction) -> usize {
        if self.is_straight_four(direction) { 1 } else { self.ways_to_five(direction) }
    }

    fn is_straight_four(&self, direction: Direction) -> bool {
        self.row(direction).0.length == 4 && self.ways_to_five(direction) == 2
    }

    fn ways_to_five(&self, direction: Direction) -> usize {
        self.extensions(direction).filter(|next| next.row(direction).0.length == 5).count()
    }

    /// A three counts only if the stone that makes it a straight four is neither a foul nor a five.
    fn is_double_three(&self) -> bool {
        let is_three = |&direction: &Direction| {
            self.straight_fours(direction).any(|next| next.verdict() == Verdict::Legal)
        };
        // The first count spares the recursion where it cannot matter.
        self.looks_like_double_three() && Direction::ALL.into_iter().filter(is_three).count() > 1
    }

    fn looks_like_double_three(&self) -> bool {
        let is_three = |&direction: &Direction| self.straight_fours(direction).next().is_some();
        Direction::ALL.into_iter().filter(is_three).count() > 1
    }

    fn straight_fours(&self, direction: Direction) -> impl Iterator<Item = Hypothetical<'_>> {
        self.extensions(direction).filter(move |next| next.is_straight_four(direction))
    }

    /// One more stone on either end of the row, where there is room.
    fn extensions(&self, direction: Direction) -> impl Iterator<Item = Hypothetical<'_>> {
        let ends = self.row(direction).1.into_iter();
        ends.filter(|&end| self.position.require_empty(end).is_ok()).map(|point| Hypothetical {
            position: self.position,
            colour: self.colour,
            point,
            earlier: Some(self),
        })
    }

    /// The unbroken row through the stone, and the two points just beyond it.
    fn row(&self, direction: Direction) -> (Row, [Point; 2]) {
        let mut length = 1;
        let ends = [-1, 1].map(|sign| {
            let mut end = self.point.step(direction, sign);
            while self.owns(end) {
                length += 1;
                end = end.step(direction, sign);
            }
            end
        });
        let boxed_in = ends.iter().all(|&end| self.position.colour_at(end) == Some(!self.colour));
        (Row { length, boxed_in }, ends)
    }

    fn owns(&self, point: Point) -> bool {
        point == self.point
            || match self.earlier {
                Some(earlier) => earlier.owns(point),
                None => self.position.colour_at(point) == Some(self.colour),
            }
    }
}
