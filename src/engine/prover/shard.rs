//! One part of the prover's graph: nodes laid end to end, and an index that finds them by key.

use std::sync::atomic::{
    AtomicU32, AtomicU64, AtomicUsize,
    Ordering::{AcqRel, Acquire, Relaxed},
};

use super::edge::Edge;

/// A node is its key, a header, the work done below it, and its edges.
const EDGES: usize = 3;
/// Even if all nodes have one edge, this leaves half of the index empty.
pub const WORDS_PER_SLOT: usize = 2;

#[derive(Clone, Copy)]
pub struct Shard<'a> {
    pub words: &'a [AtomicU64],
    pub used: &'a AtomicUsize,
    /// Open addressing: where each node starts, plus one.
    pub index: &'a [AtomicU32],
}

#[derive(Clone, Copy)]
pub struct Vertex<'a>(&'a [AtomicU64]);

impl<'a> Shard<'a> {
    pub fn get(self, key: u64) -> Option<Vertex<'a>> {
        let nodes = self.slots(key).map_while(|slot| self.node_in(slot.load(Acquire)));
        nodes.into_iter().find(|node| node.key() == key)
    }

    pub fn insert(self, key: u64, min_plies: u16, edges: &[Edge]) -> Option<Vertex<'a>> {
        let head = [key, u64::from(min_plies) << 16 | edges.len() as u64, 0];
        let contents = head.into_iter().chain(edges.iter().map(|edge| edge.pack()));
        self.append(key, length(edges.len()), contents)
    }

    pub fn nodes(self) -> impl Iterator<Item = Vertex<'a>> {
        let mut rest = &self.words[..self.used.load(Relaxed)];
        std::iter::from_fn(move || {
            let length = (!rest.is_empty()).then(|| Vertex(rest).length())?;
            rest.split_off(..length).map(Vertex)
        })
    }

    /// Moves each node to the shard that `home` gives, which may be this one, or else forgets it. No
    /// other thread may be in the graph.
    pub fn redistribute(self, home: impl Fn(Vertex) -> Option<Self>) {
        let nodes = self.nodes();
        self.used.store(0, Relaxed);
        self.index.iter().for_each(|slot| slot.store(0, Relaxed));
        // A node that stays moves towards the start, so nothing is overwritten before it is read.
        for node in nodes {
            if let Some(shard) = home(node) {
                shard.append(node.key(), node.length(), node.0.iter().map(|it| it.load(Relaxed)));
            }
        }
    }

    fn append(
        self,
        key: u64,
        length: usize,
        contents: impl Iterator<Item = u64>,
    ) -> Option<Vertex<'a>> {
        let claim = |used| (used + length <= self.words.len()).then_some(used + length);
        let start = self.used.fetch_update(Relaxed, Relaxed, claim).ok()?;
        self.words[start..]
            .iter()
            .zip(contents)
            .for_each(|(word, value)| word.store(value, Relaxed));
        let value = start as u32 + 1;
        self.slots(key).find_map(|slot| match slot.compare_exchange(0, value, AcqRel, Acquire) {
            Ok(_) => self.node_in(value),
            Err(other) => self.node_in(other).filter(|node| node.key() == key),
        })
    }

    fn slots(self, key: u64) -> impl Iterator<Item = &'a AtomicU32> {
        let home = ((key >> 32) * self.index.len() as u64) >> 32;
        let (before, after) = self.index.split_at(home as usize);
        after.iter().chain(before)
    }

    fn node_in(self, slot: u32) -> Option<Vertex<'a>> {
        Some(Vertex(&self.words[slot.checked_sub(1)? as usize..]))
    }
}

/// A node without edges takes the room of one, or the index could fill up.
fn length(edges: usize) -> usize {
    EDGES + edges.max(1)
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

    pub fn work(self) -> u64 {
        self.0[2].load(Relaxed)
    }

    pub fn key(self) -> u64 {
        self.0[0].load(Relaxed)
    }

    fn edge_count(self) -> usize {
        (self.0[1].load(Relaxed) as u16).into()
    }

    pub fn length(self) -> usize {
        length(self.edge_count())
    }
}
