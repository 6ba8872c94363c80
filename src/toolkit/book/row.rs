//! Keys and entries as rows of the table. A file may hold anything, so each value is checked.

use std::{collections::BTreeMap, fmt, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Row, Statement, params, params_from_iter, types::Value as Column};

use super::{Claim, Entry, Ranking, SearchResult, Value, notation::BOUNDS};
use crate::{
    engine::api::Answer,
    formats::properties::{self, letter, letters},
    game::{CanonicalKey, Colour, Point, Position, Rule, Symmetry},
};

/// Where the five columns of each [`SearchResult`] start.
const FINDING: usize = 5;
const RANKING: usize = 19;
const BACKED_UP: usize = 24;
const PASS: &str = "--";
const DAMAGED_KEY: &str = "a position is damaged";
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

    /// As it is stored.
    pub fn position(&self) -> Result<Position> {
        let read = || {
            let mut position = Position::new(read_rule(self.rule)?, self.size.into())?;
            for (colour, stones) in Colour::BOTH.into_iter().zip(&self.stones) {
                points(stones)?.into_iter().try_for_each(|point| position.place(point, colour))?;
            }
            position.set_to_move(self.to_move);
            anyhow::Ok(position)
        };
        read().context(DAMAGED_KEY)
    }

    pub fn stone_count(&self) -> usize {
        self.stones.iter().map(|letters| letters.len() / 2).sum()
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
    let Entry { finding, backed_up, ranking, links, solved, claim, moves, grown, labels, comment } =
        entry;
    let (rule, size, to_move, black, white) = key.columns();
    let labels = BTreeMap::from_iter(labels.iter().map(|(&point, text)| (letters(point), text)));
    let ranking = ranking.clone().map(|it| SearchResult {
        value: it.others,
        depth: it.depth,
        line: it.moves,
    });
    let [found, ranked, backed_up] =
        [finding.as_ref(), ranking.as_ref(), backed_up.as_ref().filter(|_| backed_up != finding)]
            .map(result_columns);
    statement.execute(params_from_iter(
        [
            params![rule, size, to_move, black, white],
            &found.each_ref().map(|it| it as _),
            params![
                solved.as_ref().and_then(|it| name_of(&ANSWERS, it.0)),
                solved.as_ref().map(|it| spelt(&it.1)),
                claim.result.and_then(result_name),
                claim.score,
                claim.depth,
                String::from_iter(moves.iter().map(|point| point.map_or(PASS.into(), letters))),
                grown,
                (!labels.is_empty()).then(|| serde_json::to_string(&labels)).transpose()?,
                Some(comment).filter(|it| !it.is_empty()),
            ],
            &ranked.each_ref().map(|it| it as _),
            &backed_up.each_ref().map(|it| it as _),
            params![
                (!links.is_empty()).then(|| spelt(links)),
                name_of(&BOUNDS, claim.bound),
                claim.mark.map(String::from)
            ],
        ]
        .concat(),
    ))?;
    Ok(())
}

fn result_columns(result: Option<&SearchResult>) -> [Column; 5] {
    let value = result.map(|it| it.value);
    [
        value.filter(|it| !it.is_decided()).map(Value::score).into(),
        value.and_then(result_name).map(String::from).into(),
        value.and_then(Value::plies).into(),
        result.map(|it| it.depth).into(),
        result.map(|it| spelt(&it.line)).into(),
    ]
}

fn result_name(value: Value) -> Option<&'static str> {
    name_of(&RESULTS, value.with_distance_of(0))
}

pub fn read(row: &Row) -> Result<(Position, Entry)> {
    let (_, position) = read_key(row)?;
    let entry = read_entry(row, &position).context("an entry is damaged")?;
    Ok((position, entry))
}

pub fn read_key(row: &Row) -> Result<(Key, Position)> {
    let read = || {
        let (rule, size, to_move, black, white): (u8, u8, String, String, String) =
            row.try_into()?;
        anyhow::Ok(Key { rule, size, to_move: read_colour(&to_move)?, stones: [black, white] })
    };
    let key = read().context(DAMAGED_KEY)?;
    key.position().map(|position| (key, position))
}

pub fn read_rule(number: u8) -> Result<Rule> {
    Rule::from_number(number).with_context(|| format!("there is no rule {number}"))
}

fn read_colour(text: &str) -> Result<Colour> {
    named(&Colour::BOTH.map(|it| (letter(it), it)), text)
}

fn read_entry(row: &Row, position: &Position) -> Result<Entry> {
    let text =
        |column: usize| anyhow::Ok(row.get::<_, Option<String>>(column)?.unwrap_or_default());
    let line = |column| {
        let line = points(&text(column)?)?;
        let fits = |&(index, point): &(usize, &Point)| {
            position.require_empty(*point).is_ok() && !line[..index].contains(point)
        };
        anyhow::Ok(Vec::from_iter(line.iter().enumerate().take_while(fits).map(|it| *it.1)))
    };
    let result = |first: usize| {
        let value = match &*text(first + 1)? {
            "" => row.get::<_, Option<i32>>(first)?.map(Value::Estimate),
            "win" => Some(Value::Win(row.get(first + 2)?)),
            "loss" => Some(Value::Loss(row.get(first + 2)?)),
            _ => bail!("only a win or a loss can be proved"),
        };
        let result =
            |value| Ok(SearchResult { value, depth: row.get(first + 3)?, line: line(first + 4)? });
        value.map(result).transpose()
    };
    let finding = result(FINDING)?;
    let ranking =
        result(RANKING)?.map(|it| Ranking { moves: it.line, others: it.value, depth: it.depth });
    ensure!(
        ranking.as_ref().is_none_or(|it| !matches!(it.others, Value::Win(_))),
        "unranked moves win"
    );
    let solved = |name: String| anyhow::Ok((named(&ANSWERS, &name)?, line(11)?));
    let claimed = row.get::<_, Option<String>>(12)?.map(|name| named(&RESULTS, &name));
    let bound = row.get::<_, Option<String>>(30)?.map(|name| named(&BOUNDS, &name));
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
        backed_up: result(BACKED_UP)?.or_else(|| finding.clone()),
        finding,
        ranking,
        links: line(29)?,
        solved: row.get::<_, Option<String>>(10)?.map(solved).transpose()?,
        claim: Claim {
            result: claimed.transpose()?,
            score: row.get(13)?,
            depth: row.get(14)?,
            bound: bound.transpose()?.unwrap_or_default(),
            mark: text(31)?.parse().ok().filter(char::is_ascii_graphic),
        },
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
