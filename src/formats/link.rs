//! Links that hold a position: those of Gomocalc, Renju Note, PlayOK and our own page.
//!
//! All count rows from the bottom. Each is known by its form and not by its host, since the pages
//! are also served from other addresses. Nothing is ever fetched.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;

use super::{
    ReadOptions, Record,
    builder::TreeBuilder,
    colour_named, decode,
    move_list::parse_path,
    playok,
    properties::{self, SHOWN, letter, letters},
    rule_by_keyword,
};
use crate::{
    game::{Colour, Move, Point, Rows, Rule, Variant, parse_points},
    platform::text::quoted,
};

pub const ROWS: Rows = Rows::Bottom;
/// Of our own links, which end as in `#v=1&rule=renju&size=15&moves=h8i9`.
pub const VERSION: &str = "1";
pub const KEYS: [&str; 7] = ["v", "rule", "size", "black", "white", "first", "moves"];
/// Browsers show an address without its scheme.
const STARTS: [&str; 7] =
    ["https://", "http://", "file://", "www.", "gomocalc.", "renju-note.", "playok."];
/// Renju Note and PlayOK's links have no other.
const SIZE: u8 = 15;

/// With rows from the bottom.
#[derive(Default)]
struct Linked {
    rule: Option<Rule>,
    size: u8,
    /// Black's and White's.
    stones: [Vec<Point>; 2],
    first: Option<Colour>,
    moves: Vec<Option<Point>>,
    /// After how many of the moves the link opens, if it says so.
    shown: Option<usize>,
}

pub fn is_link(text: &str) -> bool {
    let text = bare(text);
    let starts = |it: &&str| text.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it));
    // `playok.txt` is the name of a file.
    STARTS.iter().any(starts) && text.contains(['/', '#'])
}

/// Without the quotes or brackets in which mail and spreadsheets put a link.
fn bare(text: &str) -> &str {
    text.trim().trim_matches(['"', '<', '>'])
}

/// Adds the link's game to `tree`.
pub fn read(link: &str, line: u32, options: ReadOptions, tree: &mut TreeBuilder) -> Result<()> {
    let link = percent_decode_str(bare(link)).decode_utf8_lossy();
    let (address, fragment) = link.split_once('#').unwrap_or((&link, ""));
    let mut query = address.split(['?', '&']).skip(1);
    let game = query.find_map(|it| it.strip_prefix("g=gm").or(it.strip_prefix("G=GM")));
    let fragment = fragment.to_lowercase();
    let linked = if let Some(record) = game.and_then(|it| it.strip_prefix('.')) {
        return playok::add_games(&unpack_record(record)?, tree);
    } else if let Some(game) = game {
        let moves = game.strip_prefix(['+', ' ']).context(
            "the link only numbers a game on PlayOK's server; save the game there as text",
        )?;
        Linked { size: SIZE, moves: parse_path(moves)?, ..Linked::default() }
    } else if let Some(moves) = fragment.strip_prefix('/') {
        // Gomocalc keeps the size among the reader's own settings.
        let size = options.variant(None, None).size;
        let moves = moves.split('?').next().unwrap_or_default().trim_end_matches('/');
        Linked { size, moves: parse_path(moves)?, ..Linked::default() }
    } else if fragment.starts_with("v=") {
        own(&fragment)?
    } else if fragment.split_once(':').is_some_and(|(key, _)| key.len() <= "gid".len()) {
        renju_note(&fragment)?
    } else {
        bail!("the link holds no position, as those of Gomocalc, Renju Note and PlayOK do");
    };
    linked.add_to(tree, line)
}

/// What follows the `#` in one of our own links.
pub fn read_own(fragment: &str) -> Result<Record> {
    let mut tree = TreeBuilder::default();
    own(fragment)?.add_to(&mut tree, 0)?;
    let options = ReadOptions { rows: ROWS, ..ReadOptions::default() };
    let record = Record::from_tree(&tree.finish()?, options)?;
    record.game()?;
    Ok(record.upright())
}

