//! Reading and writing game files.

use serde::{Deserialize, Serialize};
use shisan::{
    Format,
    internals::{
        Rows,
        formats::{self, Record},
    },
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{
    board::Line,
    convert::{JsResult, js_error, read, reply},
    source::OpenOptions,
};

/// What a file says beside its [`Line`].
#[derive(Serialize, Deserialize, Tsify)]
pub struct Remarks {
    facts: Vec<(String, String)>,
    /// One for each move, as far as they go.
    comments: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct ParsedGame {
    line: Line,
    remarks: Remarks,
    notes: Vec<String>,
}

#[wasm_bindgen(js_name = parseGame)]
pub fn parse_game(file: Vec<u8>, options: Ts<OpenOptions>) -> JsResult<ParsedGame> {
    reply(|| {
        let mut record = formats::parse_bytes(file, read(options)?.try_into()?)?;
        let played = record.game()?.moves().len();
        if !record.moves.split_off(played).is_empty() {
            record
                .notes
                .push(format!("the moves after move {played} are left out: the game is over"));
        }
        if record.rule_name.is_none() {
            record.notes.push(format!("it names no rule, so {} is assumed", record.variant.rule));
        }
        let (line, Record { facts, moves, notes, .. }) = (Line::of(&record), record);
        let comments = moves.into_iter().map(|it| it.comment).collect();
        Ok(ParsedGame { line, remarks: Remarks { facts, comments }, notes })
    })
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Sgf,
    Psq,
    Txt,
}

#[derive(Deserialize, Tsify)]
pub struct GameToWrite {
    line: Line,
    remarks: Remarks,
    rows: Rows,
    format: Ending,
}

#[wasm_bindgen(js_name = writeGame)]
pub fn write_game(game: Ts<GameToWrite>) -> Result<String, JsError> {
    let write = |GameToWrite { line, remarks, rows, format }| {
        let mut record = Record { rows, facts: remarks.facts, ..line.record() };
        record.moves.iter_mut().zip(remarks.comments).for_each(|(it, text)| it.comment = text);
        if record.fact("RE").is_none() {
            record.set_result(record.game()?.outcome());
        }
        let format = match format {
            Ending::Sgf => Format::Sgf,
            Ending::Psq => Format::Psq,
            Ending::Txt => Format::Text,
        };
        formats::write(&record, format)
    };
    read(game).and_then(write).map_err(js_error)
}
