//! The walk through the graph: always down the move that is cheapest for its side to make good.

use super::{
    Prover,
    edge::{Edge, Status, doubled},
    expand::Expanded,
    graph::ProofGraph,
    guess::{self, Killers},
    shard::Vertex,
};
use crate::{
    engine::{
        nnue::Evaluator,
        patterns::{Board, Cell, CellSet, scramble},
        threats::{Fours, last_stand},
    },
    game::Colour,
};

/// After this many nodes a thread returns to the start, where it sees what the others have done.
const SLICE: u64 = 1024;
/// The 1+ε trick: staying this far past the runner-up saves much switching between close moves.
const ONE_PLUS_EPSILON: f32 = 1.5;
/// These two are for attacks, then for defences. Moves that transpose share their work, so all
/// but the hardest count only in part.
const SHARE_OF_OTHERS: [f32; 2] = [0.1, 0.45];
/// Virtual loss: threads spread out, by taking a move that another is on for this much harder.
/// Every defence has to be beaten anyway, while a second attack may be wasted.
const VIRTUAL_LOSS: [f32; 2] = [1.0, 8.0];

/// What one thread keeps for itself.
pub struct Scratch {
    pub fours: Fours,
    pub(super) killers: Killers,
    /// For the position being expanded: its moves, and how far their scores trail the best.
    pub(super) edges: Vec<Edge>,
    pub(super) gaps: Vec<(Cell, i32)>,
}

impl Scratch {
    pub fn new(bytes: usize) -> Self {
        Self {
            fours: Fours::new(bytes),
            killers: Killers::new(),
            edges: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.fours.clear();
        self.killers = Killers::new();
    }
}

/// One thread's work on whether `attacker` wins. Either side may be to move.
pub struct Attempt<'a, 'n> {
    pub prover: &'a Prover,
    pub scratch: &'a mut Scratch,
    pub board: &'a mut Board,
    pub evaluator: &'a mut Evaluator<'n>,
    pub attacker: Colour,
    /// Is given the board's node count, and says whether to stop for now.
    pub pause: &'a mut dyn FnMut(u64) -> bool,
}

impl<'n> Attempt<'_, 'n> {
    /// Does `job` with a pause that comes after `nodes` at the latest.
    pub fn within<R>(&mut self, nodes: u64, job: impl FnOnce(&mut Attempt<'_, 'n>) -> R) -> R {
        let Attempt { prover, scratch, board, evaluator, attacker, pause } = self;
        let last_node = board.nodes().saturating_add(nodes);
        let pause = &mut |nodes| pause(nodes) || nodes >= last_node;
        job(&mut Attempt { prover, scratch, board, evaluator, attacker: *attacker, pause })
    }

    /// Works until the position is settled or the pause comes. With a settled one comes the
    /// mover's best move if it has any: the quickest win, an escape, or the longest resistance.
    pub fn settle(&mut self) -> (Status, Option<Cell>) {
        let mut root = guess::forced(Cell::NOWHERE);
        loop {
            let graph = self.prover.read();
            let last_node = self.board.nodes() + SLICE;
            let mut walk = Walk { attempt: self, graph: &graph, last_node, full: false };
            let best = walk.visit(&mut root, None, [f32::INFINITY; 2]);
            let full = walk.full;
            drop(graph);
            // A win whose first move was forgotten for lack of room has to be found again.
            let attacking = self.board.to_move() == self.attacker;
            if attacking && best.is_none() && matches!(root.status, Status::Proved(_)) {
                root = guess::forced(Cell::NOWHERE);
            }
            match root.status {
                Status::Open(_) if (self.pause)(self.board.nodes()) => return (root.status, None),
                Status::Open(_) if full => self.prover.make_room(),
                Status::Open(_) => {}
                settled => return (settled, best),
            }
        }
    }

    /// The play in a proved position, up to the five or the pause.
    pub fn line(&mut self) -> Vec<Cell> {
        let mut line = Vec::new();
        while let (Status::Proved(plies), best) = self.settle()
            && let Some(cell) = best.or_else(|| last_stand(self.board))
        {
            line.push(cell);
            self.evaluator.update(self.board);
            self.board.play(cell);
            if plies == 1 {
                break;
            }
        }
        line.iter().for_each(|_| self.board.undo());
        line
    }
}

/// One slice of an attempt.
struct Walk<'w, 'a, 'n> {
    attempt: &'w mut Attempt<'a, 'n>,
    graph: &'w ProofGraph,
    last_node: u64,
    full: bool,
}

impl<'w> Walk<'w, '_, '_> {
    /// Works on the current position, or on its moves outside `listed`, until the proof or
    /// disproof number reaches its bound. Updates `edge`, which led here, and gives the best move.
    fn visit(
        &mut self,
        edge: &mut Edge,
        listed: Option<&CellSet>,
        bounds: [f32; 2],
    ) -> Option<Cell> {
        let Attempt { board, attacker, .. } = &*self.attempt;
        // The same position is another question for each attacker, and for each list of moves.
        let salt = listed.map_or(0, |cells| {
            cells.iter().fold(1, |all, cell| scramble(all + cell.index() as u64))
        });
        let key = board.key() ^ *attacker as u64 ^ salt;
        let (node, fresh) = match self.graph.get(key) {
            Some(node) => (node, false),
            None => match self.attempt.expand(edge, listed) {
                Expanded::Done(best) => return best,
                Expanded::Listed { min_plies } => {
                    let node = self.graph.insert(key, min_plies, &self.attempt.scratch.edges);
                    self.full |= node.is_none();
                    (node?, true)
                }
            },
        };
        let start = self.attempt.board.nodes();
        let best;
        (edge.status, best) = self.deepen(node, bounds, fresh);
        node.add_work(self.attempt.board.nodes() - start);
        match best {
            Some(Cell::NOWHERE) if !matches!(edge.status, Status::Open(_)) => self.visit(
                &mut edge.clone(),
                Some(&node.edges().map(|edge| edge.cell).collect()),
                [f32::INFINITY; 2],
            ),
            best => best,
        }
    }

