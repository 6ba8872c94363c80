//! The engine's GNN in real numbers: its losses on a sample, and their gradient.

use std::{
    hint::black_box,
    slice::{from_mut, from_ref},
};

use shisan::internals::{
    features::{ONE, WIDTH},
    gnn::{Inputs, features::*},
    with_widest_vectors,
};

use super::{
    matrix::{self, BLOCK, Matrix, multiply, transposed},
    sample::Sample,
};
use crate::fit::{
    losses::Losses,
    rows::{Row, ZERO, add_scaled, clip, dot, where_unclipped},
};

const TOP: f32 = INPUT_CEILING as f32 / ONE as f32;
const MESSAGE_TOP: f32 = MESSAGE_CEILING as f32 / ONE as f32;
const MESSAGE_SCALE: f32 = 1.0 / MESSAGE_DIVISOR as f32;
const POOL_SCALE: f32 = 1.0 / POOL_DIVISOR as f32;

pub struct Weights {
    pub rows: Vec<Row>,
    /// The same with each layer transposed, for the way back.
    backwards: Vec<Row>,
}

impl Weights {
    pub fn new(rows: Vec<Row>) -> Self {
        let mut backwards = rows.clone();
        for layer in layers(rows.len()) {
            *layer_mut(&mut backwards, layer) = transposed(layer_at(&rows, layer));
        }
        Self { rows, backwards }
    }

    /// Makes `outputs` a layer's, each with `bias`.
    #[inline(always)]
    fn apply(&self, layer: usize, inputs: &[Row], bias: Row, outputs: &mut Vec<Row>) {
        outputs.clear();
        outputs.resize(inputs.len(), bias);
        multiply(inputs, layer_at(&self.rows, layer), outputs);
    }

    #[inline(always)]
    fn apply_once(&self, layer: usize, input: &Row, mut sum: Row) -> Row {
        multiply(from_ref(input), layer_at(&self.rows, layer), from_mut(&mut sum));
        sum
    }

    /// Learns a layer, and adds the gradient of its `inputs` before their clip.
    #[inline(always)]
    fn back(
        &self,
        layer: usize,
        inputs: &[Row],
        by_outputs: &[Row],
        gradient: &mut [Row],
        by_inputs: &mut [Row],
    ) {
        matrix::learn(inputs, by_outputs, layer_mut(gradient, layer));
        let mut unclipped = [ZERO; BLOCK];
        for ((inputs, by_outputs), by_inputs) in
            inputs.chunks(BLOCK).zip(by_outputs.chunks(BLOCK)).zip(by_inputs.chunks_mut(BLOCK))
        {
            unclipped.fill(ZERO);
            multiply(by_outputs, layer_at(&self.backwards, layer), &mut unclipped);
            for ((input, by_input), by) in inputs.iter().zip(by_inputs).zip(&unclipped) {
                add_scaled(by_input, 1.0, &where_unclipped(black_box(input), TOP, *by));
            }
        }
    }

    #[inline(always)]
    fn back_once(&self, layer: usize, input: &Row, by_output: &Row, gradient: &mut [Row]) -> Row {
        let mut by_input = ZERO;
        self.back(layer, from_ref(input), from_ref(by_output), gradient, from_mut(&mut by_input));
        by_input
    }
}

/// The first row of each layer.
pub fn layers(rows: usize) -> impl Iterator<Item = usize> {
    let rounds = (ROUNDS..rows).step_by(ROUND_ROWS);
    let of_round = |round| [OFFER, KEEP, HEAR, OUT, POOL].map(|layer| round + layer);
    [LAST, OF_MEAN, OF_STRONGEST, SECOND].into_iter().chain(rounds.flat_map(of_round))
}

pub fn layer_at(rows: &[Row], first: usize) -> &Matrix {
    rows[first..].first_chunk().expect("a layer starts there")
}

