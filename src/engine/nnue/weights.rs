//! The weights file: the header, the network's dimensions, then [`ROWS`] rows. All numbers are
//! little-endian and of 16 bits.

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use anyhow::{Context, Result, bail, ensure};
use once_cell::sync::Lazy;

use super::{
    Network,
    features::{
        CHANNELS, LINE_CHANNELS, LINE_TABLES, MODEL_ROWS, MODELS, ONE, PIVOTS, REGION, ROWS,
        SCORE_PER_LOGIT, TILE_CHANNELS, UNCERTAINTY_BIAS, UNITS, USUAL_UNCERTAINTY, WIDTH, WINDOWS,
    },
};
use crate::game::Rule;

const NAME: &[u8] = b"shisan weights ";
const ROW_BYTES: usize = 2 * WIDTH;
/// The models, the rows of each, a cell's channels, a hidden layer's units, a line's channels, and a
/// tile's.
const DIMENSIONS: [usize; 6] = [MODELS, MODEL_ROWS, CHANNELS, UNITS, LINE_CHANNELS, TILE_CHANNELS];
const DIMENSIONS_5: [usize; 6] = [MODELS, PIVOTS, CHANNELS, UNITS, LINE_CHANNELS, TILE_CHANNELS];
const DIMENSIONS_4: [usize; 5] = [MODELS, REGION, CHANNELS, UNITS, LINE_CHANNELS];
/// In version 2 all models shared one set of windows, which came first.
const SHARED_ROWS_2: usize = LINE_TABLES - WINDOWS;

/// Version 4 added the line sums, and is the first to state its dimensions. Version 5 added the regions
/// and the uncertainties, and version 6 the pivots and the defences. The rows that a version lacks count as zero,
/// except that its uncertainties are the usual one.
#[derive(Clone, Copy)]
enum Version {
    Two,
    Three,
    Four,
    Five,
    Six,
}

impl Version {
    fn rows(self) -> usize {
        match self {
            Self::Two => SHARED_ROWS_2 + MODELS * WINDOWS,
            Self::Three => MODELS * LINE_TABLES,
            Self::Four => MODELS * REGION,
            Self::Five => MODELS * PIVOTS,
            Self::Six => ROWS,
        }
    }

    /// Where in the file a row is.
    #[inline]
    fn place(self, row: usize) -> Option<usize> {
        match (self, row / MODEL_ROWS, row % MODEL_ROWS) {
            (Self::Six, ..) => Some(row),
            (Self::Five, model, own) => (own < PIVOTS).then_some(model * PIVOTS + own),
            (Self::Four, model, own) => (own < REGION).then_some(model * REGION + own),
            (_, _, LINE_TABLES..) => None,
            (Self::Three, model, own) => Some(model * LINE_TABLES + own),
            (Self::Two, _, window @ WINDOWS..) => Some(window - WINDOWS),
            (Self::Two, model, own) => Some(SHARED_ROWS_2 + model * WINDOWS + own),
        }
    }
}

/// A checked file, and the networks made from it that are still in use.
pub struct Weights {
    file: Cow<'static, [u8]>,
    version: Version,
    networks: Mutex<[Weak<Network>; Rule::ALL.len()]>,
}

impl Weights {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Lazy<Arc<Weights>> = Lazy::new(|| {
            Arc::new(Weights::new(include_bytes!("weights.bin")).expect("a test checks this file"))
        });
        BUILT_IN.clone()
    }

    pub fn new(file: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let file = file.into();
        let (version, body) = match file.strip_prefix(NAME).and_then(<[u8]>::split_first) {
            Some((b'1', _)) => {
                bail!(
                    "these are version 1 weights, for the linear evaluation: fit their games again"
                )
            }
            Some((b'2', body)) => (Version::Two, body),
            Some((b'3', body)) => (Version::Three, body),
            Some((b'4', body)) => (Version::Four, after_dimensions(body, &DIMENSIONS_4)?),
            Some((b'5', body)) => (Version::Five, after_dimensions(body, &DIMENSIONS_5)?),
            Some((b'6', body)) => (Version::Six, after_dimensions(body, &DIMENSIONS)?),
            _ => bail!("not a weights file of version 2 to 6"),
        };
        let expected = version.rows() * ROW_BYTES;
        ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
        Ok(Self { file, version, networks: Mutex::default() })
    }

    /// From [`ROWS`] rows, in the newest version.
    pub fn from_rows(rows: impl Iterator<Item = [i16; WIDTH]>) -> Result<Self> {
        let dimensions = DIMENSIONS.map(|number| (number as u16).to_le_bytes());
        let mut file = [NAME, b"6", dimensions.as_flattened()].concat();
        file.extend(rows.flatten().flat_map(i16::to_le_bytes));
        Self::new(file)
    }

    /// All zero. Its file must stay as it is, since checkpoints know their start by its checksum.
    pub fn blank() -> Self {
        let zeros = vec![0; Version::Two.rows() * ROW_BYTES];
        Self::new([NAME, b"2", &zeros].concat()).expect("a whole file")
    }

    pub fn file(&self) -> &[u8] {
        &self.file
    }

    #[inline]
    pub fn row(&self, row: usize) -> [i16; WIDTH] {
        let Some(place) = self.version.place(row) else {
            let usual = USUAL_UNCERTAINTY * ONE / SCORE_PER_LOGIT;
            return [if row % MODEL_ROWS == UNCERTAINTY_BIAS { usual as i16 } else { 0 }; WIDTH];
        };
        let start = self.file.len() - (self.version.rows() - place) * ROW_BYTES;
        let bytes = &self.file[start..][..ROW_BYTES];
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
            network
        })
    }
}

