//! The engine as a person's opponent and teacher.

use std::time::Duration;

use anyhow::Result;

use crate::{
    analysis::explain,
    engine::{Engine, Level, Limits},
    game::{Action, Point, SeatedGame, Step, casual},
    openings::decide,
    search::Stop,
};

const MOVE_TIME: Duration = Duration::from_secs(3);
/// For each level. An opening is searched at full strength, and would take all of the move's time.
const OPENING_TIME: Duration = Duration::from_millis(300);
const HINT_TIME: Duration = Duration::from_secs(1);

pub struct Hint {
    pub points: Vec<Point>,
    pub notes: Vec<String>,
}

/// What the engine does at this level, for the seat whose turn it is.
pub fn answer(
    engine: &mut Engine,
    game: &SeatedGame,
    level: u8,
    stop: &Stop,
) -> Result<Vec<Action>> {
    engine.set_level(level)?;
    engine.set_varied(true);
    let time = if game.step() == Step::Move { MOVE_TIME } else { OPENING_TIME * level.into() };
    decide(game, engine, &within(time), stop, None)
}

/// It is of full strength at every level.
pub fn hint(engine: &mut Engine, game: &SeatedGame, stop: &Stop) -> Result<Hint> {
    engine.set_level(*Level::RANGE.end())?;
    engine.set_varied(false);
    let (position, limits) = (game.position(), within(HINT_TIME));
    if game.step() == Step::Move {
        let report = engine.search_with(position, &limits, stop, |_| {})?;
        return Ok(Hint { points: vec![report.best], notes: explain(position, &report) });
    }
    let actions = decide(game, engine, &limits, stop, None)?;
    Ok(Hint {
        points: actions.iter().filter_map(|action| action.point()).collect(),
        notes: vec![format!("In your place, Shisan {}.", casual::account(game, &actions))],
    })
}

fn within(time: Duration) -> Limits {
    Limits { turn_time: Some(time), ..Limits::default() }
}
