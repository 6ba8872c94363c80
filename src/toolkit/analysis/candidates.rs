//! A player's preparation: the fifth moves to offer, and the worth of moves that the player names.

use anyhow::{Result, bail, ensure};

use crate::{
    engine::{
        api::{Analysis, Engine, Limits, Report},
        openings::{distinct_offers, lines_for_offers},
        search::{Job, Stop},
    },
    game::{Colour, Point, Position, Verdict},
};

/// Black's best `count` fifth moves of which no two are symmetrical, best first. The rest is as for
/// [`Engine::analyse`].
pub fn analyse_offers(
    engine: &mut Engine,
    four: &Position,
    count: usize,
    limits: &Limits,
    stop: &Stop,
    mut progress: impl FnMut(&[Report]),
) -> Result<Vec<Report>> {
    let (stones, mover) = (four.occupied().len(), four.to_move());
    ensure!(
        (stones, mover) == (4, Colour::Black),
        "offers follow 4 stones with Black to move, not {stones} with {mover} to move"
    );
    let offers = |reports: &[Report]| {
        Vec::from_iter(distinct_offers(four, &[], reports).into_iter().take(count))
    };
    let lines = lines_for_offers(four, count);
    let mut reports = engine.analyse(four, lines, limits, stop, |it| progress(&offers(it)))?;
    if reports.len() < lines {
        reports.extend(engine.analyse(four, lines, &one_iteration(), &Stop::new(), |_| {})?);
    }
    let offers = offers(&reports);
    ensure!(offers.len() == count, "there are only {} different fifth moves", offers.len());
    Ok(offers)
}

/// A line for each of `moves`, best first: also for those that mirror another, or ignore a threat.
pub fn analyse_moves(
    engine: &mut Engine,
    position: &Position,
    moves: &[Point],
    limits: &Limits,
    stop: &Stop,
    mut progress: impl FnMut(&[Report]),
) -> Result<Vec<Report>> {
    ensure!(!moves.is_empty(), "no move is given");
    for &point in moves {
        if let Verdict::Forbidden(foul) = position.judge(point)? {
            bail!("{point} is forbidden: {foul}");
        }
    }
    let all_but =
        |moves: &[Point]| Vec::from_iter(position.empty_points().filter(|it| !moves.contains(it)));
    let progress = |analysis: &Analysis| progress(&analysis.lines);
    let mut lines = engine
        .run(
            position,
            Job::EveryMove,
            &all_but(moves),
            limits.budget_for(position),
            stop,
            progress,
        )?
        .lines;
    for &point in moves {
        if lines.iter().all(|line| line.best != point) {
            let (job, budget) = (Job::Analyse { lines: 1 }, one_iteration().budget_for(position));
            lines.extend(
                engine.run(position, job, &all_but(&[point]), budget, &Stop::new(), |_| {})?.lines,
            );
        }
    }
    Ok(lines)
}

/// For the lines that a search has left out, or was stopped before.
fn one_iteration() -> Limits {
    Limits { depth: Some(1), ..Limits::default() }
}
