//! Every announced win is delivered within its distance, however low the limits.
//!
//! `cargo test --release --test announced_wins -- --ignored --nocapture` runs the long forms.

use fastrand::Rng;
use shisan::{
    Answer, Assessment, Colour, Engine, Limits, Point, Position, Question, Rule, Solver, Stop,
    Verdict, parse_points,
};

const RULES: [Rule; 5] =
    [Rule::Freestyle, Rule::ExactFive, Rule::Renju, Rule::Caro, Rule::CaroExact];

fn limits(nodes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    limits
}

fn after(rule: Rule, size: usize, moves: &str) -> Position {
    let mut position = Position::new(rule, size).unwrap();
    parse_points(moves).unwrap().into_iter().for_each(|point| _ = position.play(point).unwrap());
    position
}

/// A few stones near a random spot.
fn opening(rng: &mut Rng, rule: Rule) -> Position {
    let size = rng.choice([9, 12, 15, 15, 20]).unwrap();
    let mut position = Position::new(rule, size.into()).unwrap();
    let (left, top, stones) = (rng.u8(..size - 5), rng.u8(..size - 5), rng.usize(2..6));
    while position.occupied().len() < stones {
        _ = position.play(Point::new(left + rng.u8(..6), top + rng.u8(..6)));
    }
    position
}

#[derive(Debug, Default)]
struct Tally {
    games: usize,
    announced: usize,
    /// Games with a win announced more than 9 plies ahead.
    long: usize,
    broken: usize,
    /// Moves made after a win was announced, and those that took over twice their nodes to rebuild its proof.
    delivering: usize,
    rebuilt: usize,
    most_nodes: u64,
}

/// Two engines play on. A doomed side sometimes plays a move of its own that no search expects.
fn play(mut position: Position, nodes: [u64; 2], rng: &mut Rng, tally: &mut Tally) {
    let mut engines = [Engine::new(), Engine::new()];
    // The winner, and the number of stones by which its five is due.
    let mut due: Option<(Colour, usize)> = None;
    tally.games += 1;
    let winner = loop {
        let (mover, stones) = (position.to_move(), position.occupied().len());
        let seat = usize::from(mover == Colour::White);
        let Ok(report) = engines[seat].search(&position, &limits(nodes[seat])) else { break None };
        let mut point = report.best;
        match (due, report.assessment) {
            (Some((winner, _)), _) if winner != mover => {
                let near = rng.choice(position.occupied()).unwrap();
                let stray = Point::new(
                    (near.x + rng.u8(..5)).wrapping_sub(2),
                    (near.y + rng.u8(..5)).wrapping_sub(2),
                );
                let mut passed = position.clone();
                passed.set_to_move(winner);
                let is_block = passed.judge(point) == Ok(Verdict::Wins);
                if !is_block && rng.u8(..5) == 0 && position.judge(stray) == Ok(Verdict::Legal) {
                    point = stray;
                }
            }
            (Some((_, by)), Assessment::Win(plies)) if stones + plies as usize <= by => {
                due = Some((mover, stones + plies as usize));
                tally.delivering += 1;
                tally.rebuilt += usize::from(report.nodes > 2 * nodes[seat]);
                tally.most_nodes = tally.most_nodes.max(report.nodes);
            }
            (Some(_), _) => break None,
            (None, Assessment::Win(plies)) => {
                due = Some((mover, stones + plies as usize));
                tally.announced += 1;
                tally.long += usize::from(plies > 9);
            }
            (None, _) => {}
        }
        match position.play(point).unwrap() {
            Verdict::Legal => {}
            Verdict::Wins => break Some(mover),
            _ => break Some(!mover),
        }
    };
    if due.is_some_and(|(colour, by)| winner != Some(colour) || position.occupied().len() > by) {
        let moves: String = position.occupied().iter().map(Point::to_string).collect();
        println!("{due:?} at {nodes:?} nodes: {} {} {moves}", position.rule(), position.size());
        tally.broken += 1;
    }
}

fn play_many(games: u64) {
    let mut tally = Tally::default();
    for (seed, rule) in (0..games).zip(RULES.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let nodes = [(); 2].map(|()| rng.choice([100, 200, 300, 500, 1000, 3000]).unwrap());
        play(opening(rng, rule), nodes, rng, &mut tally);
    }
    println!("{tally:?}");
    assert!(tally.broken == 0 && tally.long > tally.games / 10, "{tally:?}");
}

#[test]
fn announced_wins_are_delivered() {
    play_many(100);
}

#[test]
#[ignore = "takes minutes"]
fn announced_wins_are_delivered_in_5000_games() {
    play_many(5000);
}

#[test]
fn a_caro_win_by_fours_is_seen_and_won_with_hardly_any_nodes() {
    let moves = "e6d4f8e8g7f7h6i5g6f6g9g8h9i9h10e7g5h7f10i7f9i8i6d10i11j12f11f12g11e11g4g2";
    let (position, mut tally) = (after(Rule::Caro, 12, moves), Tally::default());
    let report = Engine::new().search(&position, &limits(1)).unwrap();
    assert!(matches!(report.assessment, Assessment::Win(_)), "{report:?}");
    play(position, [1, 3000], &mut Rng::with_seed(0), &mut tally);
    assert_eq!((tally.announced, tally.broken), (1, 0));
}

/// The positions are those of weak games, where wins by fours are left lying around.
fn look_for_fours(games: u64) {
    let mut solver = Solver::new(1, None).unwrap();
    let (mut player, mut engine) = (Engine::new(), Engine::new());
    player.set_level(2).unwrap();
    let (mut wins, mut missed) = (0, 0);
    for (seed, rule) in (0..games).zip(RULES.into_iter().cycle()) {
        let mut position = opening(&mut Rng::with_seed(seed), rule);
        while let Ok(report) = player.search(&position, &limits(1))
            && position.play(report.best) == Ok(Verdict::Legal)
        {
            let mut solve = |nodes| {
                let mut question = Question::default();
                question.nodes = Some(nodes);
                solver.solve(&position, &question, &Stop::new(), |_| {}).unwrap()
            };
            // The long look is only for where fours may yet win.
            let Some(solution) = (!solve(50).fours_fail).then(|| solve(20_000)) else { continue };
            if solution.answer == Answer::Fours && (7..=11).contains(&solution.line.len()) {
                engine.clear();
                let report = engine.search(&position, &limits(100)).unwrap();
                wins += 1;
                missed += u64::from(!matches!(report.assessment, Assessment::Win(_)));
            }
        }
    }
    println!("{missed} of {wins} wins by fours in 7 to 11 plies were missed");
    assert!(missed == 0 && wins > games / 4, "{missed} of {wins}");
}

#[test]
fn no_short_win_by_fours_is_missed() {
    look_for_fours(60);
}

#[test]
#[ignore = "takes long"]
fn no_short_win_by_fours_is_missed_in_1000_games() {
    look_for_fours(1000);
}
