//! From [Rapfi's database](crate::formats::rapfi) into a book, and back. What it says are claims.

use std::io::{Read, Seek};

use ahash::RandomState;
use anyhow::{Context, Result};

use super::{
    Book, Claim, Conflict, Entry, Imported, Part, Value, history, moves_to, notation,
    part::is_forbidden, statement::Statements,
};
use crate::{
    formats::{
        builder::NO_MEMORY,
        rapfi::{Bound, Reader, Stored, Writer},
    },
    game::{CanonicalKey, Colour, Position, Symmetry, Variant},
};

/// The marks for results. They speak of the side that has just moved, and a claim of the other.
const RESULTS: [(char, Value); 3] =
    [('w', Value::Loss(None)), ('l', Value::Win(None)), ('d', Value::Draw)];

/// The positions of a file, as sorted hashes. A collision would only store a move too many.
struct Positions(Vec<u64>);

impl Book {
    /// Adds every position, or nothing if it fails. `progress` is called twice for each.
    pub fn import_database(
        &self,
        database: &mut Reader<impl Read + Seek>,
        mut progress: impl FnMut(),
        tell: impl FnMut(Conflict),
    ) -> Result<Imported> {
        let (mut statements, mut imported) = (Statements::new(self)?, Imported::default());
        let (book, positions) = (self.seen(Symmetry::IDENTITY), Positions::of(database)?);
        database.for_each(|stored| {
            progress();
            match stored {
                Ok(stored) => {
                    book.link(&stored.position, &positions, &mut statements)?;
                    describe(stored, &mut statements)?;
                }
                Err(error) => imported.leave_out(0, || format!("{error:#}, so it is left out")),
            }
            Ok(())
        })?;
        imported.require(!positions.0.is_empty(), "positions")?;
        statements.enter(progress, tell)?;
        Ok(imported)
    }

    /// The memory that grows with the file.
    pub fn bytes_to_import(database: &Reader<impl Read + Seek>) -> usize {
        database.count() * size_of::<u64>()
    }

    /// A database has a move wherever it has the positions before and after it. A position that no
    /// move leads to is the start of a line.
    fn link(
        &self,
        position: &Position,
        file: &Positions,
        statements: &mut Statements,
    ) -> Result<()> {
        // Of two positions that differ by a pass, the one that is in turn comes first.
        let is_out_of_turn = history(position).is_empty() && !is_blank(position);
        let moves = moves_to(position).filter(|(_, point)| point.is_some() || is_out_of_turn);
        // Rapfi leaves the empty board out unless it has something to say of it.
        let (mut known, others): (Vec<_>, Vec<_>) =
            moves.partition(|(before, _)| is_blank(before) || file.has(before));
        let is_legal = |(before, point): &(Position, _)| !is_forbidden(before, *point);
        if !known.iter().any(is_legal) {
            for other in others {
                known.extend(self.entry(&other.0)?.map(|_| other));
            }
        }
        // If only a forbidden move leads there, the game is over, and no line may start there.
        if known.iter().any(is_legal) {
            known.retain(is_legal);
        }
        if known.is_empty() && !is_blank(position) {
            return statements.start(position);
        }
        known.iter().try_for_each(|(before, point)| statements.moves(before, &[*point]))?;
        statements.moves(position, &[])
    }

    /// With the moves that lead up to `part`, if it starts at a position.
    pub fn export_database(&self, part: &Part, mut progress: impl FnMut()) -> Result<Writer> {
        let (book, mut writer) = (self.seen(Symmetry::IDENTITY), Writer::default());
        let mut add = |position: &Position| {
            progress();
            let position = Writer::upright(position);
            let entry = book.entry(&position)?.unwrap_or_default();
            let stored = stored(position, entry);
            let says_nothing = stored.labels.is_empty() && stored.comment.is_empty();
            if !(is_blank(&stored.position)
                && says_nothing
                && claim_of(&stored) == Claim::default())
            {
                writer.add(&stored);
            }
            anyhow::Ok(())
        };
        self.store.read(|| match part {
            Part::All { .. } => self.store.for_each(|position, _| {
                if part.includes(Variant::of(&position)) { add(&position) } else { Ok(()) }
            }),
            Part::After(start) => {
                self.entry(start)?.context("the book does not have that position")?;
                let start = self.view.image(start);
                history(&start).iter().try_fold(start.cleared(), |earlier, &point| {
                    add(&earlier).and_then(|()| Ok(earlier.after(Some(point))?))
                })?;
                self.walk(part, |position| add(position).map(|()| true))
            }
        })?;
        Ok(writer)
    }
}

