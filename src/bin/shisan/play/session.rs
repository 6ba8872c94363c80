//! The flow of play, apart from how it is shown.

use anyhow::{Context, Result, ensure};
use shisan::{
    Colour, Game, Move, Outcome, Point, Rule,
    internals::{LEVELS, RULES, Rows, Variant, casual, formats::Record},
};

use super::{
    input::{HELP, Input},
    thinker::{Errand, Thinker, Thought},
};
use crate::preferences::PreferencesFile;

pub struct PlaySession {
    pub game: Game,
    pub level: u8,
    /// The colour of the one who plays against the engine.
    pub person: Colour,
    pub two_players: bool,
    pub crosses: bool,
    pub rows: Rows,
    pub resigned: Option<Colour>,
    /// The file that the game came from, whose names and comments are saved with it.
    pub loaded: Option<Record>,
    /// What each `undo` took back, the latest last.
    undone: Vec<Vec<Move>>,
    /// The point that the last hint suggested.
    pub hinted: Option<Point>,
    /// What there is to tell since the last command.
    pub notes: Vec<String>,
    pub over: bool,
    /// The game before this one, so that a stray click on "new" can be undone.
    previous: Option<Game>,
    thinker: Thinker,
    settings: PreferencesFile,
}

impl PlaySession {
    pub fn new(game: Game, level: u8, settings: PreferencesFile) -> Self {
        Self {
            game,
            level,
            person: Colour::Black,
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
            self.thinker.ask(Errand::Move { level: self.level }, self.game.position());
        }
        match self.thinker.answer(wait).transpose()? {
            None => return Ok(false),
            Some(Thought::Move(point)) => {
                self.play(point)?;
                self.notes.push(format!("Shisan plays {point}."));
            }
            Some(Thought::Hint(point, notes)) => (self.hinted, self.notes) = (Some(point), notes),
            Some(Thought::Review(notes)) => self.notes = notes,
        }
        Ok(true)
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.game.position())
    }

    pub fn is_engines_turn(&self) -> bool {
        self.game.outcome().is_none()
            && self.resigned.is_none()
            && !self.two_players
            && self.game.position().to_move() != self.person
    }

    pub fn status(&self) -> String {
        let who = |side: Colour| match side {
            _ if self.two_players => side.to_string(),
            _ if side == self.person => format!("{side} (you)"),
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
            None => format!("{} to move.", who(self.game.position().to_move())),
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
        let Variant { rule, size } = self.variant();
        match command {
            Input::Play(point) => {
                self.require_persons_turn()?;
                self.play(point)?;
            }
            Input::Undo => self.undo()?,
            Input::Redo => self.redo()?,
            Input::Resign => self.resign()?,
            Input::New => self.begin(Game::new(rule, size.into())?),
            Input::Size(size) => self.begin(Game::new(rule, size.into())?),
            Input::Rule(rule) => self.switch_rule(rule)?,
            Input::Level(level) => {
                self.level = level.unwrap_or(self.level % LEVELS.end() + 1);
                self.notes.push(format!("Level {}.", self.level));
            }
            Input::Swap => {
                ensure!(!self.two_players, "There are no sides to swap with two players.");
                self.person = !self.person;
                self.notes.push(format!("You play {}.", self.person));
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

    fn play(&mut self, point: Point) -> Result<()> {
        casual::play(&mut self.game, point)?;
        self.undone.clear();
        Ok(())
    }

    pub(super) fn begin(&mut self, game: Game) {
        (self.resigned, self.loaded, self.undone) = Default::default();
        let left = std::mem::replace(&mut self.game, game);
        if left.moves().len() > 1 {
            self.previous = Some(left);
        }
    }

    fn tell(&mut self, note: String) -> Result<()> {
        self.notes.push(note);
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        self.require_persons_turn()?;
        self.thinker.ask(Errand::Hint, self.game.position());
        Ok(())
    }

    fn review(&mut self) -> Result<()> {
        ensure!(!self.game.moves().is_empty(), "There is nothing to review yet.");
        self.thinker.ask(Errand::Review(self.record()), self.game.position());
        Ok(())
    }

    fn resign(&mut self) -> Result<()> {
        self.require_going_on()?;
        let to_move = self.game.position().to_move();
        self.resigned = Some(if self.two_players { to_move } else { self.person });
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

    /// Against the engine, goes back to just before the person's last move.
    fn undo(&mut self) -> Result<()> {
        if self.resigned.take().is_some() {
            return self.tell("The resignation is taken back.".into());
        }
        let is_persons = |played: &Move| self.two_players || played.colour == self.person;
        match self.game.moves().iter().rposition(is_persons) {
            Some(last) => {
                self.undone.push(self.game.moves()[last..].to_vec());
                (last..self.game.moves().len()).for_each(|_| _ = self.game.undo());
                Ok(())
            }
            None => {
                self.game =
                    self.previous.take().context("There is no move of yours to take back.")?;
                (self.loaded, self.undone) = Default::default();
                self.tell("Back to the game before.".into())
            }
        }
    }

    fn redo(&mut self) -> Result<()> {
        self.require_going_on()?;
        let moves = self.undone.pop().context("There is nothing to redo.")?;
        Ok(moves.into_iter().try_for_each(|played| self.game.push(played).map(drop))?)
    }

    fn switch_rule(&mut self, rule: Option<Rule>) -> Result<()> {
        let current = self.variant();
        let mut rules = RULES.iter().cycle().skip_while(|&&rule| rule != current.rule);
        let rule = rule.or(rules.nth(1).copied()).unwrap_or(current.rule);
        ensure!(rule != current.rule, "The rule is {rule} already.");
        self.begin(Game::new(rule, current.size.into())?);
        self.notes.push(format!("A new game of {rule}."));
        Ok(())
    }
}
