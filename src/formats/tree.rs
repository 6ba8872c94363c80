//! The game tree that every format is read into, proofs too.
//!
//! Moves are typed. All else is a property under its SGF key, whatever format it came from, so a
//! reader need not understand what it passes on. Nothing here recurses, whatever the file holds.
//!
//! Libraries have millions of nodes, so a tree is two arrays: its nodes in pre-order, 16 bytes
//! each, and the text of their properties, which is no longer than in an SGF file.

use std::{iter, ops::Range};

use anyhow::{Context, Result};

use crate::game::Move;

/// A node's place in its [`GameTree`]. Its subtree follows it.
pub type NodeId = u32;

/// Ends each key and each value in a tree's text.
pub(crate) const END: char = '\0';

#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedNode {
    pub played: Option<Move>,
    /// The first node after this one's subtree.
    pub end: NodeId,
    /// Where its properties start. They reach to those of the next node.
    pub text: u32,
    pub line: u32,
}

const _: () = assert!(size_of::<PackedNode>() == 16);

/// Games with their variations, as a [`super::builder::TreeBuilder`] makes them.
#[derive(Clone, Debug, Default)]
pub struct GameTree {
    pub(crate) slots: Vec<PackedNode>,
    /// A key and a value, again and again. An empty key repeats the one before.
    pub(crate) text: String,
    /// How many games the file has, and how many lines the chosen game.
    pub among: [usize; 2],
    /// What the reader has left out, for the user.
    pub notes: Vec<String>,
    /// Whether one of the notes is about moves that may be missing.
    pub is_partial: bool,
    /// Whether it is from a RenLib library, in which some labels have a customary meaning.
    pub is_library: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TreeNode<'a> {
    /// A move that is damaged, or whose meaning depends on the board, stays a property instead.
    /// So it is a fault only in a line that is read; [`super::properties::move_of`] judges it.
    pub played: Option<Move>,
    /// The node and all that follow from it.
    pub subtree_length: u32,
    /// Where the file has it, for messages. 0 in a file that has no lines.
    pub line: u32,
    text: &'a str,
}

impl GameTree {
    /// Every node of every game, each before its children, and the main line first.
    pub fn ids(&self) -> Range<NodeId> {
        0..self.slots.len() as NodeId
    }

    pub fn nodes(&self) -> impl Iterator<Item = TreeNode<'_>> {
        self.ids().map(|id| self.node(id))
    }

    pub fn node(&self, id: NodeId) -> TreeNode<'_> {
        let PackedNode { played, end, text, line } = self.slots[id as usize];
        let next = self.slots.get(id as usize + 1);
        let text = &self.text[text as usize..next.map_or(self.text.len(), |it| it.text as usize)];
        TreeNode { played, subtree_length: end - id, line, text }
    }
}

impl<'a> TreeNode<'a> {
    /// Each value with its key.
    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let (mut rest, mut key) = (self.text, "");
        // Parts are a few bytes long, and `split` takes longer to set out than this to arrive.
        let mut next_part = move || {
            let (part, end) = rest.split_at(rest.bytes().position(|byte| byte == END as u8)?);
            rest = &end[END.len_utf8()..];
            Some(part)
        };
        iter::from_fn(move || {
            key = Some(next_part()?).filter(|new| !new.is_empty()).unwrap_or(key);
            Some((key, next_part()?))
        })
    }

    pub fn values(self, wanted: &str) -> impl Iterator<Item = &'a str> {
        self.properties().filter(move |(key, _)| *key == wanted).map(|(_, value)| value)
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        self.values(key).next()
    }
}

/// Names the line of a fault, if the file has lines.
pub fn at_line<T>(result: Result<T>, line: u32) -> Result<T> {
    if line == 0 { result } else { result.with_context(|| format!("line {line}")) }
}
