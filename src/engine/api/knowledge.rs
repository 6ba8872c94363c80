//! Telling the engine what is already known of a position. It reads no book itself.

use super::{Assessment, Engine, announcement::key, limits::MAX_DEPTH};
use crate::{
    engine::{
        patterns::{Cell, zobrist},
        search::{RootOptions, Score, Worth},
    },
    game::{Point, Position, Symmetry},
};

/// No estimate is so deep that a search without limits has nothing to add.
const DEEPEST: u32 = MAX_DEPTH - 1;

/// A result of earlier work. A win or a loss is taken as proved, so it must never be a mere claim.
#[derive(Clone, Debug)]
pub struct Fact {
    pub subject: Subject,
    /// For the side to move in the subject's position.
    pub assessment: Assessment,
    pub depth: u32,
    /// From there, the best move first. It is on empty points, and may be empty.
    pub line: Vec<Point>,
}

/// What a fact is about, seen from the position that is to be searched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The first move of its line.
    Move,
    /// The best of the moves that have no fact of their own.
    OtherMoves,
    /// The position after these moves.
    PositionAfter(Vec<Point>),
}

pub(super) struct Knowledge {
    position: Position,
    facts: Vec<Fact>,
}

impl Engine {
    /// Does `work`, in which every search of `position`, however it is turned, builds on `facts`.
    #[doc(hidden)]
    pub fn knowing<T>(
        &mut self,
        position: &Position,
        facts: Vec<Fact>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.knowledge =
            (!facts.is_empty()).then(|| Knowledge { position: position.clone(), facts });
        let result = work(self);
        self.knowledge = None;
        result
    }

    pub(super) fn tell_root(&self, position: &Position, options: &mut RootOptions) {
        let (mut moves, mut others) = (Vec::new(), None);
        for (fact, turned) in self.facts_about(position) {
            let line = turned(&fact.line);
            match fact.subject {
                Subject::Move if line.first().is_some_and(|it| position.is_legal(it.point())) => {
                    moves.push((line, fact.worth(position)));
                }
                Subject::OtherMoves => others = Some(fact.worth(position)),
                _ => {}
            }
        }
        // Where the clock is too short to prove a book's win again, its line is the best guide. It
        // is no proof, since a search's line may stray from the win that it has found.
        let expected = self
            .announcements
            .expected_in(position)
            .filter(|line| options.job.is_playing() && position.is_legal(line[0].point()));
        let all_but_won = Worth { score: Score::estimate(i32::MAX), depth: DEEPEST };
        moves.extend(expected.map(|line| (line.to_vec(), all_but_won)));
        options.know(moves, others);
    }

    /// The positions below the root reach the search through the table.
    pub(super) fn seed_table(&self, position: &Position) {
        let root = key(position);
        for (fact, turned) in self.facts_about(position) {
            let Subject::PositionAfter(moves) = &fact.subject else { continue };
            let (mut key, mut mover) = (root, position.to_move());
            for cell in turned(moves) {
                (key, mover) = (key ^ zobrist::stone(cell, mover) ^ zobrist::WHITE_TO_MOVE, !mover);
            }
            self.tables.seed(key, fact.worth(position), turned(&fact.line).first().copied());
        }
    }

    /// Each fact with what takes its points to `position`. A symmetrical one gets all their images.
    fn facts_about(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = (&Fact, impl Fn(&[Point]) -> Vec<Cell>)> {
        self.knowledge.iter().flat_map(|Knowledge { position: known, facts }| {
            let (wanted, size) = (key(position), position.size());
            let fits = move |it: &Symmetry| key(&it.image(known)) == wanted;
            Symmetry::on_board_of(known).filter(fits).flat_map(move |symmetry| {
                let turned = move |points: &[Point]| {
                    Vec::from_iter(points.iter().map(|&it| Cell::from(symmetry.apply(it, size))))
                };
                facts.iter().map(move |fact| (fact, turned))
            })
        })
    }
}

impl Fact {
    /// Within the range of the search's own numbers, whatever a file has held.
    fn worth(&self, position: &Position) -> Worth {
        let (width, height) = position.dimensions();
        let within =
            |plies: u32| (plies as usize).clamp(1, usize::from(width) * usize::from(height));
        let score = match self.assessment {
            Assessment::Estimate(score) => Score::estimate(score),
            Assessment::Win(plies) => Score::win_in(within(plies)),
            Assessment::Loss(plies) => Score::loss_in(within(plies)),
        };
        Worth { score, depth: self.depth.clamp(1, DEEPEST) }
    }
}
