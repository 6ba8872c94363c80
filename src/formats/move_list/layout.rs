//! Whether the lines of a text are one game each, or run on.

use std::collections::BTreeSet;

use super::{Line, numbered_words};
use crate::{
    formats::{lines::filled_lines, link::is_link},
    game::{Point, parse_points},
};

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
    /// The open game's points, and its first one.
    points: BTreeSet<Point>,
    first: Option<Point>,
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
            Survey { longest: 3.., repeats: true, .. } | Survey { has_numbers: true, .. } => {
                (true, None)
            }
            // Separate games all but always share a point, and one game never does.
            _ => (false, Some(AS_ONE)),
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
            match self.first {
                Some(first) => {
                    self.joins = true;
                    self.starts_differ |= start != first;
                    self.repeats |= points.iter().any(|point| self.points.contains(point));
                }
                None => self.first = Some(start),
            }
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
