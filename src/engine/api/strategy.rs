//! Winning strategies for the empty board and for Renju's openings: the move of each lemma of a proof.
//!
//! After any reply to one of these moves, the position is in here again or the prover wins it.
//! `docs/deep.md` has the file's layout.

use crate::game::{Colour, Point, Position, Rule, Symmetry};

/// A strategy's file, and what that does not name.
pub struct Strategy {
    pub rule: Rule,
    pub size: u8,
    pub winner: Colour,
    file: &'static [u8],
}

pub static BUILT_IN: [Strategy; 5] = [
    Strategy {
        rule: Rule::Freestyle,
        size: 15,
        winner: Colour::Black,
        file: include_bytes!("strategies/freestyle-15.bin"),
    },
    Strategy {
        rule: Rule::Freestyle,
        size: 20,
        winner: Colour::Black,
        file: include_bytes!("strategies/freestyle-20.bin"),
    },
    Strategy {
        rule: Rule::ExactFive,
        size: 15,
        winner: Colour::Black,
        file: include_bytes!("strategies/exact-five-15.bin"),
    },
    Strategy {
        rule: Rule::Renju,
        size: 15,
        winner: Colour::Black,
        file: include_bytes!("strategies/renju-15.bin"),
    },
    Strategy {
        rule: Rule::Renju,
        size: 15,
        winner: Colour::White,
        file: include_bytes!("strategies/renju-15-white.bin"),
    },
];
const HEADER: &[u8] = b"shisan strategy 1\n";

/// The move, and within how many plies it wins.
pub fn winning_move(position: &Position) -> Option<(Point, u32)> {
    let game = (position.rule(), position.dimensions(), position.to_move());
    let strategy = BUILT_IN.iter().find(|it| game == (it.rule, (it.size, it.size), it.winner))?;
    look_up(strategy.file, position)
}

fn look_up(strategy: &[u8], position: &Position) -> Option<(Point, u32)> {
    let (&longest, groups) = strategy.strip_prefix(HEADER)?.split_first()?;
    let (stones, size) = (position.occupied().len(), position.size());
    let (records, length) = (groups_in(groups).nth(stones / 2)?, (stones + 1) * point_bytes(size));
    Symmetry::ALL.into_iter().find_map(|symmetry| {
        let key = key(position, symmetry)?;
        let record = |index: usize| records.chunks_exact(length).nth(index);
        // The standard library bisects only records whose length is known beforehand.
        let (mut low, mut high) = (0, records.len() / length);
        while low < high {
            let middle = low.midpoint(high);
            if record(middle)? < &key[..] { low = middle + 1 } else { high = middle }
        }
        let first = point(record(low)?.strip_prefix(&key[..])?)?;
        Some((symmetry.inverse().apply(first, size), u32::from(longest) - stones as u32))
    })
}

/// The records with no white stone, with one, with two and so on.
fn groups_in(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
        bytes.split_off(..length as usize)
    })
}

/// Black's stones in order and then White's, if a game without passes can have them.
fn key(position: &Position, symmetry: Symmetry) -> Option<Vec<u8>> {
    let (size, count) = (position.size(), position.occupied().len());
    let mut stones = Vec::with_capacity(count);
    for &point in position.occupied() {
        let Point { x, y } = symmetry.apply(point, size);
        stones.push((position.colour_at(point)? == Colour::White, y, x));
    }
    stones.sort_unstable();
    let lead = usize::from(position.to_move() == Colour::White);
    let is_reachable = 2 * stones.partition_point(|it| !it.0) == count + lead;
    let points = stones.into_iter().map(|(_, y, x)| Point::new(x, y));
    is_reachable.then(|| points.flat_map(|point| bytes(point, size)).collect())
}

fn point_bytes(size: u8) -> usize {
    if size <= 16 { 1 } else { 2 }
}

fn bytes(Point { x, y }: Point, size: u8) -> impl Iterator<Item = u8> {
    let length = point_bytes(size);
    if length == 1 { [y << 4 | x, 0] } else { [y, x] }.into_iter().take(length)
}

fn point(bytes: &[u8]) -> Option<Point> {
    match *bytes {
        [both] => Some(Point::new(both & 15, both >> 4)),
        [y, x] => Some(Point::new(x, y)),
        _ => None,
    }
}

/// The file for the `lemmas` of one side's proofs, in which no game has more than `plies`. Those after
/// a pass are left out, since a brain never meets them and they are easy to prove again.
pub fn encode(lemmas: &[(Position, Point)], plies: u8) -> Vec<u8> {
    let mut groups = Vec::new();
    for (position, first) in lemmas {
        let Some(mut record) = key(position, Symmetry::IDENTITY) else { continue };
        let group = position.occupied().len() / 2;
        record.extend(bytes(*first, position.size()));
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(record);
    }
    let mut file = [HEADER, &[plies]].concat();
    for mut records in groups {
        records.sort_unstable();
        let records = records.concat();
        file.extend((records.len() as u32).to_le_bytes().into_iter().chain(records));
    }
    file
}
