//! The flags, JSON fields and files of `shisan`.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

/// The folder of one release's samples.
#[derive(Clone, Copy)]
struct Release(&'static str);

const FIRST: Release = Release("release-0.1");
const SECOND: Release = Release("release-0.2");

impl Release {
    fn samples(self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(self.0)
    }

    fn sample(self, name: &str) -> String {
        fs::read_to_string(self.samples().join(name)).unwrap()
    }

    fn shisan(self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shisan"));
        command.args(arguments.split(' ')).current_dir(self.samples());
        // A folder without settings, so that those of whoever runs the tests do not count.
        command.env("XDG_CONFIG_HOME", self.samples()).env("APPDATA", self.samples());
        command
    }

    /// Each case is a sample, the command that made it, and the values that no search can change.
    fn assert_json_is_kept(self, cases: &[(&str, &str, &str)]) {
        for (name, arguments, certain) in cases {
            let texts = [self.sample(name), output(self.shisan(arguments).arg("--json"))];
            let [old, new] = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
            assert_eq!(lost_fields(&old, &new, ""), [""; 0], "{name}");
            for path in certain.split(' ') {
                assert_eq!(new.pointer(path), Some(old.pointer(path).unwrap()), "{name} {path}");
            }
        }
    }

    fn assert_report_is_kept(self, folder: &str) {
        let report = output(&mut self.shisan(&format!("report ../{folder}")));
        let is_kept = |old| report.lines().any(|new| new == old);
        assert!(self.sample("report.txt").lines().all(is_kept), "{report}");
    }

    /// Loads and saves a game under this release's settings. Gives the output and the saved text.
    fn play(self, saved_game: &str) -> (String, String) {
        let home = TempDir::new().unwrap();
        let (settings, copy) = (home.path().join("shisan/settings.json"), home.path().join("copy"));
        fs::create_dir(home.path().join("shisan")).unwrap();
        fs::write(&settings, self.sample("settings.json")).unwrap();
        let mut command = self.shisan("play");
        command.env("XDG_CONFIG_HOME", home.path()).env("APPDATA", home.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        write!(
            child.stdin.take().unwrap(),
            "load {saved_game}
save {}",
            copy.display()
        )
        .unwrap();
        let told = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        (told, fs::read_to_string(copy).unwrap())
    }
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_flag_is_still_offered() {
    for line in [FIRST, SECOND].map(|release| release.sample("flags.txt")).concat().lines() {
        let (words, command): (Vec<_>, Vec<_>) =
            line.split(' ').partition(|it| it.starts_with('-'));
        let (words, help) = (words.into_iter(), output(FIRST.shisan(&command.join(" ")).arg("-h")));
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
            let told = output(&mut FIRST.shisan(&arguments));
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
    let of_both = [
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
    ];
    let of_match = "/games /planned_games /pairs /score /forfeits /brains/1/name /brains/1/memory_bytes /pairings/0/wins";
    for (release, report) in [(FIRST, "report ../match-v1"), (SECOND, "report ../match-v3")] {
        release.assert_json_is_kept(&of_both);
        release.assert_json_is_kept(&[("report.json", report, of_match)]);
    }
    SECOND.assert_json_is_kept(&[
        ("deep.json", "solve h8a1i8a15j8o1 --deep --threads 1", "/version /result /kind /plies"),
        (
            "offers.json",
            "analyze h8h9i9j10 --rule renju --offers 2 --nodes 2000 --threads 1",
            "/offers /opening /rows",
        ),
        (
            "games.json",
            "analyze game.sgf game.sgf --nodes 200 --threads 1",
            "/games/0/file /games/0/black /games/0/ending",
        ),
    ]);
}

#[test]
fn what_release_0_1_stored_opens_whole() {
    FIRST.assert_report_is_kept("match-v1");
    assert!(output(&mut FIRST.shisan("verify ../proof-v1.sgf")).starts_with("The proof holds"));
    let folder = TempDir::new().unwrap();
    // All that is new is our mark, with the rule where the file had one, and the seal of blanks.
    for (from, to, mark) in [
        ("sgf", "sgf", "AP[Shisan]"),
        ("sgf", "psq", "Shisan,renju\r\n"),
        ("psq", "psq", "Shisan,\r\n"),
        ("txt", "txt", ""),
    ] {
        let copy = folder.path().join(format!("from-{from}.{to}"));
        output(FIRST.shisan(&format!("convert game.{from}")).arg(&copy));
        let copy = fs::read_to_string(copy).unwrap();
        let (before, after) = copy.split_once(mark).unwrap();
        assert_eq!(
            [before, after].concat().trim_end(),
            FIRST.sample(&format!("game.{to}")).trim_end()
        );
    }
    let (told, saved) = FIRST.play("saved-game.json");
    assert!(
        told.starts_with(
            "
Renju, level 4
"
        ),
        "{told}"
    );
    assert_eq!(saved.trim_end(), FIRST.sample("saved-game.json").trim_end());
}

/// Its book is in `tests/book`, its browser storage in `web/tests`, and the trainer's files are with
/// the trainer.
#[test]
fn what_release_0_2_stored_opens_whole() {
    SECOND.assert_report_is_kept("match-v3");
    assert!(output(&mut SECOND.shisan("verify ../proof-v2.sgf")).starts_with("The proof holds"));
    let (told, saved) = SECOND.play("../saved-game-v2.json");
    assert!(
        told.starts_with(
            "
Renju, level 4
"
        ) && told.ends_with(
            "fifth move 3 of 3.
"
        ),
        "{told}"
    );
    assert_eq!(saved.trim_end(), SECOND.sample("../saved-game-v2.json").trim_end());

    let folder = TempDir::new().unwrap();
    for name in ["reviewed.sgf", "reviewed.lib", "book.sgf"] {
        let copy = folder.path().join(name);
        output(SECOND.shisan(&format!("convert --tree {name}")).arg(&copy));
        // Only the order of the root's properties may differ.
        let [old, new] = [SECOND.samples().join(name), copy].map(|path| {
            let bytes = fs::read(path).unwrap();
            let mut pieces = Vec::from_iter(
                bytes.trim_ascii_end().split(|it| b";]".contains(it)).map(<[u8]>::to_vec),
            );
            pieces.sort();
            pieces
        });
        assert_eq!(new, old, "{name}");
    }
}
