//! A match's game as a record that other programs can read.

use anyhow::Result;

use super::{Ending, Record, Winner};
use crate::{board::Board, records::Game};

pub fn game(record: &Record, board: Board) -> Result<Game> {
    let how = match record.reason {
        Ending::Time => "T",
        ending if ending.is_forfeit() => "F",
        _ => "",
    };
    let result = match record.winner {
        Winner::Black => format!("B+{how}"),
        Winner::White => format!("W+{how}"),
        Winner::Draw => "0".to_owned(),
    };
    let mut game = Game::new(board);
    let (number, Record { black, white, detail, .. }) = (record.game.to_string(), record);
    let facts = [("GN", &number), ("PB", black), ("PW", white), ("RE", &result), ("GC", detail)];
    game.facts = facts.map(|(key, value)| (key.into(), value.clone())).into();
    for (point, &ms) in record.moves.iter().zip(&record.times_ms) {
        game.push(point.parse()?, ms);
    }
    Ok(game)
}
