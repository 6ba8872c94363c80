//! The search of one position below the root.

use super::{
    Job, Score,
    depth::Depth,
    history::Outcome,
    moves::Pick,
    picker::Picker,
    searcher::{MAX_PLY, Searcher, StaticEval},
    table::{Bound, TtEntry},
};
use crate::engine::{
    patterns::{Cell, Threat},
    threats::{self, Blocks, Defences, StaticTactics, Win},
};

/// What is expected of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeType {
    /// It may be on the principal variation, and has an open window.
    Pv,
    /// One move will reach beta.
    Cut,
    /// No move will beat alpha.
    All,
}

/// The question put to a position.
#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub kind: NodeType,
}

impl Node {
    /// The same question after the move that is expected to be best.
    #[inline]
    fn child(&self, depth: Depth) -> Self {
        let kind = match self.kind {
            NodeType::Pv => NodeType::Pv,
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
        };
        Self { alpha: -self.beta, beta: -self.alpha, depth, kind }
    }

    /// Asks only whether a move beats alpha, expecting that it does not.
    #[inline]
    fn scout(&self, depth: Depth) -> Self {
        Self { alpha: -self.alpha - 1, beta: -self.alpha, depth, kind: NodeType::Cut }
    }
}

/// How many of the moves that fail in a position lose history.
const BLAMED_MOVES: usize = 16;

