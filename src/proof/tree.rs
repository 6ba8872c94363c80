//! A proof as a tree of alternating moves, and its file.

use std::iter;

use anyhow::{Context, Result, bail, ensure};

use crate::{
    formats::{
        GameResult, ReadOptions, Record,
        builder::{NO_MEMORY, TreeBuilder},
        properties::{self, DISPLAY, FACTS},
        sgf,
        tree::TreeNode,
    },
    game::{Move, Point, Position},
    platform::text::quoted,
};

/// The first node's property that gives the format's version.
pub const FORMAT: &str = "PROOF";
/// Marks a defence that leads to a position which the file proves elsewhere.
pub const SEEN: &str = "SEEN";
/// Marks a defence whose answer also answers all others outside its zone.
pub const ZONE: &str = "ZONE";
/// What the first node alone may say, and only once.
const ONCE: [&str; 5] = [FORMAT, "SZ", "RU", "PL", "RE"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProofVersion {
    /// One game, in which every attack threatens a win by fours.
    Threats = 1,
    /// Any attack is allowed, and the first game may rest on the others.
    Lemmas = 2,
}

/// The side to move in `start` wins.
pub struct Proof {
    pub(crate) version: ProofVersion,
    pub(crate) start: Position,
    /// Each step before those that follow from it. The first stands for the start, and its point
    /// means nothing.
    pub(crate) steps: Vec<ProofStep>,
    pub(crate) is_rule_assumed: bool,
}

/// A move. The colours alternate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ProofStep {
    /// `None` for the defender's pass.
    pub point: Option<Point>,
    pub seen: bool,
    pub covers: bool,
    /// How many steps its branch has, with itself.
    pub length: u32,
}

impl ProofStep {
    pub fn new(point: Option<Point>) -> Self {
        Self { point, seen: false, covers: false, length: 1 }
    }
}

/// A step and all that follow from it.
#[derive(Clone, Copy)]
pub struct Subproof<'a>(pub &'a [ProofStep]);

impl Subproof<'_> {
    pub fn point(self) -> Option<Point> {
        self.0[0].point
    }

    pub fn is_leaf(self) -> bool {
        self.0.len() == 1
    }

    /// The branches that start with the next move.
    pub fn next(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        iter::from_fn(move || rest.split_off(..rest.first()?.length as usize).map(Self))
    }

    /// The first of them with this move.
    pub fn after(self, point: Option<Point>) -> Option<Self> {
        self.next().find(|next| next.point() == point)
    }
}

impl Proof {
    /// A viewer must show what was checked. So a file is refused if it has anything beyond the
    /// position, the moves, and words and marks for people.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_from(text, 1)
    }

    /// A game of a file, which starts on this `line`.
    pub(crate) fn parse_from(text: &str, line: u32) -> Result<Self> {
        let tree = sgf::read_from(text, line, TreeBuilder::default())?;
        ensure!(tree.among[0] == 1, "it has {} games instead of one", tree.among[0]);
        if let Some(note) = tree.notes.first() {
            bail!("all of a proof must be checked, but {note}");
        }
        let root = tree.node(0);
        // A tree that someone has written by hand has no version, and is checked like ours.
        let version = match root.get(FORMAT) {
            None | Some("1") => ProofVersion::Threats,
            Some("2") => ProofVersion::Lemmas,
            Some(other) => {
                bail!("it has version {}, and this release knows 1 and 2", quoted(other))
            }
        };
        let record = Record::from_nodes(&[root], ReadOptions::default())?;
        let start = record.game()?.start().clone();

        let mut steps = Vec::new();
        steps.try_reserve_exact(tree.ids().len()).context(NO_MEMORY)?;
        // Where the branch of each step on the way to this one ends.
        let mut ends = Vec::new();
        for (id, node) in tree.ids().zip(tree.nodes()) {
            while ends.pop_if(|end| *end == id).is_some() {}
            let is_attack = ends.len() % 2 == 1;
            let point = match id {
                0 => check_root(node, &start).map(|()| None),
                _ => read_move(node, &start, is_attack, version),
            };
            let point = point.with_context(|| format!("line {}", node.line))?;
            let [seen, covers] = [SEEN, ZONE].map(|key| node.get(key).is_some());
            steps.push(ProofStep { point, seen, covers, length: node.subtree_length });
            ends.push(id + node.subtree_length);
        }
        Ok(Self { version, start, steps, is_rule_assumed: record.rule_name.is_none() })
    }
}

/// Whether the start of a file gives the version of a proof.
pub fn is_proof(head: &[u8]) -> bool {
    let is_version = |rest: &[u8]| matches!(rest, [b'[', b'0'..=b'9', b']']);
    head.windows(FORMAT.len() + 3)
        .any(|it| it.strip_prefix(FORMAT.as_bytes()).is_some_and(is_version))
}

fn check_root(root: TreeNode, start: &Position) -> Result<()> {
    ensure!(properties::move_of(root, start.size())?.is_none(), "the first node must have no move");
    if let Some(key) = ONCE.into_iter().find(|key| root.values(key).nth(1).is_some()) {
        bail!("{key} is given twice");
    }
    let (winner, result) = (start.to_move(), root.get("RE").unwrap_or_default().trim());
    ensure!(
        result.is_empty() || result.to_uppercase().starts_with(GameResult::Win(winner).word()),
        "the result is {}, but the proof is for {winner}",
        quoted(result)
    );
    require_only(root, |key| ONCE.contains(&key) || ["AB", "AW"].contains(&key))
}

fn read_move(
    node: TreeNode,
    start: &Position,
    is_attack: bool,
    version: ProofVersion,
) -> Result<Option<Point>> {
    let due = if is_attack { start.to_move() } else { !start.to_move() };
    let sets_up = node.properties().any(|(key, _)| ["AB", "AW", "AE"].contains(&key));
    ensure!(!sets_up, "stones are set up after the start");
    let ends_defence = !is_attack && node.subtree_length == 1;
    require_only(node, |key| match key {
        SEEN => ends_defence,
        ZONE => !is_attack && version == ProofVersion::Lemmas,
        _ => ["B", "W"].contains(&key),
    })?;
    match properties::move_of(node, start.size())? {
        Some(Move { colour, point }) if colour == due => Ok(point),
        _ => bail!("expected a move by {due}"),
    }
}

fn require_only(node: TreeNode, is_checked: impl Fn(&str) -> bool) -> Result<()> {
    let is_for_people = |key| (FACTS.contains(&key) || DISPLAY.contains(&key)) && key != "RE";
    match node.properties().find(|&(key, _)| !is_checked(key) && !is_for_people(key)) {
        Some((key, _)) => bail!("{key} is not checked, so a proof must not have it here"),
        None => Ok(()),
    }
}
