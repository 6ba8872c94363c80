//! Lists positions from games, and the wins that the brain's quick threat searches claim in them,
//! as a table for `shisan solve --suite FILE --verify`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use shisan::{
    Colour, Point,
    internals::{Board, StaticTactics, static_tactics, vcf},
};

use crate::games::store;

/// More than the search gives its leaves.
const LEAF_NODES: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A file of games
    games: PathBuf,
    /// Take one position in this many
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "id\trule\tsize\tblack\twhite\tto_move\tkind\tmove")?;
    let mut number = 0;
    store::for_each(&options.games, |game| {
        number += 1;
        let (mut position, mut stones) = (game.start()?, game.opening.clone());
        for turn in &game.turns {
            let mut board = Board::new(&position);
            if board.key().is_multiple_of(options.every) {
                let (kind, claim) = match static_tactics(&board) {
                    StaticTactics::Win(win) => ("static claim", Some(win)),
                    StaticTactics::Open => ("leaf claim", vcf(&mut board, LEAF_NODES)),
                    _ => ("", None),
                };
                let (kind, first) = claim
                    .map_or(("position", "-".into()), |win| (kind, win.first.point().to_string()));
                let of = |skip| {
                    String::from_iter(stones.iter().skip(skip).step_by(2).map(Point::to_string))
                };
                let mover = if position.to_move() == Colour::Black { "black" } else { "white" };
                let (id, rule) = (format!("{number}-{}", stones.len()), game.rule.number());
                writeln!(
                    output,
                    "{id}\t{rule}\t{}\t{}\t{}\t{mover}\t{kind}\t{first}",
                    game.size,
                    of(0),
                    of(1)
                )?;
            }
            position.play(turn.played)?;
            stones.push(turn.played);
        }
        Ok(())
    })
}
