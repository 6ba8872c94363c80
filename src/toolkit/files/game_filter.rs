//! Choosing among a collection's games by their players, their rule and their year.

use std::{ops::RangeInclusive, str::FromStr};

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::explorer::ListedGame;
use crate::{
    formats::{name_has, rule_by_keyword, rule_keyword},
    game::{Colour, OpeningRule, Rule},
};

/// A game must meet all that is given. One that does not say what is asked for is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFilter {
    /// A part of a name, in Latin letters or in the player's own script.
    pub player: Option<String>,
    /// The colour that this player had.
    pub colour: Option<Colour>,
    pub rule: Option<PlayedUnder>,
    pub years: Option<Years>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayedUnder {
    Rule(Rule),
    OpeningRule(OpeningRule),
}

/// It parses from `2019`, `2015-2019`, `2015-` or `-2019`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Years(RangeInclusive<u16>);

impl GameFilter {
    pub fn admits_all(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn admits(&self, game: &ListedGame) -> bool {
        let is_played_under = |rule| match rule {
            PlayedUnder::Rule(rule) => game.rule == Some(rule),
            PlayedUnder::OpeningRule(rule) => game.opening_rule == Some(rule),
        };
        let is_within = |Years(years): &Years| game.year().is_some_and(|it| years.contains(&it));
        let has_played = |part: &str| {
            let colours = Colour::BOTH.into_iter().filter(|&it| self.colour != Some(!it));
            let names =
                colours.flat_map(|it| [[game.black, game.white][it], game.native_names[it]]);
            names.flatten().any(|name| name_has(name, part))
        };
        self.rule.is_none_or(is_played_under)
            && self.years.as_ref().is_none_or(is_within)
            && self.player.as_deref().is_none_or(has_played)
    }
}

impl FromStr for PlayedUnder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(rule) = rule_by_keyword(text) {
            return Ok(Self::Rule(rule));
        }
        let rules = Rule::ALL.map(rule_keyword).join(", ");
        text.parse().map(Self::OpeningRule).map_err(|it| anyhow!("the rules are {rules}, and {it}"))
    }
}

impl FromStr for Years {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let year = |digits: &str, open| match digits.trim() {
            "" if text.len() > 1 => Some(open),
            digits => digits.parse().ok().filter(|year| (1000..=9999).contains(year)),
        };
        let years = year(first, u16::MIN).zip(year(last, u16::MAX));
        let (first, last) = years.context("write years as 2019, 2015-2019, 2015- or -2019")?;
        ensure!(first <= last, "the earlier year comes first");
        Ok(Self(first..=last))
    }
}
