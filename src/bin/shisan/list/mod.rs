//! `shisan list`: a collection's games, or what follows a position. See `docs/files.md`.

mod games;
mod moves;

use std::{
    fmt::Display,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use shisan::{
    Colour, Move, ReadOptions,
    internals::{
        RULES, SIZES,
        formats::{self, tree::GameTree},
        move_name,
    },
    toolkit::files::{
        GameFilter, PlayedUnder, Years, browse,
        explorer::{ListedGame, chosen_games, explore},
    },
};

use crate::{
    arguments::{FileOptions, StartOption, colour_parser},
    print_error::print_error,
    rows::direction,
    source,
};

/// How many damaged games are named in a message.
const SHOWN_DAMAGE: usize = 5;

#[derive(clap::Args)]
#[command(
    mut_arg("variation", |it| it.hide(true).conflicts_with("file")),
    after_help = "Examples:\n  shisan list games.rif\n  shisan list openings.lib h8i9 --rows bottom\n  \
    shisan list games.rif --start kagetsu --only-rule renju --years 2015- --player ann"
)]
pub struct Options {
    /// A game file
    file: PathBuf,
    /// The position after these moves, such as h8i9, or that of a link
    #[arg(conflicts_with = "through")]
    moves: Vec<String>,
    #[command(flatten)]
    start: StartOption,
    /// What the rows are [default: moves, but a collection's games if no position is given]
    #[arg(long, value_enum, value_name = "WHAT")]
    show: Option<Shown>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: FileOptions,
    #[command(flatten)]
    filter: FilterOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shown {
    /// The moves that follow the position
    Moves,
    /// The games that reach it
    Games,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct FilterOptions {
    /// Only the games of players with this in their name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those in which that player had this colour
    #[arg(long, alias = "color", value_parser = colour_parser(), ignore_case = true, requires = "player")]
    colour: Option<Colour>,
    /// Only the games under this rule or opening rule, such as renju or taraguchi-10
    #[arg(long, value_name = "RULE")]
    only_rule: Option<PlayedUnder>,
    /// Only the games of these years, such as 2019, 2015-2019, 2015- or -2019
    #[arg(long, allow_hyphen_values = true)]
    years: Option<Years>,
}

impl FilterOptions {
    fn filter(&self) -> GameFilter {
        let (player, years) = (self.player.clone(), self.years.clone());
        GameFilter { player, colour: self.colour, rule: self.only_rule, years }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (read, filter) = (options.reading.options(), options.filter.filter());
    let moves = options.reading.through.clone().unwrap_or(options.moves.join(" "));
    let path = browse::path_of(&options.start.before(Some(&moves), read).unwrap_or(moves), read)?;
    let tree = formats::read_tree(&options.file, read)?;
    source::mention_notes(&tree.notes, Some(&options.file));
    let ([games, lines], nodes) = (tree.among, tree.ids().len());
    let moves = tree.nodes().filter(|node| node.played.is_some()).count();
    print_error(format_args!("Games: {games}, lines: {lines}, moves: {moves}, nodes: {nodes}."));
    print_error(direction(read.rows));

    let chosen = chosen_games(&tree, read, &filter)?;
    if !filter.admits_all() {
        ensure!(options.json || !chosen.is_empty(), "no game meets the filters");
        print_error(format_args!("Games that meet the filters: {}.", chosen.len()));
    }
    let is_collection = games > 1 && read.game.is_none();
    let usual = if is_collection && path.is_empty() { Shown::Games } else { Shown::Moves };
    let mut output = BufWriter::new(io::stdout().lock());
    let view = View { tree: &tree, read, is_json: options.json };
    match options.show.unwrap_or(usual) {
        Shown::Games if path.is_empty() => games::write(&mut output, view, chosen.iter())?,
        shown => {
            let mut found = explore(&tree, &chosen, &path, read);
            if let Some(miss) = found.miss.take().filter(|_| !options.json) {
                return Err(miss);
            }
            let damaged = Vec::from_iter(chosen.iter().filter(|game| game.damage.is_some()));
            match &found.fault {
                _ if is_collection && !damaged.is_empty() => mention_damage(&damaged),
                Some(fault) => print_error(format_args!(
                    "Lines with a damaged move are left out, as at {fault:#}."
                )),
                None => {}
            }
            let mut reaching = Vec::from_iter(found.all.iter().flat_map(|it| &it.games).copied());
            reaching.sort_unstable_by_key(|game| game.number);
            mention_mixtures(&reaching);
            if let Shown::Games = shown {
                games::write(&mut output, view, reaching.into_iter())?;
            } else {
                let is_told = |it: &ListedGame| it.black.or(it.white).or(it.result).is_some();
                let has_players = is_collection && chosen.iter().any(is_told);
                moves::write(&mut output, view, found, has_players, &damaged)?;
            }
        }
    }
    Ok(output.flush()?)
}

/// What both tables are made from.
#[derive(Clone, Copy)]
struct View<'a> {
    tree: &'a GameTree,
    read: ReadOptions,
    is_json: bool,
}

fn mention_damage(damaged: &[&ListedGame]) {
    let count = damaged.len();
    print_error(format_args!("Damaged games, which count up to their last sound move: {count}."));
    for ListedGame { number, damage, .. } in damaged.iter().take(SHOWN_DAMAGE) {
        damage.iter().for_each(|why| print_error(format_args!("Game {number}, {why:#}.")));
    }
}

/// renju.net has Renju and Gomoku in one file, and a score over both means little.
fn mention_mixtures(games: &[&ListedGame]) {
    if let Some(counts) = mixture(games, RULES, |game| game.rule) {
        print_error(format_args!("These games mix rules: {counts}; --only-rule keeps one."));
    }
    if let Some(counts) = mixture(games, SIZES, |game| game.size) {
        print_error(format_args!("These games mix board sizes: {counts}."));
    }
}

/// How many games are of each kind, if they are of several.
fn mixture<T: Copy + Display + PartialEq>(
    games: &[&ListedGame],
    kinds: impl IntoIterator<Item = T>,
    kind_of: impl Fn(&ListedGame) -> Option<T>,
) -> Option<String> {
    let counts = Vec::from_iter(kinds.into_iter().filter_map(|kind| {
        let count = games.iter().filter(|game| kind_of(game) == Some(kind)).count();
        (count > 0).then(|| format!("{count} of {kind}"))
    }));
    (counts.len() > 1).then(|| counts.join(", "))
}

fn name(played: Move) -> String {
    move_name(played.point)
}
