//! Plays one of the games that the weights are fitted to.

use anyhow::Result;
use fastrand::Rng;
use shisan::{
    Assessment, Engine, Game, Point, Position, Report, Verdict,
    internals::{Bound, Cell, DatagenOptions, Label, labelled_search},
};

use super::{
    EngineConfig, League, openings,
    sample_rate::sample_rate,
    training_game::{SideLine, TrainingGame, Turn, WIN},
};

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
/// One move in this many is a blunder, made on purpose.
const BLUNDER_ODDS: u32 = 30;
/// An opening may favour a side by one of these, since many that tournaments call level do.
const MAX_LEADS: [u32; 4] = [160, 160, 160, 400];
/// Where Gomocup calls a game of Renju drawn.
const MAX_STONES: usize = 200;

/// A whole game of `player` against itself, with `tree_nodes` for each tree position.
pub fn play(
    player: &EngineConfig,
    tree_nodes: u64,
    league: League,
    rng: &mut Rng,
) -> Result<TrainingGame> {
    let max_lead = MAX_LEADS[rng.usize(..MAX_LEADS.len())];
    let mut stored = openings::level(player, league, max_lead, openings::QUICK_NODES, rng)?;
    let (mut game, mut engine) = (Game::starting_at(stored.start()?), player.engine());
    let options =
        DatagenOptions { soft_nodes: player.nodes, margin: MARGIN, tree_positions: TREE_POSITIONS };
    while game.outcome().is_none() && stored.opening.len() + stored.turns.len() < MAX_STONES {
        let (report, found) = labelled_search(&mut engine, game.position(), options)?;
        let turn = stored.turns.len() as u8;
        let exact = found.iter().filter(|found| found.bound == Bound::Exact);
        let (tree, mut side_lines): (Vec<_>, Vec<_>) =
            exact.map(|found| side_line(turn, found)).partition(SideLine::is_tree_position);
        let mut played = report.best;
        if let Assessment::Estimate(_) = report.assessment {
            played = choose_move(game.position(), &report, &side_lines, rng);
            let sample_rate = sample_rate(&stored.turns, score(&report));
            for line in tree.into_iter().filter(|_| rng.f32() < sample_rate) {
                side_lines.extend(chain(&mut engine, tree_nodes, game.position(), line)?);
            }
        }
        stored.turns.push(Turn { played, best: report.best, score: score(&report) });
        stored.side_lines.extend(side_lines);
        if matches!(report.assessment, Assessment::Win(..=5) | Assessment::Loss(..=2)) {
            return Ok(stored);
        }
        game.play(played)?;
    }
    stored.drawn = game.outcome().is_none_or(|outcome| outcome.winner().is_none());
    Ok(stored)
}

fn side_line(turn: u8, found: &Label) -> SideLine {
    let score = found.score.to_raw();
    SideLine {
        turn,
        path: found.path.iter().map(|cell| cell.point()).collect(),
        score: if found.score.is_decided() { WIN * score.signum() } else { score },
        bound: found.bound,
        depth: found.depth.times(1).clamp(0, u8::MAX.into()) as u8,
        best: (found.best != Cell::NOWHERE).then(|| found.best.point()),
    }
}

/// A tree position of `root` and others below it, each with what its own search finds.
fn chain(
    engine: &mut Engine,
    nodes: u64,
    root: &Position,
    first: SideLine,
) -> Result<Vec<SideLine>> {
    let (mut position, mut path, mut side_lines) = (root.clone(), first.path.clone(), Vec::new());
    let options = DatagenOptions { soft_nodes: nodes, margin: 0, tree_positions: 1 };
    let mut played = 0;
    while side_lines.len() < CHAIN {
        for &point in &path[played..] {
            position.play(point)?;
        }
        played = path.len();
        let (report, found) = labelled_search(engine, &position, options)?;
        let (score, best) = (score(&report), Some(report.best));
        let depth = report.depth.try_into().unwrap_or(u8::MAX);
        side_lines.push(SideLine { path: path.clone(), score, depth, best, ..first });
        match found.last().map(|found| side_line(first.turn, found)) {
            Some(next) if next.is_tree_position() && score.abs() != WIN => path.extend(next.path),
            _ => break,
        }
    }
    Ok(side_lines)
}

fn score(report: &Report) -> i16 {
    match report.assessment {
        Assessment::Win(_) => WIN,
        Assessment::Estimate(score) => score as i16,
        _ => -WIN,
    }
}

/// The move to play: one of those that are about as good, or now and then a blunder.
fn choose_move(
    position: &Position,
    report: &Report,
    side_lines: &[SideLine],
    rng: &mut Rng,
) -> Point {
    if rng.u32(..BLUNDER_ODDS) == 0 {
        return blunder(position, &report.line, rng).unwrap_or(report.best);
    }
    // The largest score after Gumbel noise is a draw from the softmax.
    let noisy = side_lines.iter().filter_map(SideLine::rated_move).map(|(point, score)| {
        (f32::from(score) - TEMPERATURE * (-rng.f32().max(1e-6).ln()).ln(), point)
    });
    noisy.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(report.best, |(_, point)| point)
}

/// A plausible other move: one from later in the line. Short lines are mostly forced ones.
fn blunder(position: &Position, line: &[Point], rng: &mut Rng) -> Option<Point> {
    let point = *rng.choice(line.get(2..)?)?;
    (position.judge(point) == Ok(Verdict::Legal)).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_fills_a_small_board_is_a_draw() {
        let (player, mut rng) = (EngineConfig::new(None, 200).unwrap(), Rng::with_seed(1));
        let games = (0..12).map(|_| play(&player, 50, League::StandardSmall, &mut rng).unwrap());
        let is_full =
            |g: &TrainingGame| g.opening.len() + g.turns.len() == usize::from(g.size).pow(2);
        let games = Vec::from_iter(games);
        assert!(games.iter().any(|game| is_full(game) && game.drawn));
        assert!(games.iter().all(|game| is_full(game) || !game.drawn));
    }

    #[test]
    fn the_side_lines_agree_with_their_turns() {
        let (player, mut rng) = (EngineConfig::new(None, NODES).unwrap(), Rng::with_seed(2));
        let (mut rated, mut in_trees) = (0, 0);
        for league in League::FOR_TESTS {
            let stored = play(&player, TREE_NODES, league, &mut rng).unwrap();
            stored.check().unwrap();
            for (number, turn) in stored.turns.iter().enumerate() {
                let side_lines = stored.side_lines_of(number);
                let tree = Vec::from_iter(side_lines.iter().filter(|line| line.is_tree_position()));
                assert!(tree.len() <= TREE_POSITIONS * CHAIN);
                assert!(tree.iter().all(|line| line.best.is_some()), "each was searched");
                in_trees += tree.len();
                let best =
                    side_lines.iter().filter_map(SideLine::rated_move).find(|m| m.0 == turn.best);
                if let Some((_, score)) = best.filter(|_| turn.score.abs() != WIN) {
                    assert_eq!(score, turn.score);
                    rated += 1;
                }
            }
        }
        assert!(rated > 30 && in_trees > 3 * rated, "{rated} and {in_trees}");
    }
}
