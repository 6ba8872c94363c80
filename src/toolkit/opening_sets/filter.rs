//! Tells level openings from one-sided ones by searching them.

use crate::{
    engine::{
        api::{Engine, Limits},
        openings::imbalance,
    },
    game::{Error, Position},
};

/// Ever deeper searches. Most random openings are plainly one-sided, and fail the first and cheapest.
pub struct LevelFilter {
    /// The nodes of each search, and the widest score that it lets through.
    searches: Vec<(u64, u32)>,
    /// Each search adds its nodes to these.
    pub nodes: u64,
}

impl LevelFilter {
    pub fn new(searches: impl Into<Vec<(u64, u32)>>) -> Self {
        Self { searches: searches.into(), nodes: 0 }
    }

    pub fn passes(&mut self, engine: &mut Engine, position: &Position) -> Result<bool, Error> {
        for &(nodes, widest) in &self.searches {
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let report = engine.search(position, &limits)?;
            self.nodes += report.nodes;
            // A forced move is played unsearched, so its score says nothing.
            if report.nodes < nodes || imbalance(report.assessment, 0) > widest {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Variant, parse_points};

    #[test]
    fn a_forced_move_and_a_won_position_fail_however_wide_the_filter() {
        let passes = |moves: &str| {
            let mut position = Variant::DEFAULT.empty().unwrap();
            position.play_all(&parse_points(moves).unwrap()).unwrap();
            LevelFilter::new([(200, 100_000)]).passes(&mut Engine::new(), &position).unwrap()
        };
        assert_eq!(["b2c3d2", "h8g8i8a1j8o1k8", "h8a1i8o1j8a15"].map(passes), [true, false, false]);
    }
}
