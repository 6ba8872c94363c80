//! The database of renju.net: XML tables whose rows refer to each other by `id`.
//!
//! Only XML's own five entities are known, so none that a file declares is ever expanded.

mod xml;

use std::collections::HashMap;

use anyhow::Result;
use quick_xml::{Reader, events::Event};
use xml::{Element, GAME, each_row};

use super::{
    Encoding,
    builder::TreeBuilder,
    lines::from_the_bottom,
    properties::{NATIVE_NAMES, OFFERS, SWAP, letter, letters},
    rule_name, rule_named,
    tree::GameTree,
};
use crate::{
    game::{Colour, Move, Rule},
    platform::text::quoted,
};

const SIZE: u8 = 15;
const TABLES: [&str; 4] = ["rule", "opening", "player", "tournament"];
/// Far above any real name. Each game gets a copy of the names that it refers to, so without a
/// bound the tree would grow with the square of the file.
const MAX_NAME_BYTES: usize = 256;

/// What games need of a row that they refer to.
#[derive(Default)]
struct Row {
    /// A rule's is what SGF's `RU` is to say.
    name: Box<str>,
    /// A player's name in its own script, or a tournament's date.
    detail: Box<str>,
    /// The id of a tournament's rule.
    rule: Box<str>,
}

/// By id, in the order of [`TABLES`].
type Tables = [HashMap<Box<str>, Row>; TABLES.len()];

pub fn is_xml(text: &str) -> bool {
    ["<?xml", "<database", "<!"].iter().any(|start| text.trim_start().starts_with(start))
}

/// XML is in UTF-8 unless it declares another encoding, so a bad byte spoils only its character.
pub fn encoding(bytes: &[u8]) -> Option<Encoding> {
    let head = Some(bytes.utf8_chunks().next()?.valid()).filter(|head| is_xml(head))?;
    let declared = match Reader::from_str(head.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(|label| Encoding::declared_as(label.ok()?.as_bytes()))
        }
        _ => None,
    };
    // An editor that saves a file as UTF-8 leaves its declaration as it was.
    declared.filter(|_| head.len() < bytes.len()).or(Some(Encoding::UTF_8))
}

pub fn read(text: &str, mut tree: TreeBuilder) -> Result<GameTree> {
    // The tables may come in any order, and games are too many to hold.
    let mut tables = Tables::default();
    each_row(text, &TABLES, |line, element| {
        // A damaged game is told of when the games are read.
        let Ok(element) = element else { return Ok(()) };
        let row = Row::of(element, |text| {
            let kept = &text[..text.floor_char_boundary(MAX_NAME_BYTES)];
            if kept.len() < text.len() {
                tree.mention(line, || format!("{} is cut to {MAX_NAME_BYTES} bytes", quoted(text)));
            }
            kept.into()
        });
        let place = TABLES.iter().position(|name| *name == element.name).expect("it was asked for");
        tables[place].insert(element.value("id").into(), row);
        Ok(())
    })?;
    each_row(text, &[GAME], |line, game| match game {
        Ok(game) => add_game(&mut tree, line, game, &tables),
        Err(damage) => {
            tree.note(line, || format!("a game is left out, since its XML is damaged: {damage}"));
            Ok(())
        }
    })?;
    tree.finish()
}

impl Row {
    fn of(element: &Element, mut bounded: impl FnMut(&str) -> Box<str>) -> Self {
        let (table, own) = (element.name, |key| element.value(key));
        let name = bounded([own("name"), own("surname")].join(" ").trim());
        let detail = bounded(own(if table == "player" { "native_name" } else { "start" }));
        let name = match table {
            "rule" => rule_by_category(own("category"), &name).into(),
            "player" if name.is_empty() => detail.clone(),
            _ => name,
        };
        Self { name, detail, rule: bounded(own("rule")) }
    }
}

/// A name for the rule that is read back as the game of its category.
fn rule_by_category(category: &str, name: &str) -> String {
    let rule = match (category, rule_named(name)) {
        ("1", _) => Rule::Renju,
        // The site's Gomoku is by exactly five, unless a name says more than "Gomoku".
        ("2", Some(rule)) if rule != Rule::Renju && !name.eq_ignore_ascii_case("gomoku") => rule,
        ("2", _) => Rule::ExactFive,
        _ => return name.to_owned(),
    };
    if name.is_empty() { rule.number().to_string() } else { rule_name(rule, name) }
}

fn add_game(tree: &mut TreeBuilder, line: u32, game: &Element, tables: &Tables) -> Result<()> {
    let (own, none) = (|key| game.value(key), Row::default());
    let [rules, openings, players, tournaments] = tables;
    let [black, white] = ["black", "white"].map(|key| players.get(own(key)).unwrap_or(&none));
    let tournament = tournaments.get(own("tournament")).unwrap_or(&none);
    let rule = rules.get(own("rule")).or(rules.get(&tournament.rule)).unwrap_or(&none);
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
        ("RU", &rule.name),
        ("PB", &black.name),
        ("PW", &white.name),
        (NATIVE_NAMES[0], &black.detail),
        (NATIVE_NAMES[1], &white.detail),
        ("RE", result),
        ("EV", &tournament.name),
        ("DT", &tournament.detail),
        ("RO", own("round")),
        ("ON", &openings.get(own("opening")).unwrap_or(&none).name),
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
