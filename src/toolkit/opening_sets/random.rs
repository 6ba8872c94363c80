//! Random openings.

use fastrand::Rng;

use crate::game::{Point, Position, Verdict};

/// Up to nine legal moves around a random spot, which is often near an edge as in Gomocup.
pub fn scatter(empty: &Position, size: u8, rng: &mut Rng) -> Vec<Point> {
    let radius = rng.u8(2..=4);
    let middle = [(); 2].map(|()| rng.u8(2..size - 2));
    let mut position = empty.clone();
    let mut moves = Vec::new();
    for _ in 0..rng.u8(2..=9) {
        let [x, y] = middle.map(|at| rng.u8(at.saturating_sub(radius)..size.min(at + radius + 1)));
        let point = Point::new(x, y);
        if position.judge(point) == Ok(Verdict::Legal) && position.play(point).is_ok() {
            moves.push(point);
        }
    }
    moves
}
