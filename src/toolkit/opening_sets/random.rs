//! Random openings. A seed must keep giving the same ones, so the order of the draws is fixed.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::game::{Error, Point, Position, Variant, Verdict};

/// An opening that grows by random legal moves. Nothing says that it is level.
pub struct RandomOpening<'a> {
    pub position: Position,
    pub moves: Vec<Point>,
    pub rng: &'a mut Rng,
    tries: usize,
}

impl<'a> RandomOpening<'a> {
    /// A move is left out once `tries` points have been drawn for it in vain.
    pub fn new(variant: Variant, tries: usize, rng: &'a mut Rng) -> Result<Self, Error> {
        Ok(Self { position: variant.empty()?, moves: Vec::new(), rng, tries })
    }

    /// A random point that is not on the two outer lines.
    pub fn inner_point(&mut self) -> Point {
        let [x, y] = [(); 2].map(|()| self.rng.u8(2..self.position.size() - 2));
        Point::new(x, y)
    }

    /// Plays a random number of moves, each as in [`Self::play_near`].
    pub fn scatter(&mut self, middle: Point, radius: u8, count: RangeInclusive<u8>) {
        (0..self.rng.u8(count)).for_each(|_| self.play_near(middle, radius));
    }

    /// Plays a move that is at most `radius` rows and columns from `middle`.
    pub fn play_near(&mut self, middle: Point, radius: u8) {
        let size = self.position.size();
        let range = |at: u8| at.saturating_sub(radius)..size.min(at + radius + 1);
        for _ in 0..self.tries {
            let [x, y] = [middle.x, middle.y].map(|at| self.rng.u8(range(at)));
            let point = Point::new(x, y);
            if self.position.judge(point) == Ok(Verdict::Legal) && self.position.play(point).is_ok()
            {
                return self.moves.push(point);
            }
        }
    }
}