fn after_dimensions<'a>(bytes: &'a [u8], expected: &[usize]) -> Result<&'a [u8]> {
    let (stated, rest) = bytes.split_at_checked(2 * expected.len()).context("it is cut short")?;
    let stated = stated.as_chunks().0.iter().map(|&pair| usize::from(u16::from_le_bytes(pair)));
    let stated = Vec::from_iter(stated);
    ensure!(stated == expected, "its dimensions are {stated:?}, and this build's {expected:?}");
    Ok(rest)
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

    fn numbered(header: &[u8], rows: u16) -> Weights {
        let rows = (0..rows).flat_map(|row| row.to_le_bytes().repeat(32));
        Weights::new(Vec::from_iter(header.iter().copied().chain(rows))).unwrap()
    }

    /// Without the zeros at the end.
    fn numbers(weights: &Weights, model: u16) -> Vec<u16> {
        let rows = (0..MODEL_ROWS).map(|row| weights.row(usize::from(model) * MODEL_ROWS + row));
        let rows = rows.inspect(|row| assert_eq!(*row, [row[0]; 32]));
        let mut numbers = Vec::from_iter(rows.map(|row| row[0] as u16));
        while numbers.pop_if(|number| *number == 0).is_some() {}
        numbers
    }

    const HEADER_4: &[u8] = b"shisan weights 4\x05\0\xd3\x2a\x20\0\x20\0\x10\0";
    const HEADER_5: &[u8] = b"shisan weights 5\x05\0\x19\x2b\x20\0\x20\0\x10\0\x10\0";
    const HEADER_6: &[u8] = b"shisan weights 6\x05\0\x35\x32\x20\0\x20\0\x10\0\x10\0";

    #[test]
    fn a_damaged_or_older_file_is_refused_with_the_cause() {
        let error = |file: &[u8]| Weights::new(file.to_vec()).err().unwrap().to_string();
        assert_eq!(error(b"shisan weights 7"), "not a weights file of version 2 to 6");
        assert!(error(b"shisan weights 1").ends_with("fit their games again"));
        assert!(error(&[HEADER_4, &[0; 84]].concat()).starts_with("84 bytes of weights"));
        let wider = [&HEADER_4[..24], b"\x20\0"].concat();
        assert!(error(&wider).starts_with("its dimensions are [5, 10963, 32, 32, 32]"));
    }

    #[test]
    fn every_version_gives_each_model_its_rows() {
        let two = numbered(b"shisan weights 2", 3160 + 5 * 938);
        let (three, four) =
            (numbered(b"shisan weights 3", 5 * 4098), numbered(HEADER_4, 5 * 10963));
        let (five, six) = (numbered(HEADER_5, 5 * 11033), numbered(HEADER_6, 5 * 12853));
        for model in 0..5 {
            let (own, no_lines) = (3160 + 938 * model, [0; 11032 - 4098].into_iter().chain([192]));
            let shared_windows = (own..own + 938).chain(0..3160);
            assert_eq!(
                numbers(&two, model),
                Vec::from_iter(shared_windows.chain(no_lines.clone()))
            );
            let own_windows = 4098 * model..4098 * (model + 1);
            assert_eq!(numbers(&three, model), Vec::from_iter(own_windows.chain(no_lines)));
            let with_lines = 10963 * model..10963 * (model + 1);
            assert_eq!(
                numbers(&four, model),
                Vec::from_iter(with_lines.chain([0; 69]).chain([192]))
            );
            assert_eq!(numbers(&five, model), Vec::from_iter(11033 * model..11033 * (model + 1)));
            assert_eq!(numbers(&six, model), Vec::from_iter(12853 * model..12853 * (model + 1)));
        }
    }

    #[test]
    fn only_the_network_in_use_is_kept() {
        let weights = Arc::new(numbered(b"shisan weights 3", 5 * 4098));
        let mut loaded = Loaded::new(weights.clone());
        let alive =
            || weights.networks.lock().unwrap().iter().filter(|n| n.strong_count() > 0).count();
        for rule in Rule::ALL {
            let shared = std::ptr::eq(loaded.network(rule), &*weights.network(rule));
            assert!(shared && alive() == 1);
        }
    }
}
