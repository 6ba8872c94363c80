//! The engine's network in real numbers: its losses on a sample, and their gradient.

use std::ops::AddAssign;

use shisan::{
    Rule,
    internals::{
        Cpu,
        features::{
            self, ACCUMULATOR_DIVISOR, CEILING, CHANNELS, CONTEXT, DEFENCE_FIRST, Embedding, FIRST,
            FORCING_DIVISOR, LINE_CONTEXT, LINE_POLICY, ONE, OUTPUT, PIVOT_FIRST, POLICY,
            PROXIMITY, REGION_FIRST, SECOND, SECOND_BIAS, THREATS, UNCERTAINTY, UNCERTAINTY_BIAS,
            UNITS,
        },
    },
};

use super::{
    codebook::{COLOURS, Codebook},
    layer::{apply, apply_back},
    line_sums::LineSums,
    pivots::PivotUnits,
    regions::Regions,
    rows::{
        Half, Row, ZERO, add_scaled, clip, dot, half, half_mut, product, sum_of_four, total,
        where_unclipped,
    },
    samples::{Sample, ValueTarget, sigmoid},
};

/// The value's loss counts this many times: its gradient is far smaller than that of the moves.
pub const VALUE_WEIGHT: f32 = 6.0;
/// The same for the uncertainties.
pub const SWING_WEIGHT: f32 = 0.7;
/// The share of the searches that should pass each uncertainty.
const SWING_TAIL: f32 = 0.1;
/// A proved result counts as this many logits.
const MAX_SEARCHED: f32 = 10.0;
const TOP: f32 = CEILING as f32 / ONE as f32;
const ACCUMULATOR_SCALE: f32 = 1.0 / ACCUMULATOR_DIVISOR as f32;
const FORCING_SCALE: f32 = 1.0 / FORCING_DIVISOR as f32;

/// The cross-entropies of the value and of the policy, and the quantile loss of the uncertainties: their
/// weighted sums, and the weights' sums.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub sums: [f64; 3],
    counts: [f64; 3],
}

impl Losses {
    pub fn means(self) -> [f32; 3] {
        [0, 1, 2].map(|at| (self.sums[at] / self.counts[at].max(1.0)) as f32)
    }

    fn add(&mut self, kind: usize, weight: f32, loss: f32) {
        self.sums[kind] += f64::from(weight * loss);
        self.counts[kind] += f64::from(weight);
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        for kind in 0..3 {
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
    /// For each spot of the present sample: its patterns' places, and each colour's channels.
    places: Vec<[usize; 4]>,
    channels: Vec<[Row; 2]>,
    regions: Regions,
    pivots: PivotUnits,
    line_sums: LineSums,
    /// Each move's logit, and then the loss's gradient along it.
    moves: Vec<f32>,
    pub losses: Losses,
}

/// What the backward pass needs of the forward one.
#[derive(Default)]
struct Trace {
    /// These three are by colour.
    accumulator: [Row; 2],
    defences: [Row; 2],
    move_weights: [Row; 2],
    line_weights: Half,
    regions: Row,
    pivots: Row,
    first: Row,
    second: Row,
    logit: f32,
    /// The downside and the upside.
    uncertainties: [f32; 2],
}

impl<'a> Model<'a> {
    pub fn new(rule: Rule, weights: &'a [Row]) -> Self {
        Self {
            rule,
            weights,
            codebook: Codebook::new(rule),
            places: Vec::new(),
            channels: Vec::new(),
            regions: Regions::new(),
            pivots: PivotUnits::default(),
            line_sums: LineSums::new(),
            moves: Vec::new(),
            losses: Losses::default(),
        }
    }

    /// Adds the sample's losses, and their gradient if there is a place for it.
    pub fn learn(&mut self, sample: &Sample, gradient: Option<&mut [Row]>) {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                let trace = self.forward(sample);
                self.judge_moves(sample);
                let by_swings = self.judge_swings(sample, &trace);
                let by_logit = self.judge_value(sample, trace.logit) - by_swings[0] + by_swings[1];
                if let Some(gradient) =
                    gradient.filter(|_| by_logit != 0.0 || !self.moves.is_empty())
                {
                    self.backward(sample, &trace, by_logit, by_swings, gradient);
                }
            },
        );
    }

