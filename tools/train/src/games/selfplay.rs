//! Plays the games that the weights are fitted to.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use shisan::{
    Assessment, Engine, Game, Point, Position, Report, Verdict,
    internals::{self, Bound, Cell, DatagenOptions, labelled_search},
    toolkit::arena::Shard,
};

use super::{
    League, Player, openings,
    record::{Label, Record, Turn, WIN},
    sample_rate::sample_rate,
    store::Writer,
};
use crate::progress;

/// The network is short of positions, not of depth, so the searches are small.
pub const NODES: u64 = 700;
/// Root moves within this of the best get an exact score.
const MARGIN: i32 = 60;
/// The network mostly judges positions that no game would reach. So up to this many of each turn's
/// tree get a search of their own.
const TREE_POSITIONS: usize = 3;
pub const TREE_NODES: u64 = 250;
/// A real tree is deeper than these. So each such search gives the next position, up to so many.
const CHAIN: usize = 3;
/// A move that is this much worse than another is played e times less often.
const TEMPERATURE: f32 = 15.0;
/// One move in this many is a slip.
const SLIP_ODDS: u32 = 30;
/// An opening may favour a side by one of these, since many that tournaments call level do.
const MAX_LEADS: [u32; 4] = [160, 160, 160, 400];
/// Where Gomocup calls a game of Renju drawn.
const MAX_STONES: usize = 200;
/// Games that each thread plays between two writes.
const BATCH: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// The file to append to. Run again, the same command goes on where it was cut off
    pub out: PathBuf,
    /// How many games the file, or the files of all shards together, should hold
    #[arg(long)]
    pub games: u64,
    /// Give each run its own, and all shards of a run the same
    #[arg(long)]
    pub seed: u32,
    /// Play only share I of N, as in 2/8. Each share needs its own file
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Nodes a move, after which no new iteration starts
    #[arg(long, default_value_t = NODES)]
    pub nodes: u64,
    /// The same for a tree position
    #[arg(long, default_value_t = TREE_NODES)]
    pub tree_nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    pub weights: Option<PathBuf>,
    /// Played in turn [default: every rule, with a few games on small boards]
    #[arg(long, value_delimiter = ',', value_enum)]
    #[arg(default_values_t = League::for_data(), hide_default_value = true)]
    pub leagues: Vec<League>,
}

pub fn run(options: &Options) -> Result<()> {
    let player = Player::new(options.weights.as_deref(), options.nodes)?;
    let mut writer = Writer::open(&options.out)?;
    let (first, count) = (options.shard.index - 1, options.shard.count);
    let wanted = options.games.saturating_sub(first).div_ceil(count);
    let bar = progress::bar("games", writer.games, wanted);
    while writer.games < wanted {
        let batch = BATCH * rayon::current_num_threads() as u64;
        let games = (writer.games..wanted.min(writer.games + batch)).into_par_iter().map(|index| {
            let number = first + index * count;
            let league = options.leagues[number as usize % options.leagues.len()];
            let mut rng = Rng::with_seed(u64::from(options.seed) << 32 | number);
            play(&player, options.tree_nodes, league, &mut rng).inspect(|_| bar.inc(1))
        });
        for game in games.collect::<Result<Vec<_>>>()? {
            writer.append(&game)?;
        }
    }
    Ok(())
}

pub fn play(player: &Player, tree_nodes: u64, league: League, rng: &mut Rng) -> Result<Record> {
    let max_lead = MAX_LEADS[rng.usize(..MAX_LEADS.len())];
    let mut record = openings::level(player, league, max_lead, openings::QUICK_NODES, rng)?;
    let (mut game, mut engine) = (Game::starting_at(record.start()?), player.engine());
    let wanted =
        DatagenOptions { soft_nodes: player.nodes, margin: MARGIN, tree_positions: TREE_POSITIONS };
    while game.outcome().is_none() && record.opening.len() + record.turns.len() < MAX_STONES {
        let (report, found) = labelled_search(&mut engine, game.position(), wanted)?;
        let turn = record.turns.len() as u8;
        let exact = found.iter().filter(|found| found.bound == Bound::Exact);
        let (tree, mut labels): (Vec<_>, Vec<_>) =
            exact.map(|found| label(turn, found)).partition(Label::is_tree_position);
        let mut played = report.best;
        if let Assessment::Estimate(_) = report.assessment {
            played = vary(game.position(), &report, &labels, rng);
            let sample_rate = sample_rate(&record.turns, score(&report));
            for label in tree.into_iter().filter(|_| rng.f32() < sample_rate) {
                labels.extend(chain(&mut engine, tree_nodes, game.position(), label)?);
            }
        }
        record.turns.push(Turn { played, best: report.best, score: score(&report) });
        record.labels.extend(labels);
        if matches!(report.assessment, Assessment::Win(..=5) | Assessment::Loss(..=2)) {
            return Ok(record);
        }
        game.play(played)?;
    }
    record.drawn = game.outcome().is_none_or(|outcome| outcome.winner().is_none());
    Ok(record)
}

