//! `shisan solve`, `verify`, `analyze` and `convert`, as users run them.

mod explorer;
mod openings;
mod outputs;
mod readers;
mod reviews;

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Black wins by threats with i8, but not in Renju, where that is a double three.
const TWO_TWOS: &str = "g8a1h8o1i9a15i10o15";
/// Black's c3 misses a win in three, and the last move comes after the five.
const GAME: &str = "(;PB[</script><img src=x>]PW[Bo\u{1b}[2J];B[hh];W[aa];B[ih];W[ao];B[jh];W[oa];B[cc]C[<b>]\
    ;W[oo];B[kh];W[lh];B[gh];W[ab])";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shisan"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("XDG_CONFIG_HOME", self.0.path()).env("APPDATA", self.0.path());
        command
    }

    /// The standard output, or the standard error of a failure.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).unwrap()).unwrap()
    }
}

#[track_caller]
fn assert_has(output: &str, text: &str) {
    assert!(output.contains(text), "no {text:?} in\n{output}");
}

#[test]
fn a_win_is_told_proved_and_checked() {
    let folder = Folder::new();
    let told = folder.run(&format!("solve {TWO_TWOS} --move i8 --proof win.sgf")).unwrap();
    assert_has(
        &told,
        "Black wins with i8 by continuous threats (VCT):\n   1. Black i8   a double three\n",
    );
    assert_has(&told, " 9  .  .  .  .  .  .  .  .  X  .");
    assert_has(
        &folder.run("verify win.sgf").unwrap(),
        "The proof holds: Black wins with i8 (Freestyle, 15x15)",
    );

    folder.write("renju.sgf", &folder.read("win.sgf").replace("RU[0]", "RU[4]"));
    assert_has(
        &folder.run("verify renju.sgf").unwrap_err(),
        "Black's i8 is a forbidden double three",
    );
}

#[test]
fn the_three_results_and_a_refutation() {
    let folder = Folder::new();
    let fields = |arguments: &str| {
        let json = folder.json(&format!("solve {arguments} --threads 1"));
        json!([json["result"], json["kind"], json["line"][0], json["refutation"]])
    };
    let trap = "--rule renju --black g8,h8,i9,i10,d13 --white f11,g10,e12 --to-move white";
    assert_eq!(fields(trap), json!(["win", "vcf", "h9", null]));
    assert_has(&folder.run(&format!("solve {trap}")).unwrap(), "1. White h9   a forbidden trap");
    assert_eq!(fields("h8a1"), json!(["none", null, null, null]));
    assert_eq!(fields("h8g8i8a1j8o1 --move k8"), json!(["none", null, null, "l8"]));
    assert_eq!(
        fields(&format!("{TWO_TWOS} --rule renju --move i8")),
        json!(["none", null, null, null])
    );
    assert_eq!(fields("h8a1i9o1j8a15 --nodes 0"), json!(["unknown", null, null, null]));
}

#[test]
fn a_suite_names_its_bad_line_and_verifies_its_wins() {
    let folder = Folder::new();
    let table = "id\tblack\twhite\tto_move\nopen\th8 i8 j8\ta1\tblack\nnot\th8\ta1\tWhite\n";
    folder.write("table.tsv", table);
    let rows = folder.run("solve --suite table.tsv --verify --json").unwrap();
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
    let rows = Vec::from_iter(rows.map(|row| json!([row["id"], row["result"], row["verified"]])));
    assert_eq!(rows, [json!(["open", "win", true]), json!(["not", "none", null])]);
    folder.write("table.tsv", &table.replace("White", "red"));
    assert_has(
        &folder.run("solve --suite table.tsv").unwrap_err(),
        "line 3: \"red\" is not black or white",
    );
}

#[test]
fn a_position_gets_its_best_lines_in_order() {
    let json = Folder::new().json("analyze e6c8b5f5h7 --lines 4 --nodes 30000 --threads 1");
    let lines = json["lines"].as_array().unwrap();
    let moves =
        std::collections::HashSet::<_>::from_iter(lines.iter().map(|line| line["move"].as_str()));
    assert_eq!(moves.len(), 4);
    assert!(lines.iter().all(|line| line["line"][0] == line["move"]));
    assert!(lines.is_sorted_by(|a, b| a["win_rate"].as_f64() >= b["win_rate"].as_f64()));
}

