//! The GNN's file: a header, the number of rounds as a byte, and then rows of little-endian `i16` in
//! the order of [`features`](super::features).

use std::array::from_fn;

use anyhow::{Context, Result, ensure};

use super::features::{ROUND_ROWS, ROUNDS};
use crate::nnue::features::WIDTH;

pub const HEADER: &[u8] = b"shisan gnn 1\n";
pub const BUILT_IN: &[u8] = include_bytes!("weights.bin");

pub fn read(file: &[u8]) -> Result<Vec<[i16; WIDTH]>> {
    let body = file.strip_prefix(HEADER).and_then(<[u8]>::split_first);
    let (&rounds, body) = body.context("not a GNN's file of version 1")?;
    let expected = (ROUNDS + usize::from(rounds) * ROUND_ROWS) * size_of::<[i16; WIDTH]>();
    ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
    let rows = body.as_chunks().0.as_chunks::<WIDTH>().0;
    Ok(rows.iter().map(|row| from_fn(|at| i16::from_le_bytes(row[at]))).collect())
}

#[cfg(feature = "internals")]
pub fn write(rows: &[[i16; WIDTH]]) -> Vec<u8> {
    let mut file = [HEADER, &[((rows.len() - ROUNDS) / ROUND_ROWS) as u8]].concat();
    file.extend(rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    file
}
