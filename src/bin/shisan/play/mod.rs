//! `shisan play`: a game against the engine in the terminal. See `docs/play.md`.

mod files;
mod input;
mod plain;
mod screen;
mod search_worker;
mod session;
mod terminal;

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};
use session::PlaySession;
use shisan::{
    Colour, Rule,
    internals::{LEVELS, OpeningRule, SIZES, Variant},
    toolkit::play::new_game,
};

use crate::{
    arguments::{StartOption, colour_parser, rule_parser, within},
    preferences::PreferencesFile,
    rows::RowsOption,
};

#[derive(clap::Args)]
pub struct Options {
    /// What wins [default: as last time, at first freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// Open by this rule, such as taraguchi-10, soosorv-8 or swap2. It sets the default for --rule
    #[arg(long, value_name = "RULE")]
    opening: Option<OpeningRule>,
    #[command(flatten)]
    start: StartOption,
    /// 1 is for a beginner and 10 is full strength [default: as last time, at first 3]
    #[arg(long, value_parser = within(LEVELS))]
    level: Option<u8>,
    /// The side of the board, 5 to 22
    #[arg(long, default_value_t = Variant::DEFAULT.size, value_parser = within(SIZES))]
    size: u8,
    /// Your colour; Black moves first, and opens under an opening rule
    #[arg(long, alias = "color", value_parser = colour_parser(), ignore_case = true, default_value = "black")]
    colour: Colour,
    /// Two people at one keyboard
    #[arg(long)]
    two_players: bool,
    /// Do not mark Renju's forbidden points
    #[arg(long)]
    no_crosses: bool,
    #[command(flatten)]
    rows: RowsOption,
}

pub fn run(options: &Options) -> Result<()> {
    let (settings, warning) = PreferencesFile::open();
    let rule =
        options.rule.or(options.opening.map(OpeningRule::usual_rule)).or(options.start.rule());
    let variant = Variant { rule: rule.unwrap_or(settings.values.rule), size: options.size };
    let mut game = new_game(variant, options.opening)?;
    let rows = options.rows.rows.or(settings.values.rows).unwrap_or_default();
    if let Some(stones) = options.start.stones(variant.size, rows) {
        game.lay(&stones).context("the opening rule does not allow that --start")?;
    }
    let mut session =
        PlaySession::new(game, options.level.unwrap_or(settings.values.level), settings);
    session.rows = rows;
    session.human_game.person = session.human_game.game.seat_of(options.colour);
    session.human_game.two_players = options.two_players;
    session.crosses = !options.no_crosses;
    session.notes.extend(warning);
    session.remember();
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        terminal::run(&mut session)
    } else {
        plain::run(&mut session)
    }
}
