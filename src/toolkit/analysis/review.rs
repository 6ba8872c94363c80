//! Judges each move of a game.

use anyhow::Result;

use super::{Excuse, Scope};
use crate::{
    engine::{
        api::{Answer, Assessment, Engine, Limits, Question, Report, Solver},
        search::Stop,
    },
    formats::Record,
    game::{
        Colour, Error, Game, Move, Outcome, Point, Position, StandardOpening, Symmetry, Verdict,
        move_name,
    },
};

/// What a move must cost of the mover's win rate to be called so.
const MISTAKE: f64 = 0.1;
const BLUNDER: f64 = 0.25;
/// What the solver gets where the limits bound only the depth, which it does not have.
const SOLVER_NODES: u64 = 100_000;

pub struct Review {
    pub record: Record,
    /// For the moves up to the end of the game. `None` for one that was skipped, or where a stop
    /// came first.
    pub judgements: Vec<Option<Judgement>>,
    pub is_finished: bool,
    pub ending: Option<String>,
}

/// Both assessments are the mover's.
pub struct Judgement {
    pub best: Report,
    pub played: Assessment,
    pub remark: Option<Remark>,
    pub excuse: Option<Excuse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Mistake,
    Blunder,
    MissedWin,
    AllowedWin,
    Forbidden,
}

impl Review {
    pub fn opening(&self) -> Option<StandardOpening> {
        StandardOpening::of(&self.record.game().ok()?)
    }

    /// Of the whole game, with the excuses that its record shows.
    pub fn new(
        record: Record,
        searchers: (&mut Engine, &mut Solver),
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(usize, usize),
    ) -> Result<Self> {
        let scope = Scope::of(&record);
        Self::within(record, scope, searchers, limits, stop, progress, |_, report| Ok(report))
    }

    /// Goes from the last move to the first, so that each search knows how the game went on.
    /// Every search gets `limits`. `progress` is told how many moves are judged, and out of how many.
    /// `consult` sees each search's result, and may put a better one in its place.
    pub fn within(
        record: Record,
        scope: Scope,
        (engine, solver): (&mut Engine, &mut Solver),
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(usize, usize),
        mut consult: impl FnMut(&Position, Report) -> Result<Report>,
    ) -> Result<Self> {
        let game = record.game()?;
        let (moves, length) = (game.moves(), game.moves().len());
        let mut search =
            |position: &Position| match engine.analyse(position, 1, limits, stop, |_| {}) {
                Err(Error::BoardFull) => Ok(None),
                reports => consult(position, reports?.swap_remove(0)).map(Some),
            };

        let count = length.saturating_sub(scope.skipped);
        progress(0, count);
        let mut judgements = Vec::from_iter((0..length).map(|_| None));
        let mut next: Option<Report> = None;
        for index in (scope.skipped..length).rev() {
            let (position, Move { colour, point }) = (record.position(index)?, &moves[index]);
            let mut after = position.clone();
            let verdict = point.map(|point| after.play(point)).transpose()?;
            after.set_to_move(!*colour);
            let replies = index + 1 < length && moves[index + 1].colour != *colour;
            let played = match verdict {
                Some(Verdict::Wins) => Assessment::Win(1),
                Some(Verdict::Forbidden(_)) => Assessment::Loss(1),
                _ if replies => for_the_mover(next.as_ref()),
                _ => for_the_mover(search(&after)?.as_ref()),
            };
            next = search(&position)?;
            let Some(best) = next.clone().filter(|_| !stop.is_set()) else { break };
            // A mirror image of the best move is the best move.
            let mut images =
                Symmetry::of(&position).into_iter().map(|it| best.image(it, position.size()));
            let best = images.find(|image| Some(image.best) == *point).unwrap_or(best.clone());
            let excuse = scope.excuse(index);
            let mut judgement = Judgement { best, played, remark: None, excuse };
            judgement.remark = match verdict {
                Some(Verdict::Forbidden(_)) => Some(Remark::Forbidden),
                _ => judgement.settle(&position, *point, solver, limits, stop)?,
            };
            judgements[index] = Some(judgement);
            progress(length - index, count);
        }
        let ending = ending(&game).map(|what| format!("Move {length} {what}."));
        let is_finished = judgements.iter().flatten().count() == count;
        Ok(Self { record, judgements, is_finished, ending })
    }

    /// The name that the record gives.
    pub fn player(&self, colour: Colour) -> Option<&str> {
        self.record.fact(["PB", "PW"][colour]).map(str::trim).filter(|name| !name.is_empty())
    }

