//! The options that several subcommands share.

use std::{ops::RangeInclusive, path::Path};

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use shisan::{
    Colour, Encoding, Point, ReadOptions, Rule,
    internals::{
        RULES, Rows, SIZES, StandardOpening, Variant,
        formats::{self, Record, colour_named, rule_aliases, rule_by_keyword, rule_keyword},
        written,
    },
    toolkit::files::{FilesInUse, Kind, Target, browse},
};

use crate::rows::RowsOption;

pub fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    let values = RULES.map(|rule| {
        let what = match rule {
            Rule::Freestyle => "Five or more win",
            Rule::ExactFive => "Exactly five win; also called standard",
            Rule::Renju => "Black has forbidden moves",
            Rule::Caro => "A five must not be blocked at both ends; six win",
            _ => "Like caro, but six do not win",
        };
        let help = format!("{what} (Gomocup rule {})", rule.number());
        PossibleValue::new(rule_keyword(rule)).aliases(rule_aliases(rule)).help(help)
    });
    PossibleValuesParser::new(values).try_map(|word| rule_by_keyword(&word).ok_or("not a rule"))
}

pub fn colour_parser() -> impl TypedValueParser<Value = Colour> {
    let values = ["black", "white"].map(|name| PossibleValue::new(name).alias(&name[..1]));
    PossibleValuesParser::new(values).try_map(|word| colour_named(&word).ok_or("not a colour"))
}

pub fn within(range: RangeInclusive<u8>) -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(i64::from(*range.start())..=i64::from(*range.end()))
}

#[derive(Clone, Copy, clap::Args)]
pub struct VariantOptions {
    /// What wins [default: freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// The side of the board, 5 to 22
    #[arg(long, default_value_t = Variant::DEFAULT.size, value_parser = within(SIZES))]
    size: u8,
}

impl VariantOptions {
    /// With this rule, if none is given.
    pub fn or(self, rule: Rule) -> Variant {
        Variant { rule: self.rule.unwrap_or(rule), size: self.size }
    }
}

impl From<VariantOptions> for Variant {
    fn from(options: VariantOptions) -> Self {
        options.or(Self::DEFAULT.rule)
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct StartOption {
    /// Begin with one of Renju's 26 openings, such as kagetsu or D4
    #[arg(long, value_name = "NAME")]
    start: Option<StandardOpening>,
}

impl StartOption {
    pub fn is_given(self) -> bool {
        self.start.is_some()
    }

    /// The rule that it implies.
    pub fn rule(self) -> Option<Rule> {
        self.start.map(|_| Rule::Renju)
    }

    pub fn stones(self, size: u8, rows: Rows) -> Option<[Point; 3]> {
        Some(self.start?.moves(Variant { size, ..Variant::DEFAULT }.centre(), rows))
    }

    /// The opening's moves, and then these.
    pub fn before(self, moves: Option<&str>, options: ReadOptions) -> Option<String> {
        match self.stones(options.size.unwrap_or(Variant::DEFAULT.size), options.rows) {
            Some(stones) => Some(format!("{} {}", written(&stones), moves.unwrap_or_default())),
            None => moves.map(str::to_owned),
        }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct EncodingOption {
    /// The encoding of the file that is read, such as gbk or windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct ForceOption {
    /// Replace the file that is written even if it is not as Shisan left it
    #[arg(long)]
    force: bool,
}

impl ForceOption {
    pub fn target(self, path: &Path, kind: Kind, files: &mut FilesInUse) -> Result<Target> {
        files.target(path, kind, self.force)
    }
}

#[derive(clap::Args)]
pub struct FileOptions {
    /// What wins [default: what the file says, else freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// The side of the board, 5 to 22 [default: what the file says, else 15]
    #[arg(long, value_parser = within(SIZES))]
    size: Option<u8>,
    /// Which game of a file that has several, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Which line of a game with variations, from 1 for the main line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    variation: Option<u32>,
    /// The first line that starts with these moves, such as h8i9
    #[arg(long, value_name = "MOVES", conflicts_with = "variation")]
    pub through: Option<String>,
    #[command(flatten)]
    text: EncodingOption,
    #[command(flatten)]
    rows: RowsOption,
}

impl FileOptions {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.rule, options.size) = (self.rule, self.size);
        (options.game, options.variation) = (self.game, self.variation);
        (options.encoding, options.rows) = (self.text.encoding, self.rows.get());
        options
    }

    /// The chosen line.
    pub fn read(&self, file: &Path) -> Result<Record> {
        self.read_through(file, self.through.as_deref())
    }

    /// With these moves in place of `--through`.
    pub fn read_through(&self, file: &Path, moves: Option<&str>) -> Result<Record> {
        let options = self.options();
        let Some(moves) = moves else { return formats::read(file, options) };
        let path = browse::path_of(moves, options)?;
        browse::line_through(&formats::read_tree(file, options)?, &path, options)
    }
}
