//! The tables and the incremental board against the referee.

use fastrand::Rng;

use super::*;
use crate::{
    game::{Colour, Direction, Point, Position, Rule, Verdict},
    testing::{after, can_make_five, random_position, with_mover},
};

/// The shape that Black makes on the `*` of a line that ends at walls.
fn shape(rule: Rule, line: &str) -> Shape {
    let centre = line.find('*').unwrap() as i32;
    let cells = (-centre..).zip(line.chars()).filter(|(offset, _)| offset.abs() <= Window::REACH);
    let window = cells.fold(Window::new(0), |window, (offset, cell)| match cell {
        'X' => window.with(offset, Colour::Black),
        'O' => window.with(offset, Colour::White),
        _ => window.with(offset, Content::Empty),
    });
    shape_table::ShapeTable::of(rule).shapes(window)[Colour::Black]
}

#[test]
fn shapes_follow_each_rule() {
    use Rule::*;
    use Shape::*;
    for (rule, line, expected) in [
        (Freestyle, "O.*..O", Dead),
        (Freestyle, "O*.....", BlockedOne),
        (Freestyle, ".....*.....", OpenOne),
        (Freestyle, "OX*....", BlockedTwo),
        (Freestyle, "....X...*...X", WideBlockedTwo),
        (Freestyle, "..X..*..", SplitTwo),
        (Freestyle, "...X.*...", OpenTwo),
        (Freestyle, "....X*....", WideTwo),
        (Freestyle, "OXX*...", BlockedThree),
        (Freestyle, "..XX.*..", SplitThree),
        (Freestyle, "..XX*..", OpenThree),
        (Freestyle, "OXXX*.", Four),
        (Freestyle, "X.X*X.X", OpenFour),
        (Freestyle, "XXX*XX", Five),
        (ExactFive, "XXX*XX", Dead),
        (ExactFive, "X.XXX*..", Four),
        (Renju, "XXX*XX", Foul),
        (Renju, "X.X*X.X", Foul),
        (Renju, "X..XX*..X", BlockedThree),
        (Renju, "X..X*..X", WideBlockedThree),
        (Caro, "OXX*XXO", Dead),
        (Caro, "XX*XXO", Five),
        (Caro, "OXX*XXXO", Five),
        (Caro, "O.XX*X.O", Four),
        (CaroExact, "..XX*X..", OpenFour),
        (CaroExact, "O.XX*X..", Four),
    ] {
        assert_eq!(shape(rule, line), expected, "{rule:?} {line}");
    }
}

fn assert_same(board: &Board, position: &Position) {
    use Threat::*;
    let fresh = Board::new(position);
    assert_eq!((board.key(), board.to_move()), (fresh.key(), fresh.to_move()));
    assert_eq!(
        (board.empty_cells(), board.near_cells()),
        (fresh.empty_cells(), fresh.near_cells())
    );
    assert_eq!((board.suspects(), board.last_moves()), (fresh.suspects(), fresh.last_moves()));
    for colour in Colour::BOTH {
        for cell in position.points().map(Cell::from) {
            assert_eq!(board.patterns(cell), fresh.patterns(cell));
            assert_eq!(board.shapes(cell, colour), fresh.shapes(cell, colour));
            assert_eq!(board.combination(cell, colour), fresh.combination(cell, colour));
        }
        for threat in [Three, DoubleThree, Four, FourThree, OpenFour, Five] {
            let has_it = |&cell: &Cell| fresh.combination(cell, colour).threat() == threat;
            assert_eq!(
                board.cells(colour, threat),
                &fresh.empty_cells().iter().filter(has_it).collect()
            );
        }
    }
}

#[test]
fn playing_and_undoing_match_a_board_built_afresh() {
    let mut rng = Rng::with_seed(1);
    for rule in Rule::ALL {
        for size in [5, 8, 15, 22] {
            let mut path =
                vec![random_position(&mut rng, rule, size, usize::from(size).pow(2) / 4)];
            let mut board = Board::new(&path[0]);
            for _ in 0..400 {
                let position = path.last().unwrap();
                match rng.choice(Vec::from_iter(position.empty_points())) {
                    Some(point) if path.len() == 1 || rng.u8(..3) > 0 => {
                        board.play(point.into());
                        path.push(after(position, point));
                    }
                    _ => {
                        board.undo();
                        path.pop();
                    }
                }
                assert_same(&board, path.last().unwrap());
            }
        }
    }
}

