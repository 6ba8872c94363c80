//! Whole games under the opening rules: how fair each is in Shisan's hands, and what its decisions
//! are worth.

use fastrand::Rng;
use shisan::{
    Engine, Limits, Point, Position, Stop,
    internals::{Action, OpeningRule, Seat, SeatedGame, Step, openings::decide},
};

/// Gomocup's limit for Renju.
const DRAW_AT: usize = 200;

struct Terms {
    opening_nodes: u64,
    move_nodes: u64,
    games: u64,
}

/// Any action that the rule allows. Stones stay within the central 9x9 square, since most of the
/// other points would lose at once.
fn at_random(game: &SeatedGame, rng: &mut Rng) -> Action {
    let points = (3..12).flat_map(|x| (3..12).map(move |y| Point::new(x, y)));
    let points = if game.step() == Step::Keep { game.offers().to_vec() } else { points.collect() };
    let words = [Action::Swap, Action::Stay, Action::AddTwo]
        .into_iter()
        .chain((1..=10).map(Action::Announce));
    let all = points.into_iter().map(Action::Point).chain(words);
    rng.choice(Vec::from_iter(all.filter(|&action| game.clone().act(action).is_ok()))).unwrap()
}

/// One game, in which the seat `careless` takes its opening's decisions at random.
fn play(rule: OpeningRule, terms: &Terms, seed: u64, careless: Option<Seat>) -> SeatedGame {
    let mut game = SeatedGame::new(&Position::new(rule.usual_rule(), 15).unwrap(), rule).unwrap();
    let (mut engines, mut rng) = ([Engine::new(), Engine::new()], Rng::with_seed(seed));
    while !game.is_over() && game.position().occupied().len() < DRAW_AT {
        let (seat, is_opening) = (game.seat(), game.step() != Step::Move);
        let mut limits = Limits::default();
        limits.nodes = Some(if is_opening { terms.opening_nodes } else { terms.move_nodes });
        let actions = match is_opening && careless == Some(seat) {
            true => vec![at_random(&game, &mut rng)],
            false => decide(&game, &mut engines[seat as usize], &limits, &Stop::new(), Some(seed))
                .unwrap(),
        };
        for action in actions {
            assert_eq!(game.seat(), seat);
            game.act(action).unwrap();
        }
    }
    game
}

/// The opener's score in self-play, or else the score against random decisions from both seats.
fn measure(rule: OpeningRule, terms: &Terms, against_random: bool) -> f64 {
    let (mut results, mut different) = ([0_u32; 3], std::collections::HashSet::new());
    for seed in 1..=terms.games {
        let seat = if against_random && seed % 2 == 0 { Seat::Responder } else { Seat::Opener };
        let game = play(rule, terms, seed, against_random.then_some(!seat));
        let winner = game.outcome().and_then(|outcome| outcome.winner());
        results[winner.map_or(1, |colour| if game.seat_of(colour) == seat { 0 } else { 2 })] += 1;
        different.insert(game.position().occupied().to_vec());
    }
    let ([wins, draws, losses], games) = (results.map(f64::from), terms.games as f64);
    let score = (wins + draws / 2.0) / games;
    let margin = 1.96 * (((wins + draws / 4.0) / games - score * score) / games).sqrt();
    println!(
        "{rule}, {}: +{wins} ={draws} -{losses}, {:.1}% +- {:.1}, {} different games",
        if against_random { "against random decisions" } else { "the opener" },
        100.0 * score,
        100.0 * margin,
        different.len()
    );
    score
}

#[test]
fn searched_decisions_beat_random_ones() {
    let terms = Terms { opening_nodes: 5000, move_nodes: 300, games: 40 };
    assert!(measure(OpeningRule::Rif, &terms, true) > 0.6);
}

#[test]
#[ignore = "it takes over ten minutes"]
fn the_championship_rules_are_fair_and_reward_their_decisions() {
    let terms = Terms { opening_nodes: 30_000, move_nodes: 2000, games: 200 };
    let rules = [OpeningRule::Taraguchi(10), OpeningRule::Soosorv(8), OpeningRule::Swap2];
    let scores = rules.map(|rule| [false, true].map(|random| measure(rule, &terms, random)));
    assert!(
        scores.iter().all(|[opener, careful]| (0.35..=0.65).contains(opener) && *careful >= 0.6)
    );
}
