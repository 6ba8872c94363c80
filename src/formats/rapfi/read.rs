//! Reads a database as a stream, since it may be larger than the memory.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Context, Error, Result, ensure};
use lz4_flex::frame::FrameDecoder;

use super::{
    BOUNDS, CHARSET, CHARSET_KEY, LABEL_RADIX, LABELS_END, LABELS_START, LZ4_MAGIC, NUMBER_BYTES,
    PASS, RULES, Stored,
};
use crate::{
    formats::{Encoding, decode, head_of},
    game::{Colour, Point, Position},
};

const MAX_RECORDS: u32 = 50_000_000;
/// A file may unpack to so many times its length, and some more. Real ones reach about five.
const MAX_RATIO: u64 = 32;
const SPARE_BYTES: u64 = 16 << 20;
/// So much text is plenty to tell an encoding by.
const SAMPLE_BYTES: usize = 1 << 20;
/// Where a file that is not packed has its [`CHARSET`].
const CHARSET_AT: usize = 4 + 2 + CHARSET_KEY.len() + 2 + NUMBER_BYTES;
const DAMAGED: &str = "it is damaged or cut short";

/// Yixin's own files have no signature, so the ending counts too.
pub fn is_database(path: &Path) -> bool {
    has_signature(path)
        || has_ending(path) && head_of(path).is_some_and(|it| !it.starts_with(b"SQLite"))
}

pub fn has_signature(path: &Path) -> bool {
    let declares = |head: &[u8]| head.get(CHARSET_AT..).is_some_and(|it| it.starts_with(CHARSET));
    head_of(path).is_some_and(|head| head.starts_with(LZ4_MAGIC) || declares(&head))
}

pub fn has_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db"))
}

pub fn open(path: &Path, encoding: Option<Encoding>) -> Result<Reader<File>> {
    let reader =
        File::open(path).map_err(Error::from).and_then(|file| Reader::open(file, encoding));
    reader.with_context(|| format!("cannot read a Rapfi or Yixin database from {}", path.display()))
}

/// A file that is known to be whole.
pub struct Reader<R> {
    file: R,
    encoding: Encoding,
    count: usize,
}

impl<R: Read + Seek> Reader<R> {
    /// Goes through the file once, so that a damaged one fails before anything is done with it.
    pub fn open(mut file: R, encoding: Option<Encoding>) -> Result<Self> {
        let (mut declared, mut sample, mut count) = (None, Vec::new(), 0);
        split(&mut file, |_, key, value| {
            let text = value.get(NUMBER_BYTES..).unwrap_or_default();
            count += usize::from(key != CHARSET_KEY);
            if key == CHARSET_KEY && text.starts_with(CHARSET) {
                declared = Some(Encoding::UTF_8);
            } else if declared.is_none() && sample.len() < SAMPLE_BYTES && !text.is_ascii() {
                sample.extend(text.iter().chain(b"\n"));
            }
            Ok(())
        })?;
        let encoding = declared.or(encoding).unwrap_or_else(|| Encoding::detect(&sample));
        Ok(Self { file, encoding, count })
    }

    /// How many records it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// A record that is no position of ours is passed on as the reason, and does not stop the rest.
    pub fn for_each(&mut self, mut visit: impl FnMut(Result<Stored>) -> Result<()>) -> Result<()> {
        split(&mut self.file, |number, key, value| {
            if key == CHARSET_KEY {
                return Ok(());
            }
            visit(record(key, value, self.encoding).with_context(|| format!("record {number}")))
        })
    }
}

