//! A position as a graph. Its vertices are the cells that matter most, and an edge says what a stone on
//! one would do to a line through another.

use crate::{
    game::{Colour, Direction},
    nnue::{HotCells, features::LINES, forcing_cells, locate},
    patterns::{Board, Cell, CellSet},
};

/// The few positions with more vertices or edges are left to the NNUE.
pub const MAX_VERTICES: usize = 56;
pub const MAX_EDGES: usize = 640;
/// The other cells of a five lie within this many steps.
const REACH: usize = 4;
/// An edge has one for each length, straight or diagonal.
pub const SPANS: usize = 2 * REACH;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub cell: Cell,
    /// By direction: 16 times the mover's shape plus the opponent's.
    pub shapes: [u8; 4],
    pub is_defence: bool,
    /// Renju may forbid it to Black.
    pub is_suspect: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u8,
    pub to: u8,
    pub span: u8,
    /// For the mover and for the opponent: 16 times its shape at `to` along the edge, plus what that
    /// becomes once it has a stone on `from`. A stone that changes neither has no edge.
    pub effects: [u8; 2],
}

pub struct Graph {
    pub vertices: Vec<Vertex>,
    /// The first `edge_count` count. Writing past them spares a branch.
    edges: [Edge; MAX_EDGES + 2],
    edge_count: usize,
    /// The vertices' numbers. Those of other cells are stale.
    numbers: [u8; Cell::COUNT],
    hot: HotCells,
}

impl Graph {
    pub const EMPTY: Self = Self {
        vertices: Vec::new(),
        edges: [Edge { from: 0, to: 0, span: 0, effects: [0; 2] }; _],
        edge_count: 0,
        numbers: [0; _],
        hot: HotCells::EMPTY,
    };

    pub fn edges(&self) -> &[Edge] {
        &self.edges[..self.edge_count]
    }

    /// Leaves it empty if it would be too large.
    #[inline(always)]
    pub fn build(&mut self, board: &Board, defences: &CellSet) {
        if self.try_build(board, defences).is_none() {
            self.vertices.clear();
            self.edge_count = 0;
        }
    }

    #[inline(always)]
    fn try_build(&mut self, board: &Board, defences: &CellSet) -> Option<()> {
        let mut cells = forcing_cells(board, defences);
        self.hot.select(board).iter().for_each(|&cell| cells.insert(cell));
        // By line: the places of its vertices.
        let mut places = [0_u32; LINES];
        self.vertices.clear();
        while let Some(cell) = cells.pop() {
            self.numbers[cell] = self.vertices.len() as u8;
            let own_first =
                |both: u8| both.rotate_left(4 * u32::from(board.to_move() == Colour::Black));
            self.vertices.push(Vertex {
                cell,
                shapes: board.shapes_of_both(cell).map(own_first),
                is_defence: defences.contains(cell),
                is_suspect: board.suspects().contains(cell),
            });
            for direction in Direction::ALL {
                let (line, place) = locate(cell, direction);
                places[line] |= 1 << place;
            }
        }
        (self.vertices.len() <= MAX_VERTICES).then_some(())?;

        self.edge_count = 0;
        for direction in Direction::ALL {
            for number in 0..self.vertices.len() {
                let cell = self.vertices[number].cell;
                let (line, place) = locate(cell, direction);
                let mut ahead = places[line] >> (place + 1) & ((1 << REACH) - 1);
                while ahead != 0 {
                    let steps = ahead.trailing_zeros() as i32 + 1;
                    ahead &= ahead - 1;
                    let other = self.numbers[cell.step(direction, steps)];
                    self.link(board, [other, number as u8], direction, steps);
                    self.link(board, [number as u8, other], direction, -steps);
                    (self.edge_count <= MAX_EDGES).then_some(())?;
                }
            }
        }
        Some(())
    }

    /// `from` lies `steps` from `to`.
    #[inline(always)]
    fn link(&mut self, board: &Board, [from, to]: [u8; 2], direction: Direction, steps: i32) {
        let (Vertex { cell, shapes, .. }, us) = (self.vertices[usize::from(to)], board.to_move());
        let (window, before) = (board.window(cell, direction), shapes[direction as usize]);
        let own = board.shape_in(window.with(steps, us), us) as u8;
        let other = board.shape_in(window.with(steps, !us), !us) as u8;
        let span = (direction as usize / 2 * REACH) as u8 + steps.unsigned_abs() as u8 - 1;
        let effects = [before & 0xF0 | own, before << 4 | other];
        self.edges[self.edge_count] = Edge { from, to, span, effects };
        self.edge_count += usize::from(own << 4 | other != before);
    }
}
