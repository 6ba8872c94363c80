//! SGF's syntax: trees of nodes with properties. Nothing here recurses, whatever the file holds.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::{
    builder::TreeBuilder,
    lines::Cursor,
    properties::{add_property, colour_of, is_private, letter, letters},
    tree::{GameTree, TreeNode},
};
use crate::{
    game::{Colour, Move},
    platform::text::quoted,
};

const MAX_KEY: usize = 32;
/// How far a name may go on after a `]` that was not escaped. The bound keeps reading linear.
const MAX_NAME_REST: usize = 200;

pub fn is_sgf(text: &str) -> bool {
    // Some programs put a line of their own before the game.
    let starts_game = |line: &str| line.trim_start().starts_with("(;") && line.contains(']');
    text.trim_start().starts_with('(') || text.lines().any(starts_game)
}

pub fn read(text: &str, tree: TreeBuilder) -> Result<GameTree> {
    SgfParser { text: Cursor { rest: text, line: 1 }, tree, parts_moves: true, mover: None }.read()
}

/// A part of a proof, which starts on this `line`. It has just the nodes that a viewer would show.
pub fn read_from(text: &str, line: u32, tree: TreeBuilder) -> Result<GameTree> {
    SgfParser { text: Cursor { rest: text, line }, tree, parts_moves: false, mover: None }.read()
}

/// Where the second game starts, if `text` goes that far. It may be the head of a longer file.
pub fn second_game(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth, mut has_game) = (0, 0_usize, false);
    loop {
        let rest = text.get(at + 1..)?;
        match text[at] {
            b'(' if depth > 0 => depth += 1,
            b'(' if !rest.trim_ascii_start().starts_with(b";") => {}
            b'(' if has_game => return Some(at),
            b'(' => (depth, has_game) = (1, true),
            b')' => depth = depth.saturating_sub(1),
            b'[' if depth > 0 => at += value_length(rest)? + 1,
            _ => {}
        }
        at += 1;
    }
}

/// `after_root` parts each game's first node from its moves.
pub fn write(tree: &GameTree, after_root: &str) -> String {
    write_with_head(tree, after_root, &[])
}

/// Each game starts with the properties of `head`, in place of its own under those keys.
pub fn write_with_head(tree: &GameTree, after_root: &str, head: &[(&str, String)]) -> String {
    // Where each open variation ends.
    let (mut text, mut ends) = (String::new(), Vec::new());
    let mut length_before = 0;
    for (id, node) in tree.ids().zip(tree.nodes()) {
        let (is_root, is_only_child) = (ends.is_empty(), node.subtree_length + 1 == length_before);
        if !is_only_child {
            text += if text.is_empty() { "(" } else { "\n(" };
            ends.push(id + node.subtree_length);
        }
        write_node(&mut text, node, head, is_root);
        text += if is_root { after_root } else { "" };
        while ends.pop_if(|end| *end == id + 1).is_some() {
            text.push(')');
        }
        length_before = node.subtree_length;
    }
    text + "\n"
}

fn write_node(text: &mut String, node: TreeNode, head: &[(&str, String)], is_root: bool) {
    text.push(';');
    if let Some(Move { colour, point }) = node.played {
        text.extend([letter(colour), "[", &point.map(letters).unwrap_or_default(), "]"]);
    }
    let mut last_key = "";
    let own =
        node.properties().filter(|&(key, _)| !is_private(key) && head.iter().all(|it| it.0 != key));
    for (key, value) in head.iter().filter(|_| is_root).map(|it| worded(node, it)).chain(own) {
        *text += if std::mem::replace(&mut last_key, key) == key { "" } else { key };
        text.extend(["[", &value.replace('\\', r"\\").replace(']', r"\]"), "]"]);
    }
}

/// A file's own name for its rule may name an opening rule too, so it stays while it is true.
fn worded<'a>(root: TreeNode<'a>, (key, value): &'a (&str, String)) -> (&'a str, &'a str) {
    let is_true = |own: &&str| *key == "RU" && super::rule_named(own) == super::rule_named(value);
    (key, root.get(key).filter(is_true).unwrap_or(value))
}

struct SgfParser<'a> {
    text: Cursor<'a>,
    tree: TreeBuilder,
    /// Some programs write a whole game in one node. Then each reply starts a node of its own.
    parts_moves: bool,
    /// Who has moved in the last node.
    mover: Option<Colour>,
}