/// What `point` threatens along one line, found by trying stones on a board that holds only it.
fn slow_shape(position: &Position, point: Point, direction: Direction) -> Option<Shape> {
    let mut line = with_mover(&position.cleared(), position.to_move());
    let on_line: Vec<_> = (-22..22).map(|steps| point.step(direction, steps)).collect();
    for other in position.points() {
        match position.stone_at(other) {
            _ if !on_line.contains(&other) => line.put(other, crate::game::Stone::Dead).unwrap(),
            Some(stone) => line.put(other, stone).unwrap(),
            None => {}
        }
    }
    let us = line.to_move();
    // `point` itself stays empty, so that only rows through it are judged.
    let with = |line: &Position, gap, colour| {
        let mut line = line.clone();
        line.place(gap, colour).unwrap();
        line
    };
    let gaps = |line: &Position| Vec::from_iter(line.empty_points().filter(|&gap| gap != point));
    let five = |line: &Position| line.judge(point) == Ok(Verdict::Wins);
    let four = |line: &Position| gaps(line).into_iter().any(|gap| five(&with(line, gap, us)));
    let open_four = |line: &Position| {
        four(line) && gaps(line).into_iter().all(|gap| four(&with(line, gap, !us)))
    };
    let three = |line: &Position| gaps(line).into_iter().any(|gap| open_four(&with(line, gap, us)));
    match () {
        () if five(&line) => Some(Shape::Five),
        () if open_four(&line) => Some(Shape::OpenFour),
        () if four(&line) => Some(Shape::Four),
        () => three(&line).then_some(Shape::SplitThree),
    }
}

#[test]
fn threatening_shapes_match_their_definitions() {
    let mut rng = Rng::with_seed(2);
    let mut seen = [0; 16];
    for rule in Rule::ALL.repeat(30) {
        let mut position = random_position(&mut rng, rule, 11, 50);
        // Black's Renju shapes leave fouls out, and are covered by the test of those.
        if rule == Rule::Renju {
            position.set_to_move(Colour::White);
        }
        let board = Board::new(&position);
        for point in position.empty_points() {
            for direction in Direction::ALL {
                let shape = match board.shapes(point.into(), board.to_move()).along(direction) {
                    Shape::OpenThree => Some(Shape::SplitThree),
                    shape => Some(shape).filter(|&shape| shape >= Shape::SplitThree),
                };
                assert_eq!(
                    shape,
                    slow_shape(&position, point, direction),
                    "{point} in {position:?}"
                );
                seen[shape.map_or(0, |shape| shape as usize)] += 1;
            }
        }
        assert_eq!(
            !board.cells(board.to_move(), Threat::Five).is_empty(),
            can_make_five(&position)
        );
    }
    assert_eq!(seen.iter().filter(|&&count| count > 40).count(), 5, "{seen:?}");
}

fn assert_same_fouls(position: &Position) -> usize {
    let board = Board::new(position);
    let mut false_alarms = 0;
    for point in position.empty_points() {
        let forbidden = matches!(position.judge(point), Ok(Verdict::Forbidden(_)));
        assert_eq!(board.is_forbidden(point.into()), forbidden, "{point} in {position:?}");
        false_alarms += usize::from(!forbidden && board.suspects().contains(point.into()));
    }
    false_alarms
}

#[test]
fn fouls_match_the_referee() {
    let mut rng = Rng::with_seed(3);
    let random = (0..3000)
        .map(|_| with_mover(&random_position(&mut rng, Rule::Renju, 10, 30), Colour::Black));
    assert!(random.map(|position| assert_same_fouls(&position)).sum::<usize>() > 100);

    for row in include_str!("../../../tests/data/forbidden.tsv").lines().skip(1) {
        let moves = crate::parse_points(row.split('\t').next().unwrap()).unwrap();
        let start = Position::new(Rule::Renju, 15).unwrap();
        assert_same_fouls(
            &moves.into_iter().fold(start, |position, point| after(&position, point)),
        );
    }
}

#[test]
fn the_combination_table_is_right_for_every_order_of_shapes() {
    let table = combination::CombinationTable::of(Rule::Renju, Colour::Black);
    for shapes in (0..=u16::MAX).map(Shapes) {
        assert_eq!(table.get(shapes), Combination::new(shapes, true));
    }
}
