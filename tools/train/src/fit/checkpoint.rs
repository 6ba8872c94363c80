//! The state of a fit, and the file that lets it go on after a kill.
//!
//! After the header come little-endian 32-bit words: the run's fingerprint, the steps done and the
//! number of measurements, then as `f32` each measurement and each row of [`Checkpoint::rows`].

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};
use shisan::internals::features::WIDTH;

use super::rows::Row;
use crate::files;

const HEADER: &[u8] = b"shisan checkpoint 5\n";
/// These have the same layout, but only so many rows of parameters. The later ones start afresh.
const OLDER: [(&[u8], usize); 2] =
    [(b"shisan checkpoint 1\n", 9119), (b"shisan checkpoint 2\n", 25_314)];
const VERSION_3: (&[u8], usize) = (b"shisan checkpoint 3\n", 67_836);
const VERSION_4: (&[u8], usize) = (b"shisan checkpoint 4\n", 68_256);

/// The step, the value and move losses in training, and the two on held-out games.
pub type Measurement = [f32; 5];

#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// Of the games and the options, so that no other run takes this state for its own.
    pub fingerprint: u32,
    /// The same as versions 1 and 2 worked it out.
    pub older_fingerprint: u32,
    pub steps: u32,
    pub measurements: Vec<Measurement>,
    /// The parameters, the running means of their gradients, and those of the squares.
    pub rows: [Vec<Row>; 3],
}

/// Whether `path` holds a checkpoint of version 1 or 2.
pub fn is_older(path: &Path) -> bool {
    fs::read(path).is_ok_and(|file| OLDER.iter().any(|(header, _)| file.starts_with(header)))
}

impl Checkpoint {
    pub fn save(&self, path: &Path) -> Result<()> {
        let counts = [self.fingerprint, self.steps, self.measurements.len() as u32];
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

    fn read(&mut self, file: &[u8]) -> Result<()> {
        let older = OLDER.map(|(header, rows)| (header, rows, self.older_fingerprint));
        let newer = [VERSION_3, VERSION_4, (HEADER, self.rows[0].len())];
        let mut versions =
            older.into_iter().chain(newer.map(|(header, rows)| (header, rows, self.fingerprint)));
        let version = versions.find(|(header, ..)| file.starts_with(header));
        let (header, rows, expected) = version.context("not a checkpoint of version 1 to 5")?;
        let body = &file[header.len()..];
        let (words, rest) = body.as_chunks();
        let (counts, numbers) = words.split_first_chunk().context("it is cut short")?;
        let [fingerprint, steps, measured] = counts.map(u32::from_le_bytes);
        ensure!(fingerprint == expected, "it is for other games or options");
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

    /// With fingerprint 7, after nine steps and one measurement.
    fn file_of_ones(header: &[u8], rows: usize) -> Vec<u8> {
        let counts = b"\x07\0\0\0\x09\0\0\0\x01\0\0\0";
        [header, counts, &b"\0\0\x80\x3f".repeat(5 + 3 * 32 * rows)].concat()
    }

    fn fresh(fingerprint: u32, rows: usize) -> Checkpoint {
        let rows = std::array::from_fn(|_| vec![[0.0; 32]; rows]);
        Checkpoint {
            fingerprint,
            older_fingerprint: fingerprint + 1,
            steps: 0,
            measurements: Vec::new(),
            rows,
        }
    }

    #[test]
    fn a_version_5_file_is_resumed_by_its_own_run_only() {
        let version_5 = file_of_ones(b"shisan checkpoint 5\n", 1);
        let fresh = |fingerprint| fresh(fingerprint, 1);
        let mut state = fresh(7);
        state.read(&version_5).unwrap();
        assert_eq!(
            (state.steps, state.measurements[0], state.rows[2][0]),
            (9, [1.0; 5], [1.0; 32])
        );

        let file = tempfile::NamedTempFile::new().unwrap();
        state.save(file.path()).unwrap();
        assert_eq!(fs::read(&file).unwrap(), version_5);
        let error = |mut state: Checkpoint, file: &[u8]| state.read(file).unwrap_err().to_string();
        assert_eq!(error(fresh(8), &version_5), "it is for other games or options");
        assert_eq!(error(fresh(7), &version_5[..99]), "its length is wrong");
    }

    #[test]
    fn older_versions_leave_the_newer_parameters_alone() {
        for (version, rows, fingerprint) in
            [(1, 9119, 6), (2, 25_314, 6), (3, 67_836, 7), (4, 68_256, 7)]
        {
            let (header, mut state) =
                (format!("shisan checkpoint {version}\n"), fresh(fingerprint, rows + 1));
            state.read(&file_of_ones(header.as_bytes(), rows)).unwrap();
            assert!(state.rows.iter().all(|all| all[rows - 1..] == [[1.0; 32], [0.0; 32]]));
        }
    }
}
