//! The brain as Yixin-Board's engine.

use shisan::Point;

use crate::driver::{Brain, QUIET, board, command, point, text};

/// After the GUI's start-up sequence.
fn launch(detail: u8) -> Brain {
    let mut command = command();
    command.arg("--force-utf8");
    let mut brain = Brain::launch_from(command);
    brain.expect(&format!("info show_detail {detail}\nyxshowinfo\nSTART 15 15"), "OK");
    brain.send(
        "INFO max_node 20000\nINFO max_depth 225\nINFO hash_size 65536\nINFO caution_factor 1",
    );
    brain
}

fn set_up(moves: &str) -> String {
    format!("yx{}", board(moves))
}

fn last_search_line(brain: &Brain) -> &str {
    brain.chatter.iter().rfind(|line| line.starts_with("MESSAGE depth")).unwrap()
}

#[test]
fn rule_two_is_renju_only_there_and_a_query_gets_no_reply() {
    let ask = format!(
        "INFO rule 2\nyxquerydatabaseallt\n7,7\ndone\n{}\nyxshowforbid",
        set_up("f8a1g8o1h6a15h7o15")
    );
    launch(1).expect(&ask, "FORBID 0707.");
    Brain::ready(15, 0).expect(&ask, "FORBID .");
}

#[test]
fn the_hash_outlasts_start_until_it_is_cleared() {
    let mut brain = launch(0);
    let mut nodes = |before: &str| {
        brain.expect(&format!("{before}INFO max_depth 8\nstart 15"), "OK");
        brain.ask_move(&board(QUIET));
        last_search_line(&brain).split(' ').nth(6).unwrap().parse::<u64>().unwrap()
    };
    let first = nodes("");
    assert_ne!(nodes(""), first);
    assert_eq!(nodes("yxhashclear\n"), first);
}

#[test]
fn several_lines_are_shown_and_win_rates_only_to_a_gui_that_knows_them() {
    let mut brain = launch(1);
    let best = brain.ask_move(&format!("{}\nyxnbest 3", set_up(QUIET)));
    assert!(brain.chatter.contains(&format!("MESSAGE REALTIME BEST {}", text(best))));
    let named = Point::new(best.y, 14 - best.x);
    assert!(last_search_line(&brain).contains(&format!(" pv {named} ")));

    let mut brain = launch(3);
    brain.send(&format!("{}\nyxnbest 3", set_up(QUIET)));
    let lines = Vec::from_iter(
        std::iter::repeat_with(|| brain.reply()).take_while(|line| line.starts_with("INFO ")),
    );
    let last = &lines[lines.len() - 7..];
    assert_eq!([&last[0], &last[1], &last[6]], ["INFO PV 2", "INFO NUMPV 3", "INFO PV DONE"]);
}

#[test]
fn a_blocked_move_gives_way_to_the_next_win() {
    let mut brain = launch(0);
    let mut ask = |before: &str, moves| {
        let best = brain.ask_move(&format!("{before}{}", board(moves))).to_string();
        (best, last_search_line(&brain).split(' ').nth(4).unwrap().to_owned())
    };
    let answer = |best: &str, score: &str| (best.to_owned(), score.to_owned());
    let open_three = "h8a1i8o1j8a15";
    assert_eq!(ask("yxblock\n6,7\ndone\n", open_three), answer("k8", "+M3"));
    let (other, score) = ask("yxblock\n10,7\ndone\n", open_three);
    assert!(other != "g8" && other != "k8" && score != "+M3", "{other} {score}");
    assert_eq!(ask("yxblockundo\n6,7\ndone\n", open_three), answer("g8", "+M3"));
    assert_eq!(ask("yxblockreset\n", "g8f8h8o1i8a15j8o15"), answer("k8", "+M1"));
    assert_eq!(ask("yxblock\n10,7\ndone\n", "a1g8f8h8o1i8a15j8").1, "-M2");
}

#[test]
fn balancing_moves_follow_the_target() {
    let mut brain = launch(0);
    let mut score_after = |request: &str| {
        let reply = brain.ask(&format!("INFO max_node 700000\n{}\n{request}", set_up(QUIET)));
        let added = Vec::from_iter(reply.split(' ').map(|word| point(word).to_string()));
        brain.ask_move(&format!(
            "INFO max_node 10000\n{}",
            board(&format!("{QUIET}{}", added.concat()))
        ));
        let score: i32 = last_search_line(&brain).split(' ').nth(4).unwrap().parse().unwrap();
        (added.len(), if added.len() == 1 { -score } else { score })
    };
    for (request, count, target) in [("one -200", 1, -200), ("two 0", 2, 0), ("two 200", 2, 200)] {
        let (added, score) = score_after(&format!("yxbalance{request}"));
        assert!(added == count && (score - target).abs() < 100, "{score} for {request}");
    }
}
