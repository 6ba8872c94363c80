//! The weights file: the header, then [`ROWS`] rows of little-endian `i16`.

use std::{borrow::Cow, sync::Arc};

use anyhow::{Context, Result, ensure};
use once_cell::sync::{Lazy, OnceCell};

use super::{
    Network,
    features::{MODEL_ROWS, MODELS, ROWS, WIDTH, WINDOWS},
};
use crate::game::Rule;

const ROW_BYTES: usize = 2 * WIDTH;

/// In version 2 all models shared one set of windows, which came first.
const HEADER_2: &[u8] = b"shisan weights 2";
const SHARED_ROWS_2: usize = MODEL_ROWS - WINDOWS;
const ROWS_2: usize = SHARED_ROWS_2 + MODELS * WINDOWS;

/// A checked file, and the networks made from it so far.
pub struct Weights {
    file: Cow<'static, [u8]>,
    is_version_2: bool,
    networks: [OnceCell<Network>; Rule::ALL.len()],
}

impl Weights {
    /// A name and the format's version.
    pub const HEADER: &[u8] = b"shisan weights 3";

    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Lazy<Arc<Weights>> = Lazy::new(|| {
            Arc::new(Weights::new(include_bytes!("weights.bin")).expect("a test checks this file"))
        });
        BUILT_IN.clone()
    }

    pub fn new(file: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let file = file.into();
        ensure!(
            !file.starts_with(b"shisan weights 1"),
            "these are version 1 weights, for the linear evaluation: fit their games again"
        );
        let is_version_2 = file.starts_with(HEADER_2);
        let (header, rows) = if is_version_2 { (HEADER_2, ROWS_2) } else { (Self::HEADER, ROWS) };
        let body = file.strip_prefix(header).context("not a weights file of version 2 or 3")?;
        let expected = rows * ROW_BYTES;
        ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
        Ok(Self { file, is_version_2, networks: Default::default() })
    }

    /// All zero. Its file must stay as it is, since checkpoints know their start by its checksum.
    #[cfg(feature = "internals")]
    pub fn blank() -> Self {
        Self::new([HEADER_2, &vec![0; ROWS_2 * ROW_BYTES]].concat()).expect("a whole file")
    }

    #[cfg(feature = "internals")]
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    #[inline]
    pub fn row(&self, row: usize) -> [i16; WIDTH] {
        let stored = match (self.is_version_2, row % MODEL_ROWS) {
            (false, _) => row,
            (true, window @ WINDOWS..) => window - WINDOWS,
            (true, own) => SHARED_ROWS_2 + row / MODEL_ROWS * WINDOWS + own,
        };
        let bytes = &self.file[Self::HEADER.len() + stored * ROW_BYTES..][..ROW_BYTES];
        std::array::from_fn(|at| i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]))
    }

    pub fn network(&self, rule: Rule) -> &Network {
        self.networks[rule as usize].get_or_init(|| Network::new(self, rule))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_older_file_is_refused_with_the_cause() {
        let error = |file: &[u8]| Weights::new(file.to_vec()).err().unwrap().to_string();
        assert_eq!(error(b"shisan weights 4"), "not a weights file of version 2 or 3");
        assert!(error(b"shisan weights 1").ends_with("fit their games again"));
        assert!(error(&Weights::built_in().file[..100]).starts_with("84 bytes of weights"));
    }

    #[test]
    fn version_2_gives_every_model_the_shared_windows_and_its_own_other_rows() {
        let numbered_rows = (0..3160 + 5 * 938_i16).flat_map(|row| row.to_le_bytes().repeat(32));
        let file = b"shisan weights 2".iter().copied().chain(numbered_rows);
        let weights = Weights::new(Vec::from_iter(file)).unwrap();
        for model in 0..5 {
            let rows = (0..MODEL_ROWS).map(|row| weights.row(model * MODEL_ROWS + row));
            let own = 3160 + 938 * model as i16;
            assert!(rows.eq((own..own + 938).chain(0..3160).map(|number| [number; 32])));
        }
    }
}
