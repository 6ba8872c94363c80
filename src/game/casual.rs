//! A game with a person, where a move that the rules would punish is refused instead.

use anyhow::{Result, bail, ensure};

use super::{Error, Game, Point, Rule, Verdict};

pub fn require_going_on(game: &Game) -> Result<()> {
    ensure!(game.outcome().is_none(), "The game is over. Try new or undo.");
    Ok(())
}

/// A refused move costs no turn.
pub fn play(game: &mut Game, point: Point) -> Result<()> {
    require_going_on(game)?;
    let position = game.position();
    match position.judge(point) {
        Ok(Verdict::Forbidden(foul)) => bail!("{point} is forbidden: {foul}."),
        Err(Error::Occupied(_)) => bail!("{point} is occupied."),
        Err(_) => bail!("{point} is off the board."),
        Ok(_) => {}
    }
    let centre = position.centre();
    let must_centre = position.rule() == Rule::Renju && position.occupied().is_empty();
    ensure!(
        !must_centre || point == centre,
        "In Renju the first stone goes on the centre, {centre}."
    );
    game.play(point)?;
    Ok(())
}
