//! Random openings of the kinds that tournaments use.

use fastrand::Rng;
use shisan::{Point, Position, Rule, Verdict};

/// The first moves of a game. Nothing says that they are level.
pub fn draw(rule: Rule, size: u8, rng: &mut Rng) -> Vec<Point> {
    let position = Position::new(rule, size.into()).expect("the leagues' sizes are valid");
    let mut opening = Opening { position, size, moves: Vec::new(), rng };
    match opening.rng.u8(..100) {
        ..45 if rule == Rule::Renju => opening.renju(),
        ..55 => opening.by_an_edge(),
        55..80 => opening.cluster(),
        80..96 => opening.scattered(),
        _ => opening.lone_stone(),
    }
    opening.moves
}

struct Opening<'a> {
    position: Position,
    size: u8,
    moves: Vec<Point>,
    rng: &'a mut Rng,
}

impl Opening<'_> {
    /// One of the 26 openings, now and then with a wider third move, and free fourth and fifth ones.
    fn renju(&mut self) {
        let centre = [self.size / 2; 2];
        let third = if self.rng.u8(..4) == 0 { 3 } else { 2 };
        for radius in [0, 1, third, 3, 4].into_iter().take(self.rng.usize(4..=7)) {
            self.play_near(centre, radius);
        }
    }

    /// The edge takes away the first player's advantage, so most level openings of Gomoku are here.
    fn by_an_edge(&mut self) {
        let along = if self.rng.bool() { self.rng.u8(1..6) } else { self.rng.u8(..self.size) };
        let (middle, radius) = ([self.rng.u8(1..5), along], self.rng.u8(2..=3));
        for _ in 0..self.rng.u8(3..=7) {
            self.play_near(middle, radius);
        }
    }

    fn cluster(&mut self) {
        let middle = [(); 2].map(|()| self.rng.u8(2..self.size - 2));
        let radius = self.rng.u8(2..=4);
        for _ in 0..self.rng.u8(2..=10) {
            self.play_near(middle, radius);
        }
    }

    fn scattered(&mut self) {
        for _ in 0..self.rng.u8(2..=10) {
            self.play_near([self.size / 2; 2], self.size);
        }
    }

    fn lone_stone(&mut self) {
        self.play_near([self.size / 2; 2], self.size);
    }

    /// Gives up after a few tries, since a small board may have no room there.
    fn play_near(&mut self, middle: [u8; 2], radius: u8) {
        for _ in 0..10 {
            let range = |at: u8| at.saturating_sub(radius)..self.size.min(at + radius + 1);
            let [x, y] = middle.map(range).map(|range| self.rng.u8(range));
            let point = Point::new(x, y);
            if self.position.judge(point) == Ok(Verdict::Legal) && self.position.play(point).is_ok()
            {
                return self.moves.push(point);
            }
        }
    }
}
