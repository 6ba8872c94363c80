//! The flow of play, apart from how it is shown.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use shisan::{
    Point, Rule,
    internals::{
        Action, LEVELS, OpeningRule, RULES, Rows, SeatedGame, Step, Variant, casual,
        formats::Record,
    },
    toolkit::play::{EngineTurn, HumanGame, describe, new_game},
};

use super::{
    input::{HELP, Input},
    search_worker::{SearchRequest, SearchResponse, SearchWorker},
};
use crate::preferences::PreferencesFile;

pub struct PlaySession {
    pub human_game: HumanGame,
    pub level: u8,
    pub crosses: bool,
    pub rows: Rows,
    /// The file that the game came from, whose names and comments are saved with it.
    pub loaded: Option<Record>,
    /// The loaded files that have more games or variations than a saved game would keep.
    pub libraries: Vec<PathBuf>,
    /// The game before each `undo`, the latest last.
    undone: Vec<SeatedGame>,
    /// The point that the last hint suggested.
    pub hinted: Option<Point>,
    /// What there is to tell since the last command.
    pub notes: Vec<String>,
    pub over: bool,
    /// The game before this one, so that a stray click on "new" can be undone.
    previous: Option<SeatedGame>,
    search_worker: SearchWorker,
    settings: PreferencesFile,
}

impl PlaySession {
    pub fn new(game: SeatedGame, level: u8, settings: PreferencesFile) -> Self {
        Self {
            human_game: HumanGame::new(game),
            level,
            crosses: true,
            rows: Rows::Top,
            loaded: None,
            libraries: Vec::new(),
            undone: Vec::new(),
            hinted: None,
            notes: Vec::new(),
            over: false,
            previous: None,
            search_worker: SearchWorker::default(),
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
        if self.human_game.is_engines_turn() && !self.search_worker.is_busy() {
            self.search_worker
                .ask(SearchRequest::Move { level: self.level }, &self.human_game.game);
        }
        match self.search_worker.answer(wait).transpose()? {
            None => return Ok(false),
            Some(SearchResponse::Move(EngineTurn { actions, announcement })) => {
                self.notes.push(format!("Shisan {}.", describe(&self.human_game.game, &actions)));
                self.notes.extend(announcement);
                actions.into_iter().try_for_each(|action| self.act(action))?;
            }
            Some(SearchResponse::Hint(point, notes)) => (self.hinted, self.notes) = (point, notes),
            Some(SearchResponse::Review(notes)) => self.notes = notes,
        }
        Ok(true)
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.human_game.game.position())
    }

    pub fn status(&self) -> String {
        let is_thinking = self.human_game.is_engines_turn() || self.search_worker.is_busy();
        if is_thinking { "Shisan is thinking...".into() } else { self.human_game.status() }
    }

    /// Stores the rule and the level. Failing to is worth a note, but no more.
    pub fn remember(&mut self) {
        let outcome = self.settings.remember(self.variant().rule, self.level);
        self.notes.extend(outcome.unwrap_or_else(|error| {
            Some(format!("Warning: the settings were not saved: {error:#}."))
        }));
    }

    fn apply(&mut self, command: Input) -> Result<()> {
        let (variant, opening) = (self.variant(), self.human_game.game.opening());
        let is_choice = self.human_game.game.step().is_choice();
        match command {
            Input::Act(action) => self.act_for_person(action)?,
            Input::Swap if is_choice && !self.human_game.is_engines_turn() => {
                self.act_for_person(Action::Swap)?
            }
            Input::Offer => {
                ensure!(
                    self.human_game.game.step() == Step::ChooseOrOffer,
                    "offer is not possible now."
                );
                self.act_for_person(Action::Announce(opening.map_or(0, OpeningRule::most_offers)))?;
            }
            Input::Undo => self.undo()?,
            Input::Redo => self.redo()?,
            Input::Resign => self.human_game.resign()?,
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
                ensure!(
                    !self.human_game.two_players,
                    "There are no sides to swap with two players."
                );
                self.human_game.person = !self.human_game.person;
                self.notes.push(format!(
                    "You play {}.",
                    self.human_game.game.colour_of(self.human_game.person)
                ));
            }
            Input::TwoPlayers => {
                self.human_game.two_players = !self.human_game.two_players;
                self.notes.push(
                    if self.human_game.two_players {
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
        self.search_worker.cancel();
        self.hinted = None;
        self.remember();
        Ok(())
    }

    fn act_for_person(&mut self, action: Action) -> Result<()> {
        self.human_game.require_persons_turn()?;
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        casual::act(&mut self.human_game.game, action)?;
        self.undone.clear();
        Ok(())
    }

    pub(super) fn begin(&mut self, game: SeatedGame) {
        (self.human_game.resigned, self.loaded, self.undone) = Default::default();
        let left = std::mem::replace(&mut self.human_game.game, game);
        if left.game().moves().len() > 1 {
            self.previous = Some(left);
        }
    }

    fn tell(&mut self, note: String) -> Result<()> {
        self.notes.push(note);
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        self.human_game.require_persons_turn()?;
        self.search_worker.ask(SearchRequest::Hint, &self.human_game.game);
        Ok(())
    }

    fn review(&mut self) -> Result<()> {
        ensure!(!self.human_game.game.game().moves().is_empty(), "There is nothing to review yet.");
        self.search_worker.ask(SearchRequest::Review(self.record()), &self.human_game.game);
        Ok(())
    }

    /// Against the engine, goes back to just before the person's last decision.
    fn undo(&mut self) -> Result<()> {
        if self.human_game.resigned.take().is_some() {
            return self.tell("The resignation is taken back.".into());
        }
        if let Some(earlier) = self.human_game.before_last_decision() {
            self.undone.push(std::mem::replace(&mut self.human_game.game, earlier));
            return Ok(());
        }
        self.human_game.game =
            self.previous.take().context("There is no move of yours to take back.")?;
        (self.loaded, self.undone) = Default::default();
        self.tell("Back to the game before.".into())
    }

    fn redo(&mut self) -> Result<()> {
        self.human_game.require_going_on()?;
        self.human_game.game = self.undone.pop().context("There is nothing to redo.")?;
        Ok(())
    }

    fn switch_rule(&mut self, rule: Option<Rule>) -> Result<()> {
        let current = self.variant();
        let mut rules = RULES.iter().cycle().skip_while(|&&rule| rule != current.rule);
        let rule = rule.or(rules.nth(1).copied()).unwrap_or(current.rule);
        ensure!(rule != current.rule, "The rule is {rule} already.");
        self.begin(new_game(Variant { rule, ..current }, self.human_game.game.opening())?);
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
