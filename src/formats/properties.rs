//! What the properties of a game tree mean for Gomoku. The keys are SGF's.

use anyhow::{Context, Result, ensure};

use super::{builder::TreeBuilder, tree::TreeNode};
use crate::{
    game::{Colour, Move, Point, Rows, SIZES},
    platform::text::quoted,
};

/// What a file may say about the game, beside its board and stones.
pub const FACTS: [&str; 20] = [
    "GN",
    "PB",
    "PW",
    "BR",
    "WR",
    "RE",
    "GC",
    "C",
    "DT",
    "EV",
    "RO",
    "PC",
    "ON",
    "TM",
    "AN",
    "SO",
    "US",
    "CP",
    NATIVE_NAMES[0],
    NATIVE_NAMES[1],
];
/// Our keys for the names of Black and White in their own script, where `PB` and `PW` have Latin ones.
pub const NATIVE_NAMES: [&str; 2] = ["PBN", "PWN"];
/// The keys that only tell a viewer how to show a node, or that mean nothing in Gomoku.
pub const DISPLAY: [&str; 28] = [
    "FF", "GM", "CA", "AP", "ST", "KM", "OT", "BT", "WT", "BL", "WL", "N", "LB", "TR", "SQ", "CR",
    "MA", "SL", "AR", "LN", "DD", "FG", "PM", "MN", "BM", "TE", "DO", "IT",
];
/// The milliseconds that a move took. SGF has no key for it, and none of its keys looks like this.
pub const TIME: &str = "ms";
/// Likewise, after how many of its moves a link opens.
pub const SHOWN: &str = "shown";
/// Servers' key for the fifth moves that were offered and rejected.
pub const OFFERS: &str = "5A";
/// Servers' key for a choice of colours, whichever way it went.
pub const SWAP: &str = "SW";
/// Gomoku Quest's keys for the first three moves, and for a fourth by the player who stays White.
pub const QUEST_OPENING: &str = "QPR";
pub const QUEST_STAY: &str = "QSLW";
/// A pass in old files, on the boards that have no such point.
const PASS: &str = "tt";
/// With passes, a line could be longer than any board has points.
pub const MAX_MOVES: usize = 1000;

/// Whether a key only passes from a reader to a record, and is never written.
pub fn is_private(key: &str) -> bool {
    [TIME, SHOWN].contains(&key)
}

pub fn require_fact(key: &str) -> Result<()> {
    ensure!(FACTS.contains(&key), "{} is not one of {}", quoted(key), FACTS.join(", "));
    Ok(())
}

pub fn read_size(text: &str) -> Result<u8> {
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    let size = width.trim().parse().ok().filter(|size| SIZES.contains(size) && width == height);
    size.with_context(|| format!("the size is {}, not a square from 5 to 22", quoted(text)))
}

/// Gives the last node one more value, as its move where that is plain.
pub fn add_property(tree: &mut TreeBuilder, key: &str, value: &str) -> Result<()> {
    if let Some(played @ None) = tree.played()
        && let Some(colour) = colour_of(key).filter(|_| value.trim() != PASS)
        && let Ok(sanitise) = parse_move(colour, value.trim())
    {
        *played = Some(sanitise);
        return Ok(());
    }
    tree.property(key, value)
}

/// Whether a property changes the board. A plain move is no property.
pub fn holds_stones(key: &str) -> bool {
    matches!(key, "B" | "W" | "AB" | "AW" | "AE" | QUEST_OPENING | QUEST_STAY)
}

/// The node's moves in order: Gomoku Quest's opening, and then its own.
pub fn moves_of(node: TreeNode, size: u8) -> Result<Vec<Move>> {
    if !node.properties().any(|(key, _)| holds_stones(key)) {
        return Ok(Vec::from_iter(node.played));
    }
    let opening = node.values(QUEST_OPENING).flat_map(listed).zip(Colour::BOTH.into_iter().cycle());
    let stay = node.values(QUEST_STAY).flat_map(listed).map(|text| (text, Colour::White));
    let moves = opening.chain(stay).map(|(text, colour)| parse_move(colour, text));
    moves.chain(move_of(node, size).transpose()).take(MAX_MOVES + 1).collect()
}

/// Whether a property that no reader knows holds points, which may have been meant as stones.
pub fn may_hide_stones(key: &str, value: &str) -> bool {
    let read = ["B", "W", "AB", "AW", "PL", "SZ", "RU", SWAP, OFFERS, QUEST_OPENING, QUEST_STAY];
    let is_known = [&FACTS[..], &DISPLAY, &read].iter().any(|keys| keys.contains(&key));
    let is_point = |text: &str| point(text).is_ok() || text.parse::<Point>().is_ok();
    !is_known && listed(value).next().is_some() && listed(value).all(is_point)
}

/// How many moves a node shows to have led up to a swap or an offer. `played` includes its own,
/// and `usual` is for a swap whose place is not shown.
pub fn negotiated(node: TreeNode, played: usize, usual: usize) -> usize {
    let has = |key| node.values(key).flat_map(listed).next().is_some();
    match (has(OFFERS), has(SWAP) || has(QUEST_OPENING)) {
        (true, _) => 5,
        // Most files tell of the swap before their moves.
        (false, true) if played == 0 => usual,
        (false, true) => played.clamp(3, 5),
        (false, false) => 0,
    }
}

/// The rejected fifth moves, for a comment. Players also type notes of their own there.
pub fn offers(node: TreeNode, rows: Rows, size: u8) -> impl Iterator<Item = String> {
    let named = move |text: &str| {
        point(text).map_or_else(|_| text.to_owned(), |it| rows.turn(it, size).to_string())
    };
    node.values(OFFERS).flat_map(listed).map(named)
}

fn listed(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim).filter(|text| !text.is_empty())
}

/// The node's move, if it has one, on a board of this size.
pub fn move_of(node: TreeNode, size: u8) -> Result<Option<Move>> {
    let untyped = node.properties().filter_map(|(key, value)| {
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

pub fn colour_of(key: &str) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&colour| letter(colour) == key)
}

pub fn letter(colour: Colour) -> &'static str {
    if colour == Colour::Black { "B" } else { "W" }
}

pub fn player(node: TreeNode) -> Result<Option<Colour>> {
    let colour = |text: &str| {
        colour_of(&text.trim().to_ascii_uppercase())
            .with_context(|| format!("{} is not B or W", quoted(text)))
    };
    node.get("PL").map(colour).transpose()
}

/// Those of `AB` and `AW`, where `aa:cc` is a rectangle.
pub fn stones(node: TreeNode) -> Result<Vec<(Colour, Point)>> {
    let mut stones = Vec::new();
    for (key, value) in node.properties() {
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

pub fn point(text: &str) -> Result<Point> {
    let point = match *text.trim().as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
            Some(Point::new(x.to_ascii_lowercase() - b'a', y.to_ascii_lowercase() - b'a'))
        }
        _ => None,
    };
    point.with_context(|| format!("{} is not a point such as hh", quoted(text)))
}

pub fn letters(point: Point) -> String {
    [point.x, point.y].iter().map(|at| char::from(b'a' + at)).collect()
}
