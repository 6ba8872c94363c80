//! Which stones to lay in an opening: level ones while the opponent may still swap, else the best.

use std::collections::HashSet;

use anyhow::Result;

use super::{
    Allowance,
    appraisal::{Appraisal, appraise, for_colour, without_offers},
};
use crate::{
    engine::patterns::scramble,
    game::{Action, Point, Rule, SeatedGame, Step, Symmetry, Zone},
};

/// How many candidates are searched in each round, which all get the same share. The first is a
/// glance at each point, or at a sample of the ways to lay several stones, that ignores the offers.
const ROUNDS: [usize; 3] = [usize::MAX, 12, 3];
const SAMPLE: usize = 48;
/// How far from the first stone we lay those that may go anywhere.
const SPREAD: u8 = 3;
/// Among candidates that differ by less than this, the lot decides, so that games vary.
const MAX_WHIM: u64 = 20;

/// Some stones, and the game after them.
pub struct Layout {
    stones: Vec<Point>,
    pub game: SeatedGame,
    pub appraisal: Appraisal,
    lot: u64,
    /// Less is better.
    cost: i32,
}

impl Layout {
    /// The stones, and the number of offers if that goes with them.
    pub fn actions(&self) -> Vec<Action> {
        let announces = self.game.step() == Step::Announce;
        let number = announces.then_some(Action::Announce(self.appraisal.offers));
        self.stones.iter().copied().map(Action::Point).chain(number).collect()
    }
}

/// All the stones that the seat has to lay before anything else happens.
pub fn lay(game: &SeatedGame, allowance: &mut Allowance) -> Result<Layout> {
    let (levels, colour) = (game.has_later_choice(), game.colour_of(game.seat()));
    let mut layouts = candidates(game, allowance.seed())?;
    if layouts.len() == 1 && layouts[0].game.step() != Step::Announce {
        return Ok(layouts.swap_remove(0));
    }
    for (round, &most) in ROUNDS.iter().enumerate() {
        layouts.truncate(most);
        let (width, look) = (layouts.len(), if round == 0 { without_offers } else { appraise });
        for (index, layout) in layouts.iter_mut().enumerate() {
            if allowance.is_spent() {
                break;
            }
            let searches = (ROUNDS.len() - round) * width - index;
            layout.appraisal = allowance.part(searches, |part| look(&layout.game, part))?;
            let black = layout.appraisal.black;
            let cost = if levels { black.abs() } else { for_colour(!colour, black) };
            layout.cost = cost + (layout.lot % MAX_WHIM) as i32;
        }
        layouts.sort_by_key(|layout| layout.cost);
    }
    Ok(layouts.swap_remove(0))
}

/// In an order drawn by lot, and without those that mirror an earlier one.
fn candidates(game: &SeatedGame, seed: u64) -> Result<Vec<Layout>> {
    let (position, seat) = (game.position(), game.seat());
    let symmetries = Symmetry::of(position);
    let shape = |stones: &[Point]| {
        let image =
            |it: &Symmetry| Vec::from_iter(stones.iter().map(|&p| it.apply(p, position.size())));
        symmetries.iter().map(image).min()
    };
    let mut lots = (0..).map(|count| scramble(scramble(seed).wrapping_add(count)));
    let appraisal = Appraisal { black: 0, offers: 1 };
    let mut layouts =
        vec![Layout { stones: Vec::new(), game: game.clone(), appraisal, lot: 0, cost: i32::MAX }];
    while let Step::Place(zone) = layouts[0].game.step()
        && layouts[0].game.seat() == seat
    {
        let most = if layouts[0].stones.is_empty() { usize::MAX } else { SAMPLE };
        let ways =
            layouts.iter().flat_map(|it| points(&it.game, zone).map(move |point| (it, point)));
        let mut ways = Vec::from_iter(ways.zip(&mut lots));
        ways.sort_by_key(|&(_, lot)| lot);
        let (mut seen, mut longer) = (HashSet::new(), Vec::new());
        for ((layout, point), lot) in ways {
            let stones = [&layout.stones[..], &[point]].concat();
            if longer.len() < most && seen.insert(shape(&stones)) {
                let mut game = layout.game.clone();
                game.act(Action::Point(point))?;
                longer.push(Layout { stones, game, lot, ..*layout });
            }
        }
        layouts = longer;
    }
    Ok(layouts)
}

/// The points of `zone` that are worth a look.
fn points(game: &SeatedGame, zone: Zone) -> impl Iterator<Item = Point> {
    let (position, centre) = (game.position(), game.position().centre());
    let is_near = move |point: Point| match (zone, position.occupied().first()) {
        (Zone::Within(_), _) => true,
        (Zone::Beyond(reach), _) => point.distance(centre) <= reach + 2,
        (Zone::Anywhere, Some(first)) => first.distance(point) <= SPREAD,
        (Zone::Anywhere, None) => position.rule() != Rule::Renju || point == centre,
    };
    position.empty_points().filter(move |&point| zone.contains(point, centre) && is_near(point))
}
