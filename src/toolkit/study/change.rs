//! The few changes to a tree that every edit is made of. Each can be reversed.
//!
//! They say nothing of rules or file formats, so stored ones mean the same in every release.

use anyhow::{Context, Result, ensure};

use crate::{
    formats::{
        ReadOptions,
        tree::{GameTree, NodeId},
    },
    game::Rule,
};

#[derive(Clone)]
pub enum Change {
    /// Without a parent, the branch is one or more whole games.
    Insert {
        parent: Option<NodeId>,
        at: NodeId,
        branch: GameTree,
    },
    Remove {
        node: NodeId,
    },
    /// Among its siblings. `to` is the id that it then has.
    Reorder {
        node: NodeId,
        to: NodeId,
    },
    /// All of a node's properties, as [`super::splice::packed`] gives them.
    Properties {
        node: NodeId,
        text: String,
    },
    /// What replaces the rule and the size of every game.
    Overrides {
        rule: Option<Rule>,
        size: Option<u8>,
    },
}

impl Change {
    /// Returns the change that reverses it.
    pub fn apply(self, tree: &mut GameTree, given: &mut ReadOptions) -> Result<Self> {
        Ok(match self {
            Self::Insert { parent, at, branch } => {
                let path = parent.map(|id| path_to(tree, id)).transpose()?.unwrap_or_default();
                paste(tree, &path, at, &branch)?;
                Self::Remove { node: at }
            }
            Self::Remove { node } => {
                let path = ancestors(tree, node)?;
                let branch = tree.cut(&path, node);
                Self::Insert { parent: path.last().copied(), at: node, branch }
            }
            Self::Reorder { node, to } => {
                let path = ancestors(tree, node)?;
                let branch = tree.cut(&path, node);
                paste(tree, &path, to, &branch)
                    .or_else(|error| tree.paste(&path, node, &branch).and(Err(error)))?;
                Self::Reorder { node: to, to: node }
            }
            Self::Properties { node, text } => {
                ensure!(tree.ids().contains(&node), "there is no node {node}");
                Self::Properties { node, text: tree.replace_properties(node, &text) }
            }
            Self::Overrides { rule, size } => {
                let before = Self::Overrides { rule: given.rule, size: given.size };
                (given.rule, given.size) = (rule, size);
                before
            }
        })
    }
}

fn path_to(tree: &GameTree, id: NodeId) -> Result<Vec<NodeId>> {
    Ok([ancestors(tree, id)?, vec![id]].concat())
}

fn ancestors(tree: &GameTree, id: NodeId) -> Result<Vec<NodeId>> {
    let line = tree.line_through(id).with_context(|| format!("there is no node {id}"))?;
    Ok(line.into_iter().take_while(|&other| other < id).collect())
}

/// A stored change may be damaged, so the place is checked.
fn paste(tree: &mut GameTree, path: &[NodeId], at: NodeId, branch: &GameTree) -> Result<()> {
    let end = path.last().map_or(tree.ids().end, |&id| id + tree.node(id).subtree_length);
    ensure!(at == end || ancestors(tree, at)? == path, "no branch can start at node {at}");
    tree.paste(path, at, branch)
}
