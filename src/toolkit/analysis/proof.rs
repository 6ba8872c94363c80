//! Builds a proof. The solver picks the attacks; the referee finds the defences that need listing.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    mem,
};

use anyhow::{Context, Result, ensure};

use crate::{
    engine::{
        api::{Answer, Solution, Solver},
        search::Stop,
    },
    formats::{GameResult, Record, builder::NO_MEMORY, sgf},
    game::{Move, Point, Position, Rows, Verdict},
    proof::{FORMAT, Proof, ProofStep, ProofVersion, Referee, SEEN, Subproof, ZONE},
};

/// `verify` must be able to read the file.
const MAX_STEPS: u64 = 3_000_000;
/// Below this, the memory is all the program's and the solver's.
const MIN_MEMORY: u64 = 20 << 20;
/// What the program's own share has room for.
const MIN_STEPS: u64 = 5000;
/// While the solver lives: a step, and a key for every other one, in arrays that are doubling.
const BYTES_TO_BUILD: u64 = 32;
/// Once it is gone: the tree and its text, or the verifier's exact keys too.
const BYTES_TO_WRITE: u64 = 128;
const BYTES_TO_CHECK: u64 = 400;

/// How a memory limit is shared between a solver and the proof of its win.
#[derive(Clone, Copy)]
pub struct ProofBudget {
    pub solver_bytes: u64,
    max_steps: u64,
}

impl ProofBudget {
    pub fn to_write(memory: u64) -> Self {
        Self::new(memory, BYTES_TO_WRITE)
    }

    pub fn to_check(memory: u64) -> Self {
        Self::new(memory, BYTES_TO_CHECK)
    }

    fn new(memory: u64, bytes_per_step: u64) -> Self {
        let steps = (memory.saturating_sub(MIN_MEMORY) / bytes_per_step).min(MAX_STEPS);
        Self { solver_bytes: memory - steps * BYTES_TO_BUILD, max_steps: steps.max(MIN_STEPS) }
    }
}

/// The proof of the win that `solver` has just found in `start`. It uses the solver up, since what
/// is done with the proof needs its memory.
pub fn export(
    solver: Solver,
    start: &Position,
    win: &Solution,
    budget: ProofBudget,
    stop: &Stop,
) -> Result<Proof> {
    let (steps, proved) = Default::default();
    let mut export = ProofBuilder { solver, stop, steps, proved, count: 0, max: budget.max_steps };
    let line = if win.answer == Answer::Fours { &win.line } else { &win.line[..1] };
    export.branch(None, |export| export.attack(&mut Referee::new(start), line))?;
    Ok(Proof::new(ProofVersion::Threats, start, export.steps))
}

impl Proof {
    pub fn new(version: ProofVersion, start: &Position, steps: Vec<ProofStep>) -> Self {
        Self { version, start: start.clone(), steps, is_rule_assumed: false }
    }

    /// From rows that count from the top to `rows`, or back.
    pub fn turned(mut self, rows: Rows) -> Self {
        let size = self.start.size();
        self.steps.iter_mut().for_each(|it| it.point = it.point.map(|it| rows.turn(it, size)));
        Self { start: rows.turn_position(&self.start), ..self }
    }

    pub fn to_sgf(&self) -> Result<String> {
        let mut record = Record::of_position(&self.start);
        let version = (self.version as u8).to_string();
        record.facts = vec![
            (FORMAT.into(), version),
            ("RE".into(), GameResult::Win(record.first).word().into()),
        ];
        let mut tree = record.start_tree(None)?;
        // Where the branch of each step on the way to this one ends.
        let mut ends = Vec::new();
        for (at, &ProofStep { point, seen, covers, length }) in (1..).zip(&self.steps[1..]) {
            while ends.pop_if(|end| *end == at).is_some() {
                tree.close();
            }
            let colour = if ends.len() % 2 == 0 { record.first } else { !record.first };
            ends.push(at + length);
            tree.open()?;
            tree.node(0, Some(Move { colour, point }))?;
            if seen {
                tree.property(SEEN, "")?;
            }
            if seen && self.version == ProofVersion::Threats {
                tree.property("C", "Proved earlier")?;
            }
            if covers {
                tree.property(ZONE, "")?;
            }
        }
        Ok(sgf::write(&tree.finish()?, ""))
    }
}

struct ProofBuilder<'a> {
    solver: Solver,
    stop: &'a Stop,
    steps: Vec<ProofStep>,
    /// Hashes of the positions, with the attacker to move, that the proof has been through. The
    /// verifier compares the positions themselves.
    proved: HashSet<u64>,
    /// How many steps there are, with those that wait to be added, and how many there may be.
    count: u64,
    max: u64,
}

