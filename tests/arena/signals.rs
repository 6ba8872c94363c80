//! No process outlives the match.

use std::{
    fs,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::harness::{Run, Scratch, counts};

/// It starts a child, notes both process ids, and never moves.
const PARENT: &str =
    "sh -c 'read start; echo OK; grep -q DONE && { sleep 999 & echo $$ $! >> pids; wait; }'";

fn wait_until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !done() {
        assert!(Instant::now() < deadline, "waited in vain");
        thread::sleep(Duration::from_millis(10));
    }
}

fn is_gone(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

pub fn signal(name: &str, pid: &str) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success()
    );
}

/// The match, and the ids of its thinking brain and of that brain's child.
fn start_match(scratch: &Scratch) -> (Child, Vec<String>) {
    let mut command = scratch.play(&["plain"], "--turn-ms 999000 --out out");
    let running = command.arg(PARENT).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::read_to_string(scratch.path("pids")).is_ok_and(|pids| pids.ends_with('\n')));
    (running, scratch.read("pids").split_whitespace().map(String::from).collect())
}

#[test]
fn ctrl_c_ends_brains_and_their_children_and_costs_nobody_a_game() {
    for name in ["INT", "TERM"] {
        let scratch = Scratch::new();
        let (mut running, pids) = start_match(&scratch);
        let second = scratch.play(&["plain"], "--turn-ms 999000 --out out").arg(PARENT).error();
        assert!(second.contains("another match is running in out"), "{second}");
        signal(name, &running.id().to_string());
        assert_eq!(running.wait().unwrap().code(), Some(130));
        wait_until(|| pids.iter().all(|pid| is_gone(pid)));
        assert_eq!(scratch.read("out/games.jsonl"), "");
    }
}

#[test]
fn a_brain_does_not_survive_a_killed_match() {
    let scratch = Scratch::new();
    let (mut running, pids) = start_match(&scratch);
    running.kill().unwrap();
    running.wait().unwrap();
    wait_until(|| is_gone(&pids[0]));
    signal("KILL", &pids[1]);
}

#[test]
fn suspending_the_match_forfeits_nobody() {
    let scratch = Scratch::new();
    // The reply comes after its limit, whatever the machine's load, but the match has stood still.
    let options = "--turn-ms 1000 --tolerance-ms 500 --draw-after 8";
    let output = scratch.play(&["suspend:suspended", "plain"], options).output().unwrap();
    assert!(scratch.path("suspended").exists());
    let summary = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(counts(&summary), [0, 2, 0, 0]);
}
