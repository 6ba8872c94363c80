//! Referees one game.

use std::{convert::Infallible, mem::take, path::PathBuf, time::Duration};

use anyhow::Result;

use super::{
    Arena,
    brain::{self, Brain, Failure, MAX_LAUNCHES},
    dialogue::Dialogue,
    messages::{Coordinates, Messages},
    reply::{BrainReply, ReplyPart},
    requests,
};
use crate::{
    game::{Action, Colour, Game, Outcome, Seat, SeatedGame},
    toolkit::arena::{Ending, Fixture, PlayedGame, PlayedOpening, SearchInfo, Winner, agreed_win},
};

/// How a game ends. Every step of it can, so the steps return this as their error.
enum End {
    /// The brain in `seat` has won, or has forfeited.
    Decided {
        seat: Seat,
        ending: Ending,
        what: String,
    },
    Drawn(Ending, String),
    Void,
}

struct RunningGame<'a> {
    arena: &'a Arena<'a>,
    /// By their seats.
    brains: [Brain<'a>; 2],
    game: SeatedGame,
    /// One of each for every move.
    times: Vec<Duration>,
    messages: Vec<Messages>,
}

/// Plays a game, and gives `None` if it is void. `homes` has a folder for each of the plan's brains.
///
/// A launch can fail for the system's reasons, as under Wine, and says nothing of how a brain plays.
/// So the game is begun again, and only a brain whose launches all fail forfeits it.
pub fn play(
    arena: &Arena,
    fixture: &Fixture,
    homes: &[PathBuf],
    dialogue: Option<&Dialogue>,
) -> Result<Option<PlayedGame>> {
    let mut failed_launches = Vec::new();
    loop {
        let mut running = launch(arena, fixture, dialogue)?;
        let Err(end) = running.run(fixture, homes);
        if let End::Decided { seat, .. } = end
            && let Brain { is_launched: false, entrant, .. } = &running.brains[seat as usize]
            && failed_launches.iter().filter(|&it| *it == entrant.name).count() + 1 < MAX_LAUNCHES
        {
            failed_launches.push(entrant.name.clone());
            brain::finish(running.brains.each_mut());
            continue;
        }
        return Ok(running.finish(fixture, end, failed_launches));
    }
}

fn launch<'a>(
    arena: &'a Arena<'a>,
    fixture: &Fixture,
    dialogue: Option<&Dialogue>,
) -> Result<RunningGame<'a>> {
    let launch = |seat: usize| Brain::launch(arena, fixture.seats[seat], dialogue.cloned());
    let empty = arena.plan().variant.empty()?;
    let mut game = match arena.plan().opened_by() {
        Some(rule) => SeatedGame::new(&empty, rule)?,
        None => SeatedGame::resumed(Game::starting_at(empty), None),
    };
    fixture.opening.iter().try_for_each(|&point| game.act(Action::Point(point)))?;
    Ok(RunningGame {
        arena,
        brains: [launch(0)?, launch(1)?],
        game,
        times: vec![Duration::ZERO; fixture.opening.len()],
        messages: vec![Messages::default(); fixture.opening.len()],
    })
}

impl End {
    fn by(seat: Seat, failure: Failure) -> Self {
        match failure {
            Failure::Forfeit(ending, what) => Self::Decided { seat, ending, what },
            Failure::Void => Self::Void,
        }
    }
}

