//! How a brain is asked for a decision, in each of the dialects, and how its reply is read.

use super::{
    brain::{Brain, Failure},
    reply::{BrainReply, ReplyPart},
};
use crate::{
    game::{Action, Colour, OpeningRule, Outcome, Point, SeatedGame, Step},
    toolkit::arena::{Ending, Plan},
};

/// Asks the brain whose decision it is.
pub fn ask(brain: &mut Brain, game: &SeatedGame, plan: &Plan) -> Result<BrainReply, Failure> {
    // `BOARD` and `TURN` cannot tell of a pass, nor that one is due.
    let involves_pass = game.game().moves().iter().any(|played| played.point.is_none())
        || game.game().outcome() == Some(Outcome::NoLegalMove);
    match (plan.opening_rule, game.step()) {
        (Some(rule), Step::Move) if involves_pass => by_history(brain, game, rule),
        (rule, Step::Move) => for_move(brain, game.position().occupied(), rule.is_some()),
        (None, _) => for_swap2(brain, game),
        (Some(OpeningRule::Swap2 | OpeningRule::Soosorv(8)), _) => as_yixin_board(brain, game),
        (Some(rule), _) => by_history(brain, game, rule),
    }
}

fn for_move(brain: &mut Brain, stones: &[Point], may_pass: bool) -> Result<BrainReply, Failure> {
    let request = match stones.last() {
        Some(last) if brain.has_board => format!("TURN {},{}\r\n", last.x, last.y),
        _ => board("BOARD", stones),
    };
    brain.has_board = true;
    brain.ask_on_the_clock(&request, |line| match coordinates(line) {
        None if may_pass && line.eq_ignore_ascii_case("PASS") => {
            Some(vec![ReplyPart::Word(Action::Pass)])
        }
        point => Some(vec![point?]),
    })
}

/// Gomocup's Swap2, whose replies tell the choice by their number of stones.
fn for_swap2(brain: &mut Brain, game: &SeatedGame) -> Result<BrainReply, Failure> {
    let stones = game.position().occupied();
    let mut answer = brain.ask_on_the_clock(&block("SWAP2BOARD", stones), |line| match line {
        "" => None,
        _ if line.eq_ignore_ascii_case("SWAP") => Some(Vec::new()),
        _ => line.split_whitespace().map(coordinates).collect(),
    })?;
    let choice = match (stones.len(), answer.parts.len()) {
        (0, 3) => None,
        (3 | 5, 0) => Some(taking(Colour::Black, game)),
        (3 | 5, 1) => Some(taking(Colour::White, game)),
        (3, 2) => Some(ReplyPart::Word(Action::AddTwo)),
        (given, added) => {
            let what = format!("answered {given} Swap2 stones with {added}");
            return Err(Failure::Forfeit(Ending::Illegal, what));
        }
    };
    answer.parts.splice(..0, choice);
    Ok(answer)
}

/// `OPENING`, which gives all that has been done.
fn by_history(
    brain: &mut Brain,
    game: &SeatedGame,
    rule: OpeningRule,
) -> Result<BrainReply, Failure> {
    let lines = String::from_iter(game.history().map(|(_, action)| action.for_brains() + "\r\n"));
    let request = format!("OPENING {}\r\n{lines}DONE\r\n", rule.keyword());
    let read =
        |word: &str| Action::by_word(word).map(ReplyPart::Word).or_else(|| coordinates(word));
    let answer = brain.ask_on_the_clock(&request, |line| {
        let parts = line.split_whitespace().map(read);
        parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())
    });
    answer.map_err(|failure| unanswered(failure, "OPENING"))
}

