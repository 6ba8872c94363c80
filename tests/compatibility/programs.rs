//! The flags, JSON fields and files of `shisan`.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/release-0.1")
}

fn sample(name: &str) -> String {
    fs::read_to_string(samples().join(name)).unwrap()
}

fn shisan(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shisan"));
    command.args(arguments.split(' ')).current_dir(samples());
    // A folder without settings, so that those of whoever runs the tests do not count.
    command.env("XDG_CONFIG_HOME", samples()).env("APPDATA", samples());
    command
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_flag_is_still_offered() {
    for line in sample("flags.txt").lines() {
        let mut words = line.split(' ');
        let help = output(&mut shisan(&format!("{} -h", words.next().unwrap())));
        let offered =
            Vec::from_iter(help.lines().filter_map(|line| line.split_whitespace().next()));
        assert_eq!(Vec::from_iter(words.filter(|flag| !offered.contains(flag))), [""; 0], "{line}");
    }
}

#[test]
fn every_spelling_of_a_rule_and_a_colour_is_still_taken() {
    for (spellings, title) in [
        ("freestyle 0", "Freestyle"),
        ("exact-five Standard 1", "Exact Five"),
        ("RENJU 4", "Renju"),
        ("caro 8", "Caro"),
        ("caro-exact 9", "Caro Exact"),
    ] {
        for (rule, colour) in spellings.split(' ').zip(["white", "W", "White"]) {
            let arguments = format!("analyse h8i9 --rule {rule} --to-move {colour} --nodes 1");
            let told = output(&mut shisan(&arguments));
            assert!(told.starts_with(&format!("{title} 15x15, White to move.")), "{told}");
        }
    }
}

/// The fields of `old` that `new` lacks, or has with another type. A null may become anything, and
/// the other way round, since those depend on what a search finds.
fn lost_fields(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            Vec::from_iter(old.iter().flat_map(|(key, old)| {
                let path = format!("{path}/{key}");
                new.get(key).map_or_else(|| vec![path.clone()], |new| lost_fields(old, new, &path))
            }))
        }
        (Value::Array(old), Value::Array(new)) if old.is_empty() == new.is_empty() => {
            old.iter().zip(new).flat_map(|(old, new)| lost_fields(old, new, path)).collect()
        }
        (Value::Null, _)
        | (_, Value::Null)
        | (Value::Bool(_), Value::Bool(_))
        | (Value::Number(_), Value::Number(_))
        | (Value::String(_), Value::String(_)) => Vec::new(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn every_json_field_is_still_there_and_what_is_certain_has_its_value() {
    for (name, arguments, certain) in [
        (
            "refuted.json",
            "solve h8g8i8a1j8o1 --move k8 --threads 1",
            "/version /result /to_move /move /refutation /no_vcf",
        ),
        (
            "suite.json",
            "solve --suite suite.tsv --verify --threads 1",
            "/id /result /kind /verified",
        ),
        (
            "lines.json",
            "analyze game.sgf --after 6 --lines 1 --nodes 2000 --threads 1",
            "/version /to_move /lines/0/mate /lines/0/win_rate",
        ),
        (
            "review.json",
            "analyze game.sgf --nodes 2000 --threads 1",
            "/version /rule /size /black /white /comment /ending /moves/6/colour /moves/6/move /moves/6/remark /moves/6/comment /moves/6/best/mate",
        ),
        (
            "report.json",
            "report ../match-v1",
            "/games /planned_games /pairs /score /forfeits /brains/1/name /brains/1/memory_bytes /pairings/0/wins",
        ),
    ] {
        let texts = [sample(name), output(shisan(arguments).arg("--json"))];
        let [old, new] = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
        assert_eq!(lost_fields(&old, &new, ""), [""; 0], "{name}");
        for path in certain.split(' ') {
            assert_eq!(new.pointer(path), Some(old.pointer(path).unwrap()), "{name} {path}");
        }
    }
}

#[test]
fn its_match_folder_proof_and_game_files_open_whole() {
    let report = output(&mut shisan("report ../match-v1"));
    assert!(
        sample("report.txt").lines().all(|old| report.lines().any(|new| new == old)),
        "{report}"
    );
    assert!(output(&mut shisan("verify ../proof-v1.sgf")).starts_with("The proof holds"));
    let folder = TempDir::new().unwrap();
    // All that is new is our mark, with the rule where the file had one.
    for (from, to, mark) in [
        ("sgf", "sgf", "AP[Shisan]"),
        ("sgf", "psq", "Shisan,renju\r\n"),
        ("psq", "psq", "Shisan,\r\n"),
        ("txt", "txt", ""),
    ] {
        let copy = folder.path().join(format!("from-{from}.{to}"));
        output(shisan(&format!("convert game.{from}")).arg(&copy));
        let copy = fs::read_to_string(copy).unwrap();
        let (before, after) = copy.split_once(mark).unwrap();
        assert_eq!([before, after].concat(), sample(&format!("game.{to}")));
    }
}

#[test]
fn its_settings_and_saved_game_open_whole() {
    let home = TempDir::new().unwrap();
    let (settings, copy) = (home.path().join("shisan/settings.json"), home.path().join("copy"));
    fs::create_dir(home.path().join("shisan")).unwrap();
    fs::write(&settings, sample("settings.json")).unwrap();
    let mut command = shisan("play");
    command.env("XDG_CONFIG_HOME", home.path()).env("APPDATA", home.path());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "load saved-game.json\nsave {}", copy.display()).unwrap();
    assert!(child.wait_with_output().unwrap().stdout.starts_with(b"\nRenju, level 4\n"));
    assert_eq!(fs::read_to_string(copy).unwrap(), sample("saved-game.json"));
}
