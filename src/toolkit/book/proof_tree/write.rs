//! Writes a proof whose distances are known, from the empty board on.

use std::cmp::Reverse;

use ahash::AHashMap;
use anyhow::{Context, Result};

use super::distances::{Measured, Place};
use crate::{
    formats::{builder::TreeBuilder, properties::letters, renlib::START_KEY, tree::GameTree},
    game::{Colour, Move, Point, Position, Rows, Symmetry, Verdict},
    toolkit::book::{
        Value, has_five,
        notation::{self, Remark},
        place::line_name,
    },
};

/// As RenLib counts.
const ROWS: Rows = Rows::Bottom;
/// A win that is so short is quicker to repeat than to refer to.
const SHORT_PLIES: u16 = 3;

#[derive(Clone, Copy)]
pub enum Detail {
    /// Every line goes on to its end.
    Unfolded,
    /// A position is written once, and no reply is where the five is this near.
    Once { untold_plies: u16 },
}

struct Writer<'a> {
    proof: &'a Measured,
    detail: Detail,
    tree: TreeBuilder,
    /// From the empty board to the last node.
    line: Vec<Option<Point>>,
    /// By lemma and step: the moves after which it is written, and how it is turned there.
    written: AHashMap<[u32; 2], (String, Symmetry)>,
}

impl Detail {
    pub fn note(self) -> Option<String> {
        let Self::Once { untold_plies } = self else { return None };
        let cut = (untold_plies > 0).then(|| {
            format!(", and a line ends at a move that wins within {} plies", untold_plies + 1)
        });
        Some(format!(
            "The proof is large, so each position is written once{}.",
            cut.unwrap_or_default()
        ))
    }
}

pub fn tree(proof: &Measured, detail: Detail) -> Result<GameTree> {
    let (tree, line, written) = Default::default();
    let (mut writer, main) = (Writer { proof, detail, tree, line, written }, &proof.lemmas[0]);
    writer.tree.open()?;
    writer.tree.root(0)?;
    writer.tree.property("SZ", &main.start.size().to_string())?;
    writer.set_up(&main.start)?;
    let (winner, rule, plies) = (main.start.to_move(), main.start.rule(), main.plies[0]);
    let key = format!(
        "{winner} wins within {plies} plies ({rule}).\nW7 on a move means that it wins within 7 \
        plies, and L8 that it loses within 8. A reply that is not listed loses to a five at once, \
        or to a win that follows the pass or a marked reply."
    );
    let comment = Vec::from_iter([key].into_iter().chain(detail.note())).join("\n");
    writer.tree.property("C", &comment)?;
    writer.tree.property(START_KEY, "")?;
    writer.follow(vec![Place { lemma: 0, step: 0, turn: Symmetry::IDENTITY }])?;
    writer.tree.finish()
}

/// A proof does not know the order of its stones. They go from the centre outwards, unless a move
/// would then end the game. That shows best from the end, so they are taken off one by one.
fn playing_order(start: &Position) -> Result<Vec<Point>> {
    let mut stones = start.occupied().to_vec();
    stones.sort_by_key(|point| point.distance(start.centre()));
    let (mut rest, mut order) = (start.clone(), Vec::new());
    while !stones.is_empty() {
        let blacks = stones.iter().filter(|&&it| rest.colour_at(it) == Some(Colour::Black)).count();
        let mover = if 2 * blacks > stones.len() { Colour::Black } else { Colour::White };
        rest.set_to_move(mover);
        let can_be_last = |&at: &usize| {
            let mut before = rest.clone();
            before.remove(stones[at]).is_ok()
                && before.judge(stones[at]) == Ok(Verdict::Legal)
                && Colour::BOTH.into_iter().all(|colour| !has_five(&before, colour))
        };
        let own = (0..stones.len()).rev().filter(|&at| rest.colour_at(stones[at]) == Some(mover));
        // Stones can be set up that no game reaches.
        let last = own.clone().find(can_be_last).or(own.max()).context("a stone has no colour")?;
        rest.remove(stones[last])?;
        order.insert(0, stones.remove(last));
    }
    Ok(order)
}

fn plies_at(proof: &Measured, places: &[Place]) -> u16 {
    let plies = |it: &Place| proof.lemmas[it.lemma as usize].plies[it.step as usize];
    places.iter().map(plies).max().unwrap_or(0)
}

