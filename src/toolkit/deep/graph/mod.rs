//! The positions that need lemmas, and which of them to work on next.
//!
//! It is a proof-number search in which a *cost* is the lemmas that a win may still take. A position
//! costs what its cheapest attack does, and an attack what all its hard replies do.

mod open_work;
mod outcome;

use ahash::{AHashMap, AHashSet};
use anyhow::Result;

use super::{
    DeepQuestion,
    expansion::{HardReplies, after},
    known_wins::{KnownWin, KnownWins},
    spool::{Place, Spool},
    worker::{Assignment, Done, Draft},
};
use crate::{
    engine::api::Assessment,
    game::{CanonicalKey, Point, Position, Symmetry},
    proof::Points,
};

/// A position with this score takes about one lemma. Each step below it takes e times as many.
const EASY_SCORE: i32 = 900;
const SCORE_STEP: f64 = 150.0;
/// The cost of a move that is known to win, so low that no other is looked for.
const ADVISED: f64 = 1e-3;
/// Another attack is tried each time that the cheapest has grown by this factor.
const WIDENING: f64 = 5.0;
/// Another attack takes over only if it is this many times as cheap.
const LOYALTY: f64 = 1.5;
/// The search for an attack gets these nodes for each lemma that it may save, within bounds.
const NODES_PER_COST: f64 = 6000.0;
const NODES: [f64; 2] = [8000.0, 600_000.0];
/// A node with its position, key and attacks, in arrays that are doubling.
const NODE_BYTES: u64 = 3000;

pub type Id = usize;
const ROOT: Id = 0;
/// A move or a pass, and where it leads.
type HardReply = (Option<Point>, Id);

pub struct LemmaGraph<'a> {
    nodes: Vec<LemmaNode>,
    ids: AHashMap<CanonicalKey, Id>,
    max_nodes: usize,
    known_wins: KnownWins<'a>,
    share: &'a dyn Fn(u64) -> bool,
    /// The question allows only one attack at the root.
    is_narrowed: bool,
    /// Some replies at the root are left to other runs.
    is_partial: bool,
    proved: u64,
}

/// The attacker is to move.
struct LemmaNode {
    position: Position,
    parents: Vec<Id>,
    /// Zero once it is won, and infinite once all attacks have failed.
    cost: f64,
    attacks: Vec<Attack>,
    chosen: usize,
    /// The attack to expand next.
    proposal: Option<Point>,
    /// No further attack is to be proposed.
    is_exhausted: bool,
    is_busy: bool,
    /// Since the book was told of it.
    is_changed: bool,
    win: Option<KnownWin>,
}

struct Attack {
    first: Point,
    resistance: Resistance,
    /// Against the replies that are not hard.
    plies: u32,
    lemma: Place,
}

/// What the defender has against an attack.
enum Resistance {
    /// Hardest first.
    Hard(Vec<HardReply>),
    OneWins,
    /// An earlier run has been through them.
    Unexpanded {
        cost: f64,
    },
}

impl Attack {
    fn new(first: Point, resistance: Resistance) -> Self {
        Self { first, resistance, plies: 0, lemma: 0..0 }
    }
}

impl LemmaNode {
    fn hard_replies(&self) -> &[HardReply] {
        match self.attacks.get(self.chosen) {
            Some(Attack { resistance: Resistance::Hard(replies), .. }) => replies,
            _ => &[],
        }
    }

    fn attack_to_expand(&self) -> Option<Point> {
        let is_unexpanded = |it: &&Attack| matches!(it.resistance, Resistance::Unexpanded { .. });
        self.proposal.or(self.attacks.get(self.chosen).filter(is_unexpanded).map(|it| it.first))
    }

    fn is_settled(&self) -> bool {
        self.win.is_some() || self.cost.is_infinite()
    }
}

impl<'a> LemmaGraph<'a> {
    pub fn new(task: &DeepQuestion<'a>, known_wins: KnownWins<'a>, bytes: u64) -> Result<Self> {
        let (nodes, ids, share) = (Vec::new(), AHashMap::new(), task.share);
        let max_nodes = (bytes / NODE_BYTES) as usize;
        let (is_narrowed, is_partial) = (task.question.first.is_some(), false);
        let mut graph =
            Self { nodes, ids, max_nodes, known_wins, share, is_narrowed, is_partial, proved: 0 };
        graph.node_for(task.position.clone(), Some(Assessment::Estimate(0)))?;
        let root = &mut graph.nodes[ROOT];
        if let Some(first) = task.question.first {
            root.win = root.win.filter(|win| win.first == first);
            (root.proposal, root.is_exhausted) = (Some(first), true);
            (root.attacks, root.chosen) = (Vec::new(), 0);
        }
        Ok(graph)
    }

