//! Moves as people type and paste them: points such as `h8`, with or without separators, move
//! numbers, `#` comments and a result at the end.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    ReadOptions, Record,
    builder::TreeBuilder,
    lines::{Alternating, NumberedLine},
    tree::GameTree,
};
use crate::{
    game::{Error, parse_points, written},
    platform::text::quoted,
};

const SEPARATORS: [char; 10] = [',', ';', '_', '-', '–', '|', '>', '→', '，', '、'];
const AFTER_NUMBER: [char; 3] = ['.', ')', ':'];
const RESULTS: [&str; 19] = [
    "1-0",
    "0-1",
    "1:0",
    "0:1",
    "1/2-1/2",
    "1/2",
    "½-½",
    "0.5-0.5",
    "*",
    "draw",
    "resign",
    "resigns",
    "black wins",
    "white wins",
    "black won",
    "white won",
    "黑胜",
    "白胜",
    "和棋",
];

pub fn read(lines: &[NumberedLine], options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    let parts = |line| str::split_once(line, '#').unwrap_or((line, ""));
    let last = lines.iter().rfind(|(_, line)| !parts(line).0.is_empty()).map(|&(number, _)| number);
    let mut list = MoveList { game: Alternating::new(tree)?, options, bare_number: None };
    list.game.tree.property("SZ", &options.variant(None, None).size.to_string())?;
    for &(number, line) in lines {
        let (moves, comment) = parts(line);
        let (moves, result) = if Some(number) == last { split_result(moves) } else { (moves, "") };
        let read = words(moves).try_for_each(|word| list.read(number, word));
        read.with_context(|| format!("line {number}"))?;
        list.game.tree.facts(&[("RE", result)])?;
        if looks_like_moves(comment) {
            let what = || format!("{} is a comment, so its moves are left out", quoted(comment));
            list.game.tree.note(number, what);
        }
    }
    if let Some(number) = list.bare_number {
        bail!("no move follows the number {number}");
    }
    list.game.tree.finish()
}

pub fn write(record: &Record) -> Result<String> {
    Ok(written(&record.alternating_points()?) + "\n")
}

struct MoveList {
    game: Alternating,
    options: ReadOptions,
    /// A number without a dot, which still waits for its move.
    bare_number: Option<usize>,
}

impl MoveList {
    fn read(&mut self, line: u32, word: &str) -> Result<()> {
        let (number, rest) = split_number(word);
        if let Some(number) = number {
            // Lists number either each move or each pair.
            let count = self.game.points.len();
            let is_due = number == count + 1 || number == count / 2 + 1;
            if !rest.starts_with(AFTER_NUMBER) {
                // Any other number may be a coordinate, or the end of a point.
                ensure!(
                    is_due && self.bare_number.replace(number).is_none(),
                    "{} is neither a point such as h8 nor the number of move {}",
                    quoted(word),
                    count + 1
                );
            } else if !is_due {
                let what = || format!("move {} is numbered {number}: is one missing?", count + 1);
                self.game.tree.note(line, what);
            }
        }
        let rest = number.map_or(rest, |_| rest.trim_start_matches(AFTER_NUMBER));
        let points = parse_points(rest).map_err(|error| match error {
            Error::BadNotation(piece) => anyhow!("{} is not a point such as h8", quoted(&piece)),
            other => other.into(),
        })?;
        self.bare_number.take_if(|_| !points.is_empty());
        let (rows, size) = (self.options.rows, self.options.variant(None, None).size);
        points.into_iter().try_for_each(|point| self.game.push(line, rows.turn(point, size)))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c)).filter(|it| !it.is_empty())
}

fn split_number(word: &str) -> (Option<usize>, &str) {
    let (digits, rest) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse().map_or((None, word), |number| (Some(number), rest))
}

/// The moves, and the result after them if there is one.
fn split_result(line: &str) -> (&str, &str) {
    let line = line.trim_end();
    let is_result = |text: &str| {
        let text = text.trim_matches(['(', ')', '.']);
        let is_sgfs = matches!(text.as_bytes(), [b'B' | b'W' | b'b' | b'w', b'+', how @ ..]
            if how.iter().all(u8::is_ascii_alphabetic) || how.iter().all(u8::is_ascii_digit));
        is_sgfs || RESULTS.iter().any(|result| result.eq_ignore_ascii_case(text))
    };
    let word_starts = line.rmatch_indices([' ', '\t', ',', ';']).map(|(at, _)| at + 1).chain([0]);
    let start = word_starts.take(2).find(|&at| is_result(&line[at..]));
    line.split_at(start.unwrap_or(line.len()))
}

/// As in `#1 h8 #2 i9`.
fn looks_like_moves(comment: &str) -> bool {
    let rests = || {
        let words = comment.split('#').flat_map(words);
        words.map(|word| split_number(word).1.trim_start_matches(AFTER_NUMBER))
    };
    rests().all(|rest| parse_points(rest).is_ok()) && rests().any(|rest| !rest.is_empty())
}