#[test]
fn a_review_finds_the_missed_win_and_keeps_text_as_text() {
    let folder = Folder::new();
    folder.write("game.sgf", GAME);
    let json = folder.json("analyze game.sgf --nodes 5000 --threads 1 --html page.html");
    let seventh = &json["moves"][6];
    assert_eq!((&seventh["remark"], &seventh["best"]["mate"]), (&json!("missed_win"), &json!(3)));
    assert_eq!(
        (json["moves"].as_array().unwrap().len(), &json["ending"]),
        (11, &json!("Move 11 (g8) makes five."))
    );
    let page = folder.read("page.html");
    assert_has(&page, r"\u003c/script>\u003cimg src=x>");
    assert!(!page.contains("<img") && !page.contains("<b>"));
    assert!(!folder.run("analyze game.sgf --nodes 100").unwrap().contains('\u{1b}'));
}

#[test]
fn an_encoding_can_be_given_for_each_kind_of_file() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("game.sgf"), b"(;PB[\xdf\xed];B[hh])").unwrap();
    folder.run("convert game.sgf utf-8.sgf --encoding windows-1251").unwrap();
    assert_has(&folder.read("utf-8.sgf"), "PB[Ян]");
    assert_has(&folder.run("analyze game.sgf --encoding x").unwrap_err(), "is not an encoding");

    for (text, arguments, told) in [
        (include_str!("../data/proof-v1.sgf"), "verify wide", "The proof holds"),
        (include_str!("../data/release-0.1/suite.tsv"), "solve --suite wide", "open\twin"),
    ] {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        fs::write(folder.0.path().join("wide"), bytes).unwrap();
        assert_has(&folder.run(&format!("{arguments} --encoding utf-16be")).unwrap(), told);
    }
}

#[test]
fn no_file_of_the_user_is_lost() {
    let folder = Folder::new();
    folder.write("game.sgf", GAME);
    folder.run("convert game.sgf game.psq").unwrap();
    folder.run("convert game.psq game.txt").unwrap();
    assert_eq!(folder.read("game.txt"), "h8a1i8a15j8o1c3o15k8l8g8a2\n");
    for (arguments, cause) in [
        ("convert game.txt game.sgf", "cannot write game.sgf"),
        ("solve game.sgf --after 6 --proof ./game.sgf", "./game.sgf is the game file itself"),
        ("analyze game.sgf --html game.sgf", "game.sgf is the game file itself"),
        ("convert game.sgf game.sgf --force", "game.sgf is the game file itself"),
        // Neither search has a limit, so these end only because the check comes first.
        ("solve h8i9i8j8 --proof game.sgf", "it is not a proof that Shisan wrote"),
        ("solve h8i9i8j8 --proof no/such.sgf", "cannot write no/such.sgf"),
        ("analyze h8i9 --html game.psq", "it is not a review page that Shisan wrote"),
        ("solve game.sgf", "the game is over: move 11 (g8) makes five"),
        ("solve gone.psq", "cannot read a game from gone.psq"),
    ] {
        assert_has(&folder.run(arguments).unwrap_err(), cause);
    }
    assert_eq!(folder.read("game.sgf"), GAME);
}