fn own(text: &str) -> Result<Linked> {
    let values = fields(text, '&', '=')?;
    let needed = |key| values.get(key).with_context(|| format!("it has no {key}="));
    let optional = |key| values.get(key).copied().unwrap_or_default();
    let version = needed("v")?;
    ensure!(*version == VERSION, "it has version {}, and this release knows 1", quoted(version));
    if let Some(key) = values.keys().find(|key| !KEYS.contains(key)) {
        bail!("{} is not one of {}", quoted(key), KEYS.join(", "));
    }
    let (rule, first) = (needed("rule")?, values.get("first").unwrap_or(&"black"));
    let unknown = |name, what| format!("{} is not a {what}", quoted(name));
    Ok(Linked {
        rule: Some(rule_by_keyword(rule).with_context(|| unknown(rule, "rule"))?),
        size: properties::read_size(needed("size")?)?,
        stones: stones(["black", "white"].map(optional))?,
        first: Some(colour_named(first).with_context(|| unknown(first, "colour"))?),
        moves: parse_path(optional("moves"))?,
        shown: None,
    })
}

/// `g` has the moves, `c` how many are on the board, and `o:i` gives White the first. `b` and `w`
/// are further stones. The other fields are marks, and a number in renju.net's database.
fn renju_note(text: &str) -> Result<Linked> {
    let values = fields(text, ',', ':')?;
    let has_stones = ["g", "b", "w"].iter().any(|key| values.contains_key(key));
    ensure!(has_stones, "the link has no moves, which Renju Note writes after g:");
    // Moves that were parted by commas would be taken for fields.
    if let Some(key) = values.keys().find(|key| key.contains(|c: char| !c.is_ascii_alphabetic())) {
        bail!("{} is not a field such as g:h8i9", quoted(key));
    }
    let value = |key| values.get(key).copied().unwrap_or_default();
    Ok(Linked {
        rule: None,
        size: SIZE,
        stones: stones(["b", "w"].map(value))?,
        first: value("o").contains('i').then_some(Colour::White),
        moves: parse_path(value("g"))?,
        shown: value("c").parse().ok(),
    })
}

fn fields(text: &str, between: char, after_key: char) -> Result<BTreeMap<&str, &str>> {
    let mut values = BTreeMap::new();
    for part in text.split(between) {
        let (key, value) = part.split_once(after_key).unwrap_or((part, ""));
        ensure!(values.insert(key, value).is_none(), "{} is given twice", quoted(key));
    }
    Ok(values)
}

fn stones([black, white]: [&str; 2]) -> Result<[Vec<Point>; 2]> {
    let points = |text: &str| parse_points(&text.replace(',', " "));
    Ok([points(black).context("Black's stones")?, points(white).context("White's stones")?])
}

/// PlayOK's text, which a link may carry in either alphabet of Base64.
fn unpack_record(text: &str) -> Result<String> {
    let standard = text.trim_end_matches('=').replace('-', "+").replace('_', "/");
    decode(&STANDARD_NO_PAD.decode(standard).context("the game in the link is damaged")?, None)
}

impl Linked {
    fn add_to(self, tree: &mut TreeBuilder, line: u32) -> Result<()> {
        let board = Variant { size: self.size, ..Variant::DEFAULT };
        let turned = |point: Point| {
            let off = || format!("{point} is off a board of size {}", self.size);
            let point = board.point(point.x.into(), point.y.into()).with_context(off)?;
            anyhow::Ok(ROWS.turn(point, self.size))
        };
        let shown = self.shown.filter(|count| *count < self.moves.len());
        tree.open()?;
        tree.root(line)?;
        tree.facts(&[
            ("SZ", &self.size.to_string()),
            ("RU", &self.rule.map(|rule| rule.number().to_string()).unwrap_or_default()),
            ("PL", self.first.map_or("", letter)),
            (SHOWN, &shown.map(|count| count.to_string()).unwrap_or_default()),
        ])?;
        for (key, points) in ["AB", "AW"].into_iter().zip(&self.stones) {
            points.iter().try_for_each(|&point| tree.property(key, &letters(turned(point)?)))?;
        }
        let first = self.first.unwrap_or(Colour::Black);
        for (point, colour) in self.moves.iter().zip([first, !first].into_iter().cycle()) {
            tree.node(line, Some(Move { colour, point: point.map(turned).transpose()? }))?;
        }
        tree.close();
        Ok(())
    }
}