pub fn layer_mut(rows: &mut [Row], first: usize) -> &mut Matrix {
    rows[first..].first_chunk_mut().expect("a layer starts there")
}

/// What the backward pass needs of one round. All is by vertex, and after any clip.
#[derive(Clone, Default)]
struct Round {
    inputs: Vec<Row>,
    offers: Vec<Row>,
    heard: Vec<Row>,
    hidden: Vec<Row>,
    strongest: Row,
}

pub struct Model<'a> {
    weights: &'a Weights,
    edge_biases: Vec<Row>,
    rounds: Vec<Round>,
    /// It has only inputs, hidden units and the strongest of those.
    last: Round,
    /// The mean of those, and the two layers after the pool.
    pooled: [Row; 3],
    pub losses: Losses,
}

impl<'a> Model<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        let rounds = vec![Round::default(); (weights.rows.len() - ROUNDS) / ROUND_ROWS];
        let (last, losses) = Default::default();
        Self { weights, edge_biases: Vec::new(), rounds, last, pooled: [ZERO; 3], losses }
    }

    /// Adds the sample's losses, and their gradient if there is a place for it.
    pub fn learn(&mut self, sample: &Sample, gradient: Option<&mut [Row]>) {
        with_widest_vectors(
            #[inline(always)]
            || {
                let (mut forecast, mut moves) = self.forward(sample.inputs);
                add_scaled(&mut forecast, 1.0, &sample.forecast);
                let by_forecast = self.losses.judge_forecast(&sample.targets.aim, forecast);
                moves.resize(sample.moves.len(), 0.0);
                moves
                    .iter_mut()
                    .zip(&sample.moves)
                    .for_each(|(logit, choice)| *logit += choice.logit);
                let (choices, weight) =
                    (sample.moves.iter().map(|it| (it.target, 0.0)), sample.targets.policy_weight);
                self.losses.judge_moves(&mut moves, choices, weight);
                self.losses.sums[1] += f64::from(weight * sample.fixed_loss);
                if let Some(gradient) = gradient.filter(|_| !self.last.hidden.is_empty()) {
                    self.backward(sample.inputs, by_forecast, &moves, gradient);
                }
            },
        );
    }

    /// The corrections to the forecast and to each vertex's logit.
    #[inline(always)]
    pub fn forward(&mut self, inputs: &Inputs) -> ([f32; 3], Vec<f32>) {
        let (weights, graph) = (self.weights, &inputs.graph);
        let (rows, mut states) = (&weights.rows, Vec::with_capacity(graph.vertices.len()));
        let common = sum(rows, fact_rows(FACT_ROWS, inputs.facts), ZERO);
        for (vertex, &gap) in graph.vertices.iter().zip(&inputs.gaps) {
            states.push(sum(rows, vertex_rows(vertex, gap), common));
        }
        self.edge_biases.clear();
        for edge in graph.edges() {
            self.edge_biases.push(sum(rows, edge_rows(edge), ZERO));
        }

        let mut strongest = ZERO;
        for (round, first) in self.rounds.iter_mut().zip((ROUNDS..).step_by(ROUND_ROWS)) {
            round.inputs.clone_from(&states);
            activate(&mut round.inputs);
            weights.apply(first + OFFER, &round.inputs, ZERO, &mut round.offers);
            round.heard.clear();
            round.heard.resize(states.len(), ZERO);
            for (edge, &(mut message)) in graph.edges().iter().zip(&self.edge_biases) {
                add_scaled(&mut message, 1.0, &round.offers[usize::from(edge.from)]);
                add_scaled(
                    &mut round.heard[usize::from(edge.to)],
                    MESSAGE_SCALE,
                    &clip(message, MESSAGE_TOP),
                );
            }
            activate(&mut round.heard);
            let bias = weights.apply_once(first + POOL, &strongest, rows[first + ROUND_BIAS]);
            weights.apply(first + KEEP, &round.inputs, bias, &mut round.hidden);
            multiply(&round.heard, layer_at(rows, first + HEAR), &mut round.hidden);
            strongest = activate(&mut round.hidden);
            round.strongest = strongest;
            multiply(&round.hidden, layer_at(rows, first + OUT), &mut states);
        }

        let last = &mut self.last;
        last.inputs = states;
        activate(&mut last.inputs);
        weights.apply(LAST, &last.inputs, rows[LAST_BIAS], &mut last.hidden);
        last.strongest = activate(&mut last.hidden);
        let (mut mean, mut moves) = (ZERO, Vec::with_capacity(last.hidden.len() + 1));
        for units in &last.hidden {
            add_scaled(&mut mean, POOL_SCALE, units);
            moves.push(dot(units, &rows[OUTPUTS + 3]));
        }
        let (mean, facts) = (clip(mean, TOP), fact_rows(FACT_ROWS + FACTS, inputs.facts));
        let first = weights.apply_once(OF_MEAN, &mean, sum(rows, facts, ZERO));
        let first = clip(weights.apply_once(OF_STRONGEST, &last.strongest, first), TOP);
        let second = clip(weights.apply_once(SECOND, &first, rows[SECOND_BIAS]), TOP);
        self.pooled = [mean, first, second];
        let output =
            |at: usize| if moves.is_empty() { 0.0 } else { dot(&second, &rows[OUTPUTS + at]) };
        ([0, 1, 2].map(output), moves)
    }

    #[inline(always)]
    fn backward(
        &self,
        inputs: &Inputs,
        by_forecast: [f32; 3],
        by_moves: &[f32],
        gradient: &mut [Row],
    ) {
        let graph = &inputs.graph;
        let mut by_states = self.conclusion_backward(inputs, by_forecast, by_moves, gradient);
        let [mut by_hidden, mut by_heard, mut by_offers] =
            [(); 3].map(|()| vec![ZERO; by_states.len()]);
        let (mut by_edges, mut by_strongest) = (vec![ZERO; self.edge_biases.len()], ZERO);
        for (number, round) in self.rounds.iter().enumerate().rev() {
            let (weights, first) = (self.weights, ROUNDS + number * ROUND_ROWS);
            for (by_units, units) in by_hidden.iter_mut().zip(&round.hidden) {
                *by_units = where_strongest(black_box(units), &round.strongest, &mut by_strongest);
            }
            weights.back(first + OUT, &round.hidden, &by_states, gradient, &mut by_hidden);
            let by_bias = sum(&by_hidden, 0..by_hidden.len(), ZERO);
            add_scaled(&mut gradient[first + ROUND_BIAS], 1.0, &by_bias);
            let before = number.checked_sub(1).map_or(ZERO, |before| self.rounds[before].strongest);
            by_strongest = weights.back_once(first + POOL, &before, &by_bias, gradient);
            by_heard.fill(ZERO);
            weights.back(first + HEAR, &round.heard, &by_hidden, gradient, &mut by_heard);
            weights.back(first + KEEP, &round.inputs, &by_hidden, gradient, &mut by_states);
            by_offers.fill(ZERO);
            for ((edge, &(mut message)), by_edge) in
                graph.edges().iter().zip(&self.edge_biases).zip(&mut by_edges)
            {
                add_scaled(&mut message, 1.0, &round.offers[usize::from(edge.from)]);
                let by_message =
                    where_unclipped(&message, MESSAGE_TOP, by_heard[usize::from(edge.to)]);
                add_scaled(by_edge, MESSAGE_SCALE, &by_message);
                add_scaled(&mut by_offers[usize::from(edge.from)], MESSAGE_SCALE, &by_message);
            }
            weights.back(first + OFFER, &round.inputs, &by_offers, gradient, &mut by_states);
        }

        for (edge, by_edge) in graph.edges().iter().zip(&by_edges) {
            spread(gradient, edge_rows(edge), by_edge);
        }
        for ((vertex, &gap), by_state) in graph.vertices.iter().zip(&inputs.gaps).zip(&by_states) {
            spread(gradient, vertex_rows(vertex, gap), by_state);
        }
        let by_common = sum(&by_states, 0..by_states.len(), ZERO);
        spread(gradient, fact_rows(FACT_ROWS, inputs.facts), &by_common);
    }

    /// Gives the gradient of each vertex's last state.
    #[inline(always)]
    fn conclusion_backward(
        &self,
        inputs: &Inputs,
        by_forecast: [f32; 3],
        by_moves: &[f32],
        gradient: &mut [Row],
    ) -> Vec<Row> {
        let Self { weights, last, pooled: [mean, first, second], .. } = self;
        let mut by_second = ZERO;
        for (row, by_output) in (OUTPUTS..).zip(by_forecast) {
            add_scaled(&mut gradient[row], by_output, second);
            add_scaled(&mut by_second, by_output, &weights.rows[row]);
        }
        let by_second = where_unclipped(second, TOP, by_second);
        add_scaled(&mut gradient[SECOND_BIAS], 1.0, &by_second);
        let by_first = weights.back_once(SECOND, first, &by_second, gradient);
        spread(gradient, fact_rows(FACT_ROWS + FACTS, inputs.facts), &by_first);
        let by_mean = weights.back_once(OF_MEAN, mean, &by_first, gradient);
        let mut by_strongest =
            weights.back_once(OF_STRONGEST, &last.strongest, &by_first, gradient);

        let mut by_hidden = Vec::with_capacity(last.hidden.len());
        for (vertex, units) in last.hidden.iter().enumerate() {
            let by_move = by_moves.get(vertex).copied().unwrap_or(0.0);
            add_scaled(&mut gradient[OUTPUTS + 3], by_move, units);
            let mut by_units = where_strongest(units, &last.strongest, &mut by_strongest);
            add_scaled(&mut by_units, POOL_SCALE, &by_mean);
            add_scaled(&mut by_units, by_move, &weights.rows[OUTPUTS + 3]);
            by_hidden.push(where_unclipped(units, TOP, by_units));
            add_scaled(&mut gradient[LAST_BIAS], 1.0, &by_hidden[vertex]);
        }
        let mut by_states = vec![ZERO; by_hidden.len()];
        weights.back(LAST, &last.inputs, &by_hidden, gradient, &mut by_states);
        by_states
    }
}

