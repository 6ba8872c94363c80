//! How an unfinished opening stands.

use anyhow::Result;

use super::{SharedBudget, offers, score};
use crate::game::{Area, Colour, OpeningRule, SeatedGame, Step};

/// We announce no more, even where the rule lets us: each further offer takes another search.
const MOST_ANNOUNCED: u8 = 10;

#[derive(Clone, Copy)]
pub struct OpeningScore {
    /// Black's score.
    pub black: i32,
    /// With this many offers. Where that is still open, it is the number that levels best.
    pub offers: u8,
}

/// With the offers that are still to come. Under Taraguchi the number is fixed, but Black's other
/// choice, one levelling move, comes to the same as a smaller number.
pub fn assess(game: &SeatedGame, shared: &mut SharedBudget) -> Result<OpeningScore> {
    let most = game.opening().map_or(0, OpeningRule::most_offers);
    if most == 0 || !(3..=4).contains(&game.position().occupied().len()) {
        return without_offers(game, shared);
    }
    let (least, most) = game.announced().map_or((1, most.min(MOST_ANNOUNCED)), |it| (it, it));
    let scores = offers::worth(game.position(), most, shared)?;
    let each = (least..=most)
        .map(|offers| OpeningScore { black: scores[usize::from(offers) - 1], offers });
    Ok(each.min_by_key(|it| it.black.abs()).expect("a number is allowed"))
}

/// By one search, in which the next stone keeps away from the centre if it has to.
pub fn without_offers(game: &SeatedGame, shared: &mut SharedBudget) -> Result<OpeningScore> {
    let position = game.position();
    let report = match game.step() {
        Step::Place(area @ Area::Beyond(_)) => {
            let barred =
                position.empty_points().filter(|&it| !area.contains(it, position.centre()));
            shared.lines(position, 1, &Vec::from_iter(barred))?.swap_remove(0)
        }
        _ => shared.search(position, shared.share(1))?,
    };
    let black = for_colour(position.to_move(), score(report.assessment));
    Ok(OpeningScore { black, offers: 1 })
}

/// Turns Black's score into that of `colour`, and back.
pub fn for_colour(colour: Colour, score: i32) -> i32 {
    if colour == Colour::Black { score } else { -score }
}
