//! The steps of a game in words.

use crate::game::{Action, OpeningRule, Point, SeatedGame, Step};

/// What is to be done, in words that follow "Black to".
pub fn task(game: &SeatedGame) -> String {
    let (position, most) = (game.position(), game.opening().map_or(0, OpeningRule::most_offers));
    let due = game.announced().unwrap_or(1);
    let offers = match game.announced().filter(|_| position.occupied().len() < 5) {
        None => String::new(),
        Some(1) => ", with 1 offer due".into(),
        Some(count) => format!(", with {count} offers due"),
    };
    match game.step() {
        Step::Place(area) => {
            let (number, colour) = (position.occupied().len() + 1, position.to_move());
            format!("lay stone {number}, {colour}'s, {area}{offers}")
        }
        Step::Announce => format!("announce how many fifth moves are due, 1 to {most}"),
        Step::Choose => format!("swap or stay{offers}"),
        Step::ChooseOrAdd => "swap, stay, or add two stones".into(),
        Step::ChooseOrOffer => format!("swap, stay, or offer {most} fifth moves"),
        Step::Offer => format!("offer fifth move {} of {due}", game.offers().len() + 1),
        Step::Keep => format!("keep one of {}", listed(game.offers())),
        Step::Move => "move".into(),
    }
}

/// What the seat whose turn it is does by `actions`, in words that follow its name.
pub fn describe(game: &SeatedGame, actions: &[Action]) -> String {
    let (held, mut step) = (game.colour_of(game.seat()), game.step());
    let runs = actions.chunk_by(|a, b| a.point().and(b.point()).is_some());
    let phrases = runs.map(|run| match run[0] {
        Action::Point(_) => {
            let verb = match step {
                Step::Offer => "offers",
                Step::Keep => "keeps",
                _ => "plays",
            };
            format!("{verb} {}", listed(&Vec::from_iter(run.iter().filter_map(|it| it.point()))))
        }
        Action::Pass => "passes".into(),
        Action::Swap => format!("swaps, and takes {}", !held),
        Action::Stay => format!("stays {held}"),
        Action::AddTwo => "adds two stones".into(),
        Action::Announce(_) if step == Step::ChooseOrOffer => {
            step = Step::Offer;
            format!("stays {held} for good")
        }
        Action::Announce(1) => "announces 1 offer".into(),
        Action::Announce(count) => format!("announces {count} offers"),
    });
    Vec::from_iter(phrases).join(", then ")
}

fn listed(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(Point::to_string)).join(" ")
}
