//! The moves that may break a win by fours that the opponent has in hand.

use std::slice;

use super::{StaticTactics, shape_probe::Probe, static_tactics::urgent};
use crate::{
    engine::patterns::{Board, Cell, CellSet, Shape, Threat},
    game::Direction,
};

/// The side to move would win by `plan`, from [`Fours`](super::Fours). Had the other side moved
/// first, anywhere outside this set, the same plan would still win.
pub fn zone(board: &mut Board, plan: &[Cell]) -> CellSet {
    let mut cells = CellSet::from_iter(board.fours(!board.to_move()));
    walk(board, &mut plan.iter(), &mut cells);
    cells
}

fn walk(board: &mut Board, plan: &mut slice::Iter<Cell>, cells: &mut CellSet) {
    let attacker = board.to_move();
    let &four = plan.next().expect("the plan goes on until the defender is lost");
    cells.insert(four);
    if board.combination(four, attacker).threat() == Threat::Five {
        // The last block left this five open, and it is in the zone as one of that four's.
        return;
    }
    if board.combination(four, attacker).is_suspect() {
        cells.extend(&board.foul_changers(four, !attacker));
    }
    board.play(four);
    for five in board.cells(attacker, Threat::Five) {
        cells.insert(five);
        if board.rule().allows_boxing_in() {
            let rows = board.shapes(five, attacker).directions(|shape| shape == Shape::Five);
            rows.for_each(|direction| cells.extend(gaps(board, five, direction)));
        } else if board.is_forbidden(five) {
            cells.extend(&board.foul_changers(five, !attacker));
        }
    }
    if let StaticTactics::Block(blocks) = urgent(board) {
        for block in blocks.iter() {
            add_counters(board, block, cells);
            board.play(block);
            walk(board, plan, cells);
            board.undo();
        }
    }
    board.undo();
}

/// The stones with which the forced `block` would make a four, or another four than it does.
fn add_counters(board: &Board, block: Cell, cells: &mut CellSet) {
    let defender = board.to_move();
    let shapes = board.shapes(block, defender);
    for direction in shapes.directions(|shape| shape >= Shape::BlockedThree) {
        if shapes.along(direction) >= Shape::Four {
            cells.extend(gaps(board, block, direction));
        } else {
            let preparations =
                Probe::new(board, block, direction, defender).follow_ups(Shape::Four);
            cells.extend(preparations.map(|(cell, _)| cell));
        }
    }
}

fn gaps(board: &Board, centre: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
    board.window(centre, direction).gaps().map(move |gap| centre.step(direction, gap))
}
