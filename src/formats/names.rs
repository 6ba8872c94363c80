//! What people and files call the rules and the colours.

use crate::game::Rule;

/// How the names of Renju's opening rules start, in all their spellings.
const RENJU_OPENINGS: &str = "rif classic yamagu soos sosyrv sosorv taran taragu supertaragu \
    sakata jonsson jönsson 山口 索索夫 塔拉";

/// The one word that options, JSON and messages use for a rule.
pub fn rule_keyword(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "freestyle",
        Rule::ExactFive => "exact-five",
        Rule::Renju => "renju",
        Rule::Caro => "caro",
        Rule::CaroExact => "caro-exact",
    }
}

/// What an option takes in place of the keyword.
pub fn rule_aliases(rule: Rule) -> impl Iterator<Item = String> {
    let standard = (rule == Rule::ExactFive).then(|| "standard".to_owned());
    standard.into_iter().chain([rule.number().to_string()])
}

/// By its keyword or an alias, in either letter case.
pub fn rule_by_keyword(text: &str) -> Option<Rule> {
    Rule::ALL.into_iter().find(|&rule| {
        let mut words = rule_aliases(rule).chain([rule_keyword(rule).to_owned()]);
        words.any(|word| word.eq_ignore_ascii_case(text))
    })
}

/// By its number, or by a name as game files give it. An opening rule stands for the game that it
/// is played in.
pub fn rule_named(text: &str) -> Option<Rule> {
    let text = text.trim().to_lowercase();
    if let Some(rule) = rule_by_keyword(&text) {
        return Some(rule);
    } else if let Ok(number) = text.parse() {
        return Rule::from_loose_number(number);
    }
    // KataGomo runs all its settings together, the rule first.
    let text = text.strip_prefix("basicrule").unwrap_or(&text);
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let starts =
        |starts: &str| words().any(|word| starts.split(' ').any(|it| word.starts_with(it)));
    let has = |names: &str| words().any(|word| names.split(' ').any(|name| word == name));
    // What names the game outranks what names its opening.
    let guesses = [
        (starts("renju freerenju 连珠 連珠 рэндзю рендзю 有禁"), Rule::Renju),
        (starts("caro"), Rule::CaroExact),
        (starts("freestyle fastgame 无禁 無禁") || has("free"), Rule::Freestyle),
        (starts("exact") || has("pro longpro swap2"), Rule::ExactFive),
        (starts(RENJU_OPENINGS) && !has("gomoku"), Rule::Renju),
        (starts("standard") || has("swap"), Rule::ExactFive),
        (words().eq(["gomoku"]), Rule::Freestyle),
    ];
    guesses.into_iter().find(|(fits, _)| *fits).map(|(_, rule)| rule)
}

/// By its name or its initial, in either letter case.
#[cfg(feature = "internals")]
pub fn colour_named(text: &str) -> Option<crate::game::Colour> {
    match text.to_lowercase().as_str() {
        "black" | "b" => Some(crate::game::Colour::Black),
        "white" | "w" => Some(crate::game::Colour::White),
        _ => None,
    }
}
