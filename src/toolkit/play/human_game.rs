//! Who plays whom, and what a person may do beside moving.

use std::iter;

use anyhow::{Result, ensure};

use crate::{
    formats::GameResult,
    game::{Colour, Game, OpeningRule, Outcome, Seat, SeatedGame, Variant, casual},
};

#[derive(Clone)]
pub struct HumanGame {
    pub game: SeatedGame,
    /// The seat of the one who plays against the engine.
    pub person: Seat,
    pub two_players: bool,
    pub resigned: Option<Colour>,
}

pub fn new_game(variant: Variant, opening: Option<OpeningRule>) -> Result<SeatedGame> {
    match opening {
        Some(rule) => SeatedGame::new(&variant.empty()?, rule),
        None => Ok(SeatedGame::resumed(Game::starting_at(variant.empty()?), None)),
    }
}

impl HumanGame {
    /// The person opens against the engine.
    pub fn new(game: SeatedGame) -> Self {
        Self { game, person: Seat::Opener, two_players: false, resigned: None }
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over() || self.resigned.is_some()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.is_over() && !self.is_persons(self.game.seat())
    }

    /// How the game has ended, or who is to do what.
    pub fn status(&self) -> String {
        let who = |side: Colour| match side {
            _ if self.two_players => side.to_string(),
            _ if self.game.seat_of(side) == self.person => format!("{side} (you)"),
            _ => format!("{side} (Shisan)"),
        };
        let due = self.game.colour_of(self.game.seat());
        match (self.resigned, self.game.outcome()) {
            (Some(loser), _) => format!("{} wins by resignation.", who(!loser)),
            (_, Some(outcome)) => outcome_in_words(outcome, who),
            _ if self.game.is_drawn_by_passes() => "A draw: both have passed.".into(),
            _ => format!("{} to {}.", who(due), super::task(&self.game)),
        }
    }

    /// As SGF's `RE` has it, once the game is over.
    pub fn result(&self) -> Option<String> {
        match (self.resigned, self.game.outcome()) {
            (Some(loser), _) => Some(format!("{}R", GameResult::Win(!loser).word())),
            (None, _) if self.game.is_drawn_by_passes() => Some(GameResult::Draw.word().into()),
            (None, outcome) => outcome.map(|it| GameResult::from(it).word().into()),
        }
    }

    /// A name for the player of a colour, who may have swapped for it.
    pub fn player(&self, colour: Colour) -> &'static str {
        match self.game.seat_of(colour) {
            Seat::Opener if self.two_players => "Player 1",
            Seat::Responder if self.two_players => "Player 2",
            seat if seat == self.person => "You",
            _ => "Shisan",
        }
    }

    pub fn require_going_on(&self) -> Result<()> {
        ensure!(self.resigned.is_none(), "The game is resigned. Try new or undo.");
        casual::require_going_on(&self.game)
    }

    pub fn require_persons_turn(&self) -> Result<()> {
        self.require_going_on()?;
        ensure!(!self.is_engines_turn(), "Wait: it is Shisan's move.");
        Ok(())
    }

    /// With two players, for the one whose turn it is.
    pub fn resign(&mut self) -> Result<()> {
        self.require_going_on()?;
        let seat = if self.two_players { self.game.seat() } else { self.person };
        self.resigned = Some(self.game.colour_of(seat));
        Ok(())
    }

    /// The game just before a person's last decision, if there has been one.
    pub fn before_last_decision(&self) -> Option<SeatedGame> {
        let mut earlier = self.game.clone();
        let is_found = iter::from_fn(|| earlier.undo()).any(|seat| self.is_persons(seat));
        is_found.then_some(earlier)
    }

    fn is_persons(&self, seat: Seat) -> bool {
        self.two_players || seat == self.person
    }
}

/// `who` names the player of a colour.
pub fn outcome_in_words(outcome: Outcome, who: impl Fn(Colour) -> String) -> String {
    let white = who(Colour::White);
    match outcome {
        Outcome::Five(side) => format!("{} wins.", who(side)),
        Outcome::Foul(foul) => format!("{white} wins by a foul: {foul}."),
        Outcome::NoLegalMove => format!("{white} wins: only forbidden points are left."),
        Outcome::FullBoard => "A draw: the board is full.".into(),
    }
}
