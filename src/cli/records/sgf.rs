//! What SGF's properties mean for Gomoku.

use anyhow::{Context, Result, ensure};
use shisan::{Colour, Point};

use super::{
    Game, Move, Reading, choose, place,
    tree::{Forest, Node, Property},
};
use crate::{
    board::{Board, RuleName},
    text::quoted,
};

/// What a first node may say about the game, beside its board and stones.
const FACTS: [&str; 18] = [
    "GN", "PB", "PW", "BR", "WR", "RE", "GC", "C", "DT", "EV", "RO", "PC", "ON", "TM", "AN", "SO",
    "US", "CP",
];
const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
/// With passes, a line could be longer than any board has points.
const MAX_MOVES: usize = 1000;

pub fn read(text: &str, reading: Reading) -> Result<Game> {
    let forest = Forest::parse(text)?;
    let number = choose("game", reading.game, forest.roots.len())?;
    let (root, end) = (forest.roots[number], forest.roots.get(number + 1).copied());
    let ends = (root..end.unwrap_or(forest.nodes.len()))
        .filter(|&at| forest.nodes[at].children.is_empty());
    let ends = Vec::from_iter(ends);
    let leaf = ends[choose("variation", reading.variation, ends.len())?];

    let mut game = read_start(&forest.nodes[root], reading)?;
    game.among = [forest.roots.len(), ends.len()];
    let mut position = game.position(0)?;
    // Each node's descendants follow it, so the way to the leaf takes the last child not past it.
    let towards_leaf =
        |&at: &usize| forest.nodes[at].children.iter().copied().rfind(|&child| child <= leaf);
    for (at, node) in
        std::iter::successors(Some(root), towards_leaf).map(|at| (at, &forest.nodes[at]))
    {
        let mut read = || {
            if at != root {
                let stones = stones(node)?;
                ensure!(node.get("AE").is_none(), "stones are taken off the board");
                ensure!(
                    game.moves.is_empty() || stones.is_empty(),
                    "stones are set up after the first move"
                );
                stones
                    .iter()
                    .try_for_each(|&(colour, point)| place(&mut position, point, colour))?;
                game.setup.extend(stones);
                game.first = player(node)?.filter(|_| game.moves.is_empty()).unwrap_or(game.first);
            }
            let number = game.moves.len() + 1;
            let context = || format!("move {number}");
            if let Some((colour, point)) = parse_move(node, game.board).with_context(context)? {
                ensure!(number <= MAX_MOVES, "the line has over {MAX_MOVES} moves");
                point
                    .map(|point| place(&mut position, point, colour))
                    .transpose()
                    .with_context(context)?;
                let comment = node.get("C").filter(|_| at != root).unwrap_or_default().into();
                game.moves.push(Move { colour, point, ms: 0, comment });
            } else if let Some(comment) = node.get("C").filter(|_| at != root) {
                game.add_comment(comment);
            }
            Ok(())
        };
        read().with_context(|| format!("line {}", node.line))?;
    }
    game.first = game.moves.first().map_or(game.first, |first| first.colour);
    Ok(game)
}

/// The game before its first move.
pub fn read_start(root: &Node, reading: Reading) -> Result<Game> {
    let read = || -> Result<Game> {
        let size = root.get("SZ").filter(|_| reading.size.is_none()).map(|text| {
            let (width, height) = text.split_once(':').unwrap_or((text, text));
            let size =
                width.trim().parse().ok().filter(|size| (5..=22).contains(size) && width == height);
            size.with_context(|| format!("the size is {}, not a square from 5 to 22", quoted(text)))
        });
        let rule = root
            .get("RU")
            .filter(|text| reading.rule.is_none() && !text.trim().is_empty())
            .map(|text| {
                RuleName::named(text).with_context(|| {
                    format!("the rule {} is unknown; name one with --rule", quoted(text))
                })
            });
        let mut game = Game::new(reading.board(rule.transpose()?, size.transpose()?));
        let is_fact =
            |(key, value): &&Property| FACTS.contains(&key.as_str()) && !value.trim().is_empty();
        game.facts = root.properties.iter().filter(is_fact).cloned().collect();
        game.setup = stones(root)?;
        let blacks = game.setup.iter().filter(|(colour, _)| *colour == Colour::Black).count();
        game.first = player(root)?.unwrap_or(COLOURS[usize::from(2 * blacks > game.setup.len())]);
        game.position(0)?;
        Ok(game)
    };
    read().with_context(|| format!("line {}", root.line))
}

