//! Whether the lines of a text are one game each, or run on.

use std::collections::BTreeSet;

use super::{Line, SEPARATORS, numbered_words};
use crate::{
    formats::{lines::filled_lines, link::is_link},
    game::{Point, parse_points},
};

/// A line that a program has broken has at least this many moves.
const WRAPPED_MOVES: usize = 10;
/// A point and a space, by which the widths of such lines differ.
const WRAPPED_SLACK: usize = 4;
const AS_GAMES: &str = "each line is taken as a game; if they are one game, join them";
const AS_ONE: &str =
    "the lines are taken as one game; if each is a game, end it with a result or *";

#[derive(Clone, Copy)]
pub struct Layout {
    /// Otherwise a game goes on until a result, a link or another move 1.
    pub is_game_a_line: bool,
    /// For the user, where the text could mean either.
    pub doubt: Option<&'static str>,
}

/// What the lines show if they are taken to run on.
#[derive(Default)]
struct Survey {
    /// How many lines have moves, and the most that one has.
    lines: usize,
    longest: usize,
    /// Some game would have several lines.
    joins: bool,
    /// Some line has a number that is not just its place among the lines.
    numbers_moves: bool,
    has_numbers: bool,
    /// Some line has a point of an earlier line in its game.
    repeats: bool,
    /// Some line starts otherwise than its game.
    starts_differ: bool,
    /// Some line that another follows does not look broken off.
    is_ragged: bool,
    /// The open game's points, its first one, and how its first line and its last one look.
    points: BTreeSet<Point>,
    first: Option<Point>,
    first_width: usize,
    is_broken_off: bool,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let mut survey = Survey::default();
        filled_lines(text).for_each(|(_, line)| survey.add(line));
        let (is_game_a_line, doubt) = match survey {
            Survey { joins: false, .. } | Survey { numbers_moves: true, .. } => (false, None),
            Survey { starts_differ: false, .. } => (true, None),
            // A column of moves, or of pairs.
            Survey { longest: ..=1, .. } | Survey { longest: 2, has_numbers: true, .. } => {
                (false, None)
            }
            Survey { longest: 2, .. } => (false, Some(AS_ONE)),
            Survey { repeats: true, .. } | Survey { has_numbers: true, .. } => (true, None),
            Survey { is_ragged: false, .. } => (false, Some(AS_ONE)),
            _ => (true, Some(AS_GAMES)),
        };
        Self { is_game_a_line, doubt }
    }
}

impl Survey {
    fn add(&mut self, text: &str) {
        if is_link(text) {
            return self.end_game();
        }
        let line = Line::parse(text);
        if line.starts_game() {
            self.end_game();
        }
        let mut points = Vec::new();
        for (index, (number, rest)) in numbered_words(line.moves).enumerate() {
            self.has_numbers |= number.is_some();
            self.numbers_moves |= number.is_some_and(|it| index > 0 || it != self.lines + 1);
            // The reader names what is not a point.
            points.extend(parse_points(rest).unwrap_or_default());
        }
        if let Some(&start) = points.first() {
            let width = line.moves.chars().count();
            match self.first {
                Some(first) => {
                    self.joins = true;
                    self.starts_differ |= start != first;
                    self.repeats |= points.iter().any(|point| self.points.contains(point));
                    self.is_ragged |=
                        !self.is_broken_off || width > self.first_width + WRAPPED_SLACK;
                }
                None => (self.first, self.first_width) = (Some(start), width),
            }
            let is_full =
                points.len() >= WRAPPED_MOVES && width + WRAPPED_SLACK >= self.first_width;
            self.is_broken_off = is_full || line.moves.trim_end().ends_with(SEPARATORS);
            (self.lines, self.longest) = (self.lines + 1, self.longest.max(points.len()));
            self.points.extend(points);
        }
        if !line.result.is_empty() {
            self.end_game();
        }
    }

    fn end_game(&mut self) {
        self.points.clear();
        self.first = None;
    }
}
