//! Checks one lemma: a game of a version 2 file. It may rest on the file's other lemmas.

use ahash::AHashMap;
use anyhow::{Context, Result};

use super::{
    referee::Referee,
    tree::{Proof, Subproof, ZONE},
    verify::located,
    zone::{Escape, Replies, Zone, stones_never_harm},
};
use crate::game::{Bitboards, CanonicalKey, Point, Position, Verdict};

/// What a lemma shows, if those that it cites hold.
pub struct Lemma {
    pub position: Position,
    pub first: Point,
    /// The positions that it leaves to other lemmas, each with the moves that lead there.
    pub cited: Vec<(CanonicalKey, Vec<Option<Point>>)>,
    /// The most stones that the attacker has when it has won.
    pub last_stone: u32,
    pub defences: u64,
    /// Whether the defender may also pass at each turn.
    pub covers_passes: bool,
}

/// The error names the first gap.
pub fn check(proof: &Proof) -> Result<Lemma> {
    let mut check = LemmaCheck::default();
    let checked = check.attack(&mut Referee::new(&proof.start), Subproof(&proof.steps));
    checked.map_err(|gap| located(&check.path, &gap))?;
    let LemmaCheck { cited, last_stone, defences, misses_pass, .. } = check;
    let first = proof.steps[1].point.context("the attacker passes")?;
    let (position, covers_passes) = (proof.start.clone(), !misses_pass);
    Ok(Lemma { position, first, cited, last_stone, defences, covers_passes })
}

#[derive(Default)]
struct LemmaCheck {
    /// Positions, with the attacker to move, that are completely proved.
    proved: AHashMap<Bitboards, Zone>,
    /// The moves so far. After a failure, those that led to it.
    path: Vec<Option<Point>>,
    cited: Vec<(CanonicalKey, Vec<Option<Point>>)>,
    last_stone: u32,
    defences: u64,
    misses_pass: bool,
}

impl LemmaCheck {
    /// The attacker is to move, after `branch` starts.
    fn attack(&mut self, referee: &mut Referee, branch: Subproof) -> Result<Zone, String> {
        let attacker = referee.attacker;
        let mut moves = branch.next();
        let next = match (moves.next(), moves.next()) {
            (Some(next), None) => next,
            (Some(_), Some(_)) => return Err(format!("{attacker} has more than one move")),
            (None, _) if branch.0[0].seen && !self.path.is_empty() => return Ok(self.cite(referee)),
            (None, _) => return Err(format!("no move of {attacker} is given")),
        };
        let point = next.point().ok_or_else(|| format!("{attacker} passes"))?;
        let zone = if referee.judge_attack(point, next)? == Verdict::Wins {
            self.last_stone = self.last_stone.max(referee.attacking_stones() + 1);
            Zone::of_five(referee, point)
        } else {
            self.path.push(Some(point));
            let zone = referee.with(point, attacker, |it| self.defend(it, next, point))?;
            self.path.pop();
            zone.before_attack(referee, point)
        };
        self.proved.insert(referee.stones(), zone);
        Ok(zone)
    }

    /// The defender is to move, after the attacker's `stone`, with which `branch` starts.
    fn defend(
        &mut self,
        referee: &mut Referee,
        branch: Subproof,
        stone: Point,
    ) -> Result<Zone, String> {
        let defender = !referee.attacker;
        let escape = |escape: Escape| escape.told(defender);
        let mut replies = Replies::new(referee, stone).map_err(escape)?;
        let position = referee.position();
        let (rule, points) = (position.rule(), u64::from(position.size()).pow(2));
        self.defences += points - position.occupied().len() as u64;
        let last_stone = referee.attacking_stones() + u32::from(replies.faces_four);
        self.last_stone = self.last_stone.max(last_stone);
        for next in branch.next() {
            let Some(point) = next.point() else {
                self.path.push(None);
                replies.cover(&self.attack(referee, next)?);
                self.path.pop();
                // No zone is taken from a lemma's first turn, so no extra stone can be there.
                replies.answers_pass |= self.path.len() == 1;
                continue;
            };
            if referee.judge(point, defender) != Some(Verdict::Legal) {
                return Err(format!("{point} is listed, but is not a legal move"));
            } else if next.0[0].covers && !stones_never_harm(rule) {
                return Err(format!("{point} has {ZONE}, which {rule} allows only for a pass"));
            }
            self.path.push(Some(point));
            let win = referee.with(point, defender, |it| self.attack(it, next))?;
            self.path.pop();
            replies.answer(point, &win);
            if next.0[0].covers {
                replies.cover(&win);
            }
        }
        self.misses_pass |= !replies.answers_pass;
        replies.close(referee).map_err(escape)
    }

    /// A position that was proved above, or else one that another lemma has to prove. That one has
    /// more stones, so no lemma can rest on itself.
    fn cite(&mut self, referee: &mut Referee) -> Zone {
        self.proved.get(&referee.stones()).copied().unwrap_or_else(|| {
            self.cited.push((CanonicalKey::of(referee.position()).0, self.path.clone()));
            Zone::EVERYWHERE
        })
    }
}
