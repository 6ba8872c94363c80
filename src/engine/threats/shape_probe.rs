//! "What if" questions about one line, answered by looking up imagined windows. No rule is spelt
//! out here, so the answers are right under all of them.

use crate::{
    engine::patterns::{Board, Cell, Offsets, Shape, Window},
    game::{Colour, Direction},
};

/// One line through an empty cell, on which `colour` is imagined to play.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    board: &'a Board,
    centre: Cell,
    direction: Direction,
    colour: Colour,
    window: Window,
}

impl<'a> Probe<'a> {
    #[inline]
    pub fn new(board: &'a Board, centre: Cell, direction: Direction, colour: Colour) -> Self {
        Self { board, centre, direction, colour, window: board.window(centre, direction) }
    }

    /// The cells where a second stone makes at least `shape`, each with the line as it is then.
    #[inline]
    pub fn follow_ups(self, shape: Shape) -> impl Iterator<Item = (Cell, Self)> {
        self.with_each_gap(self.colour).filter(move |(_, next)| next.shape() >= shape)
    }

    /// The cells where an opposing stone leaves less than `shape`.
    #[inline]
    pub fn breakers(self, shape: Shape) -> impl Iterator<Item = Cell> {
        let replies = self.with_each_gap(!self.colour);
        replies.filter(move |(_, next)| next.shape() < shape).map(|(cell, _)| cell)
    }

    /// The gaps where an opposing stone takes away the threat on the centre.
    #[inline]
    pub fn spoilers(self) -> Offsets {
        self.window.gaps().keep(|gap| self.is_spoilt_by(gap))
    }

    #[inline]
    fn is_spoilt_by(&self, gap: i32) -> bool {
        let Self { board, centre, direction, colour, window } = *self;
        let shape = board.shape_in(window.with(gap, !colour), colour);
        let left = board.combine(board.shapes(centre, colour).with(direction, shape), colour);
        left.rank() < board.combination(centre, colour).rank()
    }

    #[inline]
    fn with_each_gap(self, colour: Colour) -> impl Iterator<Item = (Cell, Self)> {
        self.window.gaps().map(move |gap| {
            let window = self.window.with(gap, colour);
            (self.centre.step(self.direction, gap), Self { window, ..self })
        })
    }

    #[inline]
    fn shape(&self) -> Shape {
        self.board.shape_in(self.window, self.colour)
    }
}

/// Whether an opposing stone on `reply` takes away the threat that `colour` has on `cell`.
#[inline]
pub fn spoils(board: &Board, reply: Cell, cell: Cell, colour: Colour) -> bool {
    reply == cell
        || cell.steps_to(reply).is_some_and(|(direction, steps)| {
            Probe::new(board, cell, direction, colour).is_spoilt_by(steps)
        })
}

/// A four-three that works: the four's blocks make no four, and the three can be completed.
pub struct FourThree<'a> {
    pub four: Probe<'a>,
    three: Probe<'a>,
}

impl<'a> FourThree<'a> {
    /// `cell` must hold `colour`'s [`Threat::FourThree`](crate::engine::patterns::Threat).
    #[inline]
    pub fn at(board: &'a Board, cell: Cell, colour: Colour) -> Option<Self> {
        let line = |test: fn(Shape) -> bool| {
            let direction = board.shapes(cell, colour).directions(test).next()?;
            Some(Probe::new(board, cell, direction, colour))
        };
        let this =
            Self { four: line(|shape| shape == Shape::Four)?, three: line(Shape::is_three)? };
        let counters = |block| board.shapes(block, !colour).count_at_least(Shape::Four) > 0;
        let works = !this.four.breakers(Shape::Four).any(counters)
            && (!board.rule().restricts(colour) || this.open_fours().next().is_some());
        works.then_some(this)
    }

    /// Each stone that makes the three an open four and is certainly legal, with the line then.
    #[inline]
    pub fn open_fours(&self) -> impl Iterator<Item = (Cell, Probe<'a>)> {
        let Probe { board, direction, colour, .. } = self.three;
        // The four-three shares only this line with the follow-up, so its other shapes stay.
        let legal = move |cell| {
            let shapes = board.shapes(cell, colour).with(direction, Shape::OpenFour);
            !board.combine(shapes, colour).is_suspect()
        };
        self.three.follow_ups(Shape::OpenFour).filter(move |&(cell, _)| legal(cell))
    }
}
