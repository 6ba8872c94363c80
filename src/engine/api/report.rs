use std::time::Duration;

use crate::{
    engine::{
        nnue::features::SCORE_PER_LOGIT,
        search::{Choice, Job, Label, RootOptions, Score},
    },
    game::{Point, Position, Symmetry},
    platform::Instant,
};

/// How the side to move stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assessment {
    /// Undecided. 0 is level, and every 200 multiply the odds of winning by about e.
    Estimate(i32),
    /// It wins by force within this many moves of both sides.
    Win(u32),
    /// It loses by force within this many moves of both sides.
    Loss(u32),
}

impl Assessment {
    /// The expected result, from 0 for a sure loss to 1 for a sure win. A draw counts half.
    pub fn win_rate(self) -> f64 {
        match self {
            Self::Estimate(score) => {
                1.0 / (1.0 + (-f64::from(score) / f64::from(SCORE_PER_LOGIT)).exp())
            }
            Self::Win(_) => 1.0,
            Self::Loss(_) => 0.0,
        }
    }
}

/// The inverse of [`Assessment::win_rate`]. It is infinite at 0 and at 1.
pub fn score_of_win_rate(rate: f64) -> f64 {
    f64::from(SCORE_PER_LOGIT) * (rate / (1.0 - rate)).ln()
}

/// All that a search has found.
pub struct Analysis {
    /// Best first, and never empty.
    pub lines: Vec<Report>,
    /// The moves that are proved to lose.
    pub lost: Vec<Point>,
    pub labels: Vec<Label>,
}

impl Analysis {
    pub(super) fn new(
        position: &Position,
        options: &RootOptions,
        choice: &Choice,
        nodes: u64,
        started: Instant,
    ) -> Self {
        let empty_points = position.empty_points().count() as u32;
        // A search that was stopped may have just found a win with one of the others.
        let others = choice.others.iter().filter(|other| other.cell() != choice.cell());
        let report = |choice| {
            let mut report = Report::new(choice, nodes, started);
            if let Assessment::Win(plies) | Assessment::Loss(plies) = &mut report.assessment {
                // A distance is an upper bound, and so is the room.
                *plies = empty_points.min(*plies);
            }
            report
        };
        let analysis = Self {
            lines: [choice].into_iter().chain(others).map(report).collect(),
            lost: choice.lost.iter().map(|cell| cell.point()).collect(),
            labels: choice.labels.clone(),
        };
        match options.job {
            Job::EveryMove => analysis.with_images(position, options),
            _ => analysis,
        }
    }

    pub fn into_best(mut self) -> Report {
        self.lines.swap_remove(0)
    }

    /// With a line for each mirror image of a move too.
    fn with_images(mut self, position: &Position, options: &RootOptions) -> Self {
        let (symmetries, mut seen) = (Symmetry::of(position), options.blocked.clone());
        let images = self.lines.iter().flat_map(|report| {
            let is_twin = |image: &Report| {
                options.mirrors.images(report.best.into()).any(|twin| twin == image.best.into())
            };
            symmetries.iter().map(|&it| report.image(it, position.size())).filter(is_twin)
        });
        let is_new = |image: &Report| {
            let is_new = !seen.contains(image.best.into());
            seen.insert(image.best.into());
            is_new
        };
        self.lines = images.filter(is_new).collect();
        self
    }
}

impl From<Report> for Analysis {
    fn from(report: Report) -> Self {
        Self { lines: vec![report], lost: Vec::new(), labels: Vec::new() }
    }
}

/// What a search has found about one move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The move to play.
    pub best: Point,
    /// How the side to move stands.
    pub assessment: Assessment,
    /// The expected play, starting with `best`.
    pub line: Vec<Point>,
    /// The last iteration completed, in plies.
    pub depth: u32,
    /// The longest principal variation looked at, in plies.
    pub selective_depth: u32,
    /// The positions searched, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// It is not this search's result, but deeper work that the engine was told of.
    #[doc(hidden)]
    pub is_known: bool,
}

impl Report {
    fn new(choice: &Choice, nodes: u64, started: Instant) -> Self {
        Self {
            line: choice.line.iter().map(|cell| cell.point()).collect(),
            depth: choice.depth,
            selective_depth: choice.deepest_ply.max(choice.line.len()) as u32,
            nodes,
            is_known: choice.is_known,
            ..Self::unsearched(choice.cell().point(), choice.score, started)
        }
    }

    pub(crate) fn image(&self, symmetry: Symmetry, size: u8) -> Self {
        let line = self.line.iter().map(|&point| symmetry.apply(point, size)).collect();
        Self { best: symmetry.apply(self.best, size), line, ..*self }
    }

    pub(super) fn unsearched(best: Point, score: Score, started: Instant) -> Self {
        let assessment = match score {
            _ if score.is_win() => Assessment::Win(score.plies()),
            _ if score.is_loss() => Assessment::Loss(score.plies()),
            _ => Assessment::Estimate(score - Score::DRAW),
        };
        let elapsed = started.elapsed();
        Self {
            best,
            assessment,
            line: vec![best],
            depth: 1,
            selective_depth: 1,
            nodes: 0,
            elapsed,
            is_known: false,
        }
    }
}
