//! Changing a [`GameTree`] in place. Each change moves the nodes after it, and so their ids.
//!
//! A *path* is the nodes from a game's root down to some node. The empty one stands for the file.

use std::iter;

use anyhow::{Context, Result};

use crate::{
    formats::{
        builder::NO_MEMORY,
        tree::{END, GameTree, NodeId, PackedNode},
    },
    game::Move,
    toolkit::files::browse::{children, games},
};

/// Properties as a tree keeps them: each key and each value, ended by a NUL.
pub fn packed<'a>(properties: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    properties.map(|(key, value)| format!("{key}{END}{value}{END}")).collect()
}

impl GameTree {
    /// A tree of one node.
    pub fn of_move(played: Move) -> Self {
        let slot = PackedNode { played: Some(played), end: 1, text: 0, line: 0 };
        Self { slots: vec![slot], ..Self::default() }
    }

    /// From a root through the node, and on by the first variations.
    pub fn line_through(&self, id: NodeId) -> Option<Vec<NodeId>> {
        let reaches = |&other: &NodeId| id < other + self.node(other).subtree_length;
        let root = games(self).find(reaches)?;
        Some(iter::successors(Some(root), |&it| children(self, it).find(reaches)).collect())
    }

    /// Takes out a child of the path's last node, with all that follows from it.
    pub fn cut(&mut self, path: &[NodeId], child: NodeId) -> Self {
        let end = self.slots[child as usize].end;
        let (from, to) = (self.text_start(child), self.text_start(end));
        let text = String::from_iter(self.text.drain(from as usize..to as usize));
        let rebased =
            |slot: PackedNode| PackedNode { end: slot.end - child, text: slot.text - from, ..slot };
        let slots = self.slots.drain(child as usize..end as usize).map(rebased).collect();
        self.shift(path, child, child.wrapping_sub(end), from.wrapping_sub(to));
        self.among[0] -= usize::from(path.is_empty());
        Self { slots, text, ..Self::default() }
    }

    /// Makes `branch` a child of the path's last node. `at` is where another child starts, or where
    /// the last one ends.
    pub fn paste(&mut self, path: &[NodeId], at: NodeId, branch: &Self) -> Result<()> {
        self.slots.try_reserve_exact(branch.slots.len()).context(NO_MEMORY)?;
        self.text.try_reserve(branch.text.len()).context(NO_MEMORY)?;
        let start = self.text_start(at);
        self.shift(path, at, branch.ids().end, branch.text.len().try_into()?);
        let rebased =
            |slot: &PackedNode| PackedNode { end: slot.end + at, text: slot.text + start, ..*slot };
        self.slots.splice(at as usize..at as usize, branch.slots.iter().map(rebased));
        self.text.insert_str(start as usize, &branch.text);
        self.among[0] += if path.is_empty() { games(branch).count() } else { 0 };
        Ok(())
    }

    /// With [`packed`] ones. Returns those that the node had.
    pub fn replace_properties(&mut self, id: NodeId, text: &str) -> String {
        let before = packed(self.node(id).properties());
        let (from, to) = (self.text_start(id), self.text_start(id + 1));
        self.text.replace_range(from as usize..to as usize, text);
        self.shift(&[], id + 1, 0, (text.len() as u32).wrapping_sub(to - from));
        before
    }

    fn text_start(&self, id: NodeId) -> u32 {
        self.slots.get(id as usize).map_or(self.text.len() as u32, |slot| slot.text)
    }

    /// Moves the nodes from `first` on, and the ends of the path. The amounts wrap to be negative.
    fn shift(&mut self, path: &[NodeId], first: NodeId, nodes: u32, bytes: u32) {
        for slot in &mut self.slots[first as usize..] {
            (slot.end, slot.text) = (slot.end.wrapping_add(nodes), slot.text.wrapping_add(bytes));
        }
        for &id in path {
            let end = &mut self.slots[id as usize].end;
            *end = end.wrapping_add(nodes);
        }
    }
}
