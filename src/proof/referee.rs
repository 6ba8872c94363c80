//! Trying stones on a position, with the library's referee as the only judge.

use super::{points::Points, tree::Subproof};
use crate::game::{Bitboards, Colour, Direction, Point, Position, Verdict};

pub struct Referee {
    pub attacker: Colour,
    position: Position,
    stones: Bitboards,
}

impl Referee {
    pub fn new(position: &Position) -> Self {
        let stones = Bitboards::of(position, |point| point);
        Self { attacker: position.to_move(), position: position.clone(), stones }
    }

    pub fn stones(&self) -> Bitboards {
        self.stones
    }

    /// With the attacker to move.
    pub fn position(&mut self) -> &Position {
        self.position.set_to_move(self.attacker);
        &self.position
    }

    /// `None` if the point is occupied or off the board.
    pub fn judge(&mut self, point: Point, colour: Colour) -> Option<Verdict> {
        self.position.set_to_move(colour);
        self.position.judge(point).ok()
    }

    /// A win or a legal move, if the attacker's `point` and the `branch` that it starts can be one.
    pub fn judge_attack(&mut self, point: Point, branch: Subproof) -> Result<Verdict, String> {
        match self.judge(point, self.attacker) {
            Some(Verdict::Wins) if !branch.is_leaf() => {
                Err(format!("moves follow the five on {point}"))
            }
            Some(Verdict::Forbidden(foul)) => Err(format!("Black's {point} is a forbidden {foul}")),
            Some(verdict) => Ok(verdict),
            None => Err(format!("{point} is occupied or off the board")),
        }
    }

    pub fn attacking_stones(&self) -> u32 {
        Points(self.stones.rows(self.attacker)).count()
    }

    /// Looks at the position with one more stone, on a point that was judged.
    pub fn with<R>(
        &mut self,
        point: Point,
        colour: Colour,
        look: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.position.place(point, colour).expect("the point is empty");
        self.stones.toggle(point, colour);
        let result = look(self);
        self.stones.toggle(point, colour);
        self.position.remove(point).expect("the stone is there");
        result
    }

    /// The points where `colour` wins with a row through its `stone`.
    pub fn fives(&mut self, stone: Point, colour: Colour) -> Vec<Point> {
        let mut fives = Vec::new();
        for direction in Direction::ALL {
            for end in self.position.row(stone, colour, direction).1 {
                if self.position.row(end, colour, direction).0.length >= 5
                    && self.judge(end, colour) == Some(Verdict::Wins)
                {
                    fives.push(end);
                }
            }
        }
        fives
    }

    /// The defender's moves, legal or not, after which none of `fives` wins.
    pub fn blocks(&mut self, fives: &[Point]) -> Vec<Point> {
        let mut blocks = vec![fives[0]];
        // Elsewhere, only a stone on the point itself can spoil a five.
        if self.position.rule().allows_boxing_in() {
            let ends =
                Direction::ALL.map(|line| self.position.row(fives[0], self.attacker, line).1);
            let is_empty = |&&end: &&Point| self.position.require_empty(end).is_ok();
            blocks.extend(ends.as_flattened().iter().filter(is_empty));
        }
        blocks.retain(|&block| !self.with(block, !self.attacker, |it| it.wins_on_any(fives)));
        blocks
    }

    /// Whether the attacker still wins after the legal `defence`: by one of `fives`, or by the fours
    /// that follow `pass`. The defender must have had no five to make.
    pub fn beats(&mut self, defence: Point, fives: &[Point], pass: Option<Subproof>) -> bool {
        self.with(defence, !self.attacker, |it| {
            it.wins_on_any(fives) || pass.is_some_and(|pass| it.replay(pass, Some(defence)))
        })
    }

    /// Plays the attacker's move after `branch` if it is a legal four, then each legal block, and so
    /// on. The blocks are worked out afresh, and the file must have an answer to each.
    pub fn replay(&mut self, branch: Subproof, last_defence: Option<Point>) -> bool {
        let (attacker, defender) = (self.attacker, !self.attacker);
        let Some((four, attack)) = branch.next().next().and_then(|it| Some((it.point()?, it)))
        else {
            return false;
        };
        match self.judge(four, attacker) {
            Some(Verdict::Wins) => true,
            Some(Verdict::Legal) => self.with(four, attacker, |it| {
                // An earlier five of the defender would have ended the replay.
                let fives = it.fives(four, attacker);
                if fives.is_empty()
                    || last_defence.is_some_and(|stone| !it.fives(stone, defender).is_empty())
                {
                    return false;
                }
                it.blocks(&fives).into_iter().all(|block| {
                    match (it.judge(block, defender), attack.after(Some(block))) {
                        (Some(Verdict::Forbidden(_)), _) => true,
                        (Some(Verdict::Legal), Some(next)) => {
                            it.with(block, defender, |it| it.replay(next, Some(block)))
                        }
                        _ => false,
                    }
                })
            }),
            _ => false,
        }
    }

    fn wins_on_any(&mut self, points: &[Point]) -> bool {
        points.iter().any(|&point| self.judge(point, self.attacker) == Some(Verdict::Wins))
    }
}