    pub fn is_settled(&self) -> bool {
        self.nodes[ROOT].is_settled()
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() >= self.max_nodes
    }

    /// `None` while all that could be done next is being done. A search gets at most `nodes_left`.
    pub fn next_job(&mut self, nodes_left: u64) -> Result<Option<(Id, Assignment)>> {
        let Some(id) = self.select(ROOT, &mut AHashSet::new()) else { return Ok(None) };
        let node = &mut self.nodes[id];
        node.is_busy = true;
        let position = node.position.clone();
        let job = if let Some(first) = node.attack_to_expand() {
            node.proposal = None;
            let known = self.known_wins.at_once(|| self.known_replies(&position, first))?;
            let hard = match self.known_wins.look_up(&position)? {
                Some(win) if win.first == first => HardReplies::AsBefore { known },
                _ => HardReplies::Cited { known },
            };
            Assignment::Expand { position, first, hard }
        } else {
            let nodes =
                nodes_left.min((NODES_PER_COST * node.cost).clamp(NODES[0], NODES[1]) as u64);
            Assignment::Propose {
                position,
                tried: node.attacks.iter().map(|it| it.first).collect(),
                nodes,
            }
        };
        Ok(Some((id, job)))
    }

    /// Depth first, so that wins are complete and in the book as early as can be.
    fn select(&self, id: Id, visited: &mut AHashSet<Id>) -> Option<Id> {
        let node = &self.nodes[id];
        if node.is_settled() || node.is_busy || !visited.insert(id) {
            return None;
        }
        let is_dear =
            self.attack_cost(node, node.chosen) > WIDENING.powi(node.attacks.len() as i32);
        if node.attack_to_expand().is_some() || (is_dear && !node.is_exhausted) {
            return Some(id);
        }
        node.hard_replies().iter().find_map(|&(_, next)| self.select(next, visited))
    }

    fn known_replies(&self, position: &Position, first: Point) -> Result<Points> {
        let (mut known, attacked) = (Points::default(), after(position, Some(first)));
        for reply in attacked.empty_points() {
            let next = after(&attacked, Some(reply));
            if self.ids.contains_key(&CanonicalKey::of(&next).0)
                || self.known_wins.look_up(&next)?.is_some()
                || self.known_wins.open_lemma(&next)?.is_some()
            {
                known.insert(reply);
            }
        }
        Ok(known)
    }

    pub fn take_in(&mut self, id: Id, done: Done, spool: Option<&mut Spool>) -> Result<()> {
        (self.nodes[id].is_busy, self.nodes[id].is_changed) = (false, true);
        match done {
            Done::Proposed(None) => self.nodes[id].is_exhausted = true,
            Done::Proposed(Some((first, assessment))) => {
                let node = &mut self.nodes[id];
                node.proposal = Some(first);
                if node.attacks.is_empty() {
                    node.cost = guessed_cost(assessment);
                    return self.update_parents(id);
                }
            }
            Done::Expanded(first, draft) => {
                let mut attack = Attack::new(first, Resistance::OneWins);
                if let Some(Draft { hard, plies, text }) = draft {
                    attack.lemma = spool.map_or(Ok(0..0), |spool| spool.add(&text))?;
                    (attack.resistance, attack.plies) =
                        (Resistance::Hard(self.link(id, first, hard)?), plies);
                }
                let attacks = &mut self.nodes[id].attacks;
                match attacks.iter_mut().find(|it| it.first == first) {
                    Some(unexpanded) => *unexpanded = attack,
                    None => attacks.push(attack),
                }
            }
        }
        self.update(id)
    }

    /// The nodes after the `hard` replies to an attack.
    fn link(
        &mut self,
        id: Id,
        first: Point,
        mut hard: Vec<(Option<Point>, Option<Assessment>)>,
    ) -> Result<Vec<HardReply>> {
        let attacked = after(&self.nodes[id].position, Some(first));
        if id == ROOT {
            let count = hard.len();
            hard.retain(|&(reply, _)| (self.share)(number_of(&attacked, reply)));
            self.is_partial |= hard.len() < count;
        }
        let mut replies = Vec::new();
        for (reply, assessment) in hard {
            let next = self.node_for(after(&attacked, reply), assessment)?;
            self.nodes[next].parents.push(id);
            replies.push((reply, next));
        }
        replies.sort_by(|a, b| self.nodes[b.1].cost.total_cmp(&self.nodes[a.1].cost));
        Ok(replies)
    }

