//! Finding one's way in a whole tree: its games and their lines.

use std::iter;

use anyhow::{Context, Result, ensure};

pub use super::branches::{Branch, Branches, branches, line_through};
pub use crate::formats::parse_path;
use crate::{
    formats::{
        self, ReadOptions, Record,
        link::is_link,
        tree::{GameTree, NodeId, TreeNode},
    },
    game::Point,
};

/// Moves as people type them, or those of a link.
pub fn path_of(text: &str, options: ReadOptions) -> Result<Vec<Option<Point>>> {
    if !is_link(text) {
        return parse_path(text);
    }
    let record = formats::parse_link(text, options).context("cannot read the link")?;
    ensure!(record.setup.is_empty(), "the link has set-up stones, which no moves lead to");
    Ok(record.moves.iter().map(|it| it.played.point).collect())
}

/// Each game's root.
pub fn games(tree: &GameTree) -> impl Iterator<Item = NodeId> {
    let next = |&id: &NodeId| Some(id + tree.node(id).subtree_length);
    let exists = |id: &NodeId| tree.ids().contains(id);
    iter::successors(Some(0).filter(exists), move |id| next(id).filter(exists))
}

/// The root of the game that `options` choose, or else of each, with its number.
pub(super) fn numbered_games(
    tree: &GameTree,
    options: ReadOptions,
) -> Result<impl Iterator<Item = (usize, NodeId)>> {
    let (chosen, count) = (options.game.unwrap_or(0) as usize, tree.among[0]);
    ensure!(chosen <= count, "there is no game {chosen}, only {count}");
    Ok((1..).zip(games(tree)).filter(move |&(number, _)| chosen == 0 || number == chosen))
}

pub(super) fn first_line(tree: &GameTree, root: NodeId) -> impl Iterator<Item = TreeNode<'_>> {
    // A node's first child comes right after it.
    let mut next = Some(root);
    iter::from_fn(move || {
        let node = tree.node(next?);
        next = next.filter(|_| node.subtree_length > 1).map(|id| id + 1);
        Some(node)
    })
}

/// The first line of a game.
pub fn main_line(tree: &GameTree, root: NodeId, options: ReadOptions) -> Result<Record> {
    Record::from_nodes(&Vec::from_iter(first_line(tree, root)), options)
}

pub fn children(tree: &GameTree, parent: NodeId) -> impl Iterator<Item = NodeId> {
    let end = parent + tree.node(parent).subtree_length;
    let inside = move |id: NodeId| (id < end).then_some(id);
    iter::successors(inside(parent + 1), move |&id| inside(id + tree.node(id).subtree_length))
}
