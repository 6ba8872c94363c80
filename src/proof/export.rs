//! Builds a proof. The solver picks the attacks; the referee finds the defences that need listing.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::{
    referee::Referee,
    tree::{FORMAT, Proof, SEEN, Step, VERSION},
};
use crate::{
    engine::{Answer, Solution, Solver},
    formats::{Record, properties, sgf, tree::TreeNode},
    game::{Bitboards, Move, Point, Position, Verdict},
    search::Stop,
};

/// `verify` must be able to read the file.
const MAX_STEPS: usize = 3_000_000;

/// The proof of the win that `solver` has just found in `start`.
pub fn export(solver: &mut Solver, start: &Position, win: &Solution, stop: &Stop) -> Result<Proof> {
    let proof = Proof { start: start.clone(), steps: vec![Step::default()] };
    let mut export = Export { solver, stop, proof, proved: HashSet::new() };
    let line = if win.answer == Answer::Fours { &win.line } else { &win.line[..1] };
    export.attack(&mut Referee::new(start), 0, line)?;
    Ok(export.proof)
}

impl Proof {
    pub fn to_sgf(&self) -> String {
        let mut record = Record::of_position(&self.start);
        record.facts = vec![
            (FORMAT.into(), VERSION.into()),
            ("RE".into(), format!("{}+", properties::letter(record.first))),
        ];

        let mut tree = record.to_tree();
        let mut todo = vec![(0, tree.roots()[0], record.first)];
        while let Some((step, parent, colour)) = todo.pop() {
            for &next in &self.steps[step].next {
                let Step { point, seen, .. } = self.steps[next];
                let mut node =
                    TreeNode { played: Some(Move { colour, point }), ..TreeNode::default() };
                if seen {
                    node.properties =
                        vec![(SEEN.into(), String::new()), ("C".into(), "Proved earlier".into())];
                }
                todo.push((next, tree.add(Some(parent), node), !colour));
            }
        }
        sgf::write(&tree, "")
    }

    fn add(&mut self, parent: usize, point: Option<Point>) -> usize {
        let index = self.steps.len();
        self.steps.push(Step { point, ..Step::default() });
        self.steps[parent].next.push(index);
        index
    }
}

struct Export<'a> {
    solver: &'a mut Solver,
    stop: &'a Stop,
    proof: Proof,
    /// Positions, with the attacker to move, that the proof has been through.
    proved: HashSet<Bitboards>,
}

impl Export<'_> {
    /// The attacker is to move, after `step`. `line` is how a win is known to go on, if it is.
    fn attack(&mut self, referee: &mut Referee, step: usize, line: &[Point]) -> Result<()> {
        self.may_go_on()?;
        if !self.proved.insert(referee.stones()) {
            self.proof.steps[step].seen = true;
            return Ok(());
        }
        let point = line
            .first()
            .copied()
            .or_else(|| self.solver.winning_move(referee.position(), self.stop));
        let point = point.with_context(|| self.failure())?;
        let step = self.proof.add(step, Some(point));
        if referee.judge(point, referee.attacker) == Some(Verdict::Wins) {
            return Ok(());
        }
        referee.with(point, referee.attacker, |referee| self.defend(referee, step, point, line))
    }

    /// The defender is to move, after `stone` at `step`, with which `line` starts unless it is empty.
    fn defend(
        &mut self,
        referee: &mut Referee,
        step: usize,
        stone: Point,
        line: &[Point],
    ) -> Result<()> {
        let defender = !referee.attacker;
        let fives = referee.fives(stone, referee.attacker);
        let (pass, mut defences) = if fives.is_empty() {
            let pass = self.proof.add(step, None);
            self.fours(referee, pass, &[])?;
            (Some(pass), referee.position().points().collect())
        } else {
            (None, referee.blocks(&fives))
        };
        defences.retain(|&point| {
            referee.judge(point, defender) == Some(Verdict::Legal)
                && !referee.beats(point, &fives, &self.proof.steps, pass)
        });
        for point in defences {
            let next = self.proof.add(step, Some(point));
            referee
                .with(point, defender, |referee| self.attack(referee, next, after(line, point)))?;
        }
        // Viewers take the first branch for the main line.
        self.proof.steps[step].next.rotate_left(usize::from(pass.is_some()));
        Ok(())
    }

    /// Like [`Self::attack`], by fours alone and spelt out in full, since it is to be replayed.
    fn fours(&mut self, referee: &mut Referee, step: usize, line: &[Point]) -> Result<()> {
        self.may_go_on()?;
        let (attacker, defender) = (referee.attacker, !referee.attacker);
        let line = match line {
            [] => self
                .solver
                .winning_fours(referee.position(), self.stop)
                .with_context(|| self.failure())?,
            known => known.to_vec(),
        };
        let step = self.proof.add(step, Some(line[0]));
        referee.with(line[0], attacker, |referee| {
            let fives = if line.len() > 1 { referee.fives(line[0], attacker) } else { Vec::new() };
            let blocks = if fives.is_empty() { Vec::new() } else { referee.blocks(&fives) };
            for block in blocks {
                if referee.judge(block, defender) == Some(Verdict::Legal) {
                    let next = self.proof.add(step, Some(block));
                    referee.with(block, defender, |referee| {
                        self.fours(referee, next, after(&line, block))
                    })?;
                }
            }
            Ok(())
        })
    }

    fn may_go_on(&self) -> Result<()> {
        ensure!(self.proof.steps.len() < MAX_STEPS, "the proof has over {MAX_STEPS} moves");
        ensure!(!self.stop.is_set(), "interrupted");
        Ok(())
    }

    fn failure(&self) -> &'static str {
        if self.stop.is_set() {
            "interrupted"
        } else {
            "the solver has no answer to a defence; please report this"
        }
    }
}

/// What is left of `line` if its first move meets `defence`.
fn after(line: &[Point], defence: Point) -> &[Point] {
    if line.get(1) == Some(&defence) { &line[2..] } else { &[] }
}
