//! Positions drawn as boards: `X` is Black, `O` is White, `!` marks the right moves, and `?` marks
//! moves that must not be played.

use std::time::Duration;

use shisan::{
    Assessment::{self, Loss, Win},
    Colour::{self, Black, White},
    Engine, Limits, Point, Position,
    Rule::{self, *},
    Verdict,
};

fn search(rule: Rule, mover: Colour, diagram: &str, limits: &Limits) -> Assessment {
    let rows: Vec<Vec<_>> =
        diagram.trim().lines().map(|row| row.split_whitespace().collect()).collect();
    let mut position = Position::new(rule, rows.len()).unwrap();
    position.set_to_move(mover);
    for (y, row) in (0..).zip(&rows) {
        assert_eq!(row.len(), rows.len());
        for (x, &cell) in (0..).zip(row) {
            match cell {
                "X" => position.place(Point::new(x, y), Black).unwrap(),
                "O" => position.place(Point::new(x, y), White).unwrap(),
                _ => {}
            }
        }
    }
    let report = Engine::new().search(&position, limits).unwrap();
    let mark = rows[usize::from(report.best.y)][usize::from(report.best.x)];
    assert_eq!(mark, if diagram.contains('!') { "!" } else { "." }, "{report:?}");
    assert!(matches!(position.judge(report.best), Ok(Verdict::Legal | Verdict::Wins)));
    report.assessment
}

fn thinking(rule: Rule, mover: Colour, diagram: &str) -> Assessment {
    let mut limits = Limits::default();
    limits.nodes = Some(100_000);
    search(rule, mover, diagram, &limits)
}

fn at_once(rule: Rule, mover: Colour, diagram: &str) -> Assessment {
    let mut limits = Limits::default();
    limits.turn_time = Some(Duration::ZERO);
    search(rule, mover, diagram, &limits)
}

#[test]
fn an_overline_wins_only_in_freestyle() {
    let board = "
        X X X a X X .
        . . . . . . .
        X O O O O b .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .";
    assert_eq!(at_once(Freestyle, Black, &board.replace('a', "!")), Win(1));
    for rule in [ExactFive, Renju] {
        let assessment = at_once(rule, Black, &board.replace('b', "!"));
        assert!(matches!(assessment, Assessment::Estimate(_)), "{assessment:?}");
    }
}

#[test]
fn a_four_three_is_quicker_than_an_open_three() {
    let board = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . . X . . . .
        O X X X ! . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . O O O . . .
        . . . . . . . . .";
    for rule in [Freestyle, ExactFive, Renju] {
        assert_eq!(at_once(rule, Black, board), Win(5));
    }
}

#[test]
fn a_four_three_fails_if_its_block_makes_a_four() {
    let board = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . . X . . . .
        O X X X ? . . . .
        . . . . . O . . .
        . . . . . O . . .
        . . . . . O . . .
        . . . . . . . . .";
    // The marked four-three loses to its block. The four on the other point wins, but slowly.
    let assessment = thinking(Freestyle, Black, board);
    assert!(matches!(assessment, Win(9..)), "{assessment:?}");
}

#[test]
fn white_wins_by_a_four_whose_block_is_forbidden() {
    let board = "
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . X . . . . .
        . . . . X . . . . .
        . . X X . . . . . .
        . . . . . ! . . . .
        . . . . . . O . . .
        . . . . . . . O . .
        . . . . . . . . O .
        . . . . . . . . . X";
    assert_eq!(at_once(Renju, White, board), Win(3));
    let blocked_by_foul = board.replace('!', "O").replace("X X .", "X X ?");
    assert_eq!(at_once(Renju, Black, &blocked_by_foul), Loss(2));
}

/// The marked point seems to make an open four and two threes. But the three in its column could
/// only be completed on an overline, so it is no three, and the move is legal.
#[test]
fn black_plays_a_false_double_three() {
    let board = "
        . . . . . . . . . . .
        . . . . . . . . . . .
        . . . . . . . O . . .
        . O X X X . X X O . .
        . . . . O X O . . . .
        . . . . . X . . . . .
        . . . X X ! X . . . .
        . . O . . . X . . . .
        . . . . . O . X . . .
        . . . . . . . . . . .
        . . . . . . . . . . .";
    assert_eq!(at_once(Renju, Black, board), Win(3));
}

#[test]
fn a_lost_side_still_blocks() {
    let board = "
        . . . . . . . .
        . ! O O O O ! .
        . . . . . . . .
        . . . . . . . .
        . . X X X . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .";
    assert_eq!(at_once(Freestyle, Black, board), Loss(2));
}

#[test]
fn a_lost_side_holds_out_with_its_fours() {
    let board = "
        . . . . . . . . . .
        . . . O O O . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . O O O . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        X X X ! ! . . . . .";
    assert_eq!(thinking(Freestyle, Black, board), Loss(6));
}

/// Blocking the five would stop the row, but only boxing it in also makes Black's open four.
#[test]
fn in_caro_boxing_in_is_a_defence() {
    let board = "
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        X O O O O . ! . . .
        . . . . . . X . . .
        . . . . . . X . . .
        . . . . . . X . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .";
    for rule in [Caro, CaroExact] {
        assert_eq!(thinking(rule, Black, board), Win(3));
    }
}
