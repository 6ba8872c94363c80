//! What the player can type.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use shisan::Point;

use crate::board::RuleName;

const DEFAULT_FILE: &str = "shisan-game.json";

pub const HELP: &str = "Type a point such as h8, or: undo, hint, new, swap, two, crosses, \
    rule NAME, level 1-10, size 5-22, save FILE, load FILE, quit.";

pub enum Command {
    Play(Point),
    Undo,
    Hint,
    New,
    Swap,
    TwoPlayers,
    Crosses,
    /// Without a value, these two go on to the next one.
    Rule(Option<RuleName>),
    Level(Option<u8>),
    Size(u8),
    Save(PathBuf),
    Load(PathBuf),
    Help,
    Quit,
}

impl Command {
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.trim();
        let (word, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(w, r)| (w, r.trim()));
        let file =
            || if rest.is_empty() { DEFAULT_FILE } else { rest.trim_matches(['"', '\'']) }.into();
        let number = |least: u8, most: u8| {
            let number = rest.parse().ok().filter(|number| (least..=most).contains(number));
            number.with_context(|| format!("The {word} is a number from {least} to {most}."))
        };
        Ok(match (word.to_lowercase().as_str(), rest) {
            ("undo" | "u", "") => Self::Undo,
            ("hint" | "h", "") => Self::Hint,
            ("new" | "n", "") => Self::New,
            ("swap", "") => Self::Swap,
            ("two", "") => Self::TwoPlayers,
            ("crosses", "") => Self::Crosses,
            ("rule", "") => Self::Rule(None),
            ("rule", name) => match RuleName::from_str(&name.replace(' ', "-"), true) {
                Ok(rule) => Self::Rule(Some(rule)),
                Err(_) => bail!("The rules are freestyle, exact-five, renju, caro and caro-exact."),
            },
            ("level", "") => Self::Level(None),
            ("level", _) => Self::Level(Some(number(1, 10)?)),
            ("size", _) => Self::Size(number(5, 22)?),
            ("save", _) => Self::Save(file()),
            ("load", _) => Self::Load(file()),
            ("help" | "?", "") => Self::Help,
            ("quit" | "q" | "exit", "") => Self::Quit,
            _ => match line.replace(' ', "").parse() {
                Ok(point) => Self::Play(point),
                Err(_) => bail!(
                    "{:?} is no point or command. Try h8, or help.",
                    line.chars().take(20).collect::<String>()
                ),
            },
        })
    }
}
