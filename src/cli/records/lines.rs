//! The formats that are read line by line: `.psq`, `.rec` and moves as text.

use anyhow::{Context, Result, anyhow, bail, ensure};
use shisan::{Point, Position, parse_points};

use super::{Game, Reading, choose, place};
use crate::{board::RuleName, text::quoted};

/// No board has as many points.
const MAX_LINES: usize = 10_000;
/// The `.rec` format names no size, since Gomocup then had only one.
const REC_SIZE: u8 = 20;

/// A line that is not blank, with its number.
type Line<'a> = (usize, &'a str);

pub fn read(text: &str, reading: Reading) -> Result<Game> {
    choose("game", reading.game, 1)?;
    choose("variation", reading.variation, 1)?;
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let lines: Vec<Line> = lines.take(MAX_LINES + 1).collect();
    ensure!(lines.len() <= MAX_LINES, "it has over {MAX_LINES} lines");
    match lines[..] {
        [(number, header), ref rest @ ..] if is_header(header) => {
            let size = size(&header[9..]).with_context(|| format!("line {number}"))?;
            numbered(rest, size, reading)
        }
        [(_, black), (_, white), (_, first), ..]
            if !looks_like_move(black) && looks_like_move(first) =>
        {
            let mut game = numbered(&lines[2..], REC_SIZE, reading)?;
            game.facts = names(black, white);
            Ok(game)
        }
        _ => lettered(&lines, reading),
    }
}

pub fn is_header(line: &str) -> bool {
    line.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("Piskvorky"))
}

fn size(header: &str) -> Result<u8> {
    let sides = header.split(',').next().and_then(|sides| sides.split_once(['x', 'X']));
    let sides =
        sides.and_then(|(x, y)| x.trim().parse::<u8>().ok().zip(y.trim().parse::<u8>().ok()));
    match sides.context("expected a size such as 15x15")? {
        (width @ 5..=22, height) if width == height => Ok(width),
        (width, height) => bail!("the board is {width}x{height}, not a square from 5 to 22"),
    }
}

/// Moves as `x,y,ms` from 1, then perhaps two names, a status, and Gomocup's `1,League`.
fn numbered(lines: &[Line], size: u8, reading: Reading) -> Result<Game> {
    let count =
        lines.iter().rposition(|(_, line)| looks_like_move(line)).map_or(0, |last| last + 1);
    let (moves, trailer) = lines.split_at(count);
    let league = trailer.last().and_then(|(_, line)| RuleName::named(line.split_once(',')?.1));
    // Gomocup's Caro league plays the exact form.
    let league = league.map(|rule| if rule == RuleName::Caro { RuleName::CaroExact } else { rule });
    let mut builder = Builder::new(Game::new(reading.board(league, Some(size))))?;
    for &(number, line) in moves {
        let numbers: Option<Vec<i64>> = line.split(',').map(|n| n.trim().parse().ok()).collect();
        let (x, y, ms) = match numbers.as_deref() {
            Some(&[x, y]) => (x, y, 0),
            Some(&[x, y, ms]) => (x, y, ms),
            _ => bail!("line {number}: expected x,y,time, got {}", quoted(line)),
        };
        let point = builder.game.board.point(x.saturating_sub(1), y.saturating_sub(1));
        let point = point.with_context(|| format!("line {number}: {x},{y} is off the board"))?;
        builder.play(number, point, ms.max(0).unsigned_abs())?;
    }
    if let [(_, black), (_, white), ..] = trailer
        && black.parse::<i64>().is_err()
    {
        builder.game.facts = names(black, white);
    }
    Ok(builder.game)
}

/// A move, or what is left of one that is damaged at either end.
pub fn looks_like_move(line: &str) -> bool {
    let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
    match Vec::from_iter(line.splitn(3, ','))[..] {
        [_, y, ms] if is_number(y) && is_number(ms) => true,
        [x, y, ..] => is_number(x) && !y.trim_start().starts_with(char::is_alphabetic),
        _ => false,
    }
}

fn names(black: &str, white: &str) -> Vec<(String, String)> {
    let unquoted = |name: &str| {
        name.strip_prefix('"').and_then(|n| n.strip_suffix('"')).unwrap_or(name).into()
    };
    vec![("PB".into(), unquoted(black)), ("PW".into(), unquoted(white))]
}

/// Points such as `h8`, with or without spaces, commas, move numbers and `#` comments.
fn lettered(lines: &[Line], reading: Reading) -> Result<Game> {
    let mut builder = Builder::new(Game::new(reading.board(None, None)))?;
    for &(number, line) in lines {
        let words = line.split('#').next().unwrap_or_default().split([' ', '\t', ',', ';']);
        for word in words {
            let word = word
                .split_once('.')
                .filter(|(n, _)| n.parse::<u16>().is_ok())
                .map_or(word, |(_, rest)| rest);
            let points = parse_points(word).map_err(|error| match error {
                shisan::Error::BadNotation(piece) => {
                    anyhow!("line {number}: {} is not a point such as h8", quoted(&piece))
                }
                other => other.into(),
            })?;
            points.into_iter().try_for_each(|point| builder.play(number, point, 0))?;
        }
    }
    Ok(builder.game)
}

struct Builder {
    game: Game,
    position: Position,
}

impl Builder {
    fn new(game: Game) -> Result<Self> {
        Ok(Self { position: game.position(0)?, game })
    }

    fn play(&mut self, line: usize, point: Point, ms: u64) -> Result<()> {
        self.game.push(point, ms);
        let (number, colour) = (self.game.moves.len(), self.position.to_move());
        place(&mut self.position, point, colour)
            .with_context(|| format!("line {line}, move {number}"))
    }
}
