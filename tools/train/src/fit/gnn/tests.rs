use shisan::internals::{
    Board, Cpu, Evaluator, Weights as Nnue,
    features::{POLICY_PER_LOGIT, SCORE_PER_LOGIT, WIDTH},
    gnn::{self, Refiner, features::*},
};

use super::*;
use crate::{
    fit::{
        losses::{SWING_WEIGHT, VALUE_WEIGHT},
        targets,
    },
    games::{League, Player, record::Record, selfplay, store::Writer},
};

fn game(league: League, seed: u64) -> Record {
    selfplay::play(&Player::new(None, 300).unwrap(), 100, league, &mut Rng::with_seed(seed))
        .unwrap()
}

fn built_in() -> Weights {
    Optimiser::starting_at(&files::gnn(None).unwrap()).weights()
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (game, mut rng) = (game(League::Renju15, 3), Rng::with_seed(1));
    let nnue = Nnue::built_in().network(game.rule);
    let measure = |rows: Vec<Row>, mut gradient: Option<&mut [Row]>| {
        let (weights, mut taken) = (Weights::new(rows), 0..12);
        let mut model = Model::new(&weights);
        let wanted = |origin| origin == Origin::Tree && taken.next().is_some();
        sample::for_each(&game, &nnue, wanted, |it| model.learn(it, gradient.as_deref_mut()))
            .unwrap();
        let [value, policy, swings] = model.losses.sums;
        f64::from(VALUE_WEIGHT) * value + policy + f64::from(SWING_WEIGHT) * swings
    };
    // Off the engine's grid, so that no unit sits exactly on a corner of its clipping.
    let mut rows = built_in().rows;
    rows.as_flattened_mut().iter_mut().for_each(|weight| *weight += 0.01 * (rng.f32() - 0.5));
    let mut gradient = vec![ZERO; rows.len()];
    measure(rows.clone(), Some(&mut gradient));

    let mut ends = vec![
        0,
        FACT_ROWS,
        FACT_ROWS + FACTS,
        EDGE_EFFECTS,
        LAST_BIAS,
        SECOND_BIAS,
        OUTPUTS,
        OUTPUTS + 3,
    ];
    ends.extend(model::layers(rows.len()).flat_map(|first| [first, first + WIDTH]));
    ends.push(rows.len());
    ends.dedup();
    // The first round has no round before it to pool.
    for part in ends.windows(2).filter(|part| part[0] != ROUNDS + POOL) {
        let steepest = &gradient[part[0]..part[1]];
        let slope = steepest.as_flattened().iter().map(|by| by * by).sum::<f32>().sqrt();
        let [up, down] = [1e-3, -1e-3].map(|nudge: f32| {
            let mut rows = rows.clone();
            rows[part[0]..]
                .iter_mut()
                .zip(steepest)
                .for_each(|(row, by)| add_scaled(row, nudge / slope, by));
            measure(rows, None)
        });
        let measured = ((up - down) / 2e-3) as f32;
        assert!((measured - slope).abs() < 0.1 * slope, "{measured} for {slope} in rows {part:?}");
    }
}

#[test]
fn the_engine_agrees_with_the_model() {
    let (weights, network) = (built_in(), gnn::Network::built_in());
    let (mut model, mut refiner) = (Model::new(&weights), Refiner::on(Cpu::chosen()));
    let (mut inputs, mut values, mut moves) = (gnn::Inputs::new(), Vec::new(), Vec::new());
    for (seed, league) in (0..).zip(League::FOR_TESTS) {
        let game = game(league, seed);
        let nnue = Nnue::built_in().network(game.rule);
        let compare = |board: &Board, _: &_| {
            let mut evaluator = Evaluator::new(&nnue, board);
            inputs.gather(Cpu::chosen(), board, &mut evaluator);
            let ([value, ..], logits) = model.forward(&inputs);
            let forecast = refiner.refine(&network, board, &mut evaluator, |cell, score| {
                let vertex = inputs.graph.vertices.iter().position(|vertex| vertex.cell == cell);
                let change = (score - inputs.scores[cell]) as f32 / POLICY_PER_LOGIT as f32;
                moves.extend(vertex.map(|vertex| [change, logits[vertex]]));
            });
            values.push([
                (forecast.value() - inputs.forecast.value()) as f32 / SCORE_PER_LOGIT as f32,
                value,
            ]);
        };
        targets::for_each(&game, |origin| origin == Origin::Tree, compare).unwrap();
    }
    // In logits. The engine rounds each layer's inputs to sixteenths.
    for pairs in [values, moves] {
        let mean =
            |of: fn(&[f32; 2]) -> f32| pairs.iter().map(of).sum::<f32>() / pairs.len() as f32;
        let (error, size) =
            (mean(|[rounded, real]| (rounded - real).abs()), mean(|[_, real]| real.abs()));
        assert!(pairs.len() > 200 && error < 0.06 && error < 0.2 * size, "{error} of {size}");
    }
}

#[test]
fn a_fit_from_nothing_starts_at_the_nnues_losses_and_lowers_them() {
    let folder = tempfile::tempdir().unwrap();
    let (paths, out) = ([folder.path().join("games.bin")], folder.path().join("gnn.bin"));
    let mut writer = Writer::open(&paths[0]).unwrap();
    (0..2).for_each(|seed| writer.append(&game(League::Freestyle15, seed)).unwrap());
    let (games, places) = (Games::new(&paths, None).unwrap(), store::index(&paths).unwrap());
    let [_, trained] = held_out::split(places, |it| it.checksum).unwrap();
    let losses = |gnn: &[Units]| games.measure(&trained, Origin::Tree, gnn).unwrap().means();

    let nnue = super::super::rows::from_weights(&Nnue::built_in());
    let plain = super::super::measure(&trained, Origin::Tree, &paths, &nnue).unwrap().means();
    let before = losses(&Optimiser::random(1).units());
    assert!((0..3).all(|kind| (before[kind] - plain[kind]).abs() < 0.02), "{before:?} {plain:?}");

    let options = Options {
        games: paths.to_vec(),
        out,
        from: None,
        rounds: 1,
        weights: None,
        steps: 30,
        rate: 0.2,
    };
    run(&options).unwrap();
    let after = losses(&files::gnn(Some(&options.out)).unwrap());
    assert!((0..3).all(|kind| after[kind] < before[kind] - 0.002), "{after:?} {before:?}");
}
