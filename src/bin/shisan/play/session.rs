//! The flow of play, apart from how it is shown.

use anyhow::{Context, Result, ensure};
use shisan::{
    Point, Rule,
    internals::{
        Action, LEVELS, OpeningRule, RULES, Rows, SeatedGame, Step, Variant, casual,
        formats::Record,
    },
    toolkit::play::{Answer, Sitting, describe, new_game},
};

use super::{
    input::{HELP, Input},
    thinker::{Errand, Thinker, Thought},
};
use crate::preferences::PreferencesFile;

pub struct PlaySession {
    pub sitting: Sitting,
    pub level: u8,
    pub crosses: bool,
    pub rows: Rows,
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

impl PlaySession {
    pub fn new(game: SeatedGame, level: u8, settings: PreferencesFile) -> Self {
        Self {
            sitting: Sitting::new(game),
            level,
            crosses: true,
            rows: Rows::Top,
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
        if self.sitting.is_engines_turn() && !self.thinker.is_busy() {
            self.thinker.ask(Errand::Move { level: self.level }, &self.sitting.game);
        }
        match self.thinker.answer(wait).transpose()? {
            None => return Ok(false),
            Some(Thought::Move(Answer { actions, announcement })) => {
                self.notes.push(format!("Shisan {}.", describe(&self.sitting.game, &actions)));
                self.notes.extend(announcement);
                actions.into_iter().try_for_each(|action| self.act(action))?;
            }
            Some(Thought::Hint(point, notes)) => (self.hinted, self.notes) = (point, notes),
            Some(Thought::Review(notes)) => self.notes = notes,
        }
        Ok(true)
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.sitting.game.position())
    }

    pub fn status(&self) -> String {
        let is_thinking = self.sitting.is_engines_turn() || self.thinker.is_busy();
        if is_thinking { "Shisan is thinking...".into() } else { self.sitting.status() }
    }

    /// Stores the rule and the level. Failing to is worth a note, but no more.
    pub fn remember(&mut self) {
        let outcome = self.settings.remember(self.variant().rule, self.level);
        self.notes.extend(outcome.unwrap_or_else(|error| {
            Some(format!("Warning: the settings were not saved: {error:#}."))
        }));
    }

    fn apply(&mut self, command: Input) -> Result<()> {
        let (variant, opening) = (self.variant(), self.sitting.game.opening());
        let is_choice = self.sitting.game.step().is_choice();
        match command {
            Input::Act(action) => self.act_for_person(action)?,
            Input::Swap if is_choice && !self.sitting.is_engines_turn() => {
                self.act_for_person(Action::Swap)?
            }
            Input::Offer => {
                ensure!(
                    self.sitting.game.step() == Step::ChooseOrOffer,
                    "offer is not possible now."
                );
                self.act_for_person(Action::Announce(opening.map_or(0, OpeningRule::most_offers)))?;
            }
            Input::Undo => self.undo()?,
            Input::Redo => self.redo()?,
            Input::Resign => self.sitting.resign()?,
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
                ensure!(!self.sitting.two_players, "There are no sides to swap with two players.");
                self.sitting.person = !self.sitting.person;
                self.notes.push(format!(
                    "You play {}.",
                    self.sitting.game.colour_of(self.sitting.person)
                ));
            }
            Input::TwoPlayers => {
                self.sitting.two_players = !self.sitting.two_players;
                self.notes.push(
                    if self.sitting.two_players {
                        "Two players."
                    } else {
                        "You play against Shisan."
                    }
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
        self.sitting.require_persons_turn()?;
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        casual::act(&mut self.sitting.game, action)?;
        self.undone.clear();
        Ok(())
    }

    pub(super) fn begin(&mut self, game: SeatedGame) {
        (self.sitting.resigned, self.loaded, self.undone) = Default::default();
        let left = std::mem::replace(&mut self.sitting.game, game);
        if left.game().moves().len() > 1 {
            self.previous = Some(left);
        }
    }

    fn tell(&mut self, note: String) -> Result<()> {
        self.notes.push(note);
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        self.sitting.require_persons_turn()?;
        self.thinker.ask(Errand::Hint, &self.sitting.game);
        Ok(())
    }

    fn review(&mut self) -> Result<()> {
        ensure!(!self.sitting.game.game().moves().is_empty(), "There is nothing to review yet.");
        self.thinker.ask(Errand::Review(self.record()), &self.sitting.game);
        Ok(())
    }

    /// Against the engine, goes back to just before the person's last decision.
    fn undo(&mut self) -> Result<()> {
        if self.sitting.resigned.take().is_some() {
            return self.tell("The resignation is taken back.".into());
        }
        if let Some(earlier) = self.sitting.before_last_decision() {
            self.undone.push(std::mem::replace(&mut self.sitting.game, earlier));
            return Ok(());
        }
        self.sitting.game =
            self.previous.take().context("There is no move of yours to take back.")?;
        (self.loaded, self.undone) = Default::default();
        self.tell("Back to the game before.".into())
    }

    fn redo(&mut self) -> Result<()> {
        self.sitting.require_going_on()?;
        self.sitting.game = self.undone.pop().context("There is nothing to redo.")?;
        Ok(())
    }

    fn switch_rule(&mut self, rule: Option<Rule>) -> Result<()> {
        let current = self.variant();
        let mut rules = RULES.iter().cycle().skip_while(|&&rule| rule != current.rule);
        let rule = rule.or(rules.nth(1).copied()).unwrap_or(current.rule);
        ensure!(rule != current.rule, "The rule is {rule} already.");
        self.begin(new_game(Variant { rule, ..current }, self.sitting.game.opening())?);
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
