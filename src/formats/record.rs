//! One line of play out of a game tree, with what the file says about the game.

use anyhow::{Context, Result, bail, ensure};

use super::{
    ReadOptions,
    properties::{self, MAX_MOVES},
    tree::{GameTree, Property, TreeNode},
};
use crate::game::{Colour, Error, Game, Move, Point, Position, Variant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    pub played: Move,
    pub ms: u64,
    pub comment: String,
}

/// Its stones all fit on the board, but it may go on after the game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub variant: Variant,
    /// Names, result, comment and the like, under their SGF keys.
    pub facts: Vec<Property>,
    /// The stones before the first move, and who is then to move.
    pub setup: Vec<(Colour, Point)>,
    pub first: Colour,
    pub moves: Vec<RecordedMove>,
    /// How many games its file has, and how many lines this game has.
    pub among: [usize; 2],
}

impl Record {
    pub fn new(variant: Variant) -> Self {
        let (facts, setup, moves) = Default::default();
        Self { variant, facts, setup, first: Colour::Black, moves, among: [1, 1] }
    }

    /// A record without moves, whose stones are set up as in `position`.
    pub fn of_position(position: &Position) -> Self {
        let stone = |point| Some((position.colour_at(point)?, point));
        let setup = position.points().filter_map(stone).collect();
        Self { setup, first: position.to_move(), ..Self::new(Variant::of(position)) }
    }

    /// The line of `tree` that `options` choose.
    pub fn from_tree(tree: &GameTree, options: ReadOptions) -> Result<Self> {
        let root = tree.roots()[choose("game", options.game, tree.roots().len())?];
        let leaves = tree.leaves(root);
        let leaf = leaves[choose("variation", options.variation, leaves.len())?];

        let mut record = properties::read_start(tree.node(root), options)?;
        record.among = [tree.roots().len(), leaves.len()];
        let mut position = record.position(0)?;
        for id in tree.path_to(leaf) {
            let node = tree.node(id);
            let mut read = || {
                if id != root {
                    record.read_setup(node, &mut position)?;
                }
                record.read_move(node, node.get("C").filter(|_| id != root), &mut position)
            };
            read().with_context(|| format!("line {}", node.line))?;
        }
        record.first = record.moves.first().map_or(record.first, |first| first.played.colour);
        Ok(record)
    }

    fn read_setup(&mut self, node: &TreeNode, position: &mut Position) -> Result<()> {
        let (stones, is_start) = (properties::stones(node)?, self.moves.is_empty());
        ensure!(node.get("AE").is_none(), "stones are taken off the board");
        ensure!(is_start || stones.is_empty(), "stones are set up after the first move");
        stones.iter().try_for_each(|&(colour, point)| place(position, point, colour))?;
        self.setup.extend(stones);
        self.first = properties::player(node)?.filter(|_| is_start).unwrap_or(self.first);
        Ok(())
    }

    fn read_move(
        &mut self,
        node: &TreeNode,
        comment: Option<&str>,
        position: &mut Position,
    ) -> Result<()> {
        let number = self.moves.len() + 1;
        let context = || format!("move {number}");
        if let Some(played) = properties::move_of(node, self.variant.size).with_context(context)? {
            ensure!(number <= MAX_MOVES, "the line has over {MAX_MOVES} moves");
            if let Some(point) = played.point {
                place(position, point, played.colour).with_context(context)?;
            }
            self.push(played, node.ms);
        }
        comment.into_iter().for_each(|comment| self.add_comment(comment));
        Ok(())
    }

    pub fn to_tree(&self) -> GameTree {
        let root =
            TreeNode { properties: properties::start_properties(self), ..TreeNode::default() };
        let moves = self.moves.iter().map(|RecordedMove { played, ms, comment }| {
            let comment = (!comment.is_empty()).then(|| ("C".into(), comment.clone()));
            TreeNode {
                played: Some(*played),
                ms: *ms,
                properties: Vec::from_iter(comment),
                line: 0,
            }
        });
        GameTree::of_line([root].into_iter().chain(moves))
    }

    pub fn push(&mut self, played: Move, ms: u64) {
        self.moves.push(RecordedMove { played, ms, comment: String::new() });
    }

    /// Adds to the last move's comment, or to the game's.
    fn add_comment(&mut self, more: &str) {
        if self.moves.is_empty() && self.fact("C").is_none() {
            self.facts.push(("C".into(), String::new()));
        }
        let of_game = self.facts.iter_mut().find(|(key, _)| key == "C").map(|(_, text)| text);
        if let Some(comment) = self.moves.last_mut().map(|last| &mut last.comment).or(of_game) {
            *comment += if comment.is_empty() { "" } else { "\n" };
            *comment += more;
        }
    }

    pub fn fact(&self, key: &str) -> Option<&str> {
        self.facts.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// The position after `count` moves. It fails for a stone off the board or on another.
    pub fn position(&self, count: usize) -> Result<Position> {
        let mut position = self.variant.empty()?;
        for &(colour, point) in &self.setup {
            place(&mut position, point, colour)?;
        }
        position.set_to_move(self.first);
        for (number, RecordedMove { played, .. }) in (1..).zip(&self.moves[..count]) {
            let placed = played.point.map(|point| place(&mut position, point, played.colour));
            placed.transpose().with_context(|| format!("move {number}"))?;
            position.set_to_move(!played.colour);
        }
        if let Some(next) = self.moves.get(count) {
            position.set_to_move(next.played.colour);
        }
        Ok(position)
    }

    /// The game, up to the five or the foul that ends it. It fails if a five is set up.
    pub fn game(&self) -> Result<Game> {
        let start = self.position(0)?;
        if let Some((colour, point)) = start.five() {
            bail!("{colour} already has five, through {point}");
        }
        let mut game = Game::starting_at(start);
        for recorded in &self.moves {
            match game.push(recorded.played) {
                Err(Error::GameOver) => break,
                verdict => verdict?,
            };
        }
        Ok(game)
    }

    /// For the formats that know only alternating moves from an empty board.
    pub(super) fn alternating_points(&self) -> Result<Vec<Point>> {
        ensure!(self.setup.is_empty(), "only SGF can hold the stones that are set up");
        let turns = Colour::BOTH.into_iter().cycle();
        let each = (1..).zip(&self.moves).zip(turns).map(|((number, recorded), due)| {
            let point = recorded.played.point.filter(|_| recorded.played.colour == due);
            point.with_context(|| {
                format!("move {number} is a pass or out of turn, which only SGF can hold")
            })
        });
        each.collect()
    }
}

/// The index of the `wanted` one among `count`, which is the first unless it was asked for.
fn choose(what: &str, wanted: Option<u32>, count: usize) -> Result<usize> {
    let number = wanted.map_or(1, |number| number as usize);
    ensure!((1..=count).contains(&number), "there is no {what} {number}, only {count}");
    Ok(number - 1)
}

/// With the point named as people write it.
fn place(position: &mut Position, point: Point, colour: Colour) -> Result<()> {
    match position.place(point, colour) {
        Err(Error::Occupied(_)) => bail!("{point} is occupied"),
        Err(Error::OffBoard(_)) => bail!("{point} is off the board; is the size right?"),
        other => Ok(other?),
    }
}
