//! `shisan report`: the result of a match folder, or of all the shares of one match.

use std::path::PathBuf;

use anyhow::{Context, Result};
use shisan::internals::arena::{Header, Summary, Tally, read_games};

use super::tables;

#[derive(clap::Args)]
pub struct Options {
    /// Folders written by `shisan match --out`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print one JSON object on standard output, and the table on standard error
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let first = &options.folders[0];
    let Header { plan, programs, .. } = Header::read(first)?;
    let mut tally = Tally::new(&plan);
    for folder in &options.folders {
        let (header, names) = (Header::read(folder)?, [folder.display(), first.display()]);
        let same = plan.require_same(&header.plan);
        same.with_context(|| format!("{} is not the match in {}", names[0], names[1]))?;
        if header.programs != programs {
            eprintln!("warning: {} was played with other builds than {}", names[0], names[1]);
        }
        read_games(folder, &mut tally)?;
    }
    tables::print(&Summary::new(&tally, plan.total_games()), options.json)
}
