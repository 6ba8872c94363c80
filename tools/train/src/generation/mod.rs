//! The loop that runs unattended: play, fit, test, promote. Run again after a kill, it goes on.

mod history;

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result};
use shisan::{
    Colour, Rule,
    internals::{
        Weights,
        features::{self, MODEL_ROWS, ROWS},
    },
    toolkit::arena::{Pentanomial, Shard},
};

use crate::{
    files,
    fit::{self, Schedule},
    games::{EngineConfig, League, selfplay},
    legacy,
    matches::duel,
    play,
};

/// The rules that have weights of their own, and the leagues that test them.
const GATES: [(&str, Rule, &[League]); 4] = [
    ("Freestyle", Rule::Freestyle, &[League::Freestyle15, League::Freestyle20]),
    ("Exact Five", Rule::ExactFive, &[League::Standard15]),
    ("Renju", Rule::Renju, &[League::Renju15]),
    ("Caro", Rule::CaroExact, &[League::Caro15]),
];
/// Unless told otherwise, a fit takes a step for this many new games. So a generation's time stays
/// the same as the folder grows, and each position is seen about five times in all.
const GAMES_PER_STEP: u64 = 8;

#[derive(clap::Args)]
pub struct Options {
    /// Holds all generations. Every file there named games-*.bin is learnt from
    folder: PathBuf,
    /// Start generations until those of the folder have taken this long together [default: make one]
    #[arg(long)]
    hours: Option<f64>,
    /// New games to play in each
    #[arg(long, default_value_t = 50_000)]
    games: u64,
    /// Added to the generation's number for its seed
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Nodes a move in the new games
    #[arg(long, default_value_t = selfplay::NODES)]
    nodes: u64,
    /// Nodes a move in the tests [default: four times --nodes]
    #[arg(long)]
    test_nodes: Option<u64>,
    /// Pairs of games in each rule's test, and against the folder's first weights
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(2..))]
    pairs: u64,
    /// Where else promoted weights go, such as src/engine/nnue/weights.bin
    #[arg(long)]
    install: Option<PathBuf>,
    #[command(flatten)]
    schedule: Schedule,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = &options.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let (best, first) = (folder.join("best.bin"), folder.join("first.bin"));
    if !best.exists() {
        files::replace(&best, Weights::built_in().file())?;
    }
    if !first.exists() {
        files::replace(&first, &files::read(&best)?)?;
    }
    let mut history = history::read(folder)?;
    loop {
        let is_free = |&number: &u32| !options.file("result", number, "txt").exists();
        let number = (1..).find(is_free).context("no number is free")?;
        history.retain(|milestone| milestone.0 < number);
        let (spent, started) = (history.last().map_or(0.0, |last| last.1), Instant::now());
        if options.hours.is_some_and(|hours| spent >= hours) {
            return Ok(());
        }

        let candidate = options.file("weights", number, "bin");
        if !candidate.exists() {
            options.play_and_fit(number, &best, &candidate)?;
        }
        // Once the winners are in `best`, their tests cannot be played again.
        let verdicts = options.file("verdicts", number, "txt");
        if !verdicts.exists() {
            files::replace(&verdicts, options.promote(number, &best, &candidate)?.as_bytes())?;
        }
        let mut summary = String::from_utf8(files::read(&verdicts)?)?;
        // The tests that chose the winners flatter them, so progress is measured by other games.
        let total = options.test([&best, &first], &League::FOR_TESTS, number, GATES.len())?;
        writeln!(
            summary,
            "generation {number}: {} against the first weights",
            duel::describe(total)
        )?;
        print!("{summary}");
        let hours = spent + started.elapsed().as_secs_f64() / 3600.0;
        history.push((number, hours, total.elo().unwrap_or_default()));
        history::write(&history, folder)?;
        files::replace(&options.file("result", number, "txt"), summary.as_bytes())?;
        fs::remove_file(verdicts)?;
        if options.hours.is_none() {
            return Ok(());
        }
    }
}

