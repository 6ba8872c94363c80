//! A game against Shisan or between two people. The page holds it, and it is replayed for each call.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shisan::{
    Colour, Point, Rule,
    internals::{Action, OpeningRule, Seat, SeatedGame, Step, Variant, casual, formats::Record},
    toolkit::play::{HumanGame, describe, new_game},
};
use tsify::Tsify;

use crate::board::BoardView;

/// Browsers have this stored, so its fields are promised.
#[derive(Serialize, Deserialize, Tsify)]
pub struct GameState {
    rule: Rule,
    size: u8,
    #[tsify(optional)]
    opening: Option<OpeningRule>,
    /// The seat of the one who plays against Shisan. Without it, two people play.
    #[tsify(optional)]
    person: Option<Seat>,
    /// Points, and the words of the opening rules.
    actions: Vec<String>,
    #[tsify(optional)]
    resigned: Option<Colour>,
}

impl GameState {
    fn of(HumanGame { game, person, two_players, resigned }: &HumanGame) -> Self {
        let Variant { rule, size } = Variant::of(game.position());
        let actions = game.history().map(|(_, action)| action.to_string()).collect();
        let person = (!two_players).then_some(*person);
        Self { rule, size, opening: game.opening(), person, actions, resigned: *resigned }
    }

    pub fn replay(&self) -> Result<HumanGame> {
        let mut game = new_game(Variant { rule: self.rule, size: self.size }, self.opening)?;
        for (number, action) in (1..).zip(&self.actions) {
            let taken =
                action.parse().map_err(Into::into).and_then(|it| casual::act(&mut game, it));
            taken.with_context(|| format!("step {number}"))?;
        }
        let (person, two_players) = (self.person.unwrap_or(Seat::Opener), self.person.is_none());
        Ok(HumanGame { game, person, two_players, resigned: self.resigned })
    }
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum PlayCommand {
    Show,
    /// The person's.
    Act {
        action: String,
    },
    /// Shisan's.
    Answer {
        actions: Vec<String>,
    },
    Undo,
    Resign,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlayView {
    played: GameState,
    board: BoardView,
    status: String,
    /// What Shisan has just done.
    engine_action: Option<String>,
    black: Seat,
    /// The colour of the one whose decision it is, while the game goes on.
    turn: Option<Colour>,
    is_engines_turn: bool,
    can_undo: bool,
    /// The points that an opening rule leaves, where it does not leave all.
    zone: Vec<Point>,
    offers: Vec<Point>,
    /// What the person may do other than name a point, each as its action and its label.
    choices: Vec<(String, String)>,
    takes_point: bool,
}

pub fn apply(played: &GameState, command: PlayCommand) -> Result<PlayView> {
    let (mut human_game, mut engine_action) = (played.replay()?, None);
    match command {
        PlayCommand::Show => {}
        PlayCommand::Act { action } => {
            human_game.require_persons_turn()?;
            casual::act(&mut human_game.game, action.parse()?)?;
        }
        PlayCommand::Answer { actions } => {
            let actions = actions.iter().map(|it| it.parse()).collect::<Result<Vec<_>, _>>()?;
            engine_action = Some(format!("Shisan {}.", describe(&human_game.game, &actions)));
            actions.into_iter().try_for_each(|action| casual::act(&mut human_game.game, action))?;
        }
        PlayCommand::Undo if human_game.resigned.is_some() => human_game.resigned = None,
        PlayCommand::Undo => {
            human_game.game = human_game.before_last_decision().unwrap_or(human_game.game)
        }
        PlayCommand::Resign => human_game.resign()?,
    }
    view(&human_game, engine_action)
}

/// With its players, and its result if it has one.
pub fn record(human_game: &HumanGame) -> Record {
    let mut record = Record::from(human_game.game.game());
    for (key, colour) in ["PB", "PW"].into_iter().zip([Colour::Black, Colour::White]) {
        record.facts.push((key.into(), human_game.player(colour).into()));
    }
    record.facts.extend(human_game.result().map(|result| ("RE".into(), result)));
    record.note_opening(&human_game.game);
    record
}

fn view(human_game: &HumanGame, engine_action: Option<String>) -> Result<PlayView> {
    let (game, is_persons_turn) = (&human_game.game, human_game.require_persons_turn().is_ok());
    let (position, step) = (game.position(), game.step());
    let centre = Variant::of(position).centre();
    let mut zone = match step {
        Step::Place(zone) => position.points().filter(|&it| zone.contains(it, centre)).collect(),
        _ => Vec::new(),
    };
    if zone.len() == position.points().count() {
        zone.clear();
    }
    Ok(PlayView {
        played: GameState::of(human_game),
        board: BoardView::of(&record(human_game))?,
        status: human_game.status(),
        engine_action,
        black: game.seat_of(Colour::Black),
        turn: (!human_game.is_over()).then(|| game.colour_of(game.seat())),
        is_engines_turn: human_game.is_engines_turn(),
        can_undo: human_game.resigned.is_some() || human_game.before_last_decision().is_some(),
        zone,
        offers: if matches!(step, Step::Offer | Step::Keep) {
            game.offers().into()
        } else {
            vec![]
        },
        choices: if is_persons_turn { choices(game) } else { Vec::new() },
        takes_point: is_persons_turn
            && matches!(step, Step::Place(_) | Step::Offer | Step::Keep | Step::Move),
    })
}

/// Those that the library accepts.
fn choices(game: &SeatedGame) -> Vec<(String, String)> {
    let held = game.colour_of(game.seat());
    let named = [
        (Action::Stay, format!("Stay {held}")),
        (Action::Swap, format!("Swap, and take {}", !held)),
        (Action::AddTwo, "Add two stones".into()),
        (Action::Pass, "Pass".into()),
    ];
    let numbers = (1..=game.opening().map_or(0, OpeningRule::most_offers)).map(|count| {
        let is_bare = game.step() == Step::Announce;
        (
            Action::Announce(count),
            if is_bare { count.to_string() } else { format!("Offer {count}") },
        )
    });
    let all = named.into_iter().chain(numbers);
    let possible = all.filter(|&(action, _)| casual::act(&mut game.clone(), action).is_ok());
    possible.map(|(action, label)| (action.to_string(), label)).collect()
}
