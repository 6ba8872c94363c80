//! From a game tree into a book. Whatever values the file gives are claims.

use std::iter;

use anyhow::{Context, Result, ensure};

use super::{
    Book, Conflict,
    notation::{self, Label},
    statement::Statements,
};
use crate::{
    formats::{
        ReadOptions, Record,
        builder::note,
        properties::{self, MAX_MOVES},
        tree::{GameTree, NodeId, TreeNode},
    },
    game::{Colour, Point, Position},
    platform::text::quoted,
    toolkit::files::browse,
};

/// What an import has not taken.
#[derive(Default)]
pub struct Imported {
    /// What was not read, for the user.
    left_out: Vec<String>,
    /// Whether that may include moves or labels.
    is_partial: bool,
    /// How many games of a collection have a comment on the whole game, which fits no position.
    game_comments: usize,
}

impl Imported {
    pub(super) fn leave_out(&mut self, line: u32, what: impl FnOnce() -> String) {
        self.is_partial = true;
        note(&mut self.left_out, line, what);
    }

    /// A file with nothing to add is a failure.
    pub(super) fn require(&self, has_contents: bool, contents: &str) -> Result<()> {
        let causes = String::from_iter(self.left_out.iter().map(|it| format!("; {it}")));
        ensure!(has_contents, "it has no {contents} that can be read{causes}");
        Ok(())
    }

    pub fn is_whole(&self) -> bool {
        !self.is_partial
    }

    /// What follows the file's name in a sentence.
    pub fn verdict(&self) -> &'static str {
        match (self.is_partial, &self.left_out[..]) {
            (true, _) => "could be read only in part, and that part is in the book",
            (false, []) => "is imported",
            (false, _) => "has all its moves in the book, but see the notes above",
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let count = self.game_comments;
        let comments =
            format!("comments on whole games fit no position, and are not kept: {count}");
        self.left_out.iter().cloned().chain((count > 0).then_some(comments)).collect()
    }
}

/// A position on the way to the node that is being read.
struct Visit {
    position: Position,
    moves: Vec<Option<Point>>,
    /// The moves that have a value. They follow the others, since labels come in no useful order.
    valued: Vec<Option<Point>>,
    /// The first node after its subtree.
    end: NodeId,
}

struct TreeReader<'a> {
    statements: Statements<'a>,
    /// It starts with the empty board, for as long as a game is being read.
    path: Vec<Visit>,
    imported: Imported,
    /// Whether the file has had more than the empty board.
    has_contents: bool,
}

impl Book {
    /// Adds every game and variation, or nothing if it fails. A file with nothing to add is a
    /// failure. `progress` is called for each node, and again for each position.
    pub fn import(
        &self,
        tree: &GameTree,
        options: ReadOptions,
        mut progress: impl FnMut(),
        tell: impl FnMut(Conflict),
    ) -> Result<Imported> {
        let mut reader = TreeReader {
            statements: Statements::new(self)?,
            path: Vec::new(),
            imported: Imported {
                left_out: tree.notes.clone(),
                is_partial: tree.is_partial,
                game_comments: 0,
            },
            has_contents: false,
        };
        for root in browse::games(tree) {
            reader.read_game(tree, (root, empty_board(tree, root, options)?), &mut progress)?;
        }
        let TreeReader { statements, imported, has_contents, .. } = reader;
        imported.require(has_contents, "moves")?;
        statements.enter(progress, tell)?;
        Ok(imported)
    }
}

