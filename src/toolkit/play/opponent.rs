//! The engine as a person's opponent and teacher.

use std::time::Duration;

use anyhow::Result;

use crate::{
    engine::{
        api::{Assessment, Engine, Level, Limits},
        openings::{decide, move_or_pass},
        search::Stop,
    },
    game::{Action, Point, SeatedGame, Step},
    toolkit::analysis::explain,
};

const MOVE_TIME: Duration = Duration::from_secs(3);
/// For each level. An opening is searched at full strength, and would take all of the move's time.
const OPENING_TIME: Duration = Duration::from_millis(300);
const HINT_TIME: Duration = Duration::from_secs(1);

pub struct Hint {
    pub points: Vec<Point>,
    pub notes: Vec<String>,
}

pub struct EngineTurn {
    pub actions: Vec<Action>,
    /// Of a proved win. Only the top level makes one.
    pub announcement: Option<String>,
}

/// What the engine does at this level, for the seat whose turn it is.
pub fn answer(
    engine: &mut Engine,
    game: &SeatedGame,
    level: u8,
    stop: &Stop,
) -> Result<EngineTurn> {
    engine.set_level(level)?;
    engine.set_varied(true);
    if game.step() != Step::Move || game.is_over() {
        let actions = decide(game, engine, &within(OPENING_TIME * level.into()), stop, None)?;
        return Ok(EngineTurn { actions, announcement: None });
    }
    let report = engine.search_with(game.position(), &within(MOVE_TIME), stop, |_| {})?;
    let announcement = match report.assessment {
        // The count leaves out the move that is being made.
        Assessment::Win(plies @ 5..) if Level::new(level)? == Level::FULL => {
            Some(format!("It has a forced win within {} more moves.", plies / 2))
        }
        _ => None,
    };
    Ok(EngineTurn { actions: vec![move_or_pass(game, &report)?], announcement })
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
        notes: vec![format!("In your place, Shisan {}.", super::describe(game, &actions))],
    })
}

fn within(time: Duration) -> Limits {
    Limits { turn_time: Some(time), ..Limits::default() }
}
