//! PlayOK's text: for each game, tags as in chess, and then numbered pairs of turns.

use anyhow::{Context, Result, bail, ensure};

use super::{
    builder::TreeBuilder,
    lines::from_the_bottom,
    properties::{MAX_MOVES, OFFERS, SWAP, letters, read_size},
    rule_name,
    tree::GameTree,
};
use crate::{
    game::{Colour, Move, OpeningRule, Point, Rule, Variant},
    platform::text::quoted,
};

/// A seat may use its turn to choose one of these, and the other seat may then have to wait.
const COLOURS: [&str; 2] = ["black", "white"];
const WAIT: &str = "--";
/// Each with the seat that has won.
const RESULTS: [(&str, Option<usize>); 4] =
    [("1-0", Some(0)), ("0-1", Some(1)), ("1/2-1/2", None), ("*", None)];

#[derive(Default)]
struct PlayOkGame<'a> {
    line: u32,
    tags: Vec<(&'a str, &'a str)>,
    stones: Vec<(u32, Point)>,
    size: Option<u8>,
    /// The last choice of a colour, and how many stones came before it.
    choice: Option<(usize, &'a str)>,
    /// The seat that has Black by that choice. The columns do not show it, since a stray `--` moves
    /// all later stones into the other one.
    black: usize,
    turns: usize,
    result: Option<&'a str>,
}

pub fn is_playok(text: &str) -> bool {
    text.trim_start().lines().next().and_then(tag).is_some()
}

pub fn read(text: &str, mut tree: TreeBuilder) -> Result<GameTree> {
    add_games(text, &mut tree)?;
    tree.finish()
}

pub fn add_games(text: &str, tree: &mut TreeBuilder) -> Result<()> {
    let mut game = PlayOkGame::default();
    for (number, line) in (1..).zip(text.lines()) {
        let Some((key, value)) = tag(line) else {
            let read = line.split_whitespace().try_for_each(|word| game.read(number, word));
            read.with_context(|| format!("line {number}"))?;
            continue;
        };
        if game.turns > 0 || game.result.is_some() || game.tag(key).is_some() {
            std::mem::take(&mut game).add_to(tree)?;
        }
        ensure!(game.tags.len() < MAX_MOVES, "line {number}: a game has over {MAX_MOVES} tags");
        game.line = if game.tags.is_empty() { number } else { game.line };
        game.tags.push((key, value));
    }
    game.add_to(tree)
}

fn tag(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once('"')?;
    Some((key.trim(), value))
}

impl<'a> PlayOkGame<'a> {
    fn tag(&self, wanted: &str) -> Option<&'a str> {
        self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|tag| tag.1)
    }

    /// For when all tags have been read.
    fn size(&mut self) -> Result<u8> {
        if self.size.is_none() {
            let size = self.tag("GameType").and_then(|it| it.rsplit_once(','));
            self.size = Some(size.map_or(Ok(Variant::DEFAULT.size), |(_, size)| read_size(size))?);
        }
        Ok(self.size.unwrap_or(Variant::DEFAULT.size))
    }

    /// Empty if the tags do not show it. Only the site's old Renju games have offers.
    fn rule(&self, has_offers: bool) -> String {
        let is_playoks = self.tag("Site").is_some_and(|it| it.to_lowercase().contains("playok"));
        match self.tag("GameType").and_then(|it| it.split(',').next()).map(str::trim) {
            Some("61") => rule_name(Rule::ExactFive, OpeningRule::Swap2),
            Some("60") => Rule::ExactFive.number().to_string(),
            None if is_playoks && !has_offers => Rule::ExactFive.number().to_string(),
            _ => String::new(),
        }
    }

    fn read(&mut self, line: u32, word: &'a str) -> Result<()> {
        ensure!(self.result.is_none(), "{} follows the result", quoted(word));
        ensure!(self.turns < MAX_MOVES, "the game has over {MAX_MOVES} moves");
        let numbered = word.split_once('.').filter(|(number, _)| number.parse::<u16>().is_ok());
        let word = numbered.map_or(word, |(_, rest)| rest);
        if word.is_empty() {
            return Ok(());
        } else if RESULTS.iter().any(|result| result.0 == word) {
            self.result = Some(word);
            return Ok(());
        } else if let Some(point) = from_the_bottom(word, self.size()?) {
            self.stones.push((line, point));
        } else if let Some(colour) = COLOURS.iter().position(|it| it.eq_ignore_ascii_case(word)) {
            self.choice = Some((self.stones.len(), word));
            self.black = (self.turns + colour) % 2;
        } else if word != WAIT {
            bail!("{} is not a point such as h8", quoted(word));
        }
        self.turns += 1;
        Ok(())
    }

    fn add_to(mut self, tree: &mut TreeBuilder) -> Result<()> {
        // Old Renju games list both fifth moves, and then the chosen one again.
        let mut rejected = String::new();
        if let [_, _, _, _, (_, one), (_, other), (_, chosen), ..] = self.stones[..]
            && [one, other].contains(&chosen)
        {
            rejected = letters(if chosen == one { other } else { one });
            self.stones.drain(4..6);
        }
        // The tags name the seats, and the players may have swapped.
        let black = self.black;
        let size = self.size().with_context(|| format!("line {}", self.line))?;
        let name = |seat: usize| self.tag(["Black", "White"][seat]).unwrap_or_default();
        let given = self.result.or(self.tag("Result"));
        let result = match RESULTS.into_iter().find(|result| Some(result.0) == given) {
            Some((_, Some(seat))) if seat == black => "B+",
            Some((_, Some(_))) => "W+",
            Some(("*", _)) | None => "",
            Some(_) => "0",
        };
        tree.open()?;
        tree.root(self.line)?;
        tree.facts(&[
            ("SZ", &size.to_string()),
            ("RU", &self.rule(!rejected.is_empty())),
            ("PB", name(black)),
            ("PW", name(1 - black)),
            ("RE", result),
            ("DT", &self.tag("Date").unwrap_or_default().replace('.', "-")),
            ("PC", self.tag("Site").unwrap_or_default()),
            ("TM", self.tag("TimeControl").unwrap_or_default()),
            (OFFERS, &rejected),
        ])?;
        let turns = (1..).zip(Colour::BOTH.into_iter().cycle());
        for (&(line, point), (number, colour)) in self.stones.iter().zip(turns) {
            tree.node(line, Some(Move { colour, point: Some(point) }))?;
            let choice = self.choice.filter(|&(after, _)| after == number);
            choice.map(|(_, colour)| tree.property(SWAP, colour)).transpose()?;
        }
        tree.close();
        Ok(())
    }
}
