//! SGF's syntax: trees of nodes with properties. Nothing here recurses, whatever the file holds.

use anyhow::{Context, Result, bail, ensure};

use crate::text::quoted;

/// A proof of a game that fills the largest board nests 484 deep.
const MAX_NESTING: usize = 2000;
const MAX_PARTS: usize = 8_000_000;

/// A key and one of its values.
pub type Property = (String, String);

#[derive(Debug, Default)]
pub struct Node {
    pub properties: Vec<Property>,
    /// Indices into [`Forest::nodes`].
    pub children: Vec<usize>,
    pub line: usize,
}

/// All the games of a file. A node comes after its parent and its elder siblings' descendants.
#[derive(Debug, Default)]
pub struct Forest {
    pub nodes: Vec<Node>,
    pub roots: Vec<usize>,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }
}

impl Forest {
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser { rest: text, line: 1, forest: Self::default() };
        parser.parse().with_context(|| format!("line {}", parser.line))?;
        Ok(parser.forest)
    }

    /// Adds a node under `parent`, or a new game.
    pub fn add(&mut self, parent: Option<usize>, properties: Vec<Property>) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { properties, ..Node::default() });
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children).push(index);
        index
    }

    pub fn write(&self) -> String {
        let mut text = String::new();
        // A variation to open, or `None` to close one.
        let mut todo = Vec::from_iter(self.roots.iter().rev().copied().map(Some));
        while let Some(next) = todo.pop() {
            let Some(mut index) = next else {
                text.push(')');
                continue;
            };
            text += if text.is_empty() { "(" } else { "\n(" };
            loop {
                text += &format!(";{}", properties(&self.nodes[index].properties));
                let [only] = self.nodes[index].children[..] else { break };
                index = only;
            }
            todo.push(None);
            todo.extend(self.nodes[index].children.iter().rev().copied().map(Some));
        }
        text + "\n"
    }
}

pub fn properties(properties: &[Property]) -> String {
    let mut text = String::new();
    for values in properties.chunk_by(|a, b| a.0 == b.0) {
        text += &values[0].0;
        for (_, value) in values {
            text += &format!("[{}]", value.replace('\\', r"\\").replace(']', r"\]"));
        }
    }
    text
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    forest: Forest,
}

impl Parser<'_> {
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
                        sign != ';' || self.forest.roots.is_empty(),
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
                    let node = self.forest.add(last, Vec::new());
                    self.forest.nodes[node].line = self.line;
                    (last, in_node, parts) = (Some(node), true, parts + 1);
                    key.clear();
                }
                '[' if in_node && !key.is_empty() => {
                    let property = (key.clone(), self.value()?);
                    self.forest.nodes.last_mut().context("no node")?.properties.push(property);
                    parts += 1;
                }
                _ if in_node && sign.is_ascii_alphabetic() => key = self.key(sign)?,
                _ => bail!("unexpected {}", quoted(&sign.to_string())),
            }
            ensure!(parts <= MAX_PARTS, "it has over {MAX_PARTS} nodes and values");
        }
        ensure!(open.is_empty(), "the file ends before the game's closing )");
        ensure!(!self.forest.roots.is_empty(), "there is no game, which would start with (;");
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
        self.line += usize::from(sign == '\n');
        Some(sign)
    }
}
