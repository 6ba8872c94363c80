//! Shisan's decisions under the opening rules.

use std::time::Duration;

use super::decide;
use crate::{
    engine::{
        api::{Engine, Limits},
        search::{Stop, Tuning},
    },
    game::{Action, OpeningRule, Position, Rule, SeatedGame, Step},
    testing::constant_engine,
};

fn after(rule: &str, size: usize, actions: &str) -> SeatedGame {
    let opening: OpeningRule = rule.parse().unwrap();
    let empty = Position::new(opening.usual_rule(), size).unwrap();
    let mut game = SeatedGame::new(&empty, opening).unwrap();
    actions.split_whitespace().for_each(|word| game.act(word.parse().unwrap()).unwrap());
    game
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn decision(game: &SeatedGame, limits: &Limits, seed: Option<u64>) -> Vec<Action> {
    let mut engine = Engine::new();
    engine.set_level(if game.step() == Step::Move { 10 } else { 1 }).unwrap();
    decide(game, &mut engine, limits, &Stop::new(), seed).unwrap()
}

#[test]
fn every_step_is_legal_also_with_no_time_and_on_the_smallest_board() {
    let no_time = Limits { turn_time: Some(Duration::ZERO), ..Limits::default() };
    let starts = OpeningRule::USUAL
        .into_iter()
        .flat_map(|it| [9, 15].map(|size| after(&it.keyword(), size, "")));
    let odd_ones = [
        after("yamaguchi", 9, "e5 e6 f6 16 stay f5"),
        after("taraguchi-10", 15, "h8 stay h9 stay h10 stay j9 10 i8"),
        after("rif", 15, "h8 h9"),
        after("soosorv-8", 15, "h8 h9 i8 stay a1 8"),
        after("soosorv-8", 5, "c3 c4 d4 stay d3 8"),
        after("swap2", 5, "a1 e5 a5 add"),
    ];
    for start in starts.chain(odd_ones) {
        for limits in [&no_time, &nodes(3000)] {
            let mut game = start.clone();
            while game.step() != Step::Move {
                let seat = game.seat();
                for action in decision(&game, limits, None) {
                    assert_eq!(game.seat(), seat);
                    game.act(action).unwrap();
                }
            }
        }
    }
}

#[test]
fn a_plain_advantage_is_taken() {
    for (rule, actions, expected) in [
        ("swap", "h8 a1 i8", "swap"),
        ("swap1", "h8", "swap"),
        ("swap1", "a1", "stay"),
        ("swap2", "a1 h8 o1", "stay"),
        ("swap2", "a1 h8 o1 add i8 a15", "swap"),
        ("soosorv-8", "h8 h9 i8 stay a1 2", "stay"),
        ("soosorv-8", "h8 h9 i9 stay g10 2 stay i8 a1", "a1"),
        ("tarannikov", "h8 stay h9 stay i8 stay e11 stay i7", "swap"),
        ("taraguchi-5", "h8 stay h9 stay i8 stay e11", "5"),
    ] {
        let first = decision(&after(rule, 15, actions), &nodes(20_000), None)[0];
        assert_eq!(first.to_string(), expected, "{rule} after {actions}");
    }
}

/// The first action of an engine to which the mover stands at `value` in every position.
fn choice_at(value: i32, game: &SeatedGame) -> Action {
    // The searches score `value` or `-value` by turns, which the correction history would learn from.
    let mut engine = constant_engine(value, Tuning { correction_weight: 0, ..Tuning::default() });
    decide(game, &mut engine, &nodes(3000), &Stop::new(), None).unwrap()[0]
}

#[test]
fn the_first_choice_of_soosorv_is_to_stay_only_if_a_stone_levels_the_game() {
    let game = after("soosorv-8", 15, "h8 h9 i8");
    assert_eq!([0, 600].map(|value| choice_at(value, &game)), [Action::Stay, Action::Swap]);
}

#[test]
fn swap2_adds_two_stones_only_where_the_better_colour_cannot_be_told() {
    let game = after("swap2", 15, "h8 c3 m12");
    let adds = [0, 14, 16, 600].map(|value| choice_at(value, &game) == Action::AddTwo);
    assert_eq!(adds, [true, true, false, false]);
}

#[test]
fn the_one_stone_of_swap1_keeps_away_from_the_centre() {
    for rule in [Rule::Freestyle, Rule::Renju] {
        let game = SeatedGame::new(&Position::new(rule, 15).unwrap(), OpeningRule::Swap1).unwrap();
        let actions = decision(&game, &nodes(50_000), None);
        let [Action::Point(stone)] = actions[..] else { panic!("{actions:?}") };
        assert!(stone.distance(game.position().centre()) > 3, "{stone} under {rule}");
    }
}

#[test]
fn a_seed_varies_an_opening_that_a_node_limit_repeats() {
    let opening = |seed| decision(&after("swap2", 15, ""), &nodes(2000), seed);
    assert_eq!([opening(None), opening(Some(1))], [opening(None), opening(Some(1))]);
    assert_ne!(opening(Some(1)), opening(Some(2)));
}

#[test]
fn a_pass_is_answered_by_a_pass_only_in_a_bad_position() {
    let answer = |actions| decision(&after("swap", 15, actions), &nodes(2000), None)[0];
    assert_eq!(answer("h8 a1 i8 stay o1 j8 a15 k8 o15 pass"), Action::Pass);
    assert_ne!(answer("h8 a1 i8 stay o1 j8 pass"), Action::Pass);
}