    fn node_for(&mut self, position: Position, assessment: Option<Assessment>) -> Result<Id> {
        let (key, id) = (CanonicalKey::of(&position).0, self.nodes.len());
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let known = self.known_wins.look_up(&position)?;
        let win = known.filter(|_| self.known_wins.is_trusted);
        let cost = match (win, known) {
            (Some(_), _) => 0.0,
            (None, Some(_)) => ADVISED,
            (None, None) => assessment.map_or(1.0, guessed_cost),
        };
        let mut node = LemmaNode {
            position,
            parents: Vec::new(),
            cost,
            attacks: Vec::new(),
            chosen: 0,
            proposal: known.map(|win| win.first),
            is_exhausted: false,
            is_busy: false,
            is_changed: known.is_none(),
            win,
        };
        if known.is_none()
            && let Some(lemma) = self.known_wins.open_lemma(&node.position)?
        {
            node.resume(lemma);
        }
        self.ids.insert(key, id);
        self.nodes.push(node);
        Ok(id)
    }

    /// Infinite for one that has failed, or is not there.
    fn attack_cost(&self, node: &LemmaNode, index: usize) -> f64 {
        match node.attacks.get(index).map(|attack| &attack.resistance) {
            Some(Resistance::Hard(replies)) => {
                replies.iter().map(|&(_, id)| self.nodes[id].cost).sum()
            }
            Some(&Resistance::Unexpanded { cost }) => cost,
            Some(Resistance::OneWins) | None => f64::INFINITY,
        }
    }

    /// Chooses the attack afresh, and passes a change on to the parents.
    fn update(&mut self, id: Id) -> Result<()> {
        let node = &self.nodes[id];
        if node.is_settled() {
            return Ok(());
        }
        let weighed = |&index: &usize| {
            self.attack_cost(node, index) * if index == node.chosen { 1.0 } else { LOYALTY }
        };
        let cheapest = (0..node.attacks.len()).min_by(|a, b| weighed(a).total_cmp(&weighed(b)));
        let chosen = cheapest.unwrap_or(0);
        let cost = match self.attack_cost(node, chosen) {
            // An attack that is yet to come may do better, but hardly better than was thought.
            f64::INFINITY if !node.is_exhausted || node.is_busy || node.proposal.is_some() => {
                node.cost
            }
            cost => cost,
        };
        let is_changed = cost != node.cost;
        (self.nodes[id].chosen, self.nodes[id].cost) = (chosen, cost);
        self.nodes[id].is_changed = true;
        if cost == 0.0 {
            self.conclude(id)?;
        }
        if is_changed { self.update_parents(id) } else { Ok(()) }
    }

    fn update_parents(&mut self, id: Id) -> Result<()> {
        self.nodes[id].parents.clone().into_iter().try_for_each(|parent| self.update(parent))
    }

    /// All hard replies to the chosen attack are won.
    fn conclude(&mut self, id: Id) -> Result<()> {
        let node = &self.nodes[id];
        let Attack { first, plies, .. } = node.attacks[node.chosen];
        let longer =
            |most: u32, &(_, next): &(_, Id)| Some(most.max(2 + self.nodes[next].win?.plies?));
        let win = KnownWin { first, plies: node.hard_replies().iter().try_fold(plies, longer) };
        if id != ROOT || !self.is_partial {
            self.known_wins.keep(&node.position, win)?;
            self.proved += 1;
        }
        self.nodes[id].win = Some(win);
        Ok(())
    }
}

/// Above zero and finite.
fn guessed_cost(assessment: Assessment) -> f64 {
    match assessment {
        Assessment::Estimate(score) => {
            1.0 + (f64::from(EASY_SCORE - score.max(-EASY_SCORE)) / SCORE_STEP).exp()
        }
        Assessment::Win(_) | Assessment::Loss(_) => 1.0,
    }
}

/// The place of `reply` among the moves that no symmetry of the position makes equal. It is the same
/// in every run, whichever replies that finds hard. A pass counts as the first.
fn number_of(position: &Position, reply: Option<Point>) -> u64 {
    let Some(reply) = reply else { return 0 };
    let symmetries = Symmetry::of(position);
    let least = |point| symmetries.iter().map(|it| it.apply(point, position.size())).min();
    let is_earlier = |&point: &Point| least(point) == Some(point) && Some(point) < least(reply);
    position.empty_points().filter(is_earlier).count() as u64
}