impl TreeReader<'_> {
    fn read_game(
        &mut self,
        tree: &GameTree,
        (root, position): (NodeId, Position),
        progress: &mut impl FnMut(),
    ) -> Result<()> {
        let (mut id, end) = (root, root + tree.node(root).subtree_length);
        self.visit(position, end);
        while id < end {
            let node = tree.node(id);
            progress();
            match self.advance(node, id + node.subtree_length) {
                Ok(()) => {
                    self.describe(tree, node)?;
                    id += 1;
                }
                Err(error) => {
                    self.leave_out(node, || format!("{error:#}, so that branch is left out"));
                    id += node.subtree_length;
                }
            }
            self.has_contents |= self.path.len() > 1;
            while let Some(visit) = self.path.pop_if(|visit| visit.end <= id) {
                self.statements.moves(&visit.position, &[visit.moves, visit.valued].concat())?;
            }
        }
        Ok(())
    }

    /// Adds the node's stones and moves to the path. They count until `end`.
    fn advance(&mut self, node: TreeNode, end: NodeId) -> Result<()> {
        ensure!(self.path.len() <= MAX_MOVES, "a line has over {MAX_MOVES} moves");
        ensure!(node.values("AE").all(|it| it.trim().is_empty()), "stones are taken off the board");
        let mut position = self.last().position.clone();
        let (stones, size) = (properties::stones(node)?, position.size());
        // Without stones, `PL` sets a position up only at the start, where no move has led.
        let player = properties::player(node).ok().flatten().filter(|_| self.path.len() == 1);
        if !stones.is_empty() || player.is_some_and(|it| it != position.to_move()) {
            stones.into_iter().try_for_each(|(colour, point)| position.place(point, colour))?;
            let is_black = |&&it: &&Point| position.colour_at(it) == Some(Colour::Black);
            let blacks = position.occupied().iter().filter(is_black).count();
            let due = Colour::BOTH[usize::from(2 * blacks > position.occupied().len())];
            position.set_to_move(properties::player(node)?.unwrap_or(due));
            self.statements.start(&position)?;
            self.visit(position, end);
        }
        for played in properties::moves_of(node, size)? {
            if self.last().position.to_move() != played.colour {
                self.play(None, end)?;
            }
            self.play(played.point, end)?;
        }
        Ok(())
    }

    fn play(&mut self, point: Option<Point>, end: NodeId) -> Result<()> {
        let Visit { position, moves, .. } = self.last();
        let position = position.after(point)?;
        add(moves, point);
        self.visit(position, end);
        Ok(())
    }

    fn describe(&mut self, tree: &GameTree, node: TreeNode) -> Result<()> {
        let (position, is_in_collection) = (&self.last().position.clone(), tree.among[0] > 1);
        let has_verdicts = tree.is_library
            && !notation::names_moves(node.values("LB").map(|it| split_label(it).1));
        for (key, value) in node.properties().filter(|(_, value)| !value.trim().is_empty()) {
            match key {
                "C" if is_in_collection && position.occupied().is_empty() => {
                    self.imported.game_comments += 1;
                }
                "C" => {
                    let (text, claim) = notation::read_comment(value);
                    claim.map(|claim| self.statements.claim(position, claim)).transpose()?;
                    self.statements.comment(position, text)?;
                    self.has_contents = true;
                }
                "LB" => self.label(node, position, value, has_verdicts)?,
                _ if properties::may_hide_stones(key, value) => self.leave_out(node, || {
                    format!("{key} is an unknown key, so {} is left out", quoted(value))
                }),
                _ => {}
            }
        }
        Ok(())
    }

    /// A label such as `W5` or `53%` is a claim on the move to its point.
    fn label(
        &mut self,
        node: TreeNode,
        position: &Position,
        value: &str,
        has_verdicts: bool,
    ) -> Result<()> {
        let (at, text) = split_label(value);
        let Some(point) = properties::point(at).ok().filter(|it| it.x.max(it.y) < position.size())
        else {
            self.leave_out(node, || {
                format!("the label {} is on no point, and is left out", quoted(value))
            });
            return Ok(());
        };
        self.has_contents |= !text.is_empty();
        let meant = notation::verdict(text).filter(|_| has_verdicts).unwrap_or(text);
        match (notation::read_label(meant), position.after(Some(point))) {
            (Label::Text(""), _) => Ok(()),
            (Label::Text(_), _) => self.statements.label(position, point, text),
            // On a stone, it is no move's value.
            (Label::Value(_), Err(_)) => {
                self.statements.label(position, point, &notation::write_label(text))
            }
            (Label::Value(claim), Ok(next)) => {
                add(&mut self.last().valued, Some(point));
                self.statements.label(position, point, meant)?;
                self.statements.claim(&next, claim)
            }
        }
    }

    fn visit(&mut self, position: Position, end: NodeId) {
        self.path.push(Visit { position, moves: Vec::new(), valued: Vec::new(), end });
    }

    fn last(&mut self) -> &mut Visit {
        self.path.last_mut().expect("the root stays to the end")
    }

    fn leave_out(&mut self, node: TreeNode, what: impl FnOnce() -> String) {
        self.imported.leave_out(node.line, what);
    }
}

/// Its point and its text.
fn split_label(value: &str) -> (&str, &str) {
    value.split_once(':').map_or((value, ""), |(at, text)| (at, text.trim()))
}

fn add(moves: &mut Vec<Option<Point>>, point: Option<Point>) {
    moves.extend((!moves.contains(&point)).then_some(point));
}

/// A rule is never assumed, since positions under the wrong one would stay in the book unseen.
fn empty_board(tree: &GameTree, root: NodeId, options: ReadOptions) -> Result<Position> {
    let line = iter::successors(Some(root), |&id| browse::children(tree, id).next());
    let telling = line.map(|id| tree.node(id)).filter(|it| it.properties().next().is_some());
    let header = Record::from_header(&Vec::from_iter(telling), options)?;
    header.rule_name.context("it names no rule; give one with --rule")?;
    Ok(header.variant.empty()?)
}
