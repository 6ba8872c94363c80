//! Loading and saving the game that is being played.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use shisan::{
    Colour, Format, ReadOptions,
    internals::formats::{self, Output, Record, SavedGame, Target},
};

use super::session::PlaySession;
use crate::{preferences::check_level, source::direction};

impl PlaySession {
    /// A file that names no rule is played under the present one, from the side that is to move.
    pub(super) fn load(&mut self, path: &Path) -> Result<()> {
        let mut options = ReadOptions::default();
        options.rows = self.rows;
        let mut record = formats::read_unnamed(path, options)?;
        let mut notes = Vec::from_iter(record.notes.iter().map(|note| format!("Note: {note}.")));
        if record.rule_name.is_none() {
            record.variant.rule = self.variant().rule;
            notes.push(format!("It names no rule, so {} stays.", record.variant.rule));
        }
        if record.among != [1, 1] {
            notes.push("This is its first line; shisan convert takes out another.".into());
        }
        let (game, saved) = (record.game()?, SavedGame::load(path).ok().map(|it| it.0));
        saved.as_ref().map(|saved| check_level(saved.level)).transpose()?;
        self.person = game.position().to_move();
        if let Some(saved) = saved {
            (self.level, self.person) = (saved.level, saved.person);
            self.two_players = saved.two_players;
        }
        self.begin(game);
        self.loaded = Some(record);
        self.notes.push(format!("Loaded {}. {}", path.display(), direction(self.rows)));
        self.notes.extend(notes);
        Ok(())
    }

    /// In the format of the name's ending, or else as a saved game.
    pub(super) fn save(&mut self, path: &Path, force: bool) -> Result<()> {
        ensure!(!self.game.moves().is_empty(), "There is nothing to save yet.");
        let place = if path.exists() { "over" } else { "as" };
        let notes = self.write(path, force).context("Not saved")?;
        self.notes.push(format!("Saved {place} {}.", path.display()));
        self.notes.extend(notes);
        Ok(())
    }

    fn write(&self, path: &Path, force: bool) -> Result<Vec<String>> {
        let record = self.record();
        let Some(format) = Output::of(path) else {
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_read_only = ["pos", "rec", "rif", "sav"].iter().any(|it| ending == *it);
            ensure!(!is_read_only, "the endings are .sgf, .lib, .psq, .txt and .json");
            let saved = SavedGame::new(&record, self.level, self.person, self.two_players)?;
            return saved.save(path, force).map(|()| Vec::new());
        };
        let (bytes, mut notes) = format.write(&record, None)?;
        Target::new(path, format.kind(), force)?.write(bytes)?;
        notes.extend((format == Output::Game(Format::Text)).then(|| direction(self.rows)));
        Ok(notes)
    }

    /// The game, with what its file said of it and of the moves that still stand.
    pub(super) fn record(&self) -> Record {
        let mut record = Record::of_game(&self.game, self.rows);
        if let Some(loaded) = &self.loaded {
            let pairs = record.moves.iter_mut().zip(&loaded.moves);
            let same = pairs.take_while(|(new, old)| new.played == old.played);
            same.for_each(|(new, old)| new.clone_from(old));
            let result_holds = record.moves == loaded.moves;
            record.facts.clone_from(&loaded.facts);
            record.facts.retain(|(key, _)| key != "RE" || result_holds);
            record.rule_name = loaded.rule_name.clone().or(record.rule_name);
        }
        let won = |winner| if winner == Colour::Black { "B+" } else { "W+" };
        let result = match (self.resigned, self.game.outcome()) {
            (Some(loser), _) => Some(format!("{}R", won(!loser))),
            (None, outcome) => outcome.map(|it| it.winner().map_or("0", won).to_owned()),
        };
        if let Some(result) = result {
            record.facts.retain(|(key, _)| key != "RE");
            record.facts.push(("RE".into(), result));
        }
        record
    }
}
