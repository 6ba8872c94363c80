//! Victory by continuous threats, by depth-first proof-number search.
//!
//! The attacker plays only threes and fours. The defender tries every move of its defence set,
//! counter-fours included, and escapes as soon as nothing confines it. Stones are never removed,
//! so positions cannot repeat and a stored result is true on every path.

use super::{
    Outlook, Win, defences, outlook,
    proof_table::{Effort, ProofTable},
    vcf,
};
use crate::{
    game::Colour,
    patterns::{Board, Cell, CellSet, Shape, Threat},
};

/// Nodes for the look at plain fours that every new position of the attacker gets.
const VCF_BUDGET: u64 = 24;
/// Room for the moves of every position on the current path.
const PATH_MOVES: usize = 4096;

/// Proves wins by threes and fours. What it learns is kept, so a search can go on in slices.
pub struct Prover {
    table: ProofTable,
    moves: Vec<(Cell, Effort)>,
}

impl Prover {
    pub fn new(table_bytes: usize) -> Self {
        Self { table: ProofTable::new(table_bytes), moves: Vec::with_capacity(PATH_MOVES) }
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Looks for a win of the side to move that starts with a move which `first` accepts, until
    /// that is settled or `pause`, given the board's node count, says so.
    pub fn prove(
        &mut self,
        board: &mut Board,
        first: impl Fn(Cell) -> bool,
        pause: impl FnMut(u64) -> bool,
    ) -> Option<Win> {
        self.moves.clear();
        let attacker = board.to_move();
        let mut attempt = Attempt { prover: self, board, attacker, pause };
        match outlook(attempt.board) {
            Outlook::Win(win) => return Some(win),
            Outlook::Lost => return None,
            Outlook::Block(blocks) => blocks.iter().for_each(|block| attempt.list(block)),
            Outlook::Open => attempt.list_attacks(),
        }
        // The start is not stored: with moves left out, its failure says nothing.
        attempt.prover.moves.retain(|&(cell, _)| first(cell));
        let effort = attempt.deepen(0, 0, [Effort::INFINITE; 2]);
        let proved = self.moves.iter().filter(|(_, child)| child.is_proved());
        let &(first, _) = proved.min_by_key(|(_, child)| child.plies)?;
        Some(Win { first, plies: effort.plies })
    }

    /// The line of `win` against the longest resistance, as far as it is still known.
    pub fn line(&self, board: &mut Board, win: Win) -> Vec<Cell> {
        let attacker = board.to_move();
        let mut line = Vec::new();
        let mut next = Some(win.first);
        while let Some(cell) = next {
            line.push(cell);
            board.play(cell);
            let proved = board.empty_cells().iter().filter_map(|cell| {
                let effort = self.table.get(table_key(board.key_after(cell), attacker))?;
                effort.is_proved().then_some((effort.plies, cell))
            });
            let known = if board.to_move() == attacker { proved.min() } else { proved.max() };
            next = known.map(|(_, cell)| cell);
        }
        line.iter().for_each(|_| board.undo());
        line
    }
}

/// The same position is a different question for each attacker.
fn table_key(position: u64, attacker: Colour) -> u64 {
    position ^ attacker as u64
}

/// One call of [`Prover::prove`].
struct Attempt<'a, Pause> {
    prover: &'a mut Prover,
    board: &'a mut Board,
    attacker: Colour,
    pause: Pause,
}

