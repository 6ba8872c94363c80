//! The moves worth trying when the opponent threatens a static win.

use super::shape_probe::{FourThree, Probe, spoils};
use crate::engine::patterns::{Board, Cell, CellSet, Shape, Threat};

/// Every move that may meet a threat. Some of them may be forbidden.
pub struct Defences {
    pub cells: CellSet,
    /// Any other move loses within this many plies, itself included.
    pub plies_otherwise: u16,
}

/// The defences of the side to move, or `None` if nothing confines it. Neither side may have a
/// five to make.
#[inline]
pub fn defences(board: &Board) -> Option<Defences> {
    let (mut cells, plies_otherwise) = match against_open_fours(board) {
        Some(cells) => (cells, 4),
        None => (against_four_threes(board)?, 6),
    };
    cells.extend(board.fours(board.to_move()));
    Some(Defences { cells, plies_otherwise })
}

/// The same without those that are forbidden. It is empty if nothing confines the side to move.
#[inline]
pub fn legal_defences(board: &Board) -> CellSet {
    let Some(Defences { mut cells, .. }) = defences(board) else { return CellSet::default() };
    for cell in board.suspects() {
        if cells.contains(cell) && board.is_forbidden(cell) {
            cells.toggle(cell);
        }
    }
    cells
}

/// Exactly the cells that leave the opponent no open or double four.
#[inline]
fn against_open_fours(board: &Board) -> Option<CellSet> {
    let them = !board.to_move();
    let threats = board.cells(them, Threat::OpenFour);
    let first = threats.first()?;
    let mut cells = CellSet::default();
    let mut keep_if_it_stops_the_others = |reply: Cell| {
        if threats.iter().skip(1).all(|cell| spoils(board, reply, cell, them)) {
            cells.insert(reply);
        }
    };
    keep_if_it_stops_the_others(first);
    for direction in board.shapes(first, them).directions(|shape| shape >= Shape::Four) {
        let probe = Probe::new(board, first, direction, them);
        probe.spoilers().for_each(|gap| keep_if_it_stops_the_others(first.step(direction, gap)));
    }
    Some(cells)
}

/// The cells that disturb every four-three of the opponent.
#[inline]
fn against_four_threes(board: &Board) -> Option<CellSet> {
    // In Caro a stone beside the four adds a block, and with it more ways to counter than
    // `disturbances` lists.
    if board.rule().allows_boxing_in() {
        return None;
    }
    let them = !board.to_move();
    let each = board.cells(them, Threat::FourThree).iter().filter_map(|cell| {
        FourThree::at(board, cell, them).map(|four_three| disturbances(board, cell, &four_three))
    });
    each.reduce(CellSet::intersection)
}

fn disturbances(board: &Board, cell: Cell, four_three: &FourThree) -> CellSet {
    let us = board.to_move();

    // Stop the three: every legal way to its open four must go.
    let stops = four_three
        .open_fours()
        .map(|(completion, line)| line.breakers(Shape::OpenFour).chain([completion]).collect());
    let mut cells = stops.reduce(CellSet::intersection).unwrap_or_default();
    cells.insert(cell);

    // Stop the four, or prepare so that its forced block is a four of our own.
    for block in four_three.four.breakers(Shape::Four) {
        cells.insert(block);
        for direction in board.shapes(block, us).directions(|shape| shape >= Shape::BlockedThree) {
            let preparations = Probe::new(board, block, direction, us).follow_ups(Shape::Four);
            cells.extend(preparations.map(|(cell, _)| cell));
        }
    }
    cells
}
