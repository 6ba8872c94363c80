//! Analysis for scripts and for the review's page. The field names are promised.

use serde_json::{Value, json};

use super::{Player, Players, Remark, Review};
use crate::{
    engine::api::{Assessment, Report},
    formats::RecordedMove,
    game::{Point, StandardOpening},
};

pub fn review_json(review: &Review) -> Value {
    let record = &review.record;
    let moves = record.moves.iter().zip(&review.judgements).map(|(recorded, judgement)| {
        let (RecordedMove { played, comment, .. }, judgement) = (recorded, judgement.as_ref());
        json!({
            "colour": played.colour,
            "move": played.point.map(|point| point.to_string()),
            "played": judgement.map(|it| standing_json(it.played)),
            "best": judgement.map(|it| line_json(&it.best)),
            "remark": judgement.and_then(|it| it.remark).map(|remark| remark.names().0),
            "excuse": judgement.and_then(|it| it.excuse).map(|excuse| excuse.names().0),
            "comment": comment,
        })
    });
    let stone =
        |(colour, point): &(_, Point)| json!({ "colour": colour, "move": point.to_string() });
    json!({
        "version": 1,
        "rule": record.variant.rule,
        "size": record.variant.size,
        "rows": record.rows,
        "opening": opening_json(review.opening()),
        "black": record.fact("PB"),
        "white": record.fact("PW"),
        "comment": record.fact("C").or(record.fact("GC")),
        "setup": Vec::from_iter(record.setup.iter().map(stone)),
        "moves": Vec::from_iter(moves),
        "ending": review.ending,
        "players": players_json(&Players::of(review)),
    })
}

pub fn players_json(players: &Players) -> Value {
    let one = |player: &Player| {
        let remarks = Remark::ALL.map(|remark| (remark.names().0, player.count(remark)));
        json!({
            "name": player.name,
            "games": player.games,
            "moves": player.moves,
            "best_moves": player.best_moves,
            "mean_cost": player.mean_cost().map(rounded),
            "remarks": Value::from_iter(remarks),
        })
    };
    players.all().iter().map(one).collect()
}

pub fn opening_json(opening: Option<StandardOpening>) -> Value {
    json!(opening.map(|it| json!({ "number": it.number(), "name": it.name() })))
}

/// A move, its line, and how the side to move stands with it.
pub fn line_json(report: &Report) -> Value {
    let mut json = standing_json(report.assessment);
    json["move"] = report.best.to_string().into();
    json["line"] = report.line.iter().map(Point::to_string).collect();
    json
}

/// `mate` is the distance of a five: positive for a win, and negative for a loss.
fn standing_json(assessment: Assessment) -> Value {
    let mate = match assessment {
        Assessment::Win(plies) => Some(i64::from(plies)),
        Assessment::Loss(plies) => Some(-i64::from(plies)),
        _ => None,
    };
    json!({ "win_rate": rounded(assessment.win_rate()), "mate": mate })
}

fn rounded(rate: f64) -> f64 {
    (rate * 1000.0).round() / 1000.0
}
