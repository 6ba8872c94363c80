//! Keys and entries as rows of `schema.sql`. A file may hold anything, so each value is checked.

use std::{collections::BTreeMap, fmt, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Row, Statement, params};

use super::{Claim, Entry, SearchResult, Value};
use crate::{
    engine::api::Answer,
    formats::properties::{self, letter, letters},
    game::{CanonicalKey, Colour, Point, Position, Rule, Symmetry},
};

const PASS: &str = "--";
const RESULTS: [(&str, Value); 3] =
    [("win", Value::Win(None)), ("loss", Value::Loss(None)), ("draw", Value::Draw)];
const ANSWERS: [(&str, Answer); 3] =
    [("vcf", Answer::Fours), ("vct", Answer::Threats), ("none", Answer::NoWin)];

/// A [`CanonicalKey`] spelt out. It lists the stones themselves, so no two positions share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    rule: u8,
    size: u8,
    to_move: Colour,
    stones: [String; 2],
}

impl Key {
    /// The key, and the symmetry that takes the position's points to those that are stored.
    pub fn of(position: &Position) -> (Self, Symmetry) {
        let ((_, symmetry), size) = (CanonicalKey::of(position), position.size());
        let stones = Colour::BOTH.map(|colour| {
            let own =
                position.occupied().iter().filter(|&&it| position.colour_at(it) == Some(colour));
            let mut points = Vec::from_iter(own.map(|&point| symmetry.apply(point, size)));
            points.sort_unstable();
            spelt(&points)
        });
        (
            Self { rule: position.rule().number(), size, to_move: position.to_move(), stones },
            symmetry,
        )
    }

    pub fn columns(&self) -> (u8, u8, &str, &str, &str) {
        (self.rule, self.size, letter(self.to_move), &self.stones[0], &self.stones[1])
    }
}

/// As text, the keys of one variant sort as they do in the table.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rule, size, to_move, black, white) = self.columns();
        write!(f, "{rule} {size} {to_move} {black} {white}")
    }
}

impl FromStr for Key {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let [rule, size, to_move, black, white] = Vec::from_iter(text.split(' '))[..] else {
            bail!("{text:?} is not a key")
        };
        let (to_move, stones) = (read_colour(to_move)?, [black, white].map(String::from));
        Ok(Self { rule: rule.parse()?, size: size.parse()?, to_move, stones })
    }
}

/// Runs a statement that takes all columns, in the table's order.
pub fn write(statement: &mut Statement, key: &Key, entry: &Entry) -> Result<()> {
    let Entry { finding, solved, claim, moves, grown, labels, comment } = entry;
    let ((rule, size, to_move, black, white), finding) = (key.columns(), finding.as_ref());
    let result = |value: Value| name_of(&RESULTS, value.with_distance_of(0));
    let labels = BTreeMap::from_iter(labels.iter().map(|(&point, text)| (letters(point), text)));
    statement.execute(params![
        rule,
        size,
        to_move,
        black,
        white,
        finding.filter(|it| !it.value.is_decided()).map(|it| it.value.score()),
        entry.proved().and_then(result),
        finding.and_then(|it| it.value.plies()),
        finding.map(|it| it.depth),
        finding.map(|it| spelt(&it.line)),
        solved.as_ref().and_then(|it| name_of(&ANSWERS, it.0)),
        solved.as_ref().map(|it| spelt(&it.1)),
        claim.result.and_then(result),
        claim.score,
        claim.depth,
        String::from_iter(moves.iter().map(|point| point.map_or(PASS.into(), letters))),
        grown,
        (!labels.is_empty()).then(|| serde_json::to_string(&labels)).transpose()?,
        Some(comment).filter(|it| !it.is_empty()),
    ])?;
    Ok(())
}

pub fn read(row: &Row) -> Result<(Position, Entry)> {
    let position = read_position(row).context("a position is damaged")?;
    let entry = read_entry(row, &position).context("an entry is damaged")?;
    Ok((position, entry))
}

pub fn read_rule(number: u8) -> Result<Rule> {
    Rule::from_number(number).with_context(|| format!("there is no rule {number}"))
}

fn read_colour(text: &str) -> Result<Colour> {
    named(&Colour::BOTH.map(|it| (letter(it), it)), text)
}

fn read_position(row: &Row) -> Result<Position> {
    let (rule, size, to_move, black, white): (u8, u8, String, String, String) = row.try_into()?;
    let mut position = Position::new(read_rule(rule)?, size.into())?;
    for (colour, stones) in Colour::BOTH.into_iter().zip([black, white]) {
        points(&stones)?.into_iter().try_for_each(|point| position.place(point, colour))?;
    }
    position.set_to_move(read_colour(&to_move)?);
    Ok(position)
}

fn read_entry(row: &Row, position: &Position) -> Result<Entry> {
    let text =
        |column: usize| anyhow::Ok(row.get::<_, Option<String>>(column)?.unwrap_or_default());
    let line = |column| {
        let (line, mut after) = (points(&text(column)?)?.into_iter(), position.clone());
        anyhow::Ok(line.take_while(|&point| after.place(point, Colour::Black).is_ok()).collect())
    };
    let value = match &*text(6)? {
        "" => row.get::<_, Option<i32>>(5)?.map(Value::Estimate),
        "win" => Some(Value::Win(row.get(7)?)),
        "loss" => Some(Value::Loss(row.get(7)?)),
        _ => bail!("only a win or a loss can be proved"),
    };
    let finding = |value| anyhow::Ok(SearchResult { value, depth: row.get(8)?, line: line(9)? });
    let solved = |name: String| anyhow::Ok((named(&ANSWERS, &name)?, line(11)?));
    let claimed = row.get::<_, Option<String>>(12)?.map(|name| named(&RESULTS, &name));
    let moves = pairs(&text(15)?)?;
    moves.iter().flatten().try_for_each(|&point| position.require_empty(point))?;

    let mut labels = BTreeMap::new();
    if let Some(json) = row.get::<_, Option<String>>(17)? {
        for (point, label) in serde_json::from_str::<BTreeMap<String, String>>(&json)? {
            let point = properties::point(&point)?;
            ensure!(point.x.max(point.y) < position.size(), "a label is off the board");
            labels.insert(point, label);
        }
    }
    Ok(Entry {
        finding: value.map(finding).transpose()?,
        solved: row.get::<_, Option<String>>(10)?.map(solved).transpose()?,
        claim: Claim { result: claimed.transpose()?, score: row.get(13)?, depth: row.get(14)? },
        moves,
        grown: row.get(16)?,
        labels,
        comment: text(18)?,
    })
}

fn spelt(points: &[Point]) -> String {
    points.iter().flat_map(|point| [point.x, point.y]).map(|at| char::from(b'a' + at)).collect()
}

fn points(text: &str) -> Result<Vec<Point>> {
    pairs(text)?.into_iter().map(|point| point.context("a pass is out of place")).collect()
}

fn pairs(text: &str) -> Result<Vec<Option<Point>>> {
    let read = |pair| match str::from_utf8(pair)? {
        PASS => Ok(None),
        pair => properties::point(pair).map(Some),
    };
    text.as_bytes().chunks(2).map(read).collect()
}

fn name_of<T: PartialEq>(names: &[(&'static str, T)], wanted: T) -> Option<&'static str> {
    names.iter().find(|(_, it)| *it == wanted).map(|(name, _)| *name)
}

fn named<T: Copy>(names: &[(&str, T)], wanted: &str) -> Result<T> {
    let found = names.iter().find(|(name, _)| *name == wanted);
    found.map(|(_, it)| *it).with_context(|| format!("{wanted:?} is not a known word"))
}