    /// Unless the node is `fresh`, this goes down at least once: so every visit makes progress,
    /// however stale the numbers that led to it.
    fn deepen(
        &mut self,
        node: Vertex<'w>,
        bounds: [f32; 2],
        fresh: bool,
    ) -> (Status, Option<Cell>) {
        let attacking = self.attempt.board.to_move() == self.attempt.attacker;
        // Indexes the mover's effort to succeed; the other index is its effort to fail.
        let own = usize::from(!attacking);
        let mut progressed = fresh;
        loop {
            let survey = match Selection::of(node, attacking) {
                Ok(survey) => survey,
                Err((status, best)) => {
                    if let (true, Status::Proved(_), Some(cell)) = (attacking, status, best) {
                        self.attempt.scratch.killers.learn(self.attempt.board, cell);
                    }
                    return (status, best);
                }
            };
            let totals = survey.totals;
            if progressed && (totals[0] >= bounds[0] || totals[1] >= bounds[1] || self.is_over()) {
                return (Status::Open(totals), None);
            }
            progressed = true;

            let arrive = |edge: Edge| Edge { visitors: edge.visitors + 1, ..edge };
            let mut edge = node.update(survey.best, arrive);
            if let Status::Open(numbers) = edge.status {
                let mut inner = [0.0; 2];
                inner[own] = bounds[own].min(survey.runner_up * ONE_PLUS_EPSILON)
                    / doubled(edge.discount.into());
                inner[1 - own] = bounds[1 - own] - totals[1 - own] + numbers[1 - own];
                self.descend(node, &mut edge, inner);
            }
            node.update(survey.best, |now| {
                let newest = if matches!(now.status, Status::Open(_)) { edge } else { now };
                Edge { visitors: now.visitors + 15, ..newest }
            });
        }
    }

    fn descend(&mut self, node: Vertex, edge: &mut Edge, bounds: [f32; 2]) {
        if edge.cell == Cell::NOWHERE {
            self.visit(edge, Some(&node.edges().map(|edge| edge.cell).collect()), bounds);
        } else {
            self.attempt.evaluator.update(self.attempt.board);
            self.attempt.board.play(edge.cell);
            self.visit(edge, None, bounds);
            self.attempt.board.undo();
        }
    }

    fn is_over(&mut self) -> bool {
        let nodes = self.attempt.board.nodes();
        self.full || nodes >= self.last_node || (self.attempt.pause)(nodes)
    }
}

/// An open node's numbers, and where to go next.
struct Selection {
    totals: [f32; 2],
    best: usize,
    runner_up: f32,
}

impl Selection {
    /// The mover needs one move to succeed, and fails only if all of them do. A settled node gives
    /// its status and its best move instead.
    #[inline]
    fn of(node: Vertex, attacking: bool) -> Result<Self, (Status, Option<Cell>)> {
        let own = usize::from(!attacking);
        let (mut best, mut least, mut runner_up) = (None, f32::INFINITY, f32::INFINITY);
        let (mut succeed, mut sum, mut most) = (f32::INFINITY, 0.0, 0.0_f32);
        let mut proof: Option<(u16, Cell)> = None;
        for (index, edge) in node.edges().enumerate() {
            match edge.status {
                Status::Open(numbers) => {
                    let cost = numbers[own] * doubled(edge.discount.into());
                    succeed = succeed.min(cost);
                    (sum, most) = (sum + numbers[1 - own], most.max(numbers[1 - own]));
                    let cost = cost * (1.0 + f32::from(edge.visitors) * VIRTUAL_LOSS[own]);
                    runner_up = runner_up.min(cost.max(least));
                    if cost < least {
                        (best, least) = (Some(index), cost);
                    }
                }
                Status::Proved(plies) => {
                    let this = (plies + u16::from(edge.cell != Cell::NOWHERE), edge.cell);
                    let choose = if attacking { Ord::min } else { Ord::max };
                    proof = Some(proof.map_or(this, |other| choose(other, this)));
                }
                Status::Disproved if attacking => {}
                Status::Disproved => return Err((Status::Disproved, Some(edge.cell))),
            }
        }
        match (best, proof) {
            (_, Some((plies, cell))) if attacking || best.is_none() => {
                Err((Status::Proved(plies.max(node.min_plies())), Some(cell)))
            }
            (None, _) if attacking => Err((Status::Disproved, None)),
            (None, _) => Err((Status::Proved(node.min_plies()), None)),
            (Some(best), _) => {
                let mut totals = [most + SHARE_OF_OTHERS[own] * (sum - most); 2];
                totals[own] = succeed;
                Ok(Self { totals, best, runner_up })
            }
        }
    }
}
