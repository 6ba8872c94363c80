//! A tree of games and a place in it. What it does not understand in a file is saved unchanged.

use std::iter;

use anyhow::{Context, Result, ensure};

use super::{
    change::Change,
    chunk::{self, ChunkWriter},
    edit::Journal,
};
use crate::{
    formats::{
        self, ReadOptions, Record, properties,
        tree::{GameTree, NodeId, TreeNode},
    },
    game::{Move, Point, Rows, Rule, Variant},
    toolkit::files::{
        Output,
        browse::{children, games, main_line},
    },
};

/// Its points count rows from the top.
#[derive(Clone)]
pub struct Study {
    pub(super) tree: GameTree,
    /// The rule and the size that replace those of every game.
    pub(super) given: ReadOptions,
    /// From a game's root to a leaf, so that going back and forth stays in a variation.
    pub(super) line: Vec<NodeId>,
    /// The place in `line`, and the game up to there.
    pub(super) depth: usize,
    record: Record,
    pub(super) journal: Journal,
}

impl Study {
    /// At the end of one game.
    pub fn of(record: &Record) -> Result<Self> {
        let mut study = Self::at_start(record.to_tree()?, ReadOptions::default())?;
        study.step(isize::MAX)?;
        Ok(study)
    }

    /// A file of any format, and what the user should know about it. One that names no rule gets
    /// `assumed`. A single line opens at its end.
    pub fn open(
        bytes: Vec<u8>,
        options: ReadOptions,
        assumed: Rule,
    ) -> Result<(Self, Vec<String>)> {
        let mut tree = formats::parse_tree(bytes, options)?;
        let mut notes = std::mem::take(&mut tree.notes);
        let mut options = ReadOptions { game: None, variation: None, ..options };
        if options.rule.is_none() && tree.nodes().all(|node| node.get("RU").is_none()) {
            options.rule = Some(assumed);
            notes.push(format!("it names no rule, so {assumed} is assumed"));
        }
        ensure!(!tree.ids().is_empty(), "there is no game");
        notes.extend(main_line(&tree, 0, options)?.notes);
        let mut study = Self::at_start(tree, options)?;
        if study.line.len() == study.tree.ids().len() {
            match study.whole_line().shown {
                Some(number) => study.go_to_move(number)?,
                None => study.step(isize::MAX)?,
            }
        }
        Ok((study, notes))
    }

    /// From what [`Self::write`] made as SGF, at the node that was [current](Self::current).
    pub fn from_sgf(sgf: &str, current: NodeId) -> Result<Self> {
        let tree = formats::parse_tree(sgf.into(), ReadOptions::default())?;
        let mut study = Self::at_start(tree, ReadOptions::default())?;
        study.go_to(current)?;
        Ok(study)
    }

    /// From a [snapshot](Self::snapshot), and the chunks of the edits that were made after it.
    pub fn from_chunks(chunks: &[impl AsRef<[u8]>]) -> Result<Self> {
        let (mut tree, mut given) = Default::default();
        for stored in chunks {
            for change in chunk::read(stored.as_ref())? {
                change.apply(&mut tree, &mut given)?;
            }
        }
        Self::at_start(tree, given)
    }

