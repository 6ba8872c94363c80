//! Sets of points, and the rows of five in which a colour may still win.

use std::{
    array,
    ops::{BitAnd, BitOr, BitOrAssign, Not},
};

use crate::game::{Direction, MAX_SIZE, Point};

/// A word for each row. It may hold points that are off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Points(pub [u32; MAX_SIZE]);

impl Points {
    pub const ALL: Self = Self([u32::MAX; MAX_SIZE]);

    pub fn board(size: u8) -> Self {
        Self(array::from_fn(|y| if y < size.into() { (1 << size) - 1 } else { 0 }))
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0[usize::from(point.y)] >> point.x & 1 == 1
    }

    pub fn insert(&mut self, point: Point) {
        self.0[usize::from(point.y)] |= 1 << point.x;
    }

    pub fn remove(&mut self, point: Point) {
        self.0[usize::from(point.y)] &= !(1 << point.x);
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// Row by row.
    pub fn iter(mut self) -> impl Iterator<Item = Point> {
        let mut y = 0;
        std::iter::from_fn(move || {
            y += self.0[y..].iter().position(|&row| row != 0)?;
            let point = Point::new(self.0[y].trailing_zeros() as u8, y as u8);
            self.remove(point);
            Some(point)
        })
    }

    /// Of the rows of five points within `room`: the points of those that hold at least two of
    /// `stones`, at least three, and at least four.
    pub fn rows_of_five(room: &Self, stones: &Self) -> [Self; 3] {
        let mut found = [Self::default(); 3];
        for direction in Direction::ALL {
            let (dx, dy) = direction.vector();
            // A row is known by the top left corner of its box. These are its points from there.
            let offsets: [_; 5] = array::from_fn(|step| {
                let down = if dy < 0 { 4 - step } else { step * dy as usize };
                (step * dx as usize, down)
            });
            let (mut fits, mut at_least) = (Self::ALL, [Self::default(); 4]);
            for (right, down) in offsets {
                let ([one, two, three, four], stone) = (at_least, stones.to_corner(right, down));
                fits = fits & room.to_corner(right, down);
                at_least =
                    [one | stone, two | one & stone, three | two & stone, four | three & stone];
            }
            for (points, &corners) in found.iter_mut().zip(&at_least[1..]) {
                let corners = fits & corners;
                if corners == Self::default() {
                    break;
                }
                for (right, down) in offsets {
                    points.0[down..]
                        .iter_mut()
                        .zip(corners.0)
                        .for_each(|(to, row)| *to |= row << right);
                }
            }
        }
        found
    }

    /// The points from which one of these lies so far to the right and down.
    #[inline]
    fn to_corner(self, right: usize, down: usize) -> Self {
        Self(array::from_fn(|y| self.0.get(y + down).map_or(0, |row| row >> right)))
    }
}

impl BitOr for Points {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl BitOrAssign for Points {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Points {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl Not for Points {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}
