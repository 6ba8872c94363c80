//! The calls that need no search.

use anyhow::{Context, Result};
use serde::Serialize;
use shisan::{
    Rule,
    internals::{
        LEVELS, OpeningRule, RULES, SIZES, SeatedGame, Variant, casual,
        formats::{MAX_FILE_MB, Record},
    },
    toolkit::{
        files::Output,
        play::new_game,
        study::{link, puzzles},
    },
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{
    board::{BoardView, Line},
    convert::{JsResult, js_error, read, reply},
    play::{self, GameState, PlayCommand, PlayView},
    source::{NewStudy, OpenOptions, Source},
    study::{Chunks, OpenStudy, ReviewedLines, StudyCommand, StudyView},
};

/// What there is to choose from.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    rules: Vec<(Rule, String)>,
    openings: Vec<Opening>,
    sizes: Vec<u8>,
    levels: Vec<u8>,
    max_file_mb: u64,
    puzzles: Vec<Puzzle>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    id: OpeningRule,
    name: String,
    made_for: Rule,
    /// Those on which it can be played.
    sizes: Vec<u8>,
}

impl Opening {
    fn of(id: OpeningRule) -> Self {
        let rule = id.usual_rule();
        let sizes = SIZES.filter(|&size| new_game(Variant { rule, size }, Some(id)).is_ok());
        Self { id, name: id.to_string(), made_for: rule, sizes: sizes.collect() }
    }
}

#[derive(Serialize, Tsify)]
pub struct Puzzle {
    id: String,
    grade: String,
    line: Line,
}

#[derive(Serialize, Tsify)]
pub struct Saved {
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    bytes: Vec<u8>,
    /// What the format cannot hold.
    notes: Vec<String>,
}

#[wasm_bindgen]
pub struct UiWorker(OpenStudy);

#[wasm_bindgen]
impl UiWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        OpenStudy::new().map(Self).map_err(js_error)
    }

    pub fn catalogue(&self) -> JsResult<Catalogue> {
        let suite = puzzles::built_in();
        let puzzles = suite.puzzles().map(|it| Puzzle {
            line: Line::of(&Record::of_position(&it.position)),
            id: it.id,
            grade: it.kind,
        });
        let catalogue = Catalogue {
            rules: RULES.map(|rule| (rule, rule.to_string())).into(),
            openings: OpeningRule::USUAL.map(Opening::of).into(),
            sizes: SIZES.collect(),
            levels: LEVELS.collect(),
            max_file_mb: MAX_FILE_MB,
            puzzles: puzzles.collect(),
        };
        reply(|| Ok(catalogue))
    }

    pub fn play(&self, played: Ts<GameState>, command: Ts<PlayCommand>) -> JsResult<PlayView> {
        reply(|| play::apply(&read(played)?, read(command)?))
    }

    /// The board after a line and one more move, which must be legal.
    pub fn board(&self, line: Ts<Line>, point: Option<String>) -> JsResult<BoardView> {
        reply(|| {
            let mut game = SeatedGame::resumed(read(line)?.record().game()?, None);
            if let Some(point) = point {
                casual::act(&mut game, point.parse()?)?;
            }
            BoardView::of(&Record::from(game.game()))
        })
    }

    pub fn link(&self, line: Ts<Line>) -> Result<String, JsError> {
        Ok(link::write(&read(line).map_err(js_error)?.record()))
    }

    /// Like `read`, it leaves the open study alone.
    pub fn create(&self, source: Ts<Source>) -> JsResult<NewStudy> {
        reply(|| read(source)?.create())
    }

    /// A file that names no rule takes that of the open study.
    pub fn read(&self, file: Vec<u8>, options: Ts<OpenOptions>) -> JsResult<NewStudy> {
        reply(|| read(options)?.read(file, self.0.study.record().variant.rule))
    }

    /// Makes this the open study, unless it is damaged.
    pub fn load(&mut self, chunks: Ts<Chunks>, node: Option<u32>) -> Result<(), JsError> {
        read(chunks).and_then(|chunks| self.0.load(chunks, node)).map_err(js_error)
    }

    pub fn study(
        &mut self,
        command: Ts<StudyCommand>,
        reviewed: Ts<ReviewedLines>,
    ) -> JsResult<StudyView> {
        reply(|| self.0.apply(read(command)?, &read(reviewed)?))
    }

    pub fn snapshot(&self) -> Vec<u8> {
        self.0.study.snapshot()
    }

    /// The name's ending picks the format. Without chunks, it writes the open study.
    pub fn write(&self, name: &str, chunks: Option<Ts<Chunks>>) -> JsResult<Saved> {
        reply(|| {
            let format = Output::of(name.as_ref()).filter(|it| it.holds_trees());
            let other = chunks.map(|chunks| read(chunks)?.study()).transpose()?;
            let study = other.as_ref().unwrap_or(&self.0.study);
            let (bytes, notes) = study.write(format.context("it is no .sgf or .lib")?)?;
            Ok(Saved { bytes, notes })
        })
    }
}
