//! The engine's network in real numbers: its losses on a sample, and their gradient.

use std::ops::AddAssign;

use shisan::{
    Colour, Rule,
    internals::{
        Cpu,
        features::{
            self, ACCUMULATOR_DIVISOR, CEILING, CONTEXT, FIRST, ONE, OUTPUT, POLICY, PROXIMITY,
            SECOND, SECOND_BIAS, THREATS, WIDTH,
        },
    },
};

use crate::{
    codebook::Codebook,
    rows::{Row, ZERO, add_scaled, dot},
    samples::{Sample, sigmoid},
};

/// The value's loss counts this many times: its gradient is far smaller than that of the moves.
pub const VALUE_WEIGHT: f32 = 4.0;
const TOP: f32 = CEILING as f32 / ONE as f32;
const POOL_SCALE: f32 = 1.0 / ACCUMULATOR_DIVISOR as f32;

/// Cross-entropies of the value and of the best move: their sums, and how many each has.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub sums: [f64; 2],
    counts: [u32; 2],
}

impl Losses {
    pub fn means(self) -> [f32; 2] {
        [0, 1].map(|at| (self.sums[at] / f64::from(self.counts[at].max(1))) as f32)
    }

    fn add(&mut self, kind: usize, loss: f32) {
        self.sums[kind] += f64::from(loss);
        self.counts[kind] += 1;
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        for kind in 0..2 {
            self.sums[kind] += other.sums[kind];
            self.counts[kind] += other.counts[kind];
        }
    }
}

/// Works through samples of one rule.
pub struct Model<'a> {
    rule: Rule,
    weights: &'a [Row],
    codebook: Codebook,
    /// For each cell of the present sample: its patterns' places, and each colour's channels.
    cells: Vec<([usize; 4], [Row; 2])>,
    /// Each move's logit, and then the loss's slope along it.
    moves: Vec<f32>,
    pub losses: Losses,
}

/// What the way back needs of the way forward.
struct Trace {
    /// These two are by colour.
    pool: [Row; 2],
    move_weights: [Row; 2],
    first: Row,
    second: Row,
    logit: f32,
}

impl<'a> Model<'a> {
    pub fn new(rule: Rule, weights: &'a [Row]) -> Self {
        let (codebook, losses) = (Codebook::new(rule), Losses::default());
        Self { rule, weights, codebook, cells: Vec::new(), moves: Vec::new(), losses }
    }

