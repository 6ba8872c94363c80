//! From the bytes of a user's file to text.

use std::{fs::File, io::Read, path::Path, str::FromStr};

use anyhow::{Result, anyhow, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

use super::FileError;
use crate::text::quoted;

/// Far above any real game file, table or proof.
const MAX_BYTES: u64 = 64 << 20;

/// A text encoding. It parses from the labels that browsers know, such as `gbk` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = FileError;

    fn from_str(label: &str) -> Result<Self, FileError> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let unknown = || anyhow!("{} is not an encoding such as utf-8 or gbk", quoted(label));
        known.map(Self).ok_or_else(|| FileError::new(unknown()))
    }
}

pub fn read_text(path: &Path, encoding: Option<Encoding>) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "the file is over {} MB", MAX_BYTES >> 20);
    Ok(decode(&bytes, encoding))
}

/// The text, with line feeds for line ends and without the Ctrl-Z that DOS ended a file with. The
/// decoder lets a byte-order mark override any encoding.
pub fn decode(bytes: &[u8], encoding: Option<Encoding>) -> String {
    let encoding = encoding.map_or_else(|| declared_or_detected(bytes), |given| given.0);
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\u{1a}', "")
}

/// SGF's `CA` chooses among the legacy encodings. Whether a file is UTF-8 is left to the detector,
/// which cannot be wrong about that, while `CA` often is.
fn declared_or_detected(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let detected = detector.guess(None, Utf8Detection::Allow);
    declared(bytes).filter(|&declared| declared != UTF_8 && detected != UTF_8).unwrap_or(detected)
}

fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let start = bytes.windows(3).position(|word| word.eq_ignore_ascii_case(b"CA["))? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    // A label that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding_rs::Encoding::for_label(label)?.output_encoding())
}
