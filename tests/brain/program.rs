//! The command line, the settings file, logging and memory.

use std::fs;

use crate::driver::{Brain, QUIET, board, board_of, command, installed};

fn run(arguments: &[&str]) -> (bool, String) {
    let output = command().args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn help_version_and_a_wrong_argument() {
    assert!(matches!(run(&["--help"]), (true, help) if help.contains("pbrain-shisan bench")));
    assert_eq!(
        run(&["--version"]),
        (true, format!("pbrain-shisan {}\n", env!("CARGO_PKG_VERSION")))
    );
    assert_eq!(
        run(&["--fast"]),
        (false, "ERROR unknown arguments \"--fast\"; try --help\n".into())
    );
}

#[test]
fn a_path_can_be_forced_and_changes_no_result() {
    let search = |arguments: &[&str]| {
        let mut command = command();
        command.args(arguments);
        let mut brain = Brain::launch_from(command);
        brain.expect("START 15", "OK");
        brain.ask_move(&format!("INFO max_depth 9\n{}", board(QUIET)));
        brain.chatter.last().unwrap().split(" n/ms").next().unwrap().to_owned()
    };
    assert_eq!(search(&["--cpu", "portable"]), search(&[]));
    assert!(matches!(run(&["--cpu", "z80"]), (false, error) if error.contains("no \"z80\" path")));
}

/// The same on every system and processor. A change to the search or the weights updates it.
#[test]
fn the_bench_signature() {
    let (_, output) = run(&["bench"]);
    assert_eq!(output.lines().find(|line| line.starts_with("nodes: ")), Some("nodes: 337056"));
}

#[test]
fn logs_are_off_unless_asked_for_and_are_debug_lines() {
    for (filter, logs) in [(None, false), (Some("debug"), true), (Some("shisan=x=y,/["), true)] {
        let mut command = command();
        command.envs(filter.map(|filter| ("RUST_LOG", filter)));
        let mut brain = Brain::launch_from(command);
        brain.expect("START 15", "OK");
        assert_eq!(brain.chatter.iter().any(|line| line.starts_with("DEBUG ")), logs);
    }
}

#[test]
fn the_settings_file_is_read_as_notepad_saves_it_and_yields_to_the_manager() {
    let (folder, command) = installed();
    let text =
        "\u{feff}# for the children\r\n\r\n Level = 1 \r\nlevle 2\r\nINFO max_depth 5\r\nrule x";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        fs::write(folder.path().join("pbrain-shisan.cfg"), bytes).unwrap();
        let mut brain = Brain::launch_from(command());
        brain.expect("START 15", "OK");
        assert_eq!(brain.chatter, ["MESSAGE pbrain-shisan.cfg line 4: unknown key 'levle'"]);
        brain.expect(
            "BEGIN",
            "ERROR pbrain-shisan.cfg line 6: INFO rule 'x': not a whole number in range",
        );
        for (setting, depth) in [("", 1), ("INFO level 10\n", 5)] {
            brain.ask_move(&format!("{setting}{}", board(QUIET)));
            assert!(brain.chatter.last().unwrap().starts_with(&format!("MESSAGE depth {depth}-")));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_search_and_a_flood_stay_within_32_mb() {
    let mut brain = Brain::ready(22, 4);
    brain.send("INFO max_memory 33554432\nINFO thread_num 2\nINFO max_node 4000000");
    brain.expect(&"x".repeat(40_000_000), "ERROR the line is too long");
    brain.ask_move(&board(QUIET));
    assert!(brain.peak_bytes() < 32 << 20, "{}", brain.peak_bytes());
}

/// Stones all over a board of size 22.
#[cfg(target_os = "linux")]
const SPREAD: &str =
    "j2k2o4r17r19a2q5k9g5q18s15f8n17v22c9u22h9a16a12a14p3m14a5v19u12i20p22f1j19q20";

#[cfg(target_os = "linux")]
#[test]
fn requests_that_take_many_searches_stay_within_17_mb() {
    let peak_after = |request: &str| {
        let mut brain = Brain::ready(22, 0);
        brain.ask(&format!(
            "INFO max_memory 17825792\nINFO max_node 30000\nyx{}\n{request}",
            board(SPREAD)
        ));
        brain.peak_bytes()
    };
    for request in ["yxbalancetwo 0", "yxsearchdefend", "SWAP2BOARD\nDONE", "OPENING swap\nDONE"] {
        assert!(peak_after(request) < 17 << 20, "{request}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn all_rules_in_one_process_stay_within_17_mb() {
    let mut brain = Brain::ready(22, 0);
    brain.send("INFO max_memory 17825792\nINFO max_node 200000");
    for rule in [0, 1, 4, 8, 9] {
        brain.ask_move(&format!("INFO rule {rule}\nyx{}\nyxnbest 2", board(SPREAD)));
    }
    assert!(brain.peak_bytes() < 17 << 20, "{}", brain.peak_bytes());
}

#[test]
fn a_limit_on_nodes_gives_the_same_moves_whatever_was_searched_before_the_start() {
    let play = |brain: &mut Brain| {
        brain.expect("INFO max_node 40000\nSTART 15", "OK");
        let mut moves = shisan::parse_points(QUIET).unwrap();
        for _ in 0..12 {
            moves.push(brain.ask_move(&board_of(&moves)));
        }
        moves
    };
    let [mut fresh, mut used] = [(); 2].map(|()| Brain::ready(15, 4));
    used.ask_move(&format!("INFO max_node 400000\n{}", board(QUIET)));
    assert_eq!(play(&mut fresh), play(&mut used));
}

/// Or enough of them would pass any limit.
#[cfg(target_os = "linux")]
#[test]
fn a_further_thread_takes_its_memory_from_the_table() {
    if std::thread::available_parallelism().unwrap().get() == 1 {
        return eprintln!("skipped: the brain starts no second thread on one core");
    }
    let [one, two] = [1, 2].map(|threads| {
        let mut brain = Brain::ready(22, 4);
        brain.send(&format!("INFO max_memory 33554432\nINFO thread_num {threads}"));
        brain.ask_move(&format!("INFO max_node 1000000\n{}", board(QUIET)));
        brain.peak_bytes()
    });
    assert!(two < one + (1 << 18), "{one} and {two}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_and_the_one_that_outgrows_it_stay_within_70_mb() {
    let mut brain = Brain::ready(15, 0);
    brain.send("INFO max_memory 73400320\nINFO thread_num 1\nINFO max_node 0");
    for ms in [1100, 3000] {
        brain.ask_move(&format!("INFO timeout_turn {ms}\n{}", board(QUIET)));
    }
    assert!(brain.peak_bytes() < 70 << 20, "{}", brain.peak_bytes());
}
