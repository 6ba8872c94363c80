//! From the bytes of a user's file to text.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
    str::FromStr,
};

use anyhow::{Context, Result, anyhow, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{FileError, builder::NO_MEMORY};
use crate::platform::text::quoted;

/// Far above any real game file, table or proof.
pub const MAX_FILE_MB: u64 = 64;
const HEAD_BYTES: u64 = 1 << 16;

/// A text encoding. It parses from the labels that browsers know, such as `gbk` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UTF_8: Self = Self(&encoding_rs::UTF_8_INIT);
    pub(crate) const GBK: Self = Self(&encoding_rs::GBK_INIT);

    /// By a label within a file. One that could be read as ASCII is not in UTF-16, whatever it says.
    pub(crate) fn declared_as(label: &[u8]) -> Option<Self> {
        Some(Self(encoding_rs::Encoding::for_label_no_replacement(label)?.output_encoding()))
    }

    pub(crate) fn detect(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self(detector.guess(None, Utf8Detection::Allow))
    }

    pub(crate) fn encode(self, text: &str) -> Result<Vec<u8>> {
        let (bytes, used, has_gaps) = self.0.encode(text);
        ensure!(!has_gaps && used == self.0, "{} cannot hold it", self.0.name());
        Ok(bytes.into_owned())
    }
}

impl FromStr for Encoding {
    type Err = FileError;

    fn from_str(label: &str) -> Result<Self, FileError> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let unknown = || anyhow!("{} is not an encoding such as utf-8 or gbk", quoted(label));
        known.map(Self).ok_or_else(|| FileError::new(unknown()))
    }
}

pub fn read_text(path: &Path, encoding: Option<Encoding>) -> Result<String> {
    decode(&read_bytes(path, MAX_FILE_MB)?, encoding)
}

pub fn read_bytes(path: &Path, max_mb: u64) -> Result<Vec<u8>> {
    let (file, max) = (File::open(path)?, max_mb << 20);
    let require_fit = |length| {
        ensure!(length <= max, "the file is over {max_mb} MB");
        Ok(())
    };
    let (mut bytes, length) = (Vec::new(), file.metadata()?.len());
    require_fit(length)?;
    bytes.try_reserve_exact(length.try_into()?).context(NO_MEMORY)?;
    // A pipe has no length beforehand.
    file.take(max + 1).read_to_end(&mut bytes)?;
    require_fit(bytes.len() as u64).map(|()| bytes)
}

/// Enough of a file to tell its format by. `None` also for a pipe, which a look would use up.
pub fn head_of(path: &Path) -> Option<Vec<u8>> {
    head_through(path, Ok)
}

/// The same of what `reader` makes of the file.
pub(super) fn head_through<R: Read>(
    path: &Path,
    reader: impl FnOnce(File) -> io::Result<R>,
) -> Option<Vec<u8>> {
    let (file, mut head) = (path.is_file().then(|| File::open(path))?, Vec::new());
    file.and_then(reader).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok().map(|_| head)
}

/// The text, with line feeds for line ends and without the Ctrl-Z that DOS ended a file with. The
/// decoder lets a byte-order mark override any encoding.
pub fn decode(bytes: &[u8], encoding: Option<Encoding>) -> Result<String> {
    let encoding = encoding.or_else(|| declared(bytes)).unwrap_or_else(|| Encoding::detect(bytes));
    let (mut text, mut before) = (Vec::new(), 0);
    match encoding.0.decode(bytes).0 {
        Cow::Owned(decoded) => text = decoded.into_bytes(),
        Cow::Borrowed(unchanged) => {
            text.try_reserve_exact(unchanged.len()).context(NO_MEMORY)?;
            text.extend_from_slice(unchanged.as_bytes());
        }
    }
    // In place, since a copy of a large file would be most of what reading it takes.
    text.retain_mut(|byte| {
        let is_kept =
            !matches!((std::mem::replace(&mut before, *byte), *byte), (b'\r', b'\n') | (_, 0x1a));
        *byte = if *byte == b'\r' { b'\n' } else { *byte };
        is_kept
    });
    Ok(String::from_utf8(text)?)
}

/// UTF-8 if the bytes are that, and else the legacy encoding that SGF's `CA` names. Programs write
/// `CA[UTF-8]` whatever they use, so that label counts for nothing.
fn declared(bytes: &[u8]) -> Option<Encoding> {
    if str::from_utf8(bytes).is_ok() {
        return Some(Encoding::UTF_8);
    }
    let start = bytes.windows(3).position(|word| word.eq_ignore_ascii_case(b"CA["))? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::declared_as(label).filter(|&encoding| encoding != Encoding::UTF_8)
}

/// Whether these last bytes are at most what an editor or a transfer as text adds to a binary file.
pub fn is_line_end(rest: &[u8]) -> bool {
    rest.iter().all(|byte| b"\r\n\x1a".contains(byte))
}