fn label(turn: u8, found: &internals::Label) -> Label {
    let score = found.score.to_raw();
    Label {
        turn,
        path: found.path.iter().map(|cell| cell.point()).collect(),
        score: if found.score.is_decided() { WIN * score.signum() } else { score },
        bound: found.bound,
        depth: found.depth.times(1).clamp(0, u8::MAX.into()) as u8,
        best: (found.best != Cell::NOWHERE).then(|| found.best.point()),
    }
}

/// A tree position of `root` and others below it, each with what its own search finds.
fn chain(engine: &mut Engine, nodes: u64, root: &Position, first: Label) -> Result<Vec<Label>> {
    let (mut position, mut path, mut labels) = (root.clone(), first.path.clone(), Vec::new());
    let wanted = DatagenOptions { soft_nodes: nodes, margin: 0, tree_positions: 1 };
    let mut played = 0;
    while labels.len() < CHAIN {
        for &point in &path[played..] {
            position.play(point)?;
        }
        played = path.len();
        let (report, found) = labelled_search(engine, &position, wanted)?;
        let (score, best) = (score(&report), Some(report.best));
        let depth = report.depth.try_into().unwrap_or(u8::MAX);
        labels.push(Label { path: path.clone(), score, depth, best, ..first });
        match found.last().map(|found| label(first.turn, found)) {
            Some(next) if next.is_tree_position() && score.abs() != WIN => path.extend(next.path),
            _ => break,
        }
    }
    Ok(labels)
}

fn score(report: &Report) -> i16 {
    match report.assessment {
        Assessment::Win(_) => WIN,
        Assessment::Estimate(score) => score as i16,
        _ => -WIN,
    }
}

/// The move to play: one of those that are about as good, or now and then a slip.
fn vary(position: &Position, report: &Report, labels: &[Label], rng: &mut Rng) -> Point {
    if rng.u32(..SLIP_ODDS) == 0 {
        return slip(position, &report.line, rng).unwrap_or(report.best);
    }
    // The largest score after Gumbel noise is a draw from the softmax.
    let noisy = labels.iter().filter_map(Label::rated_move).map(|(point, score)| {
        (f32::from(score) - TEMPERATURE * (-rng.f32().max(1e-6).ln()).ln(), point)
    });
    noisy.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(report.best, |(_, point)| point)
}

/// A plausible other move: one from later in the line. Short lines are mostly forced ones.
fn slip(position: &Position, line: &[Point], rng: &mut Rng) -> Option<Point> {
    let point = *rng.choice(line.get(2..)?)?;
    (position.judge(point) == Ok(Verdict::Legal)).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_fills_a_small_board_is_a_draw() {
        let (player, mut rng) = (Player::new(None, 200).unwrap(), Rng::with_seed(1));
        let games = (0..12).map(|_| play(&player, 50, League::StandardSmall, &mut rng).unwrap());
        let is_full = |g: &Record| g.opening.len() + g.turns.len() == usize::from(g.size).pow(2);
        let games = Vec::from_iter(games);
        assert!(games.iter().any(|game| is_full(game) && game.drawn));
        assert!(games.iter().all(|game| is_full(game) || !game.drawn));
    }

    #[test]
    fn the_labels_agree_with_their_turns() {
        let (player, mut rng) = (Player::new(None, NODES).unwrap(), Rng::with_seed(2));
        let (mut rated, mut in_trees) = (0, 0);
        for league in League::FOR_TESTS {
            let record = play(&player, TREE_NODES, league, &mut rng).unwrap();
            record.check().unwrap();
            for (number, turn) in record.turns.iter().enumerate() {
                let labels = record.labels_of(number);
                let tree = Vec::from_iter(labels.iter().filter(|label| label.is_tree_position()));
                assert!(tree.len() <= TREE_POSITIONS * CHAIN);
                assert!(tree.iter().all(|label| label.best.is_some()), "each was searched");
                in_trees += tree.len();
                let best = labels.iter().filter_map(Label::rated_move).find(|m| m.0 == turn.best);
                if let Some((_, score)) = best.filter(|_| turn.score.abs() != WIN) {
                    assert_eq!(score, turn.score);
                    rated += 1;
                }
            }
        }
        assert!(rated > 30 && in_trees > 3 * rated, "{rated} and {in_trees}");
    }

    #[test]
    fn the_shards_of_a_run_hold_its_games_between_them() {
        let games = |shard: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let (out, shard, leagues) =
                (file.path().into(), shard.parse().unwrap(), League::for_data());
            run(&Options {
                out,
                games: 5,
                seed: 1,
                shard,
                nodes: 100,
                tree_nodes: 50,
                weights: None,
                leagues,
            })
            .unwrap();
            crate::games::store::tests::read(file.path())
        };
        let [all, odd, even] = ["1/1", "1/2", "2/2"].map(games);
        assert_eq!(odd, [0, 2, 4].map(|number| all[number].clone()));
        assert_eq!(even, [1, 3].map(|number| all[number].clone()));
        assert!(["0/2", "3/2", "2"].iter().all(|bad| bad.parse::<Shard>().is_err()));
    }
}
