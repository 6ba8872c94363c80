//! Black's winning strategy for Freestyle on size 15: the move of each lemma of its proof.
//!
//! After any reply to one of these moves, the position is in here again or the prover wins it.
//! `docs/deep.md` has the file's layout.

use crate::game::{Colour, Point, Position, Rule, Symmetry};

const BUILT_IN: &[u8] = include_bytes!("strategy.bin");
const HEADER: &[u8] = b"shisan strategy 1\n";
const SIZE: u8 = 15;

/// The move, and within how many plies it wins.
pub fn winning_move(position: &Position) -> Option<(Point, u32)> {
    look_up(BUILT_IN, position)
}

fn look_up(strategy: &[u8], position: &Position) -> Option<(Point, u32)> {
    let (&longest, groups) = strategy.strip_prefix(HEADER)?.split_first()?;
    let stones = position.occupied().len();
    let records = groups_in(groups).nth(stones / 2)?;
    Symmetry::ALL.into_iter().find_map(|symmetry| {
        let key = key(position, symmetry)?;
        let record = |index: usize| records.chunks_exact(stones + 1).nth(index);
        // The standard library bisects only records whose length is known beforehand.
        let (mut low, mut high) = (0, records.len() / (stones + 1));
        while low < high {
            let middle = low.midpoint(high);
            if record(middle)? < &key[..] { low = middle + 1 } else { high = middle }
        }
        let &[first] = record(low)?.strip_prefix(&key[..])? else { return None };
        Some((symmetry.inverse().apply(point(first), SIZE), u32::from(longest) - stones as u32))
    })
}

/// The records with no stone, with two, with four and so on.
fn groups_in(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
        bytes.split_off(..length as usize)
    })
}

/// Black's stones in order and then White's, if a game can have them with Black to move.
fn key(position: &Position, symmetry: Symmetry) -> Option<Vec<u8>> {
    let terms = (position.rule(), position.dimensions(), position.to_move());
    if terms != (Rule::Freestyle, (SIZE, SIZE), Colour::Black) {
        return None;
    }
    let mut stones = [Vec::new(), Vec::new()];
    for &point in position.occupied() {
        stones[position.colour_at(point)?].push(byte(symmetry.apply(point, SIZE)));
    }
    stones.iter_mut().for_each(|stones| stones.sort_unstable());
    (stones[0].len() == stones[1].len()).then(|| stones.concat())
}

fn byte(point: Point) -> u8 {
    point.y << 4 | point.x
}

fn point(byte: u8) -> Point {
    Point::new(byte & 15, byte >> 4)
}

/// The file for the `lemmas` of a proof that the empty board is won within `plies`. `None` if one is
/// of another kind of game.
pub fn encode(lemmas: &[(Position, Point)], plies: u8) -> Option<Vec<u8>> {
    let mut groups = Vec::new();
    for (position, first) in lemmas {
        let mut record = key(position, Symmetry::ALL[0])?;
        let group = record.len() / 2;
        record.push(byte(*first));
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(record);
    }
    let mut file = [HEADER, &[plies]].concat();
    for mut records in groups {
        records.sort_unstable();
        let records = records.concat();
        file.extend((records.len() as u32).to_le_bytes().into_iter().chain(records));
    }
    Some(file)
}
