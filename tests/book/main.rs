//! The book: what it keeps, `shisan book` and `--book` as users run them, and what it survives.

mod check;
mod commands;
mod consulting;
mod contents;
mod deep;
mod exchange;
mod migration;
mod model;
mod proof_tree;
mod rapfi;
mod safety;
mod values;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use serde_json::Value as Json;
use shisan::{
    Position, Rule, parse_points,
    toolkit::book::{Access, Book},
};
use tempfile::TempDir;

/// Black wins with a double three on i8, except in Renju.
const TWO_TWOS: &str = "g8a1h8o1i9a15i10o15";
/// Black has an open three, and so wins in three plies.
const OPEN_THREE: &str = "h8a1i8o1j8a15";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn book(&self, name: &str) -> Book {
        open(&self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        self.within(Command::new(env!("CARGO_BIN_EXE_shisan")), arguments)
    }

    fn within(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("XDG_CONFIG_HOME", self.0.path()).env("APPDATA", self.0.path());
        command
    }

    /// The standard output and then the standard error.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        outcome(self.command(arguments)).unwrap()
    }

    #[track_caller]
    fn fail(&self, arguments: &str) -> String {
        outcome(self.command(arguments)).unwrap_err()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Json {
        let told = self.run(&format!("{arguments} --json"));
        serde_json::from_str(told.lines().next().unwrap()).unwrap()
    }
}

fn outcome(mut command: Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(text) } else { Err(text) }
}

fn open(path: &Path) -> anyhow::Result<Book> {
    Book::open(path, Access { may_create: true, patience: Duration::from_secs(60) })
}

fn position(rule: Rule, size: usize, moves: &str) -> Position {
    let mut position = Position::new(rule, size).unwrap();
    parse_points(moves).unwrap().into_iter().for_each(|point| _ = position.play(point).unwrap());
    position
}

fn after(moves: &str) -> Position {
    position(Rule::Freestyle, 15, moves)
}

#[track_caller]
fn assert_has(output: &str, text: &str) {
    assert!(output.contains(text), "no {text:?} in\n{output}");
}
