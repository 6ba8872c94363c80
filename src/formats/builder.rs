//! Makes a [`GameTree`] from a file's nodes, in the file's order.
//!
//! It can keep one line and only count the others, so one game costs little however large its file.

use anyhow::{Context, Result, ensure};

use super::{
    ReadOptions,
    tree::{END, GameTree, NodeId, PackedNode},
};
use crate::game::Move;

/// A proof of a game that fills the largest board nests 484 deep.
const MAX_NESTING: usize = 2000;
const MAX_NODES: usize = 16_000_000;
/// Nodes that are only comments do not count.
const MAX_LINE_NODES: usize = 100_000;
const MAX_NOTES: usize = 10;
pub const NO_MEMORY: &str = "there is not enough memory";

#[derive(Default)]
pub struct TreeBuilder {
    tree: GameTree,
    /// The numbers of the one game and variation to keep, from 1.
    wanted: Option<[usize; 2]>,
    /// The nodes from the root to the last one.
    path: Vec<NodeId>,
    forks: Vec<Fork>,
    /// How many nodes the file has had, kept or not.
    seen: u64,
    /// No variation has ended since the last node.
    at_tip: bool,
    /// The last key of the node that is being filled, while one is.
    key: Option<String>,
    /// For the tree's nodes and text together.
    max_bytes: Option<usize>,
}

/// How things stood when a variation was opened.
struct Fork {
    path: usize,
    text: usize,
    seen: u64,
}

impl TreeBuilder {
    /// Keeps only the line that `options` choose. The default keeps everything.
    pub fn for_line(options: ReadOptions) -> Self {
        let wanted = [options.game, options.variation].map(|number| number.unwrap_or(1) as usize);
        Self { wanted: Some(wanted), ..Self::default() }
    }

    /// Keeps everything, but fails once the tree would take more than `max_bytes`.
    pub fn within(max_bytes: usize) -> Self {
        Self { max_bytes: Some(max_bytes), ..Self::default() }
    }

    pub fn is_in_game(&self) -> bool {
        !self.forks.is_empty()
    }

    /// Starts a variation after the last node, or a game.
    pub fn open(&mut self) -> Result<()> {
        ensure!(self.forks.len() < MAX_NESTING, "variations nest over {MAX_NESTING} deep");
        self.end_node();
        self.tree.among[0] += usize::from(!self.is_in_game());
        let (path, text) = (self.path.len(), self.tree.text.len());
        self.forks.push(Fork { path, text, seen: self.seen });
        Ok(())
    }

    /// Ends the innermost variation, or the game.
    pub fn close(&mut self) {
        self.end_node();
        let Some(fork) = self.forks.pop() else { return };
        if self.at_tip && self.seen > fork.seen {
            self.at_tip = false;
            self.tree.among[1] += usize::from(self.is_in_wanted_game());
        }
        let end = self.tree.ids().end;
        for id in self.path.drain(fork.path.min(self.path.len())..) {
            self.tree.slots[id as usize].end = end;
        }
        if self.wanted.is_some() && self.is_keeping() {
            self.tree.slots.truncate(fork.path);
            self.tree.text.truncate(fork.text);
        }
    }

    /// Adds a node after the last one of the open variation.
    pub fn node(&mut self, line: u32, played: Option<Move>) -> Result<()> {
        self.end_node();
        (self.seen, self.at_tip) = (self.seen + 1, true);
        if !self.is_keeping() {
            return Ok(());
        }
        let (what, max) = self.wanted.map_or(("it", MAX_NODES), |_| ("a line", MAX_LINE_NODES));
        ensure!(self.tree.slots.len() < max, "{what} has over {max} nodes");
        let (id, text) = (self.tree.ids().end, self.tree.text.len().try_into()?);
        self.require_room(size_of::<PackedNode>())?;
        self.tree.slots.try_reserve(1).context(NO_MEMORY)?;
        self.tree.slots.push(PackedNode { played, end: id + 1, text, line });
        self.path.push(id);
        self.key = Some(String::new());
        Ok(())
    }

