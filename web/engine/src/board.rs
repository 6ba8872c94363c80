//! A line of play, and all that there is to draw of it.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shisan::{
    Colour, Move, Point, Position, Rule, Verdict,
    internals::{Variant, formats::Record},
    toolkit::play::outcome_in_words,
};
use tsify::Tsify;

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    rule: Rule,
    size: u8,
    setup: Vec<(Colour, Point)>,
    first: Colour,
    moves: Vec<Move>,
    /// A review excuses an opening's moves by these three.
    rule_name: Option<String>,
    negotiated: usize,
    given: Option<usize>,
}

impl Line {
    pub fn of(record: &Record) -> Self {
        let Record { variant: Variant { rule, size }, first, negotiated, given, .. } = *record;
        let moves = record.moves.iter().map(|it| it.played).collect();
        let (setup, rule_name) = (record.setup.clone(), record.rule_name.clone());
        Self { rule, size, setup, first, moves, rule_name, negotiated, given }
    }

    pub fn record(&self) -> Record {
        let mut record = Record::new(Variant { rule: self.rule, size: self.size });
        (record.setup, record.first) = (self.setup.clone(), self.first);
        (record.rule_name, record.negotiated) = (self.rule_name.clone(), self.negotiated);
        record.given = self.given;
        self.moves.iter().for_each(|&played| record.push(played, 0));
        record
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
}

impl BoardView {
    pub fn of(record: &Record) -> Result<Self> {
        let (game, position) = (record.game()?, record.position(record.moves.len())?);
        let outcome = game.outcome().map(|it| outcome_in_words(it, |colour| colour.to_string()));
        let foul = |point| match position.judge(point) {
            Ok(Verdict::Forbidden(foul)) if outcome.is_none() => Some((point, foul.to_string())),
            _ => None,
        };
        Ok(Self {
            line: Line::of(record),
            to_move: position.to_move(),
            winning: game.winning_stones(),
            forbidden: position.points().filter_map(foul).collect(),
            outcome,
        })
    }
}
