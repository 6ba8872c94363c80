//! What people and files call the rules, the colours and the players.

use crate::game::{OpeningRule, Rule};

/// How the names of Renju's opening rules start, in all their spellings.
const RENJU_OPENINGS: &str = "rif classic yamagu soos sosyrv sosorv taran taragu supertaragu \
    sakata jonsson jönsson yamasyrv lianhuan 山口 索索夫 塔拉";
/// The rules of renju.net whose words say nothing, or the wrong thing.
const MISLEADING: [(&str, Rule); 5] = [
    ("rejection", Rule::Renju),
    ("experimental", Rule::Renju),
    ("swap 5 free", Rule::Renju),
    ("swap gomoku taraguchi 10", Rule::Renju),
    ("gomoku experimental", Rule::ExactFive),
];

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
    if let Some(&(_, rule)) = MISLEADING.iter().find(|(name, _)| words().eq(name.split(' '))) {
        return Some(rule);
    }
    // What names the game outranks what names its opening.
    let guesses = [
        (starts("renju freerenju 连珠 連珠 рэндзю рендзю 有禁"), Rule::Renju),
        (starts("caro"), Rule::CaroExact),
        (starts("freestyle fastgame 无禁 無禁") || has("free"), Rule::Freestyle),
        (starts("exact") || has("pro longpro swap2"), Rule::ExactFive),
        (starts(RENJU_OPENINGS) && !has("gomoku"), Rule::Renju),
        (starts("standard") || has("swap"), Rule::ExactFive),
        (words().eq(["gomoku"]) || has("swap1"), Rule::Freestyle),
    ];
    guesses.into_iter().find(|(fits, _)| *fits).map(|(_, rule)| rule)
}

/// The opening rule that a game file's name for its rule mentions. Soosõrv and Taraguchi without a
/// number are the first of their kind, with 4 and 5 offers.
pub fn opening_rule_named(text: &str) -> Option<OpeningRule> {
    let text = text.to_lowercase();
    let words =
        Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    let holds = |parts: &str| parts.split(' ').any(|part| words.concat().contains(part));
    let number = text.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    let offers = number.filter(|count| (1..=crate::game::MAX_OFFERS).contains(count));
    let guesses = [
        (holds("taragu 塔拉山口"), OpeningRule::Taraguchi(offers.unwrap_or(5))),
        (holds("taran 塔拉"), OpeningRule::Tarannikov),
        (holds("soos sosyrv sosorv 索索夫"), OpeningRule::Soosorv(offers.unwrap_or(4))),
        (holds("yamagu 山口"), OpeningRule::Yamaguchi),
        (holds("swap2"), OpeningRule::Swap2),
        (holds("swap1") && number == Some(1), OpeningRule::Swap1),
        (holds("longpro"), OpeningRule::LongPro),
        (words.contains(&"swap") && number.is_none(), OpeningRule::Swap),
        (words.contains(&"pro"), OpeningRule::Pro),
        (words.contains(&"rif"), OpeningRule::Rif),
    ];
    guesses.into_iter().find(|(fits, _)| *fits).map(|(_, rule)| rule)
}

/// What a game file is to call a game under an opening rule. It is the rule's number, if no name
/// would be read back as that rule.
pub fn rule_name(rule: Rule, opening: impl std::fmt::Display) -> String {
    let mut names = [opening.to_string(), format!("{rule}, {opening}")].into_iter();
    names.find(|name| rule_named(name) == Some(rule)).unwrap_or_else(|| rule.number().to_string())
}

/// Whether a player's name has this part, in either letter case.
pub fn name_has(name: &str, part: &str) -> bool {
    name.to_lowercase().contains(&part.to_lowercase())
}

/// By its name or its initial, in either letter case.
pub fn colour_named(text: &str) -> Option<crate::game::Colour> {
    match text.to_lowercase().as_str() {
        "black" | "b" => Some(crate::game::Colour::Black),
        "white" | "w" => Some(crate::game::Colour::White),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opening_rules_are_known_as_files_spell_them() {
        for (name, keyword) in [
            ("Renju - Soosyrv-8", "soosorv-8"),
            ("Soosõrv", "soosorv-4"),
            ("Super Taraguchi-10", "taraguchi-10"),
            ("Gomoku - Pro", "pro"),
            ("Gomoku - Swap 2", "swap2"),
            ("Freestyle, Swap 1", "swap1"),
            ("Swap-10", ""),
            ("Renju", ""),
            ("4", ""),
        ] {
            assert_eq!(opening_rule_named(name), keyword.parse().ok(), "{name}");
        }
        for opening in OpeningRule::USUAL {
            for rule in [Rule::Freestyle, Rule::ExactFive, Rule::Renju] {
                let name = rule_name(rule, opening);
                assert_eq!(
                    (rule_named(&name), opening_rule_named(&name)),
                    (Some(rule), Some(opening))
                );
            }
        }
    }
}
