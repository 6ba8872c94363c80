//! `history.csv`, which says how strong each generation's best weights were, and its picture.

use std::{fmt::Write, path::Path};

use anyhow::{Context, Result};

use crate::{files, plots};

pub const HEADER: &str = "generation,hours,elo_low,elo,elo_high\n";
const FILE: &str = "history.csv";

/// The generation, the hours so far, and the best weights' Elo against the first ones between the ends
/// of its interval.
pub type Milestone = (u32, f64, [f64; 3]);

pub fn read(folder: &Path) -> Result<Vec<Milestone>> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let read = || csv::Reader::from_path(&path)?.deserialize().collect::<csv::Result<_>>();
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(history: &[Milestone], folder: &Path) -> Result<()> {
    let mut table = HEADER.to_owned();
    for (number, hours, [low, elo, high]) in history {
        writeln!(table, "{number},{hours:.6},{low:.1},{elo:.1},{high:.1}")?;
    }
    files::replace(&folder.join(FILE), table.as_bytes())?;
    let points = Vec::from_iter(history.iter().map(|&(_, hours, elo)| (hours, elo)));
    plots::elo(&points, &folder.join("history.svg"))
}
