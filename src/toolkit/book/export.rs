//! From a book to a game tree, in the [notation](super::notation) that an import reads.

use anyhow::{Context, Result};

use super::{
    Book, Claim, Entry, Key, Value, history,
    notation::{self, Remark},
    rank,
    scratch::Scratch,
};
use crate::{
    formats::{Record, builder::TreeBuilder, properties::letters, tree::GameTree},
    game::{Move, Point, Position, Symmetry},
};

/// The most memory that a node, a property and a byte of text take, in the tree and then in the
/// writer of either format, with their vectors at the moment of growing.
const NODE_BYTES: usize = 40;
const PROPERTY_BYTES: usize = 128;
const BYTES_PER_TEXT_BYTE: usize = 6;

/// A position on the way to the node that is being written.
struct Visit {
    position: Position,
    /// The moves that are yet to be written, the next one last. With each, whether its label gives
    /// its value.
    branches: Vec<(Option<Point>, bool)>,
}

struct TreeWriter<'a> {
    /// As the caller sees it, which decides how rows are counted in remarks.
    caller: &'a Book,
    book: Book,
    tree: TreeBuilder,
    /// The moves to each position, by its key. If other moves reach it too, they only refer to these.
    written: Scratch,
    /// From the root to the last node.
    line: Vec<Option<Point>>,
    count: u64,
    bytes: usize,
}

impl Book {
    /// The moves up to `start` and all that are stored after it, and how many positions those are.
    /// After each node, `progress` is told how many bytes it may take to write the tree so far.
    pub fn export(
        &self,
        start: &Position,
        mut progress: impl FnMut(usize) -> Result<()>,
    ) -> Result<(GameTree, u64)> {
        let (book, start) = (self.seen(Symmetry::IDENTITY), self.view.image(start));
        let mut position = if history(&start).is_empty() { start.clone() } else { start.cleared() };
        let tree = Record::of_position(&position).start_tree(None)?;
        let (written, line) = (Scratch::new()?, Vec::new());
        let mut writer = TreeWriter { caller: self, book, tree, written, line, count: 0, bytes: 0 };
        for &point in history(&start) {
            position = writer.play(&position, Some(point))?;
        }
        self.store.read(|| {
            let mut path = vec![writer.describe(start, false)?];
            while let Some(Visit { position, branches }) = path.last_mut() {
                if let Some((point, has_figure)) = branches.pop() {
                    writer.tree.open()?;
                    let next = writer.play(position, point)?;
                    path.push(writer.describe(next, has_figure)?);
                    progress(writer.bytes)?;
                } else {
                    path.pop();
                    writer.line.pop();
                    writer.tree.close();
                }
            }
            Ok(())
        })?;
        Ok((writer.tree.finish()?, writer.count))
    }
}

impl TreeWriter<'_> {
    fn play(&mut self, position: &Position, point: Option<Point>) -> Result<Position> {
        self.tree.node(0, Some(Move { colour: position.to_move(), point }))?;
        self.line.push(point);
        self.bytes += NODE_BYTES;
        Ok(position.after(point)?)
    }

    /// Describes the tree's last node. `has_figure` says that its move's label gives its value.
    fn describe(&mut self, position: Position, has_figure: bool) -> Result<Visit> {
        let entry = self.book.entry(&position)?.context("the book does not have that position")?;
        let (key, symmetry) = Key::of(&position);
        let (key, form) = (key.to_string(), format!("{symmetry:?}"));
        let line = self.caller.line_name(&self.line, position.size());
        if !self.written.insert(&key, &format!("{form}\t{line}"))? {
            let first = self.written.get(&key)?.unwrap_or_default();
            let (first_form, line) = first.split_once('\t').unwrap_or_default();
            let remark = Remark::goes_on(line, self.caller.rows(), first_form != form);
            if !(entry.moves.is_empty() && entry.labels.is_empty() && entry.comment.is_empty()) {
                self.property("C", &remark.to_string())?;
            }
            return Ok(Visit { position, branches: Vec::new() });
        }
        self.count += 1;
        let claim = exported(&entry);
        let implied = if has_figure { notation::rounded(claim) } else { Claim::default() };
        let remark = (claim != implied).then_some(Remark::Value(claim));
        self.property("C", &notation::write_comment(&entry.comment, remark))?;

        let (mut labels, mut branches) = (notation::write_labels(&entry.labels), Vec::new());
        for point in entry.moves {
            let Some(next) = self.book.entry_after(&position, point)? else { continue };
            let figure =
                point.filter(|it| !labels.contains_key(it)).zip(notation::figure(exported(&next)));
            branches.push((next.value().map(Value::before), (point, figure.is_some())));
            labels.extend(figure);
        }
        for (point, label) in labels {
            self.property("LB", &format!("{}:{label}", letters(point)))?;
        }
        branches.sort_by_key(|(value, _)| rank(*value));
        Ok(Visit { position, branches: branches.into_iter().rev().map(|it| it.1).collect() })
    }

    fn property(&mut self, key: &str, value: &str) -> Result<()> {
        if !value.is_empty() {
            self.bytes += PROPERTY_BYTES + BYTES_PER_TEXT_BYTE * value.len();
            self.tree.property(key, value)?;
        }
        Ok(())
    }
}

/// A file has room for one value, and that is a claim to whoever reads it.
fn exported(entry: &Entry) -> Claim {
    let finding = entry.backed_up.as_ref().filter(|_| !entry.rests_on_claim());
    finding.map_or(entry.claim, |it| notation::rounded(it.value.into()))
}
