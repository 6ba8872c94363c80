//! The eight symmetries of a square board, and one key for all the positions that they make equal.

use super::{Bitboards, Colour, Point, Position, Rule};

/// A turn or a mirroring of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// The identity comes first. Match folders depend on this order.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Where `point` lands on a board of this size.
    pub fn apply(self, point: Point, size: u8) -> Point {
        let flip = |at: u8, bit: u8| if self.0 & bit == 0 { at } else { size - 1 - at };
        let (x, y) = (flip(point.x, 1), flip(point.y, 2));
        if self.0 & 4 == 0 { Point::new(x, y) } else { Point::new(y, x) }
    }
}

/// Equal exactly for positions that differ only by a symmetry or by the order of their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CanonicalKey {
    rule: Rule,
    size: u8,
    to_move: Colour,
    stones: Bitboards,
}

impl CanonicalKey {
    /// The key, and a symmetry that takes the position's points to those of the key's own form.
    pub fn of(position: &Position) -> (Self, Symmetry) {
        let (rule, size, to_move) = (position.rule(), position.size(), position.to_move());
        let image = |symmetry: Symmetry| {
            let stones = Bitboards::of(position, |point| symmetry.apply(point, size));
            (Self { rule, size, to_move, stones }, symmetry)
        };
        Symmetry::ALL.into_iter().map(image).min_by_key(|(key, _)| key.stones).expect("eight")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::parse_points;

    fn after(moves: &[Point]) -> Position {
        let mut position = Position::new(Rule::Renju, 15).unwrap();
        position.play_all(moves).unwrap();
        position
    }

    #[test]
    fn all_images_share_a_key_and_are_taken_to_one_form() {
        let moves = parse_points("h8i9k8a2").unwrap();
        let images = Symmetry::ALL.map(|it| Vec::from_iter(moves.iter().map(|&p| it.apply(p, 15))));
        assert_eq!(HashSet::<_>::from_iter(&images).len(), 8);
        let forms = images.iter().map(|image| {
            let (key, symmetry) = CanonicalKey::of(&after(image));
            (key, Vec::from_iter(image.iter().map(|&point| symmetry.apply(point, 15))))
        });
        assert_eq!(HashSet::<_>::from_iter(forms).len(), 1);
    }

    #[test]
    fn three_stones_near_the_centre_make_renjus_26_openings() {
        let centre = Point::new(7, 7);
        let within = |reach| {
            let is_near = move |p: &Point| p.x.abs_diff(7).max(p.y.abs_diff(7)) <= reach;
            after(&[]).points().filter(is_near).filter(move |&point| point != centre)
        };
        let openings = within(1).flat_map(|second| {
            within(2)
                .filter(move |&third| third != second)
                .map(move |third| [centre, second, third])
        });
        let keys = openings.map(|moves| CanonicalKey::of(&after(&moves)).0);
        assert_eq!(HashSet::<_>::from_iter(keys).len(), 26);
    }
}
