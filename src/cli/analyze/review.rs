//! Judges each move of a game.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use shisan::{Answer, Assessment, Colour, Point, Position, Report, Solver, Stop, Verdict};

use super::{engine, limits, standing, standing_json};
use crate::{
    effort::Effort,
    records::{Game, Move},
    source::{self, name},
    text::plain,
};

/// What a move must cost of the mover's win rate to be called so.
const MISTAKE: f64 = 0.1;
const BLUNDER: f64 = 0.25;

pub struct Review {
    game: Game,
    /// For the moves up to the end of the game. `None` where Ctrl-C came first.
    judgements: Vec<Option<Judgement>>,
    ending: Option<String>,
}

/// Both assessments are the mover's.
struct Judgement {
    best: Report,
    played: Assessment,
    remark: Option<Remark>,
}

#[derive(Clone, Copy)]
enum Remark {
    Mistake,
    Blunder,
    MissedWin,
    AllowedWin,
    Forbidden,
}

impl Review {
    /// Goes from the last move to the first, so that each search knows how the game went on.
    pub fn new(game: Game, effort: &Effort, stop: &Stop) -> Result<Self> {
        let ending = source::ending(&game)?;
        let length = ending.as_ref().map_or(game.moves.len(), |&(number, _)| number);
        let (mut engine, limits) = (engine(effort, effort.memory() / 2), limits(effort, true));
        let mut solver = Solver::new(effort.threads, Some(effort.memory() / 2))
            .context("a review gives each of its two searches half of the memory")?;
        let mut search =
            |position: &Position| match engine.analyse(position, 1, &limits, stop, |_| {}) {
                Err(shisan::Error::BoardFull) => Ok(None),
                reports => reports.map(|reports| reports.into_iter().next()),
            };

        let bar = ProgressBar::new(length as u64);
        bar.set_style(ProgressStyle::with_template("{bar:20} {pos}/{len} moves, {eta} left")?);
        let mut judgements = Vec::from_iter((0..length).map(|_| None));
        let mut next: Option<Report> = None;
        for index in (0..length).rev() {
            let (position, Move { colour, point, .. }) =
                (game.position(index)?, &game.moves[index]);
            let mut after = position.clone();
            let verdict = point.map(|point| after.play(point)).transpose()?;
            after.set_to_move(!*colour);
            let replies = index + 1 < length && game.moves[index + 1].colour != *colour;
            let played = match verdict {
                Some(Verdict::Wins) => Assessment::Win(1),
                Some(Verdict::Forbidden(_)) => Assessment::Loss(1),
                _ if replies => for_the_mover(next.as_ref()),
                _ => for_the_mover(search(&after)?.as_ref()),
            };
            next = search(&position)?;
            let Some(best) = next.clone().filter(|_| !stop.is_set()) else { continue };
            let mut judgement = Judgement { best, played, remark: None };
            judgement.remark = match verdict {
                Some(Verdict::Forbidden(_)) => Some(Remark::Forbidden),
                _ => judgement.settle(&position, *point, &mut solver, effort, stop)?,
            };
            judgements[index] = Some(judgement);
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(Self {
            game,
            judgements,
            ending: ending.map(|(number, why)| format!("Move {number} {why}.")),
        })
    }

    pub fn text(&self) -> String {
        let (game, board) = (&self.game, self.game.board);
        let player = |key, colour| match game.fact(key) {
            Some(player) => format!("{} ({})", plain(player), name(colour)),
            None => name(colour).into(),
        };
        let (black, white) = (player("PB", Colour::Black), player("PW", Colour::White));
        let mut text = format!("{black} against {white}, {} {1}x{1}\n", board.rule, board.size);
        text += "Each figure is for the side that moved.\n\n";
        for (number, (played, judgement)) in (1..).zip(game.moves.iter().zip(&self.judgements)) {
            let point = played.point.map_or("pass".into(), |point| point.to_string());
            let figure = judgement.as_ref().map_or("not reviewed".into(), |it| standing(it.played));
            text += &format!("{number:>3}. {} {point:<4} {figure:>11}", name(played.colour));
            if let Some(Judgement { best, remark: Some(remark), .. }) = judgement {
                text += &format!(
                    "  {}; {} was better ({})",
                    remark.names().1,
                    best.best,
                    standing(best.assessment)
                );
            }
            text.push('\n');
        }
        text + &self.ending.as_ref().map_or(String::new(), |ending| format!("{ending}\n"))
    }

    pub fn json(&self) -> Value {
        let game = &self.game;
        let colour = |colour| name(colour).to_lowercase();
        let moves = game.moves.iter().zip(&self.judgements).map(|(played, judgement)| {
            let best = judgement.as_ref().map(|Judgement { best, .. }| {
                let mut json = standing_json(best.assessment);
                json["move"] = best.best.to_string().into();
                json["line"] = best.line.iter().map(Point::to_string).collect();
                json
            });
            json!({
                "colour": colour(played.colour),
                "move": played.point.map(|point| point.to_string()),
                "played": judgement.as_ref().map(|it| standing_json(it.played)),
                "best": best,
                "remark": judgement.as_ref().and_then(|it| it.remark).map(|remark| remark.names().0),
                "comment": played.comment,
            })
        });
        let setup = game
            .setup
            .iter()
            .map(|&(side, point)| json!({ "colour": colour(side), "move": point.to_string() }));
        json!({
            "version": 1,
            "rule": game.board.rule,
            "size": game.board.size,
            "black": game.fact("PB"),
            "white": game.fact("PW"),
            "comment": game.fact("C").or(game.fact("GC")),
            "setup": Vec::from_iter(setup),
            "moves": Vec::from_iter(moves),
            "ending": self.ending,
        })
    }
}

impl Judgement {
    /// The remark on `point`. A win counts as missed only if the move is shown to have none.
    fn settle(
        &mut self,
        position: &Position,
        point: Option<Point>,
        solver: &mut Solver,
        effort: &Effort,
        stop: &Stop,
    ) -> Result<Option<Remark>> {
        let is_win = |assessment| matches!(assessment, Assessment::Win(_));
        let is_loss = |assessment| matches!(assessment, Assessment::Loss(_));
        if point == Some(self.best.best) {
            // The same move twice: a proof outranks an estimate.
            if is_win(self.best.assessment) || is_loss(self.best.assessment) {
                self.played = self.best.assessment;
            }
            return Ok(None);
        } else if is_win(self.played) || is_loss(self.best.assessment) {
            return Ok(None);
        } else if is_loss(self.played) && !is_win(self.best.assessment) {
            return Ok(Some(Remark::AllowedWin));
        } else if is_win(self.best.assessment) {
            let mut question = effort.question(true);
            question.first = point;
            let solve = |solver: &mut Solver| solver.solve(position, &question, stop, |_| {});
            match point.map(|_| solve(solver)).transpose()?.map(|solution| solution.answer) {
                None | Some(Answer::NoWin) => return Ok(Some(Remark::MissedWin)),
                Some(Answer::Unknown) if is_loss(self.played) => {
                    return Ok(Some(Remark::MissedWin));
                }
                Some(Answer::Unknown) => {}
                Some(_) => return Ok(None),
            }
        }
        let cost = self.best.assessment.win_rate() - self.played.win_rate();
        Ok([(BLUNDER, Remark::Blunder), (MISTAKE, Remark::Mistake)]
            .into_iter()
            .find(|&(least, _)| cost >= least)
            .map(|it| it.1))
    }
}

impl Remark {
    /// For scripts, and for people.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Mistake => ("mistake", "a mistake"),
            Self::Blunder => ("blunder", "a blunder"),
            Self::MissedWin => ("missed_win", "misses a forced win"),
            Self::AllowedWin => ("allowed_win", "allows a forced win"),
            Self::Forbidden => ("forbidden", "forbidden"),
        }
    }
}

/// From the search of the position after a move, which has none if the board is full.
fn for_the_mover(reply: Option<&Report>) -> Assessment {
    match reply.map(|report| report.assessment) {
        Some(Assessment::Win(plies)) => Assessment::Loss(plies + 1),
        Some(Assessment::Loss(plies)) => Assessment::Win(plies + 1),
        Some(Assessment::Estimate(score)) => Assessment::Estimate(-score),
        _ => Assessment::Estimate(0),
    }
}
