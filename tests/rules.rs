//! The referee, through the public API.

use shisan::{Colour, Error, Foul, Point, Position, Rule, Verdict, parse_points};

fn position(rule: Rule, black: &str, white: &str) -> Position {
    let mut position = Position::new(rule, 15).unwrap();
    for (stones, colour) in [(black, Colour::Black), (white, Colour::White)] {
        for point in parse_points(stones).unwrap() {
            position.place(point, colour).unwrap();
        }
    }
    position
}

#[test]
fn each_rule_judges_h8() {
    use Foul::*;
    use Rule::*;
    use Verdict::*;
    for (rule, black, white, expected) in [
        (Freestyle, "d8e8f8g8", "c8i8", Wins),
        (Freestyle, "d8e8f8g8i8", "", Wins),
        (ExactFive, "d8e8f8g8i8", "", Legal),
        (ExactFive, "f8g8h6h7", "", Legal),
        (Renju, "d8e8f8g8i8", "", Forbidden(Overline)),
        (Renju, "d8e8f8g8 h5h6h7h9h10", "", Wins),
        (Renju, "d8e8f8g8i8 h5h6h7 i9j10k11", "", Forbidden(Overline)),
        (Renju, "e8g8i8k8 h6h7 i9j10", "", Forbidden(DoubleFour)),
        (Renju, "e8f8g8 h6h7", "d8", Legal),
        (Renju, "f8g8 h6h7", "", Forbidden(DoubleThree)),
        (Renju, "f8g8 h6h7", "d8j8", Legal),
        (Caro, "d8e8f8g8", "c8i8", Legal),
        (Caro, "d8e8f8g8", "c8j8", Wins),
        (Caro, "d8e8f8g8i8", "c8j8", Wins),
        (CaroExact, "d8e8f8g8i8", "", Legal),
    ] {
        let verdict = position(rule, black, white).judge(Point::new(7, 7));
        assert_eq!(verdict, Ok(expected), "{rule:?} {black} / {white}");
    }
}

#[test]
fn white_may_do_in_renju_what_black_may_not() {
    for (white, expected) in [("d8e8f8g8i8", Verdict::Wins), ("f8g8h6h7", Verdict::Legal)] {
        let mut position = position(Rule::Renju, "", white);
        position.set_to_move(Colour::White);
        assert_eq!(position.judge(Point::new(7, 7)), Ok(expected));
    }
}

/// Crowded positions with every forbidden point by reason, labelled by an independent referee.
/// More than half of them need the recursive test of threes.
#[test]
fn the_forbidden_corpus_is_judged_right() {
    let mut fouls = 0;
    for row in include_str!("data/forbidden.tsv").lines().skip(1) {
        let columns: Vec<_> = row.split('\t').map(|points| parse_points(points).unwrap()).collect();
        let mut position = Position::new(Rule::Renju, 15).unwrap();
        for &point in &columns[0] {
            position.play(point).unwrap();
        }
        for point in (0..225).map(|at| Point::new(at % 15, at / 15)) {
            let mut reasons = [Foul::Overline, Foul::DoubleFour, Foul::DoubleThree]
                .into_iter()
                .zip(&columns[1..]);
            let expected =
                reasons.find(|(_, points)| points.contains(&point)).map(|(foul, _)| foul);
            let found = match position.judge(point) {
                Ok(Verdict::Forbidden(foul)) => Some(foul),
                _ => None,
            };
            assert_eq!(found, expected, "{point} in {row}");
            fouls += usize::from(found.is_some());
        }
    }
    assert_eq!(fouls, 3460);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut position = position(Rule::Freestyle, "h8", "");
    let (taken, outside, free) = (Point::new(7, 7), Point::new(15, 255), Point::new(0, 0));
    assert_eq!(position.play(taken), Err(Error::Occupied(taken)));
    assert_eq!(position.play(outside), Err(Error::OffBoard(outside)));
    assert_eq!(position.remove(free), Err(Error::Vacant(free)));
    assert_eq!(
        (position.to_move(), position.colour_at(taken)),
        (Colour::Black, Some(Colour::Black))
    );
    for size in [4, 23, 256 + 15] {
        assert_eq!(Position::new(Rule::Renju, size).err(), Some(Error::UnsupportedSize(size)));
    }
}
