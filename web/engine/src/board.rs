//! A line of play, and all that there is to draw of it.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shisan::{
    Colour, Move, Point, Position, Rule,
    internals::{StandardOpening, Variant, formats::Record},
    toolkit::play::outcome_in_words,
};
use tsify::Tsify;

/// Browsers have this stored in reviews, so its fields are promised.
#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    rule: Rule,
    size: u8,
    setup: Vec<(Colour, Point)>,
    first: Colour,
    moves: Vec<Move>,
    /// A review excuses an opening's moves by these four.
    rule_name: Option<String>,
    negotiated: usize,
    given: Option<usize>,
    /// Each move's milliseconds, or 0.
    times: Vec<u64>,
}

impl Line {
    pub fn of(record: &Record) -> Self {
        let Record { variant: Variant { rule, size }, first, negotiated, given, .. } = *record;
        let moves = record.moves.iter().map(|it| it.played).collect();
        let (setup, rule_name) = (record.setup.clone(), record.rule_name.clone());
        let times = record.moves.iter().map(|it| it.ms).collect();
        Self { rule, size, setup, first, moves, rule_name, negotiated, given, times }
    }

    pub fn record(&self) -> Record {
        let mut record = Record::new(Variant { rule: self.rule, size: self.size });
        (record.setup, record.first) = (self.setup.clone(), self.first);
        (record.rule_name, record.negotiated) = (self.rule_name.clone(), self.negotiated);
        record.given = self.given;
        for (index, &played) in self.moves.iter().enumerate() {
            record.push(played, self.times.get(index).copied().unwrap_or(0));
        }
        record
    }

    pub fn points(&self) -> Vec<Option<Point>> {
        self.moves.iter().map(|it| it.point).collect()
    }

    /// How many moves they have in common, if they start from the same position.
    pub fn shared_moves(&self, other: &Self) -> Option<usize> {
        let start = |it: &Self| (it.rule, it.size, it.first, it.setup.clone());
        let shared = self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b);
        (start(self) == start(other)).then(|| shared.count())
    }

    pub fn position(&self) -> Result<Position> {
        self.record().position(self.moves.len())
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BoardView {
    line: Line,
    to_move: Colour,
    winning: Vec<Point>,
    /// Each with its reason.
    forbidden: Vec<(Point, String)>,
    /// How the game has ended by the rules, if it has.
    outcome: Option<String>,
    opening_name: Option<String>,
}

impl BoardView {
    pub fn of(record: &Record) -> Result<Self> {
        let (game, position) = (record.game()?, record.position(record.moves.len())?);
        let outcome = game.outcome().map(|it| outcome_in_words(it, |colour| colour.to_string()));
        let forbidden = game.forbidden_points().filter(|_| outcome.is_none());
        let standard = StandardOpening::of(&game).filter(|_| position.rule() == Rule::Renju);
        Ok(Self {
            opening_name: standard.map(|it| format!("{} {}", it.number(), it.name())),
            line: Line::of(record),
            to_move: position.to_move(),
            winning: game.winning_stones(),
            forbidden: forbidden.map(|(point, foul)| (point, foul.to_string())).collect(),
            outcome,
        })
    }
}
