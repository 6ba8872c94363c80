//! The GNN's graph as words: the numbers of its vertices and of its edges, and then room for each.
//!
//! A vertex has its cell's place, its four shapes as bytes, and 1 for a defence plus 2 for a suspect.
//! An edge has its start, above that its end, and above that its span. Then come its two effects as bytes.

use shisan::{
    Point,
    internals::gnn::graph::{Edge, Graph, MAX_EDGES, MAX_VERTICES, Vertex},
};

pub const VERTICES_AT: usize = 2;
pub const VERTEX_WORDS: usize = 4;
pub const EDGES_AT: usize = VERTICES_AT + VERTEX_WORDS * MAX_VERTICES;
pub const GRAPH_WORDS: usize = EDGES_AT + 2 * MAX_EDGES;
pub const VERTEX_BITS: u32 = MAX_VERTICES.next_power_of_two().ilog2();

pub fn words(graph: &Graph, place: impl Fn(Point) -> usize) -> [i16; GRAPH_WORDS] {
    let mut words = [0; GRAPH_WORDS];
    (words[0], words[1]) = (graph.vertices.len() as i16, graph.edges().len() as i16);
    for (words, vertex) in words[VERTICES_AT..].as_chunks_mut().0.iter_mut().zip(&graph.vertices) {
        let Vertex { cell, shapes: [a, b, c, d], is_defence, is_suspect } = *vertex;
        let flags = i16::from(is_defence) + 2 * i16::from(is_suspect);
        *words = [
            place(cell.point()) as i16,
            i16::from_le_bytes([a, b]),
            i16::from_le_bytes([c, d]),
            flags,
        ];
    }
    for (words, edge) in words[EDGES_AT..].as_chunks_mut().0.iter_mut().zip(graph.edges()) {
        let Edge { from, to, span, effects } = *edge;
        let ends =
            (i16::from(span) << VERTEX_BITS | i16::from(to)) << VERTEX_BITS | i16::from(from);
        *words = [ends, i16::from_le_bytes(effects)];
    }
    words
}
