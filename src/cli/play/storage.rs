//! The remembered settings and saved games. Both are versioned JSON, and both are replaced in one
//! step, so that a crash leaves the old file or the new one.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::game::{Game, Side};
use crate::{
    board::{Board, RuleName},
    versioned,
};

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    version: u64,
    pub rule: RuleName,
    pub level: u8,
}

pub struct SettingsFile {
    /// `None` if the user has no configuration folder.
    path: Option<PathBuf>,
    pub values: Settings,
    damaged: bool,
}

impl SettingsFile {
    /// With a warning if the file is there but cannot be used.
    pub fn open() -> (Self, Option<String>) {
        let folder = etcetera::choose_base_strategy().ok().map(|folders| folders.config_dir());
        let path = folder.map(|folder| folder.join("shisan").join("settings.json"));
        let mut file = Self {
            path,
            values: Settings { version: VERSION, rule: RuleName::Freestyle, level: 3 },
            damaged: false,
        };
        let Some(path) = file.path.as_ref().filter(|path| path.exists()) else {
            return (file, None);
        };
        let stored =
            read(path).and_then(|stored: Settings| check_level(stored.level).map(|()| stored));
        let warning = stored.as_ref().err().map(|error| {
            format!("Warning: using the defaults, since {} is damaged: {error:#}.", path.display())
        });
        file.values = stored.unwrap_or(file.values);
        file.damaged = warning.is_some();
        (file, warning)
    }

    /// Writes only if something has changed. Says so if a damaged file had to make way.
    pub fn remember(&mut self, rule: RuleName, level: u8) -> Result<Option<String>> {
        let values = Settings { rule, level, ..self.values };
        let Some(path) = self.path.as_ref().filter(|_| values != self.values) else {
            return Ok(None);
        };
        let mut note = None;
        if self.damaged {
            let mut names =
                (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
            let kept = names.find(|name| !name.exists()).expect("the names never end");
            fs::rename(path, &kept)?;
            self.damaged = false;
            note = Some(format!("The damaged settings are kept as {}.", kept.display()));
        }
        path.parent().map(fs::create_dir_all).transpose()?;
        versioned::write(path, &values)?;
        self.values = values;
        Ok(note)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    version: u64,
    #[serde(flatten)]
    board: Board,
    moves: String,
    pub level: u8,
    pub person: Side,
    pub two_players: bool,
}

impl SavedGame {
    pub fn new(game: &Game, level: u8, person: Side, two_players: bool) -> Self {
        let moves = Vec::from_iter(game.moves().iter().map(ToString::to_string)).join(" ");
        Self { version: VERSION, board: game.board, moves, level, person, two_players }
    }

    /// Replaces an earlier saved game, but no other file. Says whether it replaced one.
    pub fn save(&self, path: &Path) -> Result<bool> {
        let replaces = path.exists();
        ensure!(
            !replaces || read::<Self>(path).is_ok(),
            "that file is not a saved game, so it stays"
        );
        versioned::write(path, self).map(|()| replaces)
    }

    pub fn load(path: &Path) -> Result<(Self, Game)> {
        let saved: Self = read(path)?;
        check_level(saved.level)?;
        let mut game = Game::new(saved.board)?;
        for (number, point) in (1..).zip(shisan::parse_points(&saved.moves)?) {
            game.play(point).with_context(|| format!("move {number}"))?;
        }
        Ok((saved, game))
    }
}

fn check_level(level: u8) -> Result<()> {
    ensure!((1..=10).contains(&level), "there is no level {level}");
    Ok(())
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    versioned::parse(&bytes, VERSION)
}