#[test]
fn our_own_output_is_replaced_by_its_own_kind_and_the_rest_by_force() {
    let folder = Folder::new();
    folder.write("one.sgf", GAME);
    folder.write("two.sgf", "(;RU[Renju];B[hh];W[ig])");
    let writers = [
        format!("solve {TWO_TWOS} --proof out.sgf"),
        "convert one.sgf out.sgf".into(),
        "analyze two.sgf --nodes 10 --html out.sgf".into(),
    ];
    folder.write("out.sgf", "mine");
    for writer in writers {
        let before = folder.read("out.sgf");
        assert_has(&folder.run(&writer).unwrap_err(), "--force replaces it");
        assert_eq!(folder.read("out.sgf"), before);
        folder.run(&format!("{writer} --force")).unwrap();
        assert_ne!(folder.read("out.sgf"), before);
        folder.run(&writer).unwrap();
    }
    for arguments in [
        "one.sgf a.psq",
        "two.sgf a.psq",
        "one.sgf a.sgf",
        "a.psq a.sgf",
        "a.sgf a.txt",
        "a.sgf a.txt",
    ] {
        folder.run(&format!("convert {arguments}")).unwrap();
    }
    assert_eq!(folder.json("solve a.sgf --nodes 1")["rule"], "renju");
    assert_eq!(folder.json("analyze a.psq --after 2 --nodes 1")["rule"], "renju");
    folder.write("a.sgf", &folder.read("a.sgf").replace(";W[ig]", "(;W[ig])(;W[hg])"));
    assert_has(&folder.run("convert one.sgf a.sgf").unwrap_err(), "--force replaces it");
    assert_has(&folder.run("convert one.sgf a.txt").unwrap_err(), "--force replaces it");
}

#[test]
fn an_assumed_rule_is_said() {
    let folder = Folder::new();
    folder.write("game.sgf", "(;B[hh])");
    let told =
        |arguments| String::from_utf8(folder.command(arguments).output().unwrap().stderr).unwrap();
    let assumed = "game.sgf names no rule, so Freestyle is assumed; --rule sets it.\n";
    let rows = "Rows count from the top.\n";
    assert_eq!(told("solve game.sgf --nodes 1"), [rows, assumed].concat());
    assert_eq!(told("convert game.sgf copy.sgf"), assumed);
    assert_eq!(told("solve game.sgf --nodes 1 --rule renju"), rows);
    assert_eq!(told("solve h8_i9,1/2-1/2 --nodes 1"), "");
}

#[test]
fn closed_outputs_cost_neither_the_proof_nor_a_true_exit_status() {
    let folder = Folder::new();
    let status = |arguments: &str| {
        let closed = || std::io::pipe().unwrap().1;
        folder.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code()
    };
    assert_eq!(status(&format!("solve {TWO_TWOS} --proof win.sgf")), Some(141));
    assert_has(&folder.run("verify win.sgf").unwrap(), "The proof holds");
    folder.write("game.sgf", "(;B[hh])");
    assert_eq!(status("convert game.sgf game.psq"), Some(0));
    assert_eq!(status("verify game.sgf"), Some(1));
}

