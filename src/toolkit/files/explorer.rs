//! The game explorer: who has played each move of a position, and how those games ended.
//!
//! A game is its main line. Variations are somebody's analysis, to which no result belongs.

use std::{cmp::Reverse, collections::HashMap};

use anyhow::{Error, Result};
use serde::Serialize;

use super::{
    branches::{Branch, Branches, branches_among},
    browse::{first_line, main_line, numbered_games},
    game_filter::GameFilter,
};
use crate::{
    formats::{
        GameResult, ReadOptions, opening_rule_named,
        properties::{NATIVE_NAMES, holds_stones, read_size},
        rule_named,
        tree::{GameTree, NodeId},
    },
    game::{Colour, MAX_SIZE, OpeningRule, Point, Rule},
};

/// How many of a move's games are named.
const LATEST: usize = 3;

/// What a collection says of one game. The field names are promised.
#[derive(Default, Serialize)]
pub struct ListedGame<'a> {
    /// From 1, as `--game` counts.
    #[serde(rename = "game")]
    pub number: usize,
    pub black: Option<&'a str>,
    pub white: Option<&'a str>,
    pub result: Option<&'a str>,
    pub date: Option<&'a str>,
    pub event: Option<&'a str>,
    pub rule: Option<Rule>,
    pub opening_rule: Option<OpeningRule>,
    #[serde(skip)]
    pub native_names: [Option<&'a str>; 2],
    #[serde(skip)]
    pub root: NodeId,
    /// `None` if it cannot be read.
    #[serde(skip)]
    pub size: Option<u8>,
    /// Why its moves cannot be read to their end. It counts as far as they can.
    #[serde(skip)]
    pub damage: Option<Error>,
}

/// A way on from a position, and the games that took it.
pub struct ExploredMove<'a> {
    pub branch: Branch<'a>,
    /// In the file's order.
    pub games: Vec<&'a ListedGame<'a>>,
    /// For the side that made the move, or was to move when the game ended.
    pub results: Results,
}

/// A game without a result is none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

/// What each of a file's names for a rule means. There are few, and they are slow to read.
type RuleNames<'a> = HashMap<&'a str, (Option<Rule>, Option<OpeningRule>)>;

/// The games that `options` and `filter` choose, in the file's order.
pub fn chosen_games<'a>(
    tree: &'a GameTree,
    options: ReadOptions,
    filter: &GameFilter,
) -> Result<Vec<ListedGame<'a>>> {
    let mut rule_names = RuleNames::new();
    let read = |game| ListedGame::read(tree, game, options, &mut rule_names);
    Ok(numbered_games(tree, options)?.map(read).filter(|game| filter.admits(game)).collect())
}

/// The ways on from the position after `path`, in games that [`chosen_games`] gave.
pub fn explore<'a>(
    tree: &'a GameTree,
    games: &'a [ListedGame<'a>],
    path: &[Option<Point>],
    options: ReadOptions,
) -> Branches<ExploredMove<'a>> {
    let Branches { all, turned, fault, miss } =
        branches_among(tree, games.iter().map(|game| game.root), path, options);
    let explored = all.into_iter().map(|branch| {
        let places = branch.games.iter().map(|&root| games.partition_point(|it| it.root < root));
        let mut games = Vec::from_iter(places.map(|place| &games[place]));
        games.sort_unstable_by_key(|game| game.number);
        let mover = branch.next.map_or(Colour::BOTH[path.len() % 2], |played| played.colour);
        ExploredMove { results: Results::of(&games, mover), branch, games }
    });
    Branches { all: explored.collect(), turned, fault, miss }
}

impl<'a> ListedGame<'a> {
    /// A [`Record`](crate::formats::Record) of each game would take most of a query's time. So one is
    /// made only to judge a game that is more than distinct moves on the board.
    fn read(
        tree: &'a GameTree,
        (number, root): (usize, NodeId),
        mut options: ReadOptions,
        rule_names: &mut RuleNames<'a>,
    ) -> Self {
        let mut game = Self { number, root, ..Self::default() };
        let (mut rule, mut size, mut is_plain) = (None, None, true);
        let (mut is_taken, mut farthest) = ([[false; MAX_SIZE]; MAX_SIZE], 0);
        for node in first_line(tree, root) {
            if let Some(Point { x, y }) = node.played.and_then(|played| played.point) {
                let row = is_taken.get_mut(usize::from(y));
                let place = row.and_then(|row| row.get_mut(usize::from(x)));
                is_plain &= place.is_some_and(|is_taken| !std::mem::replace(is_taken, true));
                farthest = farthest.max(x).max(y);
            }
            for (key, value) in node.properties() {
                let fact = match key {
                    "PB" => &mut game.black,
                    "PW" => &mut game.white,
                    "RE" => &mut game.result,
                    "DT" => &mut game.date,
                    "EV" => &mut game.event,
                    "RU" => &mut rule,
                    "SZ" => &mut size,
                    _ if key == NATIVE_NAMES[0] => &mut game.native_names[0],
                    _ if key == NATIVE_NAMES[1] => &mut game.native_names[1],
                    _ => {
                        is_plain &= !holds_stones(key);
                        continue;
                    }
                };
                *fact = fact.or(Some(value.trim()).filter(|value| !value.is_empty()));
            }
        }
        if let Some(name) = rule {
            let meaning = || (rule_named(name), opening_rule_named(name));
            (game.rule, game.opening_rule) = *rule_names.entry(name).or_insert_with(meaning);
        }
        game.size = size.map(read_size).transpose().ok().map(|it| options.variant(None, it).size);
        if !(is_plain && game.size.is_some_and(|size| farthest < size)) {
            // A rule that we do not know is no damage.
            options.rule = Some(Rule::Freestyle);
            game.damage = main_line(tree, root, options).err();
        }
        game
    }

    /// The year, month and day, of which the last two are 0 unless they follow the year.
    pub fn day(&self) -> Option<[u16; 3]> {
        let numbers = self.date?.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        let mut numbers = numbers.skip_while(|digits| ![4, 8].contains(&digits.len()));
        let (year, rest) = numbers.next()?.split_at(4);
        let [month, day] = match rest.split_at_checked(2) {
            Some((month, day)) => [Some(month), Some(day)],
            None => [numbers.next(), numbers.next()],
        };
        let number = |digits: Option<&str>| digits.and_then(|it| it.parse().ok()).unwrap_or(0);
        Some([Some(year), month, day].map(number)).filter(|&[year, ..]| year > 0)
    }

    pub fn year(&self) -> Option<u16> {
        self.day().map(|[year, ..]| year)
    }
}

impl<'a> ExploredMove<'a> {
    /// The newest first. Of games on one day, or without one, the last in the file is the newest.
    pub fn latest(&self) -> Vec<&'a ListedGame<'a>> {
        let mut games = self.games.clone();
        games.sort_by_cached_key(|game| Reverse((game.day(), game.number)));
        games.truncate(LATEST);
        games
    }
}

impl Results {
    fn of(games: &[&ListedGame], side: Colour) -> Self {
        let mut results = Self::default();
        for result in games.iter().filter_map(|game| GameResult::of(game.result?)) {
            match result {
                GameResult::Win(winner) if winner == side => results.wins += 1,
                GameResult::Win(_) => results.losses += 1,
                GameResult::Draw => results.draws += 1,
            }
        }
        results
    }

    /// From 0 to 1, with half a point for a draw.
    pub fn score(self) -> Option<f64> {
        let games = self.wins + self.draws + self.losses;
        (games > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / games as f64)
    }
}
