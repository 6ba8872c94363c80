//! Referees one game.

use std::{convert::Infallible, path::PathBuf, time::Duration};

use anyhow::Result;

use super::{
    Arena,
    brain::{self, Brain, Failure, Reply, Stone},
    dialogue::Dialogue,
    messages::{Frame, Messages},
};
use crate::{
    arena::{Ending, Fixture, PlayedGame, SearchInfo, Winner, agreed_win},
    game::{Game, Outcome, Point},
};

/// How a game ends. Every step of it can, so the steps return this as their error.
enum End {
    /// The brain in `seat` has won, or has forfeited.
    Decided {
        seat: usize,
        ending: Ending,
        what: String,
    },
    Drawn(Ending, String),
    Void,
}

struct RunningGame<'a> {
    arena: &'a Arena<'a>,
    /// Black and White. Under Swap2 they change seats when a colour is chosen.
    seats: [Brain<'a>; 2],
    game: Game,
    /// One of each for every stone.
    times: Vec<Duration>,
    messages: Vec<Messages>,
}

/// Plays a game, and gives `None` if it is void. `homes` has a folder for each of the plan's brains.
pub fn play(
    arena: &Arena,
    fixture: &Fixture,
    homes: &[PathBuf],
    dialogue: Option<&Dialogue>,
) -> Result<Option<PlayedGame>> {
    let launch = |seat: usize| Brain::launch(arena, fixture.seats[seat], dialogue.cloned());
    let mut running = RunningGame {
        arena,
        seats: [launch(0)?, launch(1)?],
        game: Game::starting_at(arena.plan().variant.empty()?),
        times: vec![Duration::ZERO; fixture.opening.len()],
        messages: vec![Messages::default(); fixture.opening.len()],
    };
    for &point in &fixture.opening {
        running.game.play(point)?;
    }
    let Err(end) = running.run(fixture.seats.map(|brain| &homes[brain]));
    Ok(running.finish(fixture, end))
}

impl<'a> RunningGame<'a> {
    fn run(&mut self, homes: [&PathBuf; 2]) -> Result<Infallible, End> {
        for (seat, home) in homes.into_iter().enumerate() {
            self.ask(seat, |brain, _| brain.start())?;
            self.seats[seat].configure(home);
        }
        if self.arena.plan().swap2 {
            self.swap2()?;
        }
        while self.moves().len() < usize::from(self.arena.plan().draw_after) {
            self.adjudicate()?;
            let seat = self.moves().len() % 2;
            let stone = self.ask(seat, Brain::ask_move)?;
            self.place(seat, stone)?;
        }
        Err(End::Drawn(Ending::MoveLimit, format!("drawn at {} stones", self.moves().len())))
    }

    fn adjudicate(&self) -> Result<(), End> {
        let plan = self.arena.plan();
        let evaluations = Vec::from_iter(self.messages.iter().map(Messages::evaluation));
        if plan.adjudicate_wins
            && let Some(at) = agreed_win(&evaluations, plan.draw_after.into())
        {
            let what = "has a forced win, as both brains say".into();
            return Err(End::Decided { seat: at % 2, ending: Ending::AdjudicatedWin, what });
        }
        if let Some(draw) = plan.adjudicate_draws.filter(|draw| draw.holds(&evaluations)) {
            let what = format!("level for {} moves, as both brains say", draw.moves);
            return Err(End::Drawn(Ending::AdjudicatedDraw, what));
        }
        Ok(())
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
        for &at in &points {
            let time = std::mem::take(&mut time);
            self.place(seat, Stone { at, time, messages: Messages::default() })?;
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

    fn place(&mut self, seat: usize, stone: Stone) -> Result<(), End> {
        let Stone { at: (x, y), time, messages } = stone;
        let decided = |ending, what| Err(End::Decided { seat, ending, what });
        let Some(point) = self.arena.plan().variant.point(x, y) else {
            return decided(Ending::Illegal, format!("played {x},{y}, which is off the board"));
        };
        if self.game.play(point).is_err() {
            return decided(Ending::Illegal, format!("played {point}, which is occupied"));
        }
        self.times.push(time);
        self.messages.push(messages);
        match self.game.outcome() {
            Some(Outcome::Five(_)) => decided(Ending::Five, format!("won with {point}")),
            Some(Outcome::Foul(foul)) => {
                decided(Ending::Forbidden, format!("played {point}, a forbidden {foul}"))
            }
            // As under the judge, a Black with only forbidden points left is still asked to move.
            _ => Ok(()),
        }
    }

    fn searches(&self) -> Vec<Option<SearchInfo>> {
        let stones = || self.moves().iter().copied().zip(&self.messages);
        let frames = [0, 1].map(|seat| {
            let own = Vec::from_iter(stones().skip(seat).step_by(2));
            Frame::fitting(self.arena.plan().variant, &own)
        });
        let each = stones().zip(frames.into_iter().cycle());
        let searches =
            Vec::from_iter(each.map(|((point, said), frame)| frame.search_info(point, said)));
        if searches.iter().any(Option::is_some) { searches } else { Vec::new() }
    }

    /// Lets the brains go, and makes the record.
    fn finish(mut self, fixture: &Fixture, end: End) -> Option<PlayedGame> {
        let names = self.seats.each_ref().map(|brain| brain.entrant.name.clone());
        let mut offender = None;
        let (winner, reason, detail) = match end {
            End::Void => return None,
            End::Drawn(ending, what) => (Winner::Draw, ending, what),
            End::Decided { seat, ending, what } => {
                offender = ending.is_forfeit().then_some(seat);
                let winner = if ending.is_forfeit() { 1 - seat } else { seat };
                ([Winner::Black, Winner::White][winner], ending, format!("{} {what}", names[seat]))
            }
        };
        brain::finish(self.seats.each_mut());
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
            searches: self.searches(),
            stderr: offender.and_then(|seat| self.seats[seat].last_words()),
        })
    }
}
