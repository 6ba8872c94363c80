//! A position as plain text, with a line of play numbered on it.

use crate::game::{Colour, Point, Position, Rows};

pub fn diagram(position: &Position, line: &[Point], rows: Rows) -> String {
    let width = line.len().to_string().len().max(2) + 1;
    let cell = |text: String| format!("{text:>width$}");
    let letters =
        (b'a'..).take(position.size().into()).map(|letter| cell(char::from(letter).into()));
    let mut text = format!("  {}\n", String::from_iter(letters));
    for y in rows.downwards(position.size()) {
        let points = (0..position.size()).map(|x| Point::new(x, y)).map(|point| {
            cell(
                match (line.iter().position(|&played| played == point), position.colour_at(point)) {
                    (Some(index), _) => (index + 1).to_string(),
                    (None, Some(Colour::Black)) => "X".into(),
                    (None, Some(Colour::White)) => "O".into(),
                    (None, None) => ".".into(),
                },
            )
        });
        text += &format!("{:>2}{}\n", y + 1, String::from_iter(points));
    }
    text
}