impl RunningGame<'_> {
    fn run(&mut self, fixture: &Fixture, homes: &[PathBuf]) -> Result<Infallible, End> {
        let plan = self.arena.plan();
        for seat in [Seat::Opener, Seat::Responder] {
            let brain = &mut self.brains[seat as usize];
            brain.start().map_err(|failure| End::by(seat, failure))?;
            brain.configure(&homes[fixture.seats[seat as usize]], fixture.number);
        }
        while self.stones() < usize::from(plan.draw_after) {
            self.adjudicate()?;
            let seat = self.game.seat();
            let answer = requests::ask(&mut self.brains[seat as usize], &self.game, plan);
            self.carry_out(seat, answer.map_err(|failure| End::by(seat, failure))?)?;
        }
        Err(End::Drawn(Ending::MoveLimit, format!("drawn at {} stones", self.stones())))
    }

    fn stones(&self) -> usize {
        self.game.position().occupied().len()
    }

    fn adjudicate(&self) -> Result<(), End> {
        let plan = self.arena.plan();
        let evaluations = Vec::from_iter(self.messages.iter().map(Messages::evaluation));
        if plan.adjudicate_wins
            && let Some(at) = agreed_win(&evaluations, plan.draw_after.into())
        {
            let seat = self.game.seat_of(Colour::BOTH[at % 2]);
            let what = "has a forced win, as both brains say".into();
            return Err(End::Decided { seat, ending: Ending::AdjudicatedWin, what });
        }
        if let Some(draw) = plan.adjudicate_draws.filter(|draw| draw.holds(&evaluations)) {
            let what = format!("level for {} moves, as both brains say", draw.moves);
            return Err(End::Drawn(Ending::AdjudicatedDraw, what));
        }
        Ok(())
    }

    /// The first move of an answer gets its time and its messages.
    fn carry_out(&mut self, seat: Seat, mut answer: BrainReply) -> Result<(), End> {
        let decided = |ending, what| Err(End::Decided { seat, ending, what });
        if answer.parts.is_empty() {
            return decided(Ending::Illegal, "left its step unfinished".into());
        }
        for part in answer.parts {
            let action = match part {
                ReplyPart::Word(action) => action,
                ReplyPart::At(x, y) => match self.arena.plan().variant.point(x, y) {
                    Some(point) if self.game.position().colour_at(point).is_some() => {
                        return decided(
                            Ending::Illegal,
                            format!("played {point}, which is occupied"),
                        );
                    }
                    Some(point) => Action::Point(point),
                    None => {
                        return decided(
                            Ending::Illegal,
                            format!("played {x},{y}, which is off the board"),
                        );
                    }
                },
            };
            if self.game.seat() != seat {
                return decided(Ending::Illegal, format!("went on with {action} after its turn"));
            } else if let Err(error) = self.game.act(action) {
                return decided(Ending::Illegal, format!("broke the opening rule: {error}"));
            }
            if self.game.game().moves().len() > self.times.len() {
                self.times.push(take(&mut answer.time));
                self.messages.push(take(&mut answer.messages));
            }
            match self.game.outcome() {
                Some(Outcome::Five(_)) => {
                    return decided(Ending::Five, format!("won with {action}"));
                }
                Some(Outcome::Foul(foul)) => {
                    return decided(
                        Ending::Forbidden,
                        format!("played {action}, a forbidden {foul}"),
                    );
                }
                _ if self.game.is_drawn_by_passes() => {
                    return Err(End::Drawn(Ending::TwoPasses, "drawn by two passes".into()));
                }
                // As under the judge, a Black with only forbidden points left is still asked to move.
                _ => {}
            }
        }
        Ok(())
    }

    fn searches(&self) -> Vec<Option<SearchInfo>> {
        let moves = || self.game.game().moves().iter().zip(&self.messages);
        let coordinates = Colour::BOTH.map(|colour| {
            let own = moves().filter(|(played, _)| played.colour == colour);
            let own = Vec::from_iter(own.filter_map(|(played, said)| Some((played.point?, said))));
            Coordinates::fitting(self.arena.plan().variant, &own)
        });
        let searches = Vec::from_iter(
            moves()
                .map(|(played, said)| coordinates[played.colour].search_info(played.point?, said)),
        );
        if searches.iter().any(Option::is_some) { searches } else { Vec::new() }
    }

    /// Lets the brains go, and makes the record.
    fn finish(
        mut self,
        fixture: &Fixture,
        end: End,
        failed_launches: Vec<String>,
    ) -> Option<PlayedGame> {
        let name = |seat: Seat| self.brains[seat as usize].entrant.name.clone();
        let seats = Colour::BOTH.map(|colour| self.game.seat_of(colour));
        let mut offender = None;
        let (winner, reason, detail) = match end {
            End::Void => return None,
            End::Drawn(ending, what) => (Winner::Draw, ending, what),
            End::Decided { seat, ending, what } => {
                offender = ending.is_forfeit().then_some(seat);
                let winner = self.game.colour_of(if ending.is_forfeit() { !seat } else { seat });
                ([Winner::Black, Winner::White][winner], ending, format!("{} {what}", name(seat)))
            }
        };
        let opening = self.arena.plan().opening_rule.map(|rule| PlayedOpening {
            rule,
            opener: name(Seat::Opener),
            steps: self.game.opening_actions().iter().map(|(_, it)| it.to_string()).collect(),
        });
        let [black, white] = seats.map(name);
        brain::finish(self.brains.each_mut());
        let ms = |time: &Duration| time.as_millis() as u64;
        Some(PlayedGame {
            game: fixture.number,
            black,
            white,
            winner,
            reason,
            detail,
            moves: self
                .game
                .game()
                .moves()
                .iter()
                .map(|&it| Action::from(it).to_string())
                .collect(),
            opening_moves: fixture.opening.len(),
            opening,
            times_ms: self.times.iter().map(ms).collect(),
            memory_bytes: seats.map(|seat| self.brains[seat as usize].memory_bytes),
            slowest_ms: seats.map(|seat| ms(&self.brains[seat as usize].slowest)),
            searches: self.searches(),
            stderr: offender.and_then(|seat| self.brains[seat as usize].last_words()),
            failed_launches,
        })
    }
}
