//! Input that arrives while the brain thinks.

use crate::driver::{Brain, QUIET, board, point};

fn thinking_for_an_hour(threads: usize) -> Brain {
    let mut brain = Brain::launch();
    let settings =
        format!("INFO timeout_turn 3600000\nINFO max_memory 40000000\nINFO thread_num {threads}");
    brain.expect(&format!("START 15\n{settings}"), "OK");
    brain.send(&board(QUIET));
    brain.wait_until_thinking();
    brain
}

#[test]
fn stop_and_a_zero_limit_bring_exactly_one_move() {
    for (interruption, threads) in [("INFO timeout_turn 0", 1), ("STOP", 2), ("yxstop", 1)] {
        let mut brain = thinking_for_an_hour(threads);
        brain.ask_move(interruption);
        assert!(brain.ask("ABOUT").starts_with("name="));
    }
}

#[test]
fn a_stop_does_not_touch_the_next_search() {
    let mut brain = thinking_for_an_hour(1);
    brain.ask_move("STOP");
    brain.ask_move(&format!("STOP\nINFO max_depth 7\n{}", board(QUIET)));
    assert!(brain.chatter.last().unwrap().starts_with("MESSAGE depth 7-"));
}

#[test]
fn end_during_a_search_exits_without_a_move() {
    let mut brain = thinking_for_an_hour(2);
    brain.send("END");
    let (replies, status) = brain.finish(false);
    assert_eq!((replies, status.code()), (vec![], Some(0)));
}

#[test]
fn a_piped_script_gets_every_reply_fully_searched() {
    for ending in ["END", "INFO timeout_turn 0\nEND", ""] {
        let mut brain = Brain::launch();
        brain
            .send(&format!("START 15\nINFO max_depth 12\n{0}\n{0}\nABOUT\n{ending}", board(QUIET)));
        let (replies, status) = brain.finish(true);
        assert!(status.success() && replies.len() == 4 && replies[0] == "OK", "{replies:?}");
        assert!(point(&replies[1]).x < 15 && point(&replies[2]).x < 15);
        assert!(brain.chatter.last().unwrap().starts_with("MESSAGE depth 12-"));
    }
}

#[test]
fn a_script_longer_than_the_queue_loses_nothing() {
    let mut brain = Brain::ready(15, 0);
    brain.send(&format!("INFO max_node 200000\n{}\n{}END", board(QUIET), "RESTART\n".repeat(400)));
    assert_eq!(brain.finish(false).0.len(), 401);
}
