//! The prover's memory: the positions that it has expanded, each with its moves.
//!
//! Threads share it without locks. Nodes refer to each other only by their keys, so any of them can
//! be moved or forgotten: the edge that led there keeps what was found.

use std::sync::atomic::{
    AtomicU32, AtomicU64, AtomicUsize,
    Ordering::{AcqRel, Acquire, Relaxed},
};

use super::edge::Edge;

/// A node is its key, a header, the work done below it, and its edges.
const EDGES: usize = 3;
/// Even if all nodes have one edge, this leaves half of the index empty.
const WORDS_PER_SLOT: usize = 2;
const BYTES_PER_WORD: usize = size_of::<u64>() + size_of::<u32>() / WORDS_PER_SLOT;
/// Memory is taken as it is needed, since the first touch of a page is slow.
const FIRST_WORDS: usize = 1 << 12;

pub struct ProofGraph {
    words: Vec<AtomicU64>,
    used: AtomicUsize,
    /// Open addressing: where each node starts, plus one.
    index: Vec<AtomicU32>,
    max_words: usize,
}

#[derive(Clone, Copy)]
pub struct Vertex<'a>(&'a [AtomicU64]);

impl ProofGraph {
    /// A graph that takes at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        let max_words = (bytes / BYTES_PER_WORD).clamp(FIRST_WORDS, u32::MAX as usize / 2);
        let mut graph =
            Self { words: Vec::new(), used: AtomicUsize::new(0), index: Vec::new(), max_words };
        graph.resize(FIRST_WORDS);
        graph
    }

    pub fn clear(&mut self) {
        *self.used.get_mut() = 0;
        self.resize(FIRST_WORDS);
    }

    pub fn get(&self, key: u64) -> Option<Vertex<'_>> {
        let nodes = self.slots(key).map_while(|slot| self.node_in(slot.load(Acquire)));
        nodes.into_iter().find(|node| node.key() == key)
    }

    /// The new node, or the one that another thread has just added. `None` if there is no room.
    /// Moves without an edge lose within `min_plies`.
    pub fn insert(&self, key: u64, min_plies: u16, edges: &[Edge]) -> Option<Vertex<'_>> {
        // A node without edges takes the room of one, or the index could fill up.
        let length = EDGES + edges.len().max(1);
        let claim = |used| (used + length <= self.words.len()).then_some(used + length);
        let start = self.used.fetch_update(Relaxed, Relaxed, claim).ok()?;
        let head = [key, u64::from(min_plies) << 16 | edges.len() as u64, 0];
        let contents = head.into_iter().chain(edges.iter().map(|edge| edge.pack()));
        self.words[start..]
            .iter()
            .zip(contents)
            .for_each(|(word, value)| word.store(value, Relaxed));
        self.enter(key, start)
    }

    /// Grows, or at the limit forgets the nodes that cost the least work, until half is free.
    pub fn make_room(&mut self) {
        let (length, used) = (self.words.len(), *self.used.get_mut());
        if length - used > FIRST_WORDS / 2 {
            // Another thread was first.
            return;
        }
        let wanted = self.max_words.min(2 * length);
        if wanted > length && self.words.try_reserve_exact(wanted - length).is_ok() {
            return self.resize(wanted);
        }
        let class = |node: Vertex| node.work().checked_ilog2().map_or(0, |log| log as usize + 1);
        let mut words_by_class = [0; 65];
        self.nodes().for_each(|(_, node)| words_by_class[class(node)] += node.length());
        let kept = |least: usize| words_by_class[least..].iter().sum::<usize>();
        let least = (0..65).find(|&least| kept(least) <= length / 2).unwrap_or(65);

        let (mut from, mut to) = (0, 0);
        while from < used {
            let node = Vertex(&self.words[from..]);
            let (length, keep) = (node.length(), class(node) >= least);
            if keep {
                (0..length).for_each(|at| self.words.swap(to + at, from + at));
                to += length;
            }
            from += length;
        }
        *self.used.get_mut() = to;
        self.resize(length);
    }

    fn resize(&mut self, words: usize) {
        self.words.resize_with(words, AtomicU64::default);
        self.index = Vec::new();
        self.index.resize_with(words / WORDS_PER_SLOT, AtomicU32::default);
        self.nodes().for_each(|(start, node)| _ = self.enter(node.key(), start));
    }

    fn enter(&self, key: u64, start: usize) -> Option<Vertex<'_>> {
        let value = start as u32 + 1;
        self.slots(key).find_map(|slot| match slot.compare_exchange(0, value, AcqRel, Acquire) {
            Ok(_) => self.node_in(value),
            Err(other) => self.node_in(other).filter(|node| node.key() == key),
        })
    }

    fn slots(&self, key: u64) -> impl Iterator<Item = &AtomicU32> {
        let home = ((key >> 32) * self.index.len() as u64) >> 32;
        let (before, after) = self.index.split_at(home as usize);
        after.iter().chain(before)
    }

    fn node_in(&self, slot: u32) -> Option<Vertex<'_>> {
        Some(Vertex(&self.words[slot.checked_sub(1)? as usize..]))
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, Vertex<'_>)> {
        let at = |start| {
            (start < self.used.load(Relaxed)).then(|| (start, Vertex(&self.words[start..])))
        };
        std::iter::successors(at(0), move |&(start, node)| at(start + node.length()))
    }
}

