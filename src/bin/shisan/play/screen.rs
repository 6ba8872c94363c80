//! The board as rows of styled text, for the terminal and for plain output alike.

use crossterm::style::{Color, StyledContent, Stylize};
use shisan::{
    Colour, Point, Rule, Verdict,
    internals::{StandardOpening, Step},
};

use super::session::PlaySession;

/// Columns before the first point: the row's number and a gap.
const MARGIN: u16 = 4;
/// These stay apart when a terminal maps them to 16 colours.
const WOOD: Color = Color::AnsiValue(143);
const GRID: Color = Color::AnsiValue(242);
const CURSOR: Color = Color::AnsiValue(80);
const WINNING: Color = Color::AnsiValue(34);
const RED: Color = Color::AnsiValue(160);
const BLACK: Color = Color::AnsiValue(16);
const WHITE: Color = Color::AnsiValue(231);

pub type ScreenRow = Vec<StyledContent<String>>;

/// Without colour everything must be told by ASCII characters alone.
#[derive(Clone, Copy)]
pub struct Look {
    pub colour: bool,
    pub cursor: Option<Point>,
}

pub fn board_width(size: u8) -> u16 {
    MARGIN + 2 * u16::from(size)
}

/// The point drawn at a place on the screen. The gap to its right counts too.
pub fn point_at(session: &PlaySession, column: u16, row: u16) -> Option<Point> {
    let x = column.checked_sub(MARGIN)? / 2;
    let point = session.variant().point(x.into(), i64::from(row) - 1)?;
    Some(session.rows.turn(point, session.variant().size))
}

pub fn title(session: &PlaySession) -> String {
    let against = if session.human_game.two_players {
        "two players".into()
    } else {
        format!("level {}", session.level)
    };
    format!("{}, {against}", session.variant().rule)
}

pub fn opening_rule(session: &PlaySession) -> Option<String> {
    session.human_game.game.opening().map(|rule| rule.to_string())
}

pub fn opening_name(session: &PlaySession) -> Option<String> {
    let opening = StandardOpening::of(session.human_game.game.game())?;
    (session.variant().rule == Rule::Renju).then(|| opening.to_string())
}

/// The column letters, then the rows. Each point and each gap between two takes one column.
pub fn board(session: &PlaySession, look: Look) -> Vec<ScreenRow> {
    let size = session.variant().size;
    let letters: String =
        (b'a'..).take(size.into()).flat_map(|letter| [char::from(letter), ' ']).collect();
    let mut rows = vec![vec![format!("    {letters}").stylize()]];
    for y in session.rows.downwards(size) {
        let mut row = vec![format!("{:>2} ", y + 1).stylize()];
        for x in 0..=size {
            row.push(gap(session, look, x, y));
            row.extend((x < size).then(|| point(session, look, Point::new(x, y))));
        }
        rows.push(row);
    }
    rows
}

/// Left of column `x`. The gaps hold the brackets that mark a point.
fn gap(session: &PlaySession, look: Look, x: u8, y: u8) -> StyledContent<String> {
    let marks = [
        (look.cursor.filter(|_| !look.colour), ["[", "]"]),
        (session.human_game.game.game().moves().last().and_then(|last| last.point), ["(", ")"]),
    ];
    let bracket = marks.into_iter().find_map(|(point, brackets)| {
        let point = point.filter(|point| point.y == y)?;
        brackets.get(usize::from(x.checked_sub(point.x)?)).copied()
    });
    let inside = (1..session.variant().size).contains(&x);
    match bracket {
        _ if !look.colour => bracket.unwrap_or(" ").to_owned().stylize(),
        Some(bracket) => bracket.to_owned().with(RED).on(WOOD).bold(),
        None => if inside { "─" } else { " " }.to_owned().with(GRID).on(WOOD),
    }
}

fn point(session: &PlaySession, look: Look, point: Point) -> StyledContent<String> {
    let (game, size) = (&session.human_game.game, session.variant().size);
    let winning = game.game().winning_stones().contains(&point);
    let is_forbidden =
        || matches!(game.position().judge(point), Ok(Verdict::Forbidden(_))) && !game.is_over();
    let is_offered = game.step() != Step::Move && game.offers().contains(&point);
    let (plain, fancy, ink) = match game.position().colour_at(point) {
        Some(Colour::Black) => ("X", "●", BLACK),
        Some(Colour::White) => ("O", "●", WHITE),
        None if session.crosses && is_forbidden() => ("!", "×", RED),
        None if session.hinted == Some(point) => ("?", "?", BLACK),
        None if is_offered => ("*", "○", BLACK),
        None => (".", crossing(session.rows.turn(point, size), size), GRID),
    };
    if !look.colour {
        return if winning { "#" } else { plain }.to_owned().stylize();
    }
    let ground = match look.cursor {
        _ if winning => WINNING,
        Some(cursor) if cursor == point => CURSOR,
        _ => WOOD,
    };
    let styled = fancy.to_owned().with(ink).on(ground);
    // Bold would turn a black stone grey.
    if ink == RED { styled.bold() } else { styled }
}

fn crossing(point: Point, size: u8) -> &'static str {
    let part = |at: u8| usize::from(at > 0) + usize::from(at == size - 1);
    [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]][part(point.y)][part(point.x)]
}
