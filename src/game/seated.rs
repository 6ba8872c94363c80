//! A game between two seats: whose decision it is, and what the opening rule allows.

use std::ops::Not;

use anyhow::{Result, bail, ensure};

use super::{
    Action, Colour, Game, Move, OpeningRule, Outcome, Point, Position, Step, offer_shape,
    opening_rule::{AFTER_ADDING, AFTER_OFFERING, Script},
};

/// A player, whose colour may change until the opening is over. `!seat` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "internals",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Seat {
    /// Lays the first stone, and holds Black until a swap.
    Opener,
    Responder,
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Opener { Self::Responder } else { Self::Opener }
    }
}

/// A [`Game`] with its opening rule, if it has one. Only then may a player pass, once the opening is
/// over, and two passes in a row draw.
#[derive(Clone, Debug)]
pub struct SeatedGame {
    game: Game,
    opening: Option<OpeningRule>,
    /// What is left of the opening, and what has been done in it.
    script: Script,
    taken: Vec<(Seat, Action)>,
    black: Seat,
    /// How many fifth moves are due, once that is settled, and those that have been shown.
    announced: Option<u8>,
    offers: Vec<Point>,
}

impl SeatedGame {
    /// A game that begins on the board of `empty`, which must have room for the opening.
    pub fn new(empty: &Position, opening: OpeningRule) -> Result<Self> {
        let ((width, height), least) = (empty.dimensions(), opening.smallest_board());
        ensure!(width.min(height) >= least, "{opening} needs a board of size {least} or more");
        Ok(Self {
            script: opening.script(),
            announced: (opening == OpeningRule::Rif).then(|| opening.most_offers()),
            ..Self::resumed(Game::starting_at(empty.cleared()), Some(opening))
        })
    }

    /// A game with no opening left to play.
    pub fn resumed(game: Game, opening: Option<OpeningRule>) -> Self {
        let (taken, offers) = Default::default();
        Self { game, opening, script: &[], taken, black: Seat::Opener, announced: None, offers }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn opening(&self) -> Option<OpeningRule> {
        self.opening
    }

    pub fn step(&self) -> Step {
        self.script.first().map_or(Step::Move, |&(_, step)| step)
    }

    /// Whose decision it is.
    pub fn seat(&self) -> Seat {
        self.seat_of(self.script.first().map_or(self.position().to_move(), |&(colour, _)| colour))
    }

    pub fn seat_of(&self, colour: Colour) -> Seat {
        if colour == Colour::Black { self.black } else { !self.black }
    }

    pub fn colour_of(&self, seat: Seat) -> Colour {
        if seat == self.black { Colour::Black } else { Colour::White }
    }

    /// Whether the colours may still be swapped after this step.
    pub fn has_later_choice(&self) -> bool {
        self.script.iter().skip(1).any(|(_, step)| step.is_choice())
    }

    /// How many fifth moves are due, once that is settled.
    pub fn announced(&self) -> Option<u8> {
        self.announced
    }

    /// The fifth moves that have been offered, also after one was kept.
    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// As [`Game::outcome`], except that a Black who may pass is never out of moves.
    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome().filter(|&it| it != Outcome::NoLegalMove || self.opening.is_none())
    }

    pub fn is_drawn_by_passes(&self) -> bool {
        self.opening.is_some()
            && matches!(self.game.moves(), [.., Move { point: None, .. }, Move { point: None, .. }])
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some() || self.is_drawn_by_passes()
    }

    /// Carries out a decision of [`Self::seat`]. A forbidden move is played too, and loses. After an
    /// error, which starts with the action, nothing has changed.
    pub fn act(&mut self, action: Action) -> Result<()> {
        self.check(action)?;
        self.push(action)
    }

    /// Lays the first stones of a game, with no swap between them.
    pub fn lay(&mut self, stones: &[Point]) -> Result<()> {
        stones.iter().try_for_each(|&stone| {
            if self.step().is_choice() {
                self.act(Action::Stay)?;
            }
            self.act(Action::Point(stone))
        })
    }

