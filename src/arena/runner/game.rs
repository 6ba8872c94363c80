//! Referees one game.

use std::time::Duration;

use anyhow::Result;

use super::{
    Arena,
    brain::{self, Brain, Failure, Reply},
};
use crate::{
    arena::{Ending, Fixture, PlayedGame, Winner},
    game::{Game, Outcome, Point},
};

/// How a game ends. Every step of it can, so the steps return this as their error.
enum End {
    /// The brain in `seat` has made five, or has forfeited.
    Decided {
        seat: usize,
        ending: Ending,
        what: String,
    },
    Drawn,
    Void,
}

struct RunningGame<'a> {
    arena: &'a Arena<'a>,
    /// Black and White. Under Swap2 they change seats when a colour is chosen.
    seats: [Brain<'a>; 2],
    game: Game,
    times: Vec<Duration>,
}

/// Plays the game and passes it to `file`, unless it is void. Says whether it counted.
pub fn play(
    arena: &Arena,
    fixture: &Fixture,
    file: impl FnOnce(&PlayedGame) -> Result<()>,
) -> Result<bool> {
    let mut running = RunningGame {
        arena,
        seats: [Brain::launch(arena, fixture.seats[0])?, Brain::launch(arena, fixture.seats[1])?],
        game: Game::starting_at(arena.plan().variant.empty()?),
        times: vec![Duration::ZERO; fixture.opening.len()],
    };
    for &point in &fixture.opening {
        running.game.play(point)?;
    }
    let Err(end) = running.run();
    let Some(played) = running.played(fixture, end) else { return Ok(false) };
    file(&played)?;
    brain::finish(running.seats.each_mut());
    Ok(true)
}

impl<'a> RunningGame<'a> {
    fn run(&mut self) -> Result<std::convert::Infallible, End> {
        self.ask(0, |brain, _| brain.start())?;
        self.ask(1, |brain, _| brain.start())?;
        if self.arena.plan().swap2 {
            self.swap2()?;
        }
        while self.moves().len() < usize::from(self.arena.plan().draw_after) {
            let seat = self.moves().len() % 2;
            let (point, time) = self.ask(seat, Brain::ask_move)?;
            self.place(seat, point, time)?;
        }
        Err(End::Drawn)
    }

    /// Whoever has the choice sits as White, whose move it is.
    fn swap2(&mut self) -> Result<(), End> {
        self.swap2_step(0, &[3])?;
        let mut placed = self.swap2_step(1, &[0, 1, 2])?;
        if placed == 2 {
            self.seats.reverse();
            placed = self.swap2_step(1, &[0, 1])?;
        }
        if placed == 0 {
            self.seats.reverse();
        }
        Ok(())
    }

    /// Plays the stones of one reply, and says how many they were. `SWAP` is none.
    fn swap2_step(&mut self, seat: usize, allowed: &[usize]) -> Result<usize, End> {
        let (reply, mut time) = self.ask(seat, Brain::ask_swap2)?;
        let points = match reply {
            Reply::Swap => Vec::new(),
            Reply::Points(points) => points,
        };
        if !allowed.contains(&points.len()) {
            let what =
                format!("answered {} Swap2 stones with {}", self.moves().len(), points.len());
            return Err(End::Decided { seat, ending: Ending::Illegal, what });
        }
        for &point in &points {
            self.place(seat, point, std::mem::take(&mut time))?;
        }
        Ok(points.len())
    }

    fn moves(&self) -> &[Point] {
        self.game.position().occupied()
    }

    fn ask<T>(
        &mut self,
        seat: usize,
        question: impl FnOnce(&mut Brain<'a>, &[Point]) -> Result<T, Failure>,
    ) -> Result<T, End> {
        question(&mut self.seats[seat], self.game.position().occupied()).map_err(|failure| {
            match failure {
                Failure::Forfeit(ending, what) => End::Decided { seat, ending, what },
                Failure::Void => End::Void,
            }
        })
    }

    fn place(&mut self, seat: usize, (x, y): (i64, i64), time: Duration) -> Result<(), End> {
        let decided = |ending, what| Err(End::Decided { seat, ending, what });
        let Some(point) = self.arena.plan().variant.point(x, y) else {
            return decided(Ending::Illegal, format!("played {x},{y}, which is off the board"));
        };
        if self.game.play(point).is_err() {
            return decided(Ending::Illegal, format!("played {point}, which is occupied"));
        }
        self.times.push(time);
        match self.game.outcome() {
            Some(Outcome::Five(_)) => decided(Ending::Five, format!("won with {point}")),
            Some(Outcome::Foul(foul)) => {
                decided(Ending::Forbidden, format!("played {point}, a forbidden {foul}"))
            }
            // As under the judge, a Black with only forbidden points left is still asked to move.
            _ => Ok(()),
        }
    }

    fn played(&self, fixture: &Fixture, end: End) -> Option<PlayedGame> {
        let names = self.seats.each_ref().map(|brain| brain.entrant.name.clone());
        let (winner, reason, detail) = match end {
            End::Void => return None,
            End::Drawn => {
                (Winner::Draw, Ending::MoveLimit, format!("drawn at {} stones", self.moves().len()))
            }
            End::Decided { seat, ending, what } => {
                let winner = if ending.is_forfeit() { 1 - seat } else { seat };
                ([Winner::Black, Winner::White][winner], ending, format!("{} {what}", names[seat]))
            }
        };
        let ms = |time: &Duration| time.as_millis() as u64;
        let [black, white] = names;
        Some(PlayedGame {
            game: fixture.number,
            black,
            white,
            winner,
            reason,
            detail,
            moves: self.moves().iter().map(ToString::to_string).collect(),
            opening_moves: fixture.opening.len(),
            times_ms: self.times.iter().map(ms).collect(),
            memory_bytes: self.seats.each_ref().map(|brain| brain.memory_bytes),
            slowest_ms: self.seats.each_ref().map(|brain| ms(&brain.slowest)),
        })
    }
}
