//! The records of the Chinese computer-games competition, on 15x15:
//! `{[C5][first][second][result][time and place][event];B(H,8);W(I,9)MARK[1]}`.

use anyhow::{Context, Result, ensure};

use super::{
    Encoding,
    builder::TreeBuilder,
    lines::{Cursor, from_the_bottom},
    names::colour_named,
    tree::GameTree,
};
use crate::{game::Move, platform::text::quoted};

const SIZE: u8 = 15;
/// A Chinese keyboard gives the second of each.
const SEMICOLONS: [char; 2] = [';', '；'];
const COMMAS: [char; 2] = [',', '，'];
const OPENING: [char; 2] = ['(', '（'];
const CLOSING: [char; 2] = [')', '）'];
const MARK: &str = "MARK";
const RESULTS: [(&str, &[&str]); 3] = [
    ("B+", &["先手胜", "先手勝", "黑胜", "黑方胜", "黑棋胜"]),
    ("W+", &["后手胜", "後手勝", "白胜", "白方胜", "白棋胜"]),
    ("0", &["平局", "和棋", "和局"]),
];

pub fn is_c5(text: &str) -> bool {
    game_named(text).is_some_and(|game| game.eq_ignore_ascii_case("C5"))
}

/// The competition's short name for the game that a record is of. It has others besides Gomoku.
pub fn game_named(text: &str) -> Option<&str> {
    let inside = text.trim_start().strip_prefix('{')?.trim_start().strip_prefix(['[', '{'])?;
    let (name, _) = inside.split_once([']', '}'])?;
    let is_name = |it: &&str| (2..5).contains(&it.len()) && it.chars().all(char::is_alphanumeric);
    Some(name.trim()).filter(is_name)
}

/// The format allows GB2312, which GBK includes, and UTF-8.
pub fn encoding(bytes: &[u8]) -> Option<Encoding> {
    let ascii = bytes.utf8_chunks().next()?;
    (!ascii.invalid().is_empty() && is_c5(ascii.valid())).then_some(Encoding::GBK)
}

/// Records that follow each other are a collection.
pub fn read(text: &str, mut tree: TreeBuilder) -> Result<GameTree> {
    let mut cursor = Cursor { rest: text, line: 1 };
    while !cursor.skip_space().is_empty() {
        read_game(&mut cursor, &mut tree).with_context(|| format!("line {}", cursor.line))?;
    }
    tree.finish()
}

fn read_game(cursor: &mut Cursor, tree: &mut TreeBuilder) -> Result<()> {
    ensure!(is_c5(cursor.rest), "{} does not start a record, as {{[C5] does", quoted(cursor.rest));
    tree.open()?;
    tree.root(cursor.line)?;
    cursor.take_through([']', '}']);
    read_fields(cursor, tree)?;
    loop {
        let rest = cursor.skip_space();
        ensure!(!rest.is_empty(), "the file ends before the record's closing }}");
        if cursor.take_sign(['}']) {
            tree.close();
            return Ok(());
        } else if rest.get(..MARK.len()).is_some_and(|word| word.eq_ignore_ascii_case(MARK)) {
            tree.property("C", cursor.take_through([']']).context("a [ is never closed")?)?;
        } else if !cursor.take_sign(SEMICOLONS) {
            let line = cursor.line;
            let played = cursor.take_through(CLOSING).and_then(parse_move);
            let bad = || format!("{} is not a move such as B(H,8)", quoted(rest));
            tree.node(line, Some(played.with_context(bad)?))?;
        }
    }
}

/// Programs drop the last ones.
fn read_fields(cursor: &mut Cursor, tree: &mut TreeBuilder) -> Result<()> {
    let mut fields = [""; 5];
    for field in &mut fields {
        if cursor.skip_space().starts_with('[') {
            let length = field_length(cursor.rest).context("a [ is never closed")?;
            *field = cursor.take(length)[1..length - 1].trim();
        }
    }
    let [black, white, result, when, event] = fields;
    let words = result.replace(char::is_whitespace, "");
    let result = RESULTS.into_iter().find(|(_, names)| names.iter().any(|it| words.contains(it)));
    let is_time = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let date = when.split_whitespace().next().filter(is_time).unwrap_or_default();
    let place = Vec::from_iter(when.split_whitespace().skip_while(is_time));
    tree.facts(&[
        ("SZ", &SIZE.to_string()),
        ("PB", black),
        ("PW", white),
        ("RE", result.map_or("", |(result, _)| result)),
        ("DT", &date.replace(['.', '/'], "-")),
        ("PC", &place.join(" ")),
        ("EV", event),
    ])
}

/// With its brackets. A name may hold a pair of its own.
fn field_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    });
    end.map(|end| end + 1)
}

fn parse_move(text: &str) -> Option<Move> {
    let (colour, point) = text.strip_suffix(CLOSING)?.split_once(OPENING)?;
    let (column, row) = point.split_once(COMMAS)?;
    let point = from_the_bottom(&[column.trim(), row.trim()].concat(), SIZE)?;
    Some(Move { colour: colour_named(colour.trim())?, point: Some(point) })
}
