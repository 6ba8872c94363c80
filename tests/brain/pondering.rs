//! Thinking in the opponent's time. It never ends by itself here, so a command that failed to
//! interrupt it would hang.

use crate::driver::{Brain, QUIET, board};

/// It has made its move after `moves`.
fn having_moved(settings: &str, moves: &str) -> Brain {
    let mut brain = Brain::launch();
    brain.expect(&format!("START 15\nINFO timeout_turn 100\n{settings}"), "OK");
    brain.ask_move(&board(moves));
    brain.chatter.clear();
    brain
}

/// Under Wine or an emulator, the process that is watched need not be the brain.
fn is_native() -> bool {
    std::env::var_os("SHISAN_RUNNER").is_none()
}

#[test]
fn it_ponders_only_where_that_is_asked_for_and_makes_sense() {
    if !is_native() {
        return eprintln!("skipped: not native");
    }
    assert!(having_moved("INFO pondering 1", QUIET).is_busy());
    assert!(!having_moved("", QUIET).is_busy());
    for setting in ["level 9", "max_node 100000", "max_depth 30"] {
        let brain = having_moved(&format!("INFO pondering 1\nINFO {setting}"), QUIET);
        assert!(!brain.is_busy(), "{setting}");
    }
    // The brain makes a five, and an open four.
    for moves in ["h8a1i8o1j8a15k8o15", "h8a1i8o1j8a15"] {
        assert!(!having_moved("INFO pondering 1", moves).is_busy(), "{moves}");
    }
    for command in ["STOP", "INFO pondering 0", "RESTART", "TAKEBACK 4,5", "PLAY 14,14"] {
        let mut brain = having_moved("INFO pondering 1", QUIET);
        brain.send(command);
        assert!(!brain.is_busy(), "{command}");
    }
}

#[test]
fn commands_are_answered_in_silence_and_within_the_memory_and_it_goes_on_after_them() {
    if !is_native() {
        return eprintln!("skipped: not native");
    }
    let mut brain = Brain::launch();
    brain.send("INFO pondering 1\nINFO max_memory 25165824\nINFO thread_num 2");
    brain.expect("yxshowinfo\nSTART 15\nINFO timeout_turn 400", "OK");
    let played = brain.ask_move(&board(QUIET));
    brain.chatter.clear();
    // Yixin-Board sends the board again, to ask for its forbidden points.
    let again = format!("START 15\nyx{}", board(&format!("{QUIET}{played}")));
    for (command, reply) in [("INFO time_left 9000\nyxshowforbid", "FORBID ."), (&again, "OK")] {
        assert!(brain.is_busy(), "before {command}");
        brain.expect(command, reply);
    }
    assert!(brain.is_busy() && brain.chatter.is_empty(), "{:?}", brain.chatter);
    brain.ask_move("TURN 14,14");
    assert!(brain.peak_bytes() < 24 << 20, "{}", brain.peak_bytes());
}

#[test]
fn end_and_the_end_of_the_input_end_it() {
    for (ending, close_input) in [("END", false), ("", true)] {
        let mut brain = having_moved("INFO pondering 1", QUIET);
        assert!(!is_native() || brain.is_busy());
        brain.send(ending);
        let (replies, status) = brain.finish(close_input);
        assert_eq!((replies, status.code()), (vec![], Some(0)));
    }
}