/// Gives each record's number, key and value.
fn split(
    file: &mut (impl Read + Seek),
    mut visit: impl FnMut(u32, &[u8], &[u8]) -> Result<()>,
) -> Result<()> {
    let mut room = file.seek(SeekFrom::End(0))?.saturating_mul(MAX_RATIO) + SPARE_BYTES;
    file.rewind()?;
    let mut file = BufReader::new(file);
    let mut data: Box<dyn BufRead> = match file.fill_buf()?.starts_with(LZ4_MAGIC) {
        true => Box::new(FrameDecoder::new(file)),
        false => Box::new(file),
    };
    let count = u32::from_le_bytes(number(&mut data)?);
    ensure!(count <= MAX_RECORDS, "it is damaged, or has over {MAX_RECORDS} records");
    let (mut key, mut value) = (Vec::new(), Vec::new());
    let mut read_part = |part: &mut Vec<u8>| {
        part.resize(u16::from_le_bytes(number(&mut data)?).into(), 0);
        room = room.checked_sub(2 + part.len() as u64).with_context(|| {
            format!("it unpacks to over {MAX_RATIO} times its length, which no real database does")
        })?;
        data.read_exact(part).ok().context(DAMAGED)
    };
    for number in 1..=count {
        read_part(&mut key)?;
        // An empty key has no value, not even its length.
        if !key.is_empty() {
            read_part(&mut value)?;
            visit(number, &key, &value)?;
        }
    }
    // This also comes to the checksum of a packed file.
    let rest = data.fill_buf().ok().context(DAMAGED)?;
    ensure!(rest.is_empty(), "it is damaged: more follows its last record");
    Ok(())
}

fn number<const BYTES: usize>(data: &mut impl Read) -> Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    data.read_exact(&mut bytes).ok().context(DAMAGED).map(|()| bytes)
}

fn record(key: &[u8], value: &[u8], encoding: Encoding) -> Result<Stored> {
    let position = position(key)?;
    let pair = |at: usize| value.get(at..at + 2).map_or(0, |it| i16::from_le_bytes([it[0], it[1]]));
    let text = decode(value.get(NUMBER_BYTES..).unwrap_or_default(), Some(encoding))?;
    // Some programs have stored the zero that ends a string in C.
    let text = text.replace('\0', "");
    let (labels, comment) = match text.strip_prefix(LABELS_START) {
        Some(rest) => rest.split_once(LABELS_END).unwrap_or((rest, "")),
        None => ("", &*text),
    };
    Ok(Stored {
        mark: value.first().map(|&byte| char::from(byte)).filter(char::is_ascii_graphic),
        score: pair(1),
        bound: BOUNDS[(pair(3) & 3) as usize],
        depth: (pair(3) >> 2).max(0).unsigned_abs(),
        labels: labels.lines().filter_map(|line| label(line, position.size())).collect(),
        comment: comment.replace(LABELS_END, "\n"),
        position,
    })
}

/// The colours take turns, so that the stones read as a game.
fn position(key: &[u8]) -> Result<Position> {
    let (&[rule, width, height], stones) = key.split_first_chunk().context("its key is short")?;
    let rule = RULES.get(usize::from(rule)).with_context(|| format!("rule {rule} is unknown"))?;
    ensure!(width == height, "its board is {width}x{height}");
    let mut position = Position::new(*rule, width.into())?;
    let (stones, rest) = stones.as_chunks::<2>();
    ensure!(rest.is_empty(), "its key ends within a stone");
    let (black, white) = stones.split_at(stones.len().div_ceil(2));
    for turn in 0..stones.len() {
        let (colour, stone @ [x, y]) = (Colour::BOTH[turn % 2], [black, white][turn % 2][turn / 2]);
        if stone != PASS {
            ensure!(x.max(y) < width, "a stone is off the board");
            position.place(Point::new(x, y), colour)?;
        }
        position.set_to_move(!colour);
    }
    Ok(position)
}

/// `None` for a line that Rapfi would not show either.
fn label(line: &str, size: u8) -> Option<(Point, String)> {
    let mut rest = line.chars();
    let mut digit = || Some(rest.next()?.to_digit(LABEL_RADIX)? as u8).filter(|&at| at < size);
    let point = Point::new(digit()?, digit()?);
    Some((point, rest.as_str().to_owned())).filter(|(_, text)| !text.is_empty())
}
