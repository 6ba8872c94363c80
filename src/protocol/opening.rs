//! Swap2 and Soosõrv as Yixin-Board plays them. Its replies are `MESSAGE` lines, with no move line.

use anyhow::{Result, ensure};

use super::command::Step;
use crate::{
    game::{Point, Position},
    openings::{Allowance, Swap2, soosorv, swap2},
};

/// The lines that answer `step`, each to follow `MESSAGE `. Swap2's stones are on the `board`, and
/// Soosõrv's are the `moves`.
pub fn replies(
    step: Step,
    board: &Position,
    moves: &[Point],
    allowance: &mut Allowance,
) -> Result<Vec<String>> {
    let after = |count: usize, moves: &[Point]| {
        ensure!(moves.len() == count, "this step needs {count} stones, not {}", moves.len());
        let mut position = board.cleared();
        position.play_all(moves)?;
        Ok(position)
    };
    let lines = match step {
        Step::Swap2Open => swap2_lines(swap2(&board.cleared(), allowance)?, 0),
        Step::Swap2FirstChoice | Step::Swap2SecondChoice => {
            let stones = if step == Step::Swap2FirstChoice { 3 } else { 5 };
            after(stones, board.occupied())?;
            swap2_lines(swap2(board, allowance)?, stones)
        }
        Step::SoosorvOpen => numbered(&soosorv::open(&board.cleared(), allowance)?, 1),
        // Whoever holds Black chooses again once White has moved, and so is never worse off.
        Step::SoosorvFirstChoice => after(3, moves).map(|_| vec![choice(1, true)])?,
        Step::SoosorvFourth => {
            let (fourth, offers) = soosorv::fourth(&after(3, moves)?, allowance)?;
            vec![format!("{} {offers}", stone("4", fourth))]
        }
        Step::SoosorvSecondChoice(offers) => {
            vec![choice(2, soosorv::prefers_white(&after(4, moves)?, offers, allowance)?)]
        }
        Step::SoosorvOffer(count) => {
            let offers = soosorv::offer(&after(4, moves)?, count, allowance)?;
            let stones = offers.into_iter().map(|(point, _)| stone("5", point));
            ["MOVE5 REFRESH".into()]
                .into_iter()
                .chain(stones)
                .chain(["MOVE5 DONE".into()])
                .collect()
        }
        Step::SoosorvKeep => {
            let (four, offers) = moves.split_at(moves.len().min(4));
            vec![stone("5C", soosorv::keep(&after(4, four)?, offers, allowance)?)]
        }
    };
    let rule = match step {
        Step::Swap2Open | Step::Swap2FirstChoice | Step::Swap2SecondChoice => "SWAP2",
        _ => "SOOSORV",
    };
    Ok(lines.iter().map(|line| format!("{rule} {line}")).collect())
}

/// The GUI asks for White's move itself, so only the choice of that colour is sent.
fn swap2_lines(answer: Swap2, stones: usize) -> Vec<String> {
    match answer {
        Swap2::Place(points) if points.len() > 1 => numbered(&points, stones + 1),
        answer => vec![choice(stones / 2, answer == Swap2::Swap)],
    }
}

fn numbered(points: &[Point], first: usize) -> Vec<String> {
    (first..).zip(points).map(|(number, &point)| stone(&number.to_string(), point)).collect()
}

fn stone(number: &str, point: Point) -> String {
    format!("MOVE{number} {} {}", point.x, point.y)
}

fn choice(number: usize, swaps: bool) -> String {
    format!("SWAP{number} {}", if swaps { "YES" } else { "NO" })
}
