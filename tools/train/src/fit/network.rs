//! The engine's network in real numbers: the forward pass, and the backward pass that gives the gradient.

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
    importance,
    layer::{apply, apply_back},
    line_sums::LineSums,
    losses::Losses,
    pivots::PivotUnits,
    regions::Regions,
    rows::{
        Half, Row, ZERO, add_scaled, clipped_relu, clipped_relu_back, dot, half, half_mut, product,
        relu, relu_back, sum_of_four, total,
    },
    sample::Sample,
};

const TOP: f32 = CEILING as f32 / ONE as f32;
const ACCUMULATOR_SCALE: f32 = 1.0 / ACCUMULATOR_DIVISOR as f32;
const FORCING_SCALE: f32 = 1.0 / FORCING_DIVISOR as f32;

/// Works through samples of one rule.
pub struct FloatNetwork<'a> {
    rule: Rule,
    weights: &'a [Row],
    codebook: Codebook,
    /// For each cell of the present sample: its patterns' indices, and each colour's channels.
    indices: Vec<[usize; 4]>,
    channels: Vec<[Row; 2]>,
    regions: Regions,
    pivots: PivotUnits,
    line_sums: LineSums,
    /// Each move's logit, and then the loss's gradient along it.
    moves: Vec<f32>,
    /// The gradient takes it for a constant.
    importance: fn(&Sample, f32, [f32; 2]) -> f32,
    pub losses: Losses,
}

/// What the backward pass needs of the forward one.
#[derive(Default)]
struct Activations {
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

impl<'a> FloatNetwork<'a> {
    pub fn new(rule: Rule, weights: &'a [Row]) -> Self {
        Self {
            rule,
            weights,
            codebook: Codebook::new(rule),
            indices: Vec::new(),
            channels: Vec::new(),
            regions: Regions::new(),
            pivots: PivotUnits::default(),
            line_sums: LineSums::new(),
            moves: Vec::new(),
            importance: importance::of_policy,
            losses: Losses::default(),
        }
    }