impl<'a> Vertex<'a> {
    pub fn min_plies(self) -> u16 {
        (self.0[1].load(Relaxed) >> 16) as u16
    }

    #[inline]
    pub fn edges(self) -> impl Iterator<Item = Edge> + 'a {
        self.0[EDGES..][..self.edge_count()].iter().map(|word| Edge::unpack(word.load(Relaxed)))
    }

    /// Changes an edge, and gives it as it was.
    #[inline]
    pub fn update(self, index: usize, change: impl Fn(Edge) -> Edge) -> Edge {
        let changed = |word| change(Edge::unpack(word)).pack();
        Edge::unpack(self.0[EDGES + index].update(Relaxed, Relaxed, changed))
    }

    /// Two threads may lose a count between them, which only blurs the choice of what to forget.
    #[inline]
    pub fn add_work(self, nodes: u64) {
        self.0[2].store(self.work() + nodes, Relaxed);
    }

    fn work(self) -> u64 {
        self.0[2].load(Relaxed)
    }

    fn key(self) -> u64 {
        self.0[0].load(Relaxed)
    }

    fn edge_count(self) -> usize {
        (self.0[1].load(Relaxed) as u16).into()
    }

    fn length(self) -> usize {
        EDGES + self.edge_count().max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{
        patterns::{Cell, scramble},
        prover::Status,
    };

    #[test]
    fn stays_within_its_bytes_and_keeps_what_cost_the_most() {
        let mut graph = ProofGraph::new(300_000);
        let edges = |number: u64| {
            let status =
                [Status::Proved(number as u16), Status::Disproved, Status::Open([1.5, 96.0])];
            let edge = |status| Edge {
                cell: Cell::from_index(1023),
                status,
                discount: 255,
                tries: 15,
                visitors: 15,
            };
            status.map(edge)[..number as usize % 4].to_vec()
        };
        for number in 0..50_000 {
            while graph.insert(scramble(number), 7, &edges(number)).is_none() {
                graph.make_room();
            }
            graph.get(scramble(number)).unwrap().add_work(if number % 101 == 0 { 1000 } else { 1 });
            assert!(graph.words.capacity() * 8 + graph.index.capacity() * 4 <= 300_000);
        }
        for number in (0..50_000).step_by(101) {
            let node = graph.get(scramble(number)).unwrap();
            assert_eq!((node.min_plies(), Vec::from_iter(node.edges())), (7, edges(number)));
        }
        assert!(graph.get(scramble(1)).is_none());
    }
}
