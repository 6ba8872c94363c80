//! The rows of a `.rif` file. Reading goes on after a game whose XML is damaged.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::platform::text::{quoted, shortened};

pub const GAME: &str = "game";
/// The children of a row whose text is kept.
const TEXTS: [&str; 2] = ["move", "info"];
/// A quote or a comment that is never closed sends the reader to the end of the file. After so many
/// times the file's length in vain, the file is refused.
const MAX_REREADING: usize = 20;
const MAX_DAMAGE_CHARS: usize = 100;

/// A row of a table.
pub struct Element<'a> {
    pub name: &'a str,
    /// Its attributes, and then the text of its children.
    values: Vec<(&'a str, Cow<'a, str>)>,
}

/// A row that has been opened.
struct OpenRow<'a> {
    line: u32,
    tag: BytesStart<'a>,
    texts: [Option<Cow<'a, str>>; TEXTS.len()],
}

struct Rows<'a> {
    text: &'a str,
    wanted: &'a [&'a str],
    /// It began at this offset of the text.
    reader: (usize, Reader<&'a [u8]>),
    /// The place of the next event.
    place: Place,
    /// Where the game began that is being read, if one is.
    game: Option<Place>,
    open: Option<OpenRow<'a>>,
}

#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    line: u32,
    /// How many elements are open.
    depth: usize,
}

/// Calls `take` with each element that is `wanted` and its line, or with what is wrong with a game.
pub fn each_row(
    text: &str,
    wanted: &[&str],
    mut take: impl FnMut(u32, Result<&Element, String>) -> Result<()>,
) -> Result<()> {
    let place = Place { offset: 0, line: 1, depth: 0 };
    let mut rows = Rows { text, wanted, reader: reader(text, 0), place, game: None, open: None };
    let mut reread = 0;
    loop {
        let read = rows.next();
        let row = read.as_ref().ok().and_then(Option::as_ref);
        let line = row.map_or(rows.place.line, |row| row.line);
        let damage = match row.map(OpenRow::element) {
            Some(Ok(element)) => {
                take(line, Ok(&element)).with_context(|| format!("line {line}"))?;
                rows.game = None;
                continue;
            }
            Some(Err(damage)) => damage,
            None => match read {
                Ok(_) => return Ok(()),
                Err(damage) => damage,
            },
        };
        let reached = rows.offset();
        let Some(game) = rows.skip_game().filter(|_| reread < MAX_REREADING * text.len()) else {
            return Err(damage.context(format!("line {line}")));
        };
        reread += reached.saturating_sub(rows.place.offset);
        take(game.line, Err(shortened(&damage.to_string(), MAX_DAMAGE_CHARS)))?;
    }
}

impl Element<'_> {
    pub fn value(&self, key: &str) -> &str {
        self.values.iter().rfind(|(known, _)| *known == key).map_or("", |(_, value)| value.trim())
    }
}

impl OpenRow<'_> {
    fn element(&self) -> Result<Element<'_>> {
        let mut values = Vec::new();
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            values.push((attribute.key.into_inner(), value.unwrap_or(attribute.value)));
        }
        let texts = TEXTS.into_iter().zip(&self.texts);
        values.extend(texts.filter_map(|(key, text)| Some((key, text.as_deref()?.into()))));
        Ok(Element { name: self.tag.name().into_inner(), values })
    }
}

impl<'a> Rows<'a> {
    /// The next row that is wanted, once it is closed.
    fn next(&mut self) -> Result<Option<OpenRow<'a>>> {
        loop {
            self.move_to(self.offset());
            // By the text, since a damaged tag makes no event.
            if starts_game(&self.text[self.place.offset..]) && self.place.depth > 0 {
                ensure!(self.game.is_none(), "</{GAME}> is missing");
                self.game = Some(self.place);
            }
            match self.reader.1.read_event()? {
                Event::Start(tag) => self.start(tag)?,
                Event::Empty(tag) => {
                    let name = tag.name().into_inner();
                    let (is_game, is_wanted) = (name == GAME, self.wanted.contains(&name));
                    if is_wanted && self.place.depth > 0 {
                        return Ok(Some(self.opened(tag)));
                    }
                    self.require_known(name)?;
                    self.game.take_if(|_| is_game);
                }
                Event::End(tag) => {
                    let name = tag.name().into_inner();
                    self.place.depth =
                        self.place.depth.checked_sub(1).context("a tag too many ends")?;
                    if let Some(row) = self.open.take_if(|_| self.wanted.contains(&name)) {
                        return Ok(Some(row));
                    }
                    self.game.take_if(|_| name == GAME);
                }
                Event::Eof if self.place.depth > 0 => bail!("the file ends before </database>"),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: BytesStart<'a>) -> Result<()> {
        let name = tag.name().into_inner();
        self.require_known(name)?;
        if let Some((row, index)) = self.open.as_mut().zip(TEXTS.iter().position(|it| *it == name))
        {
            row.texts[index] = Some(content(self.reader.1.read_text(tag.name())?.into_inner()));
            return Ok(());
        } else if self.wanted.contains(&name) {
            self.open = Some(self.opened(tag));
        }
        self.place.depth += 1;
        Ok(())
    }

    fn opened(&self, tag: BytesStart<'a>) -> OpenRow<'a> {
        OpenRow { line: self.place.line, tag, texts: Default::default() }
    }

    fn require_known(&self, name: &str) -> Result<()> {
        let is_known = self.place.depth > 0 || name == "database";
        ensure!(is_known, "it is XML of the kind {}, not a .rif database", quoted(name));
        Ok(())
    }

    /// Goes on at the next game, or at the end of the games, and returns where this one began. It
    /// cannot if the damage is in no game, or if the file is cut short.
    fn skip_game(&mut self) -> Option<Place> {
        let game = self.game.take()?;
        let is_next = |&at: &usize| {
            at > game.offset
                && (starts_game(&self.text[at..]) || self.text[at..].starts_with("</games>"))
        };
        let next = self.text[game.offset..]
            .match_indices('<')
            .map(|(at, _)| game.offset + at)
            .find(is_next)?;
        (self.place, self.reader, self.open) = (game, reader(self.text, next), None);
        self.move_to(next);
        Some(game)
    }

    /// How far the reader has come.
    fn offset(&self) -> usize {
        let (start, reader) = &self.reader;
        self.text.floor_char_boundary(start + reader.buffer_position() as usize)
    }

    fn move_to(&mut self, offset: usize) {
        let passed = &self.text.as_bytes()[self.place.offset..offset];
        self.place.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.place.offset = offset;
    }
}

fn reader(text: &str, offset: usize) -> (usize, Reader<&[u8]>) {
    let mut reader = Reader::from_str(&text[offset..]);
    reader.config_mut().allow_dangling_amp = true;
    // One that begins in the middle has not seen the outer elements open.
    reader.config_mut().allow_unmatched_ends = offset > 0;
    (offset, reader)
}

fn starts_game(text: &str) -> bool {
    text.strip_prefix("<game").is_some_and(|rest| rest.starts_with([' ', '\t', '\n', '>', '/']))
}

/// People's comments hold a bare `&` or HTML's entities. Such a text stays as it is written.
fn content(raw: Cow<'_, str>) -> Cow<'_, str> {
    let literal = raw.trim().strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"));
    match literal.map_or_else(|| unescape(&raw), |literal| Ok(literal.to_owned().into())) {
        Ok(Cow::Owned(changed)) => changed.into(),
        _ => raw,
    }
}
