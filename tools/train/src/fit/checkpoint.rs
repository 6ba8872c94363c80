//! The state of a fit, and the file that lets it go on after a kill.
//!
//! After the header come little-endian 32-bit words: the fit's checksum, the steps done and the
//! number of measurements, then as `f32` each measurement and each row of [`Checkpoint::rows`].

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};
use shisan::internals::features::WIDTH;

use super::{
    fingerprint::Fingerprint,
    rows::{Row, ZERO},
};
use crate::{files, legacy};

const HEADER: &[u8] = b"shisan checkpoint 5\n";

/// The step, the value and policy losses in training, and the two on held-out games.
pub type Measurement = [f32; 5];

pub struct Checkpoint {
    fingerprint: Fingerprint,
    pub steps: u32,
    pub measurements: Vec<Measurement>,
    /// The parameters, the running means of their gradients, and those of the squares.
    pub rows: [Vec<Row>; 3],
}

impl Checkpoint {
    /// The state before the first step.
    pub fn new(fingerprint: Fingerprint, parameters: Vec<Row>) -> Self {
        let zeros = vec![ZERO; parameters.len()];
        Self {
            fingerprint,
            steps: 0,
            measurements: Vec::new(),
            rows: [parameters, zeros.clone(), zeros],
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let counts = [self.fingerprint.checksum(), self.steps, self.measurements.len() as u32];
        let rows = self.rows.iter().flat_map(|rows| rows.as_flattened());
        let numbers = self.measurements.as_flattened().iter().chain(rows);
        let words = counts.into_iter().chain(numbers.map(|number| number.to_bits()));
        files::replace(path, &[HEADER, &Vec::from_iter(words.flat_map(u32::to_le_bytes))].concat())
    }

    /// Takes over the state in `path`, if there is one.
    pub fn resume(&mut self, path: &Path) -> Result<()> {
        match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            file => file.map_err(Into::into).and_then(|file| self.read(&file)).with_context(|| {
                format!("cannot go on from {}; delete it to start afresh", path.display())
            }),
        }
    }

    /// Rows that the file lacks stay as they are.
    fn read(&mut self, file: &[u8]) -> Result<()> {
        let current = file.strip_prefix(HEADER).map(|body| (body, self.rows[0].len()));
        let (body, rows) = current
            .or_else(|| Some((legacy::checkpoint_body(file)?, legacy::PARAMETER_ROWS)))
            .context("not a checkpoint of version 2 or 5")?;
        let (words, rest) = body.as_chunks();
        let (counts, numbers) = words.split_first_chunk().context("it is cut short")?;
        let [checksum, steps, measured] = counts.map(u32::from_le_bytes);
        let mut known =
            [self.fingerprint.checksum()].into_iter().chain(legacy::checksums(&self.fingerprint));
        ensure!(known.any(|known| known == checksum), "it is for other games or options");
        let numbers = Vec::from_iter(numbers.iter().map(|&word| f32::from_le_bytes(word)));
        let (length, measured) = (rows * WIDTH, 5 * measured as usize);
        ensure!(rest.is_empty() && numbers.len() == measured + 3 * length, "its length is wrong");
        let (measurements, rows) = numbers.split_at(measured);
        (self.steps, self.measurements) = (steps, measurements.as_chunks().0.to_vec());
        for (rows, numbers) in self.rows.iter_mut().zip(rows.chunks(length)) {
            rows.as_flattened_mut()[..length].copy_from_slice(numbers);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a fit to one game with the checksum `game`.
    fn fresh(game: u32, rows: usize) -> Checkpoint {
        let schedule = crate::fit::Schedule { steps: None, rate: None, prior: 1.0 };
        Checkpoint::new(Fingerprint::new(schedule, None, [game].into_iter()), vec![ZERO; rows])
    }

    /// For game 7, after nine steps and one measurement.
    fn file_of_ones(header: &[u8], rows: usize) -> Vec<u8> {
        let checksum = fresh(7, 0).fingerprint.checksum().to_le_bytes();
        let ones = b"\0\0\x80\x3f".repeat(5 + 3 * 32 * rows);
        [header, &checksum, b"\x09\0\0\0\x01\0\0\0", &ones].concat()
    }

    #[test]
    fn a_file_is_resumed_by_its_own_fit_only() {
        let (bytes, mut state) = (file_of_ones(b"shisan checkpoint 5\n", 1), fresh(7, 1));
        state.read(&bytes).unwrap();
        assert_eq!(
            (state.steps, state.measurements[0], state.rows[2][0]),
            (9, [1.0; 5], [1.0; 32])
        );

        let file = tempfile::NamedTempFile::new().unwrap();
        state.save(file.path()).unwrap();
        assert_eq!(fs::read(&file).unwrap(), bytes);
        let error = |game, file: &[u8]| fresh(game, 1).read(file).unwrap_err().to_string();
        assert_eq!(error(8, &bytes), "it is for other games or options");
        assert_eq!(error(7, &bytes[..99]), "its length is wrong");
        assert_eq!(error(7, b"shisan checkpoint 4\n"), "not a checkpoint of version 2 or 5");
    }

    #[test]
    fn version_2_leaves_the_newer_parameters_alone() {
        let mut state = fresh(7, 25_315);
        state.read(&file_of_ones(b"shisan checkpoint 2\n", 25_314)).unwrap();
        assert!(state.rows.iter().all(|rows| rows[25_313..] == [[1.0; 32], [0.0; 32]]));
    }
}
