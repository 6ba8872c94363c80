//! What the page asks of the open study, and what it shows of it.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use shisan::{
    Colour, Point, Rule,
    internals::{Variant, formats::Record},
    toolkit::study::{History, Mark, OutlineNode, Study},
};
use tsify::Tsify;

use crate::board::{BoardView, Line};

/// A snapshot, and the edits since.
#[derive(Deserialize, Tsify)]
pub struct Chunks(#[tsify(type = "Uint8Array[]")] Vec<ByteBuf>);

impl Chunks {
    pub fn study(self) -> Result<Study> {
        Study::from_chunks(&self.0)
    }
}

/// The lines that have a review, oldest first.
#[derive(Deserialize, Tsify)]
pub struct ReviewedLines(Vec<Line>);

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum StudyCommand {
    Show,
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

    /// From the current node on.
    Play {
        points: Vec<Option<Point>>,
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
    Undo,
    Redo,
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
    /// Of the reviewed lines that the game still has, the index of the one most like the current.
    review: Option<usize>,
    can_undo: bool,
    can_redo: bool,
    /// What the command has changed, to be stored. It is empty if that is nothing.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    chunk: Vec<u8>,
}

pub struct OpenStudy {
    pub study: Study,
    history: History,
}

impl OpenStudy {
    pub fn new() -> Result<Self> {
        Ok(Self { study: Study::of(&Record::new(Variant::DEFAULT))?, history: History::default() })
    }

    /// Without a node, it is a later version of the open study, and the place is kept.
    pub fn load(&mut self, chunks: Chunks, node: Option<u32>) -> Result<()> {
        let mut study = chunks.study()?;
        // A place that cannot be reached is no reason to withhold the study.
        let _ = match node {
            Some(node) => study.go_to(node),
            None => study.go_to_place_of(&self.study),
        };
        *self = Self { study, history: History::default() };
        Ok(())
    }

    pub fn apply(&mut self, command: StudyCommand, reviewed: &ReviewedLines) -> Result<StudyView> {
        use StudyCommand::*;
        let Self { study, history } = self;
        let chunk = match command {
            Show => Ok(Vec::new()),
            GoTo { node } => history.run(study, |it| it.go_to(node)),
            GoToMove { number } => history.run(study, |it| it.go_to_move(number)),
            GoToGame { number } => history.run(study, |it| it.go_to_game(number)),
            Step { nodes } => history.run(study, |it| it.step(nodes)),
            Sibling { offset } => history.run(study, |it| it.go_to_sibling(offset)),
            Follow { points, number } => {
                history.run(study, |it| it.follow(&points).and_then(|()| it.go_to_move(number)))
            }
            Play { points } => {
                history.run(study, |it| points.iter().try_for_each(|&point| it.play(point)))
            }
            Comment { text } => history.run(study, |it| it.set_comment(&text)),
            Rule { rule } => history.run(study, |it| it.set_rule(rule)),
            Promote => history.run(study, Study::promote),
            Delete => history.run(study, Study::delete),
            Stone { point, colour } => history.run(study, |it| it.toggle_stone(point, colour)),
            ToMove { colour } => history.run(study, |it| {
                let mut position = Line::of(it.record()).position()?;
                position.set_to_move(colour);
                it.set_up(&position)
            }),
            Undo => history.undo(study),
            Redo => history.redo(study),
        };
        self.view(chunk?, reviewed)
    }

    fn view(&self, chunk: Vec<u8>, ReviewedLines(reviewed): &ReviewedLines) -> Result<StudyView> {
        let (study, record) = (&self.study, self.study.whole_line());
        let whole_line = Line::of(&record);
        let standing = reviewed.iter().zip(0..).filter_map(|(line, index)| {
            let shared = line.shared_moves(&whole_line)?;
            study.has_line(&line.points()).then_some((shared, index))
        });
        Ok(StudyView {
            review: standing.max().map(|(_, index)| index),
            board: BoardView::of(study.record())?,
            whole_line,
            node: study.current(),
            outline: study.outline(),
            marks: study.marks(),
            comment: study.comment(),
            game: study.game_number().into(),
            facts: record.facts,
            can_undo: self.history.can_undo(),
            can_redo: self.history.can_redo(),
            chunk,
        })
    }
}
