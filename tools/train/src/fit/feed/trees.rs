//! Finds positions for a teacher to label: those that the search asks the network about.

use anyhow::Result;
use fastrand::Rng;
use shisan::{
    Assessment, Engine, Game, Point, Position, Report,
    internals::{Board, Harvest, Outlook, harvest, outlook},
};

use crate::{
    fit::targets::{Origin, Targets, needs_value},
    games::{
        League, Player,
        record::{Label, Turn},
        selfplay::{self, MARGIN, MAX_LEADS, MAX_STONES},
        stakes::stakes,
    },
};

/// These searches give no labels, so they can be smaller than those of self-play.
pub const NODES: u64 = 300;
const TREE_POSITIONS: usize = 28;
/// Up to so many searches follow each turn's, each from a tree position of the one before.
const CHAIN: usize = 2;
const ROOT_MOVES: usize = 3;
/// Of the best line. Such positions are the most like played ones.
const LINE_PLIES: usize = 3;
/// The chance that a turn with nothing at stake ends its game.
const ABANDON: f32 = 0.04;

/// Plays a game, and passes its positions to `visit` with nothing but their weights.
pub fn play(player: &Player, rng: &mut Rng, mut visit: impl FnMut(&Board, &Targets)) -> Result<()> {
    let leagues = League::for_data();
    let (league, lead) =
        (leagues[rng.usize(..leagues.len())], MAX_LEADS[rng.usize(..MAX_LEADS.len())]);
    let start = player.opening(league, lead, 0, rng)?.start()?;
    let (mut game, mut engine, mut turns) = (Game::starting_at(start), player.engine(), Vec::new());
    while game.outcome().is_none() && game.position().occupied().len() < MAX_STONES {
        let mut position = game.position().clone();
        let (report, labels) = search(&mut engine, &position, MARGIN)?;
        let mut board = Board::new(&position);
        offer(&mut board, &[], Origin::Played, &mut visit);
        let Assessment::Estimate(_) = report.assessment else { break };
        let (played, score) =
            (selfplay::vary(&position, &report, &labels, rng), selfplay::score(&report));
        let stakes = stakes(&turns, score);

        let others = labels.iter().filter(|it| !it.is_tree_position() && it.path[0] != report.best);
        for label in
            rng.choose_multiple(others, ROOT_MOVES).into_iter().filter(|_| rng.f32() < stakes)
        {
            offer(&mut board, &label.path, Origin::Exact, &mut visit);
        }
        let (mut line, mut tree) = (report.line, labels);
        for link in 0..=CHAIN {
            if rng.f32() >= stakes {
                break;
            }
            // The next turn has the first move of the game's own line.
            for plies in 1 + usize::from(link == 0)..=LINE_PLIES.min(line.len()) {
                let origin = if link == 0 { Origin::Played } else { Origin::Tree };
                offer(&mut board, &line[..plies], origin, &mut visit);
            }
            tree.retain(Label::is_tree_position);
            tree.iter().for_each(|label| offer(&mut board, &label.path, Origin::Tree, &mut visit));
            let Some(next) = tree.first().filter(|_| link < CHAIN) else { break };
            for &point in &next.path {
                position.play(point)?;
                board.play(point.into());
            }
            let (report, labels) = search(&mut engine, &position, 0)?;
            (line, tree) = (report.line, labels);
        }

        if rng.f32() < ABANDON * (1.0 - stakes) {
            break;
        }
        turns.push(Turn { played, best: report.best, score });
        game.play(played)?;
    }
    Ok(())
}

fn search(engine: &mut Engine, position: &Position, margin: i32) -> Result<(Report, Vec<Label>)> {
    let wanted = Harvest { soft_nodes: NODES, margin, tree_positions: TREE_POSITIONS };
    let (report, found) = harvest(engine, position, wanted)?;
    Ok((report, found.iter().map(|found| selfplay::label(0, found)).collect()))
}

/// The position after `path`, unless the search settles it or one on the way by itself.
fn offer(
    board: &mut Board,
    path: &[Point],
    origin: Origin,
    visit: &mut impl FnMut(&Board, &Targets),
) {
    let height = board.height();
    let is_reached = path.iter().all(|&point| {
        let goes_on = matches!(outlook(board), Outlook::Open | Outlook::Block(_));
        goes_on.then(|| board.play(point.into())).is_some()
    });
    if is_reached && outlook(board) == Outlook::Open {
        let value = needs_value(board, true).then_some(0.5..=0.5);
        visit(board, &Targets { origin, ..Targets::new(value, None, Vec::new()) });
    }
    (height..board.height()).for_each(|_| board.undo());
}
