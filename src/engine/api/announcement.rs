//! A win that the engine has announced, and when it falls due.

use super::limits::MAX_DEPTH;
use crate::{
    engine::search::{AnnouncedWin, Budget, Choice},
    game::{Point, Position, Verdict},
};

/// The most nodes, beyond the limits on nodes and depth, for rebuilding a proof.
const REBUILDING_NODES: u64 = 10_000_000;

pub struct Announcement {
    /// After the winner's move.
    position: Position,
    /// What is left to do after the reply.
    due: AnnouncedWin,
}

impl Announcement {
    /// `None` unless `choice` wins, and needs more moves to do so.
    pub fn new(position: &Position, choice: &Choice) -> Option<Self> {
        let plies = choice.score.is_win().then(|| choice.score.plies())?.checked_sub(2)?;
        let hints = choice.line.iter().copied().step_by(2).skip(1).collect();
        Self::after(
            position,
            choice.cell().point(),
            AnnouncedWin { plies, hints, is_for_the_prover: false },
        )
    }

    /// For a move of the built-in strategy, which wins within `plies`.
    pub fn of_strategy(position: &Position, first: Point, plies: u32) -> Option<Self> {
        let due = AnnouncedWin { plies: plies - 2, hints: Vec::new(), is_for_the_prover: true };
        Self::after(position, first, due)
    }

    fn after(position: &Position, first: Point, due: AnnouncedWin) -> Option<Self> {
        let mut position = position.clone();
        position.play(first).ok()?;
        Some(Self { position, due })
    }

    /// The win that is due, if one legal reply has led to `position`, in whatever order its stones came.
    pub fn due_in(&self, position: &Position) -> Option<AnnouncedWin> {
        let mut then = self.position.clone();
        let &reply = position.occupied().iter().rfind(|&&point| then.stone_at(point).is_none())?;
        let terms = |it: &Position| (it.rule(), it.dimensions(), it.to_move());
        let follows = then.play(reply) == Ok(Verdict::Legal)
            && terms(&then) == terms(position)
            && then.points().all(|point| then.stone_at(point) == position.stone_at(point));
        follows.then(|| self.due.clone())
    }
}

/// For a move that delivers an announced win. Only the clock's hard limit and a stop come before that.
pub fn to_deliver(budget: Budget) -> Budget {
    let nodes = match budget.nodes {
        u64::MAX if budget.depth < MAX_DEPTH => REBUILDING_NODES,
        nodes => nodes.saturating_add(REBUILDING_NODES),
    };
    Budget { nodes, depth: MAX_DEPTH, usual_time: None, usual_nodes: None, ..budget }
}
