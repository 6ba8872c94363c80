//! The options of `shisan match`, and the plan that they make.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use shisan::{
    Rule,
    internals::{OpeningRule, Rows, SeatedGame, Variant, written},
    toolkit::{
        arena::{CommandLine, DeadDraw, Entrant, Header, Plan, Shard, Sprt},
        opening_sets,
    },
};

use crate::{
    arguments::{EncodingOption, StartOption, VariantOptions},
    rows::RowsOption,
};

/// Gomocup's limit.
const RENJU_DRAW: u16 = 200;
const GAMES: u64 = 100;
/// The sequential test nearly always ends long before.
const SPRT_GAMES: u64 = 100_000;
const MAX_GAMES: u64 = 100_000_000;
/// The protocol's times are 32-bit, and the largest stands for "no limit".
const MAX_MS: u64 = i32::MAX as u64 - 1;
/// All that we write to a brain must fit into a pipe, so that one that never reads cannot block us.
const MAX_INFO_BYTES: usize = 8192;

#[derive(clap::Args)]
#[command(after_help = "In [N:]VALUE, N is a brain's place on the command line, from 1. \
    Without it the value is for every brain.\n\n\
    Example:\n  shisan match ./pbrain-new \"wine pbrain-old.exe\" --rule renju --turn-ms 200 --out results")]
#[command(mut_arg("start", |it| it.conflicts_with_all(["openings", "opening", "swap2"])))]
pub struct Options {
    /// Command lines that start Gomocup brains, or their zips. More than two play a round robin
    #[arg(required = true, num_args = 2.., value_name = "BRAIN")]
    brains: Vec<String>,
    #[command(flatten)]
    variant: VariantOptions,
    /// Games for each two brains, an even number. A larger one extends a match [default: 100, or 100000 with --sprt]
    #[arg(long, value_parser = value_parser!(u64).range(2..=MAX_GAMES))]
    games: Option<u64>,
    /// Play only the first brain against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Stop once it is clear whether the first brain leads by ELO0 or by ELO1. A gauntlet tests each opponent
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    /// Openings, one a line, as offsets or as h8i9 [default: built-in level ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingOption,
    #[command(flatten)]
    pub rows: RowsOption,
    #[command(flatten)]
    start: StartOption,
    /// Let the brains open by this rule, such as taraguchi-10, soosorv-8 or swap2. It sets the default for --rule
    #[arg(long, value_name = "RULE", conflicts_with_all = ["openings", "swap2"])]
    opening: Option<OpeningRule>,
    /// Let the brains open by Swap2 as in Gomocup
    #[arg(long, conflicts_with = "openings")]
    swap2: bool,

    /// Time for one move
    #[arg(long, help_heading = "Referee", default_value_t = 1000, value_parser = value_parser!(u64).range(..=MAX_MS))]
    turn_ms: u64,
    /// Time for all of a brain's moves in a game; 0 for no limit
    #[arg(long, help_heading = "Referee", default_value_t = 0, value_parser = value_parser!(u64).range(..=MAX_MS))]
    match_ms: u64,
    /// Time added to --match-ms after each move
    #[arg(long, help_heading = "Referee", default_value_t = 0, value_parser = value_parser!(u64).range(..=MAX_MS))]
    increment_ms: u64,
    /// How late a move may be
    #[arg(long, help_heading = "Referee", default_value_t = 1000, value_parser = value_parser!(u64).range(..=MAX_MS))]
    tolerance_ms: u64,
    /// Memory for each brain; 0 for no limit
    #[arg(long, help_heading = "Referee", default_value_t = 350)]
    memory_mb: u32,
    /// Call a draw at this many stones [default: 200 in Renju, else a full board]
    #[arg(long, help_heading = "Referee", value_name = "STONES", value_parser = value_parser!(u16).range(6..))]
    draw_after: Option<u16>,
    /// End a game when one brain announces a forced win and the other its loss
    #[arg(long, help_heading = "Referee")]
    adjudicate_wins: bool,
    /// Call a draw after MOVES moves in a row with scores within SCORE of 0 [default SCORE: 10]
    #[arg(long, help_heading = "Referee", value_name = "MOVES[,SCORE]")]
    adjudicate_draws: Option<DeadDraw>,

