//! A solution, told to people and to scripts.

use indicatif::HumanCount;
use serde_json::{Value, json};
use shisan::{
    Answer, Point, Position, Solution, Verdict,
    internals::{
        Rows,
        analysis::{NamedThreat, ThreatReader},
    },
};

use crate::diagram::diagram;

pub struct Account<'a> {
    pub position: &'a Position,
    /// The move that was asked about.
    pub first: Option<Point>,
    pub solution: &'a Solution,
    pub rows: Rows,
}

impl Account<'_> {
    pub fn result(&self) -> &'static str {
        match self.solution.answer {
            Answer::Fours | Answer::Threats => "win",
            Answer::NoWin => "none",
            _ => "unknown",
        }
    }

    pub fn kind(&self) -> Option<&'static str> {
        match self.solution.answer {
            Answer::Fours => Some("vcf"),
            Answer::Threats => Some("vct"),
            _ => None,
        }
    }

    pub fn json(&self) -> Value {
        let Solution { line, nodes, elapsed, fours_fail, .. } = self.solution;
        let won = self.kind().is_some();
        json!({
            "version": 1,
            "result": self.result(),
            "kind": self.kind(),
            "rule": self.position.rule(),
            "rows": self.rows,
            "to_move": self.position.to_move(),
            "line": Vec::from_iter(line.iter().filter(|_| won).map(Point::to_string)),
            "move": self.first.map(|point| point.to_string()),
            "refutation": line.get(1).filter(|_| !won).map(Point::to_string),
            "no_vcf": fours_fail,
            "nodes": nodes,
            "time_ms": elapsed.as_micros() as f64 / 1000.0,
        })
    }

    pub fn text(&self) -> String {
        let Solution { line, nodes, elapsed, .. } = self.solution;
        let (us, rule, size) =
            (self.position.to_move(), self.position.rule(), self.position.size());
        let mut text = format!("{rule} {size}x{size}, {us} to move. X is Black.\n\n");
        text += &diagram(self.position, line, self.rows);
        text += &format!("\n{}\n", self.verdict());
        let mut position = self.position.clone();
        let mut in_check = false;
        for (number, &point) in (1..).zip(line.iter().filter(|_| self.kind().is_some())) {
            let (colour, threat) = (position.to_move(), ThreatReader::new(&position).threat(point));
            let what = match (threat, in_check) {
                (Some(threat), _) if colour == us || threat.is_four() => threat.to_string(),
                (_, true) => "a block".into(),
                _ if colour == us => "a quiet threat".into(),
                _ => "a defence".into(),
            };
            in_check = threat.is_some_and(NamedThreat::is_four);
            text += &format!("{number:>4}. {colour} {:<4} {what}\n", point.to_string());
            position.play(point).expect("a line is playable");
        }
        text + &format!("{} positions in {:.3} s\n", HumanCount(*nodes), elapsed.as_secs_f64())
    }

    fn verdict(&self) -> String {
        let Solution { answer, line, fours_fail, .. } = self.solution;
        let (us, them) = (self.position.to_move(), !self.position.to_move());
        let with = self.first.map(|point| format!(" with {point}")).unwrap_or_default();
        let foul = self.first.and_then(|point| self.position.judge(point).ok());
        match (answer, foul, &line[..]) {
            (Answer::Fours, ..) => format!("{us} wins{with} by continuous fours (VCF):"),
            (Answer::Threats, ..) => format!("{us} wins{with} by continuous threats (VCT):"),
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
}
