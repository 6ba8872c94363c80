//! What the player can type.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Context, Result, bail};
use shisan::{
    Rule,
    internals::{Action, LEVELS, OpeningRule, SIZES, formats::rule_by_keyword},
};

const DEFAULT_FILE: &str = "shisan-game.json";

pub const HELP: &str = "Type a point such as h8, or: undo, redo, hint, resign, review, new, \
    swap, two, crosses, rule NAME, opening NAME, level 1-10, size 5-22, save FILE, load FILE, quit. \
    Under an opening rule also: stay, add, offer, a number of offers, pass.";

pub enum Input {
    Act(Action),
    /// Taraguchi's third choice, whose number the rule gives.
    Offer,
    Undo,
    Redo,
    Resign,
    Review,
    Hint,
    New,
    /// The opening rule's swap where that is due, and otherwise a change of sides with the engine.
    Swap,
    TwoPlayers,
    Crosses,
    /// Without a value, these two go on to the next one.
    Rule(Option<Rule>),
    Level(Option<u8>),
    Size(u8),
    Opening(Option<OpeningRule>),
    NextOpening,
    Save {
        path: PathBuf,
        force: bool,
    },
    Load(PathBuf),
    Help,
    Quit,
}

impl Input {
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.trim();
        let (word, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(w, r)| (w, r.trim()));
        let file = |name: &str| {
            if name.is_empty() { DEFAULT_FILE } else { name.trim_matches(['"', '\'']) }.into()
        };
        let number = |range: RangeInclusive<u8>| {
            let (least, most) = range.into_inner();
            let number = rest.parse().ok().filter(|number| (least..=most).contains(number));
            number.with_context(|| format!("The {word} is a number from {least} to {most}."))
        };
        Ok(match (word.to_lowercase().as_str(), rest) {
            ("undo" | "u", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("resign", "") => Self::Resign,
            ("review", "") => Self::Review,
            ("hint" | "h", "") => Self::Hint,
            ("new" | "n", "") => Self::New,
            ("swap", "") => Self::Swap,
            ("two", "") => Self::TwoPlayers,
            ("crosses", "") => Self::Crosses,
            ("rule", "") => Self::Rule(None),
            ("rule", name) => match rule_by_keyword(&name.replace(' ', "-")) {
                Some(rule) => Self::Rule(Some(rule)),
                None => bail!("The rules are freestyle, exact-five, renju, caro and caro-exact."),
            },
            ("opening", "") => Self::NextOpening,
            ("opening", name) if name.eq_ignore_ascii_case("none") => Self::Opening(None),
            ("opening", name) => {
                Self::Opening(Some(name.parse().context("Try opening none, or a name")?))
            }
            ("offer", "") => Self::Offer,
            ("level", "") => Self::Level(None),
            ("level", _) => Self::Level(Some(number(LEVELS)?)),
            ("size", _) => Self::Size(number(SIZES)?),
            ("save", _) => {
                let forced = rest.strip_prefix("--force").or(rest.strip_suffix(" --force"));
                Self::Save { path: file(forced.unwrap_or(rest).trim()), force: forced.is_some() }
            }
            ("load", _) => Self::Load(file(rest)),
            ("help" | "?", "") => Self::Help,
            ("quit" | "q" | "exit", "") => Self::Quit,
            _ => match line.replace(' ', "").parse() {
                Ok(action) => Self::Act(action),
                Err(_) => bail!(
                    "{:?} is no point or command. Try h8, or help.",
                    line.chars().take(20).collect::<String>()
                ),
            },
        })
    }
}