    /// A brain's name [default: its file's name]
    #[arg(long, help_heading = "Brains", value_name = "N:NAME")]
    name: Vec<ForBrain<String>>,
    /// A brain's working folder [default: the current one, or where its zip is unpacked]
    #[arg(long, help_heading = "Brains", value_name = "[N:]PATH")]
    dir: Vec<ForBrain<String>>,
    /// Send INFO thread_num
    #[arg(long, help_heading = "Brains", value_name = "[N:]COUNT")]
    threads: Vec<ForBrain<u16>>,
    /// Send INFO max_node. The clocks still apply
    #[arg(long, help_heading = "Brains", value_name = "[N:]COUNT")]
    nodes: Vec<ForBrain<u64>>,
    /// Multiply a brain's clocks
    #[arg(long, help_heading = "Brains", value_name = "[N:]FACTOR")]
    time_odds: Vec<ForBrain<f64>>,
    /// Send any other INFO line
    #[arg(long, help_heading = "Brains", value_name = "[N:]KEY=VALUE")]
    info: Vec<ForBrain<String>>,

    /// Games at a time
    #[arg(long, help_heading = "Running", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: u16,
    /// Leave a brain alone this long after its reply, for those that miss a very quick request
    #[arg(long, help_heading = "Running", default_value_t = 0)]
    pub rest_ms: u16,
    /// Save every game in this folder. The same command resumes from it
    #[arg(long, help_heading = "Running", value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also save each game's dialogue with the brains
    #[arg(long, help_heading = "Running", requires = "out")]
    pub log: bool,
    /// Play only share I of N, counted from 1
    #[arg(long, help_heading = "Running", value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Print one JSON object on standard output, and the table on standard error
    #[arg(long, help_heading = "Running")]
    pub json: bool,
}

/// A value for one brain, numbered from 1, or for all.
#[derive(Clone)]
struct ForBrain<T> {
    brain: Option<usize>,
    value: T,
}

impl<T: FromStr<Err: Display>> FromStr for ForBrain<T> {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(!text.contains(char::is_control), "control characters are not allowed");
        let numbered = text
            .split_once(':')
            .and_then(|(brain, value)| Some((Some(brain.parse().ok()?), value)));
        let (brain, value) = numbered.unwrap_or((None, text));
        Ok(Self { brain, value: value.parse().map_err(|error| anyhow!("{error}"))? })
    }
}

impl Options {
    fn variant(&self) -> Variant {
        let implied = self.opening.map(OpeningRule::usual_rule).or(self.start.rule());
        self.variant.or(implied.unwrap_or(Variant::DEFAULT.rule))
    }

    pub(super) fn commands(&self) -> Result<Vec<CommandLine>> {
        let parse = |(index, text): (usize, &String)| {
            let dir = self.values(&self.dir, index)?.pop();
            CommandLine::parse(text, dir.as_deref().map(Path::new), self.variant())
                .with_context(|| format!("bad brain {text:?}"))
        };
        self.brains.iter().enumerate().map(parse).collect()
    }

