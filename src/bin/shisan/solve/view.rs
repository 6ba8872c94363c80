//! A solution, told to people and to scripts.

use indicatif::HumanCount;
use serde_json::{Value, json};
use shisan::{
    Point, Position, Solution,
    internals::Rows,
    toolkit::analysis::solution::{kind, result, steps, verdict},
};

use crate::diagram::diagram;

pub struct SolutionView<'a> {
    pub position: &'a Position,
    /// The move that was asked about.
    pub first: Option<Point>,
    pub solution: &'a Solution,
    pub rows: Rows,
    /// The solution is an earlier one, out of a book.
    pub is_from_book: bool,
}

impl SolutionView<'_> {
    pub fn result(&self) -> &'static str {
        result(self.solution.answer)
    }

    pub fn kind(&self) -> Option<&'static str> {
        kind(self.solution.answer)
    }

    pub fn json(&self) -> Value {
        let Solution { line, nodes, elapsed, fours_fail, .. } = self.solution;
        let won = self.kind().is_some();
        json!({
            "version": 1,
            "result": self.result(),
            "kind": self.kind(),
            "rule": self.position.rule(),
            "rows": self.rows,
            "to_move": self.position.to_move(),
            "line": Vec::from_iter(line.iter().filter(|_| won).map(Point::to_string)),
            "move": self.first.map(|point| point.to_string()),
            "refutation": line.get(1).filter(|_| !won).map(Point::to_string),
            "no_vcf": fours_fail,
            "from_book": self.is_from_book,
            "nodes": nodes,
            "time_ms": elapsed.as_micros() as f64 / 1000.0,
        })
    }

    pub fn text(&self) -> String {
        let Solution { line, nodes, elapsed, .. } = self.solution;
        let (us, rule, size) =
            (self.position.to_move(), self.position.rule(), self.position.size());
        let mut text = format!("{rule} {size}x{size}, {us} to move. X is Black.\n\n");
        text += &diagram(self.position, line, self.rows);
        text += &format!("\n{}\n", verdict(self.position, self.first, self.solution));
        for (number, (colour, point, what)) in (1..).zip(steps(self.position, self.solution)) {
            text += &format!("{number:>4}. {colour} {:<4} {what}\n", point.to_string());
        }
        if self.is_from_book {
            return text + "From the book\n";
        }
        text + &format!("{} positions in {:.3} s\n", HumanCount(*nodes), elapsed.as_secs_f64())
    }
}
