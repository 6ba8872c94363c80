//! The prover's memory: the positions that it has expanded, each with its moves.
//!
//! Threads share it without locks. Nodes refer to each other only by their keys, so any of them can
//! be moved or forgotten: the edge that led there keeps what was found.
//!
//! Making room stops all threads, and nobody looks at the clock meanwhile. So the graph is divided
//! into shards, by extendible hashing, and room is made in one at a time. That takes the same few
//! milliseconds however large the graph is.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{
    edge::Edge,
    shard::{Shard, Vertex, WORDS_PER_SLOT},
};

const BYTES_PER_WORD: usize = size_of::<u64>() + size_of::<u32>() / WORDS_PER_SLOT;
/// Memory is taken as it is needed, since the first touch of a page is slow.
const FIRST_WORDS: usize = 1 << 12;
const SHARD_BYTES: usize = 4 << 20;
const MAX_SHARDS: usize = 1 << 15;

pub struct ProofGraph {
    /// These three have a part for each shard.
    words: Vec<AtomicU64>,
    index: Vec<AtomicU32>,
    used: Vec<AtomicUsize>,
    /// The shard for each range of keys. A shard's entries are neighbours.
    directory: Vec<u16>,
    /// The first shard doubles up to `full_words` before there is a second.
    shard_words: usize,
    full_words: usize,
    max_shards: usize,
}

impl ProofGraph {
    /// A graph that takes at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self::with_shards((bytes / SHARD_BYTES).clamp(1, MAX_SHARDS), bytes.min(SHARD_BYTES))
    }

    fn with_shards(max_shards: usize, shard_bytes: usize) -> Self {
        let mut graph = Self {
            words: Vec::new(),
            index: Vec::new(),
            used: Vec::new(),
            directory: vec![0; max_shards.next_power_of_two()],
            shard_words: 0,
            full_words: (shard_bytes / BYTES_PER_WORD).max(FIRST_WORDS),
            max_shards,
        };
        graph.clear();
        graph
    }

    pub fn clear(&mut self) {
        self.directory.fill(0);
        self.index.clear();
        self.used.clear();
        self.resize(1, FIRST_WORDS);
    }

    pub fn get(&self, key: u64) -> Option<Vertex<'_>> {
        self.shard_for(key).get(key)
    }

    /// The new node, or the one that another thread has just added. `None` if there is no room.
    /// Moves without an edge lose within `min_plies`.
    pub fn insert(&self, key: u64, min_plies: u16, edges: &[Edge]) -> Option<Vertex<'_>> {
        self.shard_for(key).insert(key, min_plies, edges)
    }

    /// Frees half of the fullest shard, by taking more memory or else by forgetting.
    pub fn make_room(&mut self) {
        let used = self.used.iter().map(|used| used.load(Relaxed));
        let (used, fullest) = used.zip(0..).max().expect("a graph has a shard");
        if self.shard_words - used > FIRST_WORDS / 2 {
            // Another thread was first.
            return;
        }
        let is_small = self.shard_words < self.full_words;
        let has_grown = if is_small { self.double() } else { self.split(fullest) };
        if has_grown {
            self.shard(fullest).redistribute(|node| Some(self.shard_for(node.key())));
        } else {
            forget_the_cheapest(self.shard(fullest));
        }
    }

    fn double(&mut self) -> bool {
        let wanted = self.full_words.min(2 * self.shard_words);
        let grows = self.reserve(wanted);
        if grows {
            self.resize(1, wanted);
        }
        grows
    }

    /// Gives half of the shard's keys to a new shard.
    fn split(&mut self, shard: u16) -> bool {
        // All is reserved at once, since a later reallocation might copy the whole graph.
        while self.max_shards > self.used.len() && !self.reserve(self.max_shards * self.full_words)
        {
            self.max_shards /= 2;
        }
        let (new, mut ranges) = (self.used.len(), self.directory.chunk_by_mut(u16::eq));
        let entries = ranges.find(|it| it[0] == shard).expect("a shard has an entry");
        let (half, splits) = (entries.len() / 2, new < self.max_shards && entries.len() > 1);
        if splits {
            entries[half..].fill(new as u16);
            self.resize(new + 1, self.shard_words);
        }
        splits
    }

    /// Whether the system grants this many words in all.
    fn reserve(&mut self, words: usize) -> bool {
        self.words.try_reserve_exact(words - self.words.len()).is_ok()
            && self.index.try_reserve_exact(words / WORDS_PER_SLOT - self.index.len()).is_ok()
    }

    fn resize(&mut self, shards: usize, shard_words: usize) {
        self.shard_words = shard_words;
        self.words.resize_with(shards * shard_words, AtomicU64::default);
        self.index.resize_with(shards * (shard_words / WORDS_PER_SLOT), AtomicU32::default);
        self.used.resize_with(shards, AtomicUsize::default);
    }

    /// The low half of a key chooses the shard, and the high half the slot within it.
    fn shard_for(&self, key: u64) -> Shard<'_> {
        let entry = (u64::from(key as u32) * self.directory.len() as u64) >> 32;
        self.shard(self.directory[entry as usize])
    }

    fn shard(&self, number: u16) -> Shard<'_> {
        let (number, slots) = (usize::from(number), self.shard_words / WORDS_PER_SLOT);
        Shard {
            words: &self.words[number * self.shard_words..][..self.shard_words],
            used: &self.used[number],
            index: &self.index[number * slots..][..slots],
        }
    }
}

