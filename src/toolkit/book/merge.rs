//! From one book into another.

use std::mem;

use anyhow::{Result, ensure};

use super::{
    Book, Claim, Conflict, Entry,
    comment::JoinedComment,
    conflict::{Outcome, Precedence, disproof},
};
use crate::game::{Point, Symmetry};

impl Book {
    /// Adds all of `other`, and counts its positions. Its proofs are claims unless `is_trusted`.
    pub fn merge(
        &self,
        other: &Self,
        is_trusted: bool,
        mut progress: impl FnMut(),
        mut tell: impl FnMut(Conflict),
    ) -> Result<u64> {
        let is_same = self.path().canonicalize()? == other.path().canonicalize()?;
        ensure!(!is_same, "{} is the book itself", other.path().display());
        let (book, mut count) = (self.seen(Symmetry::IDENTITY), 0);
        self.store.write(|| {
            self.merge_open_lemmas(other)?;
            other.store.for_each(|position, entry| {
                count += 1;
                progress();
                let mut tell = |point, outcome: Option<Outcome>| {
                    if let Some(outcome) = outcome {
                        tell(Conflict { place: self.place(&position, point), outcome });
                    }
                };
                let entry = if is_trusted { entry } else { distrusted(entry, &mut tell) };
                let (key, _) = book.key(&position)?;
                other.store.is_start(&key)?.then(|| book.store.add_start(&key)).transpose()?;
                book.try_change(&position, |known| absorb(known, entry, &mut tell))
            })
        })?;
        Ok(count)
    }
}

/// Neither book corrects the other, so where two claims or labels are as good, the old one stays.
fn absorb(
    known: &mut Entry,
    other: Entry,
    tell: &mut impl FnMut(Option<Point>, Option<Outcome>),
) -> Result<()> {
    let was_disproved = disproof(known, known.claim).is_some();
    other.finding.map(|finding| known.find(finding)).transpose()?;
    other.ranking.into_iter().for_each(|ranking| known.rank(ranking));
    other.solved.into_iter().for_each(|solved| known.solve(solved));
    other.moves.into_iter().for_each(|point| known.add_move(point));
    known.grown = known.grown.max(other.grown);

    let rank = |it: Claim| (it.result.is_some(), it.score.is_some(), it.depth.unwrap_or(0));
    let (old, is_stronger) = (known.claim, rank(other.claim) > rank(known.claim));
    let precedence = if is_stronger { Precedence::Newcomer } else { Precedence::Book };
    tell(None, precedence.settle_claim(&mut known.claim, other.claim));
    tell(None, disproof(known, known.claim).filter(|_| !was_disproved || known.claim != old));
    for (point, label) in other.labels {
        tell(
            Some(point),
            Precedence::Book.settle_label(known.labels.entry(point).or_default(), label),
        );
    }
    let mut comment = JoinedComment::new(mem::take(&mut known.comment));
    tell(None, comment.add(&other.comment).then_some(Outcome::CommentsJoined));
    known.comment = comment.into_text();
    Ok(())
}

/// As it counts in a book that is not known to be the user's own: its proofs are claims.
fn distrusted(mut entry: Entry, tell: &mut impl FnMut(Option<Point>, Option<Outcome>)) -> Entry {
    let is_disproved = disproof(&entry, entry.claim).is_some();
    entry.finding.take_if(|it| it.value.is_decided());
    entry.ranking.take_if(|it| it.others.is_decided());
    if let Some(proof) = entry.backed_up.take_if(|it| it.value.is_decided()) {
        let later = mem::replace(
            &mut entry.claim,
            Claim { depth: Some(proof.depth), ..proof.value.into() },
        );
        tell(
            None,
            Precedence::First.settle_claim(&mut entry.claim, later).filter(|_| is_disproved),
        );
    }
    Entry { solved: None, grown: 0, ..entry }
}
