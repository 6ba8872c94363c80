use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::stand_in;

/// A scratch folder to run `shisan` in, with a file of openings far from the stand-ins' first rows.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::with_prefix("shisan arena ").unwrap());
        scratch.write("openings", "h8\nh8i9\nh8i9j9\n");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn shisan(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shisan"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command.env("XDG_CONFIG_HOME", self.0.path()).env("APPDATA", self.0.path());
        command
    }

    /// A match of stand-ins with these habits, which nobody loses by being on a busy machine.
    pub fn play(&self, habits: &[&str], options: &str) -> Command {
        let mut command = self.shisan(&format!("match --json {options}"));
        for (option, default) in
            [("--tolerance-ms", "60000"), ("--games", "2"), ("--openings", "openings")]
        {
            let brains_open = options.contains("--swap2") || options.contains("--opening ");
            if !options.contains(option) && (option != "--openings" || !brains_open) {
                command.args([option, default]);
            }
        }
        command.args(habits.iter().map(|habit| stand_in::command(habit)));
        command
    }

    /// The games in a match folder, in the order of their numbers.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let log = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }
}

pub trait Run {
    /// The JSON of a run that must succeed.
    fn json(&mut self) -> Value;
    /// The message of a run that must fail.
    fn error(&mut self) -> String;
}

impl Run for Command {
    #[track_caller]
    fn json(&mut self) -> Value {
        let Output { status, stdout, stderr } = self.output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        serde_json::from_slice(&stdout).unwrap()
    }

    #[track_caller]
    fn error(&mut self) -> String {
        let Output { status, stderr, .. } = self.output().unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{status}");
        String::from_utf8(stderr).unwrap()
    }
}

/// Wins, draws, losses and forfeits.
pub fn counts(summary: &Value) -> [u64; 4] {
    ["wins", "draws", "losses", "forfeits"].map(|field| summary[field].as_u64().unwrap())
}