impl SgfParser<'_> {
    fn read(mut self) -> Result<GameTree> {
        self.parse().with_context(|| format!("line {}", self.text.line))?;
        self.tree.finish()
    }

    fn parse(&mut self) -> Result<()> {
        ensure!(self.find_game()?, "there is no game, which would start with (;");
        let mut in_node = false;
        loop {
            self.text.skip_space();
            let sign = self.text.rest.chars().next();
            match sign.context("the file ends before the game's closing )")? {
                '(' => self.tree.open()?,
                ')' => self.tree.close(),
                ';' => self.tree.node(self.text.line, None)?,
                sign if in_node && sign.is_ascii_alphanumeric() => {
                    self.property()?;
                    continue;
                }
                sign => bail!("unexpected {}", quoted(&sign.to_string())),
            }
            (in_node, self.mover) = (self.text.take(1) == ";", None);
            if !self.tree.is_in_game() && !self.find_game()? {
                return Ok(());
            }
        }
    }

    /// Skips to the next game, and says whether there is one. Files carry all sorts of notes
    /// around their games, but a move there means that a bracket is wrong.
    fn find_game(&mut self) -> Result<bool> {
        self.text.skip_space();
        let (rest, line) = (self.text.rest, self.text.line);
        let after = |at: usize| rest[at + 1..].trim_start();
        let start = rest.match_indices('(').find(|&(at, _)| after(at).starts_with(';'));
        let outside = &rest[..start.map_or(rest.len(), |(at, _)| at)];
        let is_move = |node: &str| node.starts_with("B[") || node.starts_with("W[");
        if let Some((at, _)) = outside.match_indices(';').find(|&(at, _)| is_move(after(at))) {
            self.text.take(at);
            bail!("a node is outside the game: is a ( missing?");
        } else if !outside.is_empty() {
            let what =
                || format!("{} is outside the game, and is left out", quoted(outside.trim()));
            self.tree.mention(line, what);
        }
        self.text.take(outside.len());
        Ok(start.is_some())
    }

    fn property(&mut self) -> Result<()> {
        let word =
            self.text.take(self.text.rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
        self.text.skip_space();
        ensure!(self.text.rest.starts_with('['), "{} has no [value]", quoted(word));
        ensure!(word.len() <= MAX_KEY, "{} is too long for a key", quoted(word));
        let key = key(word);
        if let Some(colour) = colour_of(&key)
            && self.mover.replace(colour) == Some(!colour)
            && self.parts_moves
        {
            self.tree.node(self.text.line, None)?;
        }
        while self.text.rest.starts_with('[') {
            let length =
                value_length(&self.text.rest.as_bytes()[1..]).context("a [ is never closed")?;
            let value = &self.text.take(length + 2)[1..=length];
            add_property(&mut self.tree, &key, &unescaped(value))?;
            self.text.skip_space();
        }
        Ok(())
    }
}

/// Old files spell keys out, as in `AddBlack`, and the small letters do not count.
fn key(word: &str) -> Cow<'_, str> {
    let is_small = |c: char| c.is_ascii_lowercase();
    match (word.contains(is_small), word.contains(|c: char| c.is_ascii_uppercase())) {
        (false, _) => word.into(),
        (true, true) => word.replace(is_small, "").into(),
        (true, false) => word.to_ascii_uppercase().into(),
    }
}

/// Up to the `]` that ends the value with which `text` starts.
///
/// By the standard that is the first one, but servers write `PB[[club]name]`. So where brackets
/// pair up soon after, the value ends there. That never happens in a correct file, in which each
/// later `]` has a `[` of its own.
fn value_length(text: &[u8]) -> Option<usize> {
    let (mut bytes, mut depth) = (text.iter().copied().enumerate(), 1_usize);
    let mut first = None;
    while let Some((at, byte)) = bytes.next() {
        if first.is_some_and(|first| at > first + MAX_NAME_REST || b";\n".contains(&byte)) {
            break;
        }
        match byte {
            b'\\' => _ = bytes.next(),
            // What may be a stone is never taken into a name.
            b'[' if first.is_some() && matches!(text[at - 1], b'B' | b'W') => break,
            b'[' => depth += 1,
            b']' if depth == 1 => return Some(at),
            b']' => (first, depth) = (first.or(Some(at)), depth - 1),
            _ => {}
        }
    }
    first
}

fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let (mut signs, mut text) = (value.chars(), String::new());
    while let Some(sign) = signs.next() {
        text.extend(if sign == '\\' { signs.next().filter(|&it| it != '\n') } else { Some(sign) });
    }
    text.into()
}
