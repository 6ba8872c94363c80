//! A game of `shisan play`, as versioned JSON. Its field names are promised.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Record, builder::TreeBuilder, encoding::read_bytes, lines::Alternating, rule_name,
    tree::GameTree, versioned,
};
use crate::game::{
    Action, Colour, Game, OpeningRule, Rows, SeatedGame, Variant, casual, parse_points,
};

/// A game without an opening rule needs nothing of version 2, and stays open to earlier releases.
const PLAIN_VERSION: u64 = 1;
const VERSION: u64 = 2;
const MAX_MB: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    version: u64,
    #[serde(flatten)]
    variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Opening>,
    /// Under an opening rule, with its decisions and the passes.
    moves: String,
    pub level: u8,
    /// As it stands after the moves.
    pub person: Colour,
    pub two_players: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Opening {
    rule: OpeningRule,
    /// Of `moves`. On a board of even size, the rule's centre depends on it.
    rows: Rows,
    /// False for a game out of a file that has only the stones.
    has_decisions: bool,
}

impl SavedGame {
    /// It fails for a game that could not be played back.
    pub fn new(
        game: &SeatedGame,
        rows: Rows,
        level: u8,
        person: Colour,
        two_players: bool,
    ) -> Result<Self> {
        let has_decisions = !game.opening_actions().is_empty();
        let opening = game.opening().map(|rule| Opening { rule, rows, has_decisions });
        let written = if opening.is_some() { game.clone() } else { game.turned(rows) };
        let saved = Self {
            version: if opening.is_some() { VERSION } else { PLAIN_VERSION },
            variant: Variant::of(game.position()),
            opening,
            moves: Vec::from_iter(written.history().map(|(_, it)| it.to_string())).join(" "),
            level,
            person,
            two_players,
        };
        let as_record = |game: &SeatedGame| Record::from(game.game());
        let holds =
            saved.replay().is_ok_and(|again| as_record(&again) == as_record(&game.turned(rows)));
        ensure!(holds, "only SGF can hold this game");
        Ok(saved)
    }

    pub(super) fn is_json(text: &str) -> bool {
        text.trim_start().starts_with('{')
    }

    pub(super) fn read(text: &str, tree: TreeBuilder) -> Result<GameTree> {
        ensure!(text.len() >> 20 == 0, "it is JSON of over 1 MB, and so no saved game");
        let (saved, game) =
            Self::parse(text.as_bytes()).context("as JSON, only a game of shisan play is read")?;
        let (mut tree, Variant { rule, size }) = (Alternating::new(tree)?.tree, saved.variant);
        let name = game.opening().map_or(rule.number().to_string(), |it| rule_name(rule, it));
        tree.facts(&[("SZ", &size.to_string()), ("RU", &name)])?;
        game.game().moves().iter().try_for_each(|&played| tree.node(0, Some(played)))?;
        tree.finish()
    }

    pub fn to_text(&self) -> Result<String> {
        versioned::to_text(self)
    }

    pub fn load(path: &Path) -> Result<(Self, SeatedGame)> {
        Self::parse(&read_bytes(path, MAX_MB)?)
    }

    /// The game has its rows from the top.
    pub fn parse(bytes: &[u8]) -> Result<(Self, SeatedGame)> {
        let saved: Self = versioned::parse_any(bytes, PLAIN_VERSION..=VERSION)?;
        let game = saved.replay()?;
        Ok((saved, game))
    }

    fn replay(&self) -> Result<SeatedGame> {
        let empty = self.variant.empty()?;
        let mut game = match self.opening {
            Some(Opening { rule, has_decisions: true, .. }) => SeatedGame::new(&empty, rule)?,
            opening => SeatedGame::resumed(Game::starting_at(empty), opening.map(|it| it.rule)),
        };
        let mut actions = Vec::new();
        for word in self.moves.split_whitespace() {
            match Action::by_word(word) {
                Some(action) => actions.push(action),
                None => actions.extend(parse_points(word)?.into_iter().map(Action::Point)),
            }
        }
        for action in actions {
            let number = game.game().moves().len() + 1;
            casual::act(&mut game, action).with_context(|| format!("move {number}"))?;
        }
        Ok(game.turned(self.opening.map_or(Rows::Top, |it| it.rows)))
    }
}
