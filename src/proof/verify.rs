//! Checks a proof of version 1. At each of the defender's turns, every legal move must be accounted for.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow};

use super::{
    referee::Referee,
    tree::{Proof, Subproof},
    zone::Escape,
};
use crate::{
    formats::builder::NO_MEMORY,
    game::{Bitboards, Point, Position, Verdict, move_name},
};

/// What a proof that holds has shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProvedWin {
    /// The side to move here wins. Compare it with the position that the proof was meant for.
    pub position: Position,
    /// The move that starts the win.
    pub first: Point,
    /// How many defences were shown to fail.
    pub defences: u64,
    /// The file names no rule, so it was checked as Freestyle.
    pub is_rule_assumed: bool,
}

/// The error names the first gap.
pub fn verify(proof: &Proof) -> Result<ProvedWin> {
    let mut check = ThreatCheck { proved: HashSet::new(), path: Vec::new(), defences: 0 };
    let whole = Subproof(&proof.steps);
    match check.attack(&mut Referee::new(&proof.start), whole) {
        Ok(()) => {
            let first = proof.steps[1].point.context("the attacker passes")?;
            Ok(ProvedWin {
                position: proof.start.clone(),
                first,
                defences: check.defences,
                is_rule_assumed: proof.is_rule_assumed,
            })
        }
        Err(gap) => Err(located(&Vec::from_iter(check.path.into_iter().map(Some)), &gap)),
    }
}

/// A gap, with the moves that lead to it.
pub(super) fn located(path: &[Option<Point>], gap: &str) -> anyhow::Error {
    let moves = path.iter().copied().map(move_name);
    match path {
        [] => anyhow!("at the start, {gap}"),
        _ => anyhow!("after {}, {gap}", Vec::from_iter(moves).join(" ")),
    }
}

struct ThreatCheck {
    /// Positions, with the attacker to move, that are completely proved.
    proved: HashSet<Bitboards>,
    /// The moves so far. After a failure, those that led to it.
    path: Vec<Point>,
    defences: u64,
}

impl ThreatCheck {
    /// The attacker is to move, after `branch` starts. Each move that the file gives must win.
    fn attack(&mut self, referee: &mut Referee, branch: Subproof) -> Result<(), String> {
        let attacker = referee.attacker;
        if branch.is_leaf() && !self.proved.contains(&referee.stones()) {
            let gap = if branch.0[0].seen { "was not proved earlier" } else { "has no answer" };
            return Err(match self.path.last() {
                Some(defence) => format!("{}'s {defence} escapes: it {gap}", !attacker),
                None => "no move is given".into(),
            });
        }
        for next in branch.next() {
            let point = next.point().ok_or_else(|| format!("{attacker} passes"))?;
            if referee.judge_attack(point, next)? == Verdict::Legal {
                self.path.push(point);
                referee.with(point, attacker, |referee| self.defend(referee, next, point))?;
                self.path.pop();
            }
        }
        self.proved.try_reserve(1).map_err(|_| NO_MEMORY)?;
        self.proved.insert(referee.stones());
        Ok(())
    }

    /// The defender is to move, after the attacker's `stone`, with which `branch` starts.
    fn defend(
        &mut self,
        referee: &mut Referee,
        branch: Subproof,
        stone: Point,
    ) -> Result<(), String> {
        let defender = !referee.attacker;
        let moves = referee
            .position()
            .points()
            .filter_map(|point| Some((point, referee.judge(point, defender)?)));
        let moves: Vec<_> = moves.collect();
        if moves.is_empty() {
            return Err(Escape::FullBoard.told(defender));
        } else if let Some((five, _)) = moves.iter().find(|(_, verdict)| *verdict == Verdict::Wins)
        {
            return Err(Escape::Five(*five).told(defender));
        }
        let (fives, pass) = (referee.fives(stone, referee.attacker), branch.after(None));
        let legal = Vec::from_iter(
            moves.iter().filter(|(_, verdict)| *verdict == Verdict::Legal).map(|&(point, _)| point),
        );
        self.defences += legal.len() as u64;
        for &point in legal.iter().filter(|&&point| branch.after(Some(point)).is_none()) {
            if !referee.beats(point, &fives, pass) {
                return Err(Escape::Unanswered(point).told(defender));
            }
        }
        // In the file's order, since a later branch may refer to an earlier one.
        for next in branch.next() {
            let Some(point) = next.point() else {
                if !referee.replay(next, None) || !is_all_replayed(referee, next) {
                    return Err(format!(
                        "the branch of {defender}'s pass is not just a win by fours"
                    ));
                }
                continue;
            };
            if !legal.contains(&point) {
                return Err(format!("{point} is listed, but is not a legal move"));
            }
            self.path.push(point);
            referee.with(point, defender, |referee| self.attack(referee, next))?;
            self.path.pop();
        }
        Ok(())
    }
}

/// Whether a branch that was replayed holds nothing that the replay did not come to: one attack,
/// each legal block once, and nothing after the five.
fn is_all_replayed(referee: &mut Referee, branch: Subproof) -> bool {
    let (attacker, defender) = (referee.attacker, !referee.attacker);
    let [attack] = Vec::from_iter(branch.next().take(2))[..] else { return false };
    let Some(four) = attack.point() else { return false };
    if referee.judge(four, attacker) == Some(Verdict::Wins) {
        return attack.is_leaf();
    }
    referee.with(four, attacker, |it| {
        let fives = it.fives(four, attacker);
        let mut blocks = it.blocks(&fives);
        blocks.retain(|&block| it.judge(block, defender) == Some(Verdict::Legal));
        attack.next().all(|next| {
            let at = blocks.iter().position(|&block| next.point() == Some(block));
            at.is_some_and(|at| {
                it.with(blocks.remove(at), defender, |it| is_all_replayed(it, next))
            })
        })
    })
}
