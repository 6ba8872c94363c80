//! A match as one web page that needs no other file.
//!
//! Its data is a line of JSON for the whole match, and then a line for each game's moves, which the
//! script parses only when that game is shown.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Pentanomial, Plan, PlayedGame, SearchInfo, Sprt, Summary, Tally, played_game::turned};
use crate::{engine::nnue::features::SCORE_PER_LOGIT, game::Rows, toolkit::analysis::page};

/// Later games are listed without their moves, unless they were forfeited.
const MAX_REPLAY_BYTES: usize = 64 << 20;
/// More would not show in a chart.
const MAX_TREND_POINTS: usize = 400;

/// Collects what the page shows as the games are read.
pub struct Page<'a> {
    plan: &'a Plan,
    rows: Rows,
    games: Vec<Value>,
    replays: String,
    replay_count: usize,
    /// For each pairing, its totals after every pair.
    trends: Vec<Vec<Pentanomial>>,
    /// For each brain, by the number of stones before the move.
    efforts: Vec<Vec<Effort>>,
}

/// Sums over some moves of one brain.
#[derive(Clone, Default, Serialize)]
struct Effort {
    moves: f64,
    ms: f64,
    /// The moves for which it told a depth.
    depths_told: f64,
    depth: f64,
    /// The time of the moves for which it told the nodes.
    counted_ms: f64,
    nodes: f64,
}

impl Effort {
    fn add(&mut self, ms: u64, search: Option<&SearchInfo>) {
        self.moves += 1.0;
        self.ms += ms as f64;
        if let Some(depth) = search.and_then(|search| search.depth) {
            self.depths_told += 1.0;
            self.depth += f64::from(depth);
        }
        if let Some(nodes) = search.and_then(|search| search.nodes) {
            self.counted_ms += ms as f64;
            self.nodes += nodes as f64;
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(plan: &'a Plan, rows: Rows) -> Self {
        Self {
            plan,
            rows,
            games: Vec::new(),
            replays: String::new(),
            replay_count: 0,
            trends: vec![Vec::new(); plan.pairings().len()],
            efforts: vec![Vec::new(); plan.brains.len()],
        }
    }

    /// `tally` has just taken this game.
    pub fn add(&mut self, played: &PlayedGame, tally: &Tally) {
        let index = self.plan.place_of(played.game).1;
        let (pairing, trend) = (&tally.pairings[index], &mut self.trends[index]);
        if pairing.pairs.count() > trend.len() as u64 {
            trend.push(pairing.pairs);
        }

        let mut seats = pairing.brains;
        if self.plan.brains[seats[0]].name != played.black {
            seats.reverse();
        }
        for (at, &ms) in played.times_ms.iter().enumerate().skip(played.opening_moves) {
            let efforts = &mut self.efforts[seats[at % 2]];
            efforts.resize(efforts.len().max(at + 1), Effort::default());
            efforts[at].add(ms, played.search(at));
        }

        let has_room = self.replays.len() < MAX_REPLAY_BYTES || played.reason.is_forfeit();
        if has_room {
            self.replays +=
                &format!("\n{}", replay(&played.counted_from(self.rows, self.plan.variant.size)));
            self.replay_count += 1;
        }
        let PlayedGame { game, winner, reason, moves, .. } = played;
        let (opening, line) = (self.plan.opening_of(*game), has_room.then_some(self.replay_count));
        self.games.push(json!([
            game,
            seats,
            winner,
            reason,
            reason.is_forfeit(),
            moves.len(),
            opening,
            line
        ]));
    }

    pub fn html(&self, summary: &Summary) -> String {
        let mut plan = self.plan.clone();
        plan.openings.iter_mut().for_each(|it| *it = turned(it, self.rows, plan.variant.size));
        let overview = json!({
            "plan": plan,
            "rows": self.rows,
            "opening_rule": plan.opened_by().map(|rule| rule.to_string()),
            "summary": summary,
            "llr_bound": Sprt::bound(),
            "trends": Vec::from_iter(self.trends.iter().map(|trend| self.thinned(trend))),
            "efforts": self.efforts,
            "games": self.games,
        });
        let template = include_str!("page.html")
            .replace("{{widgets}}", include_str!("widgets.js"))
            .replace("{{report}}", include_str!("report.js"))
            .replace("{{score_per_logit}}", &SCORE_PER_LOGIT.to_string());
        page(&template, &format!("{overview}{}", self.replays))
    }

    /// Evenly spaced, and ending with the last.
    fn thinned(&self, trend: &[Pentanomial]) -> Vec<Value> {
        let point = |&pairs: &Pentanomial| {
            let llr = self.plan.sprt.map(|sprt| sprt.ratio(pairs));
            json!({ "games": 2 * pairs.count(), "elo": pairs.elo(), "llr": llr })
        };
        let stride = trend.len().div_ceil(MAX_TREND_POINTS).max(1);
        trend.iter().rev().step_by(stride).rev().map(point).collect()
    }
}

/// Each move is an array, since names for its fields would double the page.
fn replay(played: &PlayedGame) -> Value {
    let moves =
        played.moves.iter().zip(&played.times_ms).enumerate().map(|(at, (point, ms))| match played
            .search(at)
        {
            Some(it) => json!([point, ms, it.evaluation, it.depth, it.nodes, it.line]),
            None => json!([point, ms]),
        });
    json!({
        "detail": played.detail,
        "stderr": played.stderr,
        "opening_moves": played.opening_moves,
        "opening": played.opening,
        "moves": Vec::from_iter(moves),
    })
}
