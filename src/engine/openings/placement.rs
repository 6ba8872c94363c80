//! Which stones to place in an opening: level ones while the opponent may still swap, else the best.

use std::collections::HashSet;

use anyhow::Result;

use super::{
    SharedBudget,
    opening_score::{OpeningScore, assess, for_colour, without_offers},
};
use crate::{
    engine::{patterns::scramble, search::root_noise},
    game::{Action, Area, OpeningRule, Point, Rule, SeatedGame, Step, Symmetry},
};

/// How many candidates are searched in each round, which all get the same share. The first is a
/// short look at each point, or at a sample of the ways to place several stones, that ignores the offers.
const ROUNDS: [usize; 3] = [usize::MAX, 12, 3];
const SAMPLE: usize = 48;
/// How far from the first stone we place those that may go anywhere.
const SPREAD: u8 = 3;

/// Some stones, and the game after them.
pub struct Placement {
    stones: Vec<Point>,
    pub game: SeatedGame,
    pub score: OpeningScore,
    random_key: u64,
    /// Less is better.
    cost: i32,
}

impl Placement {
    /// The stones, and the number of offers if that goes with them.
    pub fn actions(&self) -> Vec<Action> {
        let announces = self.game.step() == Step::Announce;
        let number = announces.then_some(Action::Announce(self.score.offers));
        self.stones.iter().copied().map(Action::Point).chain(number).collect()
    }
}

/// All the stones that the seat has to place before anything else happens.
pub fn place(game: &SeatedGame, shared: &mut SharedBudget) -> Result<Placement> {
    let (levels, colour) = (game.has_later_choice(), game.colour_of(game.seat()));
    let mut placements = candidates(game, shared.seed())?;
    if placements.len() == 1 && placements[0].game.step() != Step::Announce {
        return Ok(placements.swap_remove(0));
    }
    for (round, &most) in ROUNDS.iter().enumerate() {
        placements.truncate(most);
        let (width, look) = (placements.len(), if round == 0 { without_offers } else { assess });
        for (index, placement) in placements.iter_mut().enumerate() {
            if shared.is_spent() {
                break;
            }
            let searches = (ROUNDS.len() - round) * width - index;
            placement.score = shared.part(searches, |part| look(&placement.game, part))?;
            let black = placement.score.black;
            let cost = if levels { black.abs() } else { for_colour(!colour, black) };
            // The noise makes games vary.
            placement.cost = cost + root_noise(placement.random_key);
        }
        placements.sort_by_key(|placement| placement.cost);
    }
    Ok(placements.swap_remove(0))
}

/// In a random order, and without those that mirror an earlier one.
fn candidates(game: &SeatedGame, seed: u64) -> Result<Vec<Placement>> {
    let (position, seat) = (game.position(), game.seat());
    let symmetries = Symmetry::of(position);
    let shape = |stones: &[Point]| {
        let image =
            |it: &Symmetry| Vec::from_iter(stones.iter().map(|&p| it.apply(p, position.size())));
        symmetries.iter().map(image).min()
    };
    let mut random_keys = (0..).map(|count| scramble(scramble(seed).wrapping_add(count)));
    let score = OpeningScore { black: 0, offers: 1 };
    let mut placements = vec![Placement {
        stones: Vec::new(),
        game: game.clone(),
        score,
        random_key: 0,
        cost: i32::MAX,
    }];
    while let Step::Place(area) = placements[0].game.step()
        && placements[0].game.seat() == seat
    {
        let most = if placements[0].stones.is_empty() { usize::MAX } else { SAMPLE };
        let ways =
            placements.iter().flat_map(|it| points(&it.game, area).map(move |point| (it, point)));
        let mut ways = Vec::from_iter(ways.zip(&mut random_keys));
        ways.sort_by_key(|&(_, random_key)| random_key);
        let (mut seen, mut longer) = (HashSet::new(), Vec::new());
        for ((placement, point), random_key) in ways {
            let stones = [&placement.stones[..], &[point]].concat();
            if longer.len() < most && seen.insert(shape(&stones)) {
                let mut game = placement.game.clone();
                game.act(Action::Point(point))?;
                longer.push(Placement { stones, game, random_key, ..*placement });
            }
        }
        placements = longer;
    }
    Ok(placements)
}

/// The points of `area` that are worth a look.
fn points(game: &SeatedGame, area: Area) -> impl Iterator<Item = Point> {
    let (position, centre) = (game.position(), game.position().centre());
    let is_near = move |point: Point| match (area, position.occupied().first()) {
        (Area::Within(_), _) => true,
        (Area::Beyond(reach), _) => point.distance(centre) <= reach + 2,
        (Area::Anywhere, Some(first)) => first.distance(point) <= SPREAD,
        // One stone alone is level only near the edge, under any rule.
        (Area::Anywhere, None) if game.opening() == Some(OpeningRule::Swap1) => true,
        (Area::Anywhere, None) => position.rule() != Rule::Renju || point == centre,
    };
    position.empty_points().filter(move |&point| area.contains(point, centre) && is_near(point))
}
