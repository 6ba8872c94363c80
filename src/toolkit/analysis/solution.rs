//! What a solver has found, in words.

use super::{NamedThreat, ThreatReader};
use crate::{
    engine::api::{Answer, Solution},
    game::{Colour, Point, Position, Verdict},
};

/// The word that programs get for an answer.
pub fn result(answer: Answer) -> &'static str {
    match answer {
        Answer::Fours | Answer::Threats | Answer::Proved => "win",
        Answer::NoWin => "none",
        Answer::Unknown => "unknown",
    }
}

/// The word that they get for the kind of a win.
pub fn kind(answer: Answer) -> Option<&'static str> {
    match answer {
        Answer::Fours => Some("vcf"),
        Answer::Threats => Some("vct"),
        Answer::Proved => Some("deep"),
        Answer::NoWin | Answer::Unknown => None,
    }
}

/// `first` is the move that was asked about. A forcing win ends with a colon, before its [`steps`].
pub fn verdict(position: &Position, first: Option<Point>, solution: &Solution) -> String {
    let Solution { answer, line, fours_fail, .. } = solution;
    let (us, them) = (position.to_move(), !position.to_move());
    let with = first.map(|point| format!(" with {point}")).unwrap_or_default();
    let foul = first.and_then(|point| position.judge(point).ok());
    match (answer, foul, &line[..]) {
        (Answer::Fours, ..) => format!("{us} wins{with} by continuous fours (VCF):"),
        (Answer::Threats, ..) => format!("{us} wins{with} by continuous threats (VCT):"),
        (Answer::Proved, _, [point, ..]) => format!("{us} wins with {point}."),
        (Answer::NoWin, Some(Verdict::Forbidden(foul)), [point, ..]) => {
            format!("{point} is a forbidden {foul}.")
        }
        (Answer::NoWin, _, [_, defence]) => {
            format!("{us} has no forcing win{with}: {them}'s {defence} refutes it.")
        }
        (Answer::NoWin, _, [_]) => {
            format!("{us} has no forcing win{with}: it threatens no win by fours.")
        }
        (Answer::NoWin, ..) => format!("{us} has no forcing win."),
        _ if *fours_fail => format!(
            "Unknown: {us} has no win by fours{with}, and the search for threats did not finish."
        ),
        _ => "Unknown: the search did not finish.".into(),
    }
}

/// Each move of a forcing win, with its colour and what it makes. Any other answer has none.
pub fn steps(position: &Position, solution: &Solution) -> Vec<(Colour, Point, String)> {
    let is_win = matches!(solution.answer, Answer::Fours | Answer::Threats);
    let (us, mut position, mut in_check) = (position.to_move(), position.clone(), false);
    let steps = solution.line.iter().filter(|_| is_win).map(|&point| {
        let (colour, threat) = (position.to_move(), ThreatReader::new(&position).threat(point));
        let what = match (threat, in_check) {
            (Some(threat), _) if colour == us || threat.is_four() => threat.to_string(),
            (_, true) => "a block".into(),
            _ if colour == us => "a quiet threat".into(),
            _ => "a defence".into(),
        };
        in_check = threat.is_some_and(NamedThreat::is_four);
        position.play(point).expect("a line is playable");
        (colour, point, what)
    });
    steps.collect()
}
