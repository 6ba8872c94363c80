//! The weights file: the header, then [`features::ROWS`] rows of little-endian `i16`.

use std::{borrow::Cow, sync::Arc};

use anyhow::{Context, Result, ensure};
use once_cell::sync::{Lazy, OnceCell};

use super::{
    Network,
    features::{self, WIDTH},
};
use crate::game::Rule;

const ROW_BYTES: usize = 2 * WIDTH;

/// A checked file, and the networks made from it so far.
pub struct Weights {
    file: Cow<'static, [u8]>,
    networks: [OnceCell<Network>; Rule::ALL.len()],
}

impl Weights {
    /// A name and the format's version.
    pub const HEADER: &[u8] = b"shisan weights 2";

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
        let body = file.strip_prefix(Self::HEADER).context("not a version 2 weights file")?;
        let expected = features::ROWS * ROW_BYTES;
        ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
        Ok(Self { file, networks: Default::default() })
    }

    #[inline]
    pub fn row(&self, row: usize) -> [i16; WIDTH] {
        let bytes = &self.file[Self::HEADER.len() + row * ROW_BYTES..][..ROW_BYTES];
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
        assert_eq!(error(b"shisan weights 3"), "not a version 2 weights file");
        assert!(error(b"shisan weights 1").ends_with("fit their games again"));
        assert!(error(&Weights::built_in().file[..100]).starts_with("84 bytes of weights"));
    }
}
