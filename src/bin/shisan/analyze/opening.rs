//! The options of `shisan analyze` for preparing an opening, and what they add to its output.

use anyhow::{Context, Result, ensure};
use clap::{Arg, builder::ArgPredicate};
use serde_json::{Value, json};
use shisan::{
    Engine, Limits, Position, Report, Stop,
    internals::MAX_OFFERS,
    parse_points,
    toolkit::analysis::{analyse_moves, analyse_offers, standing},
};

use crate::arguments::within;

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct OpeningOptions {
    /// Show the best N fifth moves of which no two are symmetrical, and whether to swap
    #[arg(long, value_name = "N", value_parser = within(1..=MAX_OFFERS), conflicts_with = "lines")]
    pub offers: Option<u8>,
    /// Score these moves and no others, such as "g7 i9"
    #[arg(long, value_name = "POINTS", conflicts_with_all = ["lines", "offers"])]
    pub moves: Option<String>,
}

/// Offers are Renju's.
pub fn implying_renju(rule: Arg) -> Arg {
    rule.default_value_if("offers", ArgPredicate::IsPresent, "renju")
}

impl OpeningOptions {
    pub fn are_given(&self) -> bool {
        self.offers.is_some() || self.moves.is_some()
    }

    /// The best `lines` moves, unless these options ask for others.
    pub fn analyse(
        &self,
        engine: &mut Engine,
        (position, lines): (&Position, usize),
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&[Report]),
    ) -> Result<Vec<Report>> {
        match (self.offers, &self.moves) {
            (Some(count), _) => {
                let stones = position.occupied().len();
                ensure!(stones <= 4, "offers follow 4 stones, not {stones}; --after 4 stops there");
                analyse_offers(engine, position, count.into(), limits, stop, progress)
            }
            (_, Some(moves)) => {
                let moves = parse_points(&moves.replace(',', " ")).context("--moves")?;
                analyse_moves(engine, position, &moves, limits, stop, progress).context("--moves")
            }
            _ => Ok(engine.analyse(position, lines, limits, stop, progress)?),
        }
    }

    /// The offer that White would keep, once all are known.
    fn kept<'a>(&self, reports: &'a [Report]) -> Option<&'a Report> {
        reports.get(usize::from(self.offers?) - 1)
    }

    /// Whether the player who holds Black should swap, for people.
    pub fn advice(&self, reports: &[Report]) -> Option<String> {
        let kept = self.kept(reports)?;
        let advice = if favours_white(kept) { "swap, and take White" } else { "stay Black" };
        let (point, standing) = (kept.best, standing(kept.assessment));
        Some(format!("White keeps {point}, with {standing} for Black. Black should {advice}.\n"))
    }

    pub fn add_json(&self, json: &mut Value, reports: &[Report]) {
        if let Some(count) = self.offers {
            json["offers"] = count.into();
            json["swap"] = json!(self.kept(reports).map(favours_white));
        }
    }
}

fn favours_white(offer: &Report) -> bool {
    offer.assessment.win_rate() < 0.5
}
