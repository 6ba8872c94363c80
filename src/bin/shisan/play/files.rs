//! Loading and saving the game that is being played.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use shisan::{
    Format, ReadOptions,
    internals::{
        SeatedGame, Step,
        formats::{self, Record, SavedGame, opening_rule_named},
    },
    toolkit::files::{FilesInUse, Kind, Output},
};

use super::session::PlaySession;
use crate::{preferences::check_level, rows::direction};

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
            self.libraries.push(path.to_owned());
        }
        let game = match SavedGame::load(path) {
            Ok((saved, game)) => {
                check_level(saved.level)?;
                (self.level, self.human_game.two_players) = (saved.level, saved.two_players);
                self.human_game.person = game.seat_of(saved.person);
                game.turned(self.rows)
            }
            Err(_) => {
                let opening = record
                    .rule_name
                    .as_deref()
                    .map_or(self.human_game.game.opening(), opening_rule_named);
                let game = SeatedGame::resumed(record.game()?, opening);
                if opening.is_some_and(|rule| record.moves.len() < rule.opening_moves()) {
                    notes.push("It holds no swaps or offers, so play goes on without them.".into());
                }
                self.human_game.person = game.seat();
                game
            }
        };
        self.begin(game);
        self.loaded = Some(record);
        self.notes.push(format!("Loaded {}. {}", path.display(), direction(self.rows)));
        self.notes.extend(notes);
        Ok(())
    }

    /// In the format of the name's ending, or else as a saved game.
    pub(super) fn save(&mut self, path: &Path, force: bool) -> Result<()> {
        ensure!(!self.human_game.game.game().moves().is_empty(), "There is nothing to save yet.");
        let place = if path.exists() { "over" } else { "as" };
        let notes = self.write(path, force).context("Not saved")?;
        self.notes.push(format!("Saved {place} {}.", path.display()));
        self.notes.extend(notes);
        Ok(())
    }

    fn write(&self, path: &Path, force: bool) -> Result<Vec<String>> {
        let record = self.record();
        let mut files =
            FilesInUse::default().with(&self.libraries, "a loaded file with other lines");
        let Some(format) = Output::of(path) else {
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_read_only = ["pos", "rec", "rif", "sav"].iter().any(|it| ending == *it);
            ensure!(!is_read_only, "the endings are .sgf, .lib, .psq, .txt and .json");
            let saved = SavedGame::new(
                &self.human_game.game,
                self.rows,
                self.level,
                self.human_game.game.colour_of(self.human_game.person),
                self.human_game.two_players,
            )?;
            files.target(path, Kind::SavedGame, force)?.write(saved.to_text()?)?;
            return Ok(Vec::new());
        };
        let (bytes, mut notes) = format.write(&record, None)?;
        files.target(path, format.kind(), force)?.write(bytes)?;
        notes.extend((format == Output::Game(Format::Text)).then(|| direction(self.rows)));
        let is_opening = self.human_game.game.step() != Step::Move;
        notes.extend(
            is_opening.then(|| "Only a saved game (.json) can go on with the opening.".into()),
        );
        Ok(notes)
    }

    /// The game, with what its file said of it and of the moves that still stand.
    pub(super) fn record(&self) -> Record {
        let mut record = Record::of_game(self.human_game.game.game(), self.rows);
        record.note_opening(&self.human_game.game);
        if let Some(loaded) = &self.loaded {
            let pairs = record.moves.iter_mut().zip(&loaded.moves);
            let same = pairs.take_while(|(new, old)| new.played == old.played);
            // A saved game has no words, and those on its offers are made afresh.
            same.filter(|(new, _)| new.comment.is_empty())
                .for_each(|(new, old)| new.clone_from(old));
            let result_holds = record.moves == loaded.moves;
            record.facts.clone_from(&loaded.facts);
            record.facts.retain(|(key, _)| key != "RE" || result_holds);
            record.rule_name = loaded.rule_name.clone().or(record.rule_name);
        }
        if let Some(result) = self.human_game.result() {
            record.facts.retain(|(key, _)| key != "RE");
            record.facts.push(("RE".into(), result));
        }
        record
    }
}
