//! Reading a whole tree within a limit on memory.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{
    MAX_TREE_MB, ReadOptions,
    builder::{NO_MEMORY, TreeBuilder},
    detect, failure, gzip, open,
    tree::GameTree,
};

/// The most that a reader holds beside the tree, for each byte of its file. A library of nothing but
/// labels comes closest.
const READER_BYTES_PER_BYTE: usize = 12;

/// Linux moves the pages of a large vector that grows, and other systems may copy them.
const COPIES: usize = if cfg!(target_os = "linux") { 1 } else { 2 };

/// Like [`super::read_tree`], but it fails before it would take more than `max_bytes`.
pub fn read_tree_within(path: &Path, options: ReadOptions, max_bytes: usize) -> Result<GameTree> {
    let read = || {
        // The length of a pipe is not known beforehand.
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let length = usize::try_from(gzip::unpacked_length(path, MAX_TREE_MB)?)?;
        let left = max_bytes.checked_sub(length.saturating_mul(READER_BYTES_PER_BYTE));
        let tree = TreeBuilder::within(left.context(NO_MEMORY)? / COPIES);
        open(path, MAX_TREE_MB, |bytes| {
            detect::read_bytes(gzip::unpack(bytes, MAX_TREE_MB)?, options, tree)
        })
    };
    read().with_context(|| failure(path))
}
