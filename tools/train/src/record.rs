//! The file of self-play games.
//!
//! After the header, each game is its rule's Gomocup number, the board size, the number of opening
//! stones and the number of turns, a byte each. Then come the opening's points as `x, y`, and each
//! turn as the point played, the best point, and the score as a little-endian `i16`.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result, bail};
use shisan::{Point, Position, Rule};

use crate::files;

const HEADER: &[u8] = b"shisan games 1\n";
const RULES: [(u8, Rule); 5] = [
    (0, Rule::Freestyle),
    (1, Rule::ExactFive),
    (4, Rule::Renju),
    (8, Rule::Caro),
    (9, Rule::CaroExact),
];
/// The score of a proved win. Estimates are far smaller.
pub const WIN: i16 = 30_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Now and then not the best point, so that the games also show what a mistake leads to.
    pub played: Point,
    pub best: Point,
    /// For the side to move, if it plays the best point.
    pub score: i16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub rule: Rule,
    pub size: u8,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
}

impl Game {
    /// The position after the opening.
    pub fn start(&self) -> Result<Position> {
        let mut position = Position::new(self.rule, self.size.into())?;
        for &point in &self.opening {
            position.play(point)?;
        }
        Ok(position)
    }

    pub fn checksum(&self) -> u32 {
        let points = self.opening.iter().chain(self.turns.iter().map(|turn| &turn.played));
        crc32fast::hash(&Vec::from_iter(points.flat_map(|point| [point.x, point.y])))
    }

    pub fn rule_number(&self) -> Result<u8> {
        Ok(RULES.iter().find(|(_, rule)| *rule == self.rule).context("unknown rule")?.0)
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let rule = self.rule_number()?;
        let mut bytes =
            vec![rule, self.size, self.opening.len().try_into()?, self.turns.len().try_into()?];
        bytes.extend(self.opening.iter().flat_map(|point| [point.x, point.y]));
        for Turn { played, best, score } in &self.turns {
            bytes.extend([played.x, played.y, best.x, best.y]);
            bytes.extend(score.to_le_bytes());
        }
        Ok(bytes)
    }

    /// Takes one game off the front of `bytes`, unless it is cut short.
    fn decode(bytes: &mut &[u8]) -> Option<Result<Self>> {
        let (&[rule, size, opening, turns], rest) = bytes.split_first_chunk()?;
        let Some(&(_, rule)) = RULES.iter().find(|&&(number, _)| number == rule) else {
            return Some(Err(anyhow::anyhow!("unknown rule {rule}")));
        };
        let (opening, rest) = rest.split_at_checked(2 * usize::from(opening))?;
        let (turns, rest) = rest.split_at_checked(6 * usize::from(turns))?;
        *bytes = rest;
        let turn = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| Turn {
            played: Point::new(x, y),
            best: Point::new(best_x, best_y),
            score: i16::from_le_bytes([low, high]),
        };
        let game = Self {
            rule,
            size,
            opening: opening.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            turns: turns.as_chunks().0.iter().map(turn).collect(),
        };
        Some(game.check().map(|()| game))
    }

    fn check(&self) -> Result<()> {
        let mut position = self.start()?;
        for turn in &self.turns {
            position.judge(turn.best)?;
            position.play(turn.played)?;
        }
        Ok(())
    }
}

/// The whole games in a file, and the bytes that they take. A kill may have cut the last one short.
pub fn read(path: &Path) -> Result<(Vec<Game>, usize)> {
    let file = files::read(path)?;
    let Some(mut rest) = file.strip_prefix(HEADER) else {
        bail!("{} is not a version 1 games file", path.display());
    };
    let mut games = Vec::new();
    while let Some(game) = Game::decode(&mut rest) {
        games.push(game.with_context(|| format!("{}: game {}", path.display(), games.len() + 1))?);
    }
    Ok((games, file.len() - rest.len()))
}

/// Appends games to a file, after the last whole one.
pub struct Writer {
    file: File,
    pub games: u64,
}

impl Writer {
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path).map_or(true, |file| file.len() == 0) {
            fs::write(path, HEADER).with_context(|| format!("cannot create {}", path.display()))?;
        }
        let (games, length) = read(path)?;
        File::options().write(true).open(path)?.set_len(length as u64)?;
        Ok(Self { file: File::options().append(true).open(path)?, games: games.len() as u64 })
    }

    pub fn append(&mut self, game: &Game) -> Result<()> {
        self.file.write_all(&game.encode()?)?;
        self.games += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &[u8] = b"shisan games 1\n\x04\x0f\x01\x01\x07\x07\x08\x06\x08\x07\x9c\xff";

    fn sample() -> Game {
        let turn = Turn { played: Point::new(8, 6), best: Point::new(8, 7), score: -100 };
        Game { rule: Rule::Renju, size: 15, opening: vec![Point::new(7, 7)], turns: vec![turn] }
    }

    #[test]
    fn a_version_1_file_cut_short_is_continued() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, [VERSION_1, b"\x00\x0f\x02\x09\x01"].concat()).unwrap();
        Writer::open(file.path()).unwrap().append(&sample()).unwrap();
        assert_eq!(read(file.path()).unwrap().0, [sample(), sample()]);
    }

    #[test]
    fn a_damaged_or_foreign_file_is_named_and_left_alone() {
        let damaged = [VERSION_1, b"\x00\x0f\x01\x00\x63\x01"].concat();
        for (bytes, cause) in
            [(&damaged[..], "game 2: point 99,1 is off"), (b"h8i9", "not a version 1")]
        {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, bytes).unwrap();
            let error = format!("{:#}", Writer::open(file.path()).err().unwrap());
            assert!(error.contains(cause), "{error}");
            assert_eq!(fs::read(&file).unwrap(), bytes);
        }
    }
}
