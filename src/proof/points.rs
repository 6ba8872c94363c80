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
        // With a margin below the board, every loop has the same length, and runs on vectors.
        let [room, stones] = [room, stones].map(|points| {
            let mut rows = [0; MAX_SIZE + 4];
            rows[..MAX_SIZE].copy_from_slice(&points.0);
            rows
        });
        let mut found = [[0; MAX_SIZE + 4]; 3];
        for direction in Direction::ALL {
            let (dx, dy) = direction.vector();
            // A row is known by the top left corner of its box. These are its points from there.
            let offsets: [_; 5] = array::from_fn(|step| {
                let down = if dy < 0 { 4 - step } else { step * dy as usize };
                (step * dx as usize, down)
            });
            let (mut fits, mut at_least) = ([u32::MAX; MAX_SIZE], [[0; MAX_SIZE]; 4]);
            for (right, down) in offsets {
                let (room, stones) = (&room[down..][..MAX_SIZE], &stones[down..][..MAX_SIZE]);
                for top in 0..MAX_SIZE {
                    let stone = stones[top] >> right;
                    fits[top] &= room[top] >> right;
                    for count in [3, 2, 1] {
                        at_least[count][top] |= at_least[count - 1][top] & stone;
                    }
                    at_least[0][top] |= stone;
                }
            }
            for (rows, &corners) in found.iter_mut().zip(&at_least[1..]) {
                let corners = Self(fits) & Self(corners);
                if corners.0.iter().fold(0, |all, row| all | row) == 0 {
                    break;
                }
                for (right, down) in offsets {
                    let rows = rows[down..][..MAX_SIZE].iter_mut().zip(&corners.0);
                    rows.for_each(|(row, corners)| *row |= corners << right);
                }
            }
        }
        found.map(|rows| Self(*rows.first_chunk().expect("the margin comes on top")))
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
