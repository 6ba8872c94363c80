//! The search worker's jobs and responses. A job and its responses share their `kind`.

use serde::{Deserialize, Serialize};
use shisan::{
    Assessment, Colour, Point, Report,
    toolkit::analysis::{Review, standing},
};
use tsify::Tsify;

use crate::{
    board::Line,
    package::searches::{
        MoveReports, SearchRequest, SolveReport, SolveRequest, VerifyReport, VerifyRequest,
    },
    play::GameState,
};

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Job {
    Decide {
        played: GameState,
        level: u8,
    },
    Hint {
        played: GameState,
    },
    Analyse {
        line: Line,
        count: usize,
    },
    Review {
        line: Line,
        ms: u32,
    },
    Solve {
        line: Line,
    },
    Prove {
        line: Line,
    },
    /// Against the last move of the line.
    Defend {
        line: Line,
    },
    Bench,
    /// The rest are the package's.
    Search {
        request: SearchRequest,
    },
    Settle {
        request: SolveRequest,
    },
    Verify {
        request: VerifyRequest,
    },
    Clear,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SearchResponse {
    Progress(Progress),
    Done(Done),
    Failed(String),
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Progress {
    Analyse(Analysis),
    /// The share of the moves that is judged.
    Review(f64),
    /// The positions searched.
    Solve(u64),
    Search(MoveReports),
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Done {
    Decide(Decision),
    Hint(Hint),
    Analyse(Analysis),
    Review(Vec<ReviewedMove>),
    Solve(Solved),
    Prove(String),
    Defend(Defence),
    Bench(Vec<String>),
    Search(MoveReports),
    Settle(SolveReport),
    Verify(VerifyReport),
    Clear(()),
}

#[derive(Serialize, Tsify)]
pub struct Decision {
    pub actions: Vec<String>,
    pub announcement: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Hint {
    pub points: Vec<Point>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Analysis {
    depth: u32,
    nodes: u64,
    seconds: f64,
    candidates: Vec<Candidate>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    point: Point,
    line: Vec<Point>,
    /// For the side to move, as a number and in words.
    win_rate: f64,
    standing: String,
    is_proved: bool,
}

impl Analysis {
    /// There is always a first report.
    pub fn of(reports: &[Report]) -> Self {
        let Report { depth, nodes, elapsed, .. } = reports[0];
        let candidates = reports.iter().map(Candidate::of).collect();
        Self { depth, nodes, seconds: elapsed.as_secs_f64(), candidates }
    }
}

impl Candidate {
    fn of(report: &Report) -> Self {
        Self {
            point: report.best,
            line: report.line.clone(),
            win_rate: report.assessment.win_rate(),
            standing: standing(report.assessment),
            is_proved: !matches!(report.assessment, Assessment::Estimate(_)),
        }
    }
}

/// Browsers have this stored, so its fields are promised.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedMove {
    number: usize,
    colour: Colour,
    point: Option<Point>,
    /// The mover's, after the move.
    win_rate: f64,
    standing: String,
    /// Its kind, for a move that is blamed, and the line that was better.
    remark: Option<String>,
    better: Option<Vec<Point>>,
    note: Option<String>,
}

impl ReviewedMove {
    pub fn all(review: &Review) -> Vec<Self> {
        let each = review.judged().map(|(number, played, judgement)| Self {
            number,
            colour: played.colour,
            point: played.point,
            win_rate: judgement.played.win_rate(),
            standing: standing(judgement.played),
            remark: judgement.remark.map(|remark| remark.names().0.into()),
            better: judgement.has_better(played).then(|| judgement.best.line.clone()),
            note: judgement.note(played),
        });
        each.collect()
    }
}

#[derive(Serialize, Tsify)]
pub struct Solved {
    pub verdict: String,
    /// Each move of a win, with what it makes.
    pub steps: Vec<(Colour, Point, String)>,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "result", rename_all = "camelCase")]
pub enum Defence {
    /// A trap is the forbidden point that would block the attack, with a sentence about it.
    Solved {
        trap: Option<(Point, String)>,
    },
    Defended {
        point: Point,
        trap: Option<(Point, String)>,
    },
    Failed {
        point: Option<Point>,
        why: String,
    },
    Unknown {
        why: String,
    },
}
