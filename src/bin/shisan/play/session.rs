//! The flow of play, apart from how it is shown.

use anyhow::{Context, Result, ensure};
use shisan::{
    Colour, Game, Outcome, Point, Rule,
    internals::{
        Action, LEVELS, OpeningRule, RULES, Rows, Seat, SeatedGame, Step, Variant, casual,
        formats::Record,
    },
};

use super::{
    input::{HELP, Input},
    thinker::{Errand, Thinker, Thought},
};
use crate::preferences::PreferencesFile;

pub struct PlaySession {
    pub game: SeatedGame,
    pub level: u8,
    /// The seat of the one who plays against the engine.
    pub person: Seat,
    pub two_players: bool,
    pub crosses: bool,
    pub rows: Rows,
    pub resigned: Option<Colour>,
    /// The file that the game came from, whose names and comments are saved with it.
    pub loaded: Option<Record>,
    /// The game before each `undo`, the latest last.
    undone: Vec<SeatedGame>,
    /// The point that the last hint suggested.
    pub hinted: Option<Point>,
    /// What there is to tell since the last command.
    pub notes: Vec<String>,
    pub over: bool,
    /// The game before this one, so that a stray click on "new" can be undone.
    previous: Option<SeatedGame>,
    thinker: Thinker,
    settings: PreferencesFile,
}

pub fn new_game(variant: Variant, opening: Option<OpeningRule>) -> Result<SeatedGame> {
    match opening {
        Some(rule) => SeatedGame::new(&variant.empty()?, rule),
        None => Ok(SeatedGame::resumed(Game::starting_at(variant.empty()?), None)),
    }
}

impl PlaySession {
    pub fn new(game: SeatedGame, level: u8, settings: PreferencesFile) -> Self {
        Self {
            game,
            level,
            person: Seat::Opener,
            two_players: false,
            crosses: true,
            rows: Rows::Top,
            resigned: None,
            loaded: None,
            undone: Vec::new(),
            hinted: None,
            notes: Vec::new(),
            over: false,
            previous: None,
            thinker: Thinker::default(),
            settings,
        }
    }

    /// Carries out a line of input. If that fails, the notes say why and nothing has changed.
    pub fn enter(&mut self, line: &str) {
        self.notes.clear();
        if let Err(error) = Input::parse(line).and_then(|command| self.apply(command)) {
            self.notes.push(format!("{error:#}"));
        }
    }

