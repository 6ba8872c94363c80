//! What the command remembers, as versioned JSON in the user's settings folder.

use std::{fs, path::PathBuf};

use anyhow::{Result, ensure};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use shisan::{
    Rule,
    internals::{LEVELS, Rows, formats::versioned},
    toolkit::files::replace_json,
};

const VERSION: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preferences {
    version: u64,
    pub rule: Rule,
    pub level: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<Rows>,
}

pub struct PreferencesFile {
    /// `None` if the user has no configuration folder.
    path: Option<PathBuf>,
    pub values: Preferences,
    damaged: bool,
}

impl PreferencesFile {
    /// With a warning if the file is there but cannot be used.
    pub fn open() -> (Self, Option<String>) {
        let folder = etcetera::choose_base_strategy().ok().map(|folders| folders.config_dir());
        let path = folder.map(|folder| folder.join("shisan").join("settings.json"));
        let mut file = Self {
            path,
            values: Preferences { version: VERSION, rule: Rule::Freestyle, level: 3, rows: None },
            damaged: false,
        };
        let Some(path) = file.path.as_ref().filter(|path| path.exists()) else {
            return (file, None);
        };
        let stored = versioned::read_small(path, VERSION)
            .and_then(|stored: Preferences| check_level(stored.level).map(|()| stored));
        let warning = stored.as_ref().err().map(|error| {
            format!("Warning: using the defaults, since {} is damaged: {error:#}.", path.display())
        });
        file.values = stored.unwrap_or(file.values);
        file.damaged = warning.is_some();
        (file, warning)
    }

    /// Writes only if something has changed. Says so if a damaged file had to make way.
    pub fn remember(&mut self, rule: Rule, level: u8) -> Result<Option<String>> {
        self.store(Preferences { rule, level, ..self.values })
    }

    pub fn remember_rows(&mut self, rows: Rows) -> Result<Option<String>> {
        ensure!(self.path.is_some(), "there is no folder for settings");
        self.store(Preferences { rows: Some(rows), ..self.values })
    }

    fn store(&mut self, values: Preferences) -> Result<Option<String>> {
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
        replace_json(path, &values)?;
        self.values = values;
        Ok(note)
    }
}

pub fn check_level(level: u8) -> Result<()> {
    ensure!(LEVELS.contains(&level), "there is no level {level}");
    Ok(())
}
