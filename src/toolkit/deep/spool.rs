//! Keeps the lemmas' text in a temporary file, until it is known which of them the proof needs. It may
//! run to gigabytes, so it is packed there.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use anyhow::{Context, Result};
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};

const FAILURE: &str = "cannot keep the proof in the folder for temporary files";

pub struct Spool(File);

/// Where a lemma lies in the spool.
pub type Place = Range<u64>;

/// A proof of version 2.
pub struct DeepProof {
    spool: File,
    lemmas: Vec<Place>,
}

impl Spool {
    pub fn new() -> Result<Self> {
        tempfile::tempfile().map(Self).context(FAILURE)
    }

    pub fn add(&mut self, text: &str) -> Result<Place> {
        let start = self.0.stream_position().context(FAILURE)?;
        let packed = compress_prepend_size(text.as_bytes());
        self.0.write_all(&packed).context(FAILURE)?;
        Ok(start..start + packed.len() as u64)
    }

    pub fn into_proof(self, lemmas: Vec<Place>) -> DeepProof {
        DeepProof { spool: self.0, lemmas }
    }
}

impl DeepProof {
    pub fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut spool = &self.spool;
        self.lemmas.iter().try_for_each(|place| {
            spool.seek(SeekFrom::Start(place.start))?;
            let mut packed = vec![0; (place.end - place.start) as usize];
            spool.read_exact(&mut packed)?;
            output.write_all(&decompress_size_prepended(&packed).map_err(io::Error::other)?)
        })
    }
}
