//! One step of minimax: the backed-up value of a position, from those after its moves.
//!
//! Only Shisan's own work takes part. A claim does not, so it can never turn into a proof.

use anyhow::Result;

use super::{Entry, SearchResult, Value};
use crate::{
    engine::{
        patterns::{Board, Cell, Threat},
        threats::{self, StaticTactics},
    },
    game::{Point, Position, Symmetry},
};

/// The moves that a search has passed over count as this much worse than the last that it ranked.
/// Without a gap, no value could ever fall below that of the search.
const GAP: i32 = 80;
/// For each move that is checked for a quick loss.
const VCF_NODES: u64 = 100;

/// A position with its moves, all valued for its side to move.
pub(super) struct Node<'a> {
    position: &'a Position,
    entry: &'a Entry,
    symmetries: Vec<Symmetry>,
    /// Those that lead to a value, without mirror images. Each line starts with its move.
    pub moves: Vec<SearchResult>,
}

impl<'a> Node<'a> {
    pub fn new(
        position: &'a Position,
        entry: &'a Entry,
        entry_of: impl Fn(&Position) -> Result<Option<Entry>>,
    ) -> Result<Self> {
        let mut node =
            Self { position, entry, symmetries: Symmetry::of(position), moves: Vec::new() };
        for &link in &entry.links {
            // Of mirror images, a line shows the one that the user knows.
            let is_image = |stored: &Point| node.images(link).any(|it| it == *stored);
            let point = entry.moves.iter().flatten().copied().find(is_image).unwrap_or(link);
            let next = entry_of(&position.after(Some(point))?)?.and_then(|it| it.backed_up);
            node.moves.extend(next.map(|it| it.before(point)));
        }
        Ok(node)
    }

    pub fn backed_up(&self) -> Option<SearchResult> {
        let finding = self.entry.finding.as_ref();
        let rank = |it: &&SearchResult| {
            let is_found = finding.is_some_and(|found| found.line.first() == it.line.first());
            (it.value.rank(), it.depth, is_found, it.line[0])
        };
        let Some(best) = self.moves.iter().max_by_key(rank) else { return finding.cloned() };
        let is_won = matches!(best.value, Value::Win(_));
        if let Some(proof) = finding.filter(|it| it.value.is_decided()) {
            let rank = |it: &SearchResult| (it.value.rank(), !it.line.is_empty());
            let is_quicker = matches!(proof.value, Value::Win(_)) && rank(best) > rank(proof);
            return Some(if is_quicker { best } else { proof }.clone());
        }
        if is_won {
            return Some(best.clone());
        }
        Some(match self.others()? {
            others if others.value.rank() <= best.value.rank() => best.clone(),
            // However a lost position is defended, there has to be a move to play.
            SearchResult { value: value @ Value::Loss(_), .. } => {
                SearchResult { value, ..best.clone() }
            }
            others => others,
        })
    }

    /// What the moves without a value are worth together, if anything is known of them. The line is
    /// empty unless the search has named the best of them.
    pub fn others(&self) -> Option<SearchResult> {
        let unnamed = |value, depth| SearchResult { value, depth, line: Vec::new() };
        let slowest = |most: Value, (_, loss): (Point, Option<Value>)| {
            Some(std::cmp::max_by_key(most, loss?, |it| it.rank()))
        };
        if let Some(loss) = self.unvalued_moves().try_fold(Value::Loss(Some(0)), slowest) {
            return Some(unnamed(loss, 0));
        }
        let finding = self.entry.finding.as_ref().filter(|it| !it.value.is_decided());
        let ranking = self.entry.ranking.as_ref().filter(|ranking| {
            !ranking.others.is_decided() && ranking.moves.iter().all(|&it| self.has_value(it))
        });
        let stands = |finding: &&SearchResult| match finding.line.first() {
            Some(&best) => !self.has_value(best),
            None => ranking.is_none(),
        };
        if let Some(finding) = finding.filter(stands) {
            return Some(finding.clone());
        }
        let bounds = [
            finding.map(|it| (it.value.score(), it.depth)),
            ranking.map(|it| (it.others.score(), it.depth)),
        ];
        let (score, depth) = bounds.into_iter().flatten().min()?;
        Some(unnamed(Value::Estimate(score.saturating_sub(GAP)), depth))
    }

    /// The moves that are not proved to lose, without mirror images.
    pub fn open_moves(&self) -> impl Iterator<Item = Point> {
        let valued = self.moves.iter().filter(|it| !matches!(it.value, Value::Loss(_)));
        let others = self.unvalued_moves().filter(|(_, loss)| loss.is_none());
        valued.map(|it| it.line[0]).chain(others.map(|it| it.0))
    }

    fn images(&self, point: Point) -> impl Iterator<Item = Point> {
        self.symmetries.iter().map(move |it| it.apply(point, self.position.size()))
    }

    pub fn has_value(&self, point: Point) -> bool {
        self.images(point).any(|image| self.moves.iter().any(|it| it.line[0] == image))
    }

    /// The legal moves that lead to no value, each with its loss if that is proved all the same.
    fn unvalued_moves(&self) -> impl Iterator<Item = (Point, Option<Value>)> {
        let mut board = Board::new(self.position);
        let ranking = self.entry.ranking.as_ref().filter(|it| it.others.is_decided());
        let is_due = |&point: &Point| {
            !self.has_value(point) && self.images(point).all(|image| point <= image)
        };
        self.position.empty_points().filter(is_due).filter_map(move |point| {
            let passed_over =
                ranking.filter(|it| self.images(point).all(|image| !it.moves.contains(&image)));
            let loss = |board| quick_loss(board, point.into()).or(passed_over.map(|it| it.others));
            (!board.is_forbidden(point.into())).then(|| (point, loss(&mut board)))
        })
    }
}

/// Most moves ignore a threat, and nobody stores those. So they are refuted here, by fours.
fn quick_loss(board: &mut Board, cell: Cell) -> Option<Value> {
    if board.cells(board.to_move(), Threat::Five).contains(cell) {
        return None;
    }
    board.play(cell);
    let win = match threats::static_tactics(board) {
        StaticTactics::Win(win) => Some(win),
        StaticTactics::Open => threats::vcf(board, VCF_NODES),
        StaticTactics::Lost | StaticTactics::Block(_) => None,
    };
    board.undo();
    win.map(|win| Value::Win(Some(win.plies.into())).before())
}
