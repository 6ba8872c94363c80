//! A position as the GNN sees it, with its targets.

use anyhow::Result;
use shisan::internals::{
    Board, Cell, Cpu, Evaluator, Network,
    features::{POLICY_PER_LOGIT, SCORE_PER_LOGIT},
    gnn::Inputs,
};

use crate::{
    fit::{
        samples::Roles,
        targets::{self, Origin, Targets},
    },
    games::record::Record,
};

/// The logit of what is no move.
const NEVER: f32 = -1e4;

#[derive(Clone, Copy)]
pub struct Choice {
    /// The NNUE's.
    pub logit: f32,
    /// Its share of the policy's target.
    pub target: f32,
}

pub struct Sample<'a> {
    pub inputs: &'a Inputs,
    pub targets: &'a Targets,
    /// The NNUE's value, fall and rise, as logits.
    pub forecast: [f32; 3],
    /// The vertices, and then all other moves as one. Empty if no move is worth imitating.
    pub moves: Vec<Choice>,
    /// The policy's loss among those other moves, which the GNN cannot change.
    pub fixed_loss: f32,
}

/// Passes the samples of a game that `wanted` accepts to `visit`.
pub fn for_each(
    record: &Record,
    nnue: &Network,
    wanted: impl FnMut(Origin) -> bool,
    mut visit: impl FnMut(&Sample),
) -> Result<()> {
    let (mut evaluator, mut inputs) = (None, Inputs::new());
    targets::for_each(record, wanted, |board, targets| {
        let evaluator = evaluator.get_or_insert_with(|| Evaluator::new(nnue, board));
        evaluator.jump(board);
        inputs.gather(Cpu::chosen(), board, evaluator);
        visit(&Sample::new(board, evaluator, &inputs, targets));
    })
}

impl<'a> Sample<'a> {
    pub fn new(
        board: &Board,
        evaluator: &mut Evaluator,
        inputs: &'a Inputs,
        targets: &'a Targets,
    ) -> Self {
        let forecast = [inputs.forecast.value(), inputs.forecast.fall(), inputs.forecast.rise()];
        let forecast = forecast.map(|points| points as f32 / SCORE_PER_LOGIT as f32);
        let mut sample = Self { inputs, targets, forecast, moves: Vec::new(), fixed_loss: 0.0 };
        let Roles { mut choices, defending, .. } = Roles::of(board);
        if targets.moves.first().is_none_or(|best| !choices.contains(best.0.into())) {
            return sample;
        }
        let good = Vec::from_iter(targets.moves.iter().filter(|it| choices.contains(it.0.into())));
        let total: f32 = good.iter().map(|good| good.1).sum();
        let choice = |cell: Cell, score: i32| Choice {
            logit: score as f32 / POLICY_PER_LOGIT as f32,
            target: good.iter().find(|it| it.0 == cell.point()).map_or(0.0, |it| it.1 / total),
        };
        for cell in inputs.graph.vertices.iter().map(|vertex| vertex.cell) {
            sample.moves.push(Choice { logit: NEVER, target: 0.0 });
            if choices.contains(cell) {
                choices.toggle(cell);
                *sample.moves.last_mut().expect("just pushed") = choice(cell, inputs.scores[cell]);
            }
        }
        let (mut odds, mut target, mut expected) = (0.0, 0.0, 0.0);
        evaluator.rate_moves(board, &choices, defending, |cell, score| {
            let other = choice(cell, score);
            odds += other.logit.exp();
            (target, expected) = (target + other.target, expected + other.target * other.logit);
        });
        let logit = f32::ln(odds).max(NEVER);
        sample.moves.push(Choice { logit, target });
        Self { fixed_loss: target * logit - expected, ..sample }
    }
}