    /// Completes the gradient.
    pub fn finish(self, gradient: &mut [Row]) {
        self.codebook.backward(self.weights, gradient);
    }

    #[inline(always)]
    fn forward(&mut self, sample: &Sample) -> Trace {
        let mut trace = Trace::default();
        self.places.resize(sample.spots.len(), [0; 4]);
        for (spot, places) in sample.spots.iter().zip(&mut self.places) {
            for (place, &pattern) in places.iter_mut().zip(&spot.patterns) {
                *place = self.codebook.place(pattern, self.weights);
            }
        }
        self.channels.resize(self.channels.len().max(self.places.len()), [ZERO; 2]);
        let vectors = &self.codebook.vectors[Embedding::Channels as usize];
        for (&[a, b, c, d], channels) in self.places.iter().zip(&mut self.channels) {
            for (colour, channels) in channels.iter_mut().enumerate() {
                let vector = |place: usize| &vectors[place].0[colour];
                *channels = clip(sum_of_four([vector(a), vector(b), vector(c), vector(d)]), TOP);
                add_scaled(&mut trace.accumulator[colour], 1.0, channels);
            }
        }

        for (_, channels) in sample.spots.iter().zip(&self.channels).filter(|it| it.0.is_defence) {
            add_scaled(&mut trace.defences[0], 1.0, &channels[0]);
            add_scaled(&mut trace.defences[1], 1.0, &channels[1]);
        }

        let head = &self.weights[features::model(self.rule, sample.mover)..];
        let mut first = head[THREATS + sample.threats];
        for (colour, side) in sample.sides() {
            let accumulator = &trace.accumulator[colour];
            apply(&head[FIRST + side * CHANNELS..], ACCUMULATOR_SCALE, accumulator, &mut first);
            apply(
                &head[DEFENCE_FIRST + side * CHANNELS..],
                FORCING_SCALE,
                &trace.defences[colour],
                &mut first,
            );
        }
        trace.pivots = self.pivots.forward(sample, head);
        apply(&head[PIVOT_FIRST..], FORCING_SCALE, &trace.pivots, &mut first);
        trace.regions = self.regions.forward(sample, &self.channels, head);
        apply(&head[REGION_FIRST..], 1.0, &trace.regions, &mut first);
        trace.first = clip(first, f32::MAX);
        let mut second = head[SECOND_BIAS];
        apply(&head[SECOND..], 1.0, &trace.first, &mut second);
        trace.second = clip(second, f32::MAX);
        trace.logit = dot(&trace.second, &head[OUTPUT]);
        for (at, uncertainty) in trace.uncertainties.iter_mut().enumerate() {
            let rows = &head[UNCERTAINTY + 2 * at..];
            *uncertainty = dot(&trace.first, &rows[0])
                + dot(&trace.second, &rows[1])
                + head[UNCERTAINTY_BIAS][at];
        }

        self.moves.clear();
        if !sample.moves.is_empty() {
            self.rate_moves(sample, head, &mut trace);
        }
        trace
    }

    #[inline(always)]
    fn rate_moves(&mut self, sample: &Sample, head: &[Row], trace: &mut Trace) {
        let block = 2 * usize::from(sample.defending);
        for (colour, side) in sample.sides() {
            trace.move_weights[colour] = head[POLICY + block + side];
            apply(
                &head[CONTEXT + side * UNITS..],
                1.0,
                &trace.first,
                &mut trace.move_weights[colour],
            );
        }
        let mut line_weights = head[LINE_POLICY];
        apply(&head[LINE_CONTEXT..], 1.0, &trace.first, &mut line_weights);
        trace.line_weights = *half(&line_weights, sample.defending.into());

        self.line_sums.forward(sample, &self.places, &self.codebook);
        for ((choice, [black, white]), answer) in
            sample.moves.iter().zip(&self.channels).zip(&self.line_sums.answers)
        {
            let mut terms = product(black, &trace.move_weights[0]);
            add_scaled(&mut terms, 1.0, &product(white, &trace.move_weights[1]));
            add_scaled(half_mut(&mut terms, 0), 1.0, &product(answer, &trace.line_weights));
            let [last, before] = choice.proximity;
            let bonus = head[PROXIMITY + block][last] + head[PROXIMITY + block + 1][before];
            self.moves.push(total(&terms) + bonus);
        }
    }

