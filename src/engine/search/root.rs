//! Iterative deepening.

use super::{
    Choice, Handicap, Job, Score,
    depth::Depth,
    iteration_race::Stage,
    node::{Node, NodeType},
    root_moves::RootMoves,
    searcher::Searcher,
    time_manager::TimeManager,
};
use crate::engine::patterns::Threat;

impl Searcher<'_> {
    /// Deepens until the budget is spent or the choice is clear, passing each iteration's result
    /// and the node count to `report`. `None` if there is no legal move.
    pub(super) fn choose(&mut self, report: &mut dyn FnMut(&Choice, u64)) -> Option<Choice> {
        let playing = self.options.job.is_playing();
        if let Some(choice) = self.instant_move() {
            return Some(choice);
        }
        let mut root = RootMoves::new(self);
        self.options.known.refute(&mut root);
        let safest = root.safest()?;
        let mut choice =
            Choice::unsearched(safest.pick.cell, safest.loss.unwrap_or(self.raw_eval()));
        if safest.loss.is_none() {
            if let Some(earlier) = &self.options.head_start {
                choice = earlier.clone();
                root.promote_cell(choice.cell());
            }
            self.look_for_wins(&mut root, &mut choice);
            if !self.delivers(&choice) {
                choice = self.deepen(&mut root, choice, report);
            }
        }
        if !playing || !self.options.known.is_empty() {
            choice.lost = self.lost(&root).iter().collect();
        }
        Some(choice)
    }

    /// Starts from a win by fours, or from the one that was announced. The trainer's searches are too
    /// many to pay for this, and the lower levels are meant to miss things.
    fn look_for_wins(&mut self, root: &mut RootMoves, choice: &mut Choice) {
        let at_full_strength = self.handicap == Handicap::None || self.options.announced.is_some();
        if self.thread_id == 0 && !matches!(self.options.job, Job::Datagen(_)) && at_full_strength {
            self.look_for_fours();
            self.rebuild_proof(0);
            self.apply_proofs(root, choice);
            if choice.score.is_win() {
                root.promote_cell(choice.cell());
            }
        }
    }

    fn deepen(
        &mut self,
        root: &mut RootMoves,
        mut choice: Choice,
        report: &mut dyn FnMut(&Choice, u64),
    ) -> Choice {
        let playing = self.options.job.is_playing();
        let budget = self.stop_check.control.budget;
        let mut time_manager = TimeManager::new(&choice, self.evaluation());
        let done = self.options.head_start.as_ref().map_or(0, |earlier| earlier.depth);
        // Every other helper starts a ply ahead, so that the threads do not all search alike.
        let mut depth = (done + 1 + self.thread_id as u32 % 2).min(budget.depth);
        let mut last_complete = None;
        while depth <= budget.depth {
            depth = self.race(Stage::BestLine, root, &mut choice, depth);
            self.data.exchange_histories();
            if self.thread_id == 0
                && !self.meets_distance(choice.score)
                && !self.stop_check.stopped()
            {
                self.rebuild_proof(self.board.nodes());
            }
            if !choice.score.is_win() && !self.stop_check.stopped() {
                self.attack(choice.score);
                self.veto_best(root);
            }
            let overruled = self.apply_proofs(root, &mut choice);
            if self.stop_check.check(self.board.nodes()) || self.delivers(&choice) {
                break;
            }
            if overruled {
                continue;
            }
            choice.depth = depth;
            if self.options.job.multi_pv() > 1 {
                depth = self.race(Stage::OtherLines, root, &mut choice, depth);
                if self.stop_check.stopped() {
                    break;
                }
            }
            choice.lost = self.lost(root).iter().collect();
            last_complete = (!choice.others.is_empty()).then(|| choice.clone());
            report(&choice, self.stop_check.report(self.board.nodes()));
            time_manager.update(&self.tuning, &choice, root.effort_beside(choice.cell()));
            let forced = playing && root.standing().count() == 1 && !choice.score.is_decided();
            if let Job::Datagen(datagen) = self.options.job
                && (forced || choice.score.is_decided() || self.board.nodes() >= datagen.soft_nodes)
            {
                choice.labels = self.labels(root);
                break;
            }
            let may_rest = self.thread_id == 0 && (!playing || self.meets_distance(choice.score));
            let is_answered = self.options.is_answered(&choice, &budget);
            if may_rest
                && (forced || is_answered || time_manager.is_enough(&budget, self.board.nodes()))
            {
                break;
            }
            // In step with the search, so that a large table does not hold up the first plies.
            let mut steps = 1 << depth.min(16);
            while steps > 0
                && self.tables.prefault_step()
                && !self.stop_check.look(self.board.nodes())
            {
                steps -= 1;
            }
            depth += 1;
        }
        // Several lines compare only if they are of one iteration. A newer proof counts for more.
        let stands = |last: &Choice| !choice.score.is_win() && root.loss_of(last.cell()).is_none();
        last_complete.filter(stands).unwrap_or(choice)
    }

    /// Corrects the choice by what is proved. Returns whether that left it an unsearched move.
    fn apply_proofs(&mut self, root: &RootMoves, choice: &mut Choice) -> bool {
        if let Some((score, line)) = &self.shared_prover.root_proofs().win
            && *score > choice.score
        {
            (choice.score, choice.line) = (*score, line.clone());
        }
        let (Some(loss), Some(safest)) = (root.loss_of(choice.cell()), root.safest()) else {
            return false;
        };
        if safest.loss == Some(loss) {
            choice.score = loss;
        } else {
            choice.score = safest.loss.unwrap_or(self.raw_eval());
            choice.line = vec![safest.pick.cell];
        }
        safest.loss.is_none()
    }

    /// One iteration: a narrow window around the last score, widened until the score falls inside.
    pub(super) fn iterate(&mut self, root: &mut RootMoves, choice: &mut Choice, depth: u32) {
        let mut node = Node {
            alpha: -Score::INFINITE,
            beta: Score::INFINITE,
            depth: Depth::plies(depth as i32),
            kind: NodeType::Pv,
        };
        let mut margin = self.tuning.aspiration.max(1);
        if node.depth >= Depth(self.tuning.aspiration_depth) && !choice.score.is_decided() {
            let expected = choice.score + self.options.noise(choice.cell());
            (node.alpha, node.beta) = (expected - margin, expected + margin);
        }
        loop {
            let score = self.search_root(root, choice, node);
            margin *= 2;
            let widened =
                |bound: Score, open| if score.is_decided() || margin > 1000 { open } else { bound };
            match score {
                _ if self.stop_check.stopped() => return,
                _ if score <= node.alpha => node.alpha = widened(score - margin, -Score::INFINITE),
                _ if score >= node.beta => node.beta = widened(score + margin, Score::INFINITE),
                _ => return,
            }
        }
    }

    /// Tries the root moves, and updates the choice whenever one beats alpha.
    fn search_root(&mut self, root: &mut RootMoves, choice: &mut Choice, mut node: Node) -> Score {
        let all_lost = root.standing().next().is_none();
        let mut best = -Score::INFINITE;
        let (mut tried, eval) = (0, self.static_eval());
        let widest_gap = self.tuning.root_gap_base + node.depth.times(self.tuning.root_gap_per_ply);
        let margin = if let Job::Datagen(datagen) = self.options.job { datagen.margin } else { 0 };
        root.moves.iter_mut().for_each(|candidate| candidate.result = None);
        for index in 0..root.moves.len() {
            let candidate = root.moves[index];
            let cell = candidate.pick.cell;
            if let Some(loss) = candidate.loss
                && (!all_lost || loss <= node.alpha)
            {
                best = best.max(loss);
                continue;
            }
            if tried > 0 && !best.is_loss() && candidate.pick.gap > widest_gap {
                continue;
            }
            let floor = if node.alpha.is_decided() { node.alpha } else { node.alpha - margin };
            let (noise, start) = (self.options.noise(cell), self.board.nodes());
            let mut score = if self.board.cells(self.board.to_move(), Threat::Five).contains(cell) {
                self.pv[1].clear();
                Score::win_in(1)
            } else {
                let node =
                    Node { alpha: floor.nudged(-noise), beta: node.beta.nudged(-noise), ..node };
                self.try_pick(&node, eval, candidate.pick, tried, root.defending, Depth::ZERO)
                    .nudged(noise)
            };
            if self.stop_check.stopped() {
                break;
            }
            tried += 1;
            root.moves[index].nodes += self.board.nodes() - start;
            score = self.options.known.cap(cell, score, node.depth);

            if score.is_loss() && score < node.beta {
                self.found_loss(root, cell, score);
            } else if score > node.alpha
                && !score.is_decided()
                && !all_lost
                && cell != choice.cell()
            {
                self.veto(root, cell);
            }
            score = score.min(root.moves[index].loss.unwrap_or(Score::INFINITE));
            best = best.max(score);
            root.moves[index].result = Some((score, score > floor));
            if score > node.alpha {
                node.alpha = score;
                root.promote(index);
                // A win stays chosen until a quicker one is found.
                if !choice.score.is_win() || score >= choice.score {
                    self.extend_pv(cell);
                    choice.line = self.pv[0].iter().rev().copied().collect();
                    choice.line_depth = node.depth;
                    (choice.score, choice.deepest_ply) = (score.nudged(-noise), self.deepest_ply);
                }
            }
            if score >= node.beta {
                break;
            }
        }
        best
    }
}
