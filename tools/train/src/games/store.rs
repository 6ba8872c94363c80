//! Files of games: appending to one, and reading single games from many.
//!
//! After the header of version 2, each [`TrainingGame`] follows its length, a little-endian `u32`. In
//! version 1 the games follow each other directly.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use shisan::{Rule, toolkit::files::replace_with};

use super::training_game::TrainingGame;
use crate::files;

const HEADER: &[u8] = b"shisan games 2\n";
const HEADER_1: &[u8] = b"shisan games 1\n";
/// No game comes near this. A longer one is damage, and not a game that a kill cut short.
const MAX_GAME_BYTES: usize = 1 << 22;

/// What reading a file to its end has shown.
struct Scan {
    is_version_1: bool,
    /// Where the last whole game ends. A kill may have cut the next one short.
    end: u64,
}

/// Checks each whole game of a file and passes it on, with the offset and the length of its bytes.
fn scan(
    path: &Path,
    mut visit: impl FnMut(TrainingGame, u64, usize) -> Result<()>,
) -> Result<Scan> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (mut file, mut bytes) = (BufReader::new(file), Vec::new());
    let mut read_more = |bytes: &mut Vec<u8>, count: usize| -> Result<bool> {
        Ok(file.by_ref().take(count as u64).read_to_end(bytes)? == count)
    };
    read_more(&mut bytes, HEADER.len())
        .with_context(|| format!("cannot read {}", path.display()))?;
    let is_version_1 = bytes == HEADER_1;
    ensure!(
        is_version_1 || bytes == HEADER,
        "{} is not a games file of version 1 or 2",
        path.display()
    );

    let mut end = HEADER.len() as u64;
    for number in 1.. {
        let context = || format!("{}: game {number}", path.display());
        bytes.clear();
        read_more(&mut bytes, 4)?;
        let Some(&head) = bytes.first_chunk() else { break };
        let (start, stop) = match is_version_1 {
            true => (0, TrainingGame::main_length(head)),
            false => (4, 4 + u32::from_le_bytes(head) as usize),
        };
        ensure!(stop < MAX_GAME_BYTES, "{}: its length is damaged", context());
        if !read_more(&mut bytes, stop - 4)? {
            break;
        }
        let game = TrainingGame::decode(&bytes[start..]).with_context(context)?;
        game.check().with_context(context)?;
        visit(game, end + start as u64, stop - start)?;
        end += stop as u64;
    }
    Ok(Scan { is_version_1, end })
}

/// Passes each whole game of a file to `visit`.
pub fn for_each(path: &Path, mut visit: impl FnMut(TrainingGame) -> Result<()>) -> Result<()> {
    scan(path, |game, _, _| visit(game)).map(drop)
}

fn framed(game: &TrainingGame) -> Result<Vec<u8>> {
    let bytes = game.encode()?;
    Ok([&u32::try_from(bytes.len())?.to_le_bytes(), &bytes[..]].concat())
}

/// Appends games to a file, after the last whole one.
pub struct GameWriter {
    file: File,
    pub games: u64,
}

impl GameWriter {
    /// A file of version 1 is first rewritten as version 2, with all its games.
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path).map_or(true, |file| file.len() == 0) {
            files::replace(path, HEADER)?;
        }
        let mut games = 0;
        let found = scan(path, |_, _, _| {
            games += 1;
            Ok(())
        })?;
        if found.is_version_1 {
            let rewrite = |file: &mut dyn Write| {
                file.write_all(HEADER)?;
                for_each(path, |game| Ok(file.write_all(&framed(&game)?)?))
                    .map_err(io::Error::other)
            };
            replace_with(path, rewrite)
                .with_context(|| format!("cannot write {}", path.display()))?;
        } else {
            File::options().write(true).open(path)?.set_len(found.end)?;
        }
        Ok(Self { file: File::options().append(true).open(path)?, games })
    }

    pub fn append(&mut self, game: &TrainingGame) -> Result<()> {
        self.file.write_all(&framed(game)?)?;
        self.games += 1;
        Ok(())
    }
}

/// Where a game lies. This is all of it that stays in memory.
#[derive(Clone, Copy)]
pub struct GameLocation {
    offset: u64,
    length: u32,
    pub file: u32,
    pub checksum: u32,
    pub rule: Rule,
}

