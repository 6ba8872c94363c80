//! Puzzles: a person attacks, and the solver defends.

use anyhow::Result;

use crate::{
    engine::{
        api::{Answer, Question, Solver},
        search::Stop,
    },
    game::{Point, Position, Verdict},
    toolkit::{
        analysis::{NamedThreat, ThreatReader, solution::verdict},
        files::suite::Suite,
    },
};

/// Easiest first. A puzzle's `kind` is its grade.
pub fn built_in() -> Suite {
    Suite::parse(include_str!("puzzles.tsv").into()).expect("a test checks this file")
}

/// What comes of one attacking move. The sentences say why.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Solved,
    /// The move keeps the win, and this defence holds out longest.
    Defence(Point),
    /// It loses the forcing win: to this defence, or by being no threat.
    Failed(Option<Point>, String),
    Unknown(String),
}

/// Any move that keeps a forcing win is right, not only the quickest.
pub fn reply(
    solver: &mut Solver,
    position: &Position,
    attack: Point,
    limits: &Question,
    stop: &Stop,
) -> Result<Reply> {
    if position.judge(attack)? == Verdict::Wins {
        return Ok(Reply::Solved);
    }
    let question = Question { first: Some(attack), ..limits.clone() };
    let solution = solver.solve(position, &question, stop, |_| {})?;
    let (defence, why) =
        (solution.line.get(1).copied(), verdict(position, Some(attack), &solution));
    Ok(match solution.answer {
        // Without a defence, only forbidden points are left.
        Answer::Fours | Answer::Threats | Answer::Proved => {
            defence.map_or(Reply::Solved, Reply::Defence)
        }
        Answer::NoWin => Reply::Failed(defence, why),
        Answer::Unknown => Reply::Unknown(why),
    })
}

/// If the attack is a four whose block is forbidden: that point, and a sentence that says so.
pub fn trap(position: &Position, attack: Point) -> Option<(Point, String)> {
    let NamedThreat::Trap(block) = ThreatReader::new(position).threat(attack)? else { return None };
    let mut after = position.clone();
    after.play(attack).ok()?;
    let Verdict::Forbidden(foul) = after.judge(block).ok()? else { return None };
    Some((
        block,
        format!("A trap! Black cannot block the four, since {block} is a forbidden {foul}."),
    ))
}
