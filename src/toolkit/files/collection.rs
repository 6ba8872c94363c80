//! All the games of a file, one line of each.

use std::path::Path;

use anyhow::{Context, Result};

use super::browse;
use crate::formats::{
    ReadOptions, Record, failure, read_line, read_tree,
    tree::{GameTree, NodeId},
};

/// Records are made as they are asked for, since they take far more room than the tree.
pub struct Collection {
    tree: GameTree,
    options: ReadOptions,
    is_one_line: bool,
}

impl Collection {
    /// Every game's main line, unless `options` choose a game or a variation.
    pub fn read(path: &Path, options: ReadOptions) -> Result<Self> {
        // One game costs only its line, however many variations it has.
        let tree = read_line(path, options).with_context(|| failure(path))?;
        let is_chosen = options.game.or(options.variation).is_some();
        // A pipe cannot be read again.
        let is_one_line = tree.among[0] == 1 || is_chosen || !path.is_file();
        let tree = if is_one_line { tree } else { read_tree(path, options)? };
        Ok(Self { tree, options, is_one_line })
    }

    pub fn tree(&self) -> &GameTree {
        &self.tree
    }

    pub fn has_several(&self) -> bool {
        !self.is_one_line
    }

    /// `path` is for the error.
    pub fn into_first(self, path: &Path) -> Result<Record> {
        let (_, first) = self.games().next().context("there is no game")?;
        first.with_context(|| failure(path))
    }

    /// Each with its number in the file. A damaged game does not keep the others shut.
    pub fn games(&self) -> impl Iterator<Item = (u64, Result<Record>)> {
        let read = |root: NodeId| match self.is_one_line {
            true => Record::from_tree(&self.tree, self.options),
            false => browse::main_line(&self.tree, root, self.options),
        };
        (self.options.game.unwrap_or(1).into()..).zip(browse::games(&self.tree).map(read))
    }
}