impl Options {
    fn file(&self, kind: &str, number: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("{kind}-{number:03}.{extension}"))
    }

    fn play_and_fit(&self, number: u32, best: &Path, candidate: &Path) -> Result<()> {
        play::run(&play::Options {
            tree_nodes: selfplay::TREE_NODES,
            out: self.file("games", number, "bin"),
            games: self.games,
            seed: self.seed.wrapping_add(number),
            shard: Shard { index: 1, count: 1 },
            nodes: self.nodes,
            weights: Some(best.into()),
            leagues: League::for_data(),
        })?;
        let mut games = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.starts_with("games-") && name.ends_with(".bin") {
                games.push(self.folder.join(name));
            }
        }
        games.sort();
        let mut schedule = self.schedule;
        if !legacy::began_fit(candidate)? {
            schedule.steps.get_or_insert(self.games.div_ceil(GAMES_PER_STEP).max(1).try_into()?);
        }
        fit::run(&fit::Options { games, out: candidate.into(), from: Some(best.into()), schedule })
    }

    /// Takes each rule's weights from the candidate if they score more than half. Over many
    /// generations that gains more than waiting for proof would.
    fn promote(&self, number: u32, best: &Path, candidate: &Path) -> Result<String> {
        let (mut summary, mut winners) = (String::new(), Vec::new());
        for (index, (name, rule, leagues)) in GATES.into_iter().enumerate() {
            let result = self.test([candidate, best], leagues, number, index)?;
            let wins = result.points() > result.count() as f64;
            if wins {
                winners.extend(
                    [Colour::Black, Colour::White].map(|colour| features::model(rule, colour)),
                );
            }
            let verdict = if wins { "promoted" } else { "not promoted" };
            writeln!(
                summary,
                "generation {number}, {name}: {}, {verdict}",
                duel::describe(result)
            )?;
        }
        if !winners.is_empty() {
            let merged =
                merge(&*files::weights(Some(best))?, &*files::weights(Some(candidate))?, &winners)?;
            for path in self.install.as_deref().into_iter().chain([best]) {
                files::replace(path, merged.file())?;
            }
        }
        Ok(summary)
    }

    /// Every test of every generation has openings of its own.
    fn test(
        &self,
        [first, second]: [&Path; 2],
        leagues: &[League],
        number: u32,
        index: usize,
    ) -> Result<Pentanomial> {
        let player = |path| {
            EngineConfig::new(Some(path), self.test_nodes.unwrap_or(self.nodes.saturating_mul(4)))
        };
        let seed = self
            .seed
            .wrapping_add(number)
            .wrapping_mul(GATES.len() as u32 + 1)
            .wrapping_add(index as u32);
        duel::play([&player(first)?, &player(second)?], leagues, self.pairs, seed)
    }
}

/// `old`, but with the models that start at the rows `winners` from `new`.
fn merge(old: &Weights, new: &Weights, winners: &[usize]) -> Result<Weights> {
    let source = |row: usize| if winners.contains(&(row - row % MODEL_ROWS)) { new } else { old };
    Weights::from_rows((0..ROWS).map(|row| source(row).row(row)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn train(folder: &Path, options: &str, paths: &[PathBuf]) {
        let small = "--games 150 --nodes 50 --pairs 8 --steps 3 --rate 9";
        crate::train(&format!("generation {small} {options}"), &[paths, &[folder.into()]].concat())
            .unwrap();
    }

    #[test]
    fn a_run_starts_from_the_built_in_weights_refuses_worse_ones_and_keeps_to_its_hours() {
        let folder = tempfile::tempdir().unwrap();
        let (path, installed) =
            (|name: &str| folder.path().join(name), folder.path().join("installed"));
        train(folder.path(), "--install", std::slice::from_ref(&installed));

        let read = |name: &str| fs::read(path(name)).unwrap();
        let result = String::from_utf8(read("result-001.txt")).unwrap();
        assert_eq!(result.matches("in 16 games, not promoted").count(), 4, "{result}");
        assert!(read("best.bin") == Weights::built_in().file());
        assert!(read("weights-001.bin") != read("best.bin") && !installed.exists());
        assert!(
            read("weights-001.bin.svg").starts_with(b"<svg")
                && read("history.svg").starts_with(b"<svg")
        );

        // As if killed in the last moment, after two hours.
        fs::write(path("history.csv"), [history::HEADER, "1,2.0,-9.0,0.0,9.0\n"].concat()).unwrap();
        fs::remove_file(path("result-001.txt")).unwrap();
        train(folder.path(), "--hours 0.000001", &[]);
        assert!(path("result-001.txt").exists() && !path("games-002.bin").exists());
        assert!(matches!(history::read(folder.path()).unwrap()[..], [(1, ..2.0, [_, 0.0, _])]));
    }

    #[test]
    fn a_promotion_changes_one_rule_alone() {
        let (old, new) = (Weights::blank(), Weights::built_in());
        let renju =
            [Colour::Black, Colour::White].map(|colour| features::model(Rule::Renju, colour));
        let merged = merge(&old, &new, &renju).unwrap();
        let is_new =
            |model: usize| (model..model + MODEL_ROWS).all(|row| merged.row(row) == new.row(row));
        assert!((0..ROWS).step_by(MODEL_ROWS).filter(|&model| is_new(model)).eq(renju));
        assert_eq!(merged.row(features::OUTPUT), old.row(features::OUTPUT));
    }
}
