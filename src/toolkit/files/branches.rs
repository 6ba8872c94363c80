//! Which lines of a tree reach a position, and how they go on.

use std::{collections::BTreeMap, iter};

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::browse::{children, first_line, games, numbered_games};
use crate::{
    formats::{
        ReadOptions, Record,
        properties::{self, letters, moves_of},
        tree::{GameTree, NodeId, TreeNode, at_line},
    },
    game::{self, Colour, Move, Point, Symmetry, move_name},
};

/// What follows a position.
pub struct Branches<B> {
    pub all: Vec<B>,
    /// How many of their lines reach it turned, mirrored or by another order of moves.
    pub turned: usize,
    /// The first damaged move that was met on the way. What follows it is not counted.
    pub fault: Option<Error>,
    /// Why there are none, if no line reaches the position.
    pub miss: Option<Error>,
}

/// A way on from a position. Lines that take the same one are counted together.
pub struct Branch<'a> {
    /// `None` for the lines that end here.
    pub next: Option<Move>,
    pub lines: usize,
    /// The roots of the games whose main line takes it.
    pub games: Vec<NodeId>,
    /// These two are of its first line.
    pub label: Option<&'a str>,
    pub node: TreeNode<'a>,
}

/// A node at which a line goes on from the position, or ends in it.
struct Arrival {
    id: NodeId,
    parent: NodeId,
    /// The root, if this is a game's main line.
    game: Option<NodeId>,
    size: u8,
    /// As the file has it, with rows as the user counts them.
    next: Option<Move>,
    /// The line has the very moves that were asked for, in their order.
    is_exact: bool,
    /// Each takes the position that was asked for to the line's. There is at least one.
    symmetries: Symmetries,
}

/// In the order of [`Symmetry::ALL`].
type Symmetries = [bool; Symmetry::ALL.len()];
const ONLY_IDENTITY: Symmetries = [true, false, false, false, false, false, false, false];

/// Each move with its side, in an order that does not depend on theirs.
type Stones = Vec<(usize, Option<Point>)>;

/// A node that a walk has yet to visit.
#[derive(Clone, Copy)]
struct Visit {
    id: NodeId,
    parent: NodeId,
    /// How many moves its line has before it.
    before: usize,
    /// The images of the position that the line can then still become.
    symmetries: Symmetries,
    /// Only the very moves that were asked for will do.
    is_literal: bool,
    /// It is the game itself, and that has had no stones but its moves.
    is_main_line: bool,
}

/// What a walk through the games has found.
#[derive(Default)]
struct Walk {
    /// In the file's order.
    arrivals: Vec<Arrival>,
    /// The most moves of the path that any line starts with.
    most: usize,
    /// The moves by which the first line arrives.
    first_line: Vec<Option<Point>>,
    fault: Option<Error>,
}

/// The ways on from the position after `path`, in the chosen game or else in all. Lines count in
/// whichever image and order they reach it, and their moves are turned to the image of `path`.
pub fn branches<'a>(
    tree: &'a GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Result<Branches<Branch<'a>>> {
    let roots = numbered_games(tree, options)?.map(|(_, root)| root);
    let mut branches = branches_among(tree, roots, path, options);
    branches.miss.take().map_or(Ok(branches), Err)
}

