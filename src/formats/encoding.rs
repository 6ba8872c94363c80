//! From the bytes of a user's file to text.

use std::{fs::File, io::Read, path::Path, str::FromStr};

use anyhow::{Context, Result, anyhow, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

use super::{FileError, builder::NO_MEMORY};
use crate::platform::text::quoted;

/// Far above any real game file, table or proof.
pub const MAX_FILE_MB: u64 = 64;
/// What the detector gets to see, from the first byte that is not ASCII. It is slow.
const SAMPLE_BYTES: usize = 1 << 18;

/// A text encoding. It parses from the labels that browsers know, such as `gbk` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UTF_8: Self = Self(&encoding_rs::UTF_8_INIT);

    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(declared_or_detected(bytes))
    }

    pub(crate) fn fits(self, bytes: &[u8]) -> bool {
        self.0.decode_without_bom_handling_and_without_replacement(bytes).is_some()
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
    Ok(decode(&read_bytes(path, MAX_FILE_MB)?, encoding))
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

/// The text, with line feeds for line ends and without the Ctrl-Z that DOS ended a file with. The
/// decoder lets a byte-order mark override any encoding.
pub fn decode(bytes: &[u8], encoding: Option<Encoding>) -> String {
    let encoding = encoding.map_or_else(|| declared_or_detected(bytes), |given| given.0);
    // In place, since a copy of a large file would be most of what reading it takes.
    let (mut text, mut before) = (encoding.decode(bytes).0.into_owned().into_bytes(), 0);
    text.retain_mut(|byte| {
        let is_kept =
            !matches!((std::mem::replace(&mut before, *byte), *byte), (b'\r', b'\n') | (_, 0x1a));
        *byte = if *byte == b'\r' { b'\n' } else { *byte };
        is_kept
    });
    String::from_utf8(text).expect("only ASCII has changed")
}

/// SGF's `CA` chooses among the legacy encodings. Whether a file is UTF-8 is left to the detector,
/// which cannot be wrong about that, while `CA` often is.
fn declared_or_detected(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..end], end == bytes.len());
    let detected = detector.guess(None, Utf8Detection::Allow);
    declared(bytes).filter(|&declared| declared != UTF_8 && detected != UTF_8).unwrap_or(detected)
}

fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let start = bytes.windows(3).position(|word| word.eq_ignore_ascii_case(b"CA["))? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    // A label that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding_rs::Encoding::for_label(label)?.output_encoding())
}
