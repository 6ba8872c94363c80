//! A tree of games and a place in it. What it does not understand in a file is saved unchanged.

use std::iter;

use anyhow::{Context, Result, ensure};

use crate::{
    formats::{
        self, ReadOptions, Record,
        properties::{self, MAX_MOVES},
        tree::{GameTree, NodeId, TreeNode},
    },
    game::{Colour, Move, Point, Position, Rows, Rule, Variant},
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
    given: ReadOptions,
    /// From a game's root to a leaf, so that going back and forth stays in a variation.
    pub(super) line: Vec<NodeId>,
    /// The place in `line`, and the game up to there.
    depth: usize,
    record: Record,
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
    pub fn restore(sgf: &str, current: NodeId) -> Result<Self> {
        let tree = formats::parse_tree(sgf.into(), ReadOptions::default())?;
        let mut study = Self::at_start(tree, ReadOptions::default())?;
        study.go_to(current)?;
        Ok(study)
    }

    fn at_start(tree: GameTree, given: ReadOptions) -> Result<Self> {
        let (given, record) =
            (ReadOptions { rows: Rows::Top, ..given }, Record::new(Variant::DEFAULT));
        let mut study = Self { tree, given, line: Vec::new(), depth: 0, record };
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
            false => self.line_through(id).with_context(|| format!("there is no node {id}"))?,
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

    /// Follows a move, or a pass, and adds it as the last variation if it is new. A forbidden move
    /// is played too, and ends the line.
    pub fn play(&mut self, point: Option<Point>) -> Result<()> {
        let (parent, position) = (self.current(), self.record.position(self.record.moves.len())?);
        if let Some(known) = self.reached_by(point) {
            return self.go_to(known);
        }
        ensure!(self.record.game()?.outcome().is_none(), "the game is over");
        ensure!(self.record.moves.len() < MAX_MOVES, "a line has at most {MAX_MOVES} moves");
        point.map(|point| position.require_empty(point)).transpose()?;
        let node = GameTree::of_move(Move { colour: position.to_move(), point });
        let id = parent + self.tree.node(parent).subtree_length;
        self.tree.paste(&self.line[..=self.depth], id, &node)?;
        self.enter(id)
    }

    /// [Plays](Self::play) a whole line, from the start of the current game.
    pub fn follow(&mut self, points: &[Option<Point>]) -> Result<()> {
        self.step(isize::MIN)?;
        while let Some(&point) = points.get(self.record.moves.len()) {
            self.play(point)?;
        }
        Ok(())
    }

    pub fn set_comment(&mut self, text: &str) {
        self.tree.set(self.current(), "C", text);
    }

    /// For every game of the study.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let before = self.given.rule.replace(rule);
        self.go_to(self.current()).inspect_err(|_| self.given.rule = before)
    }

    /// Makes the way to the current node the main line.
    pub fn promote(&mut self) -> Result<()> {
        let mut path = self.line[..=self.depth].to_vec();
        // From below, so that the nodes above keep their ids.
        while let (Some(id), Some(&parent)) = (path.pop(), path.last()) {
            if id != parent + 1 {
                let branch = self.tree.cut(&path, id);
                self.tree.paste(&path, parent + 1, &branch)?;
            }
        }
        self.enter(self.line[0] + self.depth as NodeId)
    }

    /// Removes the current node and all that follows from it: at a root, the game.
    pub fn delete(&mut self) -> Result<()> {
        let (id, path) = (self.current(), self.line[..self.depth].to_vec());
        if let Some(&parent) = path.last() {
            self.tree.cut(&path, id);
            return self.enter(parent);
        } else if self.tree.among[0] == 1 {
            return Self::of(&Record::new(self.record.variant)).map(|empty| *self = empty);
        }
        let earlier = games(&self.tree).take_while(|&root| root < id).last();
        let game = self.tree.cut(&path, id);
        self.enter(earlier.unwrap_or(0)).or_else(|error| {
            self.tree.paste(&path, id, &game)?;
            self.enter(id).and(Err(error.context("the game beside it is damaged")))
        })
    }

    /// Starts from these stones. That is a new game, unless the current one has no move to lose.
    pub fn set_up(&mut self, position: &Position) -> Result<()> {
        let mut record = Record::of_position(position);
        record.game()?;
        let (root, end) = (self.line[0], self.tree.ids().end);
        let is_bare = self.line.len() == 1 && self.record.moves.is_empty();
        if is_bare {
            record.facts = self.read(&self.line)?.facts;
        }
        let id = if is_bare { root } else { end };
        self.tree.paste(&[], id, &record.to_tree()?)?;
        if is_bare {
            self.tree.cut(&[], root + 1);
        }
        self.enter(id)
    }

    /// Puts a stone on a point, or takes off one of that colour. `None` takes off any.
    pub fn toggle_stone(&mut self, point: Point, colour: Option<Colour>) -> Result<()> {
        let mut position = self.record.position(self.record.moves.len())?;
        let before = position.colour_at(point);
        before.map(|_| position.remove(point)).transpose()?;
        colour.filter(|_| colour != before).map(|it| position.place(point, it)).transpose()?;
        self.set_up(&position)
    }

    /// None for a node whose moves are damaged.
    pub(super) fn moves_at(&self, id: NodeId) -> Vec<Move> {
        properties::moves_of(self.tree.node(id), self.record.variant.size).unwrap_or_default()
    }

    /// The node whose move this is. Nodes without a move may lie between.
    fn reached_by(&self, point: Option<Point>) -> Option<NodeId> {
        let mut id = self.current() + 1;
        while id < self.current() + self.tree.node(self.current()).subtree_length {
            id += match self.moves_at(id).first() {
                Some(played) if played.point == point => return Some(id),
                Some(_) => self.tree.node(id).subtree_length,
                None => 1,
            };
        }
        None
    }

    /// After a change to the tree, which the ids of the line do not survive.
    fn enter(&mut self, id: NodeId) -> Result<()> {
        self.line.clear();
        self.go_to(id)
    }

    /// From the root, and on by the first variations.
    fn line_through(&self, id: NodeId) -> Option<Vec<NodeId>> {
        let reaches = |&other: &NodeId| id < other + self.tree.node(other).subtree_length;
        let root = games(&self.tree).find(reaches)?;
        Some(iter::successors(Some(root), |&it| children(&self.tree, it).find(reaches)).collect())
    }

    fn read(&self, path: &[NodeId]) -> Result<Record> {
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
