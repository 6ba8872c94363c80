//! Renju's forbidden points, by table look-up.

use super::{
    Cell, CellSet, Content, Shape, Shapes, Threat, combination::CombinationTable, lines::Lines,
    shape_table::ShapeTable,
};
use crate::game::{
    Colour::{self, Black},
    Direction, Rule,
};

/// Settles suspect points on a scratch copy of the lines, which is far cheaper than playing moves.
pub struct FoulJudge {
    lines: Lines,
    shapes: &'static ShapeTable,
    combinations: &'static CombinationTable,
    /// The cells that a ruling has looked at, if anybody asks.
    consulted: Option<CellSet>,
}

#[derive(PartialEq, Eq)]
enum Ruling {
    Legal,
    Five,
    Foul,
}

impl FoulJudge {
    pub fn new(lines: Lines) -> Self {
        let combinations = CombinationTable::of(Rule::Renju, Black);
        Self { lines, shapes: ShapeTable::of(Rule::Renju), combinations, consulted: None }
    }

    pub fn forbids(&mut self, cell: Cell) -> bool {
        self.ruling(cell) == Ruling::Foul
    }

    /// The empty cells where one more stone of `colour` changes whether `cell` is forbidden.
    pub fn changers(mut self, cell: Cell, colour: Colour) -> CellSet {
        self.consulted = Some(CellSet::default());
        let forbidden = self.forbids(cell);
        // A stone that none of this ruling's windows can see leaves every step of it the same.
        let mut in_sight = CellSet::default();
        for centre in &self.consulted.take().unwrap_or_default() {
            for direction in Direction::ALL {
                let gaps = self.lines.window(centre, direction).gaps();
                in_sight.extend(gaps.map(|gap| centre.step(direction, gap)));
            }
        }
        let changes = |&other: &Cell| {
            self.lines.set(other, colour);
            let changed = self.forbids(cell) != forbidden;
            self.lines.set(other, Content::Empty);
            changed
        };
        in_sight.iter().filter(|&other| other != cell).filter(changes).collect()
    }

    fn ruling(&mut self, cell: Cell) -> Ruling {
        if let Some(consulted) = &mut self.consulted {
            consulted.insert(cell);
        }
        let shapes = Shapes::from_fn(|d| self.shapes.shapes(self.lines.window(cell, d))[Black]);
        let combination = self.combinations.get(shapes);
        match (combination.threat(), combination.is_suspect()) {
            (Threat::Five, _) => Ruling::Five,
            (_, false) => Ruling::Legal,
            (Threat::None, true) => Ruling::Foul,
            (_, true) if self.is_double_three(cell, shapes) => Ruling::Foul,
            (_, true) => Ruling::Legal,
        }
    }

    /// A three counts only if the stone that makes it an open four is neither a foul nor a five.
    fn is_double_three(&mut self, cell: Cell, shapes: Shapes) -> bool {
        self.lines.set(cell, Black);
        let mut threes = shapes.directions(Shape::is_three).filter(|&direction| {
            let window = self.lines.window(cell, direction);
            window.gaps().any(|gap| {
                self.shapes.shapes(window.with(gap, Black))[Black] == Shape::OpenFour
                    && self.ruling(cell.step(direction, gap)) == Ruling::Legal
            })
        });
        let double = threes.nth(1).is_some();
        self.lines.set(cell, Content::Empty);
        double
    }
}
