//! What the prover knows of a move, in one word that threads can share.

use crate::engine::patterns::Cell;

/// How far a position is from being settled, seen by the attacker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// The five is on the board after at most this many moves of both sides.
    Proved(u16),
    /// Threats do not win.
    Disproved,
    /// The proof number and the disproof number: about how much work it takes to prove the win,
    /// and how much to refute it.
    Open([f32; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// [`Cell::NOWHERE`] stands for all the moves that have no edge here.
    pub cell: Cell,
    /// Of the position after the move.
    pub status: Status,
    /// The move's chance counts for less: this many eighths of a halving.
    pub discount: u8,
    /// How often the search for a threat behind the move was cut short, up to [`Self::MAX_TRIES`].
    pub tries: u8,
    /// How many threads are below it, modulo 16.
    pub visitors: u8,
}

/// An open status keeps the top bits of each `f32`, without the sign.
const NUMBER_BITS: u32 = 19;
const DROPPED_BITS: u32 = 31 - NUMBER_BITS;
const NUMBER: u64 = (1 << NUMBER_BITS) - 1;

impl Edge {
    pub const MAX_TRIES: u8 = 15;

    #[inline]
    pub fn pack(self) -> u64 {
        // Rounding up keeps an open number above zero, and past any bound that it has reached.
        let shorten =
            |number: f32| u64::from(number.clamp(1e-3, 1e30).to_bits().div_ceil(1 << DROPPED_BITS));
        let [proof_number, disproof_number] = match self.status {
            Status::Proved(plies) => [0, plies.into()],
            Status::Disproved => [NUMBER, 0],
            Status::Open(numbers) => numbers.map(shorten),
        };
        let small = self.cell.index() as u64
            | u64::from(self.discount) << 10
            | u64::from(self.tries) << 18
            | u64::from(self.visitors % 16) << 22;
        (small << NUMBER_BITS | disproof_number) << NUMBER_BITS | proof_number
    }

    #[inline]
    pub fn unpack(word: u64) -> Self {
        let lengthen = |number: u64| f32::from_bits((number as u32) << DROPPED_BITS);
        let status = match [word & NUMBER, word >> NUMBER_BITS & NUMBER] {
            [0, plies] => Status::Proved(plies as u16),
            [_, 0] => Status::Disproved,
            numbers => Status::Open(numbers.map(lengthen)),
        };
        let small = word >> (2 * NUMBER_BITS);
        let (discount, tries, visitors) =
            ((small >> 10) as u8, (small >> 18) as u8 % 16, (small >> 22) as u8);
        Self { cell: Cell::from_index(small as usize), status, discount, tries, visitors }
    }
}

/// Two to the power of `eighths / 8`, linear between whole powers. Unlike a library's `exp2`, it
/// is the same on every system.
#[inline]
pub fn doubled(eighths: i32) -> f32 {
    f32::from_bits((127 * 8 + eighths.clamp(-255, 255)).unsigned_abs() << 20)
}
