//! Proofs of wins, as SGF files. `docs/analysis.md` describes the format.
//!
//! Only [`export`] talks to the engine. The rest knows nothing but the referee.

mod export;
mod referee;
#[cfg(test)]
mod tests;
mod verify;

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub use export::export;
use shisan::{Colour, Point, Position};
pub use verify::verify;

use crate::{
    board::Board,
    records::{self, Game, Reading, tree::Forest},
    source, text,
};

/// The first node's property that gives the format's version.
const FORMAT: &str = "PROOF";
const VERSION: &str = "1";
/// Marks a move that leads to a position which the file has proved before.
const SEEN: &str = "SEEN";

#[derive(clap::Args)]
pub struct Options {
    /// A proof, as `shisan solve --proof` writes it
    file: PathBuf,
}

/// The side to move in `start` wins.
pub struct Proof {
    board: Board,
    start: Position,
    /// The first stands for the start, and its point means nothing.
    steps: Vec<Step>,
}

/// A move. The colours alternate.
#[derive(Clone, Default)]
struct Step {
    /// `None` for the defender's pass.
    point: Option<Point>,
    seen: bool,
    /// Indices into [`Proof::steps`], each higher than this step's own.
    next: Vec<usize>,
}

pub fn run(options: &Options) -> Result<()> {
    let file = options.file.display();
    let proof = text::read(&options.file).and_then(|text| Proof::parse(&text));
    let proof = proof.with_context(|| format!("cannot read a proof from {file}"))?;
    let defences = verify(&proof).with_context(|| format!("{file} proves nothing"))?;
    let (winner, Board { rule, size }) = (source::name(proof.start.to_move()), proof.board);
    let first = proof.steps[proof.steps[0].next[0]].point.context("the attacker passes")?;
    let verdict = format!("{winner} wins with {first} ({rule}, {size}x{size})");
    Ok(writeln!(std::io::stdout(), "The proof holds: {verdict}. All {defences} defences fail.")?)
}

impl Proof {
    pub fn parse(text: &str) -> Result<Self> {
        let Forest { nodes, roots } = Forest::parse(text)?;
        ensure!(roots.len() == 1, "it has {} games instead of one", roots.len());
        match nodes[0].get(FORMAT) {
            // A tree that someone has written by hand is checked like ours.
            None | Some(VERSION) => {}
            Some(other) => {
                bail!("it has version {}, and this release knows {VERSION}", text::quoted(other))
            }
        }
        let game = records::read_start(&nodes[0], Reading::default())?;
        let start = game.position(0)?;
        source::require_no_five(&start, game.board)?;

        let (mut steps, mut due) = (Vec::new(), vec![!start.to_move(); nodes.len()]);
        for (index, node) in nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| due[child] = !due[index]);
            let read = || match records::parse_move(node, game.board)? {
                None if index == 0 => Ok(None),
                _ if index == 0 => bail!("the first node must have no move"),
                _ if ["AB", "AW", "AE"].iter().any(|key| node.get(key).is_some()) => {
                    bail!("stones are set up after the start")
                }
                Some((colour, point)) if colour == due[index] => Ok(point),
                _ => bail!("expected a move by {}", source::name(due[index])),
            };
            let point = read().with_context(|| format!("line {}", node.line))?;
            steps.push(Step { point, seen: node.get(SEEN).is_some(), next: node.children.clone() });
        }
        Ok(Self { board: game.board, start, steps })
    }

    pub fn to_sgf(&self) -> String {
        let mut game = Game::new(self.board);
        let stone = |point| Some((self.start.colour_at(point)?, point));
        game.setup = self.board.points().filter_map(stone).collect();
        game.first = self.start.to_move();
        game.facts = vec![
            (FORMAT.into(), VERSION.into()),
            ("RE".into(), format!("{}+", records::letter(game.first))),
        ];

        let mut forest = Forest::default();
        let root = forest.add(None, records::start_properties(&game));
        let mut todo: Vec<(usize, usize, Colour)> = vec![(0, root, game.first)];
        while let Some((step, node, colour)) = todo.pop() {
            for &next in &self.steps[step].next {
                let Step { point, seen, .. } = self.steps[next];
                let mut properties = vec![records::write_move(colour, point)];
                if seen {
                    properties.extend([
                        (SEEN.into(), String::new()),
                        ("C".into(), "Proved earlier".into()),
                    ]);
                }
                todo.push((next, forest.add(Some(node), properties), !colour));
            }
        }
        forest.write()
    }

    fn add(&mut self, parent: usize, point: Option<Point>) -> usize {
        let index = self.steps.len();
        self.steps.push(Step { point, ..Step::default() });
        self.steps[parent].next.push(index);
        index
    }
}
