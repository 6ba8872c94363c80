//! The options that every subcommand shares.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use shisan::{Point, Position, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleName {
    /// Five or more win (Gomocup rule 0)
    #[value(alias = "0")]
    Freestyle,
    /// Exactly five win; also called standard (rule 1)
    #[value(alias = "standard", alias = "1")]
    ExactFive,
    /// Black has forbidden moves (rule 4)
    #[value(alias = "4")]
    Renju,
    /// A five must not be blocked at both ends; six win (rule 8)
    #[value(alias = "8")]
    Caro,
    /// Like caro, but six do not win (rule 9)
    #[value(alias = "9")]
    CaroExact,
}

impl RuleName {
    /// By its number, or by a name as game files give it.
    pub fn named(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        // Gomocup's leagues, and the opening rules of Renju.
        let starts = [
            (Self::Freestyle, &["free", "fastgame", "gomoku"][..]),
            (Self::ExactFive, &["standard", "exact"]),
            (Self::Renju, &["renju", "rif", "yamaguchi", "soosyrv", "taraguchi", "5"]),
            (Self::CaroExact, &["caro"]),
        ];
        let by_start =
            starts.into_iter().find(|(_, names)| names.iter().any(|name| text.starts_with(name)));
        Self::from_str(&text, true).ok().or(by_start.map(|(rule, _)| rule))
    }

    /// As `INFO rule` gives it.
    pub fn number(self) -> u8 {
        self.meaning().1
    }

    fn meaning(self) -> (Rule, u8) {
        match self {
            Self::Freestyle => (Rule::Freestyle, 0),
            Self::ExactFive => (Rule::ExactFive, 1),
            Self::Renju => (Rule::Renju, 4),
            Self::Caro => (Rule::Caro, 8),
            Self::CaroExact => (Rule::CaroExact, 9),
        }
    }
}

impl fmt::Display for RuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Freestyle => "Freestyle",
            Self::ExactFive => "Exact Five",
            Self::Renju => "Renju",
            Self::Caro => "Caro",
            Self::CaroExact => "Caro Exact",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args, Serialize, Deserialize)]
pub struct Board {
    /// What wins
    #[arg(long, value_enum, ignore_case = true, default_value = "freestyle")]
    pub rule: RuleName,
    /// The side of the board, 5 to 22
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(5..=22))]
    pub size: u8,
}

impl Board {
    pub fn empty(self) -> Result<Position, shisan::Error> {
        Position::new(self.rule.meaning().0, self.size.into())
    }

    /// The point with these coordinates, if it is on the board.
    pub fn point(self, x: i64, y: i64) -> Option<Point> {
        let inside = |at: i64| u8::try_from(at).ok().filter(|&at| at < self.size);
        Some(Point::new(inside(x)?, inside(y)?))
    }

    pub fn centre(self) -> Point {
        Point::new(self.size / 2, self.size / 2)
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.size).flat_map(move |y| (0..self.size).map(move |x| Point::new(x, y)))
    }

    /// The point under one of the board's eight symmetries.
    pub fn turned(self, point: Point, symmetry: usize) -> Point {
        let flip = |at: u8, bit: usize| if symmetry & bit == 0 { at } else { self.size - 1 - at };
        let (x, y) = (flip(point.x, 1), flip(point.y, 2));
        if symmetry & 4 == 0 { Point::new(x, y) } else { Point::new(y, x) }
    }
}

/// Moves as `h8i9`.
pub fn written(points: &[Point]) -> String {
    points.iter().map(ToString::to_string).collect()
}
