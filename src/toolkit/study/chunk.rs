//! The stored form of a study: chunks of [changes](Change), which build it from nothing.
//!
//! A chunk is its version and then its changes, each a tag and its fields. Numbers are unsigned
//! LEB128, one that may be absent is stored plus one, and text is its length and its UTF-8. A branch
//! is its number of nodes and then, for each in pre-order, its move, its properties, and how many
//! subtrees end with it. A move is 0 for none, 1 or 2 for a pass by Black or White, and 3 or 4 for
//! their stone, followed by its column and its row from the top.

use anyhow::{Context, Result, bail, ensure};

use super::{change::Change, splice::packed};
use crate::{
    formats::{
        builder::NO_MEMORY,
        tree::{GameTree, NodeId, PackedNode},
    },
    game::{Colour, Move, Point, Rule, SIZES},
};

const VERSION: u32 = 1;

const INSERT: u32 = 0;
const REMOVE: u32 = 1;
const REORDER: u32 = 2;
const PROPERTIES: u32 = 3;
const OVERRIDES: u32 = 4;

/// It has no bytes until it has a change.
#[derive(Clone, Default)]
pub struct ChunkWriter(pub Vec<u8>);

impl ChunkWriter {
    pub fn change(&mut self, change: &Change) {
        match *change {
            Change::Insert { parent, at, ref branch } => self.insert(parent, at, branch),
            Change::Remove { node } => self.start(REMOVE, &[node]),
            Change::Reorder { node, to } => self.start(REORDER, &[node, to]),
            Change::Properties { node, ref text } => {
                self.start(PROPERTIES, &[node]);
                self.text(text);
            }
            Change::Overrides { rule, size } => {
                let rule = rule.map(|rule| rule.number() as u32);
                self.start(OVERRIDES, &[rule, size.map(u32::from)].map(plus_one));
            }
        }
    }

    pub fn insert(&mut self, parent: Option<NodeId>, at: NodeId, branch: &GameTree) {
        self.start(INSERT, &[plus_one(parent), at, branch.ids().end]);
        let mut ends = Vec::new();
        for (id, node) in branch.ids().zip(branch.nodes()) {
            match node.played {
                None => self.number(0),
                Some(Move { colour, point }) => {
                    self.number(1 + u32::from(colour == Colour::White) + point.map_or(0, |_| 2));
                    point.iter().flat_map(|it| [it.x, it.y]).for_each(|at| self.number(at.into()));
                }
            }
            self.text(&packed(node.properties()));
            ends.push(id + node.subtree_length);
            let ended = std::iter::from_fn(|| ends.pop_if(|end| *end == id + 1)).count();
            self.number(ended as u32);
        }
    }

    fn start(&mut self, tag: u32, numbers: &[u32]) {
        if self.0.is_empty() {
            self.number(VERSION);
        }
        self.number(tag);
        numbers.iter().for_each(|&number| self.number(number));
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.0.extend(text.as_bytes());
    }

    fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}

fn plus_one(number: Option<u32>) -> u32 {
    number.map_or(0, |it| it + 1)
}

pub fn read(chunk: &[u8]) -> Result<Vec<Change>> {
    let (mut reader, mut changes) = (Reader(chunk), Vec::new());
    let version = reader.number()?;
    ensure!(version == VERSION, "it has version {version}, and this release knows {VERSION}");
    while !reader.0.is_empty() {
        changes.push(reader.change()?);
    }
    Ok(changes)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn change(&mut self) -> Result<Change> {
        Ok(match self.number()? {
            INSERT => Change::Insert {
                parent: self.optional()?,
                at: self.number()?,
                branch: self.branch()?,
            },
            REMOVE => Change::Remove { node: self.number()? },
            REORDER => Change::Reorder { node: self.number()?, to: self.number()? },
            PROPERTIES => Change::Properties { node: self.number()?, text: self.text()?.into() },
            OVERRIDES => {
                let rule = |number| Rule::ALL.into_iter().find(|it| it.number() as u32 == number);
                let size = |number| SIZES.into_iter().find(|&it| u32::from(it) == number);
                Change::Overrides { rule: self.one_of(rule)?, size: self.one_of(size)? }
            }
            tag => bail!("{tag} is no kind of change"),
        })
    }

    fn branch(&mut self) -> Result<GameTree> {
        let (count, mut tree, mut open) = (self.number()?, GameTree::default(), Vec::new());
        ensure!((1..=self.0.len()).contains(&(count as usize)), "it is cut short");
        tree.slots.try_reserve_exact(count as usize).context(NO_MEMORY)?;
        for id in 0..count {
            let (played, text) = (self.played()?, tree.text.len().try_into()?);
            tree.slots.push(PackedNode { played, end: 0, text, line: 0 });
            tree.text += self.text()?;
            open.push(id as usize);
            for _ in 0..self.number()? {
                tree.slots[open.pop().context("a branch ends twice")?].end = id + 1;
            }
        }
        ensure!(open.is_empty(), "a branch has no end");
        Ok(tree)
    }

    fn played(&mut self) -> Result<Option<Move>> {
        let Some(kind) = self.optional()? else { return Ok(None) };
        let point = match kind {
            0 | 1 => None,
            2 | 3 => Some(Point::new(self.number()?.try_into()?, self.number()?.try_into()?)),
            _ => bail!("a move is damaged"),
        };
        Ok(Some(Move { colour: Colour::BOTH[kind as usize % 2], point }))
    }

    fn one_of<T>(&mut self, find: impl Fn(u32) -> Option<T>) -> Result<Option<T>> {
        let known = |number| find(number).with_context(|| format!("{number} is no rule or size"));
        self.optional()?.map(known).transpose()
    }

    fn optional(&mut self) -> Result<Option<u32>> {
        Ok(self.number()?.checked_sub(1))
    }

    fn text(&mut self) -> Result<&'a str> {
        let length = self.number()? as usize;
        Ok(str::from_utf8(self.0.split_off(..length).context("it is cut short")?)?)
    }

    fn number(&mut self) -> Result<u32> {
        let mut number = 0;
        for shift in (0..u32::BITS).step_by(7) {
            let byte = self.0.split_off_first().context("it is cut short")?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Ok(number);
            }
        }
        bail!("a number is too long")
    }
}
