//! From a library to a tree, in two passes: labels belong to earlier nodes, and the encoding shows
//! only in all the texts together.

use std::iter;

use anyhow::{Context, Result, ensure};

use super::{
    HAS_LABEL, HEADER_BYTES, MAGIC, NO_MOVE_KEY, NO_POINT, SIZE, START_KEY, TITLE_END, flag,
};
use crate::{
    formats::{
        Encoding,
        builder::{NO_MEMORY, TreeBuilder},
        decode,
        encoding::is_line_end,
        properties::letters,
        tree::GameTree,
    },
    game::{Colour, Move, Point},
};

/// The first record of the oldest libraries, which have no header.
const CENTRE: u8 = 0x78;
/// Ends an old comment.
const TOP_BIT: u8 = 0x80;

#[derive(Clone, Copy, Default)]
struct LibNode<'a> {
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// The number of the node that shows it, its point and its text.
type BoardText<'a> = (usize, Point, &'a [u8]);

pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || (bytes.starts_with(&[CENTRE]) && bytes.contains(&0))
}

pub fn read(bytes: &[u8], encoding: Option<Encoding>, mut tree: TreeBuilder) -> Result<GameTree> {
    let (labels, texts) = survey(bytes)?;
    let encodings = texts.map(|texts| encoding.unwrap_or_else(|| Encoding::detect(&texts)));
    let text_of = |bytes: &[u8]| decode(bytes, Some(encodings[script(bytes)]));
    let mut labels = labels.into_iter().peekable();
    // Who is to move, here and where each open variation began.
    let (mut colour, mut forks) = (Colour::Black, Vec::new());
    tree.open()?;
    for (number, node) in nodes(bytes)?.enumerate() {
        let node = node?;
        ensure!(tree.is_in_game(), "the library has ended, but more records follow");
        if node.has(flag::SIBLING_FOLLOWS) && number > 0 {
            forks.push(colour);
            tree.open()?;
        }
        if number == 0 {
            tree.root(0)?;
            tree.property("SZ", &SIZE.to_string())?;
        } else if !node.has(flag::NO_MOVE) {
            tree.node(0, Some(Move { colour, point: node.point }))?;
            colour = !colour;
        } else if !node.is_only_a_label() {
            tree.node(0, None)?;
            tree.property(NO_MOVE_KEY, &node.point.map(letters).unwrap_or_default())?;
        }
        node.describe(&mut tree, text_of)?;
        while let Some((_, point, text)) = labels.next_if(|label| label.0 == number) {
            tree.property("LB", &format!("{}:{}", letters(point), text_of(text)?))?;
        }
        if node.has(flag::LEAF) {
            tree.close();
            colour = forks.pop().unwrap_or(colour);
        }
    }
    if !forks.is_empty() {
        tree.note(0, || "it ends before its last variations: is it cut short?".into());
    }
    Ok(GameTree { is_library: true, ..tree.finish()? })
}

/// The labels in the order of the nodes that show them, and the texts of each [`script`] together.
fn survey(bytes: &[u8]) -> Result<(Vec<BoardText<'_>>, [Vec<u8>; 2])> {
    let (mut labels, mut texts) = (Vec::new(), [Vec::new(), Vec::new()]);
    let (mut parent, mut forks) = (0, Vec::new());
    for (number, node) in nodes(bytes)?.enumerate() {
        let node = node?;
        if let Some(point) = node.point.filter(|_| !node.label.is_empty()) {
            labels.try_reserve(1).context(NO_MEMORY)?;
            labels.push((parent, point, node.label));
        }
        let comment = if node.has(flag::OLD_COMMENT) { &[] } else { node.comment };
        for text in [comment, node.label].into_iter().filter(|text| !text.is_ascii()) {
            texts[script(text)].extend(text.iter().chain(b"\n"));
        }
        forks.extend(node.has(flag::SIBLING_FOLLOWS).then_some(parent));
        parent = if node.has(flag::LEAF) { forks.pop().unwrap_or(0) } else { number };
    }
    labels.sort_by_key(|label| label.0);
    Ok((labels, texts))
}

