//! The opening rules, step by step, and the names of the openings.

use super::*;

fn after(rule: &str, actions: &str) -> SeatedGame {
    let opening: OpeningRule = rule.parse().unwrap();
    let empty = Position::new(opening.usual_rule(), 15).unwrap();
    let mut game = SeatedGame::new(&empty, opening).unwrap();
    actions.split_whitespace().for_each(|word| game.act(word.parse().unwrap()).unwrap());
    game
}

const TEN: &str = "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";

#[test]
fn each_rule_gives_its_steps_to_the_right_seats() {
    let offering = format!("h8 stay h9 stay j10 swap g9 10 {TEN} a4");
    for (rule, actions, seats, black, stones) in [
        ("rif", "h8 h9 j10 swap a1 b1 c1 c1", "OOORORRO", Seat::Responder, "h8h9j10a1c1"),
        ("yamaguchi", "h8 h9 j10 2 stay a1 b1 c1 b1", "OOOORROOR", Seat::Opener, "h8h9j10a1b1"),
        ("soosorv-8", "h8 h9 j10 stay a1 1 swap b1", "OOORRROR", Seat::Responder, "h8h9j10a1b1"),
        (
            "soosorv-4",
            "h8 h9 j10 swap a1 2 swap b1 c1 b1",
            "OOOROOROOR",
            Seat::Opener,
            "h8h9j10a1b1",
        ),
        (
            "tarannikov",
            "h8 swap h9 stay j10 stay k5 swap d4 swap",
            "ORORROOROR",
            Seat::Responder,
            "h8h9j10k5d4",
        ),
        (
            "taraguchi-10",
            "h8 stay h9 stay j10 stay k5 swap d4 stay",
            "ORROORRORO",
            Seat::Responder,
            "h8h9j10k5d4",
        ),
        ("taraguchi-10", &offering, "ORROORORRRRRRRRRRRO", Seat::Responder, "h8h9j10g9a4"),
        ("pro", "h8 a1 k8", "ORO", Seat::Opener, "h8a1k8"),
        ("long-pro", "h8 h9 l8", "ORO", Seat::Opener, "h8h9l8"),
        ("swap", "a1 b1 c1 swap", "OOOR", Seat::Responder, "a1b1c1"),
        ("swap1", "b2 stay", "OR", Seat::Opener, "b2"),
        ("swap1", "h8 swap", "OR", Seat::Responder, "h8"),
        ("swap2", "a1 b1 c1 stay", "OOOR", Seat::Opener, "a1b1c1"),
        ("swap2", "a1 b1 c1 add d1 e1 swap", "OOORRRO", Seat::Responder, "a1b1c1d1e1"),
    ] {
        let mut game = after(rule, actions);
        let initial = |(seat, _)| if seat == Seat::Opener { 'O' } else { 'R' };
        assert_eq!(String::from_iter(game.history().map(initial)), seats, "{rule} {actions}");
        assert_eq!(written(game.position().occupied()), stones);
        assert_eq!(
            (game.step(), game.seat(), game.seat_of(Colour::Black)),
            (Step::Move, !black, black)
        );

        game.act(Action::Pass).unwrap();
        for (seat, action) in Vec::from_iter(game.history()).into_iter().rev() {
            assert_eq!((game.undo(), game.seat()), (Some(seat), seat), "{rule} before {action}");
        }
        assert!(game.undo().is_none() && game.position().occupied().is_empty());
    }
}