    /// Counts the policy's loss, and turns the moves' logits into their gradients.
    #[inline(always)]
    fn judge_moves(&mut self, sample: &Sample) {
        if sample.moves.is_empty() {
            return;
        }
        let most = self.moves.iter().copied().fold(f32::MIN, f32::max);
        let (mut expected, mut all_odds) = (0.0, 0.0);
        for (logit, choice) in self.moves.iter_mut().zip(&sample.moves) {
            expected += choice.target * (*logit - most);
            *logit = (*logit - most + choice.multiplicity).max(-30.0).exp();
            all_odds += *logit;
        }
        for (odds, choice) in self.moves.iter_mut().zip(&sample.moves) {
            *odds = sample.policy_weight * (*odds / all_odds - choice.target);
        }
        self.losses.add(1, sample.policy_weight, all_odds.ln() - expected);
    }

    /// Counts the value's loss, and gives its gradient.
    #[inline(always)]
    fn judge_value(&mut self, sample: &Sample, logit: f32) -> f32 {
        let Some(ValueTarget { win_rate: target, .. }) = sample.value else { return 0.0 };
        let loss = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
        self.losses.add(0, sample.value_weight, loss);
        VALUE_WEIGHT * sample.value_weight * (sigmoid(logit) - target)
    }

    /// Counts the uncertainties' loss, and gives their gradients.
    #[inline(always)]
    fn judge_swings(&mut self, sample: &Sample, trace: &Trace) -> [f32; 2] {
        let Some(ValueTarget { searched, .. }) = sample.value else { return [0.0; 2] };
        let gain = searched.clamp(-MAX_SEARCHED, MAX_SEARCHED) - trace.logit;
        [trace.uncertainties[0] + gain, trace.uncertainties[1] - gain].map(|spare| {
            let slope = if spare < 0.0 { SWING_TAIL - 1.0 } else { SWING_TAIL };
            self.losses.add(2, sample.value_weight, slope * spare);
            SWING_WEIGHT * sample.value_weight * slope
        })
    }

