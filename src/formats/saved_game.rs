//! A game of `shisan play`, as versioned JSON. Its field names are promised.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::versioned;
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

    /// Replaces an earlier saved game, but no other file. Says whether it replaced one.
    pub fn save(&self, path: &Path) -> Result<bool> {
        let replaces = path.exists();
        ensure!(
            !replaces || versioned::read_small::<Self>(path, VERSION).is_ok(),
            "that file is not a saved game, so it stays"
        );
        versioned::write(path, self).map(|()| replaces)
    }

    pub fn load(path: &Path) -> Result<(Self, Game)> {
        let saved: Self = versioned::read_small(path, VERSION)?;
        let mut game = Game::starting_at(saved.variant.empty()?);
        for (number, point) in (1..).zip(parse_points(&saved.moves)?) {
            casual::play(&mut game, point).with_context(|| format!("move {number}"))?;
        }
        Ok((saved, game))
    }
}
