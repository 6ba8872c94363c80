//! A position as the end of a link, such as `v=1&rule=renju&size=15&moves=h8i9`.
//!
//! Rows count from the bottom, whatever the sender has chosen. The moves alternate, with `pass`.

pub use crate::formats::link::read_own as read;
use crate::{
    formats::{
        Record,
        link::{KEYS, ROWS, VERSION},
        rule_keyword,
    },
    game::{Colour, Move, move_name, written},
};

/// For a record that counts rows from the top.
pub fn write(record: &Record) -> String {
    let size = record.variant.size;
    let stones = |wanted| {
        let own = record.setup.iter().filter(|(colour, _)| *colour == wanted);
        written(&Vec::from_iter(own.map(|&(_, point)| ROWS.turn(point, size))))
    };
    let (mut moves, mut due) = (String::new(), record.first);
    for Move { colour, point } in record.moves.iter().map(|it| ROWS.turn_move(it.played, size)) {
        moves += if colour == due { "" } else { "pass" };
        moves += &move_name(point);
        due = !colour;
    }
    let first = if record.first == Colour::White { "white" } else { "" };
    let (black, white, size) = (stones(Colour::Black), stones(Colour::White), size.to_string());
    let values = [VERSION, rule_keyword(record.variant.rule), &size, &black, &white, first, &moves];
    let given = KEYS.iter().zip(values).filter(|(_, value)| !value.is_empty());
    Vec::from_iter(given.map(|(key, value)| format!("{key}={value}"))).join("&")
}
