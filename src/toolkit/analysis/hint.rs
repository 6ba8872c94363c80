//! Explains the engine's move in words.

use super::{NamedThreat, ThreatReader};
use crate::{
    engine::api::{Assessment, Report},
    game::{Point, Position},
};

/// Within this score the game is called level.
const LEVEL: i32 = 80;
const MAX_POINTS_NAMED: usize = 3;

/// The threats on the board, then the move and the reasons for it.
pub fn explain(position: &Position, report: &Report) -> Vec<String> {
    let ours = ThreatReader::new(position);
    let theirs = ours.clone().opponent();
    let mut notes = Vec::new();
    notes.extend(
        describe(&ours, Some(report.best))
            .map(|(what, points)| format!("You have {what} at {points}.")),
    );
    let best = report.best;
    let answered = defence(position, &theirs, best);
    let danger = describe(&theirs, answered.as_ref().map(|it| it.0));
    let them = !position.to_move();
    notes.extend(danger.iter().map(|(what, points)| format!("{them} has {what} at {points}.")));

    let mut reasons = Vec::new();
    let made = ours.threat(best);
    reasons.extend(made.map(|threat| format!("makes {threat}{}", consequence(threat))));
    if made != Some(NamedThreat::Five) {
        reasons.extend(answered.map(|it| it.1));
    }
    if reasons.is_empty() {
        reasons.push(quiet_reason(position, &ours, best));
    }
    notes.push(format!("Try {best}: it {}.", reasons.join(", and it ")));
    notes.extend(match report.assessment {
        Assessment::Win(1) => None,
        Assessment::Win(plies) => {
            Some(format!("You can force five within {} moves.", plies.div_ceil(2)))
        }
        Assessment::Loss(_) => Some(format!("{them} can force a win; this holds out longest.")),
        // A forced move was not searched, so its score means little.
        _ if report.depth == 1 => None,
        Assessment::Estimate(score) if score.abs() <= LEVEL => {
            Some("The game is about level.".into())
        }
        Assessment::Estimate(0..) => Some("You stand better.".into()),
        _ => Some(format!("{them} stands better.")),
    });
    notes
}

/// A side's most dangerous threat, if it would decide the game, and the points that carry it out.
/// Where there are too many to name, the one that the advice is about is among those named.
fn describe(reader: &ThreatReader, advised: Option<Point>) -> Option<(&'static str, String)> {
    let threats = reader.threats();
    let strongest = threats.iter().map(|&(_, threat)| threat).max()?;
    let what = match strongest {
        NamedThreat::Five => "a four: a five to make",
        NamedThreat::OpenFour => "an open three: an open four to make",
        NamedThreat::DoubleFour => "a double four to make",
        NamedThreat::Trap(_) => "a forbidden trap to set",
        NamedThreat::FourThree => "a four-three to make",
        NamedThreat::DoubleThree => "a double three to make",
        NamedThreat::Four | NamedThreat::OpenThree => return None,
    };
    let mut points = Vec::from_iter(threats.iter().filter(|it| it.1 == strongest).map(|it| it.0));
    if let Some(index) = points.iter().position(|&point| Some(point) == advised) {
        points.swap(index, index.min(MAX_POINTS_NAMED - 1));
    }
    let named = points.iter().take(MAX_POINTS_NAMED).map(Point::to_string);
    Some((what, Vec::from_iter(named).join(" or ")))
}

fn consequence(threat: NamedThreat) -> String {
    match threat {
        NamedThreat::Five => String::new(),
        NamedThreat::OpenFour | NamedThreat::DoubleFour => ", which one stone cannot stop".into(),
        NamedThreat::Trap(block) => {
            format!(": a four whose block at {block} is forbidden to Black")
        }
        NamedThreat::FourThree => ": blocking the four leaves the three".into(),
        NamedThreat::DoubleThree => ": one stone cannot block both".into(),
        NamedThreat::Four | NamedThreat::OpenThree => ", which must be answered".into(),
    }
}

/// The strongest of the opponent's threats that the move takes away: its point, and the words.
fn defence(position: &Position, theirs: &ThreatReader, best: Point) -> Option<(Point, String)> {
    let after = reader_after(position, best)?;
    let spoilt =
        theirs.threats().into_iter().filter(|&(point, threat)| after.threat(point) < Some(threat));
    let (point, threat) = spoilt.max_by_key(|&(point, threat)| (threat, point == best))?;
    let others_remain = after.threats().iter().any(|&(_, left)| left >= threat);
    let them = !position.to_move();
    let words = match threat {
        _ if others_remain => format!("keeps {them} from making {threat} at {point}"),
        NamedThreat::Five => "blocks the four".into(),
        NamedThreat::OpenFour => "blocks the open three".into(),
        _ => format!("keeps {them} from making {threat}"),
    };
    Some((point, words))
}

fn quiet_reason(position: &Position, ours: &ThreatReader, best: Point) -> String {
    let later =
        reader_after(position, best).map(|reader| reader.opponent().threats()).unwrap_or_default();
    let gained = later.into_iter().filter(|&(point, threat)| ours.threat(point) < Some(threat));
    match gained.max_by_key(|&(_, threat)| threat) {
        Some((point, threat)) => format!("prepares {threat} at {point}"),
        None if position.occupied().is_empty() => "has the most room for rows".into(),
        None => "did best in the search; nothing is urgent".into(),
    }
}

/// The position after the move, read for the opponent.
fn reader_after(position: &Position, point: Point) -> Option<ThreatReader> {
    let mut position = position.clone();
    position.play(point).ok()?;
    Some(ThreatReader::new(&position))
}
