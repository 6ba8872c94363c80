//! What a book knows of a position, for people and for scripts.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value as Json, json};
use shisan::{
    Point, Position, Verdict,
    internals::{Variant, move_name, sanitise},
    toolkit::book::{Book, Entry, KnownMove, SearchResult, Value},
};

use super::{BookFile, open};
use crate::{diagram::diagram, print_error::print_error, source::Source, table::table};

const SHOWN_COMMENT: usize = 40;
/// So many moves of a line fit into 80 columns.
const SHOWN_MOVES: usize = 18;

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
    here: Option<Shown>,
    moves: Vec<Shown>,
}

/// The position itself, or one of its moves. Values are for the side that is to move in the position.
#[derive(Default)]
struct Shown {
    name: String,
    label: Option<String>,
    /// A move's lines start after it.
    backed_up: Option<SearchResult>,
    found: Option<SearchResult>,
    claimed: Option<Value>,
    comment: String,
    open_defences: Option<Vec<Point>>,
}

impl Known {
    pub fn of(book: &Book, position: &Position) -> Result<Self> {
        let here = book.entry(position)?.map(|entry| Shown::of("this position".into(), entry));
        let moves = book.distinct_moves(position)?.into_iter();
        let moves = moves.map(|known| Shown::of_move(book, position, known));
        Ok(Self { here, moves: moves.collect::<Result<_>>()? })
    }

    pub fn text(&self) -> String {
        if self.here.is_none() && self.moves.is_empty() {
            return "The book does not have this position.\n".into();
        }
        let blank = Shown::of("this position".into(), Entry::default());
        let here = self.here.as_ref().unwrap_or(&blank);
        let head = ["In the book", "Backed up", "Found", "Depth", "Claimed", "Label", "Comment"];
        let moves = self
            .moves
            .iter()
            .map(|it| it.row(&String::from_iter(it.comment.trim().chars().take(SHOWN_COMMENT))));
        let mut text =
            table([head.map(String::from), here.row("")].into_iter().chain(moves)) + "\n";
        if let Some(best) = here.backed_up.as_ref().filter(|it| !it.line.is_empty()) {
            text += &format!("Best line: {}\n", shown_line(&best.line));
        }
        for Shown { name, open_defences, .. } in &self.moves {
            let open = open_defences.as_deref().map(shown_line);
            text.extend(open.map(|it| format!("Defences to {name} that are still open: {it}\n")));
        }
        text.extend(here.comment.lines().map(|line| sanitise(line) + "\n"));
        text
    }

    pub fn json(&self) -> Json {
        let moves = self.moves.iter().map(|shown| {
            let mut json = shown.json();
            (json["move"], json["label"]) = (json!(shown.name), json!(shown.label));
            json["open_defences"] = json!(shown.open_defences.as_deref().map(names));
            json
        });
        let mut json = self.here.as_ref().unwrap_or(&Shown::default()).json();
        json["moves"] = moves.collect();
        json
    }
}

impl Shown {
    fn of(name: String, entry: Entry) -> Self {
        let Entry { backed_up, finding: found, claim, comment, .. } = entry;
        Self { name, backed_up, found, claimed: claim.value(), comment, ..Self::default() }
    }

    fn of_move(book: &Book, position: &Position, known: KnownMove) -> Result<Self> {
        let KnownMove { point, label, entry } = known;
        let mut open_defences = None;
        if let Some(point) = point {
            let mut next = position.clone();
            if !matches!(next.play(point)?, Verdict::Forbidden(_)) {
                open_defences = book.open_defences(&next)?;
            }
        }
        let name = move_name(point);
        let after = Self::of(name, entry.unwrap_or_default());
        let [backed_up, found] = [after.backed_up, after.found].map(|result| {
            result.map(|it| SearchResult { value: it.value.before(), depth: it.depth + 1, ..it })
        });
        let claimed = after.claimed.map(Value::before);
        Ok(Self { label, backed_up, found, claimed, open_defences, ..after })
    }

    fn row(&self, comment: &str) -> [String; 7] {
        let [backed_up, found] =
            [&self.backed_up, &self.found].map(|it| it.as_ref().map(|it| it.value));
        let [backed_up, found, claimed] = [backed_up, found, self.claimed]
            .map(|value| value.map_or(String::new(), |it| it.to_string()));
        let depth = self.found.as_ref().map_or(String::new(), |it| {
            if it.value.is_decided() { "proved".into() } else { it.depth.to_string() }
        });
        let label = sanitise(self.label.as_deref().unwrap_or_default());
        [self.name.clone(), backed_up, found, depth, claimed, label, sanitise(comment)]
    }

    fn json(&self) -> Json {
        json!({
            "backed_up": self.backed_up.as_ref().map(result_json),
            "found": self.found.as_ref().map(result_json),
            "claimed": self.claimed.map(value_json),
            "comment": self.comment,
        })
    }
}

fn result_json(SearchResult { value, depth, line }: &SearchResult) -> Json {
    let mut json = value_json(*value);
    (json["depth"], json["line"]) = (json!(depth), names(line).into());
    json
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

fn names(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}

pub fn shown_line(line: &[Point]) -> String {
    names(&line[..line.len().min(SHOWN_MOVES)]).join(" ")
}
