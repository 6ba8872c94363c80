//! A person's edits of a study. One that fails may be half made: [`super::History`] takes it back.

use anyhow::{Context, Result, ensure};

use super::{Study, change::Change, chunk::ChunkWriter, splice::packed};
use crate::{
    formats::{
        Record,
        properties::MAX_MOVES,
        tree::{END, GameTree, NodeId},
    },
    game::{Colour, Move, Point, Position, Rule},
    toolkit::files::browse::games,
};

/// The changes of the edit that is being made: as they are stored, and what reverses each.
#[derive(Clone, Default)]
pub struct Journal {
    pub chunk: ChunkWriter,
    pub reversed: Vec<Change>,
}

impl Study {
    /// Follows a move, or a pass, and adds it as the last variation if it is new. A forbidden move
    /// is played too, and ends the line.
    pub fn play(&mut self, point: Option<Point>) -> Result<()> {
        let (parent, record) = (self.current(), self.record());
        if let Some(known) = self.reached_by(parent, point) {
            return self.go_to(known);
        }
        let position = record.position(record.moves.len())?;
        ensure!(record.game()?.outcome().is_none(), "the game is over");
        ensure!(record.moves.len() < MAX_MOVES, "a line has at most {MAX_MOVES} moves");
        point.map(|point| position.require_empty(point)).transpose()?;
        let branch = GameTree::of_move(Move { colour: position.to_move(), point });
        let at = parent + self.tree.node(parent).subtree_length;
        self.apply(Change::Insert { parent: Some(parent), at, branch })?;
        self.enter(at)
    }

    /// [Plays](Self::play) a whole line, from the start of the current game.
    pub fn follow(&mut self, points: &[Option<Point>]) -> Result<()> {
        self.step(isize::MIN)?;
        while let Some(&point) = points.get(self.record().moves.len()) {
            self.play(point)?;
        }
        Ok(())
    }

    pub fn set_comment(&mut self, comment: &str) -> Result<()> {
        let (node, comment) = (self.current(), comment.replace(END, ""));
        let others = self.tree.node(node).properties().filter(|(key, _)| *key != "C");
        let text = packed(others.chain((!comment.is_empty()).then_some(("C", &*comment))));
        self.apply(Change::Properties { node, text })
    }

    /// For every game of the study.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.apply(Change::Overrides { rule: Some(rule), size: self.given.size })?;
        self.go_to(self.current())
    }

    /// Makes the way to the current node the main line.
    pub fn promote(&mut self) -> Result<()> {
        let mut path = self.line[..=self.depth].to_vec();
        // From below, so that the nodes above keep their ids.
        while let (Some(node), Some(&parent)) = (path.pop(), path.last()) {
            if node != parent + 1 {
                self.apply(Change::Reorder { node, to: parent + 1 })?;
            }
        }
        self.enter(self.line[0] + self.depth as NodeId)
    }

    /// Removes the current node and all that follows from it: at a root, the game.
    pub fn delete(&mut self) -> Result<()> {
        let node = self.current();
        if let Some(&parent) = self.line[..self.depth].last() {
            self.apply(Change::Remove { node })?;
            return self.enter(parent);
        } else if self.tree.among[0] == 1 {
            return self.replace_game(&Record::new(self.record().variant));
        }
        let earlier = games(&self.tree).take_while(|&root| root < node).last();
        self.apply(Change::Remove { node })?;
        self.enter(earlier.unwrap_or(0)).context("the game beside it is damaged")
    }

    /// Starts from these stones. That is a new game, unless the current one has no move to lose.
    pub fn set_up(&mut self, position: &Position) -> Result<()> {
        let record = Record::of_position(position);
        record.game()?;
        if self.line.len() == 1 && self.record().moves.is_empty() {
            let Record { facts, rule_name, .. } = self.read(&self.line)?;
            let rule_name = rule_name.or(record.rule_name);
            return self.replace_game(&Record { facts, rule_name, ..record });
        }
        let at = self.tree.ids().end;
        self.apply(Change::Insert { parent: None, at, branch: record.to_tree()? })?;
        self.enter(at)
    }

    /// Puts a stone on a point, or takes off one of that colour. `None` takes off any.
    pub fn toggle_stone(&mut self, point: Point, colour: Option<Colour>) -> Result<()> {
        let mut position = self.record().position(self.record().moves.len())?;
        let before = position.colour_at(point);
        before.map(|_| position.remove(point)).transpose()?;
        colour.filter(|_| colour != before).map(|it| position.place(point, it)).transpose()?;
        self.set_up(&position)
    }

    /// The one way in which a study is changed.
    pub(super) fn apply(&mut self, change: Change) -> Result<()> {
        self.journal.chunk.change(&change);
        self.journal.reversed.push(change.apply(&mut self.tree, &mut self.given)?);
        Ok(())
    }

    fn replace_game(&mut self, record: &Record) -> Result<()> {
        let root = self.line[0];
        self.apply(Change::Remove { node: root })?;
        self.apply(Change::Insert { parent: None, at: root, branch: record.to_tree()? })?;
        self.enter(root)
    }

    /// After a change to the tree, which the ids of the line do not survive.
    fn enter(&mut self, id: NodeId) -> Result<()> {
        self.line.clear();
        self.go_to(id)
    }
}