impl Positions {
    fn of(database: &mut Reader<impl Read + Seek>) -> Result<Self> {
        let mut hashes = Vec::new();
        hashes.try_reserve_exact(database.count()).context(NO_MEMORY)?;
        database.for_each(|stored| {
            hashes.extend(stored.map(|it| Self::hash(&it.position)));
            Ok(())
        })?;
        hashes.sort_unstable();
        Ok(Self(hashes))
    }

    fn has(&self, position: &Position) -> bool {
        self.0.binary_search(&Self::hash(position)).is_ok()
    }

    fn hash(position: &Position) -> u64 {
        RandomState::with_seeds(1, 2, 3, 4).hash_one(CanonicalKey::of(position).0)
    }
}

/// Whether it is the empty board at the start of a game.
fn is_blank(position: &Position) -> bool {
    position.occupied().is_empty() && position.to_move() == Colour::Black
}

fn describe(stored: Stored, statements: &mut Statements) -> Result<()> {
    let (claim, Stored { position, labels, comment, .. }) = (claim_of(&stored), stored);
    if claim != Claim::default() {
        statements.claim(&position, claim)?;
    }
    for (point, label) in labels {
        statements.label(&position, point, &notation::write_label(&label))?;
    }
    if comment.is_empty() { Ok(()) } else { statements.comment(&position, comment) }
}

/// A record that was never given a score has 0 for it, and no bound.
fn claim_of(&Stored { mark, score, bound, depth, .. }: &Stored) -> Claim {
    let result =
        RESULTS.into_iter().find(|it| mark.is_some_and(|mark| mark.eq_ignore_ascii_case(&it.0)));
    let has_score = score != 0 || bound != Bound::Unknown;
    Claim {
        result: result.map(|it| it.1),
        score: has_score.then_some(score.into()),
        depth: (depth > 0).then_some(depth.into()),
        bound: if has_score { bound } else { Bound::default() },
        mark: mark.filter(|_| result.is_none()),
    }
}

fn stored(position: Position, entry: Entry) -> Stored {
    let Claim { result, score, depth, bound, mark } = exported(&entry);
    let letter = RESULTS.into_iter().find(|it| Some(it.1) == result).map(|it| it.0);
    Stored {
        position,
        mark: letter.or(mark),
        score: score.unwrap_or(0).clamp((-i16::MAX).into(), i16::MAX.into()) as i16,
        bound: if score.is_some() { bound } else { Bound::Unknown },
        depth: depth.unwrap_or(0).try_into().unwrap_or(u16::MAX),
        labels: entry.labels,
        comment: entry.comment,
    }
}

/// A claim goes back as it came, unless Shisan's own work says more. A user's mark stays even then.
fn exported(entry: &Entry) -> Claim {
    let claim = entry.claim;
    let Some(found) = entry.backed_up.as_ref().filter(|_| !entry.rests_on_claim()) else {
        return claim;
    };
    // A bound is never shown, but only deeper work replaces it.
    if !found.value.is_decided() && claim.score.is_some() && claim.depth >= Some(found.depth) {
        return claim;
    }
    let depth = Some(found.depth).filter(|&depth| depth > 0);
    let own = Claim { depth, mark: claim.mark, ..found.value.into() };
    let only_confirms = own.result.is_some() && own.result == claim.result;
    let knows_distance = claim.value().and_then(Value::plies).is_some() || own.score.is_none();
    if only_confirms && knows_distance { claim } else { own }
}