/// Each move that follows one of `places`, with all the places that it leads to.
fn next_moves(proof: &Measured, places: &[Place]) -> Vec<(Option<Point>, Vec<Place>)> {
    let mut moves: Vec<(_, Vec<_>)> = Vec::new();
    for &place in places {
        let lemma = &proof.lemmas[place.lemma as usize];
        for step in lemma.next(place.step) {
            let turn = |point| place.turn.apply(point, lemma.start.size());
            let (point, next) =
                (lemma.steps[step as usize].point.map(turn), Place { step, ..place });
            match moves.iter_mut().find(|it| it.0 == point) {
                Some((_, places)) => places.push(next),
                None => moves.push((point, vec![next])),
            }
        }
    }
    moves
}

impl Writer<'_> {
    /// A library cannot set stones up, so they are played, and a side that has too few passes.
    fn set_up(&mut self, start: &Position) -> Result<()> {
        let mut stones = playing_order(start)?;
        while !stones.is_empty() || self.to_move() != start.to_move() {
            let own = stones.iter().position(|&it| start.colour_at(it) == Some(self.to_move()));
            self.play(own.map(|at| stones.remove(at)))?;
        }
        Ok(())
    }

    /// Writes all that follows the tree's last node. That is at several `places` where the wins after
    /// several passes run alike, since a library has a move only once.
    fn follow(&mut self, mut places: Vec<Place>) -> Result<()> {
        let proof = self.proof;
        for place in &mut places {
            if let Some(&cited) = proof.lemmas[place.lemma as usize].citations.get(&place.step) {
                *place = Place { turn: cited.turn.then(place.turn), ..cited };
            }
        }
        let (attacker, size) = (proof.lemmas[0].start.to_move(), proof.lemmas[0].start.size());
        if self.ends_at(&places, size)? {
            return Ok(());
        }
        let is_attack = self.to_move() == attacker;
        let mut moves = next_moves(proof, &places);
        // The longest defence is the main line.
        moves.sort_by_key(|(point, places)| (point.is_none(), Reverse(plies_at(proof, places))));
        let label = |places: &[Place]| {
            let plies = Some(plies_at(proof, places).into());
            let after = if is_attack { Value::Loss } else { Value::Win }(plies);
            notation::figure(after.into()).unwrap_or_default()
        };
        for (point, places) in moves.iter().filter_map(|(point, places)| Some(((*point)?, places)))
        {
            self.tree.property("LB", &format!("{}:{}", letters(point), label(places)))?;
        }
        for (point, places) in moves {
            self.tree.open()?;
            self.play(point)?;
            let covers =
                |it: &Place| proof.lemmas[it.lemma as usize].steps[it.step as usize].covers;
            match point {
                None => self.tree.property("N", &label(&places))?,
                Some(point) if places.iter().any(covers) => {
                    self.tree.property("MA", &letters(point))?
                }
                Some(_) => {}
            }
            self.follow(places)?;
            self.line.pop();
            self.tree.close();
        }
        Ok(())
    }

    /// Whether the line ends to save room. If it goes on elsewhere, a remark says where.
    fn ends_at(&mut self, places: &[Place], size: u8) -> Result<bool> {
        let Detail::Once { untold_plies } = self.detail else { return Ok(false) };
        let plies = plies_at(self.proof, places);
        if plies.is_multiple_of(2) || plies <= SHORT_PLIES.max(untold_plies + 1) {
            return Ok(plies.is_multiple_of(2) && plies <= untold_plies);
        }
        let written = |place: &Place| self.written.get(&[place.lemma, place.step]);
        if let Some((line, turn)) = written(&places[0])
            && places.iter().all(|it| written(it).is_some_and(|it| it.0 == *line))
        {
            let remark = Remark::goes_on(line, ROWS, *turn != places[0].turn);
            return self.tree.property("C", &remark.to_string()).map(|()| true);
        }
        let line = line_name(&self.line, ROWS, size);
        for place in places {
            self.written.insert([place.lemma, place.step], (line.clone(), place.turn));
        }
        Ok(false)
    }

    fn to_move(&self) -> Colour {
        Colour::BOTH[self.line.len() % 2]
    }

    fn play(&mut self, point: Option<Point>) -> Result<()> {
        self.tree.node(0, Some(Move { colour: self.to_move(), point }))?;
        self.line.push(point);
        Ok(())
    }
}
