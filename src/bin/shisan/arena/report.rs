//! `shisan report`: the result of a match folder, or of all the shares of one match.

use std::path::PathBuf;

use anyhow::{Context, Result};
use shisan::toolkit::{
    arena::{Folder, Header, Page, Plan, Summary, Tally, read_games},
    files::{FilesInUse, Kind},
};

use super::tables;
use crate::{print_error, rows::RowsOption};

#[derive(clap::Args)]
pub struct Options {
    /// Folders written by `shisan match --out`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print one JSON object on standard output, and the table on standard error
    #[arg(long)]
    json: bool,
    /// Also write a web page with charts and every game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace FILE even if it is not a report as Shisan left it
    #[arg(long, requires = "html")]
    force: bool,
    #[command(flatten)]
    rows: RowsOption,
}

pub fn run(options: &Options) -> Result<()> {
    let of_match = options.folders.iter().flat_map(|folder| Folder::files(folder));
    let mut files = FilesInUse::default().with(of_match, "a file of the match");
    let target =
        options.html.as_deref().map(|path| files.target(path, Kind::MatchReport, options.force));
    let plan = common_plan(&options.folders)?;
    let mut page = target.transpose()?.map(|target| (Page::new(&plan, options.rows.get()), target));
    let mut tally = Tally::new(&plan);
    for folder in &options.folders {
        read_games(folder, &mut tally, |played, tally| {
            page.iter_mut().for_each(|(page, _)| page.add(played, tally));
        })?;
    }
    let summary = Summary::new(&tally, plan.total_games());
    if let Some((page, target)) = page {
        target.write(page.html(&summary))?;
    }
    tables::print(&summary, options.json)
}

/// It is as long as the share that has been extended furthest.
fn common_plan(folders: &[PathBuf]) -> Result<Plan> {
    let Header { mut plan, programs, .. } = Header::read(&folders[0])?;
    for folder in &folders[1..] {
        let (header, [other, first]) =
            (Header::read(folder)?, [folder.display(), folders[0].display()]);
        let same = plan.require_same(&header.plan);
        same.with_context(|| format!("{other} is not the match in {first}"))?;
        if header.programs != programs {
            print_error(format_args!("warning: {other} was played with other builds than {first}"));
        }
        plan.games = plan.games.max(header.plan.games);
    }
    Ok(plan)
}
