//! Corrects what the NNUE makes of a position.

use super::{
    Inputs, Network,
    network::{Corrections, Scratch},
};
use crate::{
    nnue::{
        Evaluator, Forecast,
        features::{ONE, POLICY_PER_LOGIT, SCORE_PER_LOGIT},
    },
    patterns::{Board, Cell},
    platform::{
        Cpu,
        simd::{Kernel, Simd, dispatch},
    },
};

pub struct Refiner {
    cpu: Cpu,
    inputs: Box<Inputs>,
    scratch: Box<Scratch>,
}

impl Refiner {
    pub fn on(cpu: Cpu) -> Self {
        Self { cpu, inputs: Inputs::new(), scratch: Box::new(Scratch::EMPTY) }
    }

    /// A better forecast. Passes the defences, or else the near cells and the vertices, to `rated` with
    /// their better scores.
    pub fn refine(
        &mut self,
        network: &Network,
        board: &Board,
        evaluator: &mut Evaluator,
        mut rated: impl FnMut(Cell, i32),
    ) -> Forecast {
        let Self { cpu, inputs, scratch } = self;
        inputs.gather(*cpu, board, evaluator);
        let mut forecast = inputs.forecast;
        if !inputs.graph.vertices.is_empty() {
            let corrections = dispatch(*cpu, Correct { network, scratch, inputs });
            for (vertex, correction) in inputs.graph.vertices.iter().zip(corrections.moves) {
                let score = &mut inputs.scores[vertex.cell];
                *score = score.wrapping_add(correction * POLICY_PER_LOGIT / ONE);
            }
            forecast = forecast.changed(corrections.forecast.map(|it| it * SCORE_PER_LOGIT / ONE));
        }
        inputs.rated.iter().for_each(|cell| rated(cell, inputs.scores[cell]));
        forecast
    }
}

struct Correct<'a> {
    network: &'a Network,
    scratch: &'a mut Scratch,
    inputs: &'a Inputs,
}

impl Kernel for Correct<'_> {
    type Output = Corrections;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Corrections {
        self.network.correct(simd, self.scratch, self.inputs)
    }
}
