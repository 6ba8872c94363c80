//! Carries out commands, one after the other.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{
    blocked::Blocked,
    command::{Command, Owner, Stones, YixinStep},
    database::Database,
    display, opening, output,
    reader::{Interrupts, Request},
    settings::Settings,
};
use crate::{
    engine::{
        api::{Analysis, Engine, Expectation, Level, Limits, threads_for},
        openings::{SharedBudget, balance, decide},
        search::{Job, Stop},
    },
    game::{Action, Colour, OpeningRule, Point, Position, Stone, Verdict},
};

/// Iterations that end sooner are not reported, since they would flood a manager's log.
const QUIET_START: Duration = Duration::from_millis(100);

/// The largest hash that Yixin-Board is to offer: 64 GB.
const MAX_HASH_KB: u64 = 64 << 20;

const ABOUT: &str = concat!(
    r#"name="Shisan", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Shisan authors""#
);

pub struct Session {
    engine: Engine,
    settings: Settings,
    /// `None` before `START`. A command works on a copy, which replaces this only if all went well.
    position: Option<Position>,
    blocked: Blocked,
    database: Database,
    /// What there is to ponder after the brain's last move.
    expectation: Option<Expectation>,
    /// The command that was last declined. The GUI sends one at every keystroke.
    declined: Option<&'static str>,
    /// `END` has come in the middle of a search. Of the commands between, only edits still count.
    is_ending: bool,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self {
            engine: Engine::new(),
            database: Database::new(&settings),
            settings,
            position: None,
            blocked: Blocked::default(),
            expectation: None,
            declined: None,
            is_ending: false,
        }
    }

    pub fn run(mut self, requests: impl IntoIterator<Item = Request>) {
        for Request { command, interrupts } in requests {
            log::debug!("{command:?}");
            if self.is_ending && !command.as_ref().is_ok_and(Command::outlasts_end) {
                continue;
            }
            let searches = command.as_ref().is_ok_and(Command::asks_for_move);
            let ends = matches!(command, Ok(Command::End));
            let started = Instant::now();
            if let Err(error) = command.and_then(|command| self.execute(command, &interrupts)) {
                output::error(&error);
            }
            if ends {
                break;
            }
            if searches {
                self.settings.charge(started.elapsed());
                self.is_ending = interrupts.abandon.is_set();
            }
            self.database.catch_up(&interrupts.move_requested);
            self.ponder(&interrupts.next_command);
        }
    }

    fn execute(&mut self, command: Command, interrupts: &Interrupts) -> Result<()> {
        match command {
            Command::Start { width, height } => {
                self.start(Position::rectangular(self.settings.rule(), width, height)?);
            }
            Command::StartSides(width, height) => {
                // Yixin-Board's points give the row first, so its board is ours transposed.
                let (width, height) =
                    if self.settings.in_yixin_board { (height, width) } else { (width, height) };
                self.execute(Command::Start { width, height }, interrupts)?;
            }
            Command::Restart => self.start(self.position()?.cleared()),
            Command::Begin => self.think(self.position()?, None, interrupts)?,
            Command::Turn(point) => self.think(self.position_after(point)?, None, interrupts)?,
            Command::Board(stones) => self.think(self.set_up(&stones)?, None, interrupts)?,
            Command::Swap2(points) => self.swap2(&points, interrupts)?,
            Command::SetUp(stones) => self.position = Some(self.set_up(&stones)?),
            Command::Play(point) => {
                self.position = Some(self.position_after(point)?);
                output::points(&[point]);
            }
            Command::Takeback(point) => {
                let mut position = self.position()?;
                position.remove(point)?;
                self.position = Some(position);
                output::line("OK");
            }
            Command::ShowForbidden => output::forbidden(&self.position()?),
            Command::ShowInfo => {
                self.settings.in_yixin_board = true;
                output::line(format_args!("MESSAGE INFO MAX_THREAD_NUM {}", threads_for(0)));
                output::line(format_args!("MESSAGE INFO MAX_HASH_SIZE {}", MAX_HASH_KB.ilog2()));
            }
            Command::ClearHash => self.engine.clear_tables(),
            Command::Analyse(job) => self.think(self.position()?, Some(job), interrupts)?,
            Command::Yixin(step, moves) => self.yixin_step(step, &moves, interrupts)?,
            Command::Opening(rule, actions) => self.opening(rule, &actions, interrupts)?,
            Command::Balance(count, score) => self.balance((count, score), interrupts)?,
            Command::Block(points) => {
                let position = self.position()?.cleared();
                points.iter().try_for_each(|&point| position.require_empty(point))?;
                self.blocked.points.extend(points);
            }
            Command::Unblock(points) => self.blocked.points.retain(|point| !points.contains(point)),
            Command::UnblockAll => self.blocked.points.clear(),
            Command::BlockPath(moves) => self.blocked.add_path(&moves)?,
            Command::UnblockPath(moves) => self.blocked.remove_path(&moves)?,
            Command::UnblockAllPaths => self.blocked.clear_paths(),
            Command::Database(name, request, moves) => {
                let position = self.game_of(&moves);
                if !self.database.serve(request, position, &self.settings, &mut self.engine)? {
                    self.decline(name, Database::REFUSAL);
                }
            }
            Command::Unsupported(name) => self.decline(name, "is not supported, and does nothing"),
            Command::Info(key, value) => self.settings.apply(key, value),
            Command::About => output::line(ABOUT),
            Command::Unknown(word) => output::line(format_args!("UNKNOWN command {word}")),
            // The reader has ended the search, and no pondering is to follow it.
            Command::Stop => self.expectation = None,
            Command::End => {}
        }
        Ok(())
    }

    fn decline(&mut self, name: &'static str, why: &str) {
        if self.declined.replace(name) != Some(name) && !self.is_ending {
            output::line(format_args!("MESSAGE {name} {why}"));
        }
    }

    fn start(&mut self, position: Position) {
        self.position = Some(position);
        self.settings.start_game();
        if !self.settings.in_yixin_board {
            self.engine.clear();
        }
        if !self.is_ending {
            output::line("OK");
        }
    }

    /// A copy of the position, under the present rule and with the side to move that is due.
    fn position(&self) -> Result<Position> {
        let mut position = self.position.clone().context("there is no board yet: send START")?;
        position.set_rule(self.settings.rule());
        position.set_to_move(mover_after(position.occupied().len()));
        Ok(position)
    }

    fn position_after(&self, point: Point) -> Result<Position> {
        let mut position = self.position()?;
        position.play(point)?;
        Ok(position)
    }

    fn game_of(&self, moves: &[Point]) -> Result<Position> {
        let mut position = self.position()?.cleared();
        position.play_all(moves)?;
        Ok(position)
    }

    fn set_up(&self, stones: &Stones) -> Result<Position> {
        let mut position = self.position()?.cleared();
        let brain = mover_after(stones.len());
        position.set_to_move(brain);
        for &(point, owner) in stones {
            let stone = match owner {
                Owner::Brain => Stone::Live(brain),
                Owner::Opponent => Stone::Live(!brain),
                Owner::Nobody => Stone::Dead,
            };
            position.put(point, stone)?;
        }
        Ok(position)
    }

    /// Readies the engine for a move request, and gives the limits.
    fn prepare(&mut self) -> Result<Limits> {
        self.settings.take_complaints()?;
        self.expectation = None;
        self.configure()
    }

    /// Passes the settings on to the engine, and gives the limits.
    fn configure(&mut self) -> Result<Limits> {
        self.engine.set_level(self.settings.level.unwrap_or(*Level::RANGE.end()))?;
        self.engine.set_varied(self.settings.against_person);
        self.engine.set_threads(self.settings.threads());
        self.engine.set_memory_limit(self.database.engine_limit(&self.settings));
        Ok(self.settings.limits())
    }

    /// Thinks in the opponent's time, until the next command. It prints nothing.
    fn ponder(&mut self, stop: &Stop) {
        if self.settings.ponders
            && self.expectation.is_some()
            && !stop.is_set()
            && let (Ok(position), Ok(limits)) = (self.position(), self.configure())
            && let Some(expectation) = &self.expectation
        {
            self.engine.ponder(&position, expectation, &limits, stop);
        }
    }

    /// Plays a move, after the `analysis` if there is one.
    fn think(
        &mut self,
        position: Position,
        analysis: Option<Job>,
        interrupts: &Interrupts,
    ) -> Result<()> {
        let limits = self.prepare()?;
        let (detail, size) = (self.settings.detail, position.dimensions().0);
        let wants_several = matches!(analysis, Some(Job::Analyse { lines: 2.. } | Job::EveryMove));
        let show = |analysis: &Analysis| {
            if detail > 0 {
                display::show(analysis, detail, size);
            }
            let name = |point: Point| match self.settings.in_yixin_board {
                true => display::name(point, size),
                false => point.to_string(),
            };
            // The best comes last, where a script looks for it.
            for (index, report) in analysis.lines.iter().enumerate().rev() {
                let is_ranked = wants_several || analysis.lines.len() > 1;
                output::report(report, is_ranked.then_some(index + 1), name);
            }
        };
        let progress = |analysis: &Analysis| {
            if analysis.lines[0].elapsed >= QUIET_START && !interrupts.abandon.is_set() {
                show(analysis);
            }
        };
        let blocked = self.blocked.at(&position);
        let (budget, stop) = (limits.budget_for(&position), &interrupts.move_now);
        let facts = self.database.consult(&position, &self.settings, &budget, stop);
        let job = analysis.unwrap_or_else(|| self.engine.play_job(&budget));
        let analysis = self.engine.knowing(&position, facts, |engine| {
            if analysis.is_some() || !blocked.is_empty() {
                engine.recover_win(&position, budget, stop)?;
            }
            engine.run(&position, job, &blocked, budget, stop, progress)
        })?;
        if !interrupts.abandon.is_set() {
            show(&analysis);
            let (report, mut position) = (&analysis.lines[0], position.clone());
            if let Verdict::Forbidden(foul) = position.play(report.best)? {
                output::line(format_args!("MESSAGE every point is forbidden, this one as {foul}"));
            }
            output::points(&[report.best]);
            self.expectation = Expectation::after(&position, report).filter(|_| job.is_playing());
            self.position = Some(position);
        }
        self.database.remember(position, analysis, blocked.is_empty(), &self.settings);
        Ok(())
    }

    fn balance(&mut self, aim: (usize, i32), interrupts: &Interrupts) -> Result<()> {
        let mut position = self.position()?;
        let blocked = self.blocked.at(&position);
        let points =
            balance(&position, &blocked, aim, &mut self.shared_budget(&position, interrupts)?)?;
        if !interrupts.abandon.is_set() {
            position.play_all(&points)?;
            output::points(&points);
            self.position = Some(position);
        }
        Ok(())
    }

    fn opening(
        &mut self,
        rule: OpeningRule,
        actions: &[Action],
        interrupts: &Interrupts,
    ) -> Result<()> {
        let (game, limits) = (opening::replay(&self.position()?, rule, actions)?, self.prepare()?);
        let actions =
            decide(&game, &mut self.engine, &limits, &interrupts.move_now, self.settings.seed)?;
        if !interrupts.abandon.is_set() {
            output::line(
                Vec::from_iter(actions.iter().map(|action| action.for_brains())).join(" "),
            );
        }
        Ok(())
    }

    fn yixin_step(
        &mut self,
        step: YixinStep,
        moves: &[Point],
        interrupts: &Interrupts,
    ) -> Result<()> {
        let board = self.position()?;
        self.prepare()?;
        let (limits, seed) = self.settings.for_yixin_step();
        let shared = SharedBudget::new(&mut self.engine, &board, &limits, &interrupts.move_now);
        let replies = opening::replies(step, &board, moves, &mut shared.seeded(seed))?;
        if !interrupts.abandon.is_set() {
            replies.iter().for_each(|reply| output::line(format_args!("MESSAGE {reply}")));
        }
        Ok(())
    }

    fn swap2(&mut self, points: &[Point], interrupts: &Interrupts) -> Result<()> {
        let mut position = self.game_of(points)?;
        let stones = opening::swap2(&position, &mut self.shared_budget(&position, interrupts)?)?;
        position.play_all(&stones)?;
        match stones[..] {
            _ if interrupts.abandon.is_set() => {}
            [] => output::line("SWAP"),
            _ => output::points(&stones),
        }
        self.position = Some(position);
        Ok(())
    }

    /// Readies the engine for a request that takes many searches.
    fn shared_budget<'a>(
        &'a mut self,
        position: &Position,
        interrupts: &'a Interrupts,
    ) -> Result<SharedBudget<'a>> {
        let (limits, stop) = (self.prepare()?, &interrupts.move_now);
        Ok(SharedBudget::new(&mut self.engine, position, &limits, stop).seeded(self.settings.seed))
    }
}

/// The protocol never names a colour, but Black moves first.
fn mover_after(stones: usize) -> Colour {
    if stones.is_multiple_of(2) { Colour::Black } else { Colour::White }
}
