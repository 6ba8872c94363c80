//! The whole search against exhaustive play, and against what it announces.

use std::{collections::BTreeSet, time::Duration};

use fastrand::Rng;

use super::{run::last_resort, *};
use crate::{
    engine::{
        patterns::scramble,
        search::{Job, Stop, Tuning},
    },
    game::{Colour, Error, Position, Rule, Symmetry, Verdict, parse_points},
    platform::{Instant, threads::give_way},
    testing::{
        after, can_make_five, constant_engine, forces_win, legal_moves, random_position,
        wins_within, with_mover,
    },
};

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn quiet_position() -> Position {
    let mut position = Position::new(Rule::Freestyle, 15).unwrap();
    position.play_all(&parse_points("e6c8b5f5h7").unwrap()).unwrap();
    position
}

#[test]
fn claimed_wins_and_losses_hold_against_exhaustive_play() {
    let mut rng = Rng::with_seed(1);
    let mut engine = Engine::new();
    engine.set_threads(2);
    let (mut long_wins, mut long_losses) = (0, 0);
    for rule in Rule::ALL.repeat(1200) {
        let position = random_position(&mut rng, rule, 6, 22);
        let report = engine.search(&position, &nodes(1500)).unwrap();
        match report.assessment {
            Assessment::Win(plies @ ..=7) => {
                let in_time = |next: &_| wins_within(next, plies - 2);
                assert!(forces_win(&position, report.best, in_time), "{report:?} in {position:?}");
                long_wins += usize::from(plies > 5);
            }
            Assessment::Loss(plies @ ..=6) => {
                let loses = |point| wins_within(&after(&position, point), plies - 1);
                assert!(legal_moves(&position).all(loses), "{report:?} in {position:?}");
                long_losses += usize::from(plies > 4);
            }
            _ => {}
        }
    }
    assert!(long_wins >= 10 && long_losses >= 10, "{long_wins} and {long_losses}");
}

#[test]
fn every_rule_and_size_gets_a_legal_move_and_a_playable_line() {
    let mut rng = Rng::with_seed(2);
    let mut engine = Engine::new();
    for size in 5..=22 {
        for rule in Rule::ALL.repeat(4) {
            let stones = rng.usize(1..usize::from(size).pow(2) / 3);
            let mut position = random_position(&mut rng, rule, size, stones);
            let report = engine.search(&position, &nodes(3000)).unwrap();
            // The referee's own choice is a last resort, and would hide a fault of the search.
            assert!(report.nodes > 0 || !matches!(report.assessment, Assessment::Estimate(_)));
            assert_eq!(report.line[0], report.best);
            for point in report.line {
                assert!(matches!(position.play(point), Ok(Verdict::Legal | Verdict::Wins)));
            }
        }
    }
}

#[test]
fn a_node_limit_on_one_thread_is_reproducible_also_after_clearing() {
    let mut used = Engine::new();
    let search = |engine: &mut Engine| {
        let report = engine.search(&quiet_position(), &nodes(60_000)).unwrap();
        (report.line, report.assessment, report.depth, report.nodes)
    };
    let first = search(&mut used);
    assert_eq!(search(&mut Engine::new()), first);
    assert!((60_000..60_200).contains(&first.3));
    assert_ne!(search(&mut used), first, "the table is kept between moves");
    used.clear();
    assert_eq!(search(&mut used), first);
}

#[test]
fn a_panic_in_the_search_still_gives_its_last_move() {
    for threads in [1, 2] {
        let mut engine = Engine::new();
        engine.set_threads(threads);
        let fail = |report: &Report| assert!(report.depth < 3, "a deliberate fault");
        let report =
            engine.search_with(&quiet_position(), &Limits::default(), &Stop::new(), fail).unwrap();
        assert_eq!(quiet_position().judge(report.best), Ok(Verdict::Legal));
        assert!(report.depth >= 3);
        assert!(engine.search(&quiet_position(), &nodes(5000)).unwrap().depth > 3);
    }
}

#[test]
fn the_last_resort_makes_five_or_else_blocks() {
    let mut position = Position::new(Rule::Renju, 15).unwrap();
    position.play_all(&parse_points("a1 c3 a2 c4 a3 c5 h8 c6 c2").unwrap()).unwrap();
    let choice = |position: &Position| last_resort(position, Instant::now()).best.to_string();
    assert_eq!(choice(&position), "c7");
    position.set_to_move(!position.to_move());
    assert_eq!(choice(&position), "c7");
    position.place("a4".parse().unwrap(), position.to_move()).unwrap();
    assert_eq!(choice(&position), "a5");
}

#[test]
fn a_stop_ends_a_search_without_limits() {
    let stop = Stop::new();
    let progress = |report: &Report| {
        if report.depth == 5 {
            stop.stop();
        }
    };
    let report =
        Engine::new().search_with(&quiet_position(), &Limits::default(), &stop, progress).unwrap();
    assert!((5..=7).contains(&report.depth));
}

