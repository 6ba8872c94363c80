//! Every public item of release 0.1, used with the types that it had. Most of the check is that this compiles.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    process::ExitCode,
    str::FromStr,
    time::Duration,
};

use shisan::{
    Answer, Assessment, Colour, Engine, Error, Foul, Limits, Point, Position, Question, Report,
    Rule, Solution, Solver, Stop, Verdict, parse_points, run_brain,
};

pub fn is_plain<T: Clone + Debug + Eq + Send + Sync>(_: &[T]) {}
pub fn is_copied<T: Copy + Debug + Eq + Send + Sync>(_: &[T]) {}
pub fn is_key<T: Copy + Debug + Eq + Hash + Send + Sync>(_: &[T]) {}
fn is_text<T: Ord + Display + FromStr<Err = Error>>(_: T) {}
pub fn is_shared<T: Clone + Debug + Send + Sync>(_: &T) {}
pub fn is_sent<T: Send>(_: &T) {}

#[test]
fn the_game() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    use Error::*;
    use Rule::*;
    let h8 = Point { x: 7_u8, y: 7_u8 };
    is_text(const { Point::new(7, 7) });
    is_key(&[h8]);
    is_key(&[Freestyle, ExactFive, Renju, Caro, CaroExact, Rule::default()]);
    is_key(&[Colour::Black, Colour::White]);
    is_copied(&[Verdict::Legal, Verdict::Wins, Verdict::Forbidden(Foul::Overline)]);
    is_plain(&[UnsupportedSize(4_usize), UnsupportedLevel(0_u8), OffBoard(h8), Occupied(h8)]);
    is_plain(&[
        Vacant(h8),
        BadNotation(String::new()),
        BoardFull,
        TooLittleMemory { needed: 1_u64 },
    ]);
    // These two may be matched without a last arm.
    let (Foul::Overline | Foul::DoubleFour | Foul::DoubleThree) = Foul::DoubleFour;
    let (Colour::Black | Colour::White) = !Colour::Black;
    assert_eq!(Foul::DoubleThree.to_string(), "double three");
    let mut by_colour = [1, 2];
    by_colour[Colour::Black] = by_colour[Colour::White];
    assert_eq!(by_colour, [2, 2]);

    let mut position = Position::new(Renju, 15_usize)?;
    is_shared(&position);
    let points: Vec<Point> = parse_points("h8 i9")?;
    assert_eq!((position.judge(h8)?, position.play(points[0])?), (Verdict::Legal, Verdict::Legal));
    let () = position.place(points[1], Colour::White)?;
    let () = position.remove(h8)?;
    position.set_to_move(Colour::Black);
    assert_eq!((position.rule(), position.to_move()), (Renju, Colour::Black));
    assert_eq!(
        (position.colour_at(h8), position.colour_at(points[1])),
        (None, Some(Colour::White))
    );
    Ok(())
}

/// Black wins in three, with g8 or k8.
fn open_three() -> Result<Position, Error> {
    let mut position = Position::new(Rule::Freestyle, 15)?;
    parse_points("h8a1i8a15j8o1")?
        .into_iter()
        .try_for_each(|point| position.play(point).map(drop))?;
    Ok(position)
}

#[test]
fn the_engine() -> Result<(), Error> {
    let _: fn() -> ExitCode = run_brain;
    let (position, stop) = (open_three()?, Stop::new());
    let mut limits = Limits::default();
    (limits.turn_time, limits.time_left) = (None::<Duration>, None::<Duration>);
    (limits.depth, limits.nodes) = (Some(5_u32), Some(5000_u64));
    let [mut engine, _] = [Engine::new(), Engine::default()];
    engine.set_threads(1_usize);
    engine.set_memory_limit(Some(32_u64 << 20));
    let () = engine.set_level(10_u8)?;
    engine.clear();
    let reports: Vec<Report> = [
        vec![engine.search(&position, &limits)?],
        vec![engine.search_with(&position, &limits, &stop, |_: &Report| {})?],
        engine.analyse(&position, 2_usize, &limits, &stop, |_: &[Report]| {})?,
    ]
    .concat();
    is_plain(&reports);
    is_plain(&[limits]);
    is_sent(&engine);
    is_copied(&[Assessment::Estimate(0_i32), Assessment::Win(1_u32), Assessment::Loss(2_u32)]);
    assert_eq!(reports.len(), 4);
    for Report { best, assessment, line, depth, selective_depth, nodes, elapsed, .. } in reports {
        let _: (u32, u32, u64, Duration) = (depth, selective_depth, nodes, elapsed);
        assert_eq!((assessment, assessment.win_rate(), line[0]), (Assessment::Win(3), 1_f64, best));
    }

    is_shared(&Stop::default());
    stop.clone().stop();
    assert!(stop.is_set());
    Ok(())
}

#[test]
fn the_solver() -> Result<(), Error> {
    let (position, stop) = (open_three()?, Stop::new());
    let mut question = Question::default();
    (question.first, question.time) = (Some("k8".parse()?), None::<Duration>);
    question.nodes = Some(5000_u64);
    let mut solver = Solver::new(1_usize, None::<u64>)?;
    let solution = solver.solve(&position, &question, &stop, |_: u64| {})?;
    let Solution { answer, line, fours_fail, nodes, elapsed, .. } = solution.clone();
    let _: (Vec<Point>, u64, Duration) = (line, nodes, elapsed);
    assert_eq!((answer, fours_fail), (Answer::Fours, false));
    let first: Option<Point> = solver.winning_move(&position, &stop);
    assert!(first.is_some_and(|point| ["g8", "k8"].contains(&&*point.to_string())));
    assert_eq!(solver.winning_fours(&position, &stop).map(|line: Vec<Point>| line.len()), Some(3));
    is_copied(&[Answer::Fours, Answer::Threats, Answer::NoWin, Answer::Unknown]);
    is_plain(&[question]);
    is_plain(&[solution]);
    is_sent(&solver);
    Ok(())
}
