//! What the properties of a game tree mean for Gomoku. The keys are SGF's.

use anyhow::{Context, Result, ensure};

use super::{
    ReadOptions, Record, rule_named,
    tree::{Property, TreeNode},
};
use crate::{
    game::{Colour, Move, Point, SIZES},
    text::quoted,
};

/// What a first node may say about the game, beside its board and stones.
const FACTS: [&str; 18] = [
    "GN", "PB", "PW", "BR", "WR", "RE", "GC", "C", "DT", "EV", "RO", "PC", "ON", "TM", "AN", "SO",
    "US", "CP",
];
/// A pass in old files, on the boards that have no such point.
const PASS: &str = "tt";
/// With passes, a line could be longer than any board has points.
pub const MAX_MOVES: usize = 1000;

pub fn require_fact(key: &str) -> Result<()> {
    ensure!(FACTS.contains(&key), "{} is not one of {}", quoted(key), FACTS.join(", "));
    Ok(())
}

/// The game before its first move.
pub fn read_start(root: &TreeNode, options: ReadOptions) -> Result<Record> {
    let read = || -> Result<Record> {
        let size = root.get("SZ").filter(|_| options.size.is_none()).map(|text| {
            let (width, height) = text.split_once(':').unwrap_or((text, text));
            let size =
                width.trim().parse().ok().filter(|size| SIZES.contains(size) && width == height);
            size.with_context(|| format!("the size is {}, not a square from 5 to 22", quoted(text)))
        });
        let rule = root
            .get("RU")
            .filter(|text| options.rule.is_none() && !text.trim().is_empty())
            .map(|text| {
                rule_named(text).with_context(|| {
                    format!("the rule {} is unknown; name one with --rule", quoted(text))
                })
            });
        let mut record = Record::new(options.variant(rule.transpose()?, size.transpose()?));
        let is_fact =
            |(key, value): &&Property| FACTS.contains(&key.as_str()) && !value.trim().is_empty();
        record.facts = root.properties.iter().filter(is_fact).cloned().collect();
        record.setup = stones(root)?;
        let blacks = record.setup.iter().filter(|(colour, _)| *colour == Colour::Black).count();
        record.first =
            player(root)?.unwrap_or(Colour::BOTH[usize::from(2 * blacks > record.setup.len())]);
        record.position(0)?;
        Ok(record)
    };
    read().with_context(|| format!("line {}", root.line))
}

pub fn start_properties(record: &Record) -> Vec<Property> {
    let (size, rule) = (record.variant.size.to_string(), record.variant.rule.number().to_string());
    let head = [("FF", "4"), ("GM", "4"), ("CA", "UTF-8"), ("SZ", &size), ("RU", &rule)];
    let mut properties = Vec::from(head.map(|(key, value)| (key.into(), value.into())));
    properties.extend(record.facts.iter().cloned());
    for wanted in Colour::BOTH {
        let stones = record.setup.iter().filter(|(colour, _)| *colour == wanted);
        properties
            .extend(stones.map(|&(_, point)| (format!("A{}", letter(wanted)), letters(point))));
    }
    if !record.setup.is_empty() || record.first != Colour::Black {
        properties.push(("PL".into(), letter(record.first).into()));
    }
    properties
}

/// Gives `node` one more value, as its move where that is plain.
pub fn add_property(node: &mut TreeNode, key: &str, value: String) {
    let is_plain = node.played.is_none() && value.trim() != PASS;
    match colour_of(key).filter(|_| is_plain).map(|colour| parse_move(colour, value.trim())) {
        Some(Ok(played)) => node.played = Some(played),
        _ => node.properties.push((key.to_owned(), value)),
    }
}

/// The node's move, if it has one, on a board of this size.
pub fn move_of(node: &TreeNode, size: u8) -> Result<Option<Move>> {
    let untyped = node.properties.iter().filter_map(|(key, value)| {
        let is_pass = value.trim() == PASS && size < 20;
        Some(parse_move(colour_of(key)?, if is_pass { "" } else { value.trim() }))
    });
    let mut moves = node.played.map(Ok).into_iter().chain(untyped);
    let first = moves.next();
    ensure!(moves.next().is_none(), "one node has two moves");
    first.transpose()
}

fn parse_move(colour: Colour, text: &str) -> Result<Move> {
    Ok(Move { colour, point: (!text.is_empty()).then(|| point(text)).transpose()? })
}

fn colour_of(key: &str) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&colour| letter(colour) == key)
}

pub fn letter(colour: Colour) -> &'static str {
    if colour == Colour::Black { "B" } else { "W" }
}

pub fn player(node: &TreeNode) -> Result<Option<Colour>> {
    let colour = |text: &str| {
        colour_of(&text.trim().to_ascii_uppercase())
            .with_context(|| format!("{} is not B or W", quoted(text)))
    };
    node.get("PL").map(colour).transpose()
}

/// Those of `AB` and `AW`, where `aa:cc` is a rectangle.
pub fn stones(node: &TreeNode) -> Result<Vec<(Colour, Point)>> {
    let mut stones = Vec::new();
    for (key, value) in &node.properties {
        let Some(colour) = key.strip_prefix('A').and_then(colour_of) else {
            continue;
        };
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        if !value.trim().is_empty() {
            let (from, to) = (point(from)?, point(to)?);
            ensure!(from.x <= to.x && from.y <= to.y, "{} is not a rectangle", quoted(value));
            stones.extend(
                (from.y..=to.y)
                    .flat_map(|y| (from.x..=to.x).map(move |x| (colour, Point::new(x, y)))),
            );
            ensure!(stones.len() <= MAX_MOVES, "more stones are set up than any board has points");
        }
    }
    Ok(stones)
}

fn point(text: &str) -> Result<Point> {
    let point = match *text.trim().to_ascii_lowercase().as_bytes() {
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Some(Point::new(x - b'a', y - b'a')),
        _ => None,
    };
    point.with_context(|| format!("{} is not a point such as hh", quoted(text)))
}

pub fn letters(point: Point) -> String {
    [point.x, point.y].iter().map(|at| char::from(b'a' + at)).collect()
}
