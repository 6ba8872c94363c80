//! Moves as people type and paste them: points such as `h8`, with or without separators, move
//! numbers, `#` comments and a result at the end. A text may have several games, and links.

mod layout;

use anyhow::{Context, Result, anyhow, bail, ensure};
use layout::Layout;

use super::{
    ReadOptions, Record,
    builder::TreeBuilder,
    lines::{Alternating, filled_lines},
    link,
    result::{GameResult, PUNCTUATION},
    tree::GameTree,
};
use crate::{
    game::{Error, Point, parse_points, written},
    platform::text::quoted,
};

const SEPARATORS: [char; 10] = [',', ';', '_', '-', '–', '|', '>', '→', '，', '、'];
const AFTER_NUMBER: [char; 3] = ['.', ')', ':'];
/// What ends a game without naming a winner.
const OPEN_RESULTS: [&str; 3] = ["*", "resign", "resigns"];

pub fn read(text: &str, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    let (layout, game) = (Layout::of(text), Alternating { tree, points: Vec::new() });
    let mut list = MoveList { game, options, layout, games: 0, is_over: false, bare_number: None };
    layout.doubt.into_iter().for_each(|doubt| list.game.tree.mention(0, || doubt.into()));
    for (number, line) in filled_lines(text) {
        list.read_line(number, line).with_context(|| format!("line {number}"))?;
    }
    // A text of comments alone is the empty board.
    if list.games == 0 {
        list.start_game(1)?;
    }
    list.end_game()?;
    list.game.tree.finish()
}

/// Points as people type them, among which `pass` may stand.
pub fn parse_path(text: &str) -> Result<Vec<Option<Point>>> {
    let mut path = Vec::new();
    for (index, part) in text.to_lowercase().replace(',', " ").split("pass").enumerate() {
        path.extend((index > 0).then_some(None));
        path.extend(parse_points(part)?.into_iter().map(Some));
    }
    Ok(path)
}

pub fn write(record: &Record) -> Result<String> {
    Ok(written(&record.alternating_points()?) + "\n")
}

struct Line<'a> {
    moves: &'a str,
    result: &'a str,
    comment: &'a str,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Self {
        let (moves, comment) = text.split_once('#').unwrap_or((text, ""));
        let (moves, result) = split_result(moves);
        Self { moves, result, comment }
    }

    fn starts_game(&self) -> bool {
        matches!(numbered_words(self.moves).next(), Some((Some(1), _)))
    }
}

struct MoveList {
    game: Alternating,
    options: ReadOptions,
    layout: Layout,
    games: usize,
    /// The open game has had its result.
    is_over: bool,
    /// A number without a dot, which still waits for its move.
    bare_number: Option<usize>,
}

impl MoveList {
    fn read_line(&mut self, number: u32, text: &str) -> Result<()> {
        if link::is_link(text) {
            self.end_game()?;
            self.games += 1;
            let (text, _comment) = text.split_once(" #").unwrap_or((text, ""));
            return link::read(text, number, self.options, &mut self.game.tree);
        }
        let line = Line::parse(text);
        let has_moves = words(line.moves).next().is_some();
        let is_next = self.is_over || self.layout.is_game_a_line || line.starts_game();
        let is_open = self.game.tree.is_in_game();
        if (has_moves && is_next) || (!is_open && (has_moves || !line.result.is_empty())) {
            self.start_game(number)?;
        }
        words(line.moves).try_for_each(|word| self.read(number, word))?;
        self.game.tree.facts(&[("RE", line.result)])?;
        self.is_over |= !line.result.is_empty();
        if looks_like_moves(line.comment) {
            let comment = quoted(line.comment);
            let what = || format!("{comment} is a comment, so its moves are left out");
            self.game.tree.note(number, what);
        }
        Ok(())
    }

    fn start_game(&mut self, line: u32) -> Result<()> {
        self.end_game()?;
        (self.games, self.is_over) = (self.games + 1, false);
        self.game.start(line)?;
        self.game.tree.property("SZ", &self.options.variant(None, None).size.to_string())
    }

    fn end_game(&mut self) -> Result<()> {
        if let Some(number) = self.bare_number {
            bail!("no move follows the number {number}");
        }
        self.game.tree.close();
        Ok(())
    }

    fn read(&mut self, line: u32, word: &str) -> Result<()> {
        let (number, rest) = split_number(word);
        if let Some(number) = number {
            // Lists number each move, each pair or each game.
            let count = self.game.points.len();
            let is_due = number == count + 1
                || number == count / 2 + 1
                || (count == 0 && number == self.games);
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

/// Each word's number, and the rest of it.
fn numbered_words(text: &str) -> impl Iterator<Item = (Option<usize>, &str)> {
    let parts = words(text).map(split_number);
    parts.map(|(number, rest)| (number, rest.trim_start_matches(AFTER_NUMBER)))
}

fn split_number(word: &str) -> (Option<usize>, &str) {
    let (digits, rest) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse().map_or((None, word), |number| (Some(number), rest))
}

/// The moves, and the result after them if there is one.
fn split_result(line: &str) -> (&str, &str) {
    let line = line.trim_end();
    let is_result = |text: &str| {
        let text = text.trim_matches(PUNCTUATION);
        let is_sgfs = matches!(text.as_bytes(), [b'B' | b'W' | b'b' | b'w', b'+', how @ ..]
            if how.iter().all(u8::is_ascii_alphabetic) || how.iter().all(u8::is_ascii_digit));
        is_sgfs
            || GameResult::by_word(text).is_some()
            || OPEN_RESULTS.iter().any(|result| result.eq_ignore_ascii_case(text))
    };
    let word_starts = line.rmatch_indices([' ', '\t', ',', ';']).map(|(at, _)| at + 1).chain([0]);
    let start = word_starts.take(2).find(|&at| is_result(&line[at..]));
    line.split_at(start.unwrap_or(line.len()))
}

/// As in `#1 h8 #2 i9`.
fn looks_like_moves(comment: &str) -> bool {
    let rests = || comment.split('#').flat_map(numbered_words).map(|(_, rest)| rest);
    rests().all(|rest| parse_points(rest).is_ok()) && rests().any(|rest| !rest.is_empty())
}
