//! Carries out commands, one after the other.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{
    command::{Command, Owner, Stones},
    output,
    reader::Request,
    settings::Settings,
};
use crate::{
    engine::{Engine, Report},
    game::{Colour, Point, Position, Stone, Verdict},
    search::Stop,
};

/// Iterations that end sooner are not reported, since they would flood a manager's log.
const QUIET_START: Duration = Duration::from_millis(100);

const ABOUT: &str = concat!(
    r#"name="Shisan", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Shisan authors""#
);

#[derive(Default)]
pub struct Session {
    engine: Engine,
    settings: Settings,
    /// `None` before `START`. A command works on a copy, which replaces this only if all went well.
    position: Option<Position>,
}

/// The flags that can cut a search short.
struct Interrupts<'a> {
    move_now: &'a Stop,
    abandon: &'a Stop,
}

impl Session {
    pub fn run(mut self, requests: impl IntoIterator<Item = Request>) {
        for Request { command, move_now, abandon } in requests {
            log::debug!("{command:?}");
            let interrupts = Interrupts { move_now: &move_now, abandon: &abandon };
            match command.and_then(|command| self.execute(command, &interrupts)) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(error) => output::line(format_args!("ERROR {error:#}")),
            }
        }
    }

    fn execute(&mut self, command: Command, interrupts: &Interrupts) -> Result<ControlFlow<()>> {
        match command {
            Command::Start { width, height } => {
                self.start(Position::rectangular(self.settings.rule, width, height)?);
            }
            Command::Restart => self.start(self.position()?.cleared()),
            Command::Begin => return self.think(self.position()?, interrupts),
            Command::Turn(point) => return self.think(self.position_after(point)?, interrupts),
            Command::Board(stones) => return self.think(self.set_up(&stones)?, interrupts),
            Command::SetUp(stones) => self.position = Some(self.set_up(&stones)?),
            Command::Play(point) => {
                self.position = Some(self.position_after(point)?);
                output::point(point);
            }
            Command::Takeback(point) => {
                let mut position = self.position()?;
                position.remove(point)?;
                self.position = Some(position);
                output::line("OK");
            }
            Command::ShowForbidden => output::forbidden(&self.position()?),
            Command::Info(key, value) => self.settings.apply(key, value),
            Command::About => output::line(ABOUT),
            Command::Unknown(word) => output::line(format_args!("UNKNOWN command {word}")),
            // The reader has already acted on it.
            Command::Stop => {}
            Command::End => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn start(&mut self, position: Position) {
        self.position = Some(position);
        self.settings.start_game();
        self.engine.clear();
        output::line("OK");
    }

    /// A copy of the position, under the present rule and with the side to move that is due.
    fn position(&self) -> Result<Position> {
        let mut position = self.position.clone().context("there is no board yet: send START")?;
        position.set_rule(self.settings.rule);
        position.set_to_move(mover_after(position.occupied().len()));
        Ok(position)
    }

    fn position_after(&self, point: Point) -> Result<Position> {
        let mut position = self.position()?;
        position.play(point)?;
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

    fn think(
        &mut self,
        mut position: Position,
        interrupts: &Interrupts,
    ) -> Result<ControlFlow<()>> {
        let started = Instant::now();
        self.settings.take_complaints()?;
        self.engine.set_threads(self.settings.threads());
        self.engine.set_memory_limit(self.settings.max_memory);
        let progress = |report: &Report| {
            if report.elapsed >= QUIET_START && !interrupts.abandon.is_set() {
                output::report(report);
            }
        };
        let report = self.engine.search_with(
            &position,
            &self.settings.limits(),
            interrupts.move_now,
            progress,
        )?;
        if interrupts.abandon.is_set() {
            return Ok(ControlFlow::Break(()));
        }

        output::report(&report);
        if let Verdict::Forbidden(foul) = position.play(report.best)? {
            output::line(format_args!(
                "MESSAGE every empty point is forbidden, this one as {foul}"
            ));
        }
        output::point(report.best);
        self.position = Some(position);
        self.settings.charge(started.elapsed());
        Ok(ControlFlow::Continue(()))
    }
}

/// The protocol never names a colour, but Black moves first.
fn mover_after(stones: usize) -> Colour {
    if stones.is_multiple_of(2) { Colour::Black } else { Colour::White }
}