    /// The first node of a game that does not come from SGF.
    pub fn root(&mut self, line: u32) -> Result<()> {
        self.node(line, None)?;
        self.facts(&[("FF", "4"), ("GM", "4")])
    }

    /// Gives the last node those values that are not empty.
    pub fn facts(&mut self, facts: &[(&str, &str)]) -> Result<()> {
        let mut given = facts.iter().filter(|(_, value)| !value.is_empty());
        given.try_for_each(|(key, value)| self.property(key, value))
    }

    /// The move of the node that is being filled, unless that node is not kept.
    pub fn played(&mut self) -> Option<&mut Option<Move>> {
        self.key.as_ref().and(self.tree.slots.last_mut()).map(|slot| &mut slot.played)
    }

    /// Gives the last node one more value.
    pub fn property(&mut self, key: &str, value: &str) -> Result<()> {
        self.require_room(key.len() + value.len())?;
        let (Some(last_key), text) = (&mut self.key, &mut self.tree.text) else { return Ok(()) };
        text.try_reserve(key.len() + value.len() + 2).context(NO_MEMORY)?;
        if last_key != key {
            key.clone_into(last_key);
            *text += key;
        }
        text.push(END);
        text.extend(value.split(END));
        text.push(END);
        Ok(())
    }

    /// For moves that are left out, or may be.
    pub fn note(&mut self, line: u32, what: impl FnOnce() -> String) {
        self.tree.is_partial = true;
        self.mention(line, what);
    }

    /// For a note that is about no move.
    pub fn mention(&mut self, line: u32, what: impl FnOnce() -> String) {
        note(&mut self.tree.notes, line, what);
    }

    /// Closes what is still open. It fails if the file has no game, or lacks the line that was chosen.
    pub fn finish(mut self) -> Result<GameTree> {
        while self.is_in_game() {
            self.close();
        }
        ensure!(self.tree.among[0] > 0, "there is no game");
        let counts = ["game", "variation"].into_iter().zip(self.tree.among);
        for (number, (what, count)) in self.wanted.into_iter().flatten().zip(counts) {
            ensure!((1..=count).contains(&number), "there is no {what} {number}, only {count}");
        }
        Ok(self.tree)
    }

    fn require_room(&self, more: usize) -> Result<()> {
        let taken =
            || size_of_val(&*self.tree.slots) + size_of_val(&*self.path) + self.tree.text.len();
        ensure!(self.max_bytes.is_none_or(|max| taken() + more <= max), NO_MEMORY);
        Ok(())
    }

    fn is_in_wanted_game(&self) -> bool {
        self.wanted.is_none_or(|[game, _]| game == self.tree.among[0])
    }

    fn is_keeping(&self) -> bool {
        self.is_in_wanted_game() && self.wanted.is_none_or(|[_, line]| self.tree.among[1] < line)
    }

    /// In one line, a node that is only a comment goes, which leaves its text to the one before.
    fn end_node(&mut self) {
        if self.key.take().is_some() && self.wanted.is_some() && self.path.len() > 1 {
            let node = self.tree.node(self.tree.ids().end - 1);
            if node.played.is_none() && node.properties().all(|(key, _)| key == "C") {
                self.tree.slots.pop();
                self.path.pop();
            }
        }
    }
}

/// Adds to what the user is told about a file, up to a screenful.
pub fn note(notes: &mut Vec<String>, line: impl Into<u64>, what: impl FnOnce() -> String) {
    match (notes.len(), line.into()) {
        (..MAX_NOTES, 0) => notes.push(what()),
        (..MAX_NOTES, line) => notes.push(format!("line {line}: {}", what())),
        (MAX_NOTES, 0) => notes.push("more is left out".into()),
        (MAX_NOTES, line) => notes.push(format!("line {line} and later: more is left out")),
        _ => {}
    }
}