#[test]
fn control_characters_in_a_match_folder_do_not_reach_the_terminal() {
    let folder = Folder::new();
    let coloured = |text: &str| text.replace("Strong", r"Str\u001b[31mong");
    folder.write("match.json", &coloured(include_str!("../data/match-v1/match.json")));
    folder.write("games.jsonl", &coloured(include_str!("../data/match-v1/games.jsonl")));
    let told = folder.run("report .").unwrap();
    assert!(told.contains("Str [31mong") && !told.contains('\u{1b}'), "{told}");
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_a_message() {
    let folder = Folder::new();
    fs::File::create(folder.0.path().join("big")).unwrap().set_len(60 << 20).unwrap();
    assert_has(&folder.run("solve big --memory-mb 50").unwrap_err(), "takes --memory-mb 136");
    // Room for neither the bytes nor their text, and then for the bytes alone.
    for kb in [60_000, 120_000] {
        let script = format!("ulimit -v {kb}; exec \"$0\" convert big a.txt --encoding utf-8");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_shisan")]).current_dir(&folder.0);
        let output = shell.env_remove("RUST_BACKTRACE").output().unwrap();
        assert_has(&String::from_utf8_lossy(&output.stderr), "there is not enough memory");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_what_is_known() {
    use std::io::{BufRead, BufReader, Read};

    let folder = Folder::new();
    let mut child =
        folder.command("analyze h8i9").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut text).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    output.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_has(&text, "%  ");
}

#[test]
fn a_review_judges_mirror_images_alike() {
    let figures = |moves: &str| {
        let review =
            Folder::new().json(&format!("analyze {moves} --review --nodes 3000 --threads 1"));
        let reply = &review["moves"][1];
        let better = reply["best"]["move"].as_str().unwrap().to_owned();
        (better, [&reply["played"], &reply["best"]["win_rate"], &reply["remark"]].map(Value::clone))
    };
    for images in [["h8g9", "h8g7", "h8i7", "h8i9"], ["h8g8", "h8h7", "h8i8", "h8h9"]] {
        let first = figures(images[0]);
        for image in images {
            let (better, same) = figures(image);
            assert_eq!(same, first.1);
            if images.contains(&format!("h8{better}").as_str()) {
                assert_eq!(
                    (&better[..], &same[0]["win_rate"], &same[2]),
                    (&image[2..], &same[1], &Value::Null)
                );
            }
        }
    }
}

#[test]
fn the_empty_board_is_analysed_and_the_first_example_of_solve_wins() {
    let folder = Folder::new();
    let lines = &folder.json("analyze --to-move white --nodes 5000")["lines"];
    assert!(lines[2]["depth"].as_u64().unwrap() > 1, "{lines}");
    let help = folder.run("solve --help").unwrap();
    let example = help.lines().find_map(|line| line.strip_prefix("  shisan ")).unwrap();
    assert_eq!(folder.json(example)["result"], "win");
}

#[test]
fn rows_count_from_the_bottom_when_given_or_remembered_and_files_stay_upright() {
    let folder = Folder::new();
    folder.write("puzzle.sgf", "(;AB[ed][fd][gd]AW[aa][oa][cd]PL[B])");
    let result =
        |more: &str| folder.json(&format!("solve puzzle.sgf --move {more}"))["result"].clone();
    assert_eq!([result("h4"), result("h12"), result("h12 --rows bottom")], ["win", "none", "win"]);
    assert_eq!(folder.run("rows bottom").unwrap(), "Rows count from the bottom.\n");
    assert_eq!([result("h12"), result("h4 --rows top")], ["win", "win"]);

    let told = folder.run("solve puzzle.sgf --move h12 --proof win.sgf").unwrap();
    assert_has(&told, "n  o\n15  O  .");
    assert_has(&told, "\n12  .  .  O ");
    assert_has(&folder.read("win.sgf"), ";B[hd]");
    assert_has(&folder.run("verify win.sgf").unwrap(), "Black wins with h12");
    assert_has(&folder.run("verify win.sgf --rows top").unwrap(), "Black wins with h4");
    folder.write("game.txt", "h8 i9 j10");
    folder.run("convert game.txt game.sgf").unwrap();
    assert_has(&folder.read("game.sgf"), ";B[hh];W[ig];B[jf]");
    let review = folder.json("analyze game.sgf --nodes 100 --threads 1");
    assert_eq!([&review["rows"], &review["moves"][2]["move"]], ["bottom", "j10"]);
}

#[test]
fn a_tree_is_converted_and_listed_and_gives_a_line_by_its_moves() {
    let folder = Folder::new();
    folder.write("tree.sgf", "(;B[hh]LB[ig:a](;W[hg])(;W[ig]C[good](;B[jf])(;B[ii];W[aa])))");
    folder.run("convert tree.sgf tree.lib --tree").unwrap();
    assert_eq!(
        folder.run("list tree.lib h8 --rows bottom").unwrap(),
        "move\tlines\tlabel\tcomment\nh9\t1\t\t\ni9\t2\ta\tgood\n"
    );
    folder.run("convert tree.lib line.txt --through h8i9i7 --rows bottom").unwrap();
    assert_eq!(folder.read("line.txt"), "h8i9i7a15\n");
    assert_has(&folder.run("convert tree.lib x.psq --tree").unwrap_err(), "only .sgf and .lib");
    assert_has(
        &folder.run("convert tree.sgf x.lib --tree --size 20").unwrap_err(),
        "is 15, not 20",
    );
    folder.run("convert line.txt line.sgf --tree").unwrap();
    assert_has(&folder.read("line.sgf"), "SZ[15]");
    folder.write("games.sgf", "(;PB[Ann]RE[B+];B[hh])(;PW[Bo];B[hh];W[hh])");
    assert_has(
        &folder.run("list games.sgf").unwrap(),
        "\n1\tAnn\t-\tB+\t-\t1\th8\n2\t-\tBo\t-\t-\t-\tline 1: move 2: h8 is occupied\n",
    );
}
