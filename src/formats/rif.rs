//! The database of renju.net: XML tables whose rows refer to each other by `id`.
//!
//! Only XML's own five entities are known, so none that a file declares is ever expanded.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    builder::TreeBuilder,
    lines::from_the_bottom,
    properties::{OFFERS, SWAP, letter, letters},
    tree::GameTree,
};
use crate::{
    game::{Colour, Move},
    platform::text::quoted,
};

const SIZE: u8 = 15;
const TABLES: [&str; 4] = ["rule", "opening", "player", "tournament"];

/// Its attributes, and the text of its `move` and `info`.
type Element = HashMap<String, String>;
/// By table and id.
type Tables = HashMap<(String, String), Element>;

pub fn is_xml(text: &str) -> bool {
    ["<?xml", "<database", "<!"].iter().any(|start| text.trim_start().starts_with(start))
}

pub fn read(text: &str, mut tree: TreeBuilder) -> Result<GameTree> {
    // The tables may come in any order, and games are too many to hold.
    let mut tables = Tables::new();
    each_row(text, &TABLES, |table, _, mut row| {
        tables.insert((table.to_owned(), row.remove("id").unwrap_or_default()), row);
        Ok(())
    })?;
    each_row(text, &["game"], |_, line, game| add_game(&mut tree, line, &game, &tables))?;
    tree.finish()
}

fn add_game(tree: &mut TreeBuilder, line: u32, game: &Element, tables: &Tables) -> Result<()> {
    let own = |key: &str| game.get(key).map_or("", |value| value.trim());
    let linked = |table: &str, link: &str, key: &str| {
        let row = tables.get(&(table.to_owned(), own(link).to_owned()));
        row.and_then(|row| row.get(key)).map_or("", String::as_str)
    };
    let player = |side| ["name", "surname"].map(|key| linked("player", side, key)).join(" ");
    let result = match own("bresult").parse() {
        Ok(1.0) => "B+",
        Ok(0.5) => "0",
        Ok(0.0) => "W+",
        _ => "",
    };
    let offer = |word: &str| from_the_bottom(word, SIZE).map_or(word.to_owned(), letters);
    let offers = Vec::from_iter(own("alt").replace(',', " ").split_whitespace().map(offer));
    tree.open()?;
    tree.root(line)?;
    tree.facts(&[
        ("SZ", &SIZE.to_string()),
        ("RU", linked("rule", "rule", "name")),
        ("PB", player("black").trim()),
        ("PW", player("white").trim()),
        ("RE", result),
        ("EV", linked("tournament", "tournament", "name")),
        ("DT", linked("tournament", "tournament", "start")),
        ("RO", own("round")),
        ("ON", linked("opening", "opening", "name")),
        (SWAP, own("swap")),
        (OFFERS, offers.join(",").trim_matches('-')),
        ("C", own("info")),
    ])?;
    for (word, colour) in own("move").split_whitespace().zip(Colour::BOTH.into_iter().cycle()) {
        let point = from_the_bottom(word, SIZE);
        let is_sound = point.is_some() || word.eq_ignore_ascii_case("pass");
        tree.node(line, is_sound.then_some(Move { colour, point }))?;
        if !is_sound {
            // One damaged game must not keep the others shut. The sign keeps it from being SGF.
            tree.property(letter(colour), &format!("{word}?"))?;
        }
    }
    tree.close();
    Ok(())
}

/// Calls `take` with the name, the line and the contents of each element that is `wanted`.
fn each_row(
    text: &str,
    wanted: &[&str],
    mut take: impl FnMut(&str, u32, Element) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut line, mut counted, mut depth) = (1, 0, 0);
    let mut open: Option<(u32, Element)> = None;
    let mut step = |line: u32, reader: &mut Reader<&[u8]>| {
        match reader.read_event()? {
            Event::Start(tag) => {
                let name = tag.name().into_inner();
                let is_known = depth > 0 || name == "database";
                ensure!(is_known, "it is XML of the kind {}, not a .rif database", quoted(name));
                if let Some((_, row)) = open.as_mut().filter(|_| ["move", "info"].contains(&name)) {
                    row.insert(name.into(), unescape(&reader.read_text(tag.name())?)?.into());
                    return Ok(true);
                } else if wanted.contains(&name) {
                    open = Some((line, attributes(&tag)?));
                }
                depth += 1;
            }
            Event::End(tag) => {
                let name = tag.name().into_inner();
                if let Some((line, row)) = open.take_if(|_| wanted.contains(&name)) {
                    take(name, line, row)?;
                }
                depth -= 1;
            }
            Event::Eof if depth > 0 => bail!("the file ends before </database>"),
            Event::Eof => return Ok(false),
            _ => {}
        }
        Ok(true)
    };
    while step(line, &mut reader).with_context(|| format!("line {line}"))? {
        let end = text.len().min(reader.buffer_position().try_into()?);
        line += text.as_bytes()[counted..end].iter().filter(|&&byte| byte == b'\n').count() as u32;
        counted = end;
    }
    Ok(())
}

fn attributes(tag: &BytesStart) -> Result<Element> {
    let mut row = Element::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        row.insert(attribute.key.into_inner().into(), value.into());
    }
    Ok(row)
}