/// Its replies are `MESSAGE` lines, up to one that depends on the step.
fn as_yixin_board(brain: &mut Brain, game: &SeatedGame) -> Result<BrainReply, Failure> {
    let (stones, is_swap2) =
        (game.position().occupied(), game.opening() == Some(OpeningRule::Swap2));
    let (number, last_lines): (u8, &[&str]) = match (game.step(), stones.len()) {
        (Step::Place(_), 0) => (1, &["MOVE3"]),
        (Step::ChooseOrAdd, _) => (2, &["SWAP1", "MOVE5"]),
        (Step::Choose, 3) => (2, &["SWAP1"]),
        (Step::Choose, 5) => (3, &["SWAP2"]),
        (Step::Place(_), 3) if !is_swap2 => (3, &["MOVE4"]),
        (Step::Choose, _) => (4, &["SWAP2"]),
        (Step::Offer, _) if game.offers().is_empty() => (5, &["MOVE5 DONE"]),
        (Step::Keep, _) => (6, &["MOVE5C"]),
        _ => return Err(Failure::Forfeit(Ending::Illegal, "left its step unfinished".into())),
    };
    let name = if is_swap2 { "SWAP2" } else { "SOOSORV" };
    let command = format!("yx{}step{number}", name.to_lowercase());
    let request = match (number, game.announced()) {
        (1, _) => format!("{command}\r\n"),
        _ if is_swap2 => format!("{}{command}\r\n", board("yxboard", stones)),
        (4 | 5, Some(count)) => block(&format!("{command} {count}"), stones),
        _ => block(&command, &[stones, game.offers()].concat()),
    };
    let (prefix, mut parts) = (format!("MESSAGE {name} "), Vec::new());
    let answer = brain.ask_on_the_clock(&request, |line| {
        let line = line.to_ascii_uppercase();
        let line = line.strip_prefix(&prefix)?;
        parts.extend(yixin_line(line, game));
        last_lines.iter().any(|last| line.starts_with(last)).then(|| std::mem::take(&mut parts))
    });
    answer.map_err(|failure| unanswered(failure, &command))
}

/// What one line says, such as `SWAP1 YES` or `MOVE4 7 8 3`.
fn yixin_line(line: &str, game: &SeatedGame) -> Vec<ReplyPart> {
    let words = Vec::from_iter(line.split_whitespace());
    let numbers = Vec::from_iter(words.iter().skip(1).map_while(|word| word.parse::<i64>().ok()));
    // `YES` takes Black, except in Soosõrv's second choice.
    let agreed = if game.position().occupied().len() == 4 { Colour::White } else { Colour::Black };
    match (&words[..], &numbers[..]) {
        (["SWAP1" | "SWAP2", "YES"], _) => vec![taking(agreed, game)],
        (["SWAP1" | "SWAP2", "NO"], _) => vec![taking(!agreed, game)],
        (["MOVE4", ..], &[x, y]) if game.step() == Step::ChooseOrAdd => {
            vec![ReplyPart::Word(Action::AddTwo), ReplyPart::At(x, y)]
        }
        (["MOVE4", ..], &[x, y, count]) => {
            vec![ReplyPart::At(x, y), ReplyPart::Word(Action::Announce(count.clamp(0, 255) as u8))]
        }
        (_, &[x, y]) => vec![ReplyPart::At(x, y)],
        _ => Vec::new(),
    }
}

fn taking(colour: Colour, game: &SeatedGame) -> ReplyPart {
    ReplyPart::Word(if game.colour_of(game.seat()) == colour { Action::Stay } else { Action::Swap })
}

/// Most brains do not know these commands, so a silence names the one that was sent.
fn unanswered(failure: Failure, command: &str) -> Failure {
    match failure {
        Failure::Forfeit(ending @ (Ending::Time | Ending::Nonsense), what) => {
            Failure::Forfeit(ending, format!("was sent {command}, and {what}"))
        }
        other => other,
    }
}

fn board(command: &str, stones: &[Point]) -> String {
    let owner = |at: usize| 1 + (stones.len() - at) % 2;
    let lines =
        stones.iter().enumerate().map(|(at, p)| format!("{},{},{}\r\n", p.x, p.y, owner(at)));
    format!("{command}\r\n{}DONE\r\n", String::from_iter(lines))
}

fn block(command: &str, points: &[Point]) -> String {
    let lines = points.iter().map(|point| format!("{},{}\r\n", point.x, point.y));
    format!("{command}\r\n{}DONE\r\n", String::from_iter(lines))
}

fn coordinates(text: &str) -> Option<ReplyPart> {
    let (x, y) = text.split_once(',')?;
    Some(ReplyPart::At(x.trim().parse().ok()?, y.trim().parse().ok()?))
}
