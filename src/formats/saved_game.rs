//! A game of `shisan play`, as versioned JSON. Its field names are promised.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Kind, Record, Target, builder::TreeBuilder, lines::Alternating, tree::GameTree, versioned,
};
use crate::game::{Colour, Game, Variant, casual, parse_points};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    version: u64,
    #[serde(flatten)]
    variant: Variant,
    moves: String,
    pub level: u8,
    pub person: Colour,
    pub two_players: bool,
}

impl SavedGame {
    /// It fails for a game that could not be played back.
    pub fn new(record: &Record, level: u8, person: Colour, two_players: bool) -> Result<Self> {
        let points = record.upright().alternating_points()?;
        let moves = Vec::from_iter(points.iter().map(ToString::to_string)).join(" ");
        let saved =
            Self { version: VERSION, variant: record.variant, moves, level, person, two_players };
        Ok(Self::replay(saved).context("only SGF can hold this game")?.0)
    }

    pub(super) fn is_json(text: &str) -> bool {
        text.trim_start().starts_with('{')
    }

    pub(super) fn read(text: &str, tree: TreeBuilder) -> Result<GameTree> {
        ensure!(text.len() >> 20 == 0, "it is JSON of over 1 MB, and so no saved game");
        let (saved, game) = Self::parse(text.as_bytes())?;
        let (mut line, Variant { rule, size }) = (Alternating::new(tree)?, saved.variant);
        line.tree.facts(&[("SZ", &size.to_string()), ("RU", &rule.number().to_string())])?;
        game.position().occupied().iter().try_for_each(|&point| line.push(0, point))?;
        line.tree.finish()
    }

    pub fn save(&self, path: &Path, force: bool) -> Result<()> {
        let is_ours = |text: &str| Self::parse(text.as_bytes()).is_ok();
        Target::new(path, Kind { name: "a saved game", is_ours }, force)?
            .write(versioned::to_text(self)?)
    }

    pub fn load(path: &Path) -> Result<(Self, Game)> {
        Self::replay(versioned::read_small(path, VERSION)?)
    }

    pub fn parse(bytes: &[u8]) -> Result<(Self, Game)> {
        Self::replay(versioned::parse(bytes, VERSION)?)
    }

    fn replay(saved: Self) -> Result<(Self, Game)> {
        let mut game = Game::starting_at(saved.variant.empty()?);
        for (number, point) in (1..).zip(parse_points(&saved.moves)?) {
            casual::play(&mut game, point).with_context(|| format!("move {number}"))?;
        }
        Ok((saved, game))
    }
}
