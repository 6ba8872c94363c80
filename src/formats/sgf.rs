//! SGF's syntax: trees of nodes with properties. Nothing here recurses, whatever the file holds.

use anyhow::{Context, Result, bail, ensure};

use super::{
    properties::{add_property, letter, letters},
    tree::{GameTree, TreeNode},
};
use crate::{game::Move, text::quoted};

/// A proof of a game that fills the largest board nests 484 deep.
const MAX_NESTING: usize = 2000;
const MAX_PARTS: usize = 8_000_000;

pub fn is_sgf(text: &str) -> bool {
    // Some programs put a line of their own before the game.
    let starts_game = |line: &str| line.trim_start().starts_with("(;") && line.contains(']');
    text.trim_start().starts_with('(') || text.lines().any(starts_game)
}

pub fn read(text: &str) -> Result<GameTree> {
    let mut parser = SgfParser { rest: text, line: 1, tree: GameTree::default() };
    parser.parse().with_context(|| format!("line {}", parser.line))?;
    Ok(parser.tree)
}

/// `after_root` parts each game's first node from its moves.
pub fn write(tree: &GameTree, after_root: &str) -> String {
    let mut text = String::new();
    for &root in tree.roots() {
        // A variation to open, or `None` to close one.
        let mut todo = vec![Some(root)];
        while let Some(next) = todo.pop() {
            let Some(mut id) = next else {
                text.push(')');
                continue;
            };
            text += if text.is_empty() { "(" } else { "\n(" };
            let variations = loop {
                write_node(&mut text, tree.node(id));
                text += if id == root { after_root } else { "" };
                let children = tree.children(id);
                let [only] = children[..] else { break children };
                id = only;
            };
            todo.push(None);
            todo.extend(variations.into_iter().rev().map(Some));
        }
    }
    text + "\n"
}

fn write_node(text: &mut String, node: &TreeNode) {
    text.push(';');
    if let Some(Move { colour, point }) = node.played {
        *text += &format!("{}[{}]", letter(colour), point.map(letters).unwrap_or_default());
    }
    for values in node.properties.chunk_by(|a, b| a.0 == b.0) {
        *text += &values[0].0;
        for (_, value) in values {
            *text += &format!("[{}]", value.replace('\\', r"\\").replace(']', r"\]"));
        }
    }
}

struct SgfParser<'a> {
    rest: &'a str,
    line: u32,
    tree: GameTree,
}

impl SgfParser<'_> {
    fn parse(&mut self) -> Result<()> {
        // The node before each open variation, and the last one of the innermost.
        let (mut open, mut last) = (Vec::new(), None);
        let (mut key, mut in_node, mut parts) = (String::new(), false, 0);
        while let Some(sign) = self.next() {
            match sign {
                // Between games, files carry all sorts of notes.
                _ if open.is_empty()
                    && !(sign == '(' && self.rest.trim_start().starts_with(';')) =>
                {
                    ensure!(
                        sign != ';' || self.tree.roots().is_empty(),
                        "a node is outside the game: is a ( missing?"
                    );
                }
                _ if sign.is_whitespace() => {}
                '(' => {
                    ensure!(open.len() < MAX_NESTING, "variations nest over {MAX_NESTING} deep");
                    open.push(last);
                    in_node = false;
                }
                ')' => (last, in_node) = (open.pop().flatten(), false),
                ';' => {
                    let node =
                        self.tree.add(last, TreeNode { line: self.line, ..TreeNode::default() });
                    (last, in_node, parts) = (Some(node), true, parts + 1);
                    key.clear();
                }
                '[' if in_node && !key.is_empty() => {
                    let value = self.value()?;
                    add_property(self.tree.node_mut(last.context("no node")?), &key, value);
                    parts += 1;
                }
                _ if in_node && sign.is_ascii_alphabetic() => key = self.key(sign)?,
                _ => bail!("unexpected {}", quoted(&sign.to_string())),
            }
            ensure!(parts <= MAX_PARTS, "it has over {MAX_PARTS} nodes and values");
        }
        ensure!(open.is_empty(), "the file ends before the game's closing )");
        ensure!(!self.tree.roots().is_empty(), "there is no game, which would start with (;");
        Ok(())
    }

    /// Old files spell keys out, as in `AddBlack`, and only the capitals count.
    fn key(&mut self, first: char) -> Result<String> {
        let length = self.rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let word = format!("{first}{}", &self.rest[..length]);
        self.rest = &self.rest[length..];
        ensure!(self.rest.trim_start().starts_with('['), "{} has no [value]", quoted(&word));
        ensure!(word.len() <= 32, "{} is too long for a key", quoted(&word));
        let capitals = word.replace(|c: char| c.is_ascii_lowercase(), "");
        Ok(if capitals.is_empty() { word.to_ascii_uppercase() } else { capitals })
    }

    fn value(&mut self) -> Result<String> {
        let (mut value, start) = (String::new(), self.line);
        while let Some(sign) = self.next() {
            match sign {
                ']' => return Ok(value),
                '\\' => value.extend(self.next().filter(|&escaped| escaped != '\n')),
                _ => value.push(sign),
            }
        }
        self.line = start;
        bail!("a [ is never closed")
    }

    fn next(&mut self) -> Option<char> {
        let sign = self.rest.chars().next()?;
        self.rest = &self.rest[sign.len_utf8()..];
        self.line += u32::from(sign == '\n');
        Some(sign)
    }
}
