//! A proof as a tree of alternating moves, and its file.

use anyhow::{Context, Result, bail, ensure};

use crate::{
    formats::{ReadOptions, properties, sgf},
    game::{Move, Point, Position},
    text::quoted,
};

/// The first node's property that gives the format's version.
pub const FORMAT: &str = "PROOF";
pub const VERSION: &str = "1";
/// Marks a move that leads to a position which the file has proved before.
pub const SEEN: &str = "SEEN";

/// The side to move in `start` wins.
pub struct Proof {
    pub(super) start: Position,
    /// The first stands for the start, and its point means nothing.
    pub(super) steps: Vec<Step>,
}

/// A move. The colours alternate.
#[derive(Clone, Default)]
pub struct Step {
    /// `None` for the defender's pass.
    pub point: Option<Point>,
    pub seen: bool,
    /// Indices into [`Proof::steps`], each higher than this step's own.
    pub next: Vec<usize>,
}

impl Proof {
    pub fn parse(text: &str) -> Result<Self> {
        let tree = sgf::read(text)?;
        ensure!(tree.roots().len() == 1, "it has {} games instead of one", tree.roots().len());
        match tree.node(0).get(FORMAT) {
            // A tree that someone has written by hand is checked like ours.
            None | Some(VERSION) => {}
            Some(other) => {
                bail!("it has version {}, and this release knows {VERSION}", quoted(other))
            }
        }
        let game = properties::read_start(tree.node(0), ReadOptions::default())?.game()?;
        let start = game.start().clone();

        let (mut steps, mut due) = (Vec::new(), vec![!start.to_move(); tree.ids().len()]);
        for id in tree.ids() {
            let (node, colour) = (tree.node(id), due[id as usize]);
            let next = Vec::from_iter(tree.children(id).into_iter().map(|child| child as usize));
            next.iter().for_each(|&child| due[child] = !colour);
            let read = || match properties::move_of(node, start.size())? {
                None if id == 0 => Ok(None),
                _ if id == 0 => bail!("the first node must have no move"),
                _ if ["AB", "AW", "AE"].iter().any(|key| node.get(key).is_some()) => {
                    bail!("stones are set up after the start")
                }
                Some(Move { colour: mover, point }) if mover == colour => Ok(point),
                _ => bail!("expected a move by {colour}"),
            };
            let point = read().with_context(|| format!("line {}", node.line))?;
            steps.push(Step { point, seen: node.get(SEEN).is_some(), next });
        }
        Ok(Self { start, steps })
    }
}