impl Searcher<'_> {
    /// The score of the current position, exact inside the window and a bound outside it.
    fn search(&mut self, node: Node) -> Score {
        let ply = self.ply();
        if node.kind == NodeType::Pv {
            self.pv[ply].clear();
            self.deepest_ply = self.deepest_ply.max(ply);
        }
        if self.stop_check.check(self.board.nodes()) || self.board.empty_cells().is_empty() {
            return Score::DRAW;
        }
        match threats::static_tactics(&self.board) {
            StaticTactics::Win(win) => self.won(&node, win),
            StaticTactics::Lost => Score::loss_in(ply + 2),
            _ if ply == MAX_PLY => self.raw_eval(),
            // Mate distance pruning: neither side can make five at once, so nothing here can beat
            // a quicker win.
            _ if node.alpha >= Score::win_in(ply + 3) => Score::win_in(ply + 3),
            _ if node.beta <= Score::loss_in(ply + 4) => Score::loss_in(ply + 4),
            StaticTactics::Block(blocks) => self.block(node, blocks),
            StaticTactics::Open => {
                if let Job::Datagen(datagen) = self.options.job {
                    self.offer_to_sample(datagen, node.beta);
                }
                if node.depth <= Depth::ZERO { self.frontier(node) } else { self.branch(node) }
            }
        }
    }

    /// A position that is out of depth. Most are leaves.
    #[inline]
    fn frontier(&mut self, node: Node) -> Score {
        let StaticEval { value, evaluation } = self.static_eval();
        let threatened = !self.board.cells(!self.board.to_move(), Threat::OpenFour).is_empty();
        if node.depth <= self.tuning.horizon(&node, value, evaluation.upside(), threatened) {
            self.quiescence(&node, value)
        } else {
            self.branch(node)
        }
    }

    fn won(&mut self, node: &Node, win: Win) -> Score {
        let ply = self.ply();
        if node.kind == NodeType::Pv {
            self.pv[ply].push(win.first);
        }
        Score::win_in(ply + usize::from(win.plies))
    }

    /// The reply to a four is forced, and costs no depth.
    fn block(&mut self, mut node: Node, blocks: Blocks) -> Score {
        let mut best = -Score::INFINITE;
        for cell in blocks.iter() {
            best = best.max(self.try_move(&node, cell, node.depth, None));
            self.raise_alpha(&mut node, cell, best);
            if best >= node.beta {
                break;
            }
        }
        best
    }

    /// VCF quiescence: stands pat on the value, unless a win by fours beats it.
    #[inline]
    fn quiescence(&mut self, node: &Node, value: Score) -> Score {
        if value >= node.beta {
            return value;
        }
        match threats::vcf(&mut self.board, self.tuning.leaf_nodes as u64) {
            Some(win) => self.won(node, win),
            None => value,
        }
    }

    /// A position with a real choice of moves.
    fn branch(&mut self, mut node: Node) -> Score {
        let (key, ply) = (self.board.key(), self.ply());

        // 1. The transposition table (TT) may know the answer. A proof holds at any depth.
        let known = self.tables.transpositions.probe(key, ply);
        if let Some(entry) = known {
            let (missing, cuts) = (node.depth - entry.depth, entry.cuts(node.alpha, node.beta));
            if entry.is_proof() && (missing <= Depth::ZERO || cuts)
                || missing <= Depth(self.tuning.tt_slack) && cuts && node.kind != NodeType::Pv
            {
                return entry.score;
            }
        }

        // 2. Reverse futility pruning and razoring: off the principal variation, a value far
        // outside the window is believed.
        let (defences, eval) = (threats::defences(&self.board), self.static_eval());
        let StaticEval { value, evaluation } = eval;
        let cornered = defences.as_ref().is_some_and(|defences| defences.cells.is_empty());
        if node.kind != NodeType::Pv && !cornered {
            if self.tuning.rfp_prunes(&node, value, evaluation.downside(), defences.is_some()) {
                return self.tuning.rfp_score(&node, value);
            }
            if self.tuning.razors(&node, value, evaluation.upside()) {
                return self.quiescence(&node, value);
            }
        }

        // 3. Internal iterative reduction (IIR): without a TT move the order is poor, so a full
        // search is not yet worth it.
        let tt_move = known.map_or(Cell::NOWHERE, |entry| entry.best);
        if tt_move == Cell::NOWHERE
            && node.kind != NodeType::All
            && node.depth >= Depth(self.tuning.iir_depth)
        {
            node.depth = node.depth - Depth(self.tuning.iir_reduction);
        }

        // 4. Singular extension: the TT move is extended if no other comes close. Multi-cut: if
        // another reaches beta as well, one of the two will hold.
        let mut first = First::Tried(tt_move);
        match known.and_then(|entry| self.test_singularity(&node, entry, eval, defences.as_ref())) {
            _ if self.stop_check.stopped() => return Score::DRAW,
            Some(Singularity::Singular) => first = First::Extended(tt_move),
            Some(Singularity::Rivalled(score))
                if node.kind != NodeType::Pv
                    && score >= node.beta + self.tuning.multi_cut_margin =>
            {
                return score;
            }
            _ => {}
        }

        // 5. Try the moves, and store what they showed.
        let (best, mut score) = self.try_moves(node, first, eval, defences.as_ref());
        if self.stop_check.stopped() {
            return Score::DRAW;
        }
        let bound = match score {
            _ if score >= node.beta => Bound::Lower,
            _ if score > node.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = TtEntry { best, score, depth: node.depth, bound };
        self.tables.transpositions.store(key, ply, entry);
        if entry.cuts(value, value) {
            let rate = node.depth.max(Depth::ZERO).times(self.tuning.correction_rate);
            self.data.histories.corrections.learn(&self.board, rate, score - value);
        }
        // Pruning may have hidden what was proved before.
        if let Some(proof) = known.filter(TtEntry::is_proof) {
            score =
                if proof.score.is_win() { score.max(proof.score) } else { score.min(proof.score) };
        }
        score
    }

    /// Searches the other moves at half the depth, if the entry is good enough to compare them with.
    fn test_singularity(
        &mut self,
        node: &Node,
        entry: TtEntry,
        eval: StaticEval,
        defences: Option<&Defences>,
    ) -> Option<Singularity> {
        let reliable = node.depth >= Depth(self.tuning.singular_depth)
            && entry.depth + Depth(self.tuning.singular_slack) >= node.depth
            && entry.bound != Bound::Upper
            && !entry.score.is_decided();
        reliable.then(|| {
            let beta = entry.score - node.depth.times(self.tuning.singular_per_ply);
            let test =
                Node { alpha: beta - 1, beta, depth: Depth(node.depth.0 / 2), kind: NodeType::All };
            let (_, score) = self.try_moves(test, First::Skipped(entry.best), eval, defences);
            if score < beta { Singularity::Singular } else { Singularity::Rivalled(score) }
        })
    }

    /// The best move, or [`Cell::NOWHERE`] if none beats alpha, and the score.
    fn try_moves(
        &mut self,
        mut node: Node,
        first: First,
        eval: StaticEval,
        defences: Option<&Defences>,
    ) -> (Cell, Score) {
        let defending = defences.is_some();
        // This stands if there is no move to try: then Black has only forbidden points, or the
        // threat cannot be met.
        let mut best_score =
            Score::loss_in(self.ply() + defences.map_or(4, |d| d.plies_otherwise.into()));
        let mut best = Cell::NOWHERE;
        let mut failed = [Cell::NOWHERE; BLAMED_MOVES];
        let mut tried = 0;

        let lmp = self.tuning.lmp(&node, eval, defending);
        let top_moves_only = node.depth < Depth(self.tuning.top_moves_depth);
        let mut picker = Picker::new(self, first.cell(), defences, lmp.widest_gap, top_moves_only);
        // Nothing is pruned while every move has lost, which includes the time before the first.
        while let Some(widest_gap) =
            if best_score.is_loss() { Some(i32::MAX) } else { lmp.widest_gap_after(tried) }
            && let Some(pick) = picker.next(self, best_score.is_loss())
            && pick.gap <= widest_gap
        {
            let extension = match first {
                First::Skipped(cell) if cell == pick.cell => continue,
                First::Extended(cell) if cell == pick.cell => Depth(self.tuning.singular_extension),
                _ => Depth::ZERO,
            };
            let score = self.try_pick(&node, eval, pick, tried, defending, extension);
            if self.stop_check.stopped() {
                break;
            }
            best_score = best_score.max(score);
            if self.raise_alpha(&mut node, pick.cell, score) {
                best = pick.cell;
            }
            if score >= node.beta {
                break;
            }
            if best == pick.cell
                && node.depth > Depth(self.tuning.alpha_reduction_depth)
                && !score.is_decided()
            {
                node.depth = node.depth - Depth(self.tuning.alpha_reduction);
            }
            if let Some(slot) = failed.get_mut(tried) {
                *slot = pick.cell;
            }
            tried += 1;
        }
        picker.finish(self);
        if !self.stop_check.stopped() {
            let outcome = Outcome {
                depth: node.depth,
                best,
                is_cut_off: best != Cell::NOWHERE && best_score >= node.beta,
                gain: best_score - eval.value,
                failed: &failed[..tried.min(BLAMED_MOVES)],
            };
            self.data.histories.moves.learn(&self.board, defending, &self.tuning, &outcome);
        }
        (best, best_score)
    }

    #[inline]
    fn raise_alpha(&mut self, node: &mut Node, cell: Cell, score: Score) -> bool {
        let raised = score > node.alpha;
        if raised {
            node.alpha = score;
            if node.kind == NodeType::Pv {
                self.extend_pv(cell);
            }
        }
        raised
    }

    /// Searches a move as deep as its kind and its rank deserve, after `tried` others.
    #[inline]
    pub(super) fn try_pick(
        &mut self,
        node: &Node,
        eval: StaticEval,
        pick: Pick,
        tried: usize,
        defending: bool,
        extension: Depth,
    ) -> Score {
        let threat = self.board.combination(pick.cell, self.board.to_move()).threat();
        let depth = node.depth + extension - self.tuning.cost(threat, defending, eval.evaluation);
        let reduction = (tried > 0).then(|| {
            let reduction = self.tuning.lmr_reduction(node, eval, pick, threat, tried);
            // With depth to spare, no move is dropped straight to a leaf.
            let has_depth = depth > Depth(self.tuning.lmr_keep_ply_depth);
            if has_depth { reduction.min(depth - Depth::PLY) } else { reduction }
        });
        self.try_move(node, pick.cell, depth, reduction)
    }

    /// Without a `reduction` the move gets the whole window. With one it must earn a closer look
    /// by beating alpha.
    #[inline]
    fn try_move(
        &mut self,
        node: &Node,
        cell: Cell,
        depth: Depth,
        reduction: Option<Depth>,
    ) -> Score {
        if depth - reduction.unwrap_or(Depth::ZERO) > Depth::ZERO {
            self.tables.transpositions.prefetch(self.board.key_after(cell));
            self.tables.top_moves.prefetch(self.board.key_after(cell));
        }
        self.play(cell);
        let score = match reduction {
            None => -self.search(node.child(depth)),
            Some(reduction) => {
                let mut score = -self.search(node.scout(depth - reduction));
                if score > node.alpha && reduction > Depth::ZERO && depth > Depth::ZERO {
                    let kind =
                        if node.kind == NodeType::Cut { NodeType::All } else { NodeType::Cut };
                    score = -self.search(Node { kind, ..node.scout(depth) });
                }
                if score > node.alpha && node.kind == NodeType::Pv {
                    score = -self.search(node.child(depth));
                }
                score
            }
        };
        self.board.undo();
        score
    }
}

/// Whether another move comes close to the TT move.
enum Singularity {
    Singular,
    /// By a move that scores at least this.
    Rivalled(Score),
}

/// What becomes of the TT move.
#[derive(Clone, Copy)]
enum First {
    Tried(Cell),
    Extended(Cell),
    Skipped(Cell),
}

impl First {
    fn cell(self) -> Cell {
        let (Self::Tried(cell) | Self::Extended(cell) | Self::Skipped(cell)) = self;
        cell
    }
}
