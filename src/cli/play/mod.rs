//! `shisan play`: a game against the engine in the terminal. See `docs/play.md`.

mod command;
mod game;
mod hint;
mod plain;
mod screen;
mod session;
mod storage;
mod terminal;
mod thinker;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::value_parser;
use game::{Game, Side};
use session::Session;
use storage::SettingsFile;

use crate::board::{Board, RuleName};

#[derive(clap::Args)]
pub struct Options {
    /// What wins [default: as last time, at first freestyle]
    #[arg(long, value_enum, ignore_case = true)]
    rule: Option<RuleName>,
    /// 1 is for a beginner and 10 is full strength [default: as last time, at first 3]
    #[arg(long, value_parser = value_parser!(u8).range(1..=10))]
    level: Option<u8>,
    /// The side of the board, 5 to 22
    #[arg(long, default_value_t = 15, value_parser = value_parser!(u8).range(5..=22))]
    size: u8,
    /// Your colour; Black moves first
    #[arg(long, alias = "color", value_enum, ignore_case = true, default_value = "black")]
    colour: Side,
    /// Two people at one keyboard
    #[arg(long)]
    two_players: bool,
    /// Do not mark Renju's forbidden points
    #[arg(long)]
    no_crosses: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let (settings, warning) = SettingsFile::open();
    let board = Board { rule: options.rule.unwrap_or(settings.values.rule), size: options.size };
    let mut session =
        Session::new(Game::new(board)?, options.level.unwrap_or(settings.values.level), settings);
    session.person = options.colour;
    session.two_players = options.two_players;
    session.crosses = !options.no_crosses;
    session.notes.extend(warning);
    session.remember();
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        terminal::run(&mut session)
    } else {
        plain::run(&mut session)
    }
}
