//! What a match is, what it leaves behind, and what that shows.

mod export;
mod folder;
mod plan;
mod ratings;
mod record;
mod statistics;
mod summary;
mod tally;

use std::path::PathBuf;

use anyhow::{Context, Result};
pub use folder::{Folder, Header};
pub use plan::{Entrant, Fixture, Plan, Shard};
pub use record::{Ending, Record, Winner};
pub use statistics::Sprt;
pub use summary::Summary;
pub use tally::Tally;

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
        folder::read_games(folder, &mut tally)?;
    }
    Summary::new(&tally, plan.total_games()).print(options.json)
}
