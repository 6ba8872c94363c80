//! Other boards, odd positions, continuous games and Swap2.

use std::collections::HashSet;

use shisan::{Point, Position, Rule, Verdict};

use crate::driver::{Brain, board, board_of, point};

#[test]
fn a_small_board_is_played_until_it_is_full() {
    for rule in [0, 1, 4, 8, 9] {
        let mut brain = Brain::ready(5, rule);
        let mut moves = Vec::new();
        while moves.len() < 25 {
            let point = brain.ask_move(&board_of(&moves));
            assert!(point.x < 5 && point.y < 5 && !moves.contains(&point));
            moves.push(point);
        }
        brain.expect(&board_of(&moves), "ERROR the board is full");
    }
}

#[test]
fn black_with_only_a_forbidden_point_plays_it_and_says_so() {
    let mut brain = Brain::ready(7, 4);
    let field = |x, y| if y == 0 { 1 } else { 2 + (x + y) % 2 };
    let stones: String = (1..49)
        .map(|at| (at % 7, at / 7))
        .map(|(x, y)| format!("{x},{y},{}\n", field(x, y)))
        .collect();
    brain.expect(&format!("BOARD\n{stones}DONE"), "0,0");
    assert_eq!(
        brain.chatter.last().unwrap(),
        "MESSAGE every point is forbidden, this one as overline"
    );
}

#[test]
fn a_five_already_on_the_board_and_unequal_counts_are_played_on() {
    let mut brain = Brain::ready(15, 1);
    let stones: String =
        (0..5).map(|x| format!("{x},0,2\n")).chain((0..4).map(|x| format!("{x},9,2\n"))).collect();
    brain.expect(&format!("BOARD\n{stones}DONE"), "4,9");
}

#[test]
fn a_rectangle_has_its_own_edges() {
    let mut brain = Brain::ready(15, 0);
    brain.expect("RECTSTART 22,9", "OK");
    brain.expect("TURN 0,9", "ERROR point 0,9 is off the board");
    brain.expect(&board("q9r9a1s9k1t9c3u9"), "21,8");
    brain.expect("RESTART", "OK");
    brain.expect("BEGIN", "11,4");
}

#[test]
fn dead_stones_block_like_the_edge_and_count_for_nobody() {
    let row = |y, fields: &str| -> String {
        let stones = fields.chars().enumerate().filter(|&(_, field)| field != '.');
        stones.map(|(x, field)| format!("{x},{y},{field}\n")).collect()
    };
    // The brain's row has no five to make, and the opponent's is not boxed in by a dead stone.
    let mut brain = Brain::ready(15, 11);
    let stones = [row(2, "31113"), row(4, "3111.3"), row(8, "32222.1")].concat();
    brain.expect(&format!("BOARD\n{stones}DONE"), "5,8");
}

fn swap2(brain: &mut Brain, moves: &str) -> String {
    let lines: String =
        shisan::parse_points(moves).unwrap().iter().map(|p| format!("{},{}\n", p.x, p.y)).collect();
    brain.ask(&format!("SWAP2BOARD\n{lines}DONE"))
}

#[test]
fn swap2_takes_the_better_colour() {
    let mut brain = Brain::ready(15, 1);
    assert_eq!(swap2(&mut brain, "h8a1i8"), "SWAP");
    assert_eq!(swap2(&mut brain, "h8a1i8o1h9"), "SWAP");
    assert!(point(&swap2(&mut brain, "a1h8o1")).x < 15);
    let reply = swap2(&mut brain, "a1h8o1i8a15");
    brain.expect(&format!("TURN {reply}"), &format!("ERROR point {reply} is occupied"));
}

#[test]
fn swap2_openings_are_legal_and_vary() {
    let mut brain = Brain::ready(15, 4);
    brain.send("INFO max_node 0\nINFO timeout_turn 60");
    let openings: HashSet<_> = (0..8).map(|_| swap2(&mut brain, "")).collect();
    assert!(openings.len() > 1);
    for opening in openings {
        let points: Vec<_> = opening.split(' ').map(point).collect();
        assert_eq!((points.len(), points[0]), (3, Point::new(7, 7)));
        let mut position = Position::new(Rule::Renju, 15).unwrap();
        assert!(points.iter().all(|&point| position.play(point) == Ok(Verdict::Legal)));
    }
}

#[test]
fn play_against_a_person_varies_unless_the_nodes_are_limited() {
    let mut brain = Brain::ready(15, 0);
    let mut replies = |settings: &str| {
        brain.send(settings);
        let reply = |_| {
            brain.expect("RESTART", "OK");
            brain.ask_move("TURN 7,7")
        };
        HashSet::<_>::from_iter((0..20).map(reply)).len()
    };
    assert_eq!(replies("INFO game_type 0\nINFO thread_num 1"), 1);
    assert!(replies("INFO max_node 0\nINFO timeout_turn 0") > 1);
}

#[test]
fn an_opening_is_replayed_under_its_rule_and_answered_on_one_line() {
    let mut brain = Brain::ready(15, 4);
    brain.expect("OPENING Taraguchi-10\nDONE", "7,7");
    brain.expect("OPENING swap\n7,7\n0,0\n8,7\nDONE", "SWAP");
    brain.expect("OPENING rif\n7,7\n7,8\n8,8\nswap\n6,9\n8,7\n0,0\nDONE", "0,0");
    brain.expect("OPENING rif\n7,7\n7,9\nDONE", "ERROR h10 is not within the central 3x3 square");
    assert!(brain.ask("OPENING sakata\n7,7\nDONE").starts_with("ERROR the opening rules are rif,"));
    let offers = brain.ask("OPENING yamaguchi\n7,7\n7,8\n8,8\n5\nSTAY\n6,9\nDONE");
    assert_eq!(offers.split(' ').map(point).collect::<HashSet<_>>().len(), 5);
}
