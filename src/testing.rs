//! Positions for tests, and slow answers that rest on the referee alone.

use fastrand::Rng;

use crate::{
    engine::{
        api::{Engine, custom_engine},
        nnue::{Weights, features},
        search::Tuning,
    },
    game::{Colour, Direction, Point, Position, Rule, Stone, Verdict},
};

/// Short broken rows of one colour, so that threats and fouls abound. Nobody has five, the counts
/// may be unequal, and either side may be to move.
pub fn random_position(rng: &mut Rng, rule: Rule, size: u8, stones: usize) -> Position {
    let mut position = Position::new(rule, size.into()).unwrap();
    for _ in 0..20 * stones {
        let start = Point::new(rng.u8(..size), rng.u8(..size));
        let direction = rng.choice(Direction::ALL).unwrap();
        position.set_to_move(rng.choice(Colour::BOTH).unwrap());
        for _ in 0..rng.u8(1..=3) {
            let point = start.step(direction, rng.i8(0..4));
            if position.occupied().len() < stones
                && position.judge(point).is_ok_and(|v| v != Verdict::Wins)
            {
                let stone =
                    if rng.u8(..40) == 0 { Stone::Dead } else { Stone::Live(position.to_move()) };
                position.put(point, stone).unwrap();
            }
        }
    }
    position
}

/// The position with `colour` to move.
pub fn with_mover(position: &Position, colour: Colour) -> Position {
    let mut position = position.clone();
    position.set_to_move(colour);
    position
}

pub fn after(position: &Position, point: Point) -> Position {
    let mut position = position.clone();
    position.play(point).unwrap();
    position
}

pub fn legal_moves(position: &Position) -> impl Iterator<Item = Point> {
    position
        .empty_points()
        .filter(|&point| !matches!(position.judge(point), Ok(Verdict::Forbidden(_))))
}

pub fn can_make_five(position: &Position) -> bool {
    position.empty_points().any(|point| position.judge(point) == Ok(Verdict::Wins))
}

/// Whether `point` is legal and leaves the opponent no way out, given that `wins` tells the
/// positions that we go on to win.
pub fn forces_win(
    position: &Position,
    point: Point,
    mut wins: impl FnMut(&Position) -> bool,
) -> bool {
    match position.judge(point).unwrap() {
        Verdict::Wins => true,
        Verdict::Forbidden(_) => false,
        Verdict::Legal => {
            let next = after(position, point);
            next.empty_points().next().is_some()
                && !can_make_five(&next)
                && legal_moves(&next).all(|reply| wins(&after(&next, reply)))
        }
    }
}

/// Exhaustive: whether the side to move wins within `plies`.
pub fn wins_within(position: &Position, plies: u32) -> bool {
    can_make_five(position)
        || plies >= 3
            && position
                .empty_points()
                .any(|point| forces_win(position, point, |next| wins_within(next, plies - 2)))
}

/// Exhaustive: whether the side to move wins by fours alone.
pub fn wins_by_fours(position: &Position) -> bool {
    let us = position.to_move();
    let is_four = |&point: &Point| can_make_five(&with_mover(&after(position, point), us));
    can_make_five(position)
        || legal_moves(position)
            .filter(is_four)
            .any(|four| forces_win(position, four, wins_by_fours))
}

/// An engine whose network gives the mover `value` in every position, and rates all moves alike. A
/// test that uses it does not depend on the built-in weights.
pub fn constant_engine(value: i32, tuning: Tuning) -> Engine {
    let rows = (0..features::ROWS).map(|row| {
        let first = match row % features::MODEL_ROWS {
            features::SECOND_BIAS => features::ONE,
            features::OUTPUT => value * features::ONE / features::SCORE_PER_LOGIT,
            _ => 0,
        };
        std::array::from_fn(|at| if at == 0 { first as i16 } else { 0 })
    });
    custom_engine(Weights::from_rows(rows).unwrap().into(), tuning)
}
