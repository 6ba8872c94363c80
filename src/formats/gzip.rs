//! Files that are packed with gzip, as renju.net's download and large proofs are.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use flate2::bufread::{GzDecoder, MultiGzDecoder};

use super::encoding::{head_through, is_line_end};

pub const MAGIC: &[u8] = b"\x1f\x8b\x08";
const DAMAGED: &str = "the gzip file is damaged or cut short";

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

/// The same for a file that is too large to hold.
pub fn unpacking(file: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let mut file = BufReader::new(file);
    let is_packed = file.fill_buf()?.starts_with(MAGIC);
    Ok(if is_packed { Box::new(Unpacking(MultiGzDecoder::new(file))) } else { Box::new(file) })
}

/// Says what the decoder's errors mean.
struct Unpacking<R>(MultiGzDecoder<R>);

impl<R: BufRead> Read for Unpacking<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(bytes)
            .map_err(|error| io::Error::new(error.kind(), format!("{DAMAGED}: {error}")))
    }
}

/// The first bytes of a regular file, unpacked.
pub fn unpacked_head(path: &Path) -> Option<Vec<u8>> {
    head_through(path, unpacking)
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
        length += io::copy(&mut member, to).context(DAMAGED)?;
        ensure!(length <= max, "unpacked, the file is over {max_mb} MB");
    }
    Ok(length)
}
