//! A game as a picture, for notebooks.

use shisan::{Colour, Game, Point, internals::Rows};

/// Between two lines of the board, in pixels.
const SPACING: u32 = 28;

/// Stones carry the numbers of their moves, and forbidden points a cross.
pub fn svg(game: &Game, rows: Rows) -> String {
    let (position, size) = (game.position(), game.position().size());
    let offset = |line: u8| SPACING * (u32::from(line) + 1) + SPACING / 4;
    let place = |point: Point| (offset(point.x), offset(rows.turn(point, size).y));
    let text = |(x, y): (u32, u32), ink: &str, words: &dyn std::fmt::Display| {
        format!(r#"<text x="{x}" y="{y}" dy=".35em" fill="{ink}">{words}</text>"#)
    };
    let (first, last, side) = (offset(0), offset(size - 1), offset(size) - SPACING / 4);

    let mut shapes = vec![format!(r##"<rect width="{side}" height="{side}" fill="#e3bf7c"/>"##)];
    for line in 0..size {
        let (x, y) = place(Point::new(line, line));
        shapes
            .push(format!(r##"<path d="M{x} {first}V{last}M{first} {y}H{last}" stroke="#543"/>"##));
        shapes.push(text((x, SPACING * 2 / 5), "black", &char::from(b'a' + line)));
        shapes.push(text((SPACING * 2 / 5, y), "black", &(line + 1)));
    }
    for &point in position.occupied() {
        let is_black = position.colour_at(point) == Some(Colour::Black);
        let (fill, ink) = if is_black { ("black", "white") } else { ("white", "black") };
        let ((x, y), radius) = (place(point), SPACING / 2 - 1);
        shapes.push(format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#));
        let index = game.moves().iter().position(|played| played.point == Some(point));
        shapes.extend(index.map(|index| text((x, y), ink, &(index + 1))));
    }
    for (point, foul) in game.forbidden_points() {
        let (x, y) = place(point);
        let cross = format!(r#"d="M{x} {y}m-6-6l12 12m0-12l-12 12" stroke="red" stroke-width="3""#);
        shapes.push(format!("<path {cross}><title>{foul}</title></path>"));
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 {side} {side}"
font-family="sans-serif" font-size="12" text-anchor="middle">{}</svg>"#,
        shapes.concat()
    )
}
