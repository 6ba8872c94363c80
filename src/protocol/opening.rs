//! The opening steps of Gomocup's Swap2 and of Yixin-Board, told in terms of the library's model.

use anyhow::{Result, ensure};

use super::command::YixinStep;
use crate::{
    engine::openings::{SharedBudget, open},
    game::{Action, Colour, MAX_OFFERS, OpeningRule, Point, Position, SeatedGame, Step},
};

const SOOSORV: OpeningRule = OpeningRule::Soosorv(8);

/// The game after these actions.
pub fn replay(board: &Position, rule: OpeningRule, actions: &[Action]) -> Result<SeatedGame> {
    let mut game = SeatedGame::new(board, rule)?;
    actions.iter().try_for_each(|&action| game.act(action))?;
    Ok(game)
}

/// The game after these points. Managers leave the swaps out, which change no decision. They may
/// also let stones lie where the rule does not.
fn after_points(
    board: &Position,
    rule: OpeningRule,
    points: &[Point],
    offers: usize,
) -> Result<SeatedGame> {
    ensure!(
        (1..=MAX_OFFERS.into()).contains(&offers),
        "there are 1 to {MAX_OFFERS} offers, not {offers}"
    );
    let mut game = SeatedGame::new(board, rule)?;
    for &point in points {
        match game.step() {
            Step::ChooseOrAdd => game.push(Action::AddTwo)?,
            Step::Choose => game.push(Action::Stay)?,
            _ => {}
        }
        game.push(Action::Point(point))?;
        if game.step() == Step::Announce {
            game.push(Action::Announce(offers as u8))?;
        }
    }
    Ok(game)
}

/// The stones that answer `SWAP2BOARD`. None take Black, and one takes White.
pub fn swap2(board: &Position, shared: &mut SharedBudget) -> Result<Vec<Point>> {
    let stones = board.occupied().len();
    ensure!([0, 3, 5].contains(&stones), "Swap2 has 0, 3 or 5 stones, not {stones}");
    let game = after_points(board, OpeningRule::Swap2, board.occupied(), 1)?;
    // At five stones the choice would leave nothing for White's move.
    let actions = shared.part(if stones == 5 { 2 } else { 1 }, |part| open(&game, part))?;
    Ok(match chosen_colour(&game, &actions) {
        Some(Colour::White) => vec![shared.search(board, shared.share(1))?.best],
        _ => points(&actions),
    })
}

/// The lines that answer `step`, each to follow `MESSAGE `. Swap2's stones are on the `board`, and
/// Soosõrv's are the `moves`.
pub fn replies(
    step: YixinStep,
    board: &Position,
    moves: &[Point],
    shared: &mut SharedBudget,
) -> Result<Vec<String>> {
    let (rule, moves, stones, offers) = match step {
        YixinStep::Swap2Open => (OpeningRule::Swap2, moves, 0, 1),
        YixinStep::Swap2FirstChoice => (OpeningRule::Swap2, board.occupied(), 3, 1),
        YixinStep::Swap2SecondChoice => (OpeningRule::Swap2, board.occupied(), 5, 1),
        YixinStep::SoosorvOpen => (SOOSORV, moves, 0, 1),
        YixinStep::SoosorvFirstChoice | YixinStep::SoosorvFourth => (SOOSORV, moves, 3, 1),
        YixinStep::SoosorvSecondChoice(count) | YixinStep::SoosorvOffer(count) => {
            (SOOSORV, moves, 4, count)
        }
        YixinStep::SoosorvKeep => (SOOSORV, moves, moves.len().max(5), moves.len().max(5) - 4),
    };
    ensure!(moves.len() == stones, "this step needs {stones} stones, not {}", moves.len());
    let mut game = after_points(board, rule, moves, offers)?;
    if matches!(step, YixinStep::SoosorvFourth | YixinStep::SoosorvOffer(_)) {
        game.push(Action::Stay)?;
    }
    let actions = match game.step() {
        // The GUI has even a single offer kept.
        Step::Move => vec![Action::Point(moves[4])],
        _ => open(&game, shared)?,
    };
    let stone = |number: &str, Point { x, y }| format!("MOVE{number} {x} {y}");
    let lines = match (step, chosen_colour(&game, &actions), &actions[..]) {
        (_, Some(colour), _) => {
            // `YES` takes Black, except in Soosõrv's second choice. The GUI asks for the next stone itself.
            let agrees = (colour == Colour::Black) != (stones == 4);
            vec![format!("SWAP{} {}", stones / 2, if agrees { "YES" } else { "NO" })]
        }
        (_, _, &[Action::Point(fourth), Action::Announce(count)]) => {
            vec![format!("{} {count}", stone("4", fourth))]
        }
        (YixinStep::SoosorvKeep, ..) => vec![stone("5C", points(&actions)[0])],
        (YixinStep::SoosorvOffer(_), ..) => {
            let offers = points(&actions).into_iter().map(|offer| stone("5", offer));
            ["MOVE5 REFRESH".into()]
                .into_iter()
                .chain(offers)
                .chain(["MOVE5 DONE".into()])
                .collect()
        }
        _ => {
            (stones + 1..).zip(points(&actions)).map(|(n, it)| stone(&n.to_string(), it)).collect()
        }
    };
    let name = if rule == SOOSORV { "SOOSORV" } else { "SWAP2" };
    Ok(lines.iter().map(|line| format!("{name} {line}")).collect())
}

fn chosen_colour(game: &SeatedGame, actions: &[Action]) -> Option<Colour> {
    let held = game.colour_of(game.seat());
    match actions.first()? {
        Action::Stay => Some(held),
        Action::Swap => Some(!held),
        _ => None,
    }
}

fn points(actions: &[Action]) -> Vec<Point> {
    actions.iter().filter_map(|action| action.point()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Limits, Rule, Stop, engine::search::Tuning, parse_points, testing::constant_engine,
    };

    #[test]
    fn a_level_opening_is_answered_by_two_more_stones() {
        let mut board = Position::new(Rule::Freestyle, 15).unwrap();
        board.play_all(&parse_points("h8c3m12").unwrap()).unwrap();
        let (engine, stop) = (&mut constant_engine(0, Tuning::default()), &Stop::new());
        let limits = Limits { nodes: Some(3000), ..Limits::default() };
        let stones = swap2(&board, &mut SharedBudget::new(engine, &board, &limits, stop)).unwrap();
        board.play_all(&stones).unwrap();
        assert_eq!(stones.len(), 2);
    }
}
