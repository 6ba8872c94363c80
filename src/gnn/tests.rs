use std::collections::BTreeSet;

use super::{Network, Refiner, file, graph::Graph};
use crate::{
    game::{Colour, Direction, Point, Position, Rule, Symmetry, parse_points},
    nnue::{Evaluator, Forecast, Weights},
    patterns::{Board, Cell},
    platform::Cpu,
    testing::{after, random_position, with_mover},
    threats::legal_defences,
};

fn graph_of(board: &Board) -> Box<Graph> {
    let mut graph = Box::new(Graph::EMPTY);
    graph.build(board, &legal_defences(board));
    graph
}

fn opinion(
    refiner: &mut Refiner,
    network: &Network,
    position: &Position,
) -> (Forecast, Vec<(Point, i32)>) {
    let (board, nnue, mut moves) =
        (Board::new(position), Weights::built_in().network(position.rule()), Vec::new());
    let rated = |cell: Cell, score| moves.push((cell.point(), score));
    (refiner.refine(network, &board, &mut Evaluator::new(&nnue, &board), rated), moves)
}

#[test]
fn the_edges_say_what_a_stone_really_does() {
    let (mut rng, mut edges) = (fastrand::Rng::with_seed(1), 0);
    for rule in Rule::ALL {
        let position = random_position(&mut rng, rule, 15, 20);
        let (board, sides) = (Board::new(&position), [position.to_move(), !position.to_move()]);
        let (graph, mut expected) = (graph_of(&board), BTreeSet::new());
        for (from, start) in (0..).zip(&graph.vertices) {
            let played = sides.map(|colour| {
                let mut position = with_mover(&position, colour);
                position.place(start.cell.point(), colour).unwrap();
                Board::new(&position)
            });
            for (to, end) in (0..).zip(&graph.vertices) {
                for (direction, steps) in
                    Direction::ALL.into_iter().flat_map(|d| (-4..=4).map(move |s| (d, s)))
                {
                    if steps != 0 && start.cell.step(direction, steps) == end.cell {
                        let shape = |board: &Board, colour: Colour| {
                            board.shape_in(board.window(end.cell, direction), colour) as u8
                        };
                        let effects = [0, 1].map(|at| {
                            16 * shape(&board, sides[at]) + shape(&played[at], sides[at])
                        });
                        let is_diagonal =
                            matches!(direction, Direction::Falling | Direction::Rising);
                        let span = 4 * u8::from(is_diagonal) + steps.unsigned_abs() as u8 - 1;
                        if effects.iter().any(|effect| effect / 16 != effect % 16) {
                            expected.insert((from, to, span, effects));
                        }
                    }
                }
            }
        }
        let found = graph.edges().iter().map(|it| (it.from, it.to, it.span, it.effects));
        assert_eq!(
            (BTreeSet::from_iter(found), graph.edges().len()),
            (expected.clone(), expected.len())
        );
        edges += expected.len();
    }
    assert!(edges > 500, "{edges}");
}

/// Also with weights that overflow everything, and whatever the last position left behind.
#[test]
fn every_path_finds_what_the_portable_one_does_afresh() {
    let (mut rng, portable) = (fastrand::Rng::with_seed(2), Cpu::available().next().unwrap());
    let mut wild = file::read(file::BUILT_IN).unwrap();
    wild.as_flattened_mut().fill_with(|| rng.i16(..));
    for network in [&*Network::built_in(), &Network::new(&wild)] {
        for mut refiner in Cpu::available().map(Refiner::on) {
            for (rule, stones) in Rule::ALL.into_iter().zip([30, 3, 22, 60, 12]) {
                let position = random_position(&mut rng, rule, 22, stones);
                let expected = opinion(&mut Refiner::on(portable), network, &position);
                assert_eq!(opinion(&mut refiner, network, &position), expected);
            }
        }
    }
}

#[test]
fn the_eight_symmetries_change_nothing() {
    let (mut rng, mut refiner) = (fastrand::Rng::with_seed(3), Refiner::on(Cpu::chosen()));
    for rule in Rule::ALL {
        let (position, network) = (random_position(&mut rng, rule, 15, 16), Network::built_in());
        let (forecast, moves) = opinion(&mut refiner, &network, &position);
        let (board, nnue) = (Board::new(&position), Weights::built_in().network(rule));
        assert_ne!(forecast, Evaluator::new(&nnue, &board).forecast(&board), "it has a say");
        for symmetry in Symmetry::ALL {
            let (its_forecast, its_moves) =
                opinion(&mut refiner, &network, &symmetry.image(&position));
            assert_eq!((its_forecast, its_moves.len()), (forecast, moves.len()));
            assert!(
                moves
                    .iter()
                    .all(|&(point, score)| its_moves.contains(&(symmetry.apply(point, 15), score)))
            );
        }
    }
}

#[test]
fn a_graph_that_is_too_large_leaves_the_position_to_the_nnue() {
    let mut position = Position::new(Rule::Freestyle, 22).unwrap();
    // Open twos that lie far apart have six forcing points each.
    for row in
        ["d4e4", "k4l4", "r4s4", "d9e9", "k9l9", "r9s9", "d14e14", "k14l14", "r14s14", "k19l19"]
    {
        for point in parse_points(row).unwrap() {
            position = after(&with_mover(&position, Colour::Black), point);
        }
    }
    let (board, nnue) = (Board::new(&position), Weights::built_in().network(Rule::Freestyle));
    assert!(graph_of(&board).vertices.is_empty());
    let (mut evaluator, mut moves) = (Evaluator::new(&nnue, &board), Vec::new());
    evaluator.rate_moves(&board, &board.near_cells(), false, |cell, score| {
        moves.push((cell.point(), score))
    });
    let refined = opinion(&mut Refiner::on(Cpu::chosen()), &Network::built_in(), &position);
    assert_eq!(refined, (evaluator.forecast(&board), moves));
}

#[test]
fn a_damaged_file_is_refused() {
    let error = |file: &[u8]| file::read(file).unwrap_err().to_string();
    assert_eq!(error(b"shisan gnn 2\n"), "not a GNN's file of version 1");
    assert_eq!(error(b"shisan gnn 1\n\0ab"), "2 bytes of weights instead of 53376");
}
