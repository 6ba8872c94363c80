//! A match's game as a record that other programs can read.

use anyhow::Result;

use super::{Ending, PlayedGame, Winner};
use crate::{
    formats::Record,
    game::{Action, Colour, Move, SeatedGame, Variant},
};

pub fn record(played: &PlayedGame, variant: Variant) -> Result<Record> {
    let how = match played.reason {
        Ending::Time => "T",
        Ending::AdjudicatedWin => "R",
        ending if ending.is_forfeit() => "F",
        _ => "",
    };
    let result = match played.winner {
        Winner::Black => format!("B+{how}"),
        Winner::White => format!("W+{how}"),
        Winner::Draw => "0".to_owned(),
    };
    let mut record = Record::new(variant);
    record.given = Some(played.opening_moves);
    let (number, PlayedGame { black, white, detail, .. }) = (played.game.to_string(), played);
    let facts = [("GN", &number), ("PB", black), ("PW", white), ("RE", &result), ("GC", detail)];
    record.facts = facts.map(|(key, value)| (key.into(), value.clone())).into();
    record.facts.extend(
        played.stderr.iter().map(|text| ("C".into(), format!("{detail}, and wrote:\n{text}"))),
    );
    let turns = Colour::BOTH.into_iter().cycle();
    for ((point, &ms), colour) in played.moves.iter().zip(&played.times_ms).zip(turns) {
        record.push(Move { colour, point: point.parse::<Action>()?.point() }, ms);
    }
    for (recorded, search) in record.moves.iter_mut().zip(&played.searches) {
        recorded.comment = search.as_ref().map(ToString::to_string).unwrap_or_default();
    }
    if let Some(opening) = &played.opening {
        let mut game = SeatedGame::new(&variant.empty()?, opening.rule)?;
        opening.steps.iter().try_for_each(|step| game.act(step.parse()?))?;
        record.note_opening(&game);
    }
    Ok(record)
}
