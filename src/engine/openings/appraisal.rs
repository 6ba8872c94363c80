//! How an unfinished opening stands.

use anyhow::Result;

use super::{Allowance, offers, score};
use crate::game::{Colour, OpeningRule, SeatedGame, Step, Zone};

/// We announce no more, even where the rule lets us: each further offer takes another search.
const MOST_ANNOUNCED: u8 = 10;

#[derive(Clone, Copy)]
pub struct Appraisal {
    /// Black's score.
    pub black: i32,
    /// With this many offers. Where that is still open, it is the number that levels best.
    pub offers: u8,
}

/// With the offers that are still to come. Under Taraguchi the number is fixed, but Black's other
/// choice, one levelling move, comes to the same as a smaller number.
pub fn appraise(game: &SeatedGame, allowance: &mut Allowance) -> Result<Appraisal> {
    let most = game.opening().map_or(0, OpeningRule::most_offers);
    if most == 0 || !(3..=4).contains(&game.position().occupied().len()) {
        return without_offers(game, allowance);
    }
    let (least, most) = game.announced().map_or((1, most.min(MOST_ANNOUNCED)), |it| (it, it));
    let scores = offers::worth(game.position(), most, allowance)?;
    let each =
        (least..=most).map(|offers| Appraisal { black: scores[usize::from(offers) - 1], offers });
    Ok(each.min_by_key(|it| it.black.abs()).expect("a number is allowed"))
}

/// By one search, in which the next stone keeps away from the centre if it has to.
pub fn without_offers(game: &SeatedGame, allowance: &mut Allowance) -> Result<Appraisal> {
    let position = game.position();
    let report = match game.step() {
        Step::Place(zone @ Zone::Beyond(_)) => {
            let barred =
                position.empty_points().filter(|&it| !zone.contains(it, position.centre()));
            allowance.lines(position, 1, &Vec::from_iter(barred))?.swap_remove(0)
        }
        _ => allowance.search(position, allowance.share(1))?,
    };
    let black = for_colour(position.to_move(), score(report.assessment));
    Ok(Appraisal { black, offers: 1 })
}

/// Turns Black's score into that of `colour`, and back.
pub fn for_colour(colour: Colour, score: i32) -> i32 {
    if colour == Colour::Black { score } else { -score }
}
