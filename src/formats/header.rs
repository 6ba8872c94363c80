//! What a game's nodes say about the whole game: its board, its rule and its facts.

use anyhow::{Context, Result, ensure};

use super::{
    ReadOptions,
    properties::{FACTS, read_size},
    rule_named,
    tree::{TreeNode, at_line},
};
use crate::{
    game::{Rule, Variant},
    platform::text::quoted,
};

pub struct GameHeader {
    pub variant: Variant,
    /// As for a record.
    pub rule_name: Option<String>,
    pub facts: Vec<(String, String)>,
}

/// Some programs write these things after the root.
pub fn read_header(nodes: &[TreeNode], options: ReadOptions) -> Result<GameHeader> {
    let (mut size, mut rule, mut facts) = (None, None, Vec::<(String, String)>::new());
    for (index, node) in nodes.iter().enumerate() {
        for (key, value) in node.properties().filter(|(_, value)| !value.trim().is_empty()) {
            let is_new = || facts.iter().all(|(known, _)| known != key);
            let read = match key {
                "SZ" if options.size.is_none() => {
                    settle(&mut size, "size", value, read_size(value))
                }
                "RU" if options.rule.is_none() => {
                    settle(&mut rule, "rule", value, read_rule(value))
                }
                // A rule that was given keeps the file's name for it.
                "RU" if rule_named(value) == options.rule => {
                    settle(&mut rule, "rule", value, read_rule(value))
                }
                _ if FACTS.contains(&key) && (key != "C" || index == 0) && is_new() => {
                    // The comment is gathered with those of the moves, but keeps its place.
                    facts.push((key.into(), if key == "C" { "" } else { value }.into()));
                    Ok(())
                }
                _ => Ok(()),
            };
            at_line(read, node.line)?;
        }
    }
    let variant = options.variant(rule.map(|it| it.0), size.map(|it| it.0));
    let given = options.rule.map(|rule| rule.number().to_string());
    Ok(GameHeader {
        variant,
        rule_name: rule.map(|(_, name)| name.trim().to_owned()).or(given),
        facts,
    })
}

/// A file may say a thing twice, but not in two ways.
fn settle<'a, T: Copy + PartialEq>(
    known: &mut Option<(T, &'a str)>,
    what: &str,
    text: &'a str,
    new: Result<T>,
) -> Result<()> {
    let new = new?;
    let (old, old_text) = *known.get_or_insert((new, text));
    let (old_text, text) = (quoted(old_text), quoted(text));
    ensure!(old == new, "the {what} is both {old_text} and {text}; name one with --{what}");
    Ok(())
}

fn read_rule(text: &str) -> Result<Rule> {
    let unknown = || format!("the rule {} is unknown; name one with --rule", quoted(text));
    rule_named(text).with_context(unknown)
}
