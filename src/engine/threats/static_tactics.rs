//! What can be told about a position without playing a move.

use super::{
    Win,
    shape_probe::{FourThree, Probe, spoils},
};
use crate::{
    engine::patterns::{Board, Cell, Shape, Threat},
    game::Colour,
};

/// How the side to move stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticTactics {
    Win(Win),
    /// The opponent makes five next, whatever is played.
    Lost,
    /// The opponent has a four, and only these legal moves stop it.
    Block(Blocks),
    Open,
}

/// The point of the five, or in Caro also the point that boxes it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks(Cell, Option<Cell>);

impl Blocks {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        std::iter::once(self.0).chain(self.1)
    }
}

/// The static wins and forced replies, in order of urgency.
#[inline]
pub fn static_tactics(board: &Board) -> StaticTactics {
    match urgent(board) {
        StaticTactics::Open => fork(board)
            .map_or(StaticTactics::Open, |first| StaticTactics::Win(Win { first, plies: 5 })),
        settled => settled,
    }
}

/// The part of the static tactics that fives and fours decide.
#[inline]
pub(super) fn urgent(board: &Board) -> StaticTactics {
    let us = board.to_move();
    let win = |first, plies| StaticTactics::Win(Win { first, plies });
    if let Some(five) = board.cells(us, Threat::Five).first() {
        return win(five, 1);
    }
    if let Some(five) = board.cells(!us, Threat::Five).first() {
        return blocks(board, five).map_or(StaticTactics::Lost, StaticTactics::Block);
    }
    let four = board.cells(us, Threat::OpenFour).first().or_else(|| suspect_win(board));
    four.map_or(StaticTactics::Open, |four| win(four, 3))
}

/// A four-three or a double three that cannot be met.
#[inline]
fn fork(board: &Board) -> Option<Cell> {
    let us = board.to_move();
    let mut four_threes = board.cells(us, Threat::FourThree).iter();
    four_threes.find(|&cell| FourThree::at(board, cell, us).is_some()).or_else(|| {
        board.cells(us, Threat::DoubleThree).first().filter(|_| !may_make_four(board, !us))
    })
}

/// Some legal move for a side that has no defence, on the opponent's strongest point if it may.
pub fn last_stand(board: &Board) -> Option<Cell> {
    let (them, near) = (!board.to_move(), board.near_cells());
    let threats = board.cells(them, Threat::Five).iter().chain(board.fours(them));
    threats.chain(&near).chain(board.empty_cells()).find(|&cell| !board.is_forbidden(cell))
}

/// The legal moves that stop every five of the opponent, of which `five` is the first.
fn blocks(board: &Board, five: Cell) -> Option<Blocks> {
    let them = !board.to_move();
    let fives = board.cells(them, Threat::Five);
    if !board.rule().allows_boxing_in() {
        let stops_all = fives.iter().nth(1).is_none() && !board.is_forbidden(five);
        return stops_all.then_some(Blocks(five, None));
    }
    let direction = board.shapes(five, them).directions(|shape| shape == Shape::Five).next()?;
    let mut replies = std::iter::once(five)
        .chain(Probe::new(board, five, direction, them).breakers(Shape::Five))
        .filter(|&reply| fives.iter().all(|cell| spoils(board, reply, cell, them)));
    Some(Blocks(replies.next()?, replies.next()))
}

/// A win in three plies that hinges on one of Renju's suspect points.
#[inline]
fn suspect_win(board: &Board) -> Option<Cell> {
    match board.to_move() {
        _ if board.suspects().is_empty() => None,
        Colour::Black => false_double_three(board),
        Colour::White => trap(board),
    }
}

/// An open four of Black's that only seems to be forbidden.
fn false_double_three(board: &Board) -> Option<Cell> {
    board.suspects().iter().find(|&cell| {
        board.shapes(cell, Colour::Black).count_at_least(Shape::OpenFour) > 0
            && !board.is_forbidden(cell)
    })
}

/// A four of White's whose block is forbidden.
fn trap(board: &Board) -> Option<Cell> {
    // Either of the two stones that a five lacks makes a four, so start from the block.
    board.suspects().iter().find_map(|block| {
        let shapes = board.shapes(block, Colour::White);
        shapes.directions(|shape| shape == Shape::Four).find_map(|direction| {
            let mut fours =
                Probe::new(board, block, direction, Colour::White).follow_ups(Shape::Five);
            fours.next().map(|(four, _)| four).filter(|&four| board.is_forbidden_after(four, block))
        })
    })
}

/// Counts Black's certain fouls too: White's next stone may leave a legal four of one.
pub fn may_make_four(board: &Board, colour: Colour) -> bool {
    let is_foul = |cell| board.combination(cell, colour).threat() == Threat::None;
    board.fours(colour).next().is_some()
        || (board.rule().restricts(colour) && board.suspects().iter().any(is_foul))
}