#[test]
fn a_step_against_the_rule_is_refused_with_its_reason() {
    for (rule, before, refusal) in [
        ("rif", "", "h9 is not on the centre"),
        ("rif", "h8", "h10 is not within the central 3x3 square"),
        ("rif", "h8 h9", "k8 is not within the central 5x5 square"),
        ("rif", "h8 h9", "h9 is occupied"),
        ("rif", "h8 h9", "pass is not possible now"),
        ("rif", "h8 h9 h10", "a1 is not possible now"),
        ("rif", "h8 h9 h10 stay h7", "z99 is off the board"),
        ("rif", "h8 h9 h10 stay h7 g8", "g8 is on offer already"),
        ("rif", "h8 h9 h10 stay h7 g8", "i8 is symmetrical to g8"),
        ("rif", "h8 h9 h10 stay j9 i8", "i10 is symmetrical to i8"),
        ("rif", "h8 h9 h10 stay j9 i8 g8", "i10 is not on offer"),
        ("yamaguchi", "h8 h9 h10", "0 offers are not from 1 to 16"),
        ("soosorv-4", "h8 h9 h10 stay h7", "5 offers are not from 1 to 4"),
        ("tarannikov", "h8 stay h9 stay h10 stay", "l8 is not within the central 7x7 square"),
        ("tarannikov", "h8 stay h9 stay h10 stay h7", "10 is not possible now"),
        ("taraguchi-10", "h8 stay h9 stay h10 stay h7", "9 offers are not the 10 of this rule"),
        (
            "taraguchi-10",
            "h8 stay h9 stay h10 stay h7 stay",
            "m8 is not within the central 9x9 square",
        ),
        ("pro", "h8 h9", "j10 is not outside the central 5x5 square"),
        ("long-pro", "h8 h9", "k8 is not outside the central 7x7 square"),
        ("swap", "a1 b1 c1", "add is not possible now"),
        ("swap1", "b2", "h8 is not possible now"),
        ("swap1", "b2 stay h8", "swap is not possible now"),
        ("swap2", "a1 b1 c1 add d1 e1", "add is not possible now"),
        ("swap2", "a1 b1 c1 stay", "swap is not possible now"),
        ("pro", "h8 h9 a1 pass pass", "b1 comes after the draw"),
    ] {
        let mut game = after(rule, before);
        let error = game.act(refusal.split(' ').next().unwrap().parse().unwrap()).unwrap_err();
        assert_eq!(error.to_string(), refusal);
        assert_eq!(game.history().count(), before.split_whitespace().count());
    }
}

#[test]
fn only_two_passes_in_a_row_draw_and_only_under_an_opening_rule() {
    assert!(!after("pro", "h8 h9 a1 pass b1 pass").is_over());
    assert!(after("pro", "h8 h9 a1 pass b1 pass pass").is_drawn_by_passes());
    let mut free = SeatedGame::resumed(Game::new(Rule::Renju, 15).unwrap(), None);
    assert!(free.act(Action::Pass).is_err());
}

#[test]
fn a_rule_is_taken_by_its_keyword_or_its_name() {
    for rule in OpeningRule::USUAL {
        assert_eq!([rule.keyword(), rule.to_string()].map(|it| it.parse().ok()), [Some(rule); 2]);
    }
    assert_eq!("Soosyrv 4".parse().ok(), Some(OpeningRule::Soosorv(4)));
    assert!(
        ["soosorv-0", "taraguchi", "taraguchi-17"]
            .iter()
            .all(|it| it.parse::<OpeningRule>().is_err())
    );
}

#[test]
fn the_26_openings_keep_their_names_under_every_symmetry() {
    let named = |moves: &[Point], size: u8| {
        let mut game = Game::new(Rule::Renju, size.into()).unwrap();
        moves.iter().for_each(|&point| _ = game.play(point).unwrap());
        StandardOpening::of(&game)
    };
    for opening in StandardOpening::all() {
        for symmetry in Symmetry::ALL {
            let moves = opening.moves(Point::new(9, 9), Rows::Top);
            assert_eq!(named(&moves.map(|point| symmetry.apply(point, 19)), 19), Some(opening));
        }
    }
    for name in ["D4", "kagetsu", "Flower Moon", "花月"] {
        let moves = name.parse::<StandardOpening>().unwrap().moves(Point::new(7, 7), Rows::Bottom);
        assert_eq!(written(&moves), "h8h9i9");
    }
    let shown = |moves| named(&parse_points(moves).unwrap(), 15).map(|it| it.to_string());
    assert_eq!(shown("h8i9i7a1").unwrap(), "I7 Hogetsu (Bay Moon)");
    assert_eq!(["h8h9", "h8h9k8", "h9h8i8", "a1b2c3"].map(shown), [const { None }; 4]);
}
