//! A game of `shisan play`, as versioned JSON. Its field names are promised.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Kind, Target, versioned};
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
    pub fn new(game: &Game, level: u8, person: Colour, two_players: bool) -> Self {
        let moves =
            Vec::from_iter(game.position().occupied().iter().map(ToString::to_string)).join(" ");
        Self {
            version: VERSION,
            variant: Variant::of(game.position()),
            moves,
            level,
            person,
            two_players,
        }
    }

    /// Says whether it replaced a file.
    pub fn save(&self, path: &Path, force: bool) -> Result<bool> {
        let is_ours = |text: &str| Self::parse(text.as_bytes()).is_ok();
        let (target, replaces) =
            (Target::new(path, Kind { name: "a saved game", is_ours }, force)?, path.exists());
        target.write(versioned::to_text(self)?).map(|()| replaces)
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
