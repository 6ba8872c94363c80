//! The brain as Yixin-Board's engine.

use std::collections::HashSet;

use shisan::{Point, parse_points};

use crate::driver::{Brain, QUIET, board, command, point, text};

/// After the GUI's start-up sequence.
pub fn launch(detail: u8) -> Brain {
    let mut command = command();
    command.arg("--force-utf8");
    let mut brain = Brain::launch_from(command);
    brain.expect(&format!("info show_detail {detail}\nyxshowinfo\nSTART 15 15"), "OK");
    brain.send(
        "INFO max_node 20000\nINFO max_depth 225\nINFO hash_size 65536\nINFO caution_factor 1",
    );
    // The GUI sends none, and so gets other openings each time.
    brain.send("INFO seed 1");
    brain
}

pub fn set_up(moves: &str) -> String {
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

    let ranks =
        brain.chatter.iter().filter_map(|it| it.split_once(" multipv ")?.1.split(' ').next());
    assert!(Vec::from_iter(ranks).ends_with(&["3", "2", "1"]), "{:?}", brain.chatter);
    assert!(last_search_line(&brain).contains(" multipv 1 ev "));
    brain.ask_move(&board(QUIET));
    assert!(!last_search_line(&brain).contains("multipv"));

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
    assert_eq!(score_after("yxbalanceone -600").0, 1);
    // Two searches of one position can differ by 250, so the targets lie far apart.
    let scores = [-500, 0, 500].map(|target| {
        let (added, score) = score_after(&format!("yxbalancetwo {target}"));
        assert!(added == 2 && (score - target).abs() < 300, "{score} for {target}");
        score
    });
    assert!(scores.is_sorted(), "{scores:?}");
}

/// The `MESSAGE`s that `request` brings, which must bring no other line.
pub fn messages(brain: &mut Brain, request: &str) -> Vec<String> {
    brain.chatter.clear();
    assert!(brain.ask(&format!("{request}\nABOUT")).starts_with("name="), "after {request:?}");
    brain.chatter.iter().map(|line| line["MESSAGE ".len()..].to_owned()).collect()
}

pub fn points(moves: &str) -> String {
    parse_points(moves).unwrap().into_iter().map(|it| text(it) + "\n").collect::<String>() + "done"
}

#[test]
fn no_comment_or_path_is_taken_for_a_command() {
    let mut brain = launch(0);
    let edit = |comment: &str, moves| format!("yxedittextdatabase \"{comment}\"{}", points(moves));
    let told = messages(&mut brain, &edit("a good move\nend of the line", "h8"));
    assert!(matches!(&told[..], [only] if only.contains("does nothing")), "{told:?}");
    let long = (4070..4080).map(|length| "x".repeat(length));
    let comments =
        ["", "done\n\nEND\n", "say \\\"\nend\\\\", &"\\\"end".repeat(9000)].map(String::from);
    for comment in comments.into_iter().chain(long) {
        for moves in ["", "h8i9"] {
            assert!(messages(&mut brain, &edit(&comment, moves)).is_empty());
        }
    }
    for request in [
        "yxhashdump\nend",
        "yxlibtodb\nend games.lib",
        "yxdbtolib\nend",
        "yxeditlabeldatabase 3,4 end\n7,7\ndone",
        "yxedittvddatabase 2 -1 50 0\ndone",
        "yxdeletedatabaseall wl recursive\n7,7\ndone",
        "yxforbid add 7 7 0",
        "yxresign",
    ] {
        assert_eq!(messages(&mut brain, request).len(), 1, "{request}");
    }
    let unclosed = format!("yxedittextdatabase \"{}", "x".repeat(70_000));
    brain.expect(&unclosed, "ERROR a comment may have 65536 characters");
    brain.expect("BEGIN", "7,7");
}

#[test]
fn a_scan_of_defences_marks_every_move() {
    let mut brain = launch(1);
    let best = brain.ask_move(&format!("{}\nyxsearchdefend", set_up("h8a8i8o8j8")));
    let last = brain.chatter.rsplit(|line| line == "MESSAGE REALTIME REFRESH").next().unwrap();
    let marked = |word: &str| {
        let prefix = format!("MESSAGE REALTIME {word} ");
        HashSet::<_>::from_iter(last.iter().filter_map(|it| it.strip_prefix(&prefix)).map(point))
    };
    let (lost, searched) = (marked("LOSE"), marked("DONE"));
    assert!(searched.is_subset(&HashSet::from_iter(parse_points("g8k8").unwrap())));
    assert!(searched.contains(&best) && lost.union(&searched).count() == 220);
}

