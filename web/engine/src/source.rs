//! What a new study is made from.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shisan::{
    ReadOptions, Rule,
    internals::{Rows, Variant, formats::Record},
    toolkit::study::{Study, link},
};
use tsify::Tsify;

use crate::{
    board::Line,
    play::{self, GameState},
};

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Source {
    Empty {
        rule: Rule,
        size: u8,
    },
    Line {
        line: Line,
    },
    Game {
        state: GameState,
        date: String,
    },
    Link {
        link: String,
    },
    /// As version 1 of the page stored its study.
    Sgf {
        sgf: String,
        node: u32,
    },
}

impl Source {
    pub fn create(self) -> Result<NewStudy> {
        let study = match self {
            Self::Empty { rule, size } => Study::of(&Record::new(Variant { rule, size })),
            Self::Line { line } => Study::of(&line.record()),
            Self::Game { state, date } => {
                let mut record = play::record(&state.replay()?);
                record.facts.push(("DT".into(), date));
                Study::of(&record)
            }
            Self::Link { link } => Study::of(&link::read(&link)?),
            Self::Sgf { sgf, node } => Study::from_sgf(&sgf, node),
        };
        Ok(NewStudy::of(&study?, Vec::new()))
    }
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
    #[tsify(optional)]
    game: Option<u32>,
    #[tsify(optional)]
    variation: Option<u32>,
    /// How errors and notes name points.
    rows: Rows,
}

impl TryFrom<OpenOptions> for ReadOptions {
    type Error = anyhow::Error;

    fn try_from(given: OpenOptions) -> Result<Self> {
        let mut options = Self::default();
        (options.rule, options.size, options.rows) = (given.rule, given.size, given.rows);
        (options.game, options.variation) = (given.game, given.variation);
        options.encoding = given.encoding.map(|label| label.parse()).transpose()?;
        Ok(options)
    }
}

impl OpenOptions {
    pub fn read(self, file: Vec<u8>, assumed: Rule) -> Result<NewStudy> {
        let options = self.try_into()?;
        Study::open(file, options, assumed).map(|(study, notes)| NewStudy::of(&study, notes))
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NewStudy {
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    snapshot: Vec<u8>,
    node: u32,
    is_blank: bool,
    /// Under SGF's keys.
    facts: Vec<(String, String)>,
    /// What there is to say about its file.
    notes: Vec<String>,
}

impl NewStudy {
    fn of(study: &Study, notes: Vec<String>) -> Self {
        let (snapshot, facts) = (study.snapshot(), study.record().facts.clone());
        Self { snapshot, node: study.current(), is_blank: study.is_blank(), facts, notes }
    }
}
