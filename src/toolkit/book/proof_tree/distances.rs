//! How far each step of a proof is from the five, and where the branches that end early go on.

use std::{cmp::Reverse, iter, ops::Range};

use ahash::AHashMap;
use anyhow::{Context, Result};

use crate::{
    game::{Bitboards, CanonicalKey, Position, Symmetry, Verdict},
    proof::{Proof, ProofStep, Referee},
};

/// After a four that cannot be stopped, a proof need not give the last reply and the five.
const LAST_PLIES: u16 = 2;

/// One game of a proof file.
pub struct Lemma {
    pub start: Position,
    pub steps: Vec<ProofStep>,
    /// For each step: the five comes within so many plies after it.
    pub plies: Vec<u16>,
    /// By the defence that ends a branch.
    pub citations: AHashMap<u32, Place>,
}

/// The position after a step.
#[derive(Clone, Copy)]
pub struct Place {
    pub lemma: u32,
    pub step: u32,
    /// Takes that lemma's points to those of whoever refers to it.
    pub turn: Symmetry,
}

pub struct Measured {
    /// The first is the position that is proved.
    pub lemmas: Vec<Lemma>,
    /// How many moves there are if each citation is replaced by what it cites.
    pub unfolded_moves: u64,
}

/// What follows a step.
#[derive(Clone, Copy)]
struct Extent {
    plies: u16,
    unfolded_moves: u64,
}

struct Survey<'a> {
    number: u32,
    lemma: &'a mut Lemma,
    /// The lemmas with more stones. Each place leads to the form of its key.
    later: &'a AHashMap<CanonicalKey, (Place, Extent)>,
    /// The positions of this lemma so far, with the attacker to move.
    proved: AHashMap<Bitboards, (u32, Extent)>,
}

impl Lemma {
    pub fn of(game: &Proof) -> Self {
        let (start, steps) = (game.start.clone(), game.steps.clone());
        Self { start, plies: vec![0; steps.len()], steps, citations: AHashMap::new() }
    }

    /// The steps that directly follow one.
    pub fn next(&self, step: u32) -> Vec<u32> {
        let branch = |step: u32| step..step + self.steps[step as usize].length;
        let Range { start, end } = branch(step);
        let within = |step: u32| (step < end).then_some(step);
        iter::successors(within(start + 1), |&step| within(branch(step).end)).collect()
    }
}

impl Measured {
    pub fn of(mut lemmas: Vec<Lemma>) -> Result<Self> {
        let mut order = Vec::from_iter(0..lemmas.len() as u32);
        order.sort_by_key(|&number| Reverse(lemmas[number as usize].start.occupied().len()));
        let (mut later, mut unfolded_moves) = (AHashMap::new(), 0);
        for number in order {
            let lemma = &mut lemmas[number as usize];
            let ((key, turn), referee) =
                (CanonicalKey::of(&lemma.start), &mut Referee::new(&lemma.start));
            let mut survey = Survey { number, lemma, later: &later, proved: AHashMap::new() };
            let extent = survey.attack(referee, 0)?;
            later.insert(key, (Place { lemma: number, step: 0, turn }, extent));
            if number == 0 {
                unfolded_moves = extent.unfolded_moves;
            }
        }
        Ok(Self { lemmas, unfolded_moves })
    }

    /// How many plies before the five the lines must stop, so that `max_moves` are enough.
    pub fn untold_plies(&self, max_moves: u64) -> u16 {
        let mut moves_at = vec![0; self.lemmas[0].plies[0].into()];
        for lemma in &self.lemmas {
            // The five is an even number of plies away just when the defender is to move.
            for (step, &plies) in (0..).zip(&lemma.plies).filter(|(_, plies)| *plies % 2 == 0) {
                if let Some(moves) = moves_at.get_mut(usize::from(plies)) {
                    *moves += 2 * lemma.next(step).len() as u64;
                }
            }
        }
        let mut total = 0;
        let is_too_much = |moves: &u64| {
            total += moves;
            total > max_moves
        };
        moves_at.iter().rposition(is_too_much).unwrap_or(0) as u16
    }
}

impl Survey<'_> {
    /// The attacker is to move, after `step`.
    fn attack(&mut self, referee: &mut Referee, step: u32) -> Result<Extent> {
        let (attacker, attacks) = (referee.attacker, self.lemma.next(step));
        if attacks.is_empty() {
            return self.cite(referee, step);
        }
        let mut extent = Extent { plies: u16::MAX, unfolded_moves: 0 };
        for attack in attacks {
            let point = self.lemma.steps[attack as usize].point.context("the attacker passes")?;
            let rest = match referee.judge(point, attacker) {
                Some(Verdict::Wins) => Extent { plies: 0, unfolded_moves: 0 },
                _ => referee.with(point, attacker, |it| self.defend(it, attack))?,
            };
            extent = extent.with(rest, u16::min);
        }
        self.proved.insert(referee.stones(), (step, extent));
        Ok(self.keep(step, extent))
    }

    /// The defender is to move, after `step`. A reply that is not listed loses as a listed one does,
    /// or at once, so it lasts no longer.
    fn defend(&mut self, referee: &mut Referee, step: u32) -> Result<Extent> {
        let mut extent = Extent { plies: LAST_PLIES, unfolded_moves: 0 };
        for defence in self.lemma.next(step) {
            let rest = match self.lemma.steps[defence as usize].point {
                Some(point) => {
                    referee.with(point, !referee.attacker, |it| self.attack(it, defence))
                }
                None => self.attack(referee, defence),
            };
            extent = extent.with(rest?, u16::max);
        }
        Ok(self.keep(step, extent))
    }

    fn cite(&mut self, referee: &mut Referee, step: u32) -> Result<Extent> {
        let (place, extent) = match self.proved.get(&referee.stones()) {
            Some(&(step, extent)) => {
                (Place { lemma: self.number, step, turn: Symmetry::IDENTITY }, extent)
            }
            None => {
                let (key, to_key) = CanonicalKey::of(referee.position());
                let &(place, extent) = self.later.get(&key).context("a defence has no answer")?;
                (Place { turn: place.turn.then(to_key.inverse()), ..place }, extent)
            }
        };
        self.lemma.citations.insert(step, place);
        Ok(self.keep(step, extent))
    }

    fn keep(&mut self, step: u32, extent: Extent) -> Extent {
        self.lemma.plies[step as usize] = extent.plies;
        extent
    }
}

impl Extent {
    /// With one more move, which `rest` follows. The side that moves would `choose` between distances.
    fn with(self, rest: Self, choose: fn(u16, u16) -> u16) -> Self {
        let moves = self.unfolded_moves.saturating_add(rest.unfolded_moves).saturating_add(1);
        Self { plies: choose(self.plies, rest.plies + 1), unfolded_moves: moves }
    }
}
