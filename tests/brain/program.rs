//! The command line, logging and memory.

use crate::driver::{Brain, command};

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

/// The same on every system and processor. A change to the search or the weights updates it.
#[test]
fn the_bench_signature() {
    let (_, output) = run(&["bench"]);
    assert_eq!(output.lines().find(|line| line.starts_with("nodes: ")), Some("nodes: 2070537"));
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

#[cfg(target_os = "linux")]
#[test]
fn a_long_search_and_a_flood_stay_within_32_mb() {
    let mut brain = Brain::ready(22, 4);
    brain.send("INFO max_memory 33554432\nINFO thread_num 2\nINFO max_node 4000000");
    brain.expect(&"x".repeat(40_000_000), "ERROR the line is too long");
    brain.ask_move(&crate::driver::board(crate::driver::QUIET));
    assert!(brain.peak_bytes() < 32 << 20, "{}", brain.peak_bytes());
}
