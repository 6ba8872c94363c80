//! The positions that need lemmas, and which of them to work on next.
//!
//! It is a proof-number search in which a *cost* is the lemmas that a win may still take. A position
//! costs what its cheapest attack does, and an attack what all its hard replies do.

use ahash::{AHashMap, AHashSet};
use anyhow::Result;

use super::{
    DeepAnswer, DeepQuestion,
    known_wins::{KnownWin, KnownWins},
    spool::{Place, Spool},
    worker::{Assignment, Done, OpenLemma},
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

pub struct LemmaGraph<'a> {
    nodes: Vec<LemmaNode>,
    ids: AHashMap<CanonicalKey, Id>,
    max_nodes: usize,
    known_wins: KnownWins<'a>,
    share: &'a dyn Fn(u64) -> bool,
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
    win: Option<KnownWin>,
}

struct Attack {
    first: Point,
    /// The hard replies, hardest first. `None` if one of them wins.
    replies: Option<Vec<(Point, Id)>>,
    /// Against the other replies.
    plies: u32,
    lemma: Place,
}

impl LemmaNode {
    fn hard_replies(&self) -> &[(Point, Id)] {
        self.attacks.get(self.chosen).and_then(|it| it.replies.as_deref()).unwrap_or_default()
    }

    fn is_settled(&self) -> bool {
        self.win.is_some() || self.cost.is_infinite()
    }
}

impl<'a> LemmaGraph<'a> {
    pub fn new(task: &DeepQuestion<'a>, known_wins: KnownWins<'a>, bytes: u64) -> Result<Self> {
        let (nodes, ids, share) = (Vec::new(), AHashMap::new(), task.share);
        let max_nodes = (bytes / NODE_BYTES) as usize;
        let mut graph =
            Self { nodes, ids, max_nodes, known_wins, share, is_partial: false, proved: 0 };
        graph.node_for(task.position.clone(), Some(Assessment::Estimate(0)))?;
        let root = &mut graph.nodes[ROOT];
        if let Some(first) = task.question.first {
            root.win = root.win.filter(|win| win.first == first);
            (root.proposal, root.is_exhausted) = (Some(first), true);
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
        let job = if let Some(first) = node.proposal.take() {
            Assignment::Expand { known: self.known_replies(&position, first)?, position, first }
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
        if node.proposal.is_some() || (is_dear && !node.is_exhausted) {
            return Some(id);
        }
        node.hard_replies().iter().find_map(|&(_, next)| self.select(next, visited))
    }

    fn known_replies(&self, position: &Position, first: Point) -> Result<Points> {
        let (mut known, mut attacked) = (Points::default(), position.clone());
        attacked.play(first)?;
        for reply in attacked.empty_points() {
            let mut after = attacked.clone();
            after.play(reply)?;
            if self.ids.contains_key(&CanonicalKey::of(&after).0)
                || self.known_wins.look_up(&after)?.is_some()
            {
                known.insert(reply);
            }
        }
        Ok(known)
    }

    pub fn take_in(&mut self, id: Id, done: Done, spool: Option<&mut Spool>) -> Result<()> {
        self.nodes[id].is_busy = false;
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
                let mut attack = Attack { first, replies: None, plies: 0, lemma: 0..0 };
                if let Some(OpenLemma { hard, plies, text }) = draft {
                    attack.lemma = spool.map_or(Ok(0..0), |spool| spool.add(&text))?;
                    (attack.replies, attack.plies) = (Some(self.link(id, first, hard)?), plies);
                }
                self.nodes[id].attacks.push(attack);
            }
        }
        self.update(id)
    }

    /// The nodes after the `hard` replies to an attack.
    fn link(
        &mut self,
        id: Id,
        first: Point,
        mut hard: Vec<(Point, Option<Assessment>)>,
    ) -> Result<Vec<(Point, Id)>> {
        let mut attacked = self.nodes[id].position.clone();
        attacked.play(first)?;
        if id == ROOT {
            let count = hard.len();
            hard.retain(|&(reply, _)| (self.share)(number_of(&attacked, reply)));
            self.is_partial |= hard.len() < count;
        }
        let mut replies = Vec::new();
        for (reply, assessment) in hard {
            let mut after = attacked.clone();
            after.play(reply)?;
            let next = self.node_for(after, assessment)?;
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
        self.ids.insert(key, id);
        self.nodes.push(LemmaNode {
            position,
            parents: Vec::new(),
            cost,
            attacks: Vec::new(),
            chosen: 0,
            proposal: known.map(|win| win.first),
            is_exhausted: false,
            is_busy: false,
            win,
        });
        Ok(id)
    }

    /// Infinite for one that has failed, or is not there.
    fn attack_cost(&self, node: &LemmaNode, index: usize) -> f64 {
        let replies = node.attacks.get(index).and_then(|attack| attack.replies.as_ref());
        replies.map_or(f64::INFINITY, |it| it.iter().map(|&(_, id)| self.nodes[id].cost).sum())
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

    /// The root and all that its chosen attacks lead to, as far as `follows` allows.
    fn reached(&self, follows: impl Fn(&LemmaNode) -> bool) -> Vec<&LemmaNode> {
        let (mut reached, mut visited, mut waiting) = (Vec::new(), AHashSet::new(), vec![ROOT]);
        while let Some(id) = waiting.pop() {
            let node = &self.nodes[id];
            if follows(node) && visited.insert(id) {
                reached.push(node);
                waiting.extend(node.hard_replies().iter().rev().map(|&(_, next)| next));
            }
        }
        reached
    }

    /// How many lemmas were proved, and how many are open.
    pub fn counts(&self) -> [u64; 2] {
        [self.proved, self.reached(|node| !node.is_settled()).len() as u64]
    }

    /// Those of the root's win, its own first.
    pub fn lemmas(&self) -> Vec<Place> {
        self.reached(|_| true).iter().map(|node| node.attacks[node.chosen].lemma.clone()).collect()
    }

    pub fn verdict(&self) -> DeepAnswer {
        match self.nodes[ROOT].win {
            Some(_) if self.is_partial => DeepAnswer::ShareWon,
            Some(KnownWin { plies, .. }) => DeepAnswer::Win { line: self.longest_line(), plies },
            None if self.is_settled() => DeepAnswer::NoWin,
            None => DeepAnswer::Unknown,
        }
    }

    /// It ends where a node holds a mirror image of the position.
    fn longest_line(&self) -> Vec<Point> {
        let (mut line, mut node) = (Vec::new(), &self.nodes[ROOT]);
        while let Some(win) = node.win {
            line.push(win.first);
            let plies = |id: Id| self.nodes[id].win.and_then(|win| win.plies);
            let longest = node.hard_replies().iter().rev().max_by_key(|&&(_, id)| plies(id));
            let Some(&(reply, id)) = longest else { break };
            let (mut after, next) = (node.position.clone(), &self.nodes[id]);
            let is_same = after.play_all(&[win.first, reply]).is_ok()
                && after.points().all(|it| after.colour_at(it) == next.position.colour_at(it));
            if !is_same {
                break;
            }
            line.push(reply);
            node = next;
        }
        line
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
/// in every run, whichever replies that finds hard.
fn number_of(position: &Position, reply: Point) -> u64 {
    let symmetries = Symmetry::of(position);
    let least = |point| symmetries.iter().map(|it| it.apply(point, position.size())).min();
    let is_earlier = |&point: &Point| least(point) == Some(point) && Some(point) < least(reply);
    position.empty_points().filter(is_earlier).count() as u64
}
