use super::{Colour, Error, MAX_SIZE, MIN_SIZE, Point, Rule, Verdict};

/// What stands on an occupied point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    Live(Colour),
    /// Left from an earlier round of a continuous game: it blocks both sides, like the edge.
    Dead,
}

/// A rule, a board, its stones and the side to move.
///
/// Any arrangement is accepted, also one that no game could reach.
#[derive(Clone, Debug)]
pub struct Position {
    rule: Rule,
    width: u8,
    height: u8,
    grid: [[Option<Stone>; MAX_SIZE]; MAX_SIZE],
    /// The occupied points, oldest first.
    order: Vec<Point>,
    to_move: Colour,
}

impl Position {
    /// An empty square board with Black to move.
    ///
    /// # Errors
    /// [`Error::UnsupportedSize`] unless `size` is from 5 to 22.
    pub fn new(rule: Rule, size: usize) -> Result<Self, Error> {
        Self::rectangular(rule, size, size)
    }

    pub(crate) fn rectangular(rule: Rule, width: usize, height: usize) -> Result<Self, Error> {
        let side = |length: usize| match length {
            MIN_SIZE..=MAX_SIZE => Ok(length as u8),
            _ => Err(Error::UnsupportedSize(length)),
        };
        Ok(Self {
            rule,
            width: side(width)?,
            height: side(height)?,
            grid: Default::default(),
            order: Vec::new(),
            to_move: Colour::Black,
        })
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of points along a side of the board.
    pub fn size(&self) -> u8 {
        self.width
    }

    /// The side to move.
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// Gives the move to `colour`.
    pub fn set_to_move(&mut self, colour: Colour) {
        self.to_move = colour;
    }

    /// The colour of the stone on `point`, if there is one.
    pub fn colour_at(&self, point: Point) -> Option<Colour> {
        match self.stone_at(point)? {
            Stone::Live(colour) => Some(colour),
            Stone::Dead => None,
        }
    }

    /// Plays `point` for the side to move, passes the turn, and says what the move did.
    ///
    /// A forbidden move is played too, as at a real board. [`Self::judge`] asks beforehand.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::Occupied`].
    pub fn play(&mut self, point: Point) -> Result<Verdict, Error> {
        let verdict = self.judge(point)?;
        self.place(point, self.to_move)?;
        self.to_move = !self.to_move;
        Ok(verdict)
    }

    /// Sets up a stone. The side to move stays.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::Occupied`].
    pub fn place(&mut self, point: Point, colour: Colour) -> Result<(), Error> {
        self.put(point, Stone::Live(colour))
    }

    /// Takes a stone off the board. The side to move stays.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::Vacant`].
    pub fn remove(&mut self, point: Point) -> Result<(), Error> {
        match self.require_empty(point) {
            Ok(()) => Err(Error::Vacant(point)),
            Err(Error::Occupied(_)) => {
                self.grid[usize::from(point.y)][usize::from(point.x)] = None;
                // Mostly the newest stone.
                let age = self.order.iter().rposition(|&other| other == point);
                self.order.remove(age.expect("every stone is listed"));
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn play_all(&mut self, points: &[Point]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| self.play(point).map(drop))
    }

    /// The position after a move or a pass. The referee is not asked: a library may show a forbidden move.
    pub(crate) fn after(&self, point: Option<Point>) -> Result<Self, Error> {
        let mut after = self.clone();
        point.map(|point| after.place(point, self.to_move)).transpose()?;
        after.to_move = !self.to_move;
        Ok(after)
    }

    pub(crate) fn is_legal(&self, point: Point) -> bool {
        matches!(self.judge(point), Ok(Verdict::Legal | Verdict::Wins))
    }

    pub(crate) fn put(&mut self, point: Point, stone: Stone) -> Result<(), Error> {
        self.require_empty(point)?;
        self.grid[usize::from(point.y)][usize::from(point.x)] = Some(stone);
        self.order.push(point);
        Ok(())
    }

    pub(crate) fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
    }

    /// The same rule and board without stones.
    pub(crate) fn cleared(&self) -> Self {
        Self { grid: Default::default(), order: Vec::new(), to_move: Colour::Black, ..*self }
    }

    pub(crate) fn dimensions(&self) -> (u8, u8) {
        (self.width, self.height)
    }

    pub(crate) fn centre(&self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    pub(crate) fn stone_at(&self, point: Point) -> Option<Stone> {
        *self.grid.get(usize::from(point.y))?.get(usize::from(point.x))?
    }

    /// The occupied points, oldest first.
    pub fn occupied(&self) -> &[Point] {
        &self.order
    }

    /// Every point of the board, row by row.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
    }

    pub(crate) fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.points().filter(|&point| self.stone_at(point).is_none())
    }

    pub(crate) fn require_empty(&self, point: Point) -> Result<(), Error> {
        if point.x >= self.width || point.y >= self.height {
            Err(Error::OffBoard(point))
        } else if self.stone_at(point).is_some() {
            Err(Error::Occupied(point))
        } else {
            Ok(())
        }
    }
}
