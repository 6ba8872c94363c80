//! Piskvork's `.psq`, and Gomocup's older `.rec`.

use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::{
    ReadOptions, Record,
    builder::TreeBuilder,
    lines::{Alternating, NumberedLine},
    names::rule_keyword,
    properties::TIME,
    rule_named,
    tree::GameTree,
};
use crate::{
    game::{Error, Rule, SIZES},
    platform::text::{quoted, sanitise},
};

const HEADER: &str = "Piskvorky";
/// The `.rec` format names no size, since Gomocup then had only one.
const REC_SIZE: u8 = 20;
/// Starts the last line of our own files, which names the rule where Gomocup's name their league.
/// Piskvork reads no further than the moves and the names.
const OUR_TRAILER: &str = "Shisan,";

/// What the two formats differ in.
#[derive(Clone, Copy)]
struct Grid {
    size: u8,
    /// The number of the first row and column.
    origin: i64,
}

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..HEADER.len()).is_some_and(|word| word.eq_ignore_ascii_case(HEADER))
}

pub fn is_rec(lines: &[NumberedLine]) -> bool {
    matches!(*lines, [(_, black), (_, white), (_, first), ..]
        if !looks_like_move(black) && !looks_like_move(white) && looks_like_move(first))
}

/// For lines that pass [`is_psq`] or [`is_rec`].
pub fn read(lines: &[NumberedLine], options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    let (number, first) = lines[0];
    if is_psq(first) {
        let size = size(&first[HEADER.len()..]).with_context(|| format!("line {number}"))?;
        return numbered(&lines[1..], Grid { size, origin: 1 }, None, options, tree);
    }
    let grid = Grid { size: REC_SIZE, origin: 0 };
    numbered(&lines[2..], grid, Some([first, lines[1].1]), options, tree)
}

pub fn write(record: &Record) -> Result<String> {
    let mut text = format!("{HEADER} {0}x{0}, 0:0, 0\r\n", record.variant.size);
    for (point, played) in record.alternating_points()?.iter().zip(&record.moves) {
        write!(text, "{},{},{}\r\n", point.x + 1, point.y + 1, played.ms)?;
    }
    let names =
        ["PB", "PW"].map(|key| sanitise(record.fact(key).unwrap_or_default()).trim().to_owned());
    if names.iter().any(|name| !name.is_empty()) {
        for name in names {
            // Piskvork would take a leading number for the start of one more move.
            let first = name.chars().next();
            let bare = first.is_some_and(|c| !c.is_ascii_digit() && !"+-".contains(c));
            let bare = bare && !looks_like_move(&name);
            text += &if bare { format!("{name}\r\n") } else { format!("\"{name}\"\r\n") };
        }
    }
    let rule = record.rule_name.as_ref().map_or("", |_| rule_keyword(record.variant.rule));
    Ok(format!("{text}-1\r\n{OUR_TRAILER}{rule}\r\n"))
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

/// Moves as `x,y,ms`, and then a trailer.
fn numbered(
    lines: &[NumberedLine],
    grid: Grid,
    names: Option<[&str; 2]>,
    options: ReadOptions,
    tree: TreeBuilder,
) -> Result<GameTree> {
    let count =
        lines.iter().rposition(|(_, line)| looks_like_move(line)).map_or(0, |last| last + 1);
    let (moves, trailer) = lines.split_at(count);
    let mut game = Alternating::new(tree)?;
    game.tree.property("SZ", &grid.size.to_string())?;
    read_trailer(&mut game.tree, trailer, names)?;

    let variant = options.variant(None, Some(grid.size));
    for (index, &(number, line)) in moves.iter().enumerate() {
        let numbers = line.splitn(4, ',').map(|n| n.trim().parse().ok());
        let (x, y, ms) = match numbers.collect::<Option<Vec<i64>>>().as_deref() {
            Some(&[x, y]) => (x, y, 0),
            Some(&[x, y, ms]) => (x, y, ms),
            _ => bail!("line {number}: expected x,y,time, got {}", quoted(line)),
        };
        let point = variant.point(x.saturating_sub(grid.origin), y.saturating_sub(grid.origin));
        // The judge records the illegal move by which a brain has lost.
        let may_be_illegal = index > 0 && index + 1 == count && variant.size >= grid.size;
        let illegal = match point {
            None if may_be_illegal => format!("{x},{y} is off the board"),
            None => bail!("line {number}: {x},{y} is off the board"),
            Some(point) if may_be_illegal && game.points.contains(&point) => {
                Error::Occupied(options.rows.turn(point, variant.size)).to_string()
            }
            Some(point) => {
                game.push(number, point).with_context(|| format!("line {number}"))?;
                game.tree.property(TIME, &ms.to_string())?;
                continue;
            }
        };
        game.tree.property("C", &format!("The next move was illegal: {illegal}."))?;
        game.tree.note(number, || format!("the last move is illegal, and is left out: {illegal}"));
    }
    game.tree.finish()
}

/// Two names, a status, and Gomocup's `1,League` or our own line. Each part may be missing.
fn read_trailer<'a>(
    tree: &mut TreeBuilder,
    mut lines: &[NumberedLine<'a>],
    mut names: Option<[&'a str; 2]>,
) -> Result<()> {
    if let [rest @ .., (_, last)] = lines
        && let Some((source, name)) = last.split_once(',')
        && (is_number(source) || source.eq_ignore_ascii_case(OUR_TRAILER.trim_end_matches(',')))
    {
        // Gomocup's Caro league plays the exact form.
        let exact =
            |rule| if rule == Rule::Caro && is_number(source) { Rule::CaroExact } else { rule };
        if let Some(rule) = rule_named(name).map(exact) {
            tree.property("RU", &rule.number().to_string())?;
        }
        lines = rest;
    }
    if let [rest @ .., (_, status)] = lines
        && is_number(status)
    {
        lines = rest;
    }
    if let [(_, black), (_, white), ref rest @ ..] = *lines
        && names.is_none()
        && !is_number(black)
    {
        (names, lines) = (Some([black, white]), rest);
    }
    for (key, name) in ["PB", "PW"].into_iter().zip(names.into_iter().flatten()) {
        let unquoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        tree.property(key, unquoted.unwrap_or(name))?;
    }
    for &(number, line) in lines {
        tree.note(number, || format!("{} is not a move, and is left out", quoted(line)));
    }
    Ok(())
}

/// A move, or what is left of one that is damaged at either end or has other separators.
fn looks_like_move(line: &str) -> bool {
    let fields = || line.split([' ', '\t', ';']).filter(|field| !field.is_empty());
    match Vec::from_iter(line.splitn(3, ','))[..] {
        [_, y, ms] if is_number(y) && is_number(ms) => true,
        [x, y, ..] => is_number(x) && !y.trim_start().starts_with(char::is_alphabetic),
        _ => fields().all(is_number) && fields().nth(1).is_some(),
    }
}

fn is_number(field: &str) -> bool {
    field.trim().parse::<i64>().is_ok()
}
