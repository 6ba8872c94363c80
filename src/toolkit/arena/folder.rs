//! A match on disk: `match.json`, `games.jsonl`, and files for each game and each brain.
//!
//! A game counts once its line in `games.jsonl` is whole, and that is written last. So a kill at
//! any moment leaves whole games, and at most a scrap that the next run cuts off.

use std::{
    fs::{self, File, TryLockError},
    io::{BufRead, BufReader, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Plan, PlayedGame, Shard, Tally, export};
use crate::{
    formats::{self, Format, versioned},
    game::Variant,
    toolkit::files::replace_json,
};

/// Version 1 had no increment, adjudication or working folders, and version 2 no opening rule.
const VERSION: u64 = 3;
const HEADER: &str = "match.json";
const RESULTS: &str = "games.jsonl";
const LOCK: &str = "match.lock";
const GAMES: &str = "games";

/// The contents of `match.json`.
#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u64,
    pub shard: Shard,
    /// Whether the plan's openings were the built-in ones of the release that began the match.
    pub built_in_openings: bool,
    /// A checksum of each brain's program. Shares on other machines may have other builds.
    pub programs: Vec<u32>,
    pub plan: Plan,
}

impl Header {
    pub fn new(plan: Plan, shard: Shard, built_in_openings: bool, programs: Vec<u32>) -> Self {
        Self { version: VERSION, shard, built_in_openings, programs, plan }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_if_any(folder)?
            .with_context(|| format!("{} holds no {HEADER}", folder.display()))
    }

    pub fn read_if_any(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(HEADER);
        let read = || {
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => bytes?,
            };
            let header: Self = versioned::parse_any(&bytes, 1..=VERSION)?;
            ensure!(header.plan.brains.len() >= 2, "it names fewer than two brains");
            Ok(Some(header))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn require_same(&self, new: &Self) -> Result<()> {
        self.plan.require_same(&new.plan)?;
        ensure!(self.shard == new.shard, "it is share {}/{}", self.shard.index, self.shard.count);
        for ((old, new), brain) in self.programs.iter().zip(&new.programs).zip(&self.plan.brains) {
            ensure!(old == new, "the program of {} has changed", brain.name);
        }
        Ok(())
    }
}

/// A folder that this process alone is writing to.
pub struct Folder {
    path: PathBuf,
    variant: Variant,
    results: File,
    /// A file of its own, since a lock on Windows would keep `shisan report` from reading the results.
    _lock: File,
}

impl Folder {
    /// Begins the match, or adds the games that the folder has of it to `tally`. A match that
    /// differs only in having more games extends the folder's.
    pub fn open(path: &Path, header: &Header, tally: &mut Tally) -> Result<Self> {
        let shown = path.display();
        fs::create_dir_all(path).with_context(|| format!("cannot create {shown}"))?;
        let lock =
            File::create(path.join(LOCK)).with_context(|| format!("cannot write to {shown}"))?;
        // A file system without locks is no reason to refuse the match.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another match is running in {shown}");
        }
        let mut was_shorter = false;
        if let Some(stored) = Header::read_if_any(path)? {
            let same = stored.require_same(header);
            same.with_context(|| {
                format!("{shown} holds a different match, so choose another --out")
            })?;
            let games = stored.plan.games;
            ensure!(
                header.plan.games >= games,
                "{shown} holds a longer match: give --games {games} or more"
            );
            was_shorter = header.plan.games > games;
        } else {
            let taken = [RESULTS, GAMES].iter().any(|name| path.join(name).exists());
            ensure!(!taken, "{shown} holds games but no {HEADER}, so choose another --out");
            replace_json(&path.join(HEADER), header)?;
        }
        fs::create_dir_all(path.join(GAMES))?;

        let whole = read_games(path, tally, |_, _| {})?;
        if was_shorter {
            replace_json(&path.join(HEADER), header)?;
        }
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path.join(RESULTS))?
            .set_len(whole.bytes)?;
        let mut results = File::options().append(true).open(path.join(RESULTS))?;
        if whole.lacks_line_end {
            results.write_all(b"\n")?;
        }
        Ok(Self { path: path.to_owned(), variant: header.plan.variant, results, _lock: lock })
    }

    /// The files of the match in `path` that are there now.
    pub fn files(path: &Path) -> impl Iterator<Item = PathBuf> {
        let games = fs::read_dir(path.join(GAMES)).into_iter().flatten().flatten();
        [HEADER, RESULTS].map(|name| path.join(name)).into_iter().chain(games.map(|it| it.path()))
    }

    pub fn save(&mut self, played: &PlayedGame, dialogue: Option<&str>) -> Result<()> {
        let mut save = || -> Result<()> {
            let stem = self.path.join(GAMES).join(format!("{:06}", played.game));
            let mut record = export::record(played, self.variant)?;
            record.mark_given();
            fs::write(stem.with_extension("sgf"), formats::write(&record, Format::Sgf)?)?;
            // Piskvork knows no pass.
            let stones = record.moves.iter().take_while(|it| it.played.point.is_some()).count();
            record.moves.truncate(stones);
            fs::write(stem.with_extension("psq"), formats::write(&record, Format::Psq)?)?;
            dialogue.map(|text| fs::write(stem.with_extension("log"), text)).transpose()?;
            Ok(self.results.write_all((serde_json::to_string(played)? + "\n").as_bytes())?)
        };
        save()
            .with_context(|| format!("cannot save game {} in {}", played.game, self.path.display()))
    }
}

/// The part of `games.jsonl` that holds whole games.
#[derive(Default)]
pub struct Whole {
    bytes: u64,
    lacks_line_end: bool,
}

/// Adds a folder's games to `tally`, and calls `each` after every one.
pub fn read_games(
    folder: &Path,
    tally: &mut Tally,
    mut each: impl FnMut(&PlayedGame, &Tally),
) -> Result<Whole> {
    let path = folder.join(RESULTS);
    let mut whole = Whole::default();
    let mut results = match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(whole),
        file => BufReader::new(file.with_context(|| format!("cannot read {}", path.display()))?),
    };
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let length = results.read_until(b'\n', &mut line)?;
        let ended = line.ends_with(b"\n");
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&line).0;
        let text = text.trim_ascii();
        let added = match serde_json::from_str(text) {
            Ok(played) => tally.add(&played).map(|()| each(&played, tally)),
            Err(error) if !ended && error.is_eof() => break,
            Err(_) if text.is_empty() => Ok(()),
            Err(error) => Err(anyhow::Error::new(error).context("not a game")),
        };
        added.with_context(|| format!("{}, line {number}", path.display()))?;
        whole = Whole { bytes: whole.bytes + length as u64, lacks_line_end: !ended };
    }
    Ok(whole)
}
