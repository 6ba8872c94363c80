//! What a checkpoint knows its fit by, so that no other fit takes it for its own.

use crc32fast::Hasher;

use super::schedule::Schedule;

/// A fit without starting weights hashes this text and this many zero bytes in their place.
const NO_WEIGHTS: (&[u8], usize) = (b"shisan weights 2", 502_400);

/// Its checksum is the CRC-32 of the schedule, the file of the starting weights, and the training games'
/// checksums. Every byte of that is part of the checkpoint's format.
pub struct Fingerprint {
    pub schedule: Schedule,
    /// Of all that follows the schedule.
    data: Hasher,
}

impl Fingerprint {
    /// `start` is the file as it lies on the disk, before any conversion.
    pub fn new(schedule: Schedule, start: Option<&[u8]>, games: impl Iterator<Item = u32>) -> Self {
        let mut data = Hasher::new();
        match start {
            Some(file) => data.update(file),
            None => data.update(&[NO_WEIGHTS.0, &vec![0; NO_WEIGHTS.1]].concat()),
        }
        games.for_each(|checksum| data.update(&checksum.to_le_bytes()));
        Self { schedule, data }
    }

    pub fn checksum(&self) -> u32 {
        self.checksum_with_spare(0)
    }

    /// The schedule is hashed as four words, of which the third is spare.
    pub fn checksum_with_spare(&self, spare: u32) -> u32 {
        let Schedule { steps, rate, prior } = self.schedule;
        let rate = rate.unwrap_or(f32::INFINITY);
        let words = [rate.to_bits(), prior.to_bits(), spare, steps.unwrap_or(0)];
        self.checksum_with_schedule(words.map(u32::to_le_bytes).as_flattened())
    }

    pub fn checksum_with_schedule(&self, schedule: &[u8]) -> u32 {
        let mut hasher = Hasher::new();
        hasher.update(schedule);
        hasher.combine(&self.data);
        hasher.finalize()
    }
}
