use shisan::{
    Colour,
    internals::{
        Board, CellSet, Evaluator, StaticTactics, Weights, defences, features::WIDTH,
        static_tactics,
    },
};

use super::*;
use crate::{
    fit::{
        losses::{UNCERTAINTY_WEIGHT, VALUE_WEIGHT},
        rows,
        sample::ValueTarget,
        targets,
    },
    games::{EngineConfig, League, selfplay, training_game::TrainingGame},
};

fn game(league: League, seed: u64) -> TrainingGame {
    let player = EngineConfig::new(None, 300).unwrap();
    selfplay::play(&player, selfplay::TREE_NODES, league, &mut fastrand::Rng::with_seed(seed))
        .unwrap()
}

#[test]
fn the_gradient_matches_finite_differences() {
    const IMPORTANCE: f32 = 1.5;
    let (game, mut samples) = (game(League::Renju15, 3), Vec::new());
    targets::for_each(&game, |_| true, |s| samples.push(s)).unwrap();
    // Each kind of move has weights of its own.
    let (defending, free): (Vec<_>, Vec<_>) = samples.into_iter().partition(|s| s.defending);
    let samples =
        Vec::from_iter([defending, free].into_iter().flat_map(|s| s.into_iter().take(14)));
    // Off the engine's grid, so that no channel sits exactly on a corner of its clipping.
    let (mut weights, mut rng) =
        (rows::from_weights(&Weights::built_in()), fastrand::Rng::with_seed(1));
    weights.as_flattened_mut().iter_mut().for_each(|weight| *weight += 0.05 * (rng.f32() - 0.5));
    let measure = |weights: &[Row], mut gradient: Option<&mut [Row]>| {
        let mut network = FloatNetwork::new(game.rule, weights);
        network.importance = |_, _, _| IMPORTANCE;
        samples.iter().for_each(|sample| network.learn(sample, gradient.as_deref_mut()));
        let [value, policy, uncertainties] = network.losses.sums;
        gradient.into_iter().for_each(|gradient| network.codebook.backward(weights, gradient));
        f64::from(VALUE_WEIGHT) * value
            + f64::from(IMPORTANCE) * policy
            + f64::from(UNCERTAINTY_WEIGHT) * uncertainties
    };
    let mut gradient = vec![ZERO; weights.len()];
    measure(&weights, Some(&mut gradient));
    let first = features::model(game.rule, Colour::White);
    let heads = [0, THREATS, FIRST, SECOND, SECOND_BIAS, OUTPUT, CONTEXT, POLICY, PROXIMITY];
    let embeddings =
        [features::WINDOWS, Embedding::Sources.shapes_row(0), Embedding::Queries.shapes_row(0)];
    let ends = heads.into_iter().chain(embeddings).chain([LINE_CONTEXT, LINE_POLICY]).chain([
        features::REGION,
        features::REGION_BIAS,
        REGION_FIRST,
        UNCERTAINTY,
        features::PIVOTS,
        features::PIVOTS + features::partner_row(0, 0, 0),
        PIVOT_FIRST,
        DEFENCE_FIRST,
        features::MODEL_ROWS,
    ]);
    for part in Vec::from_iter(ends.map(|end| first + end)).windows(2) {
        let mut steepest = Vec::from_iter(part[0] * WIDTH..part[1] * WIDTH);
        let slope = |at: usize| gradient.as_flattened()[at];
        steepest.sort_by(|&a, &b| slope(b).abs().total_cmp(&slope(a).abs()));
        let mut agree = 0;
        for &at in &steepest[..5] {
            let mut nudged = |by: f32| {
                weights.as_flattened_mut()[at] += by;
                measure(&weights, None)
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
fn the_engine_agrees_with_the_real_valued_network() {
    let weights = Weights::built_in();
    let real = rows::from_weights(&weights);
    let (mut values, mut moves) = (Vec::new(), Vec::new());
    for (seed, &league) in (0..).zip(<League as clap::ValueEnum>::value_variants()) {
        let game = game(league, seed);
        let (mut board, rounded) = (Board::new(&game.start().unwrap()), weights.network(game.rule));
        let (mut network, mut evaluator) =
            (FloatNetwork::new(game.rule, &real), Evaluator::new(&rounded, &board));
        for &turn in &game.turns {
            let cells = defences(&board).map_or_else(|| board.empty_cells().clone(), |d| d.cells);
            let legal = CellSet::from_iter(cells.iter().filter(|&c| !board.is_forbidden(c)));
            if static_tactics(&board) == StaticTactics::Open {
                // A move that is part of the target is never left out.
                let all = Vec::from_iter(legal.iter().map(|cell| (cell.point(), 1.0)));
                let sample = Sample::new(
                    &mut board,
                    false,
                    ValueTarget { win_rate: 0.5, searched: 0.0 },
                    &all,
                );
                let (activations, evaluation) =
                    (network.forward(&sample), evaluator.evaluate(&board));
                let [downside, upside] =
                    activations.uncertainties.map(|uncertainty| uncertainty.clamp(0.0, 5.1));
                let points = [evaluation.value(), evaluation.downside(), evaluation.upside()];
                for (points, logit) in points.into_iter().zip([activations.logit, downside, upside])
                {
                    let rounded = points as f32 / features::SCORE_PER_LOGIT as f32;
                    values.push([rounded, logit]);
                }

                let mut logits = network.moves.iter();
                evaluator.rate_moves(&board, &legal, sample.defending, |_, score| {
                    let score = score as f32 / features::POLICY_PER_LOGIT as f32;
                    moves.push([score, *logits.next().unwrap()]);
                });
            }
            evaluator.update(&board);
            board.play(turn.played.into());
        }
    }
    // In logits. The engine rounds at every layer, and the regions' sums to quarters. Where the
    // outputs are large, so is what they make of that, and now and then many sums round the same way.
    for pairs in [values, moves] {
        let errors = pairs.iter().map(|[rounded, real]| ((rounded - real).abs(), real.abs()));
        let mean = errors.clone().map(|(error, _)| error).sum::<f32>() / pairs.len() as f32;
        let mut relative = Vec::from_iter(errors.map(|(error, size)| error / size.max(1.0)));
        relative.sort_by(|a, b| b.total_cmp(a));
        let (worst, rare) = (relative[0], relative[pairs.len() / 200]);
        assert!(pairs.len() > 150 && mean < 0.025, "{mean}");
        assert!(rare < 0.15 && worst < 0.6, "{rare} and {worst}");
    }
}
