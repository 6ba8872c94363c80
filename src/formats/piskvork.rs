//! Piskvork's `.psq`, and Gomocup's older `.rec`.

use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::{
    ReadOptions, Record,
    lines::{Alternating, NumberedLine},
    rule_named,
    tree::{GameTree, Property},
};
use crate::{
    game::{Rule, SIZES},
    text::{plain, quoted},
};

const HEADER: &str = "Piskvorky";
/// The `.rec` format names no size, since Gomocup then had only one.
const REC_SIZE: u8 = 20;

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..HEADER.len()).is_some_and(|word| word.eq_ignore_ascii_case(HEADER))
}

/// `None` if the lines are in neither format.
pub fn read(lines: &[NumberedLine], options: ReadOptions) -> Result<Option<GameTree>> {
    match *lines {
        [(number, header), ref rest @ ..] if is_psq(header) => {
            let size = size(&header[HEADER.len()..]).with_context(|| format!("line {number}"))?;
            numbered(rest, size, None, options).map(Some)
        }
        [(_, black), (_, white), (_, first), ..]
            if !looks_like_move(black) && looks_like_move(first) =>
        {
            numbered(&lines[2..], REC_SIZE, Some([black, white]), options).map(Some)
        }
        _ => Ok(None),
    }
}

pub fn write(record: &Record) -> Result<String> {
    let mut text = format!("{HEADER} {0}x{0}, 0:0, 0\r\n", record.variant.size);
    for (point, played) in record.alternating_points()?.iter().zip(&record.moves) {
        write!(text, "{},{},{}\r\n", point.x + 1, point.y + 1, played.ms)?;
    }
    let names = ["PB", "PW"].map(|key| plain(record.fact(key).unwrap_or_default()));
    if names.iter().any(|name| !name.trim().is_empty()) {
        for name in names {
            // Piskvork would take a leading number for the start of one more move.
            let first = name.trim_start().chars().next();
            let bare = first.is_some_and(|c| !c.is_ascii_digit() && !"+-".contains(c));
            let bare = bare && !looks_like_move(&name);
            text += &if bare { format!("{name}\r\n") } else { format!("\"{name}\"\r\n") };
        }
    }
    Ok(text + "-1\r\n")
}

fn size(header: &str) -> Result<u8> {
    let sides = header.split(',').next().and_then(|sides| sides.split_once(['x', 'X']));
    let sides =
        sides.and_then(|(x, y)| x.trim().parse::<u8>().ok().zip(y.trim().parse::<u8>().ok()));
    match sides.context("expected a size such as 15x15")? {
        (width, height) if SIZES.contains(&width) && width == height => Ok(width),
        (width, height) => bail!("the board is {width}x{height}, not a square from 5 to 22"),
    }
}

/// Moves as `x,y,ms` from 1, then perhaps two names, a status, and Gomocup's `1,League`.
fn numbered(
    lines: &[NumberedLine],
    size: u8,
    names: Option<[&str; 2]>,
    options: ReadOptions,
) -> Result<GameTree> {
    let count =
        lines.iter().rposition(|(_, line)| looks_like_move(line)).map_or(0, |last| last + 1);
    let (moves, trailer) = lines.split_at(count);
    let league = trailer.last().and_then(|(_, line)| rule_named(line.split_once(',')?.1));
    // Gomocup's Caro league plays the exact form.
    let league = league.map(|rule| if rule == Rule::Caro { Rule::CaroExact } else { rule });
    let names = names.or(match *trailer {
        [(_, black), (_, white), ..] if black.parse::<i64>().is_err() => Some([black, white]),
        _ => None,
    });
    let mut properties = vec![("SZ".into(), size.to_string())];
    properties.extend(league.map(|rule| ("RU".into(), rule.number().to_string())));
    properties.extend(names.into_iter().flat_map(players));

    let (mut game, variant) = (Alternating::new(properties), options.variant(league, Some(size)));
    for &(number, line) in moves {
        let numbers: Option<Vec<i64>> = line.split(',').map(|n| n.trim().parse().ok()).collect();
        let (x, y, ms) = match numbers.as_deref() {
            Some(&[x, y]) => (x, y, 0),
            Some(&[x, y, ms]) => (x, y, ms),
            _ => bail!("line {number}: expected x,y,time, got {}", quoted(line)),
        };
        let point = variant.point(x.saturating_sub(1), y.saturating_sub(1));
        let point = point.with_context(|| format!("line {number}: {x},{y} is off the board"))?;
        game.push(number, point, ms.max(0).unsigned_abs())?;
    }
    Ok(game.into_tree())
}

/// A move, or what is left of one that is damaged at either end.
fn looks_like_move(line: &str) -> bool {
    let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
    match Vec::from_iter(line.splitn(3, ','))[..] {
        [_, y, ms] if is_number(y) && is_number(ms) => true,
        [x, y, ..] => is_number(x) && !y.trim_start().starts_with(char::is_alphabetic),
        _ => false,
    }
}

fn players([black, white]: [&str; 2]) -> [Property; 2] {
    let unquoted = |name: &str| {
        name.strip_prefix('"').and_then(|n| n.strip_suffix('"')).unwrap_or(name).into()
    };
    [("PB".into(), unquoted(black)), ("PW".into(), unquoted(white))]
}
