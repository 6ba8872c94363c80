//! The weights file: the header, the network's dimensions, then [`ROWS`] rows. All numbers are
//! little-endian and of 16 bits. The engine reads this one version, and the trainer converts older ones.

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use anyhow::{Context, Result, ensure};
use once_cell::sync::Lazy;

use super::{
    Network,
    features::{
        CHANNELS, LINE_CHANNELS, MODEL_ROWS, MODELS, ONE, ROWS, SCORE_PER_LOGIT, TILE_CHANNELS,
        UNCERTAINTY_BIAS, UNITS, USUAL_UNCERTAINTY, WIDTH,
    },
};
use crate::{game::Rule, platform::release_embedded};

static BUILT_IN_FILE: &[u8] = include_bytes!("weights.bin");
const HEADER: &[u8] = b"shisan weights 6";
const ROW_BYTES: usize = 2 * WIDTH;
/// The models, the rows of each, a cell's channels, a hidden layer's units, a line's channels, and a
/// tile's.
const DIMENSIONS: [usize; 6] = [MODELS, MODEL_ROWS, CHANNELS, UNITS, LINE_CHANNELS, TILE_CHANNELS];
const FIRST_ROW_AT: usize = HEADER.len() + 2 * DIMENSIONS.len();

/// A checked file, and the networks made from it that are still in use.
pub struct Weights {
    file: Cow<'static, [u8]>,
    networks: Mutex<[Weak<Network>; Rule::ALL.len()]>,
}

impl Weights {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Lazy<Arc<Weights>> =
            Lazy::new(|| Arc::new(Weights::new(BUILT_IN_FILE).expect("a test checks this file")));
        BUILT_IN.clone()
    }

    pub fn new(file: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let file = file.into();
        let rest = file.strip_prefix(HEADER).context("not a weights file of version 6")?;
        let (stated, body) =
            rest.split_at_checked(2 * DIMENSIONS.len()).context("it is cut short")?;
        let stated = stated.as_chunks().0.iter().map(|&pair| usize::from(u16::from_le_bytes(pair)));
        let stated = Vec::from_iter(stated);
        ensure!(
            stated == DIMENSIONS,
            "its dimensions are {stated:?}, and this build's {DIMENSIONS:?}"
        );
        let expected = ROWS * ROW_BYTES;
        ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
        Ok(Self { file, networks: Mutex::default() })
    }

    /// From [`ROWS`] rows.
    pub fn from_rows(rows: impl Iterator<Item = [i16; WIDTH]>) -> Result<Self> {
        let dimensions = DIMENSIONS.map(|number| (number as u16).to_le_bytes());
        let mut file = [HEADER, dimensions.as_flattened()].concat();
        file.extend(rows.flatten().flat_map(i16::to_le_bytes));
        Self::new(file)
    }

    /// Weights that have learnt nothing. They call every position level, with the usual uncertainty.
    pub fn blank() -> Self {
        let usual = (USUAL_UNCERTAINTY * ONE / SCORE_PER_LOGIT) as i16;
        let row = |row| [if row % MODEL_ROWS == UNCERTAINTY_BIAS { usual } else { 0 }; WIDTH];
        Self::from_rows((0..ROWS).map(row)).expect("every row is there")
    }

    pub fn file(&self) -> &[u8] {
        &self.file
    }

    #[inline]
    pub fn row(&self, row: usize) -> [i16; WIDTH] {
        let bytes = &self.file[FIRST_ROW_AT + row * ROW_BYTES..][..ROW_BYTES];
        std::array::from_fn(|at| i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]))
    }

    pub fn network(&self, rule: Rule) -> Arc<Network> {
        self.network_in_place_of(rule, None)
    }

    /// It is built anew unless someone still holds it. Keeping those of all rules would break the
    /// smallest memory limit.
    fn network_in_place_of(&self, rule: Rule, spare: Option<Network>) -> Arc<Network> {
        let mut networks = self.networks.lock().unwrap_or_else(PoisonError::into_inner);
        networks[rule as usize].upgrade().unwrap_or_else(|| {
            let network = Arc::new(Network::new(self, rule, spare));
            networks[rule as usize] = Arc::downgrade(&network);
            // The network has its own copy, and the rows of all rules together would break that limit too.
            // SAFETY: this is the constant itself.
            unsafe { release_embedded(BUILT_IN_FILE) };
            network
        })
    }
}

/// A player's weights, and its hold on the one network that it is using.
pub struct Loaded {
    weights: Arc<Weights>,
    network: Option<(Rule, Arc<Network>)>,
}

impl Loaded {
    pub fn new(weights: Arc<Weights>) -> Self {
        Self { weights, network: None }
    }

    pub fn network(&mut self, rule: Rule) -> &Network {
        let old = self.network.take_if(|(held, _)| *held != rule);
        let spare = old.and_then(|(_, network)| Arc::into_inner(network));
        &self.network.get_or_insert_with(|| (rule, self.weights.network_in_place_of(rule, spare))).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As release 0.2.0 wrote it.
    const START: &[u8] = b"shisan weights 6\x05\0\x35\x32\x20\0\x20\0\x10\0\x10\0";

    #[test]
    fn a_file_of_version_6_is_read_and_written_row_by_row() {
        let numbers = 0..5 * 12_853_u16;
        let rows = numbers.clone().flat_map(|row| row.to_le_bytes().repeat(32));
        let file = Vec::from_iter(START.iter().copied().chain(rows));
        let weights = Weights::new(file.clone()).unwrap();
        let rows = (0..ROWS).map(|row| weights.row(row));
        assert!(rows.clone().eq(numbers.map(|number| [number as i16; 32])));
        assert!(Weights::from_rows(rows).unwrap().file() == file);
    }

    #[test]
    fn a_damaged_or_foreign_file_is_refused_with_the_cause() {
        let error = |file: &[u8]| Weights::new(file.to_vec()).err().unwrap().to_string();
        assert_eq!(error(b"shisan weights 7"), "not a weights file of version 6");
        assert_eq!(error(&START[..20]), "it is cut short");
        assert!(error(&[START, &[0; 84]].concat()).starts_with("84 bytes of weights"));
        let wider = [&START[..26], b"\x20\0"].concat();
        assert!(error(&wider).starts_with("its dimensions are [5, 12853, 32, 32, 16, 32]"));
    }

    #[test]
    fn only_the_network_in_use_is_kept() {
        let weights = Arc::new(Weights::blank());
        let mut loaded = Loaded::new(weights.clone());
        let alive =
            || weights.networks.lock().unwrap().iter().filter(|n| n.strong_count() > 0).count();
        for rule in Rule::ALL {
            let shared = std::ptr::eq(loaded.network(rule), &*weights.network(rule));
            assert!(shared && alive() == 1);
        }
    }
}