impl<Pause: FnMut(u64) -> bool> Attempt<'_, Pause> {
    /// Works on the current position until the mover's effort to succeed or to fail reaches its
    /// bound.
    fn visit(&mut self, bounds: [u32; 2]) -> Effort {
        let key = table_key(self.board.key(), self.attacker);
        let start = self.prover.moves.len();
        let effort = match self.expand(key) {
            Expansion::Settled(effort) => effort,
            Expansion::Listed { least_plies } => self.deepen(start, least_plies, bounds),
        };
        self.prover.moves.truncate(start);
        self.prover.table.insert(key, effort);
        effort
    }

    fn expand(&mut self, key: u64) -> Expansion {
        let attacking = self.board.to_move() == self.attacker;
        let mut least_plies = 0;
        match outlook(self.board) {
            Outlook::Win(win) if attacking => return Expansion::Settled(Effort::proved(win.plies)),
            Outlook::Lost if !attacking => return Expansion::Settled(Effort::proved(2)),
            Outlook::Win(_) | Outlook::Lost => return Expansion::Settled(Effort::REFUTED),
            Outlook::Block(blocks) => blocks.iter().for_each(|block| self.list(block)),
            Outlook::Open if attacking => {
                if self.prover.table.get(key).is_none()
                    && let Some(win) = vcf(self.board, VCF_BUDGET)
                {
                    return Expansion::Settled(Effort::proved(win.plies));
                }
                self.list_attacks();
            }
            Outlook::Open => {
                let Some(defences) = defences(self.board) else {
                    return Expansion::Settled(Effort::REFUTED);
                };
                defences.cells.iter().for_each(|cell| self.list(cell));
                least_plies = defences.plies_otherwise;
            }
        }
        Expansion::Listed { least_plies }
    }

    fn list_attacks(&mut self) {
        let board = &*self.board;
        let threes = [Threat::DoubleThree, Threat::Three].map(|t| board.cells(self.attacker, t));
        let mut attacks: CellSet = board.fours(self.attacker).collect();
        // Under threat, a three that is no defence is too slow.
        let confined = defences(board);
        let in_time = |&cell: &Cell| confined.as_ref().is_none_or(|d| d.cells.contains(cell));
        attacks.extend(threes.into_iter().flatten().filter(in_time));
        attacks.iter().for_each(|cell| self.list(cell));
    }

    fn list(&mut self, cell: Cell) {
        if !self.board.is_forbidden(cell) {
            let known = self.prover.table.get(table_key(self.board.key_after(cell), self.attacker));
            let effort = known.unwrap_or_else(|| self.guess(cell));
            self.prover.moves.push((cell, effort));
        }
    }

    /// The effort of a move not yet tried: an attack that builds on more lines is tried sooner.
    fn guess(&self, cell: Cell) -> Effort {
        let mut to_prove = 2;
        if self.board.to_move() == self.attacker {
            let shapes = self.board.shapes(cell, self.attacker);
            let lines = [Shape::BlockedTwo, Shape::SplitTwo, Shape::BlockedThree];
            let strength: usize = lines.iter().map(|&least| shapes.count_at_least(least)).sum();
            to_prove = match strength {
                ..=3 => 12,
                4 => 8,
                5 => 4,
                6 => 3,
                _ => 2,
            };
        }
        Effort { to_prove, to_refute: 1, plies: 0 }
    }

    /// The df-pn loop over the moves listed from `start` on.
    fn deepen(&mut self, start: usize, least_plies: u16, bounds: [u32; 2]) -> Effort {
        let attacking = self.board.to_move() == self.attacker;
        // The mover needs one move to succeed, and fails only if all of them do.
        let for_mover = |effort: Effort| match attacking {
            true => [effort.to_prove, effort.to_refute],
            false => [effort.to_refute, effort.to_prove],
        };
        loop {
            let moves = &self.prover.moves[start..];
            let (mut best, mut succeed, mut runner_up) = (0, Effort::INFINITE, Effort::INFINITE);
            let mut fail = 0;
            for (index, &(_, effort)) in moves.iter().enumerate() {
                let [to_succeed, to_fail] = for_mover(effort);
                if to_succeed < succeed {
                    (best, runner_up, succeed) = (index, succeed, to_succeed);
                } else {
                    runner_up = runner_up.min(to_succeed);
                }
                fail = (fail + to_fail).min(Effort::INFINITE - 1);
            }

            let proofs = moves.iter().filter(|(_, e)| e.is_proved()).map(|(_, e)| e.plies + 1);
            match (attacking, succeed, fail) {
                (true, 0, _) => return Effort::proved(proofs.min().expect("a move is proved")),
                (false, _, 0) => return Effort::proved(proofs.fold(least_plies, u16::max)),
                (true, _, 0) | (false, 0, _) => return Effort::REFUTED,
                _ => {}
            }
            if succeed >= bounds[0] || fail >= bounds[1] || (self.pause)(self.board.nodes()) {
                let [to_prove, to_refute] =
                    if attacking { [succeed, fail] } else { [fail, succeed] };
                return Effort { to_prove, to_refute, plies: 0 };
            }

            // Staying a little past the runner-up saves much switching between close moves.
            let (cell, effort) = moves[best];
            let until_overtaken = bounds[0].min(runner_up + runner_up / 4 + 1);
            let until_hopeless = bounds[1] - fail + for_mover(effort)[1];
            self.board.play(cell);
            self.prover.moves[start + best].1 = self.visit([until_hopeless, until_overtaken]);
            self.board.undo();
        }
    }
}

enum Expansion {
    Settled(Effort),
    /// The moves are listed. Those left out lose within `least_plies`.
    Listed {
        least_plies: u16,
    },
}
