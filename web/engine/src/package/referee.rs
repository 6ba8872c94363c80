//! The rules, for one game at a time. The package's games are plain data, which it loads here.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use shisan::{
    Colour, Error, Game, Move, Outcome, Point, Position, Rule,
    internals::{
        Rows, Variant, casual,
        formats::{Record, properties::MAX_MOVES},
    },
    toolkit::{analysis::diagram::diagram, play::outcome_in_words},
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{
    board::Line,
    convert::{JsResult, js_error, read, reply},
};

/// How a game stands.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    to_move: Colour,
    winner: Option<Colour>,
    outcome: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Played(Move);

#[derive(Serialize, Tsify)]
pub struct Points(Vec<Point>);

#[derive(Serialize, Tsify)]
pub struct Forbidden(Vec<(Point, String)>);

#[derive(Serialize, Tsify)]
pub struct Grid(Vec<Vec<Option<Colour>>>);

#[wasm_bindgen]
pub struct Referee(Game);

#[wasm_bindgen]
impl Referee {
    #[wasm_bindgen(constructor)]
    pub fn new(line: Ts<Line>) -> Result<Self, JsError> {
        read(line).and_then(|line| line.record().game()).map(Self).map_err(js_error)
    }

    /// Only a legal move is played. Without a name it is a pass.
    pub fn play(&mut self, name: Option<String>) -> JsResult<Played> {
        reply(|| {
            let (position, point) =
                (position_in_play(&self.0)?, name.map(|it| it.parse()).transpose()?);
            ensure!(self.0.moves().len() < MAX_MOVES, "a game has at most {MAX_MOVES} moves");
            point.map(|point| casual::require_legal(position, point)).transpose()?;
            let played = Move { colour: position.to_move(), point };
            self.0.push(played)?;
            Ok(Played(played))
        })
    }

    /// It leaves the game as [`Self::new`] would make it, also after a move out of turn.
    pub fn undo(&mut self) -> Result<(), JsError> {
        self.0.undo().ok_or_else(|| JsError::new("there is no move to take back"))?;
        let (last, first) = (self.0.moves().last(), self.0.start().to_move());
        if self.0.position().to_move() != last.map_or(first, |last| !last.colour) {
            self.0 = Record::from(&self.0).game().map_err(js_error)?;
        }
        Ok(())
    }

    pub fn status(&self) -> JsResult<Status> {
        let (outcome, to_move) = (self.0.outcome(), self.0.position().to_move());
        let words = outcome.map(|it| outcome_in_words(it, |colour| colour.to_string()));
        reply(|| Ok(Status { to_move, winner: outcome.and_then(Outcome::winner), outcome: words }))
    }

    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> JsResult<Points> {
        reply(|| Ok(Points(self.0.legal_points().collect())))
    }

    #[wasm_bindgen(js_name = winningStones)]
    pub fn winning_stones(&self) -> JsResult<Points> {
        reply(|| Ok(Points(self.0.winning_stones())))
    }

    pub fn forbidden(&self) -> JsResult<Forbidden> {
        let points = self.0.forbidden_points().map(|(point, foul)| (point, foul.to_string()));
        reply(|| Ok(Forbidden(points.collect())))
    }

    pub fn board(&self) -> JsResult<Grid> {
        let (position, size) = (self.0.position(), self.0.position().size());
        let row = |y| (0..size).map(|x| position.colour_at(Point::new(x, y))).collect();
        reply(|| Ok(Grid((0..size).map(row).collect())))
    }

    pub fn diagram(&self, rows: Ts<RowCount>) -> Result<String, JsError> {
        Ok(diagram(self.0.position(), &[], read(rows).map_err(js_error)?.0))
    }
}

#[derive(Deserialize, Tsify)]
pub struct RowCount(pub Rows);

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    rule: Rule,
    size: u8,
    black: Vec<String>,
    white: Vec<String>,
    #[tsify(optional)]
    to_move: Option<Colour>,
}

#[wasm_bindgen(js_name = setUp)]
pub fn set_up(setup: Ts<Setup>) -> JsResult<Line> {
    reply(|| {
        let Setup { rule, size, black, white, to_move } = read(setup)?;
        let mut start = Variant { rule, size }.empty()?;
        let due = if black.len() > white.len() { Colour::White } else { Colour::Black };
        start.set_to_move(to_move.unwrap_or(due));
        for (names, colour) in [(black, Colour::Black), (white, Colour::White)] {
            names.iter().try_for_each(|name| start.place(name.parse()?, colour))?;
        }
        let record = Record::of_position(&start);
        record.game().map(|_| Line::of(&record))
    })
}

#[wasm_bindgen(js_name = parsePoints)]
pub fn parse_points(text: &str) -> JsResult<Points> {
    reply(|| Ok(Points(shisan::parse_points(text)?)))
}

#[wasm_bindgen(js_name = pointName)]
pub fn point_name(x: u8, y: u8) -> String {
    Point::new(x, y).to_string()
}

#[wasm_bindgen(js_name = pointCoordinates)]
pub fn point_coordinates(name: &str, size: u8) -> Result<Vec<u8>, JsError> {
    let point: Point = name.parse()?;
    let is_inside = point.x < size && point.y < size;
    is_inside.then(|| vec![point.x, point.y]).ok_or_else(|| Error::OffBoard(point).into())
}

/// The position of a game that is not over.
pub fn position_in_play(game: &Game) -> Result<&Position> {
    ensure!(game.outcome().is_none(), Error::GameOver);
    Ok(game.position())
}