pub fn start_properties(game: &Game) -> Vec<Property> {
    let (size, rule) = (game.board.size.to_string(), game.board.rule.number().to_string());
    let head = [("FF", "4"), ("GM", "4"), ("CA", "UTF-8"), ("SZ", &size), ("RU", &rule)];
    let mut properties = Vec::from(head.map(|(key, value)| (key.into(), value.into())));
    properties.extend(game.facts.iter().cloned());
    for wanted in COLOURS {
        let stones = game.setup.iter().filter(|(colour, _)| *colour == wanted);
        properties
            .extend(stones.map(|&(_, point)| (format!("A{}", letter(wanted)), letters(point))));
    }
    if !game.setup.is_empty() || game.first != Colour::Black {
        properties.push(("PL".into(), letter(game.first).into()));
    }
    properties
}

/// The node's move, if it has one. A pass has no point.
pub fn parse_move(node: &Node, board: Board) -> Result<Option<(Colour, Option<Point>)>> {
    let mut moves = node.properties.iter().filter_map(|(key, value)| {
        Some((COLOURS.into_iter().find(|&colour| letter(colour) == key)?, value.trim()))
    });
    let Some((colour, text)) = moves.next() else { return Ok(None) };
    ensure!(moves.next().is_none(), "one node has two moves");
    let is_pass = text.is_empty() || text == "tt" && board.size < 20;
    Ok(Some((colour, (!is_pass).then(|| point(text)).transpose()?)))
}

pub fn write_move(colour: Colour, point: Option<Point>) -> Property {
    (letter(colour).into(), point.map(letters).unwrap_or_default())
}

pub fn letter(colour: Colour) -> &'static str {
    if colour == Colour::Black { "B" } else { "W" }
}

fn player(node: &Node) -> Result<Option<Colour>> {
    let colour = |text: &str| {
        let found =
            COLOURS.into_iter().find(|&colour| letter(colour).eq_ignore_ascii_case(text.trim()));
        found.with_context(|| format!("{} is not B or W", quoted(text)))
    };
    node.get("PL").map(colour).transpose()
}

/// Those of `AB` and `AW`, where `aa:cc` is a rectangle.
fn stones(node: &Node) -> Result<Vec<(Colour, Point)>> {
    let mut stones = Vec::new();
    for (key, value) in &node.properties {
        let Some(colour) = COLOURS.into_iter().find(|&c| key.strip_prefix('A') == Some(letter(c)))
        else {
            continue;
        };
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        if !value.trim().is_empty() {
            let (from, to) = (point(from)?, point(to)?);
            ensure!(from.x <= to.x && from.y <= to.y, "{} is not a rectangle", quoted(value));
            stones.extend(
                (from.y..=to.y)
                    .flat_map(|y| (from.x..=to.x).map(move |x| (colour, Point::new(x, y)))),
            );
            ensure!(stones.len() <= MAX_MOVES, "more stones are set up than any board has points");
        }
    }
    Ok(stones)
}

fn point(text: &str) -> Result<Point> {
    let point = match *text.trim().to_ascii_lowercase().as_bytes() {
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Some(Point::new(x - b'a', y - b'a')),
        _ => None,
    };
    point.with_context(|| format!("{} is not a point such as hh", quoted(text)))
}

fn letters(point: Point) -> String {
    [point.x, point.y].iter().map(|at| char::from(b'a' + at)).collect()
}