    /// The whole study as one chunk. Unlike SGF it keeps every node's id and each move's time.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut chunk = ChunkWriter::default();
        chunk.change(&Change::Overrides { rule: self.given.rule, size: self.given.size });
        chunk.insert(None, 0, &self.tree);
        chunk.0
    }

    fn at_start(tree: GameTree, given: ReadOptions) -> Result<Self> {
        let (given, record) =
            (ReadOptions { rows: Rows::Top, ..given }, Record::new(Variant::DEFAULT));
        let mut study =
            Self { tree, given, line: Vec::new(), depth: 0, record, journal: Journal::default() };
        study.go_to(0)?;
        Ok(study)
    }

    /// The whole tree as SGF or as a library, and what the user should know that it lacks.
    pub fn write(&self, format: Output) -> Result<(Vec<u8>, Vec<String>)> {
        format.write_tree(&self.tree, self.given, None)
    }

    pub fn current(&self) -> NodeId {
        self.line[self.depth]
    }

    pub fn node_count(&self) -> usize {
        self.tree.ids().len()
    }

    /// Whether it is an empty board and no more.
    pub fn is_blank(&self) -> bool {
        let Record { setup, moves, facts, .. } = &self.record;
        self.node_count() == 1
            && setup.is_empty()
            && moves.is_empty()
            && facts.is_empty()
            && self.comment().is_empty()
    }

    /// The game up to the current node.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// With the moves that follow too, unless they are damaged.
    pub fn whole_line(&self) -> Record {
        self.read(&self.line).unwrap_or_else(|_| self.record.clone())
    }

    /// The current game's number from 1, and how many there are.
    pub fn game_number(&self) -> [usize; 2] {
        [games(&self.tree).take_while(|&root| root <= self.line[0]).count(), self.tree.among[0]]
    }

    pub fn comment(&self) -> String {
        Vec::from_iter(self.tree.node(self.current()).values("C")).join("\n")
    }

    pub fn go_to(&mut self, id: NodeId) -> Result<()> {
        let line = match self.line.contains(&id) {
            true => self.line.clone(),
            false => {
                self.tree.line_through(id).with_context(|| format!("there is no node {id}"))?
            }
        };
        let depth = line.partition_point(|&other| other < id);
        self.record = self.read(&line[..=depth])?;
        (self.line, self.depth) = (line, depth);
        Ok(())
    }

    /// Forwards or backwards along the line, at most to its ends.
    pub fn step(&mut self, nodes: isize) -> Result<()> {
        self.go_to(self.line[self.depth.saturating_add_signed(nodes).min(self.line.len() - 1)])
    }

    /// To where the line has had this many moves.
    pub fn go_to_move(&mut self, number: usize) -> Result<()> {
        let mut count = 0;
        let reached = self.line.iter().find(|&&id| {
            count += self.moves_at(id).len();
            count >= number
        });
        self.go_to(*reached.with_context(|| format!("the line has no move {number}"))?)
    }

    /// To the next or an earlier alternative to the current node, if there is one.
    pub fn go_to_sibling(&mut self, offset: isize) -> Result<()> {
        let Some(&parent) = self.line[..self.depth].last() else { return Ok(()) };
        let siblings = Vec::from_iter(children(&self.tree, parent));
        let index = siblings.partition_point(|&id| id < self.current());
        self.go_to(siblings[index.saturating_add_signed(offset).min(siblings.len() - 1)])
    }

    pub fn go_to_game(&mut self, number: usize) -> Result<()> {
        let root = number.checked_sub(1).and_then(|index| games(&self.tree).nth(index));
        let count = self.tree.among[0];
        self.go_to(root.with_context(|| format!("there is no game {number}, only {count}"))?)
    }

    /// Whether the current game has a line that starts with these moves.
    pub fn has_line(&self, points: &[Option<Point>]) -> bool {
        let own = self.line.iter().flat_map(|&id| self.moves_at(id)).map(|it| it.point);
        Vec::from_iter(own).starts_with(points) || self.furthest(points).1 == points.len()
    }

    /// To where another version of this study stands, or as near as this one allows.
    pub fn go_to_place_of(&mut self, other: &Self) -> Result<()> {
        self.go_to_game(other.game_number()[0].min(self.tree.among[0]))?;
        let points = Vec::from_iter(other.record.moves.iter().map(|it| it.played.point));
        self.go_to(self.furthest(&points).0)
    }

    /// The node that the most of these moves lead to, and how many do.
    fn furthest(&self, points: &[Option<Point>]) -> (NodeId, usize) {
        let (mut reached, mut count, mut next) = (self.line[0], 0, Some(self.line[0]));
        while let Some(id) = next {
            let own = Vec::from_iter(self.moves_at(id).iter().map(|it| it.point));
            if !points[count..].starts_with(&own) {
                break;
            }
            (reached, count) = (id, count + own.len());
            next = points.get(count).and_then(|&point| self.reached_by(id, point));
        }
        (reached, count)
    }

    /// None for a node whose moves are damaged.
    pub(super) fn moves_at(&self, id: NodeId) -> Vec<Move> {
        properties::moves_of(self.tree.node(id), self.record.variant.size).unwrap_or_default()
    }

    /// The node after `from` whose move this is. Nodes without a move may lie between.
    pub(super) fn reached_by(&self, from: NodeId, point: Option<Point>) -> Option<NodeId> {
        let mut id = from + 1;
        while id < from + self.tree.node(from).subtree_length {
            id += match self.moves_at(id).first() {
                Some(played) if played.point == point => return Some(id),
                Some(_) => self.tree.node(id).subtree_length,
                None => 1,
            };
        }
        None
    }

    pub(super) fn read(&self, path: &[NodeId]) -> Result<Record> {
        // Some programs give the size and the rule after the root.
        let main = iter::successors(Some(path[0]), |&id| children(&self.tree, id).next());
        let Variant { rule, size } = Record::from_header(&self.nodes(main), self.given)?.variant;
        let options = ReadOptions { rule: Some(rule), size: Some(size), ..self.given };
        let record = Record::from_nodes(&self.nodes(path.iter().copied()), options)?;
        record.game().map(|_| record)
    }

    fn nodes(&self, ids: impl Iterator<Item = NodeId>) -> Vec<TreeNode<'_>> {
        ids.map(|id| self.tree.node(id)).collect()
    }
}
