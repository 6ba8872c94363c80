use super::{Colour, MAX_SIZE, Point, Position};

/// Each colour's stones as bits. Unlike a hash, it cannot mistake one position for another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboards([[u32; MAX_SIZE]; 2]);

impl Bitboards {
    /// The stones of `position`, each on the point that `moved` gives for it.
    pub fn of(position: &Position, moved: impl Fn(Point) -> Point) -> Self {
        let mut stones = Self::default();
        for &point in position.occupied() {
            if let Some(colour) = position.colour_at(point) {
                stones.toggle(moved(point), colour);
            }
        }
        stones
    }

    /// Bit `x` of word `y` is the point `x, y`.
    pub fn rows(&self, colour: Colour) -> [u32; MAX_SIZE] {
        self.0[colour]
    }

    pub fn toggle(&mut self, point: Point, colour: Colour) {
        self.0[colour][usize::from(point.y)] ^= 1 << point.x;
    }
}
