//! What a book knows of a position, for people and for scripts.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value as Json, json};
use shisan::{
    Point, Position,
    internals::{Variant, sanitise},
    toolkit::book::{Book, Entry, KnownMove, Value},
};

use super::{BookFile, open};
use crate::{diagram::diagram, print_error::print_error, source::Source, table::table};

const SHOWN_COMMENT: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    book: BookFile,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(Options { book, json, source }: &Options) -> Result<()> {
    let (position, rows) = (source.position_or_empty()?, source.options().rows);
    let book = open(&book.path)?.seen(rows.symmetry());
    let (known, Variant { rule, size }) = (Known::of(&book, &position)?, Variant::of(&position));
    mention_other_variants(&book, &position)?;
    if *json {
        let mut json = known.json();
        (json["version"], json["rule"], json["size"]) = (1.into(), json!(rule), size.into());
        (json["rows"], json["to_move"]) = (json!(rows), json!(position.to_move()));
        return Ok(writeln!(io::stdout(), "{json}")?);
    }
    let title = format!("{rule} {size}x{size}, {} to move. X is Black.", position.to_move());
    Ok(write!(io::stdout(), "{title}\n\n{}\n{}", diagram(&position, &[], rows), known.text())?)
}

/// For a user who has forgotten `--rule`.
pub fn mention_other_variants(book: &Book, position: &Position) -> Result<()> {
    let variants = book.variants()?;
    if !variants.is_empty() && !variants.contains(&Variant::of(position)) {
        let name = |Variant { rule, size }| format!("{rule} {size}x{size}");
        let names = Vec::from_iter(variants.into_iter().map(name)).join(", ");
        print_error(format_args!("The book has only {names}; --rule and --size choose."));
    }
    Ok(())
}

pub struct Known {
    entry: Option<Entry>,
    moves: Vec<KnownMove>,
}

impl Known {
    pub fn of(book: &Book, position: &Position) -> Result<Self> {
        Ok(Self { entry: book.entry(position)?, moves: book.distinct_moves(position)? })
    }

    pub fn text(&self) -> String {
        if self.entry.is_none() && self.moves.is_empty() {
            return "The book does not have this position.\n".into();
        }
        let entry = self.entry.clone().unwrap_or_default();
        let head =
            ["In the book", "Found", "Depth", "Claimed", "Label", "Comment"].map(String::from);
        let here = row("this position".into(), &entry, false, ["", ""]);
        let moves = self.moves.iter().map(|KnownMove { point, label, entry }| {
            let entry = entry.clone().unwrap_or_default();
            let comment = String::from_iter(entry.comment.trim().chars().take(SHOWN_COMMENT));
            row(name(*point), &entry, true, [label.as_deref().unwrap_or_default(), &comment])
        });
        let comment = entry.comment.lines().map(|line| sanitise(line) + "\n");
        format!("{}\n{}", table([head, here].into_iter().chain(moves)), String::from_iter(comment))
    }

    pub fn json(&self) -> Json {
        let moves = self.moves.iter().map(|KnownMove { point, label, entry }| {
            let mut json = entry_json(&entry.clone().unwrap_or_default(), true);
            (json["move"], json["label"]) = (name(*point).into(), json!(label));
            json
        });
        let mut json = entry_json(&self.entry.clone().unwrap_or_default(), false);
        json["moves"] = moves.collect();
        json
    }
}

/// What was found with its depth, and what is claimed. After a move, they are for its maker.
fn values(entry: &Entry, is_after_move: bool) -> (Option<(Value, u32)>, Option<Value>) {
    let seen = |value: Value| if is_after_move { value.before() } else { value };
    let found =
        entry.finding.as_ref().map(|it| (seen(it.value), it.depth + u32::from(is_after_move)));
    (found, entry.claim.value().map(seen))
}

fn row(
    name: String,
    entry: &Entry,
    is_after_move: bool,
    [label, comment]: [&str; 2],
) -> [String; 6] {
    let (found, claimed) = values(entry, is_after_move);
    let [found, depth] = found.map_or_else(Default::default, |(value, depth)| {
        [value.to_string(), if value.is_decided() { "proved".into() } else { depth.to_string() }]
    });
    let claimed = claimed.map_or(String::new(), |value| value.to_string());
    [name, found, depth, claimed, sanitise(label), sanitise(comment)]
}

fn entry_json(entry: &Entry, is_after_move: bool) -> Json {
    let (found, claimed) = values(entry, is_after_move);
    let found = found.map(|(value, depth)| {
        let (mut json, line) = (value_json(value), entry.finding.iter().flat_map(|it| &it.line));
        (json["depth"], json["line"]) = (depth.into(), line.map(Point::to_string).collect());
        json
    });
    json!({ "found": found, "claimed": claimed.map(value_json), "comment": entry.comment })
}

fn value_json(value: Value) -> Json {
    let result = match value {
        Value::Estimate(_) => None,
        Value::Win(_) => Some("win"),
        Value::Loss(_) => Some("loss"),
        Value::Draw => Some("draw"),
    };
    let win_rate = (value.win_rate() * 1000.0).round() / 1000.0;
    json!({ "result": result, "plies": value.plies(), "win_rate": win_rate })
}

fn name(point: Option<Point>) -> String {
    point.map_or("pass".into(), |point| point.to_string())
}