    /// Lets the engine work, and says whether it has answered. Only with `wait` does this block.
    pub fn think(&mut self, wait: bool) -> Result<bool> {
        if self.is_engines_turn() && !self.thinker.is_busy() {
            self.thinker.ask(Errand::Move { level: self.level }, &self.game);
        }
        match self.thinker.answer(wait).transpose()? {
            None => return Ok(false),
            Some(Thought::Move(actions)) => {
                self.notes.push(format!("Shisan {}.", casual::account(&self.game, &actions)));
                actions.into_iter().try_for_each(|action| self.act(action))?;
            }
            Some(Thought::Hint(point, notes)) => (self.hinted, self.notes) = (point, notes),
            Some(Thought::Review(notes)) => self.notes = notes,
        }
        Ok(true)
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.game.position())
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.game.is_over()
            && self.resigned.is_none()
            && !self.two_players
            && self.game.seat() != self.person
    }

    pub fn status(&self) -> String {
        let who = |side: Colour| match side {
            _ if self.two_players => side.to_string(),
            _ if self.game.seat_of(side) == self.person => format!("{side} (you)"),
            _ => format!("{side} (Shisan)"),
        };
        if self.is_engines_turn() || self.thinker.is_busy() {
            return "Shisan is thinking...".into();
        } else if let Some(loser) = self.resigned {
            return format!("{} wins by resignation.", who(!loser));
        }
        match self.game.outcome() {
            Some(Outcome::Five(side)) => format!("{} wins.", who(side)),
            Some(Outcome::FullBoard) => "A draw: the board is full.".into(),
            Some(Outcome::Foul(foul)) => format!("{} wins by a foul: {foul}.", who(Colour::White)),
            Some(_) => {
                format!("{} wins: only forbidden points are left.", who(Colour::White))
            }
            None if self.game.is_drawn_by_passes() => "A draw: both have passed.".into(),
            None => format!(
                "{} to {}.",
                who(self.game.colour_of(self.game.seat())),
                casual::task(&self.game)
            ),
        }
    }

    /// Stores the rule and the level. Failing to is worth a note, but no more.
    pub fn remember(&mut self) {
        let outcome = self.settings.remember(self.variant().rule, self.level);
        self.notes.extend(outcome.unwrap_or_else(|error| {
            Some(format!("Warning: the settings were not saved: {error:#}."))
        }));
    }

    fn apply(&mut self, command: Input) -> Result<()> {
        let (variant, opening) = (self.variant(), self.game.opening());
        let is_choice =
            matches!(self.game.step(), Step::Choose | Step::ChooseOrAdd | Step::ChooseOrOffer);
        match command {
            Input::Act(action) => self.act_for_person(action)?,
            Input::Swap if is_choice && !self.is_engines_turn() => {
                self.act_for_person(Action::Swap)?
            }
            Input::Offer => {
                ensure!(self.game.step() == Step::ChooseOrOffer, "offer is not possible now.");
                self.act_for_person(Action::Announce(opening.map_or(0, OpeningRule::most_offers)))?;
            }
            Input::Undo => self.undo()?,
            Input::Redo => self.redo()?,
            Input::Resign => self.resign()?,
            Input::New => self.begin(new_game(variant, opening)?),
            Input::Size(size) => self.begin(new_game(Variant { size, ..variant }, opening)?),
            Input::Opening(opening) => self.switch_opening(opening)?,
            Input::NextOpening => {
                let place = OpeningRule::USUAL.iter().position(|&rule| Some(rule) == opening);
                self.switch_opening(OpeningRule::USUAL.get(place.map_or(0, |at| at + 1)).copied())?;
            }
            Input::Rule(rule) => self.switch_rule(rule)?,
            Input::Level(level) => {
                self.level = level.unwrap_or(self.level % LEVELS.end() + 1);
                self.notes.push(format!("Level {}.", self.level));
            }
            Input::Swap => {
                ensure!(!self.two_players, "There are no sides to swap with two players.");
                self.person = !self.person;
                self.notes.push(format!("You play {}.", self.game.colour_of(self.person)));
            }
            Input::TwoPlayers => {
                self.two_players = !self.two_players;
                self.notes.push(
                    if self.two_players { "Two players." } else { "You play against Shisan." }
                        .into(),
                );
            }
            Input::Load(path) => {
                self.load(&path).with_context(|| format!("Cannot load {}", path.display()))?
            }
            Input::Quit => self.over = true,
            // The rest leave the game as it is.
            Input::Hint => return self.hint(),
            Input::Review => return self.review(),
            Input::Save { path, force } => return self.save(&path, force),
            Input::Crosses => {
                self.crosses = !self.crosses;
                let state = if self.crosses { "marked" } else { "not marked" };
                return self.tell(format!("Renju's forbidden points are {state}."));
            }
            Input::Help => return self.tell(HELP.into()),
        }
        // What the engine is working on, or has suggested, is for a game that is no more.
        self.thinker.cancel();
        self.hinted = None;
        self.remember();
        Ok(())
    }

    fn act_for_person(&mut self, action: Action) -> Result<()> {
        self.require_persons_turn()?;
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        casual::act(&mut self.game, action)?;
        self.undone.clear();
        Ok(())
    }

    pub(super) fn begin(&mut self, game: SeatedGame) {
        (self.resigned, self.loaded, self.undone) = Default::default();
        let left = std::mem::replace(&mut self.game, game);
        if left.game().moves().len() > 1 {
            self.previous = Some(left);
        }
    }

    fn tell(&mut self, note: String) -> Result<()> {
        self.notes.push(note);
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        self.require_persons_turn()?;
        self.thinker.ask(Errand::Hint, &self.game);
        Ok(())
    }

    fn review(&mut self) -> Result<()> {
        ensure!(!self.game.game().moves().is_empty(), "There is nothing to review yet.");
        self.thinker.ask(Errand::Review(self.record()), &self.game);
        Ok(())
    }

    fn resign(&mut self) -> Result<()> {
        self.require_going_on()?;
        let seat = if self.two_players { self.game.seat() } else { self.person };
        self.resigned = Some(self.game.colour_of(seat));
        Ok(())
    }

    fn require_going_on(&self) -> Result<()> {
        ensure!(self.resigned.is_none(), "The game is resigned. Try new or undo.");
        casual::require_going_on(&self.game)
    }

    fn require_persons_turn(&self) -> Result<()> {
        self.require_going_on()?;
        ensure!(!self.is_engines_turn(), "Wait: it is Shisan's move.");
        Ok(())
    }

    /// Against the engine, goes back to just before the person's last decision.
    fn undo(&mut self) -> Result<()> {
        if self.resigned.take().is_some() {
            return self.tell("The resignation is taken back.".into());
        }
        let mut earlier = self.game.clone();
        if std::iter::from_fn(|| earlier.undo()).any(|seat| self.two_players || seat == self.person)
        {
            self.undone.push(std::mem::replace(&mut self.game, earlier));
            return Ok(());
        }
        self.game = self.previous.take().context("There is no move of yours to take back.")?;
        (self.loaded, self.undone) = Default::default();
        self.tell("Back to the game before.".into())
    }

    fn redo(&mut self) -> Result<()> {
        self.require_going_on()?;
        self.game = self.undone.pop().context("There is nothing to redo.")?;
        Ok(())
    }

    fn switch_rule(&mut self, rule: Option<Rule>) -> Result<()> {
        let current = self.variant();
        let mut rules = RULES.iter().cycle().skip_while(|&&rule| rule != current.rule);
        let rule = rule.or(rules.nth(1).copied()).unwrap_or(current.rule);
        ensure!(rule != current.rule, "The rule is {rule} already.");
        self.begin(new_game(Variant { rule, ..current }, self.game.opening())?);
        self.tell(format!("A new game of {rule}."))
    }

    fn switch_opening(&mut self, opening: Option<OpeningRule>) -> Result<()> {
        let rule = opening.map_or(self.variant().rule, OpeningRule::usual_rule);
        self.begin(new_game(Variant { rule, ..self.variant() }, opening)?);
        self.tell(match opening {
            Some(opening) => format!("A new game of {rule}, opened by {opening}."),
            None => format!("A new game of {rule}, with no opening rule."),
        })
    }
}
