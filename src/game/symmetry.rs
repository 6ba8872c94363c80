//! The eight symmetries of a square board, and one key for all the positions that they make equal.

use super::{Bitboards, Colour, Point, Position, Rule};

/// A turn or a mirroring of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const UPSIDE_DOWN: Self = Self(2);
    pub const TRANSPOSED: Self = Self(4);

    /// This one, and after it `next`.
    pub fn then(self, next: Self) -> Self {
        // No two of them take this point to the same place.
        let (point, size) = (Point::new(0, 1), 5);
        let end = next.apply(self.apply(point, size), size);
        Self::ALL.into_iter().find(|it| it.apply(point, size) == end).expect("they are a group")
    }
}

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

    pub fn inverse(self) -> Self {
        // Only the quarter turns do not undo themselves.
        Self(if matches!(self.0, 5 | 6) { self.0 ^ 3 } else { self.0 })
    }

    /// Those that leave `position` as it is, the identity first. A rectangle gets only that one.
    pub fn of(position: &Position) -> Vec<Self> {
        let keeps = |symmetry: &Self| {
            let image = |point| position.stone_at(symmetry.apply(point, position.size()));
            position.occupied().iter().all(|&point| image(point) == position.stone_at(point))
        };
        Self::on_board_of(position).filter(keeps).collect()
    }

    /// The one that gives all images of a game the same moves. It changes from move to move only
    /// while the game is itself symmetrical.
    pub fn normalising(position: &Position) -> Self {
        let moves = |symmetry: &Self| {
            Vec::from_iter(position.occupied().iter().map(|&p| symmetry.apply(p, position.size())))
        };
        Self::on_board_of(position).min_by_key(moves).expect("the identity")
    }

    pub fn image(self, position: &Position) -> Position {
        if self == Self::ALL[0] {
            return position.clone();
        }
        let mut image = position.cleared();
        image.set_to_move(position.to_move());
        for &point in position.occupied() {
            let stone = position.stone_at(point).expect("it is occupied");
            image.put(self.apply(point, position.size()), stone).expect("the board is square");
        }
        image
    }

    pub(crate) fn on_board_of(position: &Position) -> impl Iterator<Item = Self> {
        let (width, height) = position.dimensions();
        Self::ALL.into_iter().take(if width == height { Self::ALL.len() } else { 1 })
    }
}

/// Equal for two offers if a turn or a mirroring, with any shift, keeps the stones and takes one to
/// the other. Some referees ignore the edges like this, and offers that differ for them differ for all.
pub fn offer_shape(position: &Position, offer: Point) -> Vec<(u8, u8, Option<u8>)> {
    let size = position.dimensions().0.max(position.dimensions().1);
    let image = |symmetry: Symmetry| {
        let points =
            || position.occupied().iter().chain([&offer]).map(|&p| (p, symmetry.apply(p, size)));
        let corner = |at: fn(Point) -> u8| points().map(|(_, to)| at(to)).min().unwrap_or(0);
        let (left, top) = (corner(|point| point.x), corner(|point| point.y));
        let colour = |point| position.colour_at(point).map(|colour| colour as u8);
        let mut stones =
            Vec::from_iter(points().map(|(from, to)| (to.x - left, to.y - top, colour(from))));
        stones.sort();
        stones
    };
    Symmetry::ALL.into_iter().map(image).min().unwrap_or_default()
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
    /// Books are stored in that form, so it must never change.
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
    fn the_inverse_undoes_each_and_only_some_keep_a_position() {
        let point = Point::new(1, 4);
        assert!(
            Symmetry::ALL.iter().all(|it| it.inverse().apply(it.apply(point, 15), 15) == point)
        );
        let count = |moves| Symmetry::of(&after(&parse_points(moves).unwrap())).len();
        assert_eq!(["h8", "h8g9", "h8g8h9", "g8i8"].map(count), [8, 2, 1, 2]);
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
