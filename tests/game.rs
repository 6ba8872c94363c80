//! A game's history and outcome, through the public API.

use shisan::{Colour::*, Error, Foul, Game, Move, Outcome, Position, Rule, parse_points};

fn after(rule: Rule, size: usize, moves: &str) -> Game {
    let mut game = Game::new(rule, size).unwrap();
    parse_points(moves).unwrap().into_iter().for_each(|point| _ = game.play(point).unwrap());
    game
}

#[test]
fn a_five_or_a_foul_ends_the_game_until_it_is_undone() {
    for (moves, outcome, stones) in [
        ("h8a1i8a2j8a3k8a4o1a5", Outcome::Five(White), "a1a2a3a4a5"),
        ("f8a1g8o1h6a15h7o15h8", Outcome::Foul(Foul::DoubleThree), ""),
    ] {
        let mut game = after(Rule::Renju, 15, moves);
        assert_eq!((game.outcome(), outcome.winner()), (Some(outcome), Some(White)));
        assert_eq!(game.winning_stones(), parse_points(stones).unwrap());
        assert_eq!(game.play("c3".parse().unwrap()), Err(Error::GameOver));
        let last = game.undo().unwrap();
        assert_eq!((game.outcome(), game.position().to_move()), (None, last.colour));
        assert_eq!(game.position().occupied(), &parse_points(moves).unwrap()[..game.moves().len()]);
    }
}

#[test]
fn a_pass_and_a_move_out_of_turn_are_kept_and_a_refused_move_changes_nothing() {
    let mut game = after(Rule::Freestyle, 15, "h8");
    let [taken, free] = ["h8", "i9"].map(|point| point.parse().ok());
    assert!(game.push(Move { colour: Black, point: taken }).is_err());
    assert_eq!((game.moves().len(), game.position().to_move()), (1, White));
    let moves = [Move { colour: White, point: None }, Move { colour: White, point: free }];
    moves.into_iter().for_each(|played| _ = game.push(played).unwrap());
    assert_eq!((&game.moves()[1..], game.position().to_move()), (&moves[..], Black));
}

#[test]
fn stones_that_are_set_up_may_already_decide() {
    for (rule, rows, outcome) in [
        (Rule::Freestyle, "XXXXX", Outcome::Five(Black)),
        (Rule::Freestyle, "XXOOX OOXXO XXOOX OOXXO XXOOX", Outcome::FullBoard),
        // The last point would make six.
        (Rule::Renju, "XX.XXX OOXXOO XXOOXO OOXXOO XXOOXX OOXXOO", Outcome::NoLegalMove),
    ] {
        let rows = Vec::from_iter(rows.split(' '));
        let mut position = Position::new(rule, rows.len().max(5)).unwrap();
        for (point, sign) in position.points().zip(rows.concat().chars()) {
            if sign != '.' {
                position.place(point, if sign == 'X' { Black } else { White }).unwrap();
            }
        }
        assert_eq!(Game::starting_at(position).outcome(), Some(outcome));
    }
}

#[test]
fn rules_have_gomocups_numbers() {
    let rules = Vec::from_iter((0..=255).filter_map(|n| Some((n, Rule::from_number(n)?))));
    use Rule::*;
    assert_eq!(rules, [(0, Freestyle), (1, ExactFive), (4, Renju), (8, Caro), (9, CaroExact)]);
}

#[cfg(feature = "files")]
#[test]
fn a_game_comes_back_from_its_file() {
    use shisan::{Format, GameFile, ReadOptions};

    let mut game = Game::starting_at(after(Rule::Caro, 20, "t20").position().clone());
    game.push(Move { colour: White, point: None }).unwrap();
    game.play("b2".parse().unwrap()).unwrap();
    let mut file = GameFile::from(&game);
    file.set_fact("PB", "Größe]").unwrap();
    assert!(file.set_fact("B", "aa").is_err() && file.to_text(Format::Psq).is_err());

    let text = file.to_text(Format::Sgf).unwrap();
    let file = GameFile::parse(text.as_bytes(), &ReadOptions::default()).unwrap();
    let again = file.game().unwrap();
    assert_eq!((file.fact("PB"), again.moves()), (Some("Größe]"), game.moves()));
    assert_eq!(
        (again.start().rule(), again.start().occupied()),
        (Rule::Caro, game.start().occupied())
    );
}
