//! Iterative deepening.

use super::{
    Label, Score,
    depth::Depth,
    node::{Node, NodeType},
    root_moves::RootMoves,
    searcher::Searcher,
    time_manager::TimeManager,
};
use crate::{
    patterns::{Cell, Threat},
    threats::{self, Outlook},
};

/// The move to play, and why.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Never empty.
    pub line: Vec<Cell>,
    pub score: Score,
    /// The last iteration that was completed.
    pub depth: u32,
    pub deepest_ply: usize,
    /// The next best lines, if they were asked for.
    pub others: Vec<Choice>,
    /// The moves that are proved to lose.
    pub lost: Vec<Cell>,
    /// For training, if they were asked for.
    pub labels: Vec<Label>,
}

impl Choice {
    pub fn cell(&self) -> Cell {
        self.line[0]
    }

    pub(super) fn unsearched(cell: Cell, score: Score) -> Self {
        Self {
            line: vec![cell],
            score,
            depth: 1,
            deepest_ply: 1,
            others: Vec::new(),
            lost: Vec::new(),
            labels: Vec::new(),
        }
    }
}

impl Searcher<'_> {
    /// Deepens until the budget is spent or the choice is clear, passing each iteration's result
    /// and the node count to `report`. `None` if there is no legal move.
    pub(super) fn choose(&mut self, report: &mut dyn FnMut(&Choice, u64)) -> Option<Choice> {
        let playing = self.focus.multi_pv == 0;
        if let Some(choice) =
            self.glance().filter(|glance| !self.focus.blocked.contains(glance.cell()))
        {
            return Some(choice);
        }
        if let Outlook::Win(win) = threats::outlook(&self.board)
            && playing
            && !self.focus.blocked.contains(win.first)
        {
            return Some(Choice::unsearched(win.first, Score::win_in(win.plies.into())));
        }
        let mut root = RootMoves::new(self);
        let safest = root.safest()?;
        let mut choice =
            Choice::unsearched(safest.pick.cell, safest.loss.unwrap_or(self.evaluate()));
        if safest.loss.is_some() {
            return Some(choice);
        }

        let budget = self.meter.control.budget;
        let mut time_manager = TimeManager::new(&choice);
        // Every other helper runs a ply ahead, so that the threads do not all search alike.
        let mut depth = (1 + self.seat as u32 % 2).min(budget.depth);
        let mut last_complete = None;
        while depth <= budget.depth {
            self.iterate(&mut root, &mut choice, depth);
            if !choice.score.is_win() && !self.meter.stopped() {
                self.attack();
                self.veto_best(&mut root);
            }
            let overruled = self.apply_proofs(&root, &mut choice);
            if self.meter.check(self.board.nodes()) {
                break;
            }
            if overruled {
                continue;
            }
            choice.depth = depth;
            if self.focus.multi_pv > 1 {
                self.search_multi_pv(&mut root, &mut choice, depth);
                if self.meter.stopped() {
                    break;
                }
            }
            choice.lost = root.lost().collect();
            last_complete = (!choice.others.is_empty()).then(|| choice.clone());
            report(&choice, self.meter.report(self.board.nodes()));
            time_manager.update(&choice);
            let forced = playing && root.standing().count() == 1 && !choice.score.is_decided();
            if let Some(harvest) = self.focus.harvest
                && (forced || choice.score.is_decided() || self.board.nodes() >= harvest.soft_nodes)
            {
                choice.labels = self.harvest(&root, harvest);
                break;
            }
            if self.seat == 0 && (forced || time_manager.is_enough(&budget)) {
                break;
            }
            // In step with the search, so that a large table does not hold up the first plies.
            let mut steps = 1 << depth.min(16);
            while steps > 0 && self.table.prefault_step() && !self.meter.look(self.board.nodes()) {
                steps -= 1;
            }
            depth += 1;
        }
        // Several lines compare only if they are of one iteration. A newer proof counts for more.
        let stands = |last: &Choice| !choice.score.is_win() && root.loss_of(last.cell()).is_none();
        last_complete.filter(stands).or(Some(choice))
    }

    /// Corrects the choice by what is proved. Returns whether that left it an unsearched move.
    fn apply_proofs(&mut self, root: &RootMoves, choice: &mut Choice) -> bool {
        if let Some((score, line)) = &self.proofs.findings().win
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
            choice.score = safest.loss.unwrap_or(self.evaluate());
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
        if depth >= 4 && !choice.score.is_decided() {
            (node.alpha, node.beta) = (choice.score - margin, choice.score + margin);
        }
        loop {
            let score = self.search_root(root, choice, node);
            margin *= 2;
            let widened =
                |bound: Score, open| if score.is_decided() || margin > 1000 { open } else { bound };
            match score {
                _ if self.meter.stopped() => return,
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
        let mut tried = 0;
        let widest_gap = self.tuning.root_gap_base + node.depth.times(self.tuning.root_gap_per_ply);
        let margin = self.focus.harvest.map_or(0, |harvest| harvest.margin);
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
            let mut score = if self.board.cells(self.board.to_move(), Threat::Five).contains(cell) {
                self.pv[1].clear();
                Score::win_in(1)
            } else {
                let node = Node { alpha: floor, ..node };
                self.try_pick(&node, candidate.pick, tried, root.defending, Depth::ZERO)
            };
            if self.meter.stopped() {
                break;
            }
            tried += 1;

            let mut loss = (score.is_loss() && score < node.beta).then_some(score);
            if score > node.alpha && !score.is_decided() && !all_lost && cell != choice.cell() {
                loss = self.veto(cell);
            }
            if let Some(loss) = loss {
                root.refute(cell, loss);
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
                    (choice.score, choice.deepest_ply) = (score, self.deepest_ply);
                }
            }
            if score >= node.beta {
                break;
            }
        }
        best
    }
}
