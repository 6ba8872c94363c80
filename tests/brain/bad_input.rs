//! Bad input gets one short line that names the cause, and changes nothing.

use crate::driver::{Brain, board};

/// White has a four on row 8, blocked at c8.
const MUST_BLOCK: &str = "c8d8a1e8o1f8a15";

#[test]
fn each_bad_command_names_its_cause_and_keeps_the_position() {
    let mut brain = Brain::launch();
    brain.expect("TURN 7,7", "ERROR there is no board yet: send START");
    brain.expect("START 15", "OK");
    brain.send(&board(MUST_BLOCK).replace("BOARD", "yxboard"));
    for (command, reply) in [
        ("TURN 3,7", "ERROR point 3,7 is occupied"),
        ("TURN 15,0", "ERROR point 15,0 is off the board"),
        ("TURN -1,263", "ERROR point -1,263 is off the board"),
        ("TURN 7", "ERROR expected x,y, got '7'"),
        (
            "PLAY 99999999999999999999999999,1",
            "ERROR expected x,y, got '999999999999999999999999...'",
        ),
        ("TAKEBACK 9,9", "ERROR point 9,9 holds no stone"),
        ("START 23", "ERROR size 23 is not supported, only 5 to 22"),
        ("RECTSTART 15,4", "ERROR size 4 is not supported, only 5 to 22"),
        ("START", "ERROR expected a board size, got ''"),
        ("RESTART now", "ERROR unexpected 'now' after the command"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "ERROR point 1,1 is occupied"),
        ("BOARD\n1,1,1\n2,2,7\nx\nDONE", "ERROR board line 2: field 7 is not 1, 2 or 3"),
        ("SWAP2BOARD\n1,1\nDONE", "ERROR Swap2 has 0, 3 or 5 stones, not 1"),
        ("INFO rule 16\nTURN 0,5", "ERROR INFO rule '16': unsupported rule"),
        ("INFO max_node lots\nBEGIN", "ERROR INFO max_node 'lots': not a whole number in range"),
        ("INFO thread_num -2\nBEGIN", "ERROR INFO thread_num '-2': must not be negative"),
        ("HELLO\u{7}\u{e9} there", "UNKNOWN command 'HELLO??'"),
        ("INFO level 11\nBEGIN", "ERROR INFO level '11': must be from 1 to 10"),
        ("DONE", "UNKNOWN command 'DONE'"),
    ] {
        brain.expect(command, reply);
    }
    brain.expect("TURN 6,7", "7,7");
}

#[test]
fn a_corrected_value_and_an_unknown_key_get_no_reply() {
    let mut brain = Brain::ready(15, 0);
    brain.expect(
        &format!("INFO rule 77\nINFO rule 1\nINFO\nINFO folder {}\nBEGIN", "x".repeat(9000)),
        "7,7",
    );
}

#[test]
fn too_little_memory_is_refused_until_there_is_more() {
    let mut brain = Brain::ready(15, 0);
    brain.send("INFO max_memory 1000000");
    for _ in 0..2 {
        brain.expect("TURN 7,7", "ERROR the memory limit is too low: 17825792 bytes are needed");
    }
    brain.ask_move("INFO max_memory 17825792\nTURN 7,7");
}

#[test]
fn floods_and_foreign_bytes_are_survived() {
    let mut brain = Brain::ready(15, 0);
    brain.send_bytes(b"\xff\xfe\x00\x80\n");
    assert_eq!(brain.reply(), "UNKNOWN command '????'");
    brain.expect(&"x".repeat(20_000_000), "ERROR the line is too long");
    let endless = format!("BOARD\n{}DONE", "1,1,1\n".repeat(300_000));
    brain.expect(&endless, "ERROR board line 485: more stones than any board has points");
    brain.expect("BEGIN", "7,7");
    brain.send("BOARD\n1,1,1");
    assert_eq!(brain.finish(true).0, ["ERROR the input ended before DONE"]);
}

#[test]
fn case_spaces_and_a_byte_order_mark_are_accepted() {
    let mut brain = Brain::launch();
    brain.expect("\u{feff}  start\t15 \n\n   ", "OK");
    brain.expect(&board(&format!("{MUST_BLOCK}g8")).to_lowercase().replace(',', " , "), "7,7");
}