/// Forgets the nodes that cost the least work, until half of the shard is free.
fn forget_the_cheapest(shard: Shard) {
    let class = |node: Vertex| node.work().checked_ilog2().map_or(0, |log| log as usize + 1);
    let mut words_by_class = [0; 65];
    shard.nodes().for_each(|node| words_by_class[class(node)] += node.length());
    let kept = |least: usize| words_by_class[least..].iter().sum::<usize>();
    let least = (0..65).find(|&least| kept(least) <= shard.words.len() / 2).unwrap_or(65);
    shard.redistribute(|node| (class(node) >= least).then_some(shard));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{
        patterns::{Cell, scramble},
        prover::Status,
    };

    fn edges(number: u64) -> Vec<Edge> {
        let status = [Status::Proved(number as u16), Status::Disproved, Status::Open([1.5, 96.0])];
        let cell = Cell::from_index(1023);
        let edge = |status| Edge { cell, status, discount: 255, tries: 15, visitors: 15 };
        status.map(edge)[..number as usize % 4].to_vec()
    }

    /// One node in 101 costs far more than the others.
    fn fill(graph: &mut ProofGraph, nodes: u64, most_bytes: usize) {
        for number in 0..nodes {
            while graph.insert(scramble(number), 7, &edges(number)).is_none() {
                graph.make_room();
            }
            graph.get(scramble(number)).unwrap().add_work(if number % 101 == 0 { 1000 } else { 1 });
            assert!(graph.words.capacity() * 8 + graph.index.capacity() * 4 <= most_bytes);
        }
    }

    fn assert_has(graph: &ProofGraph, numbers: impl Iterator<Item = u64>) {
        for number in numbers {
            let node = graph.get(scramble(number)).unwrap();
            assert_eq!((node.min_plies(), Vec::from_iter(node.edges())), (7, edges(number)));
        }
    }

    #[test]
    fn stays_within_its_bytes_and_keeps_what_cost_the_most() {
        for mut graph in [ProofGraph::new(300_000), ProofGraph::with_shards(5, 60_000)] {
            fill(&mut graph, 50_000, 300_000);
            assert_has(&graph, (0..50_000).step_by(101));
            assert!(graph.get(scramble(1)).is_none());
        }
    }

    #[test]
    fn forgets_nothing_while_it_can_grow_and_all_when_cleared() {
        let mut graph = ProofGraph::new(4 * SHARD_BYTES);
        for _ in 0..2 {
            fill(&mut graph, 300_000, 4 * SHARD_BYTES);
            assert_has(&graph, 0..300_000);
            graph.clear();
            assert!((0..300_000).all(|number| graph.get(scramble(number)).is_none()));
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn does_with_what_the_system_grants() {
        let mut graph = ProofGraph::new(usize::MAX);
        fill(&mut graph, 200_000, usize::MAX);
        assert_has(&graph, 0..200_000);
    }
}
