//! The commands.

use anyhow::Result;

use super::{database::DatabaseRequest, settings::Setting};
use crate::{
    engine::search::Job,
    game::{Action, OpeningRule, Point},
};

/// Whose stone a `BOARD` line describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Brain,
    Opponent,
    Nobody,
}

pub type Stones = Vec<(Point, Owner)>;

#[derive(Debug)]
pub enum Command {
    Start {
        width: usize,
        height: usize,
    },
    /// `START w h`, the first Yixin-Board's rectangle.
    StartSides(usize, usize),
    Restart,
    Begin,
    Turn(Point),
    Board(Stones),
    /// `yxboard`: like `BOARD`, but it asks for no move.
    SetUp(Stones),
    Swap2(Vec<Point>),
    Play(Point),
    Takeback(Point),
    ShowForbidden,
    /// `yxshowinfo`, by which Yixin-Board makes itself known.
    ShowInfo,
    ClearHash,
    /// `yxnbest` or `yxsearchdefend`: report on several moves, then play the best.
    Analyse(Job),
    /// A step of an opening rule under Yixin-Board, with the stones that came with it.
    Yixin(YixinStep, Vec<Point>),
    /// `OPENING`: a decision under this rule, after all that has been done in the game.
    Opening(OpeningRule, Vec<Action>),
    /// So many moves, which bring the score close to this one.
    Balance(usize, i32),
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    UnblockAll,
    /// The last of these moves is not to be chosen after the others.
    BlockPath(Vec<Point>),
    UnblockPath(Vec<Point>),
    UnblockAllPaths,
    /// A database command by its name, about the position after these moves.
    Database(&'static str, DatabaseRequest, Vec<Point>),
    /// Any other command of Yixin-Board's that we do not carry out. The GUI waits for none of them.
    Unsupported(&'static str),
    /// `INFO` with a key that we know. A bad value is reported later.
    Info(&'static str, Result<Setting>),
    About,
    Stop,
    End,
    Unknown(String),
}

/// What Yixin-Board asks for. The numbers count the fifth moves on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YixinStep {
    Swap2Open,
    Swap2FirstChoice,
    Swap2SecondChoice,
    SoosorvOpen,
    SoosorvFirstChoice,
    SoosorvFourth,
    SoosorvSecondChoice(usize),
    SoosorvOffer(usize),
    SoosorvKeep,
}

impl Command {
    /// Whether it changes the book, or decides where such a change goes, or is `END` itself.
    pub fn outlasts_end(&self) -> bool {
        match self {
            Self::Database(_, request, _) => !matches!(request, DatabaseRequest::Query(_)),
            _ => matches!(
                self,
                Self::Start { .. } | Self::StartSides(..) | Self::Info(..) | Self::End
            ),
        }
    }

    pub fn asks_for_move(&self) -> bool {
        matches!(
            self,
            Self::Begin
                | Self::Turn(_)
                | Self::Board(_)
                | Self::Swap2(_)
                | Self::Analyse(_)
                | Self::Yixin(..)
                | Self::Opening(..)
                | Self::Balance(..)
        )
    }
}
