//! Game files that are packed with gzip, as renju.net's download is.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use flate2::bufread::GzDecoder;

use super::encoding::is_line_end;

pub const MAGIC: &[u8] = b"\x1f\x8b\x08";

/// Bytes that are not packed come back as they are.
pub fn unpack(bytes: Vec<u8>, max_mb: u64) -> Result<Vec<u8>> {
    if !bytes.starts_with(MAGIC) {
        return Ok(bytes);
    }
    let (mut rest, mut unpacked) = (&bytes[..], Vec::new());
    copy_members(&mut rest, &mut unpacked, max_mb)?;
    ensure!(is_line_end(rest), "other data follows the end of the gzip file");
    Ok(unpacked)
}

/// How many bytes a file on disk holds once it is unpacked. The length that gzip stores is only
/// that of the last member, so they are counted.
pub fn unpacked_length(path: &Path, max_mb: u64) -> Result<u64> {
    let metadata = path.metadata()?;
    // Looking into a pipe would use it up.
    if !metadata.is_file() {
        return Ok(metadata.len());
    }
    let unpacked = copy_members(&mut BufReader::new(File::open(path)?), &mut io::sink(), max_mb)?;
    Ok(unpacked.max(metadata.len()))
}

/// Returns how many bytes it has written.
fn copy_members(packed: &mut impl BufRead, to: &mut impl Write, max_mb: u64) -> Result<u64> {
    let (max, mut length) = (max_mb << 20, 0);
    while packed.fill_buf()?.first() == MAGIC.first() {
        let mut member = GzDecoder::new(&mut *packed).take(max + 1 - length);
        length += io::copy(&mut member, to).context("the gzip file is damaged or cut short")?;
        ensure!(length <= max, "unpacked, the file is over {max_mb} MB");
    }
    Ok(length)
}
