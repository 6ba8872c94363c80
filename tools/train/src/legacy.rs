//! Opens the weights and checkpoints of earlier releases.
//!
//! Release 0.1.0 wrote weights of version 3 and checkpoints of version 2. Its network was today's
//! without line sums, regions, uncertainties and pivots, and the rows of those come last in each model.
//! Release 0.2.0 wrote today's versions.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use shisan::{
    internals::{
        Weights,
        features::{LINE_POLICY, LINE_TABLES, MODEL_ROWS, MODELS, ROWS, WIDTH},
    },
    toolkit::files::replace,
};

use crate::fit::{Fingerprint, Schedule};

const WEIGHTS_3: &[u8] = b"shisan weights 3";
const CHECKPOINT_2: &[u8] = b"shisan checkpoint 2\n";
/// A model of 0.1.0 had this many rows of weights.
const MODEL_ROWS_3: usize = LINE_TABLES;
/// A fit of 0.1.0 had this many rows of parameters, which are the first of today's.
pub const PARAMETER_ROWS: usize = 25_314;

/// Converts `file` if it holds weights of version 3. The rows that it lacks are blank.
pub fn weights(file: &[u8]) -> Result<Option<Weights>> {
    let Some(body) = file.strip_prefix(WEIGHTS_3) else { return Ok(None) };
    let expected = MODELS * MODEL_ROWS_3 * 2 * WIDTH;
    ensure!(body.len() == expected, "{} bytes of weights instead of {expected}", body.len());
    let (stored, blank) = (body.as_chunks::<2>().0.as_chunks::<WIDTH>().0, Weights::blank());
    let row = |row: usize| match (row / MODEL_ROWS, row % MODEL_ROWS) {
        (model, own @ ..MODEL_ROWS_3) => stored[model * MODEL_ROWS_3 + own].map(i16::from_le_bytes),
        _ => blank.row(row),
    };
    Weights::from_rows((0..ROWS).map(row)).map(Some)
}

/// Whether the model that starts at row `model` has only the parts of 0.1.0.
pub fn lacks_newer_parts(weights: &Weights, model: usize) -> bool {
    weights.row(model + LINE_POLICY) == [0; WIDTH]
}

/// What follows the header, if `file` is a checkpoint of version 2. It has today's layout, with
/// [`PARAMETER_ROWS`] rows.
pub fn checkpoint_body(file: &[u8]) -> Option<&[u8]> {
    file.strip_prefix(CHECKPOINT_2)
}

/// The other checksums by which a release may have known this fit.
pub fn checksums(fit: &Fingerprint) -> impl Iterator<Item = u32> {
    // 0.1.0 hashed the schedule as text.
    let Schedule { steps, rate, prior } = fit.schedule;
    let text = format!("Schedule {{ steps: {steps:?}, rate: {rate:?}, prior: {prior:?} }}");
    // 0.2.0 put the share of its option `--bounds` in the spare word. Such a fit goes on without it.
    let shares = (1..=1000_u16).map(|thousandths| f32::from(thousandths) / 1000.0);
    let with_bounds = shares.map(|share| fit.checksum_with_spare(share.to_bits()));
    [fit.checksum_with_schedule(text.as_bytes())].into_iter().chain(with_bounds)
}

/// Whether 0.1.0 began the fit of a generation's `candidate`. It gave that fit no number of steps, and
/// the fit must keep its schedule. A file remembers this, since the next checkpoint is of today's version.
pub fn began_fit(candidate: &Path) -> Result<bool> {
    let marker = candidate.with_added_extension("older");
    let checkpoint = fs::read(candidate.with_added_extension("checkpoint"));
    if checkpoint.is_ok_and(|file| file.starts_with(CHECKPOINT_2)) {
        replace(&marker, b"This fit began with release 0.1.\n")
            .with_context(|| format!("cannot write {}", marker.display()))?;
    }
    Ok(marker.exists())
}

#[cfg(test)]
mod tests;
