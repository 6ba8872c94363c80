//! A proof as one tree that a person can walk, in the [notation](super::notation) of an export.
//!
//! A proof is a graph: a branch may end at a position that another branch or another lemma proves.
//! Where it is too large to be unfolded, each position is written once, and if that is still too
//! much, the lines stop short of the five.

mod distances;
mod write;

use std::sync::Mutex;

use anyhow::Result;
use distances::{Lemma, Measured};
use write::Detail;

use crate::{formats::tree::GameTree, proof::Proof};

/// The games of a proof file, the first one first.
#[derive(Default)]
pub struct ProofTree(Mutex<Vec<Lemma>>);

impl ProofTree {
    /// Any thread of the verifier may call it.
    pub fn add(&self, game: &Proof) {
        self.0.lock().expect("adding does not panic").push(Lemma::of(game));
    }

    /// For a proof that has been verified. The tree has about `max_moves` at most, and comes with
    /// what the user should know that it lacks.
    pub fn finish(self, max_moves: u64) -> Result<(GameTree, Option<String>)> {
        let proof = Measured::of(self.0.into_inner().expect("adding does not panic"))?;
        let detail = match proof.unfolded_moves <= max_moves {
            true => Detail::Unfolded,
            false => Detail::Once { untold_plies: proof.untold_plies(max_moves) },
        };
        Ok((write::tree(&proof, detail)?, detail.note()))
    }
}