#[test]
fn a_blocked_path_counts_only_in_its_own_position() {
    let mut brain = launch(0);
    let four = "g8f8h8o1i8a15j8o15";
    let path = points(&format!("{four}k8"));
    let mut makes_five = |before: &str, moves| {
        brain.ask_move(&format!("{before}\n{}", board(moves))).to_string() == "k8"
    };
    assert!(!makes_five(&format!("yxblockpath\n{path}"), four));
    assert!(makes_five("", "g8f8h8o1i8a15j8a1"));
    assert!(makes_five(&format!("yxblockpathundo\n{path}"), four));
    assert!(makes_five(&format!("yxblockpath\n{path}\nyxblockpathreset"), four));
}

#[test]
fn a_rectangle_takes_the_row_first() {
    let mut brain = launch(0);
    brain.expect("start 20 9", "OK");
    brain.expect("BEGIN", "4,10");
    brain.ask_move("TURN 8,19");
    brain.expect("TURN 9,0", "ERROR point 9,0 is off the board");
}

/// The points of the lines that have one, each after its prefix.
fn stones(lines: &[String], prefixes: &[&str]) -> Vec<Point> {
    assert_eq!(lines.len(), prefixes.len(), "{lines:?}");
    let rest = lines.iter().zip(prefixes).map(|(line, prefix)| line.strip_prefix(prefix).unwrap());
    let stones = Vec::from_iter(rest.map(|rest| point(&rest.trim().replace(' ', ","))));
    assert_eq!(HashSet::<_>::from_iter(&stones).len(), stones.len());
    stones
}

#[test]
fn swap2_is_answered_in_messages() {
    let mut brain = launch(0);
    let opening = messages(&mut brain, "INFO rule 1\nyxswap2step1");
    stones(&opening, &["SWAP2 MOVE1", "SWAP2 MOVE2", "SWAP2 MOVE3"]);
    for (moves, step, reply) in [
        ("h8a1i8", 2, "SWAP2 SWAP1 YES"),
        ("a1h8o1", 2, "SWAP2 SWAP1 NO"),
        ("h8a1i8o1h9", 3, "SWAP2 SWAP2 YES"),
        ("a1h8o1i8a15", 3, "SWAP2 SWAP2 NO"),
    ] {
        assert_eq!(messages(&mut brain, &format!("{}\nyxswap2step{step}", set_up(moves))), [reply]);
    }
}

#[test]
fn the_guis_node_limit_does_not_make_every_game_open_alike() {
    let mut brain = launch(0);
    let mut different = |seed: u8| {
        let step = format!("INFO seed {seed}\nINFO max_node 500\nyxhashclear\nyxswap2step1");
        HashSet::<_>::from_iter((0..6).map(|_| messages(&mut brain, &step))).len()
    };
    assert!(different(0) > 1);
    assert_eq!(different(7), 1);
}

#[test]
fn soosorv_is_answered_in_messages_also_with_no_time() {
    for limit in ["INFO max_node 20000", "INFO timeout_turn 0"] {
        let mut brain = launch(0);
        brain.send(&format!("INFO rule 2\n{limit}"));
        let three = messages(&mut brain, "yxsoosorvstep1");
        let three = stones(&three, &["SOOSORV MOVE1", "SOOSORV MOVE2", "SOOSORV MOVE3"]);
        assert!(
            (0..).zip(three).all(|(reach, it)| it.x.abs_diff(7).max(it.y.abs_diff(7)) <= reach)
        );

        let mut step =
            |step, moves| messages(&mut brain, &format!("yxsoosorvstep{step}\n{}", points(moves)));
        // Against two black stones side by side, a white one in the corner cannot be made up for.
        assert_eq!(step("2", "h8a1i8"), ["SOOSORV SWAP1 YES"]);
        let fourth = step("3", "h8h9j10");
        let (fourth, offers) = fourth[0].rsplit_once(' ').unwrap();
        stones(&[fourth.into()], &["SOOSORV MOVE4"]);
        assert!((1..=8).contains(&offers.parse().unwrap()));
        assert_eq!(step("4 1", "h8a1i8o1"), ["SOOSORV SWAP2 NO"]);
        assert_eq!(step("4 2", "a1h8o1i8"), ["SOOSORV SWAP2 YES"]);
        let offers = step("5 8", "h8h9h10h7");
        assert_eq!([&offers[0], &offers[9]], ["SOOSORV MOVE5 REFRESH", "SOOSORV MOVE5 DONE"]);
        let offers = stones(&offers[1..9], &["SOOSORV MOVE5"; 8]);
        assert!(
            offers.iter().all(|it| it.x == 7 || !offers.contains(&Point::new(14 - it.x, it.y)))
        );
        assert_eq!(step("6", "h8h9i8i9j8a1"), ["SOOSORV MOVE5C 0 0"]);
    }
}