#[test]
fn every_level_makes_five_and_blocks_a_four() {
    let mut rng = Rng::with_seed(3);
    let mut engine = Engine::new();
    let mut blocks = 0;
    for level in 1..=10 {
        engine.set_level(level).unwrap();
        for rule in Rule::ALL.repeat(30) {
            let position = random_position(&mut rng, rule, 9, 30);
            let best = engine.search(&position, &nodes(500)).unwrap().best;
            let holds = |point| !can_make_five(&after(&position, point));
            let verdict = if can_make_five(&position) { Verdict::Wins } else { Verdict::Legal };
            assert_eq!(position.judge(best), Ok(verdict), "level {level}");
            if verdict == Verdict::Legal && legal_moves(&position).any(holds) {
                assert!(holds(best), "level {level}");
                blocks += usize::from(!legal_moves(&position).all(holds));
            }
        }
    }
    assert!(blocks > 100, "{blocks}");
    assert_eq!(engine.set_level(0), Err(Error::UnsupportedLevel(0)));
}

#[test]
fn the_prover_finds_wins_and_vetoes_losses_beyond_the_search() {
    let mut rng = Rng::with_seed(4);
    let with_shares = |share| {
        constant_engine(0, Tuning { attack_share: share, veto_share: share, ..Tuning::default() })
    };
    let (mut alone, mut helped) = (with_shares(0), with_shares(5000));
    let (mut solver, question) =
        (Solver::new(1, None).unwrap(), Question { nodes: Some(2000), ..Question::default() });
    let (mut wins, mut vetoes) = (0, 0);
    for rule in Rule::ALL.repeat(200) {
        let position = random_position(&mut rng, rule, 11, 20);
        let limits = Limits { depth: Some(1), nodes: Some(20_000), ..Limits::default() };
        let reports =
            [&mut alone, &mut helped].map(|engine| engine.search(&position, &limits).unwrap());
        let won = reports.each_ref().map(|report| matches!(report.assessment, Assessment::Win(_)));
        let refuted = reports.map(|report| {
            let reply =
                solver.solve(&after(&position, report.best), &question, &Stop::new(), |_| {});
            matches!(reply.unwrap().answer, Answer::Fours | Answer::Threats)
        });
        wins += usize::from(won == [false, true]);
        vetoes += usize::from(refuted == [true, false] && !won[1]);
    }
    assert!(wins >= 10 && vetoes >= 5, "{wins} and {vetoes}");
}

#[test]
fn an_analysis_has_distinct_legal_lines_and_no_distance_beyond_the_room() {
    let mut rng = Rng::with_seed(5);
    let (mut engine, mut tight) = (Engine::new(), 0);
    for rule in Rule::ALL.repeat(300) {
        let stones = rng.usize(24..36);
        let position = random_position(&mut rng, rule, 6, stones);
        let room = position.empty_points().count() as u32;
        let reports = engine.analyse(&position, 4, &nodes(2000), &Stop::new(), |_| {}).unwrap();
        for (rank, report) in reports.iter().enumerate() {
            assert!(reports[..rank].iter().all(|better| better.best != report.best));
            assert!(position.is_legal(report.best) || legal_moves(&position).next().is_none());
            if let Assessment::Win(plies) | Assessment::Loss(plies) = report.assessment {
                assert!(plies <= room, "{report:?} in {position:?}");
                tight += usize::from(plies + 1 >= room);
            }
            if let Assessment::Win(plies @ ..=5) = report.assessment
                && plies < room
            {
                let in_time = |next: &_| wins_within(next, plies - 2);
                assert!(forces_win(&position, report.best, in_time), "{report:?} in {position:?}");
            }
        }
    }
    assert!(tight >= 20, "{tight}");
}

#[test]
fn racing_threads_report_whole_iterations_up_to_the_depth_limit() {
    let limits = Limits { depth: Some(11), ..Limits::default() };
    let take_turns = Stop::polling(|| {
        give_way();
        false
    });
    for count in [1, 3] {
        let (mut engine, mut depths) = (Engine::new(), vec![0]);
        engine.threads = 6;
        let mut check = |lines: &[Report]| {
            assert_eq!(BTreeSet::from_iter(lines.iter().map(|line| line.best)).len(), count);
            assert!(lines.iter().all(|line| line.depth == lines[0].depth), "{lines:?}");
            depths.push(lines[0].depth);
        };
        let lines = engine.analyse(&quiet_position(), count, &limits, &take_turns, &mut check);
        check(&lines.unwrap());
        assert_eq!(depths.pop(), Some(11));
        assert!(depths.is_sorted_by(|a, b| a < b) && depths.ends_with(&[11]), "{depths:?}");
    }
}

fn freestyle(moves: &str) -> Position {
    let mut position = Position::new(Rule::Freestyle, 15).unwrap();
    position.play_all(&parse_points(moves).unwrap()).unwrap();
    position
}

fn analysis(position: &Position, lines: usize) -> Vec<Report> {
    Engine::new().analyse(position, lines, &nodes(30_000), &Stop::new(), |_| {}).unwrap()
}

