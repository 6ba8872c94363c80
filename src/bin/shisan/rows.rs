//! Which way rows count: the option, and `shisan rows`, which sets its default.

use std::{
    io::{self, Write},
    sync::LazyLock,
};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shisan::internals::Rows;

use crate::{preferences::PreferencesFile, print_error::print_error};

fn parser() -> impl TypedValueParser<Value = Rows> {
    let rows =
        |word: String| if word.eq_ignore_ascii_case("top") { Rows::Top } else { Rows::Bottom };
    PossibleValuesParser::new(["top", "bottom"]).map(rows)
}

#[derive(Clone, Copy, clap::Args)]
pub struct RowsOption {
    /// Where row 1 is; Renju players count from the bottom [default: as `shisan rows` set, else top]
    #[arg(long, value_parser = parser(), ignore_case = true)]
    pub rows: Option<Rows>,
}

impl RowsOption {
    pub fn get(self) -> Rows {
        static REMEMBERED: LazyLock<Rows> = LazyLock::new(|| {
            let (settings, warning) = PreferencesFile::open();
            warning.iter().for_each(print_error);
            settings.values.rows.unwrap_or_default()
        });
        self.rows.unwrap_or_else(|| *REMEMBERED)
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Where row 1 is from now on
    #[arg(value_parser = parser(), ignore_case = true)]
    side: Option<Rows>,
}

pub fn run(options: &Options) -> Result<()> {
    let (mut settings, warning) = PreferencesFile::open();
    warning.iter().for_each(print_error);
    if let Some(rows) = options.side {
        settings
            .remember_rows(rows)
            .context("the settings were not saved")?
            .iter()
            .for_each(print_error);
    }
    Ok(writeln!(io::stdout(), "{}", direction(settings.values.rows.unwrap_or_default()))?)
}

pub fn direction(rows: Rows) -> String {
    format!("Rows count from the {rows}.")
}
