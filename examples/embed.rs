//! Judges a Renju move, then searches the position.

use std::time::Duration;

use shisan::{Engine, Foul, Limits, Position, Rule, Verdict, parse_points};

fn main() -> Result<(), shisan::Error> {
    let mut position = Position::new(Rule::Renju, 15)?;
    for point in parse_points("f8 a1 g8 o1 h6 a15 h7 o15")? {
        position.play(point)?;
    }
    assert_eq!(position.judge("h8".parse()?)?, Verdict::Forbidden(Foul::DoubleThree));

    let mut limits = Limits::default();
    limits.turn_time = Some(Duration::from_millis(100));
    let report = Engine::new().search(&position, &limits)?;
    println!("{} ({:?})", report.best, report.assessment);
    Ok(())
}
