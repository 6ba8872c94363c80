//! The games that files, folders and match folders hold.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use shisan::internals::formats::ENDINGS;
use shisan::{
    internals::{OpeningRule, Rows, formats::Record},
    toolkit::{
        analysis::is_annotation,
        arena::{Header, Tally, read_games, record_of},
        files::Collection,
    },
};

use crate::{arguments::FileOptions, print_error::print_error, source::mention_notes};

pub struct NamedGame<'a> {
    /// Its file or match folder, and its number there.
    pub path: &'a Path,
    pub number: u64,
    pub record: Record,
}

/// What was opened, in the order in which it was named.
#[derive(Default)]
pub struct Games {
    opened: Vec<(PathBuf, Opened)>,
    /// The files that could not be opened. Each has been named to the user.
    pub unread: Vec<PathBuf>,
}

enum Opened {
    File(Collection),
    /// Each with its number.
    Lines(Vec<(u64, Record)>),
}

impl Games {
    pub fn of_collection(path: &Path, collection: Collection) -> Self {
        mention_notes(&collection.tree().notes, Some(path));
        Self { opened: vec![(path.to_owned(), Opened::File(collection))], unread: Vec::new() }
    }

    /// A name that is wrong is an error. A file that is damaged does not keep the others shut.
    pub fn open(paths: &[&Path], reading: &FileOptions) -> Result<Self> {
        let mut games = Self::default();
        for path in paths {
            ensure!(path.try_exists()?, "there is no file or folder {}", path.display());
        }
        for &path in paths {
            if !path.is_dir() {
                games.add(path, open_file(path, reading));
            } else if let Some(header) = Header::read_if_any(path)? {
                games.add(path, open_match(path, &header, reading));
            } else {
                games.add_folder(path, reading)?;
            }
        }
        Ok(games)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.opened.iter().map(|(path, _)| path).chain(&self.unread).map(PathBuf::as_path)
    }

    /// Each error names its game.
    pub fn under(
        &self,
        opening: Option<OpeningRule>,
    ) -> impl Iterator<Item = Result<NamedGame<'_>>> {
        self.opened.iter().flat_map(move |(path, contents)| {
            contents.games().map(move |(number, read)| {
                let read = read.map(|record| record.under(opening));
                let game = read
                    .and_then(|record| record.game().map(|_| NamedGame { path, number, record }));
                game.with_context(|| format!("cannot read game {number} of {}", path.display()))
            })
        })
    }

    fn add(&mut self, path: &Path, contents: Result<Opened>) {
        match contents {
            Ok(contents) => {
                if let Opened::File(collection) = &contents
                    && collection.has_several()
                {
                    mention_notes(&collection.tree().notes, Some(path));
                }
                self.opened.push((path.to_owned(), contents));
            }
            Err(error) => {
                print_error(format_args!("warning: {error:#}"));
                self.unread.push(path.to_owned());
            }
        }
    }

    fn add_folder(&mut self, folder: &Path, reading: &FileOptions) -> Result<()> {
        let entries = fs::read_dir(folder)
            .and_then(|entries| Result::from_iter(entries.map(|entry| Ok(entry?.path()))));
        let mut paths: Vec<_> =
            entries.with_context(|| format!("cannot read {}", folder.display()))?;
        paths.sort();
        let mut left_out = 0;
        for path in paths {
            let contents = is_game_file(&path).then(|| open_file(&path, reading));
            match contents {
                // The review of a folder may be kept in it, and its games must not count twice.
                Some(Ok(Opened::File(games))) if is_annotation(games.tree()) => left_out += 1,
                Some(contents) => self.add(&path, contents),
                None => left_out += 1,
            }
        }
        if left_out > 0 {
            print_error(format_args!(
                "Left out of {}, as folders, libraries, reviews or other files: {left_out}.",
                folder.display()
            ));
        }
        Ok(())
    }
}

impl Opened {
    fn games(&self) -> Box<dyn Iterator<Item = (u64, Result<Record>)> + '_> {
        match self {
            Self::File(collection) => Box::new(collection.games()),
            Self::Lines(lines) => {
                Box::new(lines.iter().map(|(number, it)| (*number, Ok(it.clone()))))
            }
        }
    }
}

fn is_game_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let is_packed = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
    let unpacked = if is_packed { path.file_stem().map_or(path, Path::new) } else { path };
    let ending = unpacked.extension().unwrap_or_default();
    path.is_file() && !is_hidden && ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it))
}

fn open_file(path: &Path, reading: &FileOptions) -> Result<Opened> {
    let options = reading.options();
    if reading.through.is_none() {
        return Ok(Opened::File(Collection::read(path, options)?));
    }
    let line = reading.read(path).with_context(|| path.display().to_string())?;
    Ok(Opened::Lines(vec![(options.game.unwrap_or(1).into(), line)]))
}

fn open_match(
    folder: &Path,
    Header { plan, .. }: &Header,
    reading: &FileOptions,
) -> Result<Opened> {
    let options = reading.options();
    let is_one_line = options.variation.is_some() || reading.through.is_some();
    ensure!(!is_one_line, "{} is a match, whose games have no variations", folder.display());
    let mut variant = plan.variant;
    variant.rule = options.rule.unwrap_or(variant.rule);
    variant.size = options.size.unwrap_or(variant.size);
    let mut lines = Vec::new();
    read_games(folder, &mut Tally::new(plan), |played, _| {
        if options.game.is_none_or(|game| played.game == u64::from(game)) {
            lines.push(record_of(played, variant).map(|record| {
                let mut record = record.counted_from(options.rows);
                if options.rows != Rows::Top {
                    // They name points as the folder counts them.
                    record.moves.iter_mut().for_each(|it| it.comment.clear());
                    record.facts.retain(|(key, _)| key != "GC" && key != "C");
                }
                if plan.swap2 {
                    record.negotiated = OpeningRule::Swap2.opening_moves();
                }
                (played.game, record)
            }));
        }
    })?;
    let mut lines = Result::<Vec<_>>::from_iter(lines)?;
    lines.sort_by_key(|&(number, _)| number);
    Ok(Opened::Lines(lines))
}