    /// The points and the numbers that the rule allows.
    fn check(&self, action: Action) -> Result<()> {
        let (position, most) = (self.position(), self.opening.map_or(0, OpeningRule::most_offers));
        match (self.step(), action) {
            (Step::Place(area), Action::Point(point)) => {
                ensure!(area.contains(point, position.centre()), "{point} is not {area}");
            }
            (Step::Announce, Action::Announce(count)) => {
                ensure!((1..=most).contains(&count), "{count} offers are not from 1 to {most}");
            }
            (Step::ChooseOrOffer, Action::Announce(count)) => {
                ensure!(count == most, "{count} offers are not the {most} of this rule");
            }
            (Step::Offer, Action::Point(point)) => {
                position.require_empty(point)?;
                let shape = offer_shape(position, point);
                match self.offers.iter().find(|&&it| offer_shape(position, it) == shape) {
                    Some(&same) if same == point => bail!("{point} is on offer already"),
                    Some(twin) => bail!("{point} is symmetrical to {twin}"),
                    None => {}
                }
            }
            (Step::Keep, Action::Point(point)) => {
                ensure!(self.offers.contains(&point), "{point} is not on offer");
            }
            _ => {}
        }
        Ok(())
    }

    /// Like [`Self::act`], but it takes any empty point and any number. It is for a brain, which
    /// leaves the ruling on the opponent's steps to its manager.
    pub(crate) fn push(&mut self, action: Action) -> Result<()> {
        ensure!(!self.is_drawn_by_passes(), "{action} comes after the draw");
        let (seat, step) = (self.seat(), self.step());
        let mut rest = self.script.get(1..).unwrap_or_default();
        match (step, action) {
            (Step::Place(_) | Step::Keep | Step::Move, Action::Point(point)) => self.play(point)?,
            (Step::Move, Action::Pass) if self.opening.is_some() => {
                self.game.push(Move { colour: self.position().to_move(), point: None })?;
            }
            (_, Action::Stay) if step.is_choice() => {}
            (_, Action::Swap) if step.is_choice() => self.black = !self.black,
            (Step::ChooseOrAdd, Action::AddTwo) => rest = AFTER_ADDING,
            (Step::ChooseOrOffer, Action::Announce(count @ 1..)) => {
                (self.announced, rest) = (Some(count), AFTER_OFFERING);
            }
            (Step::Announce, Action::Announce(count @ 1..)) => self.announced = Some(count),
            // A single offer leaves White nothing to choose.
            (Step::Offer, Action::Point(point)) if self.announced == Some(1) => {
                self.play(point)?;
                rest = &[];
            }
            (Step::Offer, Action::Point(point)) => {
                self.position().require_empty(point)?;
                self.offers.push(point);
                if self.announced > Some(self.offers.len() as u8) {
                    rest = self.script;
                }
            }
            _ => bail!("{action} is not possible now"),
        }
        if step != Step::Move {
            self.taken.push((seat, action));
        }
        self.script = rest;
        Ok(())
    }

    fn play(&mut self, point: Point) -> Result<()> {
        self.position().require_empty(point)?;
        self.game.play(point)?;
        Ok(())
    }
}

impl SeatedGame {
    /// What was done in the opening, and by whom.
    pub fn opening_actions(&self) -> &[(Seat, Action)] {
        &self.taken
    }

    /// Those, and then the moves and passes.
    pub fn history(&self) -> impl Iterator<Item = (Seat, Action)> {
        let later = self.game.moves()[self.moves_of_opening()..]
            .iter()
            .map(|played| (self.seat_of(played.colour), Action::from(*played)));
        self.taken.iter().copied().chain(later)
    }

    /// How many of the game's moves the opening has made.
    pub fn moves_of_opening(&self) -> usize {
        self.taken.iter().filter(|(_, it)| it.point().is_some()).count() - self.offers.len()
    }

    /// The same game with its rows counted the other way, unless `rows` is the top.
    pub fn turned(&self, rows: super::Rows) -> Self {
        let (start, size) = (rows.turn_position(self.game.start()), self.position().size());
        let mut turned = match self.opening {
            Some(rule) if !self.script.is_empty() || !self.taken.is_empty() => {
                Self::new(&start, rule).expect("it began on this board")
            }
            opening => Self::resumed(Game::starting_at(start), opening),
        };
        for &(_, action) in &self.taken {
            let point = action.point().map(|point| Action::Point(rows.turn(point, size)));
            turned.push(point.unwrap_or(action)).expect("it was taken before");
        }
        for &played in &self.game.moves()[self.moves_of_opening()..] {
            turned.game.push(rows.turn_move(played, size)).expect("it was played before");
        }
        turned
    }

    /// Takes the last action back, if there is one, and says whose it was.
    pub fn undo(&mut self) -> Option<Seat> {
        if self.game.moves().len() > self.moves_of_opening() {
            let colour = self.game.undo()?.colour;
            return Some(self.seat_of(colour));
        }
        let (&(seat, _), earlier) = self.taken.split_last()?;
        let mut again = Self::new(self.position(), self.opening?).expect("it began on this board");
        earlier.iter().for_each(|&(_, action)| again.push(action).expect("it was taken before"));
        *self = again;
        Some(seat)
    }
}
