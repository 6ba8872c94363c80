//! Every claim of this layer, replayed against all legal replies with the referee alone.

use fastrand::Rng;

use super::*;
use crate::{
    engine::patterns::{Board, Threat},
    game::{Position, Rule},
    testing::{
        after, can_make_five, forces_win, legal_moves, random_position, wins_by_fours, with_mover,
    },
};

/// Positions under every rule, with Renju, the trickiest, three times as often.
fn positions(seed: u64, count: usize) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(seed);
    let rules = Rule::ALL.into_iter().chain([Rule::Renju; 2]).cycle().take(count);
    rules.map(move |rule| {
        let stones = rng.usize(14..36);
        random_position(&mut rng, rule, 9, stones)
    })
}

/// Whether `win` holds. `find` only suggests the later moves, which are checked in the same way.
fn holds(position: &Position, win: Win, find: &mut dyn FnMut(&mut Board) -> Option<Win>) -> bool {
    forces_win(position, win.first.point(), |next| {
        can_make_five(next) || find(&mut Board::new(next)).is_some_and(|win| holds(next, win, find))
    })
}

/// Whether the side to move wins within `plies`, trying as the attacker only threes and fours.
fn wins_by_threats(position: &Position, plies: u16) -> bool {
    let is_threat =
        |board: &Board, cell| board.combination(cell, board.to_move()).threat() != Threat::None;
    can_make_five(position)
        || plies >= 3 && {
            let board = Board::new(position);
            let least = if plies == 3 { Threat::Four } else { Threat::Three };
            let mut threats =
                Vec::from_iter(board.empty_cells().iter().filter(|&cell| is_threat(&board, cell)));
            threats.retain(|&cell| board.combination(cell, board.to_move()).threat() >= least);
            threats.sort_by_key(|&cell| {
                std::cmp::Reverse(board.combination(cell, board.to_move()).threat())
            });
            threats.iter().any(|cell| {
                forces_win(position, cell.point(), |next| wins_by_threats(next, plies - 2))
            })
        }
}

#[test]
fn the_outlook_is_true() {
    let (mut wins, mut losses, mut single_blocks, mut double_blocks) = ([0; 6], 0, 0, 0);
    for position in positions(1, 6000) {
        let saves = |&point: &_| !can_make_five(&after(&position, point));
        let saving_moves = Vec::from_iter(legal_moves(&position).filter(saves));
        match static_tactics(&Board::new(&position)) {
            StaticTactics::Win(Win { first, plies }) => {
                let in_time = |next: &_| wins_by_threats(next, plies - 2);
                assert!(forces_win(&position, first.point(), in_time), "{position:?}");
                wins[usize::from(plies)] += 1;
                continue;
            }
            StaticTactics::Lost => {
                assert_eq!(saving_moves, [], "{position:?}");
                losses += 1;
            }
            StaticTactics::Block(blocks) => {
                let mut blocks = Vec::from_iter(blocks.iter());
                blocks.sort();
                assert_eq!(Vec::from_iter(blocks.iter().map(|cell| cell.point())), saving_moves);
                *(if blocks.len() == 1 { &mut single_blocks } else { &mut double_blocks }) += 1;
            }
            StaticTactics::Open => {
                assert!(!can_make_five(&with_mover(&position, !position.to_move())))
            }
        }
        assert!(!can_make_five(&position));
    }
    let counts = [wins[1], wins[3], wins[5], losses, single_blocks, double_blocks];
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

#[test]
fn every_move_outside_a_defence_set_loses_in_time() {
    let mut checked = [0; 7];
    for position in positions(2, 5000) {
        let board = Board::new(&position);
        let Some(defences) =
            (static_tactics(&board) == StaticTactics::Open).then(|| defences(&board)).flatten()
        else {
            continue;
        };
        for point in legal_moves(&position).filter(|&point| !defences.cells.contains(point.into()))
        {
            let plies = defences.plies_otherwise - 1;
            assert!(wins_by_threats(&after(&position, point), plies), "{point} in {position:?}");
        }
        checked[usize::from(defences.plies_otherwise)] += 1;
    }
    assert!(checked[4] > 300 && checked[6] > 50, "{checked:?}");
}

#[test]
fn defences_against_an_open_four_hold_no_useless_move() {
    let mut checked = 0;
    for position in positions(3, 3000) {
        let mut board = Board::new(&position);
        let (us, them) = (board.to_move(), !board.to_move());
        if static_tactics(&board) != StaticTactics::Open
            || board.cells(them, Threat::OpenFour).is_empty()
        {
            continue;
        }
        for cell in &defences(&board).unwrap().cells {
            let is_four = board.fours(us).any(|four| four == cell);
            let threats = board.cells(them, Threat::OpenFour).clone();
            board.play(cell);
            assert!(
                is_four
                    || threats.intersection(board.cells(them, Threat::OpenFour).clone()).is_empty()
            );
            board.undo();
            checked += 1;
        }
    }
    assert!(checked > 500);
}

fn find_fours(board: &mut Board) -> Option<Win> {
    match Fours::new(1 << 10).search(board, |_| false) {
        VcfResult::Win(win) => Some(win),
        VcfResult::Nothing => None,
        VcfResult::Unsettled => panic!("there was no limit"),
    }
}

#[test]
fn wins_by_fours_are_real_and_the_full_search_misses_none() {
    let (mut quick, mut only_in_full, mut none) = (0, 0, 0);
    for position in positions(4, 5000) {
        let mut board = Board::new(&position);
        if static_tactics(&board) != StaticTactics::Open {
            continue;
        }
        let (leaf, full) = (vcf(&mut board, 200), find_fours(&mut board));
        assert_eq!(board.key(), Board::new(&position).key());
        if let Some(win) = full {
            assert!(holds(&position, win, &mut find_fours), "{position:?}");
            only_in_full += usize::from(leaf.is_none());
        } else if board.nodes() > 10 && none < 150 {
            assert!(!wins_by_fours(&position), "{position:?}");
            none += 1;
        }
        if let Some(win) = leaf {
            // It may end on a double three.
            let finish = &mut |board: &mut Board| match static_tactics(board) {
                StaticTactics::Win(win) => Some(win),
                _ => find_fours(board).or_else(|| vcf(board, 200)),
            };
            assert!(holds(&position, win, finish), "{position:?}");
            quick += 1;
        }
    }
    assert!(quick > 30 && only_in_full > 5 && none > 50, "{quick}, {only_in_full}, {none}");
}

#[test]
fn no_move_outside_a_zone_breaks_the_win() {
    let (mut fours, mut zones, mut traps) = (Fours::new(1 << 16), 0, 0);
    for position in positions(5, 40_000) {
        let mut board = Board::new(&with_mover(&position, !position.to_move()));
        let quiet = static_tactics(&Board::new(&position)) == StaticTactics::Open;
        if !quiet || !matches!(fours.search(&mut board, |_| false), VcfResult::Win(_)) {
            continue;
        }
        let cells = zone(&mut board, fours.plan());
        (zones, traps) = (zones + 1, traps + usize::from(!board.suspects().is_empty()));
        for point in legal_moves(&position).filter(|&point| !cells.contains(point.into())) {
            let result = fours.search(&mut Board::new(&after(&position, point)), |_| false);
            assert!(matches!(result, VcfResult::Win(_)), "{point} in {position:?}");
        }
    }
    assert!(zones > 2000 && traps > 200, "{zones} and {traps}");
}
