//! Undo and redo. Each step gives the [chunk](super::chunk) to store, which is empty if it has
//! changed nothing.

use std::mem::take;

use anyhow::Result;

use super::{Study, change::Change};
use crate::formats::tree::NodeId;

/// The changes that reverse an edit, last first, and the current node before and after it.
struct Reversal {
    changes: Vec<Change>,
    before: NodeId,
    after: NodeId,
}

/// Of one study, which must be changed through it alone.
#[derive(Default)]
pub struct History {
    undo: Vec<Reversal>,
    redo: Vec<Reversal>,
    /// The node whose comment the last step has changed.
    typed_at: Option<NodeId>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// All that `step` changes is one edit, and so is a run of typing. If it fails, the study is as
    /// it was.
    pub fn run(
        &mut self,
        study: &mut Study,
        step: impl FnOnce(&mut Study) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let (reversal, chunk) = atomically(study, step)?;
        let typed_at = match reversal.changes[..] {
            [Change::Properties { node, .. }] => Some(node),
            _ => None,
        };
        let goes_on = typed_at.is_some() && typed_at == self.typed_at;
        self.typed_at = typed_at;
        if !reversal.changes.is_empty() && !goes_on {
            self.undo.push(reversal);
            self.redo.clear();
        }
        Ok(chunk)
    }

    pub fn undo(&mut self, study: &mut Study) -> Result<Vec<u8>> {
        self.typed_at = None;
        reverse(study, &mut self.undo, &mut self.redo)
    }

    pub fn redo(&mut self, study: &mut Study) -> Result<Vec<u8>> {
        self.typed_at = None;
        reverse(study, &mut self.redo, &mut self.undo)
    }
}

fn reverse(study: &mut Study, from: &mut Vec<Reversal>, to: &mut Vec<Reversal>) -> Result<Vec<u8>> {
    let Some(last) = from.last() else { return Ok(Vec::new()) };
    let (reversal, chunk) =
        atomically(study, |study| restore(study, last.changes.clone(), last.before))?;
    to.push(Reversal { changes: reversal.changes, before: last.after, after: last.before });
    from.pop();
    Ok(chunk)
}

fn restore(study: &mut Study, changes: Vec<Change>, node: NodeId) -> Result<()> {
    if !changes.is_empty() {
        study.line.clear();
    }
    changes.into_iter().rev().try_for_each(|change| study.apply(change))?;
    study.go_to(node)
}

fn atomically(
    study: &mut Study,
    step: impl FnOnce(&mut Study) -> Result<()>,
) -> Result<(Reversal, Vec<u8>)> {
    let before = study.current();
    let result = step(study);
    let journal = take(&mut study.journal);
    if let Err(error) = result {
        restore(study, journal.reversed, before)?;
        take(&mut study.journal);
        return Err(error);
    }
    Ok((Reversal { changes: journal.reversed, before, after: study.current() }, journal.chunk.0))
}
