//! The weights, and the file that holds them.
//!
//! The file is the header, then [`MODEL_COUNT`] models of [`features::COUNT`] little-endian `i16`.

use anyhow::{Context, ensure};

use super::features;
use crate::{
    game::{Colour, Rule},
    patterns::Combination,
};

pub const MODEL_COUNT: usize = 5;

/// Which model serves `mover` under `rule`. Only Renju treats the colours differently.
pub fn model_index(rule: Rule, mover: Colour) -> usize {
    match rule {
        Rule::Freestyle => 0,
        Rule::ExactFive => 1,
        Rule::Renju => 2 + mover as usize,
        Rule::Caro | Rule::CaroExact => 4,
    }
}

/// One weight for each of the [`features`].
pub type Model = [i16; features::COUNT];

/// The weights of one rule.
pub struct Weights {
    /// By the side to move.
    models: [Box<Model>; 2],
    /// The models' cell values again, laid out so that one read serves both sides to move:
    /// by the colour that would play on the cell, its combination, and the side to move.
    cell_values: [Box<[[i32; 2]; Combination::LIMIT]>; 2],
}

impl Weights {
    /// The file that is compiled in.
    pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");
    /// A name and the format's version.
    pub const HEADER: &[u8] = b"shisan weights 1";
    /// Value weights are this many times finer than a score.
    pub const VALUE_GRAIN: i32 = 8;

    pub fn from_file(file: &[u8], rule: Rule) -> anyhow::Result<Self> {
        let body = file.strip_prefix(Self::HEADER).context("not a version 1 weights file")?;
        let expected = MODEL_COUNT * size_of::<Model>();
        ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
        let models: [Box<Model>; 2] = Colour::BOTH.map(|mover| {
            let (words, _) = body[model_index(rule, mover) * size_of::<Model>()..].as_chunks();
            boxed(words.iter().map(|&word| i16::from_le_bytes(word)))
        });
        let cell_values = Colour::BOTH.map(|colour| {
            boxed((0..Combination::LIMIT).map(|number| {
                Colour::BOTH.map(|mover| {
                    let own = colour == mover;
                    let table = if own { features::OWN_VALUE } else { features::OTHER_VALUE };
                    models[mover][table + number].into()
                })
            }))
        });
        Ok(Self { models, cell_values })
    }

    #[inline]
    pub fn model(&self, mover: Colour) -> &Model {
        &self.models[mover]
    }

    /// What a cell with these combinations adds to the value, for each side to move.
    #[inline]
    pub(super) fn cell_value(&self, combinations: [Combination; 2]) -> [i32; 2] {
        let [black, white] = Colour::BOTH.map(|c| self.cell_values[c][combinations[c].number()]);
        [black[0] + white[0], black[1] + white[1]]
    }
}

/// The first `N` items, without passing through the stack.
fn boxed<T, const N: usize>(items: impl Iterator<Item = T>) -> Box<[T; N]> {
    items.take(N).collect::<Vec<_>>().try_into().ok().expect("at least N items")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_refused_with_the_cause() {
        let error = |file| Weights::from_file(file, Rule::Renju).err().map(|e| e.to_string());
        assert_eq!(error(Weights::BUILT_IN), None);
        assert_eq!(error(b"shisan weights 2").unwrap(), "not a version 1 weights file");
        assert!(error(&Weights::BUILT_IN[..100]).unwrap().starts_with("84 bytes of weights"));
    }
}