    pub(super) fn header(&self, commands: &[CommandLine]) -> Result<Header> {
        let games = self.games.unwrap_or(if self.sprt.is_some() { SPRT_GAMES } else { GAMES });
        ensure!(
            games.is_multiple_of(2),
            "--games must be even, since games come in colour-swapped pairs"
        );
        ensure!(
            self.sprt.is_none() || commands.len() == 2 || self.gauntlet,
            "--sprt needs two brains, or --gauntlet"
        );
        ensure!(self.increment_ms == 0 || self.match_ms > 0, "--increment-ms needs --match-ms");
        let mut brains: Vec<Entrant> = Vec::new();
        for (index, command) in commands.iter().enumerate() {
            let mut entrant = self.entrant(index, command)?;
            while brains.iter().any(|other| other.name == entrant.name) {
                entrant.name += &format!(" ({})", index + 1);
            }
            brains.push(entrant);
        }
        let variant = self.variant();
        self.opening.map(|rule| SeatedGame::new(&variant.empty()?, rule)).transpose()?;
        let full = u16::from(variant.size).pow(2);
        let usual_draw = if variant.rule == Rule::Renju { RENJU_DRAW } else { full };
        let plan = Plan {
            brains,
            variant,
            games,
            gauntlet: self.gauntlet,
            turn_ms: self.turn_ms,
            match_ms: Some(self.match_ms).filter(|&ms| ms > 0),
            increment_ms: self.increment_ms,
            tolerance_ms: self.tolerance_ms,
            memory_mb: Some(self.memory_mb.into()).filter(|&mb| mb > 0),
            draw_after: self.draw_after.unwrap_or(usual_draw).min(full),
            adjudicate_wins: self.adjudicate_wins,
            adjudicate_draws: self.adjudicate_draws,
            swap2: self.swap2,
            opening_rule: self.opening,
            sprt: self.sprt,
            openings: self.opening_lines(variant)?,
        };
        let programs = commands.iter().map(CommandLine::checksum).collect();
        let is_built_in = self.openings.is_none() && !self.start.is_given();
        Ok(Header::new(plan, self.shard, is_built_in, programs))
    }

    fn opening_lines(&self, variant: Variant) -> Result<Vec<String>> {
        if let Some(stones) = self.start.stones(variant.size, Rows::Top) {
            return Ok(vec![written(&stones)]);
        }
        let stored = self.out.as_deref().map(Header::read_if_any).transpose()?.flatten();
        let openings = match (&self.openings, stored) {
            _ if self.swap2 || self.opening.is_some() => Vec::new(),
            (Some(path), _) => {
                opening_sets::file::read(path, variant, self.rows.get(), self.text.encoding)?
            }
            // A match goes on with the set that it began with, whatever this release has built in.
            (None, Some(stored)) if stored.built_in_openings && stored.plan.variant == variant => {
                return Ok(stored.plan.openings);
            }
            (None, _) => opening_sets::built_in(variant)?,
        };
        Ok(openings.iter().map(|moves| written(moves)).collect())
    }

    fn entrant(&self, index: usize, command: &CommandLine) -> Result<Entrant> {
        let name = self
            .values(&self.name, index)?
            .pop()
            .map_or_else(|| command.name(), |name| name.trim().to_owned());
        ensure!(!name.is_empty(), "brain {} has an empty name", index + 1);
        let time_odds = self.values(&self.time_odds, index)?.pop().unwrap_or(1.0);
        ensure!((0.001..=1000.0).contains(&time_odds), "--time-odds must be from 0.001 to 1000");

        let mut info = Vec::new();
        info.extend(
            self.values(&self.threads, index)?
                .pop()
                .map(|n| ("thread_num".to_owned(), n.to_string())),
        );
        info.extend(
            self.values(&self.nodes, index)?.pop().map(|n| ("max_node".to_owned(), n.to_string())),
        );
        let settings = self.values(&self.info, index)?;
        ensure!(settings.concat().len() <= MAX_INFO_BYTES, "--info is over {MAX_INFO_BYTES} bytes");
        for setting in settings {
            let parts =
                setting.split_once('=').filter(|(key, _)| key.split_whitespace().count() == 1);
            let (key, value) =
                parts.with_context(|| format!("--info {setting:?} is not KEY=VALUE"))?;
            info.push((key.trim().to_owned(), value.trim().to_owned()));
        }
        let dir = self.values(&self.dir, index)?.pop();
        Ok(Entrant { name, command: self.brains[index].clone(), dir, time_odds, info })
    }

    /// The values that apply to a brain: first those for all, then its own.
    fn values<T: Clone>(&self, given: &[ForBrain<T>], index: usize) -> Result<Vec<T>> {
        for brain in given.iter().filter_map(|given| given.brain) {
            ensure!(
                (1..=self.brains.len()).contains(&brain),
                "there is no brain {brain}: they are numbered 1 to {}",
                self.brains.len()
            );
        }
        let of = |brain| {
            given.iter().filter(move |given| given.brain == brain).map(|given| given.value.clone())
        };
        Ok(of(None).chain(of(Some(index + 1))).collect())
    }
}
