//! What the page asks of a study, and what it shows of one.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shisan::{
    Colour, Format, Point, Rule,
    internals::{Variant, formats::Record},
    toolkit::{
        files::Output,
        study::{Mark, OutlineNode, Study, link},
    },
};
use tsify::Tsify;

use crate::{
    board::{BoardView, Line},
    play::{self, GameState},
};

/// A browser stores about 5 MB, and the study is written again after every step.
const MAX_STORED_NODES: usize = 20_000;
const MAX_STORED_BYTES: usize = 1 << 20;

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum StudyCommand {
    New {
        rule: Rule,
        size: u8,
    },
    OfLine {
        line: Line,
    },
    OfGame {
        played: GameState,
    },
    OfLink {
        link: String,
    },
    Restore {
        sgf: String,
        node: u32,
    },
    /// Brings back the study as it was before it was last replaced or cut.
    Undo,

    GoTo {
        node: u32,
    },
    GoToMove {
        number: usize,
    },
    GoToGame {
        number: usize,
    },
    Step {
        nodes: isize,
    },
    Sibling {
        offset: isize,
    },
    /// To a move of a whole line, which is added where the tree lacks it.
    Follow {
        points: Vec<Option<Point>>,
        number: usize,
    },

    Play {
        point: Option<Point>,
    },
    Comment {
        text: String,
    },
    Rule {
        rule: Rule,
    },
    Promote,
    Delete,
    Stone {
        point: Point,
        colour: Option<Colour>,
    },
    ToMove {
        colour: Colour,
    },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StudyView {
    board: BoardView,
    whole_line: Line,
    node: u32,
    outline: Vec<OutlineNode>,
    marks: Vec<Mark>,
    comment: String,
    /// The current game's number, and how many there are.
    game: (usize, usize),
    /// Under SGF's keys.
    facts: Vec<(String, String)>,
    link: String,
    is_blank: bool,
    /// Unless it is too large to store.
    sgf: Option<String>,
    /// What there is to say about a file that has just been opened.
    notes: Vec<String>,
}

pub struct Studies {
    pub current: Study,
    earlier: Option<Study>,
}

impl Studies {
    pub fn new() -> Result<Self> {
        Ok(Self { current: Study::of(&Record::new(Variant::DEFAULT))?, earlier: None })
    }

    pub fn replace(&mut self, study: Study) {
        let left = std::mem::replace(&mut self.current, study);
        if !left.is_blank() {
            self.earlier = Some(left);
        }
    }

    pub fn apply(&mut self, command: StudyCommand) -> Result<()> {
        use StudyCommand::*;
        let study = &mut self.current;
        match command {
            New { rule, size } => self.replace(Study::of(&Record::new(Variant { rule, size }))?),
            OfLine { line } => self.replace(Study::of(&line.record())?),
            OfGame { played } => self.replace(Study::of(&play::record(&played.replay()?.game))?),
            OfLink { link } => self.replace(Study::of(&link::read(&link)?)?),
            Restore { sgf, node } => *study = Study::restore(&sgf, node)?,
            Undo => self.earlier.iter_mut().for_each(|earlier| std::mem::swap(earlier, study)),
            GoTo { node } => study.go_to(node)?,
            GoToMove { number } => study.go_to_move(number)?,
            GoToGame { number } => study.go_to_game(number)?,
            Step { nodes } => study.step(nodes)?,
            Sibling { offset } => study.go_to_sibling(offset)?,
            Follow { points, number } => {
                study.follow(&points)?;
                study.go_to_move(number)?;
            }
            Play { point } => study.play(point)?,
            Comment { text } => study.set_comment(&text),
            Rule { rule } => study.set_rule(rule)?,
            Promote => study.promote()?,
            Delete => {
                let mut cut = study.clone();
                cut.delete()?;
                self.replace(cut);
            }
            Stone { point, colour } => study.toggle_stone(point, colour)?,
            ToMove { colour } => {
                let mut position = Line::of(study.record()).position()?;
                position.set_to_move(colour);
                study.set_up(&position)?;
            }
        }
        Ok(())
    }

    pub fn view(&self, notes: Vec<String>) -> Result<StudyView> {
        let (study, whole_line) = (&self.current, self.current.whole_line());
        let is_small = study.node_count() <= MAX_STORED_NODES;
        let sgf = is_small.then(|| study.write(Output::Game(Format::Sgf))).transpose()?;
        let sgf = sgf.map(|(bytes, _)| bytes).filter(|bytes| bytes.len() <= MAX_STORED_BYTES);
        Ok(StudyView {
            board: BoardView::of(study.record())?,
            whole_line: Line::of(&whole_line),
            node: study.current(),
            outline: study.outline(),
            marks: study.marks(),
            comment: study.comment(),
            game: study.game_number().into(),
            facts: whole_line.facts,
            link: link::write(study.record()),
            is_blank: study.is_blank(),
            sgf: sgf.map(String::from_utf8).transpose()?,
            notes,
        })
    }
}
