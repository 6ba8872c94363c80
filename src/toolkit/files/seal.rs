//! How Shisan knows that a file is exactly as it left it.
//!
//! The file ends in its own checksum, with a space for each 0 bit and a tab for each 1. Every text
//! format takes blanks at its end, so no reader needs to know of the seal.

use std::io::{self, Read, Write};

use crc32fast::Hasher;

const SEAL_BYTES: u64 = u32::BITS as u64 + 1;

/// Passes bytes on, and adds them to the checksum.
struct Summing<W> {
    inner: W,
    sum: Hasher,
}

impl<W: Write> Summing<W> {
    /// The `kind` is part of the sum, so a proof does not pass for a game.
    fn new(inner: W, kind: &str) -> Self {
        Self { inner, sum: Hasher::new_with_initial(crc32fast::hash(kind.as_bytes())) }
    }

    fn seal(self) -> Vec<u8> {
        let sum = self.sum.finalize();
        (0..u32::BITS).map(|bit| b" \t"[(sum >> bit & 1) as usize]).chain([b'\n']).collect()
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&count| self.sum.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub fn write_sealed(
    file: &mut dyn Write,
    kind: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut summing = Summing::new(&mut *file, kind);
    fill(&mut summing)?;
    let seal = summing.seal();
    file.write_all(&seal)
}

pub fn is_sealed(mut file: impl Read, length: u64, kind: &str) -> io::Result<bool> {
    let (mut summing, mut end) = (Summing::new(io::sink(), kind), Vec::new());
    io::copy(&mut file.by_ref().take(length.saturating_sub(SEAL_BYTES)), &mut summing)?;
    file.read_to_end(&mut end)?;
    Ok(end == summing.seal())
}
