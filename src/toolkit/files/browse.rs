//! Finding one's way in a whole tree: its games, and what follows given moves.

use std::iter;

use anyhow::{Context, Result, bail, ensure};

use crate::{
    formats::{
        ReadOptions, Record,
        properties::{self, letters, moves_of},
        tree::{GameTree, NodeId, TreeNode},
    },
    game::{Move, Point, Symmetry, parse_points},
};

/// A way on from the given moves. Games that take the same one are counted together.
pub struct Branch<'a> {
    /// `None` for the lines that end here.
    pub next: Option<Move>,
    pub lines: usize,
    /// These three are of its first line.
    pub label: Option<&'a str>,
    pub node: TreeNode<'a>,
    id: NodeId,
}

/// Points as people type them, among which `pass` may stand.
pub fn parse_path(text: &str) -> Result<Vec<Option<Point>>> {
    let mut path = Vec::new();
    for (index, part) in text.to_lowercase().replace(',', " ").split("pass").enumerate() {
        path.extend((index > 0).then_some(None));
        path.extend(parse_points(part)?.into_iter().map(Some));
    }
    Ok(path)
}

/// Each game's root.
pub fn games(tree: &GameTree) -> impl Iterator<Item = NodeId> {
    let next = |&id: &NodeId| Some(id + tree.node(id).subtree_length);
    let exists = |id: &NodeId| tree.ids().contains(id);
    iter::successors(Some(0).filter(exists), move |id| next(id).filter(exists))
}

/// The ways on from `path`, in the file's order, in the chosen game or else in all.
pub fn branches<'a>(
    tree: &'a GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Result<Vec<Branch<'a>>> {
    let (number, count) = (options.game.unwrap_or(0) as usize, tree.among[0]);
    ensure!(number <= count, "there is no game {number}, only {count}");
    let (found, most) = follow(tree, path, options);
    if !found.is_empty() {
        return Ok(found);
    }
    let name = |point: Option<Point>| point.map_or("pass".into(), |it| it.to_string());
    let hint = image(tree, path, options).map_or(String::new(), |image| {
        let moves = Vec::from_iter(image.into_iter().map(name)).join(" ");
        format!("; turned or mirrored, the file has these moves as {moves}")
    });
    let (name, number, rows) = (name(path.get(most).copied().flatten()), most + 1, options.rows);
    bail!("no line goes on with {name} as move {number}; rows count from the {rows}{hint}")
}

/// The branches, and the most moves of `path` that any line has.
fn follow<'a>(
    tree: &'a GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> (Vec<Branch<'a>>, usize) {
    let (mut found, mut most) = (Vec::<Branch>::new(), 0);
    let number = options.game.unwrap_or(0) as usize;
    for (_, root) in (1..).zip(games(tree)).filter(|&(game, _)| number == 0 || game == number) {
        let size = size(tree.node(root), options);
        // The nodes still to visit, each with its parent and how many moves have led to it.
        let mut pending = vec![(root, root, 0)];
        while let Some((id, parent, before)) = pending.pop() {
            let node = tree.node(id);
            // A damaged move leads nowhere. Only a line that is read names the fault.
            let Ok(moves) = moves_of(node, size) else { continue };
            let seen = |played: &Move| options.rows.turn_move(*played, size);
            let pairs = moves.iter().zip(&path[before..]);
            let same = pairs.take_while(|(played, point)| seen(played).point == **point).count();
            let (reached, next) = (before + same, moves.get(same));
            most = most.max(reached);
            if next.is_none() && node.subtree_length > 1 {
                let first = pending.len();
                pending.extend(children(tree, id).map(|child| (child, id, reached)));
                pending[first..].reverse();
            } else if reached == path.len() {
                let subtree = id..id + node.subtree_length;
                let lines = subtree.filter(|&id| tree.node(id).subtree_length == 1).count();
                let label = next.and_then(|played| label(tree.node(parent), played.point?));
                let next = next.map(seen);
                match found.iter_mut().find(|known| known.next == next) {
                    Some(known) => known.lines += lines,
                    None => found.push(Branch { next, lines, label, node, id }),
                }
            }
        }
    }
    (found, most)
}

/// A turn or a mirror image of `path` that the tree has. A library keeps one of the eight.
fn image(
    tree: &GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Option<Vec<Option<Point>>> {
    let size = size(tree.nodes().next()?, options);
    path.iter().flatten().all(|point| point.x.max(point.y) < size).then_some(())?;
    let turned = |symmetry: Symmetry| {
        Vec::from_iter(path.iter().map(|point| point.map(|it| symmetry.apply(it, size))))
    };
    Symmetry::ALL.into_iter().map(turned).find(|image| !follow(tree, image, options).0.is_empty())
}

fn size(root: TreeNode, options: ReadOptions) -> u8 {
    options.variant(None, root.get("SZ").and_then(|it| properties::read_size(it).ok())).size
}

/// The first line that starts with `path`, to its end.
pub fn line_through(
    tree: &GameTree,
    path: &[Option<Point>],
    options: ReadOptions,
) -> Result<Record> {
    let target = branches(tree, path, options)?[0].id;
    let holds = |&id: &NodeId| target < id + tree.node(id).subtree_length;
    let root = games(tree).find(holds).context("there is no game")?;
    let line = iter::successors(Some(root), |&id| children(tree, id).find(holds));
    let nodes = Vec::from_iter(line.map(|id| tree.node(id)));
    Ok(Record::from_nodes(&nodes, options)?.with_notes_of(tree))
}

/// The first line of a game.
pub fn main_line(tree: &GameTree, root: NodeId, options: ReadOptions) -> Result<Record> {
    let line = iter::successors(Some(root), |&id| children(tree, id).next());
    Record::from_nodes(&Vec::from_iter(line.map(|id| tree.node(id))), options)
}

pub fn children(tree: &GameTree, parent: NodeId) -> impl Iterator<Item = NodeId> {
    let end = parent + tree.node(parent).subtree_length;
    let inside = move |id: NodeId| (id < end).then_some(id);
    iter::successors(inside(parent + 1), move |&id| inside(id + tree.node(id).subtree_length))
}

fn label(node: TreeNode<'_>, point: Point) -> Option<&str> {
    node.values("LB").find_map(|value| value.strip_prefix(&letters(point))?.strip_prefix(':'))
}