/// The same, in the games with these roots.
pub(super) fn branches_among<'a>(
    tree: &'a GameTree,
    roots: impl Iterator<Item = NodeId>,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Branches<Branch<'a>> {
    let mut walk = Walk::of(tree, roots, path, options);
    if walk.arrivals.is_empty() {
        let miss = Some(walk.failure(path, options));
        return Branches { all: Vec::new(), turned: 0, fault: None, miss };
    }
    // So a move is named as the file has it, wherever the file has the moves that were asked for.
    walk.arrivals.sort_by_key(|arrival| !arrival.is_exact);
    let is_one_game = is_one_game(tree, options);
    let (mut all, mut turned) = (Vec::<Branch>::new(), 0);
    for Arrival { id, parent, game, size, next, is_exact, symmetries } in walk.arrivals {
        let node = tree.node(id);
        let subtree = id..id + node.subtree_length;
        let lines = subtree.filter(|&id| tree.node(id).subtree_length == 1).count();
        turned += if is_exact { 0 } else { lines };
        // In a symmetrical position, several moves are one. Only an author means them apart.
        let symmetries = if is_exact && is_one_game { ONLY_IDENTITY } else { symmetries };
        let names = Vec::from_iter(chosen(symmetries).map(|symmetry| {
            let back = |point| image(point, symmetry.inverse(), size);
            next.map(|played| Move { point: played.point.map(back), ..played })
        }));
        match names.iter().find_map(|&name| all.iter().position(|known| known.next == name)) {
            Some(known) => {
                all[known].lines += lines;
                all[known].games.extend(game);
            }
            None => {
                let point = next.and_then(|it| it.point).map(|it| options.rows.turn(it, size));
                let label = point.and_then(|point| label(tree.node(parent), point));
                all.push(Branch {
                    next: names[0],
                    lines,
                    games: Vec::from_iter(game),
                    label,
                    node,
                });
            }
        }
    }
    Branches { all, turned, fault: walk.fault, miss: None }
}

