//! Tries an opening out in games of the engine against itself.

use fastrand::Rng;

use crate::{
    engine::api::{Assessment, Engine, Limits},
    game::{Colour, Error, Game, Point, Symmetry, Variant},
};

/// A game that is still open after this many moves counts as drawn.
const MAX_MOVES: usize = 100;

/// An opening passes if each colour wins a third of the games. One that favours a colour fails, and
/// so does a dull one.
#[derive(Clone, Copy)]
pub struct Trial {
    /// The most that are played.
    pub games: u32,
    /// For a move, on average.
    pub nodes: u64,
}

/// What the games of one trial have shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub games: u32,
    /// Black's and White's.
    pub wins: [u32; 2],
    pub nodes: u64,
}

impl Trial {
    /// Plays only until it is certain whether the opening passes.
    pub fn run(
        self,
        engine: &mut Engine,
        variant: Variant,
        opening: &[Point],
        rng: &mut Rng,
    ) -> Result<Results, Error> {
        let mut results = Results::default();
        while self.passes(results).is_none() {
            let symmetry = Symmetry::ALL[results.games as usize % Symmetry::ALL.len()];
            let mut game = Game::starting_at(variant.empty()?);
            for &point in opening {
                game.play(symmetry.apply(point, variant.size))?;
            }
            if let Some(winner) = self.play_out(engine, game, rng, &mut results.nodes)? {
                results.wins[usize::from(winner == Colour::White)] += 1;
            }
            results.games += 1;
        }
        Ok(results)
    }

    /// Whether the opening passes, once further games cannot change that.
    pub fn passes(self, results: Results) -> Option<bool> {
        match self.missing_wins(results) {
            0 => Some(true),
            missing => (missing > self.games - results.games).then_some(false),
        }
    }

    pub fn missing_wins(self, results: Results) -> u32 {
        results.wins.iter().map(|&wins| (self.games / 3).saturating_sub(wins)).sum()
    }

    /// The winner, if any. The nodes vary from move to move, as under a clock, so games differ.
    fn play_out(
        self,
        engine: &mut Engine,
        mut game: Game,
        rng: &mut Rng,
        spent: &mut u64,
    ) -> Result<Option<Colour>, Error> {
        engine.clear();
        for _ in 0..MAX_MOVES {
            if let Some(outcome) = game.outcome() {
                return Ok(outcome.winner());
            }
            let nodes = (self.nodes / 2).saturating_add(rng.u64(..=self.nodes));
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let report = engine.search(game.position(), &limits)?;
            *spent += report.nodes;
            let mover = game.position().to_move();
            match report.assessment {
                Assessment::Win(_) => return Ok(Some(mover)),
                Assessment::Loss(_) => return Ok(Some(!mover)),
                Assessment::Estimate(_) => game.play(report.best)?,
            };
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, parse_points};

    const TRIAL: Trial = Trial { games: 12, nodes: 500 };

    #[test]
    fn the_result_comes_as_soon_as_it_is_certain() {
        for (games, wins, passes) in [
            (8, [4, 4], Some(true)),
            (8, [8, 0], None),
            (9, [9, 0], Some(false)),
            (11, [3, 8], None),
            (4, [0, 0], None),
            (5, [0, 0], Some(false)),
        ] {
            assert_eq!(TRIAL.passes(Results { games, wins, nodes: 0 }), passes);
        }
    }

    #[test]
    fn a_won_opening_and_a_dead_one_fail() {
        for (size, opening, expected) in [
            (15, "h8a1i8o1j8a15", (9, [9, 0])),
            (15, "a1h8o1i8a15j8o15", (9, [0, 9])),
            (5, "c3b2d2", (5, [0, 0])),
        ] {
            let (variant, opening) =
                (Variant { rule: Rule::Freestyle, size }, parse_points(opening));
            let results =
                TRIAL.run(&mut Engine::new(), variant, &opening.unwrap(), &mut Rng::with_seed(0));
            assert_eq!(results.map(|it| (it.games, it.wins)), Ok(expected));
        }
    }
}
