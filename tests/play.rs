//! `shisan play`, through pipes.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use tempfile::TempDir;

/// A user's configuration folder, which is also where the game is started.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::create_dir(home.path("shisan")).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The output for these commands, which are separated by commas.
    fn play(&self, options: &str, commands: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shisan"));
        command.arg("play").args(options.split_whitespace()).current_dir(&self.0);
        command.env("XDG_CONFIG_HOME", self.0.path()).env("APPDATA", self.0.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(commands.replace(',', "\r\n").as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }
}

fn two_players(options: &str, commands: &str) -> String {
    Home::new().play(&format!("--two-players {options}"), commands)
}

/// The last board, and what follows it.
fn last(output: &str) -> &str {
    output.rsplit("\n\n").next().unwrap()
}

#[track_caller]
fn assert_has(output: &str, text: &str) {
    assert!(output.contains(text), "no {text:?} in\n{output}");
}

#[test]
fn a_five_is_highlighted_and_ends_the_game_until_it_is_undone() {
    let game = "a1,a2,B1,b2,,c1,c2,d1,d2,e1";
    let expected = "\
Freestyle, two players
    a b c d e
 1  # # # #(#)
 2  O O O O .
 3  . . . . .
 4  . . . . .
 5  . . . . .
Black wins.
The game is over. Try new or undo.
Black wins.
";
    assert_eq!(last(&two_players("--size 5", &format!("{game},e2"))), expected);
    assert_has(last(&two_players("--size 5", &format!("{game},undo,e5,e2"))), "White wins.");
}

#[test]
fn only_the_row_that_wins_is_highlighted() {
    let output = two_players(
        "--rule standard",
        "a1,h8,b1,h10,c1,h12,e1,j8,f1,j10,d2,j12,d3,l8,d4,l10,d5,l12,d1",
    );
    assert_has(last(&output), " 1  X X X(#)X X .");
    assert_eq!(last(&output).matches('#').count(), 5);
}

#[test]
fn a_full_board_is_a_draw() {
    let rows = "a1,c1,b1,d1,e1,a2,c2,b2,d2,e2,a3,c3,b3,d3,e3,a4,c4,b4,d4,e4,a5,c5,b5,d5,e5";
    assert!(two_players("--size 5", rows).ends_with("A draw: the board is full.\n"));
}

#[test]
fn a_refused_move_names_its_reason_and_costs_no_turn() {
    for (before, point, refusal) in [
        ("", "a1", "In Renju the first stone goes on the centre, h8."),
        ("h8,a1", "h8", "h8 is occupied."),
        ("h8,a1", "p3", "p3 is off the board."),
        ("h8,a1", "hello", "\"hello\" is no point or command. Try h8, or help."),
        ("h8,a1,i8,a3,j9,a5,j10,a7", "j8", "j8 is forbidden: double three."),
        ("h8,a1,d8,a3,f8,a5,j8,a7", "g8", "g8 is forbidden: double four."),
        ("h8,a1,i8,a3,j8,a5,l8,a7,m8,a9", "k8", "k8 is forbidden: overline."),
    ] {
        let output = two_players("--rule renju", &format!("{before},{point}"));
        assert!(output.ends_with(&format!("{refusal}\nBlack to move.\n")), "{output}");
    }
}

#[test]
fn forbidden_points_are_marked_on_blacks_turn_unless_switched_off() {
    let marks = |options: &str, more: &str| {
        let output = two_players(options, &format!("h8,a1,i8,a3,j9,a5,j10,a7{more}"));
        last(&output).matches('!').count()
    };
    assert!(marks("--rule renju", "") > 0);
    assert_eq!([marks("--rule renju", ",crosses"), marks("--rule renju", ",o15")], [0, 0]);
    assert_eq!([marks("--rule renju --no-crosses", ""), marks("", "")], [0, 0]);
}

#[test]
fn the_engine_answers_and_undo_swap_and_rule_keep_the_turns_right() {
    let home = Home::new();
    let stones = |options: &str, commands: &str| {
        let output = home.play(&format!("--level 1 {options}"), commands);
        let rows = last(&output).lines().skip(2).take(15).collect::<String>();
        [rows.matches('X').count(), rows.matches('O').count()]
    };
    assert_eq!(stones("", "h8"), [1, 1]);
    assert_eq!(stones("", "h8,a1,undo"), [1, 1]);
    assert_eq!(stones("", "h8,swap"), [2, 1]);
    assert_eq!(stones("", "h8,new"), [0, 0]);
    assert_eq!(stones("", "h8,new,new,undo"), [1, 1]);
    assert_eq!(stones("", "h8,two,a1"), [2, 1]);
    assert_eq!(stones("--colour white", "undo"), [1, 0]);
    assert_eq!(stones("--colour white", "a1,rule renju"), [1, 0]);
}

#[test]
fn the_hint_names_the_threats_and_its_reason() {
    for (rule, moves, lessons) in [
        (
            "freestyle",
            "a1,h8,a2,h9,a3,j8,a4,j9",
            ["You have a four: a five to make at a5.", "Try a5: it makes a five."],
        ),
        (
            "freestyle",
            "a1,h8,a2,h9,a3,j8,a4",
            ["Black has a four: a five to make at a5.", "Try a5: it blocks the four."],
        ),
        (
            "freestyle",
            "g8,a1,h8,o1,i8",
            [
                "Black has an open three: an open four to make at f8 or j8.",
                "it blocks the open three",
            ],
        ),
        (
            "standard",
            "e8,d8,f8,a1,g8,o1,h6,a15,h7,o15",
            ["You have a four-three to make at h8.", "Try h8: it makes a four-three"],
        ),
        (
            "renju",
            "h8,l10,i8,m11,j6,n12,j7,a1,o13",
            [
                "You have a forbidden trap to set at k9.",
                "a four whose block at j8 is forbidden to Black",
            ],
        ),
    ] {
        let output = two_players(&format!("--rule {rule}"), &format!("{moves},hint"));
        lessons.iter().for_each(|lesson| assert_has(last(&output), lesson));
    }
}

#[test]
fn a_saved_game_comes_back_and_no_other_file_is_overwritten() {
    let home = Home::new();
    let before = home.play("--two-players --rule caro --size 9", "e5,d4,save my game.json");
    let after = home.play("--rule renju", "load my game.json");
    assert!(last(&after).lines().take(11).eq(last(&before).lines().take(11)), "{after}");

    fs::write(home.path("notes"), "mine").unwrap();
    let output =
        home.play("--rule freestyle --two-players", "h8,save notes,load notes,load nothing");
    for cause in [
        "cannot write notes: it is not a saved game that Shisan wrote",
        "Cannot load notes: ",
        "Cannot load nothing: ",
    ] {
        assert_has(&output, cause);
    }
    assert!(output.ends_with("White to move.\n"));
    assert_eq!(fs::read_to_string(home.path("notes")).unwrap(), "mine");
    assert_has(&home.play("--two-players", "h8,save --force notes,load notes"), "Loaded notes.");
}

#[test]
fn control_characters_in_a_saved_game_do_not_reach_the_terminal() {
    let home = Home::new();
    fs::write(home.path("game"), r#"{"version":1,"rule":"\u001b[31mX","size":15,"moves":"h8","level":3,"person":"black","two_players":false}"#).unwrap();
    assert_has(&home.play("", "load game"), "is read: unknown variant ` [31mX`");
}

#[test]
fn version_1_files_open() {
    let home = Home::new();
    fs::write(
        home.path("shisan/settings.json"),
        r#"{"version": 1, "rule": "caro-exact", "level": 7}"#,
    )
    .unwrap();
    let game = r#"{"version": 1, "rule": "renju", "size": 9, "moves": "e5 d4 e6", "level": 2, "person": "white", "two_players": false}"#;
    fs::write(home.path("shisan-game.json"), game).unwrap();
    let output = home.play("", "load");
    assert!(output.starts_with("\nCaro Exact, level 7\n"), "{output}");
    for text in ["Renju, level 2", " 6  . . . .(X).", "White (you) to move."] {
        assert_has(last(&output), text);
    }
}

#[test]
fn the_rule_and_the_level_are_remembered() {
    let home = Home::new();
    assert!(home.play("--level 5", "rule exact five").starts_with("\nFreestyle, level 5\n"));
    assert!(home.play("", "level").starts_with("\nExact Five, level 5\n"));
    assert!(home.play("", "").starts_with("\nExact Five, level 6\n"));
}

#[test]
fn damaged_settings_give_a_warning_and_the_defaults_and_are_kept() {
    for damaged in [
        "{\"version\": 1, \"rul",
        r#"{"version": 1, "rule": "renju", "level": 11}"#,
        r#"{"version": 2}"#,
    ] {
        let home = Home::new();
        fs::write(home.path("shisan/settings.json"), damaged).unwrap();
        let output = home.play("", "h8");
        assert!(output.starts_with("\nFreestyle, level 3\n"));
        assert_has(&output, "Warning: using the defaults");
        assert_eq!(fs::read_to_string(home.path("shisan/settings.json")).unwrap(), damaged);

        assert_has(&home.play("", "level 2"), "The damaged settings are kept as");
        assert_eq!(
            fs::read_to_string(home.path("shisan/settings.damaged-1.json")).unwrap(),
            damaged
        );
        assert!(!home.play("", "").contains("Warning"));
    }
}

#[test]
fn a_game_is_saved_by_its_ending_and_upright_whichever_way_rows_count() {
    let home = Home::new();
    let options = "--two-players --rows bottom";
    let names = ["a.sgf", "a.psq", "a.lib", "a.txt", "a.json"];
    let saves = names.map(|name| format!("save {name}")).join(",");
    let output = home.play(options, &format!("h8,a15,{saves},save a.pos"));
    assert_has(last(&output), "n o\n15 (O).");
    assert_has(&output, "Not saved: the endings are");
    assert_has(&fs::read_to_string(home.path("a.sgf")).unwrap(), ";B[hh];W[aa]");
    // The first release wrote JSON under any name.
    fs::copy(home.path("a.json"), home.path("old.sgf")).unwrap();
    for name in names.into_iter().chain(["old.sgf"]) {
        assert_has(last(&home.play(options, &format!("load {name}"))), "n o\n15 (O).");
    }
    assert_has(last(&home.play("--two-players", "load a.json")), "n o\n 1 (O).");
}

#[test]
fn a_loaded_game_keeps_its_words_and_a_resignation_is_its_result() {
    let home = Home::new();
    fs::write(home.path("in.sgf"), "(;PB[Ann]RE[0];B[hh]C[fine];W[aa]C[far])").unwrap();
    let output = home.play("--two-players", "load in.sgf,undo,b2,resign,c3,save out.sgf,undo");
    assert_has(&output, "The game is resigned. Try new or undo.\nWhite wins by resignation.");
    assert!(output.ends_with("The resignation is taken back.\nBlack to move.\n"), "{output}");
    let saved = fs::read_to_string(home.path("out.sgf")).unwrap();
    assert!(saved.trim_end().ends_with("PB[Ann]RE[W+R]\n;B[hh]C[fine];W[bb])"), "{saved}");
}

#[test]
fn redo_repeats_what_was_undone_until_another_move_is_played() {
    let again = two_players("", "a1,b1,c1,undo,undo,redo,redo");
    assert_has(last(&again), " 1  X O(X).");
    assert_has(last(&two_players("", "a1,b1,undo,c1,redo")), "There is nothing to redo.");
}

#[test]
fn a_review_names_a_missed_five() {
    let output = two_players("--size 7", "a1,a3,b1,b3,c1,c3,d1,d3,g7,e3,review");
    assert_has(&output, "9. Black g7: misses a forced win; e1 was better.");
}

#[test]
fn an_opening_rule_is_played_step_by_step_and_two_passes_draw() {
    let steps = "h8,swap,h9,stay,k8,h10,stay,j9,offer,i8,i10,g8,pass,k1,k2,pass,pass";
    let output = two_players("--opening taraguchi-3", &format!("{steps},k1,pass,pass"));
    for text in [
        "Black to lay stone 1, Black's, on the centre.",
        "White to swap or stay.",
        "k8 is not within the central 5x5 square.",
        "Renju, two players, Taraguchi-3, D1 Kansei (Cold Star)",
        "Black to swap, stay, or offer 3 fifth moves.",
        "i10 is symmetrical to i8.\nBlack to offer fifth move 2 of 3.",
        " 8  . . . . . . * X * .",
        "k2 is not on offer.\nWhite to keep one of i8 g8 k1.",
        "pass is not possible now.",
    ] {
        assert_has(&output, text);
    }
    assert!(output.ends_with("A draw: both have passed.\n") && !last(&output).contains('*'));
    assert_has(&two_players("", "pass"), "Passing needs an opening rule.");
}

#[test]
fn shisan_takes_either_seat_and_undo_returns_to_the_persons_decision() {
    let home = Home::new();
    let output = home.play("--opening swap --level 1", "h8,a1,i8");
    assert!(output.ends_with("Shisan swaps, and takes Black.\nWhite (you) to move.\n"), "{output}");
    let output = home.play("--opening swap --level 1", "h8,a1,i8,undo");
    assert!(output.ends_with("Black (you) to lay stone 3, Black's, anywhere.\n"), "{output}");

    let output = home.play("--opening rif --level 1 --colour white", "swap");
    assert_has(&output, "White (you) to swap or stay, with 2 offers due.");
    assert!(output.ends_with("Black (you) to offer fifth move 1 of 2.\n"), "{output}");
}

#[test]
fn a_game_saved_within_its_opening_goes_on_there() {
    let (home, sample) = (Home::new(), include_str!("data/saved-game-v2.json"));
    fs::write(home.path("sample"), sample).unwrap();
    let output = home.play("--rows bottom", "load sample,save same");
    assert!(output.ends_with("Black to offer fifth move 3 of 3.\n"), "{output}");
    assert_eq!(fs::read_to_string(home.path("same")).unwrap().trim_end(), sample.trim_end());

    let output =
        home.play("", "load sample,c1,b15,pass,save a.sgf,load a.sgf,save b.json,load b.json,pass");
    assert_has(&output, "White to keep one of a15 b15 c1.");
    assert!(output.ends_with("A draw: both have passed.\n"), "{output}");
    let sgf = fs::read_to_string(home.path("a.sgf")).unwrap();
    assert_has(&sgf, "RU[Soosõrv-8]");
    assert_has(&sgf, ";B[bo]C[Rejected fifth moves: a15 c1 (rows from the top)];W[])");

    fs::write(home.path("wrong"), sample.replace(" 3 ", " 9 ")).unwrap();
    assert_has(&home.play("", "load wrong"), "9 offers are not from 1 to 8");
}

#[test]
fn not_even_force_saves_one_game_over_the_collection_that_it_came_from() {
    let (home, collection) = (Home::new(), "(;B[hh])(;B[aa])");
    fs::write(home.path("all.sgf"), collection).unwrap();
    let output = home.play("--two-players", "load all.sgf,i9,save --force all.sgf");
    assert_has(&output, "all.sgf is a loaded file with other lines");
    assert_eq!(fs::read_to_string(home.path("all.sgf")).unwrap(), collection);
}

#[test]
fn a_game_begins_with_a_named_opening_also_under_an_opening_rule() {
    let output = two_players("--start kagetsu", "");
    assert_has(&output, "D4 Kagetsu");
    assert!(output.ends_with("White to move.\n"), "{output}");
    let output = two_players("--start kagetsu --opening taraguchi-10", "");
    assert!(output.ends_with("White to swap or stay.\n"), "{output}");
}

#[test]
fn shisan_takes_a_central_stone_of_swap1_and_the_game_is_saved() {
    let home = Home::new();
    let output = home.play("--opening swap1 --level 1", "h8,save a.json,save a.sgf");
    assert_has(&output, "Shisan swaps, and takes Black.");
    assert!(home.play("", "load a.json").ends_with("White (you) to move.\n"));
    assert_has(&fs::read_to_string(home.path("a.sgf")).unwrap(), "RU[Swap1]");
}