    /// Adds the sample's losses, and their gradient if there is a place for it.
    pub fn learn(&mut self, sample: &Sample, gradient: Option<&mut [Row]>) {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                let trace = self.forward(sample);
                let value_slope = self.judge(sample, trace.logit);
                if let Some(gradient) = gradient {
                    self.backward(sample, &trace, value_slope, gradient);
                }
            },
        );
    }

    /// Completes the gradient.
    pub fn finish(self, gradient: &mut [Row]) {
        self.codebook.pull_back(self.weights, gradient);
    }

    #[inline(always)]
    fn forward(&mut self, sample: &Sample) -> Trace {
        let mut pool = [ZERO; 2];
        self.cells.resize(sample.cells.len(), ([0; 4], [ZERO; 2]));
        for (patterns, (places, channels)) in sample.cells.iter().zip(&mut self.cells) {
            for (place, &pattern) in places.iter_mut().zip(patterns) {
                *place = self.codebook.place(pattern, self.weights);
            }
            let vector = |line: usize| self.codebook.vectors[places[line]].as_flattened();
            let (a, b, c, d) = (vector(0), vector(1), vector(2), vector(3));
            let (channels, pool) = (channels.as_flattened_mut(), pool.as_flattened_mut());
            for at in 0..2 * WIDTH {
                channels[at] = ((a[at] + b[at]) + (c[at] + d[at])).clamp(0.0, TOP);
                pool[at] += channels[at];
            }
        }

        let head = &self.weights[features::model(self.rule, sample.mover)..];
        let mut first = head[THREATS + sample.threats];
        for (colour, side) in sides(sample) {
            apply(&head[FIRST + side * WIDTH..], POOL_SCALE, &pool[colour], &mut first);
        }
        let first = first.map(|unit| unit.max(0.0));
        let mut second = head[SECOND_BIAS];
        apply(&head[SECOND..], 1.0, &first, &mut second);
        let second = second.map(|unit| unit.max(0.0));

        let block = 2 * usize::from(sample.defending);
        let mut move_weights = [ZERO; 2];
        for (colour, side) in sides(sample) {
            move_weights[colour] = head[POLICY + block + side];
            apply(&head[CONTEXT + side * WIDTH..], 1.0, &first, &mut move_weights[colour]);
        }
        self.moves.clear();
        for ((_, [black, white]), &[last, before]) in self.cells.iter().zip(&sample.moves) {
            let bonus = head[PROXIMITY + block][last] + head[PROXIMITY + block + 1][before];
            self.moves.push(dot(black, &move_weights[0]) + dot(white, &move_weights[1]) + bonus);
        }
        Trace { pool, move_weights, first, second, logit: dot(&second, &head[OUTPUT]) }
    }

    /// Counts the losses, turns the moves' logits into slopes, and gives the value's slope.
    #[inline(always)]
    fn judge(&mut self, sample: &Sample, logit: f32) -> f32 {
        if let Some(best) = sample.best {
            let most = self.moves.iter().copied().fold(f32::MIN, f32::max);
            let best_logit = self.moves[best] - most;
            self.moves.iter_mut().for_each(|logit| *logit = (*logit - most).max(-30.0).exp());
            let total: f32 = self.moves.iter().sum();
            self.moves.iter_mut().for_each(|odds| *odds /= total);
            self.moves[best] -= 1.0;
            self.losses.add(1, total.ln() - best_logit);
        } else {
            self.moves.clear();
        }
        sample.value.map_or(0.0, |target| {
            self.losses.add(0, logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p());
            VALUE_WEIGHT * (sigmoid(logit) - target)
        })
    }

    #[inline(always)]
    fn backward(&mut self, sample: &Sample, trace: &Trace, by_logit: f32, gradient: &mut [Row]) {
        let model = features::model(self.rule, sample.mover);
        let (head, slopes) = (&self.weights[model..], &mut gradient[model..]);
        let block = 2 * usize::from(sample.defending);

        let mut by_move_weight = [ZERO; 2];
        for (((_, channels), near), &slope) in self.cells.iter().zip(&sample.moves).zip(&self.moves)
        {
            for side in 0..2 {
                add_scaled(&mut by_move_weight[side], slope, &channels[side]);
                slopes[PROXIMITY + block + side][near[side]] += slope;
            }
        }

        add_scaled(&mut slopes[OUTPUT], by_logit, &trace.second);
        let by_second = where_on(&trace.second, head[OUTPUT].map(|weight| by_logit * weight));
        add_scaled(&mut slopes[SECOND_BIAS], 1.0, &by_second);
        let mut by_first = apply_back(SECOND, 1.0, &trace.first, &by_second, head, slopes);
        for (colour, side) in sides(sample) {
            let by_output = &by_move_weight[colour];
            add_scaled(&mut slopes[POLICY + block + side], 1.0, by_output);
            let more =
                apply_back(CONTEXT + side * WIDTH, 1.0, &trace.first, by_output, head, slopes);
            add_scaled(&mut by_first, 1.0, &more);
        }
        add_scaled(&mut slopes[THREATS + sample.threats], 1.0, &by_first);
        let mut by_pool = [ZERO; 2];
        for (colour, side) in sides(sample) {
            let (layer, pool) = (FIRST + side * WIDTH, &trace.pool[colour]);
            by_pool[colour] = apply_back(layer, POOL_SCALE, pool, &by_first, head, slopes);
        }

        let (by_pool, move_weights) = (by_pool.as_flattened(), trace.move_weights.as_flattened());
        for (index, (places, channels)) in self.cells.iter().enumerate() {
            let by_move = self.moves.get(index).copied().unwrap_or(0.0);
            let mut slope = [0.0; 2 * WIDTH];
            for (at, &channel) in channels.as_flattened().iter().enumerate() {
                let unclipped = (channel > 0.0) & (channel < TOP);
                slope[at] = if unclipped { by_pool[at] + by_move * move_weights[at] } else { 0.0 };
            }
            for &place in places {
                let sums = self.codebook.slopes[place].as_flattened_mut();
                sums.iter_mut().zip(&slope).for_each(|(sum, slope)| *sum += slope);
            }
        }
    }
}

/// The mover with 0, and the other colour with 1.
#[inline(always)]
fn sides(sample: &Sample) -> [(Colour, usize); 2] {
    [(sample.mover, 0), (!sample.mover, 1)]
}

/// Adds a layer's output to `sums`.
#[inline(always)]
fn apply(layer: &[Row], scale: f32, input: &Row, sums: &mut Row) {
    for (row, unit) in layer.iter().zip(input) {
        // Half of the units are off. The branch also keeps the compiler's vectors along the rows.
        if *unit != 0.0 {
            add_scaled(sums, scale * unit, row);
        }
    }
}

/// Adds the gradient of the layer that starts at row `layer`, and gives that of the input units
/// that are on.
#[inline(always)]
fn apply_back(
    layer: usize,
    scale: f32,
    input: &Row,
    by_output: &Row,
    weights: &[Row],
    slopes: &mut [Row],
) -> Row {
    let mut by_input = ZERO;
    for unit in 0..WIDTH {
        if input[unit] != 0.0 {
            add_scaled(&mut slopes[layer + unit], scale * input[unit], by_output);
            by_input[unit] = scale * dot(by_output, &weights[layer + unit]);
        }
    }
    by_input
}