/// The games of several files, in their order.
pub fn index(paths: &[PathBuf]) -> Result<Vec<GameLocation>> {
    let each = paths.par_iter().enumerate().map(|(file, path)| {
        let mut locations = Vec::new();
        scan(path, |game, offset, length| {
            let (file, length, checksum) = (file as u32, length as u32, game.checksum());
            locations.push(GameLocation { offset, length, file, checksum, rule: game.rule });
            Ok(())
        })?;
        Ok(locations)
    });
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

impl GameLocation {
    /// `paths` are those that were indexed.
    pub fn read(self, paths: &[PathBuf]) -> Result<TrainingGame> {
        let (path, mut bytes) = (&paths[self.file as usize], vec![0; self.length as usize]);
        let mut read = || {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            file.read_exact(&mut bytes)?;
            let game = TrainingGame::decode(&bytes)?;
            ensure!(game.checksum() == self.checksum, "it has changed");
            Ok(game)
        };
        read().with_context(|| format!("cannot read {} again", path.display()))
    }
}

#[cfg(test)]
pub mod tests {
    use shisan::{Point, internals::Bound};

    use super::*;
    use crate::games::training_game::{SideLine, Turn};

    const VERSION_1: &[u8] = b"shisan games 1\n\x04\x0f\x01\x01\x07\x07\x08\x06\x08\x07\x9c\xff";
    const VERSION_2: &[u8] =
        b"shisan games 2\n\x17\0\0\0\x04\x0f\x01\x01\x07\x07\x08\x06\x08\x07\x9c\xff\
        \x01\x00\x01\x03\x01\x06\x06\x78\x00\x08\x08";

    pub fn read(path: &Path) -> Vec<TrainingGame> {
        let paths = [path.to_owned()];
        index(&paths).unwrap().into_iter().map(|location| location.read(&paths).unwrap()).collect()
    }

    fn sample_1() -> TrainingGame {
        let turn = Turn { played: Point::new(8, 6), best: Point::new(8, 7), score: -100 };
        TrainingGame {
            turns: vec![turn],
            ..TrainingGame::new(Rule::Renju, 15, vec![Point::new(7, 7)])
        }
    }

    fn sample_2() -> TrainingGame {
        let (path, best) = (smallvec::smallvec![Point::new(8, 8)], Some(Point::new(6, 6)));
        let line = SideLine { turn: 0, path, score: 120, bound: Bound::Lower, depth: 3, best };
        TrainingGame { drawn: true, side_lines: vec![line], ..sample_1() }
    }

    #[test]
    fn a_file_of_either_version_that_was_cut_short_is_continued() {
        for (bytes, cut_short, first) in [
            (VERSION_1, b"\x00\x0f\x02\x09\x01", sample_1()),
            (VERSION_2, b"\x20\0\0\0\x01", sample_2()),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, [bytes, cut_short].concat()).unwrap();
            assert_eq!(read(file.path()), std::slice::from_ref(&first));
            GameWriter::open(file.path()).unwrap().append(&sample_2()).unwrap();
            assert_eq!(read(file.path()), [first, sample_2()]);
            assert!(fs::read(file.path()).unwrap().ends_with(&VERSION_2[HEADER.len()..]));
        }
    }

    #[test]
    fn a_damaged_or_foreign_file_is_named_and_left_alone() {
        let side_line_on_a_stone = [&VERSION_2[..VERSION_2.len() - 2], b"\x07\x07"].concat();
        for (bytes, cause) in [
            ([VERSION_1, b"\x00\x0f\x01\x00\x63\x01"].concat(), "game 2: 99,1 is off"),
            ([VERSION_2, b"\xff\xff\xff\x7f"].concat(), "game 2: its length is damaged"),
            (side_line_on_a_stone, "game 1: a side line plays on"),
            (b"h8i9".to_vec(), "not a games file"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, &bytes).unwrap();
            let error = format!("{:#}", GameWriter::open(file.path()).err().unwrap());
            assert!(error.contains(cause), "{error}");
            assert_eq!(fs::read(&file).unwrap(), bytes);
        }
    }
}