#[test]
fn mirror_images_are_searched_once_and_score_the_same() {
    let position = freestyle("h8");
    let images = |report: &Report| Symmetry::ALL.map(|it| it.apply(report.best, 15));
    let reports = analysis(&position, 5);
    for (rank, report) in reports.iter().enumerate() {
        assert!(reports[..rank].iter().all(|better| !images(better).contains(&report.best)));
    }
    assert_eq!(reports.len(), 5);

    let first = analysis(&quiet_position(), 2);
    for symmetry in Symmetry::ALL {
        for (report, image) in first.iter().zip(analysis(&symmetry.image(&quiet_position()), 2)) {
            let expected = report.image(symmetry, 15);
            assert_eq!((image.line, image.assessment), (expected.line, expected.assessment));
        }
    }
}

#[test]
fn the_empty_board_is_searched_for_either_colour() {
    for colour in Colour::BOTH {
        let reports = analysis(&with_mover(&freestyle(""), colour), 3);
        assert!(reports.len() == 3 && reports[0].depth > 2, "{reports:?}");
    }
}

#[test]
fn varied_play_chooses_among_moves_that_are_as_good() {
    let depth = Limits { depth: Some(1), ..Limits::default() };
    let choose = |position: &Position, noise_seed| {
        let job = Job::Play { noise_seed };
        let budget = depth.budget(Instant::now(), 200);
        // Or a move's score would depend on the window that it is searched with.
        let tuning = Tuning { leaf_upside: 0, ..Tuning::default() };
        let mut engine = Engine { tuning, ..Engine::new() };
        let analysis = engine.run(position, job, &[], budget, &Stop::new(), |_| {}).unwrap();
        (analysis.lines[0].best, analysis.lines[0].assessment)
    };
    for third in ["a3", "e5", "f7", "g4", "j6", "k9", "l12", "c11", "i6", "e9", "g11", "m7"] {
        let position = freestyle(&format!("h8i8{third}"));
        let (_, Assessment::Estimate(score)) = choose(&position, None) else { panic!() };
        for seed in 0..8 {
            let (_, assessment) = choose(&position, Some(scramble(seed)));
            assert!(matches!(assessment, Assessment::Estimate(it) if it >= score - 20));
        }
    }
}

#[test]
fn varied_play_spreads_over_equal_moves() {
    let budget = Limits { depth: Some(1), ..Limits::default() }.budget_for(&quiet_position());
    let choose = |seed| {
        let (job, stop) = (Job::Play { noise_seed: Some(scramble(seed)) }, Stop::new());
        let mut engine = constant_engine(0, Tuning::default());
        engine.run(&quiet_position(), job, &[], budget, &stop, |_| {}).unwrap().into_best().best
    };
    assert!(BTreeSet::from_iter((0..8).map(choose)).len() >= 4);
    assert_eq!(choose(1), choose(1));
}

#[test]
fn an_endless_match_clock_does_not_overflow() {
    let limits = Limits { time_left: Some(Duration::MAX), depth: Some(6), ..Limits::default() };
    assert_eq!(Engine::new().search(&quiet_position(), &limits).unwrap().depth, 6);
}

#[test]
fn a_panic_in_the_solvers_progress_ends_its_helpers() {
    let (sender, ended) = std::sync::mpsc::channel();
    let stop = Stop::new();
    let signal = stop.clone();
    std::thread::spawn(move || {
        // Black's threats fail, and spare fours in the corners multiply the ways to try them.
        let (mut position, mut solver) = (freestyle("h8h9i9g7i8i7"), Solver::new(2, None).unwrap());
        for point in parse_points("a1a2a3o1o2o3a15a14a13o15o14o13").unwrap() {
            position.place(point, Colour::Black).unwrap();
        }
        let solve = || solver.solve(&position, &Question::default(), &signal, |_| panic!("meant"));
        sender.send(std::panic::catch_unwind(std::panic::AssertUnwindSafe(solve)).is_err())
    });
    let panicked = ended.recv_timeout(Duration::from_secs(60));
    stop.stop();
    assert_eq!(panicked, Ok(true));
}

#[test]
fn a_lost_proof_is_rebuilt_beyond_the_limits() {
    let (mut rng, mut rebuilt) = (Rng::with_seed(6), 0);
    let [mut engine, mut defender] = [(); 2].map(|()| constant_engine(0, Tuning::default()));
    for rule in Rule::ALL.repeat(40) {
        let position = random_position(&mut rng, rule, 11, 18);
        let report = engine.search(&position, &nodes(3000)).unwrap();
        let Assessment::Win(plies @ 7..=11) = report.assessment else { continue };
        let position = after(&position, report.best);
        let reply = defender.search(&position, &nodes(1000)).unwrap().best;
        engine.clear_tables();
        let least = Limits { depth: Some(1), ..nodes(1) };
        let next = engine.search(&after(&position, reply), &least).unwrap();
        assert!(matches!(next.assessment, Assessment::Win(it) if it <= plies - 2), "{position:?}");
        rebuilt += usize::from(next.nodes > 50);
    }
    assert!(rebuilt > 0);
}
