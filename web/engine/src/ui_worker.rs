//! The calls that need no search.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shisan::{
    ReadOptions, Rule,
    internals::{
        LEVELS, OpeningRule, RULES, Rows, SIZES, SeatedGame, casual,
        formats::{MAX_FILE_MB, Record},
    },
    toolkit::{
        files::Output,
        study::{Study, puzzles},
    },
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{
    board::{BoardView, Line},
    play::{self, GameState, PlayCommand, PlayView},
    study::{Studies, StudyCommand, StudyView},
};

type JsResult<T> = Result<Ts<T>, JsError>;

/// What there is to choose from.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    rules: Vec<(Rule, String)>,
    /// Each with its name, and the rule that it was made for.
    openings: Vec<(OpeningRule, String, Rule)>,
    sizes: Vec<u8>,
    levels: Vec<u8>,
    max_file_mb: u64,
    puzzles: Vec<Puzzle>,
}

#[derive(Serialize, Tsify)]
pub struct Puzzle {
    id: String,
    grade: String,
    line: Line,
}

/// What the user says about a file overrides what it says itself.
#[derive(Deserialize, Tsify)]
pub struct OpenOptions {
    #[tsify(optional)]
    rule: Option<Rule>,
    #[tsify(optional)]
    size: Option<u8>,
    #[tsify(optional)]
    encoding: Option<String>,
    rows: Rows,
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
pub struct UiWorker(Studies);

#[wasm_bindgen]
impl UiWorker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        Studies::new().map(Self).map_err(js_error)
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
            openings: OpeningRule::USUAL.map(|it| (it, it.to_string(), it.usual_rule())).into(),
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

    pub fn study(&mut self, command: Ts<StudyCommand>) -> JsResult<StudyView> {
        reply(|| {
            self.0.apply(read(command)?)?;
            self.0.view(Vec::new())
        })
    }

    /// Its errors and notes name points as `given` counts rows.
    pub fn open(&mut self, bytes: Vec<u8>, given: Ts<OpenOptions>) -> JsResult<StudyView> {
        reply(|| {
            let (OpenOptions { rule, size, encoding, rows }, mut options) =
                (read(given)?, ReadOptions::default());
            (options.rule, options.size, options.rows) = (rule, size, rows);
            options.encoding = encoding.map(|label| label.parse()).transpose()?;
            let (study, notes) = Study::open(bytes, options, self.0.current.record().variant.rule)?;
            self.0.replace(study);
            self.0.view(notes)
        })
    }

    /// The name's ending picks the format.
    pub fn save(&self, name: &str) -> JsResult<Saved> {
        reply(|| {
            let format = Output::of(name.as_ref()).filter(|it| it.holds_trees());
            let (bytes, notes) = self.0.current.write(format.context("it is no .sgf or .lib")?)?;
            Ok(Saved { bytes, notes })
        })
    }
}

/// Values are read inside the call, since a failure at its boundary would leak.
pub fn read<T: Tsify<JsType: Clone> + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    T::from_js(value.js_value()).map_err(|error| anyhow::anyhow!("{error}"))
}

fn reply<T: Tsify + Serialize>(work: impl FnOnce() -> Result<T>) -> JsResult<T> {
    Ok(work().map_err(js_error)?.into_ts()?)
}

fn js_error(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