/// The first line that starts with the very moves of `path`, to its end.
pub fn line_through(
    tree: &GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Result<Record> {
    let walk = Walk::of(tree, numbered_games(tree, options)?.map(|(_, root)| root), path, options);
    let Some(target) = walk.arrivals.iter().find(|it| it.is_exact).map(|it| it.id) else {
        return Err(walk.failure(path, options));
    };
    let holds = |&id: &NodeId| target < id + tree.node(id).subtree_length;
    let root = games(tree).find(holds).context("there is no game")?;
    let line = iter::successors(Some(root), |&id| children(tree, id).find(holds));
    let nodes = Vec::from_iter(line.map(|id| tree.node(id)));
    Ok(Record::from_nodes(&nodes, options)?.with_notes_of(tree))
}

impl Walk {
    fn of(
        tree: &GameTree,
        roots: impl Iterator<Item = NodeId>,
        path: &[Option<Point>],
        options: ReadOptions,
    ) -> Self {
        let (mut walk, mut images_by_size) = (Self::default(), BTreeMap::new());
        for root in roots {
            let size = size(tree, root, options);
            let turned = |by| stones(path.iter().map(|point| point.map(|it| image(it, by, size))));
            let images = images_by_size.entry(size).or_insert_with(|| Symmetry::ALL.map(turned));
            walk.add_game(tree, (root, size), path, images, options);
        }
        walk
    }

    /// `images` are those of the position after `path`, on a board of this size.
    fn add_game(
        &mut self,
        tree: &GameTree,
        (root, size): (NodeId, u8),
        path: &[Option<Point>],
        images: &[Stones; Symmetry::ALL.len()],
        options: ReadOptions,
    ) {
        let (symmetries, is_literal, is_main_line) = ([true; 8], false, true);
        let first =
            Visit { id: root, parent: root, before: 0, symmetries, is_literal, is_main_line };
        let (mut pending, mut line) = (vec![first], Vec::new());
        while let Some(visit) = pending.pop() {
            let Visit { id, parent, before, mut symmetries, mut is_literal, mut is_main_line } =
                visit;
            let node = tree.node(id);
            let moves = match at_line(moves_of(node, size), node.line) {
                Ok(moves) => moves,
                Err(fault) => {
                    self.fault.get_or_insert(fault);
                    continue;
                }
            };
            // The path says nothing of set-up stones or of moves out of turn, so it cannot tell
            // whether such a line has reached its position in another way.
            if node.properties().any(|(key, _)| ["AB", "AW"].contains(&key)) {
                (is_literal, is_main_line) = (true, false);
            }
            line.truncate(before);
            let mut moves = moves.into_iter().map(|played| options.rows.turn_move(played, size));
            for played in moves.by_ref().take(path.len() - before) {
                is_literal |= played.colour != Colour::BOTH[line.len() % 2];
                let stone = (line.len() % 2, played.point);
                for (fits, image) in symmetries.iter_mut().zip(images) {
                    *fits = *fits && image.binary_search(&stone).is_ok();
                }
                line.push(played.point);
            }
            let same = line.iter().zip(path).take_while(|(own, asked)| own == asked).count();
            self.most = self.most.max(same);
            if is_literal {
                symmetries = if same == line.len() { ONLY_IDENTITY } else { [false; 8] };
            }
            let next = moves.next();
            if !symmetries.contains(&true) {
                continue;
            } else if next.is_none() && node.subtree_length > 1 {
                let first = pending.len();
                pending.extend(children(tree, id).map(|child| {
                    let is_main_line = is_main_line && child == id + 1;
                    Visit {
                        id: child,
                        parent: id,
                        before: line.len(),
                        symmetries,
                        is_literal,
                        is_main_line,
                    }
                }));
                pending[first..].reverse();
            } else if line.len() == path.len() {
                // A line that repeats a point or a pass has come this far without all the stones.
                let own = stones(line.iter().copied());
                symmetries.iter_mut().zip(images).for_each(|(fits, image)| *fits &= *image == own);
                if !symmetries.contains(&true) {
                    continue;
                }
                // One tree is shown as it is written, even if its size is not known.
                let checked = next.and_then(|it| it.point).filter(|_| !is_one_game(tree, options));
                let verdict = checked.map_or(Ok(()), |point| require_free(point, &line, size));
                if let Err(fault) = at_line(verdict, node.line) {
                    self.fault.get_or_insert(fault);
                    continue;
                }
                if self.arrivals.is_empty() {
                    self.first_line.clone_from(&line);
                }
                let (game, is_exact) = (is_main_line.then_some(root), same == path.len());
                self.arrivals.push(Arrival { id, parent, game, size, next, is_exact, symmetries });
            }
        }
    }

    /// Why no line has the very moves of `path`.
    fn failure(self, path: &[Option<Point>], options: ReadOptions) -> Error {
        let name = |point: &Option<Point>| move_name(*point);
        let hint = self.arrivals.first().map_or(String::new(), |Arrival { symmetries, .. }| {
            let how = if symmetries[0] { "in another order" } else { "turned or mirrored" };
            let moves = Vec::from_iter(self.first_line.iter().map(name)).join(" ");
            format!("; {how}, the file has these moves as {moves}")
        });
        let Some(missing) = path.get(self.most) else {
            return self.fault.unwrap_or_else(|| anyhow!("there is no line"));
        };
        let (name, number, rows) = (name(missing), self.most + 1, options.rows);
        let fault = self.fault.map_or(String::new(), |it| format!("; a move is damaged: {it:#}"));
        anyhow!(
            "no line goes on with {name} as move {number}; rows count from the {rows}{hint}{fault}"
        )
    }
}

fn require_free(point: Point, line: &[Option<Point>], size: u8) -> Result<()> {
    ensure!(point.x.max(point.y) < size, game::Error::OffBoard(point));
    ensure!(!line.contains(&Some(point)), game::Error::Occupied(point));
    Ok(())
}

fn is_one_game(tree: &GameTree, options: ReadOptions) -> bool {
    tree.among[0] == 1 || options.game.is_some()
}

fn chosen(symmetries: Symmetries) -> impl Iterator<Item = Symmetry> {
    Symmetry::ALL.into_iter().zip(symmetries).filter_map(|(it, is_in)| is_in.then_some(it))
}

/// A point off the board stays as it is.
fn image(point: Point, symmetry: Symmetry, size: u8) -> Point {
    if point.x.max(point.y) < size { symmetry.apply(point, size) } else { point }
}

fn stones(moves: impl Iterator<Item = Option<Point>>) -> Stones {
    let mut stones = Vec::from_iter([0, 1].into_iter().cycle().zip(moves));
    stones.sort_unstable();
    stones
}

/// Some programs give it after the root.
fn size(tree: &GameTree, root: NodeId, options: ReadOptions) -> u8 {
    let given = first_line(tree, root).find_map(|node| node.get("SZ"));
    options.variant(None, given.and_then(|it| properties::read_size(it).ok())).size
}

fn label(node: TreeNode<'_>, point: Point) -> Option<&str> {
    node.values("LB").find_map(|value| value.strip_prefix(&letters(point))?.strip_prefix(':'))
}