#[inline(always)]
fn where_on(units: &Row, mut slopes: Row) -> Row {
    for (slope, &unit) in slopes.iter_mut().zip(units) {
        *slope = if unit > 0.0 { *slope } else { 0.0 };
    }
    slopes
}

#[cfg(test)]
mod tests {
    use shisan::internals::{Board, CellSet, Evaluator, Weights, defences};

    use super::*;
    use crate::{
        game::{League, Player},
        record::Game,
        rows, samples, selfplay,
    };

    fn game(league: League, seed: u64) -> Game {
        let player = Player::new(None, 500).unwrap();
        selfplay::play(&player, league, &mut fastrand::Rng::with_seed(seed)).unwrap()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let game = game(League::Renju15, 3);
        let samples = samples::of_game(&game, |&turn| turn < 12).unwrap();
        // Off the engine's grid, so that no channel sits exactly on a corner of its clipping.
        let (mut weights, mut rng) =
            (rows::from_weights(&Weights::built_in()), fastrand::Rng::with_seed(1));
        weights
            .as_flattened_mut()
            .iter_mut()
            .for_each(|weight| *weight += 0.05 * (rng.f32() - 0.5));
        let measure = |weights: &[Row]| {
            let (mut model, mut gradient) =
                (Model::new(game.rule, weights), vec![ZERO; weights.len()]);
            samples.iter().for_each(|sample| model.learn(sample, Some(&mut gradient)));
            let [value, policy] = model.losses.sums;
            model.finish(&mut gradient);
            (f64::from(VALUE_WEIGHT) * value + policy, gradient)
        };
        let gradient = measure(&weights).1;
        let model = features::model(game.rule, Colour::White);
        let parts = [THREATS, FIRST, SECOND, SECOND_BIAS, OUTPUT, CONTEXT, POLICY, PROXIMITY];
        let ends = [0].into_iter().chain(parts).chain([features::WINDOWS, features::MODEL_ROWS]);
        for part in Vec::from_iter(ends.map(|end| model + end)).windows(2) {
            let mut steepest = Vec::from_iter(part[0] * WIDTH..part[1] * WIDTH);
            let slope = |at: usize| gradient.as_flattened()[at];
            steepest.sort_by(|&a, &b| slope(b).abs().total_cmp(&slope(a).abs()));
            let mut agree = 0;
            for &at in &steepest[..5] {
                let mut nudged = |by: f32| {
                    weights.as_flattened_mut()[at] += by;
                    measure(&weights).0
                };
                let measured = ((nudged(2e-4) - nudged(-4e-4)) / 4e-4) as f32;
                nudged(2e-4);
                agree += usize::from((measured - slope(at)).abs() < 0.05 * slope(at).abs());
            }
            // A nudge may carry a unit over a corner, where the two cannot agree.
            assert!(agree >= 4, "{agree} of 5 in rows {part:?}");
        }
    }

    #[test]
    fn the_engine_agrees_with_the_model() {
        let weights = Weights::built_in();
        let real = rows::from_weights(&weights);
        let (mut worst, mut positions) = ([0.0_f32; 2], 0);
        for (seed, &league) in (0..).zip(<League as clap::ValueEnum>::value_variants()) {
            let game = game(league, seed);
            let (mut board, mut model) =
                (Board::new(&game.start().unwrap()), Model::new(game.rule, &real));
            let mut evaluator = Evaluator::new(weights.network(game.rule), &board);
            for &turn in &game.turns {
                if shisan::internals::outlook(&board) == shisan::internals::Outlook::Open {
                    let sample = Sample::new(&mut board, turn, 0.5);
                    let logit = model.forward(&sample).logit;
                    let value = evaluator.value(&board) as f32 / features::SCORE_PER_LOGIT as f32;
                    worst[0] = worst[0].max((value - logit).abs());

                    let cells = defences(&board).map_or_else(|| board.near_cells(), |d| d.cells);
                    let legal =
                        CellSet::from_iter(cells.iter().filter(|&c| !board.is_forbidden(c)));
                    let mut logits = model.moves.iter();
                    evaluator.rate_moves(&board, &legal, sample.defending, |_, score| {
                        let score = score as f32 / features::POLICY_PER_LOGIT as f32;
                        worst[1] = worst[1].max((score - logits.next().unwrap()).abs());
                    });
                    positions += 1;
                }
                evaluator.update(&board);
                board.play(turn.played.into());
            }
        }
        assert!(positions > 50 && worst[0] < 0.06 && worst[1] < 0.12, "{worst:?} in {positions}");
    }
}