/// 0 for a Latin text, whose letters beyond ASCII stand alone, and 1 for any other. Real libraries
/// are merged from those of several countries, such as Sweden and China, and each kept its code page.
fn script(text: &[u8]) -> usize {
    usize::from(text.windows(2).any(|pair| pair.iter().all(|byte| !byte.is_ascii())))
}

/// The first is always a root, whether or not the file has one.
fn nodes(bytes: &[u8]) -> Result<impl Iterator<Item = Result<LibNode<'_>>>> {
    let start = if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 };
    let mut rest = bytes.get(start..).context("the library's header is cut short")?;
    let version = bytes[..start].get(MAGIC.len()).copied().unwrap_or(0);
    ensure!(version <= 3, "it is a library of RenLib {version}, and this release knows 3");
    let root = (rest.first() != Some(&NO_POINT)).then(|| Ok(LibNode::default()));
    Ok(root.into_iter().chain(iter::from_fn(move || {
        let at = bytes.len() - rest.len();
        // As flags, each of those bytes announces a comment, so they are never a whole record.
        (!is_line_end(rest)).then(|| LibNode::take(&mut rest).with_context(|| format!("byte {at}")))
    })))
}

impl<'a> LibNode<'a> {
    fn take(rest: &mut &'a [u8]) -> Result<Self> {
        let head = take(rest, Some(2))?;
        let mut node = Self { flags: head[1], ..Self::default() };
        if let Some(at) = head[0].checked_sub(1) {
            ensure!(at % 16 < SIZE && at / 16 < SIZE, "{:#04x} is no point", head[0]);
            node.point = Some(Point::new(at % 16, at / 16));
        }
        let has_label = node.has(flag::EXTENSION) && take(rest, Some(2))?[1] & HAS_LABEL != 0;
        if node.has(flag::OLD_COMMENT) {
            let last = rest.iter().position(|byte| byte & TOP_BIT != 0);
            node.comment = take(rest, last.map(|last| last + 1))?;
        } else if node.has(flag::COMMENT) {
            node.comment = take_text(rest)?;
        }
        if has_label {
            node.label = take_text(rest)?;
        }
        Ok(node)
    }

    fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    fn is_only_a_label(self) -> bool {
        let is_plain = self.comment.is_empty() && !self.has(flag::MARKED | flag::START);
        is_plain && self.has(flag::LEAF) && self.point.is_some() && !self.label.is_empty()
    }

    fn describe(
        self,
        tree: &mut TreeBuilder,
        text_of: impl Fn(&[u8]) -> Result<String>,
    ) -> Result<()> {
        if !self.comment.is_empty() {
            let text = match self.has(flag::OLD_COMMENT) {
                true => decode(old_text(self.comment).as_bytes(), Some(Encoding::UTF_8)),
                false => text_of(self.comment),
            }?;
            tree.property("C", &text.replace(TITLE_END, "\n"))?;
        }
        if self.point.is_none() && !self.label.is_empty() {
            tree.property("N", &text_of(self.label)?)?;
        }
        match self.point {
            _ if !self.has(flag::MARKED) => {}
            Some(point) => tree.property("MA", &letters(point))?,
            None => tree.property("HO", "1")?,
        }
        if self.has(flag::START) {
            tree.property(START_KEY, "")?;
        }
        Ok(())
    }
}

/// Everything is padded to an even length.
fn take<'a>(rest: &mut &'a [u8], length: Option<usize>) -> Result<&'a [u8]> {
    let taken = length.and_then(|length| rest.get(..length)).context("the file is cut short")?;
    *rest = rest.get(taken.len().next_multiple_of(2)..).unwrap_or_default();
    Ok(taken)
}

fn take_text<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let text = take(rest, rest.iter().position(|&byte| byte == 0).map(|end| end + 1))?;
    Ok(&text[..text.len() - 1])
}

/// The Swedish form of ASCII.
fn old_text(bytes: &[u8]) -> String {
    let letter = |byte: u8| {
        let at = b"{|}[\\]".iter().position(|&it| it == byte);
        at.map_or(char::from(byte), |at| ['ä', 'ö', 'å', 'Ä', 'Ö', 'Å'][at])
    };
    bytes.iter().map(|byte| letter(byte & !TOP_BIT)).collect()
}
