//! From a game tree into a book. Whatever values the file gives are claims.

use std::iter;

use anyhow::{Context, Result, ensure};

use super::{Book, Entry, Value, after};
use crate::{
    formats::{
        ReadOptions, Record,
        builder::note,
        properties::{self, MAX_MOVES},
        tree::{GameTree, NodeId, TreeNode},
    },
    game::{Colour, Point, Position, Symmetry},
    toolkit::files::browse,
};

/// A position on the way to the node that is being read. It is stored when its subtree has ended.
struct Visit {
    position: Position,
    entry: Entry,
    /// The first node after that subtree.
    end: NodeId,
}

impl Book {
    /// Adds every game and variation, or nothing if it fails. Returns what was left out, for the
    /// user. `progress` is called for each node.
    pub fn import(
        &self,
        tree: &GameTree,
        options: ReadOptions,
        mut progress: impl FnMut(),
    ) -> Result<Vec<String>> {
        let (book, mut notes) = (self.seen(Symmetry::IDENTITY), tree.notes.clone());
        self.store.write_in_bulk(|| {
            browse::games(tree).try_for_each(|root| {
                let start = empty_board(tree, root, options)?;
                book.import_game(tree, (root, start), &mut notes, &mut progress)
            })
        })?;
        Ok(notes)
    }

    fn import_game(
        &self,
        tree: &GameTree,
        (root, position): (NodeId, Position),
        notes: &mut Vec<String>,
        progress: &mut impl FnMut(),
    ) -> Result<()> {
        let (mut id, end) = (root, root + tree.node(root).subtree_length);
        let mut path = vec![Visit { position, entry: Entry::default(), end }];
        while id < end {
            let node = tree.node(id);
            progress();
            match advance(&mut path, node, id + node.subtree_length) {
                Ok(()) => {
                    // In a collection, a comment before the first move is about that one game.
                    let step = path.last_mut().expect("the root stays to the end");
                    if tree.among[0] == 1 || !step.position.occupied().is_empty() {
                        describe(step, node);
                    }
                    id += 1;
                }
                Err(error) => {
                    note(notes, node.line, || format!("{error:#}, so that branch is left out"));
                    id += node.subtree_length;
                }
            }
            while let Some(Visit { position, entry, .. }) = path.pop_if(|step| step.end <= id) {
                self.try_change(&position, |known| known.absorb(entry))?;
            }
        }
        Ok(())
    }
}

/// A rule is never assumed, since positions under the wrong one would stay in the book unseen.
fn empty_board(tree: &GameTree, root: NodeId, options: ReadOptions) -> Result<Position> {
    let line = iter::successors(Some(root), |&id| browse::children(tree, id).next());
    let header = Record::from_header(&Vec::from_iter(line.map(|id| tree.node(id))), options)?;
    header.rule_name.context("it names no rule; give one with --rule")?;
    Ok(header.variant.empty()?)
}

/// Adds the node's stones and moves to `path`. They count until `end`.
fn advance(path: &mut Vec<Visit>, node: TreeNode, end: NodeId) -> Result<()> {
    ensure!(path.len() <= MAX_MOVES, "a line has over {MAX_MOVES} moves");
    ensure!(node.values("AE").all(|it| it.trim().is_empty()), "stones are taken off the board");
    let mut position = path.last().expect("the root stays to the end").position.clone();
    let (stones, size) = (properties::stones(node)?, position.size());
    if !stones.is_empty() {
        stones.into_iter().try_for_each(|(colour, point)| position.place(point, colour))?;
        let is_black = |&&it: &&Point| position.colour_at(it) == Some(Colour::Black);
        let blacks = position.occupied().iter().filter(is_black).count();
        let due = Colour::BOTH[usize::from(2 * blacks > position.occupied().len())];
        position.set_to_move(properties::player(node)?.unwrap_or(due));
        path.push(Visit { position, entry: Entry::default(), end });
    }
    for played in properties::moves_of(node, size)? {
        if path.last().is_some_and(|step| step.position.to_move() != played.colour) {
            play(path, None, end)?;
        }
        play(path, played.point, end)?;
    }
    Ok(())
}

/// A label such as `W5` or `53%` on the move's point becomes a claim.
fn play(path: &mut Vec<Visit>, point: Option<Point>, end: NodeId) -> Result<()> {
    let Visit { position, entry: parent, .. } = path.last_mut().expect("the root stays to the end");
    let (position, mut entry) = (after(position, point)?, Entry::default());
    parent.add_move(point);
    if let Some(point) = point
        && let Some(value) = parent.labels.get(&point).and_then(|it| Value::of_figure(it))
    {
        parent.labels.remove(&point);
        entry.claim = value.after().into();
    }
    path.push(Visit { position, entry, end });
    Ok(())
}

fn describe(Visit { position, entry, .. }: &mut Visit, node: TreeNode) {
    node.values("C").for_each(|comment| entry.add_comment(comment));
    for (point, label) in node.values("LB").filter_map(|value| value.split_once(':')) {
        let point = properties::point(point).ok().filter(|it| it.x.max(it.y) < position.size());
        if let Some(point) = point.filter(|_| !label.trim().is_empty()) {
            entry.labels.insert(point, label.trim().into());
        }
    }
}
