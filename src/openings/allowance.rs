//! One move's limits, shared out among the many searches that an opening takes.

use super::imbalance;
use crate::{
    engine::{Engine, Limits, Report, seed},
    game::{Error, Position},
    platform::Instant,
    search::{Budget, Focus, Stop},
};

/// How many openings are searched in each round. The most level ones go on to the next.
pub const ROUNDS: [usize; 3] = [48, 12, 3];

pub struct Allowance<'a> {
    engine: &'a mut Engine,
    stop: &'a Stop,
    whole: Budget,
    nodes_spent: u64,
}

impl<'a> Allowance<'a> {
    pub fn new(
        engine: &'a mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &'a Stop,
    ) -> Self {
        let budget = limits.budget(Instant::now(), position.empty_points().count());
        // These searches divide the time among themselves, and cannot tell when to take more.
        let max_time = budget.usual_time.or(budget.max_time);
        Self {
            engine,
            stop,
            whole: Budget { max_time, usual_time: None, ..budget },
            nodes_spent: 0,
        }
    }

    pub fn seed(&self) -> u64 {
        seed(&self.whole)
    }

    pub fn is_spent(&self) -> bool {
        let left = self.share(1);
        self.stop.is_set() || left.nodes == 0 || left.max_time.is_some_and(|time| time.is_zero())
    }

    /// For the first of `searches` that share the time and the nodes that are left.
    pub fn share(&self, searches: usize) -> Budget {
        let Budget { started, max_time, nodes, .. } = self.whole;
        let time_left = max_time.map(|most| most.saturating_sub(started.elapsed()));
        let nodes = match nodes {
            u64::MAX => nodes,
            _ => nodes.saturating_sub(self.nodes_spent).div_ceil(searches as u64),
        };
        let max_time = time_left.map(|left| left / searches as u32);
        Budget { started: Instant::now(), max_time, nodes, ..self.whole }
    }

    pub fn search(&mut self, position: &Position, budget: Budget) -> Result<Report, Error> {
        Ok(self.analyse(position, 0, budget)?.swap_remove(0))
    }

    pub fn analyse(
        &mut self,
        position: &Position,
        lines: usize,
        budget: Budget,
    ) -> Result<Vec<Report>, Error> {
        let focus = Focus::new(position, lines, &[]);
        let reports = self.engine.run(position, focus, budget, self.stop, |_| {})?.lines;
        self.nodes_spent += reports[0].nodes;
        Ok(reports)
    }

    /// Of `openings`, which must not be empty, the one whose score is closest to 0.
    pub fn most_level(&mut self, openings: Vec<Position>) -> Result<Position, Error> {
        let mut openings = Vec::from_iter(openings.into_iter().map(|opening| (u32::MAX, opening)));
        for (round, &most) in ROUNDS.iter().enumerate() {
            openings.truncate(most);
            let width = openings.len();
            for (index, (tilt, opening)) in openings.iter_mut().enumerate() {
                if self.is_spent() {
                    break;
                }
                let share = self.share((ROUNDS.len() - round) * width - index);
                *tilt = imbalance(self.search(opening, share)?.assessment, 0);
            }
            openings.sort_by_key(|&(tilt, _)| tilt);
        }
        Ok(openings.swap_remove(0).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Rule,
        openings::{balance, soosorv, swap2},
    };

    #[test]
    fn the_searches_of_one_answer_share_its_node_limit() {
        let empty = Position::new(Rule::Renju, 15).unwrap();
        let limits = Limits { nodes: Some(30_000), ..Limits::default() };
        let answers: [fn(&Position, &mut Allowance); 3] = [
            |empty, allowance| drop(swap2(empty, allowance).unwrap()),
            |empty, allowance| drop(soosorv::open(empty, allowance).unwrap()),
            |empty, allowance| drop(balance(empty, &[], (2, 0), allowance).unwrap()),
        ];
        for answer in answers {
            let (engine, stop) = (&mut Engine::new(), &Stop::new());
            let mut allowance = Allowance::new(engine, &empty, &limits, stop);
            answer(&empty, &mut allowance);
            assert!((25_000..30_500).contains(&allowance.nodes_spent), "{}", allowance.nodes_spent);
        }
    }
}
