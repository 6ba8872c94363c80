//! A game with a person, where a move that the rules would punish is refused instead.

use anyhow::{Result, anyhow, bail, ensure};

use super::{Action, OpeningRule, Point, Position, Rule, SeatedGame, Verdict};

pub fn require_going_on(game: &SeatedGame) -> Result<()> {
    ensure!(!game.is_over(), "The game is over. Try new or undo.");
    Ok(())
}

/// A refused action costs no turn.
pub fn act(game: &mut SeatedGame, action: Action) -> Result<()> {
    require_going_on(game)?;
    match action {
        Action::Point(point) => require_fair(game.position(), point, game.opening())?,
        Action::Pass => ensure!(game.opening().is_some(), "Passing needs an opening rule."),
        _ => {}
    }
    game.act(action).map_err(|error| anyhow!("{error}."))
}

/// Fails for a point that is off the board, occupied or forbidden.
pub fn require_legal(position: &Position, point: Point) -> Result<()> {
    match position.judge(point)? {
        Verdict::Forbidden(foul) => bail!("{point} is forbidden: {foul}"),
        _ => Ok(()),
    }
}

fn require_fair(position: &Position, point: Point, opening: Option<OpeningRule>) -> Result<()> {
    require_legal(position, point).map_err(|error| anyhow!("{error}."))?;
    let centre = position.centre();
    let must_centre =
        position.rule() == Rule::Renju && position.occupied().is_empty() && opening.is_none();
    ensure!(
        !must_centre || point == centre,
        "In Renju the first stone goes on the centre, {centre}."
    );
    Ok(())
}
