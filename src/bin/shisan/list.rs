//! `shisan list`: a collection's games, or a tree's branches.

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::Result;
use shisan::{
    Move, Point, ReadOptions,
    internals::{
        formats::{self, tree::GameTree},
        sanitise,
    },
    toolkit::files::browse,
};

use crate::{arguments::FileOptions, print_error::print_error, rows::direction, source};

const SHOWN_MOVES: usize = 7;
const SHOWN_COMMENT: usize = 60;

#[derive(clap::Args)]
#[command(
    mut_arg("variation", |it| it.hide(true).conflicts_with("file")),
    after_help = "Examples:\n  shisan list games.rif\n  shisan list openings.lib h8i9 --rows bottom"
)]
pub struct Options {
    /// A game file
    file: PathBuf,
    /// Show the branches after these moves, such as h8i9, or those of a link
    #[arg(conflicts_with = "through")]
    moves: Vec<String>,
    #[command(flatten)]
    reading: FileOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let read = options.reading.options();
    let moves = options.reading.through.clone().unwrap_or(options.moves.join(" "));
    let path = browse::path_of(&moves, read)?;
    let tree = formats::read_tree(&options.file, read)?;
    source::mention_notes(&tree.notes, Some(&options.file));
    let ([games, lines], nodes) = (tree.among, tree.ids().len());
    let moves = tree.nodes().filter(|node| node.played.is_some()).count();
    print_error(format_args!("Games: {games}, lines: {lines}, moves: {moves}, nodes: {nodes}."));
    print_error(direction(read.rows));
    let mut output = BufWriter::new(io::stdout().lock());
    match games > 1 && path.is_empty() && read.game.is_none() {
        true => list_games(&mut output, &tree, read)?,
        false => list_branches(&mut output, &tree, &path, read)?,
    }
    Ok(output.flush()?)
}

fn list_games(output: &mut impl Write, tree: &GameTree, read: ReadOptions) -> Result<()> {
    writeln!(output, "game\tblack\twhite\tresult\tdate\tmoves\tstart")?;
    for (number, root) in (1..).zip(browse::games(tree)) {
        let record = browse::main_line(tree, root, read);
        let fact = |key| record.as_ref().map_or(tree.node(root).get(key), |it| it.fact(key));
        let facts =
            ["PB", "PW", "RE", "DT"].map(|key| sanitise(fact(key).unwrap_or("-"))).join("\t");
        let moves = match &record {
            Ok(record) => {
                let start = record.moves.iter().take(SHOWN_MOVES).map(|it| name(it.played));
                format!("{}\t{}", record.moves.len(), Vec::from_iter(start).join(" "))
            }
            Err(error) => format!("-\t{}", sanitise(&format!("{error:#}"))),
        };
        writeln!(output, "{number}\t{facts}\t{moves}")?;
    }
    Ok(())
}

fn list_branches(
    output: &mut impl Write,
    tree: &GameTree,
    path: &[Option<Point>],
    read: ReadOptions,
) -> Result<()> {
    let branches = browse::branches(tree, path, read)?;
    if branches.turned > 0 {
        print_error(format_args!(
            "Lines that reach the position turned, mirrored or in another order: {}. \
            Their moves are turned to yours, but not the points in their comments.",
            branches.turned
        ));
    }
    if let Some(fault) = &branches.fault {
        print_error(format_args!("Lines with a damaged move are left out, as at {fault:#}."));
    }
    writeln!(output, "move\tlines\tlabel\tcomment")?;
    for branch in branches.all {
        let comment = branch.node.get("C").unwrap_or_default().trim();
        let comment = sanitise(&String::from_iter(comment.chars().take(SHOWN_COMMENT)));
        let (next, label) = (branch.next.map_or("end".into(), name), branch.label.unwrap_or(""));
        writeln!(output, "{next}\t{}\t{}\t{comment}", branch.lines, sanitise(label))?;
    }
    Ok(())
}

fn name(played: Move) -> String {
    played.point.map_or("pass".into(), |point| point.to_string())
}