    /// Adds the sample's losses, and adds to `gradient` if there is one.
    pub fn learn(&mut self, sample: &Sample, gradient: Option<&mut [Row]>) {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                let activations = self.forward(sample);
                let Activations { logit, uncertainties, .. } = activations;
                let importance = (self.importance)(sample, logit, uncertainties);
                self.losses.add_policy(sample, &mut self.moves, importance);
                let d_uncertainties = self.losses.add_uncertainties(sample, logit, uncertainties);
                // The uncertainties are measured from the value, so their loss pulls on it too.
                let d_logit =
                    self.losses.add_value(sample, logit) - d_uncertainties[0] + d_uncertainties[1];
                if let Some(gradient) =
                    gradient.filter(|_| d_logit != 0.0 || !self.moves.is_empty())
                {
                    self.backward(sample, &activations, d_logit, d_uncertainties, gradient);
                }
            },
        );
    }

    /// Completes the gradient.
    pub fn finish(self, gradient: &mut [Row]) {
        self.codebook.backward(self.weights, gradient);
    }

    #[inline(always)]
    fn forward(&mut self, sample: &Sample) -> Activations {
        let mut activations = Activations::default();
        self.indices.resize(sample.cells.len(), [0; 4]);
        for (cell, indices) in sample.cells.iter().zip(&mut self.indices) {
            for (index, &pattern) in indices.iter_mut().zip(&cell.patterns) {
                *index = self.codebook.index(pattern, self.weights);
            }
        }
        self.channels.resize(self.channels.len().max(self.indices.len()), [ZERO; 2]);
        let vectors = &self.codebook.vectors[Embedding::Channels as usize];
        for (&[a, b, c, d], channels) in self.indices.iter().zip(&mut self.channels) {
            for (colour, channels) in channels.iter_mut().enumerate() {
                let vector = |index: usize| &vectors[index].0[colour];
                *channels =
                    clipped_relu(sum_of_four([vector(a), vector(b), vector(c), vector(d)]), TOP);
                add_scaled(&mut activations.accumulator[colour], 1.0, channels);
            }
        }

        for (_, channels) in sample.cells.iter().zip(&self.channels).filter(|it| it.0.is_defence) {
            add_scaled(&mut activations.defences[0], 1.0, &channels[0]);
            add_scaled(&mut activations.defences[1], 1.0, &channels[1]);
        }

        let head = &self.weights[features::model(self.rule, sample.mover)..];
        let mut first = head[THREATS + sample.threats];
        for (colour, side) in sample.sides() {
            let accumulator = &activations.accumulator[colour];
            apply(&head[FIRST + side * CHANNELS..], ACCUMULATOR_SCALE, accumulator, &mut first);
            apply(
                &head[DEFENCE_FIRST + side * CHANNELS..],
                FORCING_SCALE,
                &activations.defences[colour],
                &mut first,
            );
        }
        activations.pivots = self.pivots.forward(sample, head);
        apply(&head[PIVOT_FIRST..], FORCING_SCALE, &activations.pivots, &mut first);
        activations.regions = self.regions.forward(sample, &self.channels, head);
        apply(&head[REGION_FIRST..], 1.0, &activations.regions, &mut first);
        activations.first = relu(first);
        let mut second = head[SECOND_BIAS];
        apply(&head[SECOND..], 1.0, &activations.first, &mut second);
        activations.second = relu(second);
        activations.logit = dot(&activations.second, &head[OUTPUT]);
        for (at, uncertainty) in activations.uncertainties.iter_mut().enumerate() {
            let rows = &head[UNCERTAINTY + 2 * at..];
            *uncertainty = dot(&activations.first, &rows[0])
                + dot(&activations.second, &rows[1])
                + head[UNCERTAINTY_BIAS][at];
        }

        self.moves.clear();
        if !sample.moves.is_empty() {
            self.rate_moves(sample, head, &mut activations);
        }
        activations
    }

    #[inline(always)]
    fn rate_moves(&mut self, sample: &Sample, head: &[Row], activations: &mut Activations) {
        let block = 2 * usize::from(sample.defending);
        for (colour, side) in sample.sides() {
            activations.move_weights[colour] = head[POLICY + block + side];
            apply(
                &head[CONTEXT + side * UNITS..],
                1.0,
                &activations.first,
                &mut activations.move_weights[colour],
            );
        }
        let mut line_weights = head[LINE_POLICY];
        apply(&head[LINE_CONTEXT..], 1.0, &activations.first, &mut line_weights);
        activations.line_weights = *half(&line_weights, sample.defending.into());

        self.line_sums.forward(sample, &self.indices, &self.codebook);
        for ((policy_move, [black, white]), answer) in
            sample.moves.iter().zip(&self.channels).zip(&self.line_sums.answers)
        {
            let mut terms = product(black, &activations.move_weights[0]);
            add_scaled(&mut terms, 1.0, &product(white, &activations.move_weights[1]));
            add_scaled(half_mut(&mut terms, 0), 1.0, &product(answer, &activations.line_weights));
            let [last, before] = policy_move.proximity;
            let bonus = head[PROXIMITY + block][last] + head[PROXIMITY + block + 1][before];
            self.moves.push(total(&terms) + bonus);
        }
    }

    #[inline(always)]
    fn backward(
        &mut self,
        sample: &Sample,
        activations: &Activations,
        d_logit: f32,
        d_uncertainties: [f32; 2],
        gradient: &mut [Row],
    ) {
        let model = features::model(self.rule, sample.mover);
        let (head, d_head) = (&self.weights[model..], &mut gradient[model..]);

        add_scaled(&mut d_head[OUTPUT], d_logit, &activations.second);
        let mut d_units = [ZERO, head[OUTPUT].map(|weight| d_logit * weight)];
        for (at, d_uncertainty) in d_uncertainties.into_iter().enumerate() {
            d_head[UNCERTAINTY_BIAS][at] += d_uncertainty;
            for (layer, units) in [&activations.first, &activations.second].into_iter().enumerate()
            {
                add_scaled(&mut d_head[UNCERTAINTY + 2 * at + layer], d_uncertainty, units);
                add_scaled(&mut d_units[layer], d_uncertainty, &head[UNCERTAINTY + 2 * at + layer]);
            }
        }
        let d_second = relu_back(&activations.second, d_units[1]);
        add_scaled(&mut d_head[SECOND_BIAS], 1.0, &d_second);
        let mut d_first = apply_back(SECOND, 1.0, &activations.first, &d_second, head, d_head);
        add_scaled(&mut d_first, 1.0, &relu_back(&activations.first, d_units[0]));
        if !self.moves.is_empty() {
            add_scaled(&mut d_first, 1.0, &self.moves_backward(sample, activations, head, d_head));
        }
        add_scaled(&mut d_head[THREATS + sample.threats], 1.0, &d_first);
        let (mut d_accumulator, mut d_defences) = ([ZERO; 2], [ZERO; 2]);
        for (colour, side) in sample.sides() {
            let (layer, input) = (FIRST + side * CHANNELS, &activations.accumulator[colour]);
            d_accumulator[colour] =
                apply_back(layer, ACCUMULATOR_SCALE, input, &d_first, head, d_head);
            let (layer, input) = (DEFENCE_FIRST + side * CHANNELS, &activations.defences[colour]);
            d_defences[colour] = apply_back(layer, FORCING_SCALE, input, &d_first, head, d_head);
        }
        let d_pivots =
            apply_back(PIVOT_FIRST, FORCING_SCALE, &activations.pivots, &d_first, head, d_head);
        self.pivots.backward(sample, &d_pivots, d_head);
        let d_regions = apply_back(REGION_FIRST, 1.0, &activations.regions, &d_first, head, d_head);
        self.regions.backward(sample, &d_regions, head, d_head);

        let d_vector = &mut self.codebook.gradients[Embedding::Channels as usize];
        for (index, (indices, channels)) in self.indices.iter().zip(&self.channels).enumerate() {
            let d_move = self.moves.get(index).copied().unwrap_or(0.0);
            for (colour, channels) in COLOURS.into_iter().zip(channels) {
                let mut d_channel = d_accumulator[colour];
                let d_tile = self.regions.gradient(sample.cells[index].tile, colour, sample.mover);
                add_scaled(half_mut(&mut d_channel, 0), 1.0, d_tile);
                add_scaled(&mut d_channel, d_move, &activations.move_weights[colour]);
                if sample.cells[index].is_defence {
                    add_scaled(&mut d_channel, 1.0, &d_defences[colour]);
                }
                let d_sum = clipped_relu_back(channels, TOP, d_channel);
                for &pattern in indices {
                    add_scaled(&mut d_vector[pattern].0[colour], 1.0, &d_sum);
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
        activations: &Activations,
        head: &[Row],
        d_head: &mut [Row],
    ) -> Row {
        let (kind, block) = (usize::from(sample.defending), 2 * usize::from(sample.defending));
        let (mut d_move_weight, mut d_line_weight) = ([ZERO; 2], ZERO);
        for (index, &d_move) in self.moves.iter().enumerate() {
            for at in 0..2 {
                add_scaled(&mut d_move_weight[at], d_move, &self.channels[index][at]);
                d_head[PROXIMITY + block + at][sample.moves[index].proximity[at]] += d_move;
            }
            add_scaled(half_mut(&mut d_line_weight, kind), d_move, &self.line_sums.answers[index]);
        }
        self.line_sums.backward(
            sample,
            &self.indices,
            &self.moves,
            &activations.line_weights,
            &mut self.codebook,
        );

        add_scaled(&mut d_head[LINE_POLICY], 1.0, &d_line_weight);
        let mut d_first =
            apply_back(LINE_CONTEXT, 1.0, &activations.first, &d_line_weight, head, d_head);
        for (colour, side) in sample.sides() {
            let (layer, d_output) = (CONTEXT + side * UNITS, &d_move_weight[colour]);
            add_scaled(&mut d_head[POLICY + block + side], 1.0, d_output);
            add_scaled(
                &mut d_first,
                1.0,
                &apply_back(layer, 1.0, &activations.first, d_output, head, d_head),
            );
        }
        d_first
    }
}

#[cfg(test)]
mod tests;
