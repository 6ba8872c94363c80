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
struct Entry<'a> {
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// The number of the entry that shows it, its point and its text.
type Label<'a> = (usize, Point, &'a [u8]);

pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || (bytes.starts_with(&[CENTRE]) && bytes.contains(&0))
}

pub fn read(bytes: &[u8], encoding: Option<Encoding>, mut tree: TreeBuilder) -> Result<GameTree> {
    let (labels, texts) = survey(bytes)?;
    // Libraries are merged from those of other countries, so some texts are not in the main encoding.
    let main = encoding.unwrap_or_else(|| main_encoding(texts));
    let text_of = |bytes: &[u8]| decode(bytes, encoding.or(main.fits(bytes).then_some(main)));
    let mut labels = labels.into_iter().peekable();
    // Who is to move, here and where each open variation began.
    let (mut colour, mut forks) = (Colour::Black, Vec::new());
    tree.open()?;
    for (number, entry) in entries(bytes)?.enumerate() {
        let entry = entry?;
        ensure!(tree.is_in_game(), "the library has ended, but more records follow");
        if entry.has(flag::SIBLING_FOLLOWS) && number > 0 {
            forks.push(colour);
            tree.open()?;
        }
        if number == 0 {
            tree.root(0)?;
            tree.property("SZ", &SIZE.to_string())?;
        } else if !entry.has(flag::NO_MOVE) {
            tree.node(0, Some(Move { colour, point: entry.point }))?;
            colour = !colour;
        } else if !entry.is_only_a_label() {
            tree.node(0, None)?;
            tree.property(NO_MOVE_KEY, &entry.point.map(letters).unwrap_or_default())?;
        }
        entry.describe(&mut tree, text_of)?;
        while let Some((_, point, text)) = labels.next_if(|label| label.0 == number) {
            tree.property("LB", &format!("{}:{}", letters(point), text_of(text)))?;
        }
        if entry.has(flag::LEAF) {
            tree.close();
            colour = forks.pop().unwrap_or(colour);
        }
    }
    if !forks.is_empty() {
        tree.note(0, || "it ends before its last variations: is it cut short?".into());
    }
    tree.finish()
}

/// The labels in the order of the entries that show them, and the texts that are not ASCII.
fn survey(bytes: &[u8]) -> Result<(Vec<Label<'_>>, Vec<&[u8]>)> {
    let (mut labels, mut texts) = (Vec::new(), Vec::new());
    let (mut parent, mut forks) = (0, Vec::new());
    for (number, entry) in entries(bytes)?.enumerate() {
        let entry = entry?;
        if let Some(point) = entry.point.filter(|_| !entry.label.is_empty()) {
            labels.try_reserve(1).context(NO_MEMORY)?;
            labels.push((parent, point, entry.label));
        }
        let comment = if entry.has(flag::OLD_COMMENT) { &[] } else { entry.comment };
        texts.extend([comment, entry.label].into_iter().filter(|text| !text.is_ascii()));
        forks.extend(entry.has(flag::SIBLING_FOLLOWS).then_some(parent));
        parent = if entry.has(flag::LEAF) { forks.pop().unwrap_or(0) } else { number };
    }
    labels.sort_by_key(|label| label.0);
    Ok((labels, texts))
}

/// By the texts that hold nine tenths of what is not ASCII, since a single stray one would make the
/// detector rule the encoding out.
fn main_encoding(mut texts: Vec<&[u8]>) -> Encoding {
    let weight = |text: &[u8]| text.iter().filter(|byte| !byte.is_ascii()).count();
    texts.sort_by_cached_key(|text| weight(text));
    let mut spare = texts.iter().map(|text| weight(text)).sum::<usize>() / 10;
    let kept = texts
        .into_iter()
        .skip_while(|text| spare.checked_sub(weight(text)).inspect(|&left| spare = left).is_some());
    Encoding::of(&Vec::from_iter(kept).join(&b'\n'))
}

/// The first is always a root, whether or not the file has one.
fn entries(bytes: &[u8]) -> Result<impl Iterator<Item = Result<Entry<'_>>>> {
    let start = if bytes.starts_with(MAGIC) { HEADER_BYTES } else { 0 };
    let mut rest = bytes.get(start..).context("the library's header is cut short")?;
    let version = bytes[..start].get(MAGIC.len()).copied().unwrap_or(0);
    ensure!(version <= 3, "it is a library of RenLib {version}, and this release knows 3");
    let root = (rest.first() != Some(&NO_POINT)).then(|| Ok(Entry::default()));
    Ok(root.into_iter().chain(iter::from_fn(move || {
        let at = bytes.len() - rest.len();
        (!rest.is_empty()).then(|| Entry::take(&mut rest).with_context(|| format!("byte {at}")))
    })))
}

impl<'a> Entry<'a> {
    fn take(rest: &mut &'a [u8]) -> Result<Self> {
        let head = take(rest, Some(2))?;
        let mut entry = Self { flags: head[1], ..Self::default() };
        if let Some(at) = head[0].checked_sub(1) {
            ensure!(at % 16 < SIZE && at / 16 < SIZE, "{:#04x} is no point", head[0]);
            entry.point = Some(Point::new(at % 16, at / 16));
        }
        let has_label = entry.has(flag::EXTENSION) && take(rest, Some(2))?[1] & HAS_LABEL != 0;
        if entry.has(flag::OLD_COMMENT) {
            let last = rest.iter().position(|byte| byte & TOP_BIT != 0);
            entry.comment = take(rest, last.map(|last| last + 1))?;
        } else if entry.has(flag::COMMENT) {
            entry.comment = take_text(rest)?;
        }
        if has_label {
            entry.label = take_text(rest)?;
        }
        Ok(entry)
    }

    fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    fn is_only_a_label(self) -> bool {
        let is_plain = self.comment.is_empty() && !self.has(flag::MARKED | flag::START);
        is_plain && self.has(flag::LEAF) && self.point.is_some() && !self.label.is_empty()
    }

    fn describe(self, tree: &mut TreeBuilder, text_of: impl Fn(&[u8]) -> String) -> Result<()> {
        if !self.comment.is_empty() {
            let text = match self.has(flag::OLD_COMMENT) {
                true => decode(old_text(self.comment).as_bytes(), Some(Encoding::UTF_8)),
                false => text_of(self.comment),
            };
            tree.property("C", &text.replace(TITLE_END, "\n"))?;
        }
        if self.point.is_none() && !self.label.is_empty() {
            tree.property("N", &text_of(self.label))?;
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