impl ProofBuilder<'_> {
    /// The attacker is to move, after the last step. `line` is how a win is known to go on, if it is.
    fn attack(&mut self, referee: &mut Referee, line: &[Point]) -> Result<()> {
        self.proved.try_reserve(1).context(NO_MEMORY)?;
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(referee.stones());
        if !self.proved.insert(hash) {
            self.steps.last_mut().expect("a defence led here").seen = true;
            return Ok(());
        }
        let point = line
            .first()
            .copied()
            .or_else(|| self.solver.winning_move(referee.position(), self.stop));
        let point = point.with_context(|| self.failure())?;
        self.branch(Some(point), |export| match referee.judge(point, referee.attacker) {
            Some(Verdict::Wins) => Ok(()),
            _ => referee.with(point, referee.attacker, |it| export.defend(it, point, line)),
        })
    }

    /// The defender is to move, after `stone`, with which `line` starts unless it is empty.
    fn defend(&mut self, referee: &mut Referee, stone: Point, line: &[Point]) -> Result<()> {
        let defender = !referee.attacker;
        let fives = referee.fives(stone, referee.attacker);
        let (pass, mut defences) = if fives.is_empty() {
            // The pass is needed first, but comes last: viewers take the first branch for the main line.
            let before = mem::take(&mut self.steps);
            self.branch(None, |export| export.fours(referee, &[]))?;
            (Some(mem::replace(&mut self.steps, before)), referee.position().points().collect())
        } else {
            (None, referee.blocks(&fives))
        };
        defences.retain(|&point| {
            referee.judge(point, defender) == Some(Verdict::Legal)
                && !referee.beats(point, &fives, pass.as_deref().map(Subproof))
        });
        for point in defences {
            self.branch(Some(point), |export| {
                referee.with(point, defender, |it| export.attack(it, after(line, point)))
            })?;
        }
        self.steps.extend(pass.into_iter().flatten());
        Ok(())
    }

    /// Like [`Self::attack`], by fours alone and spelt out in full, since it is to be replayed.
    fn fours(&mut self, referee: &mut Referee, line: &[Point]) -> Result<()> {
        let (attacker, defender) = (referee.attacker, !referee.attacker);
        let line = match line {
            [] => self
                .solver
                .winning_fours(referee.position(), self.stop)
                .with_context(|| self.failure())?,
            known => known.to_vec(),
        };
        let answer_blocks = |export: &mut Self, referee: &mut Referee| {
            let fives = if line.len() > 1 { referee.fives(line[0], attacker) } else { Vec::new() };
            let blocks = if fives.is_empty() { Vec::new() } else { referee.blocks(&fives) };
            for block in blocks {
                if referee.judge(block, defender) == Some(Verdict::Legal) {
                    export.branch(Some(block), |export| {
                        referee.with(block, defender, |it| export.fours(it, after(&line, block)))
                    })?;
                }
            }
            Ok(())
        };
        self.branch(Some(line[0]), |export| {
            referee.with(line[0], attacker, |it| answer_blocks(export, it))
        })
    }

    /// Adds a step, and after it those that `follow` adds.
    fn branch(
        &mut self,
        point: Option<Point>,
        follow: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let hint = if self.max < MAX_STEPS { "; more --memory-mb makes room for more" } else { "" };
        ensure!(self.count <= self.max, "the proof has over {} moves{hint}", self.max);
        ensure!(!self.stop.is_set(), "interrupted");
        self.count += 1;
        let at = self.steps.len();
        self.steps.try_reserve(1).context(NO_MEMORY)?;
        self.steps.push(ProofStep::new(point));
        follow(self)?;
        self.steps[at].length = (self.steps.len() - at) as u32;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::api::Question, formats};

    #[test]
    fn a_proof_ends_with_its_cause_at_its_budget_and_at_a_stop() {
        let game = formats::parse("g8a1h8o1i9a15i10o15", Default::default()).unwrap();
        let (start, going, stopped) = (game.position(8).unwrap(), Stop::new(), Stop::new());
        stopped.stop();
        for (max_steps, stop, cause) in [
            (2, &going, "the proof has over 2 moves; more --memory-mb makes room for more"),
            (MAX_STEPS, &stopped, "interrupted"),
        ] {
            let mut solver = Solver::new(1, None).unwrap();
            let win = solver.solve(&start, &Question::default(), &going, |_| {}).unwrap();
            let budget = ProofBudget { solver_bytes: 0, max_steps };
            assert_eq!(
                export(solver, &start, &win, budget, stop).err().unwrap().to_string(),
                cause
            );
        }
    }
}