    #[inline(always)]
    fn backward(
        &mut self,
        sample: &Sample,
        trace: &Trace,
        by_logit: f32,
        by_swings: [f32; 2],
        gradient: &mut [Row],
    ) {
        let model = features::model(self.rule, sample.mover);
        let (head, by_head) = (&self.weights[model..], &mut gradient[model..]);

        add_scaled(&mut by_head[OUTPUT], by_logit, &trace.second);
        let mut by_units = [ZERO, head[OUTPUT].map(|weight| by_logit * weight)];
        for (at, by_swing) in by_swings.into_iter().enumerate() {
            by_head[UNCERTAINTY_BIAS][at] += by_swing;
            for (layer, units) in [&trace.first, &trace.second].into_iter().enumerate() {
                add_scaled(&mut by_head[UNCERTAINTY + 2 * at + layer], by_swing, units);
                add_scaled(&mut by_units[layer], by_swing, &head[UNCERTAINTY + 2 * at + layer]);
            }
        }
        let by_second = where_unclipped(&trace.second, f32::MAX, by_units[1]);
        add_scaled(&mut by_head[SECOND_BIAS], 1.0, &by_second);
        let mut by_first = apply_back(SECOND, 1.0, &trace.first, &by_second, head, by_head);
        add_scaled(&mut by_first, 1.0, &where_unclipped(&trace.first, f32::MAX, by_units[0]));
        if !self.moves.is_empty() {
            add_scaled(&mut by_first, 1.0, &self.moves_backward(sample, trace, head, by_head));
        }
        add_scaled(&mut by_head[THREATS + sample.threats], 1.0, &by_first);
        let (mut by_accumulator, mut by_defences) = ([ZERO; 2], [ZERO; 2]);
        for (colour, side) in sample.sides() {
            let (layer, input) = (FIRST + side * CHANNELS, &trace.accumulator[colour]);
            by_accumulator[colour] =
                apply_back(layer, ACCUMULATOR_SCALE, input, &by_first, head, by_head);
            let (layer, input) = (DEFENCE_FIRST + side * CHANNELS, &trace.defences[colour]);
            by_defences[colour] = apply_back(layer, FORCING_SCALE, input, &by_first, head, by_head);
        }
        let by_pivots =
            apply_back(PIVOT_FIRST, FORCING_SCALE, &trace.pivots, &by_first, head, by_head);
        self.pivots.backward(sample, &by_pivots, by_head);
        let by_regions = apply_back(REGION_FIRST, 1.0, &trace.regions, &by_first, head, by_head);
        self.regions.backward(sample, &by_regions, head, by_head);

        let by_vector = &mut self.codebook.gradients[Embedding::Channels as usize];
        for (index, (places, channels)) in self.places.iter().zip(&self.channels).enumerate() {
            let by_move = self.moves.get(index).copied().unwrap_or(0.0);
            for (colour, channels) in COLOURS.into_iter().zip(channels) {
                let mut by_channel = by_accumulator[colour];
                let by_tile = self.regions.gradient(sample.spots[index].tile, colour, sample.mover);
                add_scaled(half_mut(&mut by_channel, 0), 1.0, by_tile);
                add_scaled(&mut by_channel, by_move, &trace.move_weights[colour]);
                if sample.spots[index].is_defence {
                    add_scaled(&mut by_channel, 1.0, &by_defences[colour]);
                }
                let by_sum = where_unclipped(channels, TOP, by_channel);
                for &place in places {
                    add_scaled(&mut by_vector[place].0[colour], 1.0, &by_sum);
                }
            }
        }
    }

    /// Takes the moves' gradients back through the line sums and the move weights, and gives the
    /// first layer's share.
    #[inline(always)]
    fn moves_backward(
        &mut self,
        sample: &Sample,
        trace: &Trace,
        head: &[Row],
        by_head: &mut [Row],
    ) -> Row {
        let (kind, block) = (usize::from(sample.defending), 2 * usize::from(sample.defending));
        let (mut by_move_weight, mut by_line_weight) = ([ZERO; 2], ZERO);
        for (index, &by_move) in self.moves.iter().enumerate() {
            for at in 0..2 {
                add_scaled(&mut by_move_weight[at], by_move, &self.channels[index][at]);
                by_head[PROXIMITY + block + at][sample.moves[index].proximity[at]] += by_move;
            }
            add_scaled(
                half_mut(&mut by_line_weight, kind),
                by_move,
                &self.line_sums.answers[index],
            );
        }
        self.line_sums.backward(
            sample,
            &self.places,
            &self.moves,
            &trace.line_weights,
            &mut self.codebook,
        );

        add_scaled(&mut by_head[LINE_POLICY], 1.0, &by_line_weight);
        let mut by_first =
            apply_back(LINE_CONTEXT, 1.0, &trace.first, &by_line_weight, head, by_head);
        for (colour, side) in sample.sides() {
            let (layer, by_output) = (CONTEXT + side * UNITS, &by_move_weight[colour]);
            add_scaled(&mut by_head[POLICY + block + side], 1.0, by_output);
            add_scaled(
                &mut by_first,
                1.0,
                &apply_back(layer, 1.0, &trace.first, by_output, head, by_head),
            );
        }
        by_first
    }
}

#[cfg(test)]
mod tests;
