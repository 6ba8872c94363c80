//! One move's limits, shared out among the many searches that an opening takes.

use crate::{
    engine::{
        api::{Engine, Level, Limits, Report, seed},
        search::{Budget, Job, Stop},
    },
    game::{Error, Point, Position},
    platform::Instant,
};

pub struct SharedBudget<'a> {
    engine: &'a mut Engine,
    stop: &'a Stop,
    whole: Budget,
    nodes_spent: u64,
    seed: u64,
}

impl<'a> SharedBudget<'a> {
    pub fn new(
        engine: &'a mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &'a Stop,
    ) -> Self {
        let budget = limits.budget_for(position);
        // These searches divide the time among themselves, and cannot tell when to take more.
        let max_time = budget.usual_time.or(budget.max_time);
        Self {
            engine,
            stop,
            whole: Budget { max_time, usual_time: None, ..budget },
            nodes_spent: 0,
            seed: seed(&budget),
        }
    }

    /// With the caller's seed for the random choices, if it has one.
    pub fn seeded(self, seed: Option<u64>) -> Self {
        Self { seed: seed.unwrap_or(self.seed), ..self }
    }

    pub fn seed(&self) -> u64 {
        self.seed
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

    /// Gives `work` the first of `parts` equal shares. What it leaves is there for the others.
    pub fn part<T>(&mut self, parts: usize, work: impl FnOnce(&mut SharedBudget) -> T) -> T {
        let (whole, stop, seed) = (self.share(parts), self.stop, self.seed);
        let mut part = SharedBudget { engine: self.engine, stop, whole, nodes_spent: 0, seed };
        let result = work(&mut part);
        self.nodes_spent += part.nodes_spent;
        result
    }

    pub fn at_full_strength<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let level = self.engine.replace_level(Level::FULL);
        let result = work(self);
        self.engine.replace_level(level);
        result
    }

    pub fn search(&mut self, position: &Position, budget: Budget) -> Result<Report, Error> {
        Ok(self.run(position, Job::PLAY, &[], budget, self.stop)?.swap_remove(0))
    }

    /// The best `count` moves that are not `blocked`, by a search with all that is left. If that ends
    /// with fewer, the rest come from one more iteration, past the limits: offers are due in any case.
    pub fn lines(
        &mut self,
        position: &Position,
        count: usize,
        blocked: &[Point],
    ) -> Result<Vec<Report>, Error> {
        let (job, left) = (Job::Analyse { lines: count }, self.share(1));
        let mut reports = self.run(position, job, blocked, left, self.stop)?;
        if reports.len() < count {
            let one_ply = Budget { max_time: None, nodes: u64::MAX, depth: 1, ..left };
            let mut more = self.run(position, job, blocked, one_ply, &Stop::new())?;
            more.retain(|line| reports.iter().all(|known| known.best != line.best));
            reports.extend(more);
            reports.truncate(count);
        }
        Ok(reports)
    }

    fn run(
        &mut self,
        position: &Position,
        job: Job,
        blocked: &[Point],
        budget: Budget,
        stop: &Stop,
    ) -> Result<Vec<Report>, Error> {
        let reports = self
            .engine
            .unannounced(|it| it.run(position, job, blocked, budget, stop, |_| {}))?
            .lines;
        self.nodes_spent += reports[0].nodes;
        Ok(reports)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::openings::{balance, open},
        game::{OpeningRule, Rule, SeatedGame},
    };

    fn first_step(empty: &Position, rule: OpeningRule, shared: &mut SharedBudget) {
        open(&SeatedGame::new(empty, rule).unwrap(), shared).unwrap();
    }

    #[test]
    fn the_searches_of_one_answer_share_its_node_limit() {
        let empty = Position::new(Rule::Renju, 15).unwrap();
        let limits = Limits { nodes: Some(30_000), ..Limits::default() };
        let answers: [fn(&Position, &mut SharedBudget); 3] = [
            |empty, shared| first_step(empty, OpeningRule::Swap2, shared),
            |empty, shared| first_step(empty, OpeningRule::Soosorv(8), shared),
            |empty, shared| drop(balance(empty, &[], (2, 0), shared).unwrap()),
        ];
        for answer in answers {
            let (engine, stop) = (&mut Engine::new(), &Stop::new());
            let mut shared = SharedBudget::new(engine, &empty, &limits, stop);
            answer(&empty, &mut shared);
            assert!((25_000..31_000).contains(&shared.nodes_spent), "{}", shared.nodes_spent);
        }
    }
}
