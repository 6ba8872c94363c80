//! A position as the end of a link, such as `v=1&rule=renju&size=15&moves=h8i9`.
//!
//! Rows count from the bottom, whatever the sender has chosen. The moves alternate, with `pass`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::{
    formats::{ReadOptions, Record, colour_named, properties, rule_by_keyword, rule_keyword},
    game::{Colour, Move, Rows, written},
    platform::text::quoted,
    toolkit::files::{browse::parse_path, set_up},
};

const VERSION: &str = "1";
const KEYS: [&str; 7] = ["v", "rule", "size", "black", "white", "first", "moves"];
const ROWS: Rows = Rows::Bottom;

/// For a record that counts rows from the top.
pub fn write(record: &Record) -> String {
    let size = record.variant.size;
    let stones = |wanted| {
        let own = record.setup.iter().filter(|(colour, _)| *colour == wanted);
        written(&Vec::from_iter(own.map(|&(_, point)| ROWS.turn(point, size))))
    };
    let (mut moves, mut due) = (String::new(), record.first);
    for Move { colour, point } in record.moves.iter().map(|it| ROWS.turn_move(it.played, size)) {
        moves += if colour == due { "" } else { "pass" };
        moves += &point.map_or("pass".into(), |point| point.to_string());
        due = !colour;
    }
    let first = if record.first == Colour::White { "white" } else { "" };
    let (black, white, size) = (stones(Colour::Black), stones(Colour::White), size.to_string());
    let values = [VERSION, rule_keyword(record.variant.rule), &size, &black, &white, first, &moves];
    let given = KEYS.iter().zip(values).filter(|(_, value)| !value.is_empty());
    Vec::from_iter(given.map(|(key, value)| format!("{key}={value}"))).join("&")
}

pub fn read(text: &str) -> Result<Record> {
    let mut values = BTreeMap::new();
    for (key, value) in text.split('&').map(|part| part.split_once('=').unwrap_or((part, ""))) {
        ensure!(values.insert(key, value).is_none(), "{} is given twice", quoted(key));
    }
    let needed = |key| values.get(key).with_context(|| format!("it has no {key}="));
    let optional = |key| values.get(key).copied().unwrap_or_default();
    let version = needed("v")?;
    ensure!(*version == VERSION, "it has version {}, and this release knows 1", quoted(version));
    if let Some(key) = values.keys().find(|key| !KEYS.contains(key)) {
        bail!("{} is not one of {}", quoted(key), KEYS.join(", "));
    }

    let name = needed("rule")?;
    let rule = rule_by_keyword(name).with_context(|| format!("{} is not a rule", quoted(name)))?;
    let size = properties::read_size(needed("size")?)?;
    let options =
        ReadOptions { rule: Some(rule), size: Some(size), rows: ROWS, ..Default::default() };
    let mut record = set_up(options, ["black", "white"].map(optional))?;
    let first = values.get("first").unwrap_or(&"black");
    record.first =
        colour_named(first).with_context(|| format!("{} is not a colour", quoted(first)))?;
    let colours = [record.first, !record.first].into_iter().cycle();
    for (point, colour) in parse_path(optional("moves"))?.into_iter().zip(colours) {
        record.push(Move { colour, point }, 0);
    }
    record.position(record.moves.len())?;
    Ok(record.upright())
}
