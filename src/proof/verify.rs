//! Checks a proof. At each of the defender's turns, every legal move must be accounted for.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow};

use super::{
    referee::Referee,
    tree::{Proof, Step},
};
use crate::{
    formats::{FileError, decode},
    game::{Bitboards, Point, Position, Verdict},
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
}

/// Checks the contents of a proof file, as `shisan solve --proof` writes it, by the rules alone.
///
/// # Errors
/// If it is damaged or proves nothing. The error then names the defence that escapes.
pub fn verify_proof(bytes: &[u8]) -> Result<ProvedWin, FileError> {
    Proof::parse(&decode(bytes, None)).and_then(|proof| verify(&proof)).map_err(FileError::new)
}

/// The error names the first gap.
pub fn verify(proof: &Proof) -> Result<ProvedWin> {
    let mut check =
        Check { steps: &proof.steps, proved: HashSet::new(), path: Vec::new(), defences: 0 };
    match check.attack(&mut Referee::new(&proof.start), 0) {
        Ok(()) => {
            let first = proof.steps[proof.steps[0].next[0]].point.context("the attacker passes")?;
            Ok(ProvedWin { position: proof.start.clone(), first, defences: check.defences })
        }
        Err(gap) if check.path.is_empty() => Err(anyhow!("at the start, {gap}")),
        Err(gap) => Err(anyhow!(
            "after {}, {gap}",
            Vec::from_iter(check.path.iter().map(Point::to_string)).join(" ")
        )),
    }
}

struct Check<'a> {
    steps: &'a [Step],
    /// Positions, with the attacker to move, that are completely proved.
    proved: HashSet<Bitboards>,
    /// The moves so far. After a failure, those that led to it.
    path: Vec<Point>,
    defences: u64,
}

impl Check<'_> {
    /// The attacker is to move, after `step`. Each move that the file gives must win.
    fn attack(&mut self, referee: &mut Referee, step: usize) -> Result<(), String> {
        let (Step { seen, next, .. }, attacker) = (&self.steps[step], referee.attacker);
        if next.is_empty() && !self.proved.contains(&referee.stones()) {
            let gap = if *seen { "was not proved earlier" } else { "has no answer" };
            return Err(match self.path.last() {
                Some(defence) => format!("{}'s {defence} escapes: it {gap}", !attacker),
                None => "no move is given".into(),
            });
        }
        for &next in next {
            let point = self.steps[next].point.ok_or(format!("{attacker} passes"))?;
            match referee.judge(point, attacker) {
                Some(Verdict::Wins) => {}
                Some(Verdict::Legal) => {
                    self.path.push(point);
                    referee.with(point, attacker, |referee| self.defend(referee, next, point))?;
                    self.path.pop();
                }
                Some(Verdict::Forbidden(foul)) => {
                    return Err(format!("Black's {point} is a forbidden {foul}"));
                }
                _ => return Err(format!("{point} is occupied or off the board")),
            }
        }
        self.proved.insert(referee.stones());
        Ok(())
    }

    /// The defender is to move, after the attacker's `stone` at `step`.
    fn defend(&mut self, referee: &mut Referee, step: usize, stone: Point) -> Result<(), String> {
        let (steps, defender) = (self.steps, !referee.attacker);
        let moves = referee
            .position()
            .points()
            .filter_map(|point| Some((point, referee.judge(point, defender)?)));
        let moves: Vec<_> = moves.collect();
        if moves.is_empty() {
            return Err("the board is full, and the game is drawn".into());
        } else if let Some((five, _)) = moves.iter().find(|(_, verdict)| *verdict == Verdict::Wins)
        {
            return Err(format!("{defender}'s {five} escapes: it makes five"));
        }
        let branch = |point| steps[step].next.iter().copied().find(|&at| steps[at].point == point);
        let (fives, pass) = (referee.fives(stone, referee.attacker), branch(None));
        let legal = Vec::from_iter(
            moves.iter().filter(|(_, verdict)| *verdict == Verdict::Legal).map(|&(point, _)| point),
        );
        self.defences += legal.len() as u64;
        for &point in legal.iter().filter(|&&point| branch(Some(point)).is_none()) {
            if !referee.beats(point, &fives, steps, pass) {
                return Err(format!("{defender}'s {point} escapes: it is not listed"));
            }
        }
        // In the file's order, since a later branch may refer to an earlier one.
        for &next in &steps[step].next {
            let Some(point) = steps[next].point else { continue };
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
