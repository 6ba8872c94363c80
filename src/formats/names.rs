//! What people and files call the rules and the colours.

use crate::game::Rule;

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

/// By its number, or by a name as game files give it.
pub fn rule_named(text: &str) -> Option<Rule> {
    let text = text.trim().to_lowercase();
    // Gomocup's leagues, and the opening rules of Renju.
    let starts = [
        (Rule::Freestyle, &["free", "fastgame", "gomoku"][..]),
        (Rule::ExactFive, &["standard", "exact"]),
        (Rule::Renju, &["renju", "rif", "yamaguchi", "soosyrv", "taraguchi", "5"]),
        (Rule::CaroExact, &["caro"]),
    ];
    let by_start =
        starts.into_iter().find(|(_, names)| names.iter().any(|name| text.starts_with(name)));
    rule_by_keyword(&text).or(by_start.map(|(rule, _)| rule))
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