    /// The moves that have a judgement, each after its number.
    pub fn judged(&self) -> impl Iterator<Item = (usize, Move, &Judgement)> {
        let moves = (1..).zip(&self.record.moves).zip(&self.judgements);
        moves.filter_map(|((number, recorded), it)| Some((number, recorded.played, it.as_ref()?)))
    }

    /// A sentence for each move that has a remark, or one to say that none has.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks =
            Vec::from_iter(self.judged().filter_map(|(number, played, judgement)| {
                let point = move_name(played.point);
                Some(format!("{number}. {} {point}: {}.", played.colour, judgement.blame(played)?))
            }));
        if !self.is_finished {
            remarks.push("The review was stopped before it had judged every move.".into());
        } else if remarks.is_empty() {
            remarks.push("The review finds no mistake.".into());
        }
        remarks
    }
}

impl Judgement {
    /// The win rate that the move has lost against the best.
    pub fn cost(&self) -> f64 {
        (self.best.assessment.win_rate() - self.played.win_rate()).max(0.0)
    }

    /// Whether the move is blamed, and another is known. Black may have had only fouls left.
    pub fn has_better(&self, played: Move) -> bool {
        self.remark.is_some() && played.point != Some(self.best.best)
    }

    /// What there is to say about the move, beside its figure.
    pub fn note(&self, played: Move) -> Option<String> {
        let figure =
            self.has_better(played).then(|| format!(" ({})", standing(self.best.assessment)));
        let blame = self.blame(played).map(|blame| blame + &figure.unwrap_or_default());
        blame.or(self.excuse.map(|excuse| excuse.names().1.into()))
    }

    fn blame(&self, played: Move) -> Option<String> {
        let better = self.has_better(played).then(|| format!("; {} was better", self.best.best));
        Some(format!("{}{}", self.remark?.names().1, better.unwrap_or_default()))
    }

    /// The remark on `point`. A win counts as missed only if the move is shown to have none.
    fn settle(
        &mut self,
        position: &Position,
        point: Option<Point>,
        solver: &mut Solver,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<Option<Remark>> {
        let is_win = |assessment| matches!(assessment, Assessment::Win(_));
        let is_loss = |assessment| matches!(assessment, Assessment::Loss(_));
        if point == Some(self.best.best) {
            // The same move twice: a proof outranks an estimate, and the later search saw further.
            if is_win(self.best.assessment) || is_loss(self.best.assessment) {
                self.played = self.best.assessment;
            }
            self.best.assessment = self.played;
            return Ok(None);
        } else if self.excuse.is_some() || is_win(self.played) || is_loss(self.best.assessment) {
            return Ok(None);
        } else if is_loss(self.played) && !is_win(self.best.assessment) {
            return Ok(Some(Remark::AllowedWin));
        } else if is_win(self.best.assessment) {
            let time = limits.turn_time;
            let nodes = limits.nodes.or(time.is_none().then_some(SOLVER_NODES));
            let question = Question { first: point, time, nodes };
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
        Ok([(BLUNDER, Remark::Blunder), (MISTAKE, Remark::Mistake)]
            .into_iter()
            .find(|&(least, _)| self.cost() >= least)
            .map(|it| it.1))
    }
}

impl Remark {
    pub const ALL: [Self; 5] =
        [Self::Mistake, Self::Blunder, Self::MissedWin, Self::AllowedWin, Self::Forbidden];

    /// For scripts, and for people.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Mistake => ("mistake", "a mistake"),
            Self::Blunder => ("blunder", "a blunder"),
            Self::MissedWin => ("missed_win", "misses a forced win"),
            Self::AllowedWin => ("allowed_win", "allows a forced win"),
            Self::Forbidden => ("forbidden", "forbidden"),
        }
    }
}

/// A win rate, or the distance of a five in moves of both sides.
pub fn standing(assessment: Assessment) -> String {
    match assessment {
        Assessment::Win(plies) => format!("win in {plies}"),
        Assessment::Loss(plies) => format!("loss in {plies}"),
        estimate => format!("{:.1}%", 100.0 * estimate.win_rate()),
    }
}

/// What the last move has done, if it was a five or a foul.
pub fn ending(game: &Game) -> Option<String> {
    let point = game.moves().last()?.point?;
    match game.outcome()? {
        Outcome::Five(_) => Some(format!("({point}) makes five")),
        Outcome::Foul(foul) => Some(format!("({point}) is a forbidden {foul}")),
        Outcome::NoLegalMove | Outcome::FullBoard => None,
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
