//! Shisan's decision at every step of an opening rule.

use anyhow::{Result, bail, ensure};

use super::{
    SharedBudget, offers,
    opening_score::{assess, for_colour},
    placement::place,
    score,
};
use crate::{
    engine::{
        api::{Engine, Limits, Report},
        search::Stop,
    },
    game::{Action, OpeningRule, SeatedGame, Step, Verdict},
};

/// Within this score we cannot tell the better colour, and the opponent, who laid the stones, may
/// well know it. Stones of our own leave that preparation behind.
const TOO_CLOSE: i32 = 15;

/// What the seat whose turn it is does, within the limits of one move. There are several actions
/// where they belong together, as three stones or all offers do. The turn may still be the same
/// seat's after them.
///
/// `seed` chooses among openings that are about as good. Without one they differ from call to
/// call, unless nodes or depth are limited.
pub fn decide(
    game: &SeatedGame,
    engine: &mut Engine,
    limits: &Limits,
    stop: &Stop,
    seed: Option<u64>,
) -> Result<Vec<Action>> {
    ensure!(!game.is_over(), "the game is over");
    let position = game.position();
    if game.step() != Step::Move {
        return open(game, &mut SharedBudget::new(engine, position, limits, stop).seeded(seed));
    }
    Ok(vec![move_or_pass(game, &engine.search_with(position, limits, stop, |_| {})?)?])
}

/// What to do after the opening, given the search's `report`.
pub fn move_or_pass(game: &SeatedGame, report: &Report) -> Result<Action> {
    let may_draw = game.game().moves().last().is_some_and(|last| last.point.is_none());
    let passes = matches!(game.position().judge(report.best)?, Verdict::Forbidden(_))
        || may_draw && score(report.assessment) < 0;
    Ok(if passes && game.opening().is_some() { Action::Pass } else { Action::Point(report.best) })
}

/// A step of the opening. It is taken at full strength at every level, since the lower ones cannot
/// rank moves or tell a level position.
pub fn open(game: &SeatedGame, shared: &mut SharedBudget) -> Result<Vec<Action>> {
    shared.at_full_strength(|shared| take_step(game, shared))
}

fn take_step(game: &SeatedGame, shared: &mut SharedBudget) -> Result<Vec<Action>> {
    let position = game.position();
    let better_colour = |black| match for_colour(game.colour_of(game.seat()), black) {
        ..0 => vec![Action::Swap],
        _ => vec![Action::Stay],
    };
    Ok(match game.step() {
        Step::Place(_) => place(game, shared)?.actions(),
        Step::Announce => vec![Action::Announce(assess(game, shared)?.offers)],
        Step::Choose if game.has_later_choice() => place_or_swap(game, shared)?,
        Step::Choose => better_colour(assess(game, shared)?.black),
        Step::ChooseOrAdd => match shared.part(2, |half| assess(game, half))?.black {
            black if black.abs() < TOO_CLOSE => starting_with(Action::AddTwo, game, shared)?,
            black => better_colour(black),
        },
        Step::ChooseOrOffer => {
            let count = game.opening().map_or(1, OpeningRule::most_offers);
            match shared.part(2, |half| offers::worth(position, count, half))?[..] {
                [.., worst] if worst > 0 => starting_with(Action::Announce(count), game, shared)?,
                _ => place_or_swap(game, shared)?,
            }
        }
        Step::Offer => {
            let offers =
                offers::best(position, game.offers(), game.announced().unwrap_or(1), shared)?;
            offers.iter().map(|offer| Action::Point(offer.best)).collect()
        }
        Step::Keep => vec![Action::Point(offers::keep(position, game.offers(), shared)?)],
        Step::Move => bail!("the opening is over"),
    })
}

/// Whoever stays lays the next stone, and the other chooses again. So staying loses whatever that
/// stone fails to level, and gains the choice of the variation. We stay if the stone that we have
/// found is still level in a second, deeper search.
fn place_or_swap(game: &SeatedGame, shared: &mut SharedBudget) -> Result<Vec<Action>> {
    let staying = after(game, Action::Stay)?;
    let mut placement = shared.part(2, |half| place(&staying, half))?;
    placement.score = assess(&placement.game, shared)?;
    Ok(match placement.score.black.abs() < TOO_CLOSE {
        true => [vec![Action::Stay], placement.actions()].concat(),
        false => vec![Action::Swap],
    })
}

fn starting_with(
    first: Action,
    game: &SeatedGame,
    shared: &mut SharedBudget,
) -> Result<Vec<Action>> {
    Ok([vec![first], take_step(&after(game, first)?, shared)?].concat())
}

fn after(game: &SeatedGame, action: Action) -> Result<SeatedGame> {
    let mut game = game.clone();
    game.act(action)?;
    Ok(game)
}