#[inline(always)]
fn sum(rows: &[Row], which: impl IntoIterator<Item = usize>, mut sum: Row) -> Row {
    for row in which {
        add_scaled(&mut sum, 1.0, &rows[row]);
    }
    sum
}

/// The way back through a [`sum`].
#[inline(always)]
fn spread(gradient: &mut [Row], which: impl IntoIterator<Item = usize>, by_sum: &Row) {
    for row in which {
        add_scaled(&mut gradient[row], 1.0, by_sum);
    }
}

/// Clips the rows, and gives each unit's largest.
#[inline(always)]
fn activate(rows: &mut [Row]) -> Row {
    let mut strongest = ZERO;
    // Without the barrier, the compiler makes its vectors across the rows instead of along them.
    for row in rows.iter_mut().map(black_box) {
        *row = clip(*row, TOP);
        for at in 0..WIDTH {
            strongest[at] = if row[at] > strongest[at] { row[at] } else { strongest[at] };
        }
    }
    strongest
}

/// Takes the gradient of the units in which a vertex is the strongest, so that no equal gets it too.
#[inline(always)]
fn where_strongest(units: &Row, strongest: &Row, by_strongest: &mut Row) -> Row {
    let mut taken = *by_strongest;
    for at in 0..WIDTH {
        taken[at] = if units[at] == strongest[at] { taken[at] } else { 0.0 };
    }
    add_scaled(by_strongest, -1.0, &taken);
    taken
}
